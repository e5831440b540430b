//! Cohen's kappa, with an interval.

use fastrand::Rng;
use serde::Serialize;

use hare_core::analysis::bootstrap::{RESAMPLES, SEED, percentile_interval};
use hare_core::seeded;

/// How many things each reader called relevant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Crossed {
    pub both: usize,
    pub only_first: usize,
    pub only_second: usize,
    pub neither: usize,
}

impl Crossed {
    pub(super) fn add(&mut self, first: bool, second: bool) {
        match (first, second) {
            (true, true) => self.both += 1,
            (true, false) => self.only_first += 1,
            (false, true) => self.only_second += 1,
            (false, false) => self.neither += 1,
        }
    }

    fn plus(self, other: Self) -> Self {
        Self {
            both: self.both + other.both,
            only_first: self.only_first + other.only_first,
            only_second: self.only_second + other.only_second,
            neither: self.neither + other.neither,
        }
    }

    pub fn total(self) -> usize {
        self.both + self.only_first + self.only_second + self.neither
    }

    /// Cohen's. It is undefined where both readers used only one and the same class.
    pub fn kappa(self) -> Option<f64> {
        let [both, first, second, neither] =
            [self.both, self.only_first, self.only_second, self.neither].map(|count| count as f64);
        let chance_of_differing = (both + first) * (first + neither) + (both + second) * (second + neither);
        (chance_of_differing > 0.0).then(|| 2.0 * (both * neither - first * second) / chance_of_differing)
    }

    pub(super) fn f1(self) -> Option<f64> {
        let spans = 2 * self.both + self.only_first + self.only_second;
        (spans > 0).then(|| 2.0 * self.both as f64 / spans as f64)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Kappa {
    pub counts: Crossed,
    pub value: Option<f64>,
    /// 95%, from resampling documents, since what lies in one is alike.
    pub interval: Option<[f64; 2]>,
}

impl Kappa {
    pub(super) fn of(documents: &[Crossed]) -> Self {
        let counts = documents.iter().copied().fold(Crossed::default(), Crossed::plus);
        let value = counts.kappa();
        let mut rng = Rng::with_seed(SEED);
        let mut resample = || {
            let drawn = documents.iter().map(|_| documents[seeded::below(&mut rng, documents.len())]);
            drawn.fold(Crossed::default(), Crossed::plus).kappa()
        };
        let resamples = if value.is_some() && documents.len() > 1 { RESAMPLES } else { 0 };
        let resampled: Vec<f64> = (0..resamples).filter_map(|_| resample()).collect();
        // Where they never differ, neither does any resample, and an interval of no width would mislead.
        let interval = percentile_interval(&resampled).filter(|[low, high]| low < high);
        Self { counts, value, interval }
    }

    pub fn why_undefined(&self) -> Option<&'static str> {
        match (self.value, self.counts.total()) {
            (Some(_), _) => None,
            (None, 0) => Some("nothing was reviewed by both"),
            (None, _) => Some("both used one class only"),
        }
    }
}
