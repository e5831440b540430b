//! Selecting on a page, by whole words. The selected text is put in the frame, unseen, and selected there. So it can be
//! copied, and is read and cleared as a reader's selection is.

use leptos::html::Span;
use leptos::prelude::*;
use web_sys::{KeyboardEvent, MouseEvent};

use super::viewer::Viewer;
use crate::web::browser::focus_in_place;
use crate::web::parts::reader::{TEXT_START, clear_selection, select_all_of, selected_range, token_at};
use hare_core::corpus::offsets::{CharRange, char_count};
use hare_documents::word_boxes::nearest;

/// A pointer that has moved further, in pixels, is selecting and not clicking.
const CLICK_SLACK: i32 = 4;

#[derive(Clone, Copy)]
pub struct Pointer {
    viewer: Viewer,
    pub selected_text: NodeRef<Span>,
    /// The word at which the selection was begun.
    anchor: StoredValue<Option<CharRange>>,
    /// Where the pointer went down, while it is down.
    pressed_at: StoredValue<Option<(i32, i32)>>,
}

impl Pointer {
    pub fn new(viewer: Viewer) -> Self {
        let pointer = Self {
            viewer,
            selected_text: NodeRef::new(),
            anchor: StoredValue::default(),
            pressed_at: StoredValue::default(),
        };
        let follow = gloo::events::EventListener::new(&document(), "selectionchange", move |_| {
            if selected_range(viewer.subject.frame).is_none() {
                viewer.selection.try_set(None);
            }
        });
        StoredValue::new_local(follow);
        let listeners = [
            window_event_listener(leptos::ev::mousemove, move |event| pointer.drag(&event)),
            window_event_listener(leptos::ev::mouseup, move |_| _ = pointer.pressed_at.try_set_value(None)),
        ];
        on_cleanup(move || listeners.into_iter().for_each(WindowListenerHandle::remove));
        // The frame's element may go on to hold another document, or the whole text.
        on_cleanup(move || {
            if let Some(frame) = viewer.subject.frame.try_get_untracked().flatten()
                && frame.has_attribute(TEXT_START)
            {
                let _ = frame.remove_attribute(TEXT_START);
                clear_selection();
            }
        });
        pointer
    }

    fn word_at(self, event: &MouseEvent) -> Option<CharRange> {
        let Viewer { subject, layout, words, .. } = self.viewer;
        let origin = subject.frame.get_untracked()?.first_element_child()?.get_bounding_client_rect();
        let (x, y) = (f64::from(event.client_x()) - origin.left(), f64::from(event.client_y()) - origin.top());
        let layout = layout.get_untracked()?;
        let page = layout.page_at(y);
        let own = layout.page(page);
        let point = [x - own.left, y - own.top].map(|pixels| (pixels / layout.scale) as f32);
        nearest(words.read_untracked().get(&page)?, point)
    }

    fn select(self, range: CharRange) -> Option<()> {
        let holder = self.selected_text.get_untracked()?;
        holder.set_text_content(Some(self.viewer.text.read_value().slice(range)));
        self.viewer.subject.frame.get_untracked()?.set_attribute(TEXT_START, &range.start.to_string()).ok()?;
        select_all_of(&holder);
        self.viewer.selection.set(Some(range));
        Some(())
    }

    fn extend_to(self, word: CharRange) {
        let anchor = self.anchor.get_value().unwrap_or(word);
        let range = CharRange::new(anchor.start.min(word.start), anchor.end.max(word.end));
        if self.viewer.selection.get_untracked() != Some(range) {
            self.select(range);
        }
    }

    pub fn press(self, event: &MouseEvent) {
        let Some(frame) = self.viewer.subject.frame.get_untracked().filter(|_| event.button() == 0) else { return };
        event.prevent_default();
        focus_in_place(&frame);
        let word = self.word_at(event);
        self.pressed_at.set_value(Some((event.client_x(), event.client_y())));
        if !event.shift_key() {
            clear_selection();
            self.viewer.selection.set(None);
            self.anchor.set_value(word);
        }
        match word {
            Some(word) if event.shift_key() || event.detail() > 1 => self.extend_to(word),
            Some(word) => self.viewer.subject.cursor.set(Some(word.start)),
            None => {}
        }
    }

    fn drag(self, event: &MouseEvent) {
        let Some((x, y)) = self.pressed_at.try_get_value().flatten() else { return };
        let has_moved = (event.client_x() - x).abs().max((event.client_y() - y).abs()) > CLICK_SLACK;
        if has_moved && let Some(word) = self.word_at(event) {
            self.extend_to(word);
        }
    }

    pub fn take_key(self, event: &KeyboardEvent) {
        let subject = self.viewer.subject;
        let Some(appearance) = subject.appearance.get_untracked().filter(|_| !event.alt_key()) else { return };
        let tokens = &appearance.tokens;
        let start = subject.cursor.get_untracked().or(subject.focus.get_untracked().map(|focus| focus.start));
        let at = token_at(tokens, start.unwrap_or(0)).unwrap_or(0);
        let step = usize::from(subject.cursor.get_untracked().is_some());
        let next = match event.key().as_str() {
            "a" if event.ctrl_key() || event.meta_key() => {
                let length = char_count(self.viewer.text.read_value().open.text());
                self.select(CharRange::new(0, length));
                return event.prevent_default();
            }
            _ if event.meta_key() => return,
            "ArrowRight" => at + step,
            "ArrowLeft" => at.saturating_sub(step),
            _ => return,
        };
        event.prevent_default();
        let Some(&token) = tokens.get(next) else { return };
        if event.shift_key() {
            if self.viewer.selection.get_untracked().is_none() {
                self.anchor.set_value(Some(tokens[at]));
            }
            self.extend_to(token);
        }
        subject.cursor.set(Some(token.start));
    }
}
