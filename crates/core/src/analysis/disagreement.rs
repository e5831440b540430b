//! Where two sets differ on one document. Their tokens may differ too, so they compare by character.

use super::highlights::Highlights;
use crate::corpus::bits::Bits;
use crate::corpus::offsets::CharRange;
use crate::corpus::tokens::overlapping;

pub struct Disagreement {
    /// The stretches of text that lie within one token of each set, or of one set and outside the other's.
    pub pieces: Vec<CharRange>,
    /// The pieces in the first set's segments.
    first: Bits,
    second: Bits,
}

/// What is left of `tokens` from the offset `reached` on.
fn remaining(tokens: &[CharRange], reached: u32) -> &[CharRange] {
    &tokens[tokens.iter().take_while(|token| token.end <= reached).count()..]
}

fn common_pieces(mut first: &[CharRange], mut second: &[CharRange]) -> Vec<CharRange> {
    let mut pieces = Vec::new();
    let mut reached = 0;
    loop {
        first = remaining(first, reached);
        second = remaining(second, reached);
        let next_tokens = first.first().into_iter().chain(second.first());
        let Some(start) = next_tokens.clone().map(|token| token.start.max(reached)).min() else { return pieces };
        let next_boundary = |token: &CharRange| if token.start > start { token.start } else { token.end };
        reached = next_tokens.map(next_boundary).min().unwrap_or(start);
        pieces.push(CharRange::new(start, reached));
    }
}

impl Disagreement {
    pub fn between(first: Highlights, second: Highlights) -> Self {
        let pieces = common_pieces(&first.annotation.tokens.ranges(), &second.annotation.tokens.ranges());
        let marked = |highlights: Highlights| {
            let runs = highlights.segments().into_iter().map(|segment| overlapping(&pieces, segment));
            Bits::from_ranges(pieces.len(), runs)
        };
        Self { first: marked(first), second: marked(second), pieces }
    }

    pub fn first_only(&self) -> Bits {
        self.first.without(&self.second)
    }

    pub fn second_only(&self) -> Bits {
        self.second.without(&self.first)
    }

    pub fn agreed(&self) -> Bits {
        self.first.and(&self.second)
    }

    /// How many characters some of the pieces have.
    pub fn characters(&self, pieces: &Bits) -> usize {
        pieces.ones().map(|piece| self.pieces[piece].len() as usize).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_end_at_either_sets_token_boundaries() {
        let ranges = |pairs: &[(u32, u32)]| pairs.iter().map(|&pair| pair.into()).collect::<Vec<CharRange>>();
        let found = common_pieces(&ranges(&[(0, 7), (9, 12)]), &ranges(&[(2, 4), (4, 10), (20, 21)]));
        assert_eq!(found, ranges(&[(0, 2), (2, 4), (4, 7), (7, 9), (9, 10), (10, 12), (20, 21)]));
    }
}
