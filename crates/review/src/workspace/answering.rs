//! The two decisions that end the reading of a row: an answer, and none seen.

use hare_core::corpus::offsets::{CharRange, TextIndex};
use hare_core::corpus::tokens::tokenize;

use super::command::{Clock, Declined};
use super::deciding::Deciding;
use super::seat::Seat;
use super::state::Workspace;
use crate::answers::{answer_rows, values_given};
use crate::editing::whole_words;
use crate::event::{Act, Decision, Reached};

impl Deciding<'_> {
    /// Selected words may lie in another passage of the document, which is then the one that answers.
    fn answer(&self, typed: &str, selection: Option<CharRange>, reviewer: &str) -> Vec<Act> {
        let (catalog, text) = (self.reader.catalog(), self.project.text(self.document()));
        let selected = selection.and_then(|range| whole_words(&tokenize(text), range));
        let unit = selected.and_then(|range| catalog.unit_at(self.document(), range.start)).unwrap_or(self.unit);
        let words = selected.map_or(typed, |range| TextIndex::new(text).slice(range));
        let value = words.split_whitespace().collect::<Vec<_>>().join(" ");
        let mut given = values_given(self.project, catalog, self.reader.topic.id, reviewer, self.document());
        let is_new = value != given.remove(&unit).unwrap_or_default();
        // A document has one value, so a new one corrects any other.
        let corrected =
            given.into_keys().filter(|_| !value.is_empty()).map(|own| (own, Decision::Value(String::new())));
        let mut decisions = vec![(unit, Decision::Relevant(true))];
        decisions.extend(corrected);
        decisions.extend(is_new.then_some((unit, Decision::Value(value))));
        let reached = |own: usize| if own == self.unit { self.reached } else { Reached::Browsing };
        decisions
            .into_iter()
            .map(|(own, decision)| catalog.judging(self.project, own, reached(own), decision))
            .collect()
    }

    fn none_seen(&self) -> Result<Vec<Act>, Declined> {
        let rows_by = self.reader.topic.rows_by();
        let mut rows = answer_rows(self.project.documents(), rows_by).into_iter();
        let row = rows.find(|row| row.documents.contains(&self.document())).ok_or(Declined::NothingShown)?;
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
    ) -> Result<(), Declined> {
        let unit = self.decide(seat, clock, |own| Ok((own.answer(typed, selection, &seat.reviewer), own.unit)))?;
        self.move_on(seat, unit);
        Ok(())
    }

    pub(super) fn see_none(&mut self, seat: &mut Seat, clock: Clock) -> Result<(), Declined> {
        let unit = self.decide(seat, clock, |own| Ok((own.none_seen()?, own.unit)))?;
        self.move_on(seat, unit);
        Ok(())
    }
}
