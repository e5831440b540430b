//! Removes dust, which the engine would read as full stops and commas.

use crate::engine::GreyPicture;

/// On evened paper, a darker pixel is ink.
const INK: u8 = 160;
/// In pixels. The full stop of six-point type has more.
const LARGEST_SPECK: usize = 6;
/// A speck lies within this many pixels of its first one, and no ink lies at just that distance.
const REACH: usize = 4;

pub fn remove(picture: &mut GreyPicture) {
    let GreyPicture { width, height, pixels } = picture;
    for row in REACH..height.saturating_sub(REACH) {
        for column in REACH..width.saturating_sub(REACH) {
            let at = row * *width + column;
            if pixels[at] >= INK || pixels[at - 1] < INK || pixels[at - *width] < INK {
                continue;
            }
            let corner = at - REACH * *width - REACH;
            let rows = (0..=2 * REACH).map(|down| corner + down * *width).map(|start| start..=start + 2 * REACH);
            if is_speck(rows.clone().map(|own| &pixels[own])) {
                rows.for_each(|own| pixels[own].fill(u8::MAX));
            }
        }
    }
}

fn is_speck<'a>(square: impl Iterator<Item = &'a [u8]>) -> bool {
    let is_edge = |place: usize| place == 0 || place == 2 * REACH;
    let mut inked = 0;
    for (down, row) in square.enumerate() {
        for (across, _) in row.iter().enumerate().filter(|(_, pixel)| **pixel < INK) {
            inked += 1;
            if inked > LARGEST_SPECK || is_edge(down) || is_edge(across) {
                return false;
            }
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_speck_goes_and_a_small_full_stop_and_a_hairline_stay() {
        let drawn = |squares: &[(usize, usize)]| {
            let is_ink = |x: usize, y: usize| {
                y == 25
                    || squares
                        .iter()
                        .any(|&(left, side)| (left..left + side).contains(&x) && (10..10 + side).contains(&y))
            };
            let pixels = (0..40 * 40).map(|at| if is_ink(at % 40, at / 40) { 0 } else { 255 }).collect();
            GreyPicture { width: 40, height: 40, pixels }
        };
        let mut picture = drawn(&[(10, 2), (25, 3)]);
        remove(&mut picture);
        assert_eq!(picture, drawn(&[(25, 3)]));
    }
}
