//! When to stop reading: the hypergeometric test of Callaghan and Müller-Hansen (2020).
//!
//! The last documents read are taken as a random sample of those that were unread before them. A useful
//! ranking puts the relevant ones first, which makes the test cautious. What it calls a document may be a whole
//! family of near copies.

#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

const SIGNIFICANCE: f64 = 0.05;
const SAMPLE_SIGNIFICANCE: f64 = 0.01;
/// A term this small beside a sum no longer changes it.
const NEGLIGIBLE: f64 = 1e-16;

/// A review so far.
#[derive(Clone, Copy)]
pub struct Drawn<'a> {
    /// How many documents had been read once each relevant one was.
    pub finds: &'a [usize],
    pub read: usize,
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

fn finds(verdicts: &[bool]) -> Vec<usize> {
    (1..=verdicts.len()).filter(|&read| verdicts[read - 1]).collect()
}

/// The first number of `range` that `holds` for, or the one after its end. Once true, `holds` must stay so.
pub fn first_where(range: RangeInclusive<usize>, holds: impl Fn(usize) -> bool) -> usize {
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

    /// For one of so many tests that must all hold at once.
    pub fn shared_among(self, tests: usize) -> Self {
        Self { significance: self.significance / tests as f64, ..self }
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
    fn bound(&self, drawn: Drawn, missing: usize, stretches: &RangeInclusive<usize>) -> f64 {
        if missing > self.documents() - drawn.read {
            return 0.0;
        }
        let start = stretches.start().checked_sub(1).map_or(0, |find| drawn.finds[find]);
        let found = drawn.finds.len() - stretches.end();
        let urn = Urn { size: self.documents() - start, relevant: found + missing, drawn: drawn.read - start };
        self.chance_of_at_most(found, urn)
    }

    /// Whether any stretch rules out that `missing` relevant documents or more are left. Most stretches are passed over
    /// in bulk, by their bound.
    pub fn rules_out(&self, drawn: Drawn, missing: usize) -> bool {
        let mut waiting = vec![0..=drawn.finds.len()];
        while let Some(stretches) = waiting.pop() {
            if self.bound(drawn, missing, &stretches) >= self.significance {
                continue;
            }
            let (first, last) = stretches.into_inner();
            if first == last {
                return true;
            }
            // The latest stretches are usually the driest, so they are tried first.
            waiting.push(first..=first.midpoint(last));
            waiting.push(first.midpoint(last) + 1..=last);
        }
        false
    }

    /// The upper end of the one-sided interval for the relevant documents that are left. `verdicts` says of each
    /// document read, in order, whether it was relevant.
    pub fn at_most_left(&self, verdicts: &[bool]) -> usize {
        let drawn = Drawn { finds: &finds(verdicts), read: verdicts.len() };
        first_where(1..=self.documents() - drawn.read, |missing| self.rules_out(drawn, missing)) - 1
    }
}
