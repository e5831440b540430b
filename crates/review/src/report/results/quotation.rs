//! A unit's words, and where a person would look for them.

use hare_core::corpus::offsets::{CharRange, TextIndex, chars_from_bytes};
use hare_core::passages::Unit;

use super::clauses;
use crate::catalog::Catalog;
use crate::project::Project;
use crate::ranges::{trimmed, within};

/// The page of `range`, and its clause or else the number of its unit.
pub fn place(project: &Project, catalog: &Catalog, unit: usize, range: CharRange) -> String {
    let entry = catalog.entries()[unit];
    let document = &project.documents()[entry.document];
    let mut place = Vec::from_iter(document.citation(range));
    if catalog.unit() == Unit::Passage {
        let units = catalog.units_of(entry.document);
        let passage = || format!("passage {} of {}", unit - units.start + 1, units.len());
        let bytes = TextIndex::new(document.text.as_str()).bytes_from_chars(range);
        place.push(clauses::citation(&document.text, bytes).unwrap_or_else(passage));
    }
    place.join(", ")
}

/// The part of a unit that is its answer's clause, where it has several and only one holds the value.
pub fn answering_part(project: &Project, catalog: &Catalog, unit: usize, value: &str) -> Option<CharRange> {
    let entry = catalog.entries()[unit];
    let text = project.text(entry.document);
    let clause = clauses::clause_with(text, TextIndex::new(text).bytes_from_chars(entry.range), value)?;
    chars_from_bytes(text, &[clause]).pop()
}

/// A unit's text, or those of its document's `spans` that are in it, and where that is.
pub fn quotation(
    project: &Project,
    catalog: &Catalog,
    unit: usize,
    spans: &[CharRange],
    names_document: bool,
) -> (String, String) {
    let entry = catalog.entries()[unit];
    let document = &project.documents()[entry.document];
    let text = TextIndex::new(document.text.as_str());
    let mut ranges = within(spans, entry.range);
    ranges.extend(ranges.is_empty().then_some(entry.range));
    let ranges: Vec<CharRange> = ranges.into_iter().map(|own| trimmed(own, &text).unwrap_or(own)).collect();
    let words = |&range| text.slice(range).split_whitespace().collect::<Vec<_>>().join(" ");
    let whole = CharRange::new(ranges[0].start, ranges[ranges.len() - 1].end);
    let mut parts = Vec::from_iter(names_document.then(|| document.id.clone()));
    parts.extend(Some(place(project, catalog, unit, whole)).filter(|own| !own.is_empty()));
    (ranges.iter().map(words).collect::<Vec<_>>().join(" … "), parts.join(", "))
}
