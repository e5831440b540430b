//! From the codes in a PDF's strings to their text and widths.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use hayro_cmap::BfString;
use hayro_font::hayro_syntax::object::Dict;
use hayro_font::{CMapResolverFn, Font, FontCache, FontGlyph, FontQuery, FontResolverFn, StandardFont, UNITS_PER_EM};

use super::ligatures::plain;
use super::symbol_fonts::{SymbolFont, is_math_time, math_time_capital};

/// What one code draws.
#[derive(Clone)]
pub struct Glyph {
    pub text: Rc<str>,
    /// In ems, along the direction of writing.
    pub width: f64,
}

pub struct Typeface<'a> {
    font: Font<'a>,
    /// Ems per unit of font size: 1, except in fonts of drawings, which choose their own scale.
    pub scale: f64,
    /// Its glyphs are drawings, which can have colours of their own.
    pub is_drawn: bool,
    symbols: Option<SymbolFont>,
    is_math_time: bool,
    /// By code. Most codes are small, and hashing each would take much of the time.
    low_glyphs: Vec<Option<Glyph>>,
    high_glyphs: HashMap<u32, Option<Glyph>>,
}

/// A document's fonts, each loaded once.
pub struct Fonts<'a> {
    cache: FontCache<'a>,
    substitutes: FontResolverFn,
    character_maps: CMapResolverFn,
    typefaces: Vec<Typeface<'a>>,
    /// By where the font's dictionary lies in memory, since one written in place has no object number.
    known: HashMap<*const u8, Option<usize>>,
}

impl Default for Fonts<'_> {
    fn default() -> Self {
        let substitute = |query: &FontQuery| match query {
            FontQuery::Standard(font) => Some(font.get_font_data()),
            FontQuery::Fallback(font) => Some(font.pick_standard_font().get_font_data()),
        };
        Self {
            cache: FontCache::new(),
            substitutes: Arc::new(substitute),
            character_maps: Arc::new(hayro_cmap::load_embedded),
            typefaces: Vec::new(),
            known: HashMap::new(),
        }
    }
}

impl<'a> Fonts<'a> {
    /// The font's index. As in a viewer, Helvetica stands in for one that is missing or damaged.
    pub fn load(&mut self, dictionary: Option<Dict<'a>>) -> Option<usize> {
        let key = dictionary.as_ref().map_or(std::ptr::null(), |dictionary| dictionary.data().as_ptr());
        if let Some(&index) = self.known.get(&key) {
            return index;
        }
        let symbols = dictionary.as_ref().and_then(SymbolFont::of);
        let is_math_time = dictionary.as_ref().is_some_and(is_math_time);
        let own =
            dictionary.and_then(|dictionary| self.cache.font(&dictionary, &self.substitutes, &self.character_maps));
        let font = own.or_else(|| self.cache.standard_font(StandardFont::Helvetica, &self.substitutes));
        let index = font.map(|font| {
            let (scale, is_drawn) = (scale_of(&font), is_drawn(&font));
            let (low_glyphs, high_glyphs) = (vec![None; 256], HashMap::new());
            self.typefaces.push(Typeface { font, scale, is_drawn, symbols, is_math_time, low_glyphs, high_glyphs });
            self.typefaces.len() - 1
        });
        self.known.insert(key, index);
        index
    }

    pub fn get(&mut self, index: usize) -> &mut Typeface<'a> {
        &mut self.typefaces[index]
    }
}

fn is_drawn(font: &Font) -> bool {
    matches!(font.glyph(font.map_code(0), 0), FontGlyph::Type3(_))
}

/// A Type 3 font states no em, so it is taken as twice the mean width where that is far from its nominal size.
fn scale_of(font: &Font) -> f64 {
    if !is_drawn(font) {
        return 1.0;
    }
    let widths: Vec<f64> = (0..=255).map(|code| font.code_advance(code).x.abs()).filter(|&width| width > 0.0).collect();
    let em = 2.0 * widths.iter().sum::<f64>() / widths.len().max(1) as f64 / f64::from(UNITS_PER_EM);
    if widths.is_empty() || (0.4..3.0).contains(&em) { 1.0 } else { em }
}

impl Typeface<'_> {
    pub fn is_vertical(&self) -> bool {
        !self.font.is_horizontal()
    }

    /// The glyph that `bytes` starts with, and how many bytes its code takes.
    pub fn next_glyph(&mut self, bytes: &[u8]) -> (&Glyph, usize) {
        let font = &self.font;
        let (code, length) = font.read_code(bytes, 0);
        let known = self.low_glyphs.get_mut(code as usize).unwrap_or_else(|| self.high_glyphs.entry(code).or_default());
        let glyph = known.get_or_insert_with(|| {
            let advance = font.code_advance(code);
            let width = if font.is_horizontal() { advance.x } else { -advance.y };
            let capital = || math_time_capital(code).filter(|_| self.is_math_time).map(String::from);
            let named = named_text(font, code).or_else(capital);
            let symbol = self.symbols.as_ref().and_then(|symbols| symbols.correct(code, named.as_deref()));
            let text = symbol.map(String::from).or(named).unwrap_or_else(|| char::REPLACEMENT_CHARACTER.into());
            Glyph { text: plain(&text).into(), width: width / f64::from(UNITS_PER_EM) }
        });
        (glyph, length.clamp(1, bytes.len()))
    }
}

/// What the file says that a code stands for.
fn named_text(font: &Font, code: u32) -> Option<String> {
    let named = match font.glyph(font.map_code(code), code) {
        FontGlyph::Outline(glyph) => glyph.as_unicode(),
        FontGlyph::Type3(glyph) => glyph.as_unicode().or_else(|| tex_bitmap_text(code)),
    };
    named.map(|named| match named {
        BfString::Char(character) => character.into(),
        BfString::String(text) => text,
    })
}

/// TeX's bitmap fonts do not name their glyphs. Both of its encodings are ASCII with ligatures among the controls.
fn tex_bitmap_text(code: u32) -> Option<BfString> {
    let ligature = match code {
        11 | 27 => "ff",
        12 | 28 => "fi",
        13 | 29 => "fl",
        14 | 30 => "ffi",
        15 | 31 => "ffl",
        32..=126 => return char::from_u32(code).map(BfString::Char),
        _ => return None,
    };
    Some(BfString::String(ligature.to_owned()))
}
