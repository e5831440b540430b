//! A relevance score or threshold, in exact units of 1e-4.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "f64", into = "f64")]
pub struct Score(u16);

impl Score {
    pub const UNITS: u16 = 10_000;
    pub const ZERO: Self = Self(0);
    pub const HALF: Self = Self(Self::UNITS / 2);
    pub const ONE: Self = Self(Self::UNITS);

    pub fn from_units(units: u16) -> Self {
        Self(units.min(Self::UNITS))
    }

    pub fn units(self) -> u16 {
        self.0
    }

    pub fn nearest(probability: f64) -> Self {
        Self::from_units((probability * f64::from(Self::UNITS) + 0.5) as u16)
    }

    /// Rounds down, so that the result passes exactly the thresholds that `probability` passes.
    pub fn at_most(probability: f64) -> Self {
        Self::from_units((probability * f64::from(Self::UNITS) + 1e-9) as u16)
    }

    pub fn value(self) -> f64 {
        f64::from(self.0) / f64::from(Self::UNITS)
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ScoreError {
    #[error("a score is NaN, not a number from 0 to 1")]
    NaN,
    #[error("{0} is outside 0 to 1")]
    OutOfRange(f64),
    #[error("{0:?} is not a number from 0 to 1")]
    NotANumber(String),
}

impl TryFrom<f64> for Score {
    type Error = ScoreError;

    fn try_from(value: f64) -> Result<Self, ScoreError> {
        // Single-precision softmax can overshoot 1 by a rounding error.
        if (0.0..=1.0 + 1e-6).contains(&value) {
            Ok(Self::nearest(value))
        } else if value.is_nan() {
            Err(ScoreError::NaN)
        } else {
            Err(ScoreError::OutOfRange(value))
        }
    }
}

impl From<Score> for f64 {
    fn from(score: Score) -> Self {
        score.value()
    }
}

impl FromStr for Score {
    type Err = ScoreError;

    /// Takes a decimal comma too: between 0 and 1 it cannot be a thousands separator.
    fn from_str(text: &str) -> Result<Self, ScoreError> {
        let number = text.trim().replace(',', ".").parse::<f64>();
        number.map_err(|_| ScoreError::NotANumber(text.to_owned()))?.try_into()
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value().fmt(f)
    }
}
