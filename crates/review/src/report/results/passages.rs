//! A row for each passage.

use super::{Results, time};
use crate::ranges::{trimmed, within};
use crate::team::{Status, TeamVerdict};
use hare_core::corpus::Document;
use hare_core::corpus::offsets::{CharRange, TextIndex};
use hare_core::corpus::origin::FILE;
use hare_core::passages::Unit;
use hare_core::report::table::{Cell, Table};

/// About this many characters on each side of a passage are its context.
const CONTEXT: u32 = 200;

/// A stretch of text with a decision.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Find<'a> {
    /// An index into the results' topics.
    pub topic: usize,
    pub document: usize,
    pub range: CharRange,
    pub outcome: &'a TeamVerdict,
}

/// Cut at spaces, so that no word is in part.
fn context<'a>(text: &TextIndex<'a>, range: CharRange) -> &'a str {
    let wide = CharRange::new(range.start.saturating_sub(CONTEXT), (range.end + CONTEXT).min(text.len()));
    let before = text.slice(CharRange::new(wide.start, range.start));
    let after = text.slice(CharRange::new(range.end, wide.end));
    let cut_before = if wide.start > 0 { before.find(char::is_whitespace).unwrap_or(0) } else { 0 };
    let cut_after =
        if wide.end < text.len() { after.rfind(char::is_whitespace).map_or(0, |at| after.len() - at) } else { 0 };
    let whole = text.slice(wide);
    whole[cut_before..whole.len() - cut_after].trim()
}

impl Results<'_> {
    /// Each relevant unit's spans. One that has none is one find.
    pub fn found(&self) -> Vec<Find<'_>> {
        let mut finds = Vec::new();
        for (topic, own) in self.topics.iter().enumerate() {
            for (document, marks) in own.tally.marks.iter().enumerate() {
                let Some(marks) = marks else { continue };
                for outcome in marks.outcomes.iter().filter(|outcome| outcome.status == Status::Relevant) {
                    let unit = own.catalog.entries()[outcome.unit].range;
                    let mut ranges = within(&marks.findings.spans, unit);
                    ranges.extend(ranges.is_empty().then_some(unit));
                    finds.extend(ranges.into_iter().map(|range| Find { topic, document, range, outcome }));
                }
            }
        }
        finds
    }

    /// What anyone is unsure of, what is in conflict, and whatever else has a code or a note without being relevant.
    pub fn set_aside(&self) -> Vec<Find<'_>> {
        self.units_where(|outcome| match outcome.status {
            _ if outcome.is_doubted() => true,
            Status::Relevant => false,
            Status::Unsure | Status::Conflict => true,
            Status::NotRelevant | Status::Unread => !outcome.codes().is_empty() || !outcome.notes().is_empty(),
        })
    }

    pub(super) fn units_where(&self, is_wanted: impl Fn(&TeamVerdict) -> bool) -> Vec<Find<'_>> {
        let mut finds = Vec::new();
        for (topic, own) in self.topics.iter().enumerate() {
            for outcome in own.tally.outcomes().filter(|outcome| is_wanted(outcome)) {
                let entry = own.catalog.entries()[outcome.unit];
                finds.push(Find { topic, document: entry.document, range: entry.range, outcome });
            }
        }
        finds
    }

    pub fn passages_table(&self, finds: &[Find]) -> Table {
        let mut table = Table::new([
            "document", "file", "page", "topic", "decision", "text", "context", "codes", "note", "reviewer", "time",
            "start", "end",
        ]);
        for of_one_document in finds.chunk_by(|a, b| a.document == b.document) {
            let text = TextIndex::new(self.documents[of_one_document[0].document].text.as_str());
            table.rows.extend(of_one_document.iter().map(|find| self.row(find, &text)));
        }
        let source = |find: &Find| self.documents[find.document].source_of(find.range).label();
        if finds.iter().any(|find| source(find).is_some()) {
            table.header.push("text source".into());
            table.rows.iter_mut().zip(finds).for_each(|(row, find)| row.push(source(find).unwrap_or("").into()));
        }
        self.add_metadata(&mut table, finds.iter().map(|find| find.document), &[FILE]);
        table
    }

    fn row(&self, find: &Find, text: &TextIndex) -> Vec<Cell> {
        let document = &self.documents[find.document];
        let own = &self.topics[find.topic];
        let range = trimmed(find.range, text).unwrap_or(find.range);
        let is_whole_document =
            own.catalog.unit() == Unit::Document && find.range == own.catalog.entries()[find.outcome.unit].range;
        vec![
            document.id.as_str().into(),
            document.column(FILE).as_deref().unwrap_or("").into(),
            page_cell(document, range),
            own.tally.topic.name.as_str().into(),
            find.outcome.decision().into(),
            text.slice(range).into(),
            if is_whole_document { "" } else { context(text, range) }.into(),
            find.outcome.codes().join("; ").into(),
            find.outcome.notes().into(),
            find.outcome.reviewers().join("; ").into(),
            time(find.outcome.time()).into(),
            (range.start as usize).into(),
            (range.end as usize).into(),
        ]
    }
}

/// As a PDF viewer labels it. A plain number stays one, so that it sorts.
fn page_cell(document: &Document, range: CharRange) -> Cell {
    let label = document.page_at(range.start).map(|page| document.page_label(page));
    let number = |label: &String| label.parse::<usize>().ok().filter(|number| number.to_string() == *label);
    match label {
        Some(label) if number(&label).is_none() => label.as_str().into(),
        label => label.as_ref().and_then(number).into(),
    }
}
