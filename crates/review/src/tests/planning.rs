//! Topics as a list, and as a set for the next pile.

use super::desk::{Desk, notes, record};
use super::*;
use crate::migration::StoredMarks;
use crate::workspace::{Command, Examples, Workspace};

const CLAUSE: &str = "Either party may end this lease on sixty days of written notice.";

fn leases(fields: &[(&str, &str)]) -> Vec<Document> {
    let text = |id: &str| format!("{CLAUSE}\n\n{}", format!("The rent of {id} is due each month. ").repeat(200));
    ["a", "b"].map(|id| record(id, &text(id), fields)).into()
}

#[test]
fn the_aim_is_proposed_from_the_pile() {
    let proposed = |documents| Workspace::new(documents).suited_aim();
    assert_eq!(proposed(leases(&[])), Aim::Answers { rows_by: None });
    assert_eq!(proposed(leases(&[])[..1].to_vec()), Aim::Passages);
    let abstracts =
        (0..20).map(|at| record(&format!("r{at}"), &format!("A trial of drug {at}."), &[("title", "A trial")]));
    assert_eq!(proposed(abstracts.collect()), Aim::Documents);
}

#[test]
fn saved_topics_hold_no_passage_and_start_once_on_the_next_pile() {
    let mut desk = Desk::new(leases(&[("tenant", "T1")]), Unit::Document, "A");
    let aim = Aim::Answers { rows_by: Some("tenant".to_owned()) };
    desk.apply(Command::Find(TopicPlan::new(&CLAUSE.to_uppercase(), aim)));
    desk.apply(Command::AddQuery("walk away".to_owned()));
    desk.apply(Command::AddExamples(Examples::Contrast("for a breach".to_owned())));
    desk.apply(Command::OfferCodes("mutual, one side".to_owned()));
    desk.apply(Command::DrawFrom(Topic::named(desk.workspace.project().log(), "fall").map(|own| own.id)));
    let (plans, left_out) = desk.workspace.plans();
    assert!(left_out == 1 && !format!("{plans:?}").to_lowercase().contains("party"));

    let mut next = Desk::new(notes(0..3), Unit::Document, "B");
    let mut load = || {
        let marks = StoredMarks::Topics(plans.clone());
        next.apply(Command::Merge { file: "topics.json".to_owned(), marks }).merged.unwrap().sentences.join(" ")
    };
    assert_eq!(load(), "topics.json added 1 topic. Here already: 1 topic.");
    assert_eq!(load(), "topics.json added 0 topics. Here already: 2 topics.");
    let list = next.workspace.topic_list("B").topics;
    let Topic { name, queries, codes, aim, draws_from, .. } = list[1].topic.clone();
    assert_eq!((&name[..], &queries[0][..], codes.len()), ("Topic 2", "walk away", 2));
    assert_eq!(list[1].topic.examples[0].text, "for a breach");
    assert_eq!((aim, draws_from), (Aim::Answers { rows_by: None }, Some(list[0].topic.id)));
}
