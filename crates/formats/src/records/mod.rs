//! Formats with one JSON record per document.

pub mod json;
pub mod jsonl;
pub mod label_studio;
pub mod predictions;
