//! An encoder's top layers as part of a tagger, so that they train with it.

use std::ops::Range;

use super::bert::{Bert, Layer};
use crate::nn::attention::attention;
use crate::nn::layers::{LayerNorm, Linear};
use crate::nn::parameters::Parameters;
use crate::nn::tape::{Tape, Var};

/// Of the tagger's learning rate. Pretrained weights need far smaller steps than new ones.
const RATE: f32 = 0.04;
const DROPOUT: f32 = 0.1;

#[derive(Clone)]
pub struct TopLayers {
    layers: Vec<Layer<Linear, LayerNorm>>,
    heads: usize,
}

impl TopLayers {
    pub fn new(parameters: &mut Parameters, bert: &Bert) -> Self {
        let layers = bert.trainable.iter().enumerate().map(|(index, layer)| {
            let name = |part: &str| format!("encoder.{index}.{part}");
            layer.clone().map(
                parameters,
                |parameters, part, pair| Linear::from_weights(parameters, &name(part), pair, RATE),
                |parameters, part, pair| LayerNorm::from_weights(parameters, &name(part), pair, bert.epsilon, RATE),
            )
        });
        Self { layers: layers.collect(), heads: bert.heads }
    }

    pub fn apply(&self, tape: &mut Tape, mut x: Var, windows: &[Range<usize>]) -> Var {
        let residual = |tape: &mut Tape, x: Var, change: Var, norm: LayerNorm| {
            let change = tape.dropout(change, DROPOUT);
            let sum = tape.add(x, change);
            norm.apply(tape, sum)
        };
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
