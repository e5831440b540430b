//! The vectors that a sentence encoder made of texts. A review is handed these, and knows no encoder.
//!
//! Each is kept under the digest of its text, so it outlasts added files and a change of unit.

use std::sync::Arc;

use hare_core::ids::Id;
use rustc_hash::FxHashMap;

const SIGNATURE: &[u8] = b"hare-vectors 1\n";
const KEY_BYTES: usize = size_of::<u64>();

/// A direction, in a byte for each dimension.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Direction {
    steps: Arc<[i8]>,
    /// What brings it to a length of 1.
    scale: f32,
}

/// `values` as whole numbers, of which the largest is `most`, and the size of a step.
pub(crate) fn in_steps(values: &[f32], most: f32) -> (impl Iterator<Item = f32>, f32) {
    let step = values.iter().fold(f32::MIN_POSITIVE, |largest, value| largest.max(value.abs())) / most;
    (values.iter().map(move |value| (value / step).round()), step)
}

impl Direction {
    fn new(steps: Arc<[i8]>) -> Self {
        let square: u64 = steps.iter().map(|&step| u64::from(step.unsigned_abs()).pow(2)).sum();
        Self { steps, scale: 1.0 / (square.max(1) as f32).sqrt() }
    }

    pub fn values(&self) -> impl Iterator<Item = f32> {
        self.steps.iter().map(|&step| f32::from(step) * self.scale)
    }

    /// A sum of whole numbers is the same in any order, so the compiler may make it quick.
    pub fn product(&self, weights: &[i16]) -> f32 {
        let parts = self.steps.iter().zip(weights).map(|(&step, &weight)| i32::from(step) * i32::from(weight));
        parts.fold(0, i32::wrapping_add) as f32 * self.scale
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TextVectors {
    encoder: String,
    width: usize,
    by_text: FxHashMap<Id, Direction>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the stored vectors are damaged, or a later HARE wrote them")]
pub struct UnreadableVectors;

impl TextVectors {
    /// `encoder` is the name that a report gives, and `width` is how many numbers each vector has.
    pub fn new(encoder: &str, width: usize) -> Self {
        Self { encoder: encoder.replace('\n', " "), width, by_text: FxHashMap::default() }
    }

    pub fn encoder(&self) -> &str {
        &self.encoder
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn len(&self) -> usize {
        self.by_text.len()
    }

    pub fn is_empty(&self) -> bool {
        self.by_text.is_empty()
    }

    /// Only the vector's direction is kept.
    pub fn insert(&mut self, text: &str, vector: &[f32]) {
        assert_eq!(vector.len(), self.width, "an encoder's vectors have one width");
        let steps = in_steps(vector, f32::from(i8::MAX)).0.map(|step| step as i8);
        self.by_text.insert(Id::derived_from(text), Direction::new(steps.collect()));
    }

    pub fn has(&self, text: &str) -> bool {
        self.get(Id::derived_from(text)).is_some()
    }

    pub(crate) fn get(&self, text: Id) -> Option<&Direction> {
        self.by_text.get(&text)
    }

    pub fn is_comparable_with(&self, other: &Self) -> bool {
        (&self.encoder, self.width) == (&other.encoder, other.width)
    }

    pub fn remove_those_of(&mut self, known: &Self) {
        if self.is_comparable_with(known) {
            self.by_text.retain(|text, _| !known.by_text.contains_key(text));
        }
    }

    /// Two encoders' vectors cannot be compared, so another's take the place of all that were here.
    pub fn extend(&mut self, other: Self) {
        if self.is_comparable_with(&other) {
            self.by_text.extend(other.by_text);
        } else {
            *self = other;
        }
    }

    /// A signature, the encoder and the width, each on a line. Then each text's digest, followed by its vector.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = [SIGNATURE, format!("{}\n{}\n", self.encoder, self.width).as_bytes()].concat();
        let mut rows = Vec::from_iter(&self.by_text);
        rows.sort_unstable_by_key(|(text, _)| **text);
        for (text, direction) in rows {
            bytes.extend(text.0.to_be_bytes());
            bytes.extend(direction.steps.iter().map(|step| step.cast_unsigned()));
        }
        bytes
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, UnreadableVectors> {
        Self::parse(bytes).ok_or(UnreadableVectors)
    }

    fn parse(bytes: &[u8]) -> Option<Self> {
        let mut parts = bytes.strip_prefix(SIGNATURE)?.splitn(3, |&byte| byte == b'\n');
        let encoder = str::from_utf8(parts.next()?).ok()?;
        let width: u16 = str::from_utf8(parts.next()?).ok()?.parse().ok()?;
        let mut vectors = Self::new(encoder, width.into());
        let rows = parts.next()?.chunks_exact(KEY_BYTES + vectors.width);
        let is_whole = rows.remainder().is_empty();
        for row in rows {
            let (text, steps) = row.split_first_chunk()?;
            let direction = Direction::new(steps.iter().map(|step| step.cast_signed()).collect());
            vectors.by_text.insert(Id(u64::from_be_bytes(*text)), direction);
        }
        is_whole.then_some(vectors)
    }
}
