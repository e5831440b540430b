//! Has the worker read what the page cannot: PDF, Office files, zips and legacy encodings.

use std::io::Read;

use leptos::prelude::*;

use super::batch::Batch;
use super::read::Stopped;
use super::recogniser::{Recogniser, ScannedFile};
use crate::web::job::Pace;
use crate::web::review::{KeptTexts, OriginalFile, RememberedChoices};
use crate::web::state::Loading;
use crate::web::worker::{Unanswered, Worker};
use hare_core::report::wording::{counted, grouped};
use hare_documents::containers::check_allowance;
use hare_documents::extracted::Extracted;
use hare_documents::input::file::Prepared;
use hare_documents::input::need::Need;
use hare_documents::limits::{MAX_PART_BYTES, time_limit};
use hare_documents::preparing::{Delivery, Order, with_stored};
use hare_documents::refusal::Refusal;
use hare_formats::ReadOptions;
use hare_formats::input::error::ReadError;
use hare_formats::input::file::File;
use hare_formats::input::plan::is_hidden;
use hare_worker::{Fulfilled, Request, Transcribed};

pub struct Preparer<'a> {
    pub progress: RwSignal<Option<Loading>>,
    pub pace: &'a mut Pace,
    pub kept: KeptTexts,
    pub recogniser: Recogniser,
    /// It is started when first needed, and again after a file has brought it down.
    pub worker: Option<Worker>,
    pub answers: RememberedChoices,
    /// The files that were read as on an earlier visit.
    pub recalled: Vec<String>,
}

pub fn bytes_of(file: &File) -> Result<Vec<u8>, ReadError> {
    let mut bytes = Vec::new();
    let read = file.unprepared().bytes()?.take(MAX_PART_BYTES + 1).read_to_end(&mut bytes);
    match read.map_err(|error| file.failure(&error))? as u64 {
        0..=MAX_PART_BYTES => Ok(bytes),
        _ => Err(file.whole().error(Refusal::TooLarge)),
    }
}

impl Preparer<'_> {
    /// What an earlier reading has prepared in the same way is left as it is.
    pub async fn prepare(&mut self, batch: &mut Batch) -> Result<(), Stopped> {
        let options = batch.options(&ReadOptions::default());
        let mut files = std::mem::take(&mut batch.files);
        let mut waiting: Vec<&mut File> = files.iter_mut().rev().collect();
        let mut done = 0;
        batch.scanned.clear();
        batch.holds_scans_back = !self.recogniser.is_stopped.get_untracked();
        while let Some(file) = waiting.pop() {
            if batch.recall(file, &self.answers) {
                self.recalled.push(file.name.clone());
            }
            file.choices = batch.choices_for(file);
            let need = Need::of(file, &options.for_file(file).for_documents());
            match need.filter(|_| batch.folder.is_none() || !is_hidden(file)) {
                None => *file = file.unprepared(),
                Some(need) if file.prepared_for.as_ref() == Some(&need) => {}
                Some(need) => {
                    self.report(file, done, done + 1 + waiting.len());
                    self.prepare_file(file, need, batch).await?;
                }
            }
            if let Some(Prepared::Read(contents)) = &mut file.prepared {
                waiting.extend(contents.embedded.iter_mut().rev());
            }
            done += 1;
            self.pace.yield_if_due().await.ok_or(Stopped::Superseded)?;
        }
        batch.files = files;
        Ok(())
    }

    fn report(&self, file: &File, done: usize, count: usize) {
        let what = format!("Reading file {} of {}: {}", grouped(done + 1), grouped(count), file.name);
        self.progress.set(Some(Loading { what, done: Some(done as f64 / count as f64) }));
    }

    async fn prepare_file(&mut self, file: &mut File, need: Need, batch: &mut Batch) -> Result<(), Stopped> {
        let bytes = check_allowance(file).and_then(|()| bytes_of(file));
        let fulfilled = match &bytes {
            Ok(bytes) => self.fulfil(file, &need, bytes).await?,
            Err(error) => Err(error.clone()),
        };
        let (delivery, unrecognised) = fulfilled.unwrap_or_else(|error| (Err(error), Vec::new()));
        file.take_prepared(need, delivery);
        if let Some(Extracted::Prose(prose)) = file.extracted().map(AsRef::as_ref) {
            let original = OriginalFile { file: file.unprepared(), size: bytes.map_or(0, |bytes| bytes.len() as u64) };
            batch.originals.extend(prose.fingerprint.map(|fingerprint| (fingerprint, original)));
        }
        if let Some(source) = file.source_key.filter(|_| !unrecognised.is_empty() && Recogniser::is_carried()) {
            if batch.holds_scans_back {
                let cause = format!("it waits for {} to be recognised", counted(unrecognised.len(), "scanned page"));
                file.prepared = Some(Prepared::Failed(file.whole().error(cause)));
            }
            // So the next reading prepares it again.
            file.prepared_for = None;
            batch.scanned.push(ScannedFile { file: file.unprepared(), source, pages: unrecognised });
        }
        Ok(())
    }

    /// With the pages that are yet to be recognised. The inner errors cost only this file.
    async fn fulfil(
        &mut self,
        file: &mut File,
        need: &Need,
        bytes: &[u8],
    ) -> Result<Result<(Delivery, Vec<u32>), ReadError>, Stopped> {
        let mut transcribed = Vec::new();
        loop {
            let is_first = transcribed.is_empty();
            let (Fulfilled { made, key, unrecognised }, attached) =
                match self.ask(file, need, transcribed, bytes).await? {
                    Ok(reply) => reply,
                    Err(refusal) => return Ok(Err(file.whole().error(refusal))),
                };
            file.source_key = Some(key);
            let delivery = made.map(|made| (made, attached));
            if let Some(stored) = self.kept.find(key).await {
                return Ok(Ok((with_stored(delivery, stored), Vec::new())));
            }
            transcribed = if is_first { self.recogniser.find(key, &unrecognised).await } else { Vec::new() };
            if transcribed.is_empty() {
                return Ok(Ok((delivery, unrecognised)));
            }
        }
    }

    async fn ask(
        &mut self,
        file: &File,
        need: &Need,
        transcribed: Vec<Transcribed>,
        bytes: &[u8],
    ) -> Result<Result<(Fulfilled, Vec<u8>), Refusal>, Stopped> {
        let worker = match self.worker.take() {
            Some(worker) => worker,
            None => Worker::start().await.map_err(|cause| format!("{} cannot be read: {cause}.", file.name))?,
        };
        let order = Order { need: need.clone(), name: file.name.clone(), path: file.path.clone() };
        let limit = time_limit(bytes.len());
        let reply = worker.ask_within(&Request::Prepare(order, transcribed), bytes, limit).await;
        self.worker = reply.is_ok().then_some(worker);
        Ok(reply.map_err(|unanswered| match unanswered {
            Unanswered::Late => Refusal::TimedOut(limit),
            _ => Refusal::Crashed,
        }))
    }
}
