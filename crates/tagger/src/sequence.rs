//! The sequence model of the `fast` and `best` presets.
//!
//! Subword features, and an encoder's states if there is one, go through a BiLSTM over the tokens of a
//! passage. A second BiLSTM runs over the means of its sentences, for topics that come a sentence at a time.

use std::ops::Range;

use fastrand::Rng;

use super::encoder::finetune::TopLayers;
use super::features::{Features, Frozen, Source};
use super::input::{Input, end_to_end};
use super::nn::layers::Linear;
use super::nn::lstm::BiLstm;
use super::nn::matrix::Matrix;
use super::nn::parameters::{Id, Parameters};
use super::nn::tape::{Tape, Var};
use super::subwords::{self, Subwords};

/// The most tokens read together.
pub const LONGEST_PASSAGE: usize = 400;
/// Tokens per training step. A small corpus gets fewer, so that an epoch still takes many steps.
pub const BATCH_TOKENS: usize = 2048;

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

#[derive(Clone)]
enum Pretrained {
    Mix(Id),
    Finetuned(TopLayers),
}

/// Turns passages into a state per token.
#[derive(Clone)]
pub struct Reader {
    subwords: Subwords,
    pretrained: Option<Pretrained>,
    layers: Vec<BiLstm>,
    dropout: f32,
    pub width: usize,
}

impl Reader {
    /// `sizes` has each BiLSTM's state size per direction.
    pub fn new(
        parameters: &mut Parameters,
        features: Option<&Features>,
        sizes: &[usize],
        dropout: f32,
        rng: &mut Rng,
    ) -> Self {
        let subwords = Subwords::new(parameters);
        let pretrained = features.map(|features| match (&features.source, features.shape().0) {
            (Source::Bert(bert), _) if features.spec.finetune > 0 => {
                Pretrained::Finetuned(TopLayers::new(parameters, bert))
            }
            (_, layers) => {
                Pretrained::Mix(parameters.add("mix".to_owned(), Matrix::filled(1, layers, (layers as f32).recip())))
            }
        });
        let mut width = subwords::WIDTH + features.map_or(0, |features| features.shape().1);
        let layer = |(index, &size)| {
            BiLstm::new(parameters, &format!("tokens.{index}"), std::mem::replace(&mut width, 2 * size), size, rng)
        };
        let layers = sizes.iter().enumerate().map(layer).collect();
        Self { subwords, pretrained, layers, dropout, width }
    }

    pub fn apply(&self, tape: &mut Tape, passages: &[Passage]) -> Var {
        let spans: Vec<_> = passages.iter().map(|passage| (passage.input, passage.tokens())).collect();
        let mut x = self.subwords.apply(tape, &spans);
        if let Some(pretrained) = &self.pretrained {
            let states = pretrained.apply(tape, passages);
            x = tape.concat(vec![x, states]);
        }
        let sequences = end_to_end(passages.iter().map(|passage| passage.tokens().len()));
        for layer in &self.layers {
            x = tape.dropout(x, self.dropout);
            x = layer.apply(tape, x, &sequences);
        }
        tape.dropout(x, self.dropout)
    }
}

impl Pretrained {
    fn apply(&self, tape: &mut Tape, passages: &[Passage]) -> Var {
        let frozen = passages.iter().filter_map(|passage| Some((passage, passage.frozen?)));
        match self {
            Self::Mix(weights) => tape.mix(
                Frozen::stack(&frozen.map(|(passage, frozen)| (frozen, passage.tokens())).collect::<Vec<_>>()),
                *weights,
            ),
            Self::Finetuned(top) => {
                let (mut parts, mut windows, mut tokens, mut reached) = (Vec::new(), Vec::new(), Vec::new(), 0);
                for (passage, frozen, layout) in
                    frozen.filter_map(|(passage, frozen)| Some((passage, frozen, frozen.pieces.as_ref()?)))
                {
                    let own = &layout.windows[layout.passages[passage.index].clone()];
                    let rows = own[0].start..own[own.len() - 1].end;
                    let moved =
                        |range: &Range<usize>| range.start - rows.start + reached..range.end - rows.start + reached;
                    windows.extend(own.iter().map(moved));
                    tokens.extend(layout.tokens[passage.tokens()].iter().map(moved));
                    reached += rows.len();
                    parts.push((frozen, rows));
                }
                let pieces = top.apply(tape, Frozen::stack(&parts).into(), &windows);
                tape.pool(pieces, tokens)
            }
        }
    }
}

#[derive(Clone)]
pub struct Network {
    reader: Reader,
    sentences: BiLstm,
    from_token: Linear,
    from_sentence: Linear,
    /// Only over pretrained features, where the time hardly counts.
    from_word: Option<Linear>,
}

impl Network {
    pub fn new(parameters: &mut Parameters, reader: Reader, outputs: usize, rng: &mut Rng) -> Self {
        let size = (reader.width / 4).max(1);
        Self {
            sentences: BiLstm::new(parameters, "sentences", reader.width, size, rng),
            from_token: Linear::new(parameters, "from_token", reader.width, outputs, rng),
            from_sentence: Linear::new(parameters, "from_sentence", 2 * size, outputs, rng),
            from_word: reader
                .pretrained
                .is_some()
                .then(|| Linear::new(parameters, "from_word", reader.width, outputs, rng)),
            reader,
        }
    }

    /// One row per token of the passages.
    pub fn logits(&self, tape: &mut Tape, passages: &[Passage]) -> Var {
        let states = self.reader.apply(tape, passages);
        let sentences: Vec<_> = passages.iter().map(|passage| passage.input.sentences_in(&passage.tokens())).collect();
        let lengths = || sentences.iter().copied().flatten().map(|sentence| sentence.tokens.len());
        let means = tape.pool(states.clone(), end_to_end(lengths()));
        let context = self.sentences.apply(tape, means, &end_to_end(sentences.iter().map(|sentences| sentences.len())));
        let context = tape.dropout(context, self.reader.dropout);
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
    let (groups, mut group_of) =
        (end_to_end(sorted.chunk_by(|a, b| a.0 == b.0).map(<[_]>::len)), vec![0; sorted.len()]);
    for (group, members) in groups.iter().enumerate() {
        sorted[members.clone()].iter().for_each(|&(_, row)| group_of[row] = group);
    }
    let together = tape.gather(x, sorted.iter().map(|&(_, row)| row));
    let means = tape.pool(together, groups);
    tape.gather(means, group_of)
}
