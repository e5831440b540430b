//! Keeps the tracks and the figures of the set that the link chooses up to date.

use std::sync::Arc;

use leptos::prelude::*;

use super::evaluated::{evaluate, prepare};
use super::{EvaluatedSet, OpenScores, PreparedSet};
use crate::web::browser::mark;
use crate::web::job::{Shared, job};
use crate::web::link::Link;
use hare_core::analysis::settings::{Preparation, Settings};

type OpenSets = Memo<Option<Shared<OpenScores>>>;

fn wanted(scores: Shared<OpenScores>, link: &Link) -> (Shared<OpenScores>, usize, Preparation) {
    let set = link.set_index(&scores);
    let preparation = link.choices.settings(&scores.sets[set]).preparation;
    (scores, set, preparation)
}

/// Whether `prepared` is what the link asks for, and not the old tracks that stay up meanwhile.
pub fn is_up_to_date(prepared: &PreparedSet, scores: Shared<OpenScores>, link: &Link) -> bool {
    let (scores, set, preparation) = wanted(scores, link);
    prepared.scores == scores && prepared.set == set && prepared.preparation == preparation
}

pub fn settings_of(prepared: &PreparedSet, scores: &OpenScores, link: &Link) -> Settings {
    link.settings_after(&prepared.preparation, prepared.info(), scores)
}

pub fn prepared(untuned: RwSignal<Link>, scores: OpenSets) -> Memo<Option<Arc<PreparedSet>>> {
    let made = job(move || Some(wanted(scores.get()?, &untuned.read())), prepare);
    Memo::new(move |before: Option<&Option<Arc<PreparedSet>>>| {
        let scores = scores.get()?;
        let made = made.get()?;
        if is_up_to_date(&made, scores, &untuned.read()) { Some(Arc::clone(&made)) } else { before.cloned().flatten() }
    })
}

pub fn current(
    link: RwSignal<Link>,
    scores: OpenSets,
    prepared: Memo<Option<Arc<PreparedSet>>>,
) -> Memo<Option<Shared<EvaluatedSet>>> {
    let chosen = Memo::new(move |before: Option<&Option<(Arc<PreparedSet>, _, _)>>| {
        let (prepared, scores, link) = (prepared.get()?, scores.get()?, link.read());
        let settings = settings_of(&prepared, &scores, &link);
        // The old figures stay up while new tracks are made.
        let is_kept = |(old, ..): &(Arc<PreparedSet>, _, _)| *old == prepared && !is_up_to_date(old, scores, &link);
        before.cloned().flatten().filter(is_kept).or(Some((prepared, settings, link.order)))
    });
    Memo::new(move |_| {
        let (prepared, settings, order) = chosen.get()?;
        mark("recompute-start");
        let current = evaluate(&prepared, settings, order);
        mark("recompute-end");
        Some(Shared::new(current))
    })
}
