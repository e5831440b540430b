//! The paper's tagger (section 3.1.3): a feed-forward network that judges each token alone.

use fastrand::Rng;

use crate::features::{Features, Shape};
use crate::nn::layers::Linear;
use crate::nn::matrix::Matrix;
use crate::nn::parameters::{Id, Parameters};
use crate::nn::tape::{Tape, Var};
use crate::recipe::Recipe;

#[derive(Clone)]
pub struct Network {
    /// Absent for static features, which have one layer.
    mix: Option<Id>,
    hidden: Vec<Linear>,
    output: Linear,
    dropout: f32,
}

impl Network {
    pub fn new(
        parameters: &mut Parameters,
        features: &Features,
        recipe: &Recipe,
        outputs: usize,
        rng: &mut Rng,
    ) -> Self {
        let Shape { layers, mut width } = features.shape();
        let mix = if layers > 1 { Some(parameters.add_mix(layers)) } else { None };
        let mut hidden = Vec::new();
        for (index, &size) in recipe.hidden.iter().enumerate() {
            hidden.push(Linear::new(parameters, &format!("hidden.{index}"), width, size, rng));
            width = size;
        }
        Self { mix, hidden, output: Linear::new(parameters, "output", width, outputs, rng), dropout: recipe.dropout }
    }

    pub fn logits(&self, tape: &mut Tape, features: Matrix) -> Var {
        let mixed = match self.mix {
            Some(weights) => tape.mix(features, weights),
            None => features.into(),
        };
        let mut x = tape.dropout(mixed, self.dropout);
        for layer in &self.hidden {
            x = layer.apply(tape, x);
            x = tape.relu(x);
        }
        self.output.apply(tape, x)
    }
}
