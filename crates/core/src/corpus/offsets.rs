//! Ranges typed by what they count, and the conversions between them.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

/// Unicode code points, end exclusive: the unit of every offset that we store.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "(u32, u32)", into = "(u32, u32)")]
pub struct CharRange {
    pub start: u32,
    pub end: u32,
}

/// UTF-16 units, as JavaScript and Java tools count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Utf16Range {
    pub start: u32,
    pub end: u32,
}

/// UTF-8 bytes, as `str` is indexed.
pub type ByteRange = Range<usize>;

impl CharRange {
    pub const fn new(start: u32, end: u32) -> Self {
        Self { start, end }
    }

    pub fn len(self) -> u32 {
        self.end.saturating_sub(self.start)
    }

    pub fn is_empty(self) -> bool {
        self.end <= self.start
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.start.max(other.start) < self.end.min(other.end)
    }

    pub fn contains(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }
}

impl From<(u32, u32)> for CharRange {
    fn from((start, end): (u32, u32)) -> Self {
        Self { start, end }
    }
}

impl From<CharRange> for (u32, u32) {
    fn from(range: CharRange) -> Self {
        (range.start, range.end)
    }
}

impl fmt::Display for CharRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.start, self.end)
    }
}

pub fn char_count(text: &str) -> u32 {
    text.chars().count() as u32
}

/// Converts ranges that are in order and apart, in one pass over the text.
pub fn chars_from_bytes(text: &str, ranges: &[ByteRange]) -> Vec<CharRange> {
    let mut converted = Vec::with_capacity(ranges.len());
    let mut reached_byte = 0;
    let mut reached_char = 0;
    for range in ranges {
        let start = reached_char + char_count(&text[reached_byte..range.start]);
        reached_char = start + char_count(&text[range.clone()]);
        reached_byte = range.end;
        converted.push(CharRange::new(start, reached_char));
    }
    converted
}

/// Sorts ranges and joins those that touch or overlap.
pub fn union(mut ranges: Vec<CharRange>) -> Vec<CharRange> {
    ranges.retain(|range| !range.is_empty());
    ranges.sort();
    ranges.dedup_by(|next, kept| {
        let joins = next.start <= kept.end;
        if joins {
            kept.end = kept.end.max(next.end);
        }
        joins
    });
    ranges
}

#[derive(Clone, Copy, Default)]
struct Position {
    chars: u32,
    bytes: u32,
}

/// A text with the tables that convert between its offsets.
pub struct TextIndex<'a> {
    text: &'a str,
    len: u32,
    /// Where each character that is not ASCII ends.
    multibyte_ends: Vec<Position>,
    /// Code point offsets of the characters that take two UTF-16 units.
    astral: Vec<u32>,
}

impl<'a> TextIndex<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut multibyte_ends = Vec::new();
        let mut astral = Vec::new();
        let mut len = 0;
        let mut start = 0;
        // Most text is nearly all ASCII, so it is passed over a stretch at a time.
        while start < text.len() {
            let stretch = &text[start..text.ceil_char_boundary(start + 256)];
            if stretch.is_ascii() {
                len += stretch.len() as u32;
            } else {
                for (byte, c) in stretch.char_indices() {
                    if c.len_utf16() == 2 {
                        astral.push(len);
                    }
                    len += 1;
                    if !c.is_ascii() {
                        multibyte_ends.push(Position { chars: len, bytes: (start + byte + c.len_utf8()) as u32 });
                    }
                }
            }
            start += stretch.len();
        }
        Self { text, len, multibyte_ends, astral }
    }

    pub fn len(&self) -> u32 {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    fn byte(&self, offset: u32) -> usize {
        let passed = &self.multibyte_ends[..self.multibyte_ends.partition_point(|end| end.chars <= offset)];
        let Position { chars, bytes } = passed.last().copied().unwrap_or_default();
        (bytes + (offset.min(self.len) - chars)) as usize
    }

    /// The text under `range`, as far as the text goes.
    pub fn slice(&self, range: CharRange) -> &'a str {
        &self.text[self.bytes_from_chars(range)]
    }

    pub fn bytes_from_chars(&self, range: CharRange) -> ByteRange {
        self.byte(range.start)..self.byte(range.end.max(range.start))
    }

    pub fn utf16_from_chars(&self, range: CharRange) -> Utf16Range {
        let units = |offset: u32| offset + self.astral.partition_point(|&at| at < offset) as u32;
        Utf16Range { start: units(range.start), end: units(range.end) }
    }

    /// `None` where an end falls inside a surrogate pair.
    pub fn chars_from_utf16(&self, range: Utf16Range) -> Option<CharRange> {
        let offset = |units: u32| {
            // A binary search for how many pairs end at or before `units`.
            let mut low = 0;
            let mut high = self.astral.len();
            while low < high {
                let middle = (low + high) / 2;
                match (self.astral[middle] + middle as u32 + 1).cmp(&units) {
                    std::cmp::Ordering::Less => low = middle + 1,
                    std::cmp::Ordering::Equal => return None,
                    std::cmp::Ordering::Greater => high = middle,
                }
            }
            Some(units - low as u32)
        };
        Some(CharRange::new(offset(range.start)?, offset(range.end)?))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::corpus::strategies::{seeded, text};

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn every_unit_names_the_same_text(text in text(), lead in 0..600u32, a in 0..60u32, b in 0..60u32) {
            let text = "x".repeat(lead as usize) + &text;
            let index = TextIndex::new(&text);
            let range = CharRange::new((lead + a.min(b)).min(index.len()), (lead + a.max(b)).min(index.len()));
            let expected: String = text.chars().skip(range.start as usize).take(range.len() as usize).collect();
            prop_assert_eq!(index.slice(range), &expected);

            let units = index.utf16_from_chars(range);
            let encoded: Vec<u16> = text.encode_utf16().collect();
            let by_units = String::from_utf16(&encoded[units.start as usize..units.end as usize]).unwrap();
            prop_assert_eq!(by_units, expected);
            prop_assert_eq!(index.chars_from_utf16(units), Some(range));
        }
    }

    #[test]
    fn half_a_surrogate_pair_is_no_offset() {
        assert_eq!(TextIndex::new("a🙂b").chars_from_utf16(Utf16Range { start: 0, end: 2 }), None);
    }
}
