//! How one topic was reviewed, in figures that others can check. `hare report --json` prints this.

mod anonymous;
mod prose;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::agreement::AgreementReport;
use super::results::{Results, TopicResults, time};
use crate::passages::Unit;
use crate::review::advice::{Advice, Promise};
use crate::review::agreement::{Comparing, Reader};
use crate::review::event::{Queue, Reached};
use crate::review::log::Log;
use crate::review::portion::Portion;
use crate::review::progress::Progress;
use crate::review::sample::Sample;
use crate::review::team::{Outcome, Status, name_of};
pub use prose::Section;

const MOST_SOURCES: usize = 12;

/// What became of one file that was opened. A project stores these.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpenedFile {
    pub path: String,
    pub is_read: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub documents: Option<usize>,
    /// Why it was skipped, or what its text may lack.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub note: String,
}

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
    /// By what they share with their original.
    pub duplicates: BTreeMap<String, usize>,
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
    pub sample: Option<Sample>,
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

fn way(reached: Reached) -> &'static str {
    match reached {
        Reached::Head { queue: Queue::Learner, .. } => "the learning queue",
        Reached::Head { queue: Queue::Sample, .. } => "a random sample",
        Reached::Head { .. } => "a trained model's order",
        Reached::Search => "a search",
        Reached::Browsing => "browsing",
        Reached::Copy => "a copy's verdict",
        Reached::Unrecorded => "a way not recorded",
    }
}

fn counts<K: Ord>(keys: impl Iterator<Item = K>) -> BTreeMap<K, usize> {
    let mut counts = BTreeMap::new();
    for key in keys {
        *counts.entry(key).or_default() += 1;
    }
    counts
}

fn code_counts<'a>(outcomes: impl Iterator<Item = &'a Outcome>) -> BTreeMap<String, usize> {
    counts(outcomes.flat_map(|outcome| outcome.codes()).map(str::to_owned))
}

/// For their present portion, and for each earlier one that they drew from.
fn reviewer(log: &Log, results: &Results, own: TopicResults, name: &str) -> Vec<Reviewer> {
    let topic = own.tally.topic.id;
    let mut progress = Progress::new(topic, Some(name), own.catalog);
    progress.follow(log, own.catalog, |document| results.texts[document]);
    let portions = Portion::history(log, topic, name);
    let mut turns = Vec::new();
    for &portion in &portions {
        let members = portion.members(log, own.catalog, topic, name);
        let scope = own.catalog.scope(|document| members[document]);
        let is_drawn_here = |reached| matches!(reached, Reached::Head { scope: drawn, .. } if drawn == scope.id);
        if Some(&portion) != portions.last() && !progress.read().any(|(_, verdict)| is_drawn_here(verdict.reached)) {
            continue;
        }
        let Advice { read, found, total, promise, at_most_missed, sample, .. } =
            Advice::of(&progress, own.catalog, &scope);
        let mut ways: Vec<Reached> =
            progress.read_in(own.catalog, &scope).map(|(_, verdict)| verdict.reached).collect();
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
            reached: counts(ways.into_iter().map(way)),
            promise,
            at_most_missed,
            sample,
        });
    }
    turns
}

/// For each pair of reviewers, before any conflict was settled.
pub fn agreement(log: &Log, results: &Results, own: TopicResults) -> Vec<AgreementReport> {
    let names = own.tally.reviewers();
    let mut reports = Vec::new();
    for (place, first) in names.iter().enumerate() {
        for second in &names[place + 1..] {
            let readers = [first, second].map(|reviewer| Reader { log, topic: own.tally.topic.id, reviewer });
            let mut comparing = Comparing::default();
            for (document, text) in results.texts.iter().enumerate() {
                comparing.add_marks(&readers, own.catalog, document, text);
            }
            reports.push(AgreementReport::new([name_of(first), name_of(second)], &comparing.finish(), true));
        }
    }
    reports
}

fn prisma(results: &Results, own: TopicResults, files: &[OpenedFile]) -> Prisma {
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
    Prisma {
        identified: results.documents.len(),
        sources,
        duplicates_removed: results.duplicates.len(),
        screened,
        not_screened: results.documents.len() - results.duplicates.len() - screened,
        excluded,
        reasons: code_counts(with(Status::NotRelevant)),
        undecided,
        included,
    }
}

impl Methods {
    pub fn of(log: &Log, results: &Results, own: TopicResults, files: &[OpenedFile]) -> Self {
        let tally = own.tally;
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
            duplicates: counts(results.duplicates.iter().map(|duplicate| duplicate.same.to_string())),
            unit: own.catalog.unit(),
            units: own.catalog.entries().iter().filter(|entry| !own.catalog.is_folded(entry.document)).count(),
            read: read.len(),
            found: relevant().count(),
            documents_with_finds: (0..results.documents.len()).filter(has_find).count(),
            unsure: tally.count(Status::Unsure),
            conflicts: tally.count(Status::Conflict),
            settled: tally.distinct_outcomes().filter(|outcome| outcome.settlement.is_some()).count(),
            codes: code_counts(relevant()),
            finds: (1..=read.len()).filter(|&count| read[count - 1].2).collect(),
            first_verdict: read.first().map(|(moment, ..)| time(moment.at)),
            last_decision: tally.outcomes().map(Outcome::time).max().map(time),
            reviewers: tally.reviewers().into_iter().flat_map(|name| reviewer(log, results, own, name)).collect(),
            agreement: agreement(log, results, own),
            prisma: (own.catalog.unit() == Unit::Document).then(|| prisma(results, own, files)),
        }
    }
}
