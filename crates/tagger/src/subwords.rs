//! What the sequence model knows of a token without pretraining: hashed spelling, shape and place.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::hashing::{fasttext_hash, ngram_hashes};
use crate::input::{Input, SentencePosition, end_to_end};
use crate::nn::lstm::{BiLstm, Shared};
use crate::nn::matrix::Matrix;
use crate::nn::parameters::{Id, Parameters};
use crate::nn::tape::{Tape, Var};

const SPELLING_ROWS: usize = 1 << 16;
const SPELLING_WIDTH: usize = 48;
const FORM_ROWS: usize = 1 << 11;
const FORM_WIDTH: usize = 32;
/// The whole word, its n-grams, and its shape with its place.
pub const WIDTH: usize = 2 * SPELLING_WIDTH + FORM_WIDTH;
/// How often training hides a word, so that the model learns to cope with words it has not seen.
const HIDE_WORD: f32 = 0.25;
const HIDE_SPELLING: f32 = 0.1;
/// Of the learning rate. A row is updated only when its word turns up, so it needs longer steps.
const RATE: f32 = 5.0;

#[derive(Clone, Copy)]
pub struct Subwords {
    spelling: Id,
    form: Id,
}

/// `Xx` for "Walks", `XXd` for "BRCA1": kinds of character, with at most two in a row.
fn shape(word: &str) -> Vec<u8> {
    let kind = |c: char| match c {
        _ if c.is_uppercase() => b'X',
        _ if c.is_alphabetic() => b'x',
        _ if c.is_numeric() => b'd',
        _ => c as u8,
    };
    let kinds: Vec<u8> = word.chars().map(kind).collect();
    kinds.chunk_by(|a, b| a == b).flat_map(|run| &run[..run.len().min(2)]).copied().take(8).collect()
}

fn form_row(feature: u8, value: impl IntoIterator<Item = u8>) -> u32 {
    fasttext_hash([feature].into_iter().chain(value)) % FORM_ROWS as u32
}

/// Bags of a table's rows for each distinct word and place, and which of those each token has.
#[derive(Default)]
struct Bags {
    words: Vec<Vec<u32>>,
    grams: Vec<Vec<u32>>,
    shapes: Vec<Vec<u32>>,
    places: Vec<Vec<u32>>,
    word_of: Vec<usize>,
    place_of: Vec<usize>,
}

/// The bag that a hidden word takes.
const EMPTY_BAG: usize = 0;

impl Bags {
    fn of(passages: &[(&Input, Range<usize>)]) -> Self {
        let empty = || vec![Vec::new()];
        let mut bags = Self { words: empty(), grams: empty(), shapes: empty(), ..Self::default() };
        let mut known_words = FxHashMap::default();
        let mut known_places = FxHashMap::default();
        for (input, passage) in passages {
            for sentence in input.sentences_in(passage) {
                // A sentence's tokens differ only in whether a space comes before them.
                let places = [false, true].map(|follows_space| {
                    *known_places.entry(place_bag(sentence.place, follows_space)).or_insert_with_key(|bag| {
                        bags.places.push(bag.clone());
                        bags.places.len() - 1
                    })
                });
                for token in sentence.tokens.clone() {
                    let word = *known_words.entry(input.word(token)).or_insert_with_key(|word| bags.add_word(word));
                    bags.word_of.push(word);
                    bags.place_of.push(places[usize::from(!input.gap(token).is_empty())]);
                }
            }
        }
        bags
    }

    fn add_word(&mut self, word: &str) -> usize {
        let word = &word[..word.floor_char_boundary(40)];
        self.words.push(word_bag(word));
        self.grams.push(gram_bag(word));
        self.shapes.push(shape_bag(word));
        self.words.len() - 1
    }
}

fn word_bag(word: &str) -> Vec<u32> {
    vec![fasttext_hash(word.to_lowercase().into_bytes()) % SPELLING_ROWS as u32]
}

fn gram_bag(word: &str) -> Vec<u32> {
    let plain = word.to_lowercase().replace(|c: char| c.is_ascii_digit(), "0");
    ngram_hashes(&plain, 3..=4).into_iter().map(|hash| hash % SPELLING_ROWS as u32).collect()
}

fn shape_bag(word: &str) -> Vec<u32> {
    vec![form_row(0, shape(word)), form_row(5, [word.chars().count().min(12) as u8])]
}

fn place_bag(SentencePosition { before, after }: SentencePosition, follows_space: bool) -> Vec<u32> {
    let tenth = 10 * before / (before + after + 1);
    vec![
        form_row(1, [before.min(5) as u8]),
        form_row(2, [after.min(5) as u8]),
        form_row(3, [tenth as u8]),
        form_row(4, [u8::from(follows_space)]),
    ]
}

impl Subwords {
    pub fn new(parameters: &mut Parameters) -> Self {
        let spelling = parameters.add_table("spelling", SPELLING_ROWS, SPELLING_WIDTH, RATE);
        Self { spelling, form: parameters.add_table("form", FORM_ROWS, FORM_WIDTH, RATE) }
    }

    /// One row per token of the passages.
    pub fn apply(self, tape: &mut Tape, passages: &[(&Input, Range<usize>)]) -> Var {
        let Bags { words, grams, shapes, places, word_of, place_of } = Bags::of(passages);
        let mut shown_word = word_of.clone();
        let mut shown_spelling = word_of.clone();
        for (word, spelling) in shown_word.iter_mut().zip(&mut shown_spelling) {
            if tape.chance(HIDE_SPELLING) {
                *spelling = EMPTY_BAG;
                *word = EMPTY_BAG;
            } else if tape.chance(HIDE_WORD) {
                *word = EMPTY_BAG;
            }
        }
        let mut look_up = |table, bags, by_token: Vec<usize>| {
            let distinct = tape.embed(table, bags);
            tape.gather(distinct, by_token)
        };
        let word = look_up(self.spelling, words, shown_word);
        let gram = look_up(self.spelling, grams, shown_spelling);
        let shape = look_up(self.form, shapes, word_of);
        let place = look_up(self.form, places, place_of);
        let form = tape.add(shape, place);
        tape.concat(vec![word, gram, form])
    }

    /// The same through `layer`, without training. Each distinct word and place is worked on once.
    pub fn predict(self, tape: &mut Tape, passages: &[(&Input, Range<usize>)], layer: BiLstm) -> Matrix {
        let Bags { words, grams, shapes, places, word_of, place_of } = Bags::of(passages);
        let by_word =
            vec![tape.embed(self.spelling, words), tape.embed(self.spelling, grams), tape.embed(self.form, shapes)];
        let by_word = tape.concat(by_word);
        let by_place = tape.embed(self.form, places);
        let parts = [
            Shared { rows: &by_word, first_col: 0, by_token: &word_of },
            Shared { rows: &by_place, first_col: WIDTH - FORM_WIDTH, by_token: &place_of },
        ];
        layer.predict(tape.parameters, &parts, &end_to_end(passages.iter().map(|(_, tokens)| tokens.len())))
    }
}
