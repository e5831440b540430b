//! One reviewer's verdict on every unit of one topic. It follows the log, at a cost that does not grow with the log.

use std::collections::{BTreeSet, HashMap};

use hare_core::corpus::offsets::TextIndex;

use crate::catalog::{Catalog, Scope};
use crate::event::{Decision, Event, Extent, Judging, Moment, Reached};
use crate::learner::Marked;
use crate::marks::{Marks, Verdict};
use crate::project::Project;
use crate::ranges::within;
use hare_core::ids::Id;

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
pub struct Verdicts {
    topic: Id,
    reviewer: String,
    /// How many of the log's events are accounted for.
    followed: usize,
    by_unit: Vec<Option<Verdict>>,
    /// The units that have a verdict, in the order of reading.
    read: BTreeSet<Turn>,
    /// The accepted and rejected parts of the units that have any.
    parts: HashMap<usize, Vec<Marked>>,
    /// The units that are set aside. They are unread, and a queue offers them last.
    unsure: BTreeSet<usize>,
    /// How many were judged for themselves, and not as copies.
    own_count: usize,
    /// How many changes were anything but one more plain verdict.
    corrections: usize,
}

/// The passage that it is about, if it bears on no other and needs no text.
fn only_unit(judging: &Judging, catalog: &Catalog, document: usize) -> Option<usize> {
    let Extent::Passage(range) = judging.extent else { return None };
    let marks_text = matches!(judging.decision, Decision::Accept(_) | Decision::Reject(_) | Decision::Unmark(_));
    catalog.unit_at(document, range.start).filter(|&unit| catalog.extent(unit) == judging.extent && !marks_text)
}

impl Verdicts {
    pub fn of(project: &Project, catalog: &Catalog, topic: Id, reviewer: &str) -> Self {
        let mut verdicts = Self {
            topic: project.log().standing_for(topic),
            reviewer: reviewer.to_owned(),
            followed: 0,
            by_unit: vec![None; catalog.entries().len()],
            read: BTreeSet::new(),
            parts: HashMap::new(),
            unsure: BTreeSet::new(),
            own_count: 0,
            corrections: 0,
        };
        verdicts.follow(project, catalog);
        verdicts
    }

    /// Takes in the events that arrived since the last call. The project must be of the same generation.
    pub fn follow(&mut self, project: &Project, catalog: &Catalog) {
        let log = project.log();
        let arrived = log.events()[self.followed..].iter().filter(|event| log.standing_for(event.topic) == self.topic);
        let mut changed = BTreeSet::new();
        for judging in arrived.flat_map(|event| log.changed_by(event)).filter_map(Event::judging) {
            let placed = |document| (document, only_unit(judging, catalog, document));
            changed.extend(project.reached_by(judging).into_iter().map(placed));
        }
        self.followed = log.events().len();
        for of_one_document in Vec::from_iter(changed).chunk_by(|a, b| a.0 == b.0) {
            let only = if let [(_, unit)] = of_one_document { *unit } else { None };
            self.update(project, catalog, of_one_document[0].0, only);
        }
    }

    fn is_own(&self, project: &Project, event: &Event) -> bool {
        !event.is_settling() && project.log().reviewer_of(event) == self.reviewer
    }

    /// The reviewer's marks on a document.
    pub fn marks(&self, project: &Project, document: usize) -> Marks {
        let events = project.decisions_on(self.topic, document);
        Marks::of(events.iter().map(AsRef::as_ref).filter(|event| self.is_own(project, event)), project.text(document))
    }

    /// `only` is the passage that all the changes are about, if there is one.
    fn update(&mut self, project: &Project, catalog: &Catalog, document: usize, only: Option<usize>) {
        // In a long document, one more verdict should not cost a pass over every passage.
        if let Some(unit) = only {
            let events = project.decisions_on(self.topic, document);
            let bears = |own: &Judging| own.footprint().overlaps(catalog.entries()[unit].range);
            let bearing = events.iter().filter(|event| event.judging().is_some_and(bears));
            if bearing.clone().filter_map(|event| event.judging()).all(|own| only_unit(own, catalog, document) == only)
            {
                let own = bearing.map(AsRef::as_ref).filter(|event| self.is_own(project, event));
                return self.set(unit, &Marks::without_text(own), catalog.extent(unit), Vec::new());
            }
        }
        let marks = self.marks(project, document);
        let index = TextIndex::new(project.text(document));
        for unit in catalog.units_of(document) {
            let mut parts = Vec::new();
            for (ranges, relevant) in [(&marks.accepted, true), (&marks.rejected, false)] {
                let own = within(ranges, catalog.entries()[unit].range);
                parts.extend(own.into_iter().map(|range| Marked { text: index.slice(range).to_owned(), relevant }));
            }
            self.set(unit, &marks, catalog.extent(unit), parts);
        }
    }

    fn set(&mut self, unit: usize, marks: &Marks, extent: Extent, parts: Vec<Marked>) {
        let verdict = marks.verdict(extent);
        let before = std::mem::replace(&mut self.by_unit[unit], verdict);
        let [old, new] = [before, verdict].map(|verdict| Turn::of(unit, verdict));
        let comes_last = |new: Turn| new.is_copy || self.read.last().is_none_or(|last| *last < new);
        let is_one_more = old.is_none() && new.is_none_or(comes_last);
        self.corrections += usize::from((before != verdict && !is_one_more) || self.parts(unit) != parts);
        if let Some(old) = old {
            self.read.remove(&old);
            self.own_count -= usize::from(!old.is_copy);
        }
        if let Some(new) = new {
            self.read.insert(new);
            self.own_count += usize::from(!new.is_copy);
        }
        if marks.is_unsure(extent) {
            self.unsure.insert(unit);
        } else {
            self.unsure.remove(&unit);
        }
        if parts.is_empty() {
            self.parts.remove(&unit);
        } else {
            self.parts.insert(unit, parts);
        }
    }

    pub fn own_count(&self) -> usize {
        self.own_count
    }

    pub fn corrections(&self) -> usize {
        self.corrections
    }

    pub fn verdict(&self, unit: usize) -> Option<Verdict> {
        *self.by_unit.get(unit)?
    }

    pub fn is_unsure(&self, unit: usize) -> bool {
        self.unsure.contains(&unit)
    }

    pub fn unsure_in<'a>(&'a self, catalog: &'a Catalog, scope: &'a Scope) -> impl Iterator<Item = usize> + Clone + 'a {
        self.unsure.iter().copied().filter(|&unit| scope.holds(catalog.entries()[unit].document))
    }

    /// How many distinct units of a scope are set aside.
    pub fn unsure_count(&self, catalog: &Catalog, scope: &Scope) -> usize {
        self.unsure_in(catalog, scope).map(|unit| catalog.entries()[unit].original).collect::<BTreeSet<_>>().len()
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
        self.read.iter().filter_map(|turn| Some((turn.unit, self.by_unit[turn.unit]?)))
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
    pub fn half_read(&self, project: &Project, catalog: &Catalog) -> Option<usize> {
        let own = project.log().decisions(self.topic).rev().filter(|event| self.is_own(project, event));
        let mut placed =
            own.filter_map(Event::judging).filter_map(|own| Some((project.records().of(own)?, own.extent)));
        let (document, extent) = placed.next()?;
        let unit = catalog.unit_at(document, extent.range().start)?;
        let is_finished = self.verdict(unit).is_some_and(|verdict| verdict.is_final) || self.is_unsure(unit);
        (catalog.extent(unit) == extent && !is_finished).then_some(unit)
    }
}
