//! What every screen of a review needs to know: the topics, the people, and what the reader should be told or asked.

use serde::{Deserialize, Serialize};

use super::examples::ExampleBatch;
use super::seat::Seat;
use super::state::Workspace;
use crate::earlier_folds::{self, once_decided};
use crate::event::Portion;
use crate::portion;
use crate::topic::Topic;
use hare_core::ids::Id;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    /// With the deleted ones, and the guide's even before it is in the log.
    pub topics: Vec<Topic>,
    pub topic: Option<Topic>,
    /// Whether the seat names a topic that the project lacks.
    pub lacks_topic: bool,
    /// Whether the guide finds the topic.
    pub is_guided: bool,
    /// Whether the topic has words or a verdict of the reader's, and the text can be indexed.
    pub can_learn: bool,
    pub examples: Vec<ExampleBatch>,
    pub portion: Portion,
    /// That of a shared sample that the reader would now take.
    pub sample_size: u32,
    /// Whether the reader has decisions in any topic.
    pub has_decided: bool,
    pub introduction: Option<Introduction>,
    /// Two topics of one name, of which the reader is asked whether they are one.
    pub namesakes: Option<(String, [Id; 2])>,
    /// How many documents with marks in any topic are not open.
    pub marked_elsewhere: usize,
    /// How many documents have version 1 marks that wait for their topic.
    pub old_marks: usize,
    /// How many records are unread that an earlier HARE took for duplicates of judged ones.
    pub unfolded: usize,
    /// How many events a file of the project would hold.
    pub events: usize,
}

/// What must be asked before the reader is shown their verdicts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Introduction {
    /// These have read the topic, and the reader has neither a name nor a verdict in it.
    WhoIsReading(Vec<String>),
    /// All of the topic's verdicts have no name, and the reader has one.
    WhoseVerdicts,
}

impl Workspace {
    pub fn overview(&self, seat: &Seat) -> Overview {
        let log = self.project.log();
        let mut topics = Topic::all(log);
        topics.splice(0..0, self.topic_of_guide().filter(|own| topics.iter().all(|topic| topic.id != own.id)));
        let mut overview = Overview {
            lacks_topic: seat.topic.is_some_and(|id| topics.iter().all(|topic| topic.id != log.standing_for(id))),
            topics,
            has_decided: self.all_reviewers().contains(&seat.reviewer.as_str()),
            namesakes: Topic::namesakes(log).map(|[first, second]| (first.name, [first.id, second.id])),
            marked_elsewhere: Topic::marked_elsewhere(&Topic::living(log), log, self.project.records()),
            old_marks: self.waiting_marks().len(),
            events: log.events().len(),
            ..Overview::default()
        };
        let Some(topic) = self.topic_at(seat) else { return overview };
        let reviewers = log.reviewers(topic.id);
        let has_read = reviewers.contains(&seat.reviewer.as_str());
        overview.introduction = match (seat.reviewer.is_empty(), &reviewers[..]) {
            (true, [_, ..]) if !has_read => {
                Some(Introduction::WhoIsReading(reviewers.iter().map(|own| own.to_string()).collect()))
            }
            (false, [""]) => Some(Introduction::WhoseVerdicts),
            _ => None,
        };
        overview.is_guided = self.guide_for(&topic).is_some();
        overview.can_learn = (has_read || topic.has_lead()) && !self.is_too_large();
        overview.examples = self.example_batches(&topic, &seat.reviewer);
        overview.portion = portion::present(log, topic.id, &seat.reviewer);
        overview.sample_size = portion::sample_size(log, topic.id);
        overview.unfolded = self.unfolded(topic.id);
        overview.topic = Some(topic);
        overview
    }

    /// How many records of a topic have no decision now, and had one through a fold of an earlier HARE.
    pub fn unfolded(&self, topic: Id) -> usize {
        let originals = || &self.earlier_originals.get_or_init(|| earlier_folds::originals(&self.project))[..];
        let is_unread = |&document: &usize| self.project.decisions_on(topic, document).is_empty();
        once_decided(&self.project, topic, originals).into_iter().filter(is_unread).count()
    }
}
