//! Smoothing, segments, scorers, metrics and curves: every figure that the page or a command shows.
//!
//! Work is done a document at a time and then added up, so that a command can stream and the page
//! can yield between documents.

pub mod bootstrap;
pub mod curves;
pub mod disagreement;
pub mod evaluation;
pub mod highlights;
pub mod lexicon;
pub mod metrics;
pub mod novelty;
pub mod outcome;
pub mod predicted;
pub mod ranks;
pub mod recommend;
pub mod retrieval;
pub mod roll_up;
pub mod settings;
pub mod smoothing;
pub mod snippet;
pub mod spans;
pub mod statistics;
#[cfg(test)]
mod tests;
pub mod track;
pub mod tuning;
