//! The paper's static features: the mean vector of a token and its neighbours.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use crate::Result;
use crate::input::Input;
use crate::nn::matrix::{Matrix, add_scaled};

/// A row per token. Words with no vector are left out of the mean.
pub fn window_means(
    input: &Input,
    context: usize,
    dimensions: usize,
    vector_of: impl Fn(&str) -> Result<Option<Vec<f32>>>,
) -> Result<Matrix> {
    let mut known = HashMap::new();
    for word in input.words() {
        if let Entry::Vacant(entry) = known.entry(word) {
            entry.insert(vector_of(word)?);
        }
    }
    let vectors: Vec<Option<&[f32]>> = input.words().map(|word| known[word].as_deref()).collect();
    let mut means = Matrix::zeros(input.len(), dimensions);
    for passage in &input.passages {
        for token in passage.clone() {
            let start = token.saturating_sub(context).max(passage.start);
            let window = &vectors[start..passage.end.min(token + context + 1)];
            let share = (window.iter().flatten().count() as f32).recip();
            for vector in window.iter().flatten() {
                add_scaled(means.row_mut(token), vector, share);
            }
        }
    }
    Ok(means)
}
