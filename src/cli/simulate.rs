use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::output::print_or_json;
use super::selection::{ScoresArgs, SettingsArgs};
use hare_core::analysis::evaluation::order_by_id;
use hare_core::analysis::outcome::Outcome;
use hare_core::analysis::ranks::descending;
use hare_core::analysis::track::tracks;
use hare_core::report::table::Cell;
use hare_core::report::table::Table;
use hare_core::review::stopping::simulate;

/// Simulate a review down each label's ranking, with gold as the reader
///
/// Reports the share of documents read to reach 95% recall, the same in random order, and where the
/// stopping rule ends the review. The review itself is on the page.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hare simulate scores.json --gold test.jsonl --model-scorer sum")]
pub struct Args {
    #[arg(required = true)]
    scores: Vec<PathBuf>,
    /// The annotation set [default: the first]
    #[arg(long, value_name = "NAME")]
    set: Option<String>,
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: ScoresArgs,
    #[command(flatten)]
    settings: SettingsArgs,
}

pub fn run(args: &Args) -> Result<()> {
    // For each document and label: its ranking key and whether it is relevant, if it has gold.
    let (mut ids, mut judged) = (Vec::new(), Vec::<Vec<Option<(f64, bool)>>>::new());
    let (set, settings) =
        args.input.stream(&args.scores, args.set.as_deref(), &args.settings, |set, settings, scored, annotation| {
            let tracks = tracks(&scored.document, annotation, set, &settings.preparation);
            let verdict =
                |outcome: Outcome| Some((outcome.model.key(settings.model_scorer), outcome.judged?.gold.relevant > 0));
            judged.push(Outcome::by_label(&tracks, settings).map(verdict).collect());
            ids.push(scored.document.id.clone());
            Ok(())
        })?;
    let by_id = order_by_id(ids.iter().map(String::as_str));
    let row = |(at, &label): (usize, &usize)| {
        let (keys, relevant): (Vec<f64>, Vec<bool>) = by_id.iter().filter_map(|&row| judged[row][at]).unzip();
        let found = simulate(&descending(&keys).into_iter().map(|row| relevant[row]).collect::<Vec<_>>())?;
        let counts =
            [set.span_label(label).into(), keys.len().into(), relevant.iter().filter(|&&is| is).count().into()];
        let shares = [found.read_to_target, found.read_at_random, found.read_at_stop, found.recall_at_stop];
        Some(counts.into_iter().chain(shares.map(Cell::from)).collect())
    };
    let header =
        ["Label", "Documents", "Relevant", "Read to target", "Read at random", "Read at stop", "Recall at stop"];
    let table = Table::new(header).with_rows(settings.preparation.labels.iter().enumerate().filter_map(row));
    ensure!(!table.rows.is_empty(), "no document is relevant by gold; add labels with --gold CORPUS");
    print_or_json(&table, args.json)
}
