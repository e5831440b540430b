//! The ways in which tools count offsets, and how well each fits a text.

use std::cell::OnceCell;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use hare_core::corpus::offsets::{CharRange, TextIndex, Utf16Range, char_count};
use hare_core::corpus::tokens::is_ideograph;

/// What a file's offsets count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantArray, Serialize, Deserialize)]
#[strum(ascii_case_insensitive)]
pub enum Offsets {
    #[strum(to_string = "code-points")]
    CodePoints,
    /// As JavaScript and Java do. An emoji counts twice.
    #[strum(to_string = "utf-16")]
    Utf16,
    /// As a tool does that shows the text with its line ends made LF.
    #[strum(to_string = "code-points-crlf-as-one")]
    CodePointsCrlfAsOne,
    #[strum(to_string = "utf-16-crlf-as-one")]
    Utf16CrlfAsOne,
}

impl Offsets {
    fn is_utf16(self) -> bool {
        matches!(self, Self::Utf16 | Self::Utf16CrlfAsOne)
    }

    fn has_crlf_as_one(self) -> bool {
        matches!(self, Self::CodePointsCrlfAsOne | Self::Utf16CrlfAsOne)
    }

    /// This way first, and then the others by how little they differ from it.
    pub fn and_others(self) -> Vec<Self> {
        let distance = |other: Self| {
            2 * u8::from(other.is_utf16() != self.is_utf16())
                + u8::from(other.has_crlf_as_one() != self.has_crlf_as_one())
        };
        (0..4).filter_map(|wanted| Self::VARIANTS.iter().copied().find(|&other| distance(other) == wanted)).collect()
    }
}

/// Two offsets as a file gives them, in a unit that is not yet known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RawRange {
    pub start: u32,
    pub end: u32,
}

impl From<CharRange> for RawRange {
    fn from(range: CharRange) -> Self {
        Self { start: range.start, end: range.end }
    }
}

impl std::fmt::Display for RawRange {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}-{}", self.start, self.end)
    }
}

/// One reading of a file's offsets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Counting {
    pub offsets: Offsets,
    /// Whether the text's byte-order mark was counted as its first character.
    pub counts_bom: bool,
}

/// Where each CRLF starts when every one before it counts as one.
#[derive(Default)]
struct ShortLineEnds {
    in_code_points: Vec<u32>,
    in_utf16: Vec<u32>,
}

/// A text that can be measured in any counting.
pub struct Ruler<'a> {
    text: &'a str,
    pub index: TextIndex<'a>,
    line_ends: OnceCell<ShortLineEnds>,
}

impl<'a> Ruler<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, index: TextIndex::new(text), line_ends: OnceCell::new() }
    }

    /// Whether the kinds of [`Offsets`] can differ on this text.
    pub fn is_ambiguous(&self) -> bool {
        let length = self.index.len();
        let has_astral = self.index.utf16_from_chars(CharRange::new(0, length)).end != length;
        has_astral || memchr::memmem::find(self.text.as_bytes(), b"\r\n").is_some()
    }

    /// `None` where an end falls inside a character.
    pub fn chars(&self, range: RawRange, counting: Counting) -> Option<CharRange> {
        let restored = |offset: u32| {
            let offset = offset.saturating_sub(counting.counts_bom.into());
            offset.saturating_add(self.uncounted_before(offset, counting.offsets))
        };
        let start = restored(range.start);
        let end = restored(range.end);
        if counting.offsets.is_utf16() {
            self.index.chars_from_utf16(Utf16Range { start, end })
        } else {
            Some(CharRange::new(start, end))
        }
    }

    fn uncounted_before(&self, offset: u32, offsets: Offsets) -> u32 {
        if !offsets.has_crlf_as_one() {
            return 0;
        }
        let line_ends = self.line_ends.get_or_init(|| self.short_line_ends());
        let starts = if offsets.is_utf16() { &line_ends.in_utf16 } else { &line_ends.in_code_points };
        starts.partition_point(|&start| start < offset) as u32
    }

    fn short_line_ends(&self) -> ShortLineEnds {
        let mut line_ends = ShortLineEnds::default();
        let mut code_points = 0;
        let mut units = 0;
        for line in self.text.split_inclusive("\r\n").filter_map(|line| line.strip_suffix("\r\n")) {
            code_points += char_count(line);
            units += line.encode_utf16().count() as u32;
            line_ends.in_code_points.push(code_points);
            line_ends.in_utf16.push(units);
            code_points += 1;
            units += 1;
        }
        line_ends
    }

    /// How many of a range's two ends are unlike an annotator's: inside a word, or beyond one in white space.
    pub fn ragged_ends(&self, range: CharRange) -> usize {
        let bytes = self.index.bytes_from_chars(range);
        let inside = &self.text[bytes.clone()];
        let is_word = |c: char| c.is_alphanumeric() && !is_ideograph(c);
        let is_ragged = |inner: Option<char>, outer: Option<char>| {
            inner.is_some_and(|inner| inner.is_whitespace() || (is_word(inner) && outer.is_some_and(is_word)))
        };
        let at_start = is_ragged(inside.chars().next(), self.text[..bytes.start].chars().next_back());
        let at_end = is_ragged(inside.chars().next_back(), self.text[bytes.end..].chars().next());
        usize::from(at_start) + usize::from(at_end)
    }
}
