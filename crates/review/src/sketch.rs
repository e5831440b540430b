//! A text's pairs of words in a few bytes, by one-permutation MinHash (Li, Owen and Zhang, 2012).

use hare_core::search::words::{fold, words};

pub const BINS: usize = 64;
const EMPTY: u16 = u16::MAX;

/// The least hash that fell in each bin.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sketch([u16; BINS]);

/// FNV-1a. It is the same on every machine, as the advice must be.
fn word_hash(word: &str) -> u64 {
    word.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

impl Sketch {
    pub fn of(text: &str) -> Self {
        let mut bins = [EMPTY; BINS];
        let mut key = String::new();
        let mut before = 0_u64;
        for word in words(text) {
            fold(&text[word], &mut key);
            let own = word_hash(&key);
            let pair = fastrand::Rng::with_seed(before.rotate_left(21) ^ own).u64(..);
            let bin = &mut bins[(pair % BINS as u64) as usize];
            *bin = (*bin).min(((pair >> 48) as u16).min(EMPTY - 1));
            before = own;
        }
        Self(bins)
    }

    /// Estimates the share of the two texts' pairs of words that both have.
    pub fn likeness(&self, other: &Self) -> f32 {
        let mut filled = 0_u16;
        let mut shared = 0_u16;
        for (&own, &other) in self.0.iter().zip(&other.0) {
            filled += u16::from(own != EMPTY || other != EMPTY);
            shared += u16::from(own == other && own != EMPTY);
        }
        f32::from(shared) / f32::from(filled.max(1))
    }

    /// Two bins as one number. Texts that are alike agree in some of their `BINS / 2` bands.
    pub fn band(&self, number: usize) -> Option<u32> {
        let band = u32::from(self.0[2 * number]) << 16 | u32::from(self.0[2 * number + 1]);
        (band != u32::MAX).then_some(band)
    }
}
