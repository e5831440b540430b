//! The kernel of WebAssembly, in the 128-bit instructions that every current browser has.

use std::arch::wasm32::{i32x4_add, i32x4_dot_i16x8, u32x4_splat, v128};

use super::panels::{Lanes, Panels};
use super::rounding::RoundedRows;
use super::{Layer, Product};

const ROWS: usize = 4;
const VECTORS: usize = 2;

pub struct Simd128(Panels<{ VECTORS * size_of::<v128>() / size_of::<u32>() }>);

impl Simd128 {
    pub(super) fn new(layer: Layer) -> Self {
        Self(Panels::new(layer, 1))
    }
}

impl Product for Simd128 {
    fn apply(&self, rows: &RoundedRows, out: &mut [f32]) {
        // SAFETY: a browser without these instructions refuses the whole module.
        unsafe { self.0.apply::<v128, 1, ROWS, VECTORS>(rows, out) }
    }
}

impl Lanes<1> for v128 {
    #[inline(always)]
    unsafe fn splat(word: u32) -> Self {
        u32x4_splat(word)
    }

    #[inline(always)]
    unsafe fn add_products(self, [levels]: [Self; 1], [weights]: [Self; 1]) -> Self {
        i32x4_add(self, i32x4_dot_i16x8(levels, weights))
    }
}
