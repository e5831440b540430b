//! Keeps the link and the browser's address in step.

use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::App;
use crate::web::browser::after_paint;
use crate::web::link::{Link, View};

/// The keys that step the value of a slider, a number or a menu.
const STEP_KEYS: [&str; 8] = ["ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight", "PageUp", "PageDown", "Home", "End"];

/// Longer than the gap between two moves of a slider, and too short to be waited for.
const SETTLING_MS: u32 = 150;

/// A run of such keys in one field is one step in history, as a drag of the slider is.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Stepping {
    #[default]
    No,
    /// The run has changed nothing yet.
    Begun,
    /// It has its entry in history.
    Entered,
}

impl App {
    /// Reads the address now, and after Back, Forward or an edit of it.
    pub(super) fn follow_address(self) {
        self.read_address();
        self.renew_addresses_after(self.link);
        window_event_listener(leptos::ev::popstate, move |_| self.read_address());
        window_event_listener(leptos::ev::keydown, move |event| self.note_key(&event));
        window_event_listener(leptos::ev::pointerdown, move |_| self.stepping.set_value(Stepping::No));
    }

    /// Has each [`Self::address`] worked out again once `source` has stopped changing.
    pub fn renew_addresses_after(self, source: impl Track + 'static) {
        // Each timer is dropped, and so stopped, by the next change.
        Effect::new(move |_| {
            source.track();
            Timeout::new(SETTLING_MS, move || self.link_settled.notify())
        });
    }

    fn note_key(self, event: &web_sys::KeyboardEvent) {
        self.add_due_step();
        let is_in_field = document().active_element().is_some_and(|active| active.matches("input, select") == Ok(true));
        if !is_in_field || !STEP_KEYS.contains(&event.key().as_str()) {
            self.stepping.set_value(Stepping::No);
        } else if self.stepping.get_value() == Stepping::No {
            self.stepping.set_value(Stepping::Begun);
        }
    }

    fn read_address(self) {
        self.due_step.set_value(None);
        self.history.arrive();
        self.stepping.set_value(Stepping::No);
        let (link, notices) = Link::parse(&self.history.fragment());
        let link = self.aliases.read_value().revealed(link);
        self.set_link(link);
        self.reveal_names();
        if notices != *self.notices.read_untracked() {
            self.notices.set(notices);
        }
    }

    /// The fragment that the browser is given, which has no name of a local file or document.
    fn address_of(self, link: Link) -> String {
        let opened = self.opened.get_untracked();
        untrack(|| self.aliases.write_value().disguised(link, opened.as_ref())).fragment()
    }

    /// For each local file that is opened, with its first bytes.
    pub fn meet_file(self, name: &str, content: &[u8]) {
        self.aliases.write_value().meet_file(name, content);
    }

    /// Puts names in place of the link's aliases, as far as what is open tells them.
    pub fn reveal_names(self) {
        let mut aliases = self.aliases.write_value();
        let mut link = aliases.revealed(self.link.get_untracked());
        if let Some(opened) = self.opened.get_untracked() {
            untrack(|| aliases.meet_documents(&opened, &link));
            link = aliases.revealed(link);
        }
        drop(aliases);
        if link != *self.link.read_untracked() {
            self.set_link(link);
        }
    }

    /// The whole address with its names, for the user to pass on.
    pub fn link_to_share(self) -> String {
        super::history::whole_address(&self.history.with_scrolls(&self.link.get_untracked().fragment()))
    }

    fn set_link(self, link: Link) {
        let untuned = link.untuned();
        if untuned != *self.untuned.read_untracked() {
            self.untuned.set(untuned);
        }
        self.link.set(link);
    }

    fn changed(self, before: Link, change: impl FnOnce(&mut Link)) -> Link {
        let mut link = before.clone();
        change(&mut link);
        self.tidy(&mut link, &before);
        link
    }

    fn tidy(self, link: &mut Link, before: &Link) {
        let Some(scores) = self.scores.get_untracked() else { return };
        // The scores are those of the old link until its files have been replaced.
        if link.data == before.data && link.file == before.file {
            link.take_up_own_settings(before, &scores);
            link.leave_out_defaults(&scores, scores.opened.usual_view());
        }
    }

    /// Changes the view, as a step that Back undoes.
    pub fn go(self, change: impl FnOnce(&mut Link)) {
        let link = self.changed(self.link.get_untracked(), change);
        let is_tuning = link.untuned() == *self.untuned.read_untracked();
        self.add_due_step();
        self.due_step.set_value(Some(link.clone()));
        if is_tuning {
            // Telling the browser first would hold up the new figures by a quarter.
            spawn_local(async move {
                after_paint().await;
                self.add_due_step();
            });
        } else {
            self.add_due_step();
        }
        self.step_to(link);
    }

    /// The same for other documents, which are a step even if the link reads as it did.
    pub fn go_anew(self, change: impl FnOnce(&mut Link)) {
        let link = self.changed(self.link.get_untracked(), change);
        self.add_due_step();
        self.history.push(&self.address_of(link.clone()));
        self.step_to(link);
    }

    /// Gives the browser's history its entry for the last step, unless that is there already.
    fn add_due_step(self) {
        let Some(link) = self.due_step.write_value().take() else { return };
        let (in_address, _) = Link::parse(&self.history.fragment());
        if link == self.aliases.read_value().revealed(in_address) {
            return;
        }
        let fragment = self.address_of(link);
        match self.stepping.get_value() {
            Stepping::No => self.history.push(&fragment),
            Stepping::Begun => {
                self.history.push(&fragment);
                self.stepping.set_value(Stepping::Entered);
            }
            Stepping::Entered => self.history.replace(&fragment),
        }
    }

    fn step_to(self, link: Link) {
        if !self.notices.read_untracked().is_empty() {
            self.notices.set(Vec::new());
        }
        self.set_link(link);
    }

    /// Changes the view and its address, with no step in history.
    pub fn replace(self, change: impl FnOnce(&mut Link)) {
        let mut link = self.link.get_untracked();
        change(&mut link);
        if link != *self.link.read_untracked() {
            self.add_due_step();
            self.history.replace(&self.address_of(link.clone()));
            self.set_link(link);
        }
    }

    /// Changes the view alone, as while a slider is held. [`Self::go`] ends it.
    pub fn preview(self, change: impl FnOnce(&mut Link)) {
        let mut link = self.link.get_untracked();
        change(&mut link);
        self.set_link(link);
    }

    /// Where [`Self::go`] would lead. It is worked out again only when the link has settled.
    pub fn address(self, change: impl FnOnce(&mut Link)) -> String {
        self.link_settled.track();
        self.address_of(self.changed(self.link.get_untracked(), change))
    }

    /// A click on a link to [`Self::address`]. With a modifier it is the browser's, for a new tab.
    pub fn follow(self, click: &web_sys::MouseEvent, change: impl FnOnce(&mut Link)) {
        if !(click.ctrl_key() || click.meta_key() || click.shift_key()) {
            click.prevent_default();
            self.go(change);
        }
    }
}

/// The change that opens a document, at a place in it if one is given.
pub fn to_document(id: String, at: Option<u32>) -> impl Fn(&mut Link) + Clone + Send + Sync {
    move |link| {
        link.view = Some(View::Document);
        link.doc = Some(id.clone());
        link.at = at;
    }
}
