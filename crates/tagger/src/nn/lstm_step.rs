//! One token's step through an LSTM cell, in one pass over its gates, for prediction.

use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, Simd, SimdOp, SimdUnaryOp};
use rten_vecmath::Sigmoid;

/// The gates are input, forget, output and candidate, side by side.
pub struct Step<'a> {
    /// The gates' inputs are the sum of these.
    pub parts: [&'a [f32]; 3],
    pub cell: &'a mut [f32],
    pub hidden: &'a mut [f32],
}

#[inline(always)]
fn load<I: Isa>(isa: I, values: &[f32]) -> I::F32 {
    let ops = isa.f32();
    if values.len() >= ops.len() { ops.load(values) } else { ops.load_pad(values).0 }
}

#[inline(always)]
fn store<I: Isa>(isa: I, vector: I::F32, into: &mut [f32]) {
    let ops = isa.f32();
    if into.len() >= ops.len() {
        ops.store(vector, into);
    } else {
        into.copy_from_slice(&vector.to_array().as_ref()[..into.len()]);
    }
}

#[inline(always)]
fn sum_at<I: Isa>(isa: I, parts: [&[f32]; 3], at: usize) -> I::F32 {
    let ops = isa.f32();
    ops.add(ops.add(load(isa, &parts[0][at..]), load(isa, &parts[1][at..])), load(isa, &parts[2][at..]))
}

/// As 2σ(2x) − 1, which takes half the work of a version that is precise near 0.
#[inline(always)]
fn tanh<I: Isa>(isa: I, x: I::F32) -> I::F32 {
    let ops = isa.f32();
    let half = Sigmoid {}.eval(isa, ops.add(x, x));
    ops.sub(ops.add(half, half), ops.one())
}

impl SimdOp for Step<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        let ops = isa.f32();
        let size = self.cell.len();
        for at in (0..size).step_by(ops.len()) {
            let input = Sigmoid {}.eval(isa, sum_at(isa, self.parts, at));
            let forget = Sigmoid {}.eval(isa, sum_at(isa, self.parts, size + at));
            let output = Sigmoid {}.eval(isa, sum_at(isa, self.parts, 2 * size + at));
            let candidate = tanh(isa, sum_at(isa, self.parts, 3 * size + at));
            let cell = ops.mul_add(forget, load(isa, &self.cell[at..]), ops.mul(input, candidate));
            store(isa, cell, &mut self.cell[at..]);
            store(isa, ops.mul(output, tanh(isa, cell)), &mut self.hidden[at..]);
        }
    }
}
