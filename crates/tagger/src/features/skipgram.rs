//! Subword vectors learned from the corpus itself, by skip-gram with negative sampling as in fastText.
//!
//! Words and n-grams are hashed into one table, so the model holds no word of its training text.

use std::collections::HashMap;

use fastrand::Rng;

use super::vectors::{fasttext_hash, ngram_hashes};
use crate::Progress;
use crate::input::Input;
use crate::nn::matrix::{Matrix, add, add_scaled, dot};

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
    rows.iter().for_each(|&row| add_scaled(&mut mean, table.row(row), (rows.len() as f32).recip()));
    mean
}

pub fn vector(table: &Matrix, word: &str) -> Vec<f32> {
    mean(table, &rows(word))
}

pub fn learn(inputs: &[&Input], rng: &mut Rng, progress: &dyn Progress) -> Matrix {
    let (mut ids, mut words): (_, Vec<(Vec<usize>, f32)>) = (HashMap::new(), Vec::new());
    let mut lines: Vec<Vec<usize>> = Vec::new();
    for (input, passage) in inputs.iter().flat_map(|input| input.passages.iter().map(move |passage| (input, passage))) {
        let id = |token: usize| {
            let id = *ids.entry(input.word(token).to_lowercase()).or_insert(words.len());
            if id == words.len() {
                words.push((rows(input.word(token)), 0.0));
            }
            words[id].1 += 1.0;
            id
        };
        lines.push(passage.clone().map(id).collect());
    }
    let tokens = lines.iter().map(Vec::len).sum::<usize>().max(1);
    let noise: Vec<usize> =
        words.iter().enumerate().flat_map(|(id, (_, count))| vec![id; count.sqrt().ceil() as usize]).collect();
    let mut table = Matrix::uniform(BUCKETS, DIMENSIONS, (DIMENSIONS as f32).recip(), rng);
    let mut contexts = Matrix::zeros(words.len(), DIMENSIONS);
    let passes = (TOKENS_READ / tokens).clamp(1, MAX_PASSES);
    progress.start("Learning word vectors", passes * tokens);
    let mut done = 0;
    for _ in 0..passes {
        rng.shuffle(&mut lines);
        for line in &lines {
            let rate = RATE * (1.0 - done as f32 / (passes * tokens) as f32);
            let kept: Vec<usize> =
                line.iter().copied().filter(|&id| rng.f32() < (COMMON * tokens as f32 / words[id].1).sqrt()).collect();
            for (at, &id) in kept.iter().enumerate() {
                let (centre, mut change, reach) =
                    (mean(&table, &words[id].0), vec![0.0; DIMENSIONS], rng.usize(1..=WINDOW));
                for near in (at.saturating_sub(reach)..kept.len().min(at + reach + 1)).filter(|&near| near != at) {
                    for draw in 0..=NEGATIVES {
                        let context =
                            contexts.row_mut(if draw == 0 { kept[near] } else { noise[rng.usize(..noise.len())] });
                        let step = rate * (f32::from(draw == 0) - (1.0 + (-dot(&centre, context)).exp()).recip());
                        add_scaled(&mut change, context, step);
                        add_scaled(context, &centre, step);
                    }
                }
                words[id].0.iter().for_each(|&row| add(table.row_mut(row), &change));
            }
            done += line.len();
            progress.advance(line.len());
        }
    }
    standardize(&mut table, &words, tokens as f32);
    table
}

/// Skip-gram vectors share a large common direction, which would drown a window's mean under dropout.
fn standardize(table: &mut Matrix, words: &[(Vec<usize>, f32)], tokens: f32) {
    let (mut centre, mut square) = (vec![0.0; DIMENSIONS], 0.0);
    for (rows, count) in words {
        let vector = mean(table, rows);
        add_scaled(&mut centre, &vector, count / tokens);
        square += dot(&vector, &vector) * count / tokens;
    }
    let scale = (DIMENSIONS as f32 / (square - dot(&centre, &centre)).max(1e-6)).sqrt();
    table
        .each_row_mut()
        .for_each(|row| row.iter_mut().zip(&centre).for_each(|(value, centre)| *value = (*value - centre) * scale));
}
