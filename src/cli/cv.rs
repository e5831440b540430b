use std::path::PathBuf;

use anyhow::Result;

use super::output::{print_or_json, write_scores};
use super::progress::Bar;
use super::recipe::TrainingArgs;
use super::train::split;
use super::{inputs, within};
use hare_core::analysis::evaluation::Evaluation;
use hare_core::analysis::metrics::average;
use hare_core::analysis::recommend::consensus;
use hare_core::analysis::settings::Choices;
use hare_core::analysis::track::tracks;
use hare_core::corpus::Document;
use hare_core::report::table::Cell;
use hare_core::report::table::Table;
use hare_core::scores::set::{SetInfo, Smoothing};
use hare_core::scores::{ScoredDocument, Scores};
use hare_model::input::Input;
use hare_model::training::{gold_labels, train};
use hare_model::{Progress, folds};

/// Cross-validate: score every document with a model that did not see it, and print the paper's Table 2
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hare cv notes.jsonl --features static,bert --group-by patient -o scores.json")]
pub struct Args {
    /// The out-of-fold scores, with a set for each kind of features
    #[arg(short, long, value_name = "SCORES")]
    output: PathBuf,
    #[arg(long, default_value_t = 10, value_parser = within(2..=1000usize))]
    folds: usize,
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    training: TrainingArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let (training, bar) = (&args.training, Bar::new());
    let documents = inputs::labelled(&training.corpus, &training.read.reading())?;
    let (all, group_by) = (documents.iter().collect::<Vec<_>>(), training.group_by.as_deref());
    let (mut sets, mut annotations, mut assigned) = (Vec::new(), vec![Vec::new(); all.len()], Vec::new());
    for variant in training.variants()? {
        let recipe = training.recipe(&variant, &training.knobs)?;
        assigned = folds::assign(&all, args.folds, group_by, recipe.seed)?;
        let (labels, features, mut fold_sets) =
            (gold_labels(&recipe, &all)?, training.features(&recipe, &bar)?, Vec::new());
        for fold in 0..args.folds {
            let (tested, others): (Vec<usize>, Vec<usize>) = (0..all.len()).partition(|&at| assigned[at] == fold);
            let [train_part, dev_part] =
                split(&others.iter().map(|&at| all[at]).collect::<Vec<_>>(), &[], &recipe, group_by)?;
            let trained = train(&recipe, features.clone(), &labels, [&train_part, &dev_part], &bar)?;
            bar.note(&format!(
                "{}, fold {} of {}: dev F{} {:.3}",
                variant.name,
                fold + 1,
                args.folds,
                recipe.beta,
                trained.dev_figure
            ));
            let inputs: Vec<Input> = tested.iter().map(|&at| trained.tagger.input(all[at])).collect();
            let scored = trained.tagger.annotate(&inputs.iter().collect::<Vec<_>>(), trained.tagger.usual_floor())?;
            tested.into_iter().zip(scored).for_each(|(at, annotation)| annotations[at].push(Some(annotation)));
            fold_sets.push(trained.tagger.set);
        }
        let mut set = SetInfo { name: variant.name, ..consensus(&fold_sets) };
        set.provenance.remove("weights");
        set.provenance.insert("trained on".to_owned(), format!("the other folds of {}", args.folds));
        set.provenance.extend(training.provenance.clone());
        sets.push(set);
    }
    drop(bar);
    let scored = |((mut document, annotations), fold): ((Document, _), &usize)| {
        document.meta.entry("fold".to_owned()).or_insert((fold + 1).into());
        ScoredDocument { annotations, ..document.into() }
    };
    let scores =
        Scores { sets, documents: documents.into_iter().zip(annotations).zip(&assigned).map(scored).collect() };
    write_scores(&args.output, &scores)?;
    let rows = (0..scores.sets.len())
        .flat_map(|set| [Smoothing::None, Smoothing::Viterbi].map(|smoothing| row(&scores, set, smoothing, &assigned)));
    print_or_json(&Table::new(["Set", "Smoothing", "Precision", "Recall", "F2", "Spearman"]).with_rows(rows), args.json)
}

/// Token figures are averaged over the folds, and ρ is over all documents.
fn row(scores: &Scores, set: usize, smoothing: Smoothing, assigned: &[usize]) -> Vec<Cell> {
    let info = &scores.sets[set];
    let mut evaluation = Evaluation::new(Choices { smoothing: Some(smoothing), ..Choices::default() }.settings(info));
    for (_, document, annotation) in scores.scored_by(set) {
        evaluation.add(&tracks(document, annotation, info, &evaluation.settings.preparation));
    }
    let of_fold = |fold: usize| {
        let outcomes = evaluation.outcomes.iter().zip(assigned).filter(|&(_, &own)| own == fold);
        outcomes.map(|(outcome, _)| outcome.confusion()).sum::<hare_core::analysis::metrics::Confusion>().figures()
    };
    let mean = average(&(0..=assigned.iter().copied().max().unwrap_or(0)).map(of_fold).collect::<Vec<_>>());
    let figures = [mean.precision, mean.recall, mean.f2, evaluation.spearman()].map(Cell::from);
    [info.name.as_str().into(), smoothing.to_string().into()].into_iter().chain(figures).collect()
}
