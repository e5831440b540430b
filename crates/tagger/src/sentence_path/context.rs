//! From a sentence's margin, and those of its neighbours, passage and document, to calibrated log-odds.

use crate::calibration::logistic;
use crate::input::Input;
use crate::nn::matrix::{Matrix, dot};

pub const SIGNS: usize = 12;
/// The margin of a sentence that is not there.
const NO_MARGIN: f32 = -1.0;
/// Tokens go by the sentence, so they are far from independent. So many count as one observation.
const TOKENS_PER_OBSERVATION: f64 = 50.0;
const NEWTON_STEPS: usize = 25;

pub type Signs = [f32; SIGNS];

/// A sentence, and how many of its tokens are relevant to a label and how many are not.
#[derive(Clone, Copy)]
pub struct Observation {
    pub signs: Signs,
    pub relevant: f64,
    pub irrelevant: f64,
}

/// What tells of one label in each sentence. A topic often comes once in a document, and runs over several sentences.
pub fn signs(input: &Input, margins: &Matrix, label: usize) -> Vec<Signs> {
    let own: Vec<f32> = margins.each_row().map(|row| row[label]).collect();
    let near =
        |at: usize, by: isize| at.checked_add_signed(by).and_then(|at| own.get(at)).copied().unwrap_or(NO_MARGIN);
    let highest = |margins: &[f32]| margins.iter().copied().fold(f32::MIN, f32::max);
    let in_document = highest(&own);
    let mut signs = Vec::with_capacity(own.len());
    for passage in &input.passages {
        let sentences = input.sentences_in(passage);
        let margins = &own[signs.len()..signs.len() + sentences.len()];
        let in_passage = highest(margins);
        let sum: f32 =
            margins.iter().zip(sentences).map(|(margin, sentence)| margin * sentence.tokens.len() as f32).sum();
        for (&margin, sentence) in margins.iter().zip(sentences) {
            let at = signs.len();
            signs.push([
                1.0,
                margin,
                margin.max(-0.5),
                near(at, -1),
                near(at, 1),
                near(at, -2).max(near(at, -3)),
                near(at, 2).max(near(at, 3)),
                in_passage,
                sum / passage.len() as f32,
                in_document,
                (margin - in_document).max(-0.3),
                (sentence.tokens.len() as f32).ln() - 3.0,
            ]);
        }
    }
    signs
}

/// A row for each sentence, with a column for each label.
pub fn log_odds(weights: &Matrix, input: &Input, margins: &Matrix) -> Matrix {
    let mut log_odds = margins.clone();
    for (label, weights) in weights.each_row().enumerate() {
        for (row, signs) in log_odds.each_row_mut().zip(signs(input, margins, label)) {
            row[label] = dot(weights, &signs);
        }
    }
    log_odds
}

/// Logistic regression, pulled towards `prior`.
pub fn fit(observations: &[Observation], prior: Signs) -> Signs {
    let mut weights = prior;
    for _ in 0..NEWTON_STEPS {
        // The Hessian, with the gradient as one more column.
        let mut system = [[0.0; SIGNS + 1]; SIGNS];
        for (at, row) in system.iter_mut().enumerate() {
            row[at] = 1.0;
            row[SIGNS] = f64::from(weights[at] - prior[at]);
        }
        for &Observation { signs, relevant, irrelevant } in observations {
            let p = logistic(dot(&weights, &signs).into());
            let curve = p * (1.0 - p) * (relevant + irrelevant) / TOKENS_PER_OBSERVATION;
            let error = (p * (relevant + irrelevant) - relevant) / TOKENS_PER_OBSERVATION;
            let signs = signs.map(f64::from);
            for (row, sign) in system.iter_mut().zip(signs) {
                row.iter_mut().zip(signs).for_each(|(cell, other)| *cell += curve * sign * other);
                row[SIGNS] += error * sign;
            }
        }
        let step = solve(system);
        let longest = step.iter().fold(0.0, |longest: f64, part| longest.max(part.abs()));
        for (weight, part) in weights.iter_mut().zip(step) {
            *weight -= (part * (2.0 / longest).min(1.0)) as f32;
        }
        if longest < 1e-3 {
            break;
        }
    }
    weights
}

/// By elimination. The matrix is positive definite, so it needs no pivoting.
fn solve(mut system: [[f64; SIGNS + 1]; SIGNS]) -> [f64; SIGNS] {
    for pivot in 0..SIGNS {
        let unit = system[pivot].map(|cell| cell / system[pivot][pivot]);
        for row in &mut system {
            let factor = row[pivot];
            row.iter_mut().zip(unit).for_each(|(cell, unit)| *cell -= factor * unit);
        }
        system[pivot] = unit;
    }
    system.map(|row| row[SIGNS])
}
