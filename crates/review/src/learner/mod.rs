//! Puts a pile in order from a few words and a reader's verdicts.
//!
//! A [`Model`] is a pure function of a [`Pile`] and the [`TrainingSet`], so undoing a verdict or reopening a review gives
//! the same order again. It is the same on every machine too: logarithms come from `libm`, random draws have a fixed
//! width, sums have a fixed order, and nothing depends on a hash table's order.

mod annotation;
mod context;
mod entries;
mod explanation;
mod language;
mod likeness;
mod matching;
mod model;
mod ordering;
mod pile;
mod rows;
mod svm;
#[cfg(test)]
mod tests;
mod training_set;
mod vocabulary;

pub use annotation::{Annotator, set_info};
pub use language::Languages;
pub use model::Model;
pub use pile::{MAX_PILE_BYTES, Pile, PileBuilder, PileTooLarge, UnitRange};
pub use training_set::{Judgement, Marked, TrainingSet, learnt_count};

/// For a review's report.
pub const DESCRIPTION: &str = "a linear support vector machine over TF-IDF of words and word pairs, which starts from \
    the queries. It is trained again after each of the first 100 verdicts, then each time that the verdicts have grown \
    by a twentieth, and whenever text is marked. Ties are in an order that is drawn from the texts";
