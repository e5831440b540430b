//! Topics as a list: starting them from plans, how far each has come, and their plans for the next pile.

use hare_core::corpus::grouping;
use hare_core::passages::Unit;
use hare_core::report::wording::counted;
use serde::{Deserialize, Serialize};

use super::command::{Clock, Declined, MergeReport};
use super::seat::Seat;
use super::sitting::Sitting;
use super::state::Workspace;
use super::topics::searchable;
use crate::advice::Promise;
use crate::aim::Aim;
use crate::event::{Act, Example};
use crate::plan::{TopicPlan, are_quotations};
use crate::topic::Topic;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TopicList {
    pub topics: Vec<TopicProgress>,
    /// For the next topic.
    pub proposed: Aim,
}

/// It counts rows where the topic is read for answers, and otherwise units.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TopicProgress {
    pub topic: Topic,
    pub found: usize,
    pub done: usize,
    pub total: usize,
    pub is_begun: bool,
    pub is_finished: bool,
}

impl Workspace {
    /// Records are screened whole, one document is searched through, and each of several is owed an answer.
    pub fn suited_aim(&self) -> Aim {
        // Whoever owes each document one answer mostly owes it several.
        if let Some(last) = self.last_topic().filter(Topic::seeks_answers) {
            return last.aim;
        }
        let documents = Vec::from_iter(self.project.documents());
        match self.suited_unit() {
            Unit::Passage if documents.len() > 1 => Aim::Answers { rows_by: grouping::column(&documents, None) },
            unit => unit.into(),
        }
    }

    /// The living topic that started from the plan's words, or else a new one that is not yet in the log.
    pub(super) fn topic_for(&self, mut plan: TopicPlan) -> Result<Topic, Declined> {
        for query in &mut plan.queries {
            *query = searchable(query)?.to_owned();
        }
        if plan.queries.is_empty() && plan.name.trim().is_empty() {
            return Err(Declined::EmptyQuery);
        }
        let is_column = |name: &String| self.project.documents().iter().any(|own| own.column(name).is_some());
        let aim = match plan.aim.take() {
            Some(Aim::Answers { rows_by }) => Aim::Answers { rows_by: rows_by.filter(is_column) },
            chosen => chosen.unwrap_or_else(|| self.suited_aim()),
        };
        Ok(Topic::of_plan(self.project.log(), plan, aim))
    }

    /// Gives how many were new. If any plan is faulty, none is added.
    pub(super) fn add_topics(&mut self, seat: &Seat, clock: Clock, plans: Vec<TopicPlan>) -> Result<usize, Declined> {
        for plan in &plans {
            self.topic_for(TopicPlan { aim: Some(Aim::Passages), ..plan.clone() })?;
        }
        let mut added = 0;
        for plan in plans {
            let unlike = plan
                .unlike
                .iter()
                .map(|text| Act::AddExample(Example { text: text.clone(), relevant: false }))
                .collect();
            let topic = self.topic_for(plan)?;
            if Topic::of(self.project.log(), topic.id).is_none() {
                self.record_in(&seat.reviewer, clock, &topic, vec![Act::TakeUp(self.project.records().id())]);
                self.record(&seat.reviewer, clock, topic.id, unlike);
                added += 1;
            }
        }
        Ok(added)
    }

    pub(super) fn load_topics(
        &mut self,
        seat: &Seat,
        clock: Clock,
        file: &str,
        plans: Vec<TopicPlan>,
    ) -> Result<MergeReport, Declined> {
        let count = plans.len();
        let added = self.add_topics(seat, clock, plans).map_err(|why| Declined::Damaged(format!("{file}: {why}")))?;
        let mut sentences = vec![format!("{file} added {}.", counted(added, "topic"))];
        sentences.extend((added < count).then(|| format!("Here already: {}.", counted(count - added, "topic"))));
        Ok(MergeReport { sentences, ..MergeReport::default() })
    }

    /// The topics for another pile, and how many of their queries are left out as passages of this one.
    pub fn plans(&self) -> (Vec<TopicPlan>, usize) {
        let log = self.project.log();
        let mut topics = Topic::living(log);
        // A passage that is like the topic is some document's text, if not of this pile.
        topics.iter_mut().for_each(|topic| topic.examples.retain(|example| !example.relevant));
        let texts =
            topics.iter().flat_map(|topic| topic.queries.iter().chain(topic.examples.iter().map(|own| &own.text)));
        let are_quoted = are_quotations(&Vec::from_iter(texts.map(String::as_str)), self.project.documents());
        let mut is_quoted = are_quoted.iter().copied();
        for (number, topic) in (1..).zip(&mut topics) {
            let was_named_after_query = topic.is_named_after_query();
            topic.queries.retain(|_| is_quoted.next() == Some(false));
            topic.examples.retain(|_| is_quoted.next() == Some(false));
            if was_named_after_query && !topic.is_named_after_query() {
                topic.name = format!("Topic {number}");
            }
        }
        let plan = |topic: &Topic| TopicPlan {
            name: topic.name.clone(),
            queries: topic.queries.clone(),
            unlike: topic.examples.iter().map(|example| example.text.clone()).collect(),
            aim: Some(topic.aim.clone()),
            codes: topic.codes.clone(),
            recall: topic.recall,
            draws_from: topics.iter().find(|own| Some(own.id) == topic.draws_from).map(|own| own.name.clone()),
        };
        let mut plans: Vec<TopicPlan> = topics.iter().map(plan).collect();
        // A stage is added after the one that it draws from.
        let stages_before = |topic: &Topic| topic.earlier_stages(log).len();
        let mut ordered: Vec<_> = topics.iter().map(stages_before).zip(plans.drain(..)).collect();
        hare_core::corpus::sorting::sort_by_key(&mut ordered, |(stages, _)| *stages);
        (ordered.into_iter().map(|(_, plan)| plan).collect(), are_quoted.iter().filter(|&&own| own).count())
    }

    fn progress_in(&mut self, topic: Topic, reviewer: &str) -> TopicProgress {
        let topic = topic.as_read_by(self.project.log(), reviewer);
        let seat = Seat { reviewer: reviewer.to_owned(), topic: Some(topic.id), ..Seat::default() };
        let mut around = self.surroundings(&topic);
        // Nothing need be learned to count.
        around.pile = None;
        let sitting = Sitting::after(None, &self.project, topic.clone(), around, &seat);
        let advice = sitting.advice(&self.project);
        let is_begun = advice.read + advice.unsure > 0;
        let (found, done, total, is_finished) = match sitting.rows.map(|rows| rows.counts) {
            Some(counts) => (counts.found, counts.done(), counts.total(), counts.done() == counts.total()),
            None => {
                let may_stop = matches!(advice.promise, Promise::AllRead | Promise::MayStop);
                (advice.found, advice.read, advice.total, may_stop)
            }
        };
        let is_finished = is_begun && is_finished && advice.pages_to_come == 0;
        TopicProgress { topic, found, done, total, is_begun, is_finished }
    }

    pub fn topic_list(&mut self, reviewer: &str) -> TopicList {
        let topics = Topic::living(self.project.log());
        let topics = topics.into_iter().map(|topic| self.progress_in(topic, reviewer)).collect();
        TopicList { topics, proposed: self.suited_aim() }
    }
}
