//! Fits one network with early stopping, and judges networks on dev.

use fastrand::Rng;
use rayon::prelude::*;

use crate::calibration::Histogram;
use crate::epoch::{self, Trainee};
use crate::example::{Example, inputs};
use crate::input::batches;
use crate::nn::matrix::Matrix;
use crate::nn::parameters::Parameters;
use crate::pool::Pool;
use crate::recipe::{Preset, Recipe};
use crate::tagger::{GROUP_TOKENS, Network, Tagger};
use crate::{Error, Progress, Result};
use hare_core::analysis::metrics::Confusion;

/// A network after one of its epochs, and how it did on dev.
struct Snapshot {
    figure: f64,
    epoch: usize,
    weights: Parameters,
}

/// Trains one network, and returns its weights from the epoch that did best on dev.
pub fn fit(
    tagger: &Tagger,
    (train, mut pool): (&[Example], Pool),
    dev: &[Example],
    mut rng: Rng,
    progress: &dyn Progress,
) -> Result<Parameters> {
    let recipe = &tagger.recipe;
    let (network, mut initial) = Network::new(recipe, tagger.features.as_ref(), tagger.outputs(), &mut rng)?;
    if let (Network::Sequence(network), Some(_)) = (network, &tagger.sentence_path) {
        network.expect_little(&mut initial, tagger.outputs().classes());
    }
    let mut best = Snapshot { figure: f64::MIN, epoch: 0, weights: initial.clone() };
    let mut trainee = Trainee::new(initial, recipe.learning_rate, recipe.preset != Preset::Paper, rng);
    for epoch in 1..=recipe.epochs {
        epoch::run(tagger, &mut trainee, &mut pool, train, progress)?;
        let figure = judge(tagger, std::slice::from_ref(trainee.weights()), dev)?.figure(recipe);
        progress.advance(1);
        progress.status(&format!("epoch {epoch}, dev F{} {figure:.3}", recipe.beta));
        if figure > best.figure + recipe.min_gain {
            best = Snapshot { figure, epoch, weights: trainee.weights().clone() };
        } else if epoch - best.epoch >= recipe.patience {
            progress.advance(recipe.epochs - epoch);
            break;
        }
    }
    if !best.weights.are_finite() {
        return Err(Error::Diverged);
    }
    Ok(best.weights)
}

/// Uncalibrated scores against gold, pooled over the labels.
#[derive(Default)]
pub struct DevCounts {
    pub histogram: Histogram,
    at_half: Confusion,
}

impl DevCounts {
    fn of(tagger: &Tagger, example: &Example, probabilities: &Matrix) -> Self {
        let mut counts = Self::default();
        for (label, gold) in example.gold.iter().enumerate() {
            let Some(gold) = gold else { continue };
            for (token, belief) in tagger.outputs().beliefs(probabilities, label).enumerate() {
                if let Some(relevant) = gold.get(token) {
                    counts.add(belief.relevant, relevant);
                }
            }
        }
        counts
    }

    fn add(&mut self, probability: f32, relevant: bool) {
        self.histogram.add(probability.into(), relevant);
        let predicted = usize::from(probability >= 0.5);
        let gold = usize::from(relevant);
        self.at_half = self.at_half + Confusion { tokens: 1, predicted, gold, right: predicted * gold };
    }

    fn joined(mut self, other: Self) -> Self {
        self.histogram.absorb(&other.histogram);
        Self { at_half: self.at_half + other.at_half, ..self }
    }

    /// A sequence model's threshold is chosen afterwards, so it is judged at its best one.
    pub fn figure(&self, recipe: &Recipe) -> f64 {
        if recipe.preset == Preset::Paper {
            self.at_half.f(recipe.beta).unwrap_or(0.0)
        } else {
            self.histogram.best_f(recipe.beta)
        }
    }
}

pub fn judge(tagger: &Tagger, members: &[Parameters], dev: &[Example]) -> Result<DevCounts> {
    let mut counts = DevCounts::default();
    for group in batches(dev, GROUP_TOKENS, |example| example.input.len()) {
        let scored = group.par_iter().zip(tagger.probabilities(members, &inputs(group))?);
        let each = scored.map(|(example, probabilities)| DevCounts::of(tagger, example, &probabilities));
        counts = counts.joined(each.reduce(DevCounts::default, DevCounts::joined));
    }
    Ok(counts)
}
