//! What the user chose, and how that completes with a set's recommendations.

use std::collections::BTreeMap;

use crate::scores::score::Score;
use crate::scores::set::{Scorer, SetInfo, Smoothing};

pub const MAX_BLANKS: usize = 1000;

/// Flags or link keys. Whatever is `None` takes the set's recommendation.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choices {
    /// Empty means all of the set's labels.
    pub labels: Vec<String>,
    pub threshold: Option<Score>,
    pub label_thresholds: BTreeMap<String, Score>,
    pub blanks: Option<usize>,
    pub smoothing: Option<Smoothing>,
    pub model_scorer: Option<Scorer>,
    pub gold_scorer: Option<Scorer>,
    pub collapse_gold: bool,
    pub min_score: Option<Score>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub preparation: Preparation,
    /// One for each of the preparation's labels.
    pub thresholds: Vec<Score>,
    pub blanks: usize,
    pub collapse_gold: bool,
    pub model_scorer: Scorer,
    pub gold_scorer: Scorer,
}

/// The settings that tracks depend on. The others can change without touching a score.
#[derive(Clone, Debug, PartialEq)]
pub struct Preparation {
    /// Indices into the set's labels.
    pub labels: Vec<usize>,
    pub smoothing: Smoothing,
    /// The `sum` scorer skips scores at or below this.
    pub min_score: Option<Score>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("set {set:?} has no label {label:?}; it has {known:?}")]
pub struct UnknownLabel {
    pub set: String,
    pub label: String,
    pub known: Vec<String>,
}

impl Choices {
    /// Only those that new tracks would be needed for.
    pub fn of_preparation(&self) -> Self {
        Self { labels: self.labels.clone(), smoothing: self.smoothing, min_score: self.min_score, ..Self::default() }
    }

    /// The label names here that `set` lacks. [`Self::settings`] passes over them.
    pub fn unknown_labels<'a>(&'a self, set: &'a SetInfo) -> impl Iterator<Item = &'a String> {
        self.labels.iter().chain(self.label_thresholds.keys()).filter(|name| set.label_named(name).is_none())
    }

    /// As [`Self::settings`], but refusing a label that `set` lacks.
    pub fn checked_settings(&self, set: &SetInfo) -> Result<Settings, UnknownLabel> {
        let Some(label) = self.unknown_labels(set).next() else { return Ok(self.settings(set)) };
        let known = set.labels.iter().map(|label| label.name.clone()).collect();
        Err(UnknownLabel { set: set.name.clone(), label: label.clone(), known })
    }

    /// The choices that give every set the settings that these give `set`.
    pub fn pinned(&self, set: &SetInfo) -> Self {
        let settings = self.settings(set);
        let names = settings.preparation.labels.iter().map(|&label| set.labels[label].name.clone());
        Self {
            threshold: settings.common_threshold().or(self.threshold).or(Some(set.recommended.threshold)),
            label_thresholds: names.zip(settings.thresholds.iter().copied()).collect(),
            blanks: Some(settings.blanks),
            smoothing: Some(settings.preparation.smoothing),
            model_scorer: Some(settings.model_scorer),
            ..self.clone()
        }
    }

    /// Makes these what `set` recommends, as far as a set can: it has no say on labels, gold or the least score.
    pub fn recommend_in(&self, set: &mut SetInfo) {
        for label in &mut set.labels {
            let earlier = label.threshold.filter(|_| self.threshold.is_none());
            label.threshold = self.label_thresholds.get(&label.name).copied().or(earlier);
        }
        let recommended = &mut set.recommended;
        recommended.threshold = self.threshold.unwrap_or(recommended.threshold);
        recommended.blanks = self.blanks.unwrap_or(recommended.blanks);
        recommended.smoothing = self.smoothing.unwrap_or(recommended.smoothing);
        recommended.scorer = self.model_scorer.unwrap_or(recommended.scorer);
    }

    pub fn settings(&self, set: &SetInfo) -> Settings {
        let all = 0..set.labels.len();
        let mut labels: Vec<usize> =
            all.clone().filter(|&label| self.labels.contains(&set.labels[label].name)).collect();
        if labels.is_empty() {
            labels.extend(all);
        }
        let smoothing = self.smoothing.unwrap_or(set.recommended.smoothing);
        self.settings_after(Preparation { labels, smoothing, min_score: self.min_score }, set)
    }

    /// The same for tracks that are already made, whatever labels and smoothing these choices name.
    pub fn settings_after(&self, preparation: Preparation, set: &SetInfo) -> Settings {
        let threshold = |&label: &usize| {
            let label = &set.labels[label];
            let own = self.label_thresholds.get(&label.name).copied();
            own.or(self.threshold).or(label.threshold).unwrap_or(set.recommended.threshold)
        };
        Settings {
            thresholds: preparation.labels.iter().map(threshold).collect(),
            preparation,
            blanks: self.blanks.unwrap_or(set.recommended.blanks).min(MAX_BLANKS),
            collapse_gold: self.collapse_gold,
            model_scorer: self.model_scorer.unwrap_or(set.recommended.scorer),
            gold_scorer: self.gold_scorer.unwrap_or(Scorer::Segments),
        }
    }
}

impl Settings {
    /// `None` where the labels have different ones.
    pub fn common_threshold(&self) -> Option<Score> {
        let first = *self.thresholds.first()?;
        self.thresholds.iter().all(|&other| other == first).then_some(first)
    }
}

impl std::fmt::Display for Settings {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let threshold = self.common_threshold().map_or("by label".to_owned(), |threshold| threshold.to_string());
        write!(
            f,
            "threshold {threshold}, blanks {}, smoothing {}, scorer {}",
            self.blanks, self.preparation.smoothing, self.model_scorer
        )
    }
}

impl Preparation {
    /// What to tell the user where smoothing has to do without something.
    pub fn caveat(&self, set: &SetInfo, has_token_transitions: bool) -> Option<String> {
        let name = &set.name;
        let lacks_matrix = self.labels.iter().any(|&label| set.labels[label].transitions.is_none());
        match self.smoothing {
            Smoothing::None => None,
            Smoothing::Contextual if has_token_transitions => None,
            Smoothing::Contextual => Some(format!("Set {name:?} has no per-token transitions, so Viterbi is used.")),
            _ if lacks_matrix => {
                Some(format!("Set {name:?} has no transition matrix, so smoothing uses [[0.9, 0.1], [0.1, 0.9]]."))
            }
            _ => None,
        }
    }
}
