use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::key_and_value;
use super::output::{has_extension, is_standard_stream, print_or_json, write_scores, write_table};
use super::selection::{ScoresArgs, SettingsArgs};
use hare_core::analysis::evaluation::{Evaluation, Ranked, order_by_id};
use hare_core::analysis::highlights::Highlights;
use hare_core::analysis::novelty::JointRanking;
use hare_core::analysis::roll_up::roll_up;
use hare_core::analysis::track::tracks;
use hare_core::corpus::Document;
use hare_core::report::listings;
use hare_core::report::table::Table;
use hare_core::scores::{ScoredDocument, Scores};

/// List documents from the most relevant down
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hare rank scores.json -o ranking.csv
  hare rank scores.json --where note_type=discharge --group-by patient
  hare rank shard-*.json --top 2000 -o top.json")]
pub struct Args {
    #[arg(required = true)]
    scores: Vec<PathBuf>,
    /// The annotation set [default: the first]
    #[arg(long, value_name = "NAME")]
    set: Option<String>,
    /// Keep only the first K documents
    #[arg(long, value_name = "K")]
    top: Option<usize>,
    /// Keep only documents with this metadata. Repeat to ask for several columns
    #[arg(long = "where", value_name = "COLUMN=VALUE", value_parser = key_and_value)]
    filters: Vec<(String, String)>,
    /// Rank the values of this column, such as the patient, each by all of its documents
    #[arg(long, value_name = "COLUMN")]
    group_by: Option<String>,
    /// Demote documents whose segments repeat those above, as copied-forward notes do
    #[arg(long, conflicts_with = "group_by")]
    joint: bool,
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

/// The documents that pass the filters, without their text, and their shingles if `--joint` needs them.
fn read(args: &Args) -> Result<(Evaluation, Vec<Document>, JointRanking)> {
    let (mut evaluation, mut documents, mut joint) = (None, Vec::new(), JointRanking::default());
    let mut unseen: Vec<&String> = args.filters.iter().map(|(column, _)| column).chain(&args.group_by).collect();
    let (_, settings) =
        args.input.stream(&args.scores, args.set.as_deref(), &args.settings, |set, settings, scored, annotation| {
            let document = &scored.document;
            unseen.retain(|column| document.column(column).is_none());
            if !args.filters.iter().all(|(column, value)| document.has_value(column, value)) {
                return Ok(());
            }
            let tracks = tracks(document, annotation, set, &settings.preparation);
            evaluation.get_or_insert_with(|| Evaluation::new(settings.clone())).add(&tracks);
            if args.joint {
                ensure!(!scored.text_withheld, "--joint needs the text, and the scores were exported without it");
                joint.add(Highlights { annotation, tracks: &tracks, settings }, &document.text);
            }
            documents.push(Document { meta: document.meta.clone(), ..Document::new(&document.id, "") });
            Ok(())
        })?;
    ensure!(unseen.is_empty(), "no document has a column {:?}", unseen[0]);
    Ok((evaluation.unwrap_or_else(|| Evaluation::new(settings)), documents, joint))
}

/// The table to show, and the rows that it lists.
fn rank(args: &Args, evaluation: &Evaluation, documents: &[Document], joint: JointRanking) -> (Table, Vec<usize>) {
    let mut order = evaluation.ranking(&order_by_id(documents.iter().map(|document| document.id.as_str())));
    let (top, listed) = (args.top.unwrap_or(usize::MAX), documents.iter().collect::<Vec<_>>());
    if let Some(column) = &args.group_by {
        let value =
            |ranked: &Ranked| (ranked.row, documents[ranked.row].column(column).unwrap_or_default().into_owned());
        let mut groups = roll_up(evaluation, order.iter().map(value));
        groups.truncate(top);
        let table = listings::rolled_up(&groups, evaluation.settings.model_scorer, |row| documents[row].id.clone());
        return (table, groups.into_iter().flat_map(|group| group.rows).collect());
    }
    if args.joint {
        let placed: Vec<_> = joint.place(evaluation, order.iter().map(|ranked| ranked.row)).take(top).collect();
        return (listings::placed(evaluation, &placed, &listed), placed.iter().map(|placed| placed.row).collect());
    }
    order.truncate(top);
    (listings::ranking(evaluation, &order, &listed), order.iter().map(|ranked| ranked.row).collect())
}

pub fn run(args: &Args) -> Result<()> {
    let (evaluation, documents, joint) = read(args)?;
    let (table, rows) = rank(args, &evaluation, &documents, joint);
    match &args.output {
        None => print_or_json(&table, args.json),
        Some(path) if has_extension(path, "csv") || has_extension(path, "tsv") => write_table(path, &table),
        Some(path) => write_top(args, rows.iter().map(|&row| documents[row].id.as_str()).zip(0..).collect(), path),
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
