//! Takes in a file of marks, and says truly what that changed.

use std::collections::BTreeSet;

use hare_core::corpus::Document;
use hare_core::corpus::rereading::{HOW_TO_RECOVER, keep_marked_texts};
use hare_core::report::wording::counted;

use super::command::{Clock, Declined, MergeReport};
use super::seat::{Seat, Spot};
use super::state::Workspace;
use crate::event::Event;
use crate::merge::{Conflict, merge};
use crate::migration::{OldMarks, StoredMarks, into_topic, migrate};
use crate::team::name_of;
use crate::topic::Topic;

impl Workspace {
    /// Version 1 marks that name no topic wait for the reader's word.
    fn events_of(&mut self, marks: StoredMarks) -> Vec<Event> {
        let old = match marks {
            StoredMarks::Events(events) | StoredMarks::Project(events) => return events,
            StoredMarks::Topics(_) => return Vec::new(),
            StoredMarks::Version1(old) => migrate(self.project.log(), old),
        };
        for marks in old.ambiguous {
            if !self.old_marks.contains(&marks) {
                self.old_marks.push(marks);
            }
        }
        old.events
    }

    /// Those of the waiting marks that are on these documents, and that no topic has taken.
    pub(super) fn waiting_marks(&self) -> Vec<OldMarks> {
        let is_here = |old: &&OldMarks| !self.project.records().with_text(old.content).is_empty();
        migrate(self.project.log(), self.old_marks.iter().filter(is_here).cloned().collect()).ambiguous
    }

    pub(super) fn adopt_old_marks(&mut self, seat: &Seat, into_seat: bool) {
        let log = self.project.log();
        let topic = self.topic_at(seat).filter(|_| into_seat).unwrap_or_else(|| Topic::of_unlabelled_marks(log));
        self.restore(into_topic(log, &self.waiting_marks(), &topic));
    }

    /// The same documents with each of two files of marks, to compare those unmerged. There may be no documents.
    pub fn side_by_side(mut documents: Vec<Document>, files: [StoredMarks; 2]) -> [Self; 2] {
        keep_marked_texts(&mut documents, &files.iter().flat_map(StoredMarks::texts).collect());
        files.map(|marks| {
            let mut workspace = Self::new(documents.clone());
            let mut events = workspace.events_of(marks);
            let log = workspace.project.log();
            events.extend(into_topic(log, &workspace.old_marks, &Topic::of_unlabelled_marks(log)));
            workspace.restore(events);
            workspace
        })
    }

    /// The living topics as this reviewer sees them.
    fn topics_of(&self, reviewer: &str) -> Vec<Topic> {
        let log = self.project.log();
        Topic::all(log).into_iter().map(|topic| topic.as_read_by(log, reviewer)).collect()
    }

    pub(super) fn merge(
        &mut self,
        seat: &Seat,
        clock: Clock,
        file: &str,
        marks: StoredMarks,
    ) -> Result<MergeReport, Declined> {
        let is_project = matches!(marks, StoredMarks::Project(_));
        let all = self.events_of(marks);
        let named = |events: &[Event]| events.iter().map(|event| event.topic).collect::<BTreeSet<_>>().len();
        let topic_count = named(&all);
        let events = if is_project { all } else { self.project.of_own_topics(all) };
        let left_out = topic_count - named(&events);
        let before = self.topics_of(&seat.reviewer);
        let merged = self.project.change_log(|log| merge(log, events));
        let merged = merged.map_err(|cause| Declined::Damaged(format!("{file}: {cause}")))?;
        for conflict in &merged.conflicts {
            self.restate_if_outranked(*conflict, clock);
        }

        let mut sentences = vec![format!("{file} added {}.", self.decisions_in_words(&merged.added))];
        if merged.known_decisions > 0 {
            sentences.push(format!("Here already: {}.", counted(merged.known_decisions, "decision")));
        }
        let decisions = merged.added.iter().filter_map(Event::judging).filter(|own| own.stands_alone());
        let unplaced = decisions.filter(|own| self.project.records().of(own).is_none()).count();
        if unplaced > 0 {
            sentences.push(format!("Kept, but on no text that is open: {}.", counted(unplaced, "decision")));
        }
        if left_out > 0 {
            sentences.push(format!("Left out, as about other documents: {}.", counted(left_out, "topic")));
        }
        if unplaced + left_out > 0 {
            sentences.push(format!("Marks follow a document's exact text, so {HOW_TO_RECOVER}."));
        }
        for topic in self.topics_of(&seat.reviewer) {
            sentences.extend(before.iter().filter(|old| old.id == topic.id).flat_map(|old| changes(old, &topic)));
        }
        sentences.extend(self.whose(&seat.reviewer, &merged.added));
        let waiting = self.waiting_marks().len();
        if waiting > 0 {
            sentences.push(format!("Marks on {} name no topic. Review asks for it.", counted(waiting, "document")));
        }
        let conflicts = merged.conflicts.iter().filter_map(|conflict| {
            let event = self.project.log().get(conflict.ours)?;
            Some((event.topic, Spot { document: self.project.records().of(event.judging()?)?, offset: conflict.at }))
        });
        Ok(MergeReport { sentences, conflicts: conflicts.collect(), is_idle: merged.added.is_empty() && waiting == 0 })
    }

    /// A decision that only a fast clock has put after another must not stand in its place.
    fn restate_if_outranked(&mut self, conflict: Conflict, clock: Clock) -> Option<()> {
        let log = self.project.log();
        let later = conflict.outranked(log, clock.now)?;
        let (reviewer, topic, act) = (log.reviewer_of(later).to_owned(), later.topic, later.act.clone());
        self.record(&reviewer, clock, topic, vec![act]);
        Some(())
    }

    fn decisions_in_words(&self, events: &[Event]) -> String {
        let log = self.project.log();
        let describe = |topic: Topic| {
            let own = events.iter().filter(|event| log.standing_for(event.topic) == topic.id);
            let count = own.filter_map(Event::judging).filter(|own| own.stands_alone()).count();
            let state = if topic.deleted_by.is_some() { " (deleted: restore it on Start)" } else { "" };
            (count > 0).then(|| format!("{} on “{}”{state}", counted(count, "decision"), topic.name))
        };
        let by_topic: Vec<String> = Topic::all(log).into_iter().filter_map(describe).collect();
        if by_topic.is_empty() { "no decision".to_owned() } else { by_topic.join(", and ") }
    }

    /// Whether the decisions among `events` will be seen as the reader's own.
    fn whose(&self, own: &str, events: &[Event]) -> Option<String> {
        let decisions = events.iter().filter(|event| event.judging().is_some());
        let mut names: BTreeSet<&str> = decisions.map(|event| self.project.log().reviewer_of(event)).collect();
        if names.remove(own) && names.is_empty() {
            let unnamed =
                "They have no reviewer's name, so they count as yours. If not, say so under Reviewers and shares.";
            return own.is_empty().then(|| unnamed.to_owned());
        }
        let others = names.into_iter().map(name_of).collect::<Vec<_>>().join(" and ");
        (!others.is_empty())
            .then(|| format!("Those by {others} are hidden until you say under Results that you are done."))
    }
}

/// What a merge did to a topic itself.
fn changes(old: &Topic, new: &Topic) -> Vec<String> {
    let name = &old.name;
    let told = [
        (old.name != new.name, format!("“{name}” is now named “{}”.", new.name)),
        (old.unit != new.unit, format!("“{name}” is now read by {}.", new.unit)),
        (old.codes != new.codes, format!("The codes of “{name}” are now: {}.", new.codes.join(", "))),
        (old.examples != new.examples, format!("“{name}” now has {}.", counted(new.examples.len(), "example text"))),
        (old.queries != new.queries, format!("The words of “{name}” are now: {}.", new.queries.join("; "))),
        (old.deleted_by.is_none() && new.deleted_by.is_some(), format!("“{name}” was deleted. Restore it on Start.")),
    ];
    told.into_iter().filter(|(has_changed, _)| *has_changed).map(|(_, sentence)| sentence).collect()
}
