//! Follows the instructions for paths, colours and clipping, as far as they decide whether text can be seen.

use hayro_font::hayro_syntax::content::ops::TypedInstruction as Op;
use hayro_font::hayro_syntax::object::{Dict, Name, Number, Object};
use hayro_font::hayro_syntax::page::Resources;
use hayro_font::kurbo::{Affine, Rect};

use super::canvas::{Canvas, Coat, Colour, Ink};
use super::objects::has_name;
use super::path::Path;

/// The part of the graphics state that is not about text.
#[derive(Clone)]
pub struct Graphics {
    pub transform: Affine,
    /// A box round all that can still be painted.
    pub clip: Rect,
    heeds_clips: bool,
    /// What is painted may not cover its bounds: the clip is no rectangle, or a group is blended as a whole.
    pub is_veiled: bool,
    /// `None` for a pattern, a spot colour and the like.
    fill: Option<Colour>,
    is_plain_colour_space: bool,
    opacity: f64,
    is_blended: bool,
    is_masked: bool,
    line_width: f64,
}

fn colour(components: &[Number]) -> Option<Colour> {
    let shares = match *components {
        [grey] => [grey.as_f64(); 3],
        [red, green, blue] => [red, green, blue].map(|light| light.as_f64()),
        [cyan, magenta, yellow, black] => [cyan, magenta, yellow].map(|ink| 1.0 - ink.as_f64() - black.as_f64()),
        _ => return None,
    };
    Some(shares.map(|share| (share * 255.0) as u8))
}

/// The family of a colour space, which is a name or an array that starts with one.
pub fn family(space: Object<'_>) -> Option<Name<'_>> {
    match space {
        Object::Array(array) => array.iter::<Name>().next(),
        other => other.into_name(),
    }
}

/// Whether the space's components are plainly grey, RGB or CMYK.
fn is_plain(space: &Name, resources: &Resources) -> bool {
    let family = resources.get_color_space(space).and_then(family);
    let name = family.as_ref().map_or(space.as_str(), Name::as_str);
    matches!(name, "DeviceGray" | "DeviceRGB" | "DeviceCMYK" | "CalGray" | "CalRGB" | "ICCBased")
}

impl Graphics {
    pub fn new(transform: Affine, clip: Rect) -> Self {
        Self {
            transform,
            clip,
            heeds_clips: true,
            is_veiled: false,
            fill: Some([0; 3]),
            is_plain_colour_space: true,
            opacity: 1.0,
            is_blended: false,
            is_masked: false,
            line_width: 1.0,
        }
    }

    /// For a field, whose text a reader can scroll through.
    pub fn unclipped(transform: Affine) -> Self {
        Self { heeds_clips: false, ..Self::new(transform, Rect::new(-1e6, -1e6, 1e6, 1e6)) }
    }

    pub fn clip_to(&mut self, bounds: Rect) {
        if self.heeds_clips {
            self.clip = self.clip.intersect(bounds);
        }
    }

    pub fn is_opaque(&self) -> bool {
        self.opacity >= 1.0 && !self.is_blended && !self.is_masked
    }

    /// What glyphs are drawn with in a text rendering mode.
    pub fn ink(&self, mode: i64) -> Ink {
        match (mode, self.fill) {
            (3 | 7, _) => Ink::Clear,
            (0 | 4, _) if self.opacity <= 0.0 => Ink::Clear,
            (0 | 4, Some(colour)) if !self.is_blended => Ink::Plain(colour),
            _ => Ink::Unknown,
        }
    }

    pub fn follow(&mut self, instruction: &Op, resources: &Resources, path: &mut Path, canvas: &mut Canvas) {
        match instruction {
            Op::FillPathNonZero(_) | Op::FillPathNonZeroCompatibility(_) | Op::FillPathEvenOdd(_) => {
                self.fill_path(path, canvas);
                self.end_path(path);
            }
            Op::FillAndStrokeNonZero(_)
            | Op::FillAndStrokeEvenOdd(_)
            | Op::CloseFillAndStrokeNonZero(_)
            | Op::CloseFillAndStrokeEvenOdd(_) => {
                self.fill_path(path, canvas);
                self.stroke_path(path, canvas);
                self.end_path(path);
            }
            Op::StrokePath(_) | Op::CloseAndStrokePath(_) => {
                self.stroke_path(path, canvas);
                self.end_path(path);
            }
            Op::EndPath(_) => self.end_path(path),
            Op::Shading(_) => canvas.paint(self.clip, Coat::Other),
            Op::LineWidth(width) => self.line_width = width.0.as_f64(),
            Op::SetGraphicsState(name) => self.set(&resources.get_ext_g_state(name.0).unwrap_or_default()),
            Op::NonStrokeColorDeviceGray(grey) => self.set_device_colour(&[grey.0]),
            Op::NonStrokeColorDeviceRgb(rgb) => self.set_device_colour(&[rgb.0, rgb.1, rgb.2]),
            Op::NonStrokeColorCmyk(cmyk) => self.set_device_colour(&[cmyk.0, cmyk.1, cmyk.2, cmyk.3]),
            Op::ColorSpaceNonStroke(space) => {
                self.is_plain_colour_space = is_plain(space.0, resources);
                self.fill = None;
            }
            Op::NonStrokeColor(set) => self.fill = colour(&set.0).filter(|_| self.is_plain_colour_space),
            Op::NonStrokeColorNamed(set) => self.fill = colour(&set.0).filter(|_| self.is_plain_colour_space),
            other => path.follow(other, self.transform),
        }
    }

    fn set_device_colour(&mut self, components: &[Number]) {
        self.is_plain_colour_space = true;
        self.fill = colour(components);
    }

    fn set(&mut self, parameters: &Dict) {
        self.opacity = parameters.get::<f64>("ca").unwrap_or(self.opacity);
        self.line_width = parameters.get::<f64>("LW").unwrap_or(self.line_width);
        if parameters.contains_key("BM") {
            self.is_blended = !has_name(parameters, "BM", "Normal") && !has_name(parameters, "BM", "Compatible");
        }
        if parameters.contains_key("SMask") {
            self.is_masked = !has_name(parameters, "SMask", "None");
        }
    }

    fn fill_path(&self, path: &Path, canvas: &mut Canvas) {
        if let Some(bounds) = path.bounds() {
            let covers = path.is_rectangle() && self.is_opaque() && !self.is_veiled;
            let coat = self.fill.filter(|_| covers).map_or(Coat::Other, Coat::Solid);
            canvas.paint(bounds.intersect(self.clip), coat);
            path.figures().iter().for_each(|figure| canvas.rule(figure.intersect(self.clip)));
        }
    }

    fn stroke_path(&self, path: &Path, canvas: &mut Canvas) {
        let reach = self.line_width * self.transform.determinant().abs().sqrt() / 2.0;
        // A thin outline is no ground for the text within it.
        if let Some(bounds) = path.bounds().filter(|_| reach > 1.0) {
            canvas.paint(bounds.inflate(reach, reach).intersect(self.clip), Coat::Other);
        }
        path.sides().iter().filter(|side| self.clip.overlaps(**side)).for_each(|&side| canvas.rule(side));
    }

    fn end_path(&mut self, path: &mut Path) {
        if let Some(bounds) = path.bounds().filter(|_| path.is_clip) {
            self.clip_to(bounds);
            self.is_veiled |= !path.is_rectangle();
        }
        path.clear();
    }
}
