//! The open documents as a review sees them: their digests, their units, and which units are identical.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use super::duplicates::Duplicate;
use super::event::{Act, Decision, Event, Extent, Judging, Reached};
use super::ids::{Digest, Id};
use super::log::Log;
use crate::corpus::offsets::{CharRange, TextIndex};
use crate::corpus::sorting::sort_by_key;
use crate::passages::Unit;

/// One passage or document to read. They are numbered as the learner's pile numbers them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entry {
    pub document: usize,
    pub range: CharRange,
    /// Identical units share it.
    pub content: Id,
    /// The first unit with the same text.
    pub original: usize,
}

#[derive(Clone, Debug)]
pub struct Catalog {
    unit: Unit,
    digests: Vec<Digest>,
    /// For each document, the one that it is a duplicate of, or itself.
    originals: Vec<usize>,
    blank: Vec<bool>,
    entries: Vec<Entry>,
    documents_by_digest: HashMap<Digest, Vec<usize>>,
    units_by_content: HashMap<Id, Vec<usize>>,
}

impl Catalog {
    pub fn new(unit: Unit) -> Self {
        Self {
            unit,
            digests: Vec::new(),
            originals: Vec::new(),
            blank: Vec::new(),
            entries: Vec::new(),
            documents_by_digest: HashMap::new(),
            units_by_content: HashMap::new(),
        }
    }

    pub fn of<'a>(unit: Unit, texts: impl IntoIterator<Item = &'a str>) -> Self {
        let mut catalog = Self::new(unit);
        for text in texts {
            catalog.add(text);
        }
        catalog
    }

    /// Adds the next document.
    pub fn add(&mut self, text: &str) {
        let document = self.digests.len();
        let digest = Digest::of(text);
        self.digests.push(digest);
        self.originals.push(document);
        self.blank.push(text.trim().is_empty());
        self.documents_by_digest.entry(digest).or_default().push(document);
        let index = TextIndex::new(text);
        for range in self.unit.ranges(text) {
            let content = match self.unit {
                Unit::Document => digest.short(),
                Unit::Passage => Id::derived_from(index.slice(range)),
            };
            let alike = self.units_by_content.entry(content).or_default();
            alike.push(self.entries.len());
            self.entries.push(Entry { document, range, content, original: alike[0] });
        }
    }

    /// Where whole documents are read, a duplicate counts as a copy of its original from here on.
    pub fn fold(&mut self, duplicates: &[Duplicate]) {
        for &Duplicate { document, original, .. } in duplicates {
            self.originals[document] = original;
        }
        if self.unit != Unit::Document {
            return;
        }
        self.units_by_content.clear();
        for unit in 0..self.entries.len() {
            let content = self.identity(self.entries[unit].document).short();
            let alike = self.units_by_content.entry(content).or_default();
            alike.push(unit);
            self.entries[unit].content = content;
            self.entries[unit].original = alike[0];
        }
    }

    /// A document and its duplicates have the same.
    pub fn identity(&self, document: usize) -> Digest {
        self.digests[self.originals[document]]
    }

    /// Whether the document is left to its original wherever each is counted once.
    pub fn is_folded(&self, document: usize) -> bool {
        self.unit == Unit::Document && self.originals[document] != document
    }

    /// Where whole documents are read, the other texts of a document's duplicates.
    pub fn kin(&self, document: usize) -> BTreeSet<Digest> {
        if self.unit != Unit::Document {
            return BTreeSet::new();
        }
        let copies = self.units_of(document).flat_map(|unit| self.copies(unit));
        let texts = copies.map(|copy| self.digests[self.entries[copy].document]);
        texts.filter(|&text| text != self.digests[document]).collect()
    }

    /// The topic's decisions that bear on a document, oldest first. Those made on a duplicate count as a copy's.
    pub fn decisions_on(&self, log: &Log, topic: Id, document: usize) -> Vec<Event> {
        let mut events: Vec<Event> = log.decisions_on(topic, self.digests[document]).cloned().collect();
        let own = events.len();
        for mut event in self.kin(document).into_iter().flat_map(|text| log.decisions_on(topic, text)).cloned() {
            if let Act::Judge(judging) = &mut event.act
                && judging.is_of_whole_record()
            {
                judging.reached = Reached::Copy;
                events.push(event);
            }
        }
        if events.len() > own {
            sort_by_key(&mut events, Event::moment);
        }
        events
    }

    pub fn is_blank(&self, document: usize) -> bool {
        self.blank[document]
    }

    pub fn unit(&self) -> Unit {
        self.unit
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn document_count(&self) -> usize {
        self.digests.len()
    }

    pub fn digest(&self, document: usize) -> Digest {
        self.digests[document]
    }

    pub fn documents_with(&self, text: Digest) -> &[usize] {
        self.documents_by_digest.get(&text).map_or(&[], Vec::as_slice)
    }

    pub fn holds(&self, text: Digest) -> bool {
        self.documents_by_digest.contains_key(&text)
    }

    /// Names these texts, in whatever order they were opened.
    pub fn id(&self) -> Id {
        id_of(self.digests.iter().copied())
    }

    pub fn units_of(&self, document: usize) -> Range<usize> {
        let before = |document: usize| self.entries.partition_point(|entry| entry.document < document);
        before(document)..before(document + 1)
    }

    /// The unit at an offset, or else the next in the document, or else its last.
    pub fn unit_at(&self, document: usize, offset: u32) -> Option<usize> {
        let mut units = self.units_of(document);
        units.clone().find(|&unit| self.entries[unit].range.end > offset).or(units.next_back())
    }

    pub fn extent(&self, unit: usize) -> Extent {
        match self.unit {
            Unit::Document => Extent::Document,
            Unit::Passage => Extent::Passage(self.entries[unit].range),
        }
    }

    /// The other units with the same text.
    pub fn copies(&self, unit: usize) -> impl Iterator<Item = usize> + '_ {
        self.units_by_content[&self.entries[unit].content].iter().copied().filter(move |&other| other != unit)
    }

    /// The act of deciding something while reading `unit`.
    pub fn judging(&self, unit: usize, reached: Reached, decision: Decision) -> Act {
        let text = self.digests[self.entries[unit].document];
        Act::Judge(Judging { text, extent: self.extent(unit), reached, decision })
    }

    /// The documents that `keeps` lets through.
    pub fn scope(&self, keeps: impl Fn(usize) -> bool) -> Scope {
        let kept: Vec<bool> = (0..self.digests.len()).map(keeps).collect();
        let digests = self.digests.iter().zip(&kept).filter(|(_, kept)| **kept).map(|(digest, _)| *digest);
        let units: Vec<usize> = (0..self.entries.len()).filter(|&unit| kept[self.entries[unit].document]).collect();
        let mut is_counted = vec![false; self.entries.len()];
        for &unit in &units {
            is_counted[self.entries[unit].original] = true;
        }
        let distinct = is_counted.into_iter().filter(|&counted| counted).count();
        Scope { id: id_of(digests), whole: self.id(), kept, units, distinct }
    }

    /// The scope's units in a random order that depends on `seed` and their text alone.
    pub fn shuffled(&self, scope: &Scope, seed: Id) -> Vec<usize> {
        let draw = |unit: usize| fastrand::Rng::with_seed(self.entries[unit].content.0 ^ seed.0).u64(..);
        let mut drawn: Vec<(u64, usize)> = scope.units.iter().map(|&unit| (draw(unit), unit)).collect();
        drawn.sort_unstable();
        drawn.into_iter().map(|(_, unit)| unit).collect()
    }
}

fn id_of(digests: impl Iterator<Item = Digest>) -> Id {
    Id(digests.fold(0, |sum: u64, digest| sum.wrapping_add(digest.short().0)))
}

/// The documents that a queue draws from, and that advice is about.
#[derive(Clone, Debug, PartialEq)]
pub struct Scope {
    /// Follows from their texts, so a verdict given before more documents joined is known as such.
    pub id: Id,
    /// The id of all the open documents.
    pub whole: Id,
    kept: Vec<bool>,
    pub units: Vec<usize>,
    /// How many units there are, with identical ones counted once.
    pub distinct: usize,
}

impl Scope {
    pub fn holds(&self, document: usize) -> bool {
        self.kept[document]
    }

    /// `None` where it holds them all.
    pub fn documents(&self) -> Option<Vec<usize>> {
        self.kept.contains(&false).then(|| (0..self.kept.len()).filter(|&document| self.kept[document]).collect())
    }
}
