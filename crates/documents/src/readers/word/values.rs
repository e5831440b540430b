//! Word's properties, each an element with its value in `val`.

use roxmltree::Node;

use crate::readers::package::{attribute, child};

pub fn value<'a>(node: Node<'a, '_>, path: &[&str]) -> Option<&'a str> {
    attribute(child(node, path)?, "val")
}

pub fn number<T: std::str::FromStr>(node: Node, path: &[&str]) -> Option<T> {
    value(node, path)?.trim().parse().ok()
}

/// A flag with no value is on.
pub fn flag(node: Node, path: &[&str]) -> Option<bool> {
    child(node, path).map(|flag| is_on(attribute(flag, "val").unwrap_or("1")))
}

pub fn is_on(value: &str) -> bool {
    !matches!(value, "0" | "false" | "off")
}
