//! Reading, sharing out and merging, through the workspace alone.

use super::desk::{Desk, column, notes, record};
use super::*;
use crate::advice::Promise;
use crate::event::Portion;
use crate::inheritance::{Estate, secret_of_pile};
use crate::migration::StoredMarks;
use crate::report::results::tables::TableName;
use crate::workspace::{Command, QueueOrder, ResultsBody, ResultsQuery, RowState, Spot, Workspace};

fn screening(count: usize, reviewer: &str) -> Desk {
    Desk::new(notes(0..count), Unit::Document, reviewer)
}

fn topic(desk: &Desk) -> Topic {
    desk.workspace.topic_at(&desk.seat).unwrap()
}

#[test]
fn a_simulation_shows_what_a_reader_is_shown_with_or_without_learning_ahead() {
    let mut workspace = Workspace::new(notes(0..160));
    workspace.index(Unit::Document).unwrap();
    let steps = workspace.simulate("fall", Unit::Document, |document, _| document.is_multiple_of(5)).unwrap();
    let mut desk = screening(160, "");
    for step in steps {
        assert_eq!(desk.view().shown.unwrap().spot.document, step.document);
        if step.document.is_multiple_of(2) {
            desk.workspace.learn_ahead(&desk.seat);
        }
        desk.judge(step.relevant);
    }
    assert_eq!(desk.advice().promise, Promise::AllRead);
}

#[test]
fn codes_follow_a_verdict_to_identical_passages_and_are_undone_with_it() {
    let note = |id, patient| record(id, &format!("A fall at home.\n\nSeen as {id}."), &[("patient", patient)]);
    let mut desk = Desk::new(vec![note("a", "P1"), note("b", "P2")], Unit::Passage, "");
    let code = |code: &str| Command::ToggleCode { code: code.to_owned(), with_copies: true };
    desk.at(0).apply(code("present"));
    desk.judge(true).at(0).apply(code("home"));
    assert_eq!(column(&desk.table(TableName::Passages), "codes"), ["home; present"; 2]);
    desk.apply(Command::Undo);
    desk.apply(Command::Undo);
    assert_eq!((desk.advice().read, column(&desk.table(TableName::SetAside), "document")), (0, vec!["a".to_owned()]));
}

#[test]
fn what_was_set_aside_comes_round_again_once_nothing_else_is_left() {
    let mut desk = screening(3, "");
    desk.judge(None).judge(None).judge(false);
    let first = desk.view().shown.unwrap();
    assert_eq!((first.state, desk.advice().promise), (RowState::Unsure, Promise::OnlyUnsureLeft));
    assert_ne!(desk.judge(None).view().shown.unwrap().spot, first.spot);
    assert_eq!(desk.judge(true).judge(false).advice().promise, Promise::AllRead);
}

#[test]
fn a_search_ends_with_its_topic() {
    let mut desk = screening(10, "");
    desk.seat.search = "rest".to_owned();
    assert_eq!(desk.view().search.unwrap().count, 8);
    desk.apply(Command::Find(TopicPlan::new("a3", Aim::Documents)));
    assert_eq!(desk.view().search, None);
}

#[test]
fn two_shares_cover_the_pile_whatever_is_joined_or_added_later() {
    let mut first = screening(80, "A");
    first.apply(Command::Take(Portion::Share { number: 1, of: 2 }));
    let mut second = first.handed_to("B");
    for pair in 0..20 {
        first.apply(Command::Pair { documents: [pair, pair + 40], is_joined: true });
    }
    second.apply(Command::Take(Portion::Share { number: 2, of: 2 }));
    for desk in [&mut first, &mut second] {
        desk.workspace.add_documents(notes(80..100));
        desk.read(100);
    }
    first.merge(&second);
    assert!(!first.decisions().contains(&"not screened".to_owned()));
    assert!(second.advice().total < 70);
}

#[test]
fn a_finished_shared_sample_stays_finished_and_is_a_later_reviewer_s_too() {
    let mut first = screening(60, "A");
    first.apply(Command::Take(Portion::Sample(30)));
    let mut read = first.read(100);
    first.workspace.add_documents(notes(60..120));
    assert_eq!((first.advice().read, first.advice().total), (30, 30));

    let mut second = first.handed_to("B");
    second.apply(Command::Take(Portion::Sample(30)));
    let mut again = second.read(100);
    read.sort_unstable();
    again.sort_unstable();
    assert_eq!(again, read);
}

#[test]
fn the_rest_is_what_was_unread_when_it_was_taken_and_what_joins_later() {
    let mut first = screening(10, "A");
    first.read(4);
    let mut second = first.handed_to("B");
    second.apply(Command::Take(Portion::Rest));
    first.read(3);
    second.merge(&first);
    second.workspace.add_documents(notes(10..12));
    assert_eq!(second.advice().total, 8);
}

#[test]
fn a_finished_random_sample_stays_in_the_report() {
    let mut desk = screening(100, "");
    desk.read(10);
    desk.seat.order = QueueOrder::Sample;
    desk.read(20);
    desk.workspace.add_documents(notes(100..150));
    desk.seat.order = QueueOrder::Learned;
    desk.read(2);
    let sample = desk.report().reviewers[0].sample.clone().unwrap();
    assert_eq!((sample.size, sample.unread, sample.read_since, sample.is_of_other_documents), (20, Some(70), 2, true));
}

#[test]
fn a_merge_keeps_both_lists_of_codes_the_name_and_each_reviewer_s_unit() {
    let mut first = screening(10, "A");
    first.apply(Command::OfferCodes("present, gone".to_owned()));
    let mut second = first.handed_to("B");
    first.apply(Command::OfferCodes("present, negated".to_owned()));
    first.apply(Command::Rename("Falls".to_owned()));
    second.clock.now += 1000;
    second.apply(Command::OfferCodes("history, present, gone".to_owned()));
    second.apply(Command::AimAt(Aim::Passages));
    let mut third = screening(0, "C");
    third.clock.now += 2000;
    third.workspace = Workspace::new(notes(0..10));
    third.apply(Command::Find(TopicPlan::new("fall", Aim::Passages)));

    first.clock.now += 3000;
    let told = first.merge(&second).sentences.join(" ");
    first.merge(&third);
    let merged = topic(&first);
    assert_eq!((merged.name.as_str(), merged.unit), ("Falls", Unit::Document));
    assert!(
        merged.codes.starts_with(&["present".to_owned(), "negated".to_owned()])
            && merged.codes.contains(&"history".to_owned())
    );
    assert!(told.contains("The codes of “Falls” are now"), "{told}");
}

#[test]
fn a_merge_tells_of_an_unsure_that_it_overrules_and_keeps_a_colleague_s() {
    let mut desk = screening(10, "A");
    let (mut laptop, mut colleague) = (desk.handed_to("A"), desk.handed_to("B"));
    desk.at(0).judge(None).at(1).judge(None);
    laptop.clock.now += 500;
    desk.clock.now += 1000;
    assert_eq!(desk.merge(laptop.at(0).judge(false)).conflicts.len(), 1);
    desk.merge(colleague.at(1).judge(false));
    assert_eq!(column(&desk.table(TableName::SetAside), "document"), ["n1"]);
}

#[test]
fn a_fast_clock_does_not_outrank_a_later_decision() {
    const DAY: u64 = 86_400_000;
    let mut desk = screening(10, "A");
    let mut fast = desk.handed_to("A");
    fast.clock.now += DAY;
    fast.at(0).judge(false).at(1).judge(false);
    desk.clock.now += 5000;
    desk.at(0).judge(true).merge(&fast);
    desk.at(1).judge(true);
    assert_eq!(desk.decisions()[..2], ["included"; 2]);
    assert!(desk.report().last_decision.unwrap().starts_with("1970-01-01"));
    fast.merge(&desk);
    assert_eq!(fast.decisions()[..2], ["included"; 2]);
}

#[test]
fn two_topics_of_one_name_are_asked_about_and_can_be_joined_or_kept() {
    for are_one in [true, false] {
        let mut first = screening(10, "A");
        let mut second = first.handed_to("B");
        second.apply(Command::Find(TopicPlan::new("a5", Aim::Documents)));
        for desk in [&mut first, &mut second] {
            desk.apply(Command::Rename("Falls".to_owned()));
            desk.at(5).judge(true);
        }
        first.merge(&second);
        let (_, topics) = first.workspace.overview(&first.seat).namesakes.unwrap();
        first.apply(Command::Namesakes { topics, are_one });
        let names: Vec<String> = first.workspace.marked_topics().into_iter().map(|topic| topic.name).collect();
        assert_eq!(names, if are_one { vec!["Falls"] } else { vec!["Falls", "Falls 2"] });
        assert_eq!((first.report().agreement.len(), first.advice().read), (usize::from(are_one), 1));
    }
}

#[test]
fn a_colleague_s_verdicts_are_hidden_until_the_reader_is_done_and_counts_follow_the_reviewer() {
    let mut desk = screening(10, "A");
    desk.read(4);
    desk.apply(Command::TakeName { name: "B".to_owned(), keeps_verdicts: false });
    assert_eq!(desk.advice().read, 0);
    let found = |desk: &Desk| match desk.workspace.view_results(&desk.seat, &ResultsQuery::default()).body {
        ResultsBody::Passages { cards: (count, _), .. } => count,
        other => panic!("{other:?}"),
    };
    assert_eq!(found(&desk), 0);
    desk.apply(Command::Finish { topic: topic(&desk).id, is_done: true });
    assert_eq!(found(&desk), 2);
}

#[test]
fn the_report_s_figures_follow_from_the_table_of_verdicts() {
    let mut first = screening(20, "A");
    let mut second = first.handed_to("B");
    first.read(8);
    second.read(3);
    first.merge(second.at(0).judge(false));
    let (table, report) = (first.table(TableName::Verdicts), first.report());
    let rows: Vec<_> = column(&table, "reviewer").into_iter().zip(column(&table, "verdict")).collect();
    for reviewer in &report.reviewers {
        let own = rows.iter().filter(|(name, _)| *name == reviewer.name);
        assert_eq!(
            (own.clone().count(), own.filter(|row| row.1 == "relevant").count()),
            (reviewer.read, reviewer.found)
        );
    }
    assert_eq!(column(&table, "decision").iter().filter(|own| *own == "conflict").count(), 2 * report.conflicts);
}

#[test]
fn a_file_of_marks_brings_and_holds_only_what_is_about_these_documents() {
    let mut other = Desk::new(notes(100..110), Unit::Document, "");
    let spot = Spot { document: 0, offset: 0 };
    other.apply(Command::Note { topic: topic(&other).id, spot, text: "private".to_owned() });
    other.apply(Command::Find(TopicPlan::new("secret", Aim::Documents)));
    let mut desk = screening(10, "");
    assert!(desk.merge(&other).sentences.join(" ").contains("Left out, as about other documents: 1 topic"));
    let saved = serde_json::to_string(&desk.workspace.project().events_to_save()).unwrap();
    assert!(!saved.contains("private") && !saved.contains("secret"));
}

#[test]
fn a_project_opens_with_every_topic_after_its_pile_has_changed() {
    let mut desk = screening(10, "");
    desk.at(0).judge(true).apply(Command::Find(TopicPlan::new("rest", Aim::Documents)));
    let mut changed = Workspace::new(notes(1..12));
    changed.restore(desk.workspace.project().log().events().to_vec());
    let marks = StoredMarks::Project(changed.project().events_to_save());

    desk.workspace = Workspace::new(notes(1..12));
    desk.seat.topic = None;
    desk.apply(Command::Merge { file: "project.hare".to_owned(), marks });
    let topics = Topic::all(desk.workspace.project().log());
    assert_eq!(topics.iter().map(|topic| topic.name.as_str()).collect::<Vec<_>>(), ["fall", "rest"]);
}

#[test]
fn earlier_storage_is_divided_so_that_a_pile_gets_its_own_events_and_no_others() {
    let (mut own, mut other) = (screening(10, ""), Desk::new(notes(100..110), Unit::Document, "B"));
    own.read(3);
    other.apply(Command::Find(TopicPlan::new("secret", Aim::Documents)));
    other.at(0).judge(true);
    let mut estate = Estate::default();
    for event in [&own, &other].iter().flat_map(|desk| desk.workspace.project().log().events()) {
        estate.add_event(event, serde_json::to_string(event).unwrap());
    }
    let rows = estate.divide("A", b"chance");
    let records = own.workspace.project().records();
    let mut secrets = [records.digests(), &[secret_of_pile(records.id())]].concat();
    secrets.extend(
        rows.iter().filter(|row| secrets.contains(&row.0)).flat_map(|row| row.1.topics.clone()).collect::<Vec<_>>(),
    );
    let inherited: Vec<&String> =
        rows.iter().filter(|row| secrets.contains(&row.0)).flat_map(|row| &row.1.events).collect();
    assert!(
        own.workspace
            .project()
            .log()
            .events()
            .iter()
            .all(|event| inherited.contains(&&serde_json::to_string(event).unwrap()))
    );
    assert!(!inherited.iter().any(|json| json.contains("secret") || json.contains("judge") && json.contains("\"B\"")));
}
