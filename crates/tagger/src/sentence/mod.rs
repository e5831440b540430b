//! A sentence encoder: one vector for each text. It runs in int8, natively and in the page.

#[cfg(test)]
mod tests;
mod word_pieces;

use serde::{Deserialize, Serialize};

use crate::input::{batches, end_to_end};
use crate::nn::dense::Dense;
use crate::nn::matrix::{Matrix, add_scaled, dot};
use crate::nn::rounded::{RoundedAffine, RoundedMatrix};
use crate::nn::stack::Stack;
use crate::{Error, Result};
pub use word_pieces::{Normalizing, WordPieces};

/// Enough to keep the multiply busy, few enough to stay in cache.
const BATCH_PIECES: usize = 128;

/// Which of a window's states stand for it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Pooling {
    Mean,
    First,
}

/// From word pieces to vectors. Its linear maps are `L`.
#[derive(Serialize, Deserialize)]
pub struct SentenceNetwork<L = Dense> {
    pub(crate) words: RoundedMatrix,
    /// It has as many positions as the model was trained to read.
    pub(crate) stack: Stack<L>,
    /// The pieces that open and close a window.
    pub(crate) markers: [u32; 2],
    pub(crate) pooling: Pooling,
}

impl SentenceNetwork<RoundedAffine> {
    pub(crate) fn packed(self) -> SentenceNetwork {
        let Self { words, stack, markers, pooling } = self;
        SentenceNetwork { words, stack: stack.map(Dense::rounded), markers, pooling }
    }
}

/// Some of one text's pieces.
struct Window<'a> {
    text: usize,
    pieces: &'a [u32],
}

impl SentenceNetwork {
    pub fn width(&self) -> usize {
        self.stack.width()
    }

    /// A row of length 1 for each text's pieces. A long text is read in equal windows, each weighed by its length.
    pub(crate) fn encode(&self, texts: &[Vec<u32>]) -> Matrix {
        let capacity = self.stack.positions.rows - self.markers.len();
        let mut windows = Vec::new();
        for (text, pieces) in texts.iter().enumerate() {
            let count = pieces.len().div_ceil(capacity).max(1);
            let edge = |at: usize| at * (pieces.len() / count) + at.min(pieces.len() % count);
            windows.extend((0..count).map(|at| Window { text, pieces: &pieces[edge(at)..edge(at + 1)] }));
        }
        let mut vectors = Matrix::zeros(texts.len(), self.width());
        for batch in batches(&windows, BATCH_PIECES, |window| self.length(window)) {
            self.add_windows(batch, &mut vectors);
        }
        for vector in vectors.each_row_mut() {
            let length = dot(vector, vector).sqrt().max(f32::MIN_POSITIVE);
            vector.iter_mut().for_each(|value| *value /= length);
        }
        vectors
    }

    fn length(&self, window: &Window) -> usize {
        window.pieces.len() + self.markers.len()
    }

    fn add_windows(&self, windows: &[Window], vectors: &mut Matrix) {
        let lengths: Vec<usize> = windows.iter().map(|window| self.length(window)).collect();
        let [open, close] = &self.markers;
        let mut embedded = Vec::new();
        for window in windows {
            for &piece in [open].into_iter().chain(window.pieces).chain([close]) {
                embedded.extend(self.words.row(piece as usize));
            }
        }
        let embedded = Matrix::new(lengths.iter().sum(), self.width(), embedded);
        let states = self.stack.forward(embedded, &lengths, 1);
        for (window, rows) in windows.iter().zip(end_to_end(lengths.iter().copied())) {
            let vector = vectors.row_mut(window.text);
            match self.pooling {
                Pooling::Mean => rows.for_each(|row| add_scaled(vector, states.row(row), 1.0)),
                Pooling::First => add_scaled(vector, states.row(rows.start), rows.len() as f32),
            }
        }
    }
}

/// A whole encoder, as a page carries it. Its linear maps are `L`.
#[derive(Serialize, Deserialize)]
pub struct CompactEncoder<L = Dense> {
    pub(crate) name: String,
    pub(crate) tokenizer: WordPieces,
    pub(crate) network: SentenceNetwork<L>,
}

impl CompactEncoder<RoundedAffine> {
    /// The bytes travel with the program that reads them, so their layout is free to change.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        postcard::to_allocvec(self).map_err(|error| Error::Unstorable(error.to_string().into()))
    }
}

impl CompactEncoder {
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let CompactEncoder::<RoundedAffine> { name, tokenizer, network } =
            postcard::from_bytes(bytes).map_err(|error| Error::unreadable("the encoder", error.to_string()))?;
        Ok(Self { name, tokenizer, network: network.packed() })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// A row of length 1 for each text.
    pub fn encode(&self, texts: &[impl AsRef<str>]) -> Matrix {
        let pieces: Vec<Vec<u32>> = texts.iter().map(|text| self.tokenizer.pieces(text.as_ref())).collect();
        self.network.encode(&pieces)
    }
}
