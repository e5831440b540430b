//! Sealing what a browser keeps, under keys that only the documents give.
//!
//! A key names its rows as well as sealing them, so storage shows neither what a row holds nor what it is about.

use std::collections::BTreeSet;

use aes_siv::KeyInit;
use aes_siv::siv::Aes128Siv;
use sha2::{Digest as _, Sha256};

use hare_core::ids::Digest;

/// A pile that has half of its texts in common with another shares one of these with it, 98 times in 100. With a tenth
/// in common it does so once in 150.
const NEAR_KEYS: usize = 64;
const TEXTS_IN_A_NEAR_KEY: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key([u8; 32]);

impl Key {
    /// `purpose` keeps apart the keys that one secret gives.
    pub fn derived(purpose: &str, secret: impl AsRef<[u8]>) -> Self {
        Self(Sha256::new().chain_update(purpose).chain_update([0]).chain_update(secret).finalize().into())
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        bytes.try_into().ok().map(Self)
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    /// What the key's row is stored under, or what the names of its rows start with.
    pub fn name(&self) -> String {
        Digest::of(Self::derived("name", self.0).0).to_string()
    }

    fn cipher(&self) -> Aes128Siv {
        Aes128Siv::new(&Self::derived("cipher", self.0).0.into())
    }

    /// AES-SIV (RFC 5297), which needs no nonce. The same content gives the same bytes, so a second write is harmless.
    pub fn seal(&self, content: &[u8]) -> Vec<u8> {
        self.cipher().encrypt([b"hare"], content).expect("one header is within the limit")
    }

    /// `None` if another key sealed it, or it is damaged.
    pub fn open(&self, sealed: &[u8]) -> Option<Vec<u8>> {
        self.cipher().decrypt([b"hare"], sealed).ok()
    }
}

/// The keys that a pile's texts give, in whatever order and under whatever names.
#[derive(Clone, Debug, PartialEq)]
pub struct PileKeys {
    /// From all of them.
    pub exact: Key,
    /// Each from a few, so that a pile that has gained or lost some files still finds its project.
    pub near: Vec<Key>,
}

/// Takes a pile's texts one by one.
pub struct KeyMaker {
    texts: BTreeSet<Digest>,
    /// For each of many random orders, the first text.
    firsts: Vec<(u64, Digest)>,
}

impl Default for KeyMaker {
    fn default() -> Self {
        Self { texts: BTreeSet::new(), firsts: vec![(u64::MAX, Digest::of("")); NEAR_KEYS * TEXTS_IN_A_NEAR_KEY] }
    }
}

impl KeyMaker {
    pub fn add(&mut self, text: Digest) {
        self.texts.insert(text);
        let mut lots = fastrand::Rng::with_seed(text.short().0);
        for first in &mut self.firsts {
            *first = (*first).min((lots.u64(..), text));
        }
    }

    pub fn finish(self) -> PileKeys {
        let joined = |texts: &BTreeSet<Digest>| texts.iter().flat_map(|text| text.bytes()).collect::<Vec<u8>>();
        let groups = self.firsts.chunks(TEXTS_IN_A_NEAR_KEY).map(|firsts| firsts.iter().map(|first| first.1).collect());
        let groups: BTreeSet<BTreeSet<Digest>> = groups.collect();
        let near = groups.iter().map(|texts| Key::derived("some of a pile", joined(texts)));
        PileKeys { exact: Key::derived("a pile", joined(&self.texts)), near: near.collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keys(numbers: impl Iterator<Item = usize>) -> PileKeys {
        let mut maker = KeyMaker::default();
        numbers.for_each(|number| maker.add(Digest::of(format!("Note {number}."))));
        maker.finish()
    }

    #[test]
    fn only_its_own_key_opens_what_is_sealed() {
        let [own, other] = ["a", "b"].map(|secret| Key::derived("test", secret));
        let mut sealed = own.seal(b"fell on the stairs");
        assert!(!sealed.windows(6).any(|part| part == b"stairs"));
        assert_eq!((own.open(&sealed).unwrap(), other.open(&sealed)), (b"fell on the stairs".to_vec(), None));
        sealed[20] ^= 1;
        assert_eq!(own.open(&sealed), None);
    }

    #[test]
    fn a_pile_is_known_in_any_order_and_with_a_few_files_more_but_not_by_one_of_them() {
        let pile = keys(0..200);
        let is_near = |other: PileKeys| other.near.iter().any(|key| pile.near.contains(key));
        assert_eq!(keys((0..200).rev()), pile);
        assert_ne!(keys(0..201).exact, pile.exact);
        assert!(is_near(keys(0..240)) && is_near(keys(40..200)));
        assert!((0..200).all(|one| !is_near(keys(one..one + 1))) && !is_near(keys(195..400)));
    }
}
