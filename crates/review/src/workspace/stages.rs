//! A topic whose pile is what another has found, as in a second stage of screening.

use std::sync::Arc;

use hare_core::ids::Id;

use super::command::Declined;
use super::state::Workspace;
use crate::event::{Act, Event};
use crate::report::results::TopicResults;
use crate::tally::Tally;
use crate::topic::Topic;

/// The documents that were last worked out to be in a topic's pile, with all that they depend on.
pub(super) struct KnownStage {
    made_for: (Id, Option<Id>, usize, usize),
    members: Arc<Vec<bool>>,
}

impl Workspace {
    /// `only` is the one reviewer to count. Earlier stages count everyone, so that a team has one pile.
    pub(super) fn topic_results(&self, topic: Topic, only: Option<&str>) -> TopicResults {
        let of_stage = |earlier: Option<TopicResults>, topic: Topic, only: Option<&str>| {
            let catalog = self.catalog(topic.unit);
            let tally = Tally::of(&self.project, &catalog, topic, only);
            TopicResults::new(tally, catalog, only.is_some(), earlier)
        };
        let first_to_last = topic.earlier_stages(self.project.log()).into_iter().rev();
        let earlier = first_to_last.fold(None, |earlier, stage| Some(of_stage(earlier, stage, None)));
        of_stage(earlier, topic, only)
    }

    /// Whether each document is in the topic's pile. `None` if all are.
    pub(super) fn stage_of(&mut self, topic: &Topic) -> Option<Arc<Vec<bool>>> {
        let log = self.project.log();
        let source = Topic::of(log, topic.draws_from?)?;
        let is_of_another = |event: &&Event| log.standing_for(event.topic) != topic.id;
        let others_events = log.events().iter().filter(is_of_another).count();
        let made_for = (topic.id, topic.draws_from, self.project.generation(), others_events);
        if self.stage.as_ref().is_none_or(|known| known.made_for != made_for) {
            let earlier = self.topic_results(source, None);
            let members = (0..self.project.documents().len()).map(|document| earlier.passes_on(document)).collect();
            self.stage = Some(KnownStage { made_for, members: Arc::new(members) });
        }
        self.stage.as_ref().map(|known| known.members.clone())
    }

    pub(super) fn staging(&self, topic: &Topic, source: Option<Id>) -> Result<Vec<Act>, Declined> {
        if let Some(source) = source {
            let log = self.project.log();
            let source = Topic::of(log, source).ok_or(Declined::NoTopic)?;
            if source.id == topic.id || source.earlier_stages(log).iter().any(|stage| stage.id == topic.id) {
                return Err(Declined::StagesInACircle);
            }
        }
        Ok(vec![Act::DrawFrom(source)])
    }
}
