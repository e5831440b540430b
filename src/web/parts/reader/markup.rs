//! A stretch of a document as HTML. This is the only place that writes markup, and it escapes all text.

use std::fmt::Write;

use html_escape::encode_double_quoted_attribute;

use super::appearance::Appearance;
use hare_core::corpus::bits::Bits;
use hare_core::corpus::offsets::{CharRange, TextIndex};
use hare_core::corpus::tokens::overlapping;

/// A class for some of the tokens, such as the one at the cursor.
pub type Decoration = (&'static str, Bits);
/// The one class that the spaces between its tokens have too.
pub const KEY_SENTENCE: &str = "key-sentence";

/// A token, or the space between two.
struct Piece<'a> {
    text: &'a str,
    token: Option<usize>,
    layers: Vec<usize>,
    /// Empty for most, which then need no element of their own.
    class: String,
    gold: bool,
}

/// The page gets one character for each of the text's, so that a selection's offsets are the text's own. An HTML
/// parser would drop a NUL, and the CR of a CRLF.
fn push_text(html: &mut String, text: &str) {
    let mut rest = text;
    while let Some(at) = rest.bytes().position(|byte| matches!(byte, b'&' | b'<' | b'>' | b'\r' | 0)) {
        html.push_str(&rest[..at]);
        html.push_str(match rest.as_bytes()[at..] {
            [b'&', ..] => "&amp;",
            [b'<', ..] => "&lt;",
            [b'>', ..] => "&gt;",
            [b'\r', b'\n', ..] => "&#13;",
            [b'\r', ..] => "\n",
            _ => "\u{fffd}",
        });
        rest = &rest[at + 1..];
    }
    html.push_str(rest);
}

pub fn plain(text: &str) -> String {
    let mut html = String::with_capacity(text.len());
    push_text(&mut html, text);
    html
}

impl Appearance {
    /// `text` is that of `block`.
    pub(super) fn html(&self, text: &str, block: CharRange, decorations: &[Decoration]) -> String {
        let pieces = self.pieces(text, block, decorations);
        let mut html = String::new();
        for marked in pieces.chunk_by(|a, b| a.layers == b.layers) {
            if marked[0].layers.is_empty() {
                self.push_underlined(&mut html, marked);
            } else {
                self.open_mark(&mut html, &marked[0]);
                self.push_underlined(&mut html, marked);
                html.push_str("</mark>");
            }
        }
        html
    }

    /// The space before `token` belongs to a run only if the run goes through it.
    fn joins(&self, flags: &Bits, token: usize) -> bool {
        token > 0 && token < self.tokens.len() && flags.get(token - 1) && flags.get(token) && !self.breaks.get(token)
    }

    fn pieces<'a>(&self, text: &'a str, block: CharRange, decorations: &[Decoration]) -> Vec<Piece<'a>> {
        let index = TextIndex::new(text);
        let mut pieces = Vec::new();
        let mut reached = block.start;
        let mut push_up_to = |end: u32, token: Option<usize>, is_in: &dyn Fn(&Bits) -> bool| {
            let start = reached;
            reached = end.clamp(start, block.end);
            if start < reached {
                let text = index.slice(CharRange::new(start - block.start, reached - block.start));
                let layers = (0..self.layers.len()).filter(|&layer| is_in(&self.layers[layer].tokens)).collect();
                let is_shaded = || decorations.iter().any(|(name, tokens)| *name == KEY_SENTENCE && is_in(tokens));
                let class = match token {
                    Some(token) => self.class_of(token, decorations),
                    None if is_shaded() => KEY_SENTENCE.to_owned(),
                    None => String::new(),
                };
                pieces.push(Piece { text, token, layers, class, gold: self.gold.iter().any(is_in) });
            }
        };
        let inside = overlapping(&self.tokens, block);
        for token in inside.clone() {
            push_up_to(self.tokens[token].start, None, &|flags| self.joins(flags, token));
            push_up_to(self.tokens[token].end, Some(token), &|flags| flags.get(token));
        }
        push_up_to(block.end, None, &|flags| self.joins(flags, inside.end));
        pieces
    }

    /// Its title names all its layers, and its tag those whose segments start here.
    fn open_mark(&self, html: &mut String, first: &Piece) {
        let mut all = Vec::new();
        let mut starting = Vec::new();
        for &layer in &first.layers {
            let layer = &self.layers[layer];
            all.push(layer.name.as_str());
            if self.tagged && first.token.is_some_and(|token| !self.joins(&layer.tokens, token)) {
                starting.push(layer.name.as_str());
            }
        }
        let listed = |names: &[&str]| encode_double_quoted_attribute(&names.join(" + ")).into_owned();
        let title = listed(&all);
        let tag = listed(&starting);
        let class = &self.layers[first.layers[0]].class;
        let overlap = if first.layers.len() > 1 { " overlap" } else { "" };
        let _ = write!(html, "<mark class=\"{class}{overlap}\" title=\"{title}\" data-tag=\"{tag}\">");
    }

    fn push_underlined(&self, html: &mut String, pieces: &[Piece]) {
        for run in pieces.chunk_by(|a, b| a.gold == b.gold) {
            let is_gold = run[0].gold;
            if is_gold {
                html.push_str("<u>");
            }
            for piece in run {
                push_piece(html, piece);
            }
            if is_gold {
                html.push_str("</u>");
            }
        }
    }

    fn class_of(&self, token: usize, decorations: &[Decoration]) -> String {
        let mut class = self.heat.as_ref().map(|heat| format!("heat-{} ", heat[token])).unwrap_or_default();
        if self.reviewed.as_ref().is_some_and(|reviewed| !reviewed.get(token)) {
            class.push_str("unreviewed ");
        }
        for (name, _) in decorations.iter().filter(|(_, tokens)| token < tokens.len() && tokens.get(token)) {
            class.extend([name, " "]);
        }
        class
    }
}

fn push_piece(html: &mut String, piece: &Piece) {
    if piece.class.is_empty() {
        return push_text(html, piece.text);
    }
    let _ = write!(html, "<span class=\"{}\">", piece.class.trim_end());
    push_text(html, piece.text);
    html.push_str("</span>");
}
