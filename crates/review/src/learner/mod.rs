//! Puts a pile in order from a few words and a reader's verdicts.
//!
//! A [`Model`] is a pure function of a [`Pile`] and the [`TrainingSet`], so undoing a verdict or reopening a review gives
//! the same order again. It is the same on every machine too: logarithms come from `libm`, random draws have a fixed
//! width, sums have a fixed order, and nothing depends on a hash table's order.

mod annotation;
mod context;
mod coverage;
mod entries;
mod explanation;
mod language;
mod layout;
mod likeness;
mod matching;
mod model;
mod ordering;
mod phrases;
mod pile;
mod rows;
mod scaling;
mod sentence;
mod svm;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod topic_tests;
mod training_set;
mod tuning;
mod vocabulary;

pub use annotation::{Annotator, set_info};
pub use language::Languages;
pub use model::Model;
pub use pile::{MAX_PILE_BYTES, Pile, PileBuilder, PileTooLarge, UnitRange};
pub use training_set::{Judgement, Marked, TrainingSet, is_plain, learnt_count};
pub use tuning::Tuning;

/// For a review's report.
pub const DESCRIPTION: &str = "a linear support vector machine over TF-IDF of words, stems and pairs of stems, with \
    each text's length and place in its document. It starts from the queries, and discounts words that one document alone \
    holds. Passages near a find are raised, and at first so is text that holds a query's words. It is trained again after \
    each of the first 100 verdicts, then each time that the verdicts have grown by a twentieth, and whenever text is \
    marked. Ties are in an order that is drawn from the texts";
/// Follows that, where an encoder's vectors were used.
pub const MEANING_DESCRIPTION: &str = "A second such machine was trained on those, for the texts that had been encoded \
    by then. Its share of the score fell from 80% towards 30% as verdicts came. For whole documents, it had none \
    after the fifth find";
