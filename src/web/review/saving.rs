//! Downloads, and saving a project to its file. A save counts only once it is known to be done.

use std::collections::HashMap;
use std::rc::Rc;

use gloo::timers::future::TimeoutFuture;
use js_sys::{Array, Uint8Array};
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Blob, FileSystemFileHandle};

use super::connection::Connection;
use super::encoding::Encoding;
use super::kept_vectors::VectorLines;
use super::originals::Originals;
use super::state::{Review, Saved, Saving};
use super::store::Setting;
use crate::web::browser::{describe, save_blob};
use crate::web::file_access::{Picked, last_change, pick_file, write_file};
use crate::web::job::{Runs, Shared};
use crate::web::state::Opened;
use hare_core::ids::Digest;
use hare_core::report::wording::counted;
use hare_formats::stored::corrections::slug;
use hare_worker::{Export, Exported, ReviewRequest};

/// The file is written once the reader has paused this long, and a failed write is tried again a little later.
const PAUSE_MS: u32 = 1000;
const PIECE_BYTES: usize = 1 << 20;
const TAKEN: &str = "another tab or program has saved other documents in it, so choose another file";

/// What this tab knows of the project's file.
#[derive(Default)]
struct Written {
    /// The documents' part, which stays the same from one save to the next.
    documents: Option<(Shared<Opened>, Blob)>,
    /// The same of the original files, with their fingerprints.
    originals: Option<(Vec<Digest>, Blob)>,
    /// When this tab last wrote the file.
    changed_at: Option<f64>,
    is_writing: bool,
    /// The file of each project that was left for another, and when this tab last wrote it.
    left: HashMap<String, (FileSystemFileHandle, Option<f64>)>,
}

thread_local! {
    static WRITTEN: std::cell::RefCell<Written> = Default::default();
}

fn blob_of(parts: &Array) -> Result<Blob, String> {
    Blob::new_with_blob_sequence(parts).map_err(|error| describe(&error))
}

async fn documents_part(opened: &Shared<Opened>) -> Result<Blob, String> {
    if let Some((_, blob)) = WRITTEN.with_borrow(|own| own.documents.clone()).filter(|(own, _)| own == opened) {
        return Ok(blob);
    }
    let parts = Array::new();
    let mut lines = String::new();
    let add = |index: usize| {
        lines.push_str(&opened.project_line(index));
        if lines.len() > PIECE_BYTES || index + 1 == opened.documents.len() {
            let piece = Array::of1(&Uint8Array::from(std::mem::take(&mut lines).as_bytes()));
            parts.push(&blob_of(&piece).map_or(JsValue::NULL, Into::into));
        }
    };
    Runs::default().next(None).each(0..opened.documents.len(), add).await;
    let blob = blob_of(&parts)?;
    WRITTEN.with_borrow_mut(|own| own.documents = Some((opened.clone(), blob.clone())));
    Ok(blob)
}

async fn originals_part(originals: Originals) -> Result<Blob, String> {
    let kept = untrack(|| originals.kept());
    if let Some((_, blob)) = WRITTEN.with_borrow(|own| own.originals.clone()).filter(|(own, _)| *own == kept) {
        return Ok(blob);
    }
    let blob = originals.lines(&kept).await.ok_or("an original file could not be read")?;
    WRITTEN.with_borrow_mut(|own| own.originals = Some((kept, blob.clone())));
    Ok(blob)
}

impl Review {
    async fn exported(self, connection: &Connection, wanted: Export) -> Result<(Exported, Blob), String> {
        let is_project = matches!(wanted, Export::ProjectStart);
        let seat = self.seat.get_untracked().unwrap_or_default();
        let (exported, bytes) = connection.exchange(ReviewRequest::Export(seat, wanted), &[]).await?;
        let parts = Array::of1(&bytes);
        if is_project {
            parts.push(&documents_part(&connection.opened).await?.into());
            parts.clone().extend(connection.vectors.borrow().iter().map(VectorLines::blob));
            parts.push(&originals_part(self.originals).await?.into());
        }
        Ok((exported, blob_of(&parts)?))
    }

    /// Runs `work` once all that the reader has done is recorded, and shows what it has to say.
    fn when_recorded(self, work: impl AsyncFnOnce(Rc<Connection>) -> Result<Vec<String>, String> + 'static) {
        spawn_local(async move {
            *self.app.working.write() += 1;
            self.until_recorded().await;
            if let Some(connection) = self.connection.get_untracked() {
                self.app.notices.set(work(connection).await.unwrap_or_else(|cause| vec![cause]));
            }
            *self.app.working.write() -= 1;
        });
    }

    pub fn download(self, wanted: Export) {
        self.when_recorded(async move |connection| {
            let (exported, blob) = self.exported(&connection, wanted).await?;
            save_blob(&exported.name, &blob);
            Ok(exported.notices)
        });
    }

    pub fn save_marks(self) {
        self.save("marks", ".json", Export::Marks);
    }

    pub fn save_project(self) {
        self.save("project", hare_formats::stored::project::SUFFIX, Export::ProjectStart);
    }

    /// The file has the reviewer's name in it, so that two reviewers' files are told apart.
    fn save(self, stem: &str, suffix: &str, wanted: Export) {
        let name = format!("{stem}{}{suffix}", slug(&self.reviewer.get_untracked()));
        // The browser shows its dialog only while the click is fresh.
        let picked = pick_file(&name);
        self.when_recorded(async move |connection| {
            let is_project = matches!(wanted, Export::ProjectStart);
            let picked = picked.await;
            let (Exported { events, .. }, blob) = self.exported(&connection, wanted).await?;
            let pile = is_project.then_some(connection.pile);
            let file = match picked {
                Picked::Cancelled => return Ok(Vec::new()),
                Picked::Unsupported => {
                    save_blob(&name, &blob);
                    self.saving.set(Saving::Downloaded(Saved { events, file: name.clone(), pile }));
                    name
                }
                Picked::File(handle) => {
                    let written = write_file(&handle, &blob).await;
                    let changed_at = written.map_err(|cause| format!("{} was not saved: {cause}", handle.name()))?;
                    self.note_saved(Saved { events, file: handle.name(), pile });
                    if is_project {
                        WRITTEN.with_borrow_mut(|own| own.changed_at = Some(changed_at));
                        self.file.set_value(Some(handle.clone()));
                    }
                    handle.name()
                }
            };
            let documents = counted(connection.opened.documents.len(), "document");
            let told = [
                (is_project, format!("{file} holds the full text of {documents}, with their topics and marks.")),
                (
                    is_project && self.saves_itself(),
                    "It is saved again as you work, while this tab is open.".to_owned(),
                ),
                (is_project && !connection.opened.sets.is_empty(), "It holds no model's scores.".to_owned()),
            ];
            Ok(told.into_iter().filter(|(holds, _)| *holds).map(|(_, sentence)| sentence).collect())
        });
    }

    /// Saving stops with the project that is left, and goes on when Back returns to it.
    pub fn change_file(self, left: Option<&str>, next: Option<&str>) {
        let open = self.file.write_value().take();
        WRITTEN.with_borrow_mut(|own| {
            own.left.extend(left.zip(open).map(|(project, handle)| (project.to_owned(), (handle, own.changed_at))));
            if let Some((handle, changed_at)) = next.and_then(|project| own.left.remove(project)) {
                own.changed_at = changed_at;
                self.file.set_value(Some(handle));
            }
        });
    }

    pub(super) fn let_go_of_files(self) {
        self.file.set_value(None);
        WRITTEN.with_borrow_mut(|own| own.left.clear());
    }

    pub fn saves_itself(self) -> bool {
        self.file.read_value().is_some()
    }

    pub fn note_saved(self, saved: Saved) {
        if let Some(connection) = self.connection.get_untracked() {
            connection.store.set(Setting::Saved, &saved);
        }
        self.saved.set(Some(saved));
        self.saving.set(Saving::Idle);
    }

    /// How many changes no file is known to hold. Any change of the documents is one.
    pub fn unsaved(self) -> usize {
        let (events, pile) = self.saved.get().map_or((0, None), |saved| (saved.events, saved.pile));
        let is_other_pile = pile.zip(self.connection.get()).is_some_and(|(saved, open)| saved != open.pile);
        self.with_overview(|overview| overview.events).saturating_sub(events) + usize::from(is_other_pile)
    }

    /// Takes in what another tab has written, unless it is another project's.
    async fn catch_up_with(self, connection: &Connection, handle: &FileSystemFileHandle) -> Result<(), String> {
        let file = last_change(handle).await?;
        if WRITTEN.with_borrow(|own| own.changed_at) == Some(file.last_modified()) || file.size() == 0.0 {
            return Ok(());
        }
        let bytes = Uint8Array::new(&JsFuture::from(file.array_buffer()).await.map_err(|error| describe(&error))?);
        match connection.exchange::<bool>(ReviewRequest::Absorb, &bytes.to_vec()).await? {
            (true, events) if events.length() > 0 => connection.keep(String::from_utf8_lossy(&events.to_vec()).into()),
            (true, _) => {}
            (false, _) => return Err(TAKEN.to_owned()),
        }
        self.news.notify();
        Ok(())
    }

    async fn save_again(self, handle: &FileSystemFileHandle) -> Result<(), String> {
        let Some(connection) = self.connection.get_untracked() else { return Ok(()) };
        self.catch_up_with(&connection, handle).await?;
        let (Exported { events, .. }, blob) = self.exported(&connection, Export::ProjectStart).await?;
        if self.is_connected_by(&connection) && self.file.read_value().as_ref() == Some(handle) {
            let changed_at = write_file(handle, &blob).await?;
            WRITTEN.with_borrow_mut(|own| own.changed_at = Some(changed_at));
            self.note_saved(Saved { events, file: handle.name(), pile: Some(connection.pile) });
        }
        Ok(())
    }

    pub(super) fn save_as_it_changes(self) {
        let changes = StoredValue::new(0_usize);
        let state = Memo::new(move |_| self.overview.get().map(|own| own.events).zip(self.app.opened.get()));
        let has_encoded = Memo::new(move |_| self.encoding.get() == Encoding::Idle);
        let originals = Memo::new(move |_| self.originals.kept());
        let keep_saving = move || async move {
            let mut written = None;
            while let Some(handle) = self.file.get_value().filter(|_| written != Some(changes.get_value())) {
                TimeoutFuture::new(PAUSE_MS).await;
                let attempt = changes.get_value();
                match self.save_again(&handle).await {
                    Ok(()) => written = Some(attempt),
                    Err(cause) => {
                        self.saving.set(Saving::Failed(format!("{} could not be saved: {cause}", handle.name())));
                        TimeoutFuture::new(3 * PAUSE_MS).await;
                    }
                }
            }
            WRITTEN.with_borrow_mut(|own| own.is_writing = false);
        };
        Effect::new(move || {
            // Vectors that were made after the last verdict go to the file too.
            has_encoded.track();
            originals.track();
            *changes.write_value() += usize::from(state.read().is_some());
            if !WRITTEN.with_borrow_mut(|own| std::mem::replace(&mut own.is_writing, true)) {
                spawn_local(keep_saving());
            }
        });
        window_event_listener(leptos::ev::beforeunload, move |event| {
            let is_at_risk = self.storage.is_failing.get_untracked() || self.saves_itself();
            if is_at_risk && untrack(|| self.unsaved()) > 0 {
                event.unchecked_ref::<web_sys::Event>().prevent_default();
            }
        });
    }
}
