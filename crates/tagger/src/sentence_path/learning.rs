//! Learns the sentence path. Each training document gets its margins from a fold that did not see it, so that all of
//! them can set the calibration and the thresholds, for which dev has too few examples of a rare label.

use std::ops::Range;

use fastrand::Rng;
use rayon::prelude::*;

use super::SentencePath;
use super::context::{self, Observation, SIGNS};
use super::svm::{self, Lesson};
use super::terms::{self, Vector, Vocabulary};
use crate::calibration::{Histogram, logistic};
use crate::example::Example;
use crate::nn::matrix::{Matrix, add_scaled};
use crate::pool::Worth;
use crate::recipe::Recipe;
use crate::{Progress, Result};
use hare_core::scores::score::Score;

pub const FOLDS: usize = 4;
/// Irrelevant sentences under this margin are much alike, so one stands for several.
const PLAIN_MARGIN: f32 = -0.7;
const PLAIN_PER_SAMPLE: usize = 30;
const LEAST_THRESHOLD: f64 = 0.04;
/// The worth of a passage in which neither gold nor this path finds anything.
const LEAST_WORTH: f32 = 0.02;

/// What the path found out about the training text.
pub(crate) struct Survey {
    /// By label: whether its spans take up most of the sentences that they touch.
    pub(super) fills_sentences: Vec<bool>,
    /// By label, for the path's own scores.
    pub(super) thresholds: Vec<Score>,
    /// By example and passage: how much the network has to learn there.
    pub worth: Vec<Vec<Worth>>,
}

/// How many of the tokens are relevant to a label, and how many were reviewed and are not.
fn counts(example: &Example, tokens: &Range<usize>, label: usize) -> (usize, usize) {
    let Some(gold) = &example.gold[label] else { return (0, 0) };
    let relevant = gold.relevant.count_in(tokens.clone());
    (relevant, gold.reviewed.as_ref().map_or(tokens.len(), |reviewed| reviewed.count_in(tokens.clone())) - relevant)
}

fn sentence_counts<'a>(example: &'a Example, label: usize) -> impl Iterator<Item = (usize, usize)> + 'a {
    example.input.sentences.iter().map(move |sentence| counts(example, &sentence.tokens, label))
}

/// `None` where the text has no term to learn from.
pub(crate) fn learn(
    examples: &[Example],
    recipe: &Recipe,
    progress: &dyn Progress,
) -> Result<Option<(SentencePath, Survey)>> {
    progress.start("Reading sentences", FOLDS * svm::EPOCHS);
    let labels = examples[0].gold.len();
    let terms: Vec<Vec<Vec<u32>>> = examples.par_iter().map(|example| terms::of(&example.input)).collect();
    let vocabulary = Vocabulary::of(terms.iter().flatten());
    if vocabulary.size() == 0 {
        return Ok(None);
    }
    let vectors_of = |sentences: Vec<Vec<u32>>| sentences.iter().map(|terms| vocabulary.vector(terms)).collect();
    let vectors: Vec<Vec<Vector>> = terms.into_par_iter().map(vectors_of).collect();
    let blank = Matrix::zeros(vocabulary.size() + 1, labels);
    let by_fold = train_folds(examples, &vectors, &blank, recipe.seed, progress)?;
    let margins: Vec<Matrix> =
        vectors.par_iter().enumerate().map(|(at, vectors)| svm::margins(&by_fold[at % FOLDS], vectors)).collect();
    let mut weights = blank;
    for fold in by_fold {
        add_scaled(&mut weights.data, &fold.data, (FOLDS as f32).recip());
    }

    let observed: Vec<Vec<Observation>> =
        (0..labels).into_par_iter().map(|label| observations(examples, &margins, label)).collect();
    // A rare label borrows from the others.
    let shared = context::fit(&observed.concat(), [0.0; SIGNS]);
    let fitted: Vec<_> = observed.par_iter().map(|observations| context::fit(observations, shared)).collect();
    let context = Matrix::new(labels, SIGNS, fitted.into_flattened());
    let log_odds = examples
        .par_iter()
        .zip(&margins)
        .map(|(example, margins)| context::log_odds(&context, &example.input, margins));
    let survey = Survey::new(examples, &log_odds.collect::<Vec<_>>(), recipe.beta);
    Ok(Some((SentencePath { vocabulary, weights, context, shares: vec![0.0; labels] }, survey)))
}

fn train_folds(
    examples: &[Example],
    vectors: &[Vec<Vector>],
    blank: &Matrix,
    seed: u64,
    progress: &dyn Progress,
) -> Result<Vec<Matrix>> {
    let mut lessons: Vec<(usize, Lesson)> = Vec::new();
    for (at, (example, vectors)) in examples.iter().zip(vectors).enumerate() {
        for (sentence, vector) in example.input.sentences.iter().zip(vectors) {
            let verdict = |label| match counts(example, &sentence.tokens, label) {
                (0, 0) => None,
                (relevant, _) => Some(relevant > 0),
            };
            lessons.push((at % FOLDS, Lesson { vector, relevant: (0..blank.cols).map(verdict).collect() }));
        }
    }
    let train = |fold: usize| {
        let others: Vec<&Lesson> = lessons.iter().filter(|(own, _)| *own != fold).map(|(_, lesson)| lesson).collect();
        svm::train(&others, blank.clone(), Rng::with_seed(seed), progress)
    };
    (0..FOLDS).into_par_iter().map(train).collect()
}

fn observations(examples: &[Example], margins: &[Matrix], label: usize) -> Vec<Observation> {
    let mut observations = Vec::new();
    let mut plain = 0;
    for (example, margins) in examples.iter().zip(margins) {
        let signs = context::signs(&example.input, margins, label);
        for ((signs, margins), (relevant, mut irrelevant)) in
            signs.into_iter().zip(margins.each_row()).zip(sentence_counts(example, label))
        {
            if relevant == 0 && margins[label] < PLAIN_MARGIN {
                plain += 1;
                irrelevant *= if plain % PLAIN_PER_SAMPLE == 0 { PLAIN_PER_SAMPLE } else { 0 };
            }
            if relevant + irrelevant > 0 {
                observations.push(Observation { signs, relevant: relevant as f64, irrelevant: irrelevant as f64 });
            }
        }
    }
    observations
}

impl Survey {
    fn new(examples: &[Example], log_odds: &[Matrix], beta: f64) -> Self {
        let mut survey = Self { fills_sentences: Vec::new(), thresholds: Vec::new(), worth: Vec::new() };
        for label in 0..examples[0].gold.len() {
            let mut histogram = Histogram::default();
            let mut inside = 0;
            let mut beside = 0;
            for (example, log_odds) in examples.iter().zip(log_odds) {
                for (row, (relevant, irrelevant)) in log_odds.each_row().zip(sentence_counts(example, label)) {
                    histogram.add_counts(row[label].into(), relevant as f64, irrelevant as f64);
                    inside += relevant;
                    beside += if relevant > 0 { irrelevant } else { 0 };
                }
            }
            survey.fills_sentences.push(inside >= beside);
            // On calibrated scores F-beta peaks at this share of itself, which is steadier than the peak's own place.
            let threshold = (histogram.best_f(beta) / (1.0 + beta * beta)).max(LEAST_THRESHOLD);
            survey.thresholds.push(Score::nearest((threshold * 100.0).round() / 100.0));
        }
        survey.worth =
            examples.iter().zip(log_odds).map(|(example, log_odds)| survey.worth_in(example, log_odds)).collect();
        survey
    }

    /// Only the network can find a span within a sentence. After those come other gold, and what looks like it.
    fn worth_in(&self, example: &Example, log_odds: &Matrix) -> Vec<Worth> {
        let worth = |passage: &Range<usize>| {
            let mut present = (0..log_odds.cols).filter(|&label| counts(example, passage, label).0 > 0).peekable();
            let has_gold = present.peek().is_some();
            if present.any(|label| !self.fills_sentences[label]) {
                return Worth::EveryEpoch;
            }
            let rows =
                example.input.sentences_in(passage).iter().flat_map(|sentence| log_odds.row(sentence.place.before));
            let likeness = logistic(rows.copied().fold(f32::MIN, f32::max).into()) as f32;
            Worth::Weight(if has_gold { 1.0 } else { (LEAST_WORTH + 10.0 * likeness).min(1.0) })
        };
        example.input.passages.iter().map(worth).collect()
    }
}
