//! Where a reader is scrolled to. Its frame's children are its blocks.

use std::ops::Range;

use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{HtmlDivElement, HtmlElement};

use crate::web::browser::on_resize;
use crate::web::parts::scroll::Scroller;
use hare_core::corpus::offsets::CharRange;

/// Blocks out of sight have guessed heights, which the browser corrects over the frames after a jump.
const FRAMES_TO_SETTLE: usize = 4;
/// How far down the frame a passage starts, unless that would put the sentence that answers further down than the next.
const PASSAGE_DEPTH: f64 = 0.2;
const DEEPEST_SENTENCE: f64 = 0.7;
/// A whole document is read from its title, unless that sentence is further down than this.
const SCREENS_OF_AN_ABSTRACT: f64 = 2.0;

fn block(frame: &HtmlDivElement, index: usize) -> Option<HtmlElement> {
    frame.children().item(index as u32).map(JsCast::unchecked_into)
}

/// How many blocks start at or above `y`.
fn blocks_above(frame: &HtmlDivElement, y: i32) -> usize {
    let indices: Vec<usize> = (0..frame.child_element_count() as usize).collect();
    indices.partition_point(|&index| block(frame, index).is_some_and(|block| block.offset_top() <= y))
}

/// The blocks within half a screen of what is in sight.
pub fn near_blocks(frame: &HtmlDivElement) -> Range<usize> {
    let top = frame.scroll_top();
    let height = frame.client_height();
    blocks_above(frame, top - height / 2).saturating_sub(1)..blocks_above(frame, top + height + height / 2)
}

/// What is in sight, in shares of the whole height.
#[derive(Clone, Copy, PartialEq)]
pub struct Viewport {
    pub top: f64,
    pub height: f64,
}

impl Viewport {
    pub const WHOLE: Self = Self { top: 0.0, height: 1.0 };

    pub fn of(frame: &HtmlDivElement) -> Self {
        let whole = f64::from(frame.scroll_height().max(1));
        Self { top: f64::from(frame.scroll_top()) / whole, height: f64::from(frame.client_height()) / whole }
    }
}

/// Its places are offsets in the text, so they hold on a screen of any width. `blocks` gives each block's range.
pub fn by_offset(frame: NodeRef<Div>, blocks: Memo<Vec<CharRange>>) -> Scroller {
    let place = move |()| {
        let frame = frame.try_get_untracked()??;
        let index = blocks_above(&frame, frame.scroll_top()).saturating_sub(1);
        let range = *blocks.try_get_untracked()?.get(index)?;
        let element = block(&frame, index)?;
        let share = f64::from(frame.scroll_top() - element.offset_top()) / f64::from(element.offset_height().max(1));
        Some(range.start + (share * f64::from(range.len())).round() as u32)
    };
    let go_to = move |offset: u32| {
        let frame = frame.try_get_untracked()??;
        let blocks = blocks.try_get_untracked()?;
        let index = blocks.iter().position(|range| offset < range.end)?;
        let element = block(&frame, index)?;
        let share = f64::from(offset - blocks[index].start) / f64::from(blocks[index].len());
        let top = element.offset_top() + (share * f64::from(element.offset_height())).round() as i32;
        frame.set_scroll_top(if offset == 0 { 0 } else { top });
        Some(())
    };
    let go_to = Callback::new(move |offset| go_to(offset).is_some());
    // It outlasts the scrolling to the cursor, which the reader may have left behind.
    Scroller { place: Callback::new(place), go_to, start: None, frames_to_settle: 2 * FRAMES_TO_SETTLE }
}

/// Fires when the text flows anew, as when a tablet is turned.
pub fn on_new_width(frame: NodeRef<Div>) -> Trigger {
    let (trigger, known) = (Trigger::new(), StoredValue::new(0));
    on_resize(frame, move || {
        let Some(width) = frame.try_get_untracked().flatten().map(|frame| frame.offset_width()) else { return };
        let before = std::mem::replace(&mut *known.write_value(), width);
        if before != 0 && before != width {
            trigger.notify();
        }
    });
    trigger
}

/// Scrolls the cursor into sight, if it is not.
pub fn reveal_cursor(frame: NodeRef<Div>) {
    keep_revealing(frame, scroll_to_cursor, FRAMES_TO_SETTLE);
}

/// Puts the passage in focus near the top, under a few lines of what comes before it.
pub fn reveal_focus(frame: NodeRef<Div>) {
    keep_revealing(frame, scroll_to_focus, FRAMES_TO_SETTLE);
}

fn scroll_to_focus(frame: &HtmlDivElement) {
    let outer = frame.get_bounding_client_rect();
    let screens_down = |selector: &str| {
        let first = frame.query_selector(selector).ok()??;
        Some((first.get_bounding_client_rect().top() - outer.top()) / outer.height())
    };
    let sentence = screens_down(".key-sentence");
    let screens = match screens_down(".focus") {
        Some(passage) => (passage - PASSAGE_DEPTH).max(sentence.unwrap_or(passage) - DEEPEST_SENTENCE),
        None => sentence.filter(|&own| own > SCREENS_OF_AN_ABSTRACT).map_or(0.0, |own| own - PASSAGE_DEPTH),
    };
    frame.set_scroll_top(frame.scroll_top() + (screens * outer.height()) as i32);
}

fn keep_revealing(frame: NodeRef<Div>, scroll: fn(&HtmlDivElement), frames_left: usize) {
    request_animation_frame(move || {
        let Some(element) = frame.try_get_untracked().flatten() else { return };
        scroll(&element);
        if frames_left > 1 {
            keep_revealing(frame, scroll, frames_left - 1);
        }
    });
}

fn scroll_to_cursor(frame: &HtmlDivElement) {
    let Ok(Some(cursor)) = frame.query_selector(".cursor") else { return };
    let inner = cursor.get_bounding_client_rect();
    let outer = frame.get_bounding_client_rect();
    if inner.top() < outer.top() || inner.bottom() > outer.bottom() {
        frame.set_scroll_top(frame.scroll_top() + (inner.top() - outer.top() - outer.height() / 3.0) as i32);
    }
}

/// Puts `follower` as far through the same block as `leader` is.
fn align(leader: &HtmlDivElement, follower: &HtmlDivElement) {
    let top = leader.scroll_top();
    let index = blocks_above(leader, top).saturating_sub(1);
    let (Some(from), Some(to)) = (block(leader, index), block(follower, index)) else { return };
    let share = f64::from(top - from.offset_top()) / f64::from(from.offset_height().max(1));
    follower.set_scroll_top(to.offset_top() + (share * f64::from(to.offset_height())).round() as i32);
}

/// Keeps two readers of one document at the same place in it, though their blocks may differ in height.
pub fn link_scrolling(frames: [NodeRef<Div>; 2]) {
    // Where each frame was last put. Its own scroll event for that must not move the other back.
    let put_at = StoredValue::new([None; 2]);
    let follow = move |side: usize| {
        let other = 1 - side;
        let Some(leader) = frames[side].try_get_untracked().flatten() else { return };
        let Some(follower) = frames[other].try_get_untracked().flatten() else { return };
        let was_put_here = put_at.write_value()[side].take() == Some(leader.scroll_top());
        if !was_put_here {
            align(&leader, &follower);
            put_at.write_value()[other] = Some(follower.scroll_top());
        }
    };
    for (side, frame) in frames.into_iter().enumerate() {
        // The effect holds the listener for as long as the readers are shown.
        Effect::new(move |_| {
            frame.get().map(|frame| gloo::events::EventListener::new(&frame, "scroll", move |_| follow(side)))
        });
    }
}
