//! What OpenDocument's styles say of a text, as far as that changes it.

use std::collections::HashMap;

use roxmltree::Node;

use crate::readers::package::{attribute, child, name};
use crate::readers::scripts::Position;

/// Styles can be based on each other in a circle.
const MAX_ANCESTORS: usize = 32;

#[derive(Clone, Copy, Default)]
pub struct Look<'a> {
    pub is_hidden: bool,
    pub position: Position,
    pub font: &'a str,
}

#[derive(Default)]
pub struct Styles<'a, 'i> {
    /// By family and name.
    styles: HashMap<(&'a str, &'a str), Node<'a, 'i>>,
    /// The family that each declared font has.
    fonts: HashMap<&'a str, &'a str>,
    pub lists: HashMap<&'a str, Node<'a, 'i>>,
    /// The list style of headings.
    pub outline: Option<Node<'a, 'i>>,
}

/// As in `super 58%` or `-33% 58%`. A smaller shift only aligns fonts.
fn position_of(value: &str) -> Position {
    let shift = value.split(' ').next().unwrap_or_default();
    match (shift, shift.trim_end_matches('%').parse().unwrap_or(0.0)) {
        ("super", _) | (_, 20.0..) => Position::Raised,
        ("sub", _) | (_, ..=-8.0) => Position::Lowered,
        _ => Position::Level,
    }
}

impl<'a, 'i> Styles<'a, 'i> {
    /// A later part's style takes the place of an earlier one of its name.
    pub fn of(parts: impl Iterator<Item = Node<'a, 'i>>) -> Self {
        let mut all = Self::default();
        for node in parts.flat_map(|part| part.children()).flat_map(|group| group.children()) {
            let own_name = attribute(node, "name").unwrap_or_default();
            match name(node) {
                "style" => _ = all.styles.insert((attribute(node, "family").unwrap_or_default(), own_name), node),
                "font-face" => _ = all.fonts.insert(own_name, attribute(node, "font-family").unwrap_or(own_name)),
                "list-style" => _ = all.lists.insert(own_name, node),
                "outline-style" => all.outline = Some(node),
                _ => {}
            }
        }
        all
    }

    /// The element's style, then those that it is based on.
    fn line(&self, family: &'a str, element: Node<'a, 'i>) -> impl Iterator<Item = Node<'a, 'i>> {
        let named = move |name: Option<&'a str>| self.styles.get(&(family, name?)).copied();
        let parent = move |&style: &Node<'a, 'i>| named(attribute(style, "parent-style-name"));
        std::iter::successors(named(attribute(element, "style-name")), parent).take(MAX_ANCESTORS)
    }

    pub fn list_of(&self, paragraph: Node<'a, 'i>) -> Option<&'a str> {
        self.line("paragraph", paragraph).find_map(|style| attribute(style, "list-style-name"))
    }

    /// The font that a style or a level of a list sets.
    pub fn font_of(&self, owner: Node<'a, 'i>) -> Option<&'a str> {
        let properties = child(owner, &["text-properties"])?;
        let declared = attribute(properties, "font-name").map(|name| self.fonts.get(name).copied().unwrap_or(name));
        declared.or_else(|| attribute(properties, "font-family"))
    }

    pub fn look_of(&self, family: &'a str, element: Node<'a, 'i>, outer: Look<'a>) -> Look<'a> {
        let property =
            |name| self.line(family, element).find_map(|style| attribute(child(style, &["text-properties"])?, name));
        Look {
            is_hidden: property("display").map_or(outer.is_hidden, |display| display == "none"),
            position: property("text-position").map_or(outer.position, position_of),
            font: self.line(family, element).find_map(|style| self.font_of(style)).unwrap_or(outer.font),
        }
    }
}
