//! Judges scores against gold.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use hare_core::analysis::gold_fit::GoldFit;
use hare_core::analysis::lexicon::DEFAULT_MIN_FREQUENCY;
use hare_core::report::assessment::{Assessment, EvalReport};

use crate::api::support::progress;
use crate::api::support::selection::{ScoresArgs, SettingsArgs};

#[derive(clap::Args)]
pub struct EvalOptions {
    /// Scores, or with --gold a file of predicted spans in any format
    #[arg(required = true)]
    pub scores: Vec<PathBuf>,
    /// The annotation set [default: the first]
    #[arg(long, value_name = "NAME")]
    pub set: Option<String>,
    /// Also report lexicalization, over words that occur at least N times
    #[arg(long, value_name = "N", num_args = 0..=1, require_equals = true)]
    pub lexicalization: Option<Option<usize>>,
    #[command(flatten)]
    pub input: ScoresArgs,
    #[command(flatten)]
    pub settings: SettingsArgs,
}

pub fn assess(args: &EvalOptions) -> Result<(Assessment, EvalReport)> {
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
