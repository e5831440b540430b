//! Boolean queries in a review: its search, its topics and its results.

use super::desk::Desk;
use super::*;
use crate::report::results::sieve::Sieve;
use crate::topic::Topic;
use crate::workspace::{Command, Declined, QueueRow};

const NOTES: [&str; 6] = [
    "A fall broke her hip.",
    "Falls, falls and more falls.",
    "The hip was replaced long before the night of his last fall.",
    "Rats fall and break a hip.",
    "He tripped on the stairs.",
    "She sleeps well.",
];

fn desk() -> Desk {
    Desk::new(numbered(&NOTES), Unit::Document, "")
}

fn listed(desk: &mut Desk) -> Vec<usize> {
    let document = |row: QueueRow| if let QueueRow::Unit { document, .. } = row { Some(document) } else { None };
    desk.view().list.rows.into_iter().filter_map(document).collect()
}

#[track_caller]
fn check(search: &str, expected: &[usize]) {
    let mut desk = desk();
    desk.seat.search = search.to_owned();
    assert_eq!(desk.view().search.unwrap().count, expected.len());
    let mut found = listed(&mut desk);
    found.sort_unstable();
    assert!(expected.is_empty() || found == expected, "{found:?}");
}

#[test]
fn a_search_lists_and_counts_what_meets_it() {
    check("falling AND hip", &[0, 2, 3]);
    check("falling AND hip NOT rat", &[0, 2]);
    check("\"falls\" OR trip*", &[1, 4]);
    check("hip NEAR/3 fall*", &[0, 3]);
    check("hip PRE/9 fall*", &[2]);
    check("*ipped sle*", &[4, 5]);
    check("fall AND (hip", &[]);
}

#[test]
fn a_topic_starts_with_what_meets_its_query() {
    let mut desk = desk();
    desk.apply(Command::Find(TopicPlan::new("fall AND hip NOT rats", Aim::Documents)));
    let mut first = listed(&mut desk)[..2].to_vec();
    first.sort_unstable();
    assert_eq!(first, [0, 2]);

    let boolean = desk.seat.topic;
    desk.apply(Command::Find(TopicPlan::new("fall and hip not rats", Aim::Documents)));
    assert_ne!(desk.seat.topic, boolean);
    let refusal = desk.workspace.apply(&mut desk.seat, desk.clock, Command::AddQuery("(a OR b".to_owned()));
    assert_eq!(refusal, Err(Declined::Malformed("A bracket is never closed, at character 1: ▸(a OR b".to_owned())));
}

#[test]
fn a_query_that_version_2_stored_is_still_plain_words() {
    let mut reader = Reader::new(Unit::Document, &NOTES);
    let queries = |reader: &Reader| Topic::of(&reader.log, TOPIC).unwrap().queries;
    reader.record(TOPIC, vec![Act::Name("Falls".to_owned()), Act::AddQuery("fall* NOT hip".to_owned())]);
    assert_eq!(queries(&reader), ["fall not hip"]);
    reader.record(TOPIC, vec![Act::DropQuery("fall* NOT hip".to_owned())]);
    assert_eq!(queries(&reader), [""; 0]);
}

#[test]
fn results_are_sifted_by_a_boolean_query() {
    let mut desk = desk();
    for document in 0..4 {
        desk.at(document).judge(true);
    }
    let results = desk.workspace.results(desk.workspace.marked_topics(), None);
    let count = |words: &str| results.sifted(&Sieve { words: words.to_owned(), ..Sieve::default() }).len();
    assert_eq!(["hip fal", "hip NOT rats", "rats OR night", "hip OR"].map(count), [3, 2, 2, 0]);
}

#[test]
fn the_report_gives_each_query_but_quotes_no_pasted_passage() {
    let mut desk = desk();
    desk.apply(Command::AddQuery("hip NEAR/3 fall*".to_owned()));
    desk.apply(Command::AddQuery([NOTES[0], NOTES[2]].join(" ")));
    desk.judge(true);
    assert_eq!(desk.report().queries, ["fall", "hip NEAR/3 fall*", "[a pasted passage of 17 words]"]);
}
