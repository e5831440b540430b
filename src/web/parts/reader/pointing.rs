//! Which of a reader's characters the pointer is on.

use js_sys::{Function, Reflect};
use leptos::prelude::document;
use wasm_bindgen::JsCast;
use web_sys::{Element, MouseEvent};

use super::selection::{Point, chars_under, text_in};
use hare_core::corpus::offsets::{CharRange, Utf16Range};

/// The standard's method and the keys of its result, and then Safari's.
const CARET_METHODS: [[&str; 3]; 2] =
    [["caretPositionFromPoint", "offsetNode", "offset"], ["caretRangeFromPoint", "startContainer", "startOffset"]];

/// The gap between two characters that lies nearest.
fn caret_at(event: &MouseEvent) -> Option<Point> {
    CARET_METHODS.iter().find_map(|&[method, node, offset]| {
        let method: Function = Reflect::get(&document(), &method.into()).ok()?.dyn_into().ok()?;
        let found = method.call2(&document(), &event.client_x().into(), &event.client_y().into()).ok()?;
        let part = |key: &str| Reflect::get(&found, &key.into()).ok();
        Some(Point { node: part(node)?.dyn_into().ok()?, offset: part(offset)?.as_f64()? as u32 })
    })
}

fn is_under(event: &MouseEvent, frame: &Element, unit: u32) -> Option<bool> {
    let Point { node, offset } = Point::at(frame, unit);
    let range = document().create_range().ok()?;
    range.set_start(&node, offset).ok()?;
    range.set_end(&node, offset + 1).ok()?;
    let area = range.get_bounding_client_rect();
    // The pointer's place is rounded down to whole pixels.
    let x = f64::from(event.client_x()) + 0.5;
    Some((area.left()..=area.right()).contains(&x) && (area.top()..=area.bottom()).contains(&event.client_y().into()))
}

/// `None` beside the text.
pub fn character_at(frame: &Element, event: &MouseEvent) -> Option<CharRange> {
    let caret = caret_at(event).filter(|caret| caret.is_in(frame))?.units_into(frame);
    let unit = [caret, caret.saturating_sub(1)].into_iter().find(|&unit| is_under(event, frame, unit) == Some(true))?;
    Some(chars_under(&text_in(frame), Utf16Range { start: unit, end: unit + 1 }))
}
