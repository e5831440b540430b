//! Weights that are rounded to a byte each.

use hare_kernels::LARGEST_WEIGHT;
use serde::{Deserialize, Serialize};

use super::layers::Affine;
use super::matrix::{Matrix, dot};

/// In root mean squares of its row.
const OUTLIER_DEVIATIONS: f32 = 8.0;

#[derive(Serialize, Deserialize)]
pub struct RoundedMatrix {
    pub steps: Vec<i8>,
    /// The size of a step, by row.
    pub scales: Vec<f32>,
}

impl RoundedMatrix {
    pub fn new(matrix: &Matrix) -> Self {
        let mut steps = Vec::with_capacity(matrix.data.len());
        let mut scales = Vec::with_capacity(matrix.rows);
        for row in matrix.each_row() {
            // The bits of sizes rise with them, and whole numbers vectorise.
            let most = row.iter().map(|weight| weight.abs().to_bits()).fold(f32::MIN_POSITIVE.to_bits(), u32::max);
            let scale = f32::from_bits(most) / f32::from(LARGEST_WEIGHT);
            steps.extend(row.iter().map(|weight| nearest(weight / scale)));
            scales.push(scale);
        }
        Self { steps, scales }
    }

    pub fn rows(&self) -> usize {
        self.scales.len()
    }

    pub fn row(&self, row: usize) -> impl Iterator<Item = f32> {
        let cols = self.steps.len() / self.rows();
        let scale = self.scales[row];
        self.steps[row * cols..][..cols].iter().map(move |&step| f32::from(step) * scale)
    }
}

/// As `round` gives it, which on x86-64 is a slow call.
fn nearest(value: f32) -> i8 {
    (value + 0.5f32.next_down().copysign(value)) as i8
}

/// A weight so large that rounding with it would flatten the rest of its row. BERT-base has a few in each matrix.
#[derive(Serialize, Deserialize)]
pub struct Outlier {
    pub output: usize,
    pub input: usize,
    pub weight: f32,
}

#[derive(Serialize, Deserialize)]
pub struct RoundedAffine {
    pub weight: RoundedMatrix,
    pub outliers: Vec<Outlier>,
    pub bias: Vec<f32>,
}

impl RoundedAffine {
    pub fn new(Affine { mut weight, bias }: Affine, exact_outliers: bool) -> Self {
        let outliers = if exact_outliers { take_outliers(&mut weight) } else { Vec::new() };
        Self { weight: RoundedMatrix::new(&weight), outliers, bias: bias.data }
    }
}

/// Leaves zeros in their places.
fn take_outliers(weights: &mut Matrix) -> Vec<Outlier> {
    let mut outliers = Vec::new();
    for (output, row) in weights.each_row_mut().enumerate() {
        let limit = OUTLIER_DEVIATIONS * (dot(row, row) / row.len() as f32).sqrt();
        for (input, weight) in row.iter_mut().enumerate().filter(|(_, weight)| weight.abs() > limit) {
            outliers.push(Outlier { output, input, weight: std::mem::take(weight) });
        }
    }
    outliers
}
