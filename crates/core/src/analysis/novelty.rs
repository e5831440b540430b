//! Joint ranking: maximal marginal relevance over shingles, so that copied-forward text counts once.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::evaluation::Evaluation;
use super::shingles::{SHINGLE_TOKENS, Segment, Shingles};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placed {
    pub row: usize,
    /// In a joint order, the share of its relevant text that no document above has. Otherwise 1.
    pub novelty: f64,
}

/// Ordered by its fields in turn, so that the greatest comes next.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Waiting {
    /// No worth is negative, so the bits sort as the numbers do.
    worth_bits: u64,
    usual_place: Reverse<usize>,
    row: usize,
}

/// Gives each next document by its score times the cube of its novelty. The cube is there because the
/// edits in a copy make about a quarter of it look new.
pub struct JointRanking<'a> {
    evaluation: &'a Evaluation,
    shingles: &'a Shingles,
    waiting: BinaryHeap<Waiting>,
    /// Counts the calls to [`Self::start`], so that forgetting what was seen costs nothing.
    round: u32,
    /// For each shingle, the last round that placed it.
    seen_in: Vec<u32>,
}

impl<'a> JointRanking<'a> {
    pub fn new(evaluation: &'a Evaluation, shingles: &'a Shingles) -> Self {
        Self { evaluation, shingles, waiting: BinaryHeap::new(), round: 0, seen_in: vec![0; shingles.distinct()] }
    }

    /// Begins on `rows`, which are in the usual ranking's order, with no text seen.
    pub fn start(&mut self, rows: &[usize]) {
        self.round += 1;
        let waiting = |(place, &row): (usize, &usize)| Waiting {
            worth_bits: self.score(row).to_bits(),
            usual_place: Reverse(place),
            row,
        };
        self.waiting = rows.iter().enumerate().map(waiting).collect();
    }

    fn score(&self, row: usize) -> f64 {
        self.evaluation.outcomes[row].model.score(self.evaluation.settings.model_scorer)
    }

    /// How many of a segment's tokens lie in a shingle that was seen.
    fn seen_tokens(&self, segment: &Segment) -> usize {
        let mut seen = 0;
        let mut reached = 0;
        for (start, &shingle) in segment.shingles.iter().enumerate() {
            if self.seen_in[shingle] == self.round {
                seen += start + SHINGLE_TOKENS - reached.max(start);
                reached = start + SHINGLE_TOKENS;
            }
        }
        seen
    }

    fn novelty(&self, row: usize) -> f64 {
        let mut seen = 0;
        let mut all = 0;
        for segment in self.shingles.segments(row) {
            seen += self.seen_tokens(segment);
            all += segment.shingles.len() + SHINGLE_TOKENS - 1;
        }
        1.0 - seen as f64 / all.max(1) as f64
    }

    fn mark_seen(&mut self, row: usize) {
        for segment in self.shingles.segments(row) {
            for &shingle in &segment.shingles {
                self.seen_in[shingle] = self.round;
            }
        }
    }
}

impl Iterator for JointRanking<'_> {
    type Item = Placed;

    /// Novelty only falls, so a document that is still on top once it is checked again is the best.
    fn next(&mut self) -> Option<Placed> {
        loop {
            let mut top = self.waiting.pop()?;
            let novelty = self.novelty(top.row);
            top.worth_bits = (self.score(top.row) * novelty.powi(3)).to_bits();
            if self.waiting.peek().is_none_or(|&runner_up| top > runner_up) {
                self.mark_seen(top.row);
                return Some(Placed { row: top.row, novelty });
            }
            self.waiting.push(top);
        }
    }
}
