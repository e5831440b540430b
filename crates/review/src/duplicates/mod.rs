//! Records that are in the pile twice, as when several databases were searched.
//!
//! A pair is *folded* where that is sure or a person has joined it, and its records then share a verdict. Any other
//! likely pair is only *offered*, and stays two records.

mod candidates;
pub mod citation;
mod comparison;
pub mod differences;

use std::collections::{BTreeSet, HashMap};

use serde::{Deserialize, Serialize};
use strum::Display;

pub use candidates::Candidates;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, Serialize, Deserialize)]
#[strum(serialize_all = "lowercase")]
pub enum PairState {
    Folded,
    Offered,
    /// A person has said that they are two.
    Parted,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Duplicate {
    pub document: usize,
    /// An earlier document. In a folded pair, the first of all that are folded together.
    pub original: usize,
    pub state: PairState,
    /// The fields that agree.
    pub same: Vec<&'static str>,
    /// Whether a person folded it.
    pub is_joined: bool,
}

/// A person's word that two documents are one record, or are not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ruling {
    pub documents: [usize; 2],
    pub is_joined: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Duplicates {
    /// For each document, the first of those that it is folded with, or itself.
    pub originals: Vec<usize>,
    /// In the order of their later documents.
    pub pairs: Vec<Duplicate>,
    /// By original, where anything is folded with it.
    members: HashMap<usize, Vec<usize>>,
}

/// Documents in groups, each of which is named by its first.
struct Groups {
    firsts: Vec<usize>,
    members: Vec<Vec<usize>>,
    /// Each pair both ways round.
    parted: BTreeSet<[usize; 2]>,
}

fn in_order([a, b]: [usize; 2]) -> [usize; 2] {
    [a.min(b), a.max(b)]
}

impl Groups {
    fn of(&self, documents: [usize; 2]) -> [usize; 2] {
        in_order(documents.map(|document| self.firsts[document]))
    }

    fn are_parted(&self, groups: [usize; 2]) -> bool {
        let mut parted = self.members[groups[0]].iter().flat_map(|&own| self.parted.range([own, 0]..[own + 1, 0]));
        parted.any(|&[_, other]| self.firsts[other] == groups[1])
    }

    /// Gives whether they were two, and could be joined.
    fn join(&mut self, documents: [usize; 2]) -> bool {
        let [first, second] = self.of(documents);
        if first == second || self.are_parted([first, second]) {
            return false;
        }
        for document in std::mem::take(&mut self.members[second]) {
            self.firsts[document] = first;
            self.members[first].push(document);
        }
        true
    }

    /// A record with few fields must not link two that contradict each other.
    fn agree(&self, documents: [usize; 2], candidates: &Candidates) -> bool {
        const MOST_COMPARED: usize = 12;
        let [first, second] = self.of(documents).map(|group| self.members[group].iter().take(MOST_COMPARED));
        first.into_iter().all(|&a| second.clone().all(|&b| !candidates.compare(a, b).has_contradiction()))
    }
}

impl Duplicates {
    /// `rulings` are in order of time, and the later of two stands.
    pub fn of(candidates: &Candidates, rulings: &[Ruling]) -> Self {
        let count = candidates.profiles.len();
        let mut groups = Groups {
            firsts: (0..count).collect(),
            members: (0..count).map(|document| vec![document]).collect(),
            parted: BTreeSet::new(),
        };
        let mut joined = BTreeSet::new();
        for ruling in rulings.iter().rev() {
            let [first, second] = groups.of(ruling.documents);
            if ruling.is_joined && groups.join(ruling.documents) {
                joined.extend(ruling.documents);
            } else if !ruling.is_joined && first != second {
                let [a, b] = ruling.documents;
                groups.parted.extend([[a, b], [b, a]]);
            }
        }
        for pair in candidates.pairs.iter().filter(|pair| pair.is_sure) {
            if groups.agree(pair.documents, candidates) {
                groups.join(pair.documents);
            }
        }

        let duplicate = |[original, document]: [usize; 2], state| {
            let same = candidates.compare(original, document).agreeing();
            let is_joined = state == PairState::Folded && joined.contains(&document);
            Duplicate { document, original, state, same, is_joined }
        };
        let folded = (0..count).filter(|&document| groups.firsts[document] != document);
        let mut pairs: Vec<Duplicate> =
            folded.map(|document| duplicate([groups.firsts[document], document], PairState::Folded)).collect();
        let mut listed = BTreeSet::new();
        for &pair in groups.parted.iter().filter(|&&pair| pair[0] < pair[1] && listed.insert(groups.of(pair))) {
            pairs.push(duplicate(pair, PairState::Parted));
        }
        // Several records that are all alike need one offer each, and not one for every pair.
        let mut offered = vec![false; count];
        for pair in &candidates.pairs {
            let [first, second] = groups.of(pair.documents);
            if first != second && !(offered[first] && offered[second]) && listed.insert([first, second]) {
                offered[first] = true;
                offered[second] = true;
                pairs.push(duplicate(pair.documents, PairState::Offered));
            }
        }
        hare_core::corpus::sorting::sort_by_key(&mut pairs, |pair| (pair.document, pair.original));
        let members = groups.members.into_iter().enumerate().filter(|(_, members)| members.len() > 1).collect();
        Self { originals: groups.firsts, pairs, members }
    }

    /// The other documents that are one record with this.
    pub fn folded_with(&self, document: usize) -> impl Iterator<Item = usize> + '_ {
        self.members.get(&self.originals[document]).into_iter().flatten().copied().filter(move |&own| own != document)
    }

    pub fn with_state(&self, state: PairState) -> impl Iterator<Item = &Duplicate> {
        self.pairs.iter().filter(move |pair| pair.state == state)
    }
}
