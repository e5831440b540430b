//! What the page holds: the link, the open scores, and what follows from the two.

mod evaluated;

use hare_core::scores::Scores;
use leptos::prelude::*;
use wasm_bindgen::JsValue;

use super::browser::mark;
use super::job::{Shared, Working, job};
use super::ledger::Ledger;
use super::link::{Link, View};
use super::load::Loader;
use super::open::OpenScores;

pub use evaluated::{Current, Prepared};

#[derive(Clone, Copy)]
pub struct App {
    pub link: RwSignal<Link>,
    pub scores: RwSignal<Option<Shared<OpenScores>>>,
    pub current: Memo<Option<Shared<Current>>>,
    pub loader: Loader,
    pub ledger: Ledger,
    /// About the link itself.
    pub notices: RwSignal<Vec<String>>,
    /// Kept out of the link, since it may be words of the text.
    pub search: RwSignal<String>,
    pub working: RwSignal<usize>,
}

fn set_index(scores: &Scores, link: &Link) -> usize {
    link.set.as_deref().and_then(|name| scores.set_named(name)).unwrap_or(0)
}

pub fn app() -> App {
    expect_context()
}

impl App {
    pub fn start() -> Self {
        let (link, scores, working) =
            (RwSignal::new(Link::default()), RwSignal::new(None::<Shared<OpenScores>>), RwSignal::new(0));
        provide_context(Working(working));
        let chosen = Memo::new(move |_| {
            let (scores, link) = (scores.get()?, link.read());
            let set = set_index(&scores, &link);
            Some((link.choices.settings(&scores.sets[set]), link.order, scores, set))
        });
        let wanted = move || chosen.get().map(|(settings, _, scores, set)| (scores, set, settings.preparation));
        let prepared = job(wanted, |wanted, mut pace| async move { Prepared::new(wanted, &mut pace).await });
        let current = Memo::new(move |before: Option<&Option<Shared<Current>>>| {
            let (prepared, (settings, order, scores, set)) = prepared.get().zip(chosen.get())?;
            if (&prepared.scores, prepared.set, &prepared.preparation) != (&scores, set, &settings.preparation) {
                // The old figures stay up while new tracks are made.
                return before.cloned().flatten();
            }
            mark("recompute-start");
            let current = Shared::new(Current::new(prepared, settings, order));
            mark("recompute-end");
            Some(current)
        });
        let app = Self {
            link,
            scores,
            current,
            loader: Loader::new(),
            ledger: Ledger::start(),
            notices: RwSignal::default(),
            search: RwSignal::default(),
            working,
        };
        provide_context(app);
        app.read_address();
        window_event_listener(leptos::ev::hashchange, move |_| app.read_address());
        super::picked::accept_drops(app);
        app
    }

    fn read_address(self) {
        let (link, notices) = Link::parse(&window().location().hash().unwrap_or_default());
        self.link.set(link);
        self.notices.set(notices);
        self.loader.follow_link(self);
    }

    /// Reads something from the current figures.
    pub fn with_current<T: Default>(self, read: impl FnOnce(&Current) -> T) -> T {
        self.current.get().map(|current| read(&current)).unwrap_or_default()
    }

    /// Follows one part of the link, and not the rest.
    pub fn linked<T: PartialEq + Send + Sync + 'static>(
        self,
        part: impl Fn(&Link) -> T + Send + Sync + 'static,
    ) -> Memo<T> {
        Memo::new(move |_| self.link.with(&part))
    }

    pub fn has_gold(self) -> Memo<bool> {
        Memo::new(move |_| self.with_current(|current| current.has_gold))
    }

    /// The names in the documents' metadata.
    pub fn columns(self) -> Memo<Vec<String>> {
        Memo::new(move |_| {
            let mut names = std::collections::BTreeSet::new();
            let scores = self.scores.get();
            names.extend(
                scores.iter().flat_map(|scores| &scores.documents).flat_map(|scored| scored.document.meta.keys()),
            );
            names.into_iter().cloned().collect()
        })
    }

    /// Changes the view without a step in history, as while a slider is held. [`Self::go`] ends it.
    pub fn preview(self, change: impl FnOnce(&mut Link)) {
        self.link.update(change);
    }

    fn changed(self, mut link: Link, change: impl FnOnce(&mut Link)) -> Link {
        change(&mut link);
        if let Some(scores) = self.scores.get_untracked() {
            let set = set_index(&scores, &link);
            link.leave_out_defaults(&scores.sets[set], set == 0);
            link.view.take_if(|view| *view == scores.usual_view());
        }
        link
    }

    pub fn go(self, change: impl FnOnce(&mut Link)) {
        let link = self.changed(self.link.get_untracked(), change);
        if link != Link::parse(&window().location().hash().unwrap_or_default()).0 {
            let _ = window()
                .history()
                .and_then(|history| history.push_state_with_url(&JsValue::NULL, "", Some(&link.clone().fragment())));
        }
        if self.notices.with_untracked(|notices| !notices.is_empty()) {
            self.notices.set(Vec::new());
        }
        self.link.set(link);
    }

    /// Where [`Self::go`] would lead.
    pub fn address(self, change: impl FnOnce(&mut Link)) -> String {
        self.changed(self.link.get(), change).fragment()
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
    move |link| (link.view, link.doc, link.at) = (Some(View::Document), Some(id.clone()), at)
}
