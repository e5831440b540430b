//! Figures against threshold, gathered for all thresholds in one pass over the tokens.

use super::metrics::{Confusion, ratio};
use super::outcome::{Tally, gold_tally, gold_tokens};
use super::ranks::{average_ranks, correlation};
use super::settings::Settings;
use super::track::Track;
use crate::scores::score::Score;

const LEVELS: usize = Score::UNITS as usize + 1;
/// The ranking is swept at this many equal steps.
pub const RANK_STEPS: usize = 100;

/// Tokens at one score or in one bin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bin {
    pub relevant: usize,
    pub irrelevant: usize,
    pub unlabelled: usize,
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

    /// The counts at every threshold, indexed by its units.
    pub fn sweep(&self) -> Vec<Confusion> {
        let gold = self.0.iter().map(|bin| bin.relevant).sum();
        let tokens = gold + self.0.iter().map(|bin| bin.irrelevant).sum::<usize>();
        let mut passing = Confusion { tokens, gold, ..Confusion::default() };
        let mut sweep = vec![passing; LEVELS];
        for (bin, counts) in self.0.iter().zip(&mut sweep).rev() {
            passing.right += bin.relevant;
            passing.predicted += bin.relevant + bin.irrelevant;
            *counts = passing;
        }
        sweep
    }

    /// The highest threshold with the best F-beta, and that figure.
    pub fn best(&self, beta: f64) -> Option<(Score, f64)> {
        let sweep = self.sweep().into_iter().zip(0..).filter(|(counts, _)| counts.gold > 0);
        sweep
            .filter_map(|(counts, units)| Some((Score::from_units(units), counts.f(beta)?)))
            .max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The chance that a relevant token outscores an irrelevant one, with ties counting half.
    pub fn roc_auc(&self) -> Option<f64> {
        let (mut wins, mut relevant, mut irrelevant) = (0.0, 0.0, 0.0);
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

    /// For each bin that holds labelled tokens: their mean score, the share that is gold, and their number.
    pub fn reliability(&self, bins: usize) -> Vec<(f64, f64, usize)> {
        let mut sums = vec![0.0; bins];
        for (units, level) in self.0.iter().enumerate() {
            sums[Self::bin_of(units, bins)] +=
                Score::from_units(units as u16).value() * (level.relevant + level.irrelevant) as f64;
        }
        let point = |(bin, sum): (Bin, f64)| {
            let tokens = bin.relevant + bin.irrelevant;
            Some((sum / tokens as f64, ratio(bin.relevant, tokens)?, tokens))
        };
        self.histogram(bins).into_iter().zip(sums).filter_map(point).collect()
    }
}

/// Each judged document's ranking key and counts at every step of the threshold.
#[derive(Clone, Debug, Default)]
pub struct RankSweep {
    model: Vec<[Step; RANK_STEPS + 1]>,
    /// Gold's key, and the counts that no threshold changes.
    gold: Vec<(f64, Confusion)>,
}

#[derive(Clone, Copy, Debug)]
struct Step {
    key: f64,
    predicted: u32,
    right: u32,
}

impl RankSweep {
    pub fn threshold(step: usize) -> Score {
        Score::from_units((step * usize::from(Score::UNITS) / RANK_STEPS) as u16)
    }

    pub fn add(&mut self, tracks: &[Track], settings: &Settings) {
        let (mut model, mut gold_total) = ([Tally::default(); RANK_STEPS + 1], None);
        let (mut right, mut fixed) = ([0; RANK_STEPS + 2], Confusion::default());
        for track in tracks {
            let Some((gold, relevant)) =
                track.gold.as_ref().zip(gold_tokens(track, settings.blanks, settings.collapse_gold))
            else {
                continue;
            };
            // Indexed by the number of steps passed: a token starts a segment at the steps that it
            // passes and the token before it does not.
            let (mut passing, mut joining) = ([0; RANK_STEPS + 2], [0; RANK_STEPS + 2]);
            let (mut before, mut tokens) = (0, 0);
            for (token, score) in track.collapsed_scores(settings.blanks).into_iter().enumerate() {
                let reviewed = gold.get(token).is_some();
                let steps =
                    if reviewed { usize::from(score.units()) * RANK_STEPS / usize::from(Score::UNITS) + 1 } else { 0 };
                passing[steps] += 1;
                right[steps] += u32::from(relevant.get(token));
                joining[if track.breaks.get(token) { 0 } else { steps.min(before) }] += 1;
                (before, tokens) = (steps, tokens + usize::from(reviewed));
            }
            let (mut passed, mut joined) = (0, 0);
            for step in (0..=RANK_STEPS).rev() {
                (passed, joined) = (passed + passing[step + 1], joined + joining[step + 1]);
                model[step] = model[step] + Tally::new(tokens, passed, passed - joined, track.reviewed);
            }
            fixed = fixed + Confusion { tokens, gold: relevant.count(), ..Confusion::default() };
            gold_total = Some(gold_total.unwrap_or_default() + gold_tally(&relevant, &track.breaks, tokens));
        }
        if let Some::<Tally>(gold) = gold_total {
            (0..=RANK_STEPS).rev().for_each(|steps| right[steps] += right[steps + 1]);
            let step = |step: usize| Step {
                key: model[step].key(settings.model_scorer),
                predicted: model[step].relevant as u32,
                right: right[step + 1],
            };
            self.model.push(std::array::from_fn(step));
            self.gold.push((gold.key(settings.gold_scorer), fixed));
        }
    }

    /// Each document's counts at one step, and its keys by the model and by gold.
    pub fn at(&self, step: usize) -> impl Iterator<Item = (Confusion, (f64, f64))> + '_ {
        self.model.iter().zip(&self.gold).map(move |(steps, &(gold, fixed))| {
            let Step { key, predicted, right } = steps[step];
            (Confusion { predicted: predicted as usize, right: right as usize, ..fixed }, (key, gold))
        })
    }

    /// Spearman's ρ at each step, worked out as the iterator advances.
    pub fn spearman(&self) -> impl Iterator<Item = (Score, Option<f64>)> + '_ {
        let gold = average_ranks(&self.gold.iter().map(|gold| gold.0).collect::<Vec<_>>());
        (0..=RANK_STEPS).map(move |step| {
            let keys: Vec<f64> = self.model.iter().map(|steps| steps[step].key).collect();
            (Self::threshold(step), correlation(&average_ranks(&keys), &gold))
        })
    }
}
