//! Starting, changing and returning to a topic.

use hare_core::search::query::Query;

use super::command::{Clock, Declined};
use super::seat::Seat;
use super::state::Workspace;
use crate::aim::RecallTarget;
use crate::event::Act;
use crate::topic::{Topic, codes_in, unused_name};
use hare_core::ids::Id;

pub(super) fn searchable(query: &str) -> Result<&str, Declined> {
    let parsed = Query::checked(query).map_err(|fault| Declined::Malformed(fault.to_string()))?;
    if parsed.is_empty() { Err(Declined::EmptyQuery) } else { Ok(query.trim()) }
}

impl Workspace {
    /// The topic that these documents were last read in.
    pub fn last_topic(&self) -> Option<Topic> {
        Topic::last_used(self.project.log(), self.project.records())
    }

    pub(super) fn take_up(&mut self, seat: &mut Seat, clock: Clock, topic: &Topic) {
        if self.last_topic().is_none_or(|last| last.id != topic.id) {
            self.record_in(&seat.reviewer, clock, topic, vec![Act::TakeUp(self.project.records().id())]);
        }
        let is_of_guide = self.topic_of_guide().is_some_and(|own| own.id == topic.id);
        seat.turn_to((!is_of_guide).then_some(topic.id));
    }

    pub(super) fn switch_to(&mut self, seat: &mut Seat, clock: Clock, id: Id) -> Result<(), Declined> {
        let topic = Topic::of(self.project.log(), id).or(self.topic_of_guide()).ok_or(Declined::NoTopic)?;
        if let Some(deletion) = topic.deleted_by {
            self.record(&seat.reviewer, clock, topic.id, vec![Act::Undo(deletion)]);
        }
        self.take_up(seat, clock, &topic);
        Ok(())
    }

    /// Records the acts that `change` gives for the seat's topic.
    pub(super) fn describe(
        &mut self,
        seat: &Seat,
        clock: Clock,
        change: impl FnOnce(&Self, &Topic) -> Result<Vec<Act>, Declined>,
    ) -> Result<(), Declined> {
        let topic = self.topic_at(seat).ok_or(Declined::NoTopic)?;
        let acts = change(self, &topic)?;
        self.record_in(&seat.reviewer, clock, &topic, acts);
        Ok(())
    }

    pub(super) fn renaming(&self, topic: &Topic, name: &str) -> Result<Vec<Act>, Declined> {
        match Topic::named(self.project.log(), name) {
            _ if name.trim().is_empty() => Err(Declined::Empty),
            Some(other) if other.id != topic.id => Err(Declined::NameTaken),
            _ => Ok(vec![Act::Name(name.trim().to_owned())]),
        }
    }

    pub(super) fn promising(&self, topic: &Topic, recall: RecallTarget) -> Result<Vec<Act>, Declined> {
        if recall < topic.recall && self.project.log().decisions(topic.id).next().is_some() {
            return Err(Declined::TooLateToLower);
        }
        Ok(vec![Act::Promise(recall)])
    }

    /// A living topic as the seat's reviewer reads it, whether or not it is the seat's.
    pub(super) fn topic_named_by(&self, seat: &Seat, id: Id) -> Result<Topic, Declined> {
        let there = Seat { topic: Some(id), ..seat.clone() };
        self.topic_at(&there).filter(|own| own.id == self.project.log().standing_for(id)).ok_or(Declined::NoTopic)
    }

    pub(super) fn requerying(&self, topic: &Topic, query: &str) -> Result<Vec<Act>, Declined> {
        let mut acts: Vec<Act> = topic.queries.iter().cloned().map(Act::DropQuery).collect();
        acts.push(Act::adding_query(searchable(query)?.to_owned()));
        if topic.is_named_after_query() {
            acts.push(Act::Name(Topic::from_query(self.project.log(), query, topic.unit).name));
        }
        Ok(acts)
    }

    pub(super) fn answer_namesakes(&mut self, seat: &Seat, clock: Clock, topics: [Id; 2], are_one: bool) -> Option<()> {
        let log = self.project.log();
        let own = self.topic_at(seat).map(|topic| topic.id);
        let [kept, other] = if Some(topics[1]) == own { [topics[1], topics[0]] } else { topics };
        let [kept, other] = [Topic::of(log, kept)?, Topic::of(log, other)?];
        if !are_one {
            let name = unused_name(log, &other.name);
            self.record(&seat.reviewer, clock, other.id, vec![Act::Name(name)]);
            return Some(());
        }
        let mut listed = kept.codes.clone();
        listed.extend(other.codes.into_iter().filter(|code| !kept.codes.contains(code)));
        let acts = vec![Act::JoinTopic(other.id), Act::Name(kept.name), Act::EditCodes { listed, dropped: Vec::new() }];
        self.record(&seat.reviewer, clock, kept.id, acts);
        Some(())
    }
}

pub(super) fn relabelling(list: &str) -> Result<Vec<Act>, Declined> {
    let labels: Vec<String> = list.split(',').map(str::trim).filter(|own| !own.is_empty()).map(str::to_owned).collect();
    if labels.is_empty() { Err(Declined::Empty) } else { Ok(vec![Act::StandFor(labels)]) }
}

pub(super) fn recoding(topic: &Topic, list: &str) -> Vec<Act> {
    let listed = codes_in(list);
    let dropped = topic.codes.iter().filter(|code| !listed.contains(code)).cloned().collect();
    vec![Act::EditCodes { listed, dropped }]
}
