//! What an annotation set says about itself: labels, transitions, recommended settings, provenance.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use super::score::Score;
use crate::corpus::gold::LabelFilter;
use crate::corpus::tokens::Breaks;

/// The one label of a binary set.
pub const RELEVANT: &str = "relevant";
/// The key of provenance by which a set says that it holds only some of the documents that were scored.
const SELECTION: &str = "selection";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SetInfo {
    pub name: String,
    #[serde(default)]
    pub mode: Mode,
    #[serde(default = "one_label")]
    pub labels: Vec<Label>,
    #[serde(default)]
    pub breaks: Breaks,
    #[serde(default)]
    pub recommended: Recommended,
    #[serde(default)]
    pub provenance: BTreeMap<String, String>,
    /// Present where each annotation lists the very spans that its system found.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entities: Option<Listing>,
}

/// Whether the labels of a set's entities are to be judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Listing {
    Typed,
    Untyped,
}

impl Listing {
    pub fn of<'a>(mut labels: impl Iterator<Item = &'a str>) -> Self {
        if labels.all(|label| label == RELEVANT) { Self::Untyped } else { Self::Typed }
    }
}

/// What the twin of a binary set is called, which keeps the same system's labels apart.
pub fn by_label_name(binary: &str) -> String {
    format!("{binary} by label")
}

fn one_label() -> Vec<Label> {
    vec![Label::named(RELEVANT)]
}

impl SetInfo {
    pub fn binary(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            mode: Mode::Binary,
            labels: one_label(),
            breaks: Breaks::default(),
            recommended: Recommended::default(),
            provenance: BTreeMap::new(),
            entities: None,
        }
    }

    pub fn is_selection(&self) -> bool {
        self.provenance.contains_key(SELECTION)
    }

    pub fn mark_as_selection(&mut self) {
        self.provenance.entry(SELECTION.to_owned()).or_insert_with(|| "some of the documents".to_owned());
    }

    pub fn label_named(&self, name: &str) -> Option<usize> {
        self.labels.iter().position(|label| label.name == name)
    }

    /// What other tools should call a label's segments: the gold label, if it was trained on just one.
    pub fn span_label(&self, label: usize) -> &str {
        match self.labels[label].gold_labels.as_deref() {
            Some([only]) => only,
            _ => &self.labels[label].name,
        }
    }

    /// What it finds, for someone who does not know it. Empty if it has no name for that.
    pub fn topics(&self) -> String {
        const MOST_NAMED: usize = 6;
        let names = self.labels.iter().flat_map(|label| match &label.gold_labels {
            Some(gold) => &gold[..],
            None => std::slice::from_ref(&label.name),
        });
        let names: Vec<&str> = names.map(String::as_str).filter(|&name| name != RELEVANT).collect();
        match names.split_at_checked(MOST_NAMED) {
            Some((first, rest)) if !rest.is_empty() => format!("{} and {} more", first.join(", "), rest.len()),
            _ => names.join(", "),
        }
    }

    /// The gold that a label is judged against.
    pub fn label_filter(&self, label: usize) -> LabelFilter {
        let label = &self.labels[label];
        match (&label.gold_labels, self.mode) {
            (Some(labels), _) => LabelFilter { labels: labels.clone(), any_label: label.any_gold },
            (None, Mode::Binary) => LabelFilter::anything(),
            (None, _) => LabelFilter::only(&label.name),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Label {
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gold_labels: Option<Vec<String>>,
    /// Whether gold labels beyond `gold_labels` count too.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub any_gold: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub transitions: Option<Transitions>,
    /// Overrides the set's recommended threshold.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub threshold: Option<Score>,
}

impl Label {
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), gold_labels: None, any_gold: false, transitions: None, threshold: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Recommended {
    pub threshold: Score,
    pub blanks: usize,
    pub smoothing: Smoothing,
    pub scorer: Scorer,
}

impl Default for Recommended {
    fn default() -> Self {
        Self { threshold: Score::HALF, blanks: 0, smoothing: Smoothing::None, scorer: Scorer::Segments }
    }
}

/// Probabilities of going from the row's state to the column's. State 1 is relevant.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "[[f64; 2]; 2]", into = "[[f64; 2]; 2]")]
pub struct Transitions(pub [[f64; 2]; 2]);

impl Transitions {
    /// For sets that bring no matrix.
    pub const FALLBACK: Self = Self([[0.9, 0.1], [0.1, 0.9]]);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("each row of transitions needs two numbers that are not negative and not both zero")]
pub struct TransitionsError;

impl TryFrom<[[f64; 2]; 2]> for Transitions {
    type Error = TransitionsError;

    /// Takes probabilities or counts. Rows that already sum to 1 stay as written.
    fn try_from(rows: [[f64; 2]; 2]) -> Result<Self, TransitionsError> {
        if !rows.iter().all(|&[a, b]| a >= 0.0 && b >= 0.0 && (a + b).is_normal()) {
            return Err(TransitionsError);
        }
        let normalised = |[a, b]: [f64; 2]| {
            let sum = a + b;
            if (sum - 1.0).abs() < 1e-9 { [a, b] } else { [a / sum, b / sum] }
        };
        Ok(Self(rows.map(normalised)))
    }
}

impl From<Transitions> for [[f64; 2]; 2] {
    fn from(transitions: Transitions) -> Self {
        transitions.0
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Mode {
    /// One score per token, for all the gold labels together.
    #[default]
    Binary,
    /// One independent score per label.
    Multilabel,
    /// Labels compete: a token takes at most one.
    Multiclass,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Smoothing {
    None,
    Viterbi,
    Posterior,
    Contextual,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Scorer {
    Segments,
    Sum,
    Density,
    Expected,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn topics_are_the_names_that_say_something() {
        let with = |labels: Vec<Label>| SetInfo { labels, ..SetInfo::binary("") }.topics();
        assert_eq!(with(vec![Label::named(RELEVANT)]), "");
        let gold_labels = Some(vec!["Gait".to_owned(), "Aid".to_owned()]);
        assert_eq!(with(vec![Label { gold_labels, ..Label::named(RELEVANT) }]), "Gait, Aid");
        assert_eq!(with("a b c d e f g h".split(' ').map(Label::named).collect()), "a, b, c, d, e, f and 2 more");
    }
}
