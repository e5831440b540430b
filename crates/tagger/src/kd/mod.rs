//! Systems for eHealth-KD: the organisers' baseline, and span and pair classifiers over an encoder.

pub mod baseline;
mod examples;
pub mod network;
pub mod storage;
pub mod system;
pub mod training;

use crate::Result;
use hare_core::corpus::Document;
use hare_core::kd::{Annotations, Scenario};

pub enum Model {
    Baseline(baseline::Baseline),
    System(Box<system::System>),
}

impl Model {
    /// Candidates for the subtasks of `scenario`. Those with a confidence of 0.5 or more are the answer.
    /// Ids in `given` are kept, and new ones start at 1.
    pub fn predict(&self, text: &str, scenario: Scenario, given: &Annotations) -> Result<Annotations> {
        let document = Document::new("", text);
        let mut found = match self {
            Self::Baseline(baseline) => baseline.predict(&document, scenario, given),
            Self::System(system) => system.predict(&document, scenario, given)?,
        };
        if scenario != Scenario::Phrases {
            found.phrases.clear();
        }
        if scenario == Scenario::Relations {
            found.classes.clear();
        }
        Ok(found)
    }
}
