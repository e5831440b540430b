//! Annotation tools' files and our own: bytes in, values out, one file per format.

pub mod columns;
pub mod input;
pub mod kd;
mod options;
pub mod records;
pub mod standoff;
pub mod stored;
pub mod tables;
pub mod terms;
#[cfg(test)]
mod tests;
pub mod xml_corpora;

pub use hare_documents::format::Format;
pub use hare_documents::{Record, Stream};
pub use options::ReadOptions;
