//! Exports of reference managers. A record's title and abstract are its text, and its other fields are metadata.

pub mod bibtex;
pub mod endnote;
pub mod endnote_xml;
mod fields;
mod latex;
pub mod markup;
pub mod nbib;
pub mod ris;
pub mod web_of_science;
mod writing;

pub use writing::to_ris;
