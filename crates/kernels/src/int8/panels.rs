//! The multiply, for any instruction that adds a word's products to each lane of a vector.

use super::Layer;
use super::rounding::{Level, RoundedRows, RowRange, row_words};

const CACHE_LINE: usize = 64;

/// A vector of 32-bit lanes. It takes `WORDS` words of inputs at a time, and its methods need its instructions.
pub trait Lanes<const WORDS: usize>: Copy {
    unsafe fn splat(word: u32) -> Self;

    /// To each lane, adds the products of the levels and the weights in it.
    unsafe fn add_products(self, levels: [Self; WORDS], weights: [Self; WORDS]) -> Self;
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
    spills: Vec<Spill>,
    weight_sums: [i32; WIDTH],
    scales: [f32; WIDTH],
    bias: [f32; WIDTH],
}

/// A weight that is multiplied by itself, since with its neighbours it could overflow.
struct Spill {
    lane: usize,
    input: usize,
    weight: i8,
}

/// Takes weights out of one output's until no four that are summed in 16 bits can overflow. Few have to go.
fn take_spills(weights: &mut [i8], lane: usize, spills: &mut Vec<Spill>) {
    const ROOM: i32 = i16::MAX as i32 / u8::MAX as i32;
    for (block, weights) in weights.chunks_mut(8).enumerate() {
        // Each half of a lane has the same two bytes of two words.
        for group in [[0, 1, 4, 5], [2, 3, 6, 7]] {
            let (mut above, mut below) = (0, 0);
            for at in group {
                let Some(weight) = weights.get_mut(at) else { break };
                let (up, down) = (i32::from(*weight).max(0), i32::from(*weight).min(0));
                if above + up > ROOM || below + down < -ROOM {
                    spills.push(Spill { lane, input: 8 * block + at, weight: std::mem::take(weight) });
                } else {
                    (above, below) = (above + up, below + down);
                }
            }
        }
    }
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
    /// For lanes that take `words_at_once`. Those that take two sum both words' products in 16 bits.
    pub fn new(layer: Layer, words_at_once: usize) -> Self {
        let outputs = layer.bias.len();
        let row_words = row_words(layer.inputs);
        let count = outputs.div_ceil(WIDTH);
        let mut words = vec![0u32; count * row_words * WIDTH + CACHE_LINE];
        let start = words.as_ptr().align_offset(CACHE_LINE).min(CACHE_LINE);
        let blank =
            |_| Finish { spills: Vec::new(), weight_sums: [0; WIDTH], scales: [0.0; WIDTH], bias: [0.0; WIDTH] };
        let mut finishes: Vec<Finish<WIDTH>> = (0..count).map(blank).collect();
        let mut row = vec![0u32; row_words];
        for (output, weights) in layer.weights.chunks_exact(layer.inputs).enumerate() {
            let (panel, lane) = (output / WIDTH, output % WIDTH);
            let mut kept = weights.to_vec();
            if words_at_once == 2 {
                take_spills(&mut kept, lane, &mut finishes[panel].spills);
            }
            for (level, weight) in bytemuck::cast_slice_mut::<u32, Level>(&mut row).iter_mut().zip(kept) {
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
    pub unsafe fn apply<L: Lanes<WORDS>, const WORDS: usize, const ROWS: usize, const VECTORS: usize>(
        &self,
        rows: &RoundedRows,
        out: &mut [f32],
    ) {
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
                let mut sums = unsafe { multiply::<L, WORDS, ROWS, VECTORS, WIDTH>(tile, panel.as_chunks().0) };
                for &Spill { lane, input, weight } in &finish.spills {
                    for (sums, words) in sums.iter_mut().zip(tile) {
                        sums[lane] += i32::from(bytemuck::cast_slice::<u32, Level>(words)[input]) * i32::from(weight);
                    }
                }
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
unsafe fn multiply<L: Lanes<WORDS>, const WORDS: usize, const ROWS: usize, const VECTORS: usize, const WIDTH: usize>(
    tile: [&[u32]; ROWS],
    panel: &[[u32; WIDTH]],
) -> [[i32; WIDTH]; ROWS] {
    const { assert!(size_of::<[L; VECTORS]>() == size_of::<[u32; WIDTH]>()) };
    assert!(tile.iter().all(|row| row.len() == panel.len()));
    // SAFETY: the assertions above give the sizes, and any bits are a valid vector.
    unsafe {
        let mut sums = [[L::splat(0); VECTORS]; ROWS];
        for (step, weights) in panel.as_chunks::<WORDS>().0.iter().enumerate() {
            let weights = weights.as_ptr().cast::<[[L; VECTORS]; WORDS]>().read_unaligned();
            for row in 0..ROWS {
                let mut levels = [L::splat(0); WORDS];
                for (word, levels) in levels.iter_mut().enumerate() {
                    *levels = L::splat(*tile[row].get_unchecked(step * WORDS + word));
                }
                for (vector, sum) in sums[row].iter_mut().enumerate() {
                    *sum = sum.add_products(levels, std::array::from_fn(|word| weights[word][vector]));
                }
            }
        }
        std::mem::transmute_copy(&sums)
    }
}
