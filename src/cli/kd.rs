use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::inputs::{self, ReadArgs, files_under};
use super::output::{Consent, Folder, FolderContent, Guard, print};
use super::progress::{self, Bar};
use super::{kd_score, model_folder, within};
use hare_core::corpus::Document;
use hare_core::kd::{Annotations, Scenario, document};
use hare_core::scores::score::Score;
use hare_formats::input::error::Place;
use hare_formats::input::file::File;
use hare_formats::input::notices::Notices;
use hare_formats::kd::bundle::{CONFIDENCES, Confidences, stored};
use hare_formats::kd::files;
use hare_model::kd::baseline::Baseline;
use hare_model::kd::training::{Plan, TrainedSystem};
use hare_model::kd::{self, Model};
use hare_model::pretrained;
use hare_model::spec::{Kind, Spec};

const ENCODER: &str = "google-bert/bert-base-multilingual-cased";
const LAYERS: usize = 8;
const PLAN: Plan = Plan { epochs: 30, seeds: 6, seed: 1 };

/// The eHealth-KD task: key phrases, their classes and their relations
#[derive(clap::Subcommand)]
pub enum Command {
    Train(Box<TrainArgs>),
    Predict(PredictArgs),
    Score(Box<kd_score::Args>),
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
    #[arg(long, value_name = "HUB_NAME|DIR", default_value = ENCODER)]
    encoder: String,
    /// How many of the encoder's last layers are mixed
    #[arg(long, default_value_t = LAYERS, value_parser = within(1..=100usize))]
    layers: usize,
    /// Train the encoder's top N layers instead
    #[arg(long, value_name = "N", default_value_t = 0)]
    finetune: usize,
    #[arg(long, default_value_t = PLAN.epochs, value_parser = within(1..=10_000usize))]
    epochs: usize,
    /// Train this many networks and average them
    #[arg(long, default_value_t = PLAN.seeds, value_parser = within(1..=32usize))]
    seeds: usize,
    #[arg(long, default_value_t = PLAN.seed)]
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
    #[command(flatten)]
    consent: Consent,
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
    let is_in_parts = |file: &&File| parts.iter().any(|part| file.is_under(part));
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
    let folder = task_folder(path, &["gold", "input"])?;
    let notices = Notices::default();
    if folder.topics("A").is_empty() {
        return inputs::labelled(&[path.to_owned()], &read.reading());
    }
    progress::no_effect([("--account", read.account.is_some())], "on the task's own files");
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

fn warn_of_unused(args: &TrainArgs) {
    let of_networks = [
        ("--encoder", args.encoder != ENCODER),
        ("--layers", args.layers != LAYERS),
        ("--finetune", args.finetune > 0),
        ("--epochs", args.epochs != PLAN.epochs),
        ("--seeds", args.seeds != PLAN.seeds),
        ("--seed", args.seed != PLAN.seed),
    ];
    if args.baseline {
        progress::no_effect(of_networks, "on the baseline");
    } else if args.finetune > 0 || pretrained::encoder_at(&args.encoder).kind == Kind::Elmo {
        progress::no_effect([("--layers", args.layers != LAYERS)], "with --finetune or ELMo");
    }
}

fn train(args: &TrainArgs) -> Result<()> {
    let read = args.corpus.iter().map(PathBuf::as_path).chain([Path::new(&args.encoder)]);
    args.read.guard(read)?.folder(&args.output, FolderContent::Model)?;
    warn_of_unused(args);
    let mut documents = Vec::new();
    for path in &args.corpus {
        documents.extend(training_documents(path, &args.read)?);
    }
    if args.baseline {
        let model = Model::Baseline(Baseline::train(&documents));
        model_folder::save(&args.output, &kd::storage::to_bytes(model)?)?;
        progress::warn("the baseline holds the key phrases of its training text, word for word");
        return Ok(());
    }
    let origin = pretrained::encoder_at(&args.encoder);
    ensure!(origin.kind == Kind::Bert || args.finetune == 0, "--finetune needs a BERT-family encoder");
    let spec = Spec { layers: args.layers, finetune: args.finetune, ..Spec::plain(origin) };
    let plan = Plan { epochs: args.epochs, seeds: args.seeds, seed: args.seed };
    let bar = Bar::new();
    let features = pretrained::load(&spec, None, &bar)?;
    let TrainedSystem { system, phrase_f1, relation_f1 } = kd::training::train(&documents, features, plan, &bar)?;
    drop(bar);
    model_folder::save(&args.output, &kd::storage::to_bytes(Model::System(Box::new(system)))?)?;
    print(format_args!(
        "On held-out sentences, a single network's F1 is {phrase_f1:.3} for key phrases \
        and {relation_f1:.3} for relations."
    ))
}

/// The organisers' scenario folders, or else a labelled folder, whose gold stands in for what they give.
fn input_folder(path: &Path) -> Result<files::Folder> {
    let given_only = task_folder(path, &["input"])?;
    let folder = if given_only.has_scenario_folders() { given_only } else { task_folder(path, &["gold", "input"])? };
    ensure!(!folder.topics("I").is_empty(), "{} has no input_TOPIC.txt files", path.display());
    Ok(folder)
}

fn predict(args: &PredictArgs) -> Result<()> {
    let read = [&args.model, &args.input, &args.input.join("input"), &args.input.join("gold")];
    Guard::new(read, args.consent).folder(&args.output, FolderContent::Submission)?;
    let output = Folder::new(&args.output)?;
    let folder = input_folder(&args.input)?;
    let model = model_folder::load_kd(&args.model, args.encoder.as_deref(), &Bar::new())?;
    let notices = Notices::default();
    let mut confidences = Confidences::default();
    for scenario in Scenario::ALL {
        let given_subtasks = &"AB"[..scenario as usize];
        for topic in folder.topics("I") {
            let Some(text) = folder.text(scenario, topic, &notices)? else { continue };
            let lacks_phrases = !folder.has_scenario_folders() && folder.file(scenario, 'A', topic).is_none();
            if scenario != Scenario::Phrases && lacks_phrases {
                notices.add("scenarios left out, for want of given phrases", format_args!("{scenario} of {topic}"));
                continue;
            }
            let given = read_subtasks(&folder, &args.input, (scenario, given_subtasks, topic), &notices)?;
            // Refuses given phrases that lie outside the text.
            document::document(topic, &text, &given)?;
            let found = model.predict(&text, scenario, &given)?;
            for (name, content) in files::submission(scenario, topic, &found.at(Score::HALF)) {
                output.add(&name, content.as_bytes())?;
            }
            confidences[scenario as usize].insert(topic.to_owned(), found);
        }
    }
    if args.confidences {
        output.add(CONFIDENCES, &stored(&confidences))?;
    }
    progress::report(&notices);
    output.finish()
}
