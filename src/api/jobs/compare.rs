//! Judges annotation sets side by side.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use hare_core::analysis::buckets::Length;
use hare_core::analysis::curves::Distribution;
use hare_core::analysis::evaluated::EvaluatedSet;
use hare_core::analysis::mistakes::{by_word, mistakes};
use hare_core::analysis::pair::{Contrast, Pair, Resampling};
use hare_core::analysis::predicted::are_of_one_system;
use hare_core::analysis::spans::SpanCounts;
use hare_core::analysis::tuning::{self, Goal, Tuning};
use hare_core::pacing::{Uninterrupted, at_once};
use hare_core::report::comparisons::{self, Compared};
use hare_core::report::entities;
use hare_core::report::table::Table;
use hare_core::scores::Scores;
use hare_core::scores::collection::Collection;
use hare_core::scores::set::{Scorer, Smoothing};
use hare_model::Progress;
use serde_json::{Value, json};

use crate::api::support::limits;
use crate::api::support::progress::{self, Bar};
use crate::api::support::selection::{ScoresArgs, SettingsArgs, no_scores, set_named};
use crate::api::support::values::{keyword, within};

pub use hare_core::analysis::bootstrap::{RESAMPLES, SEED};
pub use hare_core::report::comparisons::USUAL_K;

#[derive(clap::Args)]
pub struct CompareOptions {
    #[arg(required = true)]
    pub scores: Vec<PathBuf>,
    /// The sets to compare, in order [default: all]
    #[arg(long, value_name = "NAME")]
    pub set: Vec<String>,
    /// Give every set the first one's settings
    #[arg(long)]
    pub shared: bool,
    /// Resample and cross-validate by this column, or with '' by document [default: the patient's, if there is one]
    #[arg(long, value_name = "COLUMN")]
    pub group_by: Option<String>,
    #[arg(long, default_value_t = RESAMPLES, value_parser = within(limits::RESAMPLES))]
    pub resamples: usize,
    #[arg(long, default_value_t = SEED)]
    pub seed: u64,
    /// The k of recall at k
    #[arg(short, default_value_t = USUAL_K, value_parser = within(limits::RECALL_AT))]
    pub k: usize,
    /// Add figures by span-length, document-length or a metadata column
    #[arg(long, value_name = "BUCKET")]
    pub by: Option<String>,
    /// List each set's N most confident errors
    #[arg(long, value_name = "N")]
    pub errors: Option<usize>,
    /// Group the errors by word
    #[arg(long, requires = "errors")]
    pub by_word: bool,
    /// List the N documents on which the first two sets differ most
    #[arg(long, value_name = "N")]
    pub disagreement: Option<usize>,
    /// Add entity figures by label, and which types are taken for which
    #[arg(long)]
    pub entities: bool,
    /// Add the share of gold tokens at each level of score
    #[arg(long)]
    pub reliability: bool,
    /// Search each set's threshold, blanks and smoothing for this figure
    #[arg(long, value_name = "FIGURE", ignore_case = true, value_parser = keyword::<Goal>())]
    pub find_best: Option<Goal>,
    #[command(flatten)]
    pub input: ScoresArgs,
    #[command(flatten)]
    pub settings: SettingsArgs,
}

type Set<'a> = EvaluatedSet<&'a Scores>;

/// A table that a flag asks for.
pub struct Extra {
    pub json_key: &'static str,
    pub title: &'static str,
    pub table: Table,
}

pub struct Comparison {
    /// Each has a row for every set.
    pub by_set: [Table; 4],
    /// Between the first two sets.
    pub contrast: Option<Contrast>,
    pub extras: Vec<Extra>,
}

pub fn compare(args: &CompareOptions, is_for_json: bool) -> Result<Comparison> {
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
    Ok(Comparison {
        by_set: [
            comparisons::settings(&compared),
            comparisons::tagging(&compared),
            entities::by_set(&compared),
            comparisons::ranking(&compared, args.k),
        ],
        contrast: contrast.transpose()?,
        extras: extras(args, &scores, &sets, &compared, is_for_json)?,
    })
}

fn warn_of_unused(args: &CompareOptions, sets: &[Set]) {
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
fn chosen_sets(args: &CompareOptions, scores: &Scores) -> Result<Vec<usize>> {
    ensure!(!scores.sets.is_empty(), no_scores(&args.scores[0]));
    if args.set.is_empty() {
        return Ok((0..scores.sets.len()).collect());
    }
    args.set.iter().map(|name| set_named(scores, name)).collect()
}

fn evaluate<'a>(args: &CompareOptions, scores: &'a Scores) -> Result<Vec<Set<'a>>> {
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
fn first_two<'a, 'b>(args: &CompareOptions, sets: &'b [Set<'a>]) -> Option<Pair<'b, &'a Scores>> {
    let (first, others) = sets.split_first()?;
    let rival = others
        .iter()
        .find(|other| !args.set.is_empty() || !are_of_one_system(first.prepared.info(), other.prepared.info()));
    Some(Pair { first, second: rival.or(others.first())? })
}

fn extras(
    args: &CompareOptions,
    scores: &Scores,
    sets: &[Set],
    compared: &[Compared<&Scores>],
    is_for_json: bool,
) -> Result<Vec<Extra>> {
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
        add("disagreement", "Characters that one set alone finds relevant", disagreement(&pair, count, is_for_json));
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

fn errors(args: &CompareOptions, set: &Set, count: usize) -> Table {
    let mut found = at_once(mistakes(set, &mut Uninterrupted));
    if args.by_word {
        found = at_once(by_word(set, found, &mut Uninterrupted)).concat();
    }
    comparisons::mistakes(set, found.iter().take(count))
}

fn disagreement(pair: &Pair<&Scores>, count: usize, is_for_json: bool) -> Table {
    let mut documents = at_once(pair.by_disagreement(&mut Uninterrupted));
    documents.truncate(count);
    // JSON keeps its keys whatever the sets are called, and names them as "a" and "b".
    let columns = if is_for_json { ["First only", "Second only"] } else { [pair.first.name(), pair.second.name()] };
    comparisons::disagreement(pair, &documents, columns)
}

fn best_settings(args: &CompareOptions, set: &Set, goal: Goal) -> Result<Table> {
    let bar = Bar::new();
    bar.start("Searching", tuning::ROUNDS);
    let tuning = Tuning { goal, group_by: args.group_by.clone(), seed: args.seed };
    let found = at_once(tuning::best_settings(set, &tuning, || bar.advance(1), &mut Uninterrupted))?;
    Ok(comparisons::best_settings(set.name(), goal, found))
}

pub fn as_json(comparison: Comparison) -> Value {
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
    report
}
