//! The commands within another program: the same options, with inputs and results in memory.
//!
//! This is for the Python module alone, and no part of the public API.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use clap::{Args, FromArgMatches};
use serde_json::{Value, json};

use super::any_model::{self, ModelArgs};
pub use super::output::remove_cancelled;
use super::output::{Consent, Content, FolderContent, Guard, write_bytes, write_documents_under};
use super::predict::{ScoringArgs, scored_groups};
pub use super::progress::Listener;
use super::reading::{Embedding, ReadArgs};
pub use super::remedies::explain;
use super::selection::{ScoresArgs, SettingsArgs, no_scores};
pub use super::status_of;
use super::{account, eval, export, find, inputs, page, progress, rank, train};
use hare_core::analysis::entities::entities;
use hare_core::analysis::highlights::Highlights;
use hare_core::analysis::track::tracks;
use hare_core::corpus::offsets::TextIndex;
use hare_core::scores::Scores;
use hare_core::scores::collection::Collection;
use hare_core::scores::shards::Shards;
use hare_formats::input::file::File;
pub use hare_model::model::Model;
use hare_model::storage;
pub use hare_model::{Error as ModelError, Progress};

/// One command's arguments, and the inputs among them that are in memory.
pub struct Call {
    arguments: Vec<String>,
    embedding: Embedding,
    listener: Arc<dyn Listener>,
}

#[derive(Args)]
struct Predicting {
    #[arg(required = true)]
    corpus: Vec<PathBuf>,
    #[command(flatten)]
    scoring: ScoringArgs,
    #[command(flatten)]
    read: ReadArgs,
}

#[derive(Args)]
struct Gathering {
    #[arg(required = true)]
    scores: Vec<PathBuf>,
    #[command(flatten)]
    input: ScoresArgs,
}

#[derive(Args)]
struct Listing {
    #[arg(long)]
    set: Option<String>,
    #[command(flatten)]
    gathering: Gathering,
    #[command(flatten)]
    settings: SettingsArgs,
}

fn file_of(scores: &Scores, shards: Option<&Shards>) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    write_documents_under(&mut bytes, &scores.sets, shards, scores.documents.iter().map(Ok))?;
    Ok(bytes)
}

impl Call {
    /// `held` has the name and the bytes of each input in memory. All that this thread says goes to `listener`.
    pub fn new(arguments: Vec<String>, held: Vec<(String, Arc<[u8]>)>, listener: Arc<dyn Listener>) -> Self {
        progress::listen(listener.clone());
        let held = held.into_iter().map(|(name, bytes)| File::in_memory(&name, bytes)).collect();
        Self { arguments, embedding: Embedding { held, ..Embedding::default() }, listener }
    }

    fn parse<A: Args + FromArgMatches>(&self) -> Result<A> {
        let command = A::augment_args(clap::Command::new("hare").no_binary_name(true).disable_help_flag(true));
        let parsed = command.try_get_matches_from(&self.arguments).and_then(|matches| A::from_arg_matches(&matches));
        // What follows the cause is about the command line.
        parsed.map_err(|error| {
            anyhow!("{}", error.to_string().trim_start_matches("error: ").split("\n\n").next().unwrap_or(""))
        })
    }

    fn run<A: Args + FromArgMatches, T>(
        &self,
        read: fn(&mut A) -> &mut ReadArgs,
        work: impl FnOnce(&A) -> Result<T>,
    ) -> Result<T> {
        let mut args: A = self.parse()?;
        read(&mut args).embedding = Some(self.embedding.clone());
        read(&mut args).guard(None::<&Path>)?;
        let result = work(&args)?;
        account::close_for(read(&mut args))?;
        Ok(result)
    }

    /// With what `hare train --json` prints.
    pub fn train(&self) -> Result<(Model, Value)> {
        let train = |job: &train::Job| job.train(&job.recipe()?, &*self.listener);
        let trained = self.run(|job: &mut train::Job| &mut job.training.read, train)?;
        let summary = train::summary(&trained);
        Ok((storage::as_stored(trained.tagger)?.into(), summary))
    }

    pub fn load(&self) -> Result<Model> {
        match self.embedding.held.first() {
            Some(file) => Ok(Model::of_terms(any_model::term_list(file, None)?, file.title())),
            None => self.parse::<ModelArgs>()?.load(None, &*self.listener),
        }
    }

    /// A scores file, as are the results of [`Self::find`] and [`Self::gather`].
    pub fn predict(&self, model: &Model) -> Result<Vec<u8>> {
        self.run(
            |args: &mut Predicting| &mut args.read,
            |args| {
                let reading = args.read.reading();
                let documents = inputs::documents(inputs::sources(&args.corpus, &reading)?, &reading);
                let (scorer, set) = args.scoring.scorer(model)?;
                let mut scores = Scores { sets: vec![set], documents: Vec::new() };
                for group in scored_groups(&scorer, documents, &*self.listener) {
                    scores.documents.extend(group?);
                }
                progress::report(&reading.notices);
                file_of(&scores, None)
            },
        )
    }

    pub fn find(&self) -> Result<Vec<u8>> {
        self.run(|args: &mut find::Args| &mut args.read, |args| file_of(&find::find(args)?, None))
    }

    /// Every set of any files that hold scores or predictions.
    pub fn gather(&self) -> Result<Vec<u8>> {
        self.run(
            |args: &mut Gathering| &mut args.input.read,
            |args| {
                let (scores, shards) = args.input.load_shards(&args.scores, Collection::keeping_rival_sets_apart())?;
                ensure!(!scores.sets.is_empty(), no_scores(&args.scores[0]));
                file_of(&scores, shards.joined())
            },
        )
    }

    pub fn evaluate(&self) -> Result<Value> {
        self.run(|args: &mut eval::Args| &mut args.input.read, |args| Ok(json!(eval::assess(args)?.1)))
    }

    pub fn rank(&self) -> Result<Value> {
        self.run(|args: &mut rank::Args| &mut args.input.read, |args| Ok(json!(rank::ranking(args, false)?.table)))
    }

    pub fn entities(&self) -> Result<Value> {
        self.run(
            |args: &mut Listing| &mut args.gathering.input.read,
            |Listing { set, gathering, settings }| {
                let mut rows = Vec::new();
                gathering.input.stream(
                    &gathering.scores,
                    set.as_deref(),
                    settings,
                    |set, settings, scored, annotation| {
                        let document = &scored.document;
                        let text = TextIndex::new(&document.text);
                        let tracks = tracks(document, annotation, set, &settings.preparation);
                        for entity in entities(Highlights { annotation, tracks: &tracks, settings }, set) {
                            rows.push(json!({
                                "id": document.id,
                                "start": entity.range.start,
                                "end": entity.range.end,
                                "label": entity.label,
                                "score": entity.score,
                                "text": (!scored.text_withheld).then(|| text.slice(entity.range)),
                            }));
                        }
                        Ok(())
                    },
                )?;
                Ok(rows.into())
            },
        )
    }

    pub fn export(&self) -> Result<()> {
        self.run(|args: &mut export::Args| &mut args.input.read, export::run)
    }

    /// The viewer as one file, with the scores in it.
    pub fn page(&self) -> Result<String> {
        let load = |args: &Gathering| args.input.load(&args.scores, Collection::keeping_rival_sets_apart());
        let scores = self.run(|args: &mut Gathering| &mut args.input.read, load)?;
        page::single_file(&page::Load { data: Some(page::gzipped(&scores)?), finder: None })
    }

    fn guard(&self) -> Result<Guard> {
        Ok(Guard::without_inputs(self.parse::<Consent>()?))
    }

    pub fn save_scores(&self, scores: &[u8], path: &PathBuf) -> Result<()> {
        self.guard()?.file(path, Content::Scores)?;
        write_bytes(path, scores)
    }

    pub fn save_model(&self, model: &Model, folder: &Path) -> Result<()> {
        let tagger = model.tagger().ok_or_else(|| anyhow!("only a model that HARE trained can be saved"))?;
        self.guard()?.folder(folder, FolderContent::Model)?;
        train::save(tagger.clone(), folder)
    }

    pub fn export_model(&self, model: &Model, path: &PathBuf, with_examples: bool) -> Result<()> {
        self.guard()?.file(path, Content::Viewer)?;
        let inside = page::Load { data: None, finder: Some(export::finder(model, with_examples)?) };
        write_bytes(path, page::single_file(&inside)?.as_bytes())
    }
}
