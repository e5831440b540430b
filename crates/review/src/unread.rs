//! What is left to read, by family of near copies.
//!
//! A ranking puts near copies side by side, so they are found or missed together. The stopping test therefore draws
//! families: one with a find at its first find, and any other once all of it is read.

use std::collections::{BTreeMap, HashMap};

#[derive(Clone, Copy, Default)]
struct Family {
    unread: usize,
    has_find: bool,
}

#[derive(Clone, Default)]
pub struct Unread {
    families: HashMap<usize, Family>,
    /// How many undrawn families have each number of unread members.
    sizes: BTreeMap<usize, usize>,
    /// The same of the families with a find, at that find.
    found_sizes: BTreeMap<usize, usize>,
    /// The unread members of families with a find. Any of them may be relevant.
    beside_finds: usize,
}

impl Unread {
    /// `families` has the family of each unit that is to be read.
    pub fn new(families: impl IntoIterator<Item = usize>) -> Self {
        let mut unread = Self::default();
        for family in families {
            unread.families.entry(family).or_default().unread += 1;
        }
        for family in unread.families.values() {
            *unread.sizes.entry(family.unread).or_default() += 1;
        }
        unread
    }

    pub fn family_count(&self) -> usize {
        self.families.len()
    }

    /// Reads one member. If that draws its family, gives whether the family has a find.
    pub fn read(&mut self, family: usize, relevant: bool) -> Option<bool> {
        let family = self.families.get_mut(&family)?;
        family.unread -= 1;
        if family.has_find {
            self.beside_finds -= 1;
            return None;
        }
        *self.sizes.entry(family.unread + 1).or_default() -= 1;
        self.sizes.retain(|_, count| *count > 0);
        if relevant {
            family.has_find = true;
            *self.found_sizes.entry(family.unread + 1).or_default() += 1;
            self.beside_finds += family.unread;
        } else if family.unread > 0 {
            *self.sizes.entry(family.unread).or_default() += 1;
            return None;
        }
        Some(relevant)
    }

    /// The most relevant units that are unread, if so many undrawn families have any. Each is taken to be as large as
    /// the family of an average find or of an average unread unit, whichever is larger, as far as the largest allow.
    pub fn most_missed(&self, families: usize) -> usize {
        let typical = mean_over_members(&self.sizes).max(mean_over_members(&self.found_sizes));
        let (mut left, mut in_largest) = (families, 0);
        for (&size, &count) in self.sizes.iter().rev() {
            in_largest += size * count.min(left);
            left = left.saturating_sub(count);
        }
        self.beside_finds + in_largest.min((families as f64 * typical) as usize)
    }
}

/// The size of a member's family, on average. `sizes` has how many families there are of each size.
fn mean_over_members(sizes: &BTreeMap<usize, usize>) -> f64 {
    let sum = |power: i32| sizes.iter().map(|(&size, &count)| (size as f64).powi(power) * count as f64).sum::<f64>();
    sum(2) / sum(1).max(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missed_family_is_large_where_those_that_were_found_are() {
        // Two families of ten, and a thousand texts on their own.
        let mut unread = Unread::new([0; 10].into_iter().chain([1; 10]).chain(2..1002));
        unread.read(2, true);
        assert_eq!(unread.most_missed(2), 2);
        (0..10).for_each(|_| _ = unread.read(0, true));
        assert_eq!([1, 2].map(|families| unread.most_missed(families)), [9, 11]);
    }
}
