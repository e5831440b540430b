//! One learning step: from the training to a score for every unit.

use std::sync::Arc;

use super::context::add_neighbours;
use super::matching::Matcher;
use super::ordering::ranks;
use super::pile::Pile;
use super::rows::Vector;
use super::svm::{self, Example};
use super::training_set::{Judgement, Marked, TrainingSet, learnt, wording};
use hare_core::search::query::Query;

/// A marked part weighs as much as this many verdicts.
const MARKED_WEIGHT: f32 = 2.0;
/// The queries' weight beside all that was learnt. It fades with the square root of the finds.
const QUERY_WEIGHT: f32 = 1.0;
/// After this many finds, what was learnt weighs as much as a trained set's scores.
const FINDS_TO_MATCH_PRIOR: f32 = 10.0;
/// Of the first order. It fades as the queries do.
const MEANING_SHARE: f32 = 0.8;

pub struct Model {
    pub(super) pile: Arc<Pile>,
    pub(super) queries: Vec<Query>,
    /// By unit.
    pub(super) verdicts: Vec<Option<bool>>,
    scores: Vec<f32>,
    uses_meaning: bool,
    /// By term: what one occurrence adds to a unit's score.
    pub(super) occurrence_weights: Vec<f32>,
}

impl Model {
    pub fn learn(pile: &Arc<Pile>, training: &TrainingSet) -> Self {
        let latest = training.latest(pile.units().len());
        let judgements = &latest[..learnt(latest.iter().copied())];
        let accepted: Vec<usize> =
            judgements.iter().filter(|judgement| judgement.relevant).map(|judgement| judgement.unit).collect();
        let mut verdicts = vec![None; pile.units().len()];
        for judgement in &latest {
            verdicts[judgement.unit] = Some(judgement.relevant);
        }
        let queries: Vec<Query> = training.queries.iter().map(|text| Query::parse(text)).collect();
        let matchers: Vec<Matcher> = queries.iter().map(|query| Matcher::new(pile, query)).collect();

        let occurrence_weights =
            pile.rows.occurrence_weights(weights(pile, &matchers, &training.examples, judgements, accepted.len()));
        let mut scores = pile.rows.products(&occurrence_weights);
        let spread = moments(&scores);
        rescale(&mut scores, spread);
        let wordings: Vec<String> = training.queries.iter().map(|query| wording(query)).collect();
        let by_meaning = pile.meaning.as_ref().and_then(|meaning| meaning.likeness_to(&wordings));
        if let Some(by_meaning) = &by_meaning {
            blend_with_meaning(by_meaning, MEANING_SHARE / ((1 + accepted.len()) as f32).sqrt(), &mut scores);
        }
        if !accepted.is_empty() {
            add_neighbours(pile, &accepted, &mut scores);
        }
        if let Some(prior) = training.prior.as_ref().filter(|prior| prior.len() == scores.len()) {
            let examples = accepted.len() + queries.iter().filter(|query| !query.is_empty()).count();
            // The judged score far out, and would leave the unread too close together to change the prior's order.
            let unread: Vec<f32> =
                scores.iter().zip(&verdicts).filter(|(_, own)| own.is_none()).map(|(&own, _)| own).collect();
            if !unread.is_empty() {
                rescale(&mut scores, moments(&unread));
            }
            blend_with_prior(prior, examples, &mut scores);
        }
        honour_operators(&matchers, accepted.len(), &mut scores);

        Self { pile: pile.clone(), queries, verdicts, scores, uses_meaning: by_meaning.is_some(), occurrence_weights }
    }

    pub fn is_of(&self, pile: &Arc<Pile>) -> bool {
        Arc::ptr_eq(&self.pile, pile)
    }

    pub fn uses_meaning(&self) -> bool {
        self.uses_meaning
    }

    /// By unit. Higher is better.
    pub fn scores(&self) -> &[f32] {
        &self.scores
    }

    /// The units with no judgement, best first.
    pub fn order(&self) -> Vec<usize> {
        self.best(usize::MAX)
    }

    /// The first `count` of [`Self::order`], without sorting the rest.
    pub fn best(&self, count: usize) -> Vec<usize> {
        self.pile.best_first(|unit| self.verdicts[unit].is_none(), &self.scores, count)
    }
}

fn weights(pile: &Pile, matchers: &[Matcher], known: &[Marked], judgements: &[&Judgement], finds: usize) -> Vec<f32> {
    let queries: Vec<Vector> = matchers.iter().map(Matcher::vector).filter(|vector| !vector.is_empty()).collect();
    let as_example = |own: &Marked| Example { vector: pile.vector_of(&own.text), relevant: own.relevant, weight: 1.0 };
    let mut examples: Vec<Example> = known.iter().map(as_example).collect();
    for judgement in judgements {
        examples.push(Example { vector: pile.rows.vector(judgement.unit), relevant: judgement.relevant, weight: 1.0 });
        for part in &judgement.marked {
            examples.push(Example {
                vector: pile.vector_of(&part.text),
                relevant: part.relevant,
                weight: MARKED_WEIGHT,
            });
        }
    }
    examples.extend(queries.iter().map(|query| Example { vector: query.clone(), relevant: true, weight: 1.0 }));
    let mut weights = svm::train(&examples, pile.rows.term_count());
    let query_weight = QUERY_WEIGHT * length(&weights) / ((1 + finds) as f32 * queries.len() as f32).sqrt();
    for query in &queries {
        svm::add(&mut weights, query, query_weight);
    }
    weights
}

fn length(weights: &[f32]) -> f32 {
    let (eights, rest) = weights.as_chunks::<8>();
    // Eight sums at once are quick, and unlike the compiler's own choice they are the same everywhere.
    let mut squares = [0.0; 8];
    for eight in eights {
        for (square, weight) in squares.iter_mut().zip(eight) {
            *square += weight * weight;
        }
    }
    (squares.iter().sum::<f32>() + rest.iter().map(|weight| weight * weight).sum::<f32>()).sqrt()
}

/// The mean, and the standard deviation, which is never quite 0.
fn moments(scores: &[f32]) -> (f64, f64) {
    let count = scores.len() as f64;
    let mean = scores.iter().map(|&score| f64::from(score)).sum::<f64>() / count;
    let square = |&score: &f32| (f64::from(score) - mean) * (f64::from(score) - mean);
    (mean, (scores.iter().map(square).sum::<f64>() / count).sqrt().max(1e-12))
}

fn rescale(scores: &mut [f32], (mean, deviation): (f64, f64)) {
    for score in scores {
        *score = ((f64::from(*score) - mean) / deviation) as f32;
    }
}

/// Meaning is brought to the scale of the words among the units that have a vector. So those keep their standing
/// beside the units that have none yet.
fn blend_with_meaning(by_meaning: &[Option<f32>], share: f32, scores: &mut [f32]) {
    let (words, mut meanings): (Vec<f32>, Vec<f32>) =
        scores.iter().zip(by_meaning).filter_map(|(&words, &meaning)| Some((words, meaning?))).unzip();
    let spread = moments(&meanings);
    rescale(&mut meanings, spread);
    let (mean, deviation) = moments(&words);
    let with_vectors = scores.iter_mut().zip(by_meaning).filter(|(_, meaning)| meaning.is_some());
    for ((score, _), meaning) in with_vectors.zip(meanings) {
        *score += share * (mean as f32 + deviation.max(1.0) as f32 * meaning - *score);
    }
}

/// A set's scores may have any scale, so its ranks stand in for them. Their logarithms are about standardised.
fn blend_with_prior(prior: &[f32], examples: usize, scores: &mut [f32]) {
    let learnt_share = examples as f32 / (examples as f32 + FINDS_TO_MATCH_PRIOR);
    let prior: Vec<f32> = prior.iter().map(|&score| if score.is_nan() { f32::NEG_INFINITY } else { score }).collect();
    for (score, rank) in scores.iter_mut().zip(ranks(&prior)) {
        let from_prior = libm::logf(prior.len() as f32 / rank as f32) - 1.0;
        *score = learnt_share * *score + (1.0 - learnt_share) * from_prior;
    }
}

/// Until the first find, units with a query's phrases come first and those with an exclusion last. Then that fades.
fn honour_operators(matchers: &[Matcher], finds: usize, scores: &mut [f32]) {
    if !matchers.iter().any(Matcher::has_operators) {
        return;
    }
    let highest = scores.iter().copied().fold(0.0, f32::max);
    let lowest = scores.iter().copied().fold(0.0, f32::min);
    let shift = (highest - lowest + 1.0) / (1 + finds) as f32;
    for (unit, score) in scores.iter_mut().enumerate() {
        if matchers.iter().any(|matcher| matcher.has_phrases(unit) && !matcher.excludes(unit)) {
            *score += shift;
        } else if matchers.iter().any(|matcher| matcher.excludes(unit)) {
            *score -= shift;
        }
    }
}
