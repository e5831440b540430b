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
mod restoring;
mod scans;
mod transcripts;

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::browser::{built_in_address, describe};
use super::job::{Pace, Runs, Shared};
use super::link::{DEMO, Link};
use super::review::{MarksFile, RememberedChoices, Review, review};
use super::state::{App, Loading};
use attempt::Attempt;
pub use attempt::{Purpose, Refusal};
use batch::Batch;
pub use choice::{Answer, Choice, Question};
pub use contents::{Contents, FileAt};
use finder::Finder;
use hare_documents::opening::{TablePreview, preview};
use hare_formats::ReadOptions;
use hare_formats::input::detect::is_table;
use hare_formats::input::error::ReadError;
use hare_formats::input::file::File;
use hare_formats::stored::marks::{self, is_marks};
use hare_formats::stored::project;
use opening::{Opening, Openings, Origin};
pub use originals::fingerprinted;
use picked::Picked;
pub use picked::{PickedFile, take_dropped_files, take_files};
use preparing::Preparer;
pub use preparing::bytes_of;
use read::{BatchReader, Stopped};
pub use read::{Doubt, Remark};
use recogniser::Recogniser;
use transcripts::Transcripts;

#[derive(Clone, Copy)]
pub struct Loader {
    app: App,
    review: Review,
    /// What the readers of the open files could not keep as it was.
    pub remarks: RwSignal<Vec<Remark>>,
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

/// A project gives its marks too.
fn marks_in(file: &File) -> Result<MarksFile, ReadError> {
    if project::is_project(file) {
        return Ok((file.name.clone(), marks::of_lines(&project::read_start(file)?.1).into(), false));
    }
    // The workspace reads the marks, but what is none is refused here, with its own cause.
    if !is_marks(file) {
        marks::read(file)?;
    }
    Ok((file.name.clone(), bytes_of(file)?, false))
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
        for place in places {
            batches[place.batch].choose_for(&place.path, choice);
        }
        self.load("Reading", async move |_| Ok(self.attempt(origin, batches, None)));
    }

    pub fn contents(self) -> Option<Shared<Contents>> {
        Some(self.shown.read().as_ref()?.contents.clone())
    }

    pub fn tables(self) -> Vec<FileAt> {
        let shown = self.shown.read();
        let mut places = Vec::new();
        for (batch, own) in shown.iter().flat_map(|shown| shown.batches.iter().enumerate()) {
            let tables =
                own.all_files().into_iter().filter(|file| is_table(file, &own.options(&ReadOptions::default())));
            places.extend(tables.map(|file| FileAt { batch, path: file.path.clone() }));
        }
        places
    }

    /// A table's first rows, and how it is read.
    pub fn preview(self, place: &FileAt) -> Option<TablePreview> {
        // A choice that was refused must come off its menu again.
        self.app.error.track();
        let shown = self.shown.read();
        let batch = shown.as_ref()?.batches.get(place.batch)?;
        let file = batch.all_files().into_iter().find(|file| file.path == place.path)?;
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
        self.load("Reading", async move |pace| {
            let unreadable = |error| format!("The file could not be read ({}).", describe(&error));
            let mut batches = picked.into_batches().await.map_err(unreadable)?;
            if let Some(attempt) = self.take_language(&mut batches)? {
                return Ok(attempt);
            }
            let mut finder = match purpose {
                Purpose::UseModel => Some(Finder::of_picked(std::mem::take(&mut batches))?),
                _ => Finder::take_from(&mut batches)?,
            };
            if let Some(finder) = &mut finder {
                // A model that cannot be used must not take the place of one that can.
                finder.try_out().await?;
                if pace.is_stale() {
                    return Err(Stopped::Superseded);
                }
                if batches.is_empty() {
                    return Ok(Attempt { overtaken, ..self.attempt_by(Some(finder.clone()))? });
                }
            }
            let marks = batch::take_out(&mut batches, |file| purpose == Purpose::LoadMarks || is_marks(file));
            if !marks.is_empty() {
                let marks = marks.iter().map(marks_in).collect::<Result<_, _>>()?;
                if batches.is_empty() {
                    return self.attempt_with_marks(marks);
                }
                self.review.hold_marks(marks);
            }
            self.under_way.set_value(batches.first().map(Batch::name));
            let attempt = self.attempt_with(batches, purpose)?;
            Ok(Attempt { overtaken, finder: finder.or(attempt.finder), ..attempt })
        });
    }

    /// Marks may be on what an earlier HARE read from the open files, which are then read again.
    fn attempt_with_marks(self, marks: Vec<MarksFile>) -> Result<Attempt, Stopped> {
        let has_earlier_texts =
            |own: &Opening| own.opened.documents.iter().any(|own| own.document.earlier_texts().next().is_some());
        match self.shown.get_untracked() {
            Some(shown) if !has_earlier_texts(&shown) => self.review.load_marks(marks),
            Some(Opening { origin, batches, .. }) => {
                self.review.hold_marks(marks);
                return Ok(self.attempt(origin, batches, None));
            }
            None => {
                self.review.hold_marks(marks);
                self.app.notices.set(vec!["Now open the documents that these marks are on.".to_owned()]);
            }
        }
        Err(Stopped::NothingToOpen)
    }

    /// With the model that is in use.
    fn attempt(self, origin: Origin, batches: Vec<Batch>, purpose: Option<Purpose>) -> Attempt {
        Attempt::new(origin, batches, purpose, self.finder.get_untracked())
    }

    fn attempt_with(self, mut batches: Vec<Batch>, purpose: Purpose) -> Result<Attempt, String> {
        let name = batches.first().ok_or("There were no files to open.")?.name();
        for batch in &mut batches {
            // The link may know the file only by an alias, which its content gives.
            self.meet_files(batch);
            self.app.reveal_names();
            batch.is_predicted = purpose == Purpose::AddPredictions;
        }
        if let Some(attempt) = self.attempt_for_link(&batches) {
            return Ok(attempt);
        }
        let shown =
            if matches!(purpose, Purpose::Add | Purpose::AddPredictions) { self.shown.get_untracked() } else { None };
        let Some(Opening { mut origin, batches: earlier, opened, .. }) = shown else {
            let origin = Origin { file: Some(name), ..Origin::default() };
            let purpose = if purpose == Purpose::Drop { purpose } else { Purpose::Replace };
            return Ok(self.attempt(origin, batches, Some(purpose)));
        };
        if opened.has_remote_text() {
            let why = "Nothing can be added to this site, which fetches its text on demand.";
            return Err(format!("{why} Export it again with the other files."));
        }
        origin.added.push(name);
        Ok(self.attempt(origin, [earlier, batches].concat(), Some(Purpose::Add)))
    }

    /// Where the link was made on several files, and `picked` holds one that it still waits for.
    fn attempt_for_link(self, picked: &[Batch]) -> Option<Attempt> {
        let link = self.app.link.get_untracked();
        let shown = self.shown.get_untracked();
        let can_join = shown.as_ref().map_or(link.file.is_some(), |shown| !shown.opened.has_remote_text());
        let purpose = if shown.is_some() { Purpose::Add } else { Purpose::Replace };
        let open = shown.map(|shown| shown.batches).unwrap_or_default();
        let is_awaited = |name: &String| restoring::holds(picked, name) && !restoring::holds(&open, name);
        if !can_join || link.added.is_empty() || !restoring::linked_names(&link).iter().any(is_awaited) {
            return None;
        }
        let (origin, batches) = restoring::arranged(&link, open, picked.to_vec());
        Some(self.attempt(origin, batches, Some(purpose)))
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
            let result = match fetch(&mut pace).await {
                Ok(attempt) => self.open(attempt, &mut pace).await,
                Err(stopped) => Err(stopped),
            };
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

    async fn open(self, mut attempt: Attempt, pace: &mut Pace) -> Result<(), Stopped> {
        let progress = self.app.progress;
        let mut preparer = Preparer {
            progress,
            pace,
            kept: self.review.kept,
            recogniser: self.recogniser,
            worker: None,
            answers: RememberedChoices::load(),
            recalled: Vec::new(),
        };
        for batch in &mut attempt.batches {
            preparer.prepare(batch).await?;
        }
        let Preparer { mut answers, recalled, .. } = preparer;
        let finder = attempt.finder.clone();
        let mut reader = BatchReader {
            progress,
            pace,
            finder,
            remarks: Vec::new(),
            contents: Contents::default(),
            review: self.review,
            projects: Vec::new(),
            kept_originals: Default::default(),
        };
        let read = reader.read(&attempt.batches).await;
        if reader.pace.is_stale() {
            return Err(Stopped::Superseded);
        }
        let is_stopped = |batch: &Batch| !batch.scanned.is_empty() && !batch.holds_scans_back;
        if matches!(read, Err(Stopped::AwaitingScans)) || (read.is_err() && attempt.batches.iter().any(is_stopped)) {
            self.wait_for_scans(attempt.clone());
        }
        let contents = Shared::new(reader.contents);
        if let Err(Stopped::Failed(remark)) = &read {
            self.refused_contents.set(Some((contents.clone(), remark.text.clone())));
            self.refusal.set(attempt.clone().refused_with(remark));
        }
        let mut opened = read?;
        self.review.hold_marks(reader.projects);
        let Attempt { mut origin, batches, purpose, finder, overtaken, .. } = attempt;
        let were_picked = purpose.is_some_and(|purpose| purpose != Purpose::UseModel);
        if were_picked && finder.is_none() && !opened.sets.is_empty() {
            restoring::name_each(&mut origin, &batches);
        }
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
        let opening = Opening {
            id,
            origin,
            batches,
            finder,
            opened: Shared::new(opened),
            remarks: reader.remarks,
            contents,
            kept_originals: reader.kept_originals,
        };
        self.openings.write_value().keep(opening.clone());
        self.enter(opening, purpose);
        let left_out =
            overtaken.map(|name| format!("{name} was still loading, so it is left out. Add it again on Start."));
        self.app.notices.write().extend(left_out);
        Ok(())
    }
}
