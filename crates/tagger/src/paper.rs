//! The paper's tagger (section 3.1.3): a feed-forward network that judges each token alone.

use fastrand::Rng;

use super::features::Features;
use super::nn::layers::Linear;
use super::nn::matrix::Matrix;
use super::nn::parameters::{Id, Parameters};
use super::nn::tape::{Tape, Var};
use super::recipe::Recipe;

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
        let (layers, mut width) = features.shape();
        let mix =
            (layers > 1).then(|| parameters.add("mix".to_owned(), Matrix::filled(1, layers, (layers as f32).recip())));
        let layer = |(index, &size)| {
            Linear::new(parameters, &format!("hidden.{index}"), std::mem::replace(&mut width, size), size, rng)
        };
        let hidden = recipe.hidden.iter().enumerate().map(layer).collect();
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
