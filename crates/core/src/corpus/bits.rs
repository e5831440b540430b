//! One flag per token, packed so that counts and runs take a step per 64 tokens.

use std::ops::Range;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bits {
    /// Flags past `len` are always clear.
    words: Vec<u64>,
    len: usize,
}

impl Bits {
    pub fn zeros(len: usize) -> Self {
        Self { words: vec![0; len.div_ceil(64)], len }
    }

    pub fn from_words(words: Vec<u64>, len: usize) -> Self {
        debug_assert_eq!(words.len(), len.div_ceil(64));
        Self { words, len }
    }

    pub fn from_ranges(len: usize, ranges: impl IntoIterator<Item = Range<usize>>) -> Self {
        let mut bits = Self::zeros(len);
        for range in ranges {
            bits.fill(range);
        }
        bits
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn get(&self, index: usize) -> bool {
        self.words[index / 64] >> (index % 64) & 1 == 1
    }

    pub fn fill(&mut self, range: Range<usize>) {
        for (word, mask) in masks(range) {
            self.words[word] |= mask;
        }
    }

    pub fn count(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn count_in(&self, range: Range<usize>) -> usize {
        masks(range).map(|(word, mask)| (self.words[word] & mask).count_ones() as usize).sum()
    }

    pub fn count_shared(&self, other: &Self) -> usize {
        self.words.iter().zip(&other.words).map(|(a, b)| (a & b).count_ones() as usize).sum()
    }

    pub fn and(&self, other: &Self) -> Self {
        Self { words: self.words.iter().zip(&other.words).map(|(a, b)| a & b).collect(), len: self.len }
    }

    pub fn without(&self, other: &Self) -> Self {
        Self { words: self.words.iter().zip(&other.words).map(|(a, b)| a & !b).collect(), len: self.len }
    }

    /// The indices of the set flags, in order.
    pub fn ones(&self) -> impl Iterator<Item = usize> + '_ {
        positions(self.words.iter().copied())
    }

    /// Each word, with only the first flag of every run left set.
    fn run_starts<'a>(&'a self, breaks: &'a Self) -> impl Iterator<Item = u64> + 'a {
        self.words.iter().zip(&breaks.words).scan(0, |carry, (&word, &breaks)| {
            let follows_one = word << 1 | std::mem::replace(carry, word >> 63);
            Some(word & (!follows_one | breaks))
        })
    }

    /// The runs of set flags, where a flag set in `breaks` always starts a new run.
    pub fn runs<'a>(&'a self, breaks: &'a Self) -> impl Iterator<Item = Range<usize>> + 'a {
        let continues = |i: usize| self.words.get(i).map_or(0, |word| word & !breaks.words[i]);
        let lasts = (0..self.words.len()).map(move |i| self.words[i] & !(continues(i) >> 1 | continues(i + 1) << 63));
        positions(self.run_starts(breaks)).zip(positions(lasts)).map(|(first, last)| first..last + 1)
    }

    pub fn count_runs(&self, breaks: &Self) -> usize {
        self.run_starts(breaks).map(|word| word.count_ones() as usize).sum()
    }

    /// Sets each stretch of at most `width` clear flags that lies between set ones with no break.
    pub fn fill_gaps(&mut self, width: usize, breaks: &Self) {
        let mut previous_end: Option<usize> = None;
        for index in 0..self.words.len() {
            let word = self.words[index];
            let mut firsts = word & !(word << 1);
            while firsts != 0 {
                let offset = firsts.trailing_zeros() as usize;
                let start = index * 64 + offset;
                if let Some(end) = previous_end
                    && start - end <= width
                    && breaks.count_in(end..start + 1) == 0
                {
                    self.fill(end..start);
                }
                previous_end = Some(start + (word >> offset).trailing_ones() as usize);
                firsts &= firsts - 1;
            }
        }
    }
}

/// The words that `range` touches, each with the mask of its part of the range.
fn masks(range: Range<usize>) -> impl Iterator<Item = (usize, u64)> {
    let words = if range.is_empty() { 0..0 } else { range.start / 64..range.end.div_ceil(64) };
    words.map(move |word| {
        let from = range.start.saturating_sub(word * 64);
        let to = (range.end - word * 64).min(64);
        (word, u64::MAX >> (64 - (to - from)) << from)
    })
}

/// The indices of the set bits, counted through all the words.
fn positions(words: impl Iterator<Item = u64>) -> impl Iterator<Item = usize> {
    words.enumerate().flat_map(|(index, word)| {
        let remaining = std::iter::successors(Some(word), |&rest| Some(rest & rest.wrapping_sub(1)));
        remaining.take_while(|&rest| rest != 0).map(move |rest| index * 64 + rest.trailing_zeros() as usize)
    })
}
