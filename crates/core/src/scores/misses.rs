//! Gold documents that a set did not score. It found nothing in them, unless it holds only a part of its run.

use std::collections::HashSet;
use std::fmt;

use super::packed::{Column, Tokens};
use super::score::Score;
use super::set::SetInfo;
use super::shards::ShardTally;
use super::{Annotation, LabelScores, ScoredDocument, Scores, TokenTransitions};
use crate::corpus::Document;

/// Finds one set's unscored gold documents, a document at a time. `T` is what the caller needs of each.
pub struct Search<T> {
    /// Gold that was given for these scores is all theirs. Other gold may have come with a set of another corpus.
    is_gold_given: bool,
    /// The sets that share a document with this one.
    neighbours: HashSet<String>,
    /// Each with the sets that did score it.
    unscored: Vec<(T, Vec<String>)>,
}

impl<T> Search<T> {
    pub fn new(is_gold_given: bool) -> Self {
        Self { is_gold_given, neighbours: HashSet::new(), unscored: Vec::new() }
    }

    pub fn add(&mut self, scored: &ScoredDocument, sets: &[SetInfo], set: usize, keep: impl FnOnce() -> T) {
        let scorers = (0..sets.len()).filter(|&other| other != set && scored.annotation(other).is_some());
        let scorers = scorers.map(|other| sets[other].name.clone());
        if scored.annotation(set).is_some() {
            self.neighbours.extend(scorers);
        } else if scored.document.gold.is_some() && !scored.text_withheld {
            self.unscored.push((keep(), scorers.collect()));
        }
    }

    pub fn finish(self) -> Vec<T> {
        let is_of_own_corpus = |scorers: &[String]| {
            self.is_gold_given || scorers.is_empty() || scorers.iter().any(|name| self.neighbours.contains(name))
        };
        self.unscored.into_iter().filter(|(_, scorers)| is_of_own_corpus(scorers)).map(|(kept, _)| kept).collect()
    }
}

/// What to tell the user of a set's unscored gold documents.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unscored {
    count: usize,
    example: String,
    /// The set whose misses they are, if any.
    missed_by: Option<String>,
}

impl Unscored {
    pub fn of<'a>(documents: impl Iterator<Item = &'a Document>, missed_by: Option<&SetInfo>) -> Option<Self> {
        let ids: Vec<&String> = documents.map(|document| &document.id).collect();
        let example = ids.iter().min()?.to_string();
        Some(Self { count: ids.len(), example, missed_by: missed_by.map(|set| set.name.clone()) })
    }
}

impl fmt::Display for Unscored {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "gold documents with no scores: {} (such as {:?}), ", self.count, self.example)?;
        match &self.missed_by {
            Some(set) => write!(f, "whose spans count as missed by set {set:?}"),
            None => write!(f, "which no figure counts"),
        }
    }
}

pub fn answers_for_all_gold(set: &SetInfo, shards: &ShardTally) -> bool {
    !set.is_selection() && !shards.lacks_some_of(set)
}

/// Scores of zero, with the columns that the set has in `like`, so that it is read in the same way.
pub fn nothing_found(document: &Document, set: &SetInfo, like: Option<&Annotation>) -> Annotation {
    let tokens = Tokens::in_text(&document.text, &document.tokens(), set.breaks);
    let zeros = || Column::constant(Score::ZERO, tokens.len());
    let label = |index: usize| {
        let like = like.map(|annotation| &annotation.labels[index]);
        let transitions = |_| TokenTransitions { after_irrelevant: zeros(), after_relevant: zeros() };
        LabelScores {
            begins: like.and_then(|like| like.begins.as_ref()).map(|_| zeros()),
            transitions: like.and_then(|like| like.transitions.as_ref()).map(transitions),
            ..zeros().into()
        }
    };
    let labels = (0..set.labels.len()).map(label).collect();
    Annotation::new(tokens, labels)
}

/// The indices of a set's unscored gold documents, in order.
pub fn unscored_by(scores: &Scores, set: usize, is_gold_given: bool) -> Vec<usize> {
    let mut search = Search::new(is_gold_given);
    for (index, scored) in scores.documents.iter().enumerate() {
        search.add(scored, &scores.sets, set, || index);
    }
    search.finish()
}

/// Gives each set its misses. One that lacks shards becomes a selection, since `scores` cannot say which it has.
pub fn count(scores: &mut Scores, shards: &ShardTally, is_gold_given: bool) -> Vec<Unscored> {
    let by_set: Vec<Vec<usize>> = (0..scores.sets.len()).map(|set| unscored_by(scores, set, is_gold_given)).collect();
    let mut told = Vec::new();
    for (set, unscored) in by_set.into_iter().enumerate() {
        let are_misses = answers_for_all_gold(&scores.sets[set], shards);
        let documents = unscored.iter().map(|&index| &scores.documents[index].document);
        told.extend(Unscored::of(documents, are_misses.then_some(&scores.sets[set])));
        if are_misses {
            add_misses(scores, set, &unscored);
        } else {
            scores.sets[set].mark_as_selection();
        }
    }
    told.dedup();
    told
}

fn add_misses(scores: &mut Scores, set: usize, documents: &[usize]) {
    let like = scores.scored_by(set).next().map(|(_, _, annotation)| annotation.clone());
    for &index in documents {
        let scored = &mut scores.documents[index];
        scored.annotations.resize(scores.sets.len(), None);
        scored.annotations[set] = Some(nothing_found(&scored.document, &scores.sets[set], like.as_ref()));
    }
}
