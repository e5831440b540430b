//! Searches threshold, blanks and smoothing, and cross-validates the search itself.

use fastrand::Rng;
use strum::{Display, EnumString, VariantArray};

use super::bootstrap::in_own_order;
use super::evaluated::EvaluatedSet;
use super::metrics::Confusion;
use super::outcome::Observation;
use super::prepared::{PreparedSet, ScoresHandle};
use super::rank_sweep::{RankSweep, STEPS, threshold_at};
use super::recommend::BLANKS_TRIED;
use crate::corpus::Document;
use crate::corpus::grouping::Grouping;
use crate::corpus::metadata::MissingGroup;
use crate::pacing::Pacing;
use crate::scores::score::Score;
use crate::scores::set::Smoothing;
use crate::seeded;

pub const FOLDS: usize = 5;
/// How many times a search reports progress.
pub const ROUNDS: usize = Smoothing::VARIANTS.len() * BLANKS_TRIED.len();

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Goal {
    #[default]
    F2,
    #[strum(to_string = "spearman", serialize = "rho")]
    Spearman,
}

impl Goal {
    fn figure(self, observations: impl Iterator<Item = Observation>) -> Option<f64> {
        match self {
            Self::F2 => observations.map(|one| one.confusion).sum::<Confusion>().f(2.0),
            Self::Spearman => Observation::spearman(observations),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tuning {
    pub goal: Goal,
    /// The column whose documents share a fold, if not the patient's.
    pub group_by: Option<String>,
    pub seed: u64,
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

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TuningError {
    #[error("{goal} is undefined for set {set:?} at every setting")]
    Undefined { goal: Goal, set: String },
    #[error(transparent)]
    MissingGroup(#[from] MissingGroup),
}

/// Keeps the set's labels and scorers. `round_done` is called [`ROUNDS`] times.
pub async fn best_settings<S: ScoresHandle>(
    set: &EvaluatedSet<S>,
    tuning: &Tuning,
    mut round_done: impl FnMut(),
    pace: &mut impl Pacing,
) -> Option<Result<Found, TuningError>> {
    let judged_rows = set.prepared.rows().filter(|&row| set.evaluation.outcomes[row].judged.is_some());
    let judged: Vec<&Document> = judged_rows.map(|row| set.prepared.document(row)).collect();
    let groups = match Grouping::new(&judged, tuning.group_by.as_deref()) {
        Ok(grouping) => grouping.groups,
        Err(missing) => return Some(Err(missing.into())),
    };
    let mut search = None;
    let mut settings = set.settings().clone();
    for &smoothing in Smoothing::VARIANTS {
        settings.preparation.smoothing = smoothing;
        let scores = set.prepared.scores.clone();
        let prepared = PreparedSet::new(scores, set.prepared.set, settings.preparation.clone(), pace).await?;
        for blanks in BLANKS_TRIED {
            settings.blanks = blanks;
            let sweep = RankSweep::of(&prepared.tracks, &settings, pace).await?;
            let search = search.get_or_insert_with(|| Search::new(tuning, &groups, &sweep));
            for step in 1..STEPS {
                search.consider(&sweep, step, blanks, smoothing);
                pace.yield_if_due().await?;
            }
            round_done();
        }
    }
    Some(
        search
            .and_then(Search::finish)
            .ok_or_else(|| TuningError::Undefined { goal: tuning.goal, set: set.name().to_owned() }),
    )
}

/// Ordered by the goal's figure, with F2 breaking ties.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Merit {
    figure: f64,
    f2: f64,
}

impl Merit {
    fn of(goal: Goal, observations: impl Iterator<Item = Observation> + Clone) -> Option<Self> {
        let figure = goal.figure(observations.clone())?;
        Some(Self { figure, f2: Goal::F2.figure(observations).unwrap_or(0.0) })
    }
}

struct Search {
    goal: Goal,
    /// Each judged document's fold.
    folds: Vec<usize>,
    best: Option<Merit>,
    found: Option<Found>,
    /// By fold, the best on all the other folds.
    best_without: [Option<Merit>; FOLDS],
    /// Each judged document at the settings that are best without its fold.
    held_out: Vec<Option<Observation>>,
}

impl Search {
    /// `groups` has the indices of the judged documents that must share a fold. Their figures in the first sweep put
    /// them in order, so that the folds follow neither the documents' order nor the settings in use.
    fn new(&Tuning { goal, seed, .. }: &Tuning, groups: &[Vec<usize>], first: &RankSweep) -> Self {
        let figures: Vec<Observation> = first.at(STEPS / 2).collect();
        let mut groups = in_own_order(&figures, &figures, groups.to_vec());
        seeded::shuffle(&mut Rng::with_seed(seed), &mut groups);
        let mut folds = vec![0; groups.iter().map(Vec::len).sum()];
        for (place, group) in groups.iter().enumerate() {
            for &document in group {
                folds[document] = place % FOLDS;
            }
        }
        Self { goal, held_out: vec![None; folds.len()], folds, best: None, found: None, best_without: [None; FOLDS] }
    }

    /// Tries one step of a sweep over the judged documents. An earlier setting wins a tie.
    fn consider(&mut self, sweep: &RankSweep, step: usize, blanks: usize, smoothing: Smoothing) {
        let observations: Vec<Observation> = sweep.at(step).collect();
        if let Some(merit) = Merit::of(self.goal, observations.iter().copied())
            && Some(merit) > self.best
        {
            let threshold = threshold_at(step);
            self.best = Some(merit);
            self.found = Some(Found { threshold, blanks, smoothing, in_sample: merit.figure, cross_validated: None });
        }
        for left_out in 0..FOLDS {
            let others = observations.iter().zip(&self.folds).filter(|&(_, &fold)| fold != left_out);
            let merit = Merit::of(self.goal, others.map(|(&observation, _)| observation));
            if merit > self.best_without[left_out] {
                self.best_without[left_out] = merit;
                self.hold_out(left_out, &observations);
            }
        }
    }

    fn hold_out(&mut self, fold: usize, observations: &[Observation]) {
        for (document, &observation) in observations.iter().enumerate() {
            if self.folds[document] == fold {
                self.held_out[document] = Some(observation);
            }
        }
    }

    /// `None` where the goal is undefined at every setting.
    fn finish(self) -> Option<Found> {
        let held_out: Option<Vec<Observation>> = self.held_out.into_iter().collect();
        let cross_validated = held_out.and_then(|observations| self.goal.figure(observations.into_iter()));
        Some(Found { cross_validated, ..self.found? })
    }
}
