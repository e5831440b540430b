//! What is under review: the topic, the documents in their units, and how far the reader has come.

use std::collections::BTreeSet;
use std::sync::Arc;

use leptos::prelude::*;

use super::learned_set::is_learned;
use super::stored_log::StoredLog;
use crate::web::job::{Pace, Shared, job};
use crate::web::link::View;
use crate::web::state::{App, EvaluatedSet, Opened, PreparedSet};
use hare_core::corpus::metadata::Filter;
use hare_core::passages::Unit;
use hare_core::review::catalog::{Catalog, Scope};
use hare_core::review::duplicates::{self, Duplicate};
use hare_core::review::ids::{Digest, Id};
use hare_core::review::marks::Marks;
use hare_core::review::portion::Portion;
use hare_core::review::progress::Progress;
use hare_core::review::topic::Topic;

/// The documents, their unit, and the texts that are no duplicates.
pub type Cataloguing = (Shared<Opened>, Unit, BTreeSet<Digest>);

pub struct Catalogued {
    pub opened: Shared<Opened>,
    pub catalog: Catalog,
    pub duplicates: Vec<Duplicate>,
}

impl Catalogued {
    pub async fn new((opened, unit, kept_apart): Cataloguing, mut pace: Pace) -> Option<Self> {
        opened.fetch_text().await?;
        let mut catalog = Catalog::new(unit);
        pace.each(0..opened.documents.len(), |document| catalog.add(opened.text(document))).await?;
        let documents: Vec<_> = opened.documents.iter().map(|scored| &scored.document).collect();
        let duplicates = duplicates::find(&documents, &catalog, &kept_apart);
        pace.yield_if_due().await?;
        catalog.fold(&duplicates);
        Some(Self { opened, catalog, duplicates })
    }
}

/// The reader's own verdicts in one topic, on the catalogued documents.
pub struct Standing {
    pub documents: Shared<Catalogued>,
    pub topic: Id,
    pub progress: Progress,
    reviewer: String,
    forgettings: usize,
}

/// It is changed in place, so there is never an older one to compare it with.
impl PartialEq for Standing {
    fn eq(&self, _: &Self) -> bool {
        false
    }
}

#[derive(Clone, Copy)]
pub struct Subject {
    /// The link's topic, or else that of the chosen set.
    pub topic: Memo<Option<Topic>>,
    /// The chosen set's topic, if one label of an opened set is chosen.
    pub topic_of_set: Memo<Option<Topic>>,
    /// The chosen set, if it finds the topic. It then gives the first order, and the highlights.
    pub guide: Memo<Option<Arc<PreparedSet>>>,
    /// The same with its figures, which follow the settings only once those have settled. The queue is ordered by it.
    pub ordering_guide: Memo<Option<Shared<EvaluatedSet>>>,
    pub documents: Memo<Option<Shared<Catalogued>>>,
    pub filter: Memo<Option<Filter>>,
    /// The part of the pile that the reader has taken on.
    pub portion: Memo<Portion>,
    pub scope: Memo<Option<Shared<Scope>>>,
    pub standing: Memo<Option<Standing>>,
    /// Whether the reader has turned to the review since these documents were opened.
    pub is_begun: Memo<bool>,
    stored: StoredLog,
}

/// The chosen set, or the one that was chosen before the learned set.
fn opened_set(app: App) -> Memo<Option<Arc<PreparedSet>>> {
    Memo::new(move |before: Option<&Option<Arc<PreparedSet>>>| {
        let opened = app.opened.get()?;
        let chosen = app.prepared.get().filter(|prepared| !is_learned(prepared));
        chosen.or(before.cloned().flatten()).filter(|set| set.scores.opened == opened)
    })
}

fn once_settled(app: App, guide: Memo<Option<Arc<PreparedSet>>>) -> Memo<Option<Shared<EvaluatedSet>>> {
    Memo::new(move |before: Option<&Option<Shared<EvaluatedSet>>>| {
        app.link_settled.track();
        let guide = guide.get()?;
        let settings = untrack(|| app.settings_of(&guide))?;
        let unchanged = before.cloned().flatten().filter(|old| old.prepared == guide && *old.settings() == settings);
        Some(unchanged.unwrap_or_else(|| Shared::new(EvaluatedSet::new(guide, settings))))
    })
}

fn is_begun(app: App) -> Memo<bool> {
    let begun_on = Memo::new(move |before: Option<&Option<Shared<Opened>>>| {
        let opened = app.opened.get().filter(|opened| !opened.lacks_text())?;
        let link = app.untuned.read();
        let needs_learned_set = link.topic.is_some() && (opened.sets.is_empty() || link.names_set(super::LEARNED));
        let was_begun = before.is_some_and(|before| before.as_ref() == Some(&opened));
        (was_begun || needs_learned_set || matches!(link.view, Some(View::Review | View::Results))).then_some(opened)
    });
    Memo::new(move |_| begun_on.read().is_some())
}

fn catalogued(
    app: App,
    stored: StoredLog,
    topic: Memo<Option<Topic>>,
    is_begun: Memo<bool>,
) -> Memo<Option<Shared<Catalogued>>> {
    let wanted = Memo::new(move |_| {
        let unit = topic.read().as_ref()?.unit;
        if is_begun.get() { Some((app.opened.get()?, unit, stored.log.read().kept_apart())) } else { None }
    });
    let made = job(move || wanted.get(), Catalogued::new);
    Memo::new(move |_| {
        let (opened, unit, _) = wanted.get()?;
        made.get().filter(|made| made.opened == opened && made.catalog.unit() == unit)
    })
}

fn standing(
    stored: StoredLog,
    topic: Memo<Option<Topic>>,
    documents: Memo<Option<Shared<Catalogued>>>,
) -> Memo<Option<Standing>> {
    let follow = move |before: Option<Standing>| {
        let documents = documents.get()?;
        let topic = topic.read().as_ref()?.id;
        let forgettings = stored.forgettings.get();
        let reviewer = stored.local.reviewer();
        let is_same = |old: &Standing| {
            old.documents == documents
                && old.topic == topic
                && old.reviewer == reviewer
                && old.forgettings == forgettings
        };
        let mut progress = before
            .filter(is_same)
            .map_or_else(|| Progress::new(topic, Some(&reviewer), &documents.catalog), |old| old.progress);
        progress.follow(&stored.log.read(), &documents.catalog, |document| documents.opened.text(document));
        Some(Standing { documents, topic, progress, reviewer, forgettings })
    };
    Memo::new_owning(move |before: Option<Option<Standing>>| (follow(before.flatten()), true))
}

fn passes(opened: &Opened, document: usize, filter: Option<&Filter>, guide: Option<&EvaluatedSet>) -> bool {
    filter.is_none_or(|filter| filter.keeps(&opened.documents[document].document))
        && guide.is_none_or(|guide| guide.prepared.row_at(document).is_some())
}

impl Subject {
    pub fn start(app: App, stored: StoredLog) -> Self {
        let set = opened_set(app);
        let topic_of_set = Memo::new(move |_| {
            let prepared = set.get()?;
            let [label] = prepared.preparation.labels[..] else { return None };
            stored.is_loaded.get().then(|| Topic::of_set(&stored.log.read(), prepared.info(), label))
        });
        let linked = app.linked(|link| link.topic);
        let topic = Memo::new(move |_| {
            let own = linked.get().and_then(|id| Topic::of(&stored.log.read(), id));
            own.filter(|topic| topic.deleted_by.is_none() && stored.is_loaded.get()).or_else(|| topic_of_set.get())
        });
        let guide = Memo::new(move |_| {
            let finds_topic = topic.read().as_ref()?.is_found_by(topic_of_set.read().as_ref()?);
            if finds_topic { set.get() } else { None }
        });
        let ordering_guide = once_settled(app, guide);
        let is_begun = is_begun(app);
        let documents = catalogued(app, stored, topic, is_begun);
        let filter = app.linked(|link| Some(Filter { column: link.column.clone()?, value: link.value.clone()? }));
        let topic_id = Memo::new(move |_| Some(topic.read().as_ref()?.id));
        let portion = Memo::new(move |_| {
            topic_id.get().map(|id| Portion::of(&stored.log.read(), id, &stored.local.reviewer())).unwrap_or_default()
        });
        let members = Memo::new(move |_| {
            let portion = portion.get();
            if portion == Portion::Rest {
                stored.log.track();
            }
            let reviewer = stored.local.reviewer();
            Some(portion.members(&stored.log.read_untracked(), &documents.get()?.catalog, topic_id.get()?, &reviewer))
        });
        let scope = Memo::new(move |_| {
            let Catalogued { opened, catalog, .. } = &*documents.get()?;
            let filter = filter.get();
            let guide = ordering_guide.get();
            let members = members.get()?;
            let keeps = |index: usize| members[index] && passes(opened, index, filter.as_ref(), guide.as_deref());
            Some(Shared::new(catalog.scope(keeps)))
        });
        let standing = standing(stored, topic, documents);
        Self {
            topic,
            topic_of_set,
            guide,
            ordering_guide,
            documents,
            filter,
            portion,
            scope,
            standing,
            is_begun,
            stored,
        }
    }

    /// A document outside the reader's portion is in no queue, but a link may lead to it.
    pub fn can_show(self, document: usize) -> bool {
        let filter = self.filter.get();
        let guide = self.ordering_guide.get();
        self.documents.get().is_some_and(|own| passes(&own.opened, document, filter.as_ref(), guide.as_deref()))
    }

    pub fn with_standing<T>(self, read: impl FnOnce(&Standing) -> Option<T>) -> Option<T> {
        self.standing.with(|standing| read(standing.as_ref()?))
    }

    /// The reader's own marks on one of the open documents.
    pub fn marks(self, document: usize) -> Option<Marks> {
        let Catalogued { opened, catalog, .. } = &*self.documents.get()?;
        let topic = self.topic.read().as_ref()?.id;
        let reviewer = self.stored.local.reviewer();
        let log = self.stored.log.read();
        let events = catalog.decisions_on(&log, topic, document);
        Some(Marks::of(events.iter().filter(|event| log.reviewer_of(event) == reviewer), opened.text(document)))
    }

    /// What one unit is called.
    pub fn noun(self) -> &'static str {
        match self.topic.read().as_ref().map(|topic| topic.unit) {
            Some(Unit::Passage) => "passage",
            _ => "document",
        }
    }
}
