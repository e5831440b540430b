//! What was recognised on a scanned page, before it is put in reading order.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// An engine's confidence in a word, out of 100, under which the word is more often wrong than right.
const LEAST_CONFIDENCE: u8 = 60;
/// A page with more than this share of its letters in such words was read poorly.
const POOR_SHARE: f64 = 0.2;

/// The scanned pages of one file, by their numbers from 1.
#[derive(Clone, Debug, Default)]
pub struct Scans {
    /// Given to a reader, or why there is none.
    pub transcripts: BTreeMap<u32, Result<Transcript, String>>,
    /// Given back by the reader: the pages that need one and have none.
    pub unrecognised: Vec<u32>,
}

/// Its distances are in points, on the page as it was turned to be read. The page stores it: add to these shapes,
/// and never change one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Transcript {
    /// The affine map to that from the page as a viewer shows it.
    pub straightening: [f64; 6],
    pub height: f64,
    /// In the engine's reading order.
    pub lines: Vec<TranscribedLine>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TranscribedLine {
    /// `None` where it runs up or down the page, as in a margin.
    pub baseline: Option<f32>,
    pub size: f32,
    pub words: Vec<TranscribedWord>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TranscribedWord {
    pub text: String,
    /// Left, top, right and bottom.
    pub bounds: [f32; 4],
    pub confidence: u8,
}

impl TranscribedWord {
    pub fn is_sure(&self) -> bool {
        self.confidence >= LEAST_CONFIDENCE
    }

    pub fn letters(&self) -> usize {
        self.text.chars().filter(|character| character.is_alphanumeric()).count()
    }
}

impl TranscribedLine {
    /// Specks, rules and drawings come back as a few unsure signs.
    pub fn is_noise(&self) -> bool {
        let is_telling = |word: &TranscribedWord| {
            let is_long = word.letters() > 3 && self.baseline.is_some();
            is_long || (word.is_sure() && word.letters() > 0)
        };
        !self.words.iter().any(is_telling)
    }
}

impl Transcript {
    /// Those of the lines that run across the page.
    pub fn sure_letters(&self) -> usize {
        let level = self.lines.iter().filter(|line| line.baseline.is_some());
        level.flat_map(|line| &line.words).filter(|word| word.is_sure()).map(TranscribedWord::letters).sum()
    }

    /// An empty page is, since nothing tells a blank sheet from faint writing.
    pub fn is_poor(&self) -> bool {
        let letters: usize = self.lines.iter().flat_map(|line| &line.words).map(TranscribedWord::letters).sum();
        let sure = self.sure_letters();
        sure == 0 || (letters - sure) as f64 > POOR_SHARE * letters as f64
    }
}
