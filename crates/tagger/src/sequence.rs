//! The sequence model of the `fast` and `best` presets.
//!
//! Subword features, and an encoder's states if there is one, go through a BiLSTM over the tokens of a
//! passage. A second BiLSTM runs over the means of its sentences, for topics that come a sentence at a time.

use std::ops::Range;

use fastrand::Rng;

use crate::features::Features;
use crate::features::frozen::Frozen;
use crate::input::{Input, end_to_end};
use crate::nn::layers::Linear;
use crate::nn::lstm::BiLstm;
use crate::nn::matrix::Matrix;
use crate::nn::parameters::{Id, Parameters};
use crate::nn::tape::{Tape, Var};
use crate::nn::transformer::TopLayers;
use crate::subwords::{self, Subwords};

/// The most tokens read together.
pub const LONGEST_PASSAGE: usize = 400;
/// Tokens per training step. A small corpus gets fewer, so that an epoch still takes many steps.
pub const BATCH_TOKENS: usize = 2048;
const RARE_LOGIT: f32 = -6.0;

/// A run of one document's tokens in a batch.
#[derive(Clone)]
pub struct Passage<'a> {
    pub input: &'a Input<'a>,
    pub frozen: Option<&'a Frozen>,
    /// Among the input's passages.
    pub index: usize,
}

impl Passage<'_> {
    pub fn tokens(&self) -> Range<usize> {
        self.input.passages[self.index].clone()
    }
}

/// Every passage of `inputs` with its input's index. Their features are `frozen` if there are any.
pub fn passages<'a>(inputs: &[&'a Input<'a>], frozen: &'a [Frozen]) -> Vec<(usize, Passage<'a>)> {
    let mut passages = Vec::new();
    for (at, &input) in inputs.iter().enumerate() {
        for index in 0..input.passages.len() {
            passages.push((at, Passage { input, frozen: frozen.get(at), index }));
        }
    }
    passages
}

/// The rows that each passage takes in a batch.
pub fn batch_rows(passages: &[Passage]) -> Vec<Range<usize>> {
    end_to_end(passages.iter().map(|passage| passage.tokens().len()))
}

/// A row of frozen features for each token of the passages.
pub fn frozen_rows(passages: &[Passage]) -> Matrix {
    let parts: Vec<_> = passages.iter().filter_map(|passage| Some((passage.frozen?, passage.tokens()))).collect();
    Frozen::stack(&parts)
}

/// How frozen features become a state per token.
#[derive(Clone)]
enum FromFrozen {
    Mix(Id),
    Finetuned(TopLayers),
}

/// Turns passages into a state per token.
#[derive(Clone)]
pub struct TokenEncoder {
    subwords: Subwords,
    pretrained: Option<FromFrozen>,
    layers: Vec<BiLstm>,
    dropout: f32,
    pub width: usize,
}

impl TokenEncoder {
    /// `sizes` has each BiLSTM's state size per direction.
    pub fn new(
        parameters: &mut Parameters,
        features: Option<&Features>,
        sizes: &[usize],
        dropout: f32,
        rng: &mut Rng,
    ) -> Self {
        let subwords = Subwords::new(parameters);
        let pretrained = features.map(|features| FromFrozen::new(parameters, features));
        let mut width = subwords::WIDTH + features.map_or(0, |features| features.shape().width);
        let mut layers = Vec::new();
        for (index, &size) in sizes.iter().enumerate() {
            layers.push(BiLstm::new(parameters, &format!("tokens.{index}"), width, size, rng));
            width = 2 * size;
        }
        Self { subwords, pretrained, layers, dropout, width }
    }

    pub fn apply(&self, tape: &mut Tape, passages: &[Passage]) -> Var {
        let spans: Vec<_> = passages.iter().map(|passage| (passage.input, passage.tokens())).collect();
        let (mut x, layers) = match &self.layers[..] {
            [first, rest @ ..] if !tape.is_training() && self.pretrained.is_none() => {
                (self.subwords.predict(tape, &spans, *first).into(), rest)
            }
            all => (self.subwords.apply(tape, &spans), all),
        };
        if let Some(pretrained) = &self.pretrained {
            let states = pretrained.apply(tape, passages);
            x = tape.concat(vec![x, states]);
        }
        let sequences = batch_rows(passages);
        for layer in layers {
            x = tape.dropout(x, self.dropout);
            x = layer.apply(tape, x, &sequences);
        }
        tape.dropout(x, self.dropout)
    }
}

impl FromFrozen {
    fn new(parameters: &mut Parameters, features: &Features) -> Self {
        match features.top_weights() {
            Some(pretrained) => Self::Finetuned(TopLayers::new(parameters, pretrained)),
            None => Self::Mix(parameters.add_mix(features.shape().layers)),
        }
    }

    fn apply(&self, tape: &mut Tape, passages: &[Passage]) -> Var {
        match self {
            Self::Mix(weights) => tape.mix(frozen_rows(passages), *weights),
            Self::Finetuned(top) => finetuned_states(tape, top, passages),
        }
    }
}

/// Takes the passages' word pieces through the top layers, and averages each token's.
fn finetuned_states(tape: &mut Tape, top: &TopLayers, passages: &[Passage]) -> Var {
    let mut parts = Vec::new();
    let mut windows = Vec::new();
    let mut tokens = Vec::new();
    let mut batch_start = 0;
    for passage in passages {
        let Some(frozen @ Frozen { pieces: Some(layout), .. }) = passage.frozen else { continue };
        let own_windows = &layout.windows[layout.passages[passage.index].clone()];
        let rows = own_windows[0].start..own_windows[own_windows.len() - 1].end;
        let in_batch =
            |range: &Range<usize>| range.start - rows.start + batch_start..range.end - rows.start + batch_start;
        windows.extend(own_windows.iter().map(in_batch));
        tokens.extend(layout.tokens[passage.tokens()].iter().map(in_batch));
        batch_start += rows.len();
        parts.push((frozen, rows));
    }
    let pieces = top.apply(tape, Frozen::stack(&parts).into(), &windows);
    tape.pool(pieces, tokens)
}

#[derive(Clone)]
pub struct Network {
    tokens: TokenEncoder,
    sentences: BiLstm,
    from_token: Linear,
    from_sentence: Linear,
    /// Only over pretrained features, where the time hardly counts.
    from_word: Option<Linear>,
}

impl Network {
    pub fn new(parameters: &mut Parameters, tokens: TokenEncoder, outputs: usize, rng: &mut Rng) -> Self {
        let size = (tokens.width / 4).max(1);
        Self {
            sentences: BiLstm::new(parameters, "sentences", tokens.width, size, rng),
            from_token: Linear::new(parameters, "from_token", tokens.width, outputs, rng),
            from_sentence: Linear::new(parameters, "from_sentence", 2 * size, outputs, rng),
            from_word: tokens
                .pretrained
                .is_some()
                .then(|| Linear::new(parameters, "from_word", tokens.width, outputs, rng)),
            tokens,
        }
    }

    /// Makes every class but the first of each softmax unlikely. With many rare labels, a network that must first learn
    /// that saturates its states in doing so.
    pub fn expect_little(&self, parameters: &mut Parameters, classes: usize) {
        for softmax in parameters[self.from_token.bias].data.chunks_mut(classes) {
            softmax[1..].fill(RARE_LOGIT);
        }
    }

    /// One row per token of the passages.
    pub fn logits(&self, tape: &mut Tape, passages: &[Passage]) -> Var {
        let states = self.tokens.apply(tape, passages);
        let sentences: Vec<_> = passages.iter().map(|passage| passage.input.sentences_in(&passage.tokens())).collect();
        let lengths = || sentences.iter().copied().flatten().map(|sentence| sentence.tokens.len());
        let means = tape.pool(states.clone(), end_to_end(lengths()));
        let context = self.sentences.apply(tape, means, &end_to_end(sentences.iter().map(|sentences| sentences.len())));
        let context = tape.dropout(context, self.tokens.dropout);
        let by_sentence = self.from_sentence.apply(tape, context);
        let shared =
            tape.gather(by_sentence, lengths().enumerate().flat_map(|(row, length)| std::iter::repeat_n(row, length)));
        let shared = match self.from_word {
            Some(from_word) => {
                let by_token = from_word.apply(tape, states.clone());
                let by_word = mean_by_word(tape, by_token, passages);
                tape.add(shared, by_word)
            }
            None => shared,
        };
        let own = self.from_token.apply(tape, states);
        tape.add(own, shared)
    }
}

/// Gives each token the mean over its word's occurrences in the passage. An abbreviation is explained
/// once, and means the same everywhere.
fn mean_by_word(tape: &mut Tape, x: Var, passages: &[Passage]) -> Var {
    let words = passages
        .iter()
        .enumerate()
        .flat_map(|(at, passage)| passage.tokens().map(move |token| (at, passage.input.word(token))));
    let mut sorted: Vec<_> = words.zip(0..).collect();
    sorted.sort_unstable();
    let groups = end_to_end(sorted.chunk_by(|a, b| a.0 == b.0).map(<[_]>::len));
    let mut group_of = vec![0; sorted.len()];
    for (group, members) in groups.iter().enumerate() {
        for &(_, row) in sorted[members.clone()].iter() {
            group_of[row] = group;
        }
    }
    let together = tape.gather(x, sorted.iter().map(|&(_, row)| row));
    let means = tape.pool(together, groups);
    tape.gather(means, group_of)
}
