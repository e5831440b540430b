//! The multiply, for any instruction that adds a word's products to each lane of a vector.

use super::Layer;
use super::rounding::{LEVELS_IN_WORD, Level, RoundedRows, RowRange};

const CACHE_LINE: usize = 64;

/// A vector of 32-bit lanes. Each method needs the instructions that its implementation names.
pub trait Lanes: Copy {
    const COUNT: usize = size_of::<Self>() / size_of::<u32>();

    unsafe fn splat(word: u32) -> Self;

    /// To each lane, adds the products of the levels and the weights in it.
    unsafe fn add_products(self, levels: Self, weights: Self) -> Self;
}

/// Weights in panels of `WIDTH` outputs. A panel has a word for each output, for one word of inputs after another.
pub struct Panels<const WIDTH: usize> {
    words: Vec<u32>,
    /// Where the first panel starts, at the start of a cache line.
    start: usize,
    row_words: usize,
    outputs: usize,
    finishes: Vec<Finish<WIDTH>>,
}

/// What turns a panel's sums into values.
struct Finish<const WIDTH: usize> {
    weight_sums: [i32; WIDTH],
    scales: [f32; WIDTH],
    bias: [f32; WIDTH],
}

impl<const WIDTH: usize> Finish<WIDTH> {
    #[inline(always)]
    fn values(&self, sums: &[i32; WIDTH], range: RowRange) -> [f32; WIDTH] {
        let mut values = [0.0; WIDTH];
        for at in 0..WIDTH {
            let sum = sums[at] - i32::from(range.zero_point) * self.weight_sums[at];
            values[at] = self.bias[at] + sum as f32 * self.scales[at] * range.scale;
        }
        values
    }
}

impl<const WIDTH: usize> Panels<WIDTH> {
    pub fn new(layer: Layer) -> Self {
        let outputs = layer.bias.len();
        let row_words = layer.inputs.div_ceil(LEVELS_IN_WORD);
        let count = outputs.div_ceil(WIDTH);
        let mut words = vec![0u32; count * row_words * WIDTH + CACHE_LINE];
        let start = words.as_ptr().align_offset(CACHE_LINE).min(CACHE_LINE);
        let blank = |_| Finish { weight_sums: [0; WIDTH], scales: [0.0; WIDTH], bias: [0.0; WIDTH] };
        let mut finishes: Vec<Finish<WIDTH>> = (0..count).map(blank).collect();
        let mut row = vec![0u32; row_words];
        for (output, weights) in layer.weights.chunks_exact(layer.inputs).enumerate() {
            let (panel, lane) = (output / WIDTH, output % WIDTH);
            for (level, &weight) in bytemuck::cast_slice_mut::<u32, Level>(&mut row).iter_mut().zip(weights) {
                *level = weight as Level;
            }
            for (slot, &word) in words[start + panel * row_words * WIDTH + lane..].iter_mut().step_by(WIDTH).zip(&row) {
                *slot = word;
            }
            finishes[panel].weight_sums[lane] = weights.iter().map(|&weight| i32::from(weight)).sum();
            finishes[panel].scales[lane] = layer.scales[output];
            finishes[panel].bias[lane] = layer.bias[output];
        }
        Self { words, start, row_words, outputs, finishes }
    }

    /// Works on tiles of `ROWS` rows by `VECTORS` vectors, which must fit in the registers.
    ///
    /// # Safety
    /// The processor must have the instructions of `L`.
    #[inline(always)]
    pub unsafe fn apply<L: Lanes, const ROWS: usize, const VECTORS: usize>(&self, rows: &RoundedRows, out: &mut [f32]) {
        let count = rows.ranges.len();
        let panels = self.words[self.start..].chunks_exact(self.row_words * WIDTH);
        for (index, (panel, finish)) in panels.zip(&self.finishes).enumerate() {
            let first_output = index * WIDTH;
            for first in (0..count).step_by(ROWS) {
                // The last tile repeats its last row.
                let mut tile = [&rows.words[..0]; ROWS];
                for (offset, words) in tile.iter_mut().enumerate() {
                    *words = &rows.words[(first + offset).min(count - 1) * self.row_words..][..self.row_words];
                }
                // SAFETY: the caller vouches for the instructions.
                let sums = unsafe { multiply::<L, ROWS, VECTORS, WIDTH>(tile, panel.as_chunks().0) };
                for (row, sums) in (first..count).zip(&sums) {
                    let values = finish.values(sums, rows.ranges[row]);
                    let out = &mut out[row * self.outputs + first_output..(row + 1) * self.outputs];
                    match out.first_chunk_mut() {
                        Some(whole) => *whole = values,
                        None => out.copy_from_slice(&values[..out.len()]),
                    }
                }
            }
        }
    }
}

/// # Safety
/// The processor must have the instructions of `L`.
#[inline(always)]
unsafe fn multiply<L: Lanes, const ROWS: usize, const VECTORS: usize, const WIDTH: usize>(
    tile: [&[u32]; ROWS],
    panel: &[[u32; WIDTH]],
) -> [[i32; WIDTH]; ROWS] {
    const { assert!(VECTORS * L::COUNT == WIDTH) };
    assert!(tile.iter().all(|row| row.len() == panel.len()));
    // SAFETY: the assertions above give the sizes, and any bits are a valid vector.
    unsafe {
        let mut sums = [[L::splat(0); VECTORS]; ROWS];
        for (step, weights) in panel.iter().enumerate() {
            let weights: [L; VECTORS] = weights.as_ptr().cast::<[L; VECTORS]>().read_unaligned();
            for row in 0..ROWS {
                let levels = L::splat(*tile[row].get_unchecked(step));
                for vector in 0..VECTORS {
                    sums[row][vector] = sums[row][vector].add_products(levels, weights[vector]);
                }
            }
        }
        std::mem::transmute_copy(&sums)
    }
}
