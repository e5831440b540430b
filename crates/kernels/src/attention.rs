//! Self-attention. Each lane of a vector is one query, so a softmax needs no sum across lanes and no mask.

use rten_simd::ops::{BitOps, FloatOps, IntOps, NumOps};
use rten_simd::{Isa, Simd, SimdOp};

/// Two vectors of queries by this many rows keep the multipliers busy, and fit in sixteen registers.
const ROWS_AT_ONCE: usize = 4;

/// Attends within one window. A row of `joined` holds a query, a key and a value, each `width` wide.
/// The queries come already scaled.
pub fn attend(joined: &[f32], width: usize, heads: usize, out: &mut [f32]) {
    Attention { joined, width, heads, out }.dispatch();
}

struct Attention<'a> {
    joined: &'a [f32],
    width: usize,
    heads: usize,
    out: &'a mut [f32],
}

type Pair<I> = [<I as Isa>::F32; 2];

impl SimdOp for Attention<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        let Self { joined, width, heads, out } = self;
        let ops = isa.f32();
        let length = out.len() / width;
        let size = width / heads;
        let lanes = 2 * ops.len();
        let mut keys = vec![0.0; length * size];
        let mut values = vec![0.0; length * size];
        // By dimension, and then by query.
        let mut turned = vec![0.0; size * lanes];
        let mut by_dimension = vec![[ops.zero(); 2]; size];
        let mut by_key = vec![[ops.zero(); 2]; length];
        for start in (0..width).step_by(size) {
            for (at, row) in joined.chunks_exact(3 * width).enumerate() {
                keys[at * size..][..size].copy_from_slice(&row[width + start..][..size]);
                values[at * size..][..size].copy_from_slice(&row[2 * width + start..][..size]);
            }
            for (queries, out) in joined.chunks(lanes * 3 * width).zip(out.chunks_mut(lanes * width)) {
                for (lane, query) in queries.chunks_exact(3 * width).enumerate() {
                    for (dimension, &value) in query[start..][..size].iter().enumerate() {
                        turned[dimension * lanes + lane] = value;
                    }
                }
                for (pair, lanes) in by_dimension.iter_mut().zip(turned.chunks_exact(lanes)) {
                    *pair = ops.load_many(lanes);
                }
                multiply(isa, Strided { values: &keys, row_step: size, column_step: 1 }, &by_dimension, &mut by_key);
                let totals = exponentiate(isa, &mut by_key);
                multiply(isa, Strided { values: &values, row_step: 1, column_step: size }, &by_key, &mut by_dimension);
                let shares = [ops.reciprocal(totals[0]), ops.reciprocal(totals[1])];
                for (pair, lanes) in by_dimension.iter().zip(turned.chunks_exact_mut(lanes)) {
                    ops.store(ops.mul(pair[0], shares[0]), lanes);
                    ops.store(ops.mul(pair[1], shares[1]), &mut lanes[ops.len()..]);
                }
                for (lane, out) in out.chunks_exact_mut(width).enumerate() {
                    for (dimension, out) in out[start..][..size].iter_mut().enumerate() {
                        *out = turned[dimension * lanes + lane];
                    }
                }
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Strided<'a> {
    values: &'a [f32],
    row_step: usize,
    column_step: usize,
}

/// `out = left × right`
#[inline(always)]
fn multiply<I: Isa>(isa: I, left: Strided, right: &[Pair<I>], out: &mut [Pair<I>]) {
    let (blocks, rest) = out.as_chunks_mut::<ROWS_AT_ONCE>();
    for (index, block) in blocks.iter_mut().enumerate() {
        *block = multiply_rows(isa, left, index * ROWS_AT_ONCE, right);
    }
    for (index, row) in rest.iter_mut().enumerate() {
        [*row] = multiply_rows(isa, left, blocks.len() * ROWS_AT_ONCE + index, right);
    }
}

#[inline(always)]
fn multiply_rows<I: Isa, const ROWS: usize>(isa: I, left: Strided, first: usize, right: &[Pair<I>]) -> [Pair<I>; ROWS] {
    let ops = isa.f32();
    let values = &left.values[first * left.row_step..];
    assert!((ROWS - 1) * left.row_step + right.len().saturating_sub(1) * left.column_step < values.len());
    let mut sums = [[ops.zero(); 2]; ROWS];
    for (column, pair) in right.iter().enumerate() {
        for (row, sums) in sums.iter_mut().enumerate() {
            // SAFETY: the largest index was checked above.
            let factor = ops.splat(unsafe { *values.get_unchecked(row * left.row_step + column * left.column_step) });
            *sums = [ops.mul_add(factor, pair[0], sums[0]), ops.mul_add(factor, pair[1], sums[1])];
        }
    }
    sums
}

/// A softmax down each lane, but for the division by the totals that it returns.
#[inline(always)]
fn exponentiate<I: Isa>(isa: I, scores: &mut [Pair<I>]) -> Pair<I> {
    let ops = isa.f32();
    let mut most = [ops.splat(f32::MIN); 2];
    for pair in scores.iter() {
        most = [larger(isa, most[0], pair[0]), larger(isa, most[1], pair[1])];
    }
    let mut totals = [ops.zero(); 2];
    for pair in scores {
        *pair = [exp_of_negative(isa, ops.sub(pair[0], most[0])), exp_of_negative(isa, ops.sub(pair[1], most[1]))];
        totals = [ops.add(totals[0], pair[0]), ops.add(totals[1], pair[1])];
    }
    totals
}

/// WebAssembly's own maximum takes eight instructions, to care for NaN.
#[inline(always)]
fn larger<I: Isa>(isa: I, a: I::F32, b: I::F32) -> I::F32 {
    let ops = isa.f32();
    ops.select(a, b, ops.gt(a, b))
}

/// Within four parts in a million. It stays far above the subnormal numbers, which are slow to multiply.
#[inline(always)]
fn exp_of_negative<I: Isa>(isa: I, x: I::F32) -> I::F32 {
    /// Adding it leaves the nearest whole number in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    /// Taylor's for two to the power of a fraction, the highest first.
    const TERMS: [f32; 6] = [0.001_333_355_8, 0.009_618_129, 0.055_504_11, 0.240_226_5, std::f32::consts::LN_2, 1.0];
    let ops = isa.f32();
    let power = larger(isa, ops.mul(x, ops.splat(std::f32::consts::LOG2_E)), ops.splat(-60.0));
    let rounded = ops.add(power, ops.splat(ROUNDER));
    let fraction = ops.sub(power, ops.sub(rounded, ops.splat(ROUNDER)));
    let mut value = ops.splat(TERMS[0]);
    for &term in &TERMS[1..] {
        value = ops.mul_add(value, fraction, ops.splat(term));
    }
    let exponent = isa.i32().shift_left::<23>(rounded.reinterpret_cast());
    isa.i32().add(value.reinterpret_cast(), exponent).reinterpret_cast()
}
