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
            self.beside_finds += family.unread;
        } else if family.unread > 0 {
            *self.sizes.entry(family.unread).or_default() += 1;
            return None;
        }
        Some(relevant)
    }

    /// The most relevant units that are unread, if so many undrawn families have any. They may be the largest.
    pub fn most_missed(&self, mut families: usize) -> usize {
        let mut missed = self.beside_finds;
        for (&size, &count) in self.sizes.iter().rev() {
            missed += size * count.min(families);
            families = families.saturating_sub(count);
        }
        missed
    }
}
