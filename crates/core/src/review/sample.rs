//! What a random sample of the unread says about what was missed.

use serde::Serialize;

use super::catalog::{Catalog, Scope};
use super::event::{Queue, Reached};
use super::progress::Progress;

const TAIL: f64 = 0.025;

/// The latest unbroken run of random draws. Identical units count once.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Sample {
    pub size: usize,
    pub relevant: usize,
    /// Clopper and Pearson's exact 95% interval for the share that is relevant.
    pub share: [f64; 2],
    /// What was still unread once it was drawn.
    pub unread: usize,
    /// The same interval, as a number of those.
    pub missed: [usize; 2],
    /// Verdicts given after it, which it knows nothing of.
    pub read_since: usize,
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

pub fn exact_interval(hits: usize, draws: usize) -> [f64; 2] {
    let low = if hits == 0 { 0.0 } else { share_where(hits - 1, draws, 1.0 - TAIL) };
    let high = if hits == draws { 1.0 } else { share_where(hits, draws, TAIL) };
    [low, high]
}

impl Sample {
    /// `None` unless one was drawn from the very documents of `scope`.
    pub fn latest(progress: &Progress, catalog: &Catalog, scope: &Scope) -> Option<Self> {
        let mut is_seen = vec![false; catalog.entries().len()];
        let is_new = |&(unit, _): &(usize, _)| !std::mem::replace(&mut is_seen[catalog.entries()[unit].original], true);
        let verdicts: Vec<_> = progress.read_in(catalog, scope).filter(is_new).map(|(_, verdict)| verdict).collect();
        let drawn = Reached::Head { queue: Queue::Sample, scope: scope.id };
        let end = verdicts.iter().rposition(|verdict| verdict.reached == drawn)? + 1;
        let run: Vec<_> = verdicts[..end].iter().rev().take_while(|verdict| verdict.reached == drawn).collect();

        let relevant = run.iter().filter(|verdict| verdict.relevant).count();
        let share = exact_interval(relevant, run.len());
        let unread = scope.distinct - end;
        // What was set aside had no chance to be drawn, so all of it may be relevant.
        let unsure = progress.unsure_in(catalog, scope).min(unread);
        let drawable = (unread - unsure) as f64;
        let missed = [(share[0] * drawable).floor() as usize, (share[1] * drawable).ceil() as usize + unsure];
        Some(Self { size: run.len(), relevant, share, unread, missed, read_since: verdicts.len() - end })
    }
}
