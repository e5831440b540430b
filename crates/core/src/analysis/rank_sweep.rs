//! The ranking against threshold, gathered for every step in one pass over the tokens.

use super::metrics::Confusion;
use super::outcome::{Observation, Tally, gold_tally, gold_tokens};
use super::ranks::{average_ranks, correlation};
use super::settings::Settings;
use super::track::Track;
use crate::corpus::bits::Bits;
use crate::corpus::gold::TokenGold;
use crate::pacing::Pacing;
use crate::scores::score::Score;

/// Thresholds are swept at this many equal steps.
pub const STEPS: usize = 100;

pub fn threshold_at(step: usize) -> Score {
    Score::from_units((step * usize::from(Score::UNITS) / STEPS) as u16)
}

/// One track's reviewed tokens. Each array has, by step, the count at that step's threshold.
struct TrackCounts {
    tokens: usize,
    passing: [usize; STEPS + 1],
    /// Those that pass and are gold.
    right: [usize; STEPS + 1],
    /// Those that pass and continue a segment.
    joining: [usize; STEPS + 1],
}

impl TrackCounts {
    fn new(track: &Track, gold: &TokenGold, relevant: &Bits, blanks: usize) -> Self {
        // These are indexed by the number of steps passed. A token continues a segment at the steps that both
        // it and the token before it pass.
        let mut passing = [0; STEPS + 2];
        let mut right = [0; STEPS + 2];
        let mut joining = [0; STEPS + 2];
        let mut tokens = 0;
        let mut steps_before = 0;
        for (token, score) in track.collapsed_scores(blanks).into_iter().enumerate() {
            let is_reviewed = gold.get(token).is_some();
            let steps =
                if is_reviewed { usize::from(score.units()) * STEPS / usize::from(Score::UNITS) + 1 } else { 0 };
            let steps_joined = if track.breaks.get(token) { 0 } else { steps.min(steps_before) };
            passing[steps] += 1;
            right[steps] += usize::from(relevant.get(token));
            joining[steps_joined] += 1;
            tokens += usize::from(is_reviewed);
            steps_before = steps;
        }
        Self { tokens, passing: by_step(passing), right: by_step(right), joining: by_step(joining) }
    }
}

/// From counts by the number of steps passed, the count that passes each step.
fn by_step(by_steps_passed: [usize; STEPS + 2]) -> [usize; STEPS + 1] {
    let mut counts = [0; STEPS + 1];
    let mut sum = 0;
    for step in (0..=STEPS).rev() {
        sum += by_steps_passed[step + 1];
        counts[step] = sum;
    }
    counts
}

#[derive(Clone, Copy, Debug)]
struct Step {
    model_key: f64,
    predicted: u32,
    right: u32,
}

#[derive(Clone, Debug)]
struct SweptDocument {
    steps: [Step; STEPS + 1],
    gold_key: f64,
    tokens: usize,
    gold_tokens: usize,
}

/// Each judged document's ranking key and counts at every step of the threshold.
#[derive(Clone, Debug, Default)]
pub struct RankSweep(Vec<SweptDocument>);

impl RankSweep {
    /// The thresholds of `settings` are not used.
    pub async fn of(documents: &[Vec<Track>], settings: &Settings, pace: &mut impl Pacing) -> Option<Self> {
        let mut sweep = Self::default();
        for tracks in documents {
            sweep.add(tracks, settings);
            pace.yield_if_due().await?;
        }
        Some(sweep)
    }

    fn add(&mut self, tracks: &[Track], settings: &Settings) {
        let mut model = [Tally::default(); STEPS + 1];
        let mut right = [0; STEPS + 1];
        let mut gold_total: Option<Tally> = None;
        let mut tokens = 0;
        for track in tracks {
            let Some(gold) = &track.gold else { continue };
            let Some(relevant) = gold_tokens(track, settings.blanks, settings.collapse_gold) else { continue };
            let counts = TrackCounts::new(track, gold, &relevant, settings.blanks);
            for step in 0..=STEPS {
                let segments = counts.passing[step] - counts.joining[step];
                model[step] = model[step] + Tally::new(counts.tokens, counts.passing[step], segments, track.reviewed);
                right[step] += counts.right[step];
            }
            tokens += counts.tokens;
            gold_total = Some(gold_total.unwrap_or_default() + gold_tally(&relevant, &track.breaks, counts.tokens));
        }
        let Some(gold) = gold_total else { return };
        let steps = std::array::from_fn(|step| Step {
            model_key: model[step].key(settings.model_scorer),
            predicted: model[step].relevant as u32,
            right: right[step] as u32,
        });
        self.0.push(SweptDocument {
            steps,
            gold_key: gold.key(settings.gold_scorer),
            tokens,
            gold_tokens: gold.relevant,
        });
    }

    pub fn at(&self, step: usize) -> impl Iterator<Item = Observation> + '_ {
        self.0.iter().map(move |document| {
            let Step { model_key, predicted, right } = document.steps[step];
            let confusion = Confusion {
                tokens: document.tokens,
                predicted: predicted as usize,
                gold: document.gold_tokens,
                right: right as usize,
            };
            Observation { confusion, model_key, gold_key: document.gold_key }
        })
    }

    /// Spearman's ρ at each step, worked out as the iterator advances.
    pub fn spearman(&self) -> impl Iterator<Item = Option<f64>> + '_ {
        let gold_keys: Vec<f64> = self.0.iter().map(|document| document.gold_key).collect();
        let gold_ranks = average_ranks(&gold_keys);
        (0..=STEPS).map(move |step| {
            let keys: Vec<f64> = self.0.iter().map(|document| document.steps[step].model_key).collect();
            correlation(&average_ranks(&keys), &gold_ranks)
        })
    }
}
