//! Platt scaling, so that tokens scored 0.8 are relevant about 80% of the time.

use serde::{Deserialize, Serialize};

/// A line in log-odds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    slope: f64,
    shift: f64,
}

const BINS: usize = 640;
/// Log-odds are kept within this distance of zero.
const REACH: f64 = 16.0;
/// Pulls the fit towards no change, which decides matters only when dev is tiny or separable.
const PRIOR: f64 = 5.0;

fn log_odds(probability: f64) -> f64 {
    (probability / (1.0 - probability).max(0.0)).ln().clamp(-REACH, REACH)
}

/// Counts of irrelevant and relevant tokens, by their log-odds.
pub struct Evidence(Vec<[f64; 2]>);

impl Default for Evidence {
    fn default() -> Self {
        Self(vec![[0.0; 2]; BINS + 1])
    }
}

impl Evidence {
    pub fn add(&mut self, probability: f64, relevant: bool) {
        self.0[((log_odds(probability) / REACH + 1.0) * BINS as f64 / 2.0).round() as usize][usize::from(relevant)] +=
            1.0;
    }

    fn points(&self) -> impl DoubleEndedIterator<Item = (f64, [f64; 2])> {
        self.0.iter().enumerate().map(|(bin, &counts)| ((2.0 * bin as f64 / BINS as f64 - 1.0) * REACH, counts))
    }

    /// The best F-beta at any threshold.
    pub fn best_f(&self, beta: f64) -> f64 {
        let gold: f64 = self.0.iter().map(|counts| counts[1]).sum();
        let passing = self.points().rev().scan((0.0, 0.0), |(right, predicted), (_, [no, yes])| {
            (*right, *predicted) = (*right + yes, *predicted + yes + no);
            Some((1.0 + beta * beta) * *right / (beta * beta * gold + *predicted).max(1.0))
        });
        passing.fold(0.0, f64::max)
    }

    /// Maximum likelihood, by damped Newton steps.
    pub fn fit(&self) -> Calibration {
        let mut fit = Calibration { slope: 1.0, shift: 0.0 };
        for _ in 0..200 {
            let (mut by_slope, mut by_shift) = (PRIOR * (fit.slope - 1.0), PRIOR * fit.shift);
            let (mut xx, mut x1, mut ones) = (PRIOR, 0.0, PRIOR);
            for (x, [no, yes]) in self.points() {
                let p = fit.of_log_odds(x);
                let (error, curve) = (p * (no + yes) - yes, p * (1.0 - p) * (no + yes));
                (by_slope, by_shift) = (by_slope + error * x, by_shift + error);
                (xx, x1, ones) = (xx + curve * x * x, x1 + curve * x, ones + curve);
            }
            let step = [ones * by_slope - x1 * by_shift, xx * by_shift - x1 * by_slope]
                .map(|part| part / (xx * ones - x1 * x1));
            let damping = (0.1 / step[0].abs().max(step[1].abs())).min(1.0);
            // The order of the scores must survive.
            fit = Calibration { slope: (fit.slope - damping * step[0]).max(0.1), shift: fit.shift - damping * step[1] };
        }
        fit
    }
}

impl Calibration {
    fn of_log_odds(self, x: f64) -> f64 {
        (1.0 + (-self.slope * x - self.shift).exp()).recip()
    }

    pub fn apply(self, probability: f64) -> f64 {
        self.of_log_odds(log_odds(probability))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overconfident_scores_come_back_to_their_true_rates() {
        let mut evidence = Evidence::default();
        for (score, rate) in [(0.01, 200), (0.99, 800)] {
            (0..10_000).for_each(|token| evidence.add(score, token % 1000 < rate));
        }
        let fit = evidence.fit();
        assert!((fit.apply(0.01) - 0.2).abs() < 0.01 && (fit.apply(0.99) - 0.8).abs() < 0.01, "{fit:?}");
        assert!((evidence.best_f(1.0) - 0.8).abs() < 1e-9);
    }
}
