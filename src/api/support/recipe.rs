//! The training options that `train`, `cv` and `tune` share.

use std::path::PathBuf;

use anyhow::Result;

use super::inputs::{self, ReadArgs};
use super::output::Guard;
use super::training_data::TrainingData;
use super::{key_and_value, keyword, limits, progress, within};
use hare_core::corpus::tokens::Breaks;
use hare_core::scores::set::Mode;
use hare_model::features::Features;
use hare_model::pretrained::cache::Cache;
use hare_model::recipe::{Preset, Recipe};
use hare_model::request::{Overrides, Request};
use hare_model::spec::{Kind, Precision};
use hare_model::{Progress, pretrained};

const CACHE_GIGABYTES: f64 = 10.0;

#[derive(clap::Args)]
pub struct TrainingArgs {
    /// Labelled documents, in any format that HARE reads
    #[arg(required = true)]
    pub corpus: Vec<PathBuf>,
    /// paper: the paper's tagger. fast: a sequence model that downloads nothing. best: the same over an
    /// encoder. distilled: fast, taught by best on --unlabelled text [default: fast; paper with --features or --vectors; best with --encoder]
    #[arg(long, ignore_case = true, value_parser = keyword::<Preset>())]
    pub preset: Option<Preset>,
    /// cv and tune take several
    #[arg(long, value_delimiter = ',', ignore_case = true, value_parser = keyword::<Kind>())]
    pub features: Vec<Kind>,
    /// A Hugging Face name, as NAME or NAME@REVISION, or a folder [default: sentence-transformers/all-MiniLM-L6-v2;
    /// google-bert/bert-base-uncased for distilled]
    #[arg(long, value_name = "HUB_NAME|DIR")]
    pub encoder: Vec<String>,
    /// word2vec, GloVe or fastText vectors [default: learn them from the corpus]
    #[arg(long, value_name = "FILE")]
    pub vectors: Vec<String>,
    /// The gold labels to learn [default: all]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub labels: Vec<String>,
    /// binary: one score for all labels. multilabel: one each. multiclass: one each, and they compete
    /// [default: multilabel for labels that were reviewed apart, else binary]
    #[arg(long, ignore_case = true, value_parser = keyword::<Mode>())]
    pub mode: Option<Mode>,
    /// What context and segments never cross [default: paragraph for hard-wrapped text, else line]
    #[arg(long, ignore_case = true, value_parser = keyword::<Breaks>())]
    pub breaks: Option<Breaks>,
    /// Keep documents with the same value in this column on one side of a split; '' for none [default: the
    /// patient's, if there is one]
    #[arg(long, value_name = "COLUMN")]
    pub group_by: Option<String>,
    /// A fact to record in the set's provenance, which the page lists
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value)]
    pub provenance: Vec<(String, String)>,
    /// The most that the feature cache keeps between runs, in gigabytes [default: 10]
    #[arg(long, value_name = "GB", value_parser = within(limits::CACHE_LIMIT))]
    pub cache_limit: Option<f64>,
    #[command(flatten)]
    pub overrides: OverrideArgs,
    #[command(flatten)]
    pub read: ReadArgs,
}

#[derive(Clone, clap::Parser)]
#[command(next_help_heading = "Training (defaults in brackets: paper / fast and best)", about = None, long_about = None)]
pub struct OverrideArgs {
    /// The same seed gives the same model on the same processor [1]
    #[arg(long)]
    pub seed: Option<u64>,
    /// Layer sizes, as 300,100 or 300x3 [300x3 / 96 and 128]
    #[arg(long, value_name = "SIZES", value_parser = sizes)]
    pub hidden: Option<Sizes>,
    /// [0.6 / 0.4]
    #[arg(long, value_parser = within(limits::DROPOUT))]
    pub dropout: Option<f32>,
    /// Irrelevant tokens drawn per relevant one each epoch, for paper [0.75]
    #[arg(long, value_parser = within(limits::NEGATIVE_RATIO))]
    pub negative_ratio: Option<f64>,
    /// The share of relevant tokens drawn each epoch, for paper [1]
    #[arg(long, value_parser = within(limits::POSITIVE_FRACTION))]
    pub positive_fraction: Option<f64>,
    /// The weight of a relevant token against an irrelevant one [2 / 1]
    #[arg(long, value_parser = within(limits::CLASS_WEIGHT))]
    pub class_weight: Option<f32>,
    /// [0.001 / 0.003]
    #[arg(long, value_parser = within(limits::LEARNING_RATE))]
    pub learning_rate: Option<f32>,
    /// Tokens per step [128 / 2048]
    #[arg(long, value_parser = within(limits::BATCH_SIZE))]
    pub batch_size: Option<usize>,
    /// At most this many epochs [50 / 25]
    #[arg(long, value_parser = within(limits::EPOCHS))]
    pub epochs: Option<usize>,
    /// Stop after this many epochs with no gain on dev [5]
    #[arg(long, value_parser = within(limits::PATIENCE))]
    pub patience: Option<usize>,
    /// The least that counts as a gain [0.00001]
    #[arg(long, value_parser = within(limits::MIN_GAIN))]
    pub min_gain: Option<f64>,
    /// The share of documents held out where there is no --dev [0.1]
    #[arg(long, value_parser = within(limits::DEV_FRACTION))]
    pub dev_fraction: Option<f64>,
    /// Train this many networks and average them [1 / 1 and 4]
    #[arg(long, value_parser = within(limits::SEEDS))]
    pub seeds: Option<usize>,
    /// How many times more recall matters than precision, in stopping and in choosing settings [2]
    #[arg(long, value_parser = within(limits::BETA))]
    pub beta: Option<f64>,
    /// Words on each side in a static feature's window [10 / 0]
    #[arg(long, value_parser = within(limits::CONTEXT))]
    pub context: Option<usize>,
    /// How many of an encoder's last layers are mixed [3 / 7]
    #[arg(long, value_parser = within(limits::LAYERS))]
    pub layers: Option<usize>,
    /// Train the encoder's top N layers too, for best
    #[arg(long, value_name = "N")]
    pub finetune: Option<usize>,
    /// int8 runs the encoder faster, for a small loss [f32; int8 for a teacher]
    #[arg(long, ignore_case = true, value_parser = keyword::<Precision>())]
    pub precision: Option<Precision>,
}

#[derive(Clone)]
pub struct Sizes(Vec<usize>);

pub fn sizes(text: &str) -> Result<Sizes, String> {
    let mut layers = Vec::new();
    for part in text.split(',') {
        let (size, count) = part.split_once(['x', 'X']).unwrap_or((part, "1"));
        layers.extend(std::iter::repeat_n(within(1..=10_000)(size)?, within(1..=32)(count)?));
    }
    Ok(Sizes(layers))
}

fn any_has(recipes: &[Recipe], kind: Kind) -> bool {
    recipes.iter().filter_map(Recipe::pretrained).any(|spec| spec.kind == kind)
}

impl OverrideArgs {
    /// Warns of the options that none of `recipes`, which were made with them, has a use for.
    pub fn warn_of_unused(&self, recipes: &[Recipe], dev: &[PathBuf]) {
        if !any_has(recipes, Kind::Static) {
            progress::no_effect([("--context", self.context.is_some())], "without static features");
        }
        if !any_has(recipes, Kind::Bert) {
            let flags = [("--layers", self.layers.is_some()), ("--precision", self.precision.is_some())];
            progress::no_effect(flags, "without a BERT-family encoder");
        }
        if recipes.iter().all(|recipe| recipe.pretrained().is_some_and(|spec| spec.finetune > 0)) {
            progress::no_effect([("--layers", self.layers.is_some())], "with --finetune");
        }
        progress::no_effect([("--dev-fraction", self.dev_fraction.is_some() && !dev.is_empty())], "with --dev");
    }

    pub fn values(&self) -> Overrides {
        Overrides {
            seed: self.seed,
            hidden: self.hidden.clone().map(|sizes| sizes.0),
            dropout: self.dropout,
            negative_ratio: self.negative_ratio,
            positive_fraction: self.positive_fraction,
            class_weight: self.class_weight,
            learning_rate: self.learning_rate,
            batch_size: self.batch_size,
            epochs: self.epochs,
            patience: self.patience,
            min_gain: self.min_gain,
            dev_fraction: self.dev_fraction,
            seeds: self.seeds,
            beta: self.beta,
            context: self.context,
            layers: self.layers,
            finetune: self.finetune,
            precision: self.precision,
        }
    }
}

impl TrainingArgs {
    pub fn request(&self) -> Request {
        let vectors = self.vectors.iter().map(|path| pretrained::vectors_at(path));
        let encoders = self.encoder.iter().map(|name| pretrained::encoder_at(name));
        Request {
            preset: self.preset,
            kinds: self.features.clone(),
            origins: vectors.chain(encoders).collect(),
            mode: self.mode,
            labels: self.labels.clone(),
            breaks: self.breaks,
        }
    }

    /// A guard for the outputs of a command that trains on these, with `dev`.
    pub fn guard(&self, dev: &[PathBuf]) -> Result<Guard> {
        let pretrained = self.vectors.iter().chain(&self.encoder).map(PathBuf::from);
        self.read.guard(self.corpus.iter().chain(dev).cloned().chain(pretrained))
    }

    pub fn warn_of_unused(&self, recipes: &[Recipe], dev: &[PathBuf]) {
        self.overrides.warn_of_unused(recipes, dev);
        let has_encoder = any_has(recipes, Kind::Bert) || any_has(recipes, Kind::Elmo);
        progress::no_effect([("--cache-limit", self.cache_limit.is_some() && !has_encoder)], "without an encoder");
    }

    pub fn read_data(&self, dev: &[PathBuf]) -> Result<TrainingData> {
        let documents = inputs::labelled(&self.corpus, &self.read.reading())?;
        let dev = if dev.is_empty() { Vec::new() } else { inputs::labelled(dev, &self.read.reading())? };
        TrainingData::new(documents, dev, &self.request(), self.group_by.clone())
    }

    pub fn cache(&self) -> Result<Cache> {
        Ok(Cache::new(Cache::default_folder()?, (self.cache_limit.unwrap_or(CACHE_GIGABYTES) * 1e9) as u64))
    }

    /// A recipe's features, cached on disk if they come from an encoder.
    pub fn features(&self, recipe: &Recipe, progress: &dyn Progress) -> Result<Option<Features>> {
        let Some(spec) = &recipe.features else { return Ok(None) };
        if spec.kind == Kind::Static {
            return Ok(Some(pretrained::load(spec, None, progress)?));
        }
        let cache = self.cache()?;
        let folder = cache.folder().display().to_string();
        let features = pretrained::load(spec, Some(cache), progress)?;
        progress.note(&format!(
            "Features derive from your text, and are cached in {folder}. `hare cache clear` removes them."
        ));
        Ok(Some(features))
    }
}
