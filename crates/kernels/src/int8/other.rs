//! On other processors, `rten` has the kernels.

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmUninitOptions, PackedBMatrix, QuantParams};
use rten_tensor::NdTensorView;

use super::rounding::{LEVELS_IN_WORD, RoundedRows, row_words};
use super::{Layer, Product};

pub struct Rten {
    packed: PackedBMatrix<i8>,
    inputs: usize,
    scales: Vec<f32>,
    bias: Vec<f32>,
}

impl Rten {
    pub(super) fn new(Layer { weights, inputs, scales, bias }: Layer) -> Self {
        let view = NdTensorView::from_data([bias.len(), inputs], weights);
        let packed = GemmExecutor::<u8, i8, i32>::new().prepack_b(view.transposed());
        Self { packed, inputs, scales: scales.to_vec(), bias: bias.to_vec() }
    }
}

impl Product for Rten {
    fn apply(&self, rows: &RoundedRows, out: &mut [f32]) {
        let levels: &[u8] = bytemuck::cast_slice(&rows.words);
        let strides = [row_words(self.inputs) * LEVELS_IN_WORD, 1];
        let levels = NdTensorView::from_slice_with_strides([rows.ranges.len(), self.inputs], levels, strides);
        let levels = GemmInputA::Unpacked(levels.expect("the rows are whole"));
        let zero_points: Vec<u8> = rows.ranges.iter().map(|range| range.zero_point).collect();
        let options =
            GemmUninitOptions { a_quant: Some(QuantParams { zero_point: &zero_points }), ..Default::default() };
        let mut room = Vec::with_capacity(out.len());
        let sums = GemmExecutor::<u8, i8, i32>::new()
            .gemm_uninit(&mut room.spare_capacity_mut()[..out.len()], levels, GemmInputB::Packed(&self.packed), options)
            .expect("the shapes agree");
        let outputs = self.bias.len();
        for ((out, sums), range) in out.chunks_exact_mut(outputs).zip(sums.chunks_exact(outputs)).zip(&rows.ranges) {
            for (((out, &sum), scale), bias) in out.iter_mut().zip(sums).zip(&self.scales).zip(&self.bias) {
                *out = bias + sum as f32 * scale * range.scale;
            }
        }
    }
}
