use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Parser;

use super::model_errors::suggesting_dev;
use super::output::{Content, print_or_json, write_bytes, write_table};
use super::progress::{self, Bar};
use super::recipe::{OverrideArgs, TrainingArgs};
use super::training_data::TrainingData;
use super::tune_plot::{Series, Sweep, svg};
use super::within;
use hare_core::analysis::metrics::mean;
use hare_core::report::table::Table;
use hare_model::Progress;
use hare_model::features::Features;
use hare_model::fingerprint::Fingerprint;
use hare_model::recipe::{Preset, Recipe};
use hare_model::request::{Request, Variant};
use hare_model::split::Corpus;
use hare_model::suiting::Suiting;
use hare_model::training::{gold_labels, train_on_split};
use hare_model::validation::Folds;

const TRIALS: &str = "trials.json";
const FEATURES: &str = "features";
const RESULTS: &str = "results.csv";
/// The sweeps of the paper's Figure 9.
const PAPER_GRID: [&str; 5] = [
    "negative-ratio=0.25,0.5,0.75,1,1.5,2,2.5,3",
    "positive-fraction=0.1,0.2,0.3,0.4,0.5,0.6,0.7,0.8,0.9,1",
    "dropout=0,0.1,0.2,0.3,0.4,0.5,0.6,0.7,0.8,0.9",
    "class-weight=1,2,3,4,5",
    "hidden=10x1,10x2,10x3,100x1,100x2,100x3,300x1,300x2,300x3",
];
const SEQUENCE_GRID: [&str; 3] = ["dropout=0.2,0.3,0.4,0.5", "hidden=64,96,128,96x2", "learning-rate=0.001,0.003,0.01"];

/// Sweep training options one at a time by dev F2, as the paper's Figures 8 and 9 do
///
/// Each kind of features, encoder or vector file is one series. Run the same command again to resume.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hare tune notes.jsonl --features static,bert -o sweeps
  hare tune notes.jsonl --vectors a.vec --vectors b.bin --grid dropout=0.3,0.6 --grid hidden=100,300x3")]
pub struct Args {
    /// A folder for the table, the plots and the finished trials
    #[arg(short, long, value_name = "DIR", default_value = "tuning")]
    output: PathBuf,
    /// A training option and its values [default: the preset's usual sweeps]
    #[arg(long, value_name = "OPTION=A,B")]
    grid: Vec<String>,
    #[arg(long, value_name = "CORPUS")]
    dev: Vec<PathBuf>,
    /// Average over the dev splits of this many folds
    #[arg(long, conflicts_with = "dev", value_parser = within(2..=1000usize))]
    folds: Option<usize>,
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    training: TrainingArgs,
}

/// Runs trials, and remembers each on disk by everything that it depends on.
struct Trials<'a> {
    args: &'a Args,
    corpus: Corpus<'a>,
    corpus_key: String,
    suiting: Suiting,
    finished: BTreeMap<String, f64>,
    /// The features of the last trial.
    loaded: Option<Features>,
    bar: Bar,
}

impl<'a> Trials<'a> {
    fn resume(args: &'a Args, data: &'a TrainingData) -> Result<Self> {
        let mut corpus_key = Fingerprint::default();
        for part in [&data.documents, &data.dev] {
            corpus_key.add(format!("{part:?}").as_bytes());
        }
        let finished = finished_trials(&args.output.join(TRIALS))?;
        Ok(Self {
            args,
            corpus: data.corpus(),
            corpus_key: corpus_key.finish(),
            suiting: data.suiting,
            finished,
            loaded: None,
            bar: Bar::new(),
        })
    }

    /// Averaged over the folds, if there are any.
    fn dev_figure(&mut self, recipe: &Recipe) -> Result<f64> {
        let recipe = &self.suiting.applied_to(recipe);
        if self.loaded.as_ref().map(|features| &features.spec) != recipe.features.as_ref() {
            self.loaded = self.args.training.features(recipe, &self.bar)?;
        }
        let folds = self.args.folds.map(|count| Folds::new(&self.corpus, count, recipe.seed)).transpose()?;
        let mut figures = Vec::new();
        for fold in 0..self.args.folds.unwrap_or(1) {
            let key = self.key(recipe, fold);
            if !self.finished.contains_key(&key) {
                let figure = match &folds {
                    Some(folds) => self.train(recipe, &folds.training_corpus(&self.corpus, fold))?,
                    None => self.train(recipe, &self.corpus).map_err(suggesting_dev)?,
                };
                self.finished.insert(key.clone(), figure);
                write_bytes(&self.args.output.join(TRIALS), &serde_json::to_vec(&self.finished)?)?;
            }
            figures.push(self.finished.get(&key).copied());
        }
        Ok(mean(figures).unwrap_or(0.0))
    }

    fn key(&self, recipe: &Recipe, fold: usize) -> String {
        let weights = self.loaded.as_ref().and_then(Features::fingerprint);
        let split = format!("{:?} {fold} {:?}", self.corpus.group_by, self.args.folds);
        let mut key = Fingerprint::default();
        key.add(format!("{} {recipe:?} {weights:?} {split}", self.corpus_key).as_bytes());
        key.finish()
    }

    /// Gives the figure on the dev part of `corpus`.
    fn train(&self, recipe: &Recipe, corpus: &Corpus) -> hare_model::Result<f64> {
        let labels = gold_labels(recipe, &self.corpus.documents)?;
        let trained = train_on_split(recipe, self.loaded.clone(), &labels, &corpus.split(recipe)?, &self.bar)?;
        Ok(trained.dev_figure)
    }
}

fn finished_trials(path: &Path) -> Result<BTreeMap<String, f64>> {
    let Ok(bytes) = std::fs::read(path) else { return Ok(BTreeMap::new()) };
    serde_json::from_slice(&bytes).with_context(|| format!("cannot resume from {}", path.display()))
}

/// One entry of the grid: a sweep still to be run.
struct Plan {
    sweep: Sweep,
    /// By variant, then by value.
    recipes: Vec<Vec<Recipe>>,
    /// The swept option, with no other.
    alone: OverrideArgs,
}

fn plan(entry: &str, request: &Request, variants: &[Variant], base: &OverrideArgs) -> Result<Plan> {
    let (option, values) =
        entry.split_once('=').with_context(|| format!("--grid takes OPTION=A,B, found {entry:?}"))?;
    let option = option.trim().trim_start_matches('-').to_lowercase().replace('_', "-");
    let values: Vec<String> = values.split(',').map(|value| value.trim().to_owned()).collect();
    let mut recipes = vec![Vec::new(); variants.len()];
    for value in &values {
        let mut overrides = base.clone();
        if let Err(error) = overrides.try_update_from(["", &format!("--{option}={value}")]) {
            let message = error.to_string();
            bail!("--grid {entry}: {}", message.lines().next().unwrap_or("").trim_start_matches("error: "));
        }
        for (variant, recipes) in variants.iter().zip(&mut recipes) {
            recipes.push(request.recipe(variant, &overrides.values())?);
        }
    }
    let alone = OverrideArgs::try_parse_from(["", &format!("--{option}={}", values[0])])?;
    Ok(Plan { sweep: Sweep { option, values, series: Vec::new() }, recipes, alone })
}

fn plot_path(args: &Args, option: &str) -> PathBuf {
    args.output.join(format!("{option}.svg"))
}

fn check_outputs(args: &Args, plans: &[Plan]) -> Result<()> {
    let mut guard = args.training.guard(&args.dev)?;
    guard = guard.file(&args.output.join(RESULTS), Content::Table)?;
    guard = guard.file(&args.output.join(TRIALS), Content::Json)?;
    let options: BTreeSet<&str> = plans.iter().map(|plan| plan.sweep.option.as_str()).chain([FEATURES]).collect();
    for option in options {
        guard = guard.file(&plot_path(args, option), Content::Other)?;
    }
    Ok(())
}

fn warn_of_unused(args: &Args, bases: &[Recipe], plans: &[Plan]) {
    args.training.warn_of_unused(bases, &args.dev);
    for plan in plans {
        plan.alone.warn_of_unused(&plan.recipes.concat(), &args.dev);
    }
    progress::no_effect([("--provenance", !args.training.provenance.is_empty())], "in tune, which keeps no model");
}

fn grid(args: &Args, preset: Preset) -> Vec<&str> {
    if !args.grid.is_empty() {
        args.grid.iter().map(String::as_str).collect()
    } else if preset == Preset::Paper {
        PAPER_GRID.to_vec()
    } else {
        SEQUENCE_GRID.to_vec()
    }
}

pub fn run(args: &Args) -> Result<()> {
    let overrides = &args.training.overrides;
    let request = args.training.request();
    let variants = request.variants()?;
    let mut bases = Vec::new();
    for variant in &variants {
        bases.push(request.recipe(variant, &overrides.values())?);
    }
    let mut plans = Vec::new();
    for entry in grid(args, request.preset()) {
        plans.push(plan(entry, &request, &variants, overrides)?);
    }
    check_outputs(args, &plans)?;
    warn_of_unused(args, &bases, &plans);

    let data = args.training.read_data(&args.dev)?;
    let mut trials = Trials::resume(args, &data)?;
    let mut at_base = Series { name: "base settings".to_owned(), figures: Vec::new() };
    // Features are the outer loop, so each encoder loads once.
    for (at, Variant { name, .. }) in variants.iter().enumerate() {
        at_base.figures.push(trials.dev_figure(&bases[at])?);
        for Plan { sweep, recipes, .. } in &mut plans {
            let mut series = Series { name: name.clone(), figures: Vec::new() };
            for (value, recipe) in sweep.values.iter().zip(&recipes[at]) {
                let figure = trials.dev_figure(recipe)?;
                trials.bar.note(&format!("{name}, {} {value}: {figure:.3}", sweep.option));
                series.figures.push(figure);
            }
            sweep.series.push(series);
        }
    }
    drop(trials);

    let names = variants.into_iter().map(|variant| variant.name).collect();
    let mut sweeps = vec![Sweep { option: FEATURES.to_owned(), values: names, series: vec![at_base] }];
    sweeps.extend(plans.into_iter().map(|plan| plan.sweep));
    report(args, &sweeps, &format!("Dev F{}", bases[0].beta))
}

fn report(args: &Args, sweeps: &[Sweep], measure: &str) -> Result<()> {
    let mut table = Table::new(["Option", "Value", "Series", measure, "Best"]);
    for sweep in sweeps {
        write_bytes(&plot_path(args, &sweep.option), svg(sweep, measure)?.as_bytes())?;
        for (at, value) in sweep.values.iter().enumerate() {
            let best = if at == sweep.best() { "yes" } else { "" };
            for series in &sweep.series {
                table.rows.push(vec![
                    sweep.option.as_str().into(),
                    value.as_str().into(),
                    series.name.as_str().into(),
                    series.figures[at].into(),
                    best.into(),
                ]);
            }
        }
    }
    write_table(&args.output.join(RESULTS), &table)?;
    progress::say(format_args!("The table and a plot per option are in {}.", args.output.display()));
    print_or_json(&table, args.json)
}
