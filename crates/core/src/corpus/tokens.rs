//! Tokens, and the breaks that post-processing and context windows never cross.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};
use unicode_segmentation::UnicodeSegmentation;

use super::offsets::{CharRange, TextIndex, char_count};

/// The name that a model records for the rule in [`tokenize`].
pub const TOKENIZER: &str = "words-1";

/// Runs of word characters, and each other visible grapheme cluster or ideograph alone.
pub fn tokenize(text: &str) -> Vec<CharRange> {
    let mut tokens: Vec<CharRange> = Vec::new();
    let mut at = 0;
    let mut in_word = false;
    for cluster in clusters(text) {
        let end = at + char_count(cluster);
        let is_word = cluster.starts_with(|c: char| (c.is_alphanumeric() || c == '_') && !is_ideograph(c));
        match tokens.last_mut() {
            Some(word) if is_word && in_word => word.end = end,
            _ if cluster.chars().all(char::is_whitespace) => {}
            _ => tokens.push(CharRange::new(at, end)),
        }
        at = end;
        in_word = is_word;
    }
    tokens
}

/// Grapheme clusters, but with CRLF as two. Between two ASCII characters no table need be asked.
fn clusters(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let length = match rest.as_bytes() {
            [first, second, ..] if first.is_ascii() && second.is_ascii() => 1,
            _ => rest.graphemes(true).next()?.len(),
        };
        let cluster;
        (cluster, rest) = rest.split_at(length);
        Some(cluster)
    })
}

pub fn is_ideograph(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{4DBF}' | '\u{4E00}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{3FFFF}')
}

pub fn is_line_end(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TokenError {
    #[error("the token at {0} is empty")]
    Empty(CharRange),
    #[error("the token at {0} starts before the one before it ends")]
    OutOfOrder(CharRange),
    #[error("the token at {token} ends past the text's {length} characters")]
    PastEnd { token: CharRange, length: u32 },
}

/// Checks that tokens from outside are in order, apart, and inside a text of `length` code points.
pub fn check(tokens: impl IntoIterator<Item = CharRange>, length: u32) -> Result<(), TokenError> {
    let mut reached = 0;
    for token in tokens {
        if token.is_empty() {
            return Err(TokenError::Empty(token));
        } else if token.start < reached {
            return Err(TokenError::OutOfOrder(token));
        } else if token.end > length {
            return Err(TokenError::PastEnd { token, length });
        }
        reached = token.end;
    }
    Ok(())
}

/// The indices of the tokens that overlap `range`.
pub fn overlapping(tokens: &[CharRange], range: CharRange) -> Range<usize> {
    let first = tokens.partition_point(|token| token.end <= range.start);
    let count = if range.is_empty() { 0 } else { tokens[first..].partition_point(|token| token.start < range.end) };
    first..first + count
}

/// The characters from the first of a non-empty run of tokens to its last.
pub fn extent(tokens: &[CharRange], run: &Range<usize>) -> CharRange {
    CharRange::new(tokens[run.start].start, tokens[run.end - 1].end)
}

/// What counts as a break.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Breaks {
    #[default]
    Line,
    Paragraph,
    None,
}

impl Breaks {
    fn separates(self, gap: &str) -> bool {
        match self {
            Self::Line => gap.contains(is_line_end),
            Self::Paragraph => {
                gap.contains('\u{2029}') || gap.matches(is_line_end).count() - gap.matches("\r\n").count() >= 2
            }
            Self::None => false,
        }
    }

    /// The indices of the tokens that follow a break.
    pub fn positions(self, text: &TextIndex, tokens: &[CharRange]) -> Vec<usize> {
        let follows_break = |&i: &usize| self.separates(text.slice(CharRange::new(tokens[i - 1].end, tokens[i].start)));
        (1..tokens.len()).filter(follows_break).collect()
    }
}

/// The runs of tokens between breaks. We call them lines whatever a break is.
pub fn lines(breaks: impl IntoIterator<Item = usize>, count: usize) -> impl Iterator<Item = Range<usize>> {
    let ends = breaks.into_iter().chain([count]);
    ends.scan(0, |start, end| Some(std::mem::replace(start, end)..end)).filter(|line| !line.is_empty())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::corpus::strategies::{seeded, text};

    fn words(text: &str) -> Vec<&str> {
        let index = TextIndex::new(text);
        tokenize(text).into_iter().map(|token| index.slice(token)).collect()
    }

    #[test]
    fn splits_words_marks_and_ideographs() {
        assert_eq!(words("amb. 50ft w/_RW!!"), ["amb", ".", "50ft", "w", "/", "_RW", "!", "!"]);
        assert_eq!(words("cafe\u{301}s 👩‍⚕️🙂"), ["cafe\u{301}s", "👩‍⚕️", "🙂"]);
        assert_eq!(words("行走10米 يمشي"), ["行", "走", "10", "米", "يمشي"]);
    }

    #[test]
    fn a_paragraph_needs_an_empty_line() {
        let text = "a\r\nb\r\n \r\nc d";
        let positions = |breaks: Breaks| breaks.positions(&TextIndex::new(text), &tokenize(text));
        assert_eq!(positions(Breaks::Line), [1, 2]);
        assert_eq!(positions(Breaks::Paragraph), [2]);
        assert!(positions(Breaks::None).is_empty());
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn tokens_slice_out_every_visible_cluster_whole(text in text()) {
            prop_assert_eq!(check(tokenize(&text), char_count(&text)), Ok(()));
            let visible: Vec<&str> = text.graphemes(true).filter(|g| !g.trim().is_empty()).collect();
            let from_tokens: Vec<&str> = words(&text).into_iter().flat_map(|word| word.graphemes(true)).collect();
            prop_assert_eq!(from_tokens, visible);
        }
    }

    #[test]
    fn the_short_cut_for_ascii_keeps_every_cluster() {
        let text = "ab e\u{301}x 1\u{fe0f}\u{20e3} \u{600}12 🇪🇸🇫🇷a 👩\u{200d}⚕\u{fe0f}.\n\u{301}z";
        assert!(clusters(text).eq(text.graphemes(true)));
    }
}
