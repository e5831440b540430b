//! When to stop reading: the hypergeometric test of Callaghan and Müller-Hansen (2020).
//!
//! The last documents read are taken as a random sample of those that were unread before them. A useful
//! ranking puts the relevant ones first, which makes the test cautious.

#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

pub const TARGET_RECALL: f64 = 0.95;
const SIGNIFICANCE: f64 = 0.05;
const SAMPLE_SIGNIFICANCE: f64 = 0.01;
/// A term this small beside a sum no longer changes it.
const NEGLIGIBLE: f64 = 1e-16;
/// P-values closer than this are not told apart.
const RESOLUTION: f64 = 1e-10;

/// A review so far.
#[derive(Clone, Copy)]
struct Progress<'a> {
    /// How many documents had been read once each relevant one was.
    finds: &'a [usize],
    read: usize,
}

/// Draws without replacement.
#[derive(Clone, Copy)]
struct Urn {
    size: usize,
    relevant: usize,
    drawn: usize,
}

#[derive(PartialEq)]
pub struct Screening {
    /// Of 0 up to the number of documents.
    log_factorials: Vec<f64>,
    significance: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// Relevant documents left, if the unread ones are like the latest tenth of those read.
    pub likely: f64,
    /// The upper end of the one-sided 95% interval. Its lower end is 0.
    pub at_most: usize,
    /// Against the hypothesis that recall is still under the target.
    pub p_value: f64,
    pub may_stop: bool,
}

/// A review of documents whose relevance is known. All are shares of the documents, but for the recall.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Simulation {
    pub read_to_target: f64,
    /// The mean over all orders.
    pub read_at_random: f64,
    pub read_at_stop: f64,
    pub recall_at_stop: f64,
}

fn finds(verdicts: &[bool]) -> Vec<usize> {
    (1..=verdicts.len()).filter(|&read| verdicts[read - 1]).collect()
}

/// The fewest relevant documents that must be left for recall to be under the target.
fn missing_under_target(found: usize) -> usize {
    (found as f64 / TARGET_RECALL + 1e-9) as usize + 1 - found
}

/// The first number of `range` that `holds` for, or the one after its end. Once true, `holds` must stay so.
fn first_where(range: RangeInclusive<usize>, holds: impl Fn(usize) -> bool) -> usize {
    let mut low = *range.start();
    let mut high = range.end() + 1;
    while low < high {
        let middle = low.midpoint(high);
        if holds(middle) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    low
}

/// Adds up falling terms, each the one before it times the next ratio.
fn falling_sum(first: f64, ratios: impl Iterator<Item = f64>) -> f64 {
    let mut term = first;
    let mut sum = first;
    for ratio in ratios {
        term *= ratio;
        sum += term;
        if term <= sum * NEGLIGIBLE {
            break;
        }
    }
    sum
}

impl Urn {
    fn possible(self) -> RangeInclusive<usize> {
        (self.drawn + self.relevant).saturating_sub(self.size)..=self.drawn.min(self.relevant)
    }

    /// How many times likelier it is to draw `count` relevant documents than one fewer.
    fn ratio(self, count: usize) -> f64 {
        let ways = (self.relevant + 1 - count) as f64 * (self.drawn + 1 - count) as f64;
        ways / (count as f64 * (self.size + count - self.relevant - self.drawn) as f64)
    }
}

impl Screening {
    pub fn new(documents: usize) -> Self {
        let sums = (0..=documents).scan(0.0, |sum, n| {
            *sum += libm::log(n.max(1) as f64);
            Some(*sum)
        });
        Self { log_factorials: sums.collect(), significance: SIGNIFICANCE }
    }

    /// For a sample that really is random. Testing after every draw gives many chances to be wrong, and such a
    /// sample has none of a ranking's caution to make up for them.
    pub fn of_random_sample(documents: usize) -> Self {
        Self { significance: SAMPLE_SIGNIFICANCE, ..Self::new(documents) }
    }

    fn documents(&self) -> usize {
        self.log_factorials.len() - 1
    }

    fn chance_of_exactly(&self, count: usize, Urn { size, relevant, drawn }: Urn) -> f64 {
        let choose = |n: usize, k: usize| self.log_factorials[n] - self.log_factorials[k] - self.log_factorials[n - k];
        libm::exp(choose(relevant, count) + choose(size - relevant, drawn - count) - choose(size, drawn))
    }

    /// Sums the tail that leads away from the mean, where the terms soon vanish.
    fn chance_of_at_most(&self, count: usize, urn: Urn) -> f64 {
        let (fewest, most) = urn.possible().into_inner();
        if count >= most {
            1.0
        } else if urn.ratio(count + 1) > 1.0 {
            let downwards = (fewest + 1..=count).rev().map(|count| 1.0 / urn.ratio(count));
            falling_sum(self.chance_of_exactly(count, urn), downwards)
        } else {
            let upwards = (count + 2..=most).map(|count| urn.ratio(count));
            1.0 - falling_sum(self.chance_of_exactly(count + 1, urn), upwards)
        }
    }

    /// Of the stretches of the last documents read that hold the same finds, the longest says most. So stretch `n`
    /// starts just after the `n`th find, and stretch 0 is all that was read.
    ///
    /// This is the p-value of one stretch, for `missing` relevant documents or more. For several it is a bound below
    /// them all: that of a stretch as long as the first, with as few finds as the last.
    fn bound(&self, progress: Progress, missing: usize, stretches: &RangeInclusive<usize>) -> f64 {
        if missing > self.documents() - progress.read {
            return 0.0;
        }
        let start = stretches.start().checked_sub(1).map_or(0, |find| progress.finds[find]);
        let found = progress.finds.len() - stretches.end();
        let urn = Urn { size: self.documents() - start, relevant: found + missing, drawn: progress.read - start };
        self.chance_of_at_most(found, urn)
    }

    /// P-values under `ceiling`, each lower than the one before, that end with the least over all stretches.
    /// Most stretches are ruled out in bulk by their bound.
    fn ever_lower(&self, progress: Progress, missing: usize, mut ceiling: f64) -> impl Iterator<Item = f64> {
        let mut waiting = vec![0..=progress.finds.len()];
        std::iter::from_fn(move || {
            while let Some(stretches) = waiting.pop() {
                let bound = self.bound(progress, missing, &stretches);
                if bound >= ceiling {
                    continue;
                }
                let (first, last) = stretches.into_inner();
                if first == last {
                    ceiling = bound * (1.0 - RESOLUTION);
                    return Some(bound);
                }
                // The latest stretches are usually the driest, so they are tried first.
                waiting.push(first..=first.midpoint(last));
                waiting.push(first.midpoint(last) + 1..=last);
            }
            None
        })
    }

    fn rules_out(&self, progress: Progress, missing: usize) -> bool {
        self.ever_lower(progress, missing, self.significance).next().is_some()
    }

    /// `verdicts` says of each document read, in order, whether it was relevant.
    pub fn estimate(&self, verdicts: &[bool]) -> Estimate {
        let finds = finds(verdicts);
        let read = verdicts.len();
        let unread = self.documents() - read;
        let progress = Progress { finds: &finds, read };
        let at_most = first_where(1..=unread, |missing| self.rules_out(progress, missing)) - 1;
        let latest = &verdicts[read.saturating_sub((read / 10).max(10))..];
        let rate = latest.iter().filter(|&&relevant| relevant).count() as f64 / latest.len().max(1) as f64;
        let missing = missing_under_target(finds.len());
        Estimate {
            likely: (rate * unread as f64).min(at_most as f64),
            at_most,
            p_value: self.ever_lower(progress, missing, 1.0 - RESOLUTION).last().unwrap_or(1.0),
            may_stop: missing > at_most,
        }
    }

    /// Where the test first lets a review with these `finds` stop.
    fn first_stop<'a>(&self, finds: &'a [usize]) -> Option<Progress<'a>> {
        (0..=finds.len()).find_map(|found| {
            let progress = |read: usize| Progress { finds: &finds[..found], read };
            let may_stop = |read: usize| self.rules_out(progress(read), missing_under_target(found));
            let first = found.checked_sub(1).map_or(1, |last| finds[last]);
            let last = finds.get(found).map_or(self.documents(), |next| next - 1);
            // Between two finds the p-value only falls.
            (first <= last && may_stop(last)).then(|| progress(first_where(first..=last, may_stop)))
        })
    }
}

/// Reads `verdicts` in order, and tests after every document. `None` if none is relevant.
pub fn simulate(verdicts: &[bool]) -> Option<Simulation> {
    let finds = finds(verdicts);
    let total = verdicts.len();
    let needed = (finds.len() as f64 * TARGET_RECALL - 1e-9).ceil() as usize;
    let read_to_target = finds[needed.checked_sub(1)?];
    let stop = Screening::new(total).first_stop(&finds)?;
    Some(Simulation {
        read_to_target: read_to_target as f64 / total as f64,
        read_at_random: needed as f64 * (total + 1) as f64 / (finds.len() + 1) as f64 / total as f64,
        read_at_stop: stop.read as f64 / total as f64,
        recall_at_stop: stop.finds.len() as f64 / finds.len() as f64,
    })
}
