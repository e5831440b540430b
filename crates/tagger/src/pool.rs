//! What an epoch is drawn from: tokens for the paper's tagger, and passages for a sequence model.

use fastrand::Rng;

use crate::example::Example;
use crate::input::batches;
use crate::tagger::{Network, Tagger};
use hare_core::seeded::shuffle;

/// A sequence model's epoch takes every passage that it must, and others up to this many tokens or
/// as many as those hold. Calibration undoes the shift in the share that is relevant.
const EPOCH_TOKENS: usize = 300_000;
/// The same, where the others are those that teach most.
const WEIGHED_EPOCH_TOKENS: usize = 100_000;

/// How much a passage has to teach.
#[derive(Clone, Copy)]
pub enum Worth {
    EveryEpoch,
    /// Its chance of being drawn is in proportion.
    Weight(f32),
}

/// A token or a passage of one example. Kept small, since a corpus may have millions.
#[derive(Clone, Copy)]
struct Entry {
    example: u32,
    index: u32,
}

#[derive(Clone, Default)]
pub struct Pool {
    wanted: Vec<Entry>,
    others: Vec<Entry>,
    /// Of `others`. Empty where they are all alike.
    weights: Vec<f32>,
}

impl Pool {
    /// What holds gold is wanted. A teacher's text is drawn with the irrelevant.
    pub fn new(tagger: &Tagger, examples: &[Example]) -> Self {
        let mut pool = Self::default();
        for (example, at) in examples.iter().zip(0..) {
            let passages = example.input.passages.iter().cloned();
            let relevance: Vec<Option<bool>> = match tagger.network {
                Network::Paper(_) => (0..example.input.len()).map(|token| example.relevance(token)).collect(),
                Network::Sequence(_) if example.taught.is_some() => passages.map(|_| Some(false)).collect(),
                Network::Sequence(_) => {
                    passages.map(|passage| passage.filter_map(|token| example.relevance(token)).max()).collect()
                }
            };
            for (relevance, index) in relevance.into_iter().zip(0..) {
                match relevance {
                    Some(true) => pool.wanted.push(Entry { example: at, index }),
                    Some(false) => pool.others.push(Entry { example: at, index }),
                    None => {}
                }
            }
        }
        pool
    }

    /// The same passages, by their worth. That goes by example, and then by passage.
    pub fn weighed(self, worth: &[Vec<Worth>]) -> Self {
        let mut pool = Self::default();
        for entry in self.wanted.into_iter().chain(self.others) {
            match worth[entry.example as usize][entry.index as usize] {
                Worth::EveryEpoch => pool.wanted.push(entry),
                Worth::Weight(weight) => {
                    pool.others.push(entry);
                    pool.weights.push(weight);
                }
            }
        }
        pool
    }

    /// The others in the order in which they are drawn.
    fn drawn_others(&mut self, rng: &mut Rng) -> Vec<Entry> {
        if self.weights.is_empty() {
            shuffle(rng, &mut self.others);
            return self.others.clone();
        }
        // Sorting by exponential waits draws by weight, without replacement.
        let waits = self.weights.iter().map(|weight| -(1.0 - rng.f32()).ln() / weight);
        let mut waiting: Vec<(f32, Entry)> = waits.zip(self.others.iter().copied()).collect();
        waiting.sort_by(|a, b| a.0.total_cmp(&b.0));
        waiting.into_iter().map(|(_, entry)| entry).collect()
    }

    /// For each example, the indices drawn from it.
    pub fn draw(&mut self, tagger: &Tagger, examples: &[Example], rng: &mut Rng) -> Vec<Vec<usize>> {
        shuffle(rng, &mut self.wanted);
        let others = self.drawn_others(rng);
        let (wanted_count, other_count) = match tagger.network {
            Network::Paper(_) => {
                let relevant = (self.wanted.len() as f64 * tagger.recipe.positive_fraction).ceil();
                (relevant as usize, (relevant * tagger.recipe.negative_ratio).round() as usize)
            }
            Network::Sequence(_) => {
                let length =
                    |entry: &Entry| examples[entry.example as usize].input.passages[entry.index as usize].len();
                let least = if self.weights.is_empty() { EPOCH_TOKENS } else { WEIGHED_EPOCH_TOKENS };
                let budget = least.max(self.wanted.iter().map(length).sum());
                (self.wanted.len(), batches(&others, budget, length).first().map_or(0, |first| first.len()))
            }
        };
        let mut drawn = vec![Vec::new(); examples.len()];
        for entry in self.wanted.iter().take(wanted_count).chain(others.iter().take(other_count)) {
            drawn[entry.example as usize].push(entry.index as usize);
        }
        drawn
    }
}
