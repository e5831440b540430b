//! Layers with weights: linear maps and layer norm.

use fastrand::Rng;
use serde::{Deserialize, Serialize};

use super::matrix::{Matrix, Packed, add, dot, normalize};
use super::parameters::{Id, Parameters};
use super::tape::{Tape, Var};

/// The values of a linear map, or of a layer norm's gain and bias.
#[derive(Clone, Serialize, Deserialize)]
pub struct Affine {
    pub weight: Matrix,
    pub bias: Matrix,
}

#[derive(Clone, Copy, Debug)]
pub struct Linear {
    /// Outputs by inputs, as PyTorch stores it.
    pub weight: Id,
    pub bias: Id,
}

impl Linear {
    pub fn new(parameters: &mut Parameters, name: &str, inputs: usize, outputs: usize, rng: &mut Rng) -> Self {
        let weight = Matrix::uniform(outputs, inputs, (6.0 / (inputs + outputs) as f32).sqrt(), rng);
        Self::from_weights(parameters, name, Affine { weight, bias: Matrix::zeros(1, outputs) }, 1.0)
    }

    pub fn from_weights(parameters: &mut Parameters, name: &str, values: Affine, rate: f32) -> Self {
        let weight = parameters.add_at_rate(format!("{name}.weight"), values.weight, rate);
        let bias = parameters.add_at_rate(format!("{name}.bias"), values.bias, rate);
        Self { weight, bias }
    }

    pub fn apply(self, tape: &mut Tape, x: Var) -> Var {
        let weight = &tape.parameters[self.weight];
        let mut value = Matrix::repeating(&tape.parameters[self.bias].data, x.rows);
        Packed::new(weight.transposed()).accumulate(&mut value.data, x.view());
        tape.record(value, move |gradient, backward| {
            backward.gradients.add(self.weight, Matrix::product(gradient.transposed(), x.view()));
            backward.gradients.add(self.bias, gradient.column_sums());
            backward.send(&x, || Matrix::product(gradient.view(), weight.view()));
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct LayerNorm {
    gain: Id,
    bias: Id,
    epsilon: f32,
}

impl LayerNorm {
    /// The gain is the weight of `values`.
    pub fn new(values: Linear, epsilon: f32) -> Self {
        Self { gain: values.weight, bias: values.bias, epsilon }
    }

    pub fn apply(self, tape: &mut Tape, x: Var) -> Var {
        let gain = &tape.parameters[self.gain].data;
        let bias = &tape.parameters[self.bias].data;
        let mut standard = Matrix::clone(&x);
        let scales: Vec<f32> = standard.each_row_mut().map(|row| normalize(row, self.epsilon, None, None)).collect();
        let mut value = standard.clone();
        for row in value.each_row_mut() {
            for (value, gain) in row.iter_mut().zip(gain) {
                *value *= gain;
            }
            add(row, bias);
        }
        tape.record(value, move |mut gradient, backward| {
            backward.gradients.add(self.bias, gradient.column_sums());
            let mut by_gain = Matrix::zeros(1, gain.len());
            for ((row, standard), scale) in gradient.each_row_mut().zip(standard.each_row()).zip(scales) {
                for ((sum, slope), standard) in by_gain.data.iter_mut().zip(&*row).zip(standard) {
                    *sum += slope * standard;
                }
                let mean = dot(row, gain) / row.len() as f32;
                for (slope, gain) in row.iter_mut().zip(gain) {
                    *slope *= gain;
                }
                let along = dot(row, standard) / row.len() as f32;
                for (slope, standard) in row.iter_mut().zip(standard) {
                    *slope = scale * (*slope - mean - standard * along);
                }
            }
            backward.gradients.add(self.gain, by_gain);
            backward.send(&x, || gradient);
        })
    }
}
