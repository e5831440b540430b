//! Where gold was looked for, label by label. Outside that, a text says nothing about the label.

use std::collections::BTreeMap;

use super::offsets::{CharRange, union};

/// A part of a text that was reviewed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Extent {
    Whole,
    /// In order and apart. With none, nothing was reviewed.
    Parts(Vec<CharRange>),
}

impl Extent {
    pub const NOTHING: Self = Self::Parts(Vec::new());

    /// `None` is the whole text.
    pub fn of(ranges: Option<Vec<CharRange>>) -> Self {
        ranges.map_or(Self::Whole, |ranges| Self::Parts(union(ranges)))
    }

    /// `None` for the whole text.
    pub fn parts(&self) -> Option<&[CharRange]> {
        match self {
            Self::Whole => None,
            Self::Parts(parts) => Some(parts),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.parts().is_some_and(<[_]>::is_empty)
    }

    pub fn overlaps(&self, range: CharRange) -> bool {
        let Some(parts) = self.parts() else { return true };
        let next = parts.partition_point(|part| part.end <= range.start);
        parts.get(next).is_some_and(|part| part.overlaps(range))
    }

    fn either(&self, other: &Self) -> Self {
        match (self.parts(), other.parts()) {
            (Some(ours), Some(theirs)) => Self::Parts(union([ours, theirs].concat())),
            _ => Self::Whole,
        }
    }

    fn both(&self, other: &Self) -> Self {
        let Some(ours) = self.parts() else { return other.clone() };
        let Some(theirs) = other.parts() else { return self.clone() };
        let mut shared = Vec::new();
        for own in ours {
            let first = theirs.partition_point(|part| part.end <= own.start);
            for part in theirs[first..].iter().take_while(|part| part.start < own.end) {
                shared.push(CharRange::new(own.start.max(part.start), own.end.min(part.end)));
            }
        }
        Self::Parts(shared)
    }
}

/// By default, the whole text for every label.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Coverage {
    for_all: Extent,
    /// What was reviewed for one label beyond that. No extent here is empty.
    by_label: BTreeMap<String, Extent>,
}

impl Default for Coverage {
    fn default() -> Self {
        Self::for_all_labels(Extent::Whole)
    }
}

impl Coverage {
    pub fn for_all_labels(extent: Extent) -> Self {
        Self { for_all: extent, by_label: BTreeMap::new() }
    }

    pub fn for_labels(labels: &[String], extent: &Extent) -> Self {
        let mut coverage = Self::for_all_labels(Extent::NOTHING);
        for label in labels {
            coverage.add(label, extent);
        }
        coverage
    }

    pub fn add(&mut self, label: &str, extent: &Extent) {
        if !extent.is_empty() && !self.is_whole() {
            let known = self.by_label.entry(label.to_owned()).or_insert(Extent::NOTHING);
            *known = known.either(extent);
        }
    }

    /// What either one covers.
    pub fn joined(&self, other: &Self) -> Self {
        let mut joined = Self::for_all_labels(self.for_all.either(&other.for_all));
        for (label, extent) in self.by_label().chain(other.by_label()) {
            joined.add(label, extent);
        }
        joined
    }

    pub fn keep_labels(&mut self, labels: &[String]) {
        self.by_label.retain(|label, _| labels.contains(label));
    }

    /// Labels that differ must stay different.
    pub fn rename_labels(&mut self, rename: &mut dyn FnMut(&mut String)) {
        for (mut label, extent) in std::mem::take(&mut self.by_label) {
            rename(&mut label);
            self.by_label.insert(label, extent);
        }
    }

    pub fn is_whole(&self) -> bool {
        self.for_all == Extent::Whole
    }

    pub fn is_empty(&self) -> bool {
        self.for_all.is_empty() && self.by_label.is_empty()
    }

    /// What was reviewed for every label there may be.
    pub fn for_all(&self) -> &Extent {
        &self.for_all
    }

    /// What was reviewed for single labels, beyond [`Self::for_all`].
    pub fn by_label(&self) -> impl Iterator<Item = (&str, &Extent)> {
        self.by_label.iter().map(|(label, extent)| (label.as_str(), extent))
    }

    /// The labels that were looked for by name.
    pub fn labels(&self) -> impl Iterator<Item = &String> {
        self.by_label.keys()
    }

    pub fn of_label(&self, label: &str) -> Extent {
        self.by_label.get(label).map_or_else(|| self.for_all.clone(), |extent| extent.either(&self.for_all))
    }

    pub fn covers(&self, label: &str, range: CharRange) -> bool {
        self.for_all.overlaps(range) || self.by_label.get(label).is_some_and(|extent| extent.overlaps(range))
    }

    /// Where each of a topic's `labels` was looked for. A topic that names none is of those that were looked for.
    ///
    /// Elsewhere the spans that were found are still true, but they come with no negatives, and would flatter any
    /// model.
    pub fn of_topic(&self, labels: &[String]) -> Extent {
        let labels: Vec<&String> = if labels.is_empty() { self.labels().collect() } else { labels.iter().collect() };
        let extents = labels.into_iter().map(|label| self.of_label(label));
        extents.reduce(|shared, extent| shared.both(&extent)).unwrap_or_else(|| self.for_all.clone())
    }

    /// For renumbering, which must keep the order of offsets.
    pub fn ranges_mut(&mut self) -> impl Iterator<Item = &mut CharRange> {
        let extents = std::iter::once(&mut self.for_all).chain(self.by_label.values_mut());
        extents.flat_map(|extent| match extent {
            Extent::Whole => [].iter_mut(),
            Extent::Parts(parts) => parts.iter_mut(),
        })
    }
}
