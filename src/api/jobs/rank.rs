//! Orders documents from the most relevant down.

use std::path::PathBuf;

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

use crate::api::support::progress;
use crate::api::support::selection::{ScoresArgs, SettingsArgs};
use crate::api::support::values::key_and_value;

#[derive(clap::Args)]
pub struct RankOptions {
    #[arg(required = true)]
    pub scores: Vec<PathBuf>,
    /// The annotation set [default: the first]
    #[arg(long, value_name = "NAME")]
    pub set: Option<String>,
    /// Keep only the first K documents
    #[arg(long, value_name = "K")]
    pub top: Option<usize>,
    /// Keep only documents with this metadata. Repeat to ask for several columns
    #[arg(long = "where", value_name = "COLUMN=VALUE", value_parser = key_and_value)]
    pub filters: Vec<(String, String)>,
    /// Rank the values of this column, such as the patient, each by all of its documents
    #[arg(long, value_name = "COLUMN")]
    pub group_by: Option<String>,
    /// Demote documents whose segments repeat those above, as copied-forward notes do
    #[arg(long, conflicts_with = "group_by")]
    pub joint: bool,
    #[command(flatten)]
    pub input: ScoresArgs,
    #[command(flatten)]
    pub settings: SettingsArgs,
}

impl RankOptions {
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

fn read(args: &RankOptions, order: &Order) -> Result<Candidates> {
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

fn warn_of_unused(args: &RankOptions, evaluation: &Evaluation, writes_scores: bool) {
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

pub struct Ranking {
    pub set: SetInfo,
    pub table: Table,
    /// The documents', in order.
    pub ids: Vec<String>,
}

pub fn ranking(args: &RankOptions, writes_scores: bool) -> Result<Ranking> {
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
