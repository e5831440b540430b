//! Queries, and the words that they are matched by.

pub mod matching;
pub mod query;
pub mod words;
