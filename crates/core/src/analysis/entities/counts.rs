//! Entities against gold spans. One is right if a gold span has its two ends and its type.

use std::collections::{BTreeMap, BTreeSet};

use super::{Basis, entities};
use crate::analysis::highlights::Highlights;
use crate::analysis::metrics::ratio;
use crate::analysis::spans::SpanFigures;
use crate::corpus::coverage::Extent;
use crate::corpus::gold::{Gold, LabelFilter};
use crate::corpus::offsets::CharRange;
use crate::corpus::tokens::{extent, overlapping};
use crate::scores::set::{Listing, SetInfo};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub predicted: usize,
    pub gold: usize,
    pub right: usize,
}

impl Tally {
    pub fn figures(self) -> SpanFigures {
        SpanFigures {
            precision: ratio(self.right, self.predicted),
            recall: ratio(self.right, self.gold),
            f1: ratio(2 * self.right, self.predicted + self.gold),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct EntityCounts {
    pub basis: Basis,
    /// How often a gold type and a predicted one had the same ends. `None` is where that side had no span there.
    pub confusion: BTreeMap<(Option<String>, Option<String>), usize>,
}

/// The types of one side's entities, by their ends.
type Typed<'a> = BTreeMap<CharRange, BTreeSet<&'a str>>;

/// A type of entity, and the gold that it answers to.
struct Topic<'a> {
    name: &'a str,
    gold: LabelFilter,
    reviewed: Extent,
}

/// A system that lists typed entities answers for every type in the gold, unless only some labels are chosen.
fn topics<'a>(set: &'a SetInfo, highlights: Highlights<'a>, gold: &'a Gold) -> Vec<Topic<'a>> {
    let topic =
        |name, filter: LabelFilter| Topic { name, reviewed: gold.coverage.of_topic(&filter.labels), gold: filter };
    let chosen = &highlights.settings.preparation.labels;
    if set.entities == Some(Listing::Typed) && chosen.len() == set.labels.len() {
        let predicted = highlights.annotation.entities.iter().map(|entity| &entity.label);
        let names: BTreeSet<&String> = gold.labels().chain(predicted).collect();
        return names.into_iter().map(|name| topic(name.as_str(), LabelFilter::only(name))).collect();
    }
    chosen.iter().map(|&label| topic(set.span_label(label), set.label_filter(label))).collect()
}

/// Without the white space at its ends, which is often selected by mistake.
fn trimmed(range: CharRange, tokens: &[CharRange]) -> CharRange {
    let run = overlapping(tokens, range);
    if run.is_empty() {
        return range;
    }
    let covered = extent(tokens, &run);
    CharRange::new(range.start.max(covered.start), range.end.min(covered.end))
}

impl EntityCounts {
    /// Only what was reviewed counts.
    pub fn add(&mut self, highlights: Highlights, set: &SetInfo, gold: Option<&Gold>) {
        let Some(gold) = gold else { return };
        self.basis = Basis::of(set, highlights.annotation);
        let tokens = highlights.annotation.tokens.ranges();
        let found = entities(highlights, set);
        let mut predicted = Typed::new();
        let mut expected = Typed::new();
        for Topic { name, gold: filter, reviewed } in topics(set, highlights, gold) {
            let is_of_topic = |label: &str| label == name || set.entities == Some(Listing::Untyped);
            for entity in found.iter().filter(|entity| is_of_topic(&entity.label) && reviewed.overlaps(entity.range)) {
                predicted.entry(trimmed(entity.range, &tokens)).or_default().insert(name);
            }
            for span in
                gold.spans.iter().filter(|span| filter.includes(&span.label) && reviewed.overlaps(span.extent()))
            {
                expected.entry(trimmed(span.extent(), &tokens)).or_default().insert(name);
            }
        }
        for (range, types) in expected {
            self.pair(&types, &predicted.remove(&range).unwrap_or_default());
        }
        for types in predicted.values() {
            self.pair(&BTreeSet::new(), types);
        }
    }

    /// The types that both sides give to the same ends.
    fn pair(&mut self, gold: &BTreeSet<&str>, predicted: &BTreeSet<&str>) {
        let mut count = |gold: Option<&&str>, predicted: Option<&&str>| {
            let owned = |name: &&str| (*name).to_owned();
            *self.confusion.entry((gold.map(owned), predicted.map(owned))).or_default() += 1;
        };
        for shared in gold.intersection(predicted) {
            count(Some(shared), Some(shared));
        }
        let mut wrong = predicted.difference(gold);
        for missed in gold.difference(predicted) {
            count(Some(missed), wrong.next());
        }
        for spurious in wrong {
            count(None, Some(spurious));
        }
    }

    pub fn by_label(&self) -> BTreeMap<&str, Tally> {
        let mut tallies: BTreeMap<&str, Tally> = BTreeMap::new();
        for ((gold, predicted), count) in &self.confusion {
            if let Some(name) = gold {
                let tally = tallies.entry(name).or_default();
                tally.gold += count;
                tally.right += if gold == predicted { *count } else { 0 };
            }
            if let Some(name) = predicted {
                tallies.entry(name).or_default().predicted += count;
            }
        }
        tallies
    }

    /// The micro average's counts.
    pub fn total(&self) -> Tally {
        self.by_label().values().fold(Tally::default(), |sum, next| Tally {
            predicted: sum.predicted + next.predicted,
            gold: sum.gold + next.gold,
            right: sum.right + next.right,
        })
    }

    /// The same, where the right ends are enough.
    pub fn ignoring_types(&self) -> Tally {
        let paired = self.confusion.iter().filter(|((gold, predicted), _)| gold.is_some() && predicted.is_some());
        Tally { right: paired.map(|(_, count)| count).sum(), ..self.total() }
    }

    /// What to tell the user where the two sides call their types by other names.
    pub fn caveat(&self) -> Option<String> {
        let tallies = self.by_label();
        let named = |has: fn(&Tally) -> bool| -> Vec<&str> {
            tallies.iter().filter(|(_, tally)| has(tally)).map(|(&name, _)| name).take(5).collect()
        };
        let predicted = named(|tally| tally.predicted > 0);
        let gold = named(|tally| tally.gold > 0);
        let share_a_type = tallies.values().any(|tally| tally.predicted > 0 && tally.gold > 0);
        (!share_a_type && !predicted.is_empty() && !gold.is_empty()).then(|| {
            format!(
                "no predicted type, such as {predicted:?}, is among the gold's, such as {gold:?}, so no entity is right"
            )
        })
    }
}
