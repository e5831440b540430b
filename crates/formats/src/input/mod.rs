//! From the files that a user opened to documents: bytes, recognition, errors and notices.

pub mod detect;
pub mod error;
pub mod file;
pub mod notices;
pub mod source;
pub mod spans;
