//! Subword vectors learned from the corpus itself, by skip-gram with negative sampling as in fastText.
//!
//! Words and n-grams are hashed into one table, so the model holds no word of its training text.

use std::collections::HashMap;

use fastrand::Rng;

use crate::Progress;
use crate::hashing::{fasttext_hash, ngram_hashes};
use crate::input::Input;
use crate::nn::matrix::{Matrix, add, add_scaled, dot};
use hare_core::seeded::{below, shuffle};

pub const BUCKETS: usize = 1 << 15;
pub const DIMENSIONS: usize = 96;
const WINDOW: usize = 5;
const NEGATIVES: usize = 5;
const RATE: f32 = 0.05;
/// A small corpus gets more passes, until about this many tokens have gone by.
const TOKENS_READ: usize = 2_000_000;
const MAX_PASSES: usize = 40;
/// Words more frequent than this are thinned out.
const COMMON: f32 = 1e-3;

fn rows(word: &str) -> Vec<usize> {
    let word = word[..word.floor_char_boundary(60)].to_lowercase();
    ngram_hashes(&word, 3..=5)
        .into_iter()
        .chain([fasttext_hash(word.bytes())])
        .map(|hash| hash as usize % BUCKETS)
        .collect()
}

fn mean(table: &Matrix, rows: &[usize]) -> Vec<f32> {
    let mut mean = vec![0.0; table.cols];
    for &row in rows.iter() {
        add_scaled(&mut mean, table.row(row), (rows.len() as f32).recip());
    }
    mean
}

pub fn vector(table: &Matrix, word: &str) -> Vec<f32> {
    mean(table, &rows(word))
}

struct Word {
    /// Of the table.
    rows: Vec<usize>,
    count: f32,
}

/// The corpus's distinct words, and each of its passages as indices into them.
fn vocabulary(inputs: &[&Input]) -> (Vec<Word>, Vec<Vec<usize>>) {
    let mut ids = HashMap::new();
    let mut words = Vec::new();
    let mut lines = Vec::new();
    for input in inputs {
        for passage in &input.passages {
            let mut line = Vec::new();
            for word in passage.clone().map(|token| input.word(token)) {
                let id = *ids.entry(word.to_lowercase()).or_insert(words.len());
                if id == words.len() {
                    words.push(Word { rows: rows(word), count: 0.0 });
                }
                words[id].count += 1.0;
                line.push(id);
            }
            lines.push(line);
        }
    }
    (words, lines)
}

struct SkipGram<'a> {
    words: &'a [Word],
    /// Negatives are drawn from here, where a word stands as often as the root of its count.
    noise: Vec<usize>,
    table: Matrix,
    /// A row per word.
    contexts: Matrix,
}

impl SkipGram<'_> {
    /// Moves the word at `at` towards its neighbours, and away from words drawn at random.
    fn step(&mut self, line: &[usize], at: usize, rate: f32, rng: &mut Rng) {
        let rows = &self.words[line[at]].rows;
        let centre = mean(&self.table, rows);
        let mut change = vec![0.0; DIMENSIONS];
        let reach = 1 + below(rng, WINDOW);
        let window = at.saturating_sub(reach)..line.len().min(at + reach + 1);
        for near in window.filter(|&near| near != at) {
            for draw in 0..=NEGATIVES {
                let is_neighbour = draw == 0;
                let word = if is_neighbour { line[near] } else { self.noise[below(rng, self.noise.len())] };
                let context = self.contexts.row_mut(word);
                let predicted = (1.0 + (-dot(&centre, context)).exp()).recip();
                let step = rate * (f32::from(is_neighbour) - predicted);
                add_scaled(&mut change, context, step);
                add_scaled(context, &centre, step);
            }
        }
        for &row in rows {
            add(self.table.row_mut(row), &change);
        }
    }
}

pub fn learn(inputs: &[&Input], rng: &mut Rng, progress: &dyn Progress) -> Matrix {
    let (words, mut lines) = vocabulary(inputs);
    let tokens = lines.iter().map(Vec::len).sum::<usize>().max(1);
    let mut model = SkipGram {
        words: &words,
        noise: words.iter().enumerate().flat_map(|(id, word)| vec![id; word.count.sqrt().ceil() as usize]).collect(),
        table: Matrix::uniform(BUCKETS, DIMENSIONS, (DIMENSIONS as f32).recip(), rng),
        contexts: Matrix::zeros(words.len(), DIMENSIONS),
    };
    let chance_to_keep = |id: usize| (COMMON * tokens as f32 / words[id].count).sqrt();
    let passes = (TOKENS_READ / tokens).clamp(1, MAX_PASSES);
    progress.start("Learning word vectors", passes * tokens);
    let mut done = 0;
    for _ in 0..passes {
        shuffle(rng, &mut lines);
        for line in &lines {
            let rate = RATE * (1.0 - done as f32 / (passes * tokens) as f32);
            let kept: Vec<usize> = line.iter().copied().filter(|&id| rng.f32() < chance_to_keep(id)).collect();
            for at in 0..kept.len() {
                model.step(&kept, at, rate, rng);
            }
            done += line.len();
            progress.advance(line.len());
        }
    }
    standardize(&mut model.table, &words, tokens as f32);
    model.table
}

/// Skip-gram vectors share a large common direction, which would drown a window's mean under dropout.
fn standardize(table: &mut Matrix, words: &[Word], tokens: f32) {
    let mut centre = vec![0.0; DIMENSIONS];
    let mut square = 0.0;
    for Word { rows, count } in words {
        let vector = mean(table, rows);
        add_scaled(&mut centre, &vector, count / tokens);
        square += dot(&vector, &vector) * count / tokens;
    }
    let scale = (DIMENSIONS as f32 / (square - dot(&centre, &centre)).max(1e-6)).sqrt();
    for row in table.each_row_mut() {
        for (value, centre) in row.iter_mut().zip(&centre) {
            *value = (*value - centre) * scale;
        }
    }
}
