//! Who reads, which part they take on, and how they settle what they disagree on.

use super::command::{Clock, Declined};
use super::seat::{Seat, Spot};
use super::state::Workspace;
use crate::event::{Act, Decision, Portion, Reached};
use crate::log::EVERY_TOPIC;
use crate::portion::{self, Dealer};
use crate::topic::Topic;
use hare_core::ids::Id;

impl Workspace {
    /// Those with decisions in any topic.
    pub(super) fn all_reviewers(&self) -> Vec<&str> {
        let log = self.project.log();
        log.topic_ids().flat_map(|topic| log.reviewers(topic)).collect()
    }

    /// Puts the seat's name to all that was done as `earlier`.
    pub(super) fn sign(&mut self, seat: &Seat, clock: Clock, earlier: &str) {
        for (topic, act) in self.project.log().signings_of(earlier) {
            self.record(&seat.reviewer, clock, topic, vec![act]);
        }
    }

    pub(super) fn take_name(
        &mut self,
        seat: &mut Seat,
        clock: Clock,
        typed: &str,
        keeps: bool,
    ) -> Result<(), Declined> {
        let typed = Some(typed.trim()).filter(|name| !name.is_empty()).ok_or(Declined::NoName)?;
        let reviewers = self.all_reviewers();
        // A name that is in use keeps its spelling.
        let in_use =
            reviewers.iter().find(|known| known.to_lowercase() == typed.to_lowercase()).map(|own| own.to_string());
        let has_verdicts = reviewers.contains(&seat.reviewer.as_str());
        if has_verdicts && keeps {
            if let Some(other) = in_use.filter(|other| *other != seat.reviewer) {
                return Err(Declined::NameInUse(other));
            }
            let earlier = std::mem::replace(&mut seat.reviewer, typed.to_owned());
            self.sign(seat, clock, &earlier);
            return Ok(());
        }
        let is_first_name = !has_verdicts && seat.reviewer.is_empty() && in_use.is_none();
        let portion = self.topic_at(seat).map(|topic| portion::present(self.project.log(), topic.id, &seat.reviewer));
        seat.reviewer = in_use.unwrap_or_else(|| typed.to_owned());
        seat.spot = None;
        // Whoever chose a share before giving their name still means to read it.
        match portion.filter(|&portion| is_first_name && portion != Portion::All) {
            Some(portion) => self.describe(seat, clock, |_, _| Ok(vec![Act::Take(portion)])),
            None => Ok(()),
        }
    }

    /// Records the draws that the seat's portion rests on, where the log lacks them.
    pub(super) fn record_draws(&mut self, seat: &Seat, clock: Clock) {
        let Some(topic) = self.topic_at(seat) else { return };
        let portion = portion::present(self.project.log(), topic.id, &seat.reviewer);
        if portion != Portion::All {
            let catalog = &self.catalog(topic.unit);
            let dealer = Dealer { project: &self.project, catalog, topic: topic.id, reviewer: &seat.reviewer };
            let draws = dealer.unrecorded(portion);
            self.record(&seat.reviewer, clock, topic.id, draws);
        }
    }

    /// Whether others have verdicts in the topic that this reviewer should not see yet. Whoever has settled a conflict
    /// has seen them.
    pub(super) fn hides_colleagues(&self, topic: Id, reviewer: &str) -> bool {
        let log = self.project.log();
        let own = log.descriptions(topic).filter(|event| log.reviewer_of(event) == reviewer);
        let said =
            own.filter_map(|event| if let Act::Finish(is_done) = event.act { Some(is_done) } else { None }).last();
        let has_settled =
            || log.decisions(topic).any(|event| event.is_settling() && log.reviewer_of(event) == reviewer);
        !said.unwrap_or_else(has_settled) && log.reviewers(topic).iter().any(|name| *name != reviewer)
    }

    pub(super) fn settle(&mut self, seat: &Seat, clock: Clock, topic: Id, spot: Spot, favoured: Id) -> Option<()> {
        let log = self.project.log();
        let catalog = self.catalog(Topic::of(log, topic)?.as_read_by(log, &seat.reviewer).unit);
        let unit = catalog.unit_at(spot.document, spot.offset)?;
        let act = catalog.judging(&self.project, unit, Reached::Browsing, Decision::Settle(favoured));
        self.record(&seat.reviewer, clock, topic, vec![act]);
        Some(())
    }

    /// Parting takes the second document from all that it was folded with.
    pub(super) fn pair(
        &mut self,
        seat: &Seat,
        clock: Clock,
        documents: [usize; 2],
        is_joined: bool,
    ) -> Result<(), Declined> {
        let [first, second] = documents;
        if first == second || first.max(second) >= self.project.documents().len() {
            return Err(Declined::NoPair);
        }
        let (records, duplicates) = (self.project.records(), self.project.duplicates());
        let mut others = vec![first];
        others.extend(duplicates.folded_with(first).filter(|&other| other != second && !is_joined));
        let act = |other: usize| Act::Pair {
            records: [other, second].map(|own| (records.digests()[own], records.key(own))),
            is_joined,
        };
        let acts = others.into_iter().map(act).collect();
        self.record(&seat.reviewer, clock, EVERY_TOPIC, acts);
        Ok(())
    }
}
