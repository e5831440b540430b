//! Tells a scanned page, whatever was stamped on it, from a typed page with a picture behind it.

use hayro_font::kurbo::Rect;

use super::canvas::{Coat, Drawn, Ink, Surface};

/// Stamps, legends and Bates numbers lie within these shares of the page's width and height from its edges.
const SIDE_MARGIN: f64 = 0.08;
const END_MARGIN: f64 = 0.15;
/// A stamp in the middle of a page has fewer letters than this.
const STAMP_LETTERS: usize = 80;
/// So has any stamp, but so may a slide.
const LONG_STAMP_LETTERS: usize = 400;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Scan {
    #[default]
    No,
    /// A picture fills the page, with more text than most stamps have.
    Perhaps,
    Yes,
}

pub fn judge(glyphs: &[Drawn], surfaces: &[Surface], page: Rect) -> Scan {
    let share = |has_coat: fn(Coat) -> bool| {
        let pictures = surfaces.iter().filter(|surface| has_coat(surface.coat));
        pictures.map(|picture| picture.bounds.area()).sum::<f64>() / page.area()
    };
    let pictured = share(|coat| matches!(coat, Coat::Picture { .. }));
    if pictured < 0.25 {
        return Scan::No;
    }
    let body = page.inflate(-SIDE_MARGIN * page.width(), -END_MARGIN * page.height());
    let in_body = glyphs.iter().filter(|glyph| body.contains(glyph.bounds.center()) && &*glyph.text != " ");
    let is_recognised = in_body.clone().any(|glyph| glyph.ink == Ink::Clear);
    let letters = in_body.filter(|glyph| glyph.place.direction.is_along_an_edge()).count();
    if is_recognised || letters >= LONG_STAMP_LETTERS || (pictured < 0.6 && letters > 0) {
        Scan::No
    } else if letters < STAMP_LETTERS || share(|coat| coat == Coat::Picture { is_grey: true }) > 0.6 {
        Scan::Yes
    } else {
        Scan::Perhaps
    }
}
