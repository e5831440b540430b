use hare_core::report::table::Cell;

use super::*;
use crate::advice::Advice;
use crate::export::Corrections;
use crate::report::results::sieve::Sieve;
use crate::report::results::{Results, TopicResults};
use crate::tally::Tally;
use crate::team::Status;
use crate::topic::{Topic, codes_in};
use crate::training::{own_judgements, team_judgements};

const NOTES: [&str; 3] = ["She fell.\n\nShe ate well.", "No falls.\n\nHe slept.", "A quiet day."];

fn topic(reader: &Reader) -> Topic {
    Topic::new(TOPIC, "Falls", reader.catalog.unit())
}

impl Reader {
    fn named(&mut self, name: &str) -> &mut Self {
        self.author.reviewer = name.to_owned();
        self
    }

    fn tally(&self) -> Tally {
        Tally::of(&self.project(), &self.catalog, topic(self), None)
    }

    fn statuses(&self) -> Vec<Status> {
        self.tally().outcomes().map(|outcome| outcome.status).collect()
    }

    fn with_results<T>(&self, read: impl FnOnce(&Results) -> T) -> T {
        let project = &self.project();
        let own = TopicResults::new(self.tally(), self.catalog.clone().into(), false, None);
        read(&Results { project, documents: project.documents(), topics: vec![own] })
    }

    fn taught(&self) -> Vec<bool> {
        team_judgements(&self.project(), &self.catalog, &self.tally()).iter().map(|own| own.relevant).collect()
    }

    fn gold_spans(&self) -> usize {
        let corrections = Corrections::of(&self.tally(), |index| Document::new("", &self.texts[index]));
        corrections.documents.iter().flat_map(|document| &document.gold).map(|gold| gold.spans.len()).sum()
    }

    fn settle_for(&mut self, reviewer: usize) {
        let favoured = self.tally().outcomes().next().unwrap().opinions[reviewer].latest.event();
        self.decide(0, Decision::Settle(favoured));
    }
}

fn in_conflict() -> Reader {
    let mut reader = Reader::new(Unit::Passage, &NOTES);
    reader.named("A").decide(0, Decision::Relevant(true));
    reader.named("B").decide(0, Decision::Relevant(false));
    reader
}

#[test]
fn a_reviewer_sees_only_their_own_verdicts() {
    let mut reader = in_conflict();
    assert_eq!(reader.named("A").verdicts().verdict(0).map(|verdict| verdict.relevant), Some(true));
    assert_eq!(reader.named("B").verdicts().verdict(0).map(|verdict| verdict.relevant), Some(false));
    assert_eq!(reader.named("C").verdicts().read().count(), 0);
}

#[test]
fn a_conflict_is_no_gold_until_it_is_settled_and_both_verdicts_stay() {
    let mut reader = in_conflict();
    assert_eq!((reader.statuses(), reader.gold_spans()), (vec![Status::Conflict], 0));
    reader.settle_for(0);
    assert_eq!((reader.statuses(), reader.gold_spans()), (vec![Status::Relevant], 1));
    assert_eq!(reader.named("B").verdicts().verdict(0).map(|verdict| verdict.relevant), Some(false));

    let settling = reader.tally().outcomes().next().unwrap().settlement.clone().unwrap().event;
    reader.record(TOPIC, vec![Act::Undo(settling)]);
    assert_eq!(reader.statuses(), [Status::Conflict]);
    reader.settle_for(1);
    assert_eq!((reader.statuses(), reader.gold_spans()), (vec![Status::NotRelevant], 0));
}

#[test]
fn settling_lapses_when_a_reviewer_decides_again() {
    let mut reader = in_conflict();
    reader.settle_for(0);
    reader.named("A").mark(Decision::Accept, "fell");
    assert_eq!(reader.statuses(), [Status::Conflict]);
}

#[test]
fn a_name_given_later_covers_what_was_read_before() {
    let mut reader = Reader::new(Unit::Passage, &NOTES);
    reader.decide(0, Decision::Relevant(true));
    let signings = reader.log.signings_of("");
    for (topic, act) in signings {
        reader.named("A").record(topic, vec![act]);
    }
    assert_eq!(reader.log.reviewers(TOPIC), ["A"]);
    assert_eq!(reader.verdicts().read().count(), 1);
}

#[test]
fn unsure_teaches_nothing_and_counts_as_unread() {
    let mut reader = Reader::new(Unit::Passage, &NOTES);
    reader.decide(0, Decision::Relevant(true)).decide(0, Decision::Unsure);
    let (project, verdicts) = (reader.project(), reader.verdicts());
    assert!(own_judgements(&verdicts).is_empty());
    let advice = Advice::of(
        &project,
        &verdicts,
        &reader.catalog,
        &reader.catalog.scope(&project, |_| true),
        RecallTarget::default().into(),
    );
    assert_eq!((advice.read, advice.unsure), (0, 1));
    assert_eq!(verdicts.head(&[0, 1]), Some(1));
    assert_eq!(reader.gold_spans(), 0);
}

#[test]
fn none_found_and_not_read_differ() {
    let mut reader = Reader::new(Unit::Passage, &[NOTES[0], NOTES[1], NOTES[2], "Unopened."]);
    reader
        .decide(0, Decision::Relevant(true))
        .decide(2, Decision::Relevant(false))
        .decide(4, Decision::Relevant(false));
    let table = reader.with_results(|results| results.documents_table(None));
    let column: Vec<Cell> = table.rows.iter().map(|row| row[1].clone()).collect();
    assert_eq!(column, ["found", "partly read, none found", "none found", "not read"].map(Cell::from));
}

#[test]
fn results_are_sifted_by_code_and_by_words_of_a_note() {
    let mut reader = Reader::new(Unit::Passage, &NOTES);
    reader.decide(0, Decision::Relevant(true)).decide(0, Decision::Note("On the Stairs".to_owned()));
    reader.decide(2, Decision::Relevant(true)).decide(2, Decision::Code { code: "negated".to_owned(), applies: true });
    let units = |sieve: Sieve| {
        reader.with_results(|results| results.sifted(&sieve).iter().map(|find| find.outcome.unit).collect::<Vec<_>>())
    };
    assert_eq!(units(Sieve::default()), [0, 2]);
    assert_eq!(units(Sieve { code: Some("negated".to_owned()), ..Sieve::default() }), [2]);
    assert_eq!(units(Sieve { words: "stairs FELL".to_owned(), ..Sieve::default() }), [0]);
    assert_eq!(codes_in(" present;negated, Present ,,"), ["present", "negated"]);
}

#[test]
fn a_conflict_teaches_nothing_until_it_is_settled_and_then_what_was_chosen() {
    let mut reader = in_conflict();
    assert_eq!(reader.taught(), [false; 0]);
    reader.settle_for(0);
    assert_eq!(reader.taught(), [true]);
}

#[test]
fn neighbouring_relevant_passages_are_a_row_each() {
    let mut reader = Reader::new(Unit::Passage, &NOTES);
    reader.decide(0, Decision::Relevant(true)).decide(1, Decision::Relevant(true));
    assert_eq!(reader.with_results(|results| results.found().len()), 2);
}
