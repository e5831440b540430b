//! Pairs a submission with gold as the organisers' scorer does, and counts what comes of it.

use std::collections::{HashMap, HashSet};

use serde::Serialize;
use strum::{Display, EnumString, VariantArray};

use super::{Annotations, Link, Scenario};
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

/// The ids of the phrases that were paired, each way.
#[derive(Default)]
struct Partners {
    of_gold: HashMap<u64, u64>,
    of_submitted: HashMap<u64, u64>,
}

fn spurious(subtask: char, submitted: usize) -> Item {
    Item { subtask, verdict: MatchKind::Spurious, gold: None, submitted: Some(submitted) }
}

/// The verdict on a phrase's class comes right after that on the phrase.
pub fn judge(gold: &Annotations, submitted: &Annotations) -> Vec<Item> {
    let mut items = Vec::new();
    let partners = judge_phrases(gold, submitted, &mut items);
    judge_relations(gold, submitted, &partners, &mut items);
    items
}

fn judge_phrases(gold: &Annotations, submitted: &Annotations, items: &mut Vec<Item>) -> Partners {
    let gold_classes = gold.class_by_id();
    let submitted_classes = submitted.class_by_id();
    // Reversed, so that the first of two phrases in one place is kept.
    let by_range: HashMap<CharRange, usize> =
        submitted.phrases.iter().enumerate().rev().map(|(index, phrase)| (phrase.range, index)).collect();
    let mut taken = vec![false; submitted.phrases.len()];
    let mut partners = Partners::default();
    for (index, phrase) in gold.phrases.iter().enumerate() {
        let first_touching = || submitted.phrases.iter().position(|other| touches(phrase.range, other.range));
        let candidate = by_range.get(&phrase.range).copied().or_else(first_touching);
        // A candidate that is already taken is not replaced by another.
        let paired = candidate.filter(|&candidate| !taken[candidate]);
        let mut note = |subtask, verdict| items.push(Item { subtask, verdict, gold: Some(index), submitted: paired });
        let Some(paired) = paired else {
            note('A', MatchKind::Missing);
            continue;
        };
        taken[paired] = true;
        let other = &submitted.phrases[paired];
        note('A', if other.range == phrase.range { MatchKind::Correct } else { MatchKind::Partial });
        if let Some((expected, found)) = gold_classes.get(&phrase.id).zip(submitted_classes.get(&other.id)) {
            note('B', if expected == found { MatchKind::Correct } else { MatchKind::Incorrect });
        }
        partners.of_gold.insert(phrase.id, other.id);
        partners.of_submitted.insert(other.id, phrase.id);
    }
    let unpaired = (0..taken.len()).filter(|&index| !taken[index]);
    items.extend(unpaired.map(|index| spurious('A', index)));
    partners
}

/// What makes two relations the same.
#[derive(PartialEq, Eq, Hash)]
struct RelationKey<'a> {
    label: &'a str,
    from: u64,
    to: u64,
}

impl<'a> RelationKey<'a> {
    fn of(link: &'a Link) -> Self {
        Self { label: &link.label, from: link.from, to: link.to }
    }

    /// In the other side's ids. `None` if an end has no partner.
    fn translated(link: &'a Link, partners: &HashMap<u64, u64>) -> Option<Self> {
        Some(Self { label: &link.label, from: *partners.get(&link.from)?, to: *partners.get(&link.to)? })
    }
}

fn judge_relations(gold: &Annotations, submitted: &Annotations, partners: &Partners, items: &mut Vec<Item>) {
    let offered: HashMap<RelationKey, usize> = submitted.relations.iter().map(RelationKey::of).zip(0..).collect();
    for (index, link) in gold.relations.iter().enumerate() {
        let twin = RelationKey::translated(link, &partners.of_gold).and_then(|key| offered.get(&key).copied());
        let verdict = if twin.is_some() { MatchKind::Correct } else { MatchKind::Missing };
        items.push(Item { subtask: 'C', verdict, gold: Some(index), submitted: twin });
    }
    let expected: HashSet<RelationKey> = gold.relations.iter().map(RelationKey::of).collect();
    for (index, link) in submitted.relations.iter().enumerate() {
        if !RelationKey::translated(link, &partners.of_submitted).is_some_and(|key| expected.contains(&key)) {
            items.push(spurious('C', index));
        }
    }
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
        for item in items {
            counts.0[item.subtask as usize - 'A' as usize][item.verdict as usize] += 1;
        }
        counts
    }

    pub fn get(&self, subtasks: &str, verdict: MatchKind) -> usize {
        subtasks.bytes().map(|subtask| self.0[usize::from(subtask - b'A')][verdict as usize]).sum()
    }

    /// The organisers' formulas. As with them, nothing out of nothing is 0.
    pub fn marks(&self, subtasks: &str) -> Marks {
        let count = |verdict| self.get(subtasks, verdict) as f64;
        let share = |part: f64, whole: f64| if whole > 0.0 { part / whole } else { 0.0 };
        let credit = count(MatchKind::Correct) + count(MatchKind::Partial) / 2.0;
        let paired = count(MatchKind::Correct) + count(MatchKind::Partial) + count(MatchKind::Incorrect);
        let precision = share(credit, paired + count(MatchKind::Spurious));
        let recall = share(credit, paired + count(MatchKind::Missing));
        Marks { precision, recall, f1: share(2.0 * precision * recall, precision + recall) }
    }
}

/// The mean F1 of the three scenarios.
pub fn final_score(counts: &[Counts; 3]) -> f64 {
    Scenario::ALL.iter().zip(counts).map(|(scenario, counts)| counts.marks(scenario.subtasks()).f1).sum::<f64>() / 3.0
}
