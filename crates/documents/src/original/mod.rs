//! A PDF or a picture as a viewer shows it: its pages drawn, and the boxes of their words.

mod alignment;

use hayro::hayro_interpret::InterpreterSettings;
use hayro::hayro_syntax::Pdf;
use hayro::kurbo::Affine;
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::vello_cpu::{Pixmap, RasterizerSettings, RenderContext, Resources, TargetInit};
use hayro::{RenderCache, RenderSettings};

use crate::readers::picture::{self, Frame};
use crate::readers::{pdf, signatures};
use crate::refusal::Refusal;
use crate::tile::Tile;
use crate::word_boxes::WordBox;

/// In pixels.
const LARGEST_TILE: u64 = 64 << 20;

enum Pages {
    Pdf(Box<Pdf>),
    Pictures { bytes: Vec<u8>, frames: Vec<Frame> },
}

/// Its pages are numbered from 1. Nothing is kept from one page to the next.
pub struct Original(Pages);

impl Original {
    pub fn open(bytes: Vec<u8>) -> Result<Self, Refusal> {
        if signatures::is_picture(&bytes) {
            return Ok(Self(Pages::Pictures { frames: picture::frames(&bytes)?, bytes }));
        }
        Ok(Self(Pages::Pdf(Box::new(pdf::open(bytes)?))))
    }

    /// Each page's width and height, in points.
    pub fn sizes(&self) -> Vec<[f32; 2]> {
        match &self.0 {
            Pages::Pdf(file) => file.pages().iter().map(|page| page.render_dimensions().into()).collect(),
            Pages::Pictures { frames, .. } => frames.iter().map(|frame| frame.size()).collect(),
        }
    }

    /// Red, green, blue and opacity for each pixel, in rows from the top.
    pub fn draw(&self, tile: Tile) -> Result<Vec<u8>, Refusal> {
        if u64::from(tile.width) * u64::from(tile.height) > LARGEST_TILE {
            return Err(Refusal::TooManyPixels);
        }
        let index = (tile.page as usize).wrapping_sub(1);
        match &self.0 {
            Pages::Pdf(file) => {
                pdf::check_page(file, index)?;
                draw(file, index, tile)
            }
            Pages::Pictures { bytes, frames } => {
                let frame = *frames.get(index).ok_or(Refusal::NoSuchPage)?;
                draw(&pdf::open(picture::as_pdf(bytes, frame)?)?, 0, tile)
            }
        }
    }

    /// Where the words of `text` are typed on a page. `text` is that page's part of a document, which an earlier HARE
    /// may have read a little differently.
    pub fn word_boxes(&self, page: u32, text: &str) -> Result<Vec<WordBox>, Refusal> {
        match &self.0 {
            Pages::Pdf(file) => Ok(alignment::boxes_in(text, &pdf::page_alone(file, (page as usize).wrapping_sub(1))?)),
            Pages::Pictures { .. } => Ok(Vec::new()),
        }
    }
}

fn draw(file: &Pdf, index: usize, tile: Tile) -> Result<Vec<u8>, Refusal> {
    let page = file.pages().get(index).ok_or(Refusal::NoSuchPage)?;
    let to_viewer = Affine::new(page.initial_transform(true).as_coeffs());
    let to_tile = Affine::translate((-f64::from(tile.left), -f64::from(tile.top))) * Affine::scale(tile.scale.into());
    let settings = RenderSettings { force_image_interpolation: true, hinting: false, ..RenderSettings::default() };
    let mut context = RenderContext::new(tile.width, tile.height);
    let cache = RenderCache::new();
    hayro::render_into(page, &cache, &InterpreterSettings::default(), &settings, &mut context, to_tile * to_viewer);
    context.flush();
    let mut pixels = Pixmap::new(tile.width, tile.height);
    let on_paper = RasterizerSettings { target_init: TargetInit::Clear(WHITE), ..RasterizerSettings::default() };
    context.render_with(&mut pixels, &mut Resources::default(), on_paper);
    Ok(pixels.data_as_u8_slice().to_vec())
}
