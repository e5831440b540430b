//! Differences between two sets, with paired bootstrap intervals.

use fastrand::Rng;
use serde::Serialize;

use super::metrics::Confusion;
use super::outcome::Judged;
use super::ranks::descending;
use super::settings::Settings;

pub const RESAMPLES: usize = 2000;
pub const SEED: u64 = 1;

/// The second set's figure less the first's, and its 95% percentile interval.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Difference {
    pub delta: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
}

/// Documents by their key, sorted once, so that a resample takes one pass.
struct Ties(Vec<Vec<usize>>);

impl Ties {
    fn of(keys: Vec<f64>) -> Self {
        Self(descending(&keys).chunk_by(|&a, &b| keys[a] == keys[b]).map(<[_]>::to_vec).collect())
    }

    /// Each document's average rank less the mean rank, if it was drawn `weights` times.
    fn centred_ranks(&self, weights: &[usize]) -> Vec<f64> {
        let (mut ranks, mut before) = (vec![0.0; weights.len()], -(weights.iter().sum::<usize>() as f64) / 2.0);
        for tied in &self.0 {
            let size = tied.iter().map(|&at| weights[at]).sum::<usize>() as f64;
            tied.iter().for_each(|&at| ranks[at] = before + size / 2.0);
            before += size;
        }
        ranks
    }
}

struct Side {
    counts: Vec<Confusion>,
    /// The model's, then gold's.
    ties: [Ties; 2],
}

impl Side {
    /// F2 and ρ.
    fn figures(&self, weights: &[usize]) -> [Option<f64>; 2] {
        let counts: Confusion = self.counts.iter().zip(weights).map(|(&counts, &weight)| counts * weight).sum();
        let [model, gold] = self.ties.each_ref().map(|ties| ties.centred_ranks(weights));
        let moment =
            |x: &[f64], y: &[f64]| (0..weights.len()).map(|at| weights[at] as f64 * x[at] * y[at]).sum::<f64>();
        let spread = (moment(&model, &model) * moment(&gold, &gold)).sqrt();
        [counts.f(2.0), (spread > 0.0).then(|| moment(&model, &gold) / spread)]
    }
}

pub struct Bootstrap {
    sides: [Side; 2],
    groups: Vec<Vec<usize>>,
    rng: Rng,
    /// Of F2, then of ρ.
    deltas: [Vec<f64>; 2],
}

impl Bootstrap {
    /// `pairs` has both sets' outcomes on each document, and `groups` the indices that are drawn together.
    pub fn new(pairs: &[[Judged; 2]], settings: [&Settings; 2], groups: Vec<Vec<usize>>, seed: u64) -> Self {
        let side = |side: usize| Side {
            counts: pairs.iter().map(|pair| pair[side].confusion).collect(),
            ties: [
                pairs.iter().map(|pair| pair[side].model.key(settings[side].model_scorer)).collect(),
                pairs.iter().map(|pair| pair[side].gold.key(settings[side].gold_scorer)).collect(),
            ]
            .map(Ties::of),
        };
        Self { sides: [0, 1].map(side), groups, rng: Rng::with_seed(seed), deltas: Default::default() }
    }

    pub fn documents(&self) -> usize {
        self.sides[0].counts.len()
    }

    fn deltas(&self, weights: &[usize]) -> [Option<f64>; 2] {
        let [first, second] = self.sides.each_ref().map(|side| side.figures(weights));
        [0, 1].map(|figure| Some(second[figure]? - first[figure]?))
    }

    /// A resample on which a figure is undefined says nothing about that figure.
    pub fn resample(&mut self) {
        let mut weights = vec![0; self.documents()];
        for _ in 0..self.groups.len() {
            // Drawn as 64 bits, so that the page and the command line draw alike.
            let group = self.rng.u64(..self.groups.len() as u64) as usize;
            self.groups[group].iter().for_each(|&at| weights[at] += 1);
        }
        let found = self.deltas(&weights);
        self.deltas.iter_mut().zip(found).for_each(|(deltas, delta)| deltas.extend(delta));
    }

    /// In F2, then in ρ. One group alone gives no interval.
    pub fn differences(&self) -> [Difference; 2] {
        let observed = self.deltas(&vec![1; self.documents()]);
        [0, 1].map(|figure| {
            let (deltas, order) = (&self.deltas[figure], descending(&self.deltas[figure]));
            let from_top = |share: f64| {
                let place = share * order.len().checked_sub(1).filter(|_| self.groups.len() > 1)? as f64;
                let [above, below] = [place.floor(), place.ceil()].map(|place| deltas[order[place as usize]]);
                Some(above + (below - above) * place.fract())
            };
            Difference { delta: observed[figure], low: from_top(0.975), high: from_top(0.025) }
        })
    }
}
