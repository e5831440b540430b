//! Follows the drawing instructions of a page, and of the forms that it draws.

use hayro_font::hayro_syntax as syntax;
use hayro_font::kurbo::{Affine, Rect};
use syntax::content::TypedIter;
use syntax::content::ops::TypedInstruction as Op;
use syntax::object::{Dict, Name, Object, Stream};
use syntax::page::Resources;

use super::canvas::{Canvas, Coat, MAX_GLYPHS, Marking};
use super::fonts::Fonts;
use super::graphics::{Graphics, family};
use super::layers::Layers;
use super::objects::{rectangle, text_under};
use super::path::Path;
use super::typesetter::{Pen, TextState, Typesetter, matrix};
use crate::limits::MAX_UNPACKED_BYTES;
use crate::refusal::Refusal;

/// Forms draw other forms, and in a damaged file themselves.
const MAX_FORM_DEPTH: usize = 16;
/// What drawing a form costs beyond its bytes, so that very many empty ones reach the limit too.
const FORM_COST: usize = 1024;

/// What `q` saves and `Q` restores.
#[derive(Clone)]
struct State {
    graphics: Graphics,
    text: TextState,
}

/// What lasts from one of a document's pages to the next.
pub struct Interpreter<'a> {
    pub layers: Layers<'a>,
    fonts: Fonts<'a>,
    bytes_followed: u64,
}

/// One run through a page's instructions, or an annotation's.
pub struct Drawing<'d, 'a> {
    interpreter: &'d mut Interpreter<'a>,
    canvas: &'d mut Canvas,
    state: State,
    depth: usize,
}

pub fn form_matrix(form: &Stream) -> Affine {
    form.dict().get::<[f64; 6]>("Matrix").map_or(Affine::IDENTITY, Affine::new)
}

impl<'a> Interpreter<'a> {
    pub fn new(layers: Layers<'a>) -> Self {
        Self { layers, fonts: Fonts::default(), bytes_followed: 0 }
    }

    pub fn drawing<'d>(&'d mut self, canvas: &'d mut Canvas, graphics: Graphics) -> Drawing<'d, 'a> {
        Drawing { interpreter: self, canvas, state: State { graphics, text: TextState::INITIAL }, depth: 0 }
    }
}

impl<'a> Drawing<'_, 'a> {
    pub fn follow(&mut self, content: &[u8], resources: &Resources<'a>) -> Result<(), Refusal> {
        self.interpreter.bytes_followed += (content.len() + FORM_COST) as u64;
        if self.interpreter.bytes_followed > MAX_UNPACKED_BYTES {
            return Err(Refusal::UnpacksTooLarge);
        }
        let outer_markings = self.canvas.marked_depth();
        let mut saved = Vec::new();
        let mut pen = Pen::default();
        let mut path = Path::default();
        let mut instructions = TypedIter::new(content);
        while let Some(instruction) = instructions.next() {
            match instruction {
                Op::SaveState(_) => saved.push(self.state.clone()),
                Op::RestoreState(_) => self.state = saved.pop().unwrap_or_else(|| self.state.clone()),
                Op::Transform(m) => self.state.graphics.transform *= matrix([m.0, m.1, m.2, m.3, m.4, m.5]),
                Op::TextFont(font) => {
                    self.state.text.font = self.interpreter.fonts.load(resources.get_font(font.0));
                    self.state.text.size = font.1.as_f64();
                }
                Op::XObject(name) => self.draw_object(name.0, resources)?,
                Op::InlineImage(picture) => self.draw_picture(picture.0.dict()),
                Op::BeginMarkedContent(_) => self.canvas.begin_marked(Marking::None),
                Op::BeginMarkedContentWithProperties(marked) => {
                    let marking = self.marking(marked.0, marked.1, resources);
                    self.canvas.begin_marked(marking);
                }
                Op::EndMarkedContent(_) => {
                    self.canvas.end_marked(self.canvas.marked_depth().saturating_sub(1).max(outer_markings));
                }
                other => {
                    let State { graphics, text } = &mut self.state;
                    graphics.follow(&other, resources, &mut path, self.canvas);
                    let typeface = text.font.map(|font| self.interpreter.fonts.get(font));
                    Typesetter { state: text, pen: &mut pen, typeface, graphics, canvas: self.canvas }.follow(&other);
                }
            }
        }
        if self.canvas.glyphs.len() > MAX_GLYPHS {
            return Err(Refusal::Damaged("a page draws over the limit of two million letters".to_owned()));
        }
        self.canvas.end_marked(outer_markings);
        Ok(())
    }

    fn marking(&self, tag: &Name, properties: &Object, resources: &Resources<'a>) -> Marking {
        let actual_text = match properties {
            Object::Dict(properties) => text_under(properties, "ActualText"),
            Object::Name(name) => match resources.properties.get::<Dict>(name) {
                Some(layer) if tag.as_str() == "OC" && !self.interpreter.layers.meet(&layer) => return Marking::Hidden,
                properties => properties.and_then(|properties| text_under(&properties, "ActualText")),
            },
            _ => None,
        };
        actual_text.map_or(Marking::None, Marking::ActualText)
    }

    /// A picture fills the unit square.
    fn draw_picture(&mut self, picture: &Dict) {
        let Graphics { transform, clip, .. } = self.state.graphics;
        let bounds = transform.transform_rect_bbox(Rect::new(0.0, 0.0, 1.0, 1.0));
        let space = picture.get::<Object>("ColorSpace").or_else(|| picture.get("CS")).and_then(family);
        // A stencil, which has no colour space, is black and white.
        let is_grey = space.is_none_or(|family| matches!(family.as_str(), "DeviceGray" | "CalGray" | "G"));
        let masks = ["SMask", "Mask"].map(|key| picture.get::<Stream>(key));
        let largest = masks.iter().flatten().map(Stream::dict).map(pixel_count).fold(pixel_count(picture), u64::max);
        self.canvas.largest_picture = self.canvas.largest_picture.max(largest);
        // dvips draws its rules as pictures.
        self.canvas.rule(bounds.intersect(clip));
        self.canvas.paint(bounds.intersect(clip), Coat::Picture { is_grey });
    }

    fn draw_object(&mut self, name: &Name, resources: &Resources<'a>) -> Result<(), Refusal> {
        let Some(object) = resources.get_x_object(name) else { return Ok(()) };
        match object.dict().get::<Name>("Subtype").as_ref().map(Name::as_str) {
            _ if self.interpreter.layers.hide(object.dict()) => {}
            Some("Image") => self.draw_picture(object.dict()),
            Some("Form") if self.depth < MAX_FORM_DEPTH => self.draw_form(&object, resources)?,
            _ => {}
        }
        Ok(())
    }

    pub fn draw_form(&mut self, form: &Stream<'a>, inherited: &Resources<'a>) -> Result<(), Refusal> {
        let Ok(content) = form.decoded_data() else { return Ok(()) };
        let own = form.dict().get::<Dict>("Resources").map(Resources::new);
        let outer = self.state.clone();
        let graphics = &mut self.state.graphics;
        graphics.transform *= form_matrix(form);
        graphics.is_veiled |= !graphics.is_opaque();
        if let Some(bounds) = rectangle(form.dict(), "BBox") {
            graphics.clip_to(graphics.transform.transform_rect_bbox(bounds));
        }
        self.depth += 1;
        self.follow(&content, own.as_ref().unwrap_or(inherited))?;
        self.depth -= 1;
        self.state = outer;
        Ok(())
    }
}

fn pixel_count(picture: &Dict) -> u64 {
    let side = |keys: [&str; 2]| keys.into_iter().find_map(|key| picture.get::<f64>(key)).unwrap_or(0.0);
    (side(["Width", "W"]) * side(["Height", "H"])) as u64
}
