//! The review of the open documents. It outlasts a change of view, and its rules are the core's.

mod database;
mod files;
mod gathered;
mod kept_texts;
mod learned_set;
mod learning;
mod local;
mod stored_log;
mod subject;
mod topics;

use leptos::prelude::*;

use super::link::{Link, View};
use super::state::App;
pub use gathered::Gathered;
use hare_core::review::ids::Id;
pub use kept_texts::{Extractions, KeptTexts};
pub use learned_set::LEARNED;
pub use learning::{Indexing, Learning};
pub use local::Answers;
pub use stored_log::StoredLog;
pub use subject::{Catalogued, Subject};

#[derive(Clone, Copy)]
pub struct Review {
    pub app: App,
    pub stored: StoredLog,
    pub kept: KeptTexts,
    pub subject: Subject,
    pub learning: Learning,
    /// Where the reader was, for when they come back from another view.
    pub last_place: StoredValue<Option<LastPlace>>,
    /// What the last file of marks added.
    pub merged: RwSignal<Option<files::MergeReport>>,
}

#[derive(Clone)]
pub struct LastPlace {
    pub topic: Id,
    pub doc: String,
    pub passage: Option<u32>,
}

pub fn review() -> Review {
    expect_context()
}

impl Review {
    pub fn start(app: App) -> Self {
        let stored = StoredLog::start();
        let subject = Subject::start(app, stored);
        let learning = Learning::start(app, stored, subject);
        let review = Self {
            app,
            stored,
            kept: KeptTexts::new(stored),
            subject,
            learning,
            last_place: StoredValue::new(None),
            merged: RwSignal::default(),
        };
        provide_context(review);
        review.resume_on_opening();
        review.offer_learned_set();
        review
    }

    /// Makes `link` lead to another view. A topic that no opened set finds is seen there in the learned set.
    pub fn lead_away(self, link: &mut Link, view: View) {
        if matches!(link.view, Some(View::Review | View::Results))
            && view.needs_set()
            && self.subject.guide.read().is_none()
            && self.will_give_set()
        {
            link.set = Some(LEARNED.to_owned());
            link.choices = Default::default();
        }
        link.view = Some(view);
        let passage = link.passage.take();
        link.at = link.at.or(passage);
    }

    /// Makes `link` lead to the review, at the place where it was left.
    pub fn lead_back(self, link: &mut Link) {
        if link.view == Some(View::Review) {
            return;
        }
        let topic = self.subject.topic.with_untracked(|topic| Some(topic.as_ref()?.id));
        link.view = Some(View::Review);
        link.leave_place();
        if let Some(place) = self.last_place.get_value().filter(|place| Some(place.topic) == topic) {
            link.doc = Some(place.doc);
            link.passage = place.passage;
        }
    }
}
