//! The text that is selected in a reader. It is counted from the characters on the page, whatever their markup.

use leptos::html::Div;
use leptos::prelude::*;
use web_sys::{Element, Node, Selection};

use hare_core::corpus::offsets::{CharRange, Utf16Range};

/// The attribute of a frame that holds only a part of the text, which says where that starts.
pub const TEXT_START: &str = "data-start";

/// One end of a selection. Its offset counts UTF-16 units in a text node, and children in any other.
pub(super) struct Point {
    pub node: Node,
    pub offset: u32,
}

struct Ends {
    /// Where the selection was begun.
    anchor: Point,
    focus: Point,
}

fn selection() -> Option<Selection> {
    window().get_selection().ok()?
}

fn ends() -> Option<Ends> {
    let selection = selection()?;
    Some(Ends {
        anchor: Point { node: selection.anchor_node()?, offset: selection.anchor_offset() },
        focus: Point { node: selection.focus_node()?, offset: selection.focus_offset() },
    })
}

fn is_text(node: &Node) -> bool {
    node.node_type() == Node::TEXT_NODE
}

pub(super) fn text_in(node: &Node) -> String {
    if node.node_type() == Node::COMMENT_NODE { String::new() } else { node.text_content().unwrap_or_default() }
}

/// In UTF-16 units.
fn length_of(node: &Node) -> u32 {
    text_in(node).encode_utf16().count() as u32
}

/// The length of a node and of all its earlier siblings.
fn length_through(mut node: Option<Node>) -> u32 {
    let mut length = 0;
    while let Some(own) = node {
        length += length_of(&own);
        node = own.previous_sibling();
    }
    length
}

impl Point {
    pub fn is_in(&self, root: &Node) -> bool {
        root.contains(Some(&self.node))
    }

    fn child_before(&self) -> Option<Node> {
        self.node.child_nodes().get(self.offset.checked_sub(1)?)
    }

    /// For a point outside `root`.
    fn is_after(&self, root: &Node) -> bool {
        let follows = |node: &Node| root.compare_document_position(node) & Node::DOCUMENT_POSITION_FOLLOWING != 0;
        if self.node.contains(Some(root)) {
            self.child_before().is_some_and(|child| child.contains(Some(root)) || follows(&child))
        } else {
            follows(&self.node)
        }
    }

    /// How many UTF-16 units of the text of `root` lie before this point.
    pub fn units_into(&self, root: &Node) -> u32 {
        if !self.is_in(root) {
            return if self.is_after(root) { length_of(root) } else { 0 };
        }
        let mut units = if is_text(&self.node) { self.offset } else { length_through(self.child_before()) };
        let mut node = self.node.clone();
        while node != *root {
            units += length_through(node.previous_sibling());
            let Some(parent) = node.parent_node() else { break };
            node = parent;
        }
        units
    }

    /// The point that has this many UTF-16 units of the text of `root` before it.
    pub fn at(root: &Node, mut units: u32) -> Self {
        let mut child = root.first_child();
        while let Some(node) = child {
            let length = length_of(&node);
            if units < length {
                return if is_text(&node) { Self { node, offset: units } } else { Self::at(&node, units) };
            }
            units -= length;
            child = node.next_sibling();
        }
        Self { node: root.clone(), offset: root.child_nodes().length() }
    }
}

/// The characters that a range touches.
pub(super) fn chars_under(text: &str, units: Utf16Range) -> CharRange {
    let mut chars = CharRange::default();
    let mut reached = 0;
    for character in text.chars() {
        if reached >= units.end {
            break;
        }
        reached += character.len_utf16() as u32;
        chars.end += 1;
        if reached <= units.start {
            chars.start += 1;
        }
    }
    chars
}

/// What is selected of the text of the reader in `frame`, if any of it is.
pub fn selected_range(frame: NodeRef<Div>) -> Option<CharRange> {
    let frame = frame.try_get_untracked()??;
    let ends = ends()?;
    let anchor = ends.anchor.units_into(&frame);
    let focus = ends.focus.units_into(&frame);
    let units = Utf16Range { start: anchor.min(focus), end: anchor.max(focus) };
    let chars = (anchor != focus).then(|| chars_under(&text_in(&frame), units))?;
    let start = frame.get_attribute(TEXT_START).and_then(|start| start.parse().ok()).unwrap_or(0);
    Some(CharRange::new(start + chars.start, start + chars.end))
}

/// Whether a selection starts or ends in the reader in `frame`. Unlike its range, that takes no pass over the text.
pub fn has_selection(frame: NodeRef<Div>) -> bool {
    let is_held = |frame: web_sys::HtmlDivElement| holds_an_end(&frame);
    selection().is_some_and(|own| !own.is_collapsed()) && frame.try_get_untracked().flatten().is_some_and(is_held)
}

pub fn clear_selection() {
    if let Some(selection) = selection() {
        let _ = selection.remove_all_ranges();
    }
}

pub fn select_all_of(element: &Element) {
    if let Some(selection) = selection() {
        let _ = selection.select_all_children(element);
    }
}

/// Even a caret counts, since a shift-click selects from there.
pub fn holds_an_end(block: &Element) -> bool {
    ends().is_some_and(|ends| ends.anchor.is_in(block) || ends.focus.is_in(block))
}

pub fn clear_in(block: &Element) {
    if holds_an_end(block) {
        clear_selection();
    }
}

/// Gives a block other markup for the same text, and puts back any end of the selection that lay in it.
pub fn redraw(block: &Element, html: &str) {
    let Some(Ends { anchor, focus }) = ends() else { return block.set_inner_html(html) };
    let place = |point: &Point| point.is_in(block).then(|| point.units_into(block));
    let anchor_place = place(&anchor);
    let focus_place = place(&focus);
    block.set_inner_html(html);
    if anchor_place.is_none() && focus_place.is_none() {
        return;
    }
    let anchor = anchor_place.map_or(anchor, |units| Point::at(block, units));
    let focus = focus_place.map_or(focus, |units| Point::at(block, units));
    if let Some(selection) = selection() {
        let _ = selection.set_base_and_extent(&anchor.node, anchor.offset, &focus.node, focus.offset);
    }
}
