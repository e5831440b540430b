//! A project's documents in the units that are read, and which units count as one.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::OnceLock;

use hare_core::corpus::offsets::{CharRange, char_count, chars_from_bytes};
use hare_core::passages::Unit;

use crate::event::{Act, Decision, Extent, Judging, Reached};
use crate::families::families;
use crate::project::Project;
use crate::records::id_of;
use crate::sketch::Sketch;
use hare_core::ids::Id;

/// One passage or document to read. They are numbered as the learner's pile numbers them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entry {
    pub document: usize,
    pub range: CharRange,
    /// Identical passages share it, and so do folded documents.
    pub content: Id,
    /// The first unit with the same content.
    pub original: usize,
}

#[derive(Clone, Debug)]
pub struct Catalog {
    unit: Unit,
    entries: Vec<Entry>,
    /// By original, where it has any.
    copies: HashMap<usize, Vec<usize>>,
    families: OnceLock<Vec<usize>>,
}

/// Each unit of a document, with its content.
fn contents(project: &Project, unit: Unit, document: usize) -> Vec<(CharRange, Id)> {
    let text = project.text(document);
    if unit == Unit::Passage {
        let bytes = unit.byte_ranges(text);
        let ids = bytes.iter().map(|range| Id::derived_from(&text[range.clone()]));
        return chars_from_bytes(text, &bytes).into_iter().zip(ids).collect();
    }
    let records = project.records();
    let original = project.duplicates().originals[document];
    let place_among_twins = records.twins(original).partition_point(|&twin| twin < original) as u64;
    vec![(CharRange::new(0, char_count(text)), Id(records.digests()[original].short().0 ^ place_among_twins))]
}

impl Catalog {
    pub fn of(project: &Project, unit: Unit) -> Self {
        let mut catalog = Self { unit, entries: Vec::new(), copies: HashMap::new(), families: OnceLock::new() };
        let mut originals: HashMap<Id, usize> = HashMap::new();
        for document in 0..project.documents().len() {
            for (range, content) in contents(project, unit, document) {
                let own = catalog.entries.len();
                let original = *originals.entry(content).or_insert(own);
                if original != own {
                    catalog.copies.entry(original).or_default().push(own);
                }
                catalog.entries.push(Entry { document, range, content, original });
            }
        }
        catalog
    }

    /// For each unit, the first of its near copies.
    pub fn families(&self, project: &Project) -> &[usize] {
        self.families.get_or_init(|| {
            let mut sketches = Vec::with_capacity(self.entries.len());
            for text in project.documents().iter().map(|document| &document.text) {
                sketches.extend(self.unit.byte_ranges(text).into_iter().map(|range| Sketch::of(&text[range])));
            }
            families(&sketches)
        })
    }

    /// Whether the document is left to its original wherever each is counted once.
    pub fn is_folded(&self, document: usize) -> bool {
        self.unit == Unit::Document && self.entries[document].original != document
    }

    pub fn unit(&self) -> Unit {
        self.unit
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn units_of(&self, document: usize) -> Range<usize> {
        let before = |document: usize| self.entries.partition_point(|entry| entry.document < document);
        before(document)..before(document + 1)
    }

    /// The unit at an offset, or else the next in the document, or else its last.
    pub fn unit_at(&self, document: usize, offset: u32) -> Option<usize> {
        let units = self.units_of(document);
        let passed = self.entries[units.clone()].partition_point(|entry| entry.range.end <= offset);
        units.clone().nth(passed).or(units.last())
    }

    pub fn extent(&self, unit: usize) -> Extent {
        match self.unit {
            Unit::Document => Extent::Document,
            Unit::Passage => Extent::Passage(self.entries[unit].range),
        }
    }

    /// The other units with the same content: identical passages, or folded documents.
    pub fn copies(&self, unit: usize) -> impl Iterator<Item = usize> + '_ {
        let original = self.entries[unit].original;
        let later = self.copies.get(&original).into_iter().flatten().copied();
        [original].into_iter().chain(later).filter(move |&other| other != unit)
    }

    /// The act of deciding something while reading `unit`.
    pub fn judging(&self, project: &Project, unit: usize, reached: Reached, decision: Decision) -> Act {
        let records = project.records();
        let document = self.entries[unit].document;
        let record = Some(records.key(document));
        Act::Judge(Judging { text: records.digests()[document], record, extent: self.extent(unit), reached, decision })
    }

    /// The documents that `keeps` lets through.
    pub fn scope(&self, project: &Project, keeps: impl Fn(usize) -> bool) -> Scope {
        let records = project.records();
        let kept: Vec<bool> = (0..project.documents().len()).map(keeps).collect();
        let digests = records.digests().iter().zip(&kept).filter(|(_, kept)| **kept).map(|(digest, _)| *digest);
        let units: Vec<usize> = (0..self.entries.len()).filter(|&unit| kept[self.entries[unit].document]).collect();
        let mut distinct: Vec<usize> = units.iter().map(|&unit| self.entries[unit].original).collect();
        distinct.sort_unstable();
        distinct.dedup();
        Scope { id: id_of(digests), whole: records.id(), kept, units, distinct }
    }

    /// A unit's place in a random order that depends on `seed` and its content alone.
    pub fn lot(&self, unit: usize, seed: Id) -> u64 {
        fastrand::Rng::with_seed(self.entries[unit].content.0 ^ seed.0).u64(..)
    }

    pub fn shuffled(&self, scope: &Scope, seed: Id) -> Vec<usize> {
        let mut drawn: Vec<(u64, usize)> = scope.units.iter().map(|&unit| (self.lot(unit, seed), unit)).collect();
        drawn.sort_unstable();
        drawn.into_iter().map(|(_, unit)| unit).collect()
    }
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
    /// The originals of those, each once.
    pub distinct: Vec<usize>,
}

impl Scope {
    pub fn holds(&self, document: usize) -> bool {
        self.kept[document]
    }
}
