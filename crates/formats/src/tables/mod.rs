//! Formats with one document to a row.

pub mod read;
pub mod write;
