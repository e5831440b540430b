//! What the parts of the page view share: one document, where its pages lie, and the boxes of their words.

use std::collections::BTreeMap;

use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::drawing::Drawing;
use super::layout::{Area, Layout};
use crate::web::job::Shared;
use crate::web::parts::reader::Appearance;
use crate::web::state::OpenDocument;
use hare_core::corpus::offsets::CharRange;
use hare_documents::word_boxes::{WordBox, covering, unpack};
use hare_worker::PageRequest;

/// Only the boxes of pages this near to the one that was last asked for are kept.
const PAGES_KEPT: u32 = 32;

/// What is to be shown, whichever document it is in.
#[derive(Clone, Copy)]
pub struct Subject {
    pub appearance: Memo<Option<Shared<Appearance>>>,
    pub cursor: RwSignal<Option<u32>>,
    pub frame: NodeRef<Div>,
    pub focus: Signal<Option<CharRange>>,
    pub key_sentence: Signal<Option<CharRange>>,
    pub zoom: RwSignal<f64>,
    /// One to go to, until that is done.
    pub asked_page: RwSignal<Option<u32>>,
}

/// A document's text by its pages.
pub struct PagedText {
    pub open: OpenDocument,
    /// Where each starts, in code points and in bytes.
    starts: Vec<(u32, usize)>,
}

impl PagedText {
    pub fn new(open: OpenDocument) -> Self {
        let text = open.text();
        let mut starts = Vec::new();
        let (mut offset, mut byte) = (0, 0);
        for start in open.document().page_starts() {
            byte += length_of(&text[byte..], start.saturating_sub(offset));
            offset = start.max(offset);
            starts.push((offset, byte));
        }
        Self { open, starts }
    }

    pub fn range_of(&self, page: u32) -> CharRange {
        let start = |index: usize| self.starts.get(index).map_or(u32::MAX, |start| start.0);
        CharRange::new(start(page as usize - 1), start(page as usize))
    }

    pub fn slice(&self, range: CharRange) -> &str {
        let before = self.starts.partition_point(|start| start.0 <= range.start);
        let (offset, byte) = self.starts[..before].last().copied().unwrap_or_default();
        let rest = &self.open.text()[byte..];
        let rest = &rest[length_of(rest, range.start - offset)..];
        &rest[..length_of(rest, range.len())]
    }
}

/// In bytes, of so many code points at most.
fn length_of(text: &str, characters: u32) -> usize {
    text.char_indices().nth(characters as usize).map_or(text.len(), |(byte, _)| byte)
}

#[derive(Clone, Copy)]
pub struct Viewer {
    pub subject: Subject,
    pub text: StoredValue<PagedText>,
    pub drawing: Drawing,
    pub layout: Memo<Option<Shared<Layout>>>,
    /// The part of the column of pages that is on screen.
    pub sight: RwSignal<Area>,
    pub selection: RwSignal<Option<CharRange>>,
    /// By page, with ranges of the whole text.
    pub words: RwSignal<BTreeMap<u32, Shared<Vec<WordBox>>>>,
}

impl Viewer {
    pub fn measure(self) {
        let Some(frame) = self.subject.frame.try_get_untracked().flatten() else { return };
        let [left, top, width, height] =
            [frame.scroll_left(), frame.scroll_top(), frame.client_width(), frame.client_height()].map(f64::from);
        self.sight.try_set(Area { left, top, width, height });
    }

    pub fn scroll_to(self, left: f64, top: f64) {
        if let Some(frame) = self.subject.frame.try_get_untracked().flatten() {
            frame.scroll_to_with_x_and_y(left.round(), top.round());
            self.measure();
        }
    }

    /// A page whose words cannot be placed is still shown.
    pub async fn load_words(self, page: u32, is_wanted: &dyn Fn() -> bool) -> Option<Shared<Vec<WordBox>>> {
        if let Some(known) = self.words.try_read_untracked()?.get(&page) {
            return Some(known.clone());
        }
        let (range, stored, text) = self.text.try_with_value(|text| {
            let range = text.range_of(page);
            (range, text.open.document().recognised_boxes(page).map(unpack), text.slice(range).to_owned())
        })?;
        let mut boxes = match stored {
            Some(boxes) => boxes,
            None => {
                let asked = self.drawing.ask::<Vec<WordBox>>(PageRequest::WordBoxes { page, text }, is_wanted).await?;
                asked.map(|(boxes, _)| boxes).unwrap_or_default()
            }
        };
        for own in &mut boxes {
            own.range =
                CharRange::new(own.range.start.saturating_add(range.start), own.range.end.saturating_add(range.start));
        }
        let boxes = Shared::new(boxes);
        let mut words = self.words.try_write()?;
        words.retain(|other, _| other.abs_diff(page) <= PAGES_KEPT);
        words.insert(page, boxes.clone());
        Some(boxes)
    }

    pub fn go_to_page(self, page: u32) {
        if let Some(layout) = self.layout.get_untracked() {
            self.scroll_to(0.0, layout.page(page).top - 6.0);
        }
    }

    /// Puts the start of `range` near the top. With `is_lazy`, only if it is out of sight.
    pub fn reveal(self, range: CharRange, is_lazy: bool, is_wanted: impl Fn() -> bool + 'static) -> Option<()> {
        let page = self.text.read_value().open.document().page_at(range.start)?;
        if !self.layout.get_untracked()?.pages_near(self.sight.get_untracked()).contains(&page) {
            self.go_to_page(page);
        }
        let scroll = async move {
            let words = self.load_words(page, &is_wanted).await.filter(|_| is_wanted())?;
            let (layout, sight) = (self.layout.try_get_untracked()??, self.sight.get_untracked());
            let own = layout.page(page);
            let Some(first) = covering(&words, range).first().copied() else {
                return (!is_lazy).then(|| self.go_to_page(page));
            };
            let [left, top, right, bottom] = first.map(|points| f64::from(points) * layout.scale);
            let is_level = own.top + top >= sight.top && own.top + bottom <= sight.top + sight.height;
            let is_across = own.left + left >= sight.left && own.left + right <= sight.left + sight.width;
            let left = if is_across { sight.left } else { own.left + left - sight.width / 10.0 };
            self.scroll_to(left, if is_level && is_lazy { sight.top } else { own.top + top - sight.height / 5.0 });
            Some(())
        };
        spawn_local(async move { scroll.await.unwrap_or_default() });
        Some(())
    }
}
