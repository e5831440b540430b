//! Finds how a page's lines lie, and turns it so that they are level.

use hayro::kurbo::{Affine, Point, Rect};

use crate::engine::GreyPicture;

/// Lines are looked for at a third of the resolution.
const STEP: usize = 3;
/// How much darker than its neighbour a pixel is at the edge of a letter.
const EDGE_CONTRAST: u8 = 64;
const MOST_EDGES: usize = 60_000;
/// In tenths of a degree.
const WIDEST_SKEW: i32 = 150;
const COARSE_STEP: i32 = 5;
/// The engine reads a page with less just as well.
const SLIGHT_SKEW: i32 = 1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lie {
    /// Clockwise, to bring it upright.
    pub quarter_turns: u8,
    /// How far clockwise the page is turned beyond that, in radians.
    pub skew: f64,
}

/// The points where ink ends, going down the page and going across it. Each is given along that edge and then across.
fn edges(picture: &GreyPicture) -> [Vec<(f32, f32)>; 2] {
    let (mut level, mut upright) = (Vec::new(), Vec::new());
    for row in (0..picture.height.saturating_sub(STEP)).step_by(STEP) {
        for column in (0..picture.width.saturating_sub(STEP)).step_by(STEP) {
            let at = row * picture.width + column;
            let is_edge = |next: usize| picture.pixels[next].saturating_sub(picture.pixels[at]) > EDGE_CONTRAST;
            let (x, y) = ((column / STEP) as f32, (row / STEP) as f32);
            level.extend(is_edge(at + STEP * picture.width).then_some((x, y)));
            upright.extend(is_edge(at + STEP).then_some((y, x)));
        }
    }
    [level, upright].map(|all| all.iter().copied().step_by(all.len() / MOST_EDGES + 1).collect())
}

fn radians(tenths: i32) -> f64 {
    (f64::from(tenths) / 10.0).to_radians()
}

/// How well the points fall into lines of this slope. `extent` is more than any of their coordinates.
fn sharpness(points: &[(f32, f32)], extent: usize, tenths: i32) -> f64 {
    let slope = radians(tenths).tan() as f32;
    let mut counts = vec![0_i32; 3 * extent];
    for &(along, across) in points {
        counts[(across - along * slope + extent as f32) as usize] += 1;
    }
    let steps: f64 = counts.windows(3).map(|near| f64::from(near[2] - near[0]).powi(2)).sum();
    steps / (points.len() as f64).powi(2).max(1.0)
}

/// In radians, with its sharpness.
fn slope(points: &[(f32, f32)], extent: usize) -> (f64, f64) {
    let best_near = |middle: i32, reach: i32, step: i32| {
        let mut best = (middle, sharpness(points, extent, middle));
        for tenths in (middle - reach..=middle + reach).step_by(step as usize) {
            let own = sharpness(points, extent, tenths);
            best = if own > best.1 { (tenths, own) } else { best };
        }
        best
    };
    let (roughly, _) = best_near(0, WIDEST_SKEW, COARSE_STEP);
    let (tenths, sharpness) = best_near(roughly, COARSE_STEP, 1);
    (if tenths.abs() <= SLIGHT_SKEW { 0.0 } else { radians(tenths) }, sharpness)
}

/// The four ways that the page may lie, the likeliest first.
pub fn likely_lies(picture: &GreyPicture) -> [Lie; 4] {
    let extent = picture.width.max(picture.height) / STEP + 1;
    let [(level_slope, level), (upright_slope, upright)] = edges(picture).map(|points| slope(&points, extent));
    let order = if upright > level { [1, 3, 0, 2] } else { [0, 2, 1, 3] };
    order.map(|quarter_turns: u8| Lie {
        quarter_turns,
        skew: if quarter_turns.is_multiple_of(2) { level_slope } else { -upright_slope },
    })
}

/// Turned clockwise by `angle`, on white, with the map from its old pixels to its new ones.
pub fn turned(picture: &GreyPicture, angle: f64) -> (GreyPicture, Affine) {
    if angle == 0.0 {
        return (picture.clone(), Affine::IDENTITY);
    }
    let whole = Rect::new(0.0, 0.0, picture.width as f64, picture.height as f64);
    let bounds = Affine::rotate(angle).transform_rect_bbox(whole);
    let turning = Affine::translate(-bounds.origin().to_vec2()) * Affine::rotate(angle);
    let back = turning.inverse();
    let [step_x, step_y, ..] = back.as_coeffs();
    let (width, height) = (bounds.width().round() as usize, bounds.height().round() as usize);
    let mut pixels = Vec::with_capacity(width * height);
    for row in 0..height {
        let start = back * Point::new(0.5, row as f64 + 0.5);
        let (x, y) = (start.x - 0.5, start.y - 0.5);
        pixels.extend((0..width).map(|at| sample(picture, x + step_x * at as f64, y + step_y * at as f64)));
    }
    (GreyPicture { width, height, pixels }, turning)
}

fn sample(picture: &GreyPicture, x: f64, y: f64) -> u8 {
    let (column, row) = (x as usize, y as usize);
    if x < 0.0 || y < 0.0 || column + 1 >= picture.width || row + 1 >= picture.height {
        return u8::MAX;
    }
    let mix = |first: f64, second: f64, weight: f64| first + (second - first) * weight;
    let across = |at: usize| mix(picture.pixels[at].into(), picture.pixels[at + 1].into(), x - column as f64);
    let at = row * picture.width + column;
    (mix(across(at), across(at + picture.width), y - row as f64) + 0.5) as u8
}

#[cfg(test)]
mod tests {
    use std::f64::consts::FRAC_PI_2;

    use super::*;

    /// Rows of dashes, which start at different places as words do.
    fn page() -> GreyPicture {
        let is_ink = |x: usize, y: usize| y % 40 < 14 && (x + 7 * (y / 40).pow(2)) % 53 < 40;
        let pixels = (0..900 * 1200).map(|at| if is_ink(at % 900, at / 900) { 0 } else { 255 }).collect();
        GreyPicture { width: 900, height: 1200, pixels }
    }

    #[test]
    fn the_skew_is_found_on_an_upright_page_and_on_a_sideways_one() {
        for (quarter_turns, degrees) in [(0, 0.0), (0, 2.5), (0, -7.0), (1, 1.5)] {
            let angle = f64::from(quarter_turns) * FRAC_PI_2 + f64::to_radians(degrees);
            let [first, ..] = likely_lies(&turned(&page(), angle).0);
            assert_eq!(first.quarter_turns, quarter_turns);
            assert!((first.skew.to_degrees() - degrees).abs() < 0.2, "{first:?} for {degrees}");
        }
    }
}
