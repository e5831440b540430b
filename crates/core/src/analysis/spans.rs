//! Segments against gold segments: span-level figures, and the errors one by one.

use std::collections::HashMap;
use std::ops::{Add, Range};

use strum::{Display, EnumString, VariantArray};

use super::highlights::Highlights;
use super::metrics::ratio;
use super::outcome::gold_tokens;
use super::ranks::descending;
use super::track::Track;
use crate::corpus::bits::Bits;
use crate::corpus::offsets::CharRange;
use crate::corpus::tokens::extent;

/// The longest span in each bucket, in tokens. One more bucket takes the rest.
pub const LENGTH_BUCKETS: [usize; 5] = [1, 2, 5, 15, 50];

/// Each judged label's track, with its predicted and its gold tokens. Unreviewed tokens are neither.
fn judged(reading: Highlights<'_>) -> impl Iterator<Item = (&Track, Bits, Bits)> {
    let settings = reading.settings;
    reading.labels().filter_map(|(track, threshold)| {
        let predicted = track.relevant(threshold, settings.blanks);
        let reviewed = predicted.and(track.gold.as_ref()?.reviewed.as_ref().unwrap_or(&predicted));
        Some((track, reviewed, gold_tokens(track, settings.blanks, settings.collapse_gold)?))
    })
}

/// Whether `run` is one whole run of `flags`.
fn is_run_of(flags: &Bits, breaks: &Bits, run: &Range<usize>) -> bool {
    let joins = |token: usize| {
        token > 0 && token < flags.len() && flags.get(token - 1) && flags.get(token) && !breaks.get(token)
    };
    flags.count_in(run.clone()) == run.len() && !joins(run.start) && !joins(run.end)
}

/// One side's segments, and how many of them the other side has exactly or overlaps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Matches {
    pub all: usize,
    exact: usize,
    overlapped: usize,
}

impl Add for Matches {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            all: self.all + other.all,
            exact: self.exact + other.exact,
            overlapped: self.overlapped + other.overlapped,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpanFigures {
    pub precision: Option<f64>,
    pub recall: Option<f64>,
    pub f1: Option<f64>,
}

/// By length bucket: predicted segments, then gold ones. Each goes by its own length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SpanCounts(pub [[Matches; 2]; LENGTH_BUCKETS.len() + 1]);

impl SpanCounts {
    pub fn add(&mut self, reading: Highlights) {
        for (track, predicted, gold) in judged(reading) {
            for (side, (own, other)) in [(&predicted, &gold), (&gold, &predicted)].into_iter().enumerate() {
                for run in own.runs(&track.breaks) {
                    let matches = &mut self.0[LENGTH_BUCKETS.partition_point(|&most| most < run.len())][side];
                    matches.all += 1;
                    matches.exact += usize::from(is_run_of(other, &track.breaks, &run));
                    matches.overlapped += usize::from(other.count_in(run) > 0);
                }
            }
        }
    }

    /// Exact figures, then those for any overlap.
    pub fn figures(&self) -> [SpanFigures; 2] {
        figures([0, 1].map(|side| self.0.iter().fold(Matches::default(), |sum, bucket| sum + bucket[side])))
    }
}

/// Exact figures, then those for any overlap.
pub fn figures([predicted, gold]: [Matches; 2]) -> [SpanFigures; 2] {
    [(predicted.exact, gold.exact), (predicted.overlapped, gold.overlapped)].map(|(right, found)| {
        let (precision, recall) = (ratio(right, predicted.all), ratio(found, gold.all));
        let (p, r) = (precision.unwrap_or(0.0), recall.unwrap_or(0.0));
        let f1 = precision.or(recall).map(|_| 2.0 * p * r / (p + r).max(f64::MIN_POSITIVE));
        SpanFigures { precision, recall, f1 }
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Fault {
    /// A gold segment that no segment overlaps.
    Missed,
    /// A segment that overlaps no gold.
    Spurious,
    /// A segment that overlaps gold, and starts or ends elsewhere.
    Boundary,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mistake {
    /// The document, as the caller numbers it.
    pub row: usize,
    pub fault: Fault,
    pub range: CharRange,
    /// The token that the model was most wrong about.
    pub worst: CharRange,
    /// How far the scores of the wrong tokens are from gold, on average.
    pub confidence: f64,
}

pub fn mistakes(row: usize, reading: Highlights) -> Vec<Mistake> {
    let (tokens, mut found) = (reading.annotation.tokens.ranges(), Vec::new());
    for (track, predicted, gold) in judged(reading) {
        let gold_runs: Vec<Range<usize>> = gold.runs(&track.breaks).collect();
        let missed = gold_runs.iter().filter(|&run| predicted.count_in(run.clone()) == 0);
        let missed = missed.map(|run| (Fault::Missed, run.clone(), run.clone()));
        let wrong = predicted.runs(&track.breaks).filter(|run| !is_run_of(&gold, &track.breaks, run)).map(|run| {
            let later = &gold_runs[gold_runs.partition_point(|gold| gold.end <= run.start)..];
            let touched = &later[..later.partition_point(|gold| gold.start < run.end)];
            match touched.first().zip(touched.last()) {
                Some((first, last)) => {
                    (Fault::Boundary, run.clone(), first.start.min(run.start)..last.end.max(run.end))
                }
                None => (Fault::Spurious, run.clone(), run),
            }
        });
        for (fault, run, around) in missed.chain(wrong) {
            let error = |token: usize| (track.score(token).value() - f64::from(u8::from(gold.get(token)))).abs();
            let differing = around.filter(|&token| predicted.get(token) != gold.get(token));
            let (mut worst, mut sum, mut count) = (None, 0.0, 0.0);
            for token in differing {
                worst = worst.filter(|&worst| error(worst) >= error(token)).or(Some(token));
                (sum, count) = (sum + error(token), count + 1.0);
            }
            let (range, confidence) = (extent(&tokens, &run), sum / count);
            found.extend(worst.map(|worst| Mistake { row, fault, range, worst: tokens[worst], confidence }));
        }
    }
    found
}

/// The mistakes' indices from the most confident down, each with the size of its group. Given each
/// mistake's word, the words with the most mistakes come first.
pub fn order(mistakes: &[Mistake], words: Option<&[String]>) -> Vec<(usize, usize)> {
    let by_confidence = descending(&mistakes.iter().map(|mistake| mistake.confidence).collect::<Vec<_>>());
    let Some(words) = words else { return by_confidence.into_iter().map(|at| (at, 1)).collect() };
    let (mut places, mut groups) = (HashMap::<&str, usize>::new(), Vec::<Vec<usize>>::new());
    for at in by_confidence {
        let place = *places.entry(&words[at]).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(at);
    }
    let by_size = descending(&groups.iter().map(|group| group.len() as f64).collect::<Vec<_>>());
    by_size
        .into_iter()
        .map(|place| &groups[place])
        .flat_map(|group| group.iter().map(|&at| (at, group.len())))
        .collect()
}
