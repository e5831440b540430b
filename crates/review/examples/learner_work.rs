//! Does the learner's work a given number of times, for `benches/learner_speed.py` to time. The job comes as JSON on
//! standard input.

use std::error::Error;
use std::hint::black_box;
use std::io;

use hare_core::passages::Unit;
use hare_review::learner::{Model, Pile, TrainingSet};
use serde::Deserialize;

#[derive(Deserialize)]
struct Job {
    texts: Vec<String>,
    evidence: TrainingSet,
    indexings: usize,
    /// After each indexing.
    steps: usize,
}

fn main() -> Result<(), Box<dyn Error>> {
    let job: Job = serde_json::from_reader(io::stdin().lock())?;
    for _ in 0..job.indexings {
        let pile = black_box(Pile::new(Unit::Document, job.texts.iter().map(String::as_str))?.into());
        for _ in 0..job.steps {
            black_box(Model::learn(&pile, &job.evidence).order());
        }
    }
    Ok(())
}
