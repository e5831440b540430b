//! What a random sample of the unread says about what was missed.

use serde::{Deserialize, Serialize};

use crate::catalog::{Catalog, Scope};
use crate::event::{Act, Queue, Reached};
use crate::log::Log;
use crate::marks::Verdict;
use crate::verdicts::Verdicts;

const TAIL: f64 = 0.025;

/// An unbroken run of random draws from one set of documents. Identical units count once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    pub size: usize,
    pub relevant: usize,
    /// Clopper and Pearson's exact 95% interval for the share that is relevant.
    pub share: [f64; 2],
    /// What was still unread once it was drawn. `None` if version 2 drew it, from other documents than are open now.
    pub unread: Option<usize>,
    /// The same interval, as a number of those.
    pub missed: Option<[usize; 2]>,
    /// Verdicts given after it, which it knows nothing of.
    pub read_since: usize,
    /// Whether documents were added since, or it was of a part of them.
    pub is_of_other_documents: bool,
}

fn chance_of_at_most(hits: usize, draws: usize, share: f64) -> f64 {
    let log_factorial = |count: usize| libm::lgamma(count as f64 + 1.0);
    let exactly = |count: usize| {
        let ways = log_factorial(draws) - log_factorial(count) - log_factorial(draws - count);
        libm::exp(ways + count as f64 * libm::log(share) + (draws - count) as f64 * libm::log1p(-share))
    };
    (0..=hits).map(exactly).sum()
}

/// The share at which at most `hits` of `draws` has the given chance.
fn share_where(hits: usize, draws: usize, chance: f64) -> f64 {
    let mut bounds = [0.0_f64, 1.0];
    for _ in 0..50 {
        let middle = bounds[0].midpoint(bounds[1]);
        bounds[usize::from(chance_of_at_most(hits, draws, middle) < chance)] = middle;
    }
    bounds[0].midpoint(bounds[1])
}

fn exact_interval(hits: usize, draws: usize) -> [f64; 2] {
    let low = if hits == 0 { 0.0 } else { share_where(hits - 1, draws, 1.0 - TAIL) };
    let high = if hits == draws { 1.0 } else { share_where(hits, draws, TAIL) };
    [low, high]
}

/// How many distinct units were unread, and how many of those set aside, when the sample began with this verdict.
fn recorded_start(log: &Log, first: Verdict) -> Option<[usize; 2]> {
    log.parts_of(log.get(first.given.event())?.action()).find_map(|event| match event.act {
        Act::BeginSample { unread, unsure } => Some([unread, unsure]),
        _ => None,
    })
}

impl Sample {
    /// Every sample that a reviewer has drawn, oldest first. `scopes` are the sets of documents that they read now.
    pub(crate) fn all(log: &Log, verdicts: &Verdicts, catalog: &Catalog, scopes: &[&Scope]) -> Vec<Self> {
        let mut is_seen = vec![false; catalog.entries().len()];
        let is_new = |&(unit, _): &(usize, _)| !std::mem::replace(&mut is_seen[catalog.entries()[unit].original], true);
        let own = verdicts.read().filter(is_new).filter(|(_, verdict)| verdict.reached != Reached::Copy);
        let read: Vec<(usize, Verdict)> = own.collect();
        let mut samples = Vec::new();
        let mut end = 0;
        for run in read.chunk_by(|a, b| a.1.reached == b.1.reached) {
            end += run.len();
            let Reached::Head { queue: Queue::Sample, scope } = run[0].1.reached else { continue };
            let scope = scopes.iter().find(|own| own.id == scope);
            let derived = scope.map(|scope| {
                let before = read[..end - run.len()].iter();
                let read_before = before.filter(|(unit, _)| scope.holds(catalog.entries()[*unit].document)).count();
                [scope.distinct.len() - read_before, verdicts.unsure_count(catalog, scope)]
            });
            let relevant = run.iter().filter(|(_, verdict)| verdict.relevant).count();
            let share = exact_interval(relevant, run.len());
            let left = recorded_start(log, run[0].1).or(derived).map(|[unread, unsure]| {
                // What is set aside has no chance to be drawn, so all of it may be relevant.
                let unsure = derived.map_or(unsure, |[_, now]| now.max(unsure));
                let unread = unread.saturating_sub(run.len());
                (unread, unsure.min(unread))
            });
            let missed = left.map(|(unread, unsure)| {
                let [low, high] = share.map(|share| share * (unread - unsure) as f64);
                [low.floor() as usize, high.ceil() as usize + unsure]
            });
            samples.push(Self {
                size: run.len(),
                relevant,
                share,
                unread: left.map(|(unread, _)| unread),
                missed,
                read_since: read.len() - end,
                is_of_other_documents: scope.is_none(),
            });
        }
        samples
    }
}
