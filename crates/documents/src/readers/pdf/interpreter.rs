//! Follows a page's drawing instructions as far as they place text.

use hayro_font::hayro_syntax as syntax;
use hayro_font::kurbo::{Affine, Point, Rect, Vec2};
use syntax::content::TypedIter;
use syntax::content::ops::TypedInstruction as Op;
use syntax::object::{Array, Dict, Name, Number, Object, Stream};
use syntax::page::Resources;

use super::fonts::{Fonts, plain};
use super::fragments::{Collector, Fragment, Placed};
use crate::limits::MAX_UNPACKED_BYTES;
use crate::refusal::Refusal;

/// Forms draw other forms, and in a damaged file themselves.
const MAX_FORM_DEPTH: usize = 16;
/// What drawing a form costs beyond its bytes, so that very many empty ones reach the limit too.
const FORM_COST: usize = 1024;
const HIDDEN_ANNOTATION: u32 = 1 << 1 | 1 << 5;

pub struct Page {
    pub fragments: Vec<Fragment>,
    pub height: f64,
    /// How much of the page its pictures cover.
    pub pictured_share: f64,
}

/// What `q` saves and `Q` restores.
#[derive(Clone, Default)]
struct State {
    transform: Affine,
    font: Option<usize>,
    size: f64,
    character_spacing: f64,
    word_spacing: f64,
    stretch: f64,
    leading: f64,
    rise: f64,
}

#[derive(Default)]
pub struct Interpreter<'a> {
    fonts: Fonts<'a>,
    state: State,
    text_matrix: Affine,
    line_matrix: Affine,
    collector: Collector,
    bounds: Rect,
    pictured_area: f64,
    bytes_followed: u64,
}

fn matrix(numbers: [Number; 6]) -> Affine {
    Affine::new(numbers.map(|number| number.as_f64()))
}

fn rectangle(dictionary: &Dict, key: &str) -> Option<Rect> {
    let [x0, y0, x1, y1] = dictionary.get::<[f64; 4]>(key)?;
    Some(Rect::new(x0, y0, x1, y1).abs())
}

fn form_matrix(form: &Stream) -> Affine {
    form.dict().get::<[f64; 6]>("Matrix").map_or(Affine::IDENTITY, Affine::new)
}

/// The text that marked glyphs stand for, as browsers give it for ligatures and emoji.
fn actual_text(properties: &Object) -> Option<String> {
    let Object::Dict(properties) = properties else { return None };
    let text = properties.get::<syntax::object::String>("ActualText")?;
    let decoded = match text.as_bytes() {
        [0xfe, 0xff, rest @ ..] => {
            let units: Vec<u16> = rest.as_chunks().0.iter().map(|&pair| u16::from_be_bytes(pair)).collect();
            String::from_utf16(&units).ok()?
        }
        ascii if ascii.is_ascii() => String::from_utf8_lossy(ascii).into_owned(),
        _ => return None,
    };
    Some(plain(&decoded))
}

impl<'a> Interpreter<'a> {
    pub fn page(&mut self, page: &syntax::page::Page<'a>) -> Result<Page, Refusal> {
        let (width, height) = page.render_dimensions();
        self.bounds = Rect::new(0.0, 0.0, width.into(), height.into());
        self.pictured_area = 0.0;
        let transform = Affine::new(page.initial_transform(true).as_coeffs());
        let initial = State { transform, stretch: 1.0, ..State::default() };
        self.state = initial.clone();
        self.follow(page.page_stream().unwrap_or_default(), page.resources(), 0)?;
        for annotation in page.raw().get::<Array>("Annots").iter().flat_map(Array::iter::<Dict>) {
            self.state = initial.clone();
            if let Some((appearance, placement)) = typed_in(&annotation) {
                self.state.transform *= placement;
                self.draw_form(&appearance, page.resources(), 0)?;
            }
        }
        let fragments = std::mem::take(&mut self.collector).finish();
        Ok(Page { fragments, height: height.into(), pictured_share: self.pictured_area / self.bounds.area() })
    }

    fn follow(&mut self, content: &[u8], resources: &Resources<'a>, depth: usize) -> Result<(), Refusal> {
        self.bytes_followed += (content.len() + FORM_COST) as u64;
        if self.bytes_followed > MAX_UNPACKED_BYTES {
            return Err(Refusal::UnpacksTooLarge);
        }
        let mut saved = Vec::new();
        let mut instructions = TypedIter::new(content);
        while let Some(instruction) = instructions.next() {
            match instruction {
                Op::SaveState(_) => saved.push(self.state.clone()),
                Op::RestoreState(_) => self.state = saved.pop().unwrap_or_else(|| self.state.clone()),
                Op::Transform(m) => self.state.transform *= matrix([m.0, m.1, m.2, m.3, m.4, m.5]),
                Op::TextFont(font) => {
                    self.state.font = self.fonts.load(resources.get_font(font.0));
                    self.state.size = font.1.as_f64();
                }
                Op::XObject(name) => self.draw_object(name.0, resources, depth)?,
                Op::InlineImage(_) => self.draw_picture(),
                Op::BeginMarkedContent(_) => self.collector.begin_marked(None),
                Op::BeginMarkedContentWithProperties(marked) => self.collector.begin_marked(actual_text(marked.1)),
                Op::EndMarkedContent(_) => self.collector.end_marked(),
                other => self.follow_text(other),
            }
        }
        Ok(())
    }

    fn follow_text(&mut self, instruction: Op) {
        match instruction {
            Op::BeginText(_) => self.start_line(Affine::IDENTITY),
            Op::SetTextMatrix(m) => self.start_line(matrix([m.0, m.1, m.2, m.3, m.4, m.5])),
            Op::CharacterSpacing(spacing) => self.state.character_spacing = spacing.0.as_f64(),
            Op::WordSpacing(spacing) => self.state.word_spacing = spacing.0.as_f64(),
            Op::HorizontalScaling(percent) => self.state.stretch = percent.0.as_f64() / 100.0,
            Op::TextLeading(leading) => self.state.leading = leading.0.as_f64(),
            Op::TextRise(rise) => self.state.rise = rise.0.as_f64(),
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
        self.collector.move_pen();
        self.line_matrix = matrix;
        self.text_matrix = matrix;
    }

    fn move_line(&mut self, x: f64, y: f64) {
        self.start_line(self.line_matrix * Affine::translate((x, y)));
    }

    fn kern(&mut self, thousandths: f64) {
        let step = -thousandths / 1000.0 * self.state.size;
        let is_vertical = self.state.font.is_some_and(|font| self.fonts.get(font).is_vertical());
        self.text_matrix *= Affine::translate(if is_vertical { (0.0, step) } else { (step * self.state.stretch, 0.0) });
    }

    fn show(&mut self, string: &[u8]) {
        let state = &self.state;
        let Some(typeface) = state.font.map(|font| self.fonts.get(font)) else { return };
        let forward = if typeface.is_vertical() { Vec2::new(0.0, -1.0) } else { Vec2::new(state.stretch, 0.0) };
        let to_page = state.transform * self.text_matrix;
        let start = to_page * Point::new(0.0, state.rise);
        let step = to_page * forward.to_point() - to_page * Point::ZERO;
        // A square root is exact on every platform, which `hypot` is not.
        let step_length = step.hypot2().sqrt();
        let size = (to_page.determinant() * state.size * state.stretch * typeface.scale).abs() / step_length;
        let direction = step * (state.size.signum() / step_length);
        // Slight spacing spreads a word's letters. More than that is how some programs part words.
        let is_spread = string.len() > 2 && state.character_spacing.abs() < 0.4 * state.size.abs();
        let spread = if is_spread { state.character_spacing } else { 0.0 };
        let mut advance = 0.0;
        let mut rest = string;
        while !rest.is_empty() {
            let (glyph, length) = typeface.next_glyph(rest);
            let origin = start + step * advance;
            let width = (glyph.width * state.size + spread).abs() * step_length;
            if size.is_normal() && width.is_finite() && self.bounds.inflate(size, size).contains(origin) {
                self.collector.add(&glyph.text, Placed::new(origin, direction, width, size));
            }
            let word_spacing = if rest[..length] == *b" " { state.word_spacing } else { 0.0 };
            advance += glyph.width * state.size + state.character_spacing + word_spacing;
            rest = &rest[length..];
        }
        self.text_matrix *= Affine::translate(forward * advance);
    }

    /// A picture fills the unit square.
    fn draw_picture(&mut self) {
        self.pictured_area += self.state.transform.determinant().abs();
    }

    fn draw_object(&mut self, name: &Name, resources: &Resources<'a>, depth: usize) -> Result<(), Refusal> {
        let Some(object) = resources.get_x_object(name) else { return Ok(()) };
        match object.dict().get::<Name>("Subtype").as_ref().map(Name::as_str) {
            Some("Image") => self.draw_picture(),
            Some("Form") if depth < MAX_FORM_DEPTH => self.draw_form(&object, resources, depth)?,
            _ => {}
        }
        Ok(())
    }

    fn draw_form(&mut self, form: &Stream<'a>, inherited: &Resources<'a>, depth: usize) -> Result<(), Refusal> {
        let Ok(content) = form.decoded_data() else { return Ok(()) };
        let own = form.dict().get::<Dict>("Resources").map(Resources::new);
        let outer = self.state.clone();
        self.state.transform *= form_matrix(form);
        self.follow(&content, own.as_ref().unwrap_or(inherited), depth + 1)?;
        self.state = outer;
        Ok(())
    }
}

/// The look and place of a filled-in field or a typed remark, which a viewer draws over the page.
fn typed_in<'a>(annotation: &Dict<'a>) -> Option<(Stream<'a>, Affine)> {
    let is_typed = matches!(annotation.get::<Name>("Subtype")?.as_str(), "Widget" | "FreeText");
    if !is_typed || annotation.get::<u32>("F").unwrap_or(0) & HIDDEN_ANNOTATION != 0 {
        return None;
    }
    let appearance = annotation.get::<Dict>("AP")?.get::<Stream>("N")?;
    let drawn = form_matrix(&appearance).transform_rect_bbox(rectangle(appearance.dict(), "BBox")?);
    let place = rectangle(annotation, "Rect")?;
    let scale = Affine::scale_non_uniform(place.width() / drawn.width(), place.height() / drawn.height());
    let placement = Affine::translate(place.origin().to_vec2()) * scale * Affine::translate(-drawn.origin().to_vec2());
    Some((appearance, placement))
}
