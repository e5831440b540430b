//! The forward pass of a frozen BERT, above its table of word pieces.

use serde::{Deserialize, Serialize};

use super::dense::Dense;
use super::layers::Affine;
use super::matrix::Matrix;
use super::transformer::Layer;
use crate::input::end_to_end;

/// Its linear maps are `L`.
#[derive(Serialize, Deserialize)]
pub struct Stack<L = Dense> {
    /// From the first position used, with the segment embedding added in.
    pub positions: Matrix,
    pub norm: Affine,
    pub layers: Vec<Layer<L>>,
    pub heads: usize,
    pub epsilon: f32,
}

impl<L> Stack<L> {
    pub fn width(&self) -> usize {
        self.positions.cols
    }

    pub fn map<M>(self, convert: impl Fn(L) -> M) -> Stack<M> {
        let layers = self.layers.into_iter().map(|layer| layer.map(&convert)).collect();
        Stack { positions: self.positions, norm: self.norm, layers, heads: self.heads, epsilon: self.epsilon }
    }
}

impl Stack {
    /// `x` holds the embedded pieces of windows of these `lengths`, end to end. Gives their last `states` side by side.
    pub fn forward(&self, mut x: Matrix, lengths: &[usize], states: usize) -> Matrix {
        let places = Matrix::from_rows(x.cols, lengths.iter().map(|&length| self.positions.slice(0..length)));
        self.add_and_norm(&mut x, &places, &self.norm);
        let mut kept = Matrix::zeros(x.rows, states * x.cols);
        for depth in 0..=self.layers.len() {
            if depth > 0 {
                self.apply_layer(&self.layers[depth - 1], &mut x, lengths);
            }
            if let Some(slot) = (depth + states).checked_sub(self.layers.len() + 1) {
                kept.add_block(0, slot * x.cols, &x);
            }
        }
        kept
    }

    fn apply_layer(&self, layer: &Layer<Dense>, x: &mut Matrix, lengths: &[usize]) {
        let joined = layer.joined.apply(x);
        let mut attended = Matrix::zeros(x.rows, x.cols);
        for rows in end_to_end(lengths.iter().copied()) {
            hare_kernels::attend(joined.slice(rows.clone()), x.cols, self.heads, attended.slice_mut(rows));
        }
        drop(joined);
        self.add_and_norm(x, &layer.merge.apply(&attended), &layer.attention_norm);
        let mut wide = layer.widen.apply(x);
        hare_kernels::gelu(&mut wide.data);
        self.add_and_norm(x, &layer.narrow.apply(&wide), &layer.output_norm);
    }

    fn add_and_norm(&self, x: &mut Matrix, change: &Matrix, norm: &Affine) {
        hare_kernels::add_and_norm(&mut x.data, &change.data, &norm.weight.data, &norm.bias.data, self.epsilon);
    }
}
