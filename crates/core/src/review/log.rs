//! Every event of every topic. Events are only ever added, and their order of arrival changes nothing.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use fastrand::Rng;

use super::event::{Act, Event, Moment};
use super::ids::{Digest, Id};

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
    /// For each text that was ever kept apart from its duplicates, the latest word on that.
    partings: BTreeMap<Digest, (Moment, bool)>,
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
    latest: u64,
}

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

    /// The time of the latest event, or 0.
    pub fn latest(&self) -> u64 {
        self.latest
    }

    /// The time of the topic's latest change, or 0.
    pub fn latest_in(&self, topic: Id) -> u64 {
        self.topics.get(&topic).map_or(0, |events| events.latest)
    }

    pub fn get(&self, id: Id) -> Option<&Event> {
        self.by_id.get(&id).map(|&index| &self.events[index])
    }

    /// Adds one action, and gives its events.
    pub fn record(&mut self, author: &Author, topic: Id, acts: Vec<Act>) -> &[Event] {
        let known = self.events.len();
        // A clock that was set back must not put a correction before what it corrects.
        let at = author.now.max(self.latest.saturating_add(1));
        let first = Rng::with_seed(author.seed ^ at).u64(..u64::MAX / 2);
        for (act, id) in acts.into_iter().zip(first..) {
            let part_of = (id != first).then_some(Id(first));
            self.insert(Event { id: Id(id), at, reviewer: author.reviewer.clone(), topic, part_of, act });
        }
        &self.events[known..]
    }

    /// Adds the events that are not here yet, and gives those.
    pub fn extend(&mut self, mut events: Vec<Event>) -> &[Event] {
        let known = self.events.len();
        events.sort_unstable_by_key(Event::moment);
        for event in events {
            self.insert(event);
        }
        &self.events[known..]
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
        let topic = self.topics.entry(event.topic).or_default();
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
            Act::KeepApart { text, is_apart } => {
                let latest = self.partings.entry(*text).or_insert((moment, *is_apart));
                *latest = (*latest).max((moment, *is_apart));
            }
            _ => add_to(&mut topic.descriptions),
        }
        if let Some(action) = event.part_of {
            add_to(topic.parts.entry(action).or_default());
        }
        if !matches!(event.act, Act::TakeUp(_)) {
            topic.latest = topic.latest.max(event.at);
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
            if matches!(event.act, Act::Judge(_) | Act::Undo(_) | Act::Redo(_) | Act::Take(_)) {
                by_topic.entry(event.topic).or_default().push(event.id);
            }
        }
        by_topic.into_iter().map(|(topic, events)| (topic, Act::Sign(events))).collect()
    }

    /// The texts that a reader has said are no duplicates.
    pub fn kept_apart(&self) -> BTreeSet<Digest> {
        self.partings.iter().filter(|(_, (_, is_apart))| *is_apart).map(|(text, _)| *text).collect()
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
        self.standing(self.topics.get(&topic).map(|events| &events.descriptions))
    }

    /// The topic's decisions that stand, oldest first.
    pub fn decisions(&self, topic: Id) -> impl DoubleEndedIterator<Item = &Event> {
        self.standing(self.topics.get(&topic).map(|events| &events.work)).filter(|event| event.judging().is_some())
    }

    /// The same, for one text.
    pub fn decisions_on(&self, topic: Id, text: Digest) -> impl Iterator<Item = &Event> {
        self.standing(self.topics.get(&topic).and_then(|events| events.by_text.get(&text)))
    }

    /// The same, by one reviewer.
    pub fn decisions_by<'a>(&'a self, topic: Id, text: Digest, reviewer: &str) -> impl Iterator<Item = &'a Event> {
        self.decisions_on(topic, text).filter(move |event| self.reviewer_of(event) == reviewer)
    }

    /// The texts whose marks `event` may have changed.
    pub fn texts_changed_by(&self, event: &Event) -> Vec<Digest> {
        if let Act::Sign(signed) = &event.act {
            return signed.iter().filter_map(|&id| Some(self.get(id)?.judging()?.text)).collect();
        }
        let (Act::Undo(action) | Act::Redo(action)) = event.act else {
            return event.judging().map(|judging| judging.text).into_iter().collect();
        };
        let parts = self.listed(self.topics.get(&event.topic).and_then(|events| events.parts.get(&action)));
        self.get(action).into_iter().chain(parts).filter_map(|part| Some(part.judging()?.text)).collect()
    }

    /// When the topic was last worked on.
    pub fn last_work(&self, topic: Id) -> Option<Moment> {
        self.topics.get(&topic)?.work.last().map(|&index| self.events[index].moment())
    }

    /// The first event of the action that undo would withdraw. `is_open` keeps it to texts that can be shown.
    pub fn to_undo(&self, topic: Id, reviewer: &str, is_open: impl Fn(Digest) -> bool) -> Option<&Event> {
        self.decisions(topic).rev().find(|event| self.is_own_action(event, reviewer, &is_open))
    }

    /// The first event of the action that redo would bring back. A new decision ends redoing.
    pub fn to_redo(&self, topic: Id, reviewer: &str, is_open: impl Fn(Digest) -> bool) -> Option<&Event> {
        let latest_first = self.listed(self.topics.get(&topic).map(|events| &events.work)).rev();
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
    fn is_own_action(&self, event: &Event, reviewer: &str, is_open: impl Fn(Digest) -> bool) -> bool {
        let is_own = self.reviewer_of(event) == reviewer && !event.is_settling();
        is_own && event.part_of.is_none() && event.judging().is_some_and(|own| is_open(own.text))
    }
}
