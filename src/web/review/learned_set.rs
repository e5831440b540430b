//! Gives what the learner has learned to the other views, as an annotation set.

use std::ops::Range;

use leptos::prelude::*;

use super::state::{Indexing, Review};
use crate::web::job::{Pace, Shared, job};
use crate::web::link::View;
use crate::web::state::{LearnedSet, Opened};
use hare_review::workspace::Seat;
use hare_worker::{PackedScores, ReviewRequest};

/// The set's name. It stands in links, so it is not the topic's, which may be words of the text.
pub const LEARNED: &str = "learned";
/// About as much text as one message asks the scores of.
const BATCH_BYTES: usize = 400_000;

/// The documents, the reader, and how many events they have taught with.
type Wanted = (Shared<Opened>, Seat, usize);

fn batches(opened: &Shared<Opened>) -> Vec<Range<usize>> {
    let mut batches: Vec<Range<usize>> = Vec::new();
    let mut bytes = 0;
    for index in 0..opened.documents.len() {
        match batches.last_mut() {
            Some(batch) if bytes < BATCH_BYTES => batch.end += 1,
            _ => {
                batches.push(index..index + 1);
                bytes = 0;
            }
        }
        bytes += opened.text(index).len();
    }
    batches
}

impl Review {
    /// Whether the other views will have the learned set to show.
    pub fn will_give_set(self) -> bool {
        matches!(self.indexing.get(), Indexing::Running(_)) && self.with_overview(|overview| overview.can_learn)
    }

    /// Scoring every token takes a while, so it waits until the reader leaves the review.
    pub(super) fn offer_learned_set(self) {
        let is_reviewing = self.app.linked(|link| matches!(link.view, Some(View::Review | View::Results)));
        let needs_set = self.app.linked(|link| link.view.is_some_and(View::needs_set));
        let wanted = Memo::new(move |before: Option<&Option<Wanted>>| {
            let (opened, overview) = (self.app.opened.get()?, self.overview.get()?);
            let topic = overview.topic.as_ref().filter(|_| overview.can_learn)?;
            let seat = Seat { reviewer: self.reviewer.get(), topic: Some(topic.id), ..Seat::default() };
            self.indexing.track();
            let is_indexed = self.connection.get()?.indexed.get() == Some(topic.unit);
            if is_reviewing.get() || (opened.is_plain_pile() && !needs_set.get()) || !is_indexed {
                return before.cloned().flatten().filter(|old| old.0 == opened && old.1 == seat);
            }
            Some((opened, seat, overview.events))
        });
        let made = job(move || wanted.get(), move |wanted, pace| self.score(wanted, pace));
        Effect::new(move || {
            let made = made.get();
            if made != self.app.learned.get_untracked() {
                self.app.learned.set(made);
            }
        });
    }

    async fn score(self, (opened, seat, _): Wanted, mut pace: Pace) -> Option<LearnedSet> {
        let info = self.ask(ReviewRequest::BeginScoring(seat, LEARNED.to_owned())).await?;
        let mut annotations = Vec::new();
        for batch in batches(&opened) {
            pace.yield_if_due().await?;
            let scored: Vec<PackedScores> = self.ask(ReviewRequest::Score(batch)).await?;
            annotations.extend(scored.into_iter().map(PackedScores::unpack));
        }
        pace.yield_if_due().await?;
        Some(LearnedSet { opened, info, annotations })
    }
}
