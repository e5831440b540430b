//! What a form's field holds, by its own entries and those that it inherits.

use std::collections::HashMap;

use hayro_font::hayro_syntax::object::{Array, Dict, Name, Object};

use super::objects::{has_name, text};

const PASSWORD: u32 = 1 << 13;
const PUSH_BUTTON: u32 = 1 << 16;
/// Each letter has a box of its own.
const COMB: u32 = 1 << 24;
/// In a damaged file a field is its own parent.
const MAX_ANCESTORS: usize = 32;

pub const TICKED: &str = "☒";
pub const UNTICKED: &str = "☐";

pub enum Content {
    Nothing,
    /// What its appearance shows, or this value if that is nothing.
    Appearance(String),
    Value(String),
    Tick(bool),
}

fn inherited<'a>(widget: &Dict<'a>, key: &str) -> Option<Object<'a>> {
    let ancestors = std::iter::successors(Some(widget.clone()), |field| field.get::<Dict>("Parent"));
    ancestors.take(MAX_ANCESTORS).find_map(|field| field.get::<Object>(key))
}

/// With `is_redrawn`, the form asks a viewer to draw its fields from their values.
pub fn content(widget: &Dict, is_redrawn: bool) -> Content {
    let flags = inherited(widget, "Ff").and_then(Object::into_i32).unwrap_or(0).cast_unsigned();
    let value = inherited(widget, "V");
    let typed = value.as_ref().and_then(text);
    match (inherited(widget, "FT").and_then(Object::into_name).as_ref().map(Name::as_str), typed) {
        (Some("Btn"), _) if flags & PUSH_BUTTON != 0 => Content::Appearance(String::new()),
        (Some("Btn"), chosen) => Content::Tick(is_ticked(widget, chosen, is_redrawn)),
        // A list draws the options that were not chosen too.
        (Some("Ch"), _) => Content::Value(chosen_options(widget, value).join("; ")),
        (Some("Tx"), _) if flags & PASSWORD != 0 => Content::Nothing,
        (Some("Tx"), Some(typed)) if is_redrawn || flags & COMB != 0 => Content::Value(typed),
        (_, typed) => Content::Appearance(typed.unwrap_or_default()),
    }
}

/// The buttons of a group share a value, which names a state that only the chosen one has.
fn is_ticked(widget: &Dict, chosen: Option<String>, is_redrawn: bool) -> bool {
    let states = widget.get::<Dict>("AP").and_then(|appearances| appearances.get::<Dict>("N"));
    let is_shown_ticked = widget.contains_key("AS") && !has_name(widget, "AS", "Off");
    let Some(chosen) = chosen.filter(|_| is_redrawn || !widget.contains_key("AS")) else { return is_shown_ticked };
    match states {
        _ if chosen == "Off" || chosen.is_empty() => false,
        Some(states) => states.contains_key(&chosen) || is_shown_ticked,
        None => is_shown_ticked || widget.contains_key("T"),
    }
}

/// As they are shown, which need not be how they are stored.
fn chosen_options(widget: &Dict, value: Option<Object>) -> Vec<String> {
    let options = inherited(widget, "Opt").and_then(Object::into_array).unwrap_or_default();
    let texts = |array: Array| array.iter::<Object>().filter_map(|item| text(&item)).collect::<Vec<_>>();
    // An option is one text, or a pair of what is stored and what is shown.
    let spellings = |option: Object| match option {
        Object::Array(pair) => texts(pair),
        single => text(&single).into_iter().collect(),
    };
    let options: Vec<Vec<String>> = options.iter::<Object>().map(spellings).collect();
    let Some(value) = value else {
        let positions = inherited(widget, "I").and_then(Object::into_array).unwrap_or_default();
        return positions.iter::<u32>().filter_map(|at| options.get(at as usize)?.last().cloned()).collect();
    };
    let shown: HashMap<_, _> = options.iter().rev().filter_map(|option| option.first().zip(option.last())).collect();
    spellings(value).iter().map(|stored| shown.get(stored).copied().unwrap_or(stored).clone()).collect()
}
