use std::path::PathBuf;

use anyhow::Result;

use super::output::{FolderContent, print};
use super::progress::Bar;
use crate::api::jobs::train::{TrainOptions, save, summary};
use hare_core::analysis::settings::Choices;
use hare_model::training::Trained;

/// Train a tagger on labelled documents
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hare train brat-folder/ -o model
  hare train train.jsonl --dev dev.jsonl --preset best -o model
  hare train labelled.jsonl --preset distilled --unlabelled notes/ -o model
  hare train notes.jsonl --features static --vectors cc.en.300.bin --group-by patient -o model")]
pub struct Args {
    /// The model's folder
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: TrainOptions,
}

pub fn run(args: &Args) -> Result<()> {
    let recipe = args.options.recipe()?;
    args.options.guard()?.folder(&args.output, FolderContent::Model)?;
    let trained = args.options.train(&recipe, &Bar::new())?;
    let printed = if args.json { summary(&trained).to_string() } else { sentence(&trained) };
    save(trained.tagger, &args.output)?;
    print(printed)
}

fn sentence(trained: &Trained) -> String {
    let Trained { tagger, dev_figure, training_documents, dev_documents } = trained;
    let beta = tagger.recipe.beta;
    let settings = Choices::default().settings(&tagger.set);
    format!(
        "Trained on {training_documents} documents. \
        F{beta} is {dev_figure:.3} on {dev_documents} dev documents ({settings})."
    )
}
