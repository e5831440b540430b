use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::json;

use super::output::{print, print_table, table_json};
use super::selection::{ScoresArgs, SettingsArgs};
use hare_core::analysis::curves::Distribution;
use hare_core::analysis::evaluation::Evaluation;
use hare_core::analysis::lexicon::{DEFAULT_MIN_FREQUENCY, Lexicon};
use hare_core::analysis::metrics::{Figures, printed};
use hare_core::analysis::track::tracks;
use hare_core::report::listings;
use hare_core::report::table::Cell;
use hare_core::report::table::Table;

/// Judge scores against gold: token metrics, and the ranking's correlation
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hare eval scores.json --gold test.jsonl --smoothing viterbi --json")]
pub struct Args {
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
    input: ScoresArgs,
    #[command(flatten)]
    settings: SettingsArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let (mut evaluation, mut distribution, mut lexicon) = (None, Distribution::default(), Lexicon::default());
    let (set, settings) =
        args.input.stream(&args.scores, args.set.as_deref(), &args.settings, |set, settings, scored, annotation| {
            let tracks = tracks(&scored.document, annotation, set, &settings.preparation);
            evaluation.get_or_insert_with(|| Evaluation::new(settings.clone())).add(&tracks);
            tracks.iter().for_each(|track| distribution.add(track, settings.blanks, settings.collapse_gold));
            if args.lexicalization.is_some() {
                lexicon.add(&scored.document.text, &annotation.tokens.ranges(), &tracks, settings.blanks);
            }
            Ok(())
        })?;
    let evaluation = evaluation.unwrap_or_else(|| Evaluation::new(settings.clone()));
    ensure!(
        evaluation.has_gold(),
        "{} has no gold to judge against; add it with --gold CORPUS",
        args.scores[0].display()
    );
    let (figures, best) = (evaluation.confusion().figures(), distribution.best(2.0));
    let threshold = settings.common_threshold();
    let min_frequency = args.lexicalization.map(|given| given.unwrap_or(DEFAULT_MIN_FREQUENCY));
    let (matrix, labels) = (listings::scorer_matrix(&evaluation), listings::labels(&evaluation, &set));
    if args.json {
        let mut report = json!({
            "set": set.name, "documents": evaluation.outcomes.len(), "judged_documents": evaluation.judged_documents(),
            "tokens": evaluation.tokens(), "threshold": threshold, "blanks": settings.blanks,
            "smoothing": settings.preparation.smoothing, "model_scorer": settings.model_scorer, "gold_scorer": settings.gold_scorer,
            "accuracy": figures.accuracy, "precision": figures.precision, "recall": figures.recall, "f1": figures.f1, "f2": figures.f2,
            "segments": evaluation.segments(), "gold_segments": evaluation.gold_segments(), "spearman": evaluation.spearman(),
            "roc_auc": distribution.roc_auc(), "best_f2": best.map(|best| best.1), "best_f2_threshold": best.map(|best| best.0),
            "scorer_matrix": table_json(&matrix), "macro": evaluation.macro_figures(),
            "labels": table_json(&Table { rows: labels.rows[..evaluation.labels.len()].to_vec(), ..labels }),
        });
        if let Some(least) = min_frequency {
            let words = lexicon.words(least);
            report["lexicalization"] = json!({"min_frequency": least, "types": words.len(), "spearman": lexicon.spearman(least), "words": words});
        }
        return print(report);
    }
    print(format_args!(
        "Set {:?}: {} documents ({} with gold), {} tokens",
        set.name,
        evaluation.outcomes.len(),
        evaluation.judged_documents(),
        evaluation.tokens()
    ))?;
    print(format_args!("{settings}\n"))?;
    let mut row: Vec<Cell> = figures.values().map(Cell::from).into();
    row.extend([
        evaluation.spearman().into(),
        evaluation.segments().into(),
        evaluation.gold_segments().into(),
        distribution.roc_auc().into(),
    ]);
    print_table(
        &Table::new([&Figures::NAMES[..], &["ρ", "Segments", "Gold segments", "ROC AUC"]].concat()).with_rows([row]),
    )?;
    best.map_or(Ok(()), |(threshold, f2)| print(format_args!("The best F2 is {f2:.3}, at threshold {threshold}.")))?;
    if evaluation.labels.len() > 1 {
        print("")?;
        print_table(&labels)?;
    }
    print("\nρ by scorer:")?;
    print_table(&matrix)?;
    if let Some(least) = min_frequency {
        let words = lexicon.words(least);
        print(format_args!("\nLexicalization: ρ {} over {} words", printed(lexicon.spearman(least)), words.len()))?;
        print_table(&listings::words(&words[..words.len().min(20)]))?;
    }
    Ok(())
}
