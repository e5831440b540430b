//! Marking text for another topic than the one that is being read.

use hare_core::corpus::tokens::tokenize;
use hare_core::ids::Id;

use super::command::{Clock, Declined, Pointer};
use super::deciding::pointed_at;
use super::seat::Seat;
use super::state::Workspace;
use crate::event::{Decision, Event, Judging, Reached};
use crate::log::Log;

/// The action that undo or redo reverses for a reader of `topic`: one of its own, or one made aside from it.
pub(super) fn to_reverse<'a>(
    log: &'a Log,
    topic: Id,
    reviewer: &str,
    is_undo: bool,
    is_open: impl Fn(&Judging) -> bool,
) -> Option<&'a Event> {
    let is_aside = |own: &Judging| matches!(own.reached, Reached::Aside { from } if log.standing_for(from) == topic);
    let counts = |of: Id, own: &Judging| (of == topic || is_aside(own)) && is_open(own);
    let last = log.topic_ids().filter_map(|of| log.to_undo(of, reviewer, |own| counts(of, own)));
    let last = last.max_by_key(|event| event.moment());
    if is_undo {
        return last;
    }
    let undone = log.topic_ids().filter_map(|of| log.to_redo(of, reviewer, |own| counts(of, own)));
    let is_next = |event: &&Event| log.standing_for(event.topic) == topic || last.is_none_or(|own| own.at < event.at);
    undone.filter(is_next).min_by_key(|event| event.moment())
}

impl Workspace {
    /// With nothing pointed at, the unit on screen is meant. The reader's place stays as it is.
    pub(super) fn mark_for(&mut self, seat: &Seat, clock: Clock, other: Id, at: &Pointer) -> Result<(), Declined> {
        let other = self.topic_named_by(seat, other)?;
        let (catalog, stage) = (self.catalog(other.unit), self.stage_of(&other));
        let (reader, project) = self.reader(seat).ok_or(Declined::NoTopic)?;
        let shown = reader.catalog().entries()[reader.unit_at(project, seat.spot).ok_or(Declined::NothingShown)?];
        if stage.is_some_and(|members| !members[shown.document]) {
            return Err(Declined::OutsideStage(other.name));
        }
        let range = pointed_at(&tokenize(project.text(shown.document)), at).unwrap_or(shown.range);
        let reached = Reached::Aside { from: reader.topic.id };
        let touched: Vec<usize> =
            catalog.units_of(shown.document).filter(|&unit| catalog.entries()[unit].range.overlaps(range)).collect();
        let accepted = (*touched.first().ok_or(Declined::PointFirst)?, Decision::Accept(range));
        let decisions = [accepted].into_iter().chain(touched.iter().map(|&unit| (unit, Decision::Relevant(true))));
        let acts = decisions.map(|(unit, decision)| catalog.judging(project, unit, reached, decision)).collect();
        self.record_in(&seat.reviewer, clock, &other, acts);
        Ok(())
    }
}
