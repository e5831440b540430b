//! A support vector machine for every label at once, by dual coordinate descent on the squared hinge loss.
//!
//! The labels' weights for a term lie side by side, so one pass over a sentence serves them all.

use fastrand::Rng;

use super::terms::Vector;
use crate::nn::matrix::{Matrix, add_scaled};
use crate::{Progress, Result};
use hare_core::seeded::shuffle;

pub const EPOCHS: usize = 8;
const RELEVANT_COST: f32 = 1.0;
const IRRELEVANT_COST: f32 = 0.1;

pub struct Lesson<'a> {
    pub vector: &'a Vector,
    /// By label. `None` where the sentence was not reviewed for it.
    pub relevant: Vec<Option<bool>>,
}

fn add_margins(margins: &mut [f32], weights: &Matrix, vector: &Vector) {
    for &(term, value) in vector {
        add_scaled(margins, weights.row(term as usize), value);
    }
}

/// A row for each vector, with a column for each label.
pub fn margins(weights: &Matrix, vectors: &[Vector]) -> Matrix {
    let mut margins = Matrix::zeros(vectors.len(), weights.cols);
    for (margins, vector) in margins.each_row_mut().zip(vectors) {
        add_margins(margins, weights, vector);
    }
    margins
}

pub fn train(lessons: &[&Lesson], mut weights: Matrix, mut rng: Rng, progress: &dyn Progress) -> Result<Matrix> {
    let labels = weights.cols;
    let mut multipliers = Matrix::zeros(lessons.len(), labels);
    let mut order: Vec<usize> = (0..lessons.len()).collect();
    let mut margins = vec![0.0; labels];
    for _ in 0..EPOCHS {
        progress.carry_on()?;
        shuffle(&mut rng, &mut order);
        for &at in &order {
            let Lesson { vector, relevant } = lessons[at];
            let square: f32 = vector.iter().map(|(_, value)| value * value).sum();
            margins.fill(0.0);
            add_margins(&mut margins, &weights, vector);
            for (label, multiplier) in multipliers.row_mut(at).iter_mut().enumerate() {
                let Some(relevant) = relevant[label] else { continue };
                let (sign, cost) = if relevant { (1.0, RELEVANT_COST) } else { (-1.0, IRRELEVANT_COST) };
                let slack = 0.5 / cost;
                let gradient = sign * margins[label] - 1.0 + slack * *multiplier;
                let step = (-gradient / (square + slack)).max(-*multiplier);
                if step != 0.0 {
                    *multiplier += step;
                    for &(term, value) in *vector {
                        weights.data[term as usize * labels + label] += sign * step * value;
                    }
                }
            }
        }
        progress.advance(1);
    }
    Ok(weights)
}
