//! Segments against gold segments: span-level figures.

use std::ops::Range;

use super::entities::EntityCounts;
use super::evaluated::EvaluatedSet;
use super::highlights::Highlights;
use super::metrics::ratio;
use super::outcome::gold_tokens;
use super::prepared::ScoresHandle;
use super::track::Track;
use crate::corpus::bits::Bits;
use crate::pacing::Pacing;

/// The longest span in each bucket, in tokens. One more bucket takes the rest.
pub const LENGTH_BUCKETS: [usize; 5] = [1, 2, 5, 15, 50];

/// A label that has gold, with its predicted and its gold tokens. Unreviewed tokens are neither.
pub(super) struct JudgedTrack<'a> {
    /// Its index among the document's tracks.
    pub index: usize,
    pub track: &'a Track,
    pub predicted: Bits,
    pub gold: Bits,
}

pub(super) fn judged_tracks(highlights: Highlights<'_>) -> impl Iterator<Item = JudgedTrack<'_>> {
    let settings = highlights.settings;
    highlights.labels().enumerate().filter_map(|(index, (track, threshold))| {
        let gold = gold_tokens(track, settings.blanks, settings.collapse_gold)?;
        let mut predicted = track.relevant(threshold, settings.blanks);
        if let Some(reviewed) = &track.gold.as_ref()?.reviewed {
            predicted = predicted.and(reviewed);
        }
        Some(JudgedTrack { index, track, predicted, gold })
    })
}

/// Whether `run` is one whole run of `flags`.
pub(super) fn is_run_of(flags: &Bits, breaks: &Bits, run: &Range<usize>) -> bool {
    let continues_at = |token: usize| {
        token > 0 && token < flags.len() && flags.get(token - 1) && flags.get(token) && !breaks.get(token)
    };
    flags.count_in(run.clone()) == run.len() && !continues_at(run.start) && !continues_at(run.end)
}

/// One side's segments, and how many of them the other side has exactly or overlaps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Matches {
    pub all: usize,
    exact: usize,
    overlapped: usize,
}

impl Matches {
    fn count(&mut self, run: Range<usize>, other: &Bits, breaks: &Bits) {
        self.all += 1;
        self.exact += usize::from(is_run_of(other, breaks, &run));
        self.overlapped += usize::from(other.count_in(run) > 0);
    }

    fn absorb(&mut self, other: Self) {
        self.all += other.all;
        self.exact += other.exact;
        self.overlapped += other.overlapped;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct SpanFigures {
    pub precision: Option<f64>,
    pub recall: Option<f64>,
    pub f1: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SpanMatches {
    pub predicted: Matches,
    pub gold: Matches,
}

impl SpanMatches {
    pub fn exact(&self) -> SpanFigures {
        self.figures(self.predicted.exact, self.gold.exact)
    }

    /// With any overlap counted as a match.
    pub fn overlap(&self) -> SpanFigures {
        self.figures(self.predicted.overlapped, self.gold.overlapped)
    }

    fn figures(&self, right: usize, found: usize) -> SpanFigures {
        let precision = ratio(right, self.predicted.all);
        let recall = ratio(found, self.gold.all);
        let p = precision.unwrap_or(0.0);
        let r = recall.unwrap_or(0.0);
        let has_segments = precision.is_some() || recall.is_some();
        SpanFigures { precision, recall, f1: has_segments.then(|| 2.0 * p * r / (p + r).max(f64::MIN_POSITIVE)) }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SpanCounts {
    /// Each segment, predicted or gold, goes by its own length.
    pub by_length: [SpanMatches; LENGTH_BUCKETS.len() + 1],
    pub entities: EntityCounts,
}

impl SpanCounts {
    pub async fn of<S: ScoresHandle>(set: &EvaluatedSet<S>, pace: &mut impl Pacing) -> Option<Self> {
        let mut counts = Self::default();
        for row in set.prepared.rows() {
            counts.add(set.highlights(row));
            counts.entities.add(set.highlights(row), set.prepared.info(), set.prepared.document(row).gold.as_ref());
            pace.yield_if_due().await?;
        }
        Some(counts)
    }

    fn add(&mut self, highlights: Highlights) {
        for JudgedTrack { track, predicted, gold, .. } in judged_tracks(highlights) {
            for run in predicted.runs(&track.breaks) {
                self.bucket_of(&run).predicted.count(run, &gold, &track.breaks);
            }
            for run in gold.runs(&track.breaks) {
                self.bucket_of(&run).gold.count(run, &predicted, &track.breaks);
            }
        }
    }

    fn bucket_of(&mut self, run: &Range<usize>) -> &mut SpanMatches {
        &mut self.by_length[LENGTH_BUCKETS.partition_point(|&longest| longest < run.len())]
    }

    pub fn total(&self) -> SpanMatches {
        let mut total = SpanMatches::default();
        for bucket in &self.by_length {
            total.predicted.absorb(bucket.predicted);
            total.gold.absorb(bucket.gold);
        }
        total
    }
}
