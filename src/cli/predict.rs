use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};

use super::any_model::ModelArgs;
use super::inputs::{self, ReadArgs};
use super::journal::{self, Journal};
use super::output::receipt::{self, Provenance};
use super::output::{Content, is_stream, write_bytes, write_documents_under, write_file};
use super::progress::{self, Bar};
use super::{remedies, within};
use crate::api::jobs::predict::{ScoringArgs, scored_groups, warn_if_no_term_matched};
use hare_core::corpus::Document;
use hare_core::scores::ScoredDocument;
use hare_core::scores::set::SetInfo;
use hare_core::scores::shards::Shards;
use hare_model::Progress;

/// Score documents with a model
///
/// Finished documents are kept in OUTPUT.partial until the run ends. After a kill, run the same command
/// again to resume.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hare predict model notes/ -o scores.json
  hare predict dslim/bert-base-NER notes/ -o scores.json
  hare predict terms.csv notes/ -o scores.json
  hare predict model warehouse.jsonl.gz --shard 2/8 --keep-going -o shard-2.json
  cat notes.jsonl | hare predict model - -o - | hare rank - --top 20")]
pub struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// Documents in any format that HARE reads; - is standard input
    #[arg(default_value = "-")]
    corpus: Vec<PathBuf>,
    /// The scores file, gzipped if it ends in .gz; - is standard output
    #[arg(short, long, value_name = "SCORES", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    scoring: ScoringArgs,
    /// Score every Nth document, starting with the Ith
    #[arg(long, value_name = "I/N", value_parser = shard)]
    shard: Option<Shards>,
    /// Carry on past unreadable documents, and list them in OUTPUT.errors
    #[arg(long)]
    keep_going: bool,
    #[command(flatten)]
    read: ReadArgs,
}

fn shard(text: &str) -> Result<Shards, String> {
    let (number, count) = text.split_once('/').ok_or("expected I/N, such as 2/8")?;
    let count = within(1..=1_000_000)(count)?;
    Ok(Shards::one(within(1..=count)(number)?, count))
}

impl Args {
    /// Where `--keep-going` lists what it skips.
    fn errors_file(&self) -> PathBuf {
        self.output.with_added_extension("errors")
    }

    fn check_outputs(&self) -> Result<()> {
        let inputs = [self.corpus.clone(), self.model.files()].concat();
        let guard = self.read.guard(inputs)?.file(&self.output, Content::Scores)?;
        if !is_stream(&self.output) {
            let partial = journal::path_for(&self.output)?;
            let guard = guard.side_file(&partial, || journal::looks_own(&partial))?;
            if self.keep_going {
                guard.side_file(&self.errors_file(), || false)?;
            }
        }
        Ok(())
    }
}

/// The documents that this run scores: those of its shard that can be read.
struct Intake<'a, I> {
    args: &'a Args,
    documents: I,
    bar: &'a Bar,
    /// How many were readable, in any shard.
    read: usize,
    /// What was wrong with each that `--keep-going` passed over.
    skipped: Vec<String>,
}

impl<I> Intake<'_, I> {
    /// With nothing readable, the fault is not a document's, and empty scores must not replace good ones.
    fn failure(&mut self) -> Option<anyhow::Error> {
        let first = self.skipped.first().filter(|_| self.read == 0)?;
        let failure = anyhow!("no document could be read; {first}");
        self.skipped.clear();
        Some(failure)
    }
}

impl<I: Iterator<Item = Result<Document>>> Iterator for Intake<'_, I> {
    type Item = Result<Document>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let Some(document) = self.documents.next() else { return self.failure().map(Err) };
            match document {
                Ok(document) => {
                    let place = self.read;
                    self.read += 1;
                    if self.args.shard.as_ref().is_none_or(|shard| shard.hold(place)) {
                        return Some(Ok(document));
                    }
                }
                Err(error) if self.args.keep_going => {
                    let message = remedies::explain(&error);
                    self.bar.note(&format!("warning: skipped: {message}"));
                    self.skipped.push(message);
                }
                Err(error) => return Some(Err(error)),
            }
        }
    }
}

pub fn run(args: &Args) -> Result<()> {
    args.check_outputs()?;
    let bar = Bar::new();
    let reading = args.read.reading();
    let sources = inputs::sources(&args.corpus, &reading)?;
    let model = args.model.load(reading.encoding.as_deref(), &bar)?;
    let (scorer, set) = args.scoring.scorer(&model)?;

    let documents = inputs::documents(sources, &reading);
    let mut intake = Intake { args, documents, bar: &bar, read: 0, skipped: Vec::new() };
    if is_stream(&args.output) {
        write_stream(args, &[set], scored_groups(&scorer, &mut intake, &bar))?;
    } else {
        let sets = [set];
        let mut journal = Journal::open(&args.output, &sets, args.shard.as_ref())?;
        let first_unfinished = journal.skip_finished(&mut intake)?;
        let unfinished = first_unfinished.map(Ok).into_iter().chain(&mut intake);
        journal.finish(scored_groups(&scorer, unfinished, &bar))?;
    }
    let skipped = intake.skipped;
    drop(bar);
    progress::report(&reading.notices);
    warn_if_no_term_matched(&scorer);
    if is_stream(&args.output) { Ok(()) } else { list_skipped(&args.errors_file(), &skipped) }
}

fn write_stream(
    args: &Args,
    sets: &[SetInfo],
    groups: impl Iterator<Item = Result<Vec<ScoredDocument>>>,
) -> Result<()> {
    // Input that cannot be read at all should leave the stream empty.
    let mut groups = groups.peekable();
    if let Some(Err(error)) = groups.next_if(Result::is_err) {
        return Err(error);
    }
    let documents = groups.flat_map(|group| match group {
        Ok(group) => group.into_iter().map(Ok).collect(),
        Err(error) => vec![Err(error)],
    });
    write_file(&args.output, |out| write_documents_under(out, sets, args.shard.as_ref(), documents))
}

fn list_skipped(path: &Path, skipped: &[String]) -> Result<()> {
    if skipped.is_empty() {
        return remove_earlier_list(path);
    }
    let lines: String = skipped.iter().map(|message| format!("{message}\n")).collect();
    write_bytes(path, lines.as_bytes())?;
    progress::warn(format_args!("unreadable documents: {}, listed in {}", skipped.len(), path.display()));
    Ok(())
}

/// It would say that documents are missing from scores that have them.
fn remove_earlier_list(path: &Path) -> Result<()> {
    if receipt::provenance(path) == Provenance::Unchanged {
        std::fs::remove_file(path).with_context(|| format!("cannot remove {}", path.display()))?;
    } else if path.metadata().is_ok_and(|found| found.len() > 0) {
        progress::warn(format_args!("{} is not about this run, which skipped nothing", path.display()));
    }
    Ok(())
}
