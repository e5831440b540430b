//! Reading row by row, and the two decisions that end a row: an answer, and none seen.

use hare_core::corpus::offsets::{CharRange, TextIndex};
use hare_core::corpus::tokens::tokenize;
use hare_core::ids::Id;

use super::command::{Clock, Declined};
use super::deciding::Deciding;
use super::seat::{QueueOrder, Seat, Spot};
use super::sitting::Sitting;
use super::state::Workspace;
use crate::answers::{AnswerRow, NoneSeen, RowProgress, RowsRead, answer_rows, least_likely_score, values_given};
use crate::catalog::Catalog;
use crate::editing::whole_words;
use crate::event::{Act, Decision, Event, Queue, Reached};
use crate::project::Project;

impl Sitting {
    pub(super) fn rows_read(&self, project: &Project, reviewer: &str) -> RowsRead {
        let column = self.topic.rows_by();
        let none_seen = NoneSeen::of(project, self.topic.id, |own, _| own == reviewer);
        let is_none_seen = |row: &AnswerRow| {
            let documents = row.documents.iter().copied().filter(|&own| self.scope.holds(own)).collect();
            none_seen.covers(&AnswerRow { name: String::new(), documents }, column)
        };
        let rows = answer_rows(project.documents(), column);
        RowsRead::of(rows, is_none_seen, self.catalog(), &self.verdicts, &self.scope)
    }

    fn unread_by_likelihood(&self) -> Option<Vec<usize>> {
        let mut units = self.in_scope(self.model()?.order());
        units.retain(|&unit| self.verdicts.is_waiting(unit));
        Some(units)
    }

    /// A passage for each row. `None` until the text is indexed.
    pub(super) fn rows_to_read(&self, order: QueueOrder) -> Option<Vec<usize>> {
        let (rows, mut units) = (self.rows.as_ref()?, self.unread_by_likelihood()?);
        if order != QueueOrder::SecondLook {
            let in_hand = self.verdicts.read().rev().find(|(_, own)| !matches!(own.reached, Reached::Aside { .. }));
            return Some(rows.queue(units, self.catalog(), in_hand.map(|(unit, _)| unit)));
        }
        let scores = self.model()?.scores();
        let finds = self.verdicts.read().filter(|(_, verdict)| verdict.relevant).map(|(unit, _)| unit);
        let least = least_likely_score(scores, finds);
        units.retain(|&unit| scores[unit] > least);
        Some(rows.second_look(units, self.catalog()))
    }

    pub(super) fn row_progress(&self, unit: usize) -> Option<RowProgress> {
        Some(self.rows.as_ref()?.progress_with(self.catalog().entries()[unit].document))
    }

    /// Whether the unit's row has its answer.
    pub(super) fn is_answered(&self, unit: usize) -> bool {
        matches!(self.row_progress(unit), Some(RowProgress::Found(_)))
    }

    /// Whether one line of the list stands for both.
    pub(super) fn are_listed_as_one(&self, first: usize, second: usize) -> bool {
        let is_by_row = self.order.as_ref().is_some_and(|order| order.queue == Some(Queue::Answers));
        let row = |unit: usize| Some(self.rows.as_ref()?.index_of(self.catalog().entries()[unit].document));
        first == second || (is_by_row && row(first) == row(second))
    }

    /// The likeliest unread passage of the unit's row, if that is still to be read or is read on in for more.
    pub(super) fn next_in_row(&self, unit: usize) -> Option<usize> {
        self.row_progress(unit).filter(|own| matches!(own, RowProgress::Open | RowProgress::Found(_)))?;
        self.unread_by_likelihood()?.into_iter().find(|&own| self.are_listed_as_one(own, unit))
    }
}

/// Gives a unit its value. A document has one, so a new one corrects any other.
fn valuing(
    project: &Project,
    catalog: &Catalog,
    topic: Id,
    reviewer: &str,
    unit: usize,
    words: &str,
) -> Vec<(usize, Decision)> {
    let value = words.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut given = values_given(project, catalog, topic, reviewer, catalog.entries()[unit].document);
    let is_new = value != given.remove(&unit).unwrap_or_default();
    let corrected = given.into_keys().filter(|_| !value.is_empty()).map(|own| (own, Decision::Value(String::new())));
    let own = is_new.then(|| (unit, Decision::Value(value.clone())));
    own.into_iter().chain(corrected).collect()
}

impl Deciding<'_> {
    /// Selected words may lie in another passage of the document, which is then the one that answers.
    fn answer(&self, typed: &str, selection: Option<CharRange>, reviewer: &str) -> Vec<Act> {
        let (catalog, text) = (self.reader.catalog(), self.project.text(self.document()));
        let selected = selection.and_then(|range| whole_words(&tokenize(text), range));
        let unit = selected.and_then(|range| catalog.unit_at(self.document(), range.start)).unwrap_or(self.unit);
        let words = selected.map_or(typed, |range| TextIndex::new(text).slice(range));
        let mut decisions = vec![(unit, Decision::Relevant(true))];
        decisions.extend(valuing(self.project, catalog, self.reader.topic.id, reviewer, unit, words));
        let reached = |own: usize| if own == self.unit { self.reached } else { Reached::Browsing };
        decisions
            .into_iter()
            .map(|(own, decision)| catalog.judging(self.project, own, reached(own), decision))
            .collect()
    }

    fn none_seen(&self) -> Result<Vec<Act>, Declined> {
        let rows_by = self.reader.topic.rows_by();
        let row = self.reader.rows.as_ref().ok_or(Declined::NothingShown)?.row_with(self.document());
        let units = row.documents.iter().flat_map(|&document| self.reader.catalog().units_of(document));
        let others = units.filter(|&unit| unit != self.unit).filter_map(|unit| self.reader.verdicts.verdict(unit));
        if others.clone().any(|verdict| verdict.relevant) {
            return Err(Declined::Answered);
        }
        // It is not said of documents that a filter or a share kept from the reader.
        let documents = row.documents.iter().filter(|&&own| own == self.document() || self.reader.scope.holds(own));
        let (read, documents) = (others.count() + 1, documents.count());
        let said = Decision::NoneSeen { read, rows_by: rows_by.map(str::to_owned), documents };
        Ok([Decision::Relevant(false), said].map(|decision| self.act(self.unit, decision)).into())
    }
}

impl Workspace {
    pub(super) fn answer(
        &mut self,
        seat: &mut Seat,
        clock: Clock,
        typed: &str,
        selection: Option<CharRange>,
        stays: bool,
    ) -> Result<(), Declined> {
        let unit = self.decide(seat, clock, |own| Ok((own.answer(typed, selection, &seat.reviewer), own.unit)))?;
        if stays {
            self.read_on_in_row(seat, unit)
        } else {
            self.move_on(seat, unit)
        };
        Ok(())
    }

    pub(super) fn correct_value(
        &mut self,
        seat: &Seat,
        clock: Clock,
        topic: Id,
        spot: Spot,
        typed: &str,
    ) -> Result<(), Declined> {
        let topic = self.topic_named_by(seat, topic)?;
        let catalog = self.catalog(topic.unit);
        let unit = catalog.unit_at(spot.document, spot.offset).ok_or(Declined::NothingShown)?;
        let act = |(own, decision)| catalog.judging(&self.project, own, Reached::Browsing, decision);
        let acts: Vec<Act> =
            valuing(&self.project, &catalog, topic.id, &seat.reviewer, unit, typed).into_iter().map(act).collect();
        if !acts.is_empty() {
            self.record_in(&seat.reviewer, clock, &topic, acts);
        }
        Ok(())
    }

    pub(super) fn read_on_in_row(&mut self, seat: &mut Seat, unit: usize) -> Option<()> {
        let (reader, _) = self.reader(seat)?;
        let Some(next) = reader.next_in_row(unit) else { return self.move_on(seat, unit) };
        seat.spot = Some(reader.spot_of(next));
        Some(())
    }

    /// A second press must not be a second decision, which one undo would leave standing.
    pub(super) fn confirm(&mut self, seat: &Seat, clock: Clock, topic: Id, spot: Spot) -> Result<(), Declined> {
        let is_own = |event: &&Event| self.project.log().reviewer_of(event) == seat.reviewer;
        let last = self.project.own_decisions(topic, spot.document).filter(is_own).last().and_then(Event::judging);
        if last.is_some_and(|own| own.extent.range().start == spot.offset && own.decision == Decision::Relevant(true)) {
            return Err(Declined::Answered);
        }
        self.decide_at(seat, clock, topic, spot, Decision::Relevant(true))
    }

    pub(super) fn see_none(&mut self, seat: &mut Seat, clock: Clock) -> Result<(), Declined> {
        let unit = self.decide(seat, clock, |own| Ok((own.none_seen()?, own.unit)))?;
        self.move_on(seat, unit);
        Ok(())
    }
}
