//! A whole set's outcomes: its corpus metrics and its ranking.

use super::metrics::{Confusion, Figures, average};
use super::outcome::{DocumentFigures, Observation};
use super::settings::Settings;
use super::track::{Track, tracks};
use crate::scores::Scores;
use crate::scores::set::Scorer;

#[derive(Clone, Debug, PartialEq)]
pub struct Evaluation {
    pub settings: Settings,
    /// One per document, in the order they were added.
    pub outcomes: Vec<DocumentFigures>,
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
        for tracks in documents {
            evaluation.add(tracks);
        }
        evaluation
    }

    /// Of the documents that one set scored, in their order. No track is kept.
    pub fn of_set(scores: &Scores, set: usize, settings: Settings) -> Self {
        let mut evaluation = Self::new(settings);
        for (_, document, annotation) in scores.scored_by(set) {
            evaluation.add(&tracks(document, annotation, &scores.sets[set], &evaluation.settings.preparation));
        }
        evaluation
    }

    pub fn add(&mut self, tracks: &[Track]) {
        let mut whole = DocumentFigures::default();
        for (outcome, totals) in DocumentFigures::by_label(tracks, &self.settings).zip(&mut self.labels) {
            totals.confusion = totals.confusion + outcome.confusion();
            totals.segments += outcome.model.segments;
            totals.gold_segments += outcome.judged.map_or(0, |judged| judged.gold.segments);
            whole = whole + outcome;
        }
        self.outcomes.push(whole);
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
        let by_label: Vec<Figures> = self.labels.iter().map(|label| label.confusion.figures()).collect();
        average(&by_label)
    }

    /// `None` for a document without gold.
    pub fn observation(&self, row: usize) -> Option<Observation> {
        Some(self.outcomes[row].judged?.observation(self.settings.model_scorer, self.settings.gold_scorer))
    }

    pub fn spearman(&self) -> Option<f64> {
        self.spearman_by(self.settings.model_scorer, self.settings.gold_scorer)
    }

    pub fn spearman_by(&self, model: Scorer, gold: Scorer) -> Option<f64> {
        let judged = self.outcomes.iter().filter_map(|outcome| outcome.judged);
        Observation::spearman(judged.map(|judged| judged.observation(model, gold)))
    }

    /// Every document in the model's order. `by_id` lists the rows by document id, which breaks ties.
    pub fn ranking(&self, by_id: &[usize]) -> Vec<Ranked> {
        let gold_ranks = self.gold_ranks(by_id);
        let rows = self.sorted_by(by_id, &|outcome| Some(outcome.model.key(self.settings.model_scorer)));
        let ranked = |(place, row): (usize, usize)| Ranked { row, model_rank: place + 1, gold_rank: gold_ranks[row] };
        rows.into_iter().enumerate().map(ranked).collect()
    }

    /// By row. `None` for a document without gold.
    pub fn gold_ranks(&self, by_id: &[usize]) -> Vec<Option<usize>> {
        let rows = self.sorted_by(by_id, &|outcome| Some(outcome.judged?.gold.key(self.settings.gold_scorer)));
        let mut ranks = vec![None; self.outcomes.len()];
        for (place, row) in rows.into_iter().enumerate() {
            ranks[row] = Some(place + 1);
        }
        ranks
    }

    /// Those of `rows` that have a key, from the highest down.
    fn sorted_by(&self, rows: &[usize], key: &dyn Fn(&DocumentFigures) -> Option<f64>) -> Vec<usize> {
        let mut keyed: Vec<(f64, usize)> =
            rows.iter().filter_map(|&row| Some((key(&self.outcomes[row])?, row))).collect();
        keyed.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        keyed.into_iter().map(|(_, row)| row).collect()
    }
}

/// The indices of `ids`, in the ids' order.
pub fn order_by_id<'a>(ids: impl Iterator<Item = &'a str>) -> Vec<usize> {
    let mut rows: Vec<(&str, usize)> = ids.zip(0..).collect();
    rows.sort_unstable();
    rows.into_iter().map(|(_, row)| row).collect()
}
