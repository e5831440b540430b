//! Formats with one JSON record per document.

mod broken_array;
mod entry;
pub mod json;
pub mod jsonl;
mod keys;
pub mod label_studio;
mod predictions;
mod prodigy;
pub mod read;
mod record;
mod record_spans;
mod tasks;
mod token_lists;
