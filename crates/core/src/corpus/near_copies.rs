//! Texts that were copied with small changes, found by MinHash in linear time.

use std::collections::HashMap;

/// A text is the set of its runs of this many words.
const RUN_WORDS: usize = 3;
/// Shorter texts are alike by chance.
const LEAST_WORDS: usize = 20;
const HASHES: usize = 64;
/// Texts are compared only if this many hashes in a row agree.
const BAND: usize = 4;
/// The share of hashes that agree is about the share of runs that two texts have in common.
const LEAST_AGREEING: usize = 40;

type Signature = [u64; HASHES];

/// SplitMix64's finaliser. The standard hasher may change between versions of Rust, and a seed must repeat a split.
fn mixed(value: u64) -> u64 {
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

fn hash_of(parts: impl Iterator<Item = u64>) -> u64 {
    parts.fold(1, |hash, part| mixed(hash.wrapping_add(part)))
}

fn signature(text: &str) -> Option<Signature> {
    let word_hash = |word: &str| hash_of(word.chars().flat_map(char::to_lowercase).map(u64::from));
    let words: Vec<u64> = text.split_whitespace().map(word_hash).collect();
    let mut least = [u64::MAX; HASHES];
    for run in words.windows(RUN_WORDS) {
        let hash = hash_of(run.iter().copied());
        for (slot, salt) in least.iter_mut().zip(0..) {
            *slot = mixed(hash.wrapping_add(salt)).min(*slot);
        }
    }
    (words.len() >= LEAST_WORDS).then_some(least)
}

/// Pairs of indices. Not every pair of a family is given, but enough to connect it.
pub fn pairs<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<(usize, usize)> {
    let signed: Vec<(usize, Signature)> =
        texts.enumerate().filter_map(|(index, text)| Some((index, signature(text)?))).collect();
    let mut pairs = Vec::new();
    for band in (0..HASHES).step_by(BAND) {
        let mut latest: HashMap<&[u64], &(usize, Signature)> = HashMap::new();
        for own in &signed {
            let Some(earlier) = latest.insert(&own.1[band..band + BAND], own) else { continue };
            if own.1.iter().zip(&earlier.1).filter(|(a, b)| a == b).count() >= LEAST_AGREEING {
                pairs.push((earlier.0, own.0));
            }
        }
    }
    pairs
}
