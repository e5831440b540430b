//! Reviews with gold as the reader: down a fixed ranking, or down the learner's order as it changes.

use super::evidence::{Evidence, Judgement, verdicts_to_next_lesson};
use super::hint::read_at_hint;
use super::model::Model;
use super::pile::Pile;
use crate::analysis::ranks::descending;
use crate::corpus::Document;
use crate::corpus::gold::LabelFilter;
use crate::corpus::offsets::CharRange;
use crate::review::stopping::{Simulation, simulate};

/// How a review went that read everything.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Report {
    pub units: usize,
    pub relevant: usize,
    pub stopping: Simulation,
    /// The share of the units that had been read when the hint first came, or 1 if it never did.
    pub read_at_hint: f64,
    pub recall_at_hint: f64,
}

impl Report {
    /// `verdicts` has every unit's, in the order read. `None` if none is relevant.
    pub fn of(verdicts: &[bool]) -> Option<Self> {
        let finds = |verdicts: &[bool]| verdicts.iter().filter(|&&relevant| relevant).count();
        let hinted = read_at_hint(verdicts);
        Some(Self {
            stopping: simulate(verdicts)?,
            units: verdicts.len(),
            relevant: finds(verdicts),
            read_at_hint: hinted as f64 / verdicts.len() as f64,
            recall_at_hint: finds(&verdicts[..hinted]) as f64 / finds(verdicts) as f64,
        })
    }
}

/// A document in a fixed ranking.
#[derive(Clone, Copy, Debug)]
pub struct Ranked {
    pub key: f64,
    pub relevant: bool,
}

/// Reads from the highest key down. Ties keep their order.
pub fn read_by_rank(documents: &[Ranked]) -> Option<Report> {
    let keys: Vec<f64> = documents.iter().map(|document| document.key).collect();
    let verdicts: Vec<bool> = descending(&keys).into_iter().map(|at| documents[at].relevant).collect();
    Report::of(&verdicts)
}

/// The relevant text of a document, in order. `None` unless gold speaks for all of it.
pub fn relevant_ranges(document: &Document, topic: &LabelFilter) -> Option<Vec<CharRange>> {
    let tokens = document.tokens();
    let gold = document.gold.as_ref()?.on_tokens(&tokens, topic)?;
    let mut ranges = Vec::new();
    for (at, &token) in tokens.iter().enumerate() {
        if gold.get(at)? {
            ranges.push(token);
        }
    }
    Some(ranges)
}

/// Reads the head of the learner's order until nothing is left. `judge` is asked about a unit only as it is read.
pub fn read_by_learning(pile: &Pile, query: &str, mut judge: impl FnMut(usize) -> bool) -> Vec<Judgement> {
    let mut evidence = Evidence::from_query(query);
    while evidence.judgements.len() < pile.units().len() {
        // Until the next lesson, learning again would only give the same order.
        let count = verdicts_to_next_lesson(evidence.judgements.len());
        for unit in Model::learn(pile, &evidence).best(count) {
            evidence.judgements.push(Judgement::new(unit, judge(unit)));
        }
    }
    evidence.judgements
}
