//! Reading for an answer in each document, or in each group of documents: the rows, and which are still open.

use std::collections::{BTreeMap, HashMap};

use hare_core::corpus::Document;
use hare_core::corpus::metadata::{by_value, natural_order};
use hare_core::corpus::sorting::sort_by;
use hare_core::ids::Id;
use serde::{Deserialize, Serialize};

use crate::catalog::{Catalog, Scope};
use crate::event::{Decision, Event, Extent};
use crate::project::Project;
use crate::verdicts::Verdicts;

/// How many passages of the row in hand the queue lists.
const LISTED_OF_A_ROW: usize = 5;

/// What is owed one answer.
pub struct AnswerRow {
    pub name: String,
    pub documents: Vec<usize>,
}

/// A document with no value in the column is a row of its own, since nothing says whose it is.
pub fn answer_rows(documents: &[Document], column: Option<&str>) -> Vec<AnswerRow> {
    let alone = |index: usize| AnswerRow { name: documents[index].id.clone(), documents: vec![index] };
    let Some(column) = column else { return (0..documents.len()).map(alone).collect() };
    let mut groups = by_value(&Vec::from_iter(documents), column);
    sort_by(&mut groups, |a, b| natural_order(&a.value, &b.value));
    let (blank, named): (Vec<_>, Vec<_>) = groups.into_iter().partition(|group| group.value.trim().is_empty());
    let named = named.into_iter().map(|group| AnswerRow { name: group.value, documents: group.members });
    named.chain(blank.into_iter().flat_map(|group| group.members).map(alone)).collect()
}

/// Where reviewers have said that they saw no answer: by document, the column and the size of the row that they meant.
pub struct NoneSeen<'a>(HashMap<usize, Vec<(Option<&'a str>, usize)>>);

impl<'a> NoneSeen<'a> {
    /// `counts` takes a reviewer and a document.
    pub fn of(project: &'a Project, topic: Id, counts: impl Fn(&str, usize) -> bool) -> Self {
        let mut said: HashMap<usize, Vec<_>> = HashMap::new();
        for event in project.log().decisions(topic) {
            if let Some(judging) = event.judging()
                && let Decision::NoneSeen { rows_by, documents, .. } = &judging.decision
                && let Some(document) = project.records().of(judging)
                && counts(project.log().reviewer_of(event), document)
            {
                said.entry(document).or_default().push((rows_by.as_deref(), *documents));
            }
        }
        Self(said)
    }

    /// What was said of a row does not reach documents that joined it later, nor a row of another column.
    pub fn covers(&self, row: &AnswerRow, column: Option<&str>) -> bool {
        let said_at = |document: &usize| self.0.get(document).into_iter().flatten();
        let is_of_row = |&(own, size): &(Option<&str>, usize)| own == column && size >= row.documents.len();
        row.documents.iter().flat_map(said_at).any(is_of_row)
            || row.documents.iter().all(|document| said_at(document).any(|&(_, size)| size == 1))
    }
}

/// The rows that a reviewer is to read, by what has come of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AnswerCounts {
    pub found: usize,
    /// None was seen, or no passage is left to read.
    pub without: usize,
    pub open: usize,
}

/// One reviewer's way through the rows.
pub struct OpenRows {
    /// By document.
    row_of: Vec<usize>,
    is_open: Vec<bool>,
    pub counts: AnswerCounts,
}

impl OpenRows {
    pub fn of(
        rows: &[AnswerRow],
        is_none_seen: impl Fn(&AnswerRow) -> bool,
        catalog: &Catalog,
        verdicts: &Verdicts,
        scope: &Scope,
    ) -> Self {
        let documents = rows.iter().map(|row| row.documents.len()).sum();
        let mut own = Self { row_of: vec![0; documents], is_open: Vec::new(), counts: AnswerCounts::default() };
        for (index, row) in rows.iter().enumerate() {
            row.documents.iter().for_each(|&document| own.row_of[document] = index);
            let in_scope = row.documents.iter().filter(|&&document| scope.holds(document));
            let mut units = in_scope.flat_map(|&document| catalog.units_of(document));
            let has_text = units.clone().next().is_some();
            let is_found = units.clone().any(|unit| verdicts.verdict(unit).is_some_and(|verdict| verdict.relevant));
            let is_open = !is_found && units.any(|unit| verdicts.is_waiting(unit)) && !is_none_seen(row);
            own.counts.found += usize::from(is_found);
            own.counts.open += usize::from(is_open);
            own.counts.without += usize::from(has_text && !is_found && !is_open);
            own.is_open.push(is_open);
        }
        own
    }

    /// The row in hand goes on until it is answered. Then comes each other open row's likeliest passage.
    pub fn queue(&self, likeliest_first: Vec<usize>, catalog: &Catalog, verdicts: &Verdicts) -> Vec<usize> {
        let row_of = |unit: usize| self.row_of[catalog.entries()[unit].document];
        let in_hand = verdicts.read().next_back().map(|(unit, _)| row_of(unit));
        let mut is_unlisted = self.is_open.clone();
        let (mut first, mut others) = (Vec::new(), Vec::new());
        for unit in likeliest_first.into_iter().filter(|&unit| verdicts.is_waiting(unit)) {
            let row = row_of(unit);
            if Some(row) == in_hand {
                first.extend((self.is_open[row] && first.len() < LISTED_OF_A_ROW).then_some(unit));
            } else if std::mem::take(&mut is_unlisted[row]) {
                others.push(unit);
            }
        }
        [first, others].concat()
    }
}

/// The value that one reviewer's events leave on an extent.
pub fn value_among<'a>(events: impl DoubleEndedIterator<Item = &'a Event>, extent: Extent) -> Option<String> {
    let on_extent = events.filter_map(Event::judging).filter(|judging| judging.extent == extent);
    let mut values =
        on_extent.filter_map(|own| if let Decision::Value(value) = &own.decision { Some(value) } else { None });
    values.next_back().filter(|value| !value.is_empty()).cloned()
}

/// The units of a document that a reviewer has given a value, with it.
pub fn values_given(
    project: &Project,
    catalog: &Catalog,
    topic: Id,
    reviewer: &str,
    document: usize,
) -> BTreeMap<usize, String> {
    let events = project.decisions_on(topic, document);
    let is_value = |event: &&Event| event.judging().is_some_and(|own| matches!(own.decision, Decision::Value(_)));
    let own: Vec<&Event> = events
        .iter()
        .map(AsRef::as_ref)
        .filter(is_value)
        .filter(|event| project.log().reviewer_of(event) == reviewer)
        .collect();
    let valued = |unit| Some((unit, value_among(own.iter().copied(), catalog.extent(unit))?));
    catalog.units_of(document).filter_map(valued).collect()
}
