//! A linear model over the words of each sentence, beside the network.
//!
//! In long documents a topic is rare and comes a sentence at a time. Such a model learns that from fewer examples than
//! the network, and in far less time. Its score and the network's are blended in log-odds.

mod blending;
mod context;
mod learning;
mod svm;
mod terms;

use crate::Result;
use crate::example::Example;
use crate::input::Input;
use crate::nn::matrix::Matrix;
use crate::recipe::{Preset, Recipe};
use crate::weights::Weights;
pub(crate) use blending::blend;
use hare_core::scores::set::Mode;
pub(crate) use learning::{Survey, learn};
use terms::Vocabulary;

/// The mean length, in tokens, from which documents count as long.
const LONG_DOCUMENT: usize = 1000;

#[derive(Clone)]
pub struct SentencePath {
    vocabulary: Vocabulary,
    /// A row for each term and then one for the bias, with a column for each label.
    weights: Matrix,
    /// For each label, how a sentence's margin and those around it make its log-odds.
    context: Matrix,
    /// For each label, this path's share of the blend.
    shares: Vec<f32>,
}

pub(crate) fn suits(recipe: &Recipe, examples: &[Example]) -> bool {
    let tokens: usize = examples.iter().map(|example| example.input.len()).sum();
    recipe.preset == Preset::Fast
        && recipe.mode != Mode::Multiclass
        && examples.len() >= learning::FOLDS
        && tokens >= LONG_DOCUMENT * examples.len()
}

impl SentencePath {
    /// For each sentence and label, the log-odds that one of its tokens is relevant.
    pub(crate) fn log_odds(&self, input: &Input) -> Matrix {
        let vectors: Vec<_> = terms::of(input).iter().map(|terms| self.vocabulary.vector(terms)).collect();
        context::log_odds(&self.context, input, &svm::margins(&self.weights, &vectors))
    }

    pub(crate) fn share(&self, label: usize) -> f64 {
        self.shares[label].into()
    }

    /// Whether a label's scores are more this path's than the network's.
    pub(crate) fn leads(&self, label: usize) -> bool {
        self.share(label) > 0.5
    }

    /// Each with its name, and whether half precision will do.
    pub(crate) fn tensors(&self) -> [(&'static str, Matrix, bool); 4] {
        [
            ("path.terms", self.vocabulary.to_matrix(), false),
            ("path.weights", self.weights.clone(), true),
            ("path.context", self.context.clone(), false),
            ("path.shares", Matrix::new(1, self.shares.len(), self.shares.clone()), false),
        ]
    }

    /// `None` for a model that has none.
    pub(crate) fn read(file: &Weights, labels: usize) -> Result<Option<Self>> {
        if !file.names().any(|name| name == "path.terms") {
            return Ok(None);
        }
        let terms = file.matrix("path.terms")?.rows;
        Ok(Some(Self {
            vocabulary: Vocabulary::from_matrix(&file.shaped("path.terms", terms, 2)?),
            weights: file.shaped("path.weights", terms + 1, labels)?,
            context: file.shaped("path.context", labels, context::SIGNS)?,
            shares: file.shaped("path.shares", 1, labels)?.data,
        }))
    }
}
