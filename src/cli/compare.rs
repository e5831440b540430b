use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use strum::VariantArray;

use super::output::{print, print_table, table_json};
use super::progress::Bar;
use super::selection::{ScoresArgs, SettingsArgs};
use super::whole::{Whole, sets_named};
use super::{keyword, within};
use hare_core::analysis::bootstrap::{Bootstrap, Difference, RESAMPLES, SEED};
use hare_core::analysis::curves::{Distribution, RANK_STEPS, RankSweep};
use hare_core::analysis::disagreement::Disagreement;
use hare_core::analysis::ranks::descending;
use hare_core::analysis::recommend::BLANKS_TRIED;
use hare_core::analysis::settings::Settings;
use hare_core::analysis::spans::{self, SpanCounts};
use hare_core::analysis::tuning::{Goal, SettingsSearch};
use hare_core::corpus::offsets::TextIndex;
use hare_core::corpus::{Document, groups};
use hare_core::report::comparisons::{self, Assessed, Length, USUAL_K};
use hare_core::report::table::Table;
use hare_core::scores::Scores;
use hare_core::scores::collection::Collection;
use hare_core::scores::set::Smoothing;
use hare_model::Progress;

/// Judge annotation sets side by side, and test the difference between the first two
///
/// Each set is at its recommended settings, except where a flag gives one for all.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hare compare fast.json best.json --group-by patient
  hare compare scores.json --by note_type --errors 20 --find-best f2")]
pub struct Args {
    #[arg(required = true)]
    scores: Vec<PathBuf>,
    /// The sets to compare, in order [default: all]
    #[arg(long, alias = "sets", value_name = "NAME")]
    set: Vec<String>,
    /// Give every set the first one's settings
    #[arg(long)]
    shared: bool,
    /// Resample and cross-validate by this column, such as the patient, and not by document
    #[arg(long, value_name = "COLUMN")]
    group_by: Option<String>,
    #[arg(long, default_value_t = RESAMPLES, value_parser = within(10..=1_000_000usize))]
    resamples: usize,
    #[arg(long, default_value_t = SEED)]
    seed: u64,
    /// The k of recall at k
    #[arg(short, default_value_t = USUAL_K, value_parser = within(1..=1_000_000_000usize))]
    k: usize,
    /// Add figures by span-length, document-length or a metadata column
    #[arg(long, value_name = "BUCKET")]
    by: Option<String>,
    /// List each set's N most confident errors
    #[arg(long, value_name = "N")]
    errors: Option<usize>,
    /// Group the errors by word
    #[arg(long, requires = "errors")]
    by_word: bool,
    /// List the N documents on which the first two sets differ most
    #[arg(long, value_name = "N")]
    disagreement: Option<usize>,
    /// Add the share of gold tokens at each level of score
    #[arg(long)]
    reliability: bool,
    /// Search each set's threshold, blanks and smoothing for this figure
    #[arg(long, value_name = "FIGURE", ignore_case = true, value_parser = keyword::<Goal>())]
    find_best: Option<Goal>,
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: ScoresArgs,
    #[command(flatten)]
    settings: SettingsArgs,
}

fn grouped(args: &Args, documents: &[&Document]) -> Result<Vec<Vec<usize>>> {
    groups(documents, args.group_by.as_deref()).map_err(anyhow::Error::msg)
}

/// The rows, in each of two sets, of the documents that both scored.
fn shared_rows<'a>(first: &'a Whole, second: &'a Whole) -> impl Iterator<Item = [usize; 2]> + 'a {
    first.rows.iter().enumerate().filter_map(|(row, &(document, ..))| Some([row, second.row_of(document)?]))
}

fn bootstrap(args: &Args, first: &Whole, second: &Whole) -> Result<(usize, [Difference; 2])> {
    let judged = |[a, b]: [usize; 2]| {
        Some((first.rows[a].1, [first.evaluation.outcomes[a].judged?, second.evaluation.outcomes[b].judged?]))
    };
    let (documents, pairs): (Vec<_>, Vec<_>) = shared_rows(first, second).filter_map(judged).unzip();
    ensure!(!pairs.is_empty(), "sets {:?} and {:?} share no document with gold", first.set.name, second.set.name);
    let settings = [first, second].map(|set| &set.evaluation.settings);
    let mut bootstrap = Bootstrap::new(&pairs, settings, grouped(args, &documents)?, args.seed);
    (0..args.resamples).for_each(|_| bootstrap.resample());
    Ok((pairs.len(), bootstrap.differences()))
}

fn disagreement(first: &Whole, second: &Whole, count: usize) -> Table {
    let differ =
        |[a, b]: [usize; 2]| (a, Disagreement::between([first.highlights(a), second.highlights(b)]).characters());
    let all: Vec<(usize, [usize; 2])> = shared_rows(first, second).map(differ).collect();
    let order = descending(&all.iter().map(|(_, [a, b])| (a + b) as f64).collect::<Vec<_>>());
    let row = |at: usize| vec![first.rows[all[at].0].1.id.as_str().into(), all[at].1[0].into(), all[at].1[1].into()];
    Table::new(["Id", "First only", "Second only"]).with_rows(order.into_iter().take(count).map(row))
}

fn errors(args: &Args, set: &Whole, count: usize) -> Table {
    let (mut all, mut words) = (Vec::new(), Vec::new());
    for (row, (_, document, _)) in set.rows.iter().enumerate() {
        let (found, text) = (spans::mistakes(row, set.highlights(row)), TextIndex::new(&document.text));
        words.extend(found.iter().map(|mistake| comparisons::word_of(mistake, &text)));
        all.extend(found);
    }
    let row = |(at, _): (usize, usize)| {
        let document = set.rows[all[at].row].1;
        [
            vec![set.set.name.as_str().into()],
            comparisons::mistake_row(&all[at], &document.id, &TextIndex::new(&document.text)),
        ]
        .concat()
    };
    let order = spans::order(&all, args.by_word.then_some(&words));
    Table::new([&["Set"], &comparisons::MISTAKE_COLUMNS[..]].concat()).with_rows(order.into_iter().take(count).map(row))
}

fn reliability(set: &Whole) -> Table {
    let (mut distribution, settings) = (Distribution::default(), &set.evaluation.settings);
    set.tracks.iter().flatten().for_each(|track| distribution.add(track, 0, settings.collapse_gold));
    comparisons::reliability(&set.set.name, &distribution)
}

fn best_settings(args: &Args, scores: &Scores, index: usize, set: &Whole, goal: Goal) -> Result<Table> {
    let judged =
        set.documents().into_iter().zip(&set.evaluation.outcomes).filter(|(_, outcome)| outcome.judged.is_some());
    let mut search =
        SettingsSearch::new(goal, grouped(args, &judged.map(|(document, _)| document).collect::<Vec<_>>())?, args.seed);
    let bar = Bar::new();
    bar.start("Searching", Smoothing::VARIANTS.len() * BLANKS_TRIED.len());
    for &smoothing in Smoothing::VARIANTS {
        let mut settings = set.evaluation.settings.clone();
        settings.preparation.smoothing = smoothing;
        let tracks = Whole::new(scores, index, settings.clone()).tracks;
        for blanks in BLANKS_TRIED {
            let (mut sweep, settings) = (RankSweep::default(), Settings { blanks, ..settings.clone() });
            tracks.iter().for_each(|tracks| sweep.add(tracks, &settings));
            (1..RANK_STEPS).for_each(|step| search.consider(&sweep, step, blanks, smoothing));
            bar.advance(1);
        }
    }
    let found =
        search.finish().with_context(|| format!("{goal} is undefined for set {:?} at every setting", set.set.name))?;
    Ok(comparisons::best_settings(&set.set.name, goal, found))
}

fn stacked(tables: impl IntoIterator<Item = Table>) -> Table {
    tables.into_iter().reduce(|all, next| Table { rows: [all.rows, next.rows].concat(), ..all }).unwrap_or_default()
}

/// The tables that flags ask for, each with its key in JSON and its title.
fn extras(
    args: &Args,
    scores: &Scores,
    (indices, sets): (&[usize], &[Whole]),
    assessed: &[Assessed],
) -> Result<Vec<(&'static str, &'static str, Table)>> {
    let mut tables = Vec::new();
    if let Some(by) = &args.by {
        let is_column = scores.documents.iter().any(|scored| scored.document.column(by).is_some());
        ensure!(
            is_column || by.parse::<Length>().is_ok(),
            "--by takes span-length, document-length or a column, and no document has {by:?}"
        );
        tables.push(("buckets", "By bucket", comparisons::buckets(assessed, by)));
    }
    if args.reliability {
        tables.push(("reliability", "Reliability", stacked(sets.iter().map(reliability))));
    }
    if let Some(count) = args.errors {
        tables.push(("errors", "Errors", stacked(sets.iter().map(|set| errors(args, set, count)))));
    }
    if let Some(count) = args.disagreement {
        let [first, second, ..] = sets else { anyhow::bail!("--disagreement needs two sets") };
        tables.push((
            "disagreement",
            "Characters that one set alone finds relevant",
            disagreement(first, second, count),
        ));
    }
    if let Some(goal) = args.find_best {
        let found = indices.iter().zip(sets).map(|(&index, set)| best_settings(args, scores, index, set, goal));
        tables.push(("best", "Best settings", stacked(found.collect::<Result<Vec<_>>>()?)));
    }
    Ok(tables)
}

pub fn run(args: &Args) -> Result<()> {
    let scores = args.input.load(&args.scores, Collection::keeping_sets_apart())?;
    let indices = sets_named(&scores, &args.set, &args.scores[0])?;
    let (first, mut sets) = (args.settings.settings(&scores.sets[indices[0]])?, Vec::new());
    let shared = args.settings.choices().pinned(&first, &scores.sets[indices[0]]);
    for &index in &indices {
        let own = args.settings.settings(&scores.sets[index])?;
        let set = Whole::new(&scores, index, if args.shared { shared.settings(&scores.sets[index]) } else { own });
        ensure!(
            set.evaluation.has_gold(),
            "set {:?} has no gold to judge against; add it with --gold CORPUS",
            set.set.name
        );
        set.warn_of_caveats();
        sets.push(set);
    }
    let count = |set: &Whole| {
        let mut counts = SpanCounts::default();
        (0..set.rows.len()).for_each(|row| counts.add(set.highlights(row)));
        counts
    };
    let counts: Vec<SpanCounts> = sets.iter().map(count).collect();
    let assessed: Vec<Assessed> = (sets.iter().zip(&counts))
        .map(|(set, spans)| Assessed {
            name: &set.set.name,
            evaluation: &set.evaluation,
            spans,
            documents: set.documents(),
        })
        .collect();
    let tables =
        [comparisons::settings(&assessed), comparisons::tagging(&assessed), comparisons::ranking(&assessed, args.k)];
    let difference = sets.get(1).map(|second| bootstrap(args, &sets[0], second)).transpose()?;
    let extras = extras(args, &scores, (&indices, &sets), &assessed)?;

    if args.json {
        let beside = |rows: &dyn Fn(&Table) -> Vec<_>| tables.iter().flat_map(rows).collect::<Vec<_>>();
        let rows = (0..sets.len()).map(|at| beside(&|table| table.rows[at].clone()));
        let mut report =
            json!({"sets": table_json(&Table::new(tables.iter().flat_map(|table| &table.header)).with_rows(rows))});
        if let Some((documents, [f2, spearman])) = difference {
            let entries = [
                ("a", json!(sets[0].set.name)),
                ("b", json!(sets[1].set.name)),
                ("paired_documents", json!(documents)),
            ];
            let entries = entries.into_iter().chain([("f2", json!(f2)), ("spearman", json!(spearman))]);
            entries.for_each(|(key, value): (&str, Value)| report[key] = value);
        }
        extras.iter().for_each(|(key, _, table)| report[key] = table_json(table));
        return print(report);
    }
    tables.iter().try_for_each(|table| print_table(table).and_then(|()| print("")))?;
    if let Some((documents, differences)) = difference {
        let (unit, [first, second]) =
            (args.group_by.as_deref().unwrap_or("document"), [0, 1].map(|at| &sets[at].set.name));
        print(format_args!("{second:?} less {first:?} on {documents} documents, resampled by {unit}:"))?;
        print_table(&comparisons::differences(differences))?;
    }
    extras.iter().try_for_each(|(_, title, table)| print(format_args!("\n{title}:")).and_then(|()| print_table(table)))
}
