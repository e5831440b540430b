//! Every unit's terms, laid out to be summed quickly. A learning step reads them all, and mostly waits for memory.

use std::cmp::Reverse;
use std::ops::Range;

use super::vocabulary::Term;

const COUNT_BITS: u32 = 4;
pub const MAX_COUNT: usize = (1 << COUNT_BITS) - 1;
const CODES: usize = 1 << u16::BITS;

/// A term, and how often a unit has it. The default has a count of 0, and only fills a gap.
#[derive(Clone, Copy, Default)]
pub struct TermCount(u32);

impl TermCount {
    pub fn new(term: Term, count: usize) -> Self {
        Self(term << COUNT_BITS | count.min(MAX_COUNT) as u32)
    }

    pub fn term(self) -> usize {
        (self.0 >> COUNT_BITS) as usize
    }

    pub fn count(self) -> usize {
        self.0 as usize & MAX_COUNT
    }
}

/// Many short lists in one.
#[derive(Default)]
pub struct Lists<T> {
    items: Vec<T>,
    ends: Vec<u32>,
}

impl<T> Lists<T> {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn push(&mut self, list: impl IntoIterator<Item = T>) {
        self.items.extend(list);
        self.ends.push(self.items.len() as u32);
    }

    fn span(&self, index: usize) -> Range<usize> {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        start as usize..self.ends[index] as usize
    }

    pub fn get(&self, index: usize) -> &[T] {
        &self.items[self.span(index)]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[T]> {
        (0..self.len()).map(|index| self.get(index))
    }

    pub fn shrink_to_fit(&mut self) {
        self.items.shrink_to_fit();
    }
}

/// The commonest entries take two bytes, as codes. All are in fours, which the processor can work on at once.
pub struct Entries {
    by_code: Vec<TermCount>,
    coded: Lists<[u16; 4]>,
    uncoded: Lists<[TermCount; 4]>,
}

fn in_fours<T: Copy + Default>(items: &[T]) -> impl Iterator<Item = [T; 4]> {
    items.chunks(4).map(|chunk| std::array::from_fn(|at| chunk.get(at).copied().unwrap_or_default()))
}

impl Entries {
    /// Stores `rows` with each term under its new number, and without those that have none. The commonest terms must
    /// have the lowest numbers.
    pub fn new(rows: &Lists<TermCount>, numbers: &[Option<Term>]) -> Self {
        let renumbered = |entry: &TermCount| Some(TermCount::new(numbers[entry.term()]?, entry.count()));
        let mut tallies = vec![0u32; numbers.len().min(CODES) << COUNT_BITS];
        for entry in rows.items.iter().filter_map(renumbered) {
            if let Some(tally) = tallies.get_mut(entry.0 as usize) {
                *tally += 1;
            }
        }
        let mut by_code: Vec<TermCount> =
            (0..tallies.len() as u32).filter(|&at| tallies[at as usize] > 0).map(TermCount).collect();
        by_code.sort_unstable_by_key(|entry| (Reverse(tallies[entry.0 as usize]), entry.0));
        if !by_code.is_empty() {
            by_code.insert(0, TermCount::default());
        }
        by_code.truncate(CODES);
        let mut codes = vec![0; tallies.len()];
        for (code, entry) in (0..=u16::MAX).zip(&by_code) {
            codes[entry.0 as usize] = code;
        }

        let mut entries = Self { by_code, coded: Lists::default(), uncoded: Lists::default() };
        for row in rows.iter() {
            entries.push(row.iter().filter_map(renumbered), &codes);
        }
        entries.coded.shrink_to_fit();
        entries.uncoded.shrink_to_fit();
        entries
    }

    /// `codes` is by entry, with 0 for none.
    fn push(&mut self, row: impl Iterator<Item = TermCount>, codes: &[u16]) {
        let mut coded = Vec::new();
        let mut uncoded = Vec::new();
        for entry in row {
            match codes.get(entry.0 as usize) {
                None | Some(0) => uncoded.push(entry),
                Some(&code) => coded.push(code),
            }
        }
        self.coded.push(in_fours(&coded));
        self.uncoded.push(in_fours(&uncoded));
    }

    pub fn of(&self, unit: usize) -> Vec<TermCount> {
        let decoded = self.coded.get(unit).as_flattened().iter().map(|&code| self.by_code[usize::from(code)]);
        let mut entries: Vec<TermCount> =
            decoded.chain(self.uncoded.get(unit).as_flattened().iter().copied()).collect();
        entries.retain(|entry| entry.count() > 0);
        entries
    }

    /// For each unit, what its entries are `worth` in all. One with a count of 0 must be worth nothing.
    pub fn sums(&self, worth: impl Fn(TermCount) -> f32) -> Vec<f32> {
        let mut by_code: Vec<f32> = self.by_code.iter().map(|&entry| worth(entry)).collect();
        by_code.resize(CODES, 0.0);
        // With the length in plain sight, no code needs a check of bounds.
        let by_code = &by_code[..CODES];
        let mut sums: Vec<f32> = self.coded.iter().map(|row| sum(row, |code| by_code[usize::from(code)])).collect();
        for (total, row) in sums.iter_mut().zip(self.uncoded.iter()) {
            *total += sum(row, &worth);
        }
        sums
    }
}

fn sum<T: Copy>(fours: &[[T; 4]], worth: impl Fn(T) -> f32) -> f32 {
    let mut sum = 0.0;
    for &[a, b, c, d] in fours {
        sum += (worth(a) + worth(b)) + (worth(c) + worth(d));
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn more_entries_than_codes_are_all_kept() {
        let terms = CODES as Term + 10;
        let mut rows = Lists::default();
        rows.push((0..terms).map(|term| TermCount::new(term, 1)));
        rows.push([]);
        rows.push([TermCount::new(0, 1), TermCount::new(3, 99), TermCount::new(terms - 1, 2)]);
        let numbers: Vec<Option<Term>> = (0..terms).map(|term| term.checked_sub(1)).collect();
        let entries = Entries::new(&rows, &numbers);

        assert_eq!(entries.sums(|entry| entry.count() as f32), [(terms - 1) as f32, 0.0, 17.0]);
        let last: Vec<(usize, usize)> = entries.of(2).iter().map(|entry| (entry.term(), entry.count())).collect();
        assert_eq!(last, [(2, MAX_COUNT), (CODES + 8, 2)]);
    }
}
