//! One set's tracks in memory: all that a change of threshold or blanks leaves alone.

use std::ops::Range;

use super::evaluation::order_by_id;
use super::gold_fit::GoldFit;
use super::highlights::Highlights;
use super::settings::{Preparation, Settings};
use super::track::{Track, tracks};
use crate::corpus::Document;
use crate::pacing::Pacing;
use crate::scores::set::SetInfo;
use crate::scores::{Annotation, ScoredDocument, Scores};

/// A cheap way to reach some scores. A command borrows them, and the page shares them.
pub trait ScoresHandle: Clone {
    fn scores(&self) -> &Scores;

    /// The text of the document with this index, which the page may keep elsewhere.
    fn text(&self, index: usize) -> &str {
        &self.scores().documents[index].document.text
    }
}

impl ScoresHandle for &Scores {
    fn scores(&self) -> &Scores {
        self
    }
}

/// A *row* is a document that the set scored, in the order of the file.
pub struct PreparedSet<S> {
    pub scores: S,
    /// Its index among the sets.
    pub set: usize,
    pub preparation: Preparation,
    /// Each row's index among all the documents.
    pub documents: Vec<usize>,
    /// By row, one for each of the preparation's labels.
    pub tracks: Vec<Vec<Track>>,
    /// The rows, sorted by document id.
    pub by_id: Vec<usize>,
    has_token_transitions: bool,
    gold_fit: GoldFit,
}

/// Everything else follows from the three things compared.
impl<S: PartialEq> PartialEq for PreparedSet<S> {
    fn eq(&self, other: &Self) -> bool {
        self.scores == other.scores && self.set == other.set && self.preparation == other.preparation
    }
}

impl<S: ScoresHandle> PreparedSet<S> {
    pub async fn new(scores: S, set: usize, preparation: Preparation, pace: &mut impl Pacing) -> Option<Self> {
        let all = scores.scores();
        let mut documents = Vec::new();
        let mut by_row = Vec::new();
        let mut has_token_transitions = true;
        let mut gold_fit = GoldFit::new(&all.sets[set], preparation.labels.iter().copied());
        for (index, document, annotation) in all.scored_by(set) {
            documents.push(index);
            gold_fit.add(document);
            by_row.push(tracks(document, annotation, &all.sets[set], &preparation));
            has_token_transitions &= annotation.has_token_transitions();
            pace.yield_if_due().await?;
        }
        let by_id = order_by_id(documents.iter().map(|&index| all.documents[index].document.id.as_str()));
        Some(Self { scores, set, preparation, documents, tracks: by_row, by_id, has_token_transitions, gold_fit })
    }

    pub fn info(&self) -> &SetInfo {
        &self.scores.scores().sets[self.set]
    }

    pub fn rows(&self) -> Range<usize> {
        0..self.documents.len()
    }

    pub fn scored(&self, row: usize) -> &ScoredDocument {
        &self.scores.scores().documents[self.documents[row]]
    }

    pub fn document(&self, row: usize) -> &Document {
        &self.scored(row).document
    }

    pub fn all_documents(&self) -> Vec<&Document> {
        self.rows().map(|row| self.document(row)).collect()
    }

    pub fn text(&self, row: usize) -> &str {
        self.scores.text(self.documents[row])
    }

    pub fn annotation(&self, row: usize) -> &Annotation {
        self.scored(row).annotation(self.set).expect("a row is a document that the set scored")
    }

    /// `settings` must have this set's preparation.
    pub fn highlights<'a>(&'a self, row: usize, settings: &'a Settings) -> Highlights<'a> {
        Highlights { annotation: self.annotation(row), tracks: &self.tracks[row], settings }
    }

    /// The row of the document with this index among all of them.
    pub fn row_at(&self, index: usize) -> Option<usize> {
        self.documents.binary_search(&index).ok()
    }

    pub fn row_of(&self, id: &str) -> Option<usize> {
        let place = self.by_id.binary_search_by(|&row| self.document(row).id.as_str().cmp(id)).ok()?;
        Some(self.by_id[place])
    }

    pub fn has_gold(&self) -> bool {
        self.tracks.iter().flatten().any(|track| track.gold.is_some())
    }

    /// The name of each track's label.
    pub fn label_names(&self) -> Vec<String> {
        self.preparation.labels.iter().map(|&label| self.info().labels[label].name.clone()).collect()
    }

    /// What to tell the user if the gold is about other labels.
    pub fn gold_caveats(&self) -> Vec<String> {
        self.gold_fit.caveats()
    }

    /// What to tell the user if smoothing has to do without something, in any document.
    pub fn caveat(&self) -> Option<String> {
        self.preparation.caveat(self.info(), self.has_token_transitions)
    }
}

#[cfg(test)]
mod tests {
    use crate::analysis::fixtures::{evaluated, notes};
    use crate::analysis::settings::Choices;
    use crate::scores::TokenTransitions;
    use crate::scores::set::Smoothing;

    #[test]
    fn one_document_without_transitions_is_enough_for_the_caveat() {
        let mut scores = notes(&[("P1", "WALKS"), ("P1", "SITS")]);
        let contextual = Choices { smoothing: Some(Smoothing::Contextual), ..Choices::default() };
        for document in 0..2 {
            assert!(evaluated(&scores, &contextual).prepared.caveat().is_some());
            let label = &mut scores.documents[document].annotations[0].as_mut().unwrap().labels[0];
            let column = label.scores.clone();
            label.transitions = Some(TokenTransitions { after_irrelevant: column.clone(), after_relevant: column });
        }
        assert_eq!(evaluated(&scores, &contextual).prepared.caveat(), None);
    }
}
