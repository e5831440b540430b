//! Adam, with clipping, and with lookup tables updated only where a batch touched them.

use rayon::prelude::*;

use super::matrix::dot;
use super::parameters::{Gradients, Id, Parameters};

const FIRST_DECAY: f32 = 0.9;
const SECOND_DECAY: f32 = 0.999;
const MAX_NORM: f32 = 1.0;

/// Running means of one parameter's gradients, and of their squares.
struct Moments {
    first: Vec<f32>,
    second: Vec<f32>,
}

impl Moments {
    /// Steps the weights from `start` on, for as many as `gradient` has.
    fn update(&mut self, weights: &mut [f32], start: usize, gradient: &[f32], clip: f32, rate: f32) {
        let moments = self.first[start..].iter_mut().zip(&mut self.second[start..]);
        for ((weight, (first, second)), gradient) in weights[start..].iter_mut().zip(moments).zip(gradient) {
            // The tiny term keeps idle moments out of the denormal range, where arithmetic crawls.
            let gradient = gradient * clip + 1e-17;
            *first = FIRST_DECAY * *first + (1.0 - FIRST_DECAY) * gradient;
            *second = SECOND_DECAY * *second + (1.0 - SECOND_DECAY) * gradient * gradient;
            *weight -= rate * *first / (second.sqrt() + 1e-8);
        }
    }
}

pub struct Adam {
    moments: Vec<Moments>,
    steps: i32,
}

impl Adam {
    pub fn new(parameters: &Parameters) -> Self {
        let sizes = parameters.0.iter().map(|parameter| parameter.value.data.len());
        let moments = sizes.map(|size| Moments { first: vec![0.0; size], second: vec![0.0; size] });
        Self { moments: moments.collect(), steps: 0 }
    }

    pub fn steps(&self) -> usize {
        self.steps as usize
    }

    pub fn step(&mut self, parameters: &mut Parameters, gradients: &Gradients, rate: f32) {
        self.steps += 1;
        let all = gradients.whole.values().map(|whole| &whole.data).chain(gradients.rows.values());
        let norm = all.map(|values| dot(values, values)).sum::<f32>().sqrt();
        let clip = (MAX_NORM / norm).min(1.0);
        let rate = rate * (1.0 - SECOND_DECAY.powi(self.steps)).sqrt() / (1.0 - FIRST_DECAY.powi(self.steps));
        let in_parallel = parameters.0.par_iter_mut().zip(&mut self.moments).enumerate();
        in_parallel.for_each(|(index, (parameter, moments))| {
            let id = Id(index);
            let rate = rate * parameter.rate;
            let weights = &mut parameter.value.data;
            if let Some(whole) = gradients.whole.get(&id) {
                moments.update(weights, 0, &whole.data, clip, rate);
            }
            for (&(_, row), gradient) in gradients.rows.range((id, 0)..=(id, u32::MAX)) {
                moments.update(weights, row as usize * gradient.len(), gradient, clip, rate);
            }
        });
    }
}
