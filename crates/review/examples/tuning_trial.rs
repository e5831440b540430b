//! Screens one review under each of several tunings, for `benches/held_out.py`. The job comes as JSON on standard input,
//! and the share that each tuning read goes out as a JSON list.

use std::error::Error;
use std::io;
use std::sync::Arc;

use hare_core::passages::Unit;
use hare_review::learner::{Judgement, Model, Pile, TrainingSet, Tuning, learnt_count};
use serde::Deserialize;

#[derive(Deserialize)]
struct Job {
    query: String,
    texts: Vec<String>,
    relevant: Vec<bool>,
    /// Reading ends with this many finds.
    needed: usize,
    tunings: Vec<Tuning>,
}

fn share_read(job: &Job, pile: &Arc<Pile>, tuning: Tuning) -> f64 {
    let mut training = TrainingSet::from_query(&job.query);
    let mut order = Vec::new().into_iter();
    let mut found = 0;
    while found < job.needed {
        let read = training.judgements.len();
        if learnt_count(read) == read {
            order = Model::learn_with(pile, &training, tuning).order().into_iter();
        }
        let Some(unit) = order.next() else { break };
        training.judgements.push(Judgement::new(unit, job.relevant[unit]));
        found += usize::from(job.relevant[unit]);
    }
    training.judgements.len() as f64 / job.texts.len() as f64
}

fn main() -> Result<(), Box<dyn Error>> {
    let job: Job = serde_json::from_reader(io::stdin().lock())?;
    let pile = Arc::new(Pile::new(Unit::Document, job.texts.iter().map(String::as_str))?);
    let shares: Vec<f64> = job.tunings.iter().map(|&tuning| share_read(&job, &pile, tuning)).collect();
    Ok(serde_json::to_writer(io::stdout(), &shares)?)
}
