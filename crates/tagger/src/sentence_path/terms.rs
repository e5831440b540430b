//! A sentence as TF-IDF of its words, their beginnings, their pairs, and its place in the document.

use rustc_hash::FxHashMap;

use crate::hashing::fasttext_hash;
use crate::input::{Input, Sentence, SentencePosition};
use crate::nn::matrix::Matrix;

/// A term must be in this many sentences.
const LEAST_SENTENCES: u32 = 3;
const MOST_TERMS: usize = 200_000;
/// A word's beginning stands in for its stem, in any language.
const STEM_CHARS: usize = 5;
/// So many bits are exact in a stored float.
const HASH_BITS: u32 = 24;

/// Rows of the vocabulary, with their values.
pub type Vector = Vec<(u32, f32)>;

fn term(kind: u8, bytes: impl IntoIterator<Item = u8>) -> u32 {
    let hash = fasttext_hash([kind].into_iter().chain(bytes));
    (hash ^ (hash >> HASH_BITS)) % (1 << HASH_BITS)
}

fn of_sentence(input: &Input, sentence: &Sentence) -> Vec<u32> {
    let SentencePosition { before, after } = sentence.place;
    let tenth = 10 * before / (before + after + 1);
    let mut terms = vec![term(0, [tenth as u8]), term(1, [(before + 1).ilog2() as u8])];
    let mut last = String::new();
    for word in
        sentence.tokens.clone().map(|token| input.word(token)).filter(|word| word.starts_with(char::is_alphanumeric))
    {
        let word: String = word.to_lowercase().chars().map(|c| if c.is_ascii_digit() { '0' } else { c }).collect();
        terms.push(term(2, word.bytes()));
        if let Some((end, _)) = word.char_indices().nth(STEM_CHARS) {
            terms.push(term(3, word[..end].bytes()));
        }
        if !last.is_empty() {
            terms.push(term(4, last.bytes().chain([b' ']).chain(word.bytes())));
        }
        last = word;
    }
    terms.sort_unstable();
    terms
}

/// Each sentence's hashed terms, sorted.
pub fn of(input: &Input) -> Vec<Vec<u32>> {
    input.sentences.iter().map(|sentence| of_sentence(input, sentence)).collect()
}

#[derive(Clone)]
pub struct Vocabulary {
    /// Each row's term and its rarity, the commonest first.
    terms: Vec<(u32, f32)>,
    rows: FxHashMap<u32, u32>,
}

impl Vocabulary {
    fn new(terms: Vec<(u32, f32)>) -> Self {
        Self { rows: terms.iter().map(|&(term, _)| term).zip(0..).collect(), terms }
    }

    pub fn of<'a>(sentences: impl Iterator<Item = &'a Vec<u32>>) -> Self {
        let mut holders: FxHashMap<u32, u32> = FxHashMap::default();
        let mut count = 0;
        for terms in sentences {
            count += 1;
            for same in terms.chunk_by(|a, b| a == b) {
                *holders.entry(same[0]).or_default() += 1;
            }
        }
        let mut kept: Vec<(u32, u32)> = holders.into_iter().filter(|&(_, held)| held >= LEAST_SENTENCES).collect();
        kept.sort_unstable_by_key(|&(term, held)| (std::cmp::Reverse(held), term));
        kept.truncate(MOST_TERMS);
        let rarity = |held: u32| 1.0 + ((1 + count) as f32 / (1 + held) as f32).ln();
        Self::new(kept.into_iter().map(|(term, held)| (term, rarity(held))).collect())
    }

    pub fn size(&self) -> usize {
        self.terms.len()
    }

    /// Of length 1, and then a 1 for the bias. `terms` are sorted.
    pub fn vector(&self, terms: &[u32]) -> Vector {
        let entry = |same: &[u32]| {
            let &row = self.rows.get(&same[0])?;
            Some((row, (1.0 + (same.len() as f32).ln()) * self.terms[row as usize].1))
        };
        let mut vector: Vector = terms.chunk_by(|a, b| a == b).filter_map(entry).collect();
        let length = vector.iter().map(|(_, value)| value * value).sum::<f32>().sqrt();
        for (_, value) in &mut vector {
            *value /= length;
        }
        vector.push((self.size() as u32, 1.0));
        vector
    }

    pub fn to_matrix(&self) -> Matrix {
        Matrix::new(self.size(), 2, self.terms.iter().flat_map(|&(term, rarity)| [term as f32, rarity]).collect())
    }

    pub fn from_matrix(stored: &Matrix) -> Self {
        Self::new(stored.each_row().map(|row| (row[0] as u32, row[1])).collect())
    }
}
