//! What the sequence model knows of a token without pretraining: hashed spelling, shape and place.

use std::collections::HashMap;
use std::ops::Range;

use crate::hashing::{fasttext_hash, ngram_hashes};
use crate::input::{Input, Place};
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

/// Bags of a table's rows, each distinct one held once, and which of them each token takes.
struct Bags {
    distinct: Vec<Vec<u32>>,
    by_token: Vec<usize>,
}

/// The bag that a hidden word takes.
const EMPTY_BAG: usize = 0;

impl Bags {
    fn new() -> Self {
        Self { distinct: Vec::new(), by_token: Vec::new() }
    }

    fn with_empty_bag() -> Self {
        Self { distinct: vec![Vec::new()], by_token: Vec::new() }
    }

    fn look_up(self, tape: &mut Tape, table: Id) -> Var {
        let distinct = tape.embed(table, self.distinct);
        tape.gather(distinct, self.by_token)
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

fn place_bag(Place { before, after }: Place, follows_space: bool) -> Vec<u32> {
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
        let mut words = Bags::with_empty_bag();
        let mut grams = Bags::with_empty_bag();
        let mut shapes = Bags::with_empty_bag();
        let mut places = Bags::new();
        let mut bag_of_word = HashMap::new();
        for (input, passage) in passages {
            for sentence in input.sentences_in(passage) {
                // A sentence's tokens differ only in whether a space comes before them.
                let first_place = places.distinct.len();
                places.distinct.extend([place_bag(sentence.place, false), place_bag(sentence.place, true)]);
                for token in sentence.tokens.clone() {
                    let word = input.word(token);
                    let bag = *bag_of_word.entry(word).or_insert_with(|| {
                        let word = &word[..word.floor_char_boundary(40)];
                        words.distinct.push(word_bag(word));
                        grams.distinct.push(gram_bag(word));
                        shapes.distinct.push(shape_bag(word));
                        words.distinct.len() - 1
                    });
                    let hides_spelling = tape.chance(HIDE_SPELLING);
                    let hides_word = hides_spelling || tape.chance(HIDE_WORD);
                    words.by_token.push(if hides_word { EMPTY_BAG } else { bag });
                    grams.by_token.push(if hides_spelling { EMPTY_BAG } else { bag });
                    shapes.by_token.push(bag);
                    places.by_token.push(first_place + usize::from(!input.gap(token).is_empty()));
                }
            }
        }
        let word = words.look_up(tape, self.spelling);
        let gram = grams.look_up(tape, self.spelling);
        let shape = shapes.look_up(tape, self.form);
        let place = places.look_up(tape, self.form);
        let form = tape.add(shape, place);
        tape.concat(vec![word, gram, form])
    }
}
