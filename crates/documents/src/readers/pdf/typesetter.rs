//! Follows the instructions that set text, and puts each glyph on the canvas.

use hayro_font::hayro_syntax::content::ops::TypedInstruction as Op;
use hayro_font::hayro_syntax::object::{Number, Object};
use hayro_font::kurbo::{Affine, Point, Rect, Vec2};

use super::canvas::{Canvas, Ink};
use super::fonts::Typeface;
use super::graphics::Graphics;
use super::place::{ASCENT, DESCENT, Placed};

/// In points. Smaller type is there for programs, and shows as a speck at most.
const SMALLEST_TYPE: f64 = 0.5;

/// The part of the graphics state that is about text.
#[derive(Clone)]
pub struct TextState {
    pub font: Option<usize>,
    pub size: f64,
    character_spacing: f64,
    word_spacing: f64,
    stretch: f64,
    leading: f64,
    rise: f64,
    rendering_mode: i64,
}

impl TextState {
    pub const INITIAL: Self = Self {
        font: None,
        size: 0.0,
        character_spacing: 0.0,
        word_spacing: 0.0,
        stretch: 1.0,
        leading: 0.0,
        rise: 0.0,
        rendering_mode: 0,
    };
}

/// Where the next glyph goes, and where its line began.
#[derive(Default)]
pub struct Pen {
    text_matrix: Affine,
    line_matrix: Affine,
}

pub struct Typesetter<'s, 'a> {
    pub state: &'s mut TextState,
    pub pen: &'s mut Pen,
    pub typeface: Option<&'s mut Typeface<'a>>,
    pub graphics: &'s Graphics,
    pub canvas: &'s mut Canvas,
}

pub fn matrix(numbers: [Number; 6]) -> Affine {
    Affine::new(numbers.map(|number| number.as_f64()))
}

impl Typesetter<'_, '_> {
    pub fn follow(&mut self, instruction: &Op) {
        match instruction {
            Op::BeginText(_) => self.start_line(Affine::IDENTITY),
            Op::SetTextMatrix(m) => self.start_line(matrix([m.0, m.1, m.2, m.3, m.4, m.5])),
            Op::CharacterSpacing(spacing) => self.state.character_spacing = spacing.0.as_f64(),
            Op::WordSpacing(spacing) => self.state.word_spacing = spacing.0.as_f64(),
            Op::HorizontalScaling(percent) => self.state.stretch = percent.0.as_f64() / 100.0,
            Op::TextLeading(leading) => self.state.leading = leading.0.as_f64(),
            Op::TextRise(rise) => self.state.rise = rise.0.as_f64(),
            Op::TextRenderingMode(mode) => self.state.rendering_mode = mode.0.as_i64(),
            Op::NextLine(step) => self.move_line(step.0.as_f64(), step.1.as_f64()),
            Op::NextLineAndSetLeading(step) => {
                self.state.leading = -step.1.as_f64();
                self.move_line(step.0.as_f64(), step.1.as_f64());
            }
            Op::NextLineUsingLeading(_) => self.move_line(0.0, -self.state.leading),
            Op::ShowText(text) => self.show(text.0.as_bytes()),
            Op::NextLineAndShowText(text) => {
                self.move_line(0.0, -self.state.leading);
                self.show(text.0.as_bytes());
            }
            Op::ShowTextWithParameters(text) => {
                self.state.word_spacing = text.0.as_f64();
                self.state.character_spacing = text.1.as_f64();
                self.move_line(0.0, -self.state.leading);
                self.show(text.2.as_bytes());
            }
            Op::ShowTexts(parts) => {
                for part in parts.0.iter::<Object>() {
                    match part {
                        Object::String(text) => self.show(text.as_bytes()),
                        Object::Number(kern) => self.kern(kern.as_f64()),
                        _ => {}
                    }
                }
            }
            _ => {}
        }
    }

    fn start_line(&mut self, matrix: Affine) {
        self.canvas.move_pen();
        *self.pen = Pen { text_matrix: matrix, line_matrix: matrix };
    }

    fn move_line(&mut self, x: f64, y: f64) {
        self.start_line(self.pen.line_matrix * Affine::translate((x, y)));
    }

    fn kern(&mut self, thousandths: f64) {
        let step = -thousandths / 1000.0 * self.state.size;
        let is_vertical = self.typeface.as_ref().is_some_and(|typeface| typeface.is_vertical());
        let step = if is_vertical { (0.0, step) } else { (step * self.state.stretch, 0.0) };
        self.pen.text_matrix *= Affine::translate(step);
    }

    fn show(&mut self, string: &[u8]) {
        let state = &*self.state;
        let Some(typeface) = &mut self.typeface else { return };
        let forward = if typeface.is_vertical() { Vec2::new(0.0, -1.0) } else { Vec2::new(state.stretch, 0.0) };
        let to_page = self.graphics.transform * self.pen.text_matrix;
        let start = to_page * Point::new(0.0, state.rise);
        let step = to_page * forward.to_point() - to_page * Point::ZERO;
        // A square root is exact on every platform, which `hypot` is not.
        let step_length = step.hypot2().sqrt();
        let size = (to_page.determinant() * state.size * state.stretch * typeface.scale).abs() / step_length;
        let direction = step * (state.size.signum() / step_length);
        let up = Vec2::new(direction.y, -direction.x) * size;
        let (above, below) = if typeface.is_vertical() { (0.5, 0.5) } else { (ASCENT, DESCENT) };
        let ink = match self.graphics.ink(state.rendering_mode) {
            Ink::Plain(_) if typeface.is_drawn => Ink::Unknown,
            ink => ink,
        };
        // Slight spacing spreads a word's letters. More than that is how some programs part words.
        let is_spread = string.len() > 2 && state.character_spacing.abs() < 0.4 * state.size.abs();
        let spread = if is_spread { state.character_spacing } else { 0.0 };
        let clip = self.graphics.clip;
        let can_show = size.is_finite() && size >= SMALLEST_TYPE && clip.area() > 0.0;
        let across = Rect::from_points(start + up * above, start - up * below);
        let first = Placed::new(start, direction, 0.0, size);
        let stride = Placed::new(step.to_point(), direction, 0.0, size);
        let mut advance = 0.0;
        let mut rest = string;
        while !rest.is_empty() {
            let (glyph, length) = typeface.next_glyph(rest);
            let width = (glyph.width * state.size + spread).abs() * step_length;
            let (from, along) = (step * advance, direction * width);
            let bounds = (across + from).union(across + from + along);
            if can_show && width.is_finite() && clip.overlaps(bounds) {
                let (left, baseline) = (first.left + stride.left * advance, first.baseline + stride.baseline * advance);
                let place = Placed { left, right: left + width, baseline, ..first };
                self.canvas.add_glyph(&glyph.text, place, bounds, ink);
            }
            let word_spacing = if rest[..length] == *b" " { state.word_spacing } else { 0.0 };
            advance += glyph.width * state.size + state.character_spacing + word_spacing;
            rest = &rest[length..];
        }
        self.pen.text_matrix *= Affine::translate(forward * advance);
    }
}
