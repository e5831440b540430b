//! What the page holds: the link, the open scores, and what follows from the two.

use leptos::prelude::*;
use wasm_bindgen::JsValue;

use super::browser::mark;
use super::job::{Pace, Shared, Working, job};
use super::ledger::Ledger;
use super::link::{Link, Side, View};
use super::load::Loader;
use super::open::Open;
use crate::analysis::evaluation::{Evaluation, Ranked, order_by_id};
use crate::analysis::reading::Reading;
use crate::analysis::settings::{Preparation, Settings};
use crate::analysis::track::{Track, tracks};
use crate::corpus::Document;
use crate::corpus::sorting::sort_by_key;
use crate::scores::set::SetInfo;
use crate::scores::{Annotation, ScoredDocument, Scores};

/// One set's tracks. A row is a document that the set scored.
pub struct Prepared {
    pub scores: Shared<Open>,
    pub set: usize,
    pub preparation: Preparation,
    /// Each row's index among all the documents.
    pub documents: Vec<usize>,
    pub tracks: Vec<Vec<Track>>,
    pub by_id: Vec<usize>,
}

impl Prepared {
    pub async fn new((scores, set, preparation): (Shared<Open>, usize, Preparation), pace: &mut Pace) -> Option<Self> {
        let each = scores
            .scored_by(set)
            .map(|(_, document, annotation)| tracks(document, annotation, &scores.sets[set], &preparation));
        let tracks = pace.collect(each).await?;
        let by_id = order_by_id(scores.scored_by(set).map(|(_, document, _)| document.id.as_str()));
        Some(Self {
            documents: scores.scored_by(set).map(|(index, ..)| index).collect(),
            scores,
            set,
            preparation,
            tracks,
            by_id,
        })
    }

    pub fn info(&self) -> &SetInfo {
        &self.scores.sets[self.set]
    }

    pub fn scored(&self, row: usize) -> &ScoredDocument {
        &self.scores.documents[self.documents[row]]
    }

    pub fn document(&self, row: usize) -> &Document {
        &self.scored(row).document
    }

    pub fn all_documents(&self) -> Vec<&Document> {
        (0..self.documents.len()).map(|row| self.document(row)).collect()
    }

    pub fn text(&self, row: usize) -> &str {
        self.scores.text(self.documents[row])
    }

    /// The row of the document with this index among all of them.
    pub fn row_at(&self, index: usize) -> Option<usize> {
        self.documents.binary_search(&index).ok()
    }

    pub fn annotation(&self, row: usize) -> &Annotation {
        self.scored(row).annotation(self.set).expect("a row is a document that the set scored")
    }

    pub fn row_of(&self, id: &str) -> Option<usize> {
        self.by_id.binary_search_by(|&row| self.document(row).id.as_str().cmp(id)).ok().map(|at| self.by_id[at])
    }

    /// The name of each track's label.
    pub fn label_names(&self) -> Vec<String> {
        self.preparation.labels.iter().map(|&label| self.info().labels[label].name.clone()).collect()
    }
}

/// The chosen set at the chosen settings.
pub struct Current {
    pub prepared: Shared<Prepared>,
    pub evaluation: Evaluation,
    /// In the chosen order.
    pub ranking: Vec<Ranked>,
    pub spearman: Option<f64>,
    pub has_gold: bool,
}

impl Current {
    pub fn new(prepared: Shared<Prepared>, settings: Settings, order: Side) -> Self {
        let evaluation = Evaluation::of(&prepared.tracks, settings);
        let mut ranking = evaluation.ranking(&prepared.by_id);
        if order == Side::Gold {
            sort_by_key(&mut ranking, |ranked| ranked.gold_rank.unwrap_or(usize::MAX));
        }
        Self { spearman: evaluation.spearman(), has_gold: evaluation.has_gold(), prepared, evaluation, ranking }
    }

    pub fn settings(&self) -> &Settings {
        &self.evaluation.settings
    }

    pub fn reading(&self, row: usize) -> Reading<'_> {
        Reading {
            annotation: self.prepared.annotation(row),
            tracks: &self.prepared.tracks[row],
            settings: self.settings(),
        }
    }

    /// The row that the link names, or else the first in the ranking.
    pub fn chosen_row(&self, id: Option<&str>) -> Option<usize> {
        id.and_then(|id| self.prepared.row_of(id)).or(self.ranking.first().map(|ranked| ranked.row))
    }
}

#[derive(Clone, Copy)]
pub struct App {
    pub link: RwSignal<Link>,
    pub scores: RwSignal<Option<Shared<Open>>>,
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
            (RwSignal::new(Link::default()), RwSignal::new(None::<Shared<Open>>), RwSignal::new(0));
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
