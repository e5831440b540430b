//! Fetches and reads scores. Files stay in the browser's memory, and pass through wasm a piece at a time.

use std::io::{self, Read};

use js_sys::{Reflect, Uint8Array};
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, spawn_local};

use super::browser::{built_in_address, describe, fetch, grouped, mark};
use super::job::{Pace, Runs, Shared};
use super::link::{DEMO, Link};
use super::open::OpenScores;
use super::state::App;
use hare_core::analysis::predicted::gold_as_set;
use hare_core::scores::Scores;
use hare_core::scores::collection::Collection;
use hare_core::scores::text_parts::TextParts;
use hare_formats::ReadOptions;
use hare_formats::input::error::ReadError;
use hare_formats::input::file::File;
use hare_formats::input::source;
use hare_formats::kd::bundle::Bundle;
use hare_formats::kd::sentences;

/// Files that were chosen together, and their folder if they came as one.
#[derive(Clone)]
pub struct Batch {
    pub files: Vec<File>,
    pub folder: Option<String>,
}

impl Batch {
    /// The files, each with its folder in its name.
    fn with_folder(&self) -> Vec<File> {
        let mut files = self.files.clone();
        self.folder
            .iter()
            .for_each(|folder| files.iter_mut().for_each(|file| file.name = format!("{folder}/{}", file.name)));
        files
    }
}

/// Where the open scores came from: a link's `data` and `file`.
type Origin = (Option<String>, Option<String>);

#[derive(Clone, Copy)]
pub struct Loader {
    /// What is happening, and how much of it is done if that is known.
    pub progress: RwSignal<Option<(String, Option<f64>)>>,
    pub error: RwSignal<Option<String>>,
    /// What the readers could not keep.
    pub notices: RwSignal<Vec<String>>,
    /// The names of the id and text columns, if the user gave any.
    pub columns: RwSignal<[String; 2]>,
    origin: StoredValue<Option<Origin>>,
    batches: StoredValue<Vec<Batch>, LocalStorage>,
    runs: StoredValue<Runs, LocalStorage>,
}

struct Chunks {
    chunks: std::vec::IntoIter<Uint8Array>,
    rest: Uint8Array,
}

impl Read for Chunks {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.rest.length() == 0 {
            let Some(next) = self.chunks.next() else { return Ok(0) };
            self.rest = next;
        }
        let count = self.rest.length().min(buffer.len() as u32);
        self.rest.subarray(0, count).copy_to(&mut buffer[..count as usize]);
        self.rest = self.rest.subarray(count, self.rest.length());
        Ok(count as usize)
    }
}

pub fn file_of(name: &str, chunks: Vec<Uint8Array>) -> File {
    let open =
        move || Ok(Box::new(Chunks { chunks: chunks.clone().into_iter(), rest: Uint8Array::new_with_length(0) }) as _);
    File::new(name.to_owned(), name.to_owned(), open)
}

impl Loader {
    pub fn new() -> Self {
        Self {
            progress: RwSignal::default(),
            error: RwSignal::default(),
            notices: RwSignal::default(),
            columns: RwSignal::default(),
            origin: StoredValue::new(None),
            batches: StoredValue::new_local(Vec::new()),
            runs: StoredValue::new_local(Runs::default()),
        }
    }

    pub fn begin(self, what: &str) -> Pace {
        self.error.set(None);
        self.progress.set(Some((what.to_owned(), None)));
        self.runs.with_value(|runs| runs.next(None))
    }

    pub fn fail(self, message: String) {
        self.progress.set(None);
        self.error.set(Some(message));
    }

    /// Loads what the link points at, unless that is already open.
    pub fn follow_link(self, app: App) {
        let origin = app.link.with_untracked(|link| (link.data.clone(), link.file.clone()));
        if self.origin.get_value() == Some(origin.clone()) {
            return;
        }
        let (name, address) = match &origin {
            (Some(data), _) if data == DEMO => ("demo.json", built_in_address("demo")),
            (Some(data), _) => (data.split(['?', '#']).next().unwrap_or(data), Some(data.clone())),
            (None, Some(_)) => ("", None),
            (None, None) => ("scores.json", built_in_address("data")),
        };
        let (name, mut pace) = (name.rsplit('/').next().unwrap_or(name).to_owned(), self.begin("Downloading"));
        let parts = built_in_address("text").filter(|_| origin == (None, None)).and_then(|parts| parts.parse().ok());
        self.origin.set_value(Some(origin));
        self.batches.set_value(Vec::new());
        self.notices.set(Vec::new());
        app.scores.set(None);
        let Some(address) = address else { return self.progress.set(None) };
        spawn_local(async move {
            match self.fetch(&address, &mut pace).await {
                Ok(Some(chunks)) => {
                    self.open(app, vec![Batch { files: vec![file_of(&name, chunks)], folder: None }], parts, pace)
                        .await;
                }
                Ok(None) => {}
                Err(error) => {
                    self.origin.set_value(None);
                    self.fail(format!(
                        "{name} could not be loaded ({}). Check the address, or open the file from this computer.",
                        describe(&error)
                    ));
                }
            }
        });
    }

    /// `None` if something else was opened meanwhile.
    async fn fetch(self, address: &str, pace: &mut Pace) -> Result<Option<Vec<Uint8Array>>, JsValue> {
        let response = fetch(address).await?;
        let body = response.body().ok_or_else(|| js_sys::Error::new("the answer was empty"))?;
        let total = response.headers().get("content-length")?.and_then(|length| length.parse::<f64>().ok());
        let (reader, mut chunks, mut received) =
            (body.get_reader().unchecked_into::<web_sys::ReadableStreamDefaultReader>(), Vec::new(), 0.0);
        while let Ok(chunk) =
            Reflect::get(&JsFuture::from(reader.read()).await?, &"value".into())?.dyn_into::<Uint8Array>()
        {
            received += f64::from(chunk.length());
            chunks.push(chunk);
            if pace.yield_if_due().await.is_none() {
                return Ok(None);
            }
            self.progress
                .set(Some((format!("Downloading: {:.1} MB", received / 1e6), total.map(|total| received / total))));
        }
        Ok(Some(chunks))
    }

    /// Opens local files, beside what is already open if `adding`.
    pub async fn open_local(self, app: App, batches: Vec<Batch>, adding: bool, pace: Pace) -> Option<()> {
        let name =
            batches.first().and_then(|batch| batch.folder.clone().or_else(|| Some(batch.files.first()?.name.clone())));
        let earlier = if adding { self.batches.get_value() } else { Vec::new() };
        let was_asked_for = app.scores.with_untracked(Option::is_none)
            && app.link.with_untracked(|link| link.file.is_some() || link.data.is_some());
        if adding && app.scores.get_untracked().is_some_and(|open| open.has_remote_text()) {
            self.fail("Nothing can be added to this site, which fetches its text on demand. Export it again with the other files.".to_owned());
            return None;
        }
        self.open(app, [earlier, batches].concat(), None, pace).await?;
        if !adding {
            self.origin.set_value(Some((None, name.clone())));
            // A link that was waiting for its file keeps its view.
            app.go(|link| {
                *link = Link { data: None, file: name, ..if was_asked_for { link.clone() } else { Link::default() } }
            });
        }
        Some(())
    }

    pub fn open_demo(self, app: App) {
        app.go(|link| *link = Link { data: Some(DEMO.to_owned()), ..Link::default() });
        self.follow_link(app);
    }

    /// What was open stays open if this fails.
    async fn open(self, app: App, batches: Vec<Batch>, parts: Option<TextParts>, mut pace: Pace) -> Option<()> {
        mark("open-start");
        let [id_column, text_column] =
            self.columns.get_untracked().map(|name| Some(name).filter(|name| !name.trim().is_empty()));
        let reading = ReadOptions { id_column, text_column, ..ReadOptions::default() };
        let fail = |error: ReadError| self.fail(error.to_string());
        let kd = Bundle::from_opened(&batches.iter().map(Batch::with_folder).collect::<Vec<_>>(), &reading.notices)
            .transpose()
            .map_err(fail)
            .ok()?;
        let scores = match &kd {
            Some(bundle) => sentences::as_scores(bundle),
            None => self.read(&batches, &reading, &mut pace).await?.map_err(fail).ok()?,
        };
        let mut notices = reading.notices.take();
        let scores = if scores.sets.is_empty() {
            notices.push(
                "These documents have no scores, so their gold is shown as a set. Make scores with `hare predict`."
                    .to_owned(),
            );
            gold_as_set(scores)
        } else {
            scores
        };
        self.batches.set_value(batches);
        self.notices.set(notices);
        self.progress.set(None);
        app.search.set(String::new());
        app.scores.set(Some(Shared::new(OpenScores::new(scores, kd, parts, self.error))));
        Some(())
    }

    async fn read(
        self,
        batches: &[Batch],
        reading: &ReadOptions,
        pace: &mut Pace,
    ) -> Option<Result<Scores, ReadError>> {
        let planned = batches.iter().map(|batch| source::plan(batch.files.clone(), batch.folder.as_deref(), reading));
        let sources = match planned.collect::<Result<Vec<_>, _>>() {
            Ok(sources) => sources.into_iter().flatten().collect(),
            Err(error) => return Some(Err(error)),
        };
        let mut collection = Collection::default();
        for (count, step) in source::gather(sources, reading, &mut collection).enumerate() {
            if let Err(error) = step {
                return Some(Err(error));
            }
            pace.yield_if_due().await?;
            if count % 64 == 0 {
                self.progress.set(Some((format!("Reading: {} documents", grouped(count)), None)));
            }
        }
        Some(Ok(collection.finish()))
    }
}
