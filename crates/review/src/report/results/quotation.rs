//! A unit's words, and where a person would look for them.

use hare_core::corpus::offsets::{CharRange, TextIndex};
use hare_core::passages::Unit;

use crate::catalog::Catalog;
use crate::project::Project;
use crate::ranges::{trimmed, within};

/// The number that a passage starts with, as in "12.3 Governing law" or "7. Notices". A date or a dose is none.
fn clause_number(passage: &str) -> Option<&str> {
    let (first, rest) = passage.trim_start().split_once(char::is_whitespace)?;
    let number = first.strip_suffix('.').unwrap_or(first);
    let is_part = |part: &str| (1..=2).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit());
    let is_heading = first.contains('.') && rest.trim_start().starts_with(char::is_uppercase);
    (is_heading && number.split('.').all(is_part)).then_some(number)
}

/// Where clauses run on in one paragraph, the answer may be in a later one.
fn clause(passage: &str) -> Option<String> {
    let number = clause_number(passage)?;
    let passage = passage.trim_start();
    let mut later_words = passage.match_indices(char::is_whitespace).map(|(at, space)| &passage[at + space.len()..]);
    let runs_on = later_words.any(|rest| clause_number(rest).is_some());
    Some(format!("{}clause {number}", if runs_on { "from " } else { "" }))
}

/// The page of `range`, and the unit's clause or else its number.
pub fn place(project: &Project, catalog: &Catalog, unit: usize, range: CharRange) -> String {
    let entry = catalog.entries()[unit];
    let document = &project.documents()[entry.document];
    let mut place = Vec::from_iter(document.citation(range));
    if catalog.unit() == Unit::Passage {
        let units = catalog.units_of(entry.document);
        let passage = || format!("passage {} of {}", unit - units.start + 1, units.len());
        place.push(clause(TextIndex::new(document.text.as_str()).slice(entry.range)).unwrap_or_else(passage));
    }
    place.join(", ")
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
    let mut parts = Vec::from_iter(names_document.then(|| document.id.clone()));
    parts.extend(Some(place(project, catalog, unit, ranges[0])).filter(|own| !own.is_empty()));
    (ranges.iter().map(words).collect::<Vec<_>>().join(" … "), parts.join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clause_is_known_by_a_number_that_is_no_date_or_dose() {
        let passages = ["12.3 Governing law", " 7. Notices", "2.5 mg daily", "12.03.2020 Seen today", "30 Days pass"];
        assert_eq!(passages.map(clause_number), [Some("12.3"), Some("7"), None, None, None]);
        assert_eq!(clause(" 9. Notices are written.").as_deref(), Some("clause 9"));
        assert_eq!(clause("9. Notices are written. 10. Law is Ohio's.").as_deref(), Some("from clause 9"));
    }
}
