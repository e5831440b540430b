use anyhow::Result;
use hare_core::analysis::metrics::{FIGURE_NAMES, figure_values, printed};
use hare_core::report::assessment::{Assessment, EvalReport, Lexicalization};
use hare_core::report::table::{Cell, Table};
use hare_core::report::{entities, listings};

use super::output::{print, print_table};
use crate::api::jobs::eval::{EvalOptions, assess};

const WORDS_PRINTED: usize = 20;

/// Judge scores or predicted spans against gold: token and entity figures, and the ranking's correlation
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hare eval scores.json --gold test.jsonl --smoothing viterbi --json
  hare eval predicted.conll --gold test.conll")]
pub struct Args {
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: EvalOptions,
}

pub fn run(args: &Args) -> Result<()> {
    let (assessment, report) = assess(&args.options)?;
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
