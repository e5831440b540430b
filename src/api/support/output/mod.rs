//! Everything that a command puts out: files and folders, whole or not at all, and what it prints.

mod consent;
mod content;
mod draft;
mod file;
mod folder;
mod guard;
mod held;
mod paths;
mod print;
pub mod receipt;
mod staging;
mod unfinished;
mod values;

pub use consent::Consent;
pub use content::{Content, FolderContent};
pub use file::{write_bytes, write_file};
pub use folder::Folder;
pub use guard::Guard;
pub use held::Held;
pub use paths::{destination, has_extension, inner_extension, is_standard_stream, is_stream, resolved};
pub use print::{print, print_or_json, print_table};
pub use unfinished::remove_cancelled;
pub use values::{write_documents, write_documents_under, write_scores, write_shards, write_table};
