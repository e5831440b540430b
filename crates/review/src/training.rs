//! What a review tells the learner.

use std::collections::HashSet;

use crate::catalog::Catalog;
use crate::event::{Example, Moment, Reached};
use crate::learner::{Judgement, Marked, TrainingSet};
use crate::project::Project;
use crate::tally::Tally;
use crate::topic::Topic;
use crate::verdicts::Verdicts;

/// A copy teaches nothing new, so it is left out.
fn timed(verdicts: &Verdicts) -> impl Iterator<Item = (Moment, Judgement)> {
    let own = verdicts.read().filter(|(_, verdict)| verdict.reached != Reached::Copy);
    own.map(|(unit, verdict)| {
        (verdict.given, Judgement { unit, relevant: verdict.relevant, marked: verdicts.parts(unit).to_vec() })
    })
}

/// The topic's words and example texts, with these verdicts.
pub fn training_set(topic: &Topic, judgements: Vec<Judgement>) -> TrainingSet {
    let marked = |example: &Example| Marked { text: example.text.clone(), relevant: example.relevant };
    let examples = topic.examples.iter().map(marked).collect();
    TrainingSet { queries: topic.queries.clone(), examples, judgements, ..TrainingSet::default() }
}

/// One reviewer's, in the order given.
pub fn own_judgements(verdicts: &Verdicts) -> Vec<Judgement> {
    timed(verdicts).map(|(_, judgement)| judgement).collect()
}

/// Those that stand in the results. A conflict teaches nothing until it is settled, and then teaches what was chosen.
pub fn team_judgements(project: &Project, catalog: &Catalog, tally: &Tally) -> Vec<Judgement> {
    let mut all = Vec::new();
    for reviewer in tally.reviewers() {
        let counts = |unit: usize| {
            let mut of_unit = tally.outcomes_of(catalog.entries()[unit].document).iter().filter(|own| own.unit == unit);
            of_unit.any(|own| own.opinions.iter().any(|opinion| opinion.reviewer == reviewer && opinion.counts))
        };
        let verdicts = Verdicts::of(project, catalog, tally.topic.id, reviewer);
        all.extend(timed(&verdicts).filter(|(_, judgement)| counts(judgement.unit)));
    }
    all.sort_by_key(|(given, _)| *given);
    let mut is_new = HashSet::new();
    all.into_iter().map(|(_, judgement)| judgement).filter(|judgement| is_new.insert(judgement.unit)).collect()
}

/// The topic's words, and the verdicts that stand in its results.
pub fn team_training_set(project: &Project, catalog: &Catalog, tally: &Tally) -> TrainingSet {
    training_set(&tally.topic, team_judgements(project, catalog, tally))
}
