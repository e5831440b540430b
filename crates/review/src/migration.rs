//! Version 1 marks as events. Their ids follow from their content, so migrating twice adds nothing.

use serde::{Deserialize, Serialize};

use crate::event::{Act, Decision, Event, Extent, Judging, Reached};
use crate::log::Log;
use crate::plan::TopicPlan;
use crate::topic::Topic;
use hare_core::corpus::offsets::CharRange;
use hare_core::ids::{Digest, Id};
use hare_core::scores::set::RELEVANT;

/// One document's marks for one label, as version 1 stored them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OldMarks {
    pub content: Digest,
    label: String,
    relevant: Option<bool>,
    read_at: f64,
    accepted: Vec<CharRange>,
    rejected: Vec<CharRange>,
    complete: bool,
}

/// What a file of marks holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum StoredMarks {
    Events(Vec<Event>),
    /// Those of a project whose documents are open. They are all its own, however its pile has changed.
    Project(Vec<Event>),
    Version1(Vec<OldMarks>),
    /// Topics with no marks, as they are saved for another pile.
    Topics(Vec<TopicPlan>),
}

pub fn marked_texts(events: &[Event]) -> impl Iterator<Item = Digest> {
    events.iter().filter_map(|event| match &event.act {
        Act::Judge(Judging { text, .. }) | Act::KeepApart { text, .. } => Some(*text),
        _ => None,
    })
}

impl StoredMarks {
    pub fn texts(&self) -> Vec<Digest> {
        match self {
            Self::Events(events) | Self::Project(events) => marked_texts(events).collect(),
            Self::Version1(marks) => marks.iter().map(|old| old.content).collect(),
            Self::Topics(_) => Vec::new(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Migrated {
    pub events: Vec<Event>,
    /// Marks under the label "relevant", which every set of several gold labels shared. Only the reader knows
    /// their topic.
    pub ambiguous: Vec<OldMarks>,
}

/// Passes over the marks that `log` has taken in before, under whatever topic.
pub fn migrate(log: &Log, marks: Vec<OldMarks>) -> Migrated {
    let mut migrated = Migrated::default();
    let mut labelled: Vec<Vec<OldMarks>> = Vec::new();
    for old in marks.into_iter().filter(|old| !old.decisions().is_empty()) {
        if log.topic_ids().any(|topic| log.get(old.first_id(topic)).is_some()) {
            continue;
        }
        match labelled.iter_mut().find(|alike| alike[0].label == old.label) {
            Some(alike) => alike.push(old),
            None if old.label == RELEVANT => migrated.ambiguous.push(old),
            None => labelled.push(vec![old]),
        }
    }
    for alike in labelled {
        let topic = Topic::of_labels(log, std::slice::from_ref(&alike[0].label));
        migrated.events.extend(into_topic(log, &alike, &topic));
    }
    migrated
}

/// The events that give `marks` to `topic`, which need not be in the log yet.
pub fn into_topic(log: &Log, marks: &[OldMarks], topic: &Topic) -> Vec<Event> {
    let mut events = Vec::new();
    if !marks.is_empty() && Topic::of(log, topic.id).is_none() {
        let first = Id::derived_from(&format!("{} {}", topic.id, topic.name));
        events.extend(action(topic.id, first, 0, topic.description()));
    }
    for old in marks {
        let judge = |decision| {
            Act::Judge(Judging {
                text: old.content,
                record: None,
                extent: Extent::Document,
                reached: Reached::Unrecorded,
                decision,
            })
        };
        let acts = old.decisions().into_iter().map(judge).collect();
        events.extend(action(topic.id, old.first_id(topic.id), old.read_at as u64, acts));
    }
    events
}

fn action(topic: Id, first: Id, at: u64, acts: Vec<Act>) -> impl Iterator<Item = Event> {
    acts.into_iter().zip(0..).map(move |(act, position)| Event {
        id: Id(first.0.wrapping_add(position)),
        at,
        clock: None,
        reviewer: String::new(),
        topic,
        part_of: (position > 0).then_some(first),
        act,
    })
}

impl OldMarks {
    fn decisions(&self) -> Vec<Decision> {
        let mut decisions: Vec<Decision> = self.rejected.iter().copied().map(Decision::Reject).collect();
        decisions.extend(self.accepted.iter().copied().map(Decision::Accept));
        decisions.extend(self.relevant.map(Decision::Relevant));
        if self.complete {
            decisions.push(Decision::Complete(true));
        }
        decisions
    }

    fn first_id(&self, topic: Id) -> Id {
        let decisions = serde_json::to_string(&self.decisions()).unwrap_or_default();
        Id::derived_from(&format!("{topic} {} {} {} {decisions}", self.content, self.label, self.read_at as u64))
    }
}
