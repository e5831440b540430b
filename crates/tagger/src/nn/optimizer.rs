//! Adam, with clipping, and with lookup tables updated only where a batch touched them.

use rayon::prelude::*;

use super::matrix::{Matrix, dot};
use super::parameters::{Gradients, Id, Parameters};

const DECAYS: (f32, f32) = (0.9, 0.999);
const MAX_NORM: f32 = 1.0;

pub struct Adam {
    moments: Vec<(Matrix, Matrix)>,
    steps: i32,
}

impl Adam {
    pub fn new(parameters: &Parameters) -> Self {
        let zeros = |like: &Matrix| Matrix::zeros(like.rows, like.cols);
        Self { moments: parameters.0.iter().map(|p| (zeros(&p.value), zeros(&p.value))).collect(), steps: 0 }
    }

    pub fn steps(&self) -> usize {
        self.steps as usize
    }

    pub fn step(&mut self, parameters: &mut Parameters, gradients: &Gradients, rate: f32) {
        self.steps += 1;
        let all = gradients.whole.values().map(|whole| &whole.data).chain(gradients.rows.values());
        let clip = (MAX_NORM / all.map(|values| dot(values, values)).sum::<f32>().sqrt()).min(1.0);
        let rate = rate * (1.0 - DECAYS.1.powi(self.steps)).sqrt() / (1.0 - DECAYS.0.powi(self.steps));
        parameters.0.par_iter_mut().zip(&mut self.moments).enumerate().for_each(
            |(index, (parameter, (first, second)))| {
                let (id, rate, value) = (Id(index), rate * parameter.rate, &mut parameter.value);
                let mut update = |start: usize, gradient: &[f32]| {
                    let moments = first.data[start..].iter_mut().zip(&mut second.data[start..]);
                    for ((weight, (first, second)), gradient) in
                        value.data[start..].iter_mut().zip(moments).zip(gradient)
                    {
                        // The tiny term keeps idle moments out of the denormal range, where arithmetic crawls.
                        let gradient = gradient * clip + 1e-17;
                        *first = DECAYS.0 * *first + (1.0 - DECAYS.0) * gradient;
                        *second = DECAYS.1 * *second + (1.0 - DECAYS.1) * gradient * gradient;
                        *weight -= rate * *first / (second.sqrt() + 1e-8);
                    }
                };
                gradients.whole.get(&id).into_iter().for_each(|whole| update(0, &whole.data));
                for (&(_, row), gradient) in gradients.rows.range((id, 0)..=(id, u32::MAX)) {
                    update(row as usize * gradient.len(), gradient);
                }
            },
        );
    }
}
