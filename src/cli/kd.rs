use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::inputs::{self, ReadArgs, files_under};
use super::output::{Folder, print};
use super::progress::{self, Bar};
use super::recipe::{is_elmo, lasting};
use super::train::{MODEL_FILES, save};
use super::{kd_score, within};
use hare_core::corpus::Document;
use hare_core::kd::Annotations;
use hare_core::kd::{Scenario, document};
use hare_core::scores::score::Score;
use hare_formats::input::error::Place;
use hare_formats::input::notices::Notices;
use hare_formats::kd::bundle::{CONFIDENCES, Confidences, stored};
use hare_formats::kd::files;
use hare_model::features::{Features, Kind, Spec};
use hare_model::kd::baseline::Baseline;
use hare_model::kd::training::Plan;
use hare_model::kd::{self, Model};

/// The eHealth-KD task: key phrases, their classes and their relations
#[derive(clap::Subcommand)]
pub enum Command {
    Train(TrainArgs),
    Predict(PredictArgs),
    Score(kd_score::Args),
}

/// Train on folders that hold input/ and gold/, or on any corpus with relations, such as brat's
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hare kd train training/ -o model")]
pub struct TrainArgs {
    #[arg(required = true, value_name = "DIR")]
    corpus: Vec<PathBuf>,
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    /// Train the organisers' baseline, which repeats what it has seen
    #[arg(long)]
    baseline: bool,
    #[arg(long, value_name = "HUB_NAME|DIR", default_value = "google-bert/bert-base-multilingual-cased")]
    encoder: String,
    /// How many of the encoder's last layers are mixed
    #[arg(long, default_value_t = 8, value_parser = within(1..=100usize))]
    layers: usize,
    /// Train the encoder's top N layers instead
    #[arg(long, value_name = "N", default_value_t = 0)]
    finetune: usize,
    #[arg(long, default_value_t = 30, value_parser = within(1..=10_000usize))]
    epochs: usize,
    /// Train this many networks and average them
    #[arg(long, default_value_t = 6, value_parser = within(1..=32usize))]
    seeds: usize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    read: ReadArgs,
}

/// Write a submission for the organisers' input/scenario* folders, or for a labelled folder
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hare kd predict model develop/ --confidences -o submission")]
pub struct PredictArgs {
    model: PathBuf,
    #[arg(value_name = "DIR")]
    input: PathBuf,
    #[arg(short, long, value_name = "SUBMISSION")]
    output: PathBuf,
    /// Add confidences.json, with which the page rescores at any threshold
    #[arg(long)]
    confidences: bool,
    /// Where the model's encoder is now, if it has moved
    #[arg(long, value_name = "HUB_NAME|DIR")]
    encoder: Option<String>,
}

pub fn run(command: &Command) -> Result<()> {
    match command {
        Command::Train(args) => train(args),
        Command::Predict(args) => predict(args),
        Command::Score(args) => kd_score::run(args),
    }
}

/// The files under those of `parts` that a folder has, or else all of its files.
fn task_folder(path: &Path, parts: &[&str]) -> Result<files::Folder> {
    let all = files_under(path)?;
    let is_in_parts = |file: &&hare_formats::input::file::File| parts.iter().any(|part| file.is_under(part));
    let has_parts = all.iter().any(|file| is_in_parts(&file));
    Ok(files::Folder::new(all.iter().filter(|file| !has_parts || is_in_parts(file)))?)
}

fn read_subtasks(
    folder: &files::Folder,
    path: &Path,
    (scenario, subtasks, topic): (Scenario, &str, &str),
    notices: &Notices,
) -> Result<Annotations> {
    let name = path.display().to_string();
    Ok(folder.annotations(scenario, subtasks, topic, notices, |file| {
        Err(Place { file: &name, line: None }.error(format!("{file} is missing")))
    })?)
}

fn training_documents(path: &Path, read: &ReadArgs) -> Result<Vec<Document>> {
    let (folder, notices) = (task_folder(path, &["gold", "input"])?, Notices::default());
    if folder.topics("A").is_empty() {
        return inputs::labelled(&[path.to_owned()], &read.reading());
    }
    let document = |topic: &str| {
        let text = folder
            .text(Scenario::Phrases, topic, &notices)?
            .with_context(|| format!("{}: input_{topic}.txt is missing", path.display()))?;
        let gold = read_subtasks(&folder, path, (Scenario::Phrases, "ABC", topic), &notices)?;
        document::document(topic, &text, &gold).with_context(|| path.display().to_string())
    };
    let documents = folder.topics("A").into_iter().map(document).collect();
    progress::report(&notices);
    documents
}

fn train(args: &TrainArgs) -> Result<()> {
    Folder::check(&args.output, &MODEL_FILES)?;
    let documents =
        args.corpus.iter().map(|path| training_documents(path, &args.read)).collect::<Result<Vec<_>>>()?.concat();
    if args.baseline {
        save(&args.output, kd::storage::files(Model::Baseline(Baseline::train(&documents)))?)?;
        progress::warn("the baseline holds the key phrases of its training text, word for word");
        return Ok(());
    }
    let (bar, kind) = (Bar::new(), if is_elmo(&args.encoder) { Kind::Elmo } else { Kind::Bert });
    ensure!(kind == Kind::Bert || args.finetune == 0, "--finetune needs a BERT-family encoder");
    let spec = Spec {
        kind,
        source: Some(lasting(&args.encoder)),
        context: 0,
        layers: args.layers,
        finetune: args.finetune,
        precision: Default::default(),
        extent: Default::default(),
    };
    let plan = Plan { epochs: args.epochs, seeds: args.seeds, seed: args.seed };
    let (system, [phrases, relations]) = kd::training::train(&documents, Features::load(&spec, &bar)?, plan, &bar)?;
    drop(bar);
    save(&args.output, kd::storage::files(Model::System(Box::new(system)))?)?;
    print(format_args!(
        "On held-out sentences, a single network's F1 is {phrases:.3} for key phrases and {relations:.3} for relations."
    ))
}

fn predict(args: &PredictArgs) -> Result<()> {
    let names: Vec<String> = Scenario::ALL.map(Scenario::folder).into_iter().chain([CONFIDENCES.to_owned()]).collect();
    let output = Folder::new(&args.output, &names.iter().map(String::as_str).collect::<Vec<_>>())?;
    let given_only = task_folder(&args.input, &["input"])?;
    let folder =
        if given_only.has_scenario_folders() { given_only } else { task_folder(&args.input, &["gold", "input"])? };
    ensure!(!folder.topics("I").is_empty(), "{} has no input_TOPIC.txt files", args.input.display());
    let (model, notices, mut confidences) = (
        kd::storage::load(&args.model, args.encoder.as_deref(), &Bar::new())?,
        Notices::default(),
        Confidences::default(),
    );
    for (scenario, topic) in Scenario::ALL
        .into_iter()
        .flat_map(|scenario| folder.topics("I").into_iter().map(move |topic| (scenario, topic)))
    {
        let Some(text) = folder.text(scenario, topic, &notices)? else { continue };
        if scenario != Scenario::Phrases
            && !folder.has_scenario_folders()
            && folder.file(scenario, 'A', topic).is_none()
        {
            notices.add("scenarios left out, for want of given phrases", format_args!("{scenario} of {topic}"));
            continue;
        }
        let given = read_subtasks(&folder, &args.input, (scenario, &"AB"[..scenario as usize], topic), &notices)?;
        document::document(topic, &text, &given)?;
        let found = model.predict(&text, scenario, &given)?;
        files::submission(scenario, topic, &found.at(Score::HALF))
            .iter()
            .try_for_each(|(name, content)| output.add(name, content.as_bytes()))?;
        confidences[scenario as usize].insert(topic.to_owned(), found);
    }
    if args.confidences {
        output.add(CONFIDENCES, &stored(&confidences))?;
    }
    progress::report(&notices);
    output.finish()
}
