//! Queries, and the words that they are matched by.

pub mod query;
pub mod words;
