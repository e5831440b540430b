//! Recognises the scanned pages of the open files in the background, in a few workers.

use std::collections::{HashMap, HashSet};

use js_sys::{Object, Reflect, Uint8Array};
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::preparing::bytes_of;
use super::transcripts::{Scan, Transcripts};
use crate::web::lazy_part;
use crate::web::worker::{Unanswered, Worker};
use hare_core::ids::Digest;
use hare_documents::limits::RECOGNITION_TIME_LIMIT;
use hare_documents::refusal::Refusal;
use hare_formats::input::file::File;
use hare_worker::{OpenedOriginal, PageRequest, Request, Transcribed};

const SCRIPT: &str = "hare-ocr.js";
/// Each takes a few hundred megabytes.
const MOST_WORKERS: usize = 3;

/// A file with pages that are yet to be recognised.
#[derive(Clone)]
pub struct ScannedFile {
    pub file: File,
    pub source: Digest,
    pub pages: Vec<u32>,
}

impl ScannedFile {
    fn scans(&self) -> impl Iterator<Item = Scan> {
        self.pages.iter().map(|&page| (self.source, page))
    }
}

#[derive(Default)]
struct Queue {
    /// The shortest first, so that most files are soon ready.
    files: Vec<ScannedFile>,
    under_way: HashSet<Scan>,
    done: HashSet<Scan>,
    /// They are tried again on the next visit.
    failures: HashMap<Scan, String>,
    workers: usize,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Recognised {
    pub pages: usize,
    pub pages_left: usize,
    pub ready_files: usize,
}

#[derive(Clone, Copy)]
pub struct Recogniser {
    /// By the user, or because it could not start.
    pub is_stopped: RwSignal<bool>,
    /// Why it could not start, or not with the language that was dropped.
    pub failure: RwSignal<Option<String>>,
    /// One that the user dropped, with its digest.
    language: StoredValue<Option<(Digest, File)>>,
    queue: RwSignal<Queue>,
    transcripts: Transcripts,
}

/// A worker with Tesseract in it, and what it has open.
struct Seat {
    worker: Worker,
    language: Option<Digest>,
    source: Option<Digest>,
}

impl Recogniser {
    pub fn new(transcripts: Transcripts) -> Self {
        let (is_stopped, failure, language, queue) = Default::default();
        Self { is_stopped, failure, language, queue, transcripts }
    }

    /// Whether this page came with it.
    pub fn is_carried() -> bool {
        lazy_part::is_carried(SCRIPT)
    }

    pub fn progress(self) -> Recognised {
        let queue = self.queue.read();
        let mut progress = Recognised::default();
        for file in &queue.files {
            let left = file.scans().filter(|scan| !queue.done.contains(scan)).count();
            progress.pages += file.pages.len();
            progress.pages_left += left;
            progress.ready_files += usize::from(left == 0);
        }
        progress
    }

    fn language_digest(self) -> Option<Digest> {
        self.language.read_value().as_ref().map(|(digest, _)| *digest)
    }

    /// Those of a file's `pages` that have been tried.
    pub async fn find(self, source: Digest, pages: &[u32]) -> Vec<Transcribed> {
        let mut found = Vec::new();
        for &page in pages {
            let stored = self.transcripts.find((source, page), self.language_digest()).await;
            let failure = || self.queue.read_untracked().failures.get(&(source, page)).cloned();
            found.extend(stored.map(Ok).or_else(|| failure().map(Err)).map(|tried| (page, tried)));
        }
        found
    }

    /// Pages are recognised in it from now on, and again if they were in another.
    pub fn use_language(self, file: File) -> Result<(), String> {
        let digest = Digest::of(bytes_of(&file).map_err(|error| error.to_string())?);
        self.language.set_value(Some((digest, file)));
        self.queue.write().failures.clear();
        self.failure.set(None);
        Ok(())
    }

    /// Works on these in place of any others.
    pub fn work_on(self, mut files: Vec<ScannedFile>) {
        hare_core::corpus::sorting::sort_by_key(&mut files, |file| file.pages.len());
        let mut queue = self.queue.write();
        queue.files = files;
        queue.done.clear();
        let processors = window().navigator().hardware_concurrency() as usize;
        let wanted = if queue.files.is_empty() { 0 } else { processors.saturating_sub(1).clamp(1, MOST_WORKERS) };
        while queue.workers < wanted {
            queue.workers += 1;
            spawn_local(self.work());
        }
    }

    fn claim(self) -> Option<(Scan, File)> {
        let mut queue = self.queue.write_untracked();
        let is_free = |scan: &Scan| !queue.done.contains(scan) && !queue.under_way.contains(scan);
        let (scan, file) = queue.files.iter().find_map(|own| Some((own.scans().find(is_free)?, own.file.clone())))?;
        queue.under_way.insert(scan);
        Some((scan, file))
    }

    async fn work(self) {
        let mut seat = None;
        while !self.is_stopped.get_untracked()
            && let Some((scan, file)) = self.claim()
        {
            let language = self.language_digest();
            let is_known = !self.find(scan.0, &[scan.1]).await.is_empty();
            let result = if is_known { Ok(()) } else { self.recognise(&mut seat, scan, &file).await };
            self.queue.write().under_way.remove(&scan);
            match result {
                _ if language != self.language_digest() => {}
                Ok(()) => _ = self.queue.write().done.insert(scan),
                Err(cause) => self.give_up(&cause),
            }
        }
        self.queue.write_untracked().workers -= 1;
    }

    fn give_up(self, cause: &str) {
        self.failure.set(Some(match self.language.write_value().take() {
            Some((_, file)) => format!("{} is no language that Tesseract can use, so English is used.", file.name),
            None => {
                self.is_stopped.set(true);
                format!("Scans cannot be recognised here: {cause}.")
            }
        }));
    }

    /// It fails only where no page could be recognised.
    async fn recognise(self, kept: &mut Option<Seat>, scan: Scan, file: &File) -> Result<(), String> {
        let mut seat = match kept.take().filter(|seat| seat.language == self.language_digest()) {
            Some(seat) => seat,
            None => self.start().await?,
        };
        let transcript = seat.transcribe(scan, file).await;
        let is_sound = matches!(transcript, Ok(_) | Err(Unanswered::Refused(_)));
        let transcript = transcript.map_err(|unanswered| match unanswered {
            Unanswered::Late => Refusal::TimedOut(RECOGNITION_TIME_LIMIT).to_string(),
            Unanswered::Stopped(_) => Refusal::Crashed.to_string(),
            Unanswered::Refused(cause) => cause,
        });
        match transcript {
            Ok(transcript) => self.transcripts.keep(scan, seat.language, &transcript),
            Err(cause) => _ = self.queue.write().failures.insert(scan, cause),
        }
        *kept = is_sound.then_some(seat);
        Ok(())
    }

    async fn start(self) -> Result<Seat, String> {
        let dropped = self.language.get_value();
        let language: Uint8Array = match &dropped {
            Some((_, file)) => bytes_of(file).map_err(|error| error.to_string())?[..].into(),
            None => Uint8Array::new(&*lazy_part::bytes("hare-ocr-eng.traineddata").await?),
        };
        let parts = Object::new();
        let _ = Reflect::set(&parts, &"wasmBinary".into(), &*lazy_part::bytes("hare-ocr.wasm").await?);
        let _ = Reflect::set(&parts, &"language".into(), &language);
        let worker = Worker::start_with(&lazy_part::text(SCRIPT).await?, &parts).await?;
        // No file is open, so a worker that has started refuses this.
        let asked =
            worker.ask_within::<String>(&Request::Pages(PageRequest::Transcribe(1)), &[], RECOGNITION_TIME_LIMIT);
        match asked.await {
            Ok(_) | Err(Unanswered::Refused(_)) => {
                Ok(Seat { worker, language: dropped.map(|own| own.0), source: None })
            }
            Err(unanswered) => Err(unanswered.into()),
        }
    }
}

impl Seat {
    async fn transcribe(&mut self, (source, page): Scan, file: &File) -> Result<String, Unanswered> {
        if self.source != Some(source) {
            self.source = None;
            let bytes = bytes_of(file).map_err(|error| Unanswered::Refused(error.cause().to_owned()))?;
            let request = Request::Pages(PageRequest::Open);
            self.worker.ask_within::<OpenedOriginal>(&request, &bytes, RECOGNITION_TIME_LIMIT).await?;
            self.source = Some(source);
        }
        let request = Request::Pages(PageRequest::Transcribe(page));
        Ok(self.worker.ask_within(&request, &[], RECOGNITION_TIME_LIMIT).await?.0)
    }
}
