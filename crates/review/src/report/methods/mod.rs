//! How one topic was reviewed, in figures that others can check. `hare report --json` prints this.

mod anonymous;
pub mod prose;

use std::collections::BTreeMap;

use serde::Serialize;

use super::agreement::AgreementReport;
use super::results::{Results, TopicResults, time};
use crate::advice::{Advice, Promise};
use crate::agreement::{Comparing, Rater};
use crate::duplicates::PairState;
use crate::event::Reached;
use crate::portion::{self, Dealer};
use crate::project::OpenedFile;
use crate::sample::Sample;
use crate::team::{Status, TeamVerdict, name_of};
use crate::verdicts::Verdicts;
use hare_core::passages::Unit;

const MOST_SOURCES: usize = 12;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Methods {
    pub hare_version: &'static str,
    /// This and the next two are empty in a report without text.
    pub topic: String,
    pub queries: Vec<String>,
    pub files_with_notes: Vec<OpenedFile>,
    pub query_count: usize,
    pub files_read: usize,
    pub files_skipped: usize,
    pub documents: usize,
    /// Those that are folded, by whether HARE was sure or a reviewer joined them.
    pub duplicates: BTreeMap<String, usize>,
    /// Likely pairs on which nobody has ruled. Each is two documents in every figure.
    pub offered_duplicates: usize,
    /// Whether the figures are of one reviewer alone, who has not finished.
    pub hides_colleagues: bool,
    pub unit: Unit,
    pub units: usize,
    pub read: usize,
    pub found: usize,
    pub documents_with_finds: usize,
    pub unsure: usize,
    pub conflicts: usize,
    pub settled: usize,
    /// Of the relevant units.
    pub codes: BTreeMap<String, usize>,
    /// How many had been read when each relevant one was.
    pub finds: Vec<usize>,
    pub first_verdict: Option<String>,
    pub last_decision: Option<String>,
    pub reviewers: Vec<Reviewer>,
    pub agreement: Vec<AgreementReport>,
    /// Where whole documents were screened.
    pub prisma: Option<Prisma>,
}

/// One reviewer's work on one portion.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Reviewer {
    pub name: String,
    pub portion: String,
    pub units: usize,
    pub read: usize,
    pub found: usize,
    /// How they came to what they read.
    pub reached: BTreeMap<&'static str, usize>,
    /// Of those, how many came from a queue of other documents than these, as before more were added.
    pub drawn_elsewhere: usize,
    pub promise: Promise,
    pub at_most_missed: Option<usize>,
    /// The latest of `samples`.
    pub sample: Option<Sample>,
    /// Every random sample of the reviewer's, with their present portion.
    pub samples: Vec<Sample>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Prisma {
    pub identified: usize,
    /// How many records each file gave, where there are a few files of many records.
    pub sources: BTreeMap<String, usize>,
    pub duplicates_removed: usize,
    pub screened: usize,
    pub not_screened: usize,
    pub excluded: usize,
    /// By code. A record counts under each of its codes.
    pub reasons: BTreeMap<String, usize>,
    pub undecided: usize,
    pub included: usize,
}

fn counts<K: Ord>(keys: impl Iterator<Item = K>) -> BTreeMap<K, usize> {
    let mut counts = BTreeMap::new();
    for key in keys {
        *counts.entry(key).or_default() += 1;
    }
    counts
}

fn code_counts<'a>(outcomes: impl Iterator<Item = &'a TeamVerdict>) -> BTreeMap<String, usize> {
    counts(outcomes.flat_map(|outcome| outcome.codes()).map(str::to_owned))
}

/// For their present portion, and for each earlier one that they drew from.
fn reviewer(results: &Results, own: &TopicResults, name: &str) -> Vec<Reviewer> {
    let (project, catalog, topic) = (results.project, &*own.catalog, own.tally.topic.id);
    let verdicts = Verdicts::of(project, catalog, topic, name);
    let portions = portion::history(project.log(), topic, name);
    let scope_of = |&portion| {
        let members = Dealer { project, catalog, topic, reviewer: name }.members(portion);
        catalog.scope(project, |document| members[document])
    };
    let scopes: Vec<_> = portions.iter().map(scope_of).collect();
    let all_samples = Sample::all(project.log(), &verdicts, catalog, &Vec::from_iter(&scopes));
    let mut turns = Vec::new();
    for (portion, scope) in portions.iter().zip(&scopes) {
        let is_present = Some(portion) == portions.last();
        let is_drawn_here = |reached| matches!(reached, Reached::Head { scope: drawn, .. } if drawn == scope.id);
        if !is_present && !verdicts.read().any(|(_, verdict)| is_drawn_here(verdict.reached)) {
            continue;
        }
        let Advice { read, found, total, promise, at_most_missed, .. } = Advice::of(project, &verdicts, catalog, scope);
        let samples = if is_present { all_samples.clone() } else { Vec::new() };
        let mut ways: Vec<Reached> = verdicts.read_in(catalog, scope).map(|(_, verdict)| verdict.reached).collect();
        ways.retain(|&reached| reached != Reached::Copy || own.catalog.unit() == Unit::Passage);
        turns.push(Reviewer {
            name: name_of(name).to_owned(),
            portion: portion.to_string(),
            units: total,
            read,
            found,
            drawn_elsewhere: ways
                .iter()
                .filter(|&&own| matches!(own, Reached::Head { .. }) && !is_drawn_here(own))
                .count(),
            reached: counts(ways.into_iter().map(Reached::in_words)),
            promise,
            at_most_missed,
            sample: samples.last().cloned(),
            samples,
        });
    }
    turns
}

/// For each pair of reviewers, before any conflict was settled.
pub fn agreement(results: &Results, own: &TopicResults) -> Vec<AgreementReport> {
    let names = own.tally.reviewers();
    let mut reports = Vec::new();
    for (place, first) in names.iter().enumerate() {
        for second in &names[place + 1..] {
            let readers = [first, second].map(|reviewer| {
                (results.project, Rater { log: results.project.log(), topic: own.tally.topic.id, reviewer })
            });
            let mut comparing = Comparing::default();
            for document in 0..results.documents.len() {
                comparing.add_marks(&readers, &own.catalog, document);
            }
            reports.push(AgreementReport::new([name_of(first), name_of(second)], &comparing.finish(), true));
        }
    }
    reports
}

fn prisma(results: &Results, own: &TopicResults, files: &[OpenedFile]) -> Prisma {
    let with = |status: Status| own.tally.distinct_outcomes().filter(move |outcome| outcome.status == status);
    let included = with(Status::Relevant).count();
    let excluded = with(Status::NotRelevant).count();
    let undecided = with(Status::Unsure).count() + with(Status::Conflict).count();
    let screened = included + excluded + undecided;
    let mut sources: BTreeMap<String, usize> =
        files.iter().filter_map(|file| Some((file.path.clone(), file.documents?))).collect();
    if sources.len() > MOST_SOURCES || sources.values().sum::<usize>() != results.documents.len() {
        sources.clear();
    }
    let folded = (0..results.documents.len()).filter(|&document| own.tally.is_folded(&own.catalog, document)).count();
    Prisma {
        identified: results.documents.len(),
        sources,
        duplicates_removed: folded,
        screened,
        not_screened: results.documents.len() - folded - screened,
        excluded,
        reasons: code_counts(with(Status::NotRelevant)),
        undecided,
        included,
    }
}

impl Methods {
    pub fn of(results: &Results, own: &TopicResults) -> Self {
        let (tally, files, duplicates) = (&own.tally, &results.project.files, results.project.duplicates());
        let folded_by = |is_joined| if is_joined { "joined by a reviewer" } else { "several fields agree" }.to_owned();
        let mut read: Vec<_> = tally
            .distinct_outcomes()
            .filter_map(|outcome| Some((outcome.read_at?, outcome.unit, outcome.status == Status::Relevant)))
            .collect();
        read.sort_unstable();
        let relevant = || tally.distinct_outcomes().filter(|outcome| outcome.status == Status::Relevant);
        let has_find = |document: &usize| {
            tally.outcomes_of(*document).iter().any(|own| own.status == Status::Relevant && !own.is_folded)
        };
        Self {
            hare_version: env!("CARGO_PKG_VERSION"),
            topic: tally.topic.name.clone(),
            queries: tally.topic.queries.clone(),
            files_with_notes: files.iter().filter(|file| !file.note.is_empty()).cloned().collect(),
            query_count: tally.topic.queries.len(),
            files_read: files.iter().filter(|file| file.is_read).count(),
            files_skipped: files.iter().filter(|file| !file.is_read).count(),
            documents: results.documents.len(),
            duplicates: counts(duplicates.with_state(PairState::Folded).map(|own| folded_by(own.is_joined))),
            offered_duplicates: duplicates.with_state(PairState::Offered).count(),
            hides_colleagues: own.hides_colleagues,
            unit: own.catalog.unit(),
            units: own.catalog.entries().iter().filter(|entry| !tally.is_folded(&own.catalog, entry.document)).count(),
            read: read.len(),
            found: relevant().count(),
            documents_with_finds: (0..results.documents.len()).filter(has_find).count(),
            unsure: tally.count(Status::Unsure),
            conflicts: tally.count(Status::Conflict),
            settled: tally.distinct_outcomes().filter(|outcome| outcome.settlement.is_some()).count(),
            codes: code_counts(relevant()),
            finds: (1..=read.len()).filter(|&count| read[count - 1].2).collect(),
            first_verdict: read
                .first()
                .and_then(|(moment, ..)| Some(time(results.project.log().get(moment.event())?.time()))),
            last_decision: tally.outcomes().map(TeamVerdict::time).max().map(time),
            reviewers: tally.reviewers().into_iter().flat_map(|name| reviewer(results, own, name)).collect(),
            agreement: agreement(results, own),
            prisma: (own.catalog.unit() == Unit::Document).then(|| prisma(results, own, files)),
        }
    }
}
