//! A document in brief: its best segment, and where its relevant text lies.

use std::ops::Range;

use super::settings::Settings;
use super::track::Track;
use crate::corpus::bits::Bits;
use crate::corpus::offsets::{CharRange, TextIndex};

/// The segment whose scores add up to the most, over all tracks.
pub fn best_segment(tracks: &[Track], settings: &Settings) -> Option<Range<usize>> {
    best_track_and_segment(tracks, settings).map(|(_, run)| run)
}

/// The same, after the index of its track.
pub fn best_track_and_segment(tracks: &[Track], settings: &Settings) -> Option<(usize, Range<usize>)> {
    let mut best = None;
    let mut best_sum = f64::MIN;
    for (index, (track, &threshold)) in tracks.iter().zip(&settings.thresholds).enumerate() {
        for run in track.segments(threshold, settings.blanks) {
            let sum = track.mean_score(run.clone()) * run.len() as f64;
            if sum > best_sum {
                best = Some((index, run));
                best_sum = sum;
            }
        }
    }
    best
}

/// For each of `cells` equal parts of a document, whether it holds a set flag.
pub fn occupied_cells(flags: &[Bits], cells: usize) -> Vec<bool> {
    let mut occupied = vec![false; cells];
    for bits in flags {
        for run in bits.runs(&Bits::zeros(bits.len())) {
            occupied[run.start * cells / bits.len()..(run.end * cells).div_ceil(bits.len())].fill(true);
        }
    }
    occupied
}

/// A stretch of text with its surroundings, on one line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Excerpt {
    pub before: String,
    pub text: String,
    pub after: String,
}

impl Excerpt {
    pub fn new(text: &TextIndex, range: CharRange, context: u32) -> Self {
        Self::at_most(240, text, range, context)
    }

    /// With no more than `longest` characters of the stretch itself.
    pub fn at_most(longest: u32, text: &TextIndex, range: CharRange, context: u32) -> Self {
        let part = |start: u32, end: u32| text.slice(CharRange::new(start, end)).replace(char::is_whitespace, " ");
        let end = range.end.min(range.start + longest);
        let is_cut = end < range.end;
        let from = range.start.saturating_sub(context);
        let to = if is_cut { end } else { end + context };
        let dots = |cut: bool| if cut { "…" } else { "" };
        Self {
            before: format!("{}{}", dots(from > 0 && context > 0), part(from, range.start)),
            text: format!("{}{}", part(range.start, end), dots(is_cut)),
            after: format!("{}{}", part(end, to), dots(to < text.len() && to > end)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_is_occupied_by_any_token_that_reaches_into_it() {
        let one = |tokens: usize, set: usize| Bits::from_ranges(tokens, std::iter::once(set..set + 1));
        assert_eq!(occupied_cells(&[one(400, 0), one(400, 299)], 4), [true, false, true, false]);
        assert_eq!(occupied_cells(&[one(3, 1)], 4), [false, true, true, false]);
        assert_eq!(occupied_cells(&[one(1, 0)], 2), [true, true]);
        assert_eq!(occupied_cells(&[Bits::zeros(0)], 2), [false, false]);
    }
}
