//! Which parts of a divided run a scores file holds, and which are missing from several files.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::set::SetInfo;

const NUMBERS_SHOWN: usize = 20;

/// Some of the shards of one run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shards {
    /// From 1.
    pub numbers: BTreeSet<usize>,
    /// How many the run was divided into.
    pub of: usize,
}

impl Shards {
    pub fn one(number: usize, of: usize) -> Self {
        Self { numbers: [number].into(), of }
    }

    pub fn are_in_range(&self) -> bool {
        !self.numbers.is_empty() && self.numbers.iter().all(|number| (1..=self.of).contains(number))
    }

    pub fn are_all(&self) -> bool {
        self.numbers.len() == self.of
    }

    /// Whether the document at `place`, from 0, was dealt to one of these.
    pub fn hold(&self, place: usize) -> bool {
        self.numbers.contains(&(place % self.of + 1))
    }
}

/// The shards of one set that have been met.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    set: SetInfo,
    shards: Shards,
}

/// Names the shards that are missing.
impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Shards { numbers, of } = &self.shards;
        let absent = (1..=*of).filter(|number| !numbers.contains(number));
        let shown: Vec<String> = absent.take(NUMBERS_SHOWN).map(|number| number.to_string()).collect();
        let missing = of.saturating_sub(numbers.len());
        let noun = if missing == 1 { "shard" } else { "shards" };
        write!(f, "set {:?} is missing {noun} {}", self.set.name, shown.join(", "))?;
        if missing > shown.len() {
            write!(f, " and {} more", missing - shown.len())?;
        }
        write!(f, " of {of}")
    }
}

/// Adds up the shards of several files, set by set.
#[derive(Clone, Debug, Default)]
pub struct ShardTally {
    runs: Vec<Run>,
    has_undivided: bool,
}

impl ShardTally {
    /// Counts one file. `shards` is `None` for a file that is no shard.
    pub fn add(&mut self, sets: &[SetInfo], shards: Option<&Shards>) {
        let Some(shards) = shards else {
            self.has_undivided |= !sets.is_empty();
            return;
        };
        for set in sets {
            match self.runs.iter_mut().find(|run| run.set == *set && run.shards.of == shards.of) {
                Some(run) => run.shards.numbers.extend(&shards.numbers),
                None => self.runs.push(Run { set: set.clone(), shards: shards.clone() }),
            }
        }
    }

    pub fn incomplete(&self) -> impl Iterator<Item = &Run> {
        self.runs.iter().filter(|run| !run.shards.are_all())
    }

    /// `set` may since have been given a number, or a matrix.
    pub fn lacks_some_of(&self, set: &SetInfo) -> bool {
        self.incomplete().any(|run| set.name.starts_with(&run.set.name) && set.provenance == run.set.provenance)
    }

    /// What one file of all that was counted should record: nothing if it is whole, or if its sets differ in this.
    pub fn joined(&self) -> Option<&Shards> {
        let first = &self.incomplete().next()?.shards;
        (!self.has_undivided && self.runs.iter().all(|run| run.shards == *first)).then_some(first)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each file is a set's name, a shard's number and their count.
    fn tally(files: &[(&str, usize, usize)]) -> ShardTally {
        let mut tally = ShardTally::default();
        for &(set, number, of) in files {
            tally.add(&[SetInfo::binary(set)], Some(&Shards::one(number, of)));
        }
        tally
    }

    #[track_caller]
    fn check(files: &[(&str, usize, usize)], expected: &[&str]) {
        assert_eq!(tally(files).incomplete().map(Run::to_string).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn each_set_needs_its_own_shards() {
        check(&[("a", 2, 2), ("a", 1, 2)], &[]);
        check(&[("a", 2, 3)], &[r#"set "a" is missing shards 1, 3 of 3"#]);
        let both = [r#"set "a" is missing shard 2 of 2"#, r#"set "b" is missing shard 1 of 2"#];
        check(&[("a", 1, 2), ("b", 2, 2)], &both);
    }

    #[test]
    fn a_long_list_is_cut_short() {
        let message = tally(&[("a", 1, 1000)]).incomplete().next().unwrap().to_string();
        assert!(message.ends_with("20, 21 and 979 more of 1000"), "{message}");
    }

    #[test]
    fn a_joined_file_records_only_what_is_true_of_all_its_sets() {
        assert_eq!(tally(&[("a", 1, 2), ("b", 1, 2)]).joined(), Some(&Shards::one(1, 2)));
        assert_eq!(tally(&[("a", 1, 2), ("b", 2, 2)]).joined(), None);
        assert_eq!(tally(&[("a", 1, 2), ("a", 2, 2)]).joined(), None);
    }
}
