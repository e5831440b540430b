//! Trains our system. Each seed holds out a different tenth of the sentences, and those choose the thresholds.

use std::collections::BTreeSet;
use std::thread;

use fastrand::Rng;

use super::examples::{Batch, Example, examples};
use super::network::Network;
use super::system::{Ensemble, Guess, SCORING_BATCH, Scheme, System, in_batch, input};
use crate::epoch::Trainee;
use crate::features::Features;
use crate::input::{Input, batches};
use crate::nn::loss::{Target, cross_entropy};
use crate::nn::parameters::Parameters;
use crate::{Error, Progress, Result};
use hare_core::corpus::Document;
use hare_core::seeded::shuffle;

const FOLDS: usize = 10;
const BATCH_TOKENS: usize = 200;
const LEARNING_RATE: f32 = 2e-3;
/// Longer phrases are too rare to pay for their candidates.
const LONGEST_PHRASE: usize = 12;

#[derive(Clone, Copy)]
pub struct Plan {
    pub epochs: usize,
    pub seeds: usize,
    pub seed: u64,
}

pub struct TrainedSystem {
    pub system: System,
    /// Of single networks on held-out sentences, for exact phrases.
    pub phrase_f1: f64,
    /// The same for relations between gold phrases.
    pub relation_f1: f64,
}

struct Judged {
    probability: f64,
    is_right: bool,
}

/// One classifier's candidates in held-out sentences.
#[derive(Default)]
struct Trial {
    candidates: Vec<Judged>,
    gold: usize,
}

impl Trial {
    fn absorb(&mut self, other: Self) {
        self.candidates.extend(other.candidates);
        self.gold += other.gold;
    }

    fn f1(&self, threshold: f64) -> f64 {
        let passing = || self.candidates.iter().filter(|candidate| candidate.probability >= threshold);
        let right = passing().filter(|candidate| candidate.is_right).count();
        2.0 * right as f64 / (self.gold + passing().count()).max(1) as f64
    }

    /// The threshold with the best F1 once that is averaged over its neighbours.
    fn best_threshold(&self) -> f64 {
        let threshold = |step: i32| f64::from(step) / 20.0;
        let around = |step: &i32| (step - 2..=step + 2).map(|near| self.f1(threshold(near))).sum::<f64>();
        threshold((4..=14).max_by(|a, b| around(a).total_cmp(&around(b))).unwrap_or(10))
    }
}

/// One seed's network, and how it did on what it held out.
struct Member {
    weights: Parameters,
    phrases: Trial,
    relations: Trial,
}

/// What every seed trains from.
struct Course<'a> {
    features: &'a Features,
    scheme: &'a Scheme,
    examples: &'a [Example<'a>],
    epochs: usize,
    progress: &'a dyn Progress,
}

impl Course<'_> {
    fn network(&self, rng: &mut Rng) -> (Network, Parameters) {
        Network::new(self.features, self.scheme.classes.len(), self.scheme.relations.len(), rng)
    }

    /// Small batches spread badly over cores, so each network gets a thread of its own.
    fn train_members(&self, count: usize, rng: &mut Rng) -> Result<Vec<Member>> {
        let seeds: Vec<(usize, Rng)> = (0..count).map(|index| (index, rng.fork())).collect();
        let train_alone = |(index, rng): &(usize, Rng)| -> Result<Member> {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
            Ok(pool.install(|| self.train_member(*index, rng.clone())))
        };
        let mut members = Vec::new();
        for round in seeds.chunks(rayon::current_num_threads()) {
            thread::scope(|scope| -> Result<()> {
                let threads: Vec<_> = round.iter().map(|seed| scope.spawn(|| train_alone(seed))).collect();
                for thread in threads {
                    members.push(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
                }
                Ok(())
            })?;
        }
        Ok(members)
    }

    fn train_member(&self, index: usize, mut rng: Rng) -> Member {
        let mut training = Vec::new();
        let mut held_out = Vec::new();
        for (at, example) in self.examples.iter().enumerate() {
            if at % FOLDS == index % FOLDS {
                held_out.push(example);
            } else {
                training.push(example);
            }
        }
        let (network, initial) = self.network(&mut rng);
        let mut trainee = Trainee::new(initial, LEARNING_RATE, true, rng);
        for _ in 0..self.epochs {
            shuffle(&mut trainee.rng, &mut training);
            for examples in batches(&training, BATCH_TOKENS, |example| example.passage.tokens().len()) {
                self.step(&network, &mut trainee, &Batch::new(examples, self.scheme.longest_phrase));
            }
            self.progress.advance(1);
        }
        self.try_out(&network, trainee.weights().clone(), &held_out)
    }

    fn step(&self, network: &Network, trainee: &mut Trainee, batch: &Batch) {
        // Both losses are sums over the batch's tokens, however many candidates those give.
        let tokens: usize = batch.passages.iter().map(|passage| passage.tokens().len()).sum();
        let targets = |outputs: &[usize]| -> Vec<Target> {
            let weight = outputs.len() as f32 / tokens as f32;
            outputs.iter().map(|&class| Target { class, weight }).collect()
        };
        let Scheme { classes, relations, .. } = self.scheme;
        trainee.step(|tape| {
            let states = network.read(tape, &batch.passages);
            let spans = network.span_logits(tape, &states, &in_batch(&batch.passages, &batch.spans));
            let mut losses = vec![cross_entropy(tape, spans, classes.len() + 1, &targets(&batch.span_outputs))];
            if !batch.pair_outputs.is_empty() {
                let pairs = network.pair_logits(tape, &states, &batch.passages, &batch.mentions);
                losses.push(cross_entropy(tape, pairs, relations.len() + 1, &targets(&batch.pair_outputs)));
            }
            losses
        });
    }

    fn try_out(&self, network: &Network, weights: Parameters, held_out: &[&Example]) -> Member {
        let mut phrases = Trial::default();
        let mut relations = Trial::default();
        for examples in batches(held_out, SCORING_BATCH, |example| example.passage.tokens().len()) {
            let batch = Batch::new(examples, self.scheme.longest_phrase);
            let ensemble = Ensemble::new(network, std::slice::from_ref(&weights), &batch.passages);
            for (row, &right) in ensemble.spans(&batch.spans).each_row().zip(&batch.span_outputs) {
                phrases.candidates.push(Judged { probability: Guess::new(row).of_any, is_right: right > 0 });
            }
            for (row, &right) in ensemble.pairs(&batch.mentions).each_row().zip(&batch.pair_outputs) {
                let guess = Guess::new(row);
                if let Some(probability) = guess.of_label {
                    relations.candidates.push(Judged { probability, is_right: guess.label + 1 == right });
                }
            }
            for example in examples {
                phrases.gold += example.mentions.len();
                relations.gold += example.relations.len();
            }
        }
        Member { weights, phrases, relations }
    }
}

/// The labels that the documents use. The rest is chosen later.
fn first_scheme(documents: &[Document]) -> Scheme {
    let gold = || documents.iter().flat_map(|document| &document.gold);
    let classes: BTreeSet<String> = gold().flat_map(|gold| &gold.spans).map(|span| span.label.clone()).collect();
    let relations: BTreeSet<String> = gold().flat_map(|gold| &gold.relations).map(|link| link.label.clone()).collect();
    Scheme {
        classes: classes.into_iter().collect(),
        relations: relations.into_iter().collect(),
        longest_phrase: 1,
        phrase_threshold: 0.5,
        relation_threshold: 0.5,
    }
}

/// A length that nearly every phrase fits.
fn longest_phrase(examples: &[Example]) -> Result<usize> {
    let mentions = examples.iter().flat_map(|example| &example.mentions);
    let mut lengths: Vec<usize> = mentions.map(|mention| mention.tokens.len()).collect();
    if lengths.is_empty() || examples.len() < 2 {
        return Err(Error::TooFewPhrases);
    }
    lengths.sort_unstable();
    Ok(lengths[lengths.len() * 998 / 1000].min(LONGEST_PHRASE))
}

pub fn train(documents: &[Document], features: Features, plan: Plan, progress: &dyn Progress) -> Result<TrainedSystem> {
    let inputs: Vec<Input> = documents.iter().map(input).collect();
    let inputs: Vec<&Input> = inputs.iter().collect();
    features.prepare(&inputs, progress)?;
    let frozen = features.frozen(&inputs)?;
    let mut scheme = first_scheme(documents);
    let mut examples = examples(documents, &inputs, &frozen, &scheme, progress);
    scheme.longest_phrase = longest_phrase(&examples)?;
    let mut rng = Rng::with_seed(plan.seed);
    shuffle(&mut rng, &mut examples);

    progress.start("Training", plan.seeds * plan.epochs);
    let course = Course { features: &features, scheme: &scheme, examples: &examples, epochs: plan.epochs, progress };
    let mut members = Vec::new();
    let mut phrases = Trial::default();
    let mut relations = Trial::default();
    for member in course.train_members(plan.seeds, &mut rng)? {
        members.push(member.weights);
        phrases.absorb(member.phrases);
        relations.absorb(member.relations);
    }
    let (network, _) = course.network(&mut rng);
    scheme.phrase_threshold = phrases.best_threshold();
    scheme.relation_threshold = relations.best_threshold();
    Ok(TrainedSystem {
        phrase_f1: phrases.f1(scheme.phrase_threshold),
        relation_f1: relations.f1(scheme.relation_threshold),
        system: System { scheme, features, network, members },
    })
}
