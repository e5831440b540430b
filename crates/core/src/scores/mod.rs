//! Annotation sets, and the versioned JSON that stores them.

pub mod anonymous;
pub mod collection;
pub mod gold_corpus;
pub mod gold_set;
pub mod misses;
pub mod packed;
pub mod score;
pub mod set;
pub mod shards;
pub mod stored;
#[cfg(test)]
mod tests;
pub mod text_parts;

use serde::{Deserialize, Serialize};

use crate::corpus::Document;
use crate::corpus::offsets::CharRange;
use packed::{Column, Tokens};
use score::Score;
use set::{Mode, SetInfo};

/// Everything in one or more scores files.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scores {
    pub sets: Vec<SetInfo>,
    pub documents: Vec<ScoredDocument>,
}

impl Scores {
    pub fn set_named(&self, name: &str) -> Option<usize> {
        self.sets.iter().position(|set| set.name == name)
    }

    /// The documents that `set` scored, each with its index.
    pub fn scored_by(&self, set: usize) -> impl Iterator<Item = (usize, &Document, &Annotation)> {
        let documents = self.documents.iter().enumerate();
        documents.filter_map(move |(index, scored)| Some((index, &scored.document, scored.annotation(set)?)))
    }

    /// Leaves one set, and the documents that it scored or missed.
    pub fn keep_set(&mut self, set: usize) {
        let missed = misses::unscored_by(self, set, false);
        self.sets = vec![self.sets.swap_remove(set)];
        let is_kept = |(index, scored): &(usize, ScoredDocument)| {
            scored.annotation(set).is_some() || missed.binary_search(index).is_ok()
        };
        let documents = std::mem::take(&mut self.documents).into_iter().enumerate();
        self.documents = documents.filter(is_kept).map(|(_, scored)| scored).collect();
        for scored in &mut self.documents {
            scored.annotations = vec![scored.annotations.get_mut(set).and_then(Option::take)];
        }
    }

    /// Leaves a set the labels at these indices.
    pub fn keep_labels(&mut self, set: usize, labels: &[usize]) {
        let info = &mut self.sets[set];
        info.labels = labels.iter().map(|&label| info.labels[label].clone()).collect();
        for scored in &mut self.documents {
            if let Some(Some(annotation)) = scored.annotations.get_mut(set) {
                annotation.labels = labels.iter().map(|&label| annotation.labels[label].clone()).collect();
                annotation
                    .entities
                    .retain(|entity| info.mode == Mode::Binary || info.label_named(&entity.label).is_some());
            }
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ScoredDocument {
    pub document: Document,
    /// By set. A set need not score every document.
    pub annotations: Vec<Option<Annotation>>,
    /// The text was left out for privacy, so offsets give order only.
    pub text_withheld: bool,
}

impl ScoredDocument {
    pub fn annotation(&self, set: usize) -> Option<&Annotation> {
        self.annotations.get(set)?.as_ref()
    }
}

impl From<Document> for ScoredDocument {
    fn from(document: Document) -> Self {
        Self { document, ..Self::default() }
    }
}

/// One set's tokens and scores for one document. Both stay packed until they are needed.
#[derive(Clone, Debug, PartialEq)]
pub struct Annotation {
    pub tokens: Tokens,
    /// In the order of the set's labels.
    pub labels: Vec<LabelScores>,
    /// Empty unless the set [lists](SetInfo::entities) them.
    pub entities: Vec<Predicted>,
}

/// A span that a system found.
#[derive(Clone, Debug, PartialEq)]
pub struct Predicted {
    pub range: CharRange,
    pub label: String,
    pub score: Score,
}

impl Annotation {
    pub fn new(tokens: Tokens, labels: Vec<LabelScores>) -> Self {
        Self { tokens, labels, entities: Vec::new() }
    }

    pub fn has_token_transitions(&self) -> bool {
        self.labels.iter().all(|label| label.transitions.is_some())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct LabelScores {
    pub scores: Column,
    /// Each token's probability of beginning a segment.
    pub begins: Option<Column>,
    pub transitions: Option<TokenTransitions>,
    pub rationales: Vec<Rationale>,
}

impl From<Column> for LabelScores {
    fn from(scores: Column) -> Self {
        Self { scores, begins: None, transitions: None, rationales: Vec::new() }
    }
}

/// Each token's probability of being relevant, given the state of the token before it.
#[derive(Clone, Debug, PartialEq)]
pub struct TokenTransitions {
    pub after_irrelevant: Column,
    pub after_relevant: Column,
}

/// Why a model marked a segment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rationale {
    pub segment: CharRange,
    /// Each word, and how far the segment's mean score falls without it.
    pub words: Vec<(CharRange, f32)>,
    /// The most similar spans of the training text.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub examples: Vec<String>,
}
