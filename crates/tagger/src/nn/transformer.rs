//! A transformer's layers, and an encoder's top ones as part of a tagger, so that they train with it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::attention::attention;
use super::layers::{Affine, LayerNorm, Linear};
use super::parameters::Parameters;
use super::tape::{Tape, Var};

/// Of the tagger's learning rate. Pretrained weights need far smaller steps than new ones.
const RATE: f32 = 0.04;
const DROPOUT: f32 = 0.1;

/// One transformer layer, whose linear maps are `L` and whose norms are `N`.
#[derive(Clone, Serialize, Deserialize)]
pub struct Layer<L = Affine, N = Affine> {
    /// Queries, keys and values, with the attention's scale folded into the queries.
    pub joined: L,
    pub merge: L,
    pub attention_norm: N,
    pub widen: L,
    pub narrow: L,
    pub output_norm: N,
}

impl<L> Layer<L> {
    pub fn map<M>(self, convert: impl Fn(L) -> M) -> Layer<M> {
        Layer {
            joined: convert(self.joined),
            merge: convert(self.merge),
            attention_norm: self.attention_norm,
            widen: convert(self.widen),
            narrow: convert(self.narrow),
            output_norm: self.output_norm,
        }
    }
}

/// An encoder's top layers as they were pretrained.
pub struct TopWeights {
    pub layers: Vec<Layer>,
    pub heads: usize,
    pub epsilon: f32,
}

#[derive(Clone)]
pub struct TopLayers {
    layers: Vec<Layer<Linear, LayerNorm>>,
    heads: usize,
}

impl TopLayers {
    pub fn new(parameters: &mut Parameters, pretrained: &TopWeights) -> Self {
        let mut layers = Vec::new();
        for (index, layer) in pretrained.layers.iter().enumerate() {
            let mut add = |part: &str, weights: &Affine| {
                Linear::from_weights(parameters, &format!("encoder.{index}.{part}"), weights.clone(), RATE)
            };
            layers.push(Layer {
                joined: add("joined", &layer.joined),
                merge: add("merge", &layer.merge),
                attention_norm: LayerNorm::new(add("attention_norm", &layer.attention_norm), pretrained.epsilon),
                widen: add("widen", &layer.widen),
                narrow: add("narrow", &layer.narrow),
                output_norm: LayerNorm::new(add("output_norm", &layer.output_norm), pretrained.epsilon),
            });
        }
        Self { layers, heads: pretrained.heads }
    }

    pub fn apply(&self, tape: &mut Tape, mut x: Var, windows: &[Range<usize>]) -> Var {
        for layer in &self.layers {
            let joined = layer.joined.apply(tape, x.clone());
            let attended = attention(tape, joined, windows, self.heads);
            let merged = layer.merge.apply(tape, attended);
            x = residual(tape, x, merged, layer.attention_norm);
            let wide = layer.widen.apply(tape, x.clone());
            let wide = tape.gelu(wide);
            let narrow = layer.narrow.apply(tape, wide);
            x = residual(tape, x, narrow, layer.output_norm);
        }
        x
    }
}

fn residual(tape: &mut Tape, x: Var, change: Var, norm: LayerNorm) -> Var {
    let change = tape.dropout(change, DROPOUT);
    let sum = tape.add(x, change);
    norm.apply(tape, sum)
}
