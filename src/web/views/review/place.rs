//! The unit on screen. The link holds it, and only the reader moves it: a new order never does.

use leptos::prelude::*;

use super::listing::Listings;
use crate::web::link::Link;
use crate::web::review::{Catalogued, LastPlace, Review};
use crate::web::state::OpenDocument;
use hare_core::passages::Unit;
use hare_core::review::catalog::Entry;
use hare_core::review::event::{Queue, Reached};
use hare_core::review::ids::Id;
use hare_core::review::marks::Verdict;

#[derive(Clone, Copy)]
pub struct Place {
    pub review: Review,
    pub listings: Listings,
    pub unit: Memo<Option<usize>>,
    pub document: Memo<Option<OpenDocument>>,
    /// The first unread unit of the queue.
    pub head: Memo<Option<usize>>,
    /// The unit on screen, if it has stood at the head of its queue since it was shown, and that queue.
    was_head: Memo<Option<(usize, Reached)>>,
}

/// The change that shows a unit.
pub fn to_unit(documents: &Catalogued, unit: usize) -> impl Fn(&mut Link) + Clone + Send + Sync + use<> {
    let entry = documents.catalog.entries()[unit];
    let id = documents.opened.documents[entry.document].document.id.clone();
    let passage = (documents.catalog.unit() == Unit::Passage).then_some(entry.range.start);
    move |link| {
        link.doc = Some(id.clone());
        link.passage = passage;
        link.at = None;
    }
}

fn linked_unit(review: Review) -> Memo<Option<usize>> {
    let linked = review.app.linked(|link| Some((link.doc.clone()?, link.passage.or(link.at).unwrap_or(0))));
    Memo::new(move |_| {
        let (id, offset) = linked.get()?;
        let Catalogued { opened, catalog, .. } = &*review.subject.documents.get()?;
        let document = opened.documents.iter().position(|scored| scored.document.id == id)?;
        if review.subject.can_show(document) { catalog.unit_at(document, offset) } else { None }
    })
}

fn was_head(
    review: Review,
    listings: Listings,
    unit: Memo<Option<usize>>,
    head: Memo<Option<usize>>,
) -> Memo<Option<(usize, Reached)>> {
    Memo::new(move |before: Option<&Option<(usize, Reached)>>| {
        let unit = unit.get()?;
        let reached = Reached::Head { queue: listings.shown.get()?.queue?, scope: review.subject.scope.get()?.id };
        let stays = before == Some(&Some((unit, reached)));
        (head.get() == Some(unit) || stays).then_some((unit, reached))
    })
}

impl Place {
    pub fn start(review: Review, listings: Listings) -> Self {
        let subject = review.subject;
        let unit = linked_unit(review);
        let document = Memo::new(move |_| {
            let Catalogued { opened, catalog, .. } = &*subject.documents.get()?;
            Some(opened.open_document(catalog.entries().get(unit.get()?)?.document))
        });
        let head = Memo::new(move |_| {
            let listing = listings.shown.get()?;
            subject.with_standing(|standing| standing.progress.head(&listing.units))
        });
        let place = Self { review, listings, unit, document, head, was_head: was_head(review, listings, unit, head) };

        let topic = Memo::new(move |_| Some(subject.topic.read().as_ref()?.id));
        Effect::new(move |before: Option<Option<Id>>| {
            let topic = topic.get();
            // Another set or label has brought another topic, in which the old place means nothing.
            if before.is_some_and(|before| before != topic) && !review.app.has_just_arrived() {
                review.app.replace(Link::leave_place);
            }
            if let Some((topic, documents)) = topic.zip(subject.documents.get()) {
                review.take_up(topic, &documents);
            }
            topic
        });
        Effect::new(move || place.publish());
        Effect::new(move || place.find_start());
        on_cleanup(move || review.learning.shown.set(None));
        place
    }

    /// Tells the link, the learner and the other views' tabs where the reader is.
    fn publish(self) {
        self.was_head.with(|_| ());
        let unit = self.unit.get();
        let review = self.review;
        if review.learning.shown.get_untracked() != unit {
            review.learning.shown.set(unit);
        }
        let Some((document, entry)) = self.document.get().zip(self.entry()) else { return };
        let Some(topic) = review.subject.topic.get() else { return };
        let passage = (topic.unit == Unit::Passage).then_some(entry.range.start);
        // With the passage in the link, moving the cursor into the text around it does not change it.
        review.app.replace(|link| link.passage = passage);
        review.last_place.set_value(Some(LastPlace { topic: topic.id, doc: document.id().to_owned(), passage }));
    }

    /// With no place in the link, reading goes on where it was left half done, or else at the head.
    fn find_start(self) {
        if self.unit.get().is_some() {
            return;
        }
        let review = self.review;
        let Some((listing, scope)) = self.listings.shown.get().zip(review.subject.scope.get()) else { return };
        let head = self.head.get();
        let start = review.subject.with_standing(|standing| {
            let catalog = &standing.documents.catalog;
            let half_read = standing.progress.half_read(&review.stored.log.read_untracked(), catalog);
            let half_read = half_read.filter(|&unit| scope.holds(catalog.entries()[unit].document));
            let is_all_read = standing.progress.head(&scope.units).is_none();
            let last = if is_all_read { listing.units.last().copied() } else { None };
            let is_resuming = !matches!(listing.queue, None | Some(Queue::Sample));
            let start = if is_resuming { half_read.or(head) } else { head };
            Some(to_unit(&standing.documents, start.or(last)?))
        });
        if let Some(change) = start {
            review.app.replace(change);
        }
    }

    pub fn entry(self) -> Option<Entry> {
        self.review.subject.documents.get()?.catalog.entries().get(self.unit.get()?).copied()
    }

    pub fn verdict_of(self, unit: usize) -> Option<Verdict> {
        self.review.subject.with_standing(|standing| standing.progress.verdict(unit))
    }

    pub fn is_unsure(self, unit: usize) -> bool {
        self.review.subject.with_standing(|standing| Some(standing.progress.is_unsure(unit))) == Some(true)
    }

    /// How the reader came to the unit on screen.
    pub fn reached(self) -> Reached {
        let is_result = self.listings.shown.get().zip(self.unit.get());
        match self.was_head.get() {
            Some((_, reached)) => reached,
            None if is_result
                .is_some_and(|(listing, unit)| listing.queue.is_none() && listing.units.contains(&unit)) =>
            {
                Reached::Search
            }
            None => Reached::Browsing,
        }
    }

    pub fn show(self, unit: usize) {
        if let Some(documents) = self.review.subject.documents.get_untracked() {
            self.review.app.go(to_unit(&documents, unit));
        }
    }

    /// Moves along the list, read or not.
    pub fn turn(self, by: isize) -> Option<()> {
        let listing = self.listings.shown.get()?;
        let unit = self.unit.get()?;
        let next = match listing.units.iter().position(|&listed| listed == unit) {
            Some(position) => *listing.units.get(position.checked_add_signed(by)?)?,
            None => self.head.get()?,
        };
        self.show(next);
        Some(())
    }

    /// After a verdict: on down a list that stays as it is, and to the head of any other.
    pub fn move_on(self) -> Option<()> {
        let listing = self.listings.shown.get();
        let unit = self.unit.get()?;
        let below = listing.as_ref().and_then(|listing| {
            let stays = !matches!(listing.queue, Some(Queue::Learner | Queue::Sample));
            let position = if stays { listing.units.iter().position(|&listed| listed == unit)? } else { 0 };
            self.review.subject.with_standing(|standing| standing.progress.head(&listing.units[position..]))
        });
        let scope = self.review.subject.scope.get()?;
        match below.or(self.head.get()) {
            Some(next) => self.show(next),
            None if self.review.subject.with_standing(|standing| standing.progress.head(&scope.units)).is_none() => {}
            None => {
                self.listings.query.set(String::new());
                self.review.app.go(Link::leave_place);
            }
        }
        Some(())
    }
}
