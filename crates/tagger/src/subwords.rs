//! What the sequence model knows of a token without pretraining: hashed spelling, shape and place.

use std::collections::HashMap;
use std::ops::Range;

use super::features::vectors::{fasttext_hash, ngram_hashes};
use super::input::Input;
use super::nn::parameters::{Id, Parameters};
use super::nn::tape::{Tape, Var};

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

impl Subwords {
    pub fn new(parameters: &mut Parameters) -> Self {
        let spelling = parameters.add_table("spelling", SPELLING_ROWS, SPELLING_WIDTH, RATE);
        Self { spelling, form: parameters.add_table("form", FORM_ROWS, FORM_WIDTH, RATE) }
    }

    /// One row per token of the passages.
    pub fn apply(self, tape: &mut Tape, passages: &[(&Input, Range<usize>)]) -> Var {
        // Row 0 of each kind is the empty bag that a hidden word takes.
        let (mut words, mut grams, mut shapes) = (vec![Vec::new()], vec![Vec::new()], vec![Vec::new()]);
        let (mut seen, mut places) = (HashMap::new(), Vec::new());
        let (mut word_rows, mut gram_rows, mut shape_rows, mut place_rows) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (input, sentence) in
            passages.iter().flat_map(|(input, passage)| input.sentences_in(passage).iter().map(move |s| (input, s)))
        {
            let (before, after) = sentence.place;
            let place = [before.min(5), after.min(5), 10 * before / (before + after + 1)];
            let place = place.into_iter().zip(1..).map(|(value, feature)| form_row(feature, [value as u8]));
            // A sentence's tokens differ only in whether a space comes before them.
            let first_place = places.len();
            places.extend([0, 1].map(|spaced| place.clone().chain([form_row(4, [spaced])]).collect::<Vec<u32>>()));
            for token in sentence.tokens.clone() {
                let word = input.word(token);
                let row = *seen.entry(word).or_insert_with(|| {
                    let word = &word[..word.floor_char_boundary(40)];
                    let plain = word.to_lowercase().replace(|c: char| c.is_ascii_digit(), "0");
                    words.push(vec![fasttext_hash(word.to_lowercase().into_bytes()) % SPELLING_ROWS as u32]);
                    grams.push(
                        ngram_hashes(&plain, 3..=4).into_iter().map(|hash| hash % SPELLING_ROWS as u32).collect(),
                    );
                    shapes.push(vec![form_row(0, shape(word)), form_row(5, [word.chars().count().min(12) as u8])]);
                    words.len() - 1
                });
                let spelled = !tape.chance(HIDE_SPELLING);
                word_rows.push(if spelled && !tape.chance(HIDE_WORD) { row } else { 0 });
                gram_rows.push(if spelled { row } else { 0 });
                shape_rows.push(row);
                place_rows.push(first_place + usize::from(!input.gap(token).is_empty()));
            }
        }
        let mut look_up = |table: Id, bags: Vec<Vec<u32>>, rows: Vec<usize>| {
            let distinct = tape.embed(table, bags);
            tape.gather(distinct, rows)
        };
        let (word, gram) = (look_up(self.spelling, words, word_rows), look_up(self.spelling, grams, gram_rows));
        let (shape, place) = (look_up(self.form, shapes, shape_rows), look_up(self.form, places, place_rows));
        let form = tape.add(shape, place);
        tape.concat(vec![word, gram, form])
    }
}
