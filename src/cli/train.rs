use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::inputs;
use super::output::{Folder, print};
use super::progress::{self, Bar};
use super::recipe::TrainingArgs;
use hare_core::analysis::settings::Choices;
use hare_core::corpus::Document;
use hare_model::folds;
use hare_model::recipe::Recipe;
use hare_model::storage::{self, DESCRIPTION, WEIGHTS};
use hare_model::training::{Trained, gold_labels, train};

pub const MODEL_FILES: [&str; 2] = [DESCRIPTION, WEIGHTS];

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

/// Training and dev documents: those given, or else a part held out.
pub fn split<'a>(
    documents: &[&'a Document],
    dev: &'a [Document],
    recipe: &Recipe,
    group_by: Option<&str>,
) -> Result<[Vec<&'a Document>; 2]> {
    if dev.is_empty() {
        return folds::hold_out(documents, recipe.dev_fraction, group_by, recipe.seed);
    }
    Ok([documents.to_vec(), dev.iter().collect()])
}

/// Reads `--dev`, and warns where it leaks into training.
pub fn read_dev(paths: &[PathBuf], training: &TrainingArgs, documents: &[Document]) -> Result<Vec<Document>> {
    if paths.is_empty() {
        return Ok(Vec::new());
    }
    let dev = inputs::labelled(paths, &training.read.reading())?;
    let key = |document: &Document| {
        training
            .group_by
            .as_ref()
            .and_then(|column| document.column(column))
            .unwrap_or((&document.text).into())
            .into_owned()
    };
    let seen: HashSet<String> = documents.iter().map(key).collect();
    match dev.iter().filter(|document| seen.contains(&key(document))).count() {
        0 => {}
        shared => progress::warn(format_args!("dev documents whose text or group is also in training: {shared}")),
    }
    Ok(dev)
}

pub fn save(path: &Path, files: storage::Files) -> Result<()> {
    let folder = Folder::new(path, &MODEL_FILES)?;
    files.iter().try_for_each(|(name, content)| folder.add(name, content))?;
    folder.finish()
}

pub fn run(args: &Args) -> Result<()> {
    let training = &args.training;
    let [variant] = &training.variants()?[..] else {
        bail!("train takes one kind of features; cv and tune take several")
    };
    let recipe = Recipe { keep_examples: args.keep_examples, ..training.recipe(variant, &training.knobs)? };
    Folder::check(&args.output, &MODEL_FILES)?;
    let documents = inputs::labelled(&training.corpus, &training.read.reading())?;
    let (dev, all) = (read_dev(&args.dev, training, &documents)?, documents.iter().collect::<Vec<_>>());
    let (labels, [train_part, dev_part]) =
        (gold_labels(&recipe, &all)?, split(&all, &dev, &recipe, training.group_by.as_deref())?);

    let bar = Bar::new();
    let Trained { mut tagger, dev_figure } =
        train(&recipe, training.features(&recipe, &bar)?, &labels, [&train_part, &dev_part], &bar)?;
    drop(bar);
    if let Some(name) = std::path::absolute(&args.output)?.file_name() {
        tagger.set.name = name.display().to_string();
    }
    tagger.set.provenance.extend(training.provenance.clone());
    save(&args.output, storage::files(&tagger)?)?;
    if !tagger.examples.is_empty() {
        progress::warn(format_args!(
            "the model holds {} spans of its training text, word for word",
            tagger.examples.len()
        ));
    }
    let (trained_on, judged_on) = (train_part.len(), dev_part.len());
    if args.json {
        let report = serde_json::json!({
            "training_documents": trained_on, "dev_documents": judged_on, "beta": recipe.beta, "dev_f": dev_figure,
            "recommended": tagger.set.recommended,
        });
        return print(report);
    }
    let settings = Choices::default().settings(&tagger.set);
    print(format_args!(
        "Trained on {trained_on} documents. F{} is {dev_figure:.3} on {judged_on} dev documents ({settings}).",
        recipe.beta
    ))
}
