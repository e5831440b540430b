//! The parts of an equation that are more than their text.

use roxmltree::Node;

use super::Writer;
use crate::readers::blocks::Gap;
use crate::readers::formulas::{fraction, root};
use crate::readers::package::{child, children, name};
use crate::readers::scripts::Position;
use crate::readers::word::styles::Look;
use crate::readers::word::values::value;

impl<'a, 'i> Writer<'_, '_, 'a, 'i> {
    fn text_of(&mut self, node: Option<Node<'a, 'i>>) -> String {
        let Some(mut blocks) = node.map(|node| Writer::blocks_of(node, self.context)) else { return String::new() };
        self.blocks.bare.add(&blocks.bare.take());
        blocks.finish()
    }

    pub(super) fn formula(&mut self, node: Node<'a, 'i>) {
        let sign = |path: &[&str], usual| value(node, path).unwrap_or(usual);
        let mut part = |name| self.text_of(child(node, &[name]));
        let (position, text) = match name(node) {
            "f" if child(node, &["num"]).is_some() => {
                let fraction = fraction(&part("num"), &part("den"));
                return self.blocks.stored(&fraction);
            }
            "rad" => (Position::Level, root(&part("deg"), &part("e"))),
            "sup" => (Position::Raised, self.text_of(Some(node))),
            "sub" | "lim" => (Position::Lowered, self.text_of(Some(node))),
            "d" => {
                let inside: Vec<String> = children(node, "e").map(|part| self.text_of(Some(part))).collect();
                let inside = inside.join(sign(&["dPr", "sepChr"], "|"));
                (Position::Level, [sign(&["dPr", "begChr"], "("), &inside, sign(&["dPr", "endChr"], ")")].concat())
            }
            "nary" => {
                self.blocks.stored(sign(&["naryPr", "chr"], "∫"));
                return self.children(node, Look::default());
            }
            _ => {
                if node.parent().is_some_and(|parent| matches!(name(parent), "mr" | "eqArr" | "func" | "nary")) {
                    self.blocks.gap(Gap::Space);
                }
                return self.children(node, Look::default());
            }
        };
        self.blocks.set_position(position);
        self.blocks.supplied(&text);
    }
}
