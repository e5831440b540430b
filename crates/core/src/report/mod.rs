//! The tables that the page and the commands both show.

pub mod comparisons;
pub mod listings;
pub mod table;
