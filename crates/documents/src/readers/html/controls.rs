//! The answers that a form shows.

use super::tree::Node;
use crate::readers::blocks::tick_box;

pub fn input(element: Node) -> String {
    match element.attribute("type").unwrap_or_default().to_ascii_lowercase().as_str() {
        "checkbox" | "radio" => tick_box(element.has("checked")).to_owned(),
        "hidden" | "password" | "file" | "image" | "color" => String::new(),
        _ => element.attribute("value").unwrap_or_default().to_owned(),
    }
}

/// With nothing chosen, a drop-down shows its first option, and a list shows no answer.
pub fn select(element: Node) -> String {
    let options = || element.descendants().filter(|node| node.name() == "option");
    let mut chosen: Vec<Node> = options().filter(|option| option.has("selected")).collect();
    if !element.has("multiple") {
        let is_drop_down = element.number("size").unwrap_or(1) <= 1;
        let first = options().find(|option| is_drop_down && !option.has("disabled"));
        chosen = chosen.pop().or(first).into_iter().collect();
    }
    let label = |option: Node| {
        let text = option.attribute("label").map_or_else(|| option.all_text(), str::to_owned);
        text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
    };
    chosen.into_iter().map(label).collect::<Vec<_>>().join(", ")
}
