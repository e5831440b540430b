//! The settings that were chosen by trial. Reviews use the defaults, and a benchmark tries others.

use serde::Deserialize;

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Tuning {
    /// The cost of errors, for each example on average. It is low, because a few verdicts are easy to overfit.
    pub cost: f32,
    /// How many times more the relevant examples weigh, in all, than the others.
    pub relevant_weight: f32,
    /// The queries' weight beside all that was learnt. It fades with the square root of the finds.
    pub query_weight: f32,
}

impl Default for Tuning {
    fn default() -> Self {
        Self { cost: 0.04, relevant_weight: 20.0, query_weight: 1.0 }
    }
}
