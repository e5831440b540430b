//! How one topic was reviewed, in figures that others can check. `hare report --json` prints this.

mod anonymous;
mod prisma;
pub mod prose;
mod whole_pile;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::agreement::AgreementReport;
use super::results::{Results, TopicResults, time};
use crate::advice::{Advice, Promise};
use crate::agreement::{Comparing, Rater};
use crate::aim::RecallTarget;
use crate::catalog::Scope;
use crate::duplicates::PairState;
use crate::event::{Act, Event, Portion, Reached};
use crate::portion::{self, Dealer};
use crate::project::OpenedFile;
use crate::sample::Sample;
use crate::team::{Status, TeamVerdict, name_of};
use crate::verdicts::Verdicts;
use hare_core::passages::Unit;
use hare_core::search::query::Query;
pub use prisma::Prisma;
pub use whole_pile::WholePile;

/// In words. A longer one with a full stop was pasted.
const LONGEST_QUERY: usize = 12;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Methods {
    pub hare_version: &'static str,
    /// This and the next two are empty in a report without text.
    pub topic: String,
    pub queries: Vec<String>,
    pub files_with_notes: Vec<OpenedFile>,
    pub query_count: usize,
    /// Texts that were given to show what the topic is or is not.
    pub example_texts: usize,
    /// Units whose verdict was known before the review.
    pub known_verdicts: usize,
    /// Those whose vectors helped to order what was read.
    pub encoders: BTreeSet<String>,
    pub files_read: usize,
    pub files_skipped: usize,
    /// Those with a scanned page.
    pub recognised_documents: usize,
    pub documents: usize,
    /// Those that are folded, by whether HARE was sure or a reviewer joined them.
    pub duplicates: BTreeMap<String, usize>,
    /// Likely pairs on which nobody has ruled. Each is two documents in every figure.
    pub offered_duplicates: usize,
    /// Whether the figures are of one reviewer alone, who has not finished.
    pub hides_colleagues: bool,
    /// How many documents are in the topic's pile, where that is another topic's finds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub passed_on: Option<usize>,
    /// What the stopping rule promises, in per cent.
    pub target_recall: RecallTarget,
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
    /// Where the pile was shared out, or read by several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub whole_pile: Option<WholePile>,
    /// How many documents or groups are in each state, where each is owed an answer.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub answers: Vec<(String, usize)>,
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

/// A pasted passage may be a document's own text, which a report never quotes.
fn unquoting(query: &str) -> String {
    match Query::parse(query) {
        Query { words, expression: None, .. } if words.len() > LONGEST_QUERY && query.contains(['.', '。']) => {
            format!("[a pasted passage of {} words]", words.len())
        }
        _ => query.to_owned(),
    }
}

fn counts<K: Ord>(keys: impl Iterator<Item = K>) -> BTreeMap<K, usize> {
    let mut counts = BTreeMap::new();
    for key in keys {
        *counts.entry(key).or_default() += 1;
    }
    counts
}

fn encoder_of(event: &Event) -> Option<String> {
    if let Act::OrderByMeaning(encoder) = &event.act { Some(encoder.clone()) } else { None }
}

fn code_counts<'a>(outcomes: impl Iterator<Item = &'a TeamVerdict>) -> BTreeMap<String, usize> {
    counts(outcomes.flat_map(|outcome| outcome.codes()).map(str::to_owned))
}

struct ReviewerWork<'a> {
    name: &'a str,
    verdicts: Verdicts,
    /// Each earlier portion that they drew from, and then their present one.
    portions: Vec<(Portion, Scope)>,
}

fn is_drawn_from(scope: &Scope, reached: Reached) -> bool {
    matches!(reached, Reached::Head { scope: drawn, .. } if drawn == scope.id)
}

impl<'a> ReviewerWork<'a> {
    fn of(results: &Results, own: &TopicResults, name: &'a str) -> Self {
        let (project, catalog, topic) = (results.project, &*own.catalog, own.tally.topic.id);
        let verdicts = Verdicts::of(project, catalog, topic, name);
        let with_scope = |portion| {
            let members = Dealer { project, catalog, topic, reviewer: name }.members(portion);
            (portion, catalog.scope(project, |document| members[document] && own.holds(document)))
        };
        let mut portions: Vec<_> = portion::history(project.log(), topic, name).into_iter().map(with_scope).collect();
        let present = portions.pop();
        portions.retain(|(_, scope)| verdicts.read().any(|(_, verdict)| is_drawn_from(scope, verdict.reached)));
        portions.extend(present);
        Self { name, verdicts, portions }
    }
}

fn reviewer(results: &Results, own: &TopicResults, work: &ReviewerWork) -> Vec<Reviewer> {
    let (project, catalog) = (results.project, &*own.catalog);
    let ReviewerWork { name, verdicts, portions } = work;
    let scopes: Vec<&Scope> = portions.iter().map(|(_, scope)| scope).collect();
    let all_samples = Sample::all(project.log(), verdicts, catalog, &scopes);
    let mut turns = Vec::new();
    for (number, (portion, scope)) in (1..).zip(portions) {
        let Advice { read, found, total, promise, at_most_missed, .. } =
            Advice::of(project, verdicts, catalog, scope, own.tally.topic.recall.into());
        let samples = if number == portions.len() { all_samples.clone() } else { Vec::new() };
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
                .filter(|&&own| matches!(own, Reached::Head { .. }) && !is_drawn_from(scope, own))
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

fn known_verdicts(results: &Results, own: &TopicResults) -> usize {
    let mut units = BTreeSet::new();
    for reviewer in own.tally.reviewers() {
        let verdicts = Verdicts::of(results.project, &own.catalog, own.tally.topic.id, reviewer);
        units.extend(verdicts.read().filter(|(_, verdict)| verdict.reached == Reached::Known).map(|(unit, _)| unit));
    }
    units.len()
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
        let is_counted = |document| own.holds(document) && !tally.is_folded(&own.catalog, document);
        let readers: Vec<_> = tally.reviewers().into_iter().map(|name| ReviewerWork::of(results, own, name)).collect();
        let readings: Vec<_> =
            readers.iter().flat_map(|work| work.portions.iter().map(|(_, scope)| (&work.verdicts, scope))).collect();
        let is_shared =
            readers.len() > 1 || readers.iter().flat_map(|work| &work.portions).any(|own| own.0 != Portion::All);
        let answers = if tally.topic.seeks_answers() { results.answer_counts(own) } else { Vec::new() };
        Self {
            hare_version: env!("CARGO_PKG_VERSION"),
            topic: tally.topic.name.clone(),
            queries: tally.topic.queries.iter().map(|query| unquoting(query)).collect(),
            files_with_notes: files.iter().filter(|file| !file.note.is_empty()).cloned().collect(),
            encoders: results.project.log().descriptions(tally.topic.id).filter_map(encoder_of).collect(),
            query_count: tally.topic.queries.len(),
            example_texts: tally.topic.examples.len(),
            known_verdicts: known_verdicts(results, own),
            files_read: files.iter().filter(|file| file.is_read).count(),
            recognised_documents: results
                .documents
                .iter()
                .filter(|own| own.source_of_pages(1..=u32::MAX).label().is_some())
                .count(),
            files_skipped: files.iter().filter(|file| !file.is_read).count(),
            documents: results.documents.len(),
            duplicates: counts(duplicates.with_state(PairState::Folded).map(|own| folded_by(own.is_joined))),
            offered_duplicates: duplicates.with_state(PairState::Offered).count(),
            hides_colleagues: own.hides_colleagues,
            passed_on: own.earlier.as_ref().map(|_| (0..results.documents.len()).filter(|&at| own.holds(at)).count()),
            target_recall: tally.topic.recall,
            unit: own.catalog.unit(),
            units: own.catalog.entries().iter().filter(|entry| is_counted(entry.document)).count(),
            read: read.len(),
            found: relevant().count(),
            documents_with_finds: (0..results.documents.len()).filter(|&document| own.passes_on(document)).count(),
            unsure: tally.count(Status::Unsure),
            conflicts: tally.disputes(false).count(),
            settled: tally.disputes(true).count(),
            codes: code_counts(relevant()),
            finds: (1..=read.len()).filter(|&count| read[count - 1].2).collect(),
            first_verdict: read
                .first()
                .and_then(|(moment, ..)| Some(time(results.project.log().get(moment.event())?.time()))),
            last_decision: tally.outcomes().map(TeamVerdict::time).max().map(time),
            reviewers: readers.iter().flat_map(|work| reviewer(results, own, work)).collect(),
            whole_pile: (is_shared && answers.is_empty() && !own.hides_colleagues)
                .then(|| WholePile::of(results.project, own, &readings)),
            answers: answers.into_iter().map(|(state, count)| (state.to_string(), count)).collect(),
            agreement: agreement(results, own),
            prisma: Prisma::of(results.project, own),
        }
    }
}
