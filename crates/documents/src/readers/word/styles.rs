//! What Word's styles say of a run or a paragraph, as far as that changes its text.

use std::collections::HashMap;

use roxmltree::Node;

use super::values::{flag, is_on, number, value};
use crate::readers::package::{attribute, child, children};
use crate::readers::scripts::Position;
use crate::readers::symbols::{as_drawn, is_symbol_font};

/// Styles can be based on each other in a circle.
const MAX_ANCESTORS: usize = 32;
/// In half points. Smaller shifts only align fonts.
const MIN_SCRIPT_SHIFT: i32 = 4;

/// A run's properties. `None` leaves one to a weaker style.
#[derive(Clone, Copy, Default)]
pub struct Look<'a> {
    is_hidden: Option<bool>,
    position: Option<Position>,
    shift: Option<i32>,
    ascii_font: Option<&'a str>,
    other_font: Option<&'a str>,
    /// Word may name a symbol font only as that for East Asian or complex scripts.
    foreign_font: Option<&'a str>,
}

impl<'a> Look<'a> {
    /// That of the `rPr` within `owner`.
    pub fn of(owner: Node<'a, '_>) -> Self {
        let Some(properties) = child(owner, &["rPr"]) else { return Self::default() };
        let font = |slot: &str| attribute(child(properties, &["rFonts"])?, slot);
        let position = value(properties, &["vertAlign"]).map(|alignment| match alignment {
            "superscript" => Position::Raised,
            "subscript" => Position::Lowered,
            _ => Position::Level,
        });
        Self {
            is_hidden: flag(properties, &["vanish"]),
            position,
            shift: number(properties, &["position"]),
            ascii_font: font("asciiTheme").or_else(|| font("ascii")),
            other_font: font("hAnsiTheme").or_else(|| font("hAnsi")),
            foreign_font: [font("cs"), font("eastAsia")].into_iter().flatten().find(|font| is_symbol_font(font)),
        }
    }

    fn over(self, weaker: Self) -> Self {
        Self {
            is_hidden: self.is_hidden.or(weaker.is_hidden),
            position: self.position.or(weaker.position),
            shift: self.shift.or(weaker.shift),
            ascii_font: self.ascii_font.or(weaker.ascii_font),
            other_font: self.other_font.or(weaker.other_font),
            foreign_font: self.foreign_font.or(weaker.foreign_font),
        }
    }

    pub fn is_hidden(self) -> bool {
        self.is_hidden == Some(true)
    }

    /// Converters from PDF shift a script's baseline instead of naming it, but they shift whole words too.
    pub fn position_of(self, text: &str) -> Position {
        let shift = self.shift.filter(|_| text.trim().chars().count() <= 5 && !text.contains(char::is_alphabetic));
        match (self.position.unwrap_or_default(), shift.unwrap_or(0)) {
            (Position::Level, MIN_SCRIPT_SHIFT..) => Position::Raised,
            (Position::Level, shift) if shift <= -MIN_SCRIPT_SHIFT => Position::Lowered,
            (position, _) => position,
        }
    }

    pub fn drawn(self, text: &str) -> String {
        let fonts = [self.other_font, self.ascii_font, self.foreign_font];
        let Some(symbol_font) = fonts.into_iter().flatten().find(|font| is_symbol_font(font)) else {
            return text.to_owned();
        };
        let font_of = |character: char| match character {
            '\0'..='\x7f' => self.ascii_font,
            '\u{f000}'..='\u{f0ff}' => Some(symbol_font),
            _ => self.other_font.or(self.ascii_font),
        };
        text.chars().map(|character| as_drawn(font_of(character).unwrap_or_default(), &character.to_string())).collect()
    }
}

/// A paragraph's place in a list. `None` leaves either to a weaker style.
#[derive(Clone, Copy, Default)]
pub struct Listing<'a> {
    pub list: Option<u32>,
    pub level: Option<usize>,
    /// The style that named the list, to which one of its levels may be tied.
    pub style: Option<&'a str>,
}

impl Listing<'_> {
    fn of(owner: Node) -> Self {
        Self {
            list: number(owner, &["pPr", "numPr", "numId"]),
            level: number(owner, &["pPr", "numPr", "ilvl"]),
            style: None,
        }
    }

    fn over(self, weaker: Self) -> Self {
        Self { list: self.list.or(weaker.list), level: self.level.or(weaker.level), style: self.style.or(weaker.style) }
    }
}

/// With what it takes from those that it is based on.
#[derive(Clone, Copy, Default)]
pub struct Style<'a> {
    look: Look<'a>,
    pub listing: Listing<'a>,
}

#[derive(Default)]
pub struct Styles<'a> {
    by_id: HashMap<&'a str, Style<'a>>,
    of_plain_paragraph: Style<'a>,
    defaults: Look<'a>,
}

impl<'a> Styles<'a> {
    pub fn of(root: Node<'a, '_>) -> Self {
        let nodes: HashMap<&str, Node> =
            children(root, "style").filter_map(|style| Some((attribute(style, "styleId")?, style))).collect();
        let resolved = |style| {
            let base = |&style: &Node| nodes.get(value(style, &["basedOn"])?).copied();
            let line = std::iter::successors(Some(style), base).take(MAX_ANCESTORS);
            line.fold(Style::default(), |stronger, node| {
                let id = child(node, &["pPr", "numPr"]).and(attribute(node, "styleId"));
                let listing = Listing { style: id, ..Listing::of(node) };
                Style { look: stronger.look.over(Look::of(node)), listing: stronger.listing.over(listing) }
            })
        };
        let is_plain = |&style: &Node| {
            attribute(style, "type") == Some("paragraph") && attribute(style, "default").is_some_and(is_on)
        };
        Self {
            by_id: nodes.iter().map(|(&id, &style)| (id, resolved(style))).collect(),
            of_plain_paragraph: children(root, "style").find(is_plain).map(resolved).unwrap_or_default(),
            defaults: child(root, &["docDefaults", "rPrDefault"]).map(Look::of).unwrap_or_default(),
        }
    }

    pub fn named(&self, id: &str) -> Option<Style<'a>> {
        self.by_id.get(id).copied()
    }

    /// With the paragraph's own place in a list.
    pub fn of_paragraph(&self, paragraph: Node) -> Style<'a> {
        let style =
            value(paragraph, &["pPr", "pStyle"]).and_then(|id| self.named(id)).unwrap_or(self.of_plain_paragraph);
        let own = Listing::of(paragraph);
        let tied = style.listing.style.filter(|_| own.level.is_none());
        Style { listing: Listing { style: tied, ..own.over(style.listing) }, ..style }
    }

    /// For a run, or for the `pPr` that holds the look of a paragraph's mark.
    pub fn of_run<'r>(&self, run: Node<'r, '_>, paragraph: Style<'a>) -> Look<'r>
    where
        'a: 'r,
    {
        let character = value(run, &["rPr", "rStyle"]).and_then(|id| self.named(id)).unwrap_or_default().look;
        // Each style toggles hiding, so two that hide show the text again.
        let is_hidden = self.defaults.is_hidden() || character.is_hidden() != paragraph.look.is_hidden();
        let styled = Look { is_hidden: Some(is_hidden), ..character.over(paragraph.look).over(self.defaults) };
        Look::of(run).over(styled)
    }
}
