//! One learning step: from the training to a score for every unit.

use std::sync::Arc;

use super::context::add_neighbours;
use super::coverage::lift_holders;
use super::matching::Matcher;
use super::ordering::ranks;
use super::pile::Pile;
use super::rows::Vector;
use super::scaling::{moments, rescale, standardise};
use super::svm::{self, Example, Features};
use super::training_set::{Judgement, Marked, TrainingSet, learnt};
use super::tuning::Tuning;
use hare_core::passages::Unit;
use hare_core::search::query::Query;

/// A marked part weighs as much as this many verdicts.
const MARKED_WEIGHT: f32 = 2.0;
/// After this many finds, what was learnt weighs as much as a trained set's scores.
const FINDS_TO_MATCH_PRIOR: f32 = 10.0;
/// A whole document has words enough to learn from, so meaning serves only to reach its first finds.
const FINDS_LED_BY_MEANING: usize = 5;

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
        Self::learn_with(pile, training, Tuning::default())
    }

    pub fn learn_with(pile: &Arc<Pile>, training: &TrainingSet, tuning: Tuning) -> Self {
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
            pile.rows.occurrence_weights(weights(pile, &matchers, &training.examples, judgements, tuning));
        let mut scores = pile.rows.products(&occurrence_weights);
        standardise(&mut scores);
        lift_holders(pile, &matchers, judgements, &mut scores);
        let has_led = pile.unit() == Unit::Document && accepted.len() >= FINDS_LED_BY_MEANING;
        let uses_meaning =
            pile.meaning.as_ref().is_some_and(|meaning| has_led || meaning.blend(training, judgements, &mut scores));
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

        Self { pile: pile.clone(), queries, verdicts, scores, uses_meaning, occurrence_weights }
    }

    pub fn is_of(&self, pile: &Arc<Pile>) -> bool {
        Arc::ptr_eq(&self.pile, pile)
    }

    /// The one whose vectors had a part in the order.
    pub fn encoder(&self) -> Option<&str> {
        self.pile.meaning.as_ref().filter(|_| self.uses_meaning).map(|meaning| meaning.encoder())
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

fn weights(pile: &Pile, matchers: &[Matcher], known: &[Marked], judgements: &[&Judgement], tuning: Tuning) -> Vec<f32> {
    let finds = judgements.iter().filter(|judgement| judgement.relevant).count();
    let queries: Vec<Vector> = matchers.iter().map(Matcher::vector).filter(|vector| !vector.is_empty()).collect();
    let as_example = |own: &Marked| Example { vector: pile.vector_of(&own.text), relevant: own.relevant, weight: 1.0 };
    let mut examples: Vec<_> = known.iter().map(as_example).collect();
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
    let mut weights = svm::train(&examples, pile.rows.term_count(), tuning);
    let query_weight =
        tuning.query_weight * weights.square().sqrt() / ((1 + finds) as f32 * queries.len() as f32).sqrt();
    pile.rows.discount_confined(&mut weights);
    for query in &queries {
        query.add_to(&mut weights, query_weight);
    }
    weights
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
