//! Makes the paper white all over. The engine parts ink from paper by one threshold for the whole page, and so
//! loses what lies in a shadow or on a tint.

use crate::engine::GreyPicture;

/// In pixels: a little more than a line of text, so that each block has some paper.
const BLOCK: usize = 48;
/// The share of a block that is taken to be no lighter than its paper.
const PAPER_RANK: f32 = 0.8;
/// A darker block is ink, a picture or the scanner's lid.
const DARKEST_PAPER: u8 = 80;

/// For each block, in rows.
fn paper_levels(picture: &GreyPicture) -> Vec<Vec<f32>> {
    let of_band = |band: &[u8]| {
        let mut blocks = vec![Vec::new(); picture.width.div_ceil(BLOCK)];
        for row in band.chunks(picture.width).step_by(3) {
            for (block, pixels) in blocks.iter_mut().zip(row.chunks(BLOCK)) {
                block.extend(pixels.iter().step_by(3));
            }
        }
        let level = |mut block: Vec<u8>| {
            let rank = (block.len() as f32 * PAPER_RANK) as usize;
            let paper = *block.select_nth_unstable(rank).1;
            f32::from(if paper < DARKEST_PAPER { u8::MAX } else { paper })
        };
        blocks.into_iter().map(level).collect()
    };
    picture.pixels.chunks(picture.width * BLOCK).map(of_band).collect()
}

/// The blocks whose centres lie on each side of a pixel, and the second one's weight.
fn between(pixel: usize, blocks: usize) -> (usize, usize, f32) {
    let place = (pixel as f32 / BLOCK as f32 - 0.5).max(0.0);
    let first = (place as usize).min(blocks - 1);
    (first, (first + 1).min(blocks - 1), place.fract())
}

pub fn even_out(picture: &mut GreyPicture) {
    let levels = paper_levels(picture);
    let columns: Vec<_> = (0..picture.width).map(|column| between(column, levels[0].len())).collect();
    for (row, pixels) in picture.pixels.chunks_mut(picture.width).enumerate() {
        let (above, below, weight) = between(row, levels.len());
        let gain = |(above, below): (&f32, &f32)| 255.0 / (above + (below - above) * weight);
        let gains: Vec<f32> = levels[above].iter().zip(&levels[below]).map(gain).collect();
        for (pixel, &(left, right, weight)) in pixels.iter_mut().zip(&columns) {
            *pixel = (f32::from(*pixel) * (gains[left] + (gains[right] - gains[left]) * weight)) as u8;
        }
    }
}
