//! Whether the reader may stop.
//!
//! The test assumes that what was just read is at least as rich as what is unread. That holds at the head of a
//! ranking and in a random sample, so only verdicts reached there are evidence. Identical units count once.

use serde::Serialize;

use super::catalog::{Catalog, Scope};
use super::event::{Queue, Reached};
use super::progress::Progress;
use super::sample::Sample;
use super::stopping::{Screening, TARGET_RECALL};
use crate::learner::hint;
use crate::passages::Unit;

#[derive(Clone, Debug, PartialEq)]
pub struct Advice {
    /// Here and in `found` and `total`, identical passages each count, and duplicate documents count once.
    pub read: usize,
    pub found: usize,
    pub total: usize,
    pub promise: Promise,
    /// At most this many distinct relevant units are unread, with 95% confidence. `None` without evidence.
    pub at_most_missed: Option<usize>,
    /// How the latest verdict was reached, if that makes it no evidence.
    pub not_evidence: Option<Reached>,
    /// Whether finds have dried up in the learner's queue. This is no promise.
    pub hint: bool,
    /// Distinct units that are set aside. Each counts as unread, and as one that may be missed.
    pub unsure: usize,
    pub sample: Option<Sample>,
    /// How many had been read when each relevant one was found.
    pub finds: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Promise {
    AllRead,
    /// Recall is at least 95%, with 95% confidence.
    MayStop,
    /// Recall is undefined, so there is nothing to promise.
    NothingFound,
    KeepReading,
}

/// Read and found, at enough points to draw. `finds` has how many had been read at each find.
pub fn curve(read: usize, finds: &[usize]) -> Vec<[usize; 2]> {
    const MOST_POINTS: usize = 200;
    let point = |read: usize| [read, finds.partition_point(|&at| at <= read)];
    (0..read).step_by(read.div_ceil(MOST_POINTS).max(1)).chain([read]).map(point).collect()
}

/// A distinct unit, as it was first read.
#[derive(Clone, Copy)]
struct Draw {
    relevant: bool,
    /// The queue at whose head it stood, if that makes it evidence.
    from: Option<Queue>,
}

fn evidence(reached: Reached, scope: &Scope) -> Option<Queue> {
    let Reached::Head { queue, scope: drawn_from } = reached else { return None };
    // The head of everything is also the head of any part that holds it.
    let covers_scope = drawn_from == scope.id || drawn_from == scope.whole;
    (covers_scope && matches!(queue, Queue::Learner | Queue::Ranking | Queue::Sample)).then_some(queue)
}

impl Advice {
    pub fn of(progress: &Progress, catalog: &Catalog, scope: &Scope) -> Self {
        let mut draws: Vec<Draw> = Vec::new();
        let mut draw_of: Vec<Option<usize>> = vec![None; catalog.entries().len()];
        let mut finds = Vec::new();
        let mut read = 0;
        let mut not_evidence = None;
        let counts_copies = catalog.unit() == Unit::Passage;
        let total = if counts_copies { scope.units.len() } else { scope.distinct };
        for (unit, verdict) in progress.read_in(catalog, scope) {
            let draw = &mut draw_of[catalog.entries()[unit].original];
            if counts_copies || draw.is_none() {
                read += 1;
                finds.extend(verdict.relevant.then_some(read));
            }
            match draw {
                Some(earlier) => draws[*earlier].relevant |= verdict.relevant,
                unseen => {
                    let from = evidence(verdict.reached, scope);
                    not_evidence = from.is_none().then_some(verdict.reached);
                    *unseen = Some(draws.len());
                    draws.push(Draw { relevant: verdict.relevant, from });
                }
            }
        }

        let unsure = progress.unsure_in(catalog, scope);
        let tested = test(&draws, scope.distinct).with_unsure(unsure, &draws, scope.distinct);
        let promise = if read == total {
            Promise::AllRead
        } else if finds.is_empty() {
            Promise::NothingFound
        } else if tested.may_stop {
            Promise::MayStop
        } else {
            Promise::KeepReading
        };
        // A find counts against the hint however it came.
        let learned = draws.iter().filter(|draw| draw.relevant || draw.from == Some(Queue::Learner));
        let learned: Vec<bool> = learned.map(|draw| draw.relevant).collect();
        Self {
            read,
            found: finds.len(),
            total,
            promise,
            at_most_missed: draws.iter().any(|draw| draw.from.is_some()).then_some(tested.at_most_missed),
            not_evidence,
            hint: promise == Promise::KeepReading && hint::is_due(scope.distinct, &learned),
            unsure,
            sample: Sample::latest(progress, catalog, scope),
            finds,
        }
    }
}

struct Tested {
    may_stop: bool,
    at_most_missed: usize,
}

impl Tested {
    /// What was set aside came before what was read after it, so the test's assumption does not cover it.
    fn with_unsure(self, unsure: usize, draws: &[Draw], total: usize) -> Self {
        if unsure == 0 {
            return self;
        }
        let at_most_missed = (self.at_most_missed + unsure).min(total - draws.len());
        let found = draws.iter().filter(|draw| draw.relevant).count() as f64;
        Self { may_stop: self.may_stop && found >= TARGET_RECALL * (found + at_most_missed as f64), at_most_missed }
    }
}

/// Tests all the evidence, and also the evidence since the last "no" that was none. The better result stands.
fn test(draws: &[Draw], total: usize) -> Tested {
    let first_evidence = draws.iter().position(|draw| draw.from.is_some()).unwrap_or(draws.len());
    let unbroken = draws.iter().rposition(|draw| draw.from.is_none() && !draw.relevant).map_or(0, |last| last + 1);
    let mut tested = test_from(first_evidence, draws, total);
    if unbroken > first_evidence {
        let later = test_from(unbroken, draws, total);
        tested.may_stop |= later.may_stop;
        tested.at_most_missed = tested.at_most_missed.min(later.at_most_missed);
    }
    tested
}

/// Every other find counts as found beforehand. A "no" before `start` has left the pile. One after it that is no
/// evidence stays in, as if unread, since the evidence was drawn from a pile that held it.
fn test_from(start: usize, draws: &[Draw], total: usize) -> Tested {
    let (before, after) = draws.split_at(start);
    let other_finds = before.iter().chain(after.iter().filter(|draw| draw.from.is_none())).filter(|draw| draw.relevant);
    let mut verdicts = vec![true; other_finds.count()];
    verdicts.extend(after.iter().filter(|draw| draw.from.is_some()).map(|draw| draw.relevant));
    let gone = before.iter().filter(|draw| !draw.relevant).count();
    let has_sample = after.iter().any(|draw| draw.from == Some(Queue::Sample));
    let screening = if has_sample { Screening::of_random_sample(total - gone) } else { Screening::new(total - gone) };
    let estimate = screening.estimate(&verdicts);
    Tested { may_stop: estimate.may_stop, at_most_missed: estimate.at_most.min(total - draws.len()) }
}
