//! A review without a person: scores from what a topic has learned, and a whole review with gold as the reader.

use std::collections::HashSet;

use hare_core::corpus::offsets::CharRange;
use hare_core::passages::Unit;
use hare_core::scores::set::SetInfo;

use super::command::{Clock, Command, Declined};
use super::seat::{Seat, Spot};
use super::state::Workspace;
use crate::aim::Aim;
use crate::learner::{Annotator, Model, TrainingSet, set_info};
use crate::plan::TopicPlan;
use crate::simulation::ReadUnit;
use crate::tally::Tally;
use crate::topic::Topic;
use crate::training::team_training_set;

impl Workspace {
    /// The topic's words, and the verdicts that stand in its results. For one reviewer, the page learns from the same.
    pub fn training_set(&self, topic: &Topic) -> TrainingSet {
        let catalog = self.catalog(topic.unit);
        let tally = Tally::of(&self.project, &catalog, topic.clone(), None);
        team_training_set(&self.project, &catalog, &tally)
    }

    /// What the seat's reader has taught, as an annotation set of this name. `None` until the text is indexed.
    pub fn learned_set(&mut self, seat: &Seat, name: &str) -> Option<(SetInfo, Annotator)> {
        let (reader, _) = self.reader(seat)?;
        let mut info = set_info(name, reader.topic.unit, &reader.topic.queries);
        reader.topic.describe_in(&mut info);
        Some((info, Annotator::new(Model::learn(reader.around.pile.as_ref()?, &reader.training_set()))))
    }

    /// Starts from `query` and reads the head of the queue until nothing is left, as a reader of the page does. The text
    /// must be indexed by `unit`. `is_relevant` is asked about a unit only once it has been shown.
    pub fn simulate(
        &mut self,
        query: &str,
        unit: Unit,
        mut is_relevant: impl FnMut(usize, CharRange) -> bool,
    ) -> Result<Vec<ReadUnit>, Declined> {
        let (mut seat, clock) = (Seat::default(), Clock::default());
        self.apply(&mut seat, clock, Command::Find(TopicPlan::new(query, Aim::from(unit))))?;
        let catalog = self.catalog(unit);
        let families = catalog.families(&self.project).to_vec();
        let mut steps = Vec::new();
        let mut read = HashSet::new();
        while let Some((shown, spot)) =
            self.reader(&seat).and_then(|(own, _)| own.head().map(|head| (head, own.spot_of(head))))
        {
            let first = steps.len();
            for own in [shown].into_iter().chain(catalog.copies(shown)).filter(|&own| read.insert(own)) {
                let (document, range) = (catalog.entries()[own].document, catalog.entries()[own].range);
                let family = (own == shown).then(|| families[catalog.entries()[own].original]);
                steps.push(ReadUnit { document, range, relevant: is_relevant(document, range), family });
            }
            seat.spot = Some(spot);
            let verdict = Command::Judge { relevant: Some(steps[first].relevant), with_copies: unit == Unit::Passage };
            self.apply(&mut seat, clock, verdict)?;
        }
        Ok(steps)
    }

    /// The same for an answer in each document, of which at most `most` passages are read.
    pub fn simulate_answers(
        &mut self,
        query: &str,
        most: usize,
        mut is_relevant: impl FnMut(usize, CharRange) -> bool,
    ) -> Result<Vec<ReadUnit>, Declined> {
        let (mut seat, clock) = (Seat::default(), Clock::default());
        self.apply(&mut seat, clock, Command::Find(TopicPlan::new(query, Aim::Answers { rows_by: None })))?;
        let catalog = self.catalog(Unit::Passage);
        let mut read = vec![0; self.project.documents().len()];
        let mut steps = Vec::new();
        while let Some(shown) = self.reader(&seat).and_then(|(own, _)| own.head()) {
            let (document, range) = (catalog.entries()[shown].document, catalog.entries()[shown].range);
            let relevant = is_relevant(document, range);
            steps.push(ReadUnit { document, range, relevant, family: None });
            read[document] += 1;
            seat.spot = Some(Spot { document, offset: range.start });
            let verdict = Command::Judge { relevant: Some(relevant), with_copies: false };
            let gives_up = !relevant && read[document] >= most;
            self.apply(&mut seat, clock, if gives_up { Command::NoneSeen } else { verdict })?;
        }
        Ok(steps)
    }
}
