use std::collections::{HashSet, VecDeque};
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::inputs::{self, ReadArgs};
use super::output::{Content, is_stream, write_documents_under, write_file, write_shards};
use super::progress;
use super::selection::no_scores;
use hare_core::scores::ScoredDocument;
use hare_core::scores::collection::{Collection, duplicate_id};
use hare_core::scores::shards::ShardTally;
use hare_formats::input::error::Place;
use hare_formats::{Record, Stream};

/// Join scores files: shards of one run, or different models' scores for the same documents
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hare merge shard-1.json shard-2.json -o scores.json")]
pub struct Args {
    #[arg(required = true)]
    scores: Vec<PathBuf>,
    #[arg(short, long)]
    output: PathBuf,
    #[command(flatten)]
    read: ReadArgs,
}

struct Part {
    path: String,
    stream: Stream,
}

pub fn run(args: &Args) -> Result<()> {
    ensure!(!args.scores.iter().any(|path| is_stream(path)), "merge may read its inputs twice, so they must be files");
    args.read.guard(&args.scores)?.file(&args.output, Content::Scores)?;
    let reading = args.read.reading();
    let mut parts = Vec::new();
    for source in inputs::sources(&args.scores, &reading)? {
        parts.push(Part { path: source.path().to_owned(), stream: source.open(&reading)? });
    }
    ensure!(parts.iter().any(|part| !part.stream.sets.is_empty()), no_scores(&args.scores[0]));
    let sets = parts[0].stream.sets.clone();
    if parts.iter().any(|part| part.stream.sets != sets) {
        let (scores, shards) = inputs::scores(&args.scores, &args.read.reading(), Collection::default())?;
        return write_shards(&args.output, &scores, shards.joined());
    }
    let mut shards = ShardTally::default();
    for part in &parts {
        shards.add(&sets, part.stream.shards.as_ref());
    }
    // A shell lists shard 10 before shard 2.
    parts.sort_by_key(|part| part.stream.shards.as_ref().and_then(|shards| shards.numbers.first().copied()));
    write_file(&args.output, |out| write_documents_under(out, &sets, shards.joined(), in_turn(parts.into())))?;
    progress::report(&reading.notices);
    inputs::warn_of_missing(&shards);
    Ok(())
}

/// Shards were dealt out in turn, so taking from each in turn restores the order, in bounded memory.
fn in_turn(mut parts: VecDeque<Part>) -> impl Iterator<Item = Result<ScoredDocument>> {
    let mut ids = HashSet::new();
    let mut checked = move |Record { line, scored }, file: &str| -> Result<ScoredDocument> {
        let id = &scored.document.id;
        ensure!(ids.insert(id.clone()), Place { file, line }.error(duplicate_id(id)));
        Ok(scored)
    };
    std::iter::from_fn(move || {
        loop {
            let mut part = parts.pop_front()?;
            let Some(record) = part.stream.records.next() else { continue };
            let document = record.map_err(anyhow::Error::from).and_then(|record| checked(record, &part.path));
            parts.push_back(part);
            return Some(document);
        }
    })
}
