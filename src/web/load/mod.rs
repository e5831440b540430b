//! Opens what the link points at, and the files that the user picks or drops. What was open stays open if that fails.

mod attempt;
mod batch;
mod choice;
mod contents;
mod download;
mod finder;
mod opening;
mod picked;
mod preparing;
mod read;

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::browser::{built_in_address, describe};
use super::job::{Pace, Runs, Shared};
use super::link::{DEMO, Link};
use super::review::{Answers, Extractions, Review, review};
use super::state::{App, Progress};
use attempt::Attempt;
pub use attempt::{Purpose, Refusal};
use batch::Batch;
pub use choice::{Answer, Choice, Question};
pub use contents::{Contents, FileAt};
use download::Download;
use finder::Finder;
use hare_core::report::methods::OpenedFile;
use hare_formats::ReadOptions;
use hare_formats::documents::extracted::{self, TablePreview};
use hare_formats::stored::marks::is_marks;
use opening::{Opening, Openings, Origin};
use picked::Picked;
pub use picked::{PickedFile, take_files};
use preparing::Preparer;
use read::{BatchReader, Stopped};
pub use read::{Doubt, Remark};

/// The name under which an entry in history remembers its opening.
const OPENING: &str = "opening";

#[derive(Clone, Copy)]
pub struct Loader {
    app: App,
    review: Review,
    /// What the readers of the open files could not keep as it was.
    pub remarks: RwSignal<Vec<Remark>>,
    pub refusal: RwSignal<Option<Refusal>>,
    /// What became of each file, where none could be opened, and the error that was shown.
    pub refused_contents: RwSignal<Option<(Shared<Contents>, String)>>,
    /// It scores whatever is opened.
    finder: RwSignal<Option<Finder>>,
    shown: RwSignal<Option<Opening>>,
    openings: StoredValue<Openings>,
    /// What is being downloaded.
    awaited: StoredValue<Option<Origin>>,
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
            refusal: RwSignal::default(),
            refused_contents: RwSignal::default(),
            finder: RwSignal::new(Finder::built_in()),
            shown: RwSignal::default(),
            openings: StoredValue::default(),
            awaited: StoredValue::default(),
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
        self.app.forget_remembered();
        self.follow_link();
    }

    pub fn model_name(self) -> Option<String> {
        Some(self.finder.read().as_ref()?.name.clone())
    }

    /// Goes on without a model. What is open is read again, and so loses that model's scores.
    pub fn put_model_away(self) {
        self.finder.set(None);
        if let Some(attempt) = self.reopening() {
            self.load("Reading", async |_| Ok(attempt));
        }
    }

    fn reopening(self) -> Option<Attempt> {
        let Opening { origin, batches, .. } = self.shown.get_untracked()?;
        Some(Attempt::new(origin, batches, Some(Purpose::UseModel)))
    }

    /// The files that the link was made with, and that have yet to be added again.
    pub fn missing(self) -> Vec<String> {
        let shown = self.shown.read();
        let Some(shown) = shown.as_ref() else { return Vec::new() };
        let mut names = self.app.link.read().added.clone();
        let is_open =
            |name: &String| shown.batches.iter().flat_map(|batch| &batch.files).any(|file| file.name == *name);
        names.retain(|name| !shown.origin.added.contains(name) && !is_open(name));
        names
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
            let attempt = Attempt::new(origin, batches, None).with_choice(choice, doubt);
            self.load("Reading", async |_| Ok(attempt));
        }
    }

    /// Reads the open files again, with a choice for some of them.
    pub fn choose_for(self, places: &[FileAt], choice: &Choice) {
        let Some(Opening { origin, mut batches, .. }) = self.shown.get_untracked() else { return };
        for place in places {
            batches[place.batch].choose_for(&place.path, choice);
        }
        self.load("Reading", async |_| Ok(Attempt::new(origin, batches, None)));
    }

    pub fn contents(self) -> Option<Shared<Contents>> {
        Some(self.shown.read().as_ref()?.contents.clone())
    }

    pub fn opened_files(self) -> Vec<OpenedFile> {
        untrack(|| self.contents()).map(|contents| contents.opened_files()).unwrap_or_default()
    }

    pub fn tables(self) -> Vec<FileAt> {
        let shown = self.shown.read();
        let mut places = Vec::new();
        for (batch, own) in shown.iter().flat_map(|shown| shown.batches.iter().enumerate()) {
            let tables = own
                .all_files()
                .into_iter()
                .filter(|file| extracted::is_table(file, &own.options(&ReadOptions::default())));
            places.extend(tables.map(|file| FileAt { batch, path: file.path.clone() }));
        }
        places
    }

    /// A table's first rows, and whether its titles are read.
    pub fn preview(self, place: &FileAt) -> Option<(TablePreview, bool)> {
        // A choice that was refused must come off its menu again.
        self.app.error.track();
        let shown = self.shown.read();
        let batch = shown.as_ref()?.batches.get(place.batch)?;
        let file = batch.all_files().into_iter().find(|file| file.path == place.path)?;
        let options = batch.options(&ReadOptions::default());
        Some((extracted::preview(file, &options).ok()?, file.choices.over(&options).with_title))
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
            self.open_local(picked, Purpose::Replace);
        }
    }

    fn open_local(self, picked: Picked, purpose: Purpose) {
        self.load("Reading", async move |pace| {
            let unreadable = |error| format!("The file could not be read ({}).", describe(&error));
            let mut batches = picked.into_batches().await.map_err(unreadable)?;
            let finder = match purpose {
                Purpose::UseModel => Some(Finder::of_picked(std::mem::take(&mut batches))?),
                _ => Finder::take_from(&mut batches)?,
            };
            if let Some(finder) = finder {
                // A model that cannot be used must not take the place of one that can.
                finder.start().await?;
                if pace.is_stale() {
                    return Err(Stopped::Superseded);
                }
                self.finder.set(Some(finder));
                if batches.is_empty() {
                    return self.reopening().ok_or(Stopped::NothingToOpen);
                }
            }
            let marks = batch::take_out(&mut batches, |file| purpose == Purpose::LoadMarks || is_marks(file));
            if !marks.is_empty() {
                self.review.load_marks(&marks)?;
                if batches.is_empty() {
                    return Err(Stopped::NothingToOpen);
                }
            }
            Ok(self.attempt_with(batches, purpose)?)
        });
    }

    fn attempt_with(self, mut batches: Vec<Batch>, purpose: Purpose) -> Result<Attempt, String> {
        let name = batches.first().ok_or("There were no files to open.")?.name();
        for batch in &mut batches {
            batch.is_predicted = purpose == Purpose::AddPredictions;
        }
        let shown =
            if matches!(purpose, Purpose::Add | Purpose::AddPredictions) { self.shown.get_untracked() } else { None };
        let Some(Opening { mut origin, batches: earlier, opened, .. }) = shown else {
            let origin = Origin { file: Some(name), ..Origin::default() };
            return Ok(Attempt::new(origin, batches, Some(Purpose::Replace)));
        };
        if opened.has_remote_text() {
            let why = "Nothing can be added to this site, which fetches its text on demand.";
            return Err(format!("{why} Export it again with the other files."));
        }
        origin.added.push(name);
        Ok(Attempt::new(origin, [earlier, batches].concat(), Some(Purpose::Add)))
    }

    /// Shows what the link points at: from memory, or downloaded, or else once the user has opened it.
    fn follow_link(self) {
        let wanted = Origin::of(&self.app.link.read_untracked());
        let id = self.app.remembered(OPENING).get_untracked();
        let kept = self.openings.read_value().find(&wanted, id.as_deref()).cloned();
        if let Some(opening) = kept {
            if self.shown.read_untracked().as_ref().is_none_or(|shown| shown.id != opening.id) {
                self.supersede();
                self.show(Some(opening));
            }
            self.remember_opening();
            return;
        }
        let origin = Origin { added: Vec::new(), ..wanted };
        if self.awaited.read_value().as_ref() == Some(&origin) {
            return;
        }
        self.supersede();
        self.show(None);
        let waits_for_file = origin.data.is_none() && origin.file.is_some();
        if !waits_for_file && let Some(download) = Download::of(origin.data.as_deref()) {
            let awaited = origin.clone();
            self.load("Downloading", async move |pace| {
                let batches = vec![download.fetch(self.app.progress, pace).await?];
                Ok(Attempt::new(origin, batches, None))
            });
            self.awaited.set_value(Some(awaited));
        }
    }

    /// Ends any load that is under way, and gives the pace for the next.
    fn supersede(self) -> Pace {
        self.app.error.set(None);
        self.app.progress.set(None);
        self.refusal.set(None);
        self.awaited.set_value(None);
        self.runs.read_value().next(None)
    }

    /// Reads the files that `fetch` gives. A superseded load leaves no trace, even if it has failed since.
    fn load(self, what: &str, fetch: impl AsyncFnOnce(&mut Pace) -> Result<Attempt, Stopped> + 'static) {
        let mut pace = self.supersede();
        self.app.progress.set(Some(Progress { what: what.to_owned(), done: None }));
        spawn_local(async move {
            let result = match fetch(&mut pace).await {
                Ok(attempt) => self.open(attempt, &mut pace).await,
                Err(stopped) => Err(stopped),
            };
            if pace.is_stale() {
                return;
            }
            self.app.progress.set(None);
            self.awaited.set_value(None);
            if let Err(Stopped::Failed(remark)) = result {
                self.app.error.set(Some(remark.text));
            }
        });
    }

    async fn open(self, mut attempt: Attempt, pace: &mut Pace) -> Result<(), Stopped> {
        let progress = self.app.progress;
        let mut preparer = Preparer {
            progress,
            pace,
            kept: self.review.kept,
            worker: None,
            answers: Answers::load(),
            recalled: Vec::new(),
        };
        for batch in &mut attempt.batches {
            preparer.prepare(batch).await?;
        }
        let Preparer { mut answers, recalled, .. } = preparer;
        let finder = self.finder.get_untracked();
        let mut reader = BatchReader {
            progress,
            pace,
            finder,
            remarks: Vec::new(),
            contents: Contents::default(),
            projects: Vec::new(),
        };
        let read = reader.read(&attempt.batches).await;
        if reader.pace.is_stale() {
            return Err(Stopped::Superseded);
        }
        let contents = Shared::new(reader.contents);
        if let Err(Stopped::Failed(remark)) = &read {
            self.refused_contents.set(Some((contents.clone(), remark.text.clone())));
            self.refusal.set(attempt.clone().refused_with(remark));
        }
        let mut opened = read?;
        self.review.merge_projects(reader.projects)?;
        let Attempt { origin, batches, purpose, .. } = attempt;
        for batch in &batches {
            batch.remember(&mut answers);
        }
        answers.store();
        if let Some(example) = recalled.first() {
            let count = recalled.len();
            reader.remarks.push(
                format!("files read with the columns or encoding that you chose before: {count} ({example})").into(),
            );
        }
        // Only the scores that were exported with the page can have their text in parts beside it.
        if origin == Origin::default()
            && let Some(layout) = built_in_address("text").and_then(|layout| layout.parse().ok())
        {
            opened = opened.with_remote_text(layout, self.app.error);
        }
        let id = self.openings.write_value().next_id();
        let opening = Opening { id, origin, batches, opened: Shared::new(opened), remarks: reader.remarks, contents };
        self.openings.write_value().keep(opening.clone());
        self.enter(opening, purpose);
        Ok(())
    }

    /// Shows a new opening, and names it in the link.
    fn enter(self, opening: Opening, purpose: Option<Purpose>) {
        let app = self.app;
        let names_files = Origin::of(&app.link.read_untracked()) != Origin::default();
        let was_awaited = names_files && app.opened.read_untracked().is_none();
        let Origin { file, mut added, .. } = opening.origin.clone();
        self.show(Some(opening));
        match (purpose, added.pop()) {
            // A link that was waiting for its file keeps its view.
            (Some(Purpose::Replace), _) if was_awaited => {
                let wanted = app.link.read_untracked().file.clone();
                if let Some((wanted, given)) = wanted.zip(file.clone()).filter(|(wanted, given)| wanted != given) {
                    app.notices.set(vec![format!("The link was made on {wanted}. Its settings now apply to {given}.")]);
                }
                app.replace(|link| {
                    link.data = None;
                    link.file = file;
                });
            }
            (Some(Purpose::Replace), _) => {
                app.go(|link| *link = Link { file, ..Link::default() });
                app.forget_remembered();
            }
            (Some(Purpose::Add), Some(name)) if !app.link.read_untracked().added.contains(&name) => {
                app.go(|link| link.added.push(name));
            }
            // The sets are others now, so the old ones' settings do not hold.
            (Some(Purpose::UseModel), _) => app.replace(|link| {
                let Link { data, file, added, .. } = std::mem::take(link);
                *link = Link { data, file, added, ..Link::default() };
            }),
            _ => {}
        }
        self.remember_opening();
    }

    fn show(self, opening: Option<Opening>) {
        self.remarks.set(opening.as_ref().map(|opening| opening.remarks.clone()).unwrap_or_default());
        let files = opening.iter().flat_map(|opening| &opening.batches).flat_map(Batch::all_files);
        self.review.kept.extractions.set_value(Extractions::of(files));
        self.app.set_opened(opening.as_ref().map(|opening| opening.opened.clone()));
        self.shown.set(opening);
    }

    fn remember_opening(self) {
        let id = self.shown.read_untracked().as_ref().map(|shown| shown.id.clone());
        self.app.remembered(OPENING).set(id);
    }
}
