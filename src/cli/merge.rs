use std::collections::{HashSet, VecDeque};
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::inputs::{self, ReadArgs};
use super::output::{is_stream, write_documents, write_file, write_scores};
use super::progress;
use super::selection::no_scores;
use hare_core::scores::collection::{Collection, duplicate_id};
use hare_formats::Record;
use hare_formats::input::error::Place;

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

pub fn run(args: &Args) -> Result<()> {
    ensure!(!args.scores.iter().any(|path| is_stream(path)), "merge may read its inputs twice, so they must be files");
    let reading = args.read.reading();
    let open = |source: hare_formats::input::source::Source| Ok((source.path().to_owned(), source.open(&reading)?));
    let mut streams =
        inputs::sources(&args.scores, &reading)?.into_iter().map(open).collect::<Result<VecDeque<_>>>()?;
    ensure!(streams.iter().any(|(_, stream)| !stream.sets.is_empty()), no_scores(&args.scores[0]));
    let sets = streams[0].1.sets.clone();
    if streams.iter().any(|(_, stream)| stream.sets != sets) {
        return write_scores(&args.output, &inputs::scores(&args.scores, &args.read.reading(), Collection::default())?);
    }
    // Shards were dealt out in turn, so taking from each in turn restores the order, in bounded memory.
    let mut ids = HashSet::new();
    let documents = std::iter::from_fn(|| {
        loop {
            let (path, mut stream) = streams.pop_front()?;
            let Some(record) = stream.records.next() else { continue };
            let checked = record.map_err(anyhow::Error::from).and_then(|Record { line, scored }| {
                ensure!(
                    ids.insert(scored.document.id.clone()),
                    Place { file: &path, line }.error(duplicate_id(&scored.document.id))
                );
                Ok(scored)
            });
            streams.push_back((path, stream));
            return Some(checked);
        }
    });
    write_file(&args.output, |out| write_documents(out, &sets, documents))?;
    progress::report(&reading.notices);
    Ok(())
}
