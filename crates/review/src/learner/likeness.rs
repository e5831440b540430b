//! Scores by meaning: a second machine, over the units' vectors. It leads at the start, and words as verdicts come.

use std::sync::Arc;

use hare_core::ids::Id;

use super::scaling::{moments, standardise, usual_deviation};
use super::svm::{self, Example, Features};
use super::training_set::{Judgement, TrainingSet, wording};
use super::tuning::Tuning;
use crate::meaning::{Direction, TextVectors, in_steps};

/// Meaning's share of the first order, and of the last.
const FIRST_SHARE: f32 = 0.8;
const LAST_SHARE: f32 = 0.3;
/// Verdicts lower that share too, since a query may mislead the encoder. So many lower it as much as a find.
const VERDICTS_TO_FADE_SHARE: f32 = 25.0;
/// The same, for the queries' weight beside what was learnt.
const VERDICTS_TO_FADE_QUERIES: f32 = 10.0;
/// A few units say little of what is usual, so their mean is taken as if there were this many more.
const ASSUMED_IN_PILE: usize = 50;
const ASSUMED_IN_DOCUMENT: usize = 10;
/// A heading is near in meaning to any short query. So a unit of this many words counts half, in the square.
const HALF_TRUSTED_WORDS: f32 = 10.0;
/// Until there are finds, a long unit is this many standard deviations ahead of an empty one,
const LENGTH_BONUS: f32 = 2.0;
/// and one of this many words is half way.
const HALF_BONUS_WORDS: f32 = 20.0;
/// The largest weight, in steps. With a byte's worth of direction, two thousand dimensions fit a 32-bit sum.
const WEIGHT_STEPS: f32 = 8000.0;

/// A unit, as meaning needs it.
pub struct UnitText {
    pub document: usize,
    /// `None` where no vector is wanted.
    pub key: Option<Id>,
    pub words: usize,
}

impl UnitText {
    /// Grows from 0 towards 1, and is a half at this many words.
    fn share_of(&self, half: f32) -> f32 {
        self.words as f32 / (self.words as f32 + half)
    }
}

/// A unit's vector is its direction less a centre, and then scaled.
struct Centred {
    direction: Direction,
    centre: usize,
    scale: f32,
}

/// The vectors of a pile's units. Some may be missing yet.
pub struct Meaning {
    vectors: Arc<TextVectors>,
    /// What the pile's units have in common, and then those of each long document, which is no part of any topic.
    centres: Vec<Vec<f32>>,
    by_unit: Vec<Option<Centred>>,
    length_bonuses: Vec<f32>,
}

/// Gives a direction's product with `weights`.
fn product_with(weights: &[f32]) -> impl Fn(&Direction) -> f32 + use<> {
    let (steps, step) = in_steps(weights, WEIGHT_STEPS);
    let steps: Vec<i16> = steps.map(|own| own as i16).collect();
    move |direction| direction.product(&steps) * step
}

/// Their mean, as if `assumed` more units lay at `usual`. So do the missing: the first to be encoded are about the
/// topic, which is not to be taken away.
fn centre_of(units: &[UnitText], vectors: &TextVectors, usual: &[f32], assumed: usize) -> Vec<f32> {
    let share = 1.0 / (units.len() + assumed) as f32;
    let mut centre = usual.to_vec();
    for direction in units.iter().filter_map(|unit| vectors.get(unit.key?)) {
        for ((centre, usual), value) in centre.iter_mut().zip(usual).zip(direction.values()) {
            *centre += share * (value - usual);
        }
    }
    centre
}

impl Meaning {
    /// `None` if no unit has a vector.
    pub fn of(vectors: &Arc<TextVectors>, units: &[UnitText]) -> Option<Self> {
        units.iter().find_map(|unit| vectors.get(unit.key?))?;
        let mut centres = vec![centre_of(units, vectors, &vec![0.0; vectors.width()], ASSUMED_IN_PILE)];
        let mut by_unit = Vec::with_capacity(units.len());
        for document in units.chunk_by(|a, b| a.document == b.document) {
            let centre = if document.len() < ASSUMED_IN_DOCUMENT { 0 } else { centres.len() };
            if centre > 0 {
                centres.push(centre_of(document, vectors, &centres[0], ASSUMED_IN_DOCUMENT));
            }
            let (with_centre, centre_square) = (product_with(&centres[centre]), centres[centre].square());
            by_unit.extend(document.iter().map(|unit| {
                let direction = vectors.get(unit.key?)?.clone();
                let square = (1.0 - 2.0 * with_centre(&direction) + centre_square).max(f32::EPSILON);
                Some(Centred { direction, centre, scale: (unit.share_of(HALF_TRUSTED_WORDS) / square).sqrt() })
            }));
        }
        let length_bonuses = units.iter().map(|unit| LENGTH_BONUS * unit.share_of(HALF_BONUS_WORDS)).collect();
        Some(Self { vectors: vectors.clone(), centres, by_unit, length_bonuses })
    }

    pub fn encoder(&self) -> &str {
        self.vectors.encoder()
    }

    fn difference(&self, direction: &Direction, centre: usize, scale: f32) -> Vec<f32> {
        direction.values().zip(&self.centres[centre]).map(|(value, centre)| scale * (value - centre)).collect()
    }

    fn text_example(&self, text: &str, relevant: bool) -> Option<Example<Vec<f32>>> {
        let direction = self.vectors.get(Id::derived_from(text))?;
        let length = self.difference(direction, 0, 1.0).square().max(f32::EPSILON).sqrt();
        Some(Example { vector: self.difference(direction, 0, 1.0 / length), relevant, weight: 1.0 })
    }

    fn unit_example(&self, judgement: &Judgement) -> Option<Example<Vec<f32>>> {
        let own = self.by_unit[judgement.unit].as_ref()?;
        let vector = self.difference(&own.direction, own.centre, own.scale);
        Some(Example { vector, relevant: judgement.relevant, weight: 1.0 })
    }

    /// `None` unless something relevant has a vector.
    fn weights(&self, training: &TrainingSet, judgements: &[&Judgement], finds: f32) -> Option<Vec<f32>> {
        let mut examples: Vec<_> =
            training.queries.iter().filter_map(|query| self.text_example(&wording(query), true)).collect();
        let queries = examples.len();
        examples.extend(training.examples.iter().filter_map(|own| self.text_example(&own.text, own.relevant)));
        examples.extend(judgements.iter().filter_map(|judgement| self.unit_example(judgement)));
        examples.iter().find(|example| example.relevant)?;
        let mut weights = svm::train(&examples, self.vectors.width(), Tuning::default());
        let fading = 1.0 + finds + judgements.len() as f32 / VERDICTS_TO_FADE_QUERIES;
        let query_weight = (weights.square() / (fading * queries as f32)).sqrt();
        for query in &examples[..queries] {
            query.vector.add_to(&mut weights, query_weight);
        }
        Some(weights)
    }

    /// Blends meaning into the words' standardised `scores`. Gives whether there was any to go by.
    pub fn blend(&self, training: &TrainingSet, judgements: &[&Judgement], scores: &mut [f32]) -> bool {
        let finds = judgements.iter().filter(|judgement| judgement.relevant).count() as f32;
        let Some(weights) = self.weights(training, judgements, finds) else { return false };
        let with_weights = product_with(&weights);
        let of_centres: Vec<f32> = self.centres.iter().map(|centre| centre.product(&weights)).collect();
        let encoded = || self.by_unit.iter().enumerate().filter_map(|(unit, own)| Some((unit, own.as_ref()?)));
        let mut by_meaning: Vec<f32> =
            encoded().map(|(_, own)| own.scale * (with_weights(&own.direction) - of_centres[own.centre])).collect();
        standardise(&mut by_meaning);

        // The units that have a vector keep their mean, and so their standing beside those that have none yet.
        let mean = moments(&encoded().map(|(unit, _)| scores[unit]).collect::<Vec<_>>()).0 as f32;
        // Words put a few units far ahead. By their whole deviation, meaning alone would order all the others.
        let deviation = if finds == 0.0 { 1.0 } else { usual_deviation(scores) };
        let fading = 1.0 + finds + judgements.len() as f32 / VERDICTS_TO_FADE_SHARE;
        let share = LAST_SHARE + (FIRST_SHARE - LAST_SHARE) / fading;
        for ((unit, _), meaning) in encoded().zip(by_meaning) {
            scores[unit] += share * (mean + deviation * meaning - scores[unit]);
        }
        standardise(scores);
        self.length_bonuses.add_to(scores, 1.0 / (1.0 + finds).sqrt());
        true
    }
}
