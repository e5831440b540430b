//! When to stop reading: the hypergeometric test of Callaghan and Müller-Hansen (2020).
//!
//! The last documents read are taken as a random sample of those that were unread before them. A useful
//! ranking puts the relevant ones first, which makes the test cautious.

pub const TARGET_RECALL: f64 = 0.95;
const SIGNIFICANCE: f64 = 0.05;

/// A review so far.
#[derive(Clone, Copy)]
struct Progress<'a> {
    /// How many documents had been read once each relevant one was.
    finds: &'a [usize],
    read: usize,
}

#[derive(PartialEq)]
pub struct Screening {
    /// Of 0 up to the number of documents.
    log_factorials: Vec<f64>,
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

impl Screening {
    pub fn new(documents: usize) -> Self {
        let sums = (0..=documents).scan(0.0, |sum, n| {
            *sum += (n.max(1) as f64).ln();
            Some(*sum)
        });
        Self { log_factorials: sums.collect() }
    }

    fn documents(&self) -> usize {
        self.log_factorials.len() - 1
    }

    /// The chance of at most `found` relevant documents among `drawn`, from `urn` that hold `relevant`.
    fn at_most(&self, found: usize, drawn: usize, urn: usize, relevant: usize) -> f64 {
        let choose = |n: usize, k: usize| self.log_factorials[n] - self.log_factorials[k] - self.log_factorials[n - k];
        let possible = (drawn + relevant).saturating_sub(urn)..=found;
        possible.map(|k| (choose(relevant, k) + choose(urn - relevant, drawn - k) - choose(urn, drawn)).exp()).sum()
    }

    /// The least p-value, over every stretch of the last documents read, for `missing` relevant ones or more.
    fn p_value(&self, Progress { finds, read }: Progress, missing: usize) -> f64 {
        if missing > self.documents() - read {
            return 0.0;
        }
        // Of the stretches with the same finds, the longest says most. It starts just after a find.
        let starts = [0].iter().chain(finds).zip((0..=finds.len()).rev());
        let p_values =
            starts.map(|(&start, found)| self.at_most(found, read - start, self.documents() - start, found + missing));
        p_values.fold(1.0, f64::min)
    }

    fn p_value_of_target(&self, progress: Progress) -> f64 {
        let found = progress.finds.len();
        self.p_value(progress, (found as f64 / TARGET_RECALL + 1e-9) as usize + 1 - found)
    }

    /// `verdicts` says of each document read, in order, whether it was relevant.
    pub fn estimate(&self, verdicts: &[bool]) -> Estimate {
        let (finds, read) = (finds(verdicts), verdicts.len());
        let (progress, unread) = (Progress { finds: &finds, read }, self.documents() - read);
        let counts: Vec<usize> = (1..=unread).collect();
        let at_most = counts.partition_point(|&missing| self.p_value(progress, missing) >= SIGNIFICANCE);
        let latest = &verdicts[read.saturating_sub((read / 10).max(10))..];
        let rate = latest.iter().filter(|&&relevant| relevant).count() as f64 / latest.len().max(1) as f64;
        let p_value = self.p_value_of_target(progress);
        Estimate {
            likely: (rate * unread as f64).min(at_most as f64),
            at_most,
            p_value,
            may_stop: p_value < SIGNIFICANCE,
        }
    }
}

/// Reads `verdicts` in order, and tests after every document. `None` if none is relevant.
pub fn simulate(verdicts: &[bool]) -> Option<Simulation> {
    let (finds, total, screening) = (finds(verdicts), verdicts.len(), Screening::new(verdicts.len()));
    let needed = (finds.len() as f64 * TARGET_RECALL - 1e-9).ceil() as usize;
    let read_to_target = finds[needed.checked_sub(1)?];
    // Between two finds the p-value only falls.
    let stop = |found: usize| {
        let stops =
            |&read: &usize| screening.p_value_of_target(Progress { finds: &finds[..found], read }) < SIGNIFICANCE;
        let reads: Vec<usize> =
            (found.checked_sub(1).map_or(1, |last| finds[last])..*finds.get(found).unwrap_or(&(total + 1))).collect();
        reads.last().filter(|read| stops(read)).map(|_| (found, reads[reads.partition_point(|read| !stops(read))]))
    };
    let (found, read) = (0..=finds.len()).find_map(stop)?;
    Some(Simulation {
        read_to_target: read_to_target as f64 / total as f64,
        read_at_random: needed as f64 * (total + 1) as f64 / (finds.len() + 1) as f64 / total as f64,
        read_at_stop: read as f64 / total as f64,
        recall_at_stop: found as f64 / finds.len() as f64,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_dry_stretch_bounds_what_remains() {
        let verdicts = [vec![true; 20], vec![false; 60]].concat();
        let estimate = Screening::new(100).estimate(&verdicts);
        // With two missing, both must be among the 20 unread of the last 80.
        assert!((estimate.p_value - 20.0 * 19.0 / (80.0 * 79.0)).abs() < 1e-9, "{estimate:?}");
        assert_eq!((estimate.at_most, estimate.likely, estimate.may_stop), (2, 0.0, false));
        assert_eq!(Screening::new(100).estimate(&[]).at_most, 100);
        assert!(Screening::new(80).estimate(&verdicts).may_stop);
    }

    #[test]
    fn a_simulation_stops_where_the_estimate_first_allows() {
        let verdicts: Vec<bool> =
            (0..400usize).map(|at| at < 40 || (at < 150 && at.is_multiple_of(13)) || at == 390).collect();
        let read = (1..=400).find(|&read| Screening::new(400).estimate(&verdicts[..read]).may_stop).unwrap();
        let simulation = simulate(&verdicts).unwrap();
        assert_eq!((simulation.read_at_stop, simulation.recall_at_stop), (read as f64 / 400.0, 48.0 / 49.0));
        assert_eq!(simulation.read_to_target, 131.0 / 400.0);
        assert_eq!(simulate(&[false; 3]), None);
    }
}
