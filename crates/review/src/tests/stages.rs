//! Screening in stages, the recall that is promised, and what a team can say.

use super::desk::{Desk, column, notes};
use super::*;
use crate::advice::Promise;
use crate::event::Portion;
use crate::report::methods::Methods;
use crate::report::results::tables::TableName;
use crate::workspace::{Command, Declined};

#[test]
fn a_second_stage_reads_what_the_first_included_and_the_counts_follow() {
    let mut desk = Desk::new(notes(0..20), Unit::Document, "A");
    let first = desk.seat.topic;
    desk.read(12);
    desk.apply(Command::Find(TopicPlan { name: "full".to_owned(), ..TopicPlan::new("a0", Aim::Documents) }));
    let second = desk.seat.topic;
    desk.apply(Command::DrawFrom(first));
    assert_eq!(desk.advice().total, 4);
    desk.at(0).judge(true).at(5).judge(false).at(10).judge(true);

    let steps = |desk: &Desk| {
        let results = desk.workspace.results(desk.workspace.marked_topics(), None);
        let steps = Methods::of(&results, &results.topics[1]).prisma.unwrap().steps();
        steps.into_iter().map(|(_, count)| count).collect::<Vec<_>>()
    };
    assert_eq!(steps(&desk), [20, 0, 8, 12, 8, 0, 4, 1, 3, 1, 0, 2]);
    assert_eq!(column(&desk.table(TableName::Records), "full: decision")[..2], ["included", "not in this stage"]);

    desk.seat.topic = first;
    desk.at(10).judge(false);
    assert_eq!(steps(&desk), [20, 0, 8, 12, 9, 0, 3, 1, 2, 1, 0, 1]);
    assert!(column(&desk.table(TableName::Verdicts), "decision").contains(&"not in this stage".to_owned()));
    let sheets = desk.workspace.results(desk.workspace.marked_topics(), None).workbook(None).unwrap();
    assert_eq!((sheets[0].0, sheets[2].0, sheets[3].0, sheets[3].1.rows.len()), ("Records", "Summary", "PRISMA", 12));
    assert!(column(&sheets[2].1, "how far it was read")[0].starts_with("Read: 12 of 20 documents."));
    let circle = desk.workspace.apply(&mut desk.seat, desk.clock, Command::DrawFrom(second));
    assert_eq!(circle, Err(Declined::StagesInACircle));
    desk.apply(Command::Undo);
    assert_eq!(steps(&desk).last(), Some(&2));

    desk.seat.topic = first;
    desk.at(10).judge(false);
    desk.at(10).apply(Command::ToggleCode { code: "animals".to_owned(), with_copies: false });
    assert_eq!(steps(&desk)[4..7], [9, 1, 8]);
}

fn read_to_the_stop(desk: &mut Desk) -> usize {
    (1..).find(|_| desk.read(1).is_empty() || desk.advice().promise == Promise::MayStop).unwrap()
}

#[test]
fn a_lower_recall_stops_sooner_and_is_chosen_only_before_the_evidence() {
    let [high, middle, low] = RecallTarget::ALL;
    let [mut strict, mut lenient] = [0, 1].map(|_| Desk::new(notes(0..200), Unit::Document, "A"));
    let mut colleague = strict.handed_to("B");
    lenient.apply(Command::Promise(low));
    assert!(read_to_the_stop(&mut lenient) < read_to_the_stop(&mut strict));
    assert_eq!(lenient.report().sections()[3].paragraphs[0], "The aim was a recall of 80%, with 95% confidence.");
    lenient.apply(Command::Promise(middle));
    assert_eq!(lenient.report().target_recall, middle);

    let lowering = strict.workspace.apply(&mut strict.seat, strict.clock, Command::Promise(low));
    assert_eq!(lowering, Err(Declined::TooLateToLower));
    colleague.clock.now = strict.clock.now;
    colleague.apply(Command::Promise(low));
    strict.merge(&colleague);
    assert_eq!(strict.report().target_recall, high);
}

#[test]
fn a_team_gets_one_statement_which_a_share_that_nobody_read_denies() {
    let mut first = Desk::new(notes(0..600), Unit::Document, "A");
    first.apply(Command::Take(Portion::Share { number: 1, of: 2 }));
    let mut second = first.handed_to("B");
    second.apply(Command::Take(Portion::Share { number: 2, of: 2 }));
    read_to_the_stop(&mut first);
    let whole = first.report().whole_pile.unwrap();
    assert!(whole.promise == Promise::KeepReading && whole.at_most_missed > 250);

    read_to_the_stop(&mut second);
    first.merge(&second);
    let report = first.report();
    let of_shares: usize = report.reviewers.iter().filter_map(|own| own.at_most_missed).sum();
    assert!(report.whole_pile.unwrap().at_most_missed > of_shares, "two bounds at 95% are not one at 95%");

    for desk in [&mut first, &mut second] {
        desk.read(40);
    }
    first.merge(&second);
    let whole = first.report().whole_pile.unwrap();
    assert!(whole.promise == Promise::MayStop && whole.undecided > 0 && whole.found == 120, "{whole:?}");
}
