use std::path::PathBuf;

use anyhow::{Result, bail};

use super::model_errors::suggesting_dev;
use super::model_folder;
use super::output::print;
use super::progress::{self, Bar};
use super::recipe::TrainingArgs;
use hare_core::analysis::settings::Choices;
use hare_model::storage;
use hare_model::training::{Trained, gold_labels, train_on_split};

/// Train a tagger on labelled documents
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hare train brat-folder/ -o model
  hare train train.jsonl --dev dev.jsonl --preset best -o model
  hare train notes.jsonl --features static --vectors cc.en.300.bin --group-by patient -o model")]
pub struct Args {
    /// The model's folder
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    /// Documents for early stopping and for choosing settings [default: hold some out]
    #[arg(long, value_name = "CORPUS")]
    dev: Vec<PathBuf>,
    /// Store the training spans' text in the model, for `hare predict --explain --examples`
    #[arg(long)]
    keep_examples: bool,
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    training: TrainingArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let training = &args.training;
    let request = training.request();
    let [variant] = &request.variants()?[..] else {
        bail!("train takes one kind of features; cv and tune take several")
    };
    let mut recipe = request.recipe(variant, &training.overrides.values())?;
    recipe.keep_examples = args.keep_examples;
    model_folder::check(&args.output, training.guard(&args.dev)?)?;
    training.warn_of_unused(std::slice::from_ref(&recipe), &args.dev);
    let data = training.read_data(&args.dev)?;
    let corpus = data.corpus();
    // A fault in the corpus is told before an encoder is downloaded.
    let labels = gold_labels(&recipe, &corpus.documents)?;
    let split = corpus.split(&recipe).map_err(suggesting_dev)?;

    let bar = Bar::new();
    let features = training.features(&recipe, &bar)?;
    let mut trained = train_on_split(&recipe, features, &labels, &split, &bar).map_err(suggesting_dev)?;
    drop(bar);

    let tagger = &mut trained.tagger;
    if let Some(name) = std::path::absolute(&args.output)?.file_name() {
        tagger.set.name = name.display().to_string();
    }
    tagger.set.provenance.extend(training.provenance.clone());
    model_folder::save(&args.output, &storage::to_bytes(tagger)?)?;
    if !tagger.examples.is_empty() {
        let spans = tagger.examples.len();
        progress::warn(format_args!("the model holds {spans} spans of its training text, word for word"));
    }
    report(&trained, args.json)
}

fn report(trained: &Trained, json: bool) -> Result<()> {
    let Trained { tagger, dev_figure, training_documents, dev_documents } = trained;
    let beta = tagger.recipe.beta;
    if json {
        return print(serde_json::json!({
            "training_documents": training_documents,
            "dev_documents": dev_documents,
            "beta": beta,
            "dev_f": dev_figure,
            "recommended": tagger.set.recommended,
        }));
    }
    let settings = Choices::default().settings(&tagger.set);
    print(format_args!(
        "Trained on {training_documents} documents. \
        F{beta} is {dev_figure:.3} on {dev_documents} dev documents ({settings})."
    ))
}
