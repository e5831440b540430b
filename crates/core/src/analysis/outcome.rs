//! What a threshold and blanks make of one document, and the scorers that rank by it.

use std::ops::Add;

use super::metrics::{Confusion, ratio};
use super::ranks::spearman;
use super::settings::Settings;
use super::track::{Totals, Track};
use crate::corpus::bits::Bits;
use crate::scores::score::Score;
use crate::scores::set::Scorer;

/// All that any scorer needs to know about a document, from the model or from gold.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub tokens: usize,
    pub relevant: usize,
    pub segments: usize,
    pub sum: f64,
    pub expected_segments: f64,
}

impl Tally {
    pub fn new(tokens: usize, relevant: usize, segments: usize, totals: Totals) -> Self {
        Self { tokens, relevant, segments, sum: totals.sum, expected_segments: totals.expected_segments }
    }

    fn of(relevant: &Bits, breaks: &Bits, tokens: usize, totals: Totals) -> Self {
        Self::new(tokens, relevant.count(), relevant.count_runs(breaks), totals)
    }

    /// Several documents as one.
    pub fn of_documents(tallies: impl Iterator<Item = Self>) -> Self {
        tallies.fold(Self::default(), |sum, next| Self { tokens: sum.tokens + next.tokens, ..sum + next })
    }

    /// The score that people read, and that row classes go by.
    pub fn score(&self, scorer: Scorer) -> f64 {
        match scorer {
            Scorer::Segments => self.segments as f64,
            Scorer::Sum => self.sum,
            Scorer::Density => ratio(self.relevant, self.tokens).unwrap_or(0.0),
            Scorer::Expected => self.expected_segments,
        }
    }

    /// What documents are ordered by: the score, with relevant tokens breaking ties of segments.
    pub fn key(&self, scorer: Scorer) -> f64 {
        match scorer {
            Scorer::Segments => self.segments as f64 * 1e9 + self.relevant as f64,
            _ => self.score(scorer),
        }
    }

    pub fn printed(&self, scorer: Scorer) -> String {
        match scorer {
            Scorer::Segments => format!("{} ({})", self.segments, self.relevant),
            Scorer::Density => format!("{:.3}", self.score(scorer)),
            Scorer::Sum | Scorer::Expected => format!("{:.2}", self.score(scorer)),
        }
    }
}

/// Adds another label of the same document, so the tokens are not counted again.
impl Add for Tally {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            tokens: self.tokens.max(other.tokens),
            relevant: self.relevant + other.relevant,
            segments: self.segments + other.segments,
            sum: self.sum + other.sum,
            expected_segments: self.expected_segments + other.expected_segments,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DocumentFigures {
    pub model: Tally,
    /// `None` without gold.
    pub judged: Option<Judged>,
}

/// Model against gold, on the reviewed tokens alone.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Judged {
    pub model: Tally,
    pub gold: Tally,
    pub confusion: Confusion,
}

impl Judged {
    pub fn observation(&self, model_scorer: Scorer, gold_scorer: Scorer) -> Observation {
        Observation {
            confusion: self.confusion,
            model_key: self.model.key(model_scorer),
            gold_key: self.gold.key(gold_scorer),
        }
    }
}

/// All that F-beta and ρ need to know about a document with gold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Observation {
    pub confusion: Confusion,
    pub model_key: f64,
    pub gold_key: f64,
}

impl Observation {
    pub fn spearman(observations: impl Iterator<Item = Self>) -> Option<f64> {
        spearman(observations.map(|one| (one.model_key, one.gold_key)))
    }
}

impl DocumentFigures {
    pub fn of(track: &Track, threshold: Score, blanks: usize, collapse_gold: bool) -> Self {
        let relevant = track.relevant(threshold, blanks);
        let whole = Tally::of(&relevant, &track.breaks, track.len(), track.whole);
        let Some(gold_tokens) = gold_tokens(track, blanks, collapse_gold) else {
            return Self { model: whole, judged: None };
        };
        let model = match track.gold.as_ref().and_then(|gold| gold.reviewed.as_ref()) {
            Some(reviewed) => Tally::of(&relevant.and(reviewed), &track.breaks, reviewed.count(), track.reviewed),
            None => whole,
        };
        let gold = gold_tally(&gold_tokens, &track.breaks, model.tokens);
        let right = relevant.count_shared(&gold_tokens);
        let confusion = Confusion { tokens: model.tokens, predicted: model.relevant, gold: gold.relevant, right };
        Self { model: whole, judged: Some(Judged { model, gold, confusion }) }
    }

    /// One outcome for each of a document's tracks. Their sum is the document's.
    pub fn by_label<'a>(tracks: &'a [Track], settings: &'a Settings) -> impl Iterator<Item = Self> + 'a {
        let pairs = tracks.iter().zip(&settings.thresholds);
        pairs.map(|(track, &threshold)| Self::of(track, threshold, settings.blanks, settings.collapse_gold))
    }

    pub fn confusion(&self) -> Confusion {
        self.judged.map(|judged| judged.confusion).unwrap_or_default()
    }
}

/// The gold-relevant tokens, collapsed like the predictions if the original HARE's way is wanted.
pub fn gold_tokens(track: &Track, blanks: usize, collapse_gold: bool) -> Option<Bits> {
    let gold = track.gold.as_ref()?;
    let mut relevant = gold.relevant.clone();
    if collapse_gold {
        relevant.fill_gaps(blanks, &track.breaks);
        if let Some(reviewed) = &gold.reviewed {
            relevant = relevant.and(reviewed);
        }
    }
    Some(relevant)
}

pub fn gold_tally(relevant: &Bits, breaks: &Bits, tokens: usize) -> Tally {
    let counted = Tally::of(relevant, breaks, tokens, Totals::default());
    Tally { sum: counted.relevant as f64, expected_segments: counted.segments as f64, ..counted }
}

/// Adds another label of the same document.
impl Add for DocumentFigures {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let judged = match (self.judged, other.judged) {
            (Some(a), Some(b)) => {
                Some(Judged { model: a.model + b.model, gold: a.gold + b.gold, confusion: a.confusion + b.confusion })
            }
            (one, other) => one.or(other),
        };
        Self { model: self.model + other.model, judged }
    }
}
