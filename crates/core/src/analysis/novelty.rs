//! Joint ranking: maximal marginal relevance over shingles, so that copied-forward text counts once.

use std::collections::{BinaryHeap, HashMap};
use std::ops::Range;

use super::evaluation::Evaluation;
use super::highlights::Highlights;
use crate::corpus::offsets::{CharRange, TextIndex};
use crate::corpus::tokens::extent;

const SHINGLE_TOKENS: usize = 3;
/// Tokens on each side of a segment that belong to it here. A bare term in a new sentence is no copy.
const CONTEXT: usize = 4;
/// A segment is a repeat if this share of it was seen.
const REPEATED: f64 = 0.7;

/// A place in the documents, as the caller numbers them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Occurrence {
    pub row: usize,
    pub at: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Placed {
    pub row: usize,
    /// The share of its relevant text that no document above has.
    pub novelty: f64,
    /// Its segments that repeat text above, each with where that first occurs.
    pub repeats: Vec<(CharRange, Occurrence)>,
}

/// A segment, and the numbers of its shingles in order.
type Segment = (CharRange, Vec<usize>);

#[derive(Default)]
pub struct JointRanking {
    numbers: HashMap<u64, usize>,
    /// For each shingle, where it is first in the documents placed so far.
    first: Vec<Option<Occurrence>>,
    /// By row.
    documents: Vec<Vec<Segment>>,
}

/// FNV-1a, over lower-cased words.
fn hash<'a>(words: impl Iterator<Item = &'a str>) -> u64 {
    let bytes = words.flat_map(|word| word.bytes().chain([b' ']));
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte.to_ascii_lowercase())).wrapping_mul(0x100_0000_01b3)
    })
}

impl JointRanking {
    /// Adds the next row.
    pub fn add(&mut self, reading: Highlights, text: &str) {
        let (tokens, text) = (reading.annotation.tokens.ranges(), TextIndex::new(text));
        let segment = |run: Range<usize>| {
            let around = &tokens[run.start.saturating_sub(CONTEXT)..(run.end + CONTEXT).min(tokens.len())];
            let shingles = around.windows(SHINGLE_TOKENS.min(around.len())).map(|shingle| {
                let next = self.numbers.len();
                *self.numbers.entry(hash(shingle.iter().map(|&token| text.slice(token)))).or_insert(next)
            });
            (extent(&tokens, &run), shingles.collect())
        };
        let segments = reading.runs().map(segment).collect();
        self.documents.push(segments);
    }

    /// How many of a segment's tokens lie in a shingle that was seen, and how many it has.
    fn seen(&self, shingles: &[usize]) -> (usize, usize) {
        let (mut covered, mut reached) = (0, 0);
        for start in (0..shingles.len()).filter(|&start| self.first[shingles[start]].is_some()) {
            covered += start + SHINGLE_TOKENS - reached.max(start);
            reached = start + SHINGLE_TOKENS;
        }
        (covered, shingles.len() + SHINGLE_TOKENS - 1)
    }

    fn novelty(&self, row: usize) -> f64 {
        let counts = self.documents[row].iter().map(|(_, shingles)| self.seen(shingles));
        let (seen, all) = counts.fold((0, 0), |sum, counts| (sum.0 + counts.0, sum.1 + counts.1));
        1.0 - seen as f64 / all.max(1) as f64
    }

    /// Puts `row` next, so that its text counts as seen.
    fn take(&mut self, row: usize) -> Placed {
        let repeat = |(range, shingles): &Segment| {
            let (seen, all) = self.seen(shingles);
            let sources: Vec<Occurrence> = shingles.iter().filter_map(|&shingle| self.first[shingle]).collect();
            let longest = sources.chunk_by(|a, b| a == b).max_by_key(|run| run.len())?;
            (seen as f64 >= REPEATED * all as f64).then_some((*range, longest[0]))
        };
        let placed = Placed {
            row,
            novelty: self.novelty(row),
            repeats: self.documents[row].iter().filter_map(repeat).collect(),
        };
        for (range, shingles) in &self.documents[row] {
            shingles
                .iter()
                .for_each(|&shingle| _ = self.first[shingle].get_or_insert(Occurrence { row, at: range.start }));
        }
        placed
    }

    /// The rows of `order`, the usual ranking, each next by its score times the cube of its novelty.
    /// The cube is there because the edits in a copy make about a quarter of it look new.
    pub fn place(
        mut self,
        evaluation: &Evaluation,
        order: impl Iterator<Item = usize>,
    ) -> impl Iterator<Item = Placed> {
        self.first = vec![None; self.numbers.len()];
        let score = |row: usize| evaluation.outcomes[row].model.score(evaluation.settings.model_scorer);
        // Scores are not negative, so their bits sort as they do. An earlier place wins a tie.
        let mut waiting: BinaryHeap<_> =
            order.enumerate().map(|(place, row)| (score(row).to_bits(), !place, row)).collect();
        // Novelty only falls, so a document that is still on top once it is checked again is the best.
        std::iter::from_fn(move || {
            loop {
                let (_, place, row) = waiting.pop()?;
                let entry = ((score(row) * self.novelty(row).powi(3)).to_bits(), place, row);
                if waiting.peek().is_none_or(|&best| entry > best) {
                    return Some(self.take(row));
                }
                waiting.push(entry);
            }
        })
    }
}
