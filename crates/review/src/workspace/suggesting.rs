//! HARE's guess at the cells of one topic that nobody has answered.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::seat::Spot;
use crate::answers::{AnswerRow, least_likely_score};
use crate::catalog::Catalog;
use crate::learner::{Model, Pile, TrainingSet};
use crate::project::Project;
use crate::report::results::TopicResults;
use crate::report::results::quotation::quotation;
use crate::training::team_training_set;

/// The likeliest unread passage of an unanswered row, which nobody has checked. No table has it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Suggestion {
    pub spot: Spot,
    pub quote: String,
    pub place: String,
    /// The byte of the quote at which the words that matter start.
    pub words_at: usize,
}

pub(super) struct Suggester {
    catalog: Arc<Catalog>,
    /// `None` unless the topic is read for answers.
    training: Option<TrainingSet>,
    /// Whether each document is in the topic's pile.
    members: Vec<bool>,
    learnt: Option<Learnt>,
}

struct Learnt {
    model: Model,
    /// By document, the rank and the number of its likeliest unread passage, and whether that is likely at all.
    best: Vec<Option<(usize, usize, bool)>>,
}

impl Suggester {
    /// One of the `earlier` that was taught the same keeps what it has learnt.
    pub fn of(project: &Project, own: &TopicResults, earlier: &mut [Self]) -> Self {
        let training = own.tally.topic.seeks_answers().then(|| team_training_set(project, &own.catalog, &own.tally));
        let is_same = |old: &&mut Self| Arc::ptr_eq(&old.catalog, &own.catalog) && old.training == training;
        let learnt = earlier.iter_mut().find(is_same).and_then(|old| old.learnt.take());
        let members = (0..project.documents().len()).map(|document| own.holds(document)).collect();
        Self { catalog: own.catalog.clone(), training, members, learnt }
    }

    pub fn learn(&mut self, pile: Option<&Arc<Pile>>) {
        let Some((pile, training)) = pile.zip(self.training.as_ref()) else { return };
        if self.learnt.as_ref().is_some_and(|learnt| learnt.model.is_of(pile)) {
            return;
        }
        let model = Model::learn(pile, training);
        let finds = training.judgements.iter().filter(|own| own.relevant).map(|own| own.unit);
        let least = least_likely_score(model.scores(), finds);
        let mut best = vec![None; self.members.len()];
        for (rank, unit) in model.order().into_iter().enumerate() {
            best[self.catalog.entries()[unit].document].get_or_insert((rank, unit, model.scores()[unit] > least));
        }
        self.learnt = Some(Learnt { model, best });
    }

    /// The passage to read next, which is suggested only if it is likely.
    pub fn suggest(&self, project: &Project, row: &AnswerRow, is_group: bool) -> Option<(usize, Option<Suggestion>)> {
        let Learnt { model, best } = self.learnt.as_ref()?;
        let members = row.documents.iter().filter(|&&document| self.members[document]);
        let (_, unit, is_likely) = members.filter_map(|&document| best[document]).min()?;
        let suggestion = is_likely.then(|| {
            let (quote, place) = quotation(project, &self.catalog, unit, &[], is_group);
            let words_at = model.key_sentence(&quote).map_or(0, |sentence| sentence.start);
            Suggestion { spot: Spot::of(&self.catalog, unit), quote, place, words_at }
        });
        Some((unit, suggestion))
    }
}
