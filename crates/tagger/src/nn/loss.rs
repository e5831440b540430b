//! Weighted cross-entropy over one or several softmaxes per row.

use rten_simd::SimdUnaryOp;
use rten_vecmath::Exp;

use super::matrix::Matrix;
use super::tape::{Tape, Var};

/// Keeps exponentials out of the denormal range, where arithmetic crawls.
const LEAST_LOGIT: f32 = -60.0;

/// The right class of one softmax, and how much it counts. A weight of zero is no target at all.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Target {
    pub class: usize,
    pub weight: f32,
}

impl Target {
    /// Appends how much of each class is wanted.
    pub fn spread(self, classes: usize, wanted: &mut Vec<f32>) {
        wanted.extend((0..classes).map(|class| if class == self.class { self.weight } else { 0.0 }));
    }
}

/// A softmax over each run of `classes` values. The runs are short, so all their exponentials are taken at once.
pub fn probabilities(mut logits: Matrix, classes: usize) -> Matrix {
    for run in logits.data.chunks_exact_mut(classes) {
        let most = run.iter().copied().fold(f32::MIN, f32::max);
        for logit in run {
            *logit = (*logit - most).clamp(LEAST_LOGIT, 0.0);
        }
    }
    Exp {}.map_mut(&mut logits.data);
    for run in logits.data.chunks_exact_mut(classes) {
        let scale = run.iter().sum::<f32>().recip();
        for value in run {
            *value *= scale;
        }
    }
    logits
}

/// The mean over rows. `targets` has one entry for each run of `classes` logits.
pub fn cross_entropy(tape: &mut Tape, logits: Var, classes: usize, targets: &[Target]) -> Var {
    let mut wanted = Vec::with_capacity(logits.data.len());
    for target in targets {
        target.spread(classes, &mut wanted);
    }
    soft_cross_entropy(tape, logits, classes, &wanted)
}

/// The same, with how much is wanted of the class of each logit.
pub fn soft_cross_entropy(tape: &mut Tape, logits: Var, classes: usize, wanted: &[f32]) -> Var {
    let mut slopes = probabilities(Matrix::clone(&logits), classes);
    let share = (logits.rows as f32).recip();
    let mut loss = 0.0;
    for (slopes, wanted) in slopes.data.chunks_exact_mut(classes).zip(wanted.chunks_exact(classes)) {
        let weight: f32 = wanted.iter().sum();
        for (slope, &wanted) in slopes.iter_mut().zip(wanted) {
            if wanted > 0.0 {
                loss -= share * wanted * slope.ln();
            }
            let error = weight * *slope - wanted;
            // Vanishing slopes are dropped before they turn denormal in the layers below.
            *slope = if error.abs() < 1e-9 { 0.0 } else { error * share };
        }
    }
    tape.record(Matrix::filled(1, 1, loss), move |_, backward| backward.send(&logits, || slopes))
}
