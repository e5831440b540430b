use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::output::{Folder, write_file, write_scores, write_table};
use super::selection::{ScoresArgs, SettingsArgs, no_scores};
use super::{inputs, progress};
use hare_core::analysis::predicted::Predicted;
use hare_core::analysis::predicted::segments;
use hare_core::analysis::track::tracks;
use hare_core::corpus::Document;
use hare_core::corpus::gold::{Gold, Span};
use hare_core::report::listings;
use hare_core::report::table::Table;
use hare_core::scores::collection::Collection;
use hare_formats::Format;
use hare_formats::columns::conll;
use hare_formats::columns::hare_tsv;
use hare_formats::documents::references;
use hare_formats::input::notices::Notices;
use hare_formats::records::jsonl;
use hare_formats::records::jsonl::Layout;
use hare_formats::records::label_studio;
use hare_formats::standoff::brat;

/// Convert a corpus or scores to another tool's format
///
/// A corpus is written with its gold. Scores are written with their predicted segments as the spans,
/// ready to correct in an annotation tool.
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
    /// The annotation set [default: the first]
    #[arg(long, value_name = "NAME")]
    set: Option<String>,
    /// Accepted for older scripts. Label Studio's offsets are always written in code points
    #[arg(long, hide = true)]
    code_points: bool,
    #[command(flatten)]
    scores: ScoresArgs,
    #[command(flatten)]
    settings: SettingsArgs,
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
    Scores,
    /// A CSV or TSV table of spans
    #[value(alias = "csv")]
    Segments,
    /// A folder of .txt files, without spans
    Text,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Spans {
    Gold,
    Predicted,
}

type Each<'a> = dyn FnMut(Document, Option<(&str, &[Predicted])>) -> Result<()> + 'a;

/// Gives each document with the spans to write as its gold. Predicted ones also come with their scores.
fn for_each(args: &Args, each: &mut Each) -> Result<()> {
    let reading = args.scores.reading();
    let mut sources = inputs::sources(&args.input, &reading)?;
    let predicted = match args.spans {
        Some(spans) => spans == Spans::Predicted,
        None if args.set.is_some() => true,
        // Standard input can be read only once.
        None if args.input.iter().any(|path| super::output::is_stream(path)) => reading.format == Some(Format::Scores),
        None => sources.first().is_some_and(|source| source.holds_scores(&reading)),
    };
    if !predicted {
        let mut gold = args.scores.gold()?;
        for document in inputs::documents(std::mem::take(&mut sources), &reading) {
            let mut document = document?;
            gold.attach(&mut document)?;
            each(document, None)?;
        }
        progress::report(&reading.notices);
        return gold.finish();
    }
    let (set, settings) =
        args.scores.stream(&args.input, args.set.as_deref(), &args.settings, |set, settings, scored, annotation| {
            ensure!(!scored.text_withheld, "the scores were exported without their text");
            let predicted = segments(&scored.document, annotation, set, settings);
            let gold = Gold {
                spans: predicted.iter().map(|span| Span::new(span.range, &span.label)).collect(),
                ..Gold::default()
            };
            each(Document { gold: Some(gold), ..scored.document.clone() }, Some((&set.name, &predicted)))
        })?;
    progress::say(format_args!(
        "Wrote the segments that {:?} predicts ({settings}). For gold, pass --spans gold.",
        set.name
    ));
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
    let folder = Folder::new(&args.output, &[])?;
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
    let written =
        args.scores.stream(&args.input, args.set.as_deref(), &args.settings, |set, settings, scored, annotation| {
            ensure!(settings.thresholds.len() == 1, "the TSV has one score per token; choose a label with --labels");
            ensure!(!scored.text_withheld, "the scores were exported without their text");
            // The original HARE does its own smoothing, so scores are raw unless asked otherwise.
            let mut preparation = settings.preparation.clone();
            preparation.smoothing =
                args.settings.choices().smoothing.unwrap_or(hare_core::scores::set::Smoothing::None);
            let tracks = tracks(&scored.document, annotation, set, &preparation);
            Ok(out.write_all(
                hare_tsv::rows(&scored.document, &annotation.tokens.ranges(), &tracks[0], notices).as_bytes(),
            )?)
        });
    written.map(drop)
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

pub fn run(args: &Args) -> Result<()> {
    let notices = Notices::default();
    match args.to {
        Target::Jsonl => write_lines(args, |document| jsonl::line(document, Layout::Hare, &notices)),
        Target::Doccano => write_file(&args.output, |out| write_doccano(args, out, &notices)),
        Target::Prodigy => write_lines(args, |document| jsonl::line(document, Layout::Prodigy, &notices)),
        Target::Spacy => write_lines(args, |document| jsonl::line(document, Layout::Spacy, &notices)),
        Target::Ris => write_lines(args, references::to_ris),
        Target::Conll => write_lines(args, |document| conll::document(document, &notices)),
        Target::LabelStudio => write_file(&args.output, |out| write_tasks(args, out, &notices)),
        Target::Brat | Target::Text => write_folder(args, &notices),
        Target::HareTsv => write_file(&args.output, |out| write_tsv(args, out, &notices)),
        Target::Segments => write_segments(args),
        Target::Scores => {
            let scores = args.scores.load(&args.input, Collection::default())?;
            ensure!(!scores.sets.is_empty(), no_scores(&args.input[0]));
            write_scores(&args.output, &scores)
        }
    }?;
    progress::report(&notices);
    Ok(())
}
