//! What a page draws, in the order of drawing. Boxes are in the viewer's space: points from the top left corner.

use std::rc::Rc;

use hayro_font::kurbo::Rect;

use super::place::Placed;

/// A page with more is damaged or a trap, and each takes memory.
pub const MAX_GLYPHS: usize = 2_000_000;
/// In points. A thinner shape is a line: it neither hides text nor lies behind it.
const THINNEST_SURFACE: f64 = 2.5;
/// A page with more shows a chart or a map.
pub const MAX_STROKES: usize = 20_000;

pub type Colour = [u8; 3];

#[derive(Clone, Copy, PartialEq)]
pub enum Ink {
    /// It leaves no mark, as with the text that recognition lays over a scan.
    Clear,
    Plain(Colour),
    Unknown,
}

#[derive(Clone)]
pub struct Drawn {
    pub text: Rc<str>,
    pub place: Placed,
    pub bounds: Rect,
    pub ink: Ink,
    /// How many of the page's surfaces were painted before it.
    pub surfaces_below: usize,
    /// The pen was set down anew since the last glyph.
    pub has_moved: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Coat {
    Picture {
        is_grey: bool,
    },
    /// It fills all of its bounds, and nothing shows through.
    Solid(Colour),
    Other,
}

pub struct Surface {
    pub bounds: Rect,
    pub coat: Coat,
}

/// What a stretch of marked content does to what it draws.
pub enum Marking {
    None,
    Hidden,
    /// The text that its glyphs stand for, as browsers give it for ligatures and emoji.
    ActualText(String),
}

#[derive(Default)]
pub struct Canvas {
    pub glyphs: Vec<Drawn>,
    pub surfaces: Vec<Surface>,
    /// Thin lines along the page's edges: the borders of tables and the bars of fractions.
    pub strokes: Vec<Rect>,
    /// In pixels.
    pub largest_picture: u64,
    has_moved: bool,
    /// Each with the number of glyphs before it.
    markings: Vec<(Marking, usize)>,
    hidden_markings: usize,
}

fn is_thin(bounds: Rect) -> bool {
    bounds.width().min(bounds.height()) < THINNEST_SURFACE
}

impl Canvas {
    pub fn move_pen(&mut self) {
        self.has_moved = true;
    }

    pub fn add_glyph(&mut self, text: &Rc<str>, place: Placed, bounds: Rect, ink: Ink) {
        if self.hidden_markings == 0 && self.glyphs.len() <= MAX_GLYPHS {
            let has_moved = std::mem::take(&mut self.has_moved);
            let surfaces_below = self.surfaces.len();
            self.glyphs.push(Drawn { text: Rc::clone(text), place, bounds, ink, surfaces_below, has_moved });
        }
    }

    pub fn paint(&mut self, bounds: Rect, coat: Coat) {
        let is_strip_of_a_scan = matches!(coat, Coat::Picture { .. }) && bounds.width() > 200.0;
        if self.hidden_markings == 0 && (is_strip_of_a_scan || !is_thin(bounds)) {
            self.surfaces.push(Surface { bounds, coat });
        }
    }

    /// Does nothing with what is no thin line.
    pub fn rule(&mut self, bounds: Rect) {
        let is_line = is_thin(bounds) && bounds.width().max(bounds.height()) >= THINNEST_SURFACE;
        if self.hidden_markings == 0 && is_line && self.strokes.len() < MAX_STROKES {
            self.strokes.push(bounds);
        }
    }

    pub fn marked_depth(&self) -> usize {
        self.markings.len()
    }

    pub fn begin_marked(&mut self, marking: Marking) {
        self.hidden_markings += usize::from(matches!(marking, Marking::Hidden));
        self.markings.push((marking, self.glyphs.len()));
    }

    /// Ends the stretches of marked content beyond the first `depth`.
    pub fn end_marked(&mut self, depth: usize) {
        for (marking, first_glyph) in self.markings.split_off(depth).into_iter().rev() {
            match marking {
                Marking::None => {}
                Marking::Hidden => self.hidden_markings -= 1,
                Marking::ActualText(text) => self.replace(first_glyph, &text),
            }
        }
    }

    fn replace(&mut self, first_glyph: usize, text: &str) {
        let whole = self.glyphs.drain(first_glyph..).reduce(|mut whole, glyph| {
            whole.place.left = whole.place.left.min(glyph.place.left);
            whole.place.right = whole.place.right.max(glyph.place.right);
            whole.bounds = whole.bounds.union(glyph.bounds);
            whole
        });
        self.glyphs.extend(whole.map(|whole| Drawn { text: text.into(), ..whole }));
    }
}
