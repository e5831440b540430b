use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use hare_core::analysis::outcome::DocumentFigures;
use hare_core::analysis::settings::Settings;
use hare_core::analysis::track::tracks;
use hare_core::corpus::Document;
use hare_core::corpus::gold::LabelFilter;
use hare_core::corpus::offsets::CharRange;
use hare_core::corpus::tokens::overlapping;
use hare_core::passages::Unit;
use hare_core::report::table::{Cell, Table};
use hare_core::scores::set::{RELEVANT, Scorer};
use hare_core::search::query::Query;
use hare_review::learner::TrainingSet;
use hare_review::simulation::{Judged, ReadUnit, Simulation, Streamed, relevant_ranges};
use hare_review::workspace::Workspace;

use super::output::{Content, print_or_json, write_file};
use super::selection::{ScoresArgs, SettingsArgs};
use super::{inputs, keyword, progress};
use crate::api::jobs::find;
use crate::api::support::meaning;

const HEADER: [&str; 7] =
    ["Label", "Documents", "Relevant", "Read to target", "Read at random", "Read at stop", "Recall at stop"];
const NONE_RELEVANT: &str = "no document is relevant by gold; add labels with --gold CORPUS";
const HINT_HEADER: [&str; 2] = ["Read at hint", "Recall at hint"];

/// The options that say how a set's scores are ranked.
const FOR_SCORES: [&str; 10] = [
    "set",
    "threshold",
    "blanks",
    "smoothing",
    "model_scorer",
    "gold_scorer",
    "collapse_gold",
    "min_score",
    "transitions",
    "breaks",
];

/// Simulate a review, with gold as the reader
///
/// Reads down each label's ranking, or with --query down the order that the page's learner gives as it
/// learns from each verdict. Reports the share read to reach 95% recall, the same in random order, and
/// where the stopping rule ends the review. The review itself is on the page.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hare simulate scores.json --gold test.jsonl --model-scorer sum
  hare simulate contracts.jsonl --query 'governing law' --labels 'Governing Law'")]
pub struct Args {
    /// Scores, or with --query a labelled corpus
    #[arg(required = true, value_name = "SCORES|CORPUS")]
    scores: Vec<PathBuf>,
    /// The annotation set [default: the first]
    #[arg(long, value_name = "NAME")]
    set: Option<String>,
    /// Start from these words and learn from the verdicts. --labels then names the gold that is looked for
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, conflicts_with_all = FOR_SCORES)]
    query: Option<String>,
    /// What is judged at a time [default: document for a pile of abstracts, else passage]
    #[arg(long, requires = "query", ignore_case = true, value_parser = keyword::<Unit>())]
    unit: Option<Unit>,
    /// Find by meaning too, with a sentence encoder such as sentence-transformers/all-MiniLM-L6-v2
    #[arg(long, requires = "query", value_name = "HUB_NAME|DIR")]
    encoder: Option<String>,
    /// Write each document's id, a line each, in the order first read
    #[arg(long, requires = "query", value_name = "FILE")]
    order: Option<PathBuf>,
    /// Write each unit's document and offsets, as a line of JSON each, in the order shown
    #[arg(long, requires = "query", value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Read for an answer in each document, and at most N passages of each
    #[arg(long, requires = "query", value_name = "N")]
    per_document: Option<NonZeroUsize>,
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: ScoresArgs,
    #[command(flatten)]
    settings: SettingsArgs,
}

pub fn run(args: &Args) -> Result<()> {
    args.input
        .guard(&args.scores)?
        .file(args.order.as_ref(), Content::Other)?
        .file(args.trace.as_ref(), Content::Json)?;
    let table = match &args.query {
        Some(query) => by_learning(args, query)?,
        None => by_rank(args)?,
    };
    print_or_json(&table, args.json)
}

fn row(label: &str, report: &Simulation) -> Vec<Cell> {
    let shares = [report.read_to_target, report.read_at_random, report.read_at_stop, report.recall_at_stop];
    let mut row = vec![label.into(), report.units.into(), report.relevant.into()];
    row.extend(shares.map(Cell::from));
    row
}

fn by_rank(args: &Args) -> Result<Table> {
    let mut streamed = Streamed::default();
    // By label, then by document. `None` where there is no gold.
    let mut rankings: Vec<Vec<Option<Judged>>> = Vec::new();
    let (set, settings) = args.input.stream_with_misses(
        &args.scores,
        args.set.as_deref(),
        &args.settings,
        |set, settings, scored, annotation| {
            let tracks = tracks(&scored.document, annotation, set, &settings.preparation);
            let ranked = |outcome: DocumentFigures| {
                let relevant = outcome.judged?.gold.relevant > 0;
                Some(Judged { key: outcome.model.key(settings.model_scorer), relevant })
            };
            rankings.resize(tracks.len(), Vec::new());
            for (ranking, outcome) in rankings.iter_mut().zip(DocumentFigures::by_label(&tracks, settings)) {
                ranking.push(ranked(outcome));
            }
            streamed.add(&scored.document);
            Ok(())
        },
    )?;
    warn_of_unused(args, &settings);
    let labels = settings.preparation.labels.iter().map(|&label| set.span_label(label));
    let read = labels.zip(streamed.read(&rankings));
    let rows: Vec<_> = read.filter_map(|(label, report)| Some(row(label, &report?))).collect();
    ensure!(!rows.is_empty(), NONE_RELEVANT);
    Ok(Table::new(HEADER).with_rows(rows))
}

fn warn_of_unused(args: &Args, settings: &Settings) {
    let scorer = settings.model_scorer;
    args.settings.no_effect(&["--gold-scorer", "--collapse-gold"], "here, where any gold makes a document relevant");
    if matches!(scorer, Scorer::Sum | Scorer::Expected) {
        args.settings.no_effect(&["--threshold", "--blanks"], &format!("on the order of the {scorer} scorer"));
    }
    args.settings.warn_of_unused_min_score(scorer);
    args.input.warn_of_unused_transitions(settings.preparation.smoothing);
}

fn by_learning(args: &Args, query: &str) -> Result<Table> {
    find::ensure_searchable(query)?;
    let corpus = Labelled::read(args)?;
    let mut workspace = Workspace::new(corpus.documents);
    ensure!(args.per_document.is_none() || args.unit != Some(Unit::Document), "--per-document reads by passage");
    let mut pile = find::index(&mut workspace, args.unit.or(args.per_document.map(|_| Unit::Passage)))?;
    if let Some(name) = &args.encoder {
        pile = meaning::encode(&mut workspace, pile, &TrainingSet::from_query(query), name)?;
    }
    let has_meaning = args.encoder.is_some() && pile.suits_meaning();
    if !has_meaning && !pile.has_match(&Query::parse(query)) {
        progress::warn(format_args!("{}. The review starts with no guide", find::no_match(&pile, query)));
    }
    if pile.unit() == Unit::Passage && args.per_document.is_none() {
        progress::say("Judging passages, so every count and share is of passages. Choose otherwise with --unit.");
    }
    let is_relevant = |document: usize, range| !overlapping(&corpus.relevant[document], range).is_empty();
    let answerable = corpus.relevant.iter().filter(|ranges| !ranges.is_empty()).count();
    ensure!(answerable > 0, NONE_RELEVANT);
    let read = match args.per_document {
        Some(most) => workspace.simulate_answers(query, most.get(), is_relevant)?,
        None => workspace.simulate(query, pile.unit(), is_relevant)?,
    };
    let documents = workspace.project().documents();
    if let Some(path) = &args.order {
        write_order(path, documents, &read)?;
    }
    if let Some(path) = &args.trace {
        write_trace(path, documents, &read)?;
    }
    if args.per_document.is_some() {
        let found = read.iter().filter(|unit| unit.relevant).count();
        let counts = [documents.len(), answerable, found, read.len()].map(Cell::from);
        let row = [corpus.label.into()].into_iter().chain(counts).collect();
        return Ok(Table::new(["Label", "Documents", "Relevant", "Found", "Passages read"]).with_rows([row]));
    }
    let report = Simulation::of(&read).context(NONE_RELEVANT)?;
    let mut row = row(&corpus.label, &report);
    row.extend([report.read_at_hint, report.recall_at_hint].map(Cell::from));
    Ok(Table::new(HEADER.into_iter().chain(HINT_HEADER)).with_rows([row]))
}

/// The documents whose gold says, of all their text, whether it is on the topic.
struct Labelled {
    label: String,
    documents: Vec<Document>,
    /// By document.
    relevant: Vec<Vec<CharRange>>,
}

impl Labelled {
    fn read(args: &Args) -> Result<Self> {
        let reading = args.input.reading();
        let mut documents = inputs::corpus(&args.scores, &reading)?;
        let mut gold = args.input.gold()?;
        for document in &mut documents {
            gold.attach(document)?;
        }
        gold.finish()?;

        let labels = args.settings.choices().labels;
        let label = topic_name(&documents, &labels)?;
        let topic = LabelFilter { any_label: labels.is_empty(), labels };
        let mut judged = Self { label, documents: Vec::new(), relevant: Vec::new() };
        for document in documents {
            match relevant_ranges(&document, &topic) {
                Some(ranges) => {
                    judged.relevant.push(ranges);
                    judged.documents.push(document);
                }
                None => reading.notices.add("documents left out, as unlabelled or only partly reviewed", &document.id),
            }
        }
        progress::report(&reading.notices);
        ensure!(
            !judged.documents.is_empty(),
            "no document is labelled throughout, so gold cannot stand in for a reader"
        );
        Ok(judged)
    }
}

/// Checks the `chosen` labels against the gold.
fn topic_name(documents: &[Document], chosen: &[String]) -> Result<String> {
    let spans = documents.iter().filter_map(|document| document.gold.as_ref()).flat_map(|gold| &gold.spans);
    let known: BTreeSet<&str> = spans.map(|span| span.label.as_str()).collect();
    let Some(&first) = known.first() else {
        bail!(
            "no document is relevant by gold; add labels with --gold CORPUS, or search without them with `hare find`"
        );
    };
    if let Some(unknown) = chosen.iter().find(|label| !known.contains(label.as_str())) {
        bail!("the gold has no label {unknown:?}; it has {:?}", Vec::from_iter(known));
    }
    if !chosen.is_empty() {
        return Ok(chosen.join(","));
    }
    if known.len() == 1 {
        return Ok(first.to_owned());
    }
    progress::say(format_args!("All {} gold labels count as relevant; choose among them with --labels.", known.len()));
    Ok(RELEVANT.to_owned())
}

/// A blank document has no passage, and comes last.
fn write_order(path: &Path, documents: &[Document], read: &[ReadUnit]) -> Result<()> {
    let as_read = read.iter().map(|step| step.document);
    let mut is_listed = vec![false; documents.len()];
    write_file(path, |out| {
        for document in as_read.chain(0..documents.len()) {
            if !is_listed[document] {
                is_listed[document] = true;
                writeln!(out, "{}", documents[document].id)?;
            }
        }
        Ok(())
    })
}

fn write_trace(path: &Path, documents: &[Document], read: &[ReadUnit]) -> Result<()> {
    write_file(path, |out| {
        for ReadUnit { document, range, .. } in read {
            let id = serde_json::to_string(&documents[*document].id)?;
            writeln!(out, r#"{{"id":{id},"start":{},"end":{}}}"#, range.start, range.end)?;
        }
        Ok(())
    })
}
