//! Everything that a command puts out: files and folders, whole or not at all, and what it prints.

mod file;
mod folder;
mod paths;
mod print;
mod values;

pub use file::{write_bytes, write_file, write_verbatim};
pub use folder::Folder;
pub use paths::{destination, has_extension, is_standard_stream, is_stream};
pub use print::{print, print_or_json, print_table};
pub use values::{write_documents, write_scores, write_table};
