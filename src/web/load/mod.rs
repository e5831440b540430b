//! Opens what the link points at, and the files that the user picks or drops. What was open stays open if that fails.

mod attempt;
mod batch;
mod choice;
mod contents;
mod download;
mod entering;
mod finder;
mod model_choice;
mod opening;
mod originals;
mod picked;
mod preparing;
mod read;
mod recogniser;
mod removing;
mod restoring;
mod scans;
mod steps;
mod transcripts;

use std::collections::HashSet;

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::job::{Pace, Runs, Shared};
use super::link::{DEMO, Link};
use super::review::{Review, review};
use super::state::{App, Loading};
use attempt::Attempt;
pub use attempt::{Purpose, Refusal};
use batch::Batch;
pub use batch::FileAt;
pub use choice::{Answer, Choice, Question};
pub use contents::Contents;
use finder::Finder;
use hare_documents::opening::{TablePreview, preview};
use hare_formats::ReadOptions;
use hare_formats::input::detect::is_table;
use opening::{Opening, Openings, Origin};
pub use originals::fingerprinted;
use picked::Picked;
pub use picked::{PickedFile, take_dropped_files, take_files};
pub use preparing::bytes_of;
use read::Stopped;
pub use read::{Doubt, Remark};
use recogniser::Recogniser;
use steps::steps;
use transcripts::Transcripts;

#[derive(Clone, Copy)]
pub struct Loader {
    app: App,
    review: Review,
    /// What the readers of the open files could not keep as it was.
    pub remarks: RwSignal<Vec<Remark>>,
    /// What was dismissed is not said again when the pile changes.
    dismissed: StoredValue<HashSet<String>>,
    pub refusal: RwSignal<Option<Refusal>>,
    /// What became of each file, where none could be opened, and the error that was shown.
    pub refused_contents: RwSignal<Option<(Shared<Contents>, String)>>,
    pub recogniser: Recogniser,
    /// Files of which none can be opened until it is recognised.
    awaiting_scans: RwSignal<Option<Attempt>>,
    /// How many files were ready when the scans were last taken in.
    offered_scans: RwSignal<usize>,
    /// It scores whatever is opened.
    finder: RwSignal<Option<Finder>>,
    shown: RwSignal<Option<Opening>>,
    openings: StoredValue<Openings>,
    /// What is being downloaded.
    awaited: StoredValue<Option<Origin>>,
    /// The name of the picked files that are being read.
    under_way: StoredValue<Option<String>>,
    runs: StoredValue<Runs, LocalStorage>,
}

pub fn loader() -> Loader {
    expect_context()
}

impl Loader {
    pub fn start(app: App) {
        let loader = Self {
            app,
            review: review(),
            remarks: RwSignal::default(),
            dismissed: StoredValue::default(),
            refusal: RwSignal::default(),
            refused_contents: RwSignal::default(),
            recogniser: Recogniser::new(Transcripts(review().storage)),
            awaiting_scans: RwSignal::default(),
            offered_scans: RwSignal::default(),
            finder: RwSignal::new(Finder::built_in()),
            shown: RwSignal::default(),
            openings: StoredValue::default(),
            awaited: StoredValue::default(),
            under_way: StoredValue::default(),
            runs: StoredValue::new_local(Runs::default()),
        };
        provide_context(loader);
        // The readers come while the user picks files, or the scores download.
        spawn_local(async { _ = steps().await });
        loader.follow_link();
        loader.follow_recognition();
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
        self.app.forget_remembered();
        self.follow_link();
    }

    /// The files that the link was made with, and that have yet to be opened again.
    pub fn missing(self) -> Vec<String> {
        let shown = self.shown.read();
        let Some(shown) = shown.as_ref() else { return Vec::new() };
        let mut names = restoring::linked_names(&self.app.untuned.read());
        names.retain(|name| !restoring::holds(&shown.batches, name));
        names
    }

    /// Has the link name only the files that are open.
    pub fn do_without_missing(self) {
        let missing = untrack(|| self.missing());
        let Some(Opening { mut origin, batches, .. }) = self.shown.get_untracked() else { return };
        let lacks_first = origin.file.as_ref().is_some_and(|file| missing.contains(file));
        if lacks_first && !origin.added.is_empty() {
            origin.file = Some(origin.added.remove(0));
        }
        self.app.go(|link| {
            link.file.clone_from(&origin.file);
            link.added.retain(|name| !missing.contains(name) && origin.file.as_ref() != Some(name));
        });
        if lacks_first {
            self.load("Reading", async move |_| Ok(self.attempt(origin, batches, None)));
        }
    }

    /// A question comes again, since nothing else offers its answers.
    pub fn dismiss_remarks(self) {
        let remarks = std::mem::take(&mut *self.remarks.write());
        self.dismissed.write_value().extend(remarks.into_iter().filter(|own| own.doubt.is_none()).map(|own| own.gist));
    }

    /// Reads the refused files again.
    pub fn answer_refusal(self, choice: Choice) {
        if let Some(refusal) = self.refusal.get_untracked() {
            self.load("Reading", async |_| Ok(refusal.answer(choice)));
        }
    }

    /// Reads the open files again.
    pub fn answer_remark(self, doubt: &Doubt, choice: Choice) {
        if let Some(Opening { origin, batches, .. }) = self.shown.get_untracked() {
            let attempt = self.attempt(origin, batches, None).with_choice(choice, doubt);
            self.load("Reading", async |_| Ok(attempt));
        }
    }

    /// Reads the open files again, with a choice for some of them.
    pub fn choose_for(self, places: &[FileAt], choice: &Choice) {
        let Some(Opening { origin, mut batches, .. }) = self.shown.get_untracked() else { return };
        let places: HashSet<&FileAt> = places.iter().collect();
        for batch in &mut batches {
            let own: Vec<FileAt> = batch.all_files().into_iter().map(|file| batch.place_of(&file.path)).collect();
            for place in own.iter().filter(|place| places.contains(place)) {
                batch.choose_for(&place.path, choice);
            }
        }
        self.load("Reading", async move |_| Ok(self.attempt(origin, batches, None)));
    }

    pub fn contents(self) -> Option<Shared<Contents>> {
        Some(self.shown.read().as_ref()?.contents.clone())
    }

    pub fn tables(self) -> Vec<FileAt> {
        let shown = self.shown.read();
        let mut places = Vec::new();
        for batch in shown.iter().flat_map(|shown| &shown.batches) {
            let options = batch.options(&ReadOptions::default());
            let tables = batch.all_files().into_iter().filter(|file| is_table(file, &options));
            places.extend(tables.map(|file| batch.place_of(&file.path)));
        }
        let mut seen = HashSet::new();
        places.retain(|place| seen.insert(place.clone()));
        places
    }

    /// A table's first rows, and how it is read.
    pub fn preview(self, place: &FileAt) -> Option<TablePreview> {
        // A choice that was refused must come off its menu again.
        self.app.error.track();
        let shown = self.shown.read();
        let mut batches = shown.as_ref()?.batches.iter().filter(|batch| batch.folder == place.folder);
        let (batch, file) = batches
            .find_map(|batch| Some((batch, batch.all_files().into_iter().find(|file| file.path == place.path)?)))?;
        let options = batch.options(&ReadOptions::default()).for_file(file).for_documents();
        preview(file, &options).ok()
    }

    /// Leaves what is open as it is.
    pub fn cancel(self) {
        self.supersede();
    }

    /// Files and folders may be dropped anywhere on the page.
    fn take_drop(self, event: &web_sys::DragEvent) {
        let Some(transfer) = event.data_transfer() else { return };
        event.prevent_default();
        let picked = Picked::dropped(&transfer.items());
        if !picked.is_empty() {
            self.open_local(picked, Purpose::Drop);
        }
    }

    fn open_local(self, picked: Picked, purpose: Purpose) {
        let overtaken = self.under_way.get_value();
        self.load("Reading", async move |pace| (steps().await?.sort_out)(self, picked, purpose, overtaken, pace).await);
    }

    /// With the model that is in use.
    fn attempt(self, origin: Origin, batches: Vec<Batch>, purpose: Option<Purpose>) -> Attempt {
        Attempt::new(origin, batches, purpose, self.finder.get_untracked())
    }

    /// Ends any load that is under way, and gives the pace for the next.
    fn supersede(self) -> Pace {
        self.app.error.set(None);
        self.app.progress.set(None);
        self.refusal.set(None);
        self.awaited.set_value(None);
        self.under_way.set_value(None);
        self.runs.read_value().next(None)
    }

    /// Reads the files that `fetch` gives. A superseded load leaves no trace, even if it has failed since.
    fn load(self, what: &str, fetch: impl AsyncFnOnce(&mut Pace) -> Result<Attempt, Stopped> + 'static) {
        let mut pace = self.supersede();
        self.app.progress.set(Some(Loading { what: what.to_owned(), done: None }));
        spawn_local(async move {
            let opening = async {
                let attempt = fetch(&mut pace).await?;
                let steps = steps().await?;
                if pace.is_stale() {
                    return Err(Stopped::Superseded);
                }
                (steps.open)(self, attempt, &mut pace).await
            };
            let result = opening.await;
            if pace.is_stale() {
                return;
            }
            self.app.progress.set(None);
            self.awaited.set_value(None);
            self.under_way.set_value(None);
            if let Err(Stopped::Failed(remark)) = result {
                self.app.error.set(Some(remark.text));
            }
        });
    }
}
