//! Leaves out the glyphs that a reader cannot see: clear, painted over, or in the colour of their ground.

use hayro_font::kurbo::{Point, Rect};

use super::canvas::{Coat, Colour, Drawn, Ink, Surface};

const PAPER: Colour = [255; 3];
/// The page is cut into this many tiles each way, so that a glyph is compared only with the surfaces near it.
const TILES: usize = 24;
/// A tile with more surfaces holds a chart or a map, and its glyphs count as seen.
const MOST_SURFACES: usize = 128;

#[derive(Clone, Copy, PartialEq)]
enum Sight {
    Seen,
    /// Unseen itself, it stands for what a picture shows.
    Recognised,
    Hidden,
}

struct Tiles<'a> {
    page: Rect,
    surfaces: &'a [Surface],
    /// Positions in `surfaces`, rising.
    near: Vec<Vec<usize>>,
}

/// Recognised text stays, with clear ink.
pub fn keep_seen(glyphs: &mut Vec<Drawn>, surfaces: &[Surface], page: Rect) {
    let is_dark = |glyph: &Drawn| matches!(glyph.ink, Ink::Plain(ink) if !are_alike(ink, PAPER));
    if surfaces.is_empty() && glyphs.iter().all(is_dark) {
        return;
    }
    let tiles = Tiles::new(surfaces, page);
    // Where letters were turned into outlines, clear text is all that says what they are.
    let is_all_clear = glyphs.iter().all(|glyph| glyph.ink == Ink::Clear);
    glyphs.retain_mut(|glyph| match tiles.sight(glyph) {
        Sight::Seen => true,
        Sight::Recognised => {
            glyph.ink = Ink::Clear;
            true
        }
        Sight::Hidden => is_all_clear && surfaces.iter().take(1).all(|surface| surface.coat == Coat::Other),
    });
}

fn are_alike(ink: Colour, ground: Colour) -> bool {
    ink.iter().zip(ground).all(|(ink, ground)| ink.abs_diff(ground) <= 4)
}

impl<'a> Tiles<'a> {
    fn new(surfaces: &'a [Surface], page: Rect) -> Self {
        let count = if surfaces.is_empty() { 0 } else { TILES * TILES };
        let mut tiles = Self { page, surfaces, near: vec![Vec::new(); count] };
        for (index, surface) in surfaces.iter().enumerate() {
            let (left, top) = tiles.tile(surface.bounds.origin());
            let (right, bottom) = tiles.tile(Point::new(surface.bounds.x1, surface.bounds.y1));
            for row in top..=bottom {
                let crossed = &mut tiles.near[row * TILES + left..=row * TILES + right];
                crossed.iter_mut().filter(|near| near.len() <= MOST_SURFACES).for_each(|near| near.push(index));
            }
        }
        tiles
    }

    fn tile(&self, point: Point) -> (usize, usize) {
        let step = |share: f64| ((share * TILES as f64) as usize).min(TILES - 1);
        (step(point.x / self.page.width()), step(point.y / self.page.height()))
    }

    fn sight(&self, glyph: &Drawn) -> Sight {
        let centre = glyph.bounds.center();
        let (column, row) = self.tile(centre);
        let near = self.near.get(row * TILES + column).map_or(&[][..], Vec::as_slice);
        if near.len() > MOST_SURFACES {
            return Sight::Seen;
        }
        let core = glyph.bounds.inflate(-0.2 * glyph.bounds.width(), -0.2 * glyph.bounds.height());
        let mut is_under_a_picture = false;
        let mut ground = Coat::Solid(PAPER);
        let mut is_covered = false;
        for &index in near.iter().rev() {
            let Surface { bounds, coat } = self.surfaces[index];
            let is_above = index >= glyph.surfaces_below;
            match coat {
                _ if !bounds.contains(centre) => {}
                Coat::Picture { .. } if is_above => is_under_a_picture = true,
                Coat::Solid(_) if is_above && bounds.contains_rect(core) => {
                    is_covered = true;
                    break;
                }
                _ if is_above => {}
                Coat::Other if glyph.ink == Ink::Clear => {}
                _ => {
                    ground = coat;
                    break;
                }
            }
        }
        let is_unseen = match (glyph.ink, ground) {
            _ if is_covered => true,
            (Ink::Clear, Coat::Picture { .. }) => return Sight::Recognised,
            (Ink::Clear, _) => true,
            (Ink::Plain(ink), Coat::Solid(ground)) => are_alike(ink, ground),
            _ => false,
        };
        match (is_unseen, is_under_a_picture) {
            (false, _) => Sight::Seen,
            (true, true) => Sight::Recognised,
            (true, false) => Sight::Hidden,
        }
    }
}
