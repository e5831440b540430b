//! fastText's hashes of words and their n-grams, which index every table of subwords.

use std::ops::RangeInclusive;

/// FNV-1a as fastText has it, with bytes taken as signed.
pub fn fasttext_hash(bytes: impl IntoIterator<Item = u8>) -> u32 {
    bytes.into_iter().fold(2_166_136_261, |hash, byte| (hash ^ byte as i8 as u32).wrapping_mul(16_777_619))
}

/// The hashes of the character n-grams of `<word>`.
pub fn ngram_hashes(word: &str, lengths: RangeInclusive<usize>) -> Vec<u32> {
    let marked = format!("<{word}>");
    let bounds: Vec<usize> = marked.char_indices().map(|(at, _)| at).chain([marked.len()]).collect();
    let mut hashes = Vec::new();
    for length in lengths.take(bounds.len()).filter(|&length| length > 0) {
        for (at, window) in bounds.windows(length + 1).enumerate() {
            let is_lone_marker = length == 1 && (at == 0 || at + 2 == bounds.len());
            if !is_lone_marker {
                hashes.push(fasttext_hash(marked[window[0]..window[length]].bytes()));
            }
        }
    }
    hashes
}
