//! From the files that a user opened to documents: bytes, recognition, errors and notices.

pub mod account;
pub mod choices;
pub mod counting;
pub mod detect;
pub mod encoding;
pub mod error;
pub mod file;
pub mod folder;
mod gzip;
pub mod join;
pub mod lines;
pub mod locate;
pub mod notices;
pub mod plan;
pub mod predicted_spans;
pub mod remedy;
pub mod source;
pub mod spans;
pub mod spellings;
pub mod xml;
