//! Walks a page's tree, and writes what a browser would show.

use std::rc::Rc;

use super::spans::Spans;
use super::style::{Style, Styles};
use super::tree::Node;
use super::{controls, mathml};
use crate::readers::blocks::{Blocks, Gap};
use crate::readers::numerals::{Case, Numeral};
use crate::readers::scripts::Position;
use crate::readers::symbols::{as_drawn, is_symbol_font};

const BLOCKS: &str = "address article aside blockquote caption center dd details dialog div dl dt fieldset figcaption \
    figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main menu nav ol p pre section summary textarea ul";

/// What an element hands down to those within it.
#[derive(Clone, Default)]
struct Look {
    is_invisible: bool,
    is_preformatted: bool,
    position: Position,
    symbol_font: Option<Rc<str>>,
}

struct List {
    numeral: Numeral,
    next: i64,
    step: i64,
}

enum Step<'a> {
    Enter(Node<'a>, Look),
    Leave(Node<'a>, Gap),
}

#[derive(Default)]
struct Page {
    blocks: Blocks,
    lists: Vec<List>,
    tables: Vec<Spans>,
    /// The number of an item that has no text yet.
    label: Option<String>,
}

fn look_of(element: Node, style: &Style, mut look: Look) -> Look {
    match style.get("visibility").as_deref() {
        Some("hidden" | "collapse") => look.is_invisible = !style.is_whole_page(),
        Some("visible") => look.is_invisible = false,
        _ => {}
    }
    look.is_preformatted |= matches!(element.name(), "pre" | "textarea" | "xmp" | "listing" | "plaintext");
    look.is_preformatted |= style.get("white-space").is_some_and(|kept| kept.starts_with("pre"));
    match (element.name(), style.get("vertical-align").as_deref()) {
        ("sup", _) | (_, Some("super")) => look.position = Position::Raised,
        ("sub", _) | (_, Some("sub")) => look.position = Position::Lowered,
        _ => {}
    }
    if let Some(families) = style.get("font-family").as_deref().or(element.attribute("face")) {
        look.symbol_font = families.split(',').next().filter(|first| is_symbol_font(first)).map(Rc::from);
    }
    look
}

fn gap_around(element: Node, style: &Style) -> Gap {
    match style.get("display").as_deref() {
        _ if BLOCKS.split(' ').any(|block| block == element.name()) => Gap::Paragraph,
        Some("block" | "flex" | "grid" | "list-item" | "table" | "table-row") => Gap::Paragraph,
        Some("table-cell") => Gap::Space,
        // The second is a label in a drawing.
        _ if matches!(element.name(), "button" | "text") => Gap::Space,
        _ => Gap::None,
    }
}

/// `None` if the element says nothing of it.
fn numeral_of(element: Node, style: &Style) -> Option<Numeral> {
    let named = |name: &str| match name {
        "none" | "disc" | "circle" | "square" => Some(Numeral::None),
        "decimal" => Some(Numeral::Decimal),
        "decimal-leading-zero" => Some(Numeral::TwoDigits),
        "lower-alpha" | "lower-latin" => Some(Numeral::Letters(Case::Lower)),
        "upper-alpha" | "upper-latin" => Some(Numeral::Letters(Case::Upper)),
        "lower-roman" => Some(Numeral::Roman(Case::Lower)),
        "upper-roman" => Some(Numeral::Roman(Case::Upper)),
        _ => None,
    };
    let styled = style.get("list-style-type").or_else(|| style.get("list-style"));
    let typed = element.attribute("type").filter(|first| first.len() == 1).map(Numeral::of_first);
    styled.and_then(|words| words.split(' ').find_map(named)).or(typed)
}

fn list_of(element: Node, style: &Style) -> List {
    let usual = if element.name() == "ol" { Numeral::Decimal } else { Numeral::None };
    let count = element.elements().filter(|item| item.name() == "li").count() as i64;
    let (first, step) = if element.has("reversed") { (count, -1) } else { (1, 1) };
    List { numeral: numeral_of(element, style).unwrap_or(usual), next: element.number("start").unwrap_or(first), step }
}

pub fn blocks_of<'a>(root: Node<'a>, styles: &Styles<'a>) -> Blocks {
    let mut page = Page::default();
    let mut steps: Vec<Step> = root.children().rev().map(|child| Step::Enter(child, Look::default())).collect();
    while let Some(step) = steps.pop() {
        match step {
            Step::Leave(element, gap) => page.leave(element, gap),
            Step::Enter(node, look) if node.name().is_empty() => page.text(node.text().unwrap_or_default(), &look),
            Step::Enter(element, look) => {
                let style = styles.of_element(element);
                if style.is_removed() {
                    continue;
                }
                let look = look_of(element, &style, look);
                if let Some(shown) = in_place_of(element) {
                    page.answer(&shown, &look);
                    continue;
                }
                let gap = gap_around(element, &style);
                page.enter(element, &style, gap);
                steps.push(Step::Leave(element, gap));
                steps.extend(element.children().rev().map(|child| Step::Enter(child, look.clone())));
            }
        }
    }
    page.blocks
}

/// What an element shows that is not the text within it.
fn in_place_of(element: Node) -> Option<String> {
    match element.name() {
        "input" => Some(controls::input(element)),
        "select" => Some(controls::select(element)),
        "math" => Some(mathml::formula(element)),
        _ => None,
    }
}

impl Page {
    fn enter(&mut self, element: Node, style: &Style, gap: Gap) {
        self.blocks.gap(gap);
        match (element.name(), self.tables.last_mut()) {
            ("br", _) => self.blocks.gap(Gap::Line),
            ("ol" | "ul" | "menu", _) => self.lists.push(list_of(element, style)),
            ("li", _) => self.item(element, style),
            ("table", _) => {
                self.tables.push(Spans::default());
                self.blocks.row();
            }
            ("thead" | "tbody" | "tfoot", Some(spans)) => spans.start_group(),
            ("tr", Some(spans)) => {
                spans.start_row();
                self.blocks.row();
            }
            ("td" | "th", Some(spans)) => self.blocks.cell(spans.place(element)),
            _ => {}
        }
    }

    fn leave(&mut self, element: Node, gap: Gap) {
        match element.name() {
            "ol" | "ul" | "menu" => _ = self.lists.pop(),
            "li" => self.label = None,
            "table" => {
                self.tables.pop();
                self.blocks.row();
            }
            _ => {}
        }
        self.blocks.gap(gap);
    }

    fn item(&mut self, element: Node, style: &Style) {
        let Some(list) = self.lists.last_mut() else { return };
        let number = element.number("value").unwrap_or(list.next);
        list.next = number.saturating_add(list.step);
        let numeral = numeral_of(element, style).unwrap_or(list.numeral);
        if numeral != Numeral::None && style.get("display").is_none_or(|display| display == "list-item") {
            // An item that starts with a list shows both numbers on one line.
            self.label.get_or_insert_default().extend([&numeral.write(number), ". "]);
        }
    }

    /// Whether the text shows.
    fn prepare_for(&mut self, text: &str, look: &Look) -> bool {
        if look.is_invisible {
            self.blocks.gap(Gap::Apart);
            return false;
        }
        if let Some(label) = self.label.take_if(|_| !text.trim().is_empty()) {
            self.blocks.label(&label);
        }
        self.blocks.set_position(look.position);
        true
    }

    fn answer(&mut self, text: &str, look: &Look) {
        if !text.is_empty() && self.prepare_for(text, look) {
            self.blocks.apart(text);
        }
    }

    fn text(&mut self, text: &str, look: &Look) {
        if !self.prepare_for(text, look) {
            return;
        }
        let drawn = look.symbol_font.as_ref().map(|font| as_drawn(font, text));
        let text = drawn.as_deref().unwrap_or(text);
        if !look.is_preformatted {
            return self.blocks.words(text);
        }
        for (index, line) in text.split('\n').enumerate() {
            if index > 0 {
                self.blocks.gap(Gap::Line);
            }
            self.blocks.exact(line);
        }
    }
}
