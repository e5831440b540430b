//! Reading for an answer in each document, and the grid that comes of it.

use super::desk::{Desk, column, record};
use super::*;
use crate::answers::AnswerCounts;
use crate::event::Portion;
use crate::project::OpenedFile;
use crate::report::results::tables::TableName;
use crate::workspace::{
    Command, Declined, DisputeCard, Grid, GridQuery, Pointer, QueueOrder, QueueRow, ResultsBody, ResultsPart,
    ResultsQuery, RowOutcome, Spot, Workspace,
};

/// Model-written. Each has four passages, and the second of `a` and of `b` tells of a fall.
fn chart(id: &str, patient: &str) -> Document {
    let event = if id < "c" { "2. She had a fall on the stairs" } else { "She took a walk" };
    let text = format!("Seen by {id}.\n\n{event} of house {id}.\n\nPulse {id} is even.\n\nSleep {id} is good.");
    record(id, &text, &[("patient", patient)])
}

fn desk(rows_by: Option<&str>) -> Desk {
    let mut desk =
        Desk::new(vec![chart("a", "P1"), chart("b", "P1"), chart("c", "P2"), chart("d", "P2")], Unit::Passage, "A");
    desk.apply(Command::AimAt(Aim::Answers { rows_by: rows_by.map(str::to_owned) }));
    desk.view();
    desk
}

fn answer(desk: &mut Desk, value: &str) -> usize {
    let document = desk.view().shown.unwrap().spot.document;
    desk.apply(Command::Answer { value: value.to_owned(), selection: None, stays: false });
    document
}

fn states(desk: &Desk) -> Vec<String> {
    column(&desk.table(TableName::Answers), "fall")
}

fn grid(desk: &mut Desk) -> Grid {
    desk.workspace.grid(&desk.seat, &GridQuery::default(), 0)
}

#[test]
fn a_yes_answers_a_document_and_a_no_stays_in_it_until_none_is_seen() {
    let mut desk = desk(None);
    assert_eq!(answer(&mut desk, " on the\nstairs ") + answer(&mut desk, "on the stairs"), 1);
    let third = desk.seat.spot.unwrap().document;
    assert_eq!(desk.judge(false).seat.spot.unwrap().document, third);
    desk.apply(Command::NoneSeen);
    assert_eq!(desk.seat.spot.unwrap().document, 5 - third);
    (0..4).for_each(|_| _ = desk.judge(false));

    let table = desk.table(TableName::Answers);
    assert_eq!((&states(&desk)[third][..], &states(&desk)[5 - third][..]), ("none seen", "none, read to the end"));
    assert_eq!(column(&table, "fall: value"), ["on the stairs", "on the stairs", "", ""]);
    assert_eq!(column(&table, "fall: quote")[0], "2. She had a fall on the stairs of house a.");
    assert_eq!(column(&table, "fall: place")[0], "clause 2");
    assert_eq!(column(&table, "fall: place")[third], "2 of 4 passages read");
    let counts = desk.workspace.guidance(&desk.seat).unwrap().answers;
    assert_eq!((counts, desk.view().head), (Some(AnswerCounts { found: 2, without: 2, unsure: 0, open: 0 }), None));
}

#[test]
fn none_seen_says_nothing_of_unread_text_and_can_be_taken_back() {
    let mut desk = desk(None);
    desk.at(2).apply(Command::NoneSeen);
    let results = desk.workspace.results(desk.workspace.marked_topics(), None);
    let known = results.topics[0].tally.marks[2].as_ref().unwrap().findings.reviewed.clone();
    assert_eq!(known, Some(vec![CharRange::new(0, 10)]));
    assert_eq!(column(&desk.table(TableName::Documents), "fall")[2], "none seen");
    desk.apply(Command::Undo);
    assert_eq!(desk.workspace.guidance(&desk.seat).unwrap().answers.unwrap().open, 4);

    desk.seat.spot = None;
    let answered = answer(&mut desk, "");
    desk.at(answered);
    assert_eq!(desk.workspace.apply(&mut desk.seat, desk.clock, Command::NoneSeen), Err(Declined::Answered));
}

#[test]
fn selected_words_are_the_value_and_their_passage_is_the_quote() {
    let mut desk = desk(None);
    let start = desk.workspace.project().text(0).find("tairs").unwrap() as u32;
    desk.at(0).apply(Command::Answer {
        value: "typed".to_owned(),
        selection: Some(CharRange::new(start, start + 3)),
        stays: false,
    });
    let table = desk.table(TableName::Answers);
    assert_eq!((&column(&table, "fall: value")[0][..], &column(&table, "fall: place")[0][..]), ("stairs", "clause 2"));
}

#[test]
fn one_find_answers_a_group_and_a_document_that_joins_one_opens_it_again() {
    let mut desk = desk(Some("patient"));
    answer(&mut desk, "");
    desk.apply(Command::NoneSeen);
    assert_eq!((states(&desk), desk.view().head), (vec!["found".to_owned(), "none seen".to_owned()], None));
    desk.workspace.add_documents(vec![chart("e", "P2"), chart("f", "")]);
    assert_eq!(states(&desk), ["found", "partly read", "not read"]);
    assert_eq!(column(&desk.table(TableName::Answers), "patient"), ["P1", "P2", "f"]);
}

#[test]
fn a_suggestion_is_in_no_table_until_a_person_accepts_it() {
    let mut desk = desk(None);
    let other = 1 - answer(&mut desk, "");
    let suggestion = grid(&mut desk).rows[other].cells[0].suggestion.clone().unwrap();
    assert!(suggestion.quote.contains("fall"));
    let results = desk.workspace.results(desk.workspace.marked_topics(), None);
    assert!(!format!("{:?}", results.workbook(None).unwrap()).contains(&suggestion.quote));
    assert_eq!((results.found().len(), &states(&desk)[other][..]), (1, "not read"));

    desk.apply(Command::Confirm { topic: desk.seat.topic.unwrap(), spot: suggestion.spot });
    assert_eq!(column(&desk.table(TableName::Answers), "fall: quote")[other], suggestion.quote);
    assert_eq!(grid(&mut desk).rows[other].cells[0].suggestion, None);
    let again = Command::Confirm { topic: desk.seat.topic.unwrap(), spot: suggestion.spot };
    assert!(desk.workspace.apply(&mut desk.seat, desk.clock, again).is_err());
    desk.apply(Command::UndoIn(desk.seat.topic.unwrap()));
    assert_eq!(states(&desk)[other], "not read");
}

#[test]
fn a_conflict_and_a_file_that_could_not_be_read_show_in_their_cells() {
    let mut desk = desk(None);
    let spot: Spot = desk.seat.spot.unwrap();
    let mut colleague = desk.handed_to("B");
    colleague.seat.spot = Some(spot);
    colleague.apply(Command::NoneSeen);
    answer(&mut desk, "stairs");
    desk.merge(&colleague);
    let scan = OpenedFile { path: "scan.pdf".to_owned(), note: "a scan".to_owned(), ..OpenedFile::default() };
    desk.workspace.set_files(vec![scan]);
    assert_eq!((&states(&desk)[spot.document][..], &states(&desk)[4][..]), ("conflict", "could not be read"));
    assert_eq!(column(&desk.table(TableName::Answers), "fall: value")[spot.document], "A: stairs");
}

#[test]
fn different_values_are_a_conflict_until_one_is_chosen() {
    let cell = |desk: &Desk, at: usize| {
        ["fall", "fall: value"].map(|name| column(&desk.table(TableName::Answers), name)[at].clone())
    };
    let mut desk = desk(None);
    let spot = desk.seat.spot.unwrap();
    let mut colleagues = ["B", "C"].map(|name| desk.handed_to(name));
    answer(&mut desk, "15 days");
    for (colleague, value) in colleagues.iter_mut().zip(["15 Days", "50 days"]) {
        colleague.seat.spot = Some(spot);
        answer(colleague, value);
    }
    desk.merge(&colleagues[0]);
    assert_eq!(cell(&desk, spot.document), ["found", "15 days"]);
    desk.merge(&colleagues[1]);
    assert_eq!(cell(&desk, spot.document), ["conflict", "A: 15 days / B: 15 Days / C: 50 days"]);
    let favoured = colleagues[1].workspace.project().log().events().last().unwrap().id;
    desk.apply(Command::Settle { topic: desk.seat.topic.unwrap(), spot, favoured });
    assert_eq!(cell(&desk, spot.document), ["found", "50 days"]);

    let mut elsewhere = desk.handed_to("D");
    answer(elsewhere.at(spot.document), "20 days");
    assert_eq!(cell(&elsewhere, spot.document), ["conflict", "A: 15 days / B: 15 Days / C: 50 days / D: 20 days"]);
}

/// The open conflicts, and the settled.
fn disputes(desk: &mut Desk) -> [Vec<DisputeCard>; 2] {
    desk.apply(Command::Finish { topic: desk.seat.topic.unwrap(), is_done: true });
    let query = ResultsQuery { part: ResultsPart::Reviewers, most: 9, ..ResultsQuery::default() };
    let ResultsBody::Reviewers { disputes, .. } = desk.workspace.view_results(&desk.seat, &query).body else {
        panic!()
    };
    disputes.map(|(_, cards)| cards)
}

fn go_with(desk: &mut Desk, reviewer: &str) {
    let card = disputes(desk)[0].remove(0);
    let offers = card.passages.iter().flat_map(|(passage, opinions)| opinions.iter().map(move |own| (passage, own)));
    let own =
        offers.filter(|(_, own)| own.reviewer == reviewer).filter_map(|(passage, own)| Some((passage, own.event?)));
    let [(passage, favoured)] = own.collect::<Vec<_>>()[..] else { panic!("{reviewer} has not one offer") };
    desk.apply(Command::Settle { topic: passage.topic, spot: passage.spot, favoured });
}

/// A answers the first row with "Iowa" at the fall of `a`. B may turn that down, and answers at the top of a document.
fn rivals(rows_by: Option<&str>, refuses: bool, document: usize, value: &str) -> Desk {
    let mut desk = desk(rows_by);
    let mut colleague = desk.handed_to("B");
    desk.seat.spot = Some(Spot { document: 0, offset: 12 });
    colleague.seat.spot = desk.seat.spot;
    answer(&mut desk, "Iowa");
    if refuses {
        colleague.judge(false);
    }
    answer(colleague.at(document), value);
    desk.merge(&colleague);
    desk
}

fn first_cell(desk: &Desk) -> [String; 3] {
    ["fall", "fall: value", "fall: quote"].map(|name| column(&desk.table(TableName::Answers), name).swap_remove(0))
}

#[test]
fn answers_from_different_passages_are_one_conflict_that_one_choice_settles() {
    for (rows_by, refuses, document) in [(None, true, 0), (None, false, 0), (Some("patient"), false, 1)] {
        let mut desk = rivals(rows_by, refuses, document, "Ohio");
        let counts =
            |desk: &mut Desk| (disputes(desk).map(|own| own.len()), [desk.report().conflicts, desk.report().settled]);
        assert_eq!(first_cell(&desk)[..2], ["conflict", "A: Iowa / B: Ohio"]);
        assert_eq!(counts(&mut desk), ([1, 0], [1, 0]));

        go_with(&mut desk, "A");
        assert_eq!(first_cell(&desk), ["found", "Iowa", "2. She had a fall on the stairs of house a."]);
        assert_eq!(counts(&mut desk), ([0, 1], [0, 1]));
        assert_eq!(desk.workspace.results(desk.workspace.marked_topics(), None).found().len(), 1);
        assert!(column(&desk.table(TableName::Verdicts), "decision").contains(&"overruled".to_owned()));

        let (settling, _) = disputes(&mut desk)[1][0].settlement.clone().unwrap();
        desk.apply(Command::Reopen(settling));
        go_with(&mut desk, "B");
        assert_eq!(first_cell(&desk), ["found", "Ohio", ["Seen by a.", "Seen by b."][document]]);

        desk.seat.spot = Some(Spot { document: 0, offset: 12 });
        answer(&mut desk, "Utah");
        assert_eq!(first_cell(&desk)[..2], ["conflict", "A: Utah / B: Ohio"]);
    }
}

#[test]
fn a_find_with_the_same_value_or_none_is_no_rival_unless_it_comes_with_a_refusal_of_the_value() {
    assert_eq!(first_cell(&rivals(None, true, 0, "iowa"))[..2], ["found", "iowa"]);
    assert_eq!(first_cell(&rivals(None, false, 0, ""))[..2], ["found", "Iowa"]);
    assert_eq!(first_cell(&rivals(None, true, 0, ""))[..2], ["conflict", "A: Iowa"]);
    assert_eq!(first_cell(&rivals(None, false, 1, "Ohio"))[..2], ["found", "Iowa"]);
}

#[test]
fn a_value_from_another_passage_corrects_the_first() {
    let mut desk = desk(None);
    let document = answer(&mut desk, "60 days");
    answer(desk.at(document), "20 days");
    let table = desk.table(TableName::Answers);
    assert_eq!(column(&table, "fall: value")[document], "20 days");
    assert!(column(&table, "fall: quote")[document].starts_with("Seen by"));
}

#[test]
fn a_portion_that_was_left_before_any_verdict_is_in_no_report() {
    let mut desk = desk(None);
    desk.apply(Command::Take(Portion::Sample(2)));
    desk.apply(Command::Take(Portion::All));
    answer(&mut desk, "");
    assert_eq!(desk.report().reviewers.len(), 1);
}

#[test]
fn a_colleague_is_offered_the_sample_that_was_taken() {
    let mut desk = desk(None);
    desk.apply(Command::Take(Portion::Sample(3)));
    let colleague = desk.handed_to("B");
    assert_eq!(colleague.workspace.overview(&colleague.seat).sample_size, 3);
}

#[test]
fn the_next_topic_has_the_same_aim_and_a_simulation_reads_only_so_many_of_each_document() {
    let mut desk = desk(Some("patient"));
    desk.apply(Command::Find(TopicPlan::new("pulse", None)));
    assert_eq!(desk.workspace.topic_at(&desk.seat).unwrap().rows_by(), Some("patient"));

    let mut workspace = Workspace::new(desk.workspace.project().documents().to_vec());
    workspace.index(Unit::Passage).unwrap();
    let read = workspace.simulate_answers("fall", 2, |document, range| document < 2 && range.start == 12).unwrap();
    let shown = |document| read.iter().filter(|unit| unit.document == document).count();
    assert_eq!([0, 1, 2, 3].map(shown), [1, 1, 2, 2]);
}

#[test]
fn the_queue_has_a_line_for_each_row_and_a_reader_can_stay_for_more() {
    let mut desk = desk(None);
    let first = desk.seat.spot.unwrap();
    desk.apply(Command::Answer { value: "stairs".to_owned(), selection: None, stays: true });
    let shown = desk.view().shown.unwrap();
    assert!(shown.spot != first && shown.spot.document == first.document && shown.is_answered_elsewhere);
    assert_eq!(desk.judge(false).seat.spot.unwrap().document, first.document);

    let list = desk.view().list;
    let outcome = |row: &QueueRow| if let QueueRow::Answer { outcome, .. } = row { outcome.clone() } else { panic!() };
    let outcomes: Vec<_> = list.rows.iter().map(outcome).collect();
    assert_eq!(
        (outcomes, list.chosen),
        (vec![Some(RowOutcome::Found("stairs".to_owned())), None, None, None], Some(0))
    );
    desk.apply(Command::Turn(1));
    assert_eq!(desk.seat.spot.unwrap().document, 1 - first.document);
}

#[test]
fn a_row_that_was_left_before_the_learner_knew_better_gets_a_second_look() {
    let mut desk = desk(None);
    desk.at(0).apply(Command::NoneSeen);
    assert_eq!(answer(&mut desk, ""), 1);
    assert_eq!(desk.workspace.guidance(&desk.seat).unwrap().second_look, 0);
    (0..2).for_each(|_| _ = desk.apply(Command::NoneSeen));
    assert_eq!(desk.workspace.guidance(&desk.seat).unwrap().second_look, 1);

    (desk.seat.order, desk.seat.spot) = (QueueOrder::SecondLook, None);
    assert_eq!(desk.view().shown.unwrap().spot, Spot { document: 0, offset: 12 });
    answer(&mut desk, "");
    assert_eq!((desk.seat.order, &states(&desk)[0][..]), (QueueOrder::Learned, "found"));
}

#[test]
fn a_selection_marked_for_another_topic_answers_it_and_undo_takes_that_back_first() {
    let mut desk = desk(None);
    desk.apply(Command::AddTopic(TopicPlan::new("pulse", None)));
    let other = Topic::named(desk.workspace.project().log(), "pulse").unwrap().id;
    answer(&mut desk, "stairs");
    let place = desk.seat.clone();
    let document = place.spot.unwrap().document;
    let start = desk.workspace.project().text(document).find("is even").unwrap() as u32;
    let pointer = Pointer { selection: Some(CharRange::new(start, start + 7)), ..Pointer::default() };
    let quotes = |desk: &Desk| column(&desk.table(TableName::Answers), "pulse: quote")[document].clone();
    desk.apply(Command::MarkFor(other, pointer));
    assert_eq!((quotes(&desk), &desk.seat), ("is even".to_owned(), &place));

    desk.apply(Command::Undo);
    assert_eq!((quotes(&desk), &desk.seat), (String::new(), &place));
    assert_eq!(states(&desk)[1 - document], "found");
    desk.apply(Command::Redo);
    assert_eq!(quotes(&desk), "is even");
}

#[test]
fn the_grid_sorts_either_way_filters_and_suggests_only_what_is_likely() {
    let mut desk = desk(None);
    for (document, value) in [(0, "9 days"), (1, "10 days")] {
        desk.seat.spot = Some(Spot { document, offset: 12 });
        answer(&mut desk, value);
    }
    let mut names = |query: GridQuery| {
        desk.workspace.grid(&desk.seat, &query, 0).rows.into_iter().map(|row| row.name).collect::<String>()
    };
    assert_eq!(names(GridQuery { sorted_by: Some(1), ..GridQuery::default() }), "abcd");
    assert_eq!(names(GridQuery { sorted_by: Some(1), is_descending: true, ..GridQuery::default() }), "cdba");
    assert_eq!(names(GridQuery { words: "10 D".to_owned(), ..GridQuery::default() }), "b");
    let grid = grid(&mut desk);
    assert_eq!((grid.columns[0].answered, &grid.rows[2].cells[0].suggestion), ([2, 4], &None));
}

#[test]
fn the_workbook_has_each_note_beside_its_answer_and_each_topic_with_its_words() {
    let mut desk = desk(None);
    let (topic, spot) = (desk.seat.topic.unwrap(), Spot { document: 2, offset: 0 });
    desk.apply(Command::Note { topic, spot, text: "pages missing".to_owned() });
    desk.at(2).apply(Command::NoneSeen);
    desk.apply(Command::Rename("Falls".to_owned()));
    let sheets = desk.workspace.results(desk.workspace.marked_topics(), None).workbook(None).unwrap();
    assert_eq!(column(&sheets[0].1, "Falls: note"), ["", "", "pages missing", ""]);
    assert_eq!(column(&sheets[2].1, "its words"), ["fall"]);
    assert_eq!(column(&sheets[2].1, "how far it was read"), ["none seen: 1\nnot read: 3"]);
}

#[test]
fn a_corrected_value_is_one_step_that_undo_names() {
    let mut desk = desk(None);
    let spot = desk.view().shown.unwrap().spot;
    answer(&mut desk, "Ohio");
    let (topic, reading) = (desk.seat.topic.unwrap(), desk.seat.spot);
    let value = |desk: &Desk| column(&desk.table(TableName::Answers), "fall: value").swap_remove(spot.document);
    let correct = |desk: &mut Desk| desk.apply(Command::Value { topic, spot, text: " Utah ".to_owned() }).events.len();
    assert_eq!((correct(&mut desk), correct(&mut desk)), (1, 0));
    assert_eq!((value(&desk), desk.seat.spot), ("Utah".to_owned(), reading));
    assert_eq!(desk.apply(Command::Undo).reversed.unwrap(), "the value “Utah”");
    assert_eq!(value(&desk), "Ohio");
    assert_eq!(desk.apply(Command::Undo).reversed.unwrap(), "your yes");
}

#[test]
fn a_long_question_is_named_by_its_first_clause() {
    let mut desk = desk(None);
    let mut name_of = |question: &str| {
        desk.apply(Command::Find(TopicPlan::new(question, Aim::Passages)));
        desk.workspace.topic_at(&desk.seat).unwrap().name
    };
    assert_eq!(
        name_of("Can a party end it without cause, and on how much notice?"),
        "Can a party end it without cause"
    );
    assert_eq!(name_of("fever, cough, and a rash on the arms or on the legs"), "fever cough and a rash on the arms");
}
