//! One document's scores for one label: unpacked, smoothed and lined up with gold.

use std::ops::Range;

use wide::u16x8;

use super::settings::Preparation;
use super::smoothing::{posterior, viterbi};
use crate::corpus::Document;
use crate::corpus::bits::Bits;
use crate::corpus::gold::TokenGold;
use crate::corpus::tokens::lines;
use crate::scores::score::Score;
use crate::scores::set::{Mode, SetInfo, Smoothing, Transitions};
use crate::scores::{Annotation, LabelScores, TokenTransitions};

#[derive(Clone, Debug)]
pub struct Track {
    /// Smoothed scores in [`Score`] units, rounded down.
    levels: Vec<u16>,
    /// The tokens that follow a break.
    pub breaks: Bits,
    pub gold: Option<TokenGold>,
    pub whole: Totals,
    /// As `whole`, over the reviewed tokens only.
    pub reviewed: Totals,
}

/// What the scorers that need no threshold add up.
#[derive(Clone, Copy, Debug, Default)]
pub struct Totals {
    pub sum: f64,
    pub expected_segments: f64,
}

/// A stored 0 or 1 is a rounded figure, and must not rule a path out.
const LEAST_TRANSITION: f64 = 1e-5;

/// By token.
pub struct Smoothed {
    pub scores: Vec<f64>,
    /// The probability of beginning a segment.
    pub begins: Vec<f64>,
}

pub fn smooth(label: &LabelScores, breaks: &Bits, smoothing: Smoothing, matrix: Transitions) -> Smoothed {
    let raw = label.scores.unpack();
    let mut scores = Vec::with_capacity(raw.len());
    let mut begins = Vec::with_capacity(raw.len());
    // Whatever the smoothing, the posterior gives `begins` where the set stores none.
    if smoothing == Smoothing::Posterior || label.begins.is_none() {
        for line in lines(breaks.ones(), raw.len()) {
            posterior(&raw[line], matrix, &mut scores, &mut begins);
        }
    }
    if let Some(given) = &label.begins {
        begins = given.unpack().into_iter().map(Score::value).collect();
    }
    if smoothing != Smoothing::Posterior {
        scores.clear();
    }
    match (smoothing, &label.transitions) {
        (Smoothing::Posterior, _) => {}
        (Smoothing::None, _) => scores.extend(raw.iter().map(|score| score.value())),
        (Smoothing::Contextual, Some(given)) => contextual(&raw, breaks, given, &mut scores),
        (Smoothing::Viterbi | Smoothing::Contextual, _) => {
            for line in lines(breaks.ones(), raw.len()) {
                viterbi(&raw[line], |_| matrix, &mut scores);
            }
        }
    }
    Smoothed { scores, begins }
}

/// Viterbi smoothing, with each token's own transitions.
fn contextual(raw: &[Score], breaks: &Bits, given: &TokenTransitions, out: &mut Vec<f64>) {
    let after_irrelevant = given.after_irrelevant.unpack();
    let after_relevant = given.after_relevant.unpack();
    let row = |relevant: Score| [1.0 - relevant.value(), relevant.value()].map(|p| p.max(LEAST_TRANSITION));
    let into = |token: usize| Transitions([row(after_irrelevant[token]), row(after_relevant[token])]);
    for line in lines(breaks.ones(), raw.len()) {
        viterbi(&raw[line.clone()], |token| into(line.start + token), out);
    }
}

/// One track for each of the preparation's labels.
pub fn tracks(document: &Document, annotation: &Annotation, set: &SetInfo, preparation: &Preparation) -> Vec<Track> {
    let (tokens, breaks) = annotation.tokens.unpack();
    let track = |label: usize| {
        let matrix = set.labels[label].transitions.unwrap_or(Transitions::FALLBACK);
        let Smoothed { scores, begins } = smooth(&annotation.labels[label], &breaks, preparation.smoothing, matrix);
        let gold = document.gold.as_ref().and_then(|gold| gold.on_tokens(&tokens, &set.label_filter(label)));
        Track::new(&scores, &begins, breaks.clone(), gold, preparation.min_score)
    };
    if set.mode != Mode::Multiclass {
        return preparation.labels.iter().map(|&label| track(label)).collect();
    }
    let mut all: Vec<Track> = (0..set.labels.len()).map(track).collect();
    for token in 0..tokens.len() {
        keep_winner(&mut all, token);
    }
    preparation.labels.iter().map(|&label| all[label].clone()).collect()
}

/// Leaves a token's score to its best label alone. The first of equals wins.
fn keep_winner(tracks: &mut [Track], token: usize) {
    let winner = (0..tracks.len()).rev().max_by_key(|&label| tracks[label].levels[token]);
    for (label, track) in tracks.iter_mut().enumerate() {
        if Some(label) != winner {
            track.levels[token] = 0;
        }
    }
}

impl Track {
    pub fn new(
        scores: &[f64],
        begins: &[f64],
        breaks: Bits,
        gold: Option<TokenGold>,
        min_score: Option<Score>,
    ) -> Self {
        let least = min_score.map_or(-1.0, Score::value);
        let add = |totals: Totals, token: usize| Totals {
            sum: totals.sum + if scores[token] > least { scores[token] } else { 0.0 },
            expected_segments: totals.expected_segments + begins[token],
        };
        // Rounding keeps equal sums tied, whatever order their scores came in.
        let rounded = |totals: Totals| Totals { sum: (totals.sum * 1e7).round() / 1e7, ..totals };
        let whole = rounded((0..scores.len()).fold(Totals::default(), add));
        let reviewed = gold.as_ref().and_then(|gold| gold.reviewed.as_ref());
        let reviewed = reviewed.map_or(whole, |reviewed| rounded(reviewed.ones().fold(Totals::default(), add)));
        let levels = scores.iter().map(|&score| Score::at_most(score).units()).collect();
        Self { levels, breaks, gold, whole, reviewed }
    }

    pub fn len(&self) -> usize {
        self.levels.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn score(&self, token: usize) -> Score {
        Score::from_units(self.levels[token])
    }

    pub fn mean_score(&self, run: Range<usize>) -> f64 {
        run.clone().map(|token| self.score(token).value()).sum::<f64>() / run.len() as f64
    }

    /// The tokens that are relevant after thresholding and collapsing.
    pub fn relevant(&self, threshold: Score, blanks: usize) -> Bits {
        let least = threshold.units();
        let (blocks, rest) = self.levels.as_chunks::<64>();
        let mut words = Vec::with_capacity(blocks.len() + 1);
        let limit = u16x8::splat(least);
        for block in blocks {
            let (lanes, _) = block.as_chunks::<8>();
            let mut word = 0;
            // The page is built for size, and there this plain loop is ten times as fast as closures over wider lanes.
            let mut lane = 8;
            while lane > 0 {
                lane -= 1;
                word = word << 8 | u64::from(u16x8::from_array(lanes[lane]).simd_ge(limit).to_bitmask());
            }
            words.push(word);
        }
        if !rest.is_empty() {
            words.push(rest.iter().rev().fold(0, |word, &level| word << 1 | u64::from(level >= least)));
        }
        let mut relevant = Bits::from_words(words, self.len());
        if blanks > 0 {
            relevant.fill_gaps(blanks, &self.breaks);
        }
        relevant
    }

    pub fn segments(&self, threshold: Score, blanks: usize) -> Vec<Range<usize>> {
        self.relevant(threshold, blanks).runs(&self.breaks).collect()
    }

    pub fn gold_segments(&self) -> Vec<Range<usize>> {
        self.gold.iter().flat_map(|gold| gold.relevant.runs(&self.breaks)).collect()
    }

    /// The highest threshold at which each token is relevant, once collapsing is counted. With these,
    /// one pass over the tokens answers for every threshold.
    pub fn collapsed_scores(&self, blanks: usize) -> Vec<Score> {
        let mut raised = self.levels.clone();
        if blanks > 0 {
            for line in lines(self.breaks.ones(), self.len()) {
                fill_valleys(&self.levels[line.clone()], blanks, &mut raised[line]);
            }
        }
        raised.into_iter().map(Score::from_units).collect()
    }
}

/// Raises each valley of at most `width` tokens to the lower of its two rims.
fn fill_valleys(levels: &[u16], width: usize, raised: &mut [u16]) {
    // Falling peaks wait on a stack. Two neighbours there enclose a valley of lower scores.
    let mut peaks: Vec<usize> = Vec::new();
    for right in 0..levels.len() {
        let mut widest = None;
        while let Some(&left) = peaks.last() {
            if right - left - 1 <= width {
                widest = Some(left);
            }
            if levels[left] > levels[right] {
                break;
            }
            peaks.pop();
        }
        if let Some(left) = widest {
            let rim = levels[left].min(levels[right]);
            for level in &mut raised[left + 1..right] {
                *level = rim.max(*level);
            }
        }
        peaks.push(right);
    }
}
