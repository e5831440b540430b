//! Everything that decides how a model trains, and the presets.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use crate::sequence;
use crate::spec::Spec;
use hare_core::corpus::tokens::Breaks;
use hare_core::corpus::wrapping::suitable_breaks;
use hare_core::scores::set::Mode;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Preset {
    Paper,
    Fast,
    Best,
    Distilled,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    pub preset: Preset,
    pub features: Option<Spec>,
    pub mode: Mode,
    /// Empty means all that the corpus has.
    pub labels: Vec<String>,
    pub breaks: Breaks,
    /// Whether a hard-wrapped document is read by paragraph, whatever suits the others.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub follows_wrapping: bool,
    pub seed: u64,
    /// Feed-forward layers for `paper`; otherwise BiLSTM layers, per direction.
    pub hidden: Vec<usize>,
    pub dropout: f32,
    /// Irrelevant tokens drawn per relevant one, for `paper`.
    pub negative_ratio: f64,
    /// The share of relevant tokens drawn each epoch, for `paper`.
    pub positive_fraction: f64,
    pub class_weight: f32,
    pub learning_rate: f32,
    /// In tokens.
    pub batch_size: usize,
    pub epochs: usize,
    pub patience: usize,
    pub min_gain: f64,
    pub dev_fraction: f64,
    /// Networks trained and averaged.
    pub seeds: usize,
    pub beta: f64,
    pub keep_examples: bool,
    /// Whether a short form that a text defines takes on its long form's score.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub follows_abbreviations: bool,
    /// The model whose scores on unlabelled text a distilled one learns from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub teacher: Option<Box<Recipe>>,
}

impl Recipe {
    /// The vectors or encoder that training needs: its own, or its teacher's.
    pub fn pretrained(&self) -> Option<&Spec> {
        self.teacher.as_deref().unwrap_or(self).features.as_ref()
    }

    pub fn new(preset: Preset, features: Option<Spec>) -> Self {
        let paper = Self {
            preset,
            features,
            mode: Mode::Binary,
            labels: Vec::new(),
            breaks: Breaks::Line,
            follows_wrapping: false,
            seed: 1,
            hidden: vec![300; 3],
            dropout: 0.6,
            negative_ratio: 0.75,
            positive_fraction: 1.0,
            class_weight: 2.0,
            learning_rate: 1e-3,
            batch_size: 128,
            epochs: 50,
            patience: 5,
            min_gain: 1e-5,
            dev_fraction: 0.1,
            seeds: 1,
            beta: 2.0,
            keep_examples: false,
            follows_abbreviations: false,
            teacher: None,
        };
        let fast = Self {
            hidden: vec![96],
            dropout: 0.4,
            class_weight: 1.0,
            learning_rate: 3e-3,
            batch_size: sequence::BATCH_TOKENS,
            epochs: 25,
            ..paper.clone()
        };
        match preset {
            Preset::Paper => paper,
            Preset::Fast => fast,
            Preset::Best => Self { hidden: vec![128], seeds: 4, follows_abbreviations: true, ..fast },
            Preset::Distilled => {
                let teacher = Some(Box::new(Self::new(Preset::Best, fast.features.clone())));
                // Soft scores on much text are hard to overfit.
                Self { teacher, features: None, dropout: 0.2, patience: 10, ..fast }
            }
        }
    }

    pub fn breaks_in(&self, text: &str) -> Breaks {
        if self.follows_wrapping && self.breaks == Breaks::Line { suitable_breaks([text]) } else { self.breaks }
    }

    pub fn longest_passage(&self) -> Option<usize> {
        (self.preset != Preset::Paper).then_some(sequence::LONGEST_PASSAGE)
    }
}
