//! The options that depart from what a set recommends.

use anyhow::Result;

use super::{keyword, limits, progress, within};
use hare_core::analysis::settings::{Choices, Settings};
use hare_core::scores::score::{Score, ScoreError};
use hare_core::scores::set::{Scorer, SetInfo, Smoothing};

#[derive(clap::Args)]
#[command(next_help_heading = "Settings (each defaults to what the set recommends)")]
pub struct SettingsArgs {
    /// The labels to use, in a set that has several
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub labels: Vec<String>,
    /// Tokens that score at least this are relevant. Repeat as LABEL=T for single labels
    #[arg(long, value_name = "T", value_parser = threshold)]
    pub threshold: Vec<Threshold>,
    /// Join segments that are at most this many tokens apart
    #[arg(long, value_name = "K", value_parser = within(limits::BLANKS))]
    pub blanks: Option<usize>,
    #[arg(long, ignore_case = true, value_parser = keyword::<Smoothing>())]
    pub smoothing: Option<Smoothing>,
    /// What orders documents by the model's scores
    #[arg(long, ignore_case = true, value_parser = keyword::<Scorer>())]
    pub model_scorer: Option<Scorer>,
    /// What orders documents by gold [default: segments]
    #[arg(long, ignore_case = true, value_parser = keyword::<Scorer>())]
    pub gold_scorer: Option<Scorer>,
    /// Collapse gold along with the predictions, as the original HARE does
    #[arg(long)]
    pub collapse_gold: bool,
    /// Leave scores at or below this out of the sum scorer, as the original HARE does at 0.5
    #[arg(long, value_name = "S")]
    pub min_score: Option<Score>,
}

#[derive(Clone)]
pub struct Threshold {
    /// `None` for every label.
    label: Option<String>,
    value: Score,
}

pub fn threshold(text: &str) -> Result<Threshold, ScoreError> {
    match text.rsplit_once('=') {
        Some((label, value)) => Ok(Threshold { label: Some(label.to_owned()), value: value.parse()? }),
        None => Ok(Threshold { label: None, value: text.parse()? }),
    }
}

impl SettingsArgs {
    pub fn choices(&self) -> Choices {
        let of_one_label = |given: &Threshold| Some((given.label.clone()?, given.value));
        Choices {
            labels: self.labels.iter().map(|label| label.trim().to_owned()).collect(),
            threshold: self.threshold.iter().rfind(|given| given.label.is_none()).map(|given| given.value),
            label_thresholds: self.threshold.iter().filter_map(of_one_label).collect(),
            blanks: self.blanks,
            smoothing: self.smoothing,
            model_scorer: self.model_scorer,
            gold_scorer: self.gold_scorer,
            collapse_gold: self.collapse_gold,
            min_score: self.min_score,
        }
    }

    pub fn settings(&self, set: &SetInfo) -> Result<Settings> {
        Ok(self.choices().checked_settings(set)?)
    }

    /// Whether any of those that turn scores into segments was given.
    pub fn has_segmenting(&self) -> bool {
        !self.threshold.is_empty() || self.blanks.is_some() || self.smoothing.is_some()
    }

    /// Warns of those of `flags` that were given. `why` follows "has no effect".
    pub fn no_effect(&self, flags: &[&str], why: &str) {
        let given = [
            ("--labels", !self.labels.is_empty()),
            ("--threshold", !self.threshold.is_empty()),
            ("--blanks", self.blanks.is_some()),
            ("--smoothing", self.smoothing.is_some()),
            ("--model-scorer", self.model_scorer.is_some()),
            ("--gold-scorer", self.gold_scorer.is_some()),
            ("--collapse-gold", self.collapse_gold),
            ("--min-score", self.min_score.is_some()),
        ];
        progress::no_effect(given.into_iter().filter(|(flag, _)| flags.contains(flag)), why);
    }

    /// For a command that orders documents by one scorer.
    pub fn warn_of_unused_min_score(&self, scorer: Scorer) {
        if scorer != Scorer::Sum {
            self.no_effect(&["--min-score"], &format!("on the {scorer} scorer"));
        }
    }
}
