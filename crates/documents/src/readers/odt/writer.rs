//! Walks the body of an OpenDocument text, a note or a header, and writes what it shows.

use std::collections::HashMap;

use roxmltree::Node;

use super::forms::marked_answer;
use super::lists::{Counts, LEVELS, Lists, start_value};
use super::styles::{Look, Styles};
use crate::readers::blocks::{Blocks, Gap};
use crate::readers::package::{attribute, child, name};
use crate::readers::symbols::as_drawn;

/// So that a few bytes cannot stand for a great many spaces or cells.
const MAX_REPEATS: usize = 64;
const UNSEEN: &str = "tracked-changes annotation forms ruby-text number binary-data script index-title-template";

/// The list that a paragraph lies in.
#[derive(Clone, Copy)]
struct Listing<'a> {
    counts: usize,
    level: usize,
    style: Option<&'a str>,
}

pub struct Writer<'s, 'a, 'i> {
    styles: &'s Styles<'a, 'i>,
    /// The text of controls by their id, and of formulas by their address.
    stored: HashMap<&'a str, String>,
    blocks: Blocks,
    lists: Lists<'a>,
    listing: Option<Listing<'a>>,
    headings: Counts,
    column: usize,
    /// These follow the paragraph that anchors them. `None` outside a paragraph.
    boxes: Option<Vec<Node<'a, 'i>>>,
    pub notes: Vec<Node<'a, 'i>>,
    pub has_object: bool,
}

pub fn is_displayed(node: Node) -> bool {
    let is_set = |flag| attribute(node, flag) == Some("true");
    // A picture has a title and a description, which are not shown.
    let is_of_picture = node.tag_name().namespace().is_some_and(|space| space.contains("svg"));
    let is_hidden = is_set("is-hidden") || matches!(attribute(node, "display"), Some("none" | "false"));
    !(is_of_picture
        || is_hidden
        || is_set("showing-place-holder")
        || UNSEEN.split(' ').any(|unseen| unseen == name(node)))
}

fn count(node: Node, name: &str) -> usize {
    attribute(node, name).and_then(|count| count.parse().ok()).unwrap_or(1).clamp(1, MAX_REPEATS)
}

impl<'s, 'a, 'i> Writer<'s, 'a, 'i> {
    pub fn new(styles: &'s Styles<'a, 'i>, stored: HashMap<&'a str, String>) -> Self {
        Self {
            styles,
            stored,
            blocks: Blocks::default(),
            lists: Lists::default(),
            listing: None,
            headings: Counts::default(),
            column: 0,
            boxes: None,
            notes: Vec::new(),
            has_object: false,
        }
    }

    pub fn blocks_of(&mut self, root: Node<'a, 'i>) -> Blocks {
        self.children(root, Look::default());
        std::mem::take(&mut self.blocks)
    }

    fn children(&mut self, node: Node<'a, 'i>, look: Look<'a>) {
        for child in node.children() {
            if child.is_element() && is_displayed(child) {
                self.element(child, look);
            } else if child.is_text() && self.boxes.is_some() && !look.is_hidden {
                self.blocks.set_position(look.position);
                self.blocks.words(&as_drawn(look.font, child.text().unwrap_or_default()));
            }
        }
    }

    fn element(&mut self, node: Node<'a, 'i>, look: Look<'a>) {
        match name(node) {
            "p" | "h" | "text-box" | "list" if self.boxes.is_some() => {
                self.boxes.iter_mut().filter(|_| !look.is_hidden).for_each(|boxes| boxes.push(node));
            }
            "p" | "h" => self.paragraph(node),
            "span" => self.children(node, self.styles.look_of("text", node, look)),
            _ if look.is_hidden => {}
            "s" => self.blocks.exact(&" ".repeat(count(node, "c"))),
            "tab" => self.blocks.tab(),
            "line-break" => self.blocks.gap(Gap::Line),
            "note" => self.notes.extend(child(node, &["note-body"])),
            "list" | "numbered-paragraph" => self.list(node),
            "table-row" => self.row(node),
            "table-cell" | "covered-table-cell" => self.cell(node),
            "control" => {
                let answer = attribute(node, "control").and_then(|id| self.stored.remove(id));
                self.blocks.stored(&answer.unwrap_or_default());
            }
            "fieldmark" => self.blocks.stored(&marked_answer(node).unwrap_or_default()),
            "object" | "object-ole" => match attribute(node, "href").and_then(|address| self.stored.remove(address)) {
                Some(formula) => self.blocks.stored(&formula),
                None => self.has_object = true,
            },
            // An index keeps its templates there.
            other if other.ends_with("-source") => {}
            _ => self.children(node, look),
        }
    }

    fn paragraph(&mut self, node: Node<'a, 'i>) {
        if node.children().any(|field| name(field) == "hidden-paragraph" && !is_displayed(field)) {
            return;
        }
        let look = self.styles.look_of("paragraph", node, Look::default());
        if !look.is_hidden {
            let counted = self.next_label(node);
            let stored = child(node, &["number"]).and_then(|number| number.text());
            self.blocks.label(counted.as_deref().or(stored).unwrap_or_default());
        }
        self.boxes = Some(Vec::new());
        self.children(node, look);
        self.blocks.gap(Gap::Paragraph);
        let outer_listing = self.listing.take();
        for text_box in self.boxes.take().unwrap_or_default() {
            self.element(text_box, Look::default());
        }
        self.listing = outer_listing;
    }

    /// Only an item's first paragraph has its number.
    fn next_label(&mut self, paragraph: Node<'a, 'i>) -> Option<String> {
        let own_style = self.styles.list_of(paragraph);
        if let Some(listing) = self.listing {
            let item = paragraph.parent().filter(|&item| matches!(name(item), "list-item" | "numbered-paragraph"))?;
            item.children()
                .find(|&first| matches!(name(first), "p" | "h" | "list"))
                .filter(|&first| first == paragraph)?;
            let style = attribute(item, "style-override").or(listing.style).or(own_style)?;
            let counts = &mut self.lists.counts[listing.counts];
            return counts.next_label(self.styles, *self.styles.lists.get(style)?, listing.level, start_value(item));
        }
        // An empty name of a list style takes a heading out of the outline.
        if name(paragraph) != "h" || own_style == Some("") || attribute(paragraph, "is-list-header") == Some("true") {
            return None;
        }
        let level = count(paragraph, "outline-level").min(LEVELS) - 1;
        let restarts = attribute(paragraph, "restart-numbering") == Some("true");
        let new_start = restarts.then(|| start_value(paragraph).unwrap_or(1));
        self.headings.next_label(self.styles, self.styles.outline?, level, new_start)
    }

    fn list(&mut self, node: Node<'a, 'i>) {
        let style = attribute(node, "style-name");
        let listing = match self.listing {
            Some(outer) => Listing { level: (outer.level + 1).min(LEVELS - 1), style: style.or(outer.style), ..outer },
            None => Listing { counts: self.lists.start(node), level: count(node, "level").min(LEVELS) - 1, style },
        };
        let outer = self.listing.replace(listing);
        self.children(node, Look::default());
        self.listing = outer;
    }

    fn row(&mut self, node: Node<'a, 'i>) {
        let outer_column = std::mem::take(&mut self.column);
        self.blocks.row();
        self.children(node, Look::default());
        self.blocks.row();
        self.column = outer_column;
    }

    /// A merged cell is followed by covered ones, which keep the columns.
    fn cell(&mut self, node: Node<'a, 'i>) {
        let holds_cells = node.descendants().skip(1).any(|inner| name(inner) == "table-cell");
        let repeats = if holds_cells { 1 } else { count(node, "number-columns-repeated") };
        for _ in 0..repeats {
            self.blocks.cell(self.column);
            self.column += 1;
            if name(node) == "table-cell" {
                self.children(node, Look::default());
            }
        }
    }
}
