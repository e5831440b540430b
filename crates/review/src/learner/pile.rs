//! The documents' units, indexed once for every query and verdict to come.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use thiserror::Error;

use super::entries::{Lists, TermCount};
use super::language::Languages;
use super::layout::{Cues, cues};
use super::likeness::{Meaning, UnitText};
use super::ordering::best_first;
use super::rows::{Rows, Vector, counted};
use super::vocabulary::{Term, Vocabulary, WordId};
use crate::meaning::TextVectors;
use hare_core::corpus::offsets::{CharRange, chars_from_bytes};
use hare_core::corpus::tokens::is_line_end;
use hare_core::ids::Id;
use hare_core::passages::Unit;
use hare_core::search::words::words;

/// The most UTF-8 text in one pile. A browser gives its worker 4 GB of memory at most.
pub const MAX_PILE_BYTES: usize = if cfg!(target_pointer_width = "32") { 400_000_000 } else { 2_000_000_000 };

/// A first line that is no longer than this is taken for a title, and counts twice.
const TITLE_BYTES: usize = 300;
/// A word is common if more than a third of the units have it, and more than this many.
const FEW_UNITS: usize = 20;
/// An encoder reads only the start of a text, which says too little of a unit that is longer than this.
const ENCODED_BYTES: usize = 6000;

#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[error("the documents hold more than {} MB of text, the most that can be searched at once", MAX_PILE_BYTES / 1_000_000)]
pub struct PileTooLarge;

/// Where a unit is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnitRange {
    /// Counted from 0, in the order added.
    pub document: usize,
    pub range: CharRange,
}

#[derive(Default)]
pub struct PileBuilder {
    unit: Unit,
    documents: usize,
    bytes: usize,
    places: Vec<UnitRange>,
    words: Lists<WordId>,
    vocabulary: Vocabulary,
    rows: Lists<TermCount>,
    /// By unit.
    digests: Vec<Id>,
    cues: Vec<Cues>,
    long_units: usize,
}

impl PileBuilder {
    pub fn new(unit: Unit, languages: Languages) -> Self {
        Self { unit, vocabulary: Vocabulary::new(languages), ..Self::default() }
    }

    /// Adds the next document.
    pub fn add(&mut self, text: &str) -> Result<(), PileTooLarge> {
        if text.len() > MAX_PILE_BYTES - self.bytes {
            return Err(PileTooLarge);
        }
        let byte_ranges = self.unit.byte_ranges(text);
        for (place, (bytes, range)) in byte_ranges.iter().zip(chars_from_bytes(text, &byte_ranges)).enumerate() {
            self.places.push(UnitRange { document: self.documents, range });
            self.add_words(&text[bytes.clone()]);
            self.cues.push(cues(place, byte_ranges.len(), self.words.get(self.cues.len()).len()));
            self.digests.push(Id::derived_from(&text[bytes.clone()]));
            self.long_units += usize::from(bytes.len() > ENCODED_BYTES);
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

    pub fn finish(mut self) -> Pile {
        self.words.shrink_to_fit();
        let documents: Vec<usize> = self.places.iter().map(|place| place.document).collect();
        let rows = Rows::new(self.rows, &documents, self.cues, &mut self.vocabulary);
        let mut drawn: Vec<u32> = (0..self.digests.len() as u32).collect();
        drawn.sort_by_key(|&unit| self.digests[unit as usize]);
        Pile {
            unit: self.unit,
            suits_meaning: self.vocabulary.languages.is_english() && 2 * self.long_units <= self.places.len(),
            places: self.places.into(),
            digests: self.digests.into(),
            words: self.words.into(),
            drawn: drawn.into(),
            vocabulary: self.vocabulary.into(),
            rows: rows.into(),
            meaning: None,
        }
    }
}

/// 0 where there is no title.
fn title_end(text: &str) -> usize {
    let opening = text[..text.floor_char_boundary(TITLE_BYTES)].trim_end();
    opening.find(is_line_end).unwrap_or(0)
}

/// A copy shares all with its original.
#[derive(Clone)]
pub struct Pile {
    unit: Unit,
    suits_meaning: bool,
    places: Arc<[UnitRange]>,
    /// Of each unit's text.
    digests: Arc<[Id]>,
    /// Every unit's words in order.
    words: Arc<Lists<WordId>>,
    /// The units in the order that breaks ties.
    drawn: Arc<[u32]>,
    pub(super) vocabulary: Arc<Vocabulary>,
    pub(super) rows: Arc<Rows>,
    pub(super) meaning: Option<Arc<Meaning>>,
}

impl Pile {
    pub fn new<'a>(unit: Unit, texts: impl IntoIterator<Item = &'a str>) -> Result<Self, PileTooLarge> {
        let texts = Vec::from_iter(texts);
        let mut builder = PileBuilder::new(unit, Languages::of(&texts));
        for text in texts {
            builder.add(text)?;
        }
        Ok(builder.finish())
    }

    /// The same pile, with the meaning of each unit that `vectors` has.
    pub fn with_vectors(&self, vectors: &Arc<TextVectors>) -> Self {
        let text = |unit: usize| UnitText {
            document: self.places[unit].document,
            key: self.vector_key(unit),
            words: self.words_of(unit).len(),
        };
        let meaning = Meaning::of(vectors, &Vec::from_iter((0..self.places.len()).map(text)));
        Self { meaning: meaning.map(Arc::new), ..self.clone() }
    }

    /// Whether an English encoder can tell what the units are about.
    pub fn suits_meaning(&self) -> bool {
        self.suits_meaning
    }

    /// What a unit's vector is kept under. `None` where it would not help.
    pub(crate) fn vector_key(&self, unit: usize) -> Option<Id> {
        (self.suits_meaning && !self.words_of(unit).is_empty()).then(|| self.digests[unit])
    }

    pub fn unit(&self) -> Unit {
        self.unit
    }

    /// In document order. Elsewhere a unit is an index into these.
    pub fn units(&self) -> &[UnitRange] {
        &self.places
    }

    pub fn units_of(&self, document: usize) -> Range<usize> {
        let start = self.places.partition_point(|place| place.document < document);
        start..self.places.partition_point(|place| place.document <= document)
    }

    /// At most `count` of the units that are wanted, from the highest score down. Ties are in an order that is drawn
    /// from the texts, since the order of a file may follow what is relevant.
    pub(super) fn best_first(&self, is_wanted: impl Fn(usize) -> bool, scores: &[f32], count: usize) -> Vec<usize> {
        let unit = |place: usize| self.drawn[place] as usize;
        let wanted = (0..self.drawn.len()).filter(|&place| is_wanted(unit(place)));
        best_first(wanted, |place| scores[unit(place)], count).into_iter().map(unit).collect()
    }

    pub(super) fn words_of(&self, unit: usize) -> &[WordId] {
        self.words.get(unit)
    }

    /// How many units have the word.
    pub(super) fn holders(&self, word: WordId) -> usize {
        self.rows.holders(self.vocabulary.word(word).term)
    }

    pub(super) fn is_function(&self, word: WordId) -> bool {
        self.vocabulary.word(word).is_function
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
        self.rows.vector_of(&mut self.terms_of(&self.known_words(text)))
    }

    pub(super) fn terms_of(&self, ids: &[Option<WordId>]) -> Vec<Term> {
        let mut terms: Vec<Term> = ids.iter().flatten().flat_map(|&id| self.vocabulary.word(id).terms()).collect();
        terms.extend(ids.windows(2).filter_map(|pair| self.vocabulary.pair(pair[0]?, pair[1]?)));
        terms
    }
}
