//! The training options that `train`, `cv` and `tune` share.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::inputs::ReadArgs;
use super::{key_and_value, keyword, within};
use hare_core::corpus::tokens::Breaks;
use hare_core::scores::set::Mode;
use hare_model::Progress;
use hare_model::encoder::dense::Precision;
use hare_model::encoder::pieces::Extent;
use hare_model::features::cache::Cache;
use hare_model::features::{DEFAULT_ENCODER, Features, Kind, Spec};
use hare_model::recipe::{Preset, Recipe};

#[derive(clap::Args)]
pub struct TrainingArgs {
    /// Labelled documents, in any format that HARE reads
    #[arg(required = true)]
    pub corpus: Vec<PathBuf>,
    /// paper: the paper's tagger. fast: a sequence model that downloads nothing. best: the same over an
    /// encoder [default: fast; paper with --features or --vectors; best with --encoder]
    #[arg(long, ignore_case = true, value_parser = keyword::<Preset>())]
    preset: Option<Preset>,
    /// cv and tune take several
    #[arg(long, value_delimiter = ',', ignore_case = true, value_parser = keyword::<Kind>())]
    features: Vec<Kind>,
    /// A Hugging Face name or a folder [default: sentence-transformers/all-MiniLM-L6-v2]
    #[arg(long, value_name = "HUB_NAME|DIR")]
    encoder: Vec<String>,
    /// word2vec, GloVe or fastText vectors [default: learn them from the corpus]
    #[arg(long, value_name = "FILE")]
    vectors: Vec<String>,
    /// The gold labels to learn [default: all]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    labels: Vec<String>,
    /// binary: one score for all labels. multilabel: one each. multiclass: one each, and they compete
    #[arg(long, default_value_t, ignore_case = true, value_parser = keyword::<Mode>())]
    mode: Mode,
    /// What context and segments never cross. Hard-wrapped notes want paragraph
    #[arg(long, default_value_t, ignore_case = true, value_parser = keyword::<Breaks>())]
    breaks: Breaks,
    /// Keep documents with the same value in this column, such as the patient, on one side of a split
    #[arg(long, value_name = "COLUMN")]
    pub group_by: Option<String>,
    /// A fact to record in the set's provenance, which the page lists
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value)]
    pub provenance: Vec<(String, String)>,
    /// The most that the feature cache keeps between runs, in gigabytes
    #[arg(long, value_name = "GB", default_value_t = 10.0, value_parser = within(0.0..=1e6))]
    cache_limit: f64,
    #[command(flatten)]
    pub knobs: Knobs,
    #[command(flatten)]
    pub read: ReadArgs,
}

#[derive(Clone, clap::Parser)]
#[command(next_help_heading = "Training (defaults in brackets: paper / fast and best)", about = None, long_about = None)]
pub struct Knobs {
    /// The same seed gives the same model on the same processor [1]
    #[arg(long)]
    seed: Option<u64>,
    /// Layer sizes, as 300,100 or 300x3 [300x3 / 96 and 128]
    #[arg(long, value_name = "SIZES", value_parser = sizes)]
    hidden: Option<Sizes>,
    /// [0.6 / 0.4]
    #[arg(long, value_parser = within(0.0..=0.99f32))]
    dropout: Option<f32>,
    /// Irrelevant tokens drawn per relevant one each epoch, for paper [0.75]
    #[arg(long, alias = "sampling-ratio", value_parser = within(0.001..=1e6))]
    negative_ratio: Option<f64>,
    /// The share of relevant tokens drawn each epoch, for paper [1]
    #[arg(long, value_parser = within(0.001..=1.0))]
    positive_fraction: Option<f64>,
    /// The weight of a relevant token against an irrelevant one [2 / 1]
    #[arg(long, value_parser = within(0.001..=1000.0f32))]
    class_weight: Option<f32>,
    /// [0.001 / 0.003]
    #[arg(long, value_parser = within(1e-7..=1.0f32))]
    learning_rate: Option<f32>,
    /// Tokens per step [128 / 2048]
    #[arg(long, value_parser = within(1..=1_000_000usize))]
    batch_size: Option<usize>,
    /// At most this many epochs [50 / 25]
    #[arg(long, alias = "max-epochs", value_parser = within(1..=10_000usize))]
    epochs: Option<usize>,
    /// Stop after this many epochs with no gain on dev [5]
    #[arg(long, value_parser = within(1..=10_000usize))]
    patience: Option<usize>,
    /// The least that counts as a gain [0.00001]
    #[arg(long, value_parser = within(0.0..=1.0))]
    min_gain: Option<f64>,
    /// The share of documents held out where there is no --dev [0.1]
    #[arg(long, value_parser = within(0.001..=0.9))]
    dev_fraction: Option<f64>,
    /// Train this many networks and average them [1 / 1 and 4]
    #[arg(long, value_parser = within(1..=32usize))]
    seeds: Option<usize>,
    /// How many times more recall matters than precision, in stopping and in choosing settings [2]
    #[arg(long, value_parser = within(0.01..=100.0))]
    beta: Option<f64>,
    /// Words on each side in a static feature's window [10 / 0]
    #[arg(long, value_parser = within(0..=1000usize))]
    context: Option<usize>,
    /// How many of an encoder's last layers are mixed [3 / 7]
    #[arg(long, value_parser = within(1..=100usize))]
    layers: Option<usize>,
    /// Train the encoder's top N layers too, for best
    #[arg(long, value_name = "N")]
    finetune: Option<usize>,
    /// int8 runs the encoder faster, for a small loss [f32]
    #[arg(long, ignore_case = true, value_parser = keyword::<Precision>())]
    precision: Option<Precision>,
}

#[derive(Clone)]
struct Sizes(Vec<usize>);

fn sizes(text: &str) -> Result<Sizes, String> {
    let layers = |part: &str| {
        let (size, count) = part.split_once(['x', 'X']).unwrap_or((part, "1"));
        Ok(vec![within(1..=10_000)(size)?; within(1..=32)(count)?])
    };
    Ok(Sizes(text.split(',').map(layers).collect::<Result<Vec<_>, String>>()?.concat()))
}

/// One choice of features, and what its set and its series in a plot are called.
#[derive(Clone)]
pub struct Variant {
    pub name: String,
    features: Option<(Kind, Option<String>)>,
}

/// A local path is stored whole, so that the model works from any folder.
pub fn lasting(source: &str) -> String {
    Path::new(source).canonicalize().map_or_else(|_| source.to_owned(), |path| path.display().to_string())
}

pub fn is_elmo(encoder: &str) -> bool {
    let mut entries = std::fs::read_dir(encoder).into_iter().flatten().flatten();
    entries.any(|entry| entry.file_name().to_string_lossy().ends_with("options.json"))
}

impl TrainingArgs {
    fn preset(&self) -> Preset {
        self.preset.unwrap_or(match () {
            () if !self.features.is_empty() || !self.vectors.is_empty() => Preset::Paper,
            () if !self.encoder.is_empty() => Preset::Best,
            () => Preset::Fast,
        })
    }

    pub fn variants(&self) -> Result<Vec<Variant>> {
        let encoders =
            self.encoder.iter().map(|name| (if is_elmo(name) { Kind::Elmo } else { Kind::Bert }, Some(lasting(name))));
        let mut choices: Vec<_> =
            self.vectors.iter().map(|path| (Kind::Static, Some(lasting(path)))).chain(encoders).collect();
        if let Some((kind, source)) =
            choices.iter().find(|(kind, _)| !self.features.is_empty() && !self.features.contains(kind))
        {
            let needs =
                if self.features == [Kind::Elmo] { "; ELMo's folder holds options.json and its weights" } else { "" };
            anyhow::bail!(
                "{:?} gives {kind} features, which --features leaves out{needs}",
                source.as_deref().unwrap_or_default()
            );
        }
        let preset = self.preset();
        let usual = [if preset == Preset::Paper { Kind::Static } else { Kind::Bert }];
        for &kind in if self.features.is_empty() && choices.is_empty() && preset != Preset::Fast {
            &usual[..]
        } else {
            &self.features
        } {
            if choices.iter().all(|&(chosen, _)| chosen != kind) {
                choices.push((kind, (kind == Kind::Bert).then(|| DEFAULT_ENCODER.to_owned())));
            }
        }
        ensure!(
            preset != Preset::Fast || choices.is_empty(),
            "--preset fast uses no pretrained features; for those, use best or paper"
        );
        choices.sort_by_key(|(kind, _)| self.features.iter().position(|wanted| wanted == kind));
        let variant = |(kind, source): &(Kind, Option<String>)| {
            let shares_kind = choices.iter().filter(|(other, _)| other == kind).count() > 1;
            let file = source.as_deref().filter(|_| shares_kind).and_then(|source| Path::new(source).file_name());
            let name = file.map_or_else(
                || if preset == Preset::Paper { kind.to_string() } else { format!("{preset}-{kind}") },
                |file| file.display().to_string(),
            );
            Variant { name, features: Some((*kind, source.clone())) }
        };
        let variants: Vec<Variant> = choices.iter().map(variant).collect();
        ensure!(
            variants.iter().all(|a| variants.iter().filter(|b| a.name == b.name).count() == 1),
            "two encoders or vector files share a name"
        );
        Ok(if variants.is_empty() { vec![Variant { name: preset.to_string(), features: None }] } else { variants })
    }

    pub fn recipe(&self, variant: &Variant, knobs: &Knobs) -> Result<Recipe> {
        let preset = self.preset();
        let can_finetune = preset == Preset::Best && matches!(variant.features, Some((Kind::Bert, _)));
        ensure!(
            can_finetune || knobs.finetune.unwrap_or(0) == 0,
            "--finetune needs --preset best and a BERT-family encoder"
        );
        let samples = knobs.negative_ratio.or(knobs.positive_fraction).is_some();
        ensure!(
            preset == Preset::Paper || !samples,
            "--negative-ratio and --positive-fraction belong to --preset paper"
        );
        // A sequence model supplies the context between sentences itself, and gains from an encoder's lower layers.
        let (context, layers, extent) =
            if preset == Preset::Paper { (10, 3, Extent::Passage) } else { (0, 7, Extent::Sentence) };
        let features = variant.features.clone().map(|(kind, source)| Spec {
            kind,
            source,
            context: knobs.context.unwrap_or(context),
            layers: knobs.layers.unwrap_or(layers),
            finetune: knobs.finetune.unwrap_or(0),
            extent,
            precision: knobs.precision.unwrap_or_default(),
        });
        let base = Recipe::new(preset, features);
        Ok(Recipe {
            mode: self.mode,
            labels: self.labels.iter().map(|label| label.trim().to_owned()).collect(),
            breaks: self.breaks,
            seed: knobs.seed.unwrap_or(base.seed),
            hidden: knobs.hidden.clone().map_or_else(|| base.hidden.clone(), |sizes| sizes.0),
            dropout: knobs.dropout.unwrap_or(base.dropout),
            negative_ratio: knobs.negative_ratio.unwrap_or(base.negative_ratio),
            positive_fraction: knobs.positive_fraction.unwrap_or(base.positive_fraction),
            class_weight: knobs.class_weight.unwrap_or(base.class_weight),
            learning_rate: knobs.learning_rate.unwrap_or(base.learning_rate),
            batch_size: knobs.batch_size.unwrap_or(base.batch_size),
            epochs: knobs.epochs.unwrap_or(base.epochs),
            patience: knobs.patience.unwrap_or(base.patience),
            min_gain: knobs.min_gain.unwrap_or(base.min_gain),
            dev_fraction: knobs.dev_fraction.unwrap_or(base.dev_fraction),
            seeds: knobs.seeds.unwrap_or(base.seeds),
            beta: knobs.beta.unwrap_or(base.beta),
            ..base
        })
    }

    /// A recipe's features, cached on disk if they come from an encoder.
    pub fn features(&self, recipe: &Recipe, progress: &dyn Progress) -> Result<Option<Features>> {
        recipe.features.as_ref().map(|spec| cached_features(spec, self.cache_limit, progress)).transpose()
    }
}

pub fn cached_features(spec: &Spec, limit_in_gb: f64, progress: &dyn Progress) -> Result<Features> {
    let mut features = Features::load(spec, progress)?;
    if spec.kind != Kind::Static {
        let cache = Cache::new(Cache::default_folder()?, (limit_in_gb * 1e9) as u64);
        let folder = cache.folder().display();
        progress.note(&format!(
            "Features derive from your text, and are cached in {folder}. `hare cache clear` removes them."
        ));
        features.cache = Some(Arc::new(cache));
    }
    Ok(features)
}
