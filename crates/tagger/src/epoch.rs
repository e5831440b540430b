//! One pass over the training data, and the steps taken on it.

use std::ops::Range;

use fastrand::Rng;

use crate::example::Example;
use crate::features::frozen::Frozen;
use crate::input::batches;
use crate::nn::loss::soft_cross_entropy;
use crate::nn::matrix::Matrix;
use crate::nn::optimizer::Adam;
use crate::nn::parameters::Parameters;
use crate::nn::tape::{Tape, Var};
use crate::pool::Pool;
use crate::sequence::Passage;
use crate::tagger::{Network, Tagger};
use crate::{Progress, Result, paper, sequence};
use hare_core::seeded::shuffle;

const LEAST_STEPS: usize = 60;
const WARM_UP_STEPS: f32 = 40.0;
/// The average takes in the weights every few steps, and so spans about two small epochs.
const AVERAGE_EVERY: usize = 8;
const AVERAGE_SHARE: f32 = 0.06;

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

/// One drawn token or passage.
struct Unit<'a> {
    example: &'a Example<'a>,
    frozen: Option<&'a Frozen>,
    index: usize,
}

/// Features are loaded for as many documents as fit in memory, and shuffled within those.
pub fn run(
    tagger: &Tagger,
    trainee: &mut Trainee,
    pool: &mut Pool,
    examples: &[Example],
    progress: &dyn Progress,
) -> Result<()> {
    let drawn = pool.draw(tagger, examples, &mut trainee.rng);
    let mut order: Vec<usize> = (0..examples.len()).filter(|&at| !drawn[at].is_empty()).collect();
    shuffle(&mut trainee.rng, &mut order);
    let corpus_tokens: usize = order.iter().map(|&at| examples[at].input.len()).sum();
    let batch_tokens = tagger.recipe.batch_size.min(corpus_tokens / LEAST_STEPS);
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
            Network::Paper(network) => on_tokens(tagger, network, trainee, &units, progress),
            Network::Sequence(network) => on_passages(tagger, network, trainee, &units, batch_tokens, progress),
        })?;
    }
    Ok(())
}

/// A row for each token, with how much of each class is wanted.
fn wanted<'a>(tagger: &Tagger, parts: impl Iterator<Item = (&'a Example<'a>, Range<usize>)>) -> Matrix {
    let outputs = tagger.outputs();
    let mut wanted = Vec::new();
    for (example, tokens) in parts {
        if let Some(taught) = &example.taught {
            wanted.extend(Frozen::stack(&[(taught, tokens)]).data);
            continue;
        }
        for token in tokens {
            let starts_afresh = example.fresh_starts.get(token);
            for target in outputs.targets(&example.gold, token, starts_afresh, tagger.recipe.class_weight) {
                target.spread(outputs.classes(), &mut wanted);
            }
        }
    }
    Matrix::new(wanted.len() / outputs.width(), outputs.width(), wanted)
}

fn on_tokens(
    tagger: &Tagger,
    network: &paper::Network,
    trainee: &mut Trainee,
    units: &[Unit],
    progress: &dyn Progress,
) -> Result<()> {
    for batch in units.chunks(tagger.recipe.batch_size) {
        progress.carry_on()?;
        let rows: Vec<_> = batch.iter().filter_map(|unit| Some((unit.frozen?, unit.index..unit.index + 1))).collect();
        let wanted = wanted(tagger, batch.iter().map(|unit| (unit.example, unit.index..unit.index + 1)));
        trainee.step(|tape| {
            let logits = network.logits(tape, Frozen::stack(&rows));
            vec![soft_cross_entropy(tape, logits, tagger.outputs().classes(), &wanted.data)]
        });
    }
    Ok(())
}

fn on_passages(
    tagger: &Tagger,
    network: &sequence::Network,
    trainee: &mut Trainee,
    units: &[Unit],
    batch_tokens: usize,
    progress: &dyn Progress,
) -> Result<()> {
    let tokens = |unit: &Unit| unit.example.input.passages[unit.index].clone();
    for batch in batches(units, batch_tokens, |unit| tokens(unit).len()) {
        progress.carry_on()?;
        let passages: Vec<Passage> = batch
            .iter()
            .map(|unit| Passage { input: &unit.example.input, frozen: unit.frozen, index: unit.index })
            .collect();
        let wanted = wanted(tagger, batch.iter().map(|unit| (unit.example, tokens(unit))));
        trainee.step(|tape| {
            let logits = network.logits(tape, &passages);
            vec![soft_cross_entropy(tape, logits, tagger.outputs().classes(), &wanted.data)]
        });
    }
    Ok(())
}
