//! Formats with one document to a row.

pub mod delimited;
pub mod excel;
pub mod header;
mod quoting;
pub mod rows;
pub mod write;
