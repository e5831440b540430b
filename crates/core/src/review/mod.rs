//! A reader's review of a topic. It is a log of events, and everything else is derived from that.

pub mod advice;
pub mod agreement;
pub mod catalog;
mod decisions;
pub mod duplicates;
pub mod editing;
pub mod event;
pub mod export;
pub mod ids;
pub mod log;
pub mod marks;
pub mod merge;
pub mod migration;
pub mod portion;
pub mod progress;
pub mod ranges;
pub mod sample;
pub mod stopping;
pub mod tally;
pub mod teaching;
pub mod team;
#[cfg(test)]
mod tests;
pub mod topic;
