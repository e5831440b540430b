//! The one place where files become documents and sets.

use leptos::prelude::*;

use super::batch::Batch;
use super::choice::Question;
use super::contents::Contents;
use super::finder::Finder;
use super::originals;
use crate::web::browser::mark;
use crate::web::job::Pace;
use crate::web::review::{MarksFile, OriginalFiles, Review, VectorLines};
use crate::web::state::{Loading, Opened};
use hare_core::kd::sentences;
use hare_core::report::wording::grouped;
use hare_core::scores::Scores;
use hare_core::scores::collection::Collection;
use hare_core::scores::{gold_corpus, gold_set, misses};
use hare_formats::ReadOptions;
use hare_formats::input::error::ReadError;
use hare_formats::input::remedy::Remedy;
use hare_formats::input::source;
use hare_formats::input::subjects::Subjects;
use hare_formats::kd::{bundle, opened};
use hare_formats::stored::{marks, project};

/// How many documents are read between two reports of progress.
const REPORT_EVERY: usize = 64;

/// A reader's question about one of the batches.
#[derive(Clone)]
pub struct Doubt {
    pub question: Question,
    pub batch: usize,
    /// It starts with the path of the file that raised the question.
    pub place: String,
}

impl Doubt {
    fn new(remedy: Option<&Remedy>, batch: usize, place: &str) -> Option<Self> {
        Some(Self { question: Question::about(remedy?)?, batch, place: place.to_owned() })
    }
}

/// A notice or a refusal, with what the user could do about it.
#[derive(Clone)]
pub struct Remark {
    pub text: String,
    /// The text without its examples, whose names change as the pile grows.
    pub gist: String,
    pub doubt: Option<Doubt>,
}

impl From<String> for Remark {
    fn from(text: String) -> Self {
        Self { gist: text.clone(), text, doubt: None }
    }
}

/// Why nothing was opened.
pub enum Stopped {
    /// Something else was opened meanwhile.
    Superseded,
    /// The files were marks, which have joined the review, or a model with no documents to score yet.
    NothingToOpen,
    /// No file can be opened until its scans are recognised.
    AwaitingScans,
    Failed(Remark),
}

impl From<String> for Stopped {
    fn from(text: String) -> Self {
        Self::Failed(text.into())
    }
}

impl From<ReadError> for Stopped {
    fn from(error: ReadError) -> Self {
        error.to_string().into()
    }
}

pub struct BatchReader<'a> {
    pub progress: RwSignal<Option<Loading>>,
    pub pace: &'a mut Pace,
    pub finder: Option<Finder>,
    /// What could not be kept as it was.
    pub remarks: Vec<Remark>,
    pub contents: Contents,
    pub review: Review,
    /// Each project's events.
    pub projects: Vec<MarksFile>,
    /// The files that the projects hold.
    pub kept_originals: OriginalFiles,
}

impl BatchReader<'_> {
    pub async fn read(&mut self, batches: &[Batch]) -> Result<Opened, Stopped> {
        mark("open-start");
        if let Some(opened) = self.read_kd(batches)? {
            return Ok(opened);
        }
        let mut scores = self.gather(batches).await?;
        let kept = self.review.keep_marked_texts(&mut scores, self.pace).await.ok_or(Stopped::Superseded)?;
        if kept > 0 {
            let what = "documents that are shown as an earlier HARE read them, since their marks are on that text";
            self.remarks.push(format!("{what}: {}", grouped(kept)).into());
        }
        if let Some(finder) = &self.finder {
            self.remarks.extend(finder.score(&mut scores, self.progress, self.pace).await?);
        }
        if !scores.sets.is_empty() || scores.documents.iter().all(|scored| scored.document.gold.is_none()) {
            return Ok(Opened::new(scores, None));
        }
        let each = scores.documents.iter().map(|scored| gold_set::stand_in(&scored.document));
        let documents = self.pace.collect(each).await.ok_or(Stopped::Superseded)?;
        Ok(Opened::new(scores, None).with_gold_set(Scores { sets: vec![gold_set::info()], documents }))
    }

    /// `None` if the batches hold none of eHealth-KD's files.
    fn read_kd(&mut self, batches: &[Batch]) -> Result<Option<Opened>, Stopped> {
        let options = ReadOptions::default();
        let folders: Vec<_> = batches.iter().map(Batch::with_folder).collect();
        let Some(read) = opened::bundles(&folders, &options.notices) else { return Ok(None) };
        if let Some(other) = batches.iter().find(|batch| !batch.files.iter().any(bundle::is_task_file)) {
            let name = other.name();
            return Err(
                format!("eHealth-KD's files cannot be open together with {name}. Open them on their own.").into()
            );
        }
        let bundles = read.map_err(|error| error.to_string())?;
        self.remarks.extend(options.notices.take().into_iter().map(Remark::from));
        Ok(Some(Opened::new(sentences::all_as_scores(&bundles), Some(bundles))))
    }

    async fn gather(&mut self, batches: &[Batch]) -> Result<Scores, Stopped> {
        let shared = ReadOptions::default();
        let mut collection = Collection::keeping_rival_sets_apart().renaming_namesakes();
        // For each batch, its documents that came without scores.
        let mut corpora = Vec::new();
        for (index, batch) in batches.iter().enumerate() {
            self.read_projects(batch).await?;
            let predicted_about = batch.is_predicted.then(|| Subjects::of(collection.documents()).into());
            let listed_folder = batch.folder.clone().filter(|_| batches.iter().any(|own| own.folder != batch.folder));
            let options = ReadOptions { predicted_about, listed_folder, ..batch.options(&shared) };
            let before = collection.records();
            let gathered = self.gather_batch(batch, &options, &mut collection).await.ok_or(Stopped::Superseded)?;
            self.contents.add(batch, &options);
            let is_empty = collection.records() == before;
            let doubt = gathered.as_ref().err().and_then(|error| Doubt::new(error.remedy(), index, error.file()));
            if is_empty && doubt.is_none() && !batch.pages_to_come().is_empty() {
                corpora.push(collection.take_corpus_documents());
                continue;
            }
            if let Err(error) = gathered {
                return Err(Stopped::Failed(Remark { doubt, ..error.to_string().into() }));
            }
            if is_empty {
                return Err(format!("{} holds no documents.", batch.name()).into());
            }
            // The account tells of skipped files.
            let notices = options.notices.take_with_remedies().into_iter();
            for notice in notices.filter(|notice| notice.remedy != Some(Remedy::SeeAccount)) {
                let doubt = Doubt::new(notice.remedy.as_ref(), index, notice.places.first().map_or("", String::as_str));
                let gist = format!("{}: {} in {}", notice.what, notice.count, batch.name());
                self.remarks.push(Remark { text: notice.to_string(), gist, doubt });
            }
            corpora.push(collection.take_corpus_documents());
        }
        if collection.records() == 0 {
            return Err(Stopped::AwaitingScans);
        }
        let shards = std::mem::take(&mut collection.shards);
        let records = collection.records();
        let mut scores = collection.finish();
        self.contents.repeated = records - scores.documents.len();
        let mut is_gold_given = false;
        for (batch, documents) in batches.iter().zip(corpora) {
            let has_gold = gold_corpus::check_joined(&scores, &documents);
            is_gold_given |= has_gold.map_err(|error| format!("{}: {error}.", batch.name()))?;
        }
        let unscored = misses::count(&mut scores, &shards, is_gold_given);
        self.remarks.extend(unscored.iter().map(|unscored| Remark::from(unscored.to_string())));
        Ok(scores)
    }

    /// In a folder, a damaged project is skipped as any bad file is.
    async fn read_projects(&mut self, batch: &Batch) -> Result<(), Stopped> {
        for file in batch.all_files().into_iter().filter(|file| project::is_project(file)) {
            match project::read_start(file) {
                Ok((files, events)) => {
                    self.contents.add_project(batch.full_path(&file.path), files);
                    self.projects.push((file.name.clone(), marks::of_lines(&events).into(), true));
                    self.contents.vectors.extend(VectorLines::of_project(file).await);
                    self.kept_originals
                        .extend(originals::in_project(file, self.pace).await.ok_or(Stopped::Superseded)?);
                }
                Err(error) if batch.folder.is_none() => return Err(error.into()),
                Err(_) => {}
            }
        }
        Ok(())
    }

    /// `None` once something else was opened.
    async fn gather_batch(
        &mut self,
        batch: &Batch,
        options: &ReadOptions,
        collection: &mut Collection,
    ) -> Option<Result<(), ReadError>> {
        let sources = match source::plan(batch.files.clone(), batch.folder.as_deref(), options) {
            Ok(sources) => sources,
            Err(error) => return Some(Err(error)),
        };
        for (count, step) in source::gather(sources, options, collection).enumerate() {
            if step.is_err() {
                return Some(step);
            }
            self.pace.yield_if_due().await?;
            if count % REPORT_EVERY == 0 {
                let what = format!("Reading: {} documents", grouped(count));
                self.progress.set(Some(Loading { what, done: None }));
            }
        }
        Some(Ok(()))
    }
}
