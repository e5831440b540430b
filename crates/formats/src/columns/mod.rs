//! Formats with one token to a line.

pub mod conll;
mod conll_layout;
mod conll_writer;
pub mod hare_tsv;
pub mod tagged;
pub mod transitions;
pub mod webanno;
mod webanno_syntax;
