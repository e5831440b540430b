//! A set's tracks, and its figures at the chosen settings.

use hare_core::analysis::evaluation::{Evaluation, Ranked, order_by_id};
use hare_core::analysis::highlights::Highlights;
use hare_core::analysis::settings::{Preparation, Settings};
use hare_core::analysis::track::{Track, tracks};
use hare_core::corpus::Document;
use hare_core::corpus::sorting::sort_by_key;
use hare_core::scores::set::SetInfo;
use hare_core::scores::{Annotation, ScoredDocument};

use crate::web::job::{Pace, Shared};
use crate::web::link::Side;
use crate::web::state::OpenScores;

/// One set's tracks. A row is a document that the set scored.
pub struct Prepared {
    pub scores: Shared<OpenScores>,
    pub set: usize,
    pub preparation: Preparation,
    /// Each row's index among all the documents.
    pub documents: Vec<usize>,
    pub tracks: Vec<Vec<Track>>,
    pub by_id: Vec<usize>,
}

impl Prepared {
    pub async fn new(
        (scores, set, preparation): (Shared<OpenScores>, usize, Preparation),
        pace: &mut Pace,
    ) -> Option<Self> {
        let each = scores
            .scored_by(set)
            .map(|(_, document, annotation)| tracks(document, annotation, &scores.sets[set], &preparation));
        let tracks = pace.collect(each).await?;
        let by_id = order_by_id(scores.scored_by(set).map(|(_, document, _)| document.id.as_str()));
        Some(Self {
            documents: scores.scored_by(set).map(|(index, ..)| index).collect(),
            scores,
            set,
            preparation,
            tracks,
            by_id,
        })
    }

    pub fn info(&self) -> &SetInfo {
        &self.scores.sets[self.set]
    }

    pub fn scored(&self, row: usize) -> &ScoredDocument {
        &self.scores.documents[self.documents[row]]
    }

    pub fn document(&self, row: usize) -> &Document {
        &self.scored(row).document
    }

    pub fn all_documents(&self) -> Vec<&Document> {
        (0..self.documents.len()).map(|row| self.document(row)).collect()
    }

    pub fn text(&self, row: usize) -> &str {
        self.scores.text(self.documents[row])
    }

    /// The row of the document with this index among all of them.
    pub fn row_at(&self, index: usize) -> Option<usize> {
        self.documents.binary_search(&index).ok()
    }

    pub fn annotation(&self, row: usize) -> &Annotation {
        self.scored(row).annotation(self.set).expect("a row is a document that the set scored")
    }

    pub fn row_of(&self, id: &str) -> Option<usize> {
        self.by_id.binary_search_by(|&row| self.document(row).id.as_str().cmp(id)).ok().map(|at| self.by_id[at])
    }

    /// The name of each track's label.
    pub fn label_names(&self) -> Vec<String> {
        self.preparation.labels.iter().map(|&label| self.info().labels[label].name.clone()).collect()
    }
}

/// The chosen set at the chosen settings.
pub struct Current {
    pub prepared: Shared<Prepared>,
    pub evaluation: Evaluation,
    /// In the chosen order.
    pub ranking: Vec<Ranked>,
    pub spearman: Option<f64>,
    pub has_gold: bool,
}

impl Current {
    pub fn new(prepared: Shared<Prepared>, settings: Settings, order: Side) -> Self {
        let evaluation = Evaluation::of(&prepared.tracks, settings);
        let mut ranking = evaluation.ranking(&prepared.by_id);
        if order == Side::Gold {
            sort_by_key(&mut ranking, |ranked| ranked.gold_rank.unwrap_or(usize::MAX));
        }
        Self { spearman: evaluation.spearman(), has_gold: evaluation.has_gold(), prepared, evaluation, ranking }
    }

    pub fn settings(&self) -> &Settings {
        &self.evaluation.settings
    }

    pub fn highlights(&self, row: usize) -> Highlights<'_> {
        Highlights {
            annotation: self.prepared.annotation(row),
            tracks: &self.prepared.tracks[row],
            settings: self.settings(),
        }
    }

    /// The row that the link names, or else the first in the ranking.
    pub fn chosen_row(&self, id: Option<&str>) -> Option<usize> {
        id.and_then(|id| self.prepared.row_of(id)).or(self.ranking.first().map(|ranked| ranked.row))
    }
}
