//! BERT's tokenizer, without offsets. The `tokenizers` crate would add megabytes to the page; a test holds the two equal.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use unicode_categories::UnicodeCategories;
use unicode_normalization::UnicodeNormalization;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Normalizing {
    pub drops_controls: bool,
    pub parts_ideographs: bool,
    pub strips_accents: bool,
    pub lowercases: bool,
}

#[derive(Serialize, Deserialize)]
pub struct WordPieces {
    pub(crate) normalizing: Normalizing,
    /// The pieces that may start a word.
    pub(crate) starts: FxHashMap<String, u32>,
    /// Those that go on with one, without their prefix.
    pub(crate) continuations: FxHashMap<String, u32>,
    pub(crate) unknown: u32,
    /// In characters. A longer word is unknown.
    pub(crate) longest_word: usize,
}

impl WordPieces {
    pub fn pieces(&self, text: &str) -> Vec<u32> {
        let mut pieces = Vec::new();
        for run in self.normalizing.apply(text).split_whitespace() {
            let mut start = 0;
            for (at, mark) in run.match_indices(is_punctuation) {
                self.add_word(&run[start..at], &mut pieces);
                self.add_word(mark, &mut pieces);
                start = at + mark.len();
            }
            self.add_word(&run[start..], &mut pieces);
        }
        pieces
    }

    fn add_word(&self, word: &str, pieces: &mut Vec<u32>) {
        let before = pieces.len();
        if word.chars().count() > self.longest_word || self.add_longest_pieces(word, pieces).is_none() {
            pieces.truncate(before);
            pieces.push(self.unknown);
        }
    }

    /// `None` where some part of the word has no piece.
    fn add_longest_pieces(&self, mut rest: &str, pieces: &mut Vec<u32>) -> Option<()> {
        let mut table = &self.starts;
        while !rest.is_empty() {
            let (end, &piece) = (1..=rest.len()).rev().find_map(|end| Some((end, table.get(rest.get(..end)?)?)))?;
            pieces.push(piece);
            rest = &rest[end..];
            table = &self.continuations;
        }
        Some(())
    }
}

impl Normalizing {
    fn apply(self, text: &str) -> String {
        let mut cleaned = String::with_capacity(text.len());
        for c in text.chars().filter(|&c| !(self.drops_controls && is_control(c))) {
            if self.parts_ideographs && is_ideograph(c) {
                cleaned.extend([' ', c, ' ']);
            } else {
                cleaned.push(c);
            }
        }
        if self.strips_accents && !cleaned.is_ascii() {
            cleaned = cleaned.nfd().filter(|c| c.is_ascii() || !c.is_mark_nonspacing()).collect();
        }
        // One character at a time, so that a final sigma is not special.
        if self.lowercases { cleaned.chars().flat_map(char::to_lowercase).collect() } else { cleaned }
    }
}

fn is_control(c: char) -> bool {
    match c {
        '\t' | '\n' | '\r' | ' '..='~' => false,
        _ => c == char::REPLACEMENT_CHARACTER || c.is_other(),
    }
}

fn is_punctuation(c: char) -> bool {
    if c.is_ascii() { c.is_ascii_punctuation() } else { c.is_punctuation() }
}

fn is_ideograph(c: char) -> bool {
    matches!(
        u32::from(c),
        0x3400..=0x4DBF
            | 0x4E00..=0x9FFF
            | 0xF900..=0xFAFF
            | 0x20000..=0x2A6DF
            | 0x2A700..=0x2B81F
            | 0x2B920..=0x2CEAF
            | 0x2F800..=0x2FA1F
    )
}
