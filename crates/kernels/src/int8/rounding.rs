//! Rounds a layer's input to 256 levels.

use rten_simd::{Isa, SimdOp};

/// WebAssembly multiplies nothing narrower than 16 bits.
#[cfg(target_arch = "wasm32")]
pub type Level = u16;
#[cfg(not(target_arch = "wasm32"))]
pub type Level = u8;

/// The kernels take inputs by the word of 32 bits.
pub const LEVELS_IN_WORD: usize = size_of::<u32>() / size_of::<Level>();

/// How many words a row of `width` inputs is padded to. Some kernels take two at a time.
pub fn row_words(width: usize) -> usize {
    width.div_ceil(LEVELS_IN_WORD).next_multiple_of(2)
}

/// Each row gets a range of its own, so one token's outliers cost the others nothing.
#[derive(Clone, Copy)]
pub struct RowRange {
    pub zero_point: u8,
    pub scale: f32,
}

pub struct RoundedRows {
    pub words: Vec<u32>,
    pub ranges: Vec<RowRange>,
}

pub struct RoundRows<'a> {
    pub rows: &'a [f32],
    pub width: usize,
}

impl SimdOp for RoundRows<'_> {
    type Output = RoundedRows;

    /// The compiler vectorises these loops for the instructions at hand.
    #[inline(always)]
    fn eval<I: Isa>(self, _: I) -> RoundedRows {
        let count = self.rows.len() / self.width;
        let row_words = row_words(self.width);
        let mut words = vec![0; count * row_words];
        let mut ranges = Vec::with_capacity(count);
        for (row, words) in self.rows.chunks_exact(self.width).zip(words.chunks_exact_mut(row_words)) {
            let (least, most) = extremes(row);
            let scale = (most - least).max(1e-12) / 255.0;
            let zero_point = (-least / scale).round() as u8;
            let factor = scale.recip();
            let shift = f32::from(zero_point);
            for (level, value) in bytemuck::cast_slice_mut::<u32, Level>(words).iter_mut().zip(row) {
                // Adding 2^23 leaves the rounded value in the low bits, and unlike a cast it vectorises.
                *level = ((value * factor + shift).clamp(0.0, 255.0) + 8_388_608.0).to_bits() as Level;
            }
            ranges.push(RowRange { zero_point, scale });
        }
        RoundedRows { words, ranges }
    }
}

/// The least and the most of the row and zero.
#[inline(always)]
fn extremes(row: &[f32]) -> (f32, f32) {
    // As signed numbers, the bits of positive values rise with them. As unsigned, those of negative ones rise with size.
    let mut most = 0i32;
    let mut least = (-0f32).to_bits();
    for value in row {
        most = most.max(value.to_bits().cast_signed());
        least = least.max(value.to_bits());
    }
    (f32::from_bits(least), f32::from_bits(most.cast_unsigned()))
}
