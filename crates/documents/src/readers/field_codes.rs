//! Word's fields that store no result, so that only their instruction says what they show. RTF has them too.

use super::formulas::fraction;
use super::scripts::{lowered, raised};
use super::symbols::as_drawn;

pub fn shown_by(instruction: &str) -> Option<String> {
    let (name, rest) = instruction.trim().split_once(char::is_whitespace)?;
    match name.to_ascii_uppercase().as_str() {
        "SYMBOL" => symbol(rest.trim()),
        "EQ" => Some(equation(rest.trim())),
        "MACROBUTTON" | "GOTOBUTTON" => Some(rest.trim().split_once(' ')?.1.to_owned()),
        _ => None,
    }
}

/// As in `109 \f "Symbol" \s 10`.
fn symbol(arguments: &str) -> Option<String> {
    let code = arguments.split([' ', '\\']).next()?;
    let code = code.strip_prefix("0x").map_or_else(|| code.parse(), |digits| u32::from_str_radix(digits, 16)).ok()?;
    let font = arguments.split_once("\\f").and_then(|(_, font)| font.split('\\').next()).unwrap_or_default();
    Some(as_drawn(font, &char::from_u32(code)?.to_string()))
}

/// As in `\f(1,2)` or `10\s\up4(9)`.
fn equation(mut rest: &str) -> String {
    let mut text = String::new();
    while let Some((before, after)) = rest.split_once('\\')
        && let Some((switches, after)) = after.split_once('(')
        && let Some((inside, after)) = after.split_once(')')
    {
        text.push_str(before);
        let switches = switches.to_ascii_lowercase();
        let parts = inside.split_once(';').or_else(|| inside.split_once(','));
        match parts {
            Some((numerator, denominator)) if switches.trim() == "f" => {
                text.extend([if text.is_empty() { "" } else { " " }, &fraction(numerator, denominator)]);
            }
            _ if switches.contains("\\up") => text.push_str(&raised(inside)),
            _ if switches.contains("\\do") => text.push_str(&lowered(inside)),
            _ => text.extend([if switches.trim() == "r" { "√(" } else { "(" }, inside, ")"]),
        }
        rest = after;
    }
    text + rest
}
