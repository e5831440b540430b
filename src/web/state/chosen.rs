//! Keeps the figures of the set that the link chooses up to date.

use leptos::prelude::*;

use super::evaluated::{evaluate, prepare};
use super::{EvaluatedSet, OpenScores, PreparedSet};
use crate::web::browser::mark;
use crate::web::job::{Shared, job};
use crate::web::link::{Link, Side};
use hare_core::analysis::settings::Settings;

#[derive(Clone, PartialEq)]
struct Chosen {
    scores: Shared<OpenScores>,
    set: usize,
    settings: Settings,
    order: Side,
}

impl Chosen {
    fn new(scores: Shared<OpenScores>, link: &Link) -> Self {
        let set = link.set_index(&scores);
        let settings = link.choices.settings(&scores.sets[set]);
        Self { scores, set, settings, order: link.order }
    }

    fn is_served_by(&self, prepared: &PreparedSet) -> bool {
        prepared.scores == self.scores && prepared.set == self.set && prepared.preparation == self.settings.preparation
    }
}

/// Whether `current` is what the link asks for, and not the old figures that stay up meanwhile.
pub fn is_up_to_date(current: &EvaluatedSet, scores: Shared<OpenScores>, link: &Link) -> bool {
    let chosen = Chosen::new(scores, link);
    chosen.is_served_by(&current.prepared) && chosen.settings == *current.settings()
}

pub fn current(link: RwSignal<Link>, scores: Memo<Option<Shared<OpenScores>>>) -> Memo<Option<Shared<EvaluatedSet>>> {
    let chosen = Memo::new(move |_| Some(Chosen::new(scores.get()?, &link.read())));
    let wanted = move || chosen.get().map(|chosen| (chosen.scores, chosen.set, chosen.settings.preparation));
    let prepared = job(wanted, prepare);
    Memo::new(move |before: Option<&Option<Shared<EvaluatedSet>>>| {
        let chosen = chosen.get()?;
        let prepared = prepared.get()?;
        if !chosen.is_served_by(&prepared) {
            // The old figures stay up while new tracks are made.
            return before.cloned().flatten();
        }
        mark("recompute-start");
        let current = evaluate(&prepared, chosen.settings, chosen.order);
        mark("recompute-end");
        Some(Shared::new(current))
    })
}
