//! One document as one set marks it at one choice of settings.

use std::ops::Range;

use super::settings::Settings;
use super::track::Track;
use crate::corpus::offsets::CharRange;
use crate::corpus::tokens::extent;
use crate::scores::Annotation;
use crate::scores::score::Score;

#[derive(Clone, Copy)]
pub struct Highlights<'a> {
    pub annotation: &'a Annotation,
    pub tracks: &'a [Track],
    pub settings: &'a Settings,
}

impl<'a> Highlights<'a> {
    pub fn labels(self) -> impl Iterator<Item = (&'a Track, Score)> {
        self.tracks.iter().zip(self.settings.thresholds.iter().copied())
    }

    /// Each label's segments in turn, as runs of tokens.
    pub fn runs(self) -> impl Iterator<Item = Range<usize>> {
        self.labels().flat_map(move |(track, threshold)| track.segments(threshold, self.settings.blanks))
    }

    /// The same in code points.
    pub fn segments(self) -> Vec<CharRange> {
        let tokens = self.annotation.tokens.ranges();
        self.runs().map(|run| extent(&tokens, &run)).collect()
    }
}
