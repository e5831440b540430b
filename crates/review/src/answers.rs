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

/// A passage is likely once it scores this share of what the middle find does. Finds score high, having been learnt from.
const SHARE_OF_A_FIND: f32 = 0.35;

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
    /// All that is left of them was set aside.
    pub unsure: usize,
    pub open: usize,
}

impl AnswerCounts {
    pub fn done(self) -> usize {
        self.found + self.without
    }

    pub fn total(self) -> usize {
        self.done() + self.unsure + self.open
    }
}

/// The score above which a passage is worth a look, unasked. The scores' mean is about 0.
pub fn least_likely_score(scores: &[f32], finds: impl Iterator<Item = usize>) -> f32 {
    let mut of_finds: Vec<f32> = finds.map(|unit| scores[unit]).collect();
    sort_by(&mut of_finds, f32::total_cmp);
    of_finds.get(of_finds.len() / 2).map_or(0.0, |middle| SHARE_OF_A_FIND * middle).max(0.0)
}

/// How far one reviewer has come with a row. Each has the unit that shows it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RowProgress {
    /// None of its text is the reviewer's to read.
    NotOwed,
    Open,
    Found(usize),
    Without(usize),
    Unsure(usize),
}

/// One reviewer's way through the rows.
pub struct RowsRead {
    rows: Vec<AnswerRow>,
    /// By document.
    row_of: Vec<usize>,
    progress: Vec<RowProgress>,
    /// For each row, how many verdicts had been given with its latest.
    read_at: Vec<usize>,
    pub counts: AnswerCounts,
}

impl RowsRead {
    pub fn of(
        rows: Vec<AnswerRow>,
        is_none_seen: impl Fn(&AnswerRow) -> bool,
        catalog: &Catalog,
        verdicts: &Verdicts,
        scope: &Scope,
    ) -> Self {
        let mut row_of = vec![0; rows.iter().map(|row| row.documents.len()).sum()];
        for (index, row) in rows.iter().enumerate() {
            row.documents.iter().for_each(|&document| row_of[document] = index);
        }
        let row_at = |unit: usize| row_of[catalog.entries()[unit].document];
        let mut progress = vec![RowProgress::NotOwed; rows.len()];
        let mut read_at = vec![0; rows.len()];
        for (count, (unit, verdict)) in (1..).zip(verdicts.read_in(catalog, scope)) {
            read_at[row_at(unit)] = count;
            match &mut progress[row_at(unit)] {
                own if verdict.relevant => *own = RowProgress::Found(unit),
                RowProgress::Found(_) => {}
                own => *own = RowProgress::Without(unit),
            }
        }
        let is_found = |own: RowProgress| matches!(own, RowProgress::Found(_));
        for unit in verdicts.unsure_in(catalog, scope) {
            if !is_found(progress[row_at(unit)]) {
                progress[row_at(unit)] = RowProgress::Unsure(unit);
            }
        }
        let mut counts = AnswerCounts::default();
        for (row, own) in rows.iter().zip(&mut progress) {
            let in_scope = row.documents.iter().filter(|&&document| scope.holds(document));
            let mut units = in_scope.flat_map(|&document| catalog.units_of(document));
            let is_unread = *own == RowProgress::NotOwed;
            if !is_found(*own) && units.any(|unit| verdicts.is_waiting(unit)) && (is_unread || !is_none_seen(row)) {
                *own = RowProgress::Open;
            }
            match own {
                RowProgress::NotOwed => {}
                RowProgress::Open => counts.open += 1,
                RowProgress::Found(_) => counts.found += 1,
                RowProgress::Without(_) => counts.without += 1,
                RowProgress::Unsure(_) => counts.unsure += 1,
            }
        }
        Self { rows, row_of, progress, read_at, counts }
    }

    /// The index of the row that a document is in.
    pub fn index_of(&self, document: usize) -> usize {
        self.row_of[document]
    }

    pub fn row_with(&self, document: usize) -> &AnswerRow {
        &self.rows[self.row_of[document]]
    }

    pub fn progress_with(&self, document: usize) -> RowProgress {
        self.progress[self.row_of[document]]
    }

    /// The first of `units` in each row that is wanted.
    fn first_of_each(&self, units: Vec<usize>, catalog: &Catalog, is_wanted: impl Fn(usize) -> bool) -> Vec<usize> {
        let mut is_unlisted: Vec<bool> = (0..self.rows.len()).map(is_wanted).collect();
        let is_first = |&unit: &usize| std::mem::take(&mut is_unlisted[self.row_of[catalog.entries()[unit].document]]);
        units.into_iter().filter(is_first).collect()
    }

    /// The likeliest unread passage of each open row. The row in hand goes on until it is answered.
    pub fn queue(&self, likeliest_first: Vec<usize>, catalog: &Catalog, in_hand: Option<usize>) -> Vec<usize> {
        let mut queue = self.first_of_each(likeliest_first, catalog, |row| self.progress[row] == RowProgress::Open);
        let row_at = |unit: usize| self.row_of[catalog.entries()[unit].document];
        if let Some(position) = queue.iter().position(|&unit| Some(row_at(unit)) == in_hand.map(row_at)) {
            queue[..=position].rotate_right(1);
        }
        queue
    }

    /// The first of `likely` in each row that was left with no answer before the learner's latest find.
    pub fn second_look(&self, likely: Vec<usize>, catalog: &Catalog) -> Vec<usize> {
        let found = (0..self.rows.len()).filter(|&row| matches!(self.progress[row], RowProgress::Found(_)));
        let last_find = found.map(|row| self.read_at[row]).max().unwrap_or(0);
        let is_due =
            |row: usize| matches!(self.progress[row], RowProgress::Without(_)) && self.read_at[row] < last_find;
        self.first_of_each(likely, catalog, is_due)
    }

    /// A unit for each row that is no longer open, in the order in which they were left.
    pub fn closed(&self) -> Vec<usize> {
        let shown = |(progress, &read_at): (&RowProgress, &usize)| match *progress {
            RowProgress::Found(unit) | RowProgress::Without(unit) | RowProgress::Unsure(unit) => Some((read_at, unit)),
            RowProgress::NotOwed | RowProgress::Open => None,
        };
        let mut closed: Vec<(usize, usize)> = self.progress.iter().zip(&self.read_at).filter_map(shown).collect();
        closed.sort_unstable();
        closed.into_iter().map(|(_, unit)| unit).collect()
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
