use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use hare_core::analysis::arrangement::{Arrangement, Order};
use hare_core::analysis::evaluation::Evaluation;
use hare_core::analysis::highlights::Highlights;
use hare_core::analysis::shingles::Shingles;
use hare_core::analysis::track::tracks;
use hare_core::corpus::Document;
use hare_core::corpus::metadata::Filter;
use hare_core::pacing::{Uninterrupted, at_once};
use hare_core::report::listings;
use hare_core::report::table::Table;
use hare_core::scores::set::SetInfo;
use hare_core::scores::{ScoredDocument, Scores};

use super::output::{Content, inner_extension, is_stream, print_or_json, write_scores, write_table};
use super::selection::{ScoresArgs, SettingsArgs};
use super::{key_and_value, progress};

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
    /// A .csv or .tsv file for the ranking, or a .json scores file of its documents, with these settings
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[arg(long, conflicts_with = "output")]
    json: bool,
    #[command(flatten)]
    pub input: ScoresArgs,
    #[command(flatten)]
    settings: SettingsArgs,
}

impl Args {
    fn order(&self) -> Order {
        let filter = |(column, value): &(String, String)| Filter { column: column.clone(), value: value.clone() };
        Order {
            filters: self.filters.iter().map(filter).collect(),
            group_by: self.group_by.clone(),
            joint: self.joint,
            most: self.top,
        }
    }
}

/// What is kept of the documents that pass the filters.
struct Candidates {
    set: SetInfo,
    evaluation: Evaluation,
    /// Without their text.
    documents: Vec<Document>,
    /// Empty unless the order is joint.
    shingles: Shingles,
}

fn read(args: &Args, order: &Order) -> Result<Candidates> {
    let mut evaluation = None;
    let mut documents = Vec::new();
    let mut shingles = Shingles::default();
    let mut unseen_columns: Vec<&String> = order.filters.iter().map(|filter| &filter.column).collect();
    unseen_columns.extend(&order.group_by);
    let (set, settings) =
        args.input.stream(&args.scores, args.set.as_deref(), &args.settings, |set, settings, scored, annotation| {
            let document = &scored.document;
            unseen_columns.retain(|column| document.column(column).is_none());
            if !order.keeps(document) {
                return Ok(());
            }
            let tracks = tracks(document, annotation, set, &settings.preparation);
            evaluation.get_or_insert_with(|| Evaluation::new(settings.clone())).add(&tracks);
            if order.joint {
                ensure!(!scored.text_withheld, "--joint needs the text, and the scores were exported without it");
                shingles.add(Highlights { annotation, tracks: &tracks, settings }, &document.text);
            }
            documents.push(Document { meta: document.meta.clone(), ..Document::new(&document.id, "") });
            Ok(())
        })?;
    if let Some(column) = unseen_columns.first() {
        bail!("no document has a column {column:?}");
    }
    if documents.is_empty() && !order.filters.is_empty() {
        progress::warn("no document passes --where");
    }
    Ok(Candidates { set, evaluation: evaluation.unwrap_or_else(|| Evaluation::new(settings)), documents, shingles })
}

fn warn_of_unused(args: &Args, evaluation: &Evaluation, writes_scores: bool) {
    if writes_scores || args.group_by.is_some() || !evaluation.has_gold() {
        args.settings.no_effect(&["--gold-scorer", "--collapse-gold"], "on an output with no gold ranks");
    }
    args.settings.warn_of_unused_min_score(evaluation.settings.model_scorer);
    if writes_scores {
        args.settings.no_effect(&["--labels", "--min-score"], "beyond this ranking, since scores do not record it");
    } else {
        args.input.warn_of_unused_transitions(evaluation.settings.preparation.smoothing);
    }
}

fn is_table(path: &Path) -> bool {
    matches!(inner_extension(path).as_str(), "csv" | "tsv")
}

pub fn run(args: &Args) -> Result<()> {
    let writes_scores = args.output.as_deref().is_some_and(|path| !is_table(path));
    let content = if writes_scores { Content::Scores } else { Content::Table };
    args.input.guard(&args.scores)?.file(args.output.as_ref(), content)?;
    if writes_scores
        && let Some(stream) = args.scores.iter().chain(args.input.other_files()).find(|path| is_stream(path))
    {
        bail!("writing scores reads the input twice, so {} must be a file", stream.display());
    }
    let Ranking { set, table, ids } = ranking(args, writes_scores)?;
    match &args.output {
        None => print_or_json(&table, args.json),
        Some(path) if is_table(path) => write_table(path, &table),
        Some(path) => write_top(args, set, ids.iter().map(String::as_str), path),
    }
}

pub struct Ranking {
    set: SetInfo,
    pub table: Table,
    /// The documents', in order.
    ids: Vec<String>,
}

pub fn ranking(args: &Args, writes_scores: bool) -> Result<Ranking> {
    let order = args.order();
    let Candidates { mut set, evaluation, documents, shingles } = read(args, &order)?;
    if !order.filters.is_empty() || order.most.is_some() {
        set.mark_as_selection();
    }
    warn_of_unused(args, &evaluation, writes_scores);
    let documents: Vec<&Document> = documents.iter().collect();
    let arrangement = at_once(Arrangement::new(&evaluation, &documents, shingles, &order, &mut Uninterrupted));
    let ids = arrangement.documents.iter().map(|placed| documents[placed.row].id.clone()).collect();
    Ok(Ranking { set, table: listings::arranged(&evaluation, &arrangement, &documents), ids })
}

/// Reads the input again, so that only the chosen documents' text is ever held.
fn write_top<'a>(args: &Args, mut set: SetInfo, ids: impl Iterator<Item = &'a str>, path: &Path) -> Result<()> {
    let places: HashMap<&str, usize> = ids.zip(0..).collect();
    let mut documents = vec![ScoredDocument::default(); places.len()];
    progress::quietly(|| {
        args.input.stream(&args.scores, args.set.as_deref(), &args.settings, |_, _, scored, annotation| {
            if let Some(&place) = places.get(scored.document.id.as_str()) {
                documents[place] = ScoredDocument { annotations: vec![Some(annotation.clone())], ..scored.clone() };
            }
            Ok(())
        })
    })?;
    args.settings.choices().recommend_in(&mut set);
    write_scores(path, &Scores { sets: vec![set], documents })
}
