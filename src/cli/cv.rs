use std::path::PathBuf;

use anyhow::Result;

use super::output::{Content, print_or_json, write_scores};
use super::progress::Bar;
use super::recipe::TrainingArgs;
use super::within;
use hare_core::report::table::Table;
use hare_core::scores::Scores;
use hare_core::scores::set::Smoothing;
use hare_model::validation::{Folds, Summary};

const USUAL_FOLDS: usize = 10;

/// Cross-validate: score every document with a model that did not see it, and print the paper's Table 2
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hare cv notes.jsonl --features static,bert --group-by patient -o scores.json")]
pub struct Args {
    /// The out-of-fold scores, with a set for each kind of features
    #[arg(short, long, value_name = "SCORES")]
    output: PathBuf,
    /// [default: 10, or one for each group where there are fewer]
    #[arg(long, value_parser = within(2..=1000usize))]
    folds: Option<usize>,
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    training: TrainingArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let training = &args.training;
    let request = training.request();
    let variants = request.variants()?;
    let overrides = training.overrides.values();
    let recipes = variants.iter().map(|variant| request.recipe(variant, &overrides)).collect::<Result<Vec<_>, _>>()?;
    training.guard(&[])?.file(&args.output, Content::Scores)?;
    training.warn_of_unused(&recipes, &[]);
    let data = training.read_data(&[])?;
    let corpus = data.corpus();
    let count = match args.folds {
        Some(count) => count,
        None => corpus.grouping()?.groups.len().clamp(2, USUAL_FOLDS),
    };
    let folds = Folds::new(&corpus, count, recipes[0].seed)?;

    let bar = Bar::new();
    let mut runs = Vec::new();
    for (variant, recipe) in variants.iter().zip(&recipes) {
        let recipe = &data.suiting.applied_to(recipe);
        let features = training.features(recipe, &bar)?;
        let mut run = folds.cross_validate(&corpus, &variant.name, recipe, features.as_ref(), &bar)?;
        run.set.provenance.extend(training.provenance.clone());
        runs.push(run);
    }
    drop(bar);

    let scores = folds.scores(data.documents, runs);
    write_scores(&args.output, &scores)?;
    print_or_json(&table(&folds, &scores), args.json)
}

fn table(folds: &Folds, scores: &Scores) -> Table {
    let mut table = Table::new(["Set", "Smoothing", "Precision", "Recall", "F2", "Spearman"]);
    for (index, set) in scores.sets.iter().enumerate() {
        for smoothing in [Smoothing::None, Smoothing::Viterbi] {
            let Summary { tokens, spearman } = folds.summary(scores, index, smoothing);
            table.rows.push(vec![
                set.name.as_str().into(),
                smoothing.to_string().into(),
                tokens.precision.into(),
                tokens.recall.into(),
                tokens.f2.into(),
                spearman.into(),
            ]);
        }
    }
    table
}
