//! Whether the reader may stop.
//!
//! The test assumes that what was just read is at least as rich as what is unread. That holds at the head of a
//! ranking and in a random sample, so only verdicts reached there are evidence. Down a ranking it holds of families
//! of near copies, and not of their members one by one.

use hare_core::passages::Unit;
use serde::{Deserialize, Serialize};

use crate::aim::RecallTarget;
use crate::catalog::{Catalog, Scope};
use crate::event::{Queue, Reached};
use crate::hint;
use crate::project::Project;
use crate::sample::Sample;
use crate::stopping::Screening;
use crate::unread::Unread;
use crate::verdicts::Verdicts;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
    /// Scanned pages that are being recognised, and are in no count yet.
    pub pages_to_come: usize,
    /// The random sample that the latest verdict was part of.
    pub sample: Option<Sample>,
    /// Read and found, at enough points to draw.
    pub curve: Vec<[usize; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Promise {
    /// Any amount of what is sought may be on scans that are yet to be recognised.
    PagesToCome,
    AllRead,
    /// Recall is at the topic's target or above, with 95% confidence.
    MayStop,
    /// Recall is undefined, so there is nothing to promise.
    NothingFound,
    /// All that is unread was set aside.
    OnlyUnsureLeft,
    KeepReading,
}

/// What advice is held to.
#[derive(Clone, Copy)]
pub(crate) struct Standard {
    pub recall: RecallTarget,
    /// How many bounds must hold at once, with 95% confidence in them all.
    pub shared_among: usize,
}

impl From<RecallTarget> for Standard {
    fn from(recall: RecallTarget) -> Self {
        Self { recall, shared_among: 1 }
    }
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
    unit: usize,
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
    pub(crate) fn of(
        project: &Project,
        verdicts: &Verdicts,
        catalog: &Catalog,
        scope: &Scope,
        standard: Standard,
    ) -> Self {
        let mut draws: Vec<Draw> = Vec::new();
        let mut draw_of: Vec<Option<usize>> = vec![None; catalog.entries().len()];
        let mut finds = Vec::new();
        let mut read = 0;
        let mut not_evidence = None;
        let counts_copies = catalog.unit() == Unit::Passage;
        let total = if counts_copies { scope.units.len() } else { scope.distinct.len() };
        for (unit, verdict) in verdicts.read_in(catalog, scope) {
            let draw = &mut draw_of[catalog.entries()[unit].original];
            if counts_copies || draw.is_none() {
                read += 1;
                finds.extend(verdict.relevant.then_some(read));
            }
            match draw {
                Some(earlier) => draws[*earlier].relevant |= verdict.relevant,
                unseen => {
                    // An identical document that was judged along with the head of a ranking was at its head too.
                    let along = draws.last().and_then(|last| last.from).filter(|&queue| queue != Queue::Sample);
                    let from = if verdict.reached == Reached::Copy { along } else { evidence(verdict.reached, scope) };
                    not_evidence = from.is_none().then_some(verdict.reached);
                    *unseen = Some(draws.len());
                    draws.push(Draw { unit: catalog.entries()[unit].original, relevant: verdict.relevant, from });
                }
            }
        }

        let unsure = verdicts.unsure_count(catalog, scope);
        let unread = scope.distinct.len() - draws.len();
        let has_evidence = draws.iter().any(|draw| draw.from.is_some());
        // What was set aside came before what was read after it, so the test's assumption does not cover it.
        let bound = || most_missed(&draws, scope, catalog.families(project), standard.shared_among) + unsure;
        let pages_to_come = project.pages_to_come();
        let at_most_missed = (has_evidence && pages_to_come == 0).then(|| bound().min(unread));
        let found = draws.iter().filter(|draw| draw.relevant).count();
        let promise = if pages_to_come > 0 {
            Promise::PagesToCome
        } else if read == total {
            Promise::AllRead
        } else if found > 0 && at_most_missed.unwrap_or(unread) <= standard.recall.most_to_miss(found) {
            Promise::MayStop
        } else if unsure > 0 && unsure >= unread {
            Promise::OnlyUnsureLeft
        } else if found == 0 {
            Promise::NothingFound
        } else {
            Promise::KeepReading
        };
        // A find counts against the hint however it came.
        let learned = draws.iter().filter(|draw| draw.relevant || draw.from == Some(Queue::Learner));
        let learned: Vec<bool> = learned.map(|draw| draw.relevant).collect();
        let is_sampling = draws.last().is_some_and(|draw| draw.from == Some(Queue::Sample));
        Self {
            read,
            found: finds.len(),
            total,
            promise,
            at_most_missed,
            not_evidence,
            hint: promise == Promise::KeepReading && hint::is_due(scope.distinct.len(), &learned),
            unsure,
            pages_to_come,
            sample: is_sampling.then(|| Sample::all(project.log(), verdicts, catalog, &[scope]).pop()).flatten(),
            curve: curve(read, &finds),
        }
    }
}

/// The most relevant units that are unread, with 95% confidence.
fn most_missed(draws: &[Draw], scope: &Scope, families: &[usize], tests: usize) -> usize {
    let mut unread = Unread::new(scope.distinct.iter().map(|&unit| families[unit]));
    let of_family = |draw: &Draw| Some(Draw { relevant: unread.read(families[draw.unit], draw.relevant)?, ..*draw });
    let drawn: Vec<Draw> = draws.iter().filter_map(of_family).collect();
    let by_family = unread.most_missed(most_left(&drawn, unread.family_count(), tests));
    // A random sample draws each unit by itself, whatever its family.
    let sample_start = draws.iter().rposition(|draw| draw.from != Some(Queue::Sample)).map_or(0, |last| last + 1);
    if sample_start == draws.len() {
        return by_family;
    }
    by_family.min(most_left_from(sample_start, draws, scope.distinct.len(), tests))
}

/// Tests all the evidence, and also the evidence since the last "no" that was none. The better result stands.
fn most_left(draws: &[Draw], total: usize, tests: usize) -> usize {
    let first_evidence = draws.iter().position(|draw| draw.from.is_some()).unwrap_or(draws.len());
    let unbroken = draws.iter().rposition(|draw| draw.from.is_none() && !draw.relevant).map_or(0, |last| last + 1);
    let whole = most_left_from(first_evidence, draws, total, tests);
    if unbroken > first_evidence { whole.min(most_left_from(unbroken, draws, total, tests)) } else { whole }
}

/// Every other find counts as found beforehand. A "no" before `start` has left the pile. One after it that is no
/// evidence stays in, as if unread, since the evidence was drawn from a pile that held it.
fn most_left_from(start: usize, draws: &[Draw], total: usize, tests: usize) -> usize {
    let (before, after) = draws.split_at(start);
    let other_finds = before.iter().chain(after.iter().filter(|draw| draw.from.is_none())).filter(|draw| draw.relevant);
    let mut verdicts = vec![true; other_finds.count()];
    verdicts.extend(after.iter().filter(|draw| draw.from.is_some()).map(|draw| draw.relevant));
    let gone = before.iter().filter(|draw| !draw.relevant).count();
    let has_sample = after.iter().any(|draw| draw.from == Some(Queue::Sample));
    let screening = if has_sample { Screening::of_random_sample(total - gone) } else { Screening::new(total - gone) };
    screening.shared_among(tests).at_most_left(&verdicts).min(total - draws.len())
}
