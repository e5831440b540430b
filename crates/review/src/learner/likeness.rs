//! Scores by meaning: how like the queries and the finds each unit's vector is.

use std::sync::Arc;

use hare_core::ids::Id;

use crate::meaning::{Direction, TextVectors, in_steps};

/// The largest weight, in steps. With a byte's worth of direction, a thousand dimensions fit a 32-bit sum.
const WEIGHT_STEPS: f32 = 8000.0;

/// The vectors of a pile's units. Some may be missing yet.
pub struct Meaning {
    vectors: Arc<TextVectors>,
    by_unit: Vec<Option<Direction>>,
}

impl Meaning {
    /// `None` if no unit has a vector.
    pub fn of(vectors: &Arc<TextVectors>, units: impl Iterator<Item = Option<Id>>) -> Option<Self> {
        let by_unit: Vec<_> = units.map(|text| vectors.get(text?).cloned()).collect();
        by_unit.iter().any(Option::is_some).then(|| Self { vectors: vectors.clone(), by_unit })
    }

    /// By unit. `None` unless one of the texts has a vector.
    pub fn likeness_to(&self, texts: &[String]) -> Option<Vec<Option<f32>>> {
        let known: Vec<&Direction> = texts.iter().filter_map(|text| self.vectors.get(Id::derived_from(text))).collect();
        let mut weights = vec![0.0; self.vectors.width()];
        for direction in &known {
            weights.iter_mut().zip(direction.values()).for_each(|(weight, value)| *weight += value);
        }
        let (steps, step) = in_steps(&weights, WEIGHT_STEPS);
        let steps: Vec<i16> = steps.map(|own| own as i16).collect();
        let products = self.by_unit.iter().map(|own| Some(own.as_ref()?.product(&steps) * step));
        (!known.is_empty()).then(|| products.collect())
    }
}
