//! A model in the page, which scores whatever documents are opened. It runs in the worker.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use leptos::prelude::*;

use super::batch::{Batch, take_out};
use super::preparing::bytes_of;
use super::read::{Remark, Stopped};
use crate::web::browser::{built_in_address, mark};
use crate::web::job::Pace;
use crate::web::state::Loading;
use crate::web::worker::Worker;
use hare_core::corpus::Document;
use hare_core::ids::Digest;
use hare_core::report::wording::grouped;
use hare_core::scores::set::SetInfo;
use hare_core::scores::stored::StoredDocument;
use hare_core::scores::{Annotation, Scores};
use hare_formats::input::file::File;
use hare_formats::terms;
use hare_worker::{ModelFiles, OpenedModel, Request, Untagged};

const BUILT_IN: &str = "hare-model.gz";
const DESCRIPTION: &str = "model.json";
const WEIGHTS: &str = "weights.safetensors";
/// Text sent at a time: enough for wide batches, and little enough for Cancel to be quick.
const GROUP_BYTES: usize = 150_000;
const NOT_A_MODEL: &str =
    "That is not a model. Choose the folder that holds model.json and weights.safetensors, or a list of terms.";
const CHECKPOINT: &str = "That checkpoint needs its encoder, which cannot run in a page. \
    Score the documents with `hare predict`, and open the scores here.";

#[derive(Clone)]
pub struct Finder {
    pub name: String,
    /// Its labels, in a few words.
    pub finds: String,
    files: ModelFiles,
    /// `None` for the page's own model, which is fetched when it is first needed.
    bytes: Option<Arc<[u8]>>,
    /// So that adding a file, or going on after Cancel, scores nothing twice.
    known: Arc<Mutex<HashMap<Digest, Annotation>>>,
}

fn key(document: &Document) -> Digest {
    match &document.given_tokens {
        Some(tokens) => Digest::of(format!("{tokens:?}{}", document.text)),
        None => Digest::of(&document.text),
    }
}

impl Finder {
    fn new(name: String, files: ModelFiles, bytes: Option<Vec<u8>>) -> Self {
        Self { name, finds: String::new(), files, bytes: bytes.map(Arc::from), known: Arc::default() }
    }

    pub fn built_in() -> Option<Self> {
        let finds = built_in_address("model-finds").unwrap_or_default();
        Some(Self { finds, ..Self::new(built_in_address("model-name")?, ModelFiles::Packed, None) })
    }

    pub fn is_built_in(&self) -> bool {
        self.bytes.is_none()
    }

    /// Takes a model's folder, or its two files, out of what was picked.
    pub fn take_from(batches: &mut Vec<Batch>) -> Result<Option<Self>, Stopped> {
        let is_own = |file: &File| file.name == DESCRIPTION || file.name == WEIGHTS;
        let folder = batches
            .iter()
            .position(|batch| batch.folder.is_some() && batch.files.iter().any(|file| file.name == WEIGHTS));
        let has_loose_weights = batches.iter().flat_map(|batch| &batch.files).any(|file| file.name == WEIGHTS);
        let (name, files) = match folder.map(|at| batches.remove(at)) {
            Some(batch) => (batch.name(), batch.files),
            None if has_loose_weights => (DESCRIPTION.to_owned(), take_out(batches, is_own)),
            None => return Ok(None),
        };
        let read = |name: &str| files.iter().find(|file| file.name == name).map(bytes_of).transpose();
        let Some((description, weights)) = read(DESCRIPTION)?.zip(read(WEIGHTS)?) else {
            return Err(format!("A model is two files. Choose {DESCRIPTION} together with {WEIGHTS}.").into());
        };
        let description = String::from_utf8_lossy(&description).into_owned();
        Ok(Some(Self::new(name, ModelFiles::Folder { description }, Some(weights))))
    }

    /// What was picked as a model, which may also be a list of terms.
    pub fn of_picked(mut batches: Vec<Batch>) -> Result<Self, Stopped> {
        if let Some(finder) = Self::take_from(&mut batches)? {
            return Ok(finder);
        }
        let files: Vec<&File> = batches.iter().flat_map(|batch| &batch.files).collect();
        match files[..] {
            [file] if terms::is_named_as_list(file) => Ok(Self::new(
                file.title().to_owned(),
                ModelFiles::Terms { name: file.name.clone() },
                Some(bytes_of(file)?),
            )),
            _ if files.iter().any(|file| file.name == "config.json") => Err(CHECKPOINT.to_owned().into()),
            _ => Err(NOT_A_MODEL.to_owned().into()),
        }
    }

    /// Checks that it can be used, and learns what it calls itself.
    pub async fn try_out(&mut self) -> Result<(), String> {
        let (_, OpenedModel { set, .. }) = self.start().await?;
        self.finds = set.topics();
        self.name = set.name;
        Ok(())
    }

    /// A worker that holds the model.
    async fn start(&self) -> Result<(Worker, OpenedModel), String> {
        let failure = |cause: String| format!("The model {} cannot be used: {cause}.", self.name);
        let worker = Worker::start().await.map_err(failure)?;
        let request = Request::OpenModel(self.files.clone());
        let opened = match &self.bytes {
            Some(bytes) => worker.ask_with(&request, bytes).await,
            None => worker.ask_with_part(&request, BUILT_IN).await,
        };
        Ok((worker, opened.map_err(failure)?))
    }

    /// Gives `scores` this model's set, before any others, unless it has no text to score.
    pub async fn score(
        &self,
        scores: &mut Scores,
        progress: RwSignal<Option<Loading>>,
        pace: &mut Pace,
    ) -> Result<Vec<Remark>, Stopped> {
        if scores.documents.iter().any(|scored| scored.text_withheld) {
            return Ok(vec![
                format!("These scores came without their text, so {} cannot score them", self.name).into(),
            ]);
        }
        progress.set(Some(Loading { what: "Loading the model".to_owned(), done: None }));
        let (worker, OpenedModel { mut set, mut notices }) = self.start().await?;
        let keys = pace
            .collect(scores.documents.iter().map(|scored| key(&scored.document)))
            .await
            .ok_or(Stopped::Superseded)?;
        let documents = scores.documents.iter().map(|scored| &scored.document);
        let mut waiting: Vec<(Digest, &Document)> = keys.iter().copied().zip(documents).collect();
        waiting.retain(|(key, _)| !self.known().contains_key(key));
        let all_bytes: usize = waiting.iter().map(|(_, document)| document.text.len()).sum();
        let mut done_bytes = 0;
        let mut rest = &waiting[..];
        mark("tag-start");
        while !rest.is_empty() {
            pace.yield_if_due().await.filter(|()| !pace.is_stale()).ok_or(Stopped::Superseded)?;
            let what = format!("Scoring: {} of {} documents", grouped(keys.len() - rest.len()), grouped(keys.len()));
            progress.set(Some(Loading { what, done: Some(done_bytes as f64 / all_bytes.max(1) as f64) }));
            let goal = done_bytes + GROUP_BYTES;
            let fills_group = |(_, document): &(Digest, &Document)| {
                done_bytes += document.text.len();
                done_bytes >= goal
            };
            let group;
            (group, rest) = rest.split_at(rest.iter().position(fills_group).map_or(rest.len(), |last| last + 1));
            self.tag(&worker, &set, group)
                .await
                .map_err(|cause| format!("The documents could not be scored: {cause}."))?;
        }
        mark("tag-end");

        while scores.set_named(&set.name).is_some() {
            set.name += " (again)";
        }
        scores.sets.insert(0, set);
        let known = self.known();
        for (scored, key) in scores.documents.iter_mut().zip(keys) {
            scored.annotations.insert(0, known.get(&key).cloned());
        }
        let mut annotations = scores.documents.iter().filter_map(|scored| scored.annotation(0));
        if matches!(self.files, ModelFiles::Terms { .. }) && annotations.all(|own| own.entities.is_empty()) {
            notices.push(format!(
                "No term of {} is in these documents. Terms match as whole words, one to a line",
                self.name
            ));
        }
        Ok(notices.into_iter().map(Remark::from).collect())
    }

    fn known(&self) -> std::sync::MutexGuard<'_, HashMap<Digest, Annotation>> {
        self.known.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
    }

    async fn tag(&self, worker: &Worker, set: &SetInfo, group: &[(Digest, &Document)]) -> Result<(), String> {
        let untagged = |(_, document): &(Digest, &Document)| Untagged {
            text: document.text.clone(),
            tokens: document.given_tokens.clone(),
        };
        let lines: Vec<String> = worker.ask(&Request::Tag(group.iter().map(untagged).collect())).await?;
        for (&(key, _), line) in group.iter().zip(lines) {
            let stored: StoredDocument = serde_json::from_str(&line).map_err(|error| error.to_string())?;
            let scored = stored.check(std::slice::from_ref(set)).map_err(|error| error.to_string())?;
            self.known().extend(scored.annotations.into_iter().flatten().map(|annotation| (key, annotation)));
        }
        Ok(())
    }
}
