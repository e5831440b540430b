//! Formats that keep spans apart from the text, by offset.

pub mod brat;
pub mod hare_standoff;
pub mod knowtator;
pub mod pairs;
pub mod pubtator;
