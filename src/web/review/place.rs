//! The reader's place in the link, and the way back to it.

use leptos::prelude::*;

use super::LEARNED;
use super::state::{LastPlace, Review};
use super::store::Setting;
use crate::web::link::{Link, ResultsPart, ReviewOrder, View};
use crate::web::state::Opened;
use hare_review::aim::Aim;
use hare_review::workspace::Spot;

/// The change that shows the unit at a spot.
pub fn to_spot(opened: &Opened, spot: Spot) -> impl Fn(&mut Link) + Clone + Send + Sync + use<> {
    let id = opened.documents.get(spot.document).map(|scored| scored.document.id.clone());
    move |link| {
        link.doc.clone_from(&id);
        link.passage = Some(spot.offset);
        link.at = None;
    }
}

impl Review {
    pub(super) fn remember_places(self) {
        let place = Memo::new(move |_| {
            let snapshot = self.snapshot.get().filter(|snapshot| snapshot.shown.is_ok())?;
            let Link { view, doc, passage, column, value, queue, joint, group_by, .. } = self.app.untuned.get();
            let link = Link { doc, passage, column, value, queue, joint, group_by, ..Link::default() };
            (view == Some(View::Review) && link.doc.is_some())
                .then(|| LastPlace { topic: snapshot.topic, link: link.fragment() })
        });
        Effect::new(move || {
            let Some(place) = place.get() else { return };
            if let Some(connection) = self.connection.get_untracked().filter(|own| own.store.is_kept()) {
                connection.store.set(Setting::Place, &place);
            }
            self.last_place.set(Some(place));
        });
    }

    /// Takes `link` to where the reader left its topic, unless it has a filter or an order of its own.
    pub(super) fn return_to_place(self, link: &mut Link) {
        let topic = link.topic.or_else(|| self.topic.with_untracked(|topic| Some(topic.as_ref()?.id)));
        let Some(place) = self.last_place.get_untracked().filter(|place| Some(place.topic) == topic) else { return };
        let (left, _) = Link::parse(&place.link);
        let has_own_order = link.queue != ReviewOrder::default() && link.queue != left.queue;
        if has_own_order || (link.value.is_some() && link.value != left.value) {
            return;
        }
        let Link { doc, passage, column, value, queue, joint, group_by, .. } = left;
        let group_by = link.group_by.take().or(group_by);
        *link = Link { doc, passage, column, value, queue, joint: link.joint || joint, group_by, ..link.clone() };
    }

    /// Makes `link` lead to the review, at the place where it was left.
    pub fn lead_back(self, link: &mut Link) {
        if link.view != Some(View::Review) {
            link.view = Some(View::Review);
            link.leave_place();
            self.return_to_place(link);
        }
    }

    /// Makes `link` lead to another view. A topic that no opened set finds is seen there in the learned set.
    pub fn lead_away(self, link: &mut Link, view: View) {
        if (matches!(link.view, Some(View::Review | View::Results))
            || self.app.opened.get().is_some_and(|own| own.is_plain_pile()))
            && view.needs_set()
            && self.guiding.set.read().is_none()
            && self.will_give_set()
        {
            link.set = Some(LEARNED.to_owned());
            link.choices = Default::default();
        }
        let aim = self.topic.try_with(|topic| Some(topic.as_ref()?.aim.clone())).flatten();
        if view == View::Results && link.view != Some(view) {
            link.results = if aim == Some(Aim::Passages) { ResultsPart::Passages } else { ResultsPart::Answers };
        }
        link.view = Some(view);
        let passage = link.passage.take();
        link.at = link.at.or(passage);
    }
}
