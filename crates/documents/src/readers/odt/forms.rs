//! The answers of OpenDocument's forms, which are stored apart from the text.

use std::collections::HashMap;

use roxmltree::Node;

use crate::readers::blocks::tick_box;
use crate::readers::package::{attribute, children, name};

/// By the id of their control.
pub fn answers<'a>(body: Node<'a, '_>) -> HashMap<&'a str, String> {
    let controls = children(body, "forms").flat_map(|forms| forms.descendants());
    controls.filter_map(|control| Some((attribute(control, "id")?, answer(control)?))).collect()
}

/// What was entered, or else the default.
fn current<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    attribute(node, &format!("current-{name}")).or_else(|| attribute(node, name))
}

fn answer(control: Node) -> Option<String> {
    let labelled = |is_ticked| format!("{} {}", tick_box(is_ticked), attribute(control, "label").unwrap_or_default());
    let answer = match name(control) {
        "checkbox" => labelled(current(control, "state") == Some("checked")),
        "radio" => labelled(current(control, "selected") == Some("true")),
        "listbox" => {
            let chosen = |flag| -> Vec<&str> {
                let options = children(control, "option").filter(|&option| attribute(option, flag) == Some("true"));
                options.filter_map(|option| attribute(option, "label")).collect()
            };
            Some(chosen("current-selected"))
                .filter(|labels| !labels.is_empty())
                .unwrap_or_else(|| chosen("selected"))
                .join(", ")
        }
        "fixed-text" | "frame" | "button" => attribute(control, "label")?.to_owned(),
        "password" | "hidden" => return None,
        _ => current(control, "value")?.to_owned(),
    };
    Some(answer.trim().to_owned())
}

/// That of a form field which came from Word.
pub fn marked_answer(mark: Node) -> Option<String> {
    let values = |wanted: &'static str| {
        let parameters = children(mark, "param").filter(move |&parameter| attribute(parameter, "name") == Some(wanted));
        parameters.filter_map(|parameter| attribute(parameter, "value"))
    };
    match attribute(mark, "type")?.rsplit('.').next()? {
        "FORMCHECKBOX" => Some(tick_box(values("Checkbox_Checked").any(|value| value == "true")).to_owned()),
        "FORMDROPDOWN" => {
            let chosen = values("Dropdown_Selected").next().map_or(Ok(0), str::parse).ok()?;
            values("Dropdown_ListEntry").nth(chosen).map(str::to_owned)
        }
        _ => None,
    }
}
