//! A text in parts that are drawn one by one.

use hare_core::corpus::offsets::{ByteRange, CharRange, char_count};

/// A block ends at the first line end past this many bytes.
const SHORTEST: usize = 1200;
/// Failing that, at the first space past this many.
const LONG: usize = 5000;
/// Failing that, here.
const LONGEST: usize = 10_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub chars: CharRange,
    pub bytes: ByteRange,
}

impl Block {
    /// What the browser takes for its height until it has laid it out.
    pub fn guessed_height(&self) -> String {
        format!("auto {}em", self.chars.len() / 36 + 2)
    }
}

fn end_of_block(text: &str, start: usize) -> usize {
    let [shortest, long, longest] = [SHORTEST, LONG, LONGEST].map(|length| text.ceil_char_boundary(start + length));
    if let Some(at) = text[shortest..long].find('\n') {
        return shortest + at + 1;
    }
    match text[long..longest].find(' ') {
        Some(at) if longest < text.len() => long + at + 1,
        _ => longest,
    }
}

pub fn blocks(text: &str) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut start = 0;
    let mut chars_before = 0;
    while start < text.len() {
        let end = end_of_block(text, start);
        let chars = CharRange::new(chars_before, chars_before + char_count(&text[start..end]));
        blocks.push(Block { chars, bytes: start..end });
        start = end;
        chars_before = chars.end;
    }
    blocks
}
