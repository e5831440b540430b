//! One set in memory at one choice of settings, with its figures and its ranking.

use std::sync::Arc;

use super::arrangement::{Arrangement, Order};
use super::evaluation::{Evaluation, Ranked};
use super::highlights::Highlights;
use super::prepared::{PreparedSet, ScoresHandle};
use super::settings::Settings;
use super::shingles::Shingles;
use crate::corpus::sorting::sort_by_key;
use crate::pacing::Pacing;

pub struct EvaluatedSet<S> {
    pub prepared: Arc<PreparedSet<S>>,
    /// Its outcomes go by the prepared set's rows.
    pub evaluation: Evaluation,
    /// In the model's order, unless [`Self::in_gold_order`] was asked for.
    pub ranking: Vec<Ranked>,
    pub has_gold: bool,
}

impl<S: ScoresHandle> EvaluatedSet<S> {
    /// `prepared` must have been made with the preparation of `settings`.
    pub fn new(prepared: Arc<PreparedSet<S>>, settings: Settings) -> Self {
        let evaluation = Evaluation::of(&prepared.tracks, settings);
        let ranking = evaluation.ranking(&prepared.by_id);
        Self { has_gold: evaluation.has_gold(), prepared, evaluation, ranking }
    }

    /// Makes the tracks too.
    pub async fn prepare(scores: S, set: usize, settings: Settings, pace: &mut impl Pacing) -> Option<Self> {
        let prepared = PreparedSet::new(scores, set, settings.preparation.clone(), pace).await?;
        Some(Self::new(Arc::new(prepared), settings))
    }

    /// Documents without gold come last.
    pub fn in_gold_order(mut self) -> Self {
        sort_by_key(&mut self.ranking, |ranked| ranked.gold_rank.unwrap_or(usize::MAX));
        self
    }

    pub fn name(&self) -> &str {
        &self.prepared.info().name
    }

    pub fn settings(&self) -> &Settings {
        &self.evaluation.settings
    }

    pub fn highlights(&self, row: usize) -> Highlights<'_> {
        self.prepared.highlights(row, self.settings())
    }

    /// The row with this id, or else the first in the ranking.
    pub fn chosen_row(&self, id: Option<&str>) -> Option<usize> {
        let named = id.and_then(|id| self.prepared.row_of(id));
        named.or(self.ranking.first().map(|ranked| ranked.row))
    }

    /// Reads every document's text.
    pub async fn shingles(&self, pace: &mut impl Pacing) -> Option<Shingles> {
        let mut shingles = Shingles::default();
        for row in self.prepared.rows() {
            shingles.add(self.highlights(row), self.prepared.text(row));
            pace.yield_if_due().await?;
        }
        Some(shingles)
    }

    /// A joint order reads every document's text.
    pub async fn arrange(&self, order: &Order, pace: &mut impl Pacing) -> Option<Arrangement> {
        let shingles = if order.joint { self.shingles(pace).await? } else { Shingles::default() };
        Arrangement::new(&self.evaluation, &self.prepared.all_documents(), shingles, order, pace).await
    }
}
