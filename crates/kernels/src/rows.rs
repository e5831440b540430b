//! What is done to each row by itself.

use rten_simd::functional::simd_map;
use rten_simd::{Isa, SimdOp, SimdUnaryOp};
use rten_vecmath::{Normalize, NormalizeOptions, Sum, SumSquareSub};

pub fn gelu(values: &mut [f32]) {
    Gelu(values).dispatch();
}

struct Gelu<'a>(&'a mut [f32]);

impl SimdOp for Gelu<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        simd_map(
            isa.f32(),
            self.0,
            #[inline(always)]
            |x| rten_vecmath::Gelu {}.eval(isa, x),
        );
    }
}

/// Adds `changes` to `rows`, and then applies a layer norm to each.
pub fn add_and_norm(rows: &mut [f32], changes: &[f32], gain: &[f32], bias: &[f32], epsilon: f32) {
    AddAndNorm { rows, changes, gain, bias, epsilon }.dispatch();
}

struct AddAndNorm<'a> {
    rows: &'a mut [f32],
    changes: &'a [f32],
    gain: &'a [f32],
    bias: &'a [f32],
    epsilon: f32,
}

impl SimdOp for AddAndNorm<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        let width = self.gain.len();
        for (row, changes) in self.rows.chunks_exact_mut(width).zip(self.changes.chunks_exact(width)) {
            for (value, change) in row.iter_mut().zip(changes) {
                *value += change;
            }
            let mean = Sum::new(row).eval(isa) / width as f32;
            let variance = SumSquareSub::new(row, mean).eval(isa) / width as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + self.epsilon).sqrt().recip(),
                element_scale: Some(self.gain),
                bias: 0.0,
                element_bias: Some(self.bias),
            };
            Normalize::new_mut(row, options).eval(isa);
        }
    }
}
