//! Each document's segments as shingles, which are runs of three tokens. Copied text shares them.

use std::collections::HashMap;
use std::ops::Range;

use super::highlights::Highlights;
use crate::corpus::bits::Bits;
use crate::corpus::offsets::{CharRange, TextIndex};

pub const SHINGLE_TOKENS: usize = 3;
/// Tokens on each side of a segment that belong to it here. A bare term in a new sentence is no copy.
pub const CONTEXT: usize = 4;

pub struct Segment {
    /// Its tokens.
    pub run: Range<usize>,
    /// The numbers of its shingles, in order, from [`CONTEXT`] tokens before it to as many after.
    pub shingles: Vec<usize>,
}

impl Segment {
    /// The shingles that lie wholly within `tokens`, which are the segment and some of its context.
    pub fn shingles_in(&self, tokens: &Range<usize>) -> &[usize] {
        let skipped = tokens.start - self.run.start.saturating_sub(CONTEXT);
        let count = (tokens.len() + 1).saturating_sub(SHINGLE_TOKENS);
        self.shingles.get(skipped..skipped + count).unwrap_or_default()
    }
}

#[derive(Default)]
pub struct Shingles {
    /// Each distinct shingle's number, by its hash.
    numbers: HashMap<u64, usize>,
    /// By row.
    documents: Vec<Vec<Segment>>,
}

impl Shingles {
    /// Adds the next row.
    pub fn add(&mut self, highlights: Highlights, text: &str) {
        let tokens = highlights.annotation.tokens.ranges();
        let text = TextIndex::new(text);
        let mut segments = Vec::new();
        for run in highlights.runs() {
            let around = &tokens[run.start.saturating_sub(CONTEXT)..(run.end + CONTEXT).min(tokens.len())];
            let windows = around.windows(SHINGLE_TOKENS.min(around.len()));
            let shingles = windows.map(|shingle| self.number(hash(shingle, &text))).collect();
            segments.push(Segment { run, shingles });
        }
        self.documents.push(segments);
    }

    fn number(&mut self, hash: u64) -> usize {
        let next = self.numbers.len();
        *self.numbers.entry(hash).or_insert(next)
    }

    /// Every shingle's number is below this.
    pub fn distinct(&self) -> usize {
        self.numbers.len()
    }

    pub fn segments(&self, row: usize) -> &[Segment] {
        &self.documents[row]
    }
}

/// FNV-1a, over lower-cased words.
fn hash(tokens: &[CharRange], text: &TextIndex) -> u64 {
    let mut hash = 0xcbf2_9ce4_8422_2325;
    for &token in tokens {
        for byte in text.slice(token).bytes().chain([b' ']) {
            hash = (hash ^ u64::from(byte.to_ascii_lowercase())).wrapping_mul(0x100_0000_01b3);
        }
    }
    hash
}

/// `run` with up to `before` and `after` more tokens, as far as its line goes.
pub fn widened(run: &Range<usize>, before: usize, after: usize, breaks: &Bits) -> Range<usize> {
    let mut start = run.start;
    while start > run.start.saturating_sub(before) && !breaks.get(start) {
        start -= 1;
    }
    let mut end = run.end;
    while end < (run.end + after).min(breaks.len()) && !breaks.get(end) {
        end += 1;
    }
    start..end
}
