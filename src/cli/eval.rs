use std::path::PathBuf;

use super::progress;
use anyhow::{Result, anyhow};
use hare_core::analysis::gold_fit::GoldFit;
use hare_core::analysis::lexicon::DEFAULT_MIN_FREQUENCY;
use hare_core::analysis::metrics::{FIGURE_NAMES, figure_values, printed};
use hare_core::report::assessment::{Assessment, EvalReport, Lexicalization};
use hare_core::report::table::{Cell, Table};
use hare_core::report::{entities, listings};

use super::output::{print, print_table};
use super::selection::{ScoresArgs, SettingsArgs};

const WORDS_PRINTED: usize = 20;

/// Judge scores or predicted spans against gold: token and entity figures, and the ranking's correlation
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hare eval scores.json --gold test.jsonl --smoothing viterbi --json
  hare eval predicted.conll --gold test.conll")]
pub struct Args {
    /// Scores, or with --gold a file of predicted spans in any format
    #[arg(required = true)]
    scores: Vec<PathBuf>,
    /// The annotation set [default: the first]
    #[arg(long, value_name = "NAME")]
    set: Option<String>,
    /// Also report lexicalization, over words that occur at least N times
    #[arg(long, value_name = "N", num_args = 0..=1, require_equals = true)]
    lexicalization: Option<Option<usize>>,
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pub input: ScoresArgs,
    #[command(flatten)]
    settings: SettingsArgs,
}

pub fn assess(args: &Args) -> Result<(Assessment, EvalReport)> {
    args.input.guard(&args.scores)?;
    let min_frequency = args.lexicalization.map(|given| given.unwrap_or(DEFAULT_MIN_FREQUENCY));
    let mut begun = None;
    let mut gold_fit = None;
    let (set, settings) = args.input.stream_with_misses(
        &args.scores,
        args.set.as_deref(),
        &args.settings,
        |set, settings, scored, annotation| {
            let assessment = begun.get_or_insert_with(|| Assessment::new(set, settings, min_frequency));
            assessment.add(&scored.document, annotation);
            let labels = settings.preparation.labels.iter().copied();
            gold_fit.get_or_insert_with(|| GoldFit::new(set, labels)).add(&scored.document);
            Ok(())
        },
    )?;
    args.input.warn_of_unused_transitions(settings.preparation.smoothing);
    for caveat in gold_fit.iter().flat_map(GoldFit::caveats) {
        progress::warn(caveat);
    }
    let assessment = begun.unwrap_or_else(|| Assessment::new(&set, &settings, min_frequency));
    let path = args.scores[0].display();
    let report = assessment.report().map_err(|no_gold| anyhow!("{path}: {no_gold}; add it with --gold CORPUS"))?;
    assessment.entities.caveat().into_iter().for_each(progress::warn);
    Ok((assessment, report))
}

pub fn run(args: &Args) -> Result<()> {
    let (assessment, report) = assess(args)?;
    let Assessment { set, evaluation, .. } = &assessment;
    if args.json {
        return print(serde_json::to_value(&report)?);
    }

    let EvalReport { documents, judged_documents, tokens, .. } = report;
    print(format_args!("Set {:?}: {documents} documents ({judged_documents} with gold), {tokens} tokens", set.name))?;
    print(format_args!("{}\n", evaluation.settings))?;
    print_figures(&report)?;
    if report.labels.rows.len() > 1 {
        print("")?;
        print_table(&listings::labels_and_averages(evaluation, set))?;
    }
    print(format_args!("\nEntities with exact ends and type, {}:", entities::explanation(report.entities.basis)))?;
    print_table(&entities::labels_and_totals(&assessment.entities))?;
    if report.entities.labels.rows.len() > 1 {
        print("")?;
        print_table(&entities::confusion(&assessment.entities))?;
    }
    print("\nρ by scorer:")?;
    print_table(&report.scorer_matrix)?;
    if let Some(Lexicalization { types, spearman, words, .. }) = &report.lexicalization {
        print(format_args!("\nLexicalization: ρ {} over {types} words", printed(*spearman)))?;
        print_table(&listings::words(&words[..words.len().min(WORDS_PRINTED)]))?;
    }
    Ok(())
}

fn print_figures(report: &EvalReport) -> Result<()> {
    let header = FIGURE_NAMES.into_iter().chain(["ρ", "Segments", "Gold segments", "ROC AUC"]);
    let mut row: Vec<Cell> = figure_values(&report.figures).map(Cell::from).into();
    row.extend([report.spearman.into(), report.segments.into(), report.gold_segments.into(), report.roc_auc.into()]);
    print_table(&Table::new(header).with_rows([row]))?;
    if let Some((f2, threshold)) = report.best_f2.zip(report.best_f2_threshold) {
        print(format_args!("The best F2 is {f2:.3}, at threshold {threshold}."))?;
    }
    Ok(())
}
