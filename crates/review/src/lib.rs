//! The review of a pile of documents. Nothing here does I/O.
//!
//! A [`project::Project`] is documents and a log of events, and all else is derived from those. Every front end drives
//! one [`workspace::Workspace`], which takes commands and hands out snapshots.

pub mod advice;
pub mod agreement;
pub mod aim;
pub mod answers;
pub mod catalog;
mod decisions;
pub mod duplicates;
mod earlier_folds;
pub mod editing;
pub mod event;
pub mod export;
mod families;
mod genre;
pub mod guide;
mod hint;
pub mod inheritance;
pub mod learner;
pub mod log;
pub mod marks;
pub mod meaning;
pub mod merge;
pub mod migration;
pub mod plan;
mod portion;
pub mod project;
pub mod ranges;
pub mod records;
pub mod report;
mod rival_answers;
pub mod sample;
pub mod simulation;
mod sketch;
mod stopping;
pub mod tally;
pub mod team;
#[cfg(test)]
mod tests;
pub mod topic;
mod training;
mod unread;
pub mod vault;
mod verdicts;
pub mod workspace;
