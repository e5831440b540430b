//! Gives what the learner has learned to the other views, as an annotation set.

use leptos::prelude::*;

use super::learning::batches;
use super::{Catalogued, Indexing, Review};
use crate::web::job::{Pace, Shared, job};
use crate::web::link::View;
use crate::web::state::{LearnedSet, PreparedSet};
use hare_core::learner::{Evidence, set_info};
use hare_core::review::topic::Topic;
use hare_worker::{PackedScores, Request};

/// The set's name. It stands in links, so it is not the topic's, which may be words of the text.
pub const LEARNED: &str = "learned";

pub fn is_learned(prepared: &PreparedSet) -> bool {
    prepared.set >= prepared.scores.opened.sets.len()
}

#[derive(Clone, PartialEq)]
struct Wanted {
    documents: Shared<Catalogued>,
    topic: Topic,
    evidence: Evidence,
}

impl Review {
    /// Whether the other views will have the learned set to show.
    pub fn will_give_set(self) -> bool {
        let is_learning = matches!(self.learning.indexing.get(), Indexing::Running(_) | Indexing::Ready);
        let has_words = self.subject.topic.read().as_ref().is_some_and(|topic| !topic.queries.is_empty());
        let has_verdict = || self.subject.with_standing(|standing| standing.progress.read().next()).is_some();
        self.subject.is_begun.get() && is_learning && (has_words || has_verdict())
    }

    /// Scoring every token takes a while, so it waits until the reader leaves the review.
    pub(super) fn offer_learned_set(self) {
        let is_reviewing = self.app.linked(|link| matches!(link.view, Some(View::Review | View::Results)));
        let wanted = Memo::new(move |before: Option<&Option<Wanted>>| {
            let documents = self.subject.documents.get()?;
            let topic = self.subject.topic.get()?;
            if is_reviewing.get() || self.learning.indexed.read().is_none() {
                return before.cloned().flatten().filter(|old| old.documents == documents && old.topic.id == topic.id);
            }
            let evidence = self.learning.evidence()?;
            let has_learned = !evidence.queries.is_empty() || !evidence.judgements.is_empty();
            has_learned.then_some(Wanted { documents, topic, evidence })
        });
        let made = job(move || wanted.get(), move |wanted, pace| self.score(wanted, pace));
        Effect::new(move || {
            let made = made.get();
            if made != self.app.learned.get_untracked() {
                self.app.learned.set(made);
            }
        });
    }

    async fn score(self, Wanted { documents, topic, evidence }: Wanted, mut pace: Pace) -> Option<LearnedSet> {
        let indexed = self.learning.indexed.get_untracked()?;
        let mut annotations = Vec::new();
        for batch in batches(&documents) {
            let request = Request::Score(indexed.lesson(&evidence), batch);
            match indexed.worker.ask::<Vec<PackedScores>>(&request).await {
                Ok(scored) => annotations.extend(scored.into_iter().map(PackedScores::unpack)),
                Err(cause) => {
                    self.app.error.set(Some(format!("The documents could not be scored ({cause}).")));
                    return None;
                }
            }
            pace.yield_if_due().await?;
        }
        let mut info = set_info(LEARNED, topic.unit, &topic.queries);
        topic.describe_in(&mut info);
        Some(LearnedSet { opened: documents.opened.clone(), info, annotations })
    }
}
