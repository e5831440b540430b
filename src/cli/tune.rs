use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use clap::Parser;

use super::output::{print_or_json, write_bytes, write_table};
use super::progress::{self, Bar};
use super::recipe::{TrainingArgs, Variant};
use super::train::{read_dev, split};
use super::tune_plot::{Sweep, svg};
use super::{inputs, within};
use hare_core::analysis::metrics::mean;
use hare_core::corpus::Document;
use hare_core::report::table::Table;
use hare_model::features::{Features, Fingerprint};
use hare_model::recipe::{Preset, Recipe};
use hare_model::training::{gold_labels, train};
use hare_model::{Progress, folds};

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
    documents: Vec<&'a Document>,
    dev: &'a [Document],
    corpus_key: String,
    finished: BTreeMap<String, f64>,
    loaded: Option<Features>,
    bar: Bar,
}

impl Trials<'_> {
    fn dev_figure(&mut self, recipe: &Recipe) -> Result<f64> {
        if self.loaded.as_ref().map(|features| &features.spec) != recipe.features.as_ref() {
            self.loaded = self.args.training.features(recipe, &self.bar)?;
        }
        let (group_by, labels) = (self.args.training.group_by.as_deref(), gold_labels(recipe, &self.documents)?);
        let assigned =
            self.args.folds.map(|count| folds::assign(&self.documents, count, group_by, recipe.seed)).transpose()?;
        let mut figures = Vec::new();
        for fold in 0..self.args.folds.unwrap_or(1) {
            let (mut key, weights) = (Fingerprint::default(), self.loaded.as_ref().and_then(Features::fingerprint));
            key.add(
                format!("{} {recipe:?} {weights:?} {group_by:?} {fold} {:?}", self.corpus_key, self.args.folds)
                    .as_bytes(),
            );
            let key = key.finish();
            if !self.finished.contains_key(&key) {
                let kept = (0..self.documents.len())
                    .filter(|&at| assigned.as_ref().is_none_or(|assigned| assigned[at] != fold));
                let [train_part, dev_part] =
                    split(&kept.map(|at| self.documents[at]).collect::<Vec<_>>(), self.dev, recipe, group_by)?;
                let trained = train(recipe, self.loaded.clone(), &labels, [&train_part, &dev_part], &self.bar)?;
                self.finished.insert(key.clone(), trained.dev_figure);
                write_bytes(&self.args.output.join("trials.json"), &serde_json::to_vec(&self.finished)?)?;
            }
            figures.push(self.finished.get(&key).copied());
        }
        Ok(mean(figures).unwrap_or(0.0))
    }
}

/// An option's name, its values, and for each variant a recipe per value.
type Plan = (String, Vec<String>, Vec<Vec<Recipe>>);

fn plan(entry: &str, training: &TrainingArgs, variants: &[Variant]) -> Result<Plan> {
    let (option, values) =
        entry.split_once('=').with_context(|| format!("--grid takes OPTION=A,B, found {entry:?}"))?;
    let option = option.trim().trim_start_matches('-').to_lowercase().replace('_', "-");
    let values: Vec<String> = values.split(',').map(|value| value.trim().to_owned()).collect();
    let recipe = |variant: &Variant, value: &String| {
        let mut knobs = training.knobs.clone();
        let updated = knobs.try_update_from(["", &format!("--{option}={value}")]);
        updated.map_err(|error| {
            anyhow!("--grid {entry}: {}", error.to_string().lines().next().unwrap_or("").trim_start_matches("error: "))
        })?;
        training.recipe(variant, &knobs)
    };
    let recipes = variants
        .iter()
        .map(|variant| values.iter().map(|value| recipe(variant, value)).collect())
        .collect::<Result<_>>()?;
    Ok((option, values, recipes))
}

pub fn run(args: &Args) -> Result<()> {
    let (training, variants) = (&args.training, args.training.variants()?);
    let bases = variants.iter().map(|variant| training.recipe(variant, &training.knobs)).collect::<Result<Vec<_>>>()?;
    let usual = if bases[0].preset == Preset::Paper { &PAPER_GRID[..] } else { &SEQUENCE_GRID[..] };
    let grid: Vec<&str> =
        if args.grid.is_empty() { usual.to_vec() } else { args.grid.iter().map(String::as_str).collect() };
    let plans = grid.iter().map(|entry| plan(entry, training, &variants)).collect::<Result<Vec<_>>>()?;

    let documents = inputs::labelled(&training.corpus, &training.read.reading())?;
    let (dev, mut corpus_key) = (read_dev(&args.dev, training, &documents)?, Fingerprint::default());
    [&documents, &dev].iter().for_each(|part| corpus_key.add(format!("{part:?}").as_bytes()));
    let path = args.output.join("trials.json");
    let finished = std::fs::read(&path).map_or(Ok(BTreeMap::new()), |bytes| serde_json::from_slice(&bytes));
    let finished = finished.with_context(|| format!("cannot resume from {}", path.display()))?;
    let (documents, corpus_key) = (documents.iter().collect(), corpus_key.finish());
    let mut trials = Trials { args, documents, dev: &dev, corpus_key, finished, loaded: None, bar: Bar::new() };

    let names: Vec<String> = variants.into_iter().map(|variant| variant.name).collect();
    let mut sweeps = vec![Sweep {
        option: "features".to_owned(),
        values: names.clone(),
        series: vec![("base settings".to_owned(), Vec::new())],
    }];
    sweeps.extend(plans.iter().map(|(option, values, _)| Sweep {
        option: option.clone(),
        values: values.clone(),
        series: Vec::new(),
    }));
    // Features are the outer loop, so each encoder loads once.
    for (at, name) in names.iter().enumerate() {
        sweeps[0].series[0].1.push(trials.dev_figure(&bases[at])?);
        for ((option, values, recipes), sweep) in plans.iter().zip(&mut sweeps[1..]) {
            let run = |(value, recipe)| {
                trials
                    .dev_figure(recipe)
                    .inspect(|figure| trials.bar.note(&format!("{name}, {option} {value}: {figure:.3}")))
            };
            sweep.series.push((name.clone(), values.iter().zip(&recipes[at]).map(run).collect::<Result<_>>()?));
        }
    }
    drop(trials);
    report(args, &sweeps, &format!("Dev F{}", bases[0].beta))
}

fn report(args: &Args, sweeps: &[Sweep], measure: &str) -> Result<()> {
    let mut table = Table::new(["Option", "Value", "Series", measure, "Best"]);
    for sweep in sweeps {
        write_bytes(&args.output.join(format!("{}.svg", sweep.option)), svg(sweep, measure)?.as_bytes())?;
        for (at, value) in sweep.values.iter().enumerate() {
            let best = if at == sweep.best() { "yes" } else { "" };
            let row = |(name, figures): &(String, Vec<f64>)| {
                vec![
                    sweep.option.as_str().into(),
                    value.as_str().into(),
                    name.as_str().into(),
                    figures[at].into(),
                    best.into(),
                ]
            };
            table.rows.extend(sweep.series.iter().map(row));
        }
    }
    write_table(&args.output.join("results.csv"), &table)?;
    progress::say(format_args!("The table and a plot per option are in {}.", args.output.display()));
    print_or_json(&table, args.json)
}
