//! Formats with one document to a row.

pub mod delimited;
pub mod header;
mod quoting;
pub mod rows;
