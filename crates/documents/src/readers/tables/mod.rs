//! Formats with one document to a row.

mod columns;
pub mod delimited;
pub mod header;
mod quoting;
pub mod rows;
pub mod sheets;
mod start;
