//! What the page holds: the link, the opened documents, their sets, and what follows from those.

mod aliases;
mod chosen;
mod evaluated;
mod history;
mod navigation;
mod opened;
mod place;
mod scores;
mod search;

use std::collections::BTreeSet;
use std::sync::Arc;

use leptos::prelude::*;

use super::job::{Shared, Working};
use super::link::Link;
use aliases::Aliases;
pub use aliases::{SALT_BYTES, is_alias};
pub use evaluated::{Current, EvaluatedSet, PreparedSet};
use hare_core::analysis::settings::Settings;
use hare_core::corpus::origin::FILE;
use history::History;
use navigation::Stepping;
pub use navigation::to_document;
pub use opened::{OpenDocument, Opened};
pub use scores::{LearnedSet, OpenScores};
pub use search::{Search, SearchState};

/// What is being loaded.
#[derive(Clone)]
pub struct Loading {
    pub what: String,
    /// From 0 to 1, where that is known.
    pub done: Option<f64>,
}

#[derive(Clone, Copy)]
pub struct App {
    pub link: RwSignal<Link>,
    /// [`Link::untuned`]. A signal's change visits all that depends on it, even through a memo that stays the same. So
    /// whatever a threshold cannot change follows this and `prepared`, and not `link` and `current`.
    pub untuned: RwSignal<Link>,
    /// Fires once the link has stopped changing. What can wait follows this, so that a slider moves freely.
    pub link_settled: Trigger,
    /// What was loaded. It is another value only after something is opened or added, and it may have no set.
    pub opened: RwSignal<Option<Shared<Opened>>>,
    /// A further set, made in the page.
    pub learned: RwSignal<Option<Shared<LearnedSet>>>,
    /// The opened sets and the learned one, or with neither the gold as a set. `None` where there is no gold either.
    pub scores: Memo<Option<Shared<OpenScores>>>,
    /// The chosen set's tracks. The old ones stay while new ones are made.
    pub prepared: Memo<Option<Arc<PreparedSet>>>,
    /// The same at the chosen settings.
    pub current: Memo<Option<Shared<Current>>>,
    pub progress: RwSignal<Option<Loading>>,
    pub error: RwSignal<Option<String>>,
    /// They last until the next step in history.
    pub notices: RwSignal<Vec<String>>,
    pub search: Search,
    /// How many long jobs are running.
    pub working: RwSignal<usize>,
    pub history: History,
    aliases: StoredValue<Aliases>,
    stepping: StoredValue<Stepping>,
    /// A step that is on show, and has yet to enter the browser's history.
    due_step: StoredValue<Option<Link>>,
}

pub fn app() -> App {
    expect_context()
}

impl App {
    pub fn start() -> Self {
        let working = RwSignal::new(0);
        provide_context(Working(working));
        let link = RwSignal::default();
        let untuned = RwSignal::default();
        let opened = RwSignal::default();
        let learned = RwSignal::default();
        let scores = Memo::new(move |_| OpenScores::new(opened.get()?, learned.get()).map(Shared::new));
        let prepared = chosen::prepared(untuned, scores);
        let app = Self {
            link,
            untuned,
            link_settled: Trigger::new(),
            opened,
            learned,
            scores,
            prepared,
            current: chosen::current(link, scores, prepared),
            progress: RwSignal::default(),
            error: RwSignal::default(),
            notices: RwSignal::default(),
            search: Search::start(opened),
            working,
            history: History::start(),
            aliases: StoredValue::default(),
            stepping: StoredValue::default(),
            due_step: StoredValue::default(),
        };
        provide_context(app);
        app.follow_address();
        app.name_shown_document();
        app
    }

    /// Puts other documents in place of those that are open, and drops what was about the old ones.
    pub fn set_opened(self, opened: Option<Shared<Opened>>) {
        self.search.words.set(String::new());
        self.learned.set(None);
        self.opened.set(opened);
        self.reveal_names();
    }

    /// Reads something from the current figures.
    pub fn with_current<T: Default>(self, read: impl FnOnce(&Current) -> T) -> T {
        self.current.get().map(|current| read(&current)).unwrap_or_default()
    }

    /// Reads something that no threshold changes.
    pub fn with_prepared<T: Default>(self, read: impl FnOnce(&PreparedSet) -> T) -> T {
        self.prepared.get().map(|prepared| read(&prepared)).unwrap_or_default()
    }

    /// What the link asks of a set, whether or not it is the chosen one.
    pub fn settings_of(self, prepared: &PreparedSet) -> Option<Settings> {
        Some(chosen::settings_of(prepared, &*self.scores.get()?, &self.link.read()))
    }

    /// Follows one part of the untuned link, and not the rest.
    pub fn linked<T: PartialEq + Send + Sync + 'static>(
        self,
        part: impl Fn(&Link) -> T + Send + Sync + 'static,
    ) -> Memo<T> {
        Memo::new(move |_| self.untuned.with(&part))
    }

    /// A value that belongs to the entry in history, and may not stand in a link. Back and Forward restore it.
    pub fn remembered(self, name: &'static str) -> RwSignal<Option<String>> {
        self.history.value(name)
    }

    /// For an entry in history whose documents are not those of the one before it.
    pub fn forget_remembered(self) {
        self.history.forget();
    }

    /// Whether the view is one that Back, Forward or an address led to, and the user has yet to touch it.
    pub fn has_just_arrived(self) -> bool {
        self.history.has_just_arrived()
    }

    pub fn has_gold(self) -> Memo<bool> {
        Memo::new(move |_| self.with_prepared(PreparedSet::has_gold))
    }

    /// Those of [`Self::columns`] that a row of answers may stand for. A file's name says no more than its document's.
    pub fn row_columns(self) -> Memo<Vec<String>> {
        let columns = self.columns();
        Memo::new(move |_| columns.get().into_iter().filter(|name| name != FILE).collect())
    }

    /// The names in the documents' metadata.
    pub fn columns(self) -> Memo<Vec<String>> {
        Memo::new(move |_| {
            let Some(opened) = self.opened.get() else { return Vec::new() };
            let mut names = BTreeSet::new();
            for scored in &opened.documents {
                names.extend(scored.document.column_names());
            }
            names.into_iter().map(str::to_owned).collect()
        })
    }
}
