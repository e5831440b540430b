//! The text that a viewer shows on a page: what the page draws, and what its annotations lay over it.

use hayro_font::hayro_syntax::object::{Dict, Name, Stream};
use hayro_font::hayro_syntax::page::Page as Source;
use hayro_font::kurbo::{Affine, Rect};

use super::canvas::Canvas;
use super::entries::{self, Entry};
use super::fields::{self, Content};
use super::fragments::{Fragment, gather};
use super::graphics::Graphics;
use super::interpreter::{Interpreter, form_matrix};
use super::objects::{dictionaries, rectangle, text_under};
use super::scans::{self, Scan};
use super::{fractions, visibility};
use crate::refusal::Refusal;

const HIDDEN_ANNOTATION: u32 = 1 << 1 | 1 << 5;
/// What a page may print under a check box, which would read as a second box.
const PRINTED_BOXES: [&str; 7] = ["☐", "□", "❏", "❑", "◻", "○", "❍"];
/// In glyphs.
const FULL_PAGE: usize = 8192;
const MOST_TICKS_COMPARED: usize = 1024;

#[derive(Default)]
pub struct Page {
    /// In the order of drawing.
    pub fragments: Vec<Fragment>,
    /// The thin lines on it, which may be a table's borders.
    pub strokes: Vec<Rect>,
    pub height: f64,
    pub scan: Scan,
    /// A field was filled in, or a remark typed.
    pub has_answers: bool,
    /// In pixels.
    pub largest_picture: u64,
}

struct Sheet<'s, 'a> {
    source: &'s Source<'a>,
    interpreter: &'s mut Interpreter<'a>,
    to_viewer: Affine,
    bounds: Rect,
    canvas: Canvas,
    entries: Vec<Entry>,
    ticks: Vec<Rect>,
}

impl Page {
    /// With `is_redrawn`, the form asks a viewer to draw its fields from their values.
    pub fn read<'a>(source: &Source<'a>, interpreter: &mut Interpreter<'a>, is_redrawn: bool) -> Result<Self, Refusal> {
        let (width, height) = source.render_dimensions();
        let bounds = Rect::new(0.0, 0.0, width.into(), height.into());
        let to_viewer = Affine::new(source.initial_transform(true).as_coeffs());
        let mut canvas = Canvas::default();
        let content = source.page_stream().unwrap_or_default();
        canvas.glyphs.reserve(content.len().min(FULL_PAGE));
        interpreter.drawing(&mut canvas, Graphics::new(to_viewer, bounds)).follow(content, source.resources())?;
        let mut sheet =
            Sheet { source, interpreter, to_viewer, bounds, canvas, entries: Vec::new(), ticks: Vec::new() };
        for annotation in dictionaries(source.raw(), "Annots", source.xref()) {
            sheet.annotate(&annotation, is_redrawn)?;
        }
        Ok(sheet.finish())
    }

    /// How many characters it has, and how many of those its fonts do not name.
    pub fn count_unnamed(&self) -> (usize, usize) {
        let characters = self.fragments.iter().flat_map(|fragment| fragment.text.chars());
        let unnamed = characters.clone().filter(|&character| character == char::REPLACEMENT_CHARACTER).count();
        (characters.filter(|&character| character != ' ').count(), unnamed)
    }

    pub fn is_garbled(&self) -> bool {
        let (characters, unnamed) = self.count_unnamed();
        unnamed * 2 > characters
    }

    /// `is_kept` has an entry for each fragment.
    pub fn keep(&mut self, is_kept: &[bool]) {
        let mut is_kept = is_kept.iter();
        self.fragments.retain(|_| is_kept.next() == Some(&true));
    }
}

impl<'a> Sheet<'_, 'a> {
    fn annotate(&mut self, annotation: &Dict<'a>, is_redrawn: bool) -> Result<(), Refusal> {
        let Some(kind) = annotation.get::<Name>("Subtype") else { return Ok(()) };
        let Some(frame) = rectangle(annotation, "Rect") else { return Ok(()) };
        let bounds = self.to_viewer.transform_rect_bbox(frame).intersect(self.bounds);
        let is_hidden = annotation.get::<u32>("F").unwrap_or(0) & HIDDEN_ANNOTATION != 0;
        if is_hidden || !bounds.area().is_normal() || self.interpreter.layers.hide(annotation) {
            return Ok(());
        }
        let content = match kind.as_str() {
            "Widget" => fields::content(annotation, is_redrawn),
            "FreeText" => Content::Appearance(text_under(annotation, "Contents").unwrap_or_default()),
            "Stamp" | "Watermark" | "Square" => return self.draw_over(annotation, frame),
            _ => Content::Nothing,
        };
        let entry = match content {
            Content::Nothing => None,
            Content::Value(value) => Entry::typed(&value, bounds),
            Content::Appearance(value) => {
                Entry::drawn(&self.text_drawn(annotation, frame)?, bounds).or_else(|| Entry::typed(&value, bounds))
            }
            Content::Tick(is_ticked) => {
                self.ticks.push(bounds);
                Entry::tick(is_ticked, bounds)
            }
        };
        self.entries.extend(entry);
        Ok(())
    }

    fn draw_over(&mut self, annotation: &Dict<'a>, frame: Rect) -> Result<(), Refusal> {
        let Some((look, placement)) = appearance(annotation, frame) else { return Ok(()) };
        let mut graphics = Graphics::new(self.to_viewer * placement, self.bounds);
        graphics.is_veiled = annotation.get::<f64>("CA").is_some_and(|opacity| opacity < 1.0);
        self.interpreter.drawing(&mut self.canvas, graphics).draw_form(&look, self.source.resources())
    }

    fn text_drawn(&mut self, annotation: &Dict<'a>, frame: Rect) -> Result<Vec<Fragment>, Refusal> {
        let Some((look, placement)) = appearance(annotation, frame) else { return Ok(Vec::new()) };
        let mut canvas = Canvas::default();
        let graphics = Graphics::unclipped(self.to_viewer * placement);
        self.interpreter.drawing(&mut canvas, graphics).draw_form(&look, self.source.resources())?;
        Ok(gather(&canvas.glyphs))
    }

    fn finish(self) -> Page {
        let Canvas { mut glyphs, surfaces, strokes, largest_picture, .. } = self.canvas;
        visibility::keep_seen(&mut glyphs, &surfaces, self.bounds);
        if (1..=MOST_TICKS_COMPARED).contains(&self.ticks.len()) {
            let is_under_a_tick = |bounds: Rect| self.ticks.iter().any(|tick| tick.contains(bounds.center()));
            glyphs.retain(|glyph| !(PRINTED_BOXES.contains(&&*glyph.text) && is_under_a_tick(glyph.bounds)));
        }
        let has_answers = self.entries.iter().any(Entry::is_answer);
        let scan = scans::judge(&glyphs, &surfaces, self.bounds);
        let fragments = entries::insert(self.entries, gather(&fractions::join(glyphs, &strokes)));
        Page { fragments, strokes, height: self.bounds.height(), scan, has_answers, largest_picture }
    }
}

/// How an annotation looks in its present state, and what fits that to its `frame`.
fn appearance<'a>(annotation: &Dict<'a>, frame: Rect) -> Option<(Stream<'a>, Affine)> {
    let looks = annotation.get::<Dict>("AP")?;
    let by_state = || looks.get::<Dict>("N")?.get::<Stream>(annotation.get::<Name>("AS")?);
    let look = looks.get::<Stream>("N").or_else(by_state)?;
    let drawn = form_matrix(&look).transform_rect_bbox(rectangle(look.dict(), "BBox")?);
    let scale = Affine::scale_non_uniform(frame.width() / drawn.width(), frame.height() / drawn.height());
    let placement = Affine::translate(frame.origin().to_vec2()) * scale * Affine::translate(-drawn.origin().to_vec2());
    Some((look, placement))
}
