//! Has the worker read what the page cannot: PDF, Office files, zips and legacy encodings.

use std::io::Read;

use leptos::prelude::*;

use super::batch::Batch;
use super::read::Stopped;
use crate::web::job::Pace;
use crate::web::review::{KeptTexts, RememberedChoices};
use crate::web::state::Loading;
use crate::web::worker::{Unanswered, Worker};
use hare_core::report::wording::grouped;
use hare_documents::containers::check_allowance;
use hare_documents::input::file::Prepared;
use hare_documents::input::need::Need;
use hare_documents::limits::{MAX_PART_BYTES, time_limit};
use hare_documents::preparing::{Delivery, Order, with_stored};
use hare_documents::refusal::Refusal;
use hare_formats::ReadOptions;
use hare_formats::input::error::ReadError;
use hare_formats::input::file::File;
use hare_formats::input::plan::is_hidden;
use hare_worker::{Fulfilled, Request};

pub struct Preparer<'a> {
    pub progress: RwSignal<Option<Loading>>,
    pub pace: &'a mut Pace,
    pub kept: KeptTexts,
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
                    let answer = self.fulfil(file, &need).await?;
                    file.take_prepared(need, answer);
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

    /// The inner error costs only this file.
    async fn fulfil(&mut self, file: &mut File, need: &Need) -> Result<Delivery, Stopped> {
        let bytes = match check_allowance(file).and_then(|()| bytes_of(file)) {
            Ok(bytes) => bytes,
            Err(error) => return Ok(Err(error)),
        };
        let worker = match self.worker.take() {
            Some(worker) => worker,
            None => Worker::start().await.map_err(|cause| format!("{} cannot be read: {cause}.", file.name))?,
        };
        let request = Request::Prepare(Order { need: need.clone(), name: file.name.clone(), path: file.path.clone() });
        let limit = time_limit(bytes.len());
        let (Fulfilled { made, key }, attached) = match worker.ask_within(&request, &bytes, limit).await {
            Ok(reply) => reply,
            Err(Unanswered::Late) => return Ok(Err(file.whole().error(Refusal::TimedOut(limit)))),
            Err(_) => return Ok(Err(file.whole().error(Refusal::Crashed))),
        };
        self.worker = Some(worker);
        file.source_key = Some(key);
        let delivery = made.map(|made| (made, attached));
        match self.kept.find(key).await {
            Some(stored) => Ok(with_stored(delivery, stored)),
            None => Ok(delivery),
        }
    }
}
