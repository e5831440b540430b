use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use hare_core::analysis::bootstrap::{RESAMPLES, SEED};
use hare_core::analysis::buckets::Length;
use hare_core::analysis::curves::Distribution;
use hare_core::analysis::evaluated::EvaluatedSet;
use hare_core::analysis::mistakes::{by_word, mistakes};
use hare_core::analysis::pair::{Contrast, Pair, Resampling};
use hare_core::analysis::predicted::are_of_one_system;
use hare_core::analysis::spans::SpanCounts;
use hare_core::analysis::tuning::{self, Goal, Tuning};
use hare_core::pacing::{Uninterrupted, at_once};
use hare_core::report::comparisons::{self, Compared, USUAL_K};
use hare_core::report::entities;
use hare_core::report::table::Table;
use hare_core::scores::Scores;
use hare_core::scores::collection::Collection;
use hare_core::scores::set::{Scorer, Smoothing};
use hare_model::Progress;
use serde_json::json;

use super::output::{print, print_table};
use super::progress::{self, Bar};
use super::selection::{ScoresArgs, SettingsArgs, no_scores, set_named};
use super::{keyword, within};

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
    #[arg(long, value_name = "NAME")]
    set: Vec<String>,
    /// Give every set the first one's settings
    #[arg(long)]
    shared: bool,
    /// Resample and cross-validate by this column, or with '' by document [default: the patient's, if there is one]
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
    /// Add entity figures by label, and which types are taken for which
    #[arg(long)]
    entities: bool,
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

type Set<'a> = EvaluatedSet<&'a Scores>;

/// A table that a flag asks for.
struct Extra {
    json_key: &'static str,
    title: &'static str,
    table: Table,
}

struct Comparison {
    /// Each has a row for every set.
    by_set: [Table; 4],
    /// Between the first two sets.
    contrast: Option<Contrast>,
    extras: Vec<Extra>,
}

pub fn run(args: &Args) -> Result<()> {
    args.input.guard(&args.scores)?;
    let scores = args.input.load(&args.scores, Collection::keeping_sets_apart())?;
    let sets = evaluate(args, &scores)?;
    warn_of_unused(args, &sets);
    let spans: Vec<SpanCounts> = sets.iter().map(|set| at_once(SpanCounts::of(set, &mut Uninterrupted))).collect();
    let compared: Vec<_> = sets.iter().zip(&spans).map(|(set, spans)| Compared { set, spans }).collect();
    for Compared { set, spans } in &compared {
        if let Some(caveat) = spans.entities.caveat() {
            progress::warn(format_args!("set {:?}: {caveat}", set.name()));
        }
    }
    comparisons::unevenness(&sets).into_iter().for_each(progress::warn);
    let resampling = Resampling { group_by: args.group_by.clone(), resamples: args.resamples, seed: args.seed };
    let contrast = first_two(args, &sets).map(|pair| at_once(pair.contrast(&resampling, &mut Uninterrupted)));
    let comparison = Comparison {
        by_set: [
            comparisons::settings(&compared),
            comparisons::tagging(&compared),
            entities::by_set(&compared),
            comparisons::ranking(&compared, args.k),
        ],
        contrast: contrast.transpose()?,
        extras: extras(args, &scores, &sets, &compared)?,
    };
    if args.json { print_json(comparison) } else { print_text(&comparison) }
}

fn warn_of_unused(args: &Args, sets: &[Set]) {
    let searches = args.find_best.is_some();
    if sets.len() == 1 {
        let flags = [
            ("--shared", args.shared),
            ("--resamples", args.resamples != RESAMPLES),
            ("--seed", args.seed != SEED && !searches),
            ("--group-by", args.group_by.is_some() && !searches),
        ];
        progress::no_effect(flags, "with only one set");
    }
    if sets.iter().all(|set| set.settings().model_scorer != Scorer::Sum) {
        args.settings.warn_of_unused_min_score(sets[0].settings().model_scorer);
    }
    if !searches && sets.iter().all(|set| set.settings().preparation.smoothing == Smoothing::None) {
        args.input.warn_of_unused_transitions(Smoothing::None);
    }
}

/// The indices of the sets that were asked for, or else of all.
fn chosen_sets(args: &Args, scores: &Scores) -> Result<Vec<usize>> {
    ensure!(!scores.sets.is_empty(), no_scores(&args.scores[0]));
    if args.set.is_empty() {
        return Ok((0..scores.sets.len()).collect());
    }
    args.set.iter().map(|name| set_named(scores, name)).collect()
}

fn evaluate<'a>(args: &Args, scores: &'a Scores) -> Result<Vec<Set<'a>>> {
    let indices = chosen_sets(args, scores)?;
    let first = &scores.sets[indices[0]];
    let shared = args.settings.choices().pinned(first);
    let mut sets = Vec::new();
    for index in indices {
        let info = &scores.sets[index];
        // This refuses a label that the set lacks, whether or not the settings are shared.
        let own = args.settings.settings(info)?;
        let settings = if args.shared { shared.settings(info) } else { own };
        let set = at_once(Set::prepare(scores, index, settings, &mut Uninterrupted));
        for caveat in set.prepared.gold_caveats() {
            progress::warn(format_args!("set {:?}: {caveat}", info.name));
        }
        ensure!(set.has_gold, "set {:?} has no gold to judge against; add it with --gold CORPUS", info.name);
        if let Some(caveat) = set.prepared.caveat() {
            progress::warn(caveat);
        }
        sets.push(set);
    }
    Ok(sets)
}

/// Unless the sets were chosen, the second is another system's, if there is one.
fn first_two<'a, 'b>(args: &Args, sets: &'b [Set<'a>]) -> Option<Pair<'b, &'a Scores>> {
    let (first, others) = sets.split_first()?;
    let rival = others
        .iter()
        .find(|other| !args.set.is_empty() || !are_of_one_system(first.prepared.info(), other.prepared.info()));
    Some(Pair { first, second: rival.or(others.first())? })
}

fn extras(args: &Args, scores: &Scores, sets: &[Set], compared: &[Compared<&Scores>]) -> Result<Vec<Extra>> {
    let mut extras = Vec::new();
    let mut add = |json_key, title, table| extras.push(Extra { json_key, title, table });
    if let Some(by) = &args.by {
        let is_column = scores.documents.iter().any(|scored| scored.document.column(by).is_some());
        ensure!(
            is_column || by.parse::<Length>().is_ok(),
            "--by takes span-length, document-length or a column, and no document has {by:?}"
        );
        add("buckets", "By bucket", comparisons::buckets(compared, by));
    }
    if args.entities {
        add("entity_labels", "Entities by label", entities::stacked(compared, |report| &report.labels));
        add(
            "entity_confusion",
            "Types of entities with the same ends",
            entities::stacked(compared, |report| &report.confusion),
        );
    }
    if args.reliability {
        add("reliability", "Reliability", Table::stacked(sets.iter().map(reliability)));
    }
    if let Some(count) = args.errors {
        add("errors", "Errors", Table::stacked(sets.iter().map(|set| errors(args, set, count))));
    }
    if let Some(count) = args.disagreement {
        let Some(pair) = first_two(args, sets) else { bail!("--disagreement needs two sets") };
        add("disagreement", "Characters that one set alone finds relevant", disagreement(args, &pair, count));
    }
    if let Some(goal) = args.find_best {
        let found: Result<Vec<Table>> = sets.iter().map(|set| best_settings(args, set, goal)).collect();
        add("best", "Best settings", Table::stacked(found?));
    }
    Ok(extras)
}

fn reliability(set: &Set) -> Table {
    let distribution =
        at_once(Distribution::of(&set.prepared.tracks, 0, set.settings().collapse_gold, &mut Uninterrupted));
    comparisons::reliability(set.name(), &distribution)
}

fn errors(args: &Args, set: &Set, count: usize) -> Table {
    let mut found = at_once(mistakes(set, &mut Uninterrupted));
    if args.by_word {
        found = at_once(by_word(set, found, &mut Uninterrupted)).concat();
    }
    comparisons::mistakes(set, found.iter().take(count))
}

fn disagreement(args: &Args, pair: &Pair<&Scores>, count: usize) -> Table {
    let mut documents = at_once(pair.by_disagreement(&mut Uninterrupted));
    documents.truncate(count);
    // JSON keeps its keys whatever the sets are called, and names them as "a" and "b".
    let columns = if args.json { ["First only", "Second only"] } else { [pair.first.name(), pair.second.name()] };
    comparisons::disagreement(pair, &documents, columns)
}

fn best_settings(args: &Args, set: &Set, goal: Goal) -> Result<Table> {
    let bar = Bar::new();
    bar.start("Searching", tuning::ROUNDS);
    let tuning = Tuning { goal, group_by: args.group_by.clone(), seed: args.seed };
    let found = at_once(tuning::best_settings(set, &tuning, || bar.advance(1), &mut Uninterrupted))?;
    Ok(comparisons::best_settings(set.name(), goal, found))
}

fn print_json(comparison: Comparison) -> Result<()> {
    let mut report = json!({"sets": Table::side_by_side(comparison.by_set)});
    if let Some(contrast) = comparison.contrast {
        report["a"] = json!(contrast.first);
        report["b"] = json!(contrast.second);
        report["paired_documents"] = json!(contrast.documents);
        report["same_gold"] = json!(contrast.has_same_gold);
        report["f2"] = json!(contrast.differences.f2);
        report["spearman"] = json!(contrast.differences.spearman);
    }
    for extra in comparison.extras {
        report[extra.json_key] = json!(extra.table);
    }
    print(report)
}

fn print_text(comparison: &Comparison) -> Result<()> {
    for table in &comparison.by_set {
        print_table(table)?;
        print("")?;
    }
    if let Some(contrast) = &comparison.contrast {
        let Contrast { first, second, documents, .. } = contrast;
        let unit = contrast.resampling.group_by.as_deref().unwrap_or("document");
        print(format_args!("{second:?} less {first:?} on {documents} documents, resampled by {unit}:"))?;
        print_table(&comparisons::differences(contrast))?;
        if let Some(reason) = comparisons::why_undecided(contrast) {
            print(reason)?;
        }
    }
    for extra in &comparison.extras {
        print(format_args!("\n{}:", extra.title))?;
        print_table(&extra.table)?;
    }
    Ok(())
}
