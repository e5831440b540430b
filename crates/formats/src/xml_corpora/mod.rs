//! Annotation tools' XML that holds both a text and its spans.

pub mod bioc;
pub mod xmi;
