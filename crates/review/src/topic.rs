//! What a review is of. A topic belongs to no set, so a new model continues the same review.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::aim::{Aim, RecallTarget};
use crate::event::{Act, Event, Example, Moment};
use crate::log::Log;
use crate::plan::TopicPlan;
use crate::records::Records;
use hare_core::ids::Id;
use hare_core::passages::Unit;
use hare_core::scores::set::{RELEVANT, SetInfo};
use hare_core::search::query::Query;

/// A name that is made from a query keeps about this many characters of it.
const LONGEST_MADE_NAME: usize = 40;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Topic {
    pub id: Id,
    pub name: String,
    /// Empty where its name is its label.
    stands_for: Vec<String>,
    pub queries: Vec<String>,
    pub examples: Vec<Example>,
    pub codes: Vec<String>,
    pub unit: Unit,
    pub aim: Aim,
    pub recall: RecallTarget,
    /// The topic whose finds are its pile.
    pub draws_from: Option<Id>,
    /// The action that deleted it, which can be undone.
    pub deleted_by: Option<Id>,
}

impl Topic {
    /// A topic that is not in the log until [`Self::description`] is recorded.
    pub fn new(id: Id, name: &str, unit: Unit) -> Self {
        Self {
            id,
            name: name.trim().to_owned(),
            stands_for: Vec::new(),
            queries: Vec::new(),
            examples: Vec::new(),
            codes: Vec::new(),
            unit,
            aim: unit.into(),
            recall: RecallTarget::default(),
            draws_from: None,
            deleted_by: None,
        }
    }

    /// A new topic that starts from a few words, and is named after them. Whoever starts from the same words gets the
    /// same id, so their marks merge.
    pub fn from_query(log: &Log, query: &str, unit: Unit) -> Self {
        let ids =
            (0..).map(|generation| Id::derived_from(&format!("query {:?} {generation}", query.trim().to_lowercase())));
        let id = ids.into_iter().find(|&id| Self::of(log, id).is_none()).expect("a log holds only so many topics");
        let name = unused_name(log, &name_from(query));
        Self { queries: vec![query.trim().to_owned()], ..Self::new(id, &name, unit) }
    }

    /// The same words go on with the topic that they started. A plan with no words is known by its name.
    pub fn of_plan(log: &Log, plan: TopicPlan, aim: Aim) -> Self {
        let TopicPlan { name, queries, codes, recall, draws_from, .. } = plan;
        // Capitals make an operator of a word.
        let is_same =
            |(a, b): (&String, &String)| a.to_lowercase() == b.to_lowercase() && Query::parse(a) == Query::parse(b);
        let starts_so = |topic: &Self| {
            topic.queries.iter().zip(&queries).take_while(|&pair| is_same(pair)).count() == queries.len()
        };
        let known =
            if queries.is_empty() { Self::named(log, &name) } else { Self::living(log).into_iter().find(starts_so) };
        known.unwrap_or_else(|| {
            let words = if queries.is_empty() { name.clone() } else { queries.join(" ") };
            let new = Self::from_query(log, &words, aim.unit());
            let name = if name.trim().is_empty() { new.name.clone() } else { unused_name(log, name.trim()) };
            let draws_from = draws_from.and_then(|source| Some(Self::named(log, &source)?.id));
            Self { name, queries, codes: codes_in(&codes.join(",")), aim, recall, draws_from, ..new }
        })
    }

    /// `None` if it was never named.
    pub fn of(log: &Log, id: Id) -> Option<Self> {
        let mut topic = Self::new(log.standing_for(id), "", Unit::Document);
        let last_decision = || log.decisions(id).next_back().map(|event| event.moment());
        let is_before_any_decision = |event: &Event| log.decisions(id).next().is_none_or(|own| event.at < own.at);
        let mut beginning = None;
        for event in log.descriptions(id) {
            // A colleague who later began the same topic has not thereby renamed it.
            let begins_again = begins(log, event) && *beginning.get_or_insert(event.action()) != event.action();
            match &event.act {
                Act::Name(_) | Act::ReadBy(_) | Act::Aim(_) | Act::StandFor(_) if begins_again => {}
                Act::Name(name) => topic.name = name.clone(),
                Act::StandFor(labels) => topic.stands_for = labels.clone(),
                Act::AddQuery(query) => topic.add_query(Query::without_syntax(query)),
                Act::AddBooleanQuery(query) => topic.add_query(query.clone()),
                Act::DropQuery(query) if topic.queries.contains(query) => topic.queries.retain(|other| other != query),
                Act::DropQuery(query) => topic.queries.retain(|other| *other != Query::without_syntax(query)),
                Act::AddExample(example) => {
                    topic.examples.retain(|other| other.text != example.text);
                    topic.examples.push(example.clone());
                }
                Act::Codes(codes) => topic.codes = codes.clone(),
                Act::EditCodes { listed, dropped } => topic.codes = edited(&topic.codes, listed, dropped),
                Act::ReadBy(unit) => topic.read_by(*unit),
                Act::Aim(aim) if aim.unit() == topic.unit => topic.aim = aim.clone(),
                Act::Promise(recall) if *recall > topic.recall || is_before_any_decision(event) => {
                    topic.recall = *recall
                }
                Act::DrawFrom(source) => topic.draws_from = source.map(|source| log.standing_for(source)),
                // Work that went on in another tab or browser brings a topic back.
                Act::Delete if last_decision() < Some(event.moment()) => topic.deleted_by = Some(event.action()),
                _ => {}
            }
        }
        (!topic.name.is_empty()).then_some(topic)
    }

    /// Whether it says, by a query or an example, what to look for.
    pub fn has_lead(&self) -> bool {
        !self.queries.is_empty() || self.examples.iter().any(|example| example.relevant)
    }

    pub fn add_query(&mut self, query: String) {
        if !self.queries.contains(&query) {
            self.queries.push(query);
        }
    }

    /// In the unit that this reviewer last chose, whatever colleagues have chosen.
    pub fn as_read_by(mut self, log: &Log, reviewer: &str) -> Self {
        let own = log.descriptions(self.id).filter(|event| log.reviewer_of(event) == reviewer);
        let units = own.filter_map(|event| if let Act::ReadBy(unit) = event.act { Some(unit) } else { None });
        self.read_by(units.last().unwrap_or(self.unit));
        self
    }

    fn read_by(&mut self, unit: Unit) {
        if unit != self.unit {
            (self.unit, self.aim) = (unit, unit.into());
        }
    }

    /// The topic that it draws from, the one which that draws from, and so on. A merge may have made a circle of them.
    pub fn earlier_stages(&self, log: &Log) -> Vec<Self> {
        let mut stages: Vec<Self> = Vec::new();
        while let Some(source) = stages.last().unwrap_or(self).draws_from.and_then(|id| Self::of(log, id)) {
            if stages.iter().chain([self]).any(|known| known.id == source.id) {
                break;
            }
            stages.push(source);
        }
        stages
    }

    pub fn seeks_answers(&self) -> bool {
        matches!(self.aim, Aim::Answers { .. })
    }

    /// The column whose values are each owed an answer.
    pub fn rows_by(&self) -> Option<&str> {
        if let Aim::Answers { rows_by } = &self.aim { rows_by.as_deref() } else { None }
    }

    /// Two living topics of one name, as a merge may bring.
    pub fn namesakes(log: &Log) -> Option<[Self; 2]> {
        let mut living = Self::all(log);
        living.retain(|topic| topic.deleted_by.is_none());
        let pair = living.windows(2).find(|pair| pair[0].name.to_lowercase() == pair[1].name.to_lowercase())?;
        Some([pair[0].clone(), pair[1].clone()])
    }

    /// Every topic, deleted ones too, by name.
    pub fn all(log: &Log) -> Vec<Self> {
        let mut topics: Vec<Self> = log.topic_ids().filter_map(|id| Self::of(log, id)).collect();
        hare_core::corpus::sorting::sort_by_key(&mut topics, |topic| topic.name.to_lowercase());
        topics
    }

    /// Those that are not deleted, in the order in which they were begun.
    pub fn living(log: &Log) -> Vec<Self> {
        let mut topics = Self::all(log);
        topics.retain(|topic| topic.deleted_by.is_none());
        hare_core::corpus::sorting::sort_by_key(&mut topics, |topic| {
            log.descriptions(topic.id).next().map(Event::moment)
        });
        topics
    }

    /// The gold labels that it stands for. Its spans are exported under the first.
    pub fn labels(&self) -> Vec<String> {
        if self.stands_for.is_empty() { vec![self.name.clone()] } else { self.stands_for.clone() }
    }

    /// Whether its name is still the one that its first words gave it.
    pub fn is_named_after_query(&self) -> bool {
        self.queries.first().is_some_and(|query| self.name.starts_with(&name_from(query)))
    }

    /// Makes a learned set say what it finds, so that gold for the topic judges it.
    pub fn describe_in(&self, set: &mut SetInfo) {
        set.labels[0].gold_labels = Some(self.labels());
        set.provenance.insert("topic".to_owned(), self.name.clone());
    }

    pub fn description(&self) -> Vec<Act> {
        let mut acts = vec![Act::Name(self.name.clone()), Act::ReadBy(self.unit)];
        if !self.stands_for.is_empty() {
            acts.push(Act::StandFor(self.stands_for.clone()));
        }
        acts.extend(self.seeks_answers().then(|| Act::Aim(self.aim.clone())));
        acts.extend(self.queries.iter().cloned().map(Act::adding_query));
        if !self.codes.is_empty() {
            acts.push(Act::EditCodes { listed: self.codes.clone(), dropped: Vec::new() });
        }
        acts.extend((self.recall != RecallTarget::default()).then_some(Act::Promise(self.recall)));
        acts.extend(self.draws_from.map(|source| Act::DrawFrom(Some(source))));
        acts
    }

    /// The topic that a set's label finds. Everyone gets the same id for it, so their marks merge.
    pub fn of_set(log: &Log, set: &SetInfo, label: usize) -> Self {
        let own = &set.labels[label];
        match &own.gold_labels {
            Some(labels) if !labels.is_empty() => Self::of_labels(log, labels),
            _ if own.name != RELEVANT => Self::of_labels(log, std::slice::from_ref(&own.name)),
            // The set does not say what it finds, so no other set can be taken to find the same.
            _ => Self::with_shared_id(log, &format!("set {:?}", set.name), &set.name, &[RELEVANT.to_owned()]),
        }
    }

    pub fn of_labels(log: &Log, labels: &[String]) -> Self {
        let mut sorted = labels.to_vec();
        sorted.sort_unstable();
        Self::with_shared_id(log, &format!("labels {sorted:?}"), &sorted.join(", "), &sorted)
    }

    /// For version 1 marks that name no topic and belong to none that is here.
    pub fn of_unlabelled_marks(log: &Log) -> Self {
        Self::with_shared_id(log, "unlabelled marks", "Earlier marks", &[RELEVANT.to_owned()])
    }

    /// A deleted topic is passed over, so that the reader can start afresh.
    fn with_shared_id(log: &Log, key: &str, name: &str, labels: &[String]) -> Self {
        let mut generation = 0;
        loop {
            let id = Id::derived_from(&format!("{key} {generation}"));
            match Self::of(log, id) {
                Some(topic) if topic.deleted_by.is_some() => generation += 1,
                Some(topic) => return topic,
                None => {
                    let name = unused_name(log, name);
                    return Self { stands_for: labels.to_vec(), ..Self::new(id, &name, Unit::Document) };
                }
            }
        }
    }

    /// Whether a set that finds `of_set` says anything about this topic, so that it may order the queue.
    pub fn is_found_by(&self, of_set: &Self) -> bool {
        let sorted = |topic: &Self| {
            let mut labels = topic.labels();
            labels.sort_unstable();
            labels
        };
        self.id == of_set.id || sorted(self) == sorted(of_set)
    }

    /// The topic last worked on with any of these documents.
    pub fn last_used(log: &Log, records: &Records) -> Option<Self> {
        let last_use = |topic: &Self| -> Option<Moment> {
            let taken_up = log.descriptions(topic.id).filter(|event| event.act == Act::TakeUp(records.id())).last();
            let mut decisions = log.decisions(topic.id).rev();
            let decided = decisions.find(|event| event.judging().is_some_and(|judging| records.of(judging).is_some()));
            taken_up.into_iter().chain(decided).map(|event| event.moment()).max()
        };
        let living = Self::all(log).into_iter().filter(|topic| topic.deleted_by.is_none());
        let used = living.filter_map(|topic| Some((last_use(&topic)?, topic)));
        used.max_by_key(|(moment, _)| *moment).map(|(_, topic)| topic)
    }

    pub fn has_marks_on(&self, log: &Log, records: &Records) -> bool {
        log.decisions(self.id).any(|event| event.judging().is_some_and(|judging| records.of(judging).is_some()))
    }

    /// How many documents have marks that are not among these.
    pub fn documents_marked_elsewhere(&self, log: &Log, records: &Records) -> usize {
        Self::marked_elsewhere(std::slice::from_ref(self), log, records)
    }

    /// The same, in any of `topics`.
    pub fn marked_elsewhere(topics: &[Self], log: &Log, records: &Records) -> usize {
        let decisions = topics.iter().flat_map(|topic| log.decisions(topic.id));
        let elsewhere = decisions.filter_map(Event::judging).filter(|own| records.of(own).is_none());
        elsewhere.map(|own| (own.text, own.record.filter(|key| key.has_twin))).collect::<HashSet<_>>().len()
    }

    /// The living topics that have marks on these documents, by name. Before them come those that are owed answers,
    /// marked or not, in the order in which they were asked.
    pub fn all_marked(log: &Log, records: &Records) -> Vec<Self> {
        let asked = Self::living(log).into_iter().filter(Self::seeks_answers);
        let is_marked = |topic: &Self| topic.deleted_by.is_none() && topic.has_marks_on(log, records);
        asked.chain(Self::all(log).into_iter().filter(|topic| !topic.seeks_answers() && is_marked(topic))).collect()
    }

    /// The living topic with this name, in any letter case.
    pub fn named(log: &Log, name: &str) -> Option<Self> {
        let wanted = name.trim().to_lowercase();
        Self::all(log).into_iter().find(|topic| topic.deleted_by.is_none() && topic.name.to_lowercase() == wanted)
    }
}

/// Whether the event is part of an action that [`Topic::description`] made.
fn begins(log: &Log, event: &Event) -> bool {
    let first_two: Vec<&Act> = log.parts_of(event.action()).take(2).map(|part| &part.act).collect();
    matches!(first_two[..], [Act::Name(_), Act::ReadBy(_)])
}

/// A list that was written in knowledge of every code gives the order. Else the codes keep their keys.
fn edited(codes: &[String], listed: &[String], dropped: &[String]) -> Vec<String> {
    let mut kept: Vec<String> = codes.iter().filter(|code| !dropped.contains(code)).cloned().collect();
    if kept.iter().all(|code| listed.contains(code)) {
        return listed.to_vec();
    }
    kept.extend(listed.iter().filter(|code| !codes.contains(code)).cloned());
    kept
}

/// The codes in a list as a reader types it, each once.
pub fn codes_in(list: &str) -> Vec<String> {
    let mut codes: Vec<String> = Vec::new();
    for code in list.split([',', ';', '，', '、', '،']).map(str::trim).filter(|code| !code.is_empty()) {
        if !codes.iter().any(|known| known.to_lowercase() == code.to_lowercase()) {
            codes.push(code.to_owned());
        }
    }
    codes
}

/// A long question is named by its first clause, where that is more than a word or two.
fn name_from(query: &str) -> String {
    let is_long = query.chars().count() > LONGEST_MADE_NAME;
    let first_clause = query.split([',', ';']).next().filter(|own| is_long && own.split_whitespace().count() > 2);
    let query = first_clause.unwrap_or(query);
    let mut name = String::new();
    let words = query.split(|c: char| c.is_whitespace() || "\"“”,".contains(c));
    for word in words.filter(|word| !word.is_empty() && !word.starts_with('-')) {
        if !name.is_empty() && name.chars().count() + word.chars().count() >= LONGEST_MADE_NAME {
            // It does not end on a word such as "and".
            while let Some((start, last)) = name.trim_end().rsplit_once(' ')
                && last.chars().count() <= 3
                && last.chars().all(char::is_lowercase)
            {
                name.truncate(start.len());
            }
            break;
        }
        name.extend(word.chars().take(LONGEST_MADE_NAME).chain([' ']));
    }
    if name.is_empty() { "Topic".to_owned() } else { name.trim_end().to_owned() }
}

pub fn unused_name(log: &Log, wanted: &str) -> String {
    let mut name = wanted.to_owned();
    let mut number = 1;
    while Topic::named(log, &name).is_some() {
        number += 1;
        name = format!("{wanted} {number}");
    }
    name
}
