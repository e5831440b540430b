//! One document's features, ready to be stacked into a batch.

use std::ops::Range;

use half::f16;
use half::slice::HalfFloatSliceExt;

use crate::nn::matrix::Matrix;

/// A document's windows of word pieces, end to end. Rows index `ids`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    pub ids: Vec<u32>,
    pub windows: Vec<Range<usize>>,
    /// Each token's rows. Never empty, so that no token goes unscored.
    pub tokens: Vec<Range<usize>>,
    /// Each passage's windows.
    pub passages: Vec<Range<usize>>,
}

/// Half precision halves the cache and the memory that training takes.
pub struct Frozen {
    pub(crate) values: Vec<f16>,
    pub(crate) cols: usize,
    /// Present where rows are word pieces, for fine-tuning. Otherwise they are tokens.
    pub(crate) pieces: Option<Layout>,
}

impl Frozen {
    pub fn new(states: &Matrix, pieces: Option<Layout>) -> Self {
        let mut values = vec![f16::ZERO; states.data.len()];
        values.convert_from_f32_slice(&states.data);
        Self { values, cols: states.cols, pieces }
    }

    /// The given rows of several documents, one after another.
    pub fn stack(parts: &[(&Self, Range<usize>)]) -> Matrix {
        let mut stacked = Matrix::zeros(parts.iter().map(|(_, rows)| rows.len()).sum(), parts[0].0.cols);
        let mut start = 0;
        for (frozen, rows) in parts {
            let values = &frozen.values[rows.start * frozen.cols..rows.end * frozen.cols];
            values.convert_to_f32_slice(stacked.slice_mut(start..start + rows.len()));
            start += rows.len();
        }
        stacked
    }
}
