//! Token counts, and the figures made of them. An undefined figure is `None`.

use std::iter::Sum;
use std::ops::{Add, Mul};

use serde::Serialize;

pub fn ratio(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

/// The mean of the figures that are defined.
pub fn mean(figures: impl IntoIterator<Item = Option<f64>>) -> Option<f64> {
    let mut sum = 0.0;
    let mut count = 0;
    for figure in figures.into_iter().flatten() {
        sum += figure;
        count += 1;
    }
    (count > 0).then(|| sum / f64::from(count))
}

/// A figure as tables print it: three decimals, or a dash.
pub fn printed(figure: Option<f64>) -> String {
    figure.map_or_else(|| "–".to_owned(), |value| format!("{value:.3}"))
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Confusion {
    pub tokens: usize,
    pub predicted: usize,
    pub gold: usize,
    /// Tokens that are both predicted and gold.
    pub right: usize,
}

impl Confusion {
    pub fn precision(self) -> Option<f64> {
        ratio(self.right, self.predicted)
    }

    pub fn recall(self) -> Option<f64> {
        ratio(self.right, self.gold)
    }

    /// Recall weighs `beta` times as much as precision.
    pub fn f(self, beta: f64) -> Option<f64> {
        let whole = beta * beta * self.gold as f64 + self.predicted as f64;
        (whole > 0.0).then(|| (1.0 + beta * beta) * self.right as f64 / whole)
    }

    pub fn figures(self) -> Figures {
        Figures {
            accuracy: ratio(self.tokens + 2 * self.right - self.predicted - self.gold, self.tokens),
            precision: self.precision(),
            recall: self.recall(),
            f1: self.f(1.0),
            f2: self.f(2.0),
        }
    }
}

impl Add for Confusion {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            tokens: self.tokens + other.tokens,
            predicted: self.predicted + other.predicted,
            gold: self.gold + other.gold,
            right: self.right + other.right,
        }
    }
}

impl Mul<usize> for Confusion {
    type Output = Self;

    fn mul(self, times: usize) -> Self {
        Self {
            tokens: self.tokens * times,
            predicted: self.predicted * times,
            gold: self.gold * times,
            right: self.right * times,
        }
    }
}

impl Sum for Confusion {
    fn sum<I: Iterator<Item = Self>>(counts: I) -> Self {
        counts.fold(Self::default(), Add::add)
    }
}

/// Token-level figures, each from 0 to 1, or `None` where it is undefined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Figures {
    pub accuracy: Option<f64>,
    pub precision: Option<f64>,
    pub recall: Option<f64>,
    pub f1: Option<f64>,
    pub f2: Option<f64>,
}

// These are functions because `Figures` is public API, which must not gain methods.

pub const FIGURE_NAMES: [&str; 5] = ["Accuracy", "Precision", "Recall", "F1", "F2"];

/// In the order of [`FIGURE_NAMES`].
pub fn figure_values(figures: &Figures) -> [Option<f64>; 5] {
    [figures.accuracy, figures.precision, figures.recall, figures.f1, figures.f2]
}

/// The macro average: each figure's mean over the labels or folds where it is defined.
pub fn average(all: &[Figures]) -> Figures {
    let mean_of = |figure: fn(&Figures) -> Option<f64>| mean(all.iter().map(figure));
    Figures {
        accuracy: mean_of(|figures| figures.accuracy),
        precision: mean_of(|figures| figures.precision),
        recall: mean_of(|figures| figures.recall),
        f1: mean_of(|figures| figures.f1),
        f2: mean_of(|figures| figures.f2),
    }
}
