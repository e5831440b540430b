//! Starting, changing and returning to a topic.

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::{Catalogued, Review};
use crate::web::job::job;
use crate::web::link::{ReviewOrder, View};
use hare_core::passages::Unit;
use hare_core::review::event::Act;
use hare_core::review::ids::Id;
use hare_core::review::log::Log;
use hare_core::review::topic::Topic;

impl Review {
    /// Adds an action to the topic under review. A set's topic enters the log with its first.
    pub fn record(self, acts: Vec<Act>) {
        if let Some(topic) = self.subject.topic.get_untracked() {
            self.enter(&topic);
            self.keep_texts_of(&acts);
            self.stored.record(topic.id, acts);
        }
    }

    fn keep_texts_of(self, acts: &[Act]) {
        let Some(documents) = self.subject.documents.get_untracked() else { return };
        for act in acts {
            let Act::Judge(judging) = act else { continue };
            for &index in documents.catalog.documents_with(judging.text) {
                self.kept.keep(&documents.opened.documents[index].document);
            }
        }
    }

    fn enter(self, topic: &Topic) {
        if Topic::of(&self.stored.log.read_untracked(), topic.id).is_none() {
            self.stored.record(topic.id, topic.description());
            self.stored.ask_to_persist();
        }
    }

    pub fn switch_to(self, topic: &Topic) {
        self.enter(topic);
        if let Some(documents) = self.subject.documents.get_untracked() {
            self.take_up(topic.id, &documents);
        }
        let is_of_set = self.subject.topic_of_set.read_untracked().as_ref().is_some_and(|own| own.id == topic.id);
        self.app.go(|link| {
            link.view = Some(View::Review);
            link.topic = (!is_of_set).then_some(topic.id);
            link.queue = ReviewOrder::default();
            link.leave_place();
        });
    }

    /// Starts a topic from a few words. The same words go on with the same topic.
    pub fn find(self, query: String) {
        self.find_with(Vec::new(), move |log, unit| {
            Topic::started_from(log, &query).unwrap_or_else(|| Topic::from_query(log, &query, unit()))
        });
    }

    /// The same from a list of terms, each of which is a query.
    pub fn find_terms(self, name: String, queries: Vec<String>, notices: Vec<String>) {
        self.find_with(notices, move |log, unit| Topic::from_list(log, &name, queries, unit()));
    }

    /// `topic` gets the log, and a way to learn which unit suits the documents.
    fn find_with(self, notices: Vec<String>, topic: impl FnOnce(&Log, &dyn Fn() -> Unit) -> Topic + 'static) {
        let Some(opened) = self.app.opened.get_untracked() else { return };
        spawn_local(async move {
            if opened.fetch_text().await.is_none() {
                return;
            }
            let topic = self.stored.log.with_untracked(|log| {
                let unit = || Unit::suited_to((0..opened.documents.len()).map(|index| opened.text(index)));
                topic(log, &unit)
            });
            self.switch_to(&topic);
            self.app.notices.write().extend(notices);
        });
    }

    /// Notes which topic these documents should reopen in.
    pub fn take_up(self, topic: Id, documents: &Catalogued) {
        let is_needed = self.stored.log.with_untracked(|log| {
            Topic::of(log, topic).is_some()
                && Topic::last_used(log, &documents.catalog).is_none_or(|last| last.id != topic)
        });
        if is_needed {
            self.stored.record(topic, vec![Act::TakeUp(documents.catalog.id())]);
        }
    }

    /// Documents that were last read from a few words open in that topic again.
    pub(super) fn resume_on_opening(self) {
        let app = self.app;
        let wanted = move || {
            let opened = app.opened.get().filter(|opened| !opened.has_remote_text() && !opened.lacks_text())?;
            let has_topics =
                self.stored.is_loaded.get() && self.stored.log.read_untracked().topic_ids().next().is_some();
            has_topics.then_some((opened, Unit::Document, Default::default()))
        };
        let catalogued = job(wanted, Catalogued::new);
        Effect::new(move || {
            let Some(catalogued) = catalogued.get() else { return };
            let Catalogued { opened, catalog, .. } = &*catalogued;
            let Some(topic) = Topic::last_used(&self.stored.log.read_untracked(), catalog) else { return };
            let has_no_set = opened.sets.is_empty();
            if app.link.read_untracked().topic.is_none() && (has_no_set || !topic.queries.is_empty()) {
                app.replace(|link| {
                    link.topic = Some(topic.id);
                    link.view = link.view.or(has_no_set.then_some(View::Review));
                });
            }
        });
    }
}
