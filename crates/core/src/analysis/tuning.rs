//! Searches threshold, blanks and smoothing, and cross-validates the search itself.

use fastrand::Rng;
use strum::{Display, EnumString, VariantArray};

use super::curves::RankSweep;
use super::metrics::Confusion;
use super::ranks::spearman;
use crate::scores::score::Score;
use crate::scores::set::Smoothing;

pub const FOLDS: usize = 5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Goal {
    #[default]
    F2,
    #[strum(to_string = "spearman", serialize = "rho")]
    Spearman,
}

/// A judged document at one setting: its counts, and its keys by the model and by gold.
pub type Point = (Confusion, (f64, f64));

impl Goal {
    fn figure<'a>(self, points: impl Iterator<Item = &'a Point>) -> Option<f64> {
        match self {
            Self::F2 => points.map(|point| point.0).sum::<Confusion>().f(2.0),
            Self::Spearman => spearman(points.map(|point| point.1)),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Found {
    pub threshold: Score,
    pub blanks: usize,
    pub smoothing: Smoothing,
    pub in_sample: f64,
    /// With each fold at the settings that did best on the others.
    pub cross_validated: Option<f64>,
}

pub struct SettingsSearch {
    goal: Goal,
    /// Each judged document's fold.
    folds: Vec<usize>,
    /// With each fold left out, and last with none: the best figure so far, and its F2, which breaks ties.
    best: [Option<(f64, f64)>; FOLDS + 1],
    held_out: Vec<Option<Point>>,
    found: Option<Found>,
}

impl SettingsSearch {
    /// `groups` has the indices of the judged documents that must share a fold.
    pub fn new(goal: Goal, mut groups: Vec<Vec<usize>>, seed: u64) -> Self {
        let (mut folds, mut rng) = (vec![0; groups.iter().map(Vec::len).sum()], Rng::with_seed(seed));
        // `Rng::shuffle` draws by pointer width, and so would give the page other folds.
        (1..groups.len()).for_each(|last| groups.swap(last, rng.u64(..=last as u64) as usize));
        groups.iter().enumerate().for_each(|(place, group)| group.iter().for_each(|&at| folds[at] = place % FOLDS));
        Self { goal, held_out: vec![None; folds.len()], folds, best: Default::default(), found: None }
    }

    /// Tries one step of a sweep over the judged documents. An earlier setting wins a tie.
    pub fn consider(&mut self, sweep: &RankSweep, step: usize, blanks: usize, smoothing: Smoothing) {
        let points: Vec<Point> = sweep.at(step).collect();
        for (left_out, best) in self.best.iter_mut().enumerate() {
            let kept = || points.iter().zip(&self.folds).filter(|&(_, &fold)| fold != left_out).map(|(point, _)| point);
            let Some(figure) = self.goal.figure(kept()) else { continue };
            let figures = Some((figure, Goal::F2.figure(kept()).unwrap_or(0.0)));
            if figures > *best {
                *best = figures;
                (0..points.len())
                    .filter(|&at| self.folds[at] == left_out)
                    .for_each(|at| self.held_out[at] = Some(points[at]));
                if left_out == FOLDS {
                    let threshold = RankSweep::threshold(step);
                    self.found = Some(Found { threshold, blanks, smoothing, in_sample: figure, cross_validated: None });
                }
            }
        }
    }

    /// `None` where the goal is undefined at every setting.
    pub fn finish(self) -> Option<Found> {
        let held_out: Option<Vec<Point>> = self.held_out.into_iter().collect();
        Some(Found { cross_validated: held_out.and_then(|points| self.goal.figure(points.iter())), ..self.found? })
    }
}
