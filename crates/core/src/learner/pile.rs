//! The documents' units, indexed once for every query and verdict to come.

use std::ops::Range;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use thiserror::Error;

use super::context::documents_follow_on;
use super::entries::{Entry, Lists};
use super::rows::{Rows, Vector, counted};
use super::vocabulary::{Term, Vocabulary, WordId};
use crate::corpus::offsets::{CharRange, chars_from_bytes};
use crate::corpus::tokens::is_line_end;
use crate::passages::Unit;
use crate::search::words::words;

/// The most UTF-8 text in one pile: about 15 million English words, which a browser's tab can still index.
pub const MAX_PILE_BYTES: usize = 100_000_000;

/// A first line that is no longer than this is taken for a title, and counts twice.
const TITLE_BYTES: usize = 300;
/// A word is common if more than a third of the units have it, and more than this many.
const FEW_UNITS: usize = 20;

#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[error("the documents hold more than {} MB of text, the most that can be searched at once", MAX_PILE_BYTES / 1_000_000)]
pub struct PileTooLarge;

/// Where a unit is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// Counted from 0, in the order added.
    pub document: usize,
    pub range: CharRange,
}

#[derive(Default)]
pub struct PileBuilder {
    unit: Unit,
    documents: usize,
    bytes: usize,
    places: Vec<Place>,
    words: Lists<WordId>,
    vocabulary: Vocabulary,
    rows: Lists<Entry>,
    next_copies: Vec<u32>,
    /// The last unit with each text, by half of the text's digest.
    last_copies: FxHashMap<[u8; 16], u32>,
}

impl PileBuilder {
    pub fn new(unit: Unit) -> Self {
        Self { unit, ..Self::default() }
    }

    /// Adds the next document.
    pub fn add(&mut self, text: &str) -> Result<(), PileTooLarge> {
        if text.len() > MAX_PILE_BYTES - self.bytes {
            return Err(PileTooLarge);
        }
        let byte_ranges = self.unit.byte_ranges(text);
        for (bytes, range) in byte_ranges.iter().zip(chars_from_bytes(text, &byte_ranges)) {
            self.places.push(Place { document: self.documents, range });
            self.add_words(&text[bytes.clone()]);
            self.link_copies(&text[bytes.clone()]);
        }
        self.bytes += text.len();
        self.documents += 1;
        Ok(())
    }

    fn add_words(&mut self, text: &str) {
        let spans = words(text);
        let mut key = String::new();
        let ids: Vec<WordId> =
            spans.iter().map(|span| self.vocabulary.add_word(&text[span.clone()], &mut key)).collect();
        let title_end = title_end(text);
        let title_words = spans.partition_point(|span| span.end <= title_end);
        let mut terms = Vec::with_capacity(3 * (ids.len() + title_words));
        for run in [&ids[..], &ids[..title_words]] {
            terms.extend(run.iter().flat_map(|&id| self.vocabulary.word(id).terms()));
            terms.extend(run.windows(2).map(|pair| self.vocabulary.add_pair(pair[0], pair[1])));
        }
        self.rows.push(counted(&mut terms));
        self.words.push(ids);
    }

    fn link_copies(&mut self, text: &str) {
        let unit = self.next_copies.len();
        let digest = Sha256::digest(text);
        self.next_copies.push(unit as u32);
        if let Some(last) = self.last_copies.insert(std::array::from_fn(|at| digest[at]), unit as u32) {
            self.next_copies.swap(last as usize, unit);
        }
    }

    pub fn finish(mut self) -> Pile {
        self.words.shrink_to_fit();
        let rows = Rows::new(self.rows, &mut self.vocabulary);
        Pile {
            unit: self.unit,
            documents_follow_on: documents_follow_on(&rows, &self.places),
            places: self.places,
            words: self.words,
            next_copies: self.next_copies,
            vocabulary: self.vocabulary,
            rows,
        }
    }
}

/// 0 where there is no title.
fn title_end(text: &str) -> usize {
    let opening = text[..text.floor_char_boundary(TITLE_BYTES)].trim_end();
    opening.find(is_line_end).unwrap_or(0)
}

pub struct Pile {
    unit: Unit,
    places: Vec<Place>,
    /// Every unit's words in order.
    words: Lists<WordId>,
    /// Units with the same text form a ring.
    next_copies: Vec<u32>,
    pub(super) vocabulary: Vocabulary,
    pub(super) rows: Rows,
    /// Whether each document carries on from the one before, as pages or paragraphs saved as rows do.
    pub(super) documents_follow_on: bool,
}

impl Pile {
    pub fn new<'a>(unit: Unit, texts: impl IntoIterator<Item = &'a str>) -> Result<Self, PileTooLarge> {
        let mut builder = PileBuilder::new(unit);
        for text in texts {
            builder.add(text)?;
        }
        Ok(builder.finish())
    }

    pub fn unit(&self) -> Unit {
        self.unit
    }

    /// In document order. Elsewhere a unit is an index into these.
    pub fn units(&self) -> &[Place] {
        &self.places
    }

    pub fn units_of(&self, document: usize) -> Range<usize> {
        let start = self.places.partition_point(|place| place.document < document);
        start..self.places.partition_point(|place| place.document <= document)
    }

    /// The other units with exactly this one's text, in document order.
    pub fn copies(&self, unit: usize) -> Vec<usize> {
        let mut copies = Vec::new();
        let mut next = self.next_copies[unit] as usize;
        while next != unit {
            copies.push(next);
            next = self.next_copies[next] as usize;
        }
        copies.sort_unstable();
        copies
    }

    pub(super) fn words_of(&self, unit: usize) -> &[WordId] {
        self.words.get(unit)
    }

    /// How many units have the word.
    pub(super) fn holders(&self, word: WordId) -> usize {
        self.rows.holders(self.vocabulary.word(word).term)
    }

    /// Whether a word says as little about a topic as `the` does.
    pub(super) fn is_common(&self, word: WordId) -> bool {
        self.holders(word) > FEW_UNITS.max(self.places.len() / 3)
    }

    /// Each word of a text, where the pile has it too.
    pub(super) fn known_words(&self, text: &str) -> Vec<Option<WordId>> {
        words(text).into_iter().map(|word| self.vocabulary.find(&text[word])).collect()
    }

    pub(super) fn vector_of(&self, text: &str) -> Vector {
        let ids = self.known_words(text);
        let mut terms: Vec<Term> = ids.iter().flatten().flat_map(|&id| self.vocabulary.word(id).terms()).collect();
        terms.extend(ids.windows(2).filter_map(|pair| self.vocabulary.pair(pair[0]?, pair[1]?)));
        self.rows.vector_of(&mut terms)
    }
}
