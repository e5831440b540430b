//! A frozen linear layer, laid out once for the fastest multiply at the chosen precision.

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmUninitOptions, PackedBMatrix, QuantParams};
use rten_simd::SimdOp;
use rten_tensor::NdTensorView;
use rten_vecmath::MinMax;

use crate::nn::layers::Affine;
use crate::nn::matrix::{Matrix, Packed, dot};
use crate::spec::{Precision, Spec};

/// Without VNNI, pairs of products are summed in 16 bits, and wider weights would overflow. Using this
/// range everywhere keeps scores the same from one processor to the next.
const LARGEST_WEIGHT: f32 = 64.0;
/// In root mean squares of its row.
const OUTLIER_DEVIATIONS: f32 = 8.0;

pub struct Dense {
    weights: Weights,
    bias: Vec<f32>,
}

enum Weights {
    F32(Packed),
    Int8(Rounded),
}

struct Rounded {
    packed: PackedBMatrix<i8>,
    /// By output.
    scales: Vec<f32>,
    outliers: Vec<Outlier>,
}

/// A weight so large that rounding with it would flatten the rest of its row. BERT-base has a few in each matrix.
struct Outlier {
    output: usize,
    input: usize,
    weight: f32,
}

/// Leaves zeros in their places.
fn take_outliers(weights: &mut Matrix) -> Vec<Outlier> {
    let mut outliers = Vec::new();
    for (output, row) in weights.each_row_mut().enumerate() {
        let limit = OUTLIER_DEVIATIONS * (dot(row, row) / row.len() as f32).sqrt();
        for (input, weight) in row.iter_mut().enumerate().filter(|(_, weight)| weight.abs() > limit) {
            outliers.push(Outlier { output, input, weight: std::mem::take(weight) });
        }
    }
    outliers
}

impl Rounded {
    fn new(mut weight: Matrix, exact_outliers: bool) -> Self {
        let outliers = if exact_outliers { take_outliers(&mut weight) } else { Vec::new() };
        let scale = |row: &[f32]| row.iter().fold(f32::MIN_POSITIVE, |most, w| most.max(w.abs())) / LARGEST_WEIGHT;
        let scales: Vec<f32> = weight.each_row().map(scale).collect();
        let rows =
            weight.each_row().zip(&scales).flat_map(|(row, scale)| row.iter().map(move |w| (w / scale).round() as i8));
        let rounded: Vec<i8> = rows.collect();
        let view = NdTensorView::from_data([weight.rows, weight.cols], &rounded[..]);
        Self { packed: GemmExecutor::<u8, i8, i32>::new().prepack_b(view.transposed()), scales, outliers }
    }

    fn apply(&self, x: &Matrix, bias: &[f32]) -> Matrix {
        let Quantized { bytes, zero_points, scales: row_scales } = quantize(x);
        let mut room = Vec::with_capacity(x.rows * bias.len());
        let rows = GemmInputA::Unpacked(NdTensorView::from_data([x.rows, x.cols], &bytes[..]));
        let options =
            GemmUninitOptions { a_quant: Some(QuantParams { zero_point: &zero_points }), ..Default::default() };
        let sums = GemmExecutor::<u8, i8, i32>::new()
            .gemm_uninit(
                &mut room.spare_capacity_mut()[..x.rows * bias.len()],
                rows,
                GemmInputB::Packed(&self.packed),
                options,
            )
            .expect("the shapes agree");
        let mut values = Vec::with_capacity(sums.len());
        for (sums, row_scale) in sums.chunks_exact(bias.len()).zip(row_scales) {
            let parts = sums.iter().zip(&self.scales).zip(bias);
            values.extend(parts.map(|((&sum, scale), bias)| bias + sum as f32 * scale * row_scale));
        }
        let mut out = Matrix::new(x.rows, bias.len(), values);
        for (out, x) in out.each_row_mut().zip(x.each_row()) {
            for Outlier { output, input, weight } in &self.outliers {
                out[*output] += weight * x[*input];
            }
        }
        out
    }
}

impl Dense {
    /// `weight` is outputs by inputs.
    pub fn exact(Affine { weight, bias }: Affine) -> Self {
        Self { weights: Weights::F32(Packed::new(weight.transposed())), bias: bias.data }
    }

    pub fn new(values: Affine, spec: &Spec) -> Self {
        match spec.precision {
            Precision::F32 => Self::exact(values),
            Precision::Int8 => Self {
                weights: Weights::Int8(Rounded::new(values.weight, spec.exact_outliers)),
                bias: values.bias.data,
            },
        }
    }

    pub fn apply(&self, x: &Matrix) -> Matrix {
        match &self.weights {
            Weights::F32(packed) => {
                let mut out = Matrix::repeating(&self.bias, x.rows);
                packed.accumulate(&mut out.data, x.view());
                out
            }
            Weights::Int8(rounded) => rounded.apply(x, &self.bias),
        }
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
