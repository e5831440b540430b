//! Keeps many texts of one value up to date in the page, with one effect. An effect for each takes longer than the
//! changes themselves.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

#[derive(Clone, Copy)]
enum Kind {
    Text,
    Attribute(&'static str),
    Style(&'static str),
}

/// Where one text of a `T` is shown: in the first element that the selector finds.
pub struct Slot<T> {
    selector: &'static str,
    kind: Kind,
    part: fn(&T) -> &str,
}

impl<T> Slot<T> {
    pub const fn text(selector: &'static str, part: fn(&T) -> &str) -> Self {
        Self { selector, kind: Kind::Text, part }
    }

    pub const fn attribute(selector: &'static str, name: &'static str, part: fn(&T) -> &str) -> Self {
        Self { selector, kind: Kind::Attribute(name), part }
    }

    pub const fn style(selector: &'static str, property: &'static str, part: fn(&T) -> &str) -> Self {
        Self { selector, kind: Kind::Style(property), part }
    }

    fn fill(&self, element: &Element, before: &str, text: &str) {
        match self.kind {
            // A text node that stays is quicker to lay out than a new one.
            Kind::Text => match element.first_child().filter(|_| !before.is_empty() && !text.is_empty()) {
                Some(node) => node.set_node_value(Some(text)),
                None => element.set_text_content(Some(text)),
            },
            Kind::Attribute(name) => _ = element.set_attribute(name, text),
            Kind::Style(name) => _ = HtmlElement::style(element.unchecked_ref()).set_property(name, text),
        }
    }
}

/// The slots within `frame` start empty, and only those whose text has changed are written.
pub fn keep_filled<T: Default + 'static>(
    frame: impl Fn() -> Option<Element> + 'static,
    slots: Vec<Slot<T>>,
    value: impl Fn() -> T + 'static,
) {
    let mut elements: Vec<Option<Element>> = Vec::new();
    Effect::new(move |shown: Option<T>| {
        let (shown, value) = (shown.unwrap_or_default(), value());
        if elements.is_empty() {
            let Some(frame) = frame() else { return shown };
            elements.extend(slots.iter().map(|slot| frame.query_selector(slot.selector).ok().flatten()));
        }
        for (slot, element) in slots.iter().zip(&elements) {
            let (before, text) = ((slot.part)(&shown), (slot.part)(&value));
            if let Some(element) = element.as_ref().filter(|_| text != before) {
                slot.fill(element, before, text);
            }
        }
        value
    });
}
