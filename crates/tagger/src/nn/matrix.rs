//! Row-major matrices, and the vectorised kernels that work on them.

use std::ops::Range;

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_simd::SimdOp;
use rten_tensor::NdTensorView;
use rten_vecmath::{Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Matrix {
    pub rows: usize,
    pub cols: usize,
    pub data: Vec<f32>,
}

/// A matrix, a block of one or its transpose.
pub type View<'a> = NdTensorView<'a, f32, 2>;

impl Matrix {
    pub fn new(rows: usize, cols: usize, data: Vec<f32>) -> Self {
        assert_eq!(data.len(), rows * cols);
        Self { rows, cols, data }
    }

    pub fn zeros(rows: usize, cols: usize) -> Self {
        Self::filled(rows, cols, 0.0)
    }

    pub fn filled(rows: usize, cols: usize, value: f32) -> Self {
        Self { rows, cols, data: vec![value; rows * cols] }
    }

    pub fn uniform(rows: usize, cols: usize, bound: f32, rng: &mut fastrand::Rng) -> Self {
        Self::new(rows, cols, (0..rows * cols).map(|_| (2.0 * rng.f32() - 1.0) * bound).collect())
    }

    /// `row` repeated, to start a product from a bias.
    pub fn repeating(row: &[f32], rows: usize) -> Self {
        Self::new(rows, row.len(), row.repeat(rows))
    }

    pub fn from_rows<'a>(cols: usize, rows: impl IntoIterator<Item = &'a [f32]>) -> Self {
        let rows = rows.into_iter();
        let mut data = Vec::with_capacity(rows.size_hint().0 * cols);
        for row in rows {
            data.extend_from_slice(row);
        }
        Self::new(data.len() / cols, cols, data)
    }

    pub fn row(&self, row: usize) -> &[f32] {
        self.slice(row..row + 1)
    }

    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        self.slice_mut(row..row + 1)
    }

    pub fn slice(&self, rows: Range<usize>) -> &[f32] {
        &self.data[rows.start * self.cols..rows.end * self.cols]
    }

    pub fn slice_mut(&mut self, rows: Range<usize>) -> &mut [f32] {
        &mut self.data[rows.start * self.cols..rows.end * self.cols]
    }

    pub fn each_row(&self) -> std::slice::ChunksExact<'_, f32> {
        self.data.chunks_exact(self.cols)
    }

    pub fn each_row_mut(&mut self) -> std::slice::ChunksExactMut<'_, f32> {
        self.data.chunks_exact_mut(self.cols)
    }

    pub fn view(&self) -> View<'_> {
        self.block(0..self.rows, 0..self.cols)
    }

    pub fn transposed(&self) -> View<'_> {
        self.view().transposed()
    }

    pub fn block(&self, rows: Range<usize>, cols: Range<usize>) -> View<'_> {
        let data = &self.data[(rows.start * self.cols + cols.start).min(self.data.len())..];
        View::from_slice_with_strides([rows.len(), cols.len()], data, [self.cols, 1])
            .expect("the block is inside the matrix")
    }

    /// Adds `block` with its first cell at `row`, `col`.
    pub fn add_block(&mut self, row: usize, col: usize, block: &Self) {
        for (offset, values) in block.each_row().enumerate() {
            add(&mut self.row_mut(row + offset)[col..], values);
        }
    }

    pub fn column_sums(&self) -> Self {
        let mut sums = Self::zeros(1, self.cols);
        for row in self.each_row() {
            add(&mut sums.data, row);
        }
        sums
    }

    pub fn product(a: View, b: View) -> Self {
        use rten_tensor::Layout;
        let mut out = Self::zeros(a.size(0), b.size(1));
        multiply(&mut out.data, a, GemmInputB::Unpacked(b), 0.0);
        out
    }
}

/// A right-hand side laid out for the multiply. With one, a row's result is the same to the bit
/// whatever rows come with it, so a document's scores do not depend on its batch.
pub struct Packed(PackedBMatrix<f32>);

impl Packed {
    pub fn new(b: View) -> Self {
        Self(GemmExecutor::<f32>::new().prepack_b(b))
    }

    /// `out = a × self`
    pub fn overwrite(&self, out: &mut [f32], a: View) {
        multiply(out, a, GemmInputB::Packed(&self.0), 0.0);
    }

    /// `out += a × self`
    pub fn accumulate(&self, out: &mut [f32], a: View) {
        multiply(out, a, GemmInputB::Packed(&self.0), 1.0);
    }
}

fn multiply(out: &mut [f32], a: View, b: GemmInputB<f32>, keep: f32) {
    let options = GemmOptions { beta: keep, ..GemmOptions::default() };
    GemmExecutor::<f32>::new().gemm(out, GemmInputA::Unpacked(a), b, options).expect("the shapes agree");
}

pub fn add(into: &mut [f32], values: &[f32]) {
    for (into, value) in into.iter_mut().zip(values) {
        *into += value;
    }
}

pub fn add_scaled(into: &mut [f32], values: &[f32], scale: f32) {
    for (into, value) in into.iter_mut().zip(values) {
        *into += scale * value;
    }
}

pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    // Separate lanes let the compiler vectorise a sum that it may not reorder.
    let (a_blocks, a_rest) = a.as_chunks::<8>();
    let (b_blocks, b_rest) = b.as_chunks::<8>();
    let mut lanes = [0.0; 8];
    for (a, b) in a_blocks.iter().zip(b_blocks) {
        for lane in 0..8 {
            lanes[lane] += a[lane] * b[lane];
        }
    }
    lanes.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}

pub fn softmax(values: &mut [f32]) {
    Softmax::new_mut(values).dispatch();
}

/// Layer norm of one row, in place. Returns one over its standard deviation.
pub fn normalize(row: &mut [f32], epsilon: f32, gain: Option<&[f32]>, bias: Option<&[f32]>) -> f32 {
    let mean = Sum::new(row).dispatch() / row.len() as f32;
    let scale = (SumSquareSub::new(row, mean).dispatch() / row.len() as f32 + epsilon).sqrt().recip();
    let options = NormalizeOptions { pre_scale_bias: mean, scale, element_scale: gain, bias: 0.0, element_bias: bias };
    Normalize::new_mut(row, options).dispatch();
    scale
}
