use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use hare_core::scores::set::SetInfo;
use hare_core::scores::{ScoredDocument, Scores};

use super::output::{Content, inner_extension, is_stream, print_or_json, write_scores, write_table};
use super::progress;
use crate::api::jobs::rank::{RankOptions, Ranking, ranking};

/// List documents from the most relevant down
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hare rank scores.json -o ranking.csv
  hare rank scores.json --where note_type=discharge --group-by patient
  hare rank shard-*.json --top 2000 -o top.json")]
pub struct Args {
    /// A .csv or .tsv file for the ranking, or a .json scores file of its documents, with these settings
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[arg(long, conflicts_with = "output")]
    json: bool,
    #[command(flatten)]
    options: RankOptions,
}

fn is_table(path: &Path) -> bool {
    matches!(inner_extension(path).as_str(), "csv" | "tsv")
}

pub fn run(Args { output, json, options }: &Args) -> Result<()> {
    let writes_scores = output.as_deref().is_some_and(|path| !is_table(path));
    let content = if writes_scores { Content::Scores } else { Content::Table };
    options.input.guard(&options.scores)?.file(output.as_ref(), content)?;
    if writes_scores
        && let Some(stream) = options.scores.iter().chain(options.input.other_files()).find(|path| is_stream(path))
    {
        bail!("writing scores reads the input twice, so {} must be a file", stream.display());
    }
    let Ranking { set, table, ids } = ranking(options, writes_scores)?;
    match output {
        None => print_or_json(&table, *json),
        Some(path) if is_table(path) => write_table(path, &table),
        Some(path) => write_top(options, set, ids.iter().map(String::as_str), path),
    }
}

/// Reads the input again, so that only the chosen documents' text is ever held.
fn write_top<'a>(
    options: &RankOptions,
    mut set: SetInfo,
    ids: impl Iterator<Item = &'a str>,
    path: &Path,
) -> Result<()> {
    let places: HashMap<&str, usize> = ids.zip(0..).collect();
    let mut documents = vec![ScoredDocument::default(); places.len()];
    progress::quietly(|| {
        options.input.stream(&options.scores, options.set.as_deref(), &options.settings, |_, _, scored, annotation| {
            if let Some(&place) = places.get(scored.document.id.as_str()) {
                documents[place] = ScoredDocument { annotations: vec![Some(annotation.clone())], ..scored.clone() };
            }
            Ok(())
        })
    })?;
    options.settings.choices().recommend_in(&mut set);
    write_scores(path, &Scores { sets: vec![set], documents })
}
