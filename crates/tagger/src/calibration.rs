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

pub fn logistic(log_odds: f64) -> f64 {
    (1.0 + (-log_odds).exp()).recip()
}

#[derive(Clone, Copy, Default)]
struct Bin {
    irrelevant: f64,
    relevant: f64,
}

/// Counts of irrelevant and relevant tokens, by their log-odds.
#[derive(Clone)]
pub struct Histogram(Vec<Bin>);

impl Default for Histogram {
    fn default() -> Self {
        Self(vec![Bin::default(); BINS + 1])
    }
}

impl Histogram {
    pub fn add(&mut self, probability: f64, relevant: bool) {
        self.add_counts(log_odds(probability), f64::from(relevant), f64::from(!relevant));
    }

    pub fn add_counts(&mut self, log_odds: f64, relevant: f64, irrelevant: f64) {
        let place = (log_odds.clamp(-REACH, REACH) / REACH + 1.0) * BINS as f64 / 2.0;
        let bin = &mut self.0[(place + 0.5) as usize];
        bin.relevant += relevant;
        bin.irrelevant += irrelevant;
    }

    pub fn absorb(&mut self, other: &Self) {
        for (own, other) in self.0.iter_mut().zip(&other.0) {
            own.relevant += other.relevant;
            own.irrelevant += other.irrelevant;
        }
    }

    /// The best F-beta at any threshold.
    pub fn best_f(&self, beta: f64) -> f64 {
        let gold: f64 = self.0.iter().map(|bin| bin.relevant).sum();
        let mut right = 0.0;
        let mut predicted = 0.0;
        let mut best = 0f64;
        for bin in self.0.iter().rev() {
            right += bin.relevant;
            predicted += bin.relevant + bin.irrelevant;
            best = best.max((1.0 + beta * beta) * right / (beta * beta * gold + predicted).max(1.0));
        }
        best
    }

    /// Maximum likelihood, by damped Newton steps.
    pub fn fit(&self) -> Calibration {
        let mut fit = Calibration { slope: 1.0, shift: 0.0 };
        for _ in 0..200 {
            let step = self.newton_step(fit);
            let damping = (0.1 / step.slope.abs().max(step.shift.abs())).min(1.0);
            // The order of the scores must survive.
            fit.slope = (fit.slope - damping * step.slope).max(0.1);
            fit.shift -= damping * step.shift;
        }
        fit
    }

    /// The gradient of the loss at `fit`, divided by its Hessian.
    fn newton_step(&self, fit: Calibration) -> Calibration {
        let mut by_slope = PRIOR * (fit.slope - 1.0);
        let mut by_shift = PRIOR * fit.shift;
        let mut by_slope_twice = PRIOR;
        let mut by_shift_twice = PRIOR;
        let mut by_both = 0.0;
        for (index, bin) in self.0.iter().enumerate() {
            let x = (2.0 * index as f64 / BINS as f64 - 1.0) * REACH;
            let p = fit.of_log_odds(x);
            let tokens = bin.irrelevant + bin.relevant;
            let error = p * tokens - bin.relevant;
            let curve = p * (1.0 - p) * tokens;
            by_slope += error * x;
            by_shift += error;
            by_slope_twice += curve * x * x;
            by_both += curve * x;
            by_shift_twice += curve;
        }
        let determinant = by_slope_twice * by_shift_twice - by_both * by_both;
        Calibration {
            slope: (by_shift_twice * by_slope - by_both * by_shift) / determinant,
            shift: (by_slope_twice * by_shift - by_both * by_slope) / determinant,
        }
    }
}

impl Calibration {
    fn of_log_odds(self, x: f64) -> f64 {
        logistic(self.slope * x + self.shift)
    }

    /// The same as [`Self::apply`], in log-odds.
    pub fn log_odds(self, probability: f64) -> f64 {
        self.slope * log_odds(probability) + self.shift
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
        let mut histogram = Histogram::default();
        for (score, rate) in [(0.01, 200), (0.99, 800)] {
            for token in 0..10_000 {
                histogram.add(score, token % 1000 < rate);
            }
        }
        let fit = histogram.fit();
        assert!((fit.apply(0.01) - 0.2).abs() < 0.01 && (fit.apply(0.99) - 0.8).abs() < 0.01, "{fit:?}");
        assert!((histogram.best_f(1.0) - 0.8).abs() < 1e-9);
    }
}
