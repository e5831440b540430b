//! Opens what the link points at, and the files that the user picks or drops. What was open stays open if that fails.

mod batch;
mod download;
mod picked;
mod read;

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::browser::{built_in_address, describe};
use super::job::{Pace, Runs, Shared};
use super::link::{DEMO, Link};
use super::state::{App, Progress};
use batch::Batch;
pub use batch::file_of;
use download::Download;
use hare_formats::ReadOptions;
use hare_formats::input::error::ReadError;
use picked::Picked;
pub use picked::{PickedFile, take_files};
use read::{Read, read};

/// What picked files are for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Replace,
    Add,
}

/// Why nothing was opened.
enum Stopped {
    /// Something else was opened meanwhile.
    Superseded,
    Failed(String),
}

impl From<ReadError> for Stopped {
    fn from(error: ReadError) -> Self {
        Self::Failed(error.to_string())
    }
}

/// Where the opened documents came from, as a link says it.
#[derive(Clone, Default, PartialEq)]
struct Origin {
    data: Option<String>,
    file: Option<String>,
}

#[derive(Clone, Copy)]
pub struct Loader {
    app: App,
    /// What the readers could not keep.
    pub notices: RwSignal<Vec<String>>,
    /// The names of the id and text columns, if the user gave any.
    pub columns: RwSignal<[String; 2]>,
    origin: StoredValue<Option<Origin>>,
    /// The files of what is open, which are read again beside any that are added.
    batches: StoredValue<Vec<Batch>, LocalStorage>,
    runs: StoredValue<Runs, LocalStorage>,
}

pub fn loader() -> Loader {
    expect_context()
}

impl Loader {
    pub fn start(app: App) {
        let loader = Self {
            app,
            notices: RwSignal::default(),
            columns: RwSignal::default(),
            origin: StoredValue::new(None),
            batches: StoredValue::new_local(Vec::new()),
            runs: StoredValue::new_local(Runs::default()),
        };
        provide_context(loader);
        loader.follow_link();
        // The app's own listener is older, so it has read the new address by now.
        window_event_listener(leptos::ev::popstate, move |_| loader.follow_link());
        window_event_listener(leptos::ev::dragover, |event| event.prevent_default());
        window_event_listener(leptos::ev::drop, move |event| loader.take_drop(&event));
    }

    pub fn open_picked(self, files: Vec<PickedFile>, purpose: Purpose) {
        self.open_local(files.into(), purpose);
    }

    pub fn open_demo(self) {
        self.app.go(|link| *link = Link { data: Some(DEMO.to_owned()), ..Link::default() });
        self.follow_link();
    }

    /// Files and folders may be dropped anywhere on the page.
    fn take_drop(self, event: &web_sys::DragEvent) {
        let Some(transfer) = event.data_transfer() else { return };
        event.prevent_default();
        let picked = Picked::dropped(&transfer.items());
        if !picked.is_empty() {
            self.open_local(picked, Purpose::Replace);
        }
    }

    /// Starts a load, which supersedes any that is under way.
    fn begin(self, what: &str) -> Pace {
        self.app.error.set(None);
        self.app.progress.set(Some(Progress { what: what.to_owned(), done: None }));
        self.runs.read_value().next(None)
    }

    /// A superseded load leaves no trace, even if it has failed since.
    fn end(self, result: Result<(), Stopped>, pace: &Pace) {
        if pace.is_stale() {
            return;
        }
        self.app.progress.set(None);
        if let Err(Stopped::Failed(message)) = result {
            self.app.error.set(Some(message));
        }
    }

    /// Loads what the link points at, unless that is already open.
    fn follow_link(self) {
        let link = self.app.link.get_untracked();
        let origin = Origin { data: link.data, file: link.file };
        if self.origin.read_value().as_ref() == Some(&origin) {
            return;
        }
        let mut pace = self.begin("Downloading");
        self.origin.set_value(Some(origin.clone()));
        self.batches.set_value(Vec::new());
        self.notices.set(Vec::new());
        self.app.set_opened(None);
        let waits_for_file = origin.data.is_none() && origin.file.is_some();
        let download = if waits_for_file { None } else { Download::of(origin.data.as_deref()) };
        let Some(download) = download else { return self.end(Ok(()), &pace) };
        spawn_local(async move {
            let result = self.load_download(&download, origin.data.is_none(), &mut pace).await;
            if result.is_err() && !pace.is_stale() {
                // Going to the same link tries again.
                self.origin.set_value(None);
            }
            self.end(result, &pace);
        });
    }

    /// Only the scores that were `exported` with the page can have their text in parts beside it.
    async fn load_download(self, download: &Download, exported: bool, pace: &mut Pace) -> Result<(), Stopped> {
        let batches = vec![download.fetch(self.app.progress, pace).await?];
        let mut read = read(&batches, &self.options(), self.app.progress, pace).await?;
        if exported && let Some(layout) = built_in_address("text").and_then(|layout| layout.parse().ok()) {
            read.opened = read.opened.with_remote_text(layout, self.app.error);
        }
        self.show(read, batches, pace)
    }

    fn open_local(self, picked: Picked, purpose: Purpose) {
        let mut pace = self.begin("Reading");
        spawn_local(async move {
            let result = self.load_local(picked, purpose, &mut pace).await;
            self.end(result, &pace);
        });
    }

    async fn load_local(self, picked: Picked, purpose: Purpose, pace: &mut Pace) -> Result<(), Stopped> {
        let unreadable = |error| Stopped::Failed(format!("The file could not be read ({}).", describe(&error)));
        let batches = picked.into_batches().await.map_err(unreadable)?;
        let Some(name) = batches.first().and_then(Batch::name) else {
            return Err(Stopped::Failed("There were no files to open.".to_owned()));
        };
        match purpose {
            Purpose::Replace => self.replace(batches, name, pace).await,
            Purpose::Add => self.add(batches, pace).await,
        }
    }

    async fn replace(self, batches: Vec<Batch>, name: String, pace: &mut Pace) -> Result<(), Stopped> {
        let link = self.app.link.get_untracked();
        let was_asked_for = self.app.opened.read_untracked().is_none() && (link.file.is_some() || link.data.is_some());
        let read = read(&batches, &self.options(), self.app.progress, pace).await?;
        self.show(read, batches, pace)?;
        self.origin.set_value(Some(Origin { data: None, file: Some(name.clone()) }));
        // A link that was waiting for its file keeps its view.
        let kept = if was_asked_for { link } else { Link::default() };
        self.app.go(|link| *link = Link { data: None, file: Some(name), ..kept });
        Ok(())
    }

    async fn add(self, added: Vec<Batch>, pace: &mut Pace) -> Result<(), Stopped> {
        if self.app.opened.get_untracked().is_some_and(|opened| opened.has_remote_text()) {
            let why = "Nothing can be added to this site, which fetches its text on demand.";
            return Err(Stopped::Failed(format!("{why} Export it again with the other files.")));
        }
        let batches = [self.batches.get_value(), added].concat();
        let read = read(&batches, &self.options(), self.app.progress, pace).await?;
        self.show(read, batches, pace)
    }

    fn options(self) -> ReadOptions {
        let given = |name: String| Some(name).filter(|name| !name.trim().is_empty());
        let [id_column, text_column] = self.columns.get_untracked().map(given);
        ReadOptions { id_column, text_column, ..ReadOptions::default() }
    }

    fn show(self, read: Read, batches: Vec<Batch>, pace: &Pace) -> Result<(), Stopped> {
        if pace.is_stale() {
            return Err(Stopped::Superseded);
        }
        self.batches.set_value(batches);
        self.notices.set(read.notices);
        self.app.set_opened(Some(Shared::new(read.opened)));
        Ok(())
    }
}
