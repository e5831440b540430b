//! HARE's own files.

pub mod corrections;
pub mod marks;
pub mod scores_file;
