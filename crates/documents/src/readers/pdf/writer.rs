//! Writes a document's text, and notes where each page starts and where each word lies.

use hayro_font::kurbo::Rect;

use super::hyphens::SOFT_HYPHEN;
use super::words::is_blank;
use crate::extracted::{Prose, WordPlace};

#[derive(Default)]
pub struct Writer {
    prose: Prose,
    /// Of the text so far, in code points.
    length: u32,
}

impl Writer {
    /// Starts every page up to `page`, which counts from 0. An empty one starts where the next does.
    pub fn turn_to(&mut self, page: usize) {
        let pages = self.prose.page_starts.len().max(page + 1);
        self.prose.page_starts.resize(pages, self.length);
    }

    /// Takes a box from `boxes` for each word of `text`.
    pub fn words<'a>(&mut self, text: &str, page: usize, boxes: &mut impl Iterator<Item = &'a Rect>) {
        for stretch in text.split_inclusive(is_blank) {
            let (word, blank) = stretch.split_at(stretch.trim_ascii_end().len());
            if let Some(bounds) = (!word.is_empty()).then(|| boxes.next()).flatten() {
                let start = self.length;
                self.push(word);
                let bounds = [bounds.x0, bounds.y0, bounds.x1, bounds.y1].map(|points| points as f32);
                let place = WordPlace { page: page as u32 + 1, bounds, range: start..self.length };
                self.prose.word_places.extend((start < self.length).then_some(place));
            }
            self.push(blank);
        }
    }

    pub fn push(&mut self, text: &str) {
        if text.is_ascii() {
            self.prose.text.push_str(text);
            self.length += text.len() as u32;
            return;
        }
        for character in text.chars().filter(|&character| character != SOFT_HYPHEN) {
            self.prose.text.push(character);
            self.length += 1;
        }
    }

    pub fn finish(mut self, pages: usize) -> Prose {
        self.prose.page_starts.resize(pages, self.length);
        self.prose
    }
}
