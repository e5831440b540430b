//! Weighted cross-entropy over one or several softmaxes per row.

use super::matrix::{Matrix, softmax};
use super::tape::{Tape, Var};

/// The right class of one softmax, and how much it counts. A weight of zero is no target at all.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Target {
    pub class: usize,
    pub weight: f32,
}

/// A softmax over each run of `classes` values.
pub fn probabilities(mut logits: Matrix, classes: usize) -> Matrix {
    for run in logits.data.chunks_exact_mut(classes) {
        softmax(run);
    }
    logits
}

/// The mean over rows. `targets` has one entry for each run of `classes` logits.
pub fn cross_entropy(tape: &mut Tape, logits: Var, classes: usize, targets: &[Target]) -> Var {
    let mut slopes = probabilities(Matrix::clone(&logits), classes);
    let mut loss = 0.0;
    for (slopes, target) in slopes.data.chunks_exact_mut(classes).zip(targets) {
        let weight = target.weight / logits.rows as f32;
        loss -= weight * slopes[target.class].max(1e-30).ln();
        slopes[target.class] -= 1.0;
        // Vanishing slopes are dropped before they turn denormal in the layers below.
        for slope in slopes.iter_mut() {
            *slope = if slope.abs() < 1e-9 { 0.0 } else { *slope * weight }
        }
    }
    tape.record(Matrix::filled(1, 1, loss), move |_, backward| backward.send(&logits, || slopes))
}
