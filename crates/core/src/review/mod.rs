//! A reader's review of a topic. It is a log of events, and everything else is derived from that.

pub mod advice;
pub mod catalog;
mod decisions;
pub mod editing;
pub mod event;
pub mod export;
pub mod ids;
pub mod log;
pub mod marks;
pub mod merge;
pub mod migration;
pub mod progress;
pub mod ranges;
pub mod stopping;
pub mod teaching;
#[cfg(test)]
mod tests;
pub mod topic;
