//! Smoothing, segments, scorers, metrics and curves: every figure that the page or a command shows.
//!
//! Work is done a document at a time and then added up, so that a command can stream and the page
//! can yield between documents. Start at [`track`], [`outcome`] and [`evaluated`].

pub mod alignment;
pub mod arrangement;
pub mod bootstrap;
pub mod buckets;
pub mod curves;
pub mod disagreement;
pub mod entities;
pub mod evaluated;
pub mod evaluation;
#[cfg(test)]
mod fixtures;
pub mod gold_fit;
pub mod highlights;
pub mod lexicon;
mod lone_mistakes;
pub mod metrics;
pub mod mistakes;
pub mod novelty;
pub mod outcome;
pub mod pair;
pub mod predicted;
pub mod prepared;
pub mod rank_sweep;
pub mod ranks;
pub mod recommend;
pub mod repeats;
pub mod retrieval;
pub mod settings;
pub mod shingles;
pub mod smoothing;
pub mod snippet;
pub mod spans;
pub mod statistics;
#[cfg(test)]
mod tests;
pub mod track;
pub mod tuning;
