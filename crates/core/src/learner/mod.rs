//! Puts a pile in order from a few words and a reader's verdicts.
//!
//! A [`Model`] is a pure function of a [`Pile`] and the [`Evidence`], so undoing a verdict or reopening a review gives
//! the same order again. It is the same on every machine too: logarithms come from `libm`, random draws have a fixed
//! width, sums have a fixed order, and nothing depends on a hash table's order.

mod annotation;
mod context;
mod entries;
mod evidence;
mod explanation;
pub mod hint;
mod matching;
mod model;
mod pile;
mod rows;
pub mod simulation;
mod svm;
#[cfg(test)]
mod tests;
mod vocabulary;

pub use annotation::set_info;
pub use evidence::{Evidence, Judgement, Marked};
pub use model::Model;
pub use pile::{MAX_PILE_BYTES, Pile, PileBuilder, PileTooLarge, Place};

/// For a review's report.
pub const DESCRIPTION: &str = "a linear support vector machine over TF-IDF of words and word pairs, which starts from \
    the queries and is trained again after each verdict";
