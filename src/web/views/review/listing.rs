//! The units to read, in the order that the reader has chosen.

use leptos::prelude::*;

use crate::web::job::{Pace, Shared, job};
use crate::web::link::{Link, ReviewOrder};
use crate::web::review::{Catalogued, Indexing, Review};
use crate::web::state::EvaluatedSet;
use hare_core::analysis::arrangement::{self, Arrangement, Order};
use hare_core::passages::Unit;
use hare_core::review::catalog::Scope;
use hare_core::review::event::Queue;
use hare_worker::Found;

#[derive(Clone, Copy, PartialEq)]
pub enum Line {
    /// An index into the arrangement's groups.
    Group(usize),
    Unit(usize),
}

pub struct Listing {
    /// `None` for the results of a search.
    pub queue: Option<Queue>,
    pub units: Vec<usize>,
    pub lines: Vec<Line>,
}

impl Listing {
    fn plain(queue: Option<Queue>, units: Vec<usize>) -> Self {
        Self { queue, lines: units.iter().copied().map(Line::Unit).collect(), units }
    }
}

/// A trained set's own order.
pub struct Arranged {
    pub wanted: Wanted,
    pub arrangement: Arrangement,
    listing: Shared<Listing>,
}

#[derive(Clone, PartialEq)]
pub struct Wanted {
    pub set: Shared<EvaluatedSet>,
    pub order: Order,
    documents: Shared<Catalogued>,
    scope: Shared<Scope>,
}

pub struct Searched {
    pub query: String,
    pub found: Found,
    documents: Shared<Catalogued>,
}

#[derive(Clone, Copy)]
pub struct Listings {
    /// What the reader is searching for, or empty. It stays out of the link.
    pub query: RwSignal<String>,
    pub searched: Memo<Option<Shared<Searched>>>,
    pub arranged: Memo<Option<Shared<Arranged>>>,
    pub shown: Memo<Option<Shared<Listing>>>,
}

async fn arrange(wanted: Wanted, mut pace: Pace) -> Option<Arranged> {
    let Wanted { set, order, documents, scope } = &wanted;
    let arrangement = set.arrange(order, &mut pace).await?;
    let mut units = Vec::new();
    let mut lines = Vec::new();
    for line in arrangement.lines() {
        match line {
            arrangement::Line::Group(group) => lines.push(Line::Group(group)),
            arrangement::Line::Document(place) => {
                let document = set.prepared.documents[arrangement.documents[place].row];
                if scope.holds(document) {
                    units.extend(documents.catalog.units_of(document));
                    lines.extend(documents.catalog.units_of(document).map(Line::Unit));
                }
            }
        }
    }
    // Passages are then rolled up by their document.
    let is_rolled_up = order.group_by.is_some() || documents.catalog.unit() == Unit::Passage;
    let queue = match (order.joint, is_rolled_up) {
        (true, _) => Queue::Joint,
        (false, true) => Queue::RollUp,
        (false, false) => Queue::Ranking,
    };
    Some(Arranged { wanted, arrangement, listing: Shared::new(Listing { queue: Some(queue), units, lines }) })
}

fn arranged(review: Review) -> Memo<Option<Shared<Arranged>>> {
    let subject = review.subject;
    let wanted = Memo::new(move |_| {
        let link = review.app.untuned.read();
        let filters = subject.filter.get().into_iter().collect();
        let order = Order { filters, group_by: link.group_by.clone(), joint: link.joint, most: None };
        Some(Wanted {
            set: subject.ordering_guide.get()?,
            order,
            documents: subject.documents.get()?,
            scope: subject.scope.get()?,
        })
    });
    let made = job(move || wanted.get(), arrange);
    Memo::new(move |_| {
        // The old list stays up while a threshold moves, but an order of another kind must not be read from.
        let wanted = wanted.get()?;
        made.get().filter(|made| {
            made.wanted.documents == wanted.documents
                && made.wanted.order == wanted.order
                && made.wanted.scope.id == wanted.scope.id
        })
    })
}

fn searched(review: Review, query: RwSignal<String>) -> Memo<Option<Shared<Searched>>> {
    let wanted = move || {
        let is_ready = review.learning.indexing.get() == Indexing::Ready && !query.read().is_empty();
        if is_ready {
            Some((query.get(), review.subject.documents.get()?, review.subject.scope.get()?.id))
        } else {
            None
        }
    };
    let made = job(wanted, move |(query, documents, _), mut pace| async move {
        let found = review.learning.search(query.clone()).await?;
        pace.yield_if_due().await?;
        Some(Searched { query, found, documents })
    });
    Memo::new(move |_| {
        let documents = review.subject.documents.get()?;
        let query = query.get();
        made.get().filter(|made| made.documents == documents && made.query == query)
    })
}

/// Whether the link asks for a trained set's own order, which verdicts do not change.
pub fn is_fixed(link: &Link) -> bool {
    link.queue == ReviewOrder::Fixed || link.joint || link.group_by.is_some()
}

/// What has been read or set aside, and then what the learner would read next.
fn learned(review: Review) -> Option<Listing> {
    let outlook = review.learning.outlook.get()?;
    let scope = review.subject.scope.get()?;
    review.subject.with_standing(|standing| {
        let progress = &standing.progress;
        let mut units: Vec<usize> =
            progress.read_in(&standing.documents.catalog, &scope).map(|(unit, _)| unit).collect();
        units
            .extend(progress.unsure().filter(|&unit| scope.holds(standing.documents.catalog.entries()[unit].document)));
        if !outlook.is_blind {
            units.extend(outlook.now.upcoming.iter().filter(|&&unit| progress.is_waiting(unit)));
        }
        Some(Listing::plain(Some(Queue::Learner), units))
    })
}

fn sampled(review: Review) -> Option<Listing> {
    let topic = review.subject.topic.read().as_ref()?.id;
    let order = review.subject.documents.get()?.catalog.shuffled(&*review.subject.scope.get()?, topic);
    Some(Listing::plain(Some(Queue::Sample), order))
}

/// A trained set's ranking serves while the learner starts, unless the learner is about to give another order.
fn awaits_learner(review: Review) -> bool {
    let is_coming = matches!(review.learning.indexing.get(), Indexing::Running(_) | Indexing::Ready);
    let has_queries = review.subject.topic.read().as_ref().is_some_and(|topic| !topic.queries.is_empty());
    let has_verdicts = review.subject.with_standing(|standing| standing.progress.read().next()).is_some();
    let is_by_passage = review.subject.topic.read().as_ref().is_some_and(|topic| topic.unit == Unit::Passage);
    is_coming && (has_queries || is_by_passage || (has_verdicts && review.learning.shown.get_untracked().is_none()))
}

impl Listings {
    pub fn start(review: Review) -> Self {
        let query = RwSignal::new(String::new());
        let searched = searched(review, query);
        let arranged = arranged(review);
        let is_sample = review.app.linked(|link| link.queue == ReviewOrder::Sample);
        let is_fixed = Memo::new(move |_| review.subject.guide.read().is_some() && review.app.untuned.with(is_fixed));
        let shown = Memo::new(move |_| {
            let ranking = || arranged.get().map(|arranged| arranged.listing.clone());
            if let Some(searched) = searched.get().filter(|searched| searched.found.count > 0) {
                Some(Shared::new(Listing::plain(None, searched.found.best.iter().map(|found| found.unit).collect())))
            } else if is_sample.get() {
                sampled(review).map(Shared::new)
            } else if is_fixed.get() {
                ranking()
            } else if let Some(learned) = learned(review) {
                Some(Shared::new(learned))
            } else if awaits_learner(review) {
                None
            } else {
                ranking()
            }
        });
        Self { query, searched, arranged, shown }
    }
}
