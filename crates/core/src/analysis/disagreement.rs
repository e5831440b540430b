//! Where two sets differ on one document. Their tokens may differ too, so they compare by character.

use super::highlights::Highlights;
use crate::corpus::bits::Bits;
use crate::corpus::offsets::CharRange;
use crate::corpus::tokens::overlapping;

pub struct Disagreement {
    /// The stretches of text that lie within one token of each set, or of one set and outside the other's.
    pub pieces: Vec<CharRange>,
    /// The pieces in each set's segments.
    pub relevant: [Bits; 2],
}

fn common_pieces(a: &[CharRange], b: &[CharRange]) -> Vec<CharRange> {
    let (mut pieces, mut rest, mut reached) = (Vec::new(), [a, b], 0);
    loop {
        for tokens in &mut rest {
            *tokens = &tokens[tokens.iter().take_while(|token| token.end <= reached).count()..];
        }
        let next = || rest.iter().filter_map(|tokens| tokens.first());
        let Some(start) = next().map(|token| token.start.max(reached)).min() else { return pieces };
        reached = next().map(|token| if token.start > start { token.start } else { token.end }).min().unwrap_or(start);
        pieces.push(CharRange::new(start, reached));
    }
}

impl Disagreement {
    pub fn between(readings: [Highlights; 2]) -> Self {
        let [a, b] = readings.map(|reading| reading.annotation.tokens.ranges());
        let pieces = common_pieces(&a, &b);
        let mark = |reading: Highlights| reading.segments().into_iter().map(|segment| overlapping(&pieces, segment));
        Self { relevant: readings.map(|reading| Bits::from_ranges(pieces.len(), mark(reading))), pieces }
    }

    pub fn only(&self, side: usize) -> Bits {
        self.relevant[side].without(&self.relevant[1 - side])
    }

    /// How many characters, spaces aside, each set alone finds relevant.
    pub fn characters(&self) -> [usize; 2] {
        [0, 1].map(|side| self.only(side).ones().map(|piece| self.pieces[piece].len() as usize).sum())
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
