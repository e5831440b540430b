//! Trains a tagger, and saves it.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use hare_model::distilling::{self, Tuition};
use hare_model::model::Model;
use hare_model::recipe::{Preset, Recipe};
use hare_model::tagger::Tagger;
use hare_model::training::{Trained, gold_labels, train_on_split};
use hare_model::{Error, Progress, storage};

use crate::api::support::model_errors::suggesting_dev;
use crate::api::support::output::{Consent, FolderContent, Guard};
use crate::api::support::recipe::TrainingArgs;
use crate::api::support::{inputs, model_folder, progress};

/// What to train, wherever the model goes.
#[derive(clap::Args)]
pub struct TrainOptions {
    /// Documents for early stopping and for choosing settings [default: hold some out]
    #[arg(long, value_name = "CORPUS")]
    pub dev: Vec<PathBuf>,
    /// Text for the distilled preset's teacher to score. Any labels in it are ignored
    #[arg(long, value_name = "CORPUS")]
    pub unlabelled: Vec<PathBuf>,
    /// Store the training spans' text in the model, for `hare predict --explain --examples`
    #[arg(long)]
    pub keep_examples: bool,
    #[command(flatten)]
    pub training: TrainingArgs,
}

impl TrainOptions {
    pub fn recipe(&self) -> Result<Recipe> {
        let mut request = self.training.request();
        if !self.unlabelled.is_empty() {
            let preset = *request.preset.get_or_insert(Preset::Distilled);
            ensure!(
                preset == Preset::Distilled,
                "--unlabelled is for --preset distilled, and {preset} has no use for it"
            );
        }
        let [variant] = &request.variants()?[..] else {
            bail!("train takes one kind of features; cv and tune take several")
        };
        let recipe = request.recipe(variant, &self.training.overrides.values())?;
        ensure!(recipe.teacher.is_none() || !self.unlabelled.is_empty(), Error::NoUnlabelled);
        Ok(Recipe { keep_examples: self.keep_examples, ..recipe })
    }

    pub fn guard(&self) -> Result<Guard> {
        self.training.guard(&[&self.dev[..], &self.unlabelled].concat())
    }

    pub fn train(&self, recipe: &Recipe, progress: &dyn Progress) -> Result<Trained> {
        let training = &self.training;
        training.warn_of_unused(std::slice::from_ref(recipe), &self.dev);
        let data = training.read_data(&self.dev)?;
        let recipe = &data.suiting.applied_to(recipe);
        let corpus = data.corpus();
        // A fault in a corpus is told before an encoder is downloaded.
        let labels = gold_labels(recipe, &corpus.documents)?;
        let split = corpus.split(recipe).map_err(suggesting_dev)?;
        let trained = if let Some(teacher) = &recipe.teacher {
            let documents = inputs::corpus(&self.unlabelled, &training.read.reading())?;
            let unlabelled = distilling::usable(&documents, &split, corpus.column().as_deref())?;
            let left_out = documents.len() - unlabelled.len();
            if left_out > 0 {
                progress::warn(format_args!(
                    "unlabelled documents left out as empty, labelled, or of a group in dev: {left_out}"
                ));
            }
            let tuition =
                Tuition { features: training.features(teacher, progress)?, unlabelled, cache: training.cache()? };
            distilling::distil(recipe, tuition, &labels, &split, progress)
        } else {
            train_on_split(recipe, training.features(recipe, progress)?, &labels, &split, progress)
        };
        let mut trained = trained.map_err(suggesting_dev)?;
        trained.tagger.set.provenance.extend(training.provenance.clone());
        Ok(trained)
    }
}

/// The model, with its [`summary`].
pub fn train_in_memory(options: &TrainOptions, progress: &dyn Progress) -> Result<(Model, serde_json::Value)> {
    let trained = options.train(&options.recipe()?, progress)?;
    let summary = summary(&trained);
    Ok((trained.tagger.into(), summary))
}

pub fn save_model(model: &Model, folder: &Path, consent: Consent) -> Result<()> {
    let tagger = model.tagger().ok_or_else(|| anyhow!("only a model that HARE trained can be saved"))?;
    Guard::without_inputs(consent).folder(folder, FolderContent::Model)?;
    save(tagger.clone(), folder)
}

/// The model takes its folder's name.
pub fn save(mut tagger: Tagger, folder: &Path) -> Result<()> {
    if let Some(name) = std::path::absolute(folder)?.file_name() {
        tagger.set.name = name.display().to_string();
    }
    model_folder::save(folder, &storage::to_bytes(&tagger)?)?;
    if !tagger.examples.is_empty() {
        let spans = tagger.examples.len();
        progress::warn(format_args!("the model holds {spans} spans of its training text, word for word"));
    }
    Ok(())
}

pub fn summary(trained: &Trained) -> serde_json::Value {
    serde_json::json!({
        "training_documents": trained.training_documents,
        "dev_documents": trained.dev_documents,
        "beta": trained.tagger.recipe.beta,
        "dev_f": trained.dev_figure,
        "recommended": trained.tagger.set.recommended,
    })
}
