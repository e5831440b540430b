//! One pass over the training data: what is drawn, and the steps taken on it.

use fastrand::Rng;

use crate::features::frozen::Frozen;
use crate::input::{Input, batches};
use crate::nn::loss::{Target, cross_entropy};
use crate::nn::optimizer::Adam;
use crate::nn::parameters::Parameters;
use crate::nn::tape::{Tape, Var};
use crate::sequence::Passage;
use crate::tagger::{Network, Tagger};
use crate::{Result, paper, sequence};
use hare_core::corpus::Document;
use hare_core::corpus::gold::TokenGold;
use hare_core::seeded::shuffle;

/// A sequence model's epoch takes every passage with gold in it, and others up to this many tokens or
/// as many as those hold. Calibration undoes the shift in the share that is relevant.
const EPOCH_TOKENS: usize = 300_000;
const LEAST_STEPS: usize = 60;
const WARM_UP_STEPS: f32 = 40.0;
/// The average takes in the weights every few steps, and so spans about two small epochs.
const AVERAGE_EVERY: usize = 8;
const AVERAGE_SHARE: f32 = 0.06;

pub struct Example<'a> {
    pub document: &'a Document,
    pub input: Input<'a>,
    /// By label.
    pub gold: Vec<Option<TokenGold>>,
}

impl Example<'_> {
    /// Whether any label is relevant at a token. `None` if it was reviewed for none.
    pub fn relevance(&self, token: usize) -> Option<bool> {
        self.gold.iter().flatten().filter_map(|gold| gold.get(token)).max()
    }
}

/// Weights in training, and a running average of them that is steadier than any one step's.
pub struct Trainee {
    current: Parameters,
    average: Option<Parameters>,
    optimizer: Adam,
    rate: f32,
    pub rng: Rng,
}

impl Trainee {
    pub fn new(parameters: Parameters, rate: f32, averages: bool, rng: Rng) -> Self {
        Self {
            optimizer: Adam::new(&parameters),
            average: averages.then(|| parameters.clone()),
            current: parameters,
            rate,
            rng,
        }
    }

    pub fn weights(&self) -> &Parameters {
        self.average.as_ref().unwrap_or(&self.current)
    }

    pub fn step(&mut self, losses: impl FnOnce(&mut Tape) -> Vec<Var>) {
        let mut tape = Tape::training(&self.current, self.rng.fork());
        let losses = losses(&mut tape);
        let gradients = tape.backward(&losses);
        let steps = self.optimizer.steps() + 1;
        self.optimizer.step(&mut self.current, &gradients, self.rate * (steps as f32 / WARM_UP_STEPS).min(1.0));
        if steps.is_multiple_of(AVERAGE_EVERY)
            && let Some(average) = &mut self.average
        {
            average.approach(&self.current, AVERAGE_SHARE.max(3.0 / (2 + steps / AVERAGE_EVERY) as f32));
        }
    }
}

/// A token or a passage of one example. Kept small, since a corpus may have millions.
#[derive(Clone, Copy)]
struct Entry {
    example: u32,
    index: u32,
}

/// What an epoch draws from: tokens for the paper's tagger, and passages for a sequence model.
pub struct Pool {
    relevant: Vec<Entry>,
    irrelevant: Vec<Entry>,
}

impl Pool {
    pub fn new(tagger: &Tagger, examples: &[Example]) -> Self {
        let mut pool = Self { relevant: Vec::new(), irrelevant: Vec::new() };
        for (example, at) in examples.iter().zip(0..) {
            let relevance: Vec<Option<bool>> = match tagger.network {
                Network::Paper(_) => (0..example.input.len()).map(|token| example.relevance(token)).collect(),
                Network::Sequence(_) => {
                    let passages = example.input.passages.iter().cloned();
                    passages.map(|passage| passage.filter_map(|token| example.relevance(token)).max()).collect()
                }
            };
            for (relevance, index) in relevance.into_iter().zip(0..) {
                match relevance {
                    Some(true) => pool.relevant.push(Entry { example: at, index }),
                    Some(false) => pool.irrelevant.push(Entry { example: at, index }),
                    None => {}
                }
            }
        }
        pool
    }

    /// For each example, the indices drawn from it.
    fn draw(&mut self, tagger: &Tagger, examples: &[Example], rng: &mut Rng) -> Vec<Vec<usize>> {
        shuffle(rng, &mut self.relevant);
        shuffle(rng, &mut self.irrelevant);
        let (relevant, irrelevant) = match tagger.network {
            Network::Paper(_) => {
                let relevant = (self.relevant.len() as f64 * tagger.recipe.positive_fraction).ceil();
                (relevant as usize, (relevant * tagger.recipe.negative_ratio).round() as usize)
            }
            Network::Sequence(_) => {
                let length =
                    |entry: &Entry| examples[entry.example as usize].input.passages[entry.index as usize].len();
                let budget = EPOCH_TOKENS.max(self.relevant.iter().map(length).sum());
                let within_budget = batches(&self.irrelevant, budget, length).first().map_or(0, |first| first.len());
                (self.relevant.len(), within_budget)
            }
        };
        let mut drawn = vec![Vec::new(); examples.len()];
        for entry in self.relevant.iter().take(relevant).chain(self.irrelevant.iter().take(irrelevant)) {
            drawn[entry.example as usize].push(entry.index as usize);
        }
        drawn
    }
}

/// One drawn token or passage.
struct Unit<'a> {
    example: &'a Example<'a>,
    frozen: Option<&'a Frozen>,
    index: usize,
}

/// Features are loaded for as many documents as fit in memory, and shuffled within those.
pub fn run(tagger: &Tagger, trainee: &mut Trainee, pool: &mut Pool, examples: &[Example]) -> Result<()> {
    let drawn = pool.draw(tagger, examples, &mut trainee.rng);
    let mut order: Vec<usize> = (0..examples.len()).filter(|&at| !drawn[at].is_empty()).collect();
    shuffle(&mut trainee.rng, &mut order);
    let corpus_tokens = order.iter().map(|&at| examples[at].input.len()).sum();
    let in_memory = tagger.features.as_ref().map_or(usize::MAX, |features| features.tokens_in_memory());
    for group in batches(&order, in_memory, |&at| examples[at].input.len()) {
        let frozen = tagger.frozen(&group.iter().map(|&at| &examples[at].input).collect::<Vec<_>>())?;
        let mut units = Vec::new();
        for (slot, &at) in group.iter().enumerate() {
            units.extend(drawn[at].iter().map(|&index| Unit {
                example: &examples[at],
                frozen: frozen.get(slot),
                index,
            }));
        }
        shuffle(&mut trainee.rng, &mut units);
        // Within the pool, each multiply hands out its work without waking a thread.
        rayon::scope(|_| match &tagger.network {
            Network::Paper(network) => on_tokens(tagger, network, trainee, &units),
            Network::Sequence(network) => on_passages(tagger, network, trainee, &units, corpus_tokens),
        });
    }
    Ok(())
}

fn targets<'a>(tagger: &Tagger, tokens: impl Iterator<Item = (&'a Example<'a>, usize)>) -> Vec<Target> {
    let of = |(example, token): (&'a Example, usize)| {
        let follows_break = example.input.breaks.binary_search(&token).is_ok();
        tagger.outputs().targets(&example.gold, token, follows_break, tagger.recipe.class_weight)
    };
    tokens.flat_map(of).collect()
}

fn on_tokens(tagger: &Tagger, network: &paper::Network, trainee: &mut Trainee, units: &[Unit]) {
    for batch in units.chunks(tagger.recipe.batch_size) {
        let rows: Vec<_> = batch.iter().filter_map(|unit| Some((unit.frozen?, unit.index..unit.index + 1))).collect();
        let targets = targets(tagger, batch.iter().map(|unit| (unit.example, unit.index)));
        trainee.step(|tape| {
            let logits = network.logits(tape, Frozen::stack(&rows));
            vec![cross_entropy(tape, logits, tagger.outputs().classes(), &targets)]
        });
    }
}

fn on_passages(
    tagger: &Tagger,
    network: &sequence::Network,
    trainee: &mut Trainee,
    units: &[Unit],
    corpus_tokens: usize,
) {
    let tokens = |unit: &Unit| unit.example.input.passages[unit.index].clone();
    for batch in batches(units, tagger.recipe.batch_size.min(corpus_tokens / LEAST_STEPS), |unit| tokens(unit).len()) {
        let passages: Vec<Passage> = batch
            .iter()
            .map(|unit| Passage { input: &unit.example.input, frozen: unit.frozen, index: unit.index })
            .collect();
        let targets = targets(tagger, batch.iter().flat_map(|unit| tokens(unit).map(|token| (unit.example, token))));
        trainee.step(|tape| {
            let logits = network.logits(tape, &passages);
            vec![cross_entropy(tape, logits, tagger.outputs().classes(), &targets)]
        });
    }
}
