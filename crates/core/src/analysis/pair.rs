//! Two sets on the documents that both scored: which is better, and where they disagree.

use super::bootstrap::{Bootstrap, ByFigure, Difference, RESAMPLES, SEED};
use super::disagreement::Disagreement;
use super::evaluated::EvaluatedSet;
use super::prepared::ScoresHandle;
use crate::corpus::grouping;
use crate::corpus::metadata::{MissingGroup, groups};
use crate::corpus::sorting::sort_by_key;
use crate::pacing::Pacing;

pub struct Pair<'a, S> {
    pub first: &'a EvaluatedSet<S>,
    pub second: &'a EvaluatedSet<S>,
}

/// One document's row in each set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SharedRow {
    pub first: usize,
    pub second: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Resampling {
    /// The column whose values are drawn, in place of documents.
    /// By default a patient's column, if there is one. An empty name is none.
    pub group_by: Option<String>,
    pub resamples: usize,
    pub seed: u64,
}

impl Default for Resampling {
    fn default() -> Self {
        Self { group_by: None, resamples: RESAMPLES, seed: SEED }
    }
}

/// The second set's figures less the first's.
#[derive(Clone, Debug, PartialEq)]
pub struct Contrast {
    pub first: String,
    pub second: String,
    /// How many have gold and were scored by both.
    pub documents: usize,
    /// How many units there were to draw from.
    pub groups: usize,
    /// Whether the two sets are judged against the same gold labels.
    pub has_same_gold: bool,
    /// The set that must also tell labels apart, where the other takes them as one.
    pub harder_side: Option<String>,
    pub resampling: Resampling,
    pub differences: ByFigure<Difference>,
}

impl Contrast {
    /// Whether the two sets have the same task, so that one can be called better.
    pub fn is_fair(&self) -> bool {
        self.has_same_gold && self.harder_side.is_none()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ContrastError {
    #[error("sets {first:?} and {second:?} share no document with gold")]
    NothingShared { first: String, second: String },
    #[error(transparent)]
    MissingGroup(#[from] MissingGroup),
}

/// How many characters of a document, spaces aside, each set alone finds relevant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Disputed {
    pub row: SharedRow,
    pub first_only: usize,
    pub second_only: usize,
}

impl<S: ScoresHandle> Pair<'_, S> {
    pub fn shared_rows(&self) -> impl Iterator<Item = SharedRow> {
        self.first.prepared.rows().filter_map(|first| {
            let second = self.second.prepared.row_at(self.first.prepared.documents[first])?;
            Some(SharedRow { first, second })
        })
    }

    pub async fn contrast(
        &self,
        resampling: &Resampling,
        pace: &mut impl Pacing,
    ) -> Option<Result<Contrast, ContrastError>> {
        let mut documents = Vec::new();
        let mut of_first = Vec::new();
        let mut of_second = Vec::new();
        for row in self.shared_rows() {
            let Some(first) = self.first.evaluation.observation(row.first) else { continue };
            let Some(second) = self.second.evaluation.observation(row.second) else { continue };
            documents.push(self.first.prepared.document(row.first));
            of_first.push(first);
            of_second.push(second);
        }
        let first = self.first.name().to_owned();
        let second = self.second.name().to_owned();
        if documents.is_empty() {
            return Some(Err(ContrastError::NothingShared { first, second }));
        }
        let group_by = grouping::column(&documents, resampling.group_by.as_deref());
        let groups = match groups(&documents, group_by.as_deref()) {
            Ok(groups) => groups,
            Err(missing) => return Some(Err(missing.into())),
        };
        let group_count = groups.len();
        let mut bootstrap = Bootstrap::new(&of_first, &of_second, groups, resampling.seed);
        for _ in 0..resampling.resamples {
            bootstrap.resample();
            pace.yield_if_due().await?;
        }
        Some(Ok(Contrast {
            first,
            second,
            documents: documents.len(),
            groups: group_count,
            has_same_gold: self.shared_rows().all(|row| self.has_same_gold(row)),
            harder_side: self.harder_side().map(str::to_owned),
            resampling: Resampling { group_by, ..*resampling },
            differences: bootstrap.differences(),
        }))
    }

    fn harder_side(&self) -> Option<&str> {
        match [self.first, self.second].map(|set| set.prepared.preparation.labels.len() > 1) {
            [true, false] => Some(self.first.name()),
            [false, true] => Some(self.second.name()),
            _ => None,
        }
    }

    /// Whether every gold span of a document counts for both sets, or for neither.
    fn has_same_gold(&self, row: SharedRow) -> bool {
        let counts_for = |set: &EvaluatedSet<S>, gold_label: &str| {
            let mut labels = set.prepared.preparation.labels.iter();
            labels.any(|&label| set.prepared.info().label_filter(label).includes(gold_label))
        };
        let mut spans = self.first.prepared.document(row.first).gold.iter().flat_map(|gold| &gold.spans);
        spans.all(|span| counts_for(self.first, &span.label) == counts_for(self.second, &span.label))
    }

    pub fn disagreement(&self, row: SharedRow) -> Disagreement {
        Disagreement::between(self.first.highlights(row.first), self.second.highlights(row.second))
    }

    /// Every shared document, from the most disputed down.
    pub async fn by_disagreement(&self, pace: &mut impl Pacing) -> Option<Vec<Disputed>> {
        let mut documents = Vec::new();
        for row in self.shared_rows() {
            let found = self.disagreement(row);
            let first_only = found.characters(&found.first_only());
            let second_only = found.characters(&found.second_only());
            documents.push(Disputed { row, first_only, second_only });
            pace.yield_if_due().await?;
        }
        sort_by_key(&mut documents, |disputed| std::cmp::Reverse(disputed.first_only + disputed.second_only));
        Some(documents)
    }
}
