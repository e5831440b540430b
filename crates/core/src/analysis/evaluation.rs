//! A whole set's outcomes: its corpus metrics and its ranking.

use super::metrics::{Confusion, Figures};
use super::outcome::Outcome;
use super::ranks::spearman;
use super::settings::Settings;
use super::track::Track;
use crate::scores::set::Scorer;

#[derive(Clone, Debug, PartialEq)]
pub struct Evaluation {
    pub settings: Settings,
    /// One per document, in the order they were added.
    pub outcomes: Vec<Outcome>,
    /// One per label of the settings.
    pub labels: Vec<LabelTotals>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LabelTotals {
    pub confusion: Confusion,
    pub segments: usize,
    pub gold_segments: usize,
}

/// A document's place in both rankings, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ranked {
    /// Index into the outcomes.
    pub row: usize,
    pub model_rank: usize,
    pub gold_rank: Option<usize>,
}

impl Evaluation {
    pub fn new(settings: Settings) -> Self {
        Self { labels: vec![LabelTotals::default(); settings.thresholds.len()], outcomes: Vec::new(), settings }
    }

    pub fn of<'a>(documents: impl IntoIterator<Item = &'a Vec<Track>>, settings: Settings) -> Self {
        let mut evaluation = Self::new(settings);
        documents.into_iter().for_each(|tracks| evaluation.add(tracks));
        evaluation
    }

    pub fn add(&mut self, tracks: &[Track]) {
        let count = |(outcome, totals): (Outcome, &mut LabelTotals)| {
            totals.confusion = totals.confusion + outcome.confusion();
            totals.segments += outcome.model.segments;
            totals.gold_segments += outcome.judged.map_or(0, |judged| judged.gold.segments);
            outcome
        };
        self.outcomes.push(Outcome::by_label(tracks, &self.settings).zip(&mut self.labels).map(count).sum());
    }

    pub fn judged_documents(&self) -> usize {
        self.outcomes.iter().filter(|outcome| outcome.judged.is_some()).count()
    }

    pub fn has_gold(&self) -> bool {
        self.outcomes.iter().any(|outcome| outcome.judged.is_some())
    }

    pub fn tokens(&self) -> usize {
        self.outcomes.iter().map(|outcome| outcome.model.tokens).sum()
    }

    pub fn segments(&self) -> usize {
        self.labels.iter().map(|label| label.segments).sum()
    }

    pub fn gold_segments(&self) -> usize {
        self.labels.iter().map(|label| label.gold_segments).sum()
    }

    /// Counts pooled over the labels: the micro average.
    pub fn confusion(&self) -> Confusion {
        self.labels.iter().map(|label| label.confusion).sum()
    }

    pub fn macro_figures(&self) -> Figures {
        Figures::average(&self.labels.iter().map(|label| label.confusion.figures()).collect::<Vec<_>>())
    }

    pub fn spearman(&self) -> Option<f64> {
        self.spearman_by(self.settings.model_scorer, self.settings.gold_scorer)
    }

    pub fn spearman_by(&self, model: Scorer, gold: Scorer) -> Option<f64> {
        let judged = self.outcomes.iter().filter_map(|outcome| outcome.judged);
        spearman(judged.map(|judged| (judged.model.key(model), judged.gold.key(gold))))
    }

    /// Every document in the model's order. `by_id` lists the rows by document id, which breaks ties.
    pub fn ranking(&self, by_id: &[usize]) -> Vec<Ranked> {
        let order = |key: &dyn Fn(&Outcome) -> Option<f64>| {
            let mut keyed: Vec<(f64, usize)> =
                by_id.iter().filter_map(|&row| Some((key(&self.outcomes[row])?, row))).collect();
            keyed.sort_by(|a, b| b.0.total_cmp(&a.0));
            keyed.into_iter().map(|(_, row)| row).zip(1..)
        };
        let mut gold_ranks = vec![None; self.outcomes.len()];
        for (row, rank) in order(&|outcome| Some(outcome.judged?.gold.key(self.settings.gold_scorer))) {
            gold_ranks[row] = Some(rank);
        }
        let by_model = order(&|outcome| Some(outcome.model.key(self.settings.model_scorer)));
        by_model.map(|(row, model_rank)| Ranked { row, model_rank, gold_rank: gold_ranks[row] }).collect()
    }
}

pub fn order_by_id<'a>(ids: impl Iterator<Item = &'a str>) -> Vec<usize> {
    let mut rows: Vec<(&str, usize)> = ids.zip(0..).collect();
    rows.sort_unstable();
    rows.into_iter().map(|(_, row)| row).collect()
}
