//! One statement about all of a pile, from reviewers who each read some of it.
//!
//! Each reviewer's bound holds of their own portion. They share the 5% chance of being wrong, so all hold at once, and
//! any choice among them does too. What no bound covers is taken to be all relevant.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::advice::{Advice, Promise, Standard};
use crate::catalog::Scope;
use crate::project::Project;
use crate::report::results::TopicResults;
use crate::team::Status;
use crate::verdicts::Verdicts;

/// Identical passages count once, and so do folded duplicates.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WholePile {
    pub found: usize,
    /// Those that nobody has decided on, and those in conflict.
    pub undecided: usize,
    /// How many of those may be relevant, with 95% confidence.
    pub at_most_missed: usize,
    pub promise: Promise,
}

impl WholePile {
    /// `readings` has each reviewer's verdicts with each portion that they took.
    pub fn of(project: &Project, own: &TopicResults, readings: &[(&Verdicts, &Scope)]) -> Self {
        let entries = own.catalog.entries();
        let with = |status: Status| -> HashSet<usize> {
            let outcomes = own.tally.outcomes().filter(|outcome| outcome.status == status);
            outcomes.map(|outcome| entries[outcome.unit].original).collect()
        };
        let (found, excluded) = (with(Status::Relevant), with(Status::NotRelevant));
        let disputed = &with(Status::Conflict) - &found;
        let mut unread: HashSet<usize> =
            entries.iter().filter(|entry| own.holds(entry.document)).map(|entry| entry.original).collect();
        unread.retain(|unit| ![&found, &excluded, &disputed].iter().any(|decided| decided.contains(unit)));
        let undecided = unread.len() + disputed.len();

        let standard = Standard { recall: own.tally.topic.recall, shared_among: readings.len().max(1) };
        let bound = |&(verdicts, scope): &(&Verdicts, &Scope)| {
            let missed = Advice::of(project, verdicts, &own.catalog, scope, standard).at_most_missed?;
            Some((missed, scope.distinct.clone()))
        };
        let at_most_missed = disputed.len() + most_relevant(unread, readings.iter().filter_map(bound).collect());
        let promise = match found.len() {
            _ if project.pages_to_come() > 0 => Promise::PagesToCome,
            _ if undecided == 0 => Promise::AllRead,
            0 => Promise::NothingFound,
            count if at_most_missed <= standard.recall.most_to_miss(count) => Promise::MayStop,
            _ => Promise::KeepReading,
        };
        Self { found: found.len(), undecided, at_most_missed, promise }
    }
}

/// Each bound is the most that are relevant among some units. The one that rules out most is used first.
fn most_relevant(mut unread: HashSet<usize>, bounds: Vec<(usize, Vec<usize>)>) -> usize {
    let mut most = 0;
    loop {
        let ruled_out = |(bound, units): &&(usize, Vec<usize>)| {
            units.iter().filter(|unit| unread.contains(unit)).count().saturating_sub(*bound)
        };
        let Some((bound, units)) = bounds.iter().max_by_key(ruled_out).filter(|own| ruled_out(own) > 0) else {
            return most + unread.len();
        };
        most += bound;
        units.iter().for_each(|unit| _ = unread.remove(unit));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bounds_of_shares_add_up_and_what_none_covers_counts_whole() {
        let most = |bounds: &[(usize, std::ops::Range<usize>)]| {
            most_relevant((0..100).collect(), bounds.iter().map(|(most, own)| (*most, own.clone().collect())).collect())
        };
        assert_eq!(most(&[(2, 0..50), (3, 50..100)]), 5);
        assert_eq!(most(&[(2, 0..50)]), 52);
        assert_eq!(most(&[(9, 0..100), (4, 0..100)]), 4);
    }
}
