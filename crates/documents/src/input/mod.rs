//! What every reader starts from and reports to: files, lines, errors, notices and the account.

pub mod account;
mod bytes;
pub mod choices;
pub mod encoding;
pub mod error;
pub mod file;
mod gzip;
pub mod lines;
pub mod namesakes;
pub mod need;
pub mod nesting;
pub mod notices;
pub mod remedy;
pub mod xml;
