use std::path::PathBuf;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::inputs::{self, ReadArgs};
use super::journal::Journal;
use super::output::{is_stream, write_bytes, write_documents, write_file};
use super::progress::{self, Bar};
use super::{keyword, within};
use hare_core::corpus::Document;
use hare_core::scores::ScoredDocument;
use hare_core::scores::score::Score;
use hare_model::encoder::dense::Precision;
use hare_model::explain::Explainer;
use hare_model::input::Input;
use hare_model::tagger::{GROUP_TOKENS, Tagger};
use hare_model::{Progress, storage};

/// Documents are read until they hold about a group's worth of tokens.
const GROUP_BYTES: usize = 5 * GROUP_TOKENS;

/// Score documents with a model
///
/// Finished documents are kept in OUTPUT.partial until the run ends. After a kill, run the same command
/// again to resume.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hare predict model notes/ -o scores.json
  hare predict model warehouse.jsonl.gz --shard 2/8 --keep-going -o shard-2.json
  cat notes.jsonl | hare predict model - -o - | hare rank - --top 20")]
pub struct Args {
    model: PathBuf,
    /// Documents in any format that HARE reads; - is standard input
    #[arg(default_value = "-")]
    corpus: Vec<PathBuf>,
    /// The scores file, gzipped if it ends in .gz; - is standard output
    #[arg(short, long, value_name = "SCORES", default_value = "-")]
    output: PathBuf,
    /// The annotation set's name [default: the model's]
    #[arg(long)]
    name: Option<String>,
    /// Where the model's encoder or vectors are now, if they have moved
    #[arg(long, visible_alias = "vectors", value_name = "HUB_NAME|PATH")]
    encoder: Option<String>,
    /// The encoder's precision; int8 is faster, for a small loss [default: as in training]
    #[arg(long, ignore_case = true, value_parser = keyword::<Precision>())]
    precision: Option<Precision>,
    /// Store scores below this as 0 [default: 0.01 with several labels, else 0]
    #[arg(long, value_name = "S")]
    floor: Option<Score>,
    /// Store, for each segment, the words whose removal lowers its score most
    #[arg(long)]
    explain: bool,
    /// Also store the nearest training examples. They are training text
    #[arg(long, requires = "explain")]
    examples: bool,
    /// Score every Nth document, starting with the Ith
    #[arg(long, value_name = "I/N", value_parser = shard)]
    shard: Option<(usize, usize)>,
    /// Carry on past unreadable documents, and list them in OUTPUT.errors
    #[arg(long)]
    keep_going: bool,
    #[command(flatten)]
    read: ReadArgs,
}

fn shard(text: &str) -> Result<(usize, usize), String> {
    let (index, count) = text.split_once('/').ok_or("expected I/N, such as 2/8")?;
    let count = within(1..=1_000_000)(count)?;
    Ok((within(1..=count)(index)?, count))
}

/// The next documents to score together. Empty at the end.
fn next_group(documents: &mut impl Iterator<Item = Result<Document>>) -> Result<Vec<Document>> {
    let (mut group, mut bytes) = (Vec::new(), 0);
    while bytes < GROUP_BYTES
        && let Some(document) = documents.next().transpose()?
    {
        bytes += document.text.len() + 16;
        group.push(document);
    }
    Ok(group)
}

fn score(
    tagger: &Tagger,
    explainer: Option<&Explainer>,
    floor: Score,
    group: Vec<Document>,
) -> Result<Vec<ScoredDocument>> {
    let inputs: Vec<Input> = group.par_iter().map(|document| tagger.input(document)).collect();
    let mut annotations = tagger.annotate(&inputs.iter().collect::<Vec<_>>(), floor)?;
    if let Some(explainer) = explainer {
        let mut parts = group.iter().zip(&inputs).zip(&mut annotations);
        parts.try_for_each(|((document, input), annotation)| explainer.explain(document, input, annotation))?;
    }
    let scored = |(document, annotation): (Document, _)| ScoredDocument {
        annotations: vec![Some(annotation)],
        ..document.into()
    };
    Ok(group.into_iter().zip(annotations).map(scored).collect())
}

pub fn run(args: &Args) -> Result<()> {
    let (bar, reading) = (Bar::new(), args.read.reading());
    let sources = inputs::sources(&args.corpus, &reading)?;
    let tagger = storage::load(&args.model, args.encoder.as_deref(), args.precision, &bar)?;
    ensure!(
        !args.examples || !tagger.examples.is_empty(),
        "the model holds no examples; train it with --keep-examples"
    );
    let (floor, explainer) =
        (args.floor.unwrap_or(tagger.usual_floor()), args.explain.then(|| Explainer::new(&tagger, args.examples)));
    let mut set = tagger.set.clone();
    set.name = args.name.clone().unwrap_or(set.name);
    set.provenance.extend((floor > Score::ZERO).then(|| ("stored as 0".to_owned(), format!("scores below {floor}"))));
    set.provenance.extend(args.precision.map(|precision| ("precision".to_owned(), precision.to_string())));
    let rationales = if args.examples { "words, and examples from the training text" } else { "words" };
    set.provenance.extend(args.explain.then(|| ("rationales".to_owned(), rationales.to_owned())));
    if args.examples {
        progress::warn("the scores will hold spans of the model's training text");
    }

    let (mut skipped, (index, count)) = (Vec::new(), args.shard.unwrap_or((1, 1)));
    let readable = inputs::documents(sources, &reading).filter(|document| match document {
        Err(error) if args.keep_going => {
            let message = super::remedies::explain(error);
            bar.note(&format!("warning: skipped: {message}"));
            skipped.push(format!("{message}\n"));
            false
        }
        _ => true,
    });
    let mut documents = readable
        .enumerate()
        .filter(|(at, document)| document.is_err() || at % count == index - 1)
        .map(|(_, document)| document);
    let sets = [set];
    let mut journal = (!is_stream(&args.output)).then(|| Journal::open(&args.output, &sets)).transpose()?;
    let first_unfinished = journal.as_mut().map(|journal| journal.skip_finished(&mut documents)).transpose()?.flatten();
    let mut documents = first_unfinished.map(Ok).into_iter().chain(documents);
    bar.start("Documents scored:", 0);
    let groups = std::iter::from_fn(|| {
        let scored = next_group(&mut documents).and_then(|group| score(&tagger, explainer.as_ref(), floor, group));
        scored
            .inspect(|group| bar.advance(group.len()))
            .map(|group| Some(group).filter(|group| !group.is_empty()))
            .transpose()
    });
    match journal {
        Some(journal) => journal.finish(groups)?,
        None => {
            // Input that cannot be read at all should leave the stream empty.
            let mut groups = groups.peekable();
            groups.next_if(Result::is_err).transpose()?;
            let each = groups.flat_map(|group| {
                group.map_or_else(|error| vec![Err(error)], |group| group.into_iter().map(Ok).collect())
            });
            write_file(&args.output, |out| write_documents(out, &sets, each))?;
        }
    }
    drop(documents);
    drop(bar);
    progress::report(&reading.notices);
    if args.keep_going && !is_stream(&args.output) {
        let path = args.output.with_added_extension("errors");
        if !skipped.is_empty() || path.exists() {
            write_bytes(&path, skipped.concat().as_bytes())?;
            progress::warn(format_args!("unreadable documents: {}, listed in {}", skipped.len(), path.display()));
        }
    }
    Ok(())
}
