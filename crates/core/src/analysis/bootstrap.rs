//! Differences between two sets, with paired bootstrap intervals.

use fastrand::Rng;
use serde::Serialize;

use super::metrics::Confusion;
use super::outcome::Observation;
use super::ranks::{descending, ties};
use crate::corpus::sorting::{sort_by, sort_by_key};
use crate::seeded;

pub const RESAMPLES: usize = 2000;
pub const SEED: u64 = 1;

/// The second set's figure less the first's, and its 95% percentile interval.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Difference {
    pub delta: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
}

/// Something of each figure that is compared.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ByFigure<T> {
    pub f2: T,
    pub spearman: T,
}

/// Each document's average rank less the mean rank, if it was drawn `weights` times.
fn centred_ranks(ties: &[Vec<usize>], weights: &[usize]) -> Vec<f64> {
    let mut ranks = vec![0.0; weights.len()];
    let mut before = -(weights.iter().sum::<usize>() as f64) / 2.0;
    for tied in ties {
        let size = tied.iter().map(|&document| weights[document]).sum::<usize>() as f64;
        for &document in tied {
            ranks[document] = before + size / 2.0;
        }
        before += size;
    }
    ranks
}

/// One set. Its documents are sorted once, so that a resample takes one pass.
struct Side {
    counts: Vec<Confusion>,
    model_ties: Vec<Vec<usize>>,
    gold_ties: Vec<Vec<usize>>,
}

impl Side {
    fn new(observations: &[Observation]) -> Self {
        let model_keys: Vec<f64> = observations.iter().map(|one| one.model_key).collect();
        let gold_keys: Vec<f64> = observations.iter().map(|one| one.gold_key).collect();
        Self {
            counts: observations.iter().map(|one| one.confusion).collect(),
            model_ties: ties(&model_keys),
            gold_ties: ties(&gold_keys),
        }
    }

    fn figures(&self, weights: &[usize]) -> ByFigure<Option<f64>> {
        let counts: Confusion = self.counts.iter().zip(weights).map(|(&counts, &weight)| counts * weight).sum();
        let model = centred_ranks(&self.model_ties, weights);
        let gold = centred_ranks(&self.gold_ties, weights);
        let moment =
            |x: &[f64], y: &[f64]| (0..weights.len()).map(|at| weights[at] as f64 * x[at] * y[at]).sum::<f64>();
        let spread = (moment(&model, &model) * moment(&gold, &gold)).sqrt();
        ByFigure { f2: counts.f(2.0), spearman: (spread > 0.0).then(|| moment(&model, &gold) / spread) }
    }
}

/// The groups in an order that follows from their figures alone. So the same scores give the same draws, whatever
/// the documents' order and names, and whichever set comes first.
pub(super) fn in_own_order(first: &[Observation], second: &[Observation], groups: Vec<Vec<usize>>) -> Vec<Vec<usize>> {
    let key = |&Observation { confusion, model_key, gold_key }: &Observation| {
        let Confusion { tokens, predicted, gold, right } = confusion;
        [tokens as u64, predicted as u64, gold as u64, right as u64, model_key.to_bits(), gold_key.to_bits()]
    };
    let sorted = |mut keys: Vec<[[u64; 6]; 2]>| {
        sort_by_key(&mut keys, |&own| own);
        keys
    };
    let keyed_by = |sides: [&[Observation]; 2]| {
        let keys = |group: &Vec<usize>| sorted(group.iter().map(|&at| sides.map(|side| key(&side[at]))).collect());
        let mut keyed: Vec<_> = groups.iter().map(|group| (keys(group), group)).collect();
        sort_by(&mut keyed, |a, b| a.0.cmp(&b.0));
        keyed.into_iter().unzip::<_, _, Vec<_>, Vec<_>>()
    };
    let (_, ordered) = keyed_by([first, second]).min(keyed_by([second, first]));
    ordered.into_iter().cloned().collect()
}

pub struct Bootstrap {
    first: Side,
    second: Side,
    groups: Vec<Vec<usize>>,
    rng: Rng,
    resampled: ByFigure<Vec<f64>>,
}

impl Bootstrap {
    /// `first` and `second` are of the same documents, and `groups` has the indices that are drawn together.
    pub fn new(first: &[Observation], second: &[Observation], groups: Vec<Vec<usize>>, seed: u64) -> Self {
        Self {
            first: Side::new(first),
            second: Side::new(second),
            groups: in_own_order(first, second, groups),
            rng: Rng::with_seed(seed),
            resampled: ByFigure::default(),
        }
    }

    fn deltas(&self, weights: &[usize]) -> ByFigure<Option<f64>> {
        let first = self.first.figures(weights);
        let second = self.second.figures(weights);
        let delta = |first: Option<f64>, second: Option<f64>| Some(second? - first?);
        ByFigure { f2: delta(first.f2, second.f2), spearman: delta(first.spearman, second.spearman) }
    }

    /// A resample on which a figure is undefined says nothing about that figure.
    pub fn resample(&mut self) {
        let mut weights = vec![0; self.first.counts.len()];
        for _ in 0..self.groups.len() {
            let drawn = seeded::below(&mut self.rng, self.groups.len());
            for &document in &self.groups[drawn] {
                weights[document] += 1;
            }
        }
        let deltas = self.deltas(&weights);
        self.resampled.f2.extend(deltas.f2);
        self.resampled.spearman.extend(deltas.spearman);
    }

    pub fn differences(&self) -> ByFigure<Difference> {
        let observed = self.deltas(&vec![1; self.first.counts.len()]);
        ByFigure {
            f2: self.with_interval(observed.f2, &self.resampled.f2),
            spearman: self.with_interval(observed.spearman, &self.resampled.spearman),
        }
    }

    /// One group alone gives no interval.
    fn with_interval(&self, delta: Option<f64>, resampled: &[f64]) -> Difference {
        let interval = if self.groups.len() < 2 { None } else { percentile_interval(resampled) };
        Difference { delta, low: interval.map(|[low, _]| low), high: interval.map(|[_, high]| high) }
    }
}

/// The middle 95% of some resampled figures.
pub fn percentile_interval(resampled: &[f64]) -> Option<[f64; 2]> {
    let order = descending(resampled);
    let last = order.len().checked_sub(1)?;
    let from_top = |share: f64| {
        let place = share * last as f64;
        let above = resampled[order[place.floor() as usize]];
        let below = resampled[order[place.ceil() as usize]];
        above + (below - above) * place.fract()
    };
    Some([from_top(0.975), from_top(0.025)])
}
