//! How one topic was reviewed, in figures that others can check. `hare report --json` prints this.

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

/// What became of one file that was opened. A project stores these.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpenedFile {
    pub path: String,
    pub is_read: bool,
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

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Reviewer {
    pub name: String,
    pub portion: String,
    pub units: usize,
    pub read: usize,
    pub found: usize,
    /// How they came to what they read.
    pub reached: BTreeMap<&'static str, usize>,
    pub promise: Promise,
    pub at_most_missed: Option<usize>,
    pub sample: Option<Sample>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Prisma {
    pub identified: usize,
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

fn reviewer(log: &Log, results: &Results, own: TopicResults, name: &str) -> Reviewer {
    let topic = own.tally.topic.id;
    let portion = Portion::of(log, topic, name);
    let members = portion.members(own.catalog, topic);
    let scope = own.catalog.scope(|document| members[document]);
    let mut progress = Progress::new(topic, Some(name), own.catalog);
    progress.follow(log, own.catalog, |document| results.texts[document]);
    let Advice { read, found, total, promise, at_most_missed, sample, .. } = Advice::of(&progress, own.catalog, &scope);
    let reached = counts(progress.read_in(own.catalog, &scope).map(|(_, verdict)| way(verdict.reached)));
    let name = name_of(name).to_owned();
    Reviewer { name, portion: portion.to_string(), units: total, read, found, reached, promise, at_most_missed, sample }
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

/// A record and its duplicates count once, and as included if any of them is.
fn prisma(results: &Results, own: TopicResults) -> Prisma {
    let weight = |outcome: &&Outcome| match outcome.status {
        Status::Relevant => 3,
        Status::Conflict | Status::Unsure => 2,
        Status::NotRelevant => 1,
        Status::Unread => 0,
    };
    let mut by_record: Vec<Option<&Outcome>> =
        (0..results.documents.len()).map(|own_index| own.tally.outcomes_of(own_index).first()).collect();
    for duplicate in results.duplicates {
        let pair = [by_record[duplicate.document].take(), by_record[duplicate.original]];
        by_record[duplicate.original] = pair.into_iter().flatten().max_by_key(weight);
    }
    let with = |status: Status| by_record.iter().flatten().copied().filter(move |outcome| outcome.status == status);
    let included = with(Status::Relevant).count();
    let excluded = with(Status::NotRelevant).count();
    let undecided = with(Status::Unsure).count() + with(Status::Conflict).count();
    let screened = included + excluded + undecided;
    Prisma {
        identified: results.documents.len(),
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
            .outcomes()
            .filter_map(|outcome| Some((outcome.read_at?, outcome.unit, outcome.status == Status::Relevant)))
            .collect();
        read.sort_unstable();
        let relevant = || tally.outcomes().filter(|outcome| outcome.status == Status::Relevant);
        let has_find = |document: &usize| tally.outcomes_of(*document).iter().any(|own| own.status == Status::Relevant);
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
            units: own.catalog.entries().len(),
            read: read.len(),
            found: relevant().count(),
            documents_with_finds: (0..results.documents.len()).filter(has_find).count(),
            unsure: tally.count(Status::Unsure),
            conflicts: tally.count(Status::Conflict),
            settled: tally.outcomes().filter(|outcome| outcome.settlement.is_some()).count(),
            codes: code_counts(relevant()),
            finds: (1..=read.len()).filter(|&count| read[count - 1].2).collect(),
            first_verdict: read.first().map(|(moment, ..)| time(moment.at)),
            last_decision: tally.outcomes().map(Outcome::time).max().map(time),
            reviewers: tally.reviewers().into_iter().map(|name| reviewer(log, results, own, name)).collect(),
            agreement: agreement(log, results, own),
            prisma: (own.catalog.unit() == Unit::Document).then(|| prisma(results, own)),
        }
    }

    /// A topic's name, its queries and a file's name may all be words of the documents.
    pub fn without_text(self) -> Self {
        Self { topic: String::new(), queries: Vec::new(), files_with_notes: Vec::new(), ..self }
    }
}
