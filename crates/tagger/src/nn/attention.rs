//! Multi-head self-attention within windows of rows. Windows lie end to end, so nothing is padded.

use std::ops::Range;

use rayon::prelude::*;

use super::matrix::{Matrix, dot, softmax};
use super::tape::{Tape, Var};

/// One head over one window of a matrix that holds queries, keys and values side by side.
/// The queries come already scaled.
#[derive(Clone)]
pub struct Head {
    pub rows: Range<usize>,
    /// Within the queries, and within the output.
    pub cols: Range<usize>,
}

impl Head {
    pub fn all(windows: &[Range<usize>], width: usize, heads: usize) -> Vec<Self> {
        let cols = |head: usize| head * width / heads..(head + 1) * width / heads;
        windows
            .iter()
            .flat_map(|rows| (0..heads).map(move |head| Self { rows: rows.clone(), cols: cols(head) }))
            .collect()
    }

    fn parts<'a>(&self, joined: &'a Matrix) -> [super::matrix::View<'a>; 3] {
        [0, 1, 2]
            .map(|part| part * joined.cols / 3)
            .map(|at| joined.block(self.rows.clone(), at + self.cols.start..at + self.cols.end))
    }

    /// The head's output, and its attention weights.
    pub fn attend(&self, joined: &Matrix) -> (Matrix, Matrix) {
        let [queries, keys, values] = self.parts(joined);
        let mut weights = Matrix::product(queries, keys.transposed());
        for row in weights.each_row_mut() {
            softmax(row);
        }
        (Matrix::product(weights.view(), values), weights)
    }

    fn backward(&self, joined: &Matrix, weights: &Matrix, gradient: &Matrix) -> [Matrix; 3] {
        let [queries, keys, values] = self.parts(joined);
        let gradient = gradient.block(self.rows.clone(), self.cols.clone());
        let mut slopes = Matrix::product(gradient, values.transposed());
        for (slopes, weights) in slopes.each_row_mut().zip(weights.each_row()) {
            let mean = dot(slopes, weights);
            for (slope, weight) in slopes.iter_mut().zip(weights) {
                *slope = weight * (*slope - mean);
            }
        }
        let by_queries = Matrix::product(slopes.view(), keys);
        let by_keys = Matrix::product(slopes.transposed(), queries);
        let by_values = Matrix::product(weights.transposed(), gradient);
        [by_queries, by_keys, by_values]
    }
}

pub fn attention(tape: &mut Tape, joined: Var, windows: &[Range<usize>], heads: usize) -> Var {
    let input = &*joined;
    let width = joined.cols / 3;
    let keeps_weights = tape.is_training();
    let heads = Head::all(windows, width, heads);
    let attend = |head: &Head| {
        let (output, weights) = head.attend(input);
        (output, if keeps_weights { weights } else { Matrix::default() })
    };
    let (outputs, weights): (Vec<_>, Vec<_>) = heads.par_iter().map(attend).unzip();
    let mut value = Matrix::zeros(joined.rows, width);
    for (head, output) in heads.iter().zip(outputs) {
        value.add_block(head.rows.start, head.cols.start, &output);
    }
    tape.record(value, move |gradient, backward| {
        let input = &*joined;
        let parts: Vec<_> =
            heads.par_iter().zip(weights).map(|(head, weights)| head.backward(input, &weights, &gradient)).collect();
        let mut slopes = Matrix::zeros(input.rows, input.cols);
        for (head, parts) in heads.iter().zip(parts) {
            for (at, part) in parts.iter().enumerate() {
                slopes.add_block(head.rows.start, at * width + head.cols.start, part);
            }
        }
        backward.send(&joined, || slopes);
    })
}
