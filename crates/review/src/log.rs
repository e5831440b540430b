//! Every event of every topic. Events are only ever added, and their order of arrival changes nothing.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use fastrand::Rng;

use crate::event::{Act, Event, Judging};
use hare_core::ids::{Digest, Id};

#[derive(Clone, Debug, Default)]
pub struct Log {
    /// In order of arrival. The indices below point here.
    events: Vec<Event>,
    by_id: HashMap<Id, usize>,
    topics: BTreeMap<Id, TopicEvents>,
    /// For each action that was ever undone, its latest undo or redo.
    reversals: HashMap<Id, usize>,
    /// For each event that was ever signed, its latest signing.
    signings: HashMap<Id, usize>,
    /// What was said of duplicates, in order of time.
    rulings: Vec<usize>,
    /// For each topic that was joined to another, the one that stands for both.
    joined: HashMap<Id, Id>,
    /// How many times topics were joined or parted. What was derived by topic before that is void.
    regroupings: usize,
    latest: u64,
}

/// Each list is in order of time.
#[derive(Clone, Debug, Default)]
struct TopicEvents {
    /// About the topic itself.
    descriptions: Vec<usize>,
    /// Decisions, and undoing and redoing.
    work: Vec<usize>,
    by_text: HashMap<Digest, Vec<usize>>,
    /// The events after the first, of each action that has several.
    parts: HashMap<Id, Vec<usize>>,
}

/// What an event names in place of a topic, where it is about them all.
pub const EVERY_TOPIC: Id = Id(0);
/// Two events in one millisecond move the second on a little, which is not worth a note.
const CLOCK_SLACK_MS: u64 = 1000;

/// Who acts, and when. The caller supplies the clock and the chance that makes ids unique.
#[derive(Clone, Debug)]
pub struct Author {
    pub reviewer: String,
    /// In milliseconds since 1970.
    pub now: u64,
    pub seed: u64,
}

impl FromIterator<Event> for Log {
    fn from_iter<I: IntoIterator<Item = Event>>(events: I) -> Self {
        let mut log = Self::default();
        log.extend(events.into_iter().collect());
        log
    }
}

impl Log {
    /// In order of arrival, so that what was derived from the first so many can catch up.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    pub fn get(&self, id: Id) -> Option<&Event> {
        self.by_id.get(&id).map(|&index| &self.events[index])
    }

    /// Adds one action, and gives its events.
    pub fn record(&mut self, author: &Author, topic: Id, acts: Vec<Act>) -> &[Event] {
        let known = self.events.len();
        // A clock that was set back must not put a correction before what it corrects.
        let at = author.now.max(self.latest.saturating_add(1));
        let clock = (at - author.now > CLOCK_SLACK_MS).then_some(author.now);
        let first = Rng::with_seed(author.seed ^ at).u64(..u64::MAX / 2);
        for (act, id) in acts.into_iter().zip(first..) {
            let part_of = (id != first).then_some(Id(first));
            self.insert(Event { id: Id(id), at, clock, reviewer: author.reviewer.clone(), topic, part_of, act });
        }
        self.regroup_after(known);
        &self.events[known..]
    }

    /// Adds the events that are not here yet, and gives those.
    pub fn extend(&mut self, mut events: Vec<Event>) -> &[Event] {
        let known = self.events.len();
        events.sort_unstable_by_key(Event::moment);
        for event in events {
            self.insert(event);
        }
        self.regroup_after(known);
        &self.events[known..]
    }

    /// Indexes all events anew if any after the first `known` has joined topics, or taken that back.
    fn regroup_after(&mut self, known: usize) {
        let joins = |event: &Event| matches!(event.act, Act::JoinTopic(_));
        let regroups = |event: &Event| match event.act {
            Act::Undo(action) | Act::Redo(action) => self.get(action).is_some_and(joins),
            _ => joins(event),
        };
        if !self.events[known..].iter().any(regroups) {
            return;
        }
        let mut anew = Self { regroupings: self.regroupings + 1, ..Self::default() };
        for event in self.events.iter().filter(|event| !self.is_undone(event.action())) {
            let Act::JoinTopic(other) = event.act else { continue };
            let [a, b] = [event.topic, other].map(|topic| anew.standing_for(topic));
            for standing in anew.joined.values_mut().filter(|standing| **standing == a.max(b)) {
                *standing = a.min(b);
            }
            anew.joined.insert(a.max(b), a.min(b));
        }
        for event in std::mem::take(&mut self.events) {
            anew.insert(event);
        }
        *self = anew;
    }

    /// The topic itself, or the one that stands for it since it was joined to another.
    pub fn standing_for(&self, topic: Id) -> Id {
        self.joined.get(&topic).copied().unwrap_or(topic)
    }

    pub fn regroupings(&self) -> usize {
        self.regroupings
    }

    fn of_topic(&self, topic: Id) -> Option<&TopicEvents> {
        self.topics.get(&self.standing_for(topic))
    }

    fn insert(&mut self, event: Event) {
        if self.by_id.contains_key(&event.id) {
            return;
        }
        let index = self.events.len();
        let moment = event.moment();
        let earlier = &self.events;
        let add_to = |list: &mut Vec<usize>| {
            list.insert(list.partition_point(|&other| earlier[other].moment() < moment), index);
        };
        let topic = self.topics.entry(self.standing_for(event.topic)).or_default();
        match &event.act {
            Act::Judge(judging) => {
                add_to(&mut topic.work);
                add_to(topic.by_text.entry(judging.text).or_default());
            }
            Act::Undo(action) | Act::Redo(action) => {
                add_to(&mut topic.work);
                if self.reversals.get(action).is_none_or(|&other| earlier[other].moment() < moment) {
                    self.reversals.insert(*action, index);
                }
            }
            Act::Sign(signed) => {
                for id in signed {
                    if self.signings.get(id).is_none_or(|&other| earlier[other].moment() < moment) {
                        self.signings.insert(*id, index);
                    }
                }
            }
            Act::KeepApart { .. } | Act::Pair { .. } => add_to(&mut self.rulings),
            _ => add_to(&mut topic.descriptions),
        }
        if let Some(action) = event.part_of {
            add_to(topic.parts.entry(action).or_default());
        }
        self.latest = self.latest.max(event.at);
        self.by_id.insert(event.id, index);
        self.events.push(event);
    }

    /// Empty for a reader who has given no name.
    pub fn reviewer_of<'a>(&'a self, event: &'a Event) -> &'a str {
        &self.signings.get(&event.id).map_or(event, |&index| &self.events[index]).reviewer
    }

    /// Those who have a decision that stands in the topic, by name.
    pub fn reviewers(&self, topic: Id) -> Vec<&str> {
        let names = self.decisions(topic).filter(|event| !event.is_settling()).map(|event| self.reviewer_of(event));
        names.collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// For each topic, the act that puts another name to all that `reviewer` has done in it.
    pub fn signings_of(&self, reviewer: &str) -> Vec<(Id, Act)> {
        let mut by_topic: BTreeMap<Id, Vec<Id>> = BTreeMap::new();
        for event in self.events.iter().filter(|event| self.reviewer_of(event) == reviewer) {
            if matches!(
                event.act,
                Act::Judge(_)
                    | Act::Undo(_)
                    | Act::Redo(_)
                    | Act::Take(_)
                    | Act::Draw { .. }
                    | Act::Finish(_)
                    | Act::ReadBy(_)
            ) {
                by_topic.entry(event.topic).or_default().push(event.id);
            }
        }
        by_topic.into_iter().map(|(topic, events)| (topic, Act::Sign(events))).collect()
    }

    /// What was said of duplicates, oldest first.
    pub fn rulings(&self) -> impl Iterator<Item = &Event> {
        self.listed(Some(&self.rulings))
    }

    pub fn is_undone(&self, action: Id) -> bool {
        self.reversals.get(&action).is_some_and(|&index| matches!(self.events[index].act, Act::Undo(_)))
    }

    fn listed<'a>(&'a self, indices: Option<&'a Vec<usize>>) -> impl DoubleEndedIterator<Item = &'a Event> {
        indices.into_iter().flatten().map(|&index| &self.events[index])
    }

    fn standing<'a>(&'a self, indices: Option<&'a Vec<usize>>) -> impl DoubleEndedIterator<Item = &'a Event> {
        self.listed(indices).filter(|event| !self.is_undone(event.action()))
    }

    pub fn topic_ids(&self) -> impl Iterator<Item = Id> + '_ {
        self.topics.keys().copied()
    }

    /// What stands of all that was said about the topic itself, oldest first.
    pub fn descriptions(&self, topic: Id) -> impl Iterator<Item = &Event> {
        self.standing(self.of_topic(topic).map(|events| &events.descriptions))
    }

    /// The topic's decisions that stand, oldest first.
    pub fn decisions(&self, topic: Id) -> impl DoubleEndedIterator<Item = &Event> {
        self.standing(self.of_topic(topic).map(|events| &events.work)).filter(|event| event.judging().is_some())
    }

    /// The same, for one text.
    pub fn decisions_on(&self, topic: Id, text: Digest) -> impl Iterator<Item = &Event> {
        self.standing(self.of_topic(topic).and_then(|events| events.by_text.get(&text)))
    }

    /// The same, by one reviewer.
    pub fn decisions_by<'a>(&'a self, topic: Id, text: Digest, reviewer: &str) -> impl Iterator<Item = &'a Event> {
        self.decisions_on(topic, text).filter(move |event| self.reviewer_of(event) == reviewer)
    }

    /// The events of an action, with its first.
    pub fn parts_of(&self, action: Id) -> impl Iterator<Item = &Event> {
        let first = self.get(action);
        let parts = first.and_then(|first| self.of_topic(first.topic)?.parts.get(&action));
        first.into_iter().chain(self.listed(parts))
    }

    /// The events whose force or whose reviewer `event` may have changed, or else itself.
    pub fn changed_by<'a>(&'a self, event: &'a Event) -> Vec<&'a Event> {
        match &event.act {
            Act::Sign(signed) => signed.iter().filter_map(|&id| self.get(id)).collect(),
            Act::Undo(action) | Act::Redo(action) => self.parts_of(*action).collect(),
            _ => vec![event],
        }
    }

    /// The first event of the action that undo would withdraw. `is_open` keeps it to texts that can be shown.
    pub fn to_undo(&self, topic: Id, reviewer: &str, is_open: impl Fn(&Judging) -> bool) -> Option<&Event> {
        self.decisions(topic).rev().find(|event| self.is_own_action(event, reviewer, &is_open))
    }

    /// The first event of the action that redo would bring back. A new decision ends redoing.
    pub fn to_redo(&self, topic: Id, reviewer: &str, is_open: impl Fn(&Judging) -> bool) -> Option<&Event> {
        let latest_first = self.listed(self.of_topic(topic).map(|events| &events.work)).rev();
        for event in latest_first.filter(|event| self.reviewer_of(event) == reviewer) {
            match event.act {
                Act::Judge(_) => return None,
                Act::Undo(action) if self.is_undone(action) => {
                    let undone = self.get(action).filter(|first| self.is_own_action(first, reviewer, &is_open));
                    if undone.is_some() {
                        return undone;
                    }
                }
                _ => {}
            }
        }
        None
    }

    /// Settling is taken back where it was done, and not by undo while reading.
    fn is_own_action(&self, event: &Event, reviewer: &str, is_open: impl Fn(&Judging) -> bool) -> bool {
        let is_own = self.reviewer_of(event) == reviewer && !event.is_settling();
        is_own && event.part_of.is_none() && event.judging().is_some_and(is_open)
    }
}
