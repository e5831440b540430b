use std::cell::Cell;
use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use super::output::{Content, Folder, FolderContent, is_stream, receipt, write_file, write_shards, write_table};
use super::selection::{ScoresArgs, SettingsArgs, no_scores, set_named, warn_of_left_out};
use super::{inputs, progress};
use hare_core::analysis::entities::entities;
use hare_core::analysis::highlights::Highlights;
use hare_core::analysis::predicted::Predicted;
use hare_core::analysis::predicted::segments;
use hare_core::analysis::settings::Preparation;
use hare_core::analysis::track::tracks;
use hare_core::corpus::Document;
use hare_core::corpus::gold::{Gold, Span};
use hare_core::report::listings;
use hare_core::report::table::Table;
use hare_core::scores::collection::Collection;
use hare_core::scores::set::{Mode, SetInfo, Smoothing};
use hare_documents::readers::references;
use hare_formats::Format;
use hare_formats::columns::conll;
use hare_formats::columns::hare_tsv;
use hare_formats::input::notices::Notices;
use hare_formats::records::jsonl;
use hare_formats::records::jsonl::Layout;
use hare_formats::records::label_studio;
use hare_formats::standoff::brat;

/// Convert a corpus or scores to another tool's format
///
/// A corpus is written with its gold, or with that of --labels. Scores are written with their predicted
/// segments as the spans, ready to correct in an annotation tool.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hare convert brat-folder/ --to jsonl -o corpus.jsonl
  hare convert scores.json --to label-studio --threshold 0.3 -o tasks.json
  hare convert pipeline-output.jsonl --to scores --gold test.jsonl -o scores.json")]
pub struct Args {
    #[arg(required = true)]
    input: Vec<PathBuf>,
    #[arg(long, ignore_case = true)]
    to: Target,
    /// A file, or a folder for brat and text; - is standard output
    #[arg(short, long)]
    output: PathBuf,
    /// Which spans to write [default: predicted for a file of scores; gold for a corpus or standard input]
    #[arg(long, ignore_case = true)]
    spans: Option<Spans>,
    /// The annotation set [default: the first, or all for --to scores]
    #[arg(long, value_name = "NAME")]
    set: Option<String>,
    #[command(flatten)]
    scores: ScoresArgs,
    #[command(flatten)]
    settings: SettingsArgs,
    /// Whether any document was written with its gold.
    #[arg(skip)]
    wrote_gold: Cell<bool>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Target {
    /// HARE's own JSON Lines, with offsets in code points
    Jsonl,
    /// JSON Lines with offsets in UTF-16 units, as doccano counts them
    Doccano,
    Prodigy,
    Spacy,
    Brat,
    Conll,
    LabelStudio,
    HareTsv,
    /// References, without spans
    Ris,
    /// A scores file, which then recommends the settings given here
    Scores,
    /// A CSV or TSV table of spans
    Segments,
    /// A folder of .txt files, without spans
    Text,
}

impl Target {
    fn has_spans(self) -> bool {
        !matches!(self, Self::Ris | Self::Text)
    }
}

/// The settings that turn scores into spans.
const SEGMENTING: [&str; 3] = ["--threshold", "--blanks", "--smoothing"];

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Spans {
    Gold,
    /// The segments, or the entities of a multiclass set unless a setting is given
    Predicted,
    /// What `hare eval` counts as entities
    Entities,
}

type Each<'a> = dyn FnMut(Document, Option<(&str, &[Predicted])>) -> Result<()> + 'a;

/// Gives each document with the spans to write as its gold. Predicted ones also come with their scores.
fn for_each(args: &Args, each: &mut Each) -> Result<()> {
    if writes_predicted(args)? { for_each_predicted(args, each) } else { for_each_gold(args, each) }?;
    if args.wrote_gold.get() { Ok(()) } else { args.scores.read.consent.require_if_gold(&args.output) }
}

fn writes_predicted(args: &Args) -> Result<bool> {
    let reading = args.scores.reading();
    Ok(match args.spans {
        Some(spans) => spans != Spans::Gold,
        None if args.set.is_some() => true,
        // Standard input can be read only once.
        None if args.input.iter().any(|path| is_stream(path)) => reading.format == Some(Format::Scores),
        None => inputs::sources(&args.input, &reading)?.first().is_some_and(|source| source.holds_scores(&reading)),
    })
}

fn for_each_gold(args: &Args, each: &mut Each) -> Result<()> {
    if args.to.has_spans() {
        args.settings.no_effect(&SEGMENTING, "on gold spans");
    }
    progress::no_effect([("--set", args.set.is_some())], "on gold spans");
    args.scores.no_effect_without_scores("on gold spans");
    let reading = args.scores.reading();
    let labels = args.settings.choices().labels;
    let mut known = BTreeSet::new();
    let mut gold = args.scores.gold()?;
    for document in inputs::documents(inputs::sources(&args.input, &reading)?, &reading) {
        let mut document = document?;
        gold.attach(&mut document)?;
        if !labels.is_empty() {
            known.extend(document.gold.iter().flat_map(Gold::labels).cloned());
            document.gold = document.gold.and_then(|gold| gold.of_labels(&labels));
        }
        if args.to.has_spans() && document.gold.as_ref().is_some_and(|gold| !gold.is_void()) {
            args.wrote_gold.set(true);
        }
        each(document, None)?;
    }
    progress::report(&reading.notices);
    if let Some(unknown) = labels.iter().find(|&label| !known.contains(label)) {
        bail!("the gold has no label {unknown:?}; it has {:?}", Vec::from_iter(known));
    }
    warn_of_left_out(&gold.finish()?);
    Ok(())
}

fn writes_entities(args: &Args, set: &SetInfo) -> bool {
    args.spans == Some(Spans::Entities) || (set.mode == Mode::Multiclass && !args.settings.has_segmenting())
}

fn for_each_predicted(args: &Args, each: &mut Each) -> Result<()> {
    let (set, settings) =
        args.scores.stream(&args.input, args.set.as_deref(), &args.settings, |set, settings, scored, annotation| {
            ensure!(!scored.text_withheld, "the scores were exported without their text");
            let predicted = if writes_entities(args, set) {
                let tracks = tracks(&scored.document, annotation, set, &settings.preparation);
                entities(Highlights { annotation, tracks: &tracks, settings }, set)
            } else {
                segments(&scored.document, annotation, set, settings)
            };
            let gold = Gold {
                spans: predicted.iter().map(|span| Span::new(span.range, &span.label)).collect(),
                ..Gold::default()
            };
            each(Document { gold: Some(gold), ..scored.document.clone() }, Some((&set.name, &predicted)))
        })?;
    args.scores.warn_of_unused_transitions(settings.preparation.smoothing);
    let name = &set.name;
    let written = match writes_entities(args, &set) {
        true => format!("entities that {name:?} predicts"),
        false => format!("segments that {name:?} predicts ({settings})"),
    };
    progress::say(format_args!("Wrote the {written}. For gold, pass --spans gold."));
    Ok(())
}

fn write_lines(args: &Args, line: impl Fn(&Document) -> String) -> Result<()> {
    write_file(&args.output, |out| for_each(args, &mut |document, _| Ok(out.write_all(line(&document).as_bytes())?)))
}

/// The layout depends on whether any document has relations, so all are read first.
fn write_doccano(args: &Args, out: &mut dyn Write, notices: &Notices) -> Result<()> {
    let mut documents = Vec::new();
    for_each(args, &mut |document, _| {
        documents.push(document);
        Ok(())
    })?;
    let layout = Layout::doccano_for(&documents);
    for document in &documents {
        out.write_all(jsonl::line(document, layout, notices).as_bytes())?;
    }
    Ok(())
}

/// CoNLL would call all of an unlabelled document not relevant, so those are written only if there are no others.
fn write_conll(args: &Args, out: &mut dyn Write, notices: &Notices) -> Result<()> {
    let mut unlabelled = Vec::new();
    let mut has_labelled = false;
    for_each(args, &mut |document, _| {
        if document.gold.as_ref().is_none_or(Gold::is_void) {
            unlabelled.push(document);
            return Ok(());
        }
        has_labelled = true;
        Ok(out.write_all(conll::document(&document, notices).as_bytes())?)
    })?;
    for document in &unlabelled {
        if has_labelled {
            notices.add("unlabelled documents left out, since O would call their text not relevant", &document.id);
        } else {
            out.write_all(conll::document(document, notices).as_bytes())?;
        }
    }
    Ok(())
}

fn write_tasks(args: &Args, out: &mut dyn Write, notices: &Notices) -> Result<()> {
    let mut separator = "";
    write!(out, "[")?;
    for_each(args, &mut |document, predicted| {
        let task = label_studio::task(&document, predicted, notices);
        Ok(write!(out, "{}\n{task}", std::mem::replace(&mut separator, ","))?)
    })?;
    Ok(writeln!(out, "\n]")?)
}

fn write_folder(args: &Args, notices: &Notices) -> Result<()> {
    let folder = Folder::new(&args.output)?;
    let mut writer = brat::Writer::default();
    for_each(args, &mut |mut document, _| {
        document.gold.take_if(|_| args.to == Target::Text);
        writer.files(&document, notices).iter().try_for_each(|(name, content)| folder.add(name, content.as_bytes()))
    })?;
    if args.to == Target::Brat {
        for (name, content) in writer.configuration_files() {
            folder.add(&name, content.as_bytes())?;
        }
    }
    folder.finish()
}

fn write_tsv(args: &Args, out: &mut dyn Write, notices: &Notices) -> Result<()> {
    // The original HARE does its own smoothing, so scores are raw unless asked otherwise.
    let smoothing = args.settings.choices().smoothing.unwrap_or(Smoothing::None);
    let written =
        args.scores.stream(&args.input, args.set.as_deref(), &args.settings, |set, settings, scored, annotation| {
            ensure!(settings.thresholds.len() == 1, "the TSV has one score per token; choose a label with --labels");
            ensure!(!scored.text_withheld, "the scores were exported without their text");
            let preparation = Preparation { smoothing, ..settings.preparation.clone() };
            let tracks = tracks(&scored.document, annotation, set, &preparation);
            Ok(out.write_all(
                hare_tsv::rows(&scored.document, &annotation.tokens.ranges(), &tracks[0], notices).as_bytes(),
            )?)
        });
    written?;
    args.scores.warn_of_unused_transitions(smoothing);
    args.scores.read.consent.require_if_gold(&args.output)
}

fn write_segments(args: &Args) -> Result<()> {
    let mut table = Table::new(listings::SEGMENT_COLUMNS);
    for_each(args, &mut |document, predicted| {
        let spans = document.gold.iter().flat_map(Gold::fragments).enumerate();
        let scored = spans.map(|(at, (range, label))| (range, label, predicted.map(|(_, spans)| spans[at].score)));
        table.rows.extend(listings::segment_rows(&document, scored));
        Ok(())
    })?;
    write_table(&args.output, &table)
}

fn write_scores(args: &Args) -> Result<()> {
    let (mut scores, shards) = args.scores.load_shards(&args.input, Collection::default())?;
    ensure!(!scores.sets.is_empty(), no_scores(&args.input[0]));
    if let Some(name) = &args.set {
        scores.keep_set(set_named(&scores, name)?);
    }
    for set in 0..scores.sets.len() {
        let labels = args.settings.settings(&scores.sets[set])?.preparation.labels;
        args.settings.choices().recommend_in(&mut scores.sets[set]);
        if scores.sets[set].mode == Mode::Multiclass {
            args.settings.no_effect(&["--labels"], "on a multiclass set, whose labels all compete for each token");
        } else if labels.len() < scores.sets[set].labels.len() {
            scores.keep_labels(set, &labels);
        }
    }
    write_shards(&args.output, &scores, shards.joined())
}

fn check_output(args: &Args) -> Result<()> {
    let guard = args.scores.guard(&args.input)?;
    match args.to {
        Target::Brat | Target::Text => guard.folder(&args.output, FolderContent::Texts)?,
        Target::Scores => guard.file(&args.output, Content::Scores)?,
        Target::Segments => guard.file(&args.output, Content::Table)?,
        _ => guard.file(&args.output, Content::Corpus)?,
    };
    Ok(())
}

fn warn_of_unused(args: &Args) {
    let mut unused = vec!["--gold-scorer", "--collapse-gold", "--min-score"];
    match args.to {
        Target::Scores => {}
        Target::HareTsv => unused.extend(["--model-scorer", "--threshold", "--blanks"]),
        Target::Ris | Target::Text => unused.extend(["--model-scorer", "--labels"].into_iter().chain(SEGMENTING)),
        _ => unused.push("--model-scorer"),
    }
    let why = "on this format";
    args.settings.no_effect(&unused, why);
    let has_choice_of_spans = args.to.has_spans() && !matches!(args.to, Target::Scores | Target::HareTsv);
    progress::no_effect([("--spans", args.spans.is_some() && !has_choice_of_spans)], why);
}

pub fn run(args: &Args) -> Result<()> {
    check_output(args)?;
    warn_of_unused(args);
    let notices = Notices::default();
    match args.to {
        Target::Jsonl => write_lines(args, |document| jsonl::line(document, Layout::Hare, &notices)),
        Target::Doccano => write_file(&args.output, |out| write_doccano(args, out, &notices)),
        Target::Prodigy => write_lines(args, |document| jsonl::line(document, Layout::Prodigy, &notices)),
        Target::Spacy => write_lines(args, |document| jsonl::line(document, Layout::Spacy, &notices)),
        Target::Ris => write_lines(args, references::to_ris),
        Target::Conll => write_file(&args.output, |out| write_conll(args, out, &notices)),
        Target::LabelStudio => write_file(&args.output, |out| write_tasks(args, out, &notices)),
        Target::Brat | Target::Text => write_folder(args, &notices),
        Target::HareTsv => write_file(&args.output, |out| write_tsv(args, out, &notices)),
        Target::Segments => write_segments(args),
        Target::Scores => write_scores(args),
    }?;
    if args.wrote_gold.get() {
        receipt::note_gold(&args.output);
    }
    progress::report(&notices);
    Ok(())
}
