//! The chosen set as a guide for the workspace, which has no scores of its own.

use std::sync::Arc;

use leptos::prelude::*;

use crate::web::job::{Pace, Shared, job};
use crate::web::state::{App, EvaluatedSet, PreparedSet};
use hare_core::analysis::arrangement::{Arrangement, Order};
use hare_core::corpus::metadata::Filter;
use hare_core::report::wording::{counted, grouped};
use hare_review::guide::{Arranged, Guide, Heading, passage_scores};

#[derive(Clone, PartialEq)]
pub struct Wanted {
    pub set: Shared<EvaluatedSet>,
    pub order: Order,
    passages: Shared<(Arc<PreparedSet>, Vec<Vec<u16>>)>,
}

pub struct Made {
    pub wanted: Wanted,
    /// Where the ranking is rolled up or ordered jointly.
    pub arrangement: Option<Arrangement>,
    pub guide: Shared<Guide>,
}

#[derive(Clone, Copy)]
pub struct Guiding {
    /// The chosen set, if it finds the topic. It then gives the highlights.
    pub set: Memo<Option<Arc<PreparedSet>>>,
    pub made: Memo<Option<Shared<Made>>>,
    /// Whether a guide is still to come, so that the workspace should not be asked yet.
    pub is_pending: Memo<bool>,
}

/// The chosen set, or the one that was chosen before the learned set.
fn opened_set(app: App) -> Memo<Option<Arc<PreparedSet>>> {
    Memo::new(move |before: Option<&Option<Arc<PreparedSet>>>| {
        let opened = app.opened.get()?;
        let chosen = app.prepared.get().filter(|prepared| prepared.set < prepared.scores.opened.sets.len());
        chosen.or(before.cloned().flatten()).filter(|set| set.scores.opened == opened)
    })
}

/// With its figures, which follow the settings only once those have settled.
fn once_settled(app: App, set: Memo<Option<Arc<PreparedSet>>>) -> Memo<Option<Shared<EvaluatedSet>>> {
    Memo::new(move |before: Option<&Option<Shared<EvaluatedSet>>>| {
        app.link_settled.track();
        let set = set.get()?;
        let settings = untrack(|| app.settings_of(&set))?;
        let unchanged = before.cloned().flatten().filter(|old| old.prepared == set && *old.settings() == settings);
        Some(unchanged.unwrap_or_else(|| Shared::new(EvaluatedSet::new(set, settings))))
    })
}

async fn score_passages(set: Arc<PreparedSet>, mut pace: Pace) -> Option<(Arc<PreparedSet>, Vec<Vec<u16>>)> {
    set.scores.opened.fetch_text().await?;
    let mut scores = vec![Vec::new(); set.scores.documents.len()];
    let add = |(row, &document): (usize, &usize)| scores[document] = passage_scores(&*set, row, set.text(row));
    pace.each(set.documents.iter().enumerate(), add).await?;
    Some((set, scores))
}

fn arranged(set: &EvaluatedSet, arrangement: &Arrangement) -> Arranged {
    let mut headings = Vec::new();
    let mut before = 0;
    for (number, group) in (1..).zip(&arrangement.groups) {
        let title = format!("{}. {}", grouped(number), if group.value.is_empty() { "(none)" } else { &group.value });
        let score = group.tally.printed(set.settings().model_scorer);
        headings.push((
            before,
            Heading { title, about: format!("score {score}, {}", counted(group.rows.len(), "document")) },
        ));
        before += group.rows.len();
    }
    let documents = arrangement.documents.iter().map(|placed| set.prepared.documents[placed.row]).collect();
    Arranged { is_joint: arrangement.order.joint, documents, headings }
}

async fn make(wanted: Wanted, mut pace: Pace) -> Option<Made> {
    let Wanted { set, order, passages } = &wanted;
    let is_plain = !order.joint && order.group_by.is_none();
    let arrangement = if is_plain { None } else { Some(set.arrange(order, &mut pace).await?) };
    let mut keys = vec![None; passages.1.len()];
    for (outcome, &document) in set.evaluation.outcomes.iter().zip(&set.prepared.documents) {
        keys[document] = Some(outcome.model.key(set.settings().model_scorer));
    }
    let guide = Guide {
        set: set.prepared.info().clone(),
        label: set.prepared.preparation.labels[0],
        keys,
        passages: passages.1.clone(),
        arranged: arrangement.as_ref().map(|arrangement| arranged(set, arrangement)),
    };
    Some(Made { wanted, arrangement, guide: Shared::new(guide) })
}

impl Guiding {
    pub fn start(app: App, is_begun: Memo<bool>, is_guided: Memo<bool>) -> Self {
        let chosen = opened_set(app);
        let set = Memo::new(move |_| chosen.get().filter(|set| set.preparation.labels.len() == 1 && is_begun.get()));
        let evaluated = once_settled(app, set);
        let passages = job(move || set.get(), score_passages);
        let order = app.linked(|link| {
            let is_plain = !link.joint && link.group_by.is_none();
            let filter = link.column.clone().zip(link.value.clone()).filter(|_| !is_plain);
            let filters = filter.map(|(column, value)| Filter { column, value }).into_iter().collect();
            Order { filters, group_by: link.group_by.clone(), joint: link.joint, most: None }
        });
        let wanted = move || {
            let (set, passages) = (evaluated.get()?, passages.get()?);
            (passages.0 == set.prepared).then(|| Wanted { set, order: order.get(), passages })
        };
        let latest = job(wanted, make);
        // The old list stays up while a threshold moves, but an order of another kind must not be read from.
        let made = Memo::new(move |_| {
            let (set, order) = (set.get()?, order.get());
            latest.get().filter(|made| made.wanted.set.prepared == set && made.wanted.order == order)
        });
        let is_pending = Memo::new(move |_| {
            let awaits_set = app.opened.get().is_some_and(|own| !own.sets.is_empty()) && app.prepared.read().is_none();
            (is_begun.get() && awaits_set) || (set.read().is_some() && made.read().is_none())
        });
        Self { set: Memo::new(move |_| set.get().filter(|_| is_guided.get())), made, is_pending }
    }
}
