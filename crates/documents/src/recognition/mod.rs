//! Reads a scanned page: it is drawn, evened out, cleaned and straightened, and an engine is shown it until it is the right
//! way up. This is the same natively and in the page.

mod hocr;
mod lighting;
mod specks;
mod straightening;

use std::f64::consts::FRAC_PI_2;

use hayro::kurbo::Affine;

use crate::engine::{DOTS_PER_INCH, Engine, GreyPicture};
use crate::original::Original;
use crate::refusal::Refusal;
use crate::tile::Tile;
use crate::transcript::Transcript;
use straightening::{Lie, turned};

/// A larger page is drawn at a lower resolution.
const MOST_PIXELS: f32 = 16e6;
const LONGEST_SIDE: f32 = 20_000.0;
/// A few signs can look like letters whichever way up they are.
const CONVINCING_LETTERS: usize = 40;

/// `page` counts from 1.
pub fn transcribe(original: &Original, page: u32, engine: &dyn Engine) -> Result<Transcript, Refusal> {
    let (mut picture, scale) = draw(original, page)?;
    lighting::even_out(&mut picture);
    specks::remove(&mut picture);
    let mut best: Option<Transcript> = None;
    for Lie { quarter_turns, skew } in straightening::likely_lies(&picture) {
        let (straight, turning) = turned(&picture, f64::from(quarter_turns) * FRAC_PI_2 - skew);
        let found = engine.hocr(&straight).map_err(Refusal::EngineFailed)?;
        let transcript = Transcript {
            straightening: (Affine::scale(1.0 / scale) * turning * Affine::scale(scale)).as_coeffs(),
            height: straight.height as f64 / scale,
            lines: hocr::lines(&found, scale as f32).map_err(Refusal::EngineFailed)?,
        };
        if !transcript.is_poor() && transcript.sure_letters() >= CONVINCING_LETTERS {
            return Ok(transcript);
        }
        if best.as_ref().is_none_or(|best| transcript.sure_letters() > best.sure_letters()) {
            best = Some(transcript);
        }
    }
    best.ok_or(Refusal::NoText)
}

/// With its pixels to a point.
fn draw(original: &Original, page: u32) -> Result<(GreyPicture, f64), Refusal> {
    let [width, height] = *original.sizes().get((page as usize).wrapping_sub(1)).ok_or(Refusal::NoSuchPage)?;
    let largest = (MOST_PIXELS / (width * height)).sqrt().min(LONGEST_SIDE / width.max(height));
    let scale = (DOTS_PER_INCH as f32 / 72.0).min(largest);
    let [width, height] = [width, height].map(|points| ((points * scale).round() as u16).max(1));
    let colours = original.draw(Tile { page, scale, left: 0, top: 0, width, height })?;
    let grey = |&[red, green, blue, _]: &[u8; 4]| {
        ((77 * u32::from(red) + 150 * u32::from(green) + 29 * u32::from(blue)) >> 8) as u8
    };
    let pixels = colours.as_chunks().0.iter().map(grey).collect();
    Ok((GreyPicture { width: width.into(), height: height.into(), pixels }, scale.into()))
}
