//! Pairs a submission with gold as the organisers' scorer does, and counts what comes of it.

use std::collections::{HashMap, HashSet};

use serde::Serialize;
use strum::{Display, EnumString, VariantArray};

use super::{Annotations, Scenario};
use crate::corpus::offsets::CharRange;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, EnumString, VariantArray)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum MatchKind {
    Correct,
    Partial,
    Missing,
    Incorrect,
    Spurious,
}

/// One verdict. Indices are into the phrases, or for subtask C the relations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Item {
    pub subtask: char,
    pub verdict: MatchKind,
    pub gold: Option<usize>,
    pub submitted: Option<usize>,
}

fn touches(a: CharRange, b: CharRange) -> bool {
    !a.is_empty() && !b.is_empty() && a.start <= b.end && b.start <= a.end
}

pub fn judge(gold: &Annotations, submitted: &Annotations) -> Vec<Item> {
    let (mut items, mut taken) = (Vec::new(), vec![false; submitted.phrases.len()]);
    let (gold_classes, submitted_classes) = (gold.class_by_id(), submitted.class_by_id());
    let exact: HashMap<CharRange, usize> =
        submitted.phrases.iter().enumerate().rev().map(|(at, phrase)| (phrase.range, at)).collect();
    let (mut partner_of_gold, mut partner_of_submitted) = (HashMap::new(), HashMap::new());
    for (own, phrase) in gold.phrases.iter().enumerate() {
        let overlapping = || submitted.phrases.iter().position(|other| touches(phrase.range, other.range));
        // A candidate that is already taken is not replaced by another.
        let paired = exact
            .get(&phrase.range)
            .copied()
            .or_else(overlapping)
            .filter(|&at| !std::mem::replace(&mut taken[at], true));
        let mut note = |subtask, verdict| items.push(Item { subtask, verdict, gold: Some(own), submitted: paired });
        let Some(other) = paired.map(|at| &submitted.phrases[at]) else {
            note('A', MatchKind::Missing);
            continue;
        };
        note('A', if other.range == phrase.range { MatchKind::Correct } else { MatchKind::Partial });
        if let Some((expected, found)) = gold_classes.get(&phrase.id).zip(submitted_classes.get(&other.id)) {
            note('B', if expected == found { MatchKind::Correct } else { MatchKind::Incorrect });
        }
        partner_of_gold.insert(phrase.id, other.id);
        partner_of_submitted.insert(other.id, phrase.id);
    }
    let spurious = |subtask, at| Item { subtask, verdict: MatchKind::Spurious, gold: None, submitted: Some(at) };
    items.extend((0..taken.len()).filter(|&at| !taken[at]).map(|at| spurious('A', at)));

    let offered: HashMap<_, usize> =
        submitted.relations.iter().map(|link| (&link.label, link.from, link.to)).zip(0..).collect();
    let expected: HashSet<_> = gold.relations.iter().map(|link| (&link.label, link.from, link.to)).collect();
    for (own, link) in gold.relations.iter().enumerate() {
        let ends = partner_of_gold.get(&link.from).zip(partner_of_gold.get(&link.to));
        let twin = ends.and_then(|(&from, &to)| offered.get(&(&link.label, from, to))).copied();
        items.push(Item {
            subtask: 'C',
            verdict: if twin.is_some() { MatchKind::Correct } else { MatchKind::Missing },
            gold: Some(own),
            submitted: twin,
        });
    }
    for (at, link) in submitted.relations.iter().enumerate() {
        let ends = partner_of_submitted.get(&link.from).zip(partner_of_submitted.get(&link.to));
        if !ends.is_some_and(|(&from, &to)| expected.contains(&(&link.label, from, to))) {
            items.push(spurious('C', at));
        }
    }
    items
}

/// By subtask, then verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts([[usize; 5]; 3]);

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Marks {
    pub precision: f64,
    pub recall: f64,
    pub f1: f64,
}

impl Counts {
    pub fn of<'a>(items: impl IntoIterator<Item = &'a Item>) -> Self {
        let mut counts = Self::default();
        items.into_iter().for_each(|item| counts.0[item.subtask as usize - 'A' as usize][item.verdict as usize] += 1);
        counts
    }

    pub fn get(&self, subtasks: &str, verdict: MatchKind) -> usize {
        subtasks.bytes().map(|subtask| self.0[usize::from(subtask - b'A')][verdict as usize]).sum()
    }

    /// The organisers' formulas. As with them, nothing out of nothing is 0.
    pub fn marks(&self, subtasks: &str) -> Marks {
        let [correct, partial, missing, incorrect, spurious] =
            std::array::from_fn(|at| self.get(subtasks, MatchKind::VARIANTS[at]) as f64);
        let share = |part: f64, whole: f64| if whole > 0.0 { part / whole } else { 0.0 };
        let [precision, recall] =
            [spurious, missing].map(|wrong| share(correct + partial / 2.0, correct + partial + incorrect + wrong));
        Marks { precision, recall, f1: share(2.0 * precision * recall, precision + recall) }
    }
}

/// The mean F1 of the three scenarios.
pub fn final_score(counts: &[Counts; 3]) -> f64 {
    Scenario::ALL.iter().zip(counts).map(|(scenario, counts)| counts.marks(scenario.subtasks()).f1).sum::<f64>() / 3.0
}
