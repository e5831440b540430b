//! The list beside the text. It may be as long as the pile, so it is handed out a window at a time.

use std::collections::BTreeSet;

use hare_core::corpus::offsets::{CharRange, TextIndex, chars_from_bytes};
use hare_core::passages::Unit;
use hare_core::report::table::{Cell, Table};
use hare_core::search::query::Query;
use serde::{Deserialize, Serialize};

use super::seat::{Seat, Spot};
use super::sitting::Sitting;
use super::state::Workspace;
use crate::answers::{RowProgress, values_given};
use crate::catalog::Entry;
use crate::event::Queue;
use crate::guide::Heading;
use crate::learner::{Model, is_plain};
use crate::project::Project;

/// How far ahead the learner's queue is listed.
const UPCOMING: usize = 100;
const WINDOW_ROWS: usize = 120;
/// How many lines ahead start at the sentence that answers. Each key waits for them.
const LINES_WITH_SENTENCES: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RowState {
    Unread,
    Unsure,
    Judged(bool),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum QueueRow {
    Heading(Heading),
    /// With the first word that a search found in it.
    Unit {
        document: usize,
        range: CharRange,
        state: RowState,
        matched: Option<CharRange>,
    },
    /// A document or a group that is owed an answer, with the passage that gave it or is likeliest to.
    Answer {
        name: String,
        document: usize,
        range: CharRange,
        key_sentence: Option<CharRange>,
        outcome: Option<RowOutcome>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum RowOutcome {
    /// With the value, which may be empty.
    Found(String),
    Without,
    Unsure,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct QueueWindow {
    /// Of the whole list.
    pub length: usize,
    /// Where the unit on screen is in it.
    pub chosen: Option<usize>,
    pub start: usize,
    pub rows: Vec<QueueRow>,
}

impl Sitting {
    pub(super) fn state_of(&self, unit: usize) -> RowState {
        match self.verdicts.verdict(unit) {
            Some(verdict) => RowState::Judged(verdict.relevant),
            None if self.verdicts.is_unsure(unit) => RowState::Unsure,
            None => RowState::Unread,
        }
    }

    /// Whether the learner has nothing to go on: no verdict, no guide, no vectors, and no unit that holds the words.
    pub(super) fn is_blind(&self) -> bool {
        let Some(pile) = &self.around.pile else { return false };
        self.order.as_ref().is_some_and(|order| matches!(order.queue, Some(Queue::Learner | Queue::Answers)))
            && self.verdicts.own_count() == 0
            && self.around.guide.is_none()
            && self.topic.examples.iter().all(|example| !example.relevant)
            && !(self.model().and_then(Model::encoder).is_some()
                && self.topic.queries.iter().any(|query| is_plain(query)))
            && self.topic.queries.iter().all(|query| !pile.has_match(&Query::parse(query)))
    }

    /// For the learner: what has been read or set aside, and then what it would read next.
    pub(super) fn listed(&self) -> Vec<usize> {
        let Some(order) = &self.order else { return Vec::new() };
        if !matches!(order.queue, Some(Queue::Learner | Queue::Answers)) {
            return order.units.clone();
        }
        if let Some(rows) = &self.rows {
            let mut units = rows.closed();
            // A second look lists the rows that it is at among those to come.
            units.retain(|&closed| {
                rows.counts.open > 0 || !order.units.iter().any(|&own| self.are_listed_as_one(own, closed))
            });
            if !self.is_blind() {
                units.extend(&order.units);
            }
            return units;
        }
        let mut units: Vec<usize> = self.verdicts.read_in(self.catalog(), &self.scope).map(|(unit, _)| unit).collect();
        units.extend(self.verdicts.unsure_in(self.catalog(), &self.scope));
        let waiting = order.units.iter().filter(|&&unit| self.verdicts.is_waiting(unit));
        units.extend(waiting.take(if self.is_blind() { 0 } else { UPCOMING }));
        units
    }

    /// What `find` finds in a unit's text, as offsets in its document.
    pub(super) fn found_in(
        &self,
        project: &Project,
        unit: usize,
        find: impl Fn(&str) -> Vec<CharRange>,
    ) -> Vec<CharRange> {
        let entry = self.catalog().entries()[unit];
        let found = find(TextIndex::new(project.text(entry.document)).slice(entry.range));
        found
            .into_iter()
            .map(|own| CharRange::new(entry.range.start + own.start, entry.range.start + own.end))
            .collect()
    }

    /// The search's words in a unit that it lists.
    pub(super) fn matches(&self, project: &Project, seat: &Seat, unit: usize) -> Option<Vec<CharRange>> {
        let pile = self.around.pile.as_ref()?;
        self.order.as_ref().filter(|order| order.queue.is_none() && order.units.contains(&unit))?;
        Some(self.found_in(project, unit, |text| pile.matches_in(&Query::parse(&seat.search), text)))
    }

    pub(super) fn key_sentence(&self, project: &Project, unit: usize) -> Option<CharRange> {
        let model = self.model()?;
        self.found_in(project, unit, |text| chars_from_bytes(text, model.key_sentence(text).as_slice())).pop()
    }

    fn answer_line(&self, project: &Project, seat: &Seat, unit: usize, is_near: bool) -> Option<QueueRow> {
        self.order.as_ref().filter(|order| order.queue == Some(Queue::Answers))?;
        let Entry { document, range, .. } = self.catalog().entries()[unit];
        let outcome = match self.row_progress(unit)? {
            RowProgress::Found(_) => {
                let values = values_given(project, self.catalog(), self.topic.id, &seat.reviewer, document);
                Some(RowOutcome::Found(values.into_values().next().unwrap_or_default()))
            }
            RowProgress::Without(last) if last == unit => Some(RowOutcome::Without),
            RowProgress::Unsure(_) => Some(RowOutcome::Unsure),
            _ => None,
        };
        let key_sentence = (is_near && outcome.is_none()).then(|| self.key_sentence(project, unit)).flatten();
        Some(QueueRow::Answer {
            name: self.rows.as_ref()?.row_with(document).name.clone(),
            document,
            range,
            key_sentence,
            outcome,
        })
    }

    /// The rows around `middle`, or else around the seat's unit.
    pub(super) fn window(&self, project: &Project, seat: &Seat, middle: Option<usize>) -> QueueWindow {
        let units = self.listed();
        let headings = self.order.as_ref().map_or(&[][..], |order| &order.headings);
        let row_of = |position: usize| position + headings.partition_point(|(before, _)| *before <= position);
        let shown = self.unit_at(project, seat.spot);
        let chosen =
            shown.and_then(|shown| units.iter().rposition(|&unit| self.are_listed_as_one(unit, shown))).map(row_of);
        let length = units.len() + headings.len();
        let start = middle.or(chosen).unwrap_or(0).saturating_sub(WINDOW_ROWS / 2);
        let heading_rows: Vec<usize> = headings.iter().enumerate().map(|(index, (before, _))| index + before).collect();
        let row = |index: usize| match heading_rows.binary_search(&index) {
            Ok(heading) => QueueRow::Heading(headings[heading].1.clone()),
            Err(passed) => {
                let unit = units[index - passed];
                let entry = self.catalog().entries()[unit];
                let is_near = index < middle.or(chosen).unwrap_or(0) + LINES_WITH_SENTENCES;
                self.answer_line(project, seat, unit, is_near).unwrap_or_else(|| {
                    let matched = self.matches(project, seat, unit).and_then(|words| words.first().copied());
                    QueueRow::Unit { document: entry.document, range: entry.range, state: self.state_of(unit), matched }
                })
            }
        };
        QueueWindow { length, chosen, start, rows: (start..length.min(start + WINDOW_ROWS)).map(row).collect() }
    }
}

impl Workspace {
    pub fn window(&mut self, seat: &Seat, middle: usize) -> QueueWindow {
        self.reader(seat).map(|(reader, project)| reader.window(project, seat, Some(middle))).unwrap_or_default()
    }

    /// So many places along the list, read or not.
    pub(super) fn turned(&mut self, seat: &Seat, by: isize) -> Option<Spot> {
        let (reader, project) = self.reader(seat)?;
        let (units, shown) = (reader.listed(), reader.unit_at(project, seat.spot)?);
        let next = match units.iter().position(|&unit| reader.are_listed_as_one(unit, shown)) {
            Some(position) => *units.get(position.checked_add_signed(by)?)?,
            None => reader.head()?,
        };
        Some(reader.spot_of(next))
    }

    /// Each listed unit with its verdict and its document's metadata. Gold is hidden from a reader, so it is left out.
    pub fn queue_table(&mut self, seat: &Seat) -> Table {
        let Some((reader, project)) = self.reader(seat) else { return Table::default() };
        let columns: BTreeSet<&str> = project.documents().iter().flat_map(|document| document.column_names()).collect();
        let has_offsets = reader.topic.unit == Unit::Passage;
        let own: &[&str] =
            if has_offsets { &["rank", "id", "start", "end", "verdict"] } else { &["rank", "id", "verdict"] };
        let heading = |name: &&str| if own.contains(name) { format!("meta.{name}") } else { name.to_string() };
        let mut table = Table::new(own.iter().map(|name| name.to_string()).chain(columns.iter().map(heading)));
        for (rank, unit) in (1_usize..).zip(reader.listed()) {
            let entry = reader.catalog().entries()[unit];
            let document = &project.documents()[entry.document];
            let mut row: Vec<Cell> = vec![rank.into(), document.id.as_str().into()];
            if has_offsets {
                row.extend([entry.range.start, entry.range.end].map(|offset| Cell::from(offset as usize)));
            }
            row.push(Cell::from(match reader.state_of(unit) {
                RowState::Judged(true) => "relevant",
                RowState::Judged(false) => "not relevant",
                RowState::Unsure => "unsure",
                RowState::Unread => "not read",
            }));
            row.extend(columns.iter().map(|name| document.column(name).as_deref().unwrap_or("").into()));
            table.rows.push(row);
        }
        table
    }
}
