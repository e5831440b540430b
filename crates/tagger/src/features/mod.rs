//! Frozen features: what a tagger is given for each token and does not train.

pub mod frozen;
pub mod skipgram;
pub mod window;

use std::sync::Arc;

use rayon::prelude::*;

use crate::input::Input;
use crate::nn::matrix::Matrix;
use crate::nn::transformer::TopWeights;
use crate::spec::Spec;
use crate::{Progress, Result};
use frozen::Frozen;
use window::window_means;

/// How many values to hold at once.
const VALUES_IN_MEMORY: usize = 256 << 20;

/// How many layers lie side by side in a row of features, and how wide each is.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub layers: usize,
    pub width: usize,
}

impl Shape {
    pub fn values(self) -> usize {
        self.layers * self.width
    }
}

/// Vectors or an encoder from outside the model.
pub trait Pretrained: Send + Sync {
    /// Identifies its weights.
    fn fingerprint(&self) -> &str;

    fn shape(&self) -> Shape;

    fn frozen(&self, inputs: &[&Input]) -> Result<Vec<Frozen>>;

    /// Called once, before training on `inputs`.
    fn prepare(&self, inputs: &[&Input], progress: &dyn Progress) -> Result<()>;

    /// The layers that it leaves for a tagger to train.
    fn top_weights(&self) -> Option<&TopWeights> {
        None
    }
}

#[derive(Clone)]
pub enum Source {
    /// Vectors that training has yet to learn.
    Unlearned,
    Learned(Arc<Matrix>),
    Pretrained(Arc<dyn Pretrained>),
}

#[derive(Clone)]
pub struct Features {
    pub spec: Spec,
    pub source: Source,
}

impl Features {
    fn pretrained(&self) -> Option<&dyn Pretrained> {
        match &self.source {
            Source::Pretrained(pretrained) => Some(&**pretrained),
            _ => None,
        }
    }

    pub fn learned_table(&self) -> Option<&Matrix> {
        match &self.source {
            Source::Learned(table) => Some(table),
            _ => None,
        }
    }

    pub fn fingerprint(&self) -> Option<&str> {
        self.pretrained().map(Pretrained::fingerprint)
    }

    pub fn top_weights(&self) -> Option<&TopWeights> {
        self.pretrained()?.top_weights()
    }

    pub fn shape(&self) -> Shape {
        self.pretrained().map_or(Shape { layers: 1, width: skipgram::DIMENSIONS }, Pretrained::shape)
    }

    /// How many tokens' features to hold at once.
    pub fn tokens_in_memory(&self) -> usize {
        VALUES_IN_MEMORY / self.shape().values()
    }

    pub fn frozen(&self, inputs: &[&Input]) -> Result<Vec<Frozen>> {
        let table = match &self.source {
            Source::Pretrained(pretrained) => return pretrained.frozen(inputs),
            Source::Learned(table) => table,
            Source::Unlearned => unreachable!("training learns the vectors first"),
        };
        let vector = |word: &str| Ok(Some(skipgram::vector(table, word)));
        let freeze = |input: &&Input| {
            let means = window_means(input, self.spec.context, skipgram::DIMENSIONS, vector)?;
            Ok(Frozen::new(&means, None))
        };
        inputs.par_iter().map(freeze).collect()
    }

    pub fn prepare(&self, inputs: &[&Input], progress: &dyn Progress) -> Result<()> {
        self.pretrained().map_or(Ok(()), |pretrained| pretrained.prepare(inputs, progress))
    }
}
