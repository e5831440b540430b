//! A document's text with its highlights and a minimap.
//!
//! All the text is in the page, so the browser can search it, but only the blocks near the viewport are marked up.
//! Words have no elements of their own, which would take most of the layout's time. What is drawn anew keeps its selection.

mod appearance;
mod blocks;
mod markup;
mod minimap;
mod pointing;
mod scrolling;
mod selection;

use std::ops::Range;

use leptos::html::Div;
use leptos::prelude::*;

use crate::web::job::Shared;
use crate::web::parts::messages::hint;
use crate::web::state::OpenDocument;
pub use appearance::RangeLayer;
pub use appearance::{Appearance, Layer, appearance_of, gold_appearance, label_class, next_offset, token_at};
use blocks::{Block, blocks};
use hare_core::corpus::bits::Bits;
use hare_core::corpus::offsets::CharRange;
use hare_core::corpus::tokens::overlapping;
use markup::{Decoration, KEY_SENTENCE};
use minimap::minimap;
pub use scrolling::link_scrolling;
use scrolling::{Viewport, by_offset, near_blocks, on_new_width, reveal_cursor, reveal_focus};
pub use selection::{TEXT_START, clear_selection, has_selection, select_all_of, selected_range};

/// What is marked up before anything has been measured.
const FIRST_BLOCKS: Range<usize> = 0..3;
/// A pointer that has moved further, in pixels, is selecting and not clicking.
const CLICK_SLACK: i32 = 4;

/// What the parts of a reader share.
#[derive(Clone, Copy)]
struct Pane {
    frame: NodeRef<Div>,
    appearance: Memo<Option<Shared<Appearance>>>,
    cursor: RwSignal<Option<u32>>,
    focus: Signal<Option<CharRange>>,
    key_sentence: Signal<Option<CharRange>>,
    /// The token at the cursor.
    token: Memo<Option<CharRange>>,
    near: RwSignal<Range<usize>>,
    viewport: RwSignal<Viewport>,
    decorations: Memo<Vec<Decoration>>,
    /// Where the pointer last went down, in pixels.
    pressed_at: StoredValue<(i32, i32)>,
}

impl Pane {
    fn new(
        frame: NodeRef<Div>,
        appearance: Memo<Option<Shared<Appearance>>>,
        cursor: RwSignal<Option<u32>>,
        focus: Signal<Option<CharRange>>,
        key_sentence: Signal<Option<CharRange>>,
        ringed: Signal<Vec<CharRange>>,
        found: Signal<Vec<CharRange>>,
    ) -> Self {
        let token = Memo::new(move |_| {
            let tokens = &appearance.get()?.tokens;
            Some(tokens[token_at(tokens, cursor.get()?)?])
        });
        let decorations = Memo::new(move |_| {
            let Some(appearance) = appearance.get() else { return Vec::new() };
            let tokens = &appearance.tokens;
            let all = [
                ("cursor", Vec::from_iter(token.get())),
                ("focus", Vec::from_iter(focus.get())),
                (KEY_SENTENCE, Vec::from_iter(key_sentence.get())),
                ("ringed", ringed.get()),
                ("found", found.get()),
            ];
            let covered = |ranges: &[CharRange]| {
                Bits::from_ranges(tokens.len(), ranges.iter().map(|&range| overlapping(tokens, range)))
            };
            all.iter()
                .filter(|(_, ranges)| !ranges.is_empty())
                .map(|(class, ranges)| (*class, covered(ranges)))
                .collect()
        });
        let near = RwSignal::new(FIRST_BLOCKS);
        let viewport = RwSignal::new(Viewport::WHOLE);
        Self {
            frame,
            appearance,
            cursor,
            focus,
            key_sentence,
            token,
            near,
            viewport,
            decorations,
            pressed_at: StoredValue::new((0, 0)),
        }
    }

    fn measure(self) {
        let Some(frame) = self.frame.try_get_untracked().flatten() else { return };
        let near = near_blocks(&frame);
        // The frame's owner may outlast the reader.
        if self.near.try_get_untracked().is_some_and(|old| old != near) {
            self.near.set(near);
        }
        self.viewport.try_set(Viewport::of(&frame));
    }

    fn go_to_top(self) {
        if let Some(frame) = self.frame.get() {
            frame.set_scroll_top(0);
        }
        self.near.set(FIRST_BLOCKS);
        request_animation_frame(move || self.measure());
    }

    fn block(self, document: OpenDocument, index: usize, block: Block) -> AnyView {
        let height = block.guessed_height();
        let element = NodeRef::<Div>::new();
        // The cursor's word must exist before it can be scrolled to.
        let holds_cursor = move || {
            [self.token.get(), self.focus.get(), self.key_sentence.get()]
                .iter()
                .flatten()
                .any(|range| range.overlaps(block.chars))
        };
        let is_wanted = Memo::new(move |_| self.near.read().contains(&index) || holds_cursor());
        let html = Memo::new(move |_| {
            let text = &document.text()[block.bytes.clone()];
            let appearance = if is_wanted.get() { self.appearance.get() } else { None };
            appearance.map_or_else(
                || markup::plain(text),
                |appearance| appearance.html(text, block.chars, &self.decorations.read()),
            )
        });
        Effect::new(move |was_drawn: Option<bool>| {
            let html = html.get();
            let Some(element) = element.get() else { return false };
            if was_drawn != Some(true) {
                // The element may have held another document's text, whose selection must not pass to this one.
                selection::clear_in(&element);
            }
            // Plain text in place of markup only saves work, which is not worth disturbing a drag for.
            if is_wanted.get_untracked() || !selection::holds_an_end(&element) {
                selection::redraw(&element, &html);
            }
            true
        });
        view! { <div class="block" node_ref=element style:contain-intrinsic-block-size=height></div> }.into_any()
    }

    fn move_to(self, token: usize) {
        if let Some(appearance) = self.appearance.get_untracked()
            && let Some(token) = appearance.tokens.get(token)
        {
            self.cursor.set(Some(token.start));
        }
    }

    fn take_click(self, event: &web_sys::MouseEvent) {
        let (x, y) = self.pressed_at.get_value();
        if (event.client_x() - x).abs().max((event.client_y() - y).abs()) > CLICK_SLACK {
            return;
        }
        let Some((frame, appearance)) = self.frame.get_untracked().zip(self.appearance.get_untracked()) else { return };
        if let Some(character) = pointing::character_at(&frame, event)
            && let Some(token) = overlapping(&appearance.tokens, character).next()
        {
            self.move_to(token);
        }
    }

    fn take_key(self, event: &web_sys::KeyboardEvent) {
        if event.alt_key() || event.shift_key() {
            return;
        }
        let token = untrack(|| token_at(&self.appearance.get()?.tokens, self.cursor.get()?));
        match event.key().as_str() {
            "a" if event.ctrl_key() || event.meta_key() => selection::select_all_of(&event_target(event)),
            _ if event.meta_key() => return,
            "ArrowRight" => self.move_to(token.map_or(0, |token| token + 1)),
            "ArrowLeft" => self.move_to(token.unwrap_or(0).saturating_sub(1)),
            _ => return,
        }
        event.prevent_default();
    }
}

#[component]
pub fn Reader(
    /// The reader keeps its place until this changes.
    document: Memo<Option<OpenDocument>>,
    appearance: Memo<Option<Shared<Appearance>>>,
    /// An offset, so that it outlasts a change of tokens. The reader scrolls to it whenever it is set.
    cursor: RwSignal<Option<u32>>,
    /// Ranges to ring, such as a rationale's words.
    #[prop(into, default = Signal::stored(Vec::new()))]
    ringed: Signal<Vec<CharRange>>,
    /// A passage to stand out from the rest of the text. The reader scrolls to it.
    #[prop(into, default = Signal::stored(None))]
    focus: Signal<Option<CharRange>>,
    /// The sentence that answers. It is brought into sight with its passage, and moves nothing when it changes.
    #[prop(into, default = Signal::stored(None))]
    key_sentence: Signal<Option<CharRange>>,
    /// What a search found.
    #[prop(into, default = Signal::stored(Vec::new()))]
    found: Signal<Vec<CharRange>>,
    /// The element that scrolls, for [`selected_range`] and [`link_scrolling`].
    #[prop(optional)]
    frame: NodeRef<Div>,
    /// Whether Back and the link keep where it is scrolled to.
    #[prop(optional)]
    keeps_scroll: bool,
    #[prop(default = "Document text")] label: &'static str,
) -> impl IntoView {
    let pane = Pane::new(frame, appearance, cursor, focus, key_sentence, ringed, found);
    let in_blocks = Memo::new(move |_| document.get().map(|document| (blocks(document.text()), document)));
    Effect::new(move || {
        in_blocks.track();
        pane.go_to_top();
    });
    Effect::new(move || {
        in_blocks.track();
        if cursor.get().is_some() {
            reveal_cursor(frame);
        }
    });
    let reflowed = on_new_width(frame);
    Effect::new(move || {
        in_blocks.track();
        reflowed.track();
        if focus.get().is_some() || key_sentence.get_untracked().is_some() {
            reveal_focus(frame);
        }
    });
    if keeps_scroll {
        let ranges =
            move |_: Option<&_>| in_blocks.read().iter().flat_map(|(blocks, _)| blocks).map(|own| own.chars).collect();
        by_offset(frame, Memo::new(ranges)).keep("text", "text".to_owned());
    }
    let text = move || {
        let (blocks, document) = in_blocks.get()?;
        let each = blocks.into_iter().enumerate().map(|(index, block)| pane.block(document.clone(), index, block));
        Some(each.collect_view())
    };
    let is_heat_map = move || appearance.get().is_some_and(|appearance| appearance.heat.is_some());
    view! {
        <div class="reader">
            {move || document.get()?.why_blank().map(hint)}
            <div
                class="text"
                class:heat=is_heat_map
                class:focused=move || focus.get().is_some()
                node_ref=frame
                tabindex="0"
                role="group"
                aria-label=label
                on:scroll=move |_| pane.measure()
                on:mousedown=move |event| pane.pressed_at.set_value((event.client_x(), event.client_y()))
                on:click=move |event| pane.take_click(&event)
                on:keydown=move |event| pane.take_key(&event)
            >
                {text}
            </div>
            {minimap(appearance, pane.viewport, Callback::new(move |token| pane.move_to(token)))}
        </div>
    }
    .into_any()
}
