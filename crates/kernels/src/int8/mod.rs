//! A linear layer in whole numbers. The sums are exact, so every processor gives the same result.

mod instructions;
#[cfg(not(target_arch = "wasm32"))]
mod other;
#[cfg(any(target_arch = "x86_64", target_arch = "wasm32"))]
mod panels;
mod rounding;
#[cfg(target_arch = "wasm32")]
mod wasm;
#[cfg(target_arch = "x86_64")]
mod x86;

use rten_simd::SimdOp;

pub(crate) use instructions::Instructions;
use rounding::{RoundRows, RoundedRows};

/// Without VNNI, pairs of products are summed in 16 bits, and wider weights would overflow.
pub const LARGEST_WEIGHT: i8 = 64;

pub struct Int8Linear {
    inputs: usize,
    outputs: usize,
    product: Box<dyn Product>,
}

/// Weights that are laid out for one set of instructions.
trait Product: Send + Sync {
    fn apply(&self, rows: &RoundedRows, out: &mut [f32]);
}

/// A layer as it is given.
#[derive(Clone, Copy)]
struct Layer<'a> {
    /// Outputs by inputs.
    weights: &'a [i8],
    inputs: usize,
    scales: &'a [f32],
    bias: &'a [f32],
}

impl Int8Linear {
    /// `weights` is outputs by inputs, within [`LARGEST_WEIGHT`]. Each output has a scale and a bias.
    pub fn new(weights: &[i8], scales: &[f32], bias: &[f32]) -> Self {
        Self::with(Instructions::available()[0], weights, scales, bias)
    }

    pub(crate) fn with(instructions: Instructions, weights: &[i8], scales: &[f32], bias: &[f32]) -> Self {
        let outputs = bias.len();
        let inputs = weights.len() / outputs;
        assert!(inputs > 0 && weights.len() == inputs * outputs && scales.len() == outputs);
        let layer = Layer { weights, inputs, scales, bias };
        let product: Box<dyn Product> = match instructions {
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512Vnni => Box::new(x86::Avx512Vnni::new(layer)),
            #[cfg(target_arch = "x86_64")]
            Instructions::AvxVnni => Box::new(x86::AvxVnni::new(layer)),
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512 => Box::new(x86::Avx512::new(layer)),
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2 => Box::new(x86::Avx2::new(layer)),
            #[cfg(target_arch = "wasm32")]
            Instructions::Other => Box::new(wasm::Simd128::new(layer)),
            #[cfg(not(target_arch = "wasm32"))]
            Instructions::Other => Box::new(other::Rten::new(layer)),
        };
        Self { inputs, outputs, product }
    }

    pub fn outputs(&self) -> usize {
        self.outputs
    }

    pub fn apply(&self, rows: &[f32]) -> Vec<f32> {
        let rounded = RoundRows { rows, width: self.inputs }.dispatch();
        let mut out = vec![0.0; rounded.ranges.len() * self.outputs];
        self.product.apply(&rounded, &mut out);
        out
    }
}
