//! What the page holds of a review: where the reader sits, and the workspace's latest word on that.

use std::collections::VecDeque;
use std::rc::Rc;

use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use super::connection::Connection;
use super::encoding::Encoding;
use super::guiding::Guiding;
use super::kept_texts::KeptTexts;
use super::kept_vectors::VectorLines;
use super::originals::Originals;
use super::storage::Storage;
use super::store::Setting;
use crate::web::job::Shared;
use crate::web::link::{Link, ReviewOrder, View};
use crate::web::state::{App, Opened};
use hare_core::corpus::metadata::Filter;
use hare_core::ids::Id;
use hare_core::passages::Unit;
use hare_review::project::OpenedFile;
use hare_review::topic::Topic;
use hare_review::vault::Key;
use hare_review::workspace::{
    Applied, Command, Declined, Guidance, MergeReport, Overview, QueueOrder, Seat, Snapshot, Spot,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Indexing {
    /// With the share that is done.
    Running(f64),
    Cancelled,
    TooLarge,
}

/// A file's name, its marks as a file of marks has them, and whether it is a project.
pub type MarksFile = (String, Vec<u8>, bool);

pub enum Errand {
    Command(Command),
    Merge(MarksFile),
}

/// Something that waits its turn with the workspace.
pub struct Job {
    pub errand: Errand,
    /// The unit that was on screen when the reader asked for it.
    pub spot: Option<Spot>,
    pub then: Box<dyn FnOnce(Result<Applied, Declined>)>,
}

/// Where the reader was, for when they come back from another view or on another day. This shape is stored.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct LastPlace {
    pub topic: Id,
    /// The parts of the link that say so.
    pub link: String,
}

/// The last time that a file was known to hold the project's work. This shape is stored.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Saved {
    pub events: usize,
    pub file: String,
    /// Which documents it holds. `None` for a file of marks.
    #[serde(default)]
    pub pile: Option<Id>,
}

#[derive(Clone, PartialEq)]
pub enum Saving {
    Idle,
    /// The page cannot see whether a download was kept, so it asks.
    Downloaded(Saved),
    Failed(String),
}

#[derive(Clone, Copy)]
pub struct Review {
    pub app: App,
    pub storage: Storage,
    pub kept: KeptTexts,
    pub originals: Originals,
    pub guiding: Guiding,
    pub reviewer: RwSignal<String>,
    /// What the reader is searching for, or empty. It stays out of the link.
    pub search: RwSignal<String>,
    pub seat: Memo<Option<Seat>>,
    /// Whether the documents are there to be reviewed, or the reader has turned to that since they were opened.
    pub is_begun: Memo<bool>,

    pub overview: RwSignal<Option<Shared<Overview>>>,
    pub topic: Memo<Option<Topic>>,
    pub snapshot: RwSignal<Option<Shared<Snapshot>>>,
    pub guidance: RwSignal<Option<Shared<Guidance>>>,
    pub indexing: RwSignal<Indexing>,
    pub encoding: RwSignal<Encoding>,
    pub encoding_retried: Trigger,
    /// Why the workspace does not answer.
    pub failure: RwSignal<Option<String>>,
    /// What the last files of marks added.
    pub merged: RwSignal<Option<MergeReport>>,
    /// A project in this browser on many of these documents, which the reader is asked about.
    pub nearby: RwSignal<Option<Key>>,
    pub saved: RwSignal<Option<Saved>>,
    pub saving: RwSignal<Saving>,

    pub(super) connection: RwSignal<Option<Rc<Connection>>, LocalStorage>,
    pub(super) jobs: RwSignal<VecDeque<Job>, LocalStorage>,
    /// How many openings and jobs have begun and not ended.
    under_way: StoredValue<usize>,
    /// The seat that the snapshot is of. `None` while that is about to change.
    pub(super) answered: StoredValue<Option<Seat>>,
    pub(super) news: Trigger,
    pub(super) last_place: RwSignal<Option<LastPlace>>,
    pub(super) arrival: RwSignal<Arrival>,
    pub(super) file: StoredValue<Option<web_sys::FileSystemFileHandle>, LocalStorage>,
}

/// What came with the open documents.
#[derive(Clone, Default)]
pub struct Arrival {
    pub files: Vec<OpenedFile>,
    /// The project that they go on with, as when they were added to it.
    pub continues: Option<(Key, Vec<String>)>,
    /// They wait for documents.
    pub marks: Vec<MarksFile>,
    /// Those of the project files among them, and of the project that they go on with.
    pub vectors: Vec<VectorLines>,
    /// Goes up whenever the same documents must be looked up anew.
    pub round: usize,
}

pub fn review() -> Review {
    expect_context()
}

/// Whether the link asks for a trained set's own order, which verdicts do not change.
pub fn is_fixed(link: &Link) -> bool {
    link.queue == ReviewOrder::Fixed || link.joint || link.group_by.is_some()
}

fn is_begun(app: App) -> Memo<bool> {
    let begun_on = Memo::new(move |before: Option<&Option<Shared<Opened>>>| {
        let opened = app.opened.get().filter(|opened| !opened.lacks_text())?;
        let link = app.untuned.read();
        let needs_learned_set = link.topic.is_some() && (opened.sets.is_empty() || link.names_set(super::LEARNED));
        let was_begun = before.is_some_and(|before| before.as_ref() == Some(&opened));
        (was_begun
            || needs_learned_set
            || opened.is_plain_pile()
            || matches!(link.view, Some(View::Review | View::Results)))
        .then_some(opened)
    });
    Memo::new(move |_| begun_on.read().is_some())
}

fn seat(link: &Link, opened: &Opened, topic: Option<&Topic>, reviewer: String, search: String) -> Seat {
    let is_whole =
        topic.is_some_and(|topic| topic.unit == Unit::Document && link.topic.is_none_or(|id| id == topic.id));
    let offset = link.passage.or(link.at).filter(|_| !is_whole).unwrap_or(0);
    let order = match link.queue {
        ReviewOrder::Sample => QueueOrder::Sample,
        ReviewOrder::SecondLook => QueueOrder::SecondLook,
        _ if is_fixed(link) => QueueOrder::Fixed,
        _ => QueueOrder::Learned,
    };
    Seat {
        reviewer,
        topic: link.topic,
        filter: link.column.clone().zip(link.value.clone()).map(|(column, value)| Filter { column, value }),
        order,
        search,
        spot: link.doc.as_ref().and_then(|id| opened.index_of(id)).map(|document| Spot { document, offset }),
    }
}

impl Review {
    pub fn new(app: App) -> Self {
        let storage = Storage::start();
        let (reviewer, search) = (RwSignal::<String>::default(), RwSignal::<String>::default());
        let overview = RwSignal::new(None::<Shared<Overview>>);
        let topic = Memo::new(move |_| overview.get()?.topic.clone());
        let is_begun = is_begun(app);
        let is_guided = Memo::new(move |_| overview.get().is_some_and(|overview| overview.is_guided));
        let review = Self {
            app,
            storage,
            kept: KeptTexts::new(storage),
            originals: Originals::default(),
            guiding: Guiding::start(app, is_begun, is_guided),
            reviewer,
            search,
            seat: Memo::new(move |_| {
                Some(seat(
                    &app.untuned.read(),
                    &*app.opened.get()?,
                    topic.read().as_ref(),
                    reviewer.get(),
                    search.get(),
                ))
            }),
            is_begun,
            overview,
            topic,
            snapshot: RwSignal::default(),
            guidance: RwSignal::default(),
            indexing: RwSignal::new(Indexing::Running(0.0)),
            encoding: RwSignal::default(),
            encoding_retried: Trigger::new(),
            failure: RwSignal::default(),
            merged: RwSignal::default(),
            nearby: RwSignal::default(),
            saved: RwSignal::default(),
            saving: RwSignal::new(Saving::Idle),
            connection: RwSignal::new_local(None),
            jobs: RwSignal::new_local(VecDeque::new()),
            under_way: StoredValue::default(),
            answered: StoredValue::default(),
            news: Trigger::new(),
            last_place: RwSignal::default(),
            arrival: RwSignal::default(),
            file: StoredValue::new_local(None),
        };
        provide_context(review);
        review
    }

    pub fn send(self, command: Command) {
        self.send_then(command, move |result| self.app.notices.write().extend(result.err().map(|why| why.to_string())));
    }

    pub fn send_then(self, command: Command, then: impl FnOnce(Result<Applied, Declined>) + 'static) {
        self.send_on(None, command, then);
    }

    /// For a decision, which must land on the unit that the reader saw.
    pub fn send_on(self, spot: Option<Spot>, command: Command, then: impl FnOnce(Result<Applied, Declined>) + 'static) {
        self.jobs.write().push_back(Job { errand: Errand::Command(command), spot, then: Box::new(then) });
    }

    /// Whether the snapshot is of the place that the link names, with no move under way.
    pub fn is_at_rest(self) -> bool {
        let will_move = |job: &Job| matches!(&job.errand, Errand::Command(command) if command.moves());
        let is_answered =
            self.answered.read_value().is_some() && *self.answered.read_value() == self.seat.get_untracked();
        is_answered && !self.jobs.read_untracked().iter().any(will_move)
    }

    /// Whether the project is being opened, or has yet to record something that the reader did.
    pub fn is_busy(self) -> bool {
        let has_jobs = self.connection.read_untracked().is_some() && !self.jobs.read_untracked().is_empty();
        (has_jobs || self.under_way.get_value() > 0) && self.failure.read_untracked().is_none()
    }

    pub async fn until_recorded(self) {
        while self.is_busy() {
            TimeoutFuture::new(5).await;
        }
    }

    pub(super) async fn busy_with<T>(self, work: impl Future<Output = T>) -> T {
        *self.under_way.write_value() += 1;
        let done = work.await;
        *self.under_way.write_value() -= 1;
        done
    }

    pub fn show_pages(self, is_on: bool) {
        self.choose(Setting::ShowsPages, self.originals.shows_pages, is_on);
    }

    pub fn keep_originals(self, is_on: bool) {
        self.choose(Setting::KeepsOriginals, self.originals.are_kept, is_on);
    }

    fn choose(self, setting: Setting, choice: RwSignal<bool>, is_on: bool) {
        choice.set(is_on);
        if let Some(connection) = self.connection.get_untracked() {
            connection.store.set(setting, &is_on);
        }
    }

    pub fn with_overview<T: Default>(self, read: impl FnOnce(&Overview) -> T) -> T {
        self.overview.get().map(|overview| read(&overview)).unwrap_or_default()
    }

    /// How many stored events are from a newer HARE, or damaged.
    pub fn unreadable(self) -> usize {
        self.overview.track();
        self.connection.get().map_or(0, |connection| connection.unreadable.get())
    }

    pub fn is_fixed(self) -> Memo<bool> {
        self.app.linked(is_fixed)
    }

    /// What one unit is called.
    pub fn noun(self) -> &'static str {
        match self.topic.read().as_ref().map(|topic| topic.unit) {
            Some(Unit::Passage) => "passage",
            _ => "document",
        }
    }

    pub(super) fn is_connected_by(self, connection: &Rc<Connection>) -> bool {
        self.connection.read_untracked().as_ref().is_some_and(|own| Rc::ptr_eq(own, connection))
    }

    /// Asks the workspace something that changes nothing. `None` if it does not answer, which the page then says.
    pub async fn ask<T: serde::de::DeserializeOwned>(self, request: hare_worker::ReviewRequest) -> Option<T> {
        let connection = self.connection.get_untracked()?;
        let answer = connection.ask(request).await;
        let answer = self.is_connected_by(&connection).then_some(answer)?;
        answer.map_err(|cause| self.failure.set(Some(cause))).ok()
    }
}
