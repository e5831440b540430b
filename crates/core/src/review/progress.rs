//! Every open unit's verdict in one topic. It follows the log, at a cost that does not grow with the log.

use std::collections::{BTreeSet, HashMap};

use super::catalog::{Catalog, Scope};
use super::event::{Act, Decision, Event, Moment, Reached};
use super::ids::{Digest, Id};
use super::log::Log;
use super::marks::{Marks, Verdict};
use super::ranges::within;
use crate::corpus::offsets::TextIndex;
use crate::learner::Marked;
use crate::passages::Unit;

/// A unit's place in the order of reading. Of those with one verdict, the one that was on screen is first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    given: Moment,
    is_copy: bool,
    unit: usize,
}

impl Turn {
    fn of(unit: usize, verdict: Option<Verdict>) -> Option<Self> {
        verdict.map(|verdict| Self { given: verdict.given, is_copy: verdict.reached == Reached::Copy, unit })
    }
}

#[derive(Clone, Debug)]
pub struct Progress {
    topic: Id,
    /// Whose verdicts these are. `None` is everyone's, of which the later stands.
    reviewer: Option<String>,
    /// How many of the log's events are accounted for.
    followed: usize,
    verdicts: Vec<Option<Verdict>>,
    /// The units that have a verdict, in the order of reading.
    read: Vec<Turn>,
    /// The accepted and rejected parts of the units that have any.
    parts: HashMap<usize, Vec<Marked>>,
    /// The units that are set aside. They are unread, and no queue offers them.
    unsure: BTreeSet<usize>,
}

impl Progress {
    /// With nothing read yet. [`Self::follow`] brings it up to date.
    pub fn new(topic: Id, reviewer: Option<&str>, catalog: &Catalog) -> Self {
        let verdicts = vec![None; catalog.entries().len()];
        let reviewer = reviewer.map(str::to_owned);
        Self {
            topic,
            reviewer,
            followed: 0,
            verdicts,
            read: Vec::new(),
            parts: HashMap::new(),
            unsure: BTreeSet::new(),
        }
    }

    /// Takes in the events that arrived since the last call. `text` gives a document's text.
    pub fn follow<'a>(&mut self, log: &Log, catalog: &Catalog, text: impl Fn(usize) -> &'a str) {
        let is_first = self.followed == 0;
        for digest in self.take_changed(log, catalog) {
            self.update(digest, log, catalog, &text, is_first);
        }
        if is_first {
            self.read = self.verdicts.iter().enumerate().filter_map(|(unit, &own)| Turn::of(unit, own)).collect();
            self.read.sort_unstable();
        }
    }

    fn is_own(&self, log: &Log, event: &Event) -> bool {
        !event.is_settling() && self.reviewer.as_ref().is_none_or(|own| own == log.reviewer_of(event))
    }

    fn take_changed(&mut self, log: &Log, catalog: &Catalog) -> BTreeSet<Digest> {
        let mut changed = BTreeSet::new();
        for event in log.events().iter().skip(self.followed).filter(|event| event.topic == self.topic) {
            changed.extend(log.texts_changed_by(event));
        }
        self.followed = log.events().len();
        let documents = changed.iter().filter_map(|&text| catalog.documents_with(text).first());
        let kin: Vec<Digest> = documents.flat_map(|&document| catalog.kin(document)).collect();
        changed.extend(kin);
        changed
    }

    /// With `is_first`, the order of reading is left for one sort at the end.
    fn update<'a>(
        &mut self,
        digest: Digest,
        log: &Log,
        catalog: &Catalog,
        text: impl Fn(usize) -> &'a str,
        is_first: bool,
    ) {
        let documents = catalog.documents_with(digest);
        let Some(&first) = documents.first() else { return };
        let events = catalog.decisions_on(log, self.topic, first);
        let marks = Marks::of(events.iter().filter(|event| self.is_own(log, event)), text(first));
        let index = TextIndex::new(text(first));
        for unit in documents.iter().flat_map(|&document| catalog.units_of(document)) {
            let entry = catalog.entries()[unit];
            let mut verdict = marks.verdict(catalog.extent(unit));
            if let Some(verdict) = &mut verdict
                && entry.document != first
            {
                verdict.reached = Reached::Copy;
            }
            if !is_first {
                self.move_in_order(unit, verdict);
            }
            self.verdicts[unit] = verdict;
            if marks.is_unsure(catalog.extent(unit)) {
                self.unsure.insert(unit);
            } else {
                self.unsure.remove(&unit);
            }

            let mut parts = Vec::new();
            for (ranges, relevant) in [(&marks.accepted, true), (&marks.rejected, false)] {
                let texts = within(ranges, entry.range).into_iter().map(|range| index.slice(range).to_owned());
                parts.extend(texts.map(|text| Marked { text, relevant }));
            }
            if parts.is_empty() {
                self.parts.remove(&unit);
            } else {
                self.parts.insert(unit, parts);
            }
        }
    }

    fn move_in_order(&mut self, unit: usize, verdict: Option<Verdict>) {
        let [old, new] = [self.verdicts[unit], verdict].map(|verdict| Turn::of(unit, verdict));
        if old == new {
            return;
        }
        if let Some(place) = old.and_then(|old| self.read.binary_search(&old).ok()) {
            self.read.remove(place);
        }
        if let Some(new) = new {
            self.read.insert(self.read.partition_point(|other| *other < new), new);
        }
    }

    pub fn verdict(&self, unit: usize) -> Option<Verdict> {
        *self.verdicts.get(unit)?
    }

    pub fn is_unsure(&self, unit: usize) -> bool {
        self.unsure.contains(&unit)
    }

    pub fn unsure(&self) -> impl Iterator<Item = usize> + '_ {
        self.unsure.iter().copied()
    }

    /// How many distinct units of a scope are set aside.
    pub fn unsure_in(&self, catalog: &Catalog, scope: &Scope) -> usize {
        let entries = self.unsure().map(|unit| catalog.entries()[unit]).filter(|entry| scope.holds(entry.document));
        entries.map(|entry| entry.original).collect::<BTreeSet<_>>().len()
    }

    /// Whether a queue should still offer it.
    pub fn is_waiting(&self, unit: usize) -> bool {
        self.verdict(unit).is_none() && !self.is_unsure(unit)
    }

    pub fn parts(&self, unit: usize) -> &[Marked] {
        self.parts.get(&unit).map_or(&[], Vec::as_slice)
    }

    /// Each unit that has a verdict, in the order of reading.
    pub fn read(&self) -> impl DoubleEndedIterator<Item = (usize, Verdict)> + '_ {
        self.read.iter().filter_map(|turn| Some((turn.unit, self.verdicts[turn.unit]?)))
    }

    /// The same, within a scope.
    pub fn read_in<'a>(&'a self, catalog: &'a Catalog, scope: &'a Scope) -> impl Iterator<Item = (usize, Verdict)> {
        self.read().filter(|&(unit, _)| scope.holds(catalog.entries()[unit].document))
    }

    /// The first unread unit of `order`.
    pub fn head(&self, order: &[usize]) -> Option<usize> {
        order.iter().copied().find(|&unit| self.is_waiting(unit))
    }

    /// The unit that the reader marked last, if they left it without a verdict.
    pub fn half_read(&self, log: &Log, catalog: &Catalog) -> Option<usize> {
        let mut decisions =
            log.decisions(self.topic).rev().filter(|event| self.is_own(log, event)).filter_map(|event| event.judging());
        let last = decisions.find(|judging| catalog.holds(judging.text))?;
        let unit = catalog.unit_at(catalog.documents_with(last.text)[0], last.extent.range().start)?;
        let is_finished = self.verdict(unit).is_some_and(|verdict| verdict.is_final) || self.is_unsure(unit);
        (catalog.extent(unit) == last.extent && !is_finished).then_some(unit)
    }

    /// The copies that a verdict on `unit` can stand for: the unread, and those that went along with one before.
    pub fn open_copies<'a>(&'a self, catalog: &'a Catalog, unit: usize) -> impl Iterator<Item = usize> + 'a {
        catalog.copies(unit).filter(|&copy| self.verdict(copy).is_none_or(|verdict| verdict.reached == Reached::Copy))
    }

    /// The action of giving a verdict, on the unit's open copies too if `with_copies`.
    pub fn verdict_acts(&self, catalog: &Catalog, on: Answering, with_copies: bool) -> Vec<Act> {
        let decision = on.relevant.map_or(Decision::Unsure, Decision::Relevant);
        let mut acts = vec![catalog.judging(on.unit, on.reached, decision.clone())];
        // A document's duplicates take its verdict with no event of their own.
        if !with_copies || catalog.unit() == Unit::Document {
            return acts;
        }
        // Identical documents share their marks, so one event serves them all.
        let place = |unit: usize| (catalog.digest(catalog.entries()[unit].document), catalog.entries()[unit].range);
        let mut judged = std::collections::HashSet::from([place(on.unit)]);
        for copy in self.open_copies(catalog, on.unit).filter(|&copy| judged.insert(place(copy))) {
            acts.push(catalog.judging(copy, Reached::Copy, decision.clone()));
        }
        acts
    }
}

/// A yes, a no or neither, about to be given.
#[derive(Clone, Copy, Debug)]
pub struct Answering {
    pub unit: usize,
    /// `None` is unsure.
    pub relevant: Option<bool>,
    pub reached: Reached,
}
