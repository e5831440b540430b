//! A frozen linear layer, laid out once for the fastest multiply at the chosen precision.

use hare_kernels::Int8Linear;

use super::layers::Affine;
use super::matrix::{Matrix, Packed};
use super::rounded::{Outlier, RoundedAffine};
use crate::spec::{Precision, Spec};

pub enum Dense {
    F32 { weight: Packed, bias: Vec<f32> },
    Int8 { rounded: Int8Linear, outliers: Vec<Outlier> },
}

impl Dense {
    /// `weight` is outputs by inputs.
    pub fn exact(Affine { weight, bias }: Affine) -> Self {
        Self::F32 { weight: Packed::new(weight.transposed()), bias: bias.data }
    }

    pub fn rounded(RoundedAffine { weight, outliers, bias }: RoundedAffine) -> Self {
        Self::Int8 { rounded: Int8Linear::new(&weight.steps, &weight.scales, &bias), outliers }
    }

    pub fn new(values: Affine, spec: &Spec) -> Self {
        match spec.precision {
            Precision::F32 => Self::exact(values),
            Precision::Int8 => Self::rounded(RoundedAffine::new(values, spec.exact_outliers)),
        }
    }

    pub fn apply(&self, x: &Matrix) -> Matrix {
        match self {
            Self::F32 { weight, bias } => {
                let mut out = Matrix::repeating(bias, x.rows);
                weight.accumulate(&mut out.data, x.view());
                out
            }
            Self::Int8 { rounded, outliers } => {
                let mut out = Matrix::new(x.rows, rounded.outputs(), rounded.apply(&x.data));
                for (out, x) in out.each_row_mut().zip(x.each_row()) {
                    for Outlier { output, input, weight } in outliers {
                        out[*output] += weight * x[*input];
                    }
                }
                out
            }
        }
    }
}
