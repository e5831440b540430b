//! Formats with one token to a line.

pub mod conll;
pub mod hare_tsv;
pub mod tagged;
pub mod webanno;
