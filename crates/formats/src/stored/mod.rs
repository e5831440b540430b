//! HARE's own files.

mod archive;
pub mod corrections;
pub mod events;
pub mod marks;
pub mod originals;
pub mod project;
pub mod report_page;
pub mod scores_file;
pub mod vector_lines;

pub use archive::zipped;
pub mod topics;
