//! Queries, and the words that they are matched by.

pub mod expression;
mod grammar;
pub mod malformed;
pub mod matching;
pub mod query;
mod symbols;
#[cfg(test)]
mod tests;
pub mod wildcards;
pub mod words;
