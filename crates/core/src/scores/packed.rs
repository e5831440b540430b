//! Tokens and scores as short strings: the same form on disk and in memory.
//!
//! A number is written five bits at a time, lowest first, in the URL-safe base64 alphabet. The sixth
//! bit of a digit says that another follows.

use super::score::Score;
use crate::corpus::bits::Bits;
use crate::corpus::offsets::{CharRange, TextIndex};
use crate::corpus::tokens::{self, Breaks, TokenError};

const ALPHABET: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
const MORE: u8 = 32;
const NOT_A_DIGIT: u8 = 255;
const DIGITS: [u8; 256] = {
    let mut digits = [NOT_A_DIGIT; 256];
    let mut value = 0;
    while value < 64 {
        digits[ALPHABET[value] as usize] = value as u8;
        value += 1;
    }
    digits
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PackedError {
    #[error("a packed column is damaged")]
    Damaged,
    #[error("a packed score is outside 0 to 1")]
    OutOfRange,
    #[error("there are {scores} scores for {tokens} tokens")]
    Uneven { scores: u64, tokens: usize },
    #[error(transparent)]
    Token(#[from] TokenError),
}

fn push(packed: &mut String, mut number: u32) {
    while number >= u32::from(MORE) {
        packed.push(ALPHABET[(number as u8 % MORE + MORE) as usize].into());
        number >>= 5;
    }
    packed.push(ALPHABET[number as usize].into());
}

/// The numbers in a packed string. Damage ends it early, which `finish` reports.
struct Numbers<'a> {
    rest: &'a [u8],
}

impl<'a> Numbers<'a> {
    fn of(packed: &'a str) -> Self {
        Self { rest: packed.as_bytes() }
    }

    fn finish(&self) -> Result<(), PackedError> {
        if self.rest.is_empty() { Ok(()) } else { Err(PackedError::Damaged) }
    }
}

impl Iterator for Numbers<'_> {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        let mut number = 0;
        let mut used = 0;
        loop {
            let digit = DIGITS[*self.rest.get(used)? as usize];
            number |= u32::from(digit % MORE) << (5 * used);
            used += 1;
            if digit < MORE {
                self.rest = &self.rest[used..];
                return Some(number);
            } else if digit == NOT_A_DIGIT || used == 6 {
                return None;
            }
        }
    }
}

/// Two numbers per token: twice its distance from the one before (plus one after a break), and its length.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tokens {
    packed: Box<str>,
    count: usize,
}

impl Tokens {
    /// `ranges` must pass [`tokens::check`].
    pub fn new(ranges: &[CharRange], breaks: &Bits) -> Self {
        let mut packed = String::new();
        let mut reached = 0;
        for (index, range) in ranges.iter().enumerate() {
            push(&mut packed, 2 * (range.start - reached) + u32::from(breaks.get(index)));
            push(&mut packed, range.len());
            reached = range.end;
        }
        Self { packed: packed.into(), count: ranges.len() }
    }

    pub fn in_text(text: &str, ranges: &[CharRange], breaks: Breaks) -> Self {
        let positions = breaks.positions(&TextIndex::new(text), ranges);
        Self::new(ranges, &Bits::from_ranges(ranges.len(), positions.into_iter().map(|at| at..at + 1)))
    }

    /// Checks a string from a file against a text of `length` code points.
    pub fn parse(packed: String, length: u32) -> Result<Self, PackedError> {
        let mut numbers = Numbers::of(&packed);
        let mut reached = 0u32;
        let mut count = 0;
        while let Some(step) = numbers.next() {
            let start = reached.saturating_add(step / 2);
            reached = start.saturating_add(numbers.next().unwrap_or(0));
            if reached == start || reached > length {
                tokens::check([CharRange::new(start, reached)], length)?;
            }
            count += 1;
        }
        numbers.finish()?;
        Ok(Self { packed: packed.into(), count })
    }

    pub fn len(&self) -> usize {
        self.count
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn as_str(&self) -> &str {
        &self.packed
    }

    pub fn ranges(&self) -> Vec<CharRange> {
        self.unpack().0
    }

    /// The tokens' offsets, and which of them follow a break.
    pub fn unpack(&self) -> (Vec<CharRange>, Bits) {
        let mut numbers = Numbers::of(&self.packed);
        let mut ranges = vec![CharRange::default(); self.count];
        let mut breaks = Bits::zeros(self.count);
        let mut reached = 0;
        for (index, range) in ranges.iter_mut().enumerate() {
            let step = numbers.next().unwrap_or(0);
            if step % 2 == 1 {
                breaks.fill(index..index + 1);
            }
            range.start = reached + step / 2;
            range.end = range.start + numbers.next().unwrap_or(0);
            reached = range.end;
        }
        (ranges, breaks)
    }
}

/// One score per token. A number is a score in units plus one; a zero and a count repeat the last score.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    packed: Box<str>,
    count: usize,
}

impl Column {
    pub fn new(scores: &[Score]) -> Self {
        let mut packed = String::new();
        for run in scores.chunk_by(|a, b| a == b) {
            let literals = if run.len() > 3 { 1 } else { run.len() };
            for _ in 0..literals {
                push(&mut packed, u32::from(run[0].units()) + 1);
            }
            if run.len() > literals {
                push(&mut packed, 0);
                push(&mut packed, (run.len() - literals) as u32);
            }
        }
        Self { packed: packed.into(), count: scores.len() }
    }

    pub fn constant(score: Score, count: usize) -> Self {
        Self::new(&vec![score; count])
    }

    /// Checks a string from a file against the number of tokens.
    pub fn parse(packed: String, count: usize) -> Result<Self, PackedError> {
        let mut numbers = Numbers::of(&packed);
        let mut found = 0u64;
        while let Some(number) = numbers.next() {
            if number > u32::from(Score::UNITS) + 1 {
                return Err(PackedError::OutOfRange);
            }
            found += u64::from(if number == 0 { numbers.next().unwrap_or(0) } else { 1 });
        }
        numbers.finish()?;
        if found != count as u64 {
            return Err(PackedError::Uneven { scores: found, tokens: count });
        }
        Ok(Self { packed: packed.into(), count })
    }

    pub fn as_str(&self) -> &str {
        &self.packed
    }

    pub fn unpack(&self) -> Vec<Score> {
        let mut numbers = Numbers::of(&self.packed);
        let mut scores = Vec::with_capacity(self.count);
        let mut last = Score::ZERO;
        while let Some(number) = numbers.next() {
            if number == 0 {
                scores.resize(scores.len() + numbers.next().unwrap_or(0) as usize, last);
            } else {
                last = Score::from_units(number as u16 - 1);
                scores.push(last);
            }
        }
        scores
    }
}
