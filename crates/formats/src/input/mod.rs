//! From the files that a user opened to documents: recognition, folders, and what annotation tools' formats share.

pub mod counting;
pub mod detect;
mod dispatch;
mod embedded;
pub mod folder;
pub mod join;
pub mod locate;
pub mod plan;
mod planned;
pub mod predicted_spans;
pub mod source;
pub mod spans;
pub mod spellings;
pub mod subjects;

// Every reader here takes these files and gives these errors.
pub use hare_documents::input::{account, choices, encoding, error, file, lines, namesakes, notices, remedy, xml};
