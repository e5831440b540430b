//! A MathML formula on one line.

use super::tree::Node;
use crate::readers::formulas::{fraction, root};
use crate::readers::scripts::{Position, placed};

const MAX_DEPTH: usize = 32;

pub fn formula(math: Node) -> String {
    part(math, 0)
}

fn part(node: Node, depth: usize) -> String {
    if depth == MAX_DEPTH || node.elements().next().is_none() && !node.name().starts_with("annotation") {
        // Invisible operators stand for a product or a function's application.
        return node.all_text().trim().replace(['\u{2061}', '\u{2062}', '\u{2063}', '\u{2064}'], "");
    }
    let parts: Vec<String> = node.elements().map(|child| part(child, depth + 1)).collect();
    let with = |base: &str, position, script: &str| format!("{base}{}", placed(base, position, script));
    match (node.name(), parts.as_slice()) {
        ("annotation" | "annotation-xml" | "mphantom", _) => String::new(),
        ("mfrac", [numerator, denominator]) => fraction(numerator, denominator),
        ("msup" | "mover", [base, script]) => with(base, Position::Raised, script),
        ("msub" | "munder", [base, script]) => with(base, Position::Lowered, script),
        ("msubsup" | "munderover", [base, low, high]) => {
            with(&with(base, Position::Lowered, low), Position::Raised, high)
        }
        ("msqrt", _) => root("", &joined(&parts)),
        ("mroot", [radicand, degree]) => root(degree, radicand),
        ("mfenced", _) => format!("({})", parts.join(", ")),
        ("mtr", _) => parts.join(" "),
        ("mtable", _) => parts.join("; "),
        _ => joined(&parts),
    }
}

/// Two numbers stay two, as in `1 1/2`.
fn joined(parts: &[String]) -> String {
    let is_digit = |character: char| character.is_ascii_digit();
    let mut text = String::new();
    for part in parts {
        text.extend([if text.ends_with(is_digit) && part.starts_with(is_digit) { " " } else { "" }, part]);
    }
    text
}
