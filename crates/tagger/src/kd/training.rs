//! Trains our system. Each seed holds out a different tenth of the sentences, and those choose the thresholds.

use std::collections::BTreeSet;
use std::ops::Range;

use anyhow::{Result, ensure};
use fastrand::Rng;

use super::network::{Mention, Network, candidates};
use super::system::{Ensemble, Scheme, System, best_label, in_batch, input, locate};
use crate::Progress;
use crate::epoch::Trainee;
use crate::features::{Features, Frozen};
use crate::input::{Input, batches};
use crate::nn::loss::{Target, cross_entropy};
use crate::nn::parameters::Parameters;
use crate::sequence::Passage;
use crate::tagger::passages;
use hare_core::corpus::Document;
use hare_core::corpus::tokens::overlapping;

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

#[derive(Clone)]
struct Example<'a> {
    passage: Passage<'a>,
    /// In reading order.
    mentions: Vec<Mention>,
    /// From, to and label.
    relations: Vec<[usize; 3]>,
}

/// A batch's spans and pairs, each with its right output.
struct Batch<'a> {
    passages: Vec<Passage<'a>>,
    spans: Vec<Vec<Range<usize>>>,
    mentions: Vec<Vec<Mention>>,
    span_outputs: Vec<usize>,
    pair_outputs: Vec<usize>,
}

impl<'a> Batch<'a> {
    fn new(examples: &[&Example<'a>], longest: usize) -> Self {
        let spans: Vec<Vec<_>> =
            examples.iter().map(|example| candidates(example.passage.tokens().len(), longest).collect()).collect();
        let (mut span_outputs, mut pair_outputs) = (Vec::new(), Vec::new());
        for (Example { mentions, relations, .. }, spans) in examples.iter().zip(&spans) {
            span_outputs.extend(
                spans.iter().map(|span| mentions.iter().find(|own| own.tokens == *span).map_or(0, |own| own.class + 1)),
            );
            let first = pair_outputs.len();
            pair_outputs.resize(first + mentions.len().pow(2), 0);
            relations
                .iter()
                .for_each(|&[from, to, label]| pair_outputs[first + from * mentions.len() + to] = label + 1);
        }
        let (passages, mentions) =
            examples.iter().map(|example| (example.passage.clone(), example.mentions.clone())).unzip();
        Self { passages, spans, mentions, span_outputs, pair_outputs }
    }
}

fn examples<'a>(
    documents: &[Document],
    inputs: &[&'a Input<'a>],
    frozen: &'a [Frozen],
    scheme: &Scheme,
    progress: &dyn Progress,
) -> Vec<Example<'a>> {
    let mut all: Vec<Example> = passages(inputs, frozen)
        .map(|(_, passage)| Example { passage, mentions: Vec::new(), relations: Vec::new() })
        .collect();
    let (index_of, mut first, mut apart) =
        (|names: &[String], name: &String| names.binary_search(name).unwrap_or(0), 0, 0);
    for (gold, input) in documents.iter().filter_map(|document| document.gold.as_ref()).zip(inputs) {
        let mut order: Vec<usize> = (0..gold.spans.len()).collect();
        order.sort_by_cached_key(|&span| {
            (overlapping(&input.tokens, gold.spans[span].extent()).start, gold.spans[span].extent().end)
        });
        let mut places = vec![None; order.len()];
        for span in order {
            if let Some((passage, tokens)) = locate(input, overlapping(&input.tokens, gold.spans[span].extent())) {
                places[span] = Some((first + passage, all[first + passage].mentions.len()));
                all[first + passage]
                    .mentions
                    .push(Mention { tokens, class: index_of(&scheme.classes, &gold.spans[span].label) });
            }
        }
        for link in &gold.relations {
            match places[link.from].zip(places[link.to]) {
                Some(((passage, from), (other, to))) if passage == other => {
                    all[passage].relations.push([from, to, index_of(&scheme.relations, &link.label)])
                }
                _ => apart += 1,
            }
        }
        first += input.passages.len();
    }
    if apart > 0 {
        progress.note(&format!("warning: relations that cross a line or a passage, left out of training: {apart}"));
    }
    all
}

/// Held-out candidates, each with its probability and whether it is right, and the number of gold items.
#[derive(Default)]
struct Trial(Vec<(f64, bool)>, usize);

impl Trial {
    /// The threshold with the best F1 once that is averaged over its neighbours, and the F1 there.
    fn best(trials: &[&Self]) -> (f64, f64) {
        let gold: usize = trials.iter().map(|trial| trial.1).sum();
        let f1 = |step: i32| {
            let passing = || {
                trials
                    .iter()
                    .flat_map(|trial| &trial.0)
                    .filter(|(probability, _)| *probability >= f64::from(step) / 20.0)
            };
            2.0 * passing().filter(|(_, right)| *right).count() as f64 / (gold + passing().count()).max(1) as f64
        };
        let around = |step: &i32| (step - 2..=step + 2).map(f1).sum::<f64>();
        let step = (4..=14).max_by(|a, b| around(a).total_cmp(&around(b))).unwrap_or(10);
        (f64::from(step) / 20.0, f1(step))
    }
}

fn try_out(network: &Network, weights: &Parameters, held_out: &[&Example], longest: usize) -> [Trial; 2] {
    let [mut phrases, mut relations] = [Trial::default(), Trial::default()];
    for examples in batches(held_out, 2000, |example| example.passage.tokens().len()) {
        let batch = Batch::new(examples, longest);
        let ensemble = Ensemble::new(network, std::slice::from_ref(weights), &batch.passages);
        phrases.0.extend(
            ensemble
                .spans(&batch.spans)
                .each_row()
                .zip(&batch.span_outputs)
                .map(|(row, &right)| (best_label(row).1, right > 0)),
        );
        let labelled = |(row, &right): (&[f32], &usize)| {
            row.get(best_label(row).0 + 1).map(|&best| (best.into(), best_label(row).0 + 1 == right))
        };
        relations.0.extend(ensemble.pairs(&batch.mentions).each_row().zip(&batch.pair_outputs).filter_map(labelled));
        phrases.1 += examples.iter().map(|example| example.mentions.len()).sum::<usize>();
        relations.1 += examples.iter().map(|example| example.relations.len()).sum::<usize>();
    }
    [phrases, relations]
}

fn run_epoch(network: &Network, learner: &mut Trainee, examples: &mut [&Example], scheme: &Scheme) {
    learner.rng.shuffle(examples);
    for examples in batches(examples, BATCH_TOKENS, |example| example.passage.tokens().len()) {
        let batch = Batch::new(examples, scheme.longest_phrase);
        // Both losses are sums over the batch's tokens, however many candidates those give.
        let tokens: usize = batch.passages.iter().map(|passage| passage.tokens().len()).sum();
        let targets = |outputs: &[usize]| {
            outputs
                .iter()
                .map(|&class| Target { class, weight: outputs.len() as f32 / tokens as f32 })
                .collect::<Vec<_>>()
        };
        learner.step(|tape| {
            let states = network.read(tape, &batch.passages);
            let spans = network.span_logits(tape, &states, &in_batch(&batch.passages, &batch.spans));
            let mut losses = vec![cross_entropy(tape, spans, scheme.classes.len() + 1, &targets(&batch.span_outputs))];
            if !batch.pair_outputs.is_empty() {
                let pairs = network.pair_logits(tape, &states, &batch.passages, &batch.mentions);
                losses.push(cross_entropy(tape, pairs, scheme.relations.len() + 1, &targets(&batch.pair_outputs)));
            }
            losses
        });
    }
}

/// The system, and single networks' held-out F1 for exact phrases and for relations between gold phrases.
pub fn train(
    documents: &[Document],
    features: Features,
    plan: Plan,
    progress: &dyn Progress,
) -> Result<(System, [f64; 2])> {
    let gold = || documents.iter().flat_map(|document| &document.gold);
    let classes: BTreeSet<String> = gold().flat_map(|gold| &gold.spans).map(|span| span.label.clone()).collect();
    let relations: BTreeSet<String> = gold().flat_map(|gold| &gold.relations).map(|link| link.label.clone()).collect();
    let (classes, relations): (Vec<_>, Vec<_>) = (classes.into_iter().collect(), relations.into_iter().collect());
    let mut scheme = Scheme { classes, relations, longest_phrase: 1, phrase_threshold: 0.5, relation_threshold: 0.5 };

    let inputs: Vec<Input> = documents.iter().map(input).collect();
    let inputs: Vec<&Input> = inputs.iter().collect();
    features.prepare(&inputs, progress)?;
    let frozen = features.frozen(&inputs)?;
    let (mut all, mut rng) = (examples(documents, &inputs, &frozen, &scheme, progress), Rng::with_seed(plan.seed));
    let mut lengths: Vec<usize> =
        all.iter().flat_map(|example| &example.mentions).map(|mention| mention.tokens.len()).collect();
    ensure!(!lengths.is_empty() && all.len() >= 2, "training needs key phrases, and at least two sentences");
    lengths.sort_unstable();
    scheme.longest_phrase = lengths[lengths.len() * 998 / 1000].min(LONGEST_PHRASE);
    rng.shuffle(&mut all);

    progress.start("Training", plan.seeds * plan.epochs);
    let build = |rng: &mut Rng| Network::new(&features, scheme.classes.len(), scheme.relations.len(), rng);
    let member = |(member, mut rng): (usize, Rng)| {
        let part = |held: bool| {
            all.iter()
                .enumerate()
                .filter(|(at, _)| (at % FOLDS == member % FOLDS) == held)
                .map(|(_, example)| example)
                .collect::<Vec<_>>()
        };
        let ((network, initial), mut training) = (build(&mut rng), part(false));
        let mut learner = Trainee::new(initial, LEARNING_RATE, true, rng);
        for _ in 0..plan.epochs {
            run_epoch(&network, &mut learner, &mut training, &scheme);
            progress.advance(1);
        }
        (learner.weights().clone(), try_out(&network, learner.weights(), &part(true), scheme.longest_phrase))
    };
    let seeds: Vec<(usize, Rng)> = (0..plan.seeds).map(|member| (member, rng.fork())).collect();
    // Small batches spread badly over cores, so each network gets a thread of its own.
    let alone = |seed| Ok(rayon::ThreadPoolBuilder::new().num_threads(1).build()?.install(|| member(seed)));
    let mut trained = Vec::new();
    for round in seeds.chunks(rayon::current_num_threads()) {
        let finished: Result<Vec<_>> = std::thread::scope(|scope| {
            let threads: Vec<_> = round.iter().map(|seed| scope.spawn(|| alone(seed.clone()))).collect();
            threads
                .into_iter()
                .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect()
        });
        trained.extend(finished?);
    }
    let (members, trials): (Vec<Parameters>, Vec<[Trial; 2]>) = trained.into_iter().unzip();
    let [phrases, relations] =
        [0, 1].map(|kind| Trial::best(&trials.iter().map(|trials| &trials[kind]).collect::<Vec<_>>()));
    let network = build(&mut rng).0;
    (scheme.phrase_threshold, scheme.relation_threshold) = (phrases.0, relations.0);
    Ok((System { scheme, features, network, members }, [phrases.1, relations.1]))
}
