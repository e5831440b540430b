//! The grid: for each document or group and each topic, a state, a value, a quote and its place.

use std::collections::{BTreeMap, BTreeSet};

use hare_core::corpus::metadata::value_key;
use hare_core::passages::Unit;
use hare_core::report::table::{Cell, Table};
use hare_core::report::wording::counted;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumMessage, VariantArray};

use super::quotation::{answering_part, quotation};
use super::{Results, TopicResults, unused};
use crate::answers::{AnswerRow, NoneSeen, answer_rows};
use crate::ranges::within;
use crate::team::{Status, TeamVerdict, name_of};

/// Each variant's comment is what the workbook's key says of it.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, EnumMessage, VariantArray, Serialize, Deserialize,
)]
pub enum AnswerState {
    /// A reviewer read the quoted passage, and said that it answers the question.
    #[strum(to_string = "found")]
    Found,
    /// Reviewers disagree on the quoted passage or on the value, and have not settled it.
    #[strum(to_string = "conflict")]
    Conflict,
    /// A reviewer could not decide on the quoted passage, and nothing else was found.
    #[strum(to_string = "unsure")]
    Unsure,
    /// A reviewer read the likeliest passages, and saw no answer. The rest of the text was not read.
    #[strum(to_string = "none seen")]
    NoneSeen,
    /// All of the text was read, and it holds no answer.
    #[strum(to_string = "none, read to the end")]
    ReadToEnd,
    /// Some passages were read with no answer, and the reviewer has not finished.
    #[strum(to_string = "partly read")]
    PartlyRead,
    /// Nobody has read any of it for this question.
    #[strum(to_string = "not read")]
    NotRead,
    /// This question is asked only of what another has found, and that has not found this.
    #[strum(to_string = "not asked")]
    NotAsked,
    /// The file was opened, but it has no text to read.
    #[strum(to_string = "no text")]
    NoText,
    /// The file could not be opened, so nothing is known of it.
    #[strum(to_string = "could not be read")]
    Unreadable,
}

impl AnswerState {
    /// Whether there is anything to read for it.
    pub fn is_owed(self) -> bool {
        !matches!(self, Self::NotAsked | Self::NoText | Self::Unreadable)
    }

    pub fn is_settled(self) -> bool {
        matches!(self, Self::Found | Self::NoneSeen | Self::ReadToEnd)
    }
}

/// What people decided. It never holds a suggestion.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RowAnswer {
    pub state: AnswerState,
    pub value: String,
    pub quote: String,
    /// Of the quote, or else how much was read.
    pub place: String,
    /// What reviewers wrote on any passage of the row.
    pub note: String,
    /// The unit that was quoted, or else the last that was read.
    pub unit: Option<usize>,
}

impl RowAnswer {
    fn bare(state: AnswerState, place: String, unit: Option<usize>) -> Self {
        Self { state, value: String::new(), quote: String::new(), place, note: String::new(), unit }
    }
}

/// The cell's value, which is in conflict where reviewers give different ones, even from different passages.
fn valued(state: AnswerState, outcomes: &[&TeamVerdict]) -> (AnswerState, String) {
    let mut by_reviewer: BTreeMap<&str, BTreeMap<String, &str>> = BTreeMap::new();
    for opinion in outcomes.iter().flat_map(|outcome| &outcome.opinions) {
        if let Some(value) = opinion.value.as_deref().filter(|_| opinion.counts || state == AnswerState::Conflict) {
            by_reviewer.entry(name_of(&opinion.reviewer)).or_default().insert(value_key(value), value);
        }
    }
    let listed = |values: &BTreeMap<String, &str>| values.values().copied().collect::<Vec<_>>().join("; ");
    let first = by_reviewer.values().next();
    let are_alike = by_reviewer.values().all(|own| first.is_some_and(|first| own.keys().eq(first.keys())));
    if state == AnswerState::Conflict || !are_alike {
        let signed = by_reviewer.iter().map(|(name, values)| format!("{name}: {}", listed(values)));
        return (AnswerState::Conflict, signed.collect::<Vec<_>>().join(" / "));
    }
    let codes: BTreeSet<&str> = outcomes.iter().flat_map(|outcome| outcome.codes()).collect();
    let codes = codes.into_iter().filter(|_| state == AnswerState::Found).map(str::to_owned);
    (state, first.map(listed).into_iter().chain(codes).collect::<Vec<_>>().join("; "))
}

impl Results<'_> {
    pub fn seeks_answers(&self) -> bool {
        self.topics.iter().any(|own| own.tally.topic.seeks_answers())
    }

    /// The column that was asked for, or else the one that the topics were read by.
    pub fn answers_by<'a>(&'a self, chosen: Option<&'a str>) -> Option<&'a str> {
        chosen.or_else(|| self.topics.iter().find_map(|own| own.tally.topic.rows_by()))
    }

    fn quoting(&self, own: &TopicResults, state: AnswerState, outcomes: &[&TeamVerdict], is_group: bool) -> RowAnswer {
        let has_value = |outcome: &&&TeamVerdict| outcome.opinions.iter().any(|own| own.counts && own.value.is_some());
        let unit = outcomes.iter().find(has_value).unwrap_or(&outcomes[0]).unit;
        let marks = own.tally.marks[own.catalog.entries()[unit].document].as_ref();
        let range = own.catalog.entries()[unit].range;
        let mut spans = marks.map(|marks| within(&marks.findings.spans, range)).unwrap_or_default();
        let (state, value) = valued(state, outcomes);
        // What a reviewer picked out stands as it is.
        if own.tally.topic.seeks_answers() && spans == [range] {
            spans = Vec::from_iter(answering_part(self.project, &own.catalog, unit, &value));
        }
        let (quote, mut place) = quotation(self.project, &own.catalog, unit, &spans, is_group);
        if outcomes.len() > 1 {
            place.push_str(&format!("; {}", counted(outcomes.len() - 1, "more passage")));
        }
        RowAnswer { state, value, quote, place, note: String::new(), unit: Some(unit) }
    }

    fn answer(&self, own: &TopicResults, row: &AnswerRow, column: Option<&str>, none_seen: &NoneSeen) -> RowAnswer {
        let outcomes = row.documents.iter().flat_map(|&document| own.tally.outcomes_of(document));
        let notes: Vec<String> = outcomes.map(TeamVerdict::notes).filter(|note| !note.is_empty()).collect();
        RowAnswer { note: notes.join("\n"), ..self.decided(own, row, column, none_seen) }
    }

    fn decided(&self, own: &TopicResults, row: &AnswerRow, column: Option<&str>, none_seen: &NoneSeen) -> RowAnswer {
        let documents: Vec<usize> = row.documents.iter().copied().filter(|&document| own.holds(document)).collect();
        if documents.is_empty() {
            return RowAnswer::bare(AnswerState::NotAsked, String::new(), None);
        }
        let row = &AnswerRow { name: String::new(), documents };
        let outcomes = || row.documents.iter().flat_map(|&document| own.tally.outcomes_of(document));
        let with = |status| outcomes().filter(|outcome| outcome.status == status).collect::<Vec<_>>();
        let telling = [
            (Status::Relevant, AnswerState::Found),
            (Status::Conflict, AnswerState::Conflict),
            (Status::Unsure, AnswerState::Unsure),
        ];
        if let Some((status, state)) = telling.into_iter().find(|&(status, _)| !with(status).is_empty()) {
            return self.quoting(own, state, &with(status), column.is_some());
        }
        let units: usize = row.documents.iter().map(|&document| own.catalog.units_of(document).len()).sum();
        let read = with(Status::NotRelevant);
        let state = match read.len() {
            _ if units == 0 => return RowAnswer::bare(AnswerState::NoText, String::new(), None),
            0 => return RowAnswer::bare(AnswerState::NotRead, String::new(), None),
            all if all == units => AnswerState::ReadToEnd,
            _ if none_seen.covers(row, column) => AnswerState::NoneSeen,
            _ => AnswerState::PartlyRead,
        };
        let noun = if own.catalog.unit() == Unit::Passage { "passage" } else { "document" };
        let last = read.iter().max_by_key(|outcome| outcome.read_at).map(|outcome| outcome.unit);
        let is_screened = own.catalog.unit() == Unit::Document;
        let reasons: BTreeSet<&str> = read.iter().filter(|_| is_screened).flat_map(|outcome| outcome.codes()).collect();
        let place = format!("{} of {} read", read.len(), counted(units, noun));
        RowAnswer { value: Vec::from_iter(reasons).join("; "), ..RowAnswer::bare(state, place, last) }
    }

    /// How many of one topic's rows are in each state.
    pub fn answer_counts(&self, own: &TopicResults) -> Vec<(AnswerState, usize)> {
        let (column, none_seen) = (own.tally.topic.rows_by(), own.none_seen(self.project));
        let mut counts = BTreeMap::new();
        for row in answer_rows(self.documents, column) {
            *counts.entry(self.answer(own, &row, column, &none_seen).state).or_default() += 1;
        }
        counts.into_iter().collect()
    }

    /// Each row, with an answer for each topic. The files that could not be read come last.
    pub fn answers(&self, column: Option<&str>) -> Vec<(AnswerRow, Vec<RowAnswer>)> {
        let none_seen: Vec<NoneSeen> = self.topics.iter().map(|own| own.none_seen(self.project)).collect();
        let mut grid = Vec::new();
        for row in answer_rows(self.documents, column) {
            let topics = self.topics.iter().zip(&none_seen);
            let answers = topics.map(|(own, none_seen)| self.answer(own, &row, column, none_seen)).collect();
            grid.push((row, answers));
        }
        for file in self.project.files.iter().filter(|file| !file.is_read) {
            let answers = vec![RowAnswer::bare(AnswerState::Unreadable, file.note.clone(), None); self.topics.len()];
            grid.push((AnswerRow { name: file.path.clone(), documents: Vec::new() }, answers));
        }
        grid
    }

    pub(super) fn answers_table(&self, group_by: Option<&str>) -> Table {
        let column = self.answers_by(group_by);
        let mut table = Table::new([column.unwrap_or("document")]);
        let grid = self.answers(column);
        let has_notes = |topic: usize| grid.iter().any(|(_, answers)| !answers[topic].note.is_empty());
        let widths: Vec<usize> = (0..self.topics.len()).map(|topic| 4 + usize::from(has_notes(topic))).collect();
        for (own, &width) in self.topics.iter().zip(&widths) {
            for suffix in &["", ": value", ": quote", ": place", ": note"][..width] {
                table.header.push(unused(&format!("{}{suffix}", own.tally.topic.name), &table.header));
            }
        }
        for (row, answers) in grid {
            let texts = |(own, &width): (RowAnswer, &usize)| {
                [own.state.to_string(), own.value, own.quote, own.place, own.note].into_iter().take(width)
            };
            let texts = answers.into_iter().zip(&widths).flat_map(texts);
            table.rows.push([row.name].into_iter().chain(texts).map(Cell::from).collect());
        }
        table
    }
}

pub(crate) fn key_table() -> Table {
    let row = |state: &AnswerState| vec![state.to_string().into(), state.get_documentation().unwrap_or("").into()];
    Table::new(["state", "what it means"]).with_rows(AnswerState::VARIANTS.iter().map(row))
}
