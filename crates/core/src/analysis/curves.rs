//! Token figures against threshold, gathered for all thresholds in one pass over the tokens.

use super::metrics::{Confusion, ratio};
use super::outcome::gold_tokens;
use super::track::Track;
use crate::pacing::Pacing;
use crate::scores::score::Score;

const LEVELS: usize = Score::UNITS as usize + 1;
pub const RELIABILITY_BINS: usize = 10;
/// A curve of precision against recall leaves out points that are closer than this.
const VISIBLE_STEP: f64 = 0.005;

/// Tokens at one score or in one bin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bin {
    pub relevant: usize,
    pub irrelevant: usize,
    pub unlabelled: usize,
}

impl Bin {
    pub fn labelled(&self) -> usize {
        self.relevant + self.irrelevant
    }
}

/// A threshold, and the figure that it gives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Peak {
    pub threshold: Score,
    pub figure: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tradeoff {
    pub recall: f64,
    pub precision: f64,
}

/// The labelled tokens in one bin of scores.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reliability {
    pub mean_score: f64,
    pub gold_share: f64,
    pub tokens: usize,
}

/// The counts at every threshold.
pub struct Sweep(Vec<Confusion>);

impl Sweep {
    pub fn at(&self, threshold: Score) -> Confusion {
        self.0[usize::from(threshold.units())]
    }

    /// From the highest threshold down.
    pub fn precision_by_recall(&self) -> Vec<Tradeoff> {
        let tradeoff = |counts: &Confusion| Some(Tradeoff { recall: counts.recall()?, precision: counts.precision()? });
        let mut points: Vec<Tradeoff> = self.0.iter().rev().filter_map(tradeoff).collect();
        points.dedup_by(|next, kept| (next.recall - kept.recall).hypot(next.precision - kept.precision) < VISIBLE_STEP);
        points
    }
}

/// How many tokens have each score, by their gold.
#[derive(Clone, Debug, PartialEq)]
pub struct Distribution(Vec<Bin>);

impl Default for Distribution {
    fn default() -> Self {
        Self(vec![Bin::default(); LEVELS])
    }
}

impl Distribution {
    /// Of every label of some documents.
    pub async fn of(
        documents: &[Vec<Track>],
        blanks: usize,
        collapse_gold: bool,
        pace: &mut impl Pacing,
    ) -> Option<Self> {
        let mut distribution = Self::default();
        for track in documents.iter().flatten() {
            distribution.add(track, blanks, collapse_gold);
            pace.yield_if_due().await?;
        }
        Some(distribution)
    }

    pub fn add(&mut self, track: &Track, blanks: usize, collapse_gold: bool) {
        let gold = track.gold.as_ref().zip(gold_tokens(track, blanks, collapse_gold));
        for (token, score) in track.collapsed_scores(blanks).into_iter().enumerate() {
            let bin = &mut self.0[usize::from(score.units())];
            match &gold {
                Some((_, relevant)) if relevant.get(token) => bin.relevant += 1,
                Some((gold, _)) if gold.get(token).is_some() => bin.irrelevant += 1,
                _ => bin.unlabelled += 1,
            }
        }
    }

    pub fn sweep(&self) -> Sweep {
        let gold = self.0.iter().map(|bin| bin.relevant).sum();
        let tokens = self.0.iter().map(Bin::labelled).sum();
        let mut passing = Confusion { tokens, gold, ..Confusion::default() };
        let mut sweep = vec![passing; LEVELS];
        for (bin, counts) in self.0.iter().zip(&mut sweep).rev() {
            passing.right += bin.relevant;
            passing.predicted += bin.labelled();
            *counts = passing;
        }
        Sweep(sweep)
    }

    /// The highest threshold with the best F-beta. `None` where no token is gold.
    pub fn best(&self, beta: f64) -> Option<Peak> {
        let sweep = self.sweep();
        if sweep.at(Score::ZERO).gold == 0 {
            return None;
        }
        let thresholds = (0..=Score::UNITS).map(Score::from_units);
        let peaks = thresholds.filter_map(|threshold| Some(Peak { threshold, figure: sweep.at(threshold).f(beta)? }));
        peaks.max_by(|a, b| a.figure.total_cmp(&b.figure))
    }

    /// The chance that a relevant token outscores an irrelevant one, with ties counting half.
    pub fn roc_auc(&self) -> Option<f64> {
        let mut wins = 0.0;
        let mut relevant = 0.0;
        let mut irrelevant = 0.0;
        for bin in &self.0 {
            wins += bin.relevant as f64 * (irrelevant + bin.irrelevant as f64 / 2.0);
            relevant += bin.relevant as f64;
            irrelevant += bin.irrelevant as f64;
        }
        (relevant * irrelevant > 0.0).then(|| wins / (relevant * irrelevant))
    }

    fn bin_of(units: usize, bins: usize) -> usize {
        (units * bins / usize::from(Score::UNITS)).min(bins - 1)
    }

    /// `bins` equal bins from 0 to 1. The last includes 1.
    pub fn histogram(&self, bins: usize) -> Vec<Bin> {
        let mut histogram = vec![Bin::default(); bins];
        for (units, level) in self.0.iter().enumerate() {
            let bin = &mut histogram[Self::bin_of(units, bins)];
            bin.relevant += level.relevant;
            bin.irrelevant += level.irrelevant;
            bin.unlabelled += level.unlabelled;
        }
        histogram
    }

    /// For each bin that holds labelled tokens. It describes the model only if made with no blanks.
    pub fn reliability(&self) -> Vec<Reliability> {
        let mut sums = [0.0; RELIABILITY_BINS];
        for (units, level) in self.0.iter().enumerate() {
            let score = Score::from_units(units as u16).value();
            sums[Self::bin_of(units, RELIABILITY_BINS)] += score * level.labelled() as f64;
        }
        let point = |(bin, sum): (Bin, f64)| {
            let tokens = bin.labelled();
            Some(Reliability { gold_share: ratio(bin.relevant, tokens)?, mean_score: sum / tokens as f64, tokens })
        };
        self.histogram(RELIABILITY_BINS).into_iter().zip(sums).filter_map(point).collect()
    }
}
