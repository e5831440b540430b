use std::collections::BTreeSet;

use super::*;
use crate::corpus::Document;
use crate::report::methods::Methods;
use crate::report::results::{Results, Sieve, TopicResults};
use crate::report::table::Cell;
use crate::review::advice::Advice;
use crate::review::duplicates::{self, Duplicate, Likeness};
use crate::review::event::Queue;
use crate::review::export::Corrections;
use crate::review::portion::Portion;
use crate::review::tally::Tally;
use crate::review::teaching::evidence;
use crate::review::team::Status;
use crate::review::topic::{Topic, codes_in};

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
        Tally::of(&self.log, topic(self), &self.catalog, self.texts.iter().map(String::as_str))
    }

    fn statuses(&self) -> Vec<Status> {
        self.tally().outcomes().map(|outcome| outcome.status).collect()
    }

    fn with_results<T>(&self, read: impl FnOnce(&Results) -> T) -> T {
        let documents: Vec<Document> =
            self.texts.iter().enumerate().map(|(index, text)| Document::new(format!("n{index}"), text)).collect();
        let documents: Vec<&Document> = documents.iter().collect();
        let tally = self.tally();
        read(&Results {
            duplicates: &duplicates::find(&documents, &self.catalog, &self.log.kept_apart()),
            documents,
            texts: self.texts.iter().map(String::as_str).collect(),
            topics: vec![TopicResults { tally: &tally, catalog: &self.catalog }],
        })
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
    assert_eq!(reader.named("A").progress().verdict(0).map(|verdict| verdict.relevant), Some(true));
    assert_eq!(reader.named("B").progress().verdict(0).map(|verdict| verdict.relevant), Some(false));
    assert_eq!(reader.named("C").progress().read().count(), 0);
}

#[test]
fn a_conflict_is_no_gold_until_it_is_settled_and_both_verdicts_stay() {
    let mut reader = in_conflict();
    assert_eq!((reader.statuses(), reader.gold_spans()), (vec![Status::Conflict], 0));
    reader.settle_for(0);
    assert_eq!((reader.statuses(), reader.gold_spans()), (vec![Status::Relevant], 1));
    assert_eq!(reader.named("B").progress().verdict(0).map(|verdict| verdict.relevant), Some(false));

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
    assert_eq!(reader.progress().read().count(), 1);
}

#[test]
fn unsure_teaches_nothing_and_counts_as_unread() {
    let mut reader = Reader::new(Unit::Passage, &NOTES);
    reader.decide(0, Decision::Relevant(true)).decide(0, Decision::Unsure);
    let progress = reader.progress();
    assert!(evidence(&topic(&reader), &progress, None).judgements.is_empty());
    let advice = Advice::of(&progress, &reader.catalog, &reader.catalog.scope(|_| true));
    assert_eq!((advice.read, advice.unsure), (0, 1));
    assert_eq!(progress.head(&[0, 1]), Some(1));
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
fn shares_split_a_pile_and_stay_as_documents_join() {
    let texts: Vec<String> = (0..60).map(|day| format!("Day {day}.")).collect();
    let members = |portion: Portion, count: usize| {
        portion.members(
            &Log::default(),
            &Catalog::of(Unit::Document, texts[..count].iter().map(String::as_str)),
            TOPIC,
            "",
        )
    };
    let [first, second] = [1, 2].map(|number| members(Portion::Share { number, of: 2 }, 60));
    assert!(first.iter().zip(&second).all(|(first, second)| first != second));
    assert_eq!(members(Portion::Share { number: 1, of: 2 }, 40), first[..40]);
    assert_eq!(members(Portion::Sample(10), 60).iter().filter(|&&is_in| is_in).count(), 10);
}

#[test]
fn duplicates_are_found_by_text_doi_and_title_unless_something_tells_them_apart() {
    let record = |text: &str, pairs: &[(&str, &str)]| {
        let mut document = Document::new(text, text);
        document.meta.extend(pairs.iter().map(|&(name, value)| (name.to_owned(), value.into())));
        document
    };
    let documents = [
        record("a", &[("doi", "10.1/X"), ("title", "Falls in older adults"), ("year", "2020")]),
        record("a", &[]),
        record("b", &[("doi", "https://doi.org/10.1/x")]),
        record("c", &[("title", "FALLS IN OLDER ADULTS."), ("year", "2020//")]),
        record("d", &[("title", "Falls in older adults"), ("doi", "10.1/y"), ("year", "2021")]),
    ];
    let catalog = Catalog::of(Unit::Document, documents.iter().map(|document| document.text.as_str()));
    let found = duplicates::find(&documents.iter().collect::<Vec<_>>(), &catalog, &BTreeSet::new());
    let found: Vec<_> = found.iter().map(|own| (own.document, own.original, own.same)).collect();
    assert_eq!(found, [(1, 0, Likeness::Text), (2, 0, Likeness::Doi), (3, 0, Likeness::Title)]);
    let kept_apart = BTreeSet::from([catalog.digest(2), catalog.digest(3)]);
    assert_eq!(duplicates::find(&documents.iter().collect::<Vec<_>>(), &catalog, &kept_apart).len(), 1);
}

#[test]
fn prisma_counts_add_up() {
    let mut reader = Reader::new(Unit::Document, &["a", "a", "b", "c", "d"]);
    reader.catalog.fold(&[Duplicate { document: 1, original: 0, same: Likeness::Text }]);
    reader.decide(0, Decision::Relevant(true)).decide(2, Decision::Relevant(false)).decide(3, Decision::Unsure);
    reader.decide(2, Decision::Code { code: "animals".to_owned(), applies: true });
    let prisma =
        reader.with_results(|results| Methods::of(&reader.log, results, results.topics[0], &[]).prisma).unwrap();
    let counts = [prisma.identified, prisma.duplicates_removed, prisma.screened, prisma.not_screened];
    assert_eq!((counts, [prisma.included, prisma.excluded, prisma.undecided]), ([5, 1, 3, 1], [1, 1, 1]));
    assert_eq!(prisma.reasons["animals"], 1);
}

fn with_a_duplicate() -> Reader {
    let mut reader = Reader::new(Unit::Document, &["A trial.", "Another.", "A TRIAL"]);
    reader.catalog.fold(&[Duplicate { document: 2, original: 0, same: Likeness::Doi }]);
    reader
}

#[test]
fn a_record_and_its_duplicate_share_verdicts_and_codes_and_count_once() {
    let mut reader = with_a_duplicate();
    let scope = reader.catalog.scope(|_| true);
    let head = Reached::Head { queue: Queue::Learner, scope: scope.id };
    let mut progress = reader.progress();
    reader.decide(2, Decision::Code { code: "animals".to_owned(), applies: true });
    reader.record(TOPIC, vec![reader.catalog.judging(2, head, Decision::Relevant(false))]);
    reader.follow(&mut progress);
    assert_eq!(progress.head(&[0, 1, 2]), Some(1));
    let advice = Advice::of(&progress, &reader.catalog, &scope);
    assert_eq!((advice.read, advice.total, advice.not_evidence), (1, 2, None));
    assert!(reader.tally().outcomes().all(|outcome| outcome.codes() == ["animals"]));

    reader.decide(0, Decision::Relevant(true));
    assert_eq!(reader.statuses(), [Status::Relevant; 2]);
}

#[test]
fn verdicts_on_two_copies_of_a_record_are_one_conflict() {
    let mut reader = with_a_duplicate();
    reader.named("A").decide(0, Decision::Relevant(true)).named("B").decide(2, Decision::Relevant(false));
    let methods = reader.with_results(|results| Methods::of(&reader.log, results, results.topics[0], &[]));
    assert_eq!((methods.conflicts, methods.found, methods.agreement[0].units.only_first), (1, 0, 1));
    reader.settle_for(1);
    assert_eq!(reader.statuses(), [Status::NotRelevant; 2]);
}

#[test]
fn the_rest_is_what_no_other_reviewer_has_read_to_the_end() {
    let mut reader = Reader::new(Unit::Passage, &NOTES);
    reader.named("A").decide(0, Decision::Relevant(true)).decide(4, Decision::Relevant(false));
    let rest = |reviewer| Portion::Rest.members(&reader.log, &reader.catalog, TOPIC, reviewer);
    assert_eq!([rest("B"), rest("A")], [[true, true, false], [true; 3]]);
}

#[test]
fn the_report_keeps_a_portion_that_was_read_before_another_was_taken() {
    let mut reader = Reader::new(Unit::Document, &NOTES);
    let members = Portion::Sample(1).members(&reader.log, &reader.catalog, TOPIC, "");
    let scope = reader.catalog.scope(|document| members[document]);
    let head = Reached::Head { queue: Queue::Learner, scope: scope.id };
    reader.record(TOPIC, vec![Act::Take(Portion::Sample(1))]);
    reader.record(TOPIC, vec![reader.catalog.judging(scope.units[0], head, Decision::Relevant(true))]);
    reader.record(TOPIC, vec![Act::Take(Portion::All)]);
    let methods = reader.with_results(|results| Methods::of(&reader.log, results, results.topics[0], &[]));
    let turns: Vec<_> = methods.reviewers.iter().map(|own| (own.units, own.drawn_elsewhere)).collect();
    assert_eq!(turns, [(1, 0), (3, 1)]);
}

#[test]
fn neighbouring_relevant_passages_are_a_row_each() {
    let mut reader = Reader::new(Unit::Passage, &NOTES);
    reader.decide(0, Decision::Relevant(true)).decide(1, Decision::Relevant(true));
    assert_eq!(reader.with_results(|results| results.found().len()), 2);
}
