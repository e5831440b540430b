//! The answers of Word's forms, where they are stored apart from the text.

use roxmltree::Node;

use super::values::{flag, number, value};
use crate::readers::blocks::tick_box;
use crate::readers::package::{attribute, child, children};

/// That of an old form field, from its `ffData`.
pub fn legacy_answer(data: Node) -> Option<String> {
    if let Some(tick) = child(data, &["checkBox"]) {
        let is_ticked = flag(tick, &["checked"]).or_else(|| flag(tick, &["default"]));
        return Some(tick_box(is_ticked == Some(true)).to_owned());
    }
    let list = child(data, &["ddList"])?;
    let chosen = number(list, &["result"]).or_else(|| number(list, &["default"])).unwrap_or(0);
    attribute(children(list, "listEntry").nth(chosen)?, "val").map(str::to_owned)
}

/// That of a content control whose content is empty.
pub fn stored_answer(control: Node) -> Option<String> {
    let properties = child(control, &["sdtPr"])?;
    if let Some(tick) = child(properties, &["checkbox"]) {
        return Some(tick_box(flag(tick, &["checked"]) == Some(true)).to_owned());
    }
    let list = child(properties, &["dropDownList"]).or_else(|| child(properties, &["comboBox"]))?;
    let chosen = attribute(list, "lastValue")?;
    let item = children(list, "listItem").find(|&item| attribute(item, "value") == Some(chosen));
    Some(item.and_then(|item| attribute(item, "displayText")).unwrap_or(chosen).to_owned())
}

/// It shows a prompt such as "Click here to enter text". Programs that fill one in often leave its flag, but not the
/// prompt's style.
pub fn is_unanswered(control: Node) -> bool {
    let is_prompt = |run: Node| value(run, &["rPr", "rStyle"]).is_some();
    let mut runs = control.descendants().filter(|&node| child(node, &["t"]).is_some());
    let is_stock = |run: Node| child(run, &["t"]).and_then(|text| text.text()).is_some_and(is_stock_prompt);
    flag(control, &["sdtPr", "showingPlcHdr"]) == Some(true) && runs.all(|run| is_prompt(run) || is_stock(run))
}

fn is_stock_prompt(text: &str) -> bool {
    ["Click or tap ", "Click here to ", "Choose an item"].iter().any(|start| text.starts_with(start))
}
