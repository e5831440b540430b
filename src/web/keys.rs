//! Single-key shortcuts.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, KeyboardEvent};

/// A closed menu would take a letter as a choice, and a number field has no use for one, so letters are shortcuts there.
fn is_for_a_field(event: &KeyboardEvent) -> bool {
    let Some(target) = event.target().and_then(|target| target.dyn_into::<Element>().ok()) else { return false };
    let is = |selector: &str| target.matches(selector) == Ok(true);
    let key = event.key();
    let is_letter = key.len() == 1 && key.starts_with(|key: char| key.is_ascii_alphabetic());
    if is("select, input[type=number]") {
        // A browser that does not know `:open` fails to match it.
        return !is_letter || is(":open");
    }
    is("textarea, input:not([type=range], [type=checkbox], [type=radio], [type=file], [type=color])")
}

/// AltGr, which many keyboards need for brackets, reports both Ctrl and Alt.
fn is_for_the_browser(event: &KeyboardEvent) -> bool {
    event.meta_key() || event.ctrl_key() != event.alt_key()
}

/// Calls `on_key` with the keys that are not meant for a field or for the browser, while the caller is shown. It
/// returns whether it used the key. Holding down one of the keys in `once` counts as a single press.
pub fn shortcuts(once: &'static [&'static str], on_key: impl Fn(&str) -> bool + 'static) {
    listen(once, Box::new(on_key));
}

/// Not generic, so that it is compiled once.
fn listen(once: &'static [&'static str], on_key: Box<dyn Fn(&str) -> bool>) {
    let listener = window_event_listener(leptos::ev::keydown, move |event| {
        if is_for_a_field(&event) || is_for_the_browser(&event) {
            return;
        }
        let key = event.key();
        let is_held = event.repeat() && once.contains(&key.as_str());
        if is_held || on_key(&key) {
            event.prevent_default();
        }
    });
    on_cleanup(move || listener.remove());
}
