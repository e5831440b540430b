use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::output::{has_extension, is_standard_stream, print_or_json, write_scores, write_table};
use super::selection::{ScoresArgs, SettingsArgs};
use crate::analysis::evaluation::{Evaluation, order_by_id};
use crate::analysis::track::tracks;
use crate::corpus::Document;
use crate::formats::reports;
use crate::scores::{ScoredDocument, Scores};

/// List documents from the most relevant down
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  hare rank scores.json -o ranking.csv\n  hare rank shard-*.json --top 2000 -o top.json"
)]
pub struct Args {
    #[arg(required = true)]
    scores: Vec<PathBuf>,
    /// The annotation set [default: the first]
    #[arg(long, value_name = "NAME")]
    set: Option<String>,
    /// Keep only the first K documents
    #[arg(long, value_name = "K")]
    top: Option<usize>,
    /// A .csv or .tsv file for the ranking; under any other name, a scores file of its documents
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[arg(long, conflicts_with = "output")]
    json: bool,
    #[command(flatten)]
    input: ScoresArgs,
    #[command(flatten)]
    settings: SettingsArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let (mut evaluation, mut documents) = (None, Vec::new());
    let (_, settings) =
        args.input.stream(&args.scores, args.set.as_deref(), &args.settings, |set, settings, scored, annotation| {
            let document = &scored.document;
            evaluation.get_or_insert_with(|| Evaluation::new(settings.clone())).add(&tracks(
                document,
                annotation,
                set,
                &settings.preparation,
            ));
            documents.push(Document { meta: document.meta.clone(), ..Document::new(&document.id, "") });
            Ok(())
        })?;
    let evaluation = evaluation.unwrap_or_else(|| Evaluation::new(settings));
    let mut order = evaluation.ranking(&order_by_id(documents.iter().map(|document| document.id.as_str())));
    order.truncate(args.top.unwrap_or(usize::MAX));
    let table = || reports::ranking(&evaluation, &order, &documents.iter().collect::<Vec<_>>());
    match &args.output {
        None => print_or_json(&table(), args.json),
        Some(path) if has_extension(path, "csv") || has_extension(path, "tsv") => write_table(path, &table()),
        Some(path) => {
            write_top(args, order.iter().map(|ranked| documents[ranked.row].id.as_str()).zip(0..).collect(), path)
        }
    }
}

/// Reads the input again, so that only the chosen documents' text is ever held.
fn write_top(args: &Args, places: HashMap<&str, usize>, path: &Path) -> Result<()> {
    ensure!(
        !args.scores.iter().any(|path| is_standard_stream(path)),
        "writing scores reads the input twice, so it must be a file"
    );
    let mut documents = vec![ScoredDocument::default(); places.len()];
    let (set, _) =
        args.input.stream(&args.scores, args.set.as_deref(), &args.settings, |_, _, scored, annotation| {
            if let Some(&place) = places.get(scored.document.id.as_str()) {
                documents[place] = ScoredDocument { annotations: vec![Some(annotation.clone())], ..scored.clone() };
            }
            Ok(())
        })?;
    write_scores(path, &Scores { sets: vec![set], documents })
}
