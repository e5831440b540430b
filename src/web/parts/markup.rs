//! A stretch of a document as HTML. This is the only place that writes markup, and it escapes all text.

use std::fmt::Write;
use std::ops::Range;

use html_escape::{encode_double_quoted_attribute, encode_text};

use hare_core::corpus::bits::Bits;
use hare_core::corpus::offsets::{CharRange, TextIndex, char_count};

pub const LABEL_COLOURS: usize = 8;
/// Blocks end at the first line end past the first length, or else at a space past the second.
const BLOCK_CHARS: (usize, usize) = (1200, 5000);

/// A part of a text that is drawn as one.
#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub chars: CharRange,
    pub bytes: Range<usize>,
}

pub fn blocks(text: &str) -> Vec<Block> {
    let (mut blocks, mut start, mut reached) = (Vec::new(), 0, 0);
    while start < text.len() {
        let [least, most, hard] =
            [BLOCK_CHARS.0, BLOCK_CHARS.1, 2 * BLOCK_CHARS.1].map(|length| text.ceil_char_boundary(start + length));
        let after = |from: usize, to: usize, end: char| text[from..to].find(end).map(|at| from + at + 1);
        let end =
            after(least, most, '\n').or_else(|| after(most, hard, ' ').filter(|_| hard < text.len())).unwrap_or(hard);
        let chars = CharRange::new(reached, reached + char_count(&text[start..end]));
        blocks.push(Block { chars, bytes: start..end });
        (start, reached) = (end, chars.end);
    }
    blocks
}

/// One kind of highlight.
pub struct Layer {
    pub name: String,
    /// Its class in the style sheet.
    pub class: String,
    pub tokens: Bits,
}

/// How a document's tokens are to look.
pub struct Appearance {
    pub tokens: Vec<CharRange>,
    pub breaks: Bits,
    pub layers: Vec<Layer>,
    /// Whether each segment is tagged with its layer's name.
    pub tagged: bool,
    pub gold: Vec<Bits>,
    /// `None` where all were.
    pub reviewed: Option<Bits>,
    /// Each token's score in tenths, for the heat map.
    pub heat: Option<Vec<u8>>,
}

/// A token, or the space between two.
struct Piece<'a> {
    text: &'a str,
    token: Option<usize>,
    layers: Vec<usize>,
    gold: bool,
}

pub fn plain(text: &str) -> String {
    encode_text(text).into_owned()
}

impl Appearance {
    /// The space before `token` belongs to a run only if the run goes through it.
    fn joins(&self, flags: &Bits, token: usize) -> bool {
        token > 0 && token < self.tokens.len() && flags.get(token - 1) && flags.get(token) && !self.breaks.get(token)
    }

    fn pieces<'a>(&self, text: &'a str, block: CharRange) -> Vec<Piece<'a>> {
        let (index, mut pieces, mut reached) = (TextIndex::new(text), Vec::new(), block.start);
        let mut push = |end: u32, token: Option<usize>, holds: &dyn Fn(&Bits) -> bool| {
            let (start, end) = (reached, end.clamp(reached, block.end));
            reached = end;
            if start < end {
                let layers = (0..self.layers.len()).filter(|&layer| holds(&self.layers[layer].tokens)).collect();
                let text = index.slice(CharRange::new(start - block.start, end - block.start));
                pieces.push(Piece { text, token, layers, gold: self.gold.iter().any(holds) });
            }
        };
        let inside = hare_core::corpus::tokens::overlapping(&self.tokens, block);
        for token in inside.clone() {
            push(self.tokens[token].start, None, &|flags| self.joins(flags, token));
            push(self.tokens[token].end, Some(token), &|flags| flags.get(token));
        }
        push(block.end, None, &|flags| self.joins(flags, inside.end));
        pieces
    }

    /// `text` is that of `block`. `extra` gives further classes for a token.
    pub fn html(&self, text: &str, block: CharRange, extra: impl Fn(usize) -> &'static str) -> String {
        let mut html = String::new();
        for marked in self.pieces(text, block).chunk_by(|a, b| a.layers == b.layers) {
            let layers: Vec<&Layer> = marked[0].layers.iter().map(|&layer| &self.layers[layer]).collect();
            if let Some(first) = layers.first() {
                let names = |layers: Vec<&&Layer>| {
                    layers.iter().map(|layer| layer.name.as_str()).collect::<Vec<_>>().join(" + ")
                };
                let opening = layers.iter().filter(|layer| {
                    self.tagged && marked[0].token.is_some_and(|token| !self.joins(&layer.tokens, token))
                });
                let [all, opening] = [names(layers.iter().collect()), names(opening.collect())]
                    .map(|names| encode_double_quoted_attribute(&names).into_owned());
                let overlap = if layers.len() > 1 { " overlap" } else { "" };
                let _ =
                    write!(html, "<mark class=\"{}{overlap}\" title=\"{all}\" data-tag=\"{opening}\">", first.class);
            }
            for run in marked.chunk_by(|a, b| a.gold == b.gold) {
                html.push_str(if run[0].gold { "<u>" } else { "" });
                run.iter().for_each(|piece| self.write(&mut html, piece, &extra));
                html.push_str(if run[0].gold { "</u>" } else { "" });
            }
            html.push_str(if layers.is_empty() { "" } else { "</mark>" });
        }
        html
    }

    fn write(&self, html: &mut String, piece: &Piece, extra: impl Fn(usize) -> &'static str) {
        let Some(token) = piece.token else { return html.push_str(&encode_text(piece.text)) };
        let heat = self.heat.as_ref().map(|heat| format!("heat-{} ", heat[token])).unwrap_or_default();
        let unreviewed =
            if self.reviewed.as_ref().is_some_and(|reviewed| !reviewed.get(token)) { "unreviewed " } else { "" };
        let _ = match format!("{heat}{unreviewed}{}", extra(token)) {
            class if class.is_empty() => {
                write!(html, "<span data-token=\"{token}\">{}</span>", encode_text(piece.text))
            }
            class => write!(html, "<span data-token=\"{token}\" class=\"{class}\">{}</span>", encode_text(piece.text)),
        };
    }
}
