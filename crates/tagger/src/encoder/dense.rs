//! A frozen linear layer, laid out once for the fastest multiply at the chosen precision.

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix, QuantParams};
use rten_simd::SimdOp;
use rten_tensor::NdTensorView;
use rten_vecmath::MinMax;

use crate::nn::layers::Affine;
use crate::nn::matrix::{Matrix, Packed};
use crate::spec::Precision;

/// Without VNNI, pairs of products are summed in 16 bits, and wider weights would overflow. Using this
/// range everywhere keeps scores the same from one processor to the next.
const LARGEST_WEIGHT: f32 = 64.0;

pub struct Dense {
    weights: Weights,
    bias: Vec<f32>,
}

enum Weights {
    F32(Packed),
    /// With a scale per output.
    Int8(PackedBMatrix<i8>, Vec<f32>),
}

impl Dense {
    /// `weight` is outputs by inputs.
    pub fn new(Affine { weight, bias }: Affine, precision: Precision) -> Self {
        let weights = match precision {
            Precision::F32 => Weights::F32(Packed::new(weight.transposed())),
            Precision::Int8 => {
                let scale =
                    |row: &[f32]| row.iter().fold(f32::MIN_POSITIVE, |most, w| most.max(w.abs())) / LARGEST_WEIGHT;
                let scales: Vec<f32> = weight.each_row().map(scale).collect();
                let rows = weight
                    .each_row()
                    .zip(&scales)
                    .flat_map(|(row, scale)| row.iter().map(move |w| (w / scale).round() as i8));
                let rounded: Vec<i8> = rows.collect();
                let view = NdTensorView::from_data([weight.rows, weight.cols], &rounded[..]);
                Weights::Int8(GemmExecutor::<u8, i8, i32>::new().prepack_b(view.transposed()), scales)
            }
        };
        Self { weights, bias: bias.data }
    }

    pub fn apply(&self, x: &Matrix) -> Matrix {
        let mut out = Matrix::repeating(&self.bias, x.rows);
        match &self.weights {
            Weights::F32(packed) => packed.accumulate(&mut out.data, x.view()),
            Weights::Int8(packed, output_scales) => {
                let Quantized { bytes, zero_points, scales: row_scales } = quantize(x);
                let mut sums = vec![0; out.data.len()];
                let rows = GemmInputA::Unpacked(NdTensorView::from_data([x.rows, x.cols], &bytes[..]));
                let options =
                    GemmOptions { a_quant: Some(QuantParams { zero_point: &zero_points }), ..GemmOptions::default() };
                GemmExecutor::<u8, i8, i32>::new()
                    .gemm(&mut sums, rows, GemmInputB::Packed(packed), options)
                    .expect("the shapes agree");
                for ((out, sums), row_scale) in
                    out.each_row_mut().zip(sums.chunks_exact(self.bias.len())).zip(row_scales)
                {
                    for ((out, &sum), scale) in out.iter_mut().zip(sums).zip(output_scales) {
                        *out += sum as f32 * scale * row_scale;
                    }
                }
            }
        }
        out
    }
}

/// A matrix in bytes, with a zero point and a scale for each row.
struct Quantized {
    bytes: Vec<u8>,
    zero_points: Vec<u8>,
    scales: Vec<f32>,
}

/// Each row gets a range of its own, so one token's outliers cost the others nothing.
fn quantize(x: &Matrix) -> Quantized {
    let mut bytes = Vec::with_capacity(x.data.len());
    let mut zero_points = Vec::new();
    let mut scales = Vec::new();
    for row in x.each_row() {
        let (least, most) = MinMax::new(row).dispatch();
        let scale = (most.max(0.0) - least.min(0.0)).max(1e-12) / 255.0;
        let zero_point = (-least.min(0.0) / scale).round() as u8;
        // Adding 2^23 leaves the rounded value in the low bits, and unlike a cast it vectorises.
        let factor = scale.recip();
        let shift = f32::from(zero_point);
        bytes
            .extend(row.iter().map(|value| ((value * factor + shift).clamp(0.0, 255.0) + 8_388_608.0).to_bits() as u8));
        zero_points.push(zero_point);
        scales.push(scale);
    }
    Quantized { bytes, zero_points, scales }
}
