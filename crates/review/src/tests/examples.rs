//! Known examples teach and count as read, and are no evidence for stopping.

use super::desk::{Desk, notes, record};
use super::*;
use crate::advice::Promise;
use crate::workspace::{Command, Examples};

const TEXTS: [&str; 5] = [
    "The rent is due on the first day of each month.\n\nEither party may end this lease on thirty days of written notice.",
    "Leaves fall in the autumn season.",
    "A fall on wet stairs.",
    "The tenant may end the lease by notice.",
    "The garden is shared.",
];

fn papers() -> Vec<Document> {
    let paper = |id: &str, title: &str, year: &str, doi: &str| {
        record(id, &format!("{title}\n\nAbout {id}."), &[("title", title), ("year", year), ("doi", doi)])
    };
    vec![
        paper("p0", "Falls in the élderly", "2019", "10.1000/AB(1)"),
        paper("p1", "Canes: a trial", "2020", "10.1000/supplement"),
        paper("p2", "Frames at home", "2020", "10.1000/supplement"),
        paper("p3", "Letter", "2001", ""),
        paper("p4", "Letter", "2015", ""),
    ]
}

fn decided(values: &[&str]) -> Desk {
    let mut documents = notes(0..values.len());
    for (document, &value) in documents.iter_mut().zip(values) {
        document.meta.insert("Screened".to_owned(), value.into());
    }
    Desk::new(documents, Unit::Document, "Ann")
}

fn column() -> Command {
    Command::AddExamples(Examples::Decisions("screened".to_owned()))
}

fn pasted(text: &str, relevant: bool) -> Examples {
    Examples::Passages { text: text.to_owned(), relevant }
}

fn refusal(desk: &mut Desk, command: Command) -> String {
    desk.workspace.apply(&mut desk.seat, desk.clock, command).unwrap_err().to_string()
}

fn read_and_found(desk: &mut Desk) -> [usize; 2] {
    let advice = desk.advice();
    [advice.read, advice.found]
}

fn head(desk: &mut Desk) -> usize {
    desk.view().head.unwrap().document
}

#[test]
fn a_topic_starts_from_a_passage_that_is_not_in_the_pile() {
    let mut desk = Desk::new(numbered(&TEXTS[1..]), Unit::Passage, "");
    desk.apply(Command::FindLike { examples: pasted("A landlord can end a lease.", true), unit: None });
    assert_eq!((head(&mut desk), read_and_found(&mut desk)), (2, [0, 0]));
}

#[test]
fn a_pasted_passage_is_a_verdict_only_on_a_unit_that_it_surely_is() {
    let read = |text: &str, relevant| {
        let mut desk = Desk::new(numbered(&TEXTS), Unit::Passage, "");
        desk.apply(Command::AddExamples(pasted(text, relevant)));
        read_and_found(&mut desk)
    };
    assert_eq!(read("a fall on\r\nwet stairs\r\n\r\nThe garden is shared", true), [2, 2]);
    assert_eq!(read("may end this lease on thirty days of written", true), [1, 1]);
    assert_eq!(read("may end this lease on thirty days of written", false), [0, 0]);
    assert_eq!(read("wet stairs", true), [0, 0]);
    assert_eq!(read("The garden is shared.", false), [1, 0]);
}

#[test]
fn what_a_topic_is_not_sinks_until_it_is_withdrawn() {
    for (contrast, first) in [("autumn leaves", 2), ("wet stairs", 1)] {
        let mut desk = Desk::new(numbered(&TEXTS), Unit::Document, "");
        let before = head(&mut desk);
        desk.apply(Command::AddExamples(Examples::Contrast(contrast.to_owned())));
        assert_eq!(head(&mut desk), first);
        let batch = desk.workspace.overview(&desk.seat).examples.remove(0);
        assert_eq!(batch.summary, format!("Not “{contrast}”"));
        desk.apply(Command::WithdrawExamples(batch.action));
        assert_eq!(head(&mut desk), before);
    }
}

#[test]
fn papers_are_chosen_by_title_or_doi_and_the_rest_are_named() {
    let chosen = |list: &str| {
        let mut desk = Desk::new(papers(), Unit::Passage, "");
        let examples = Examples::Papers { list: list.to_owned(), relevant: true };
        let told = desk.workspace.apply(&mut desk.seat, desk.clock, Command::AddExamples(examples)).ok()?.taught;
        let is_found = |(at, decision): (usize, String)| (decision == "included").then_some(at);
        Some((desk.decisions().into_iter().enumerate().filter_map(is_found).collect::<Vec<_>>(), told))
    };
    for name in
        ["FALLS in the elderly.", "https://doi.org/10.1000/ab(1)", "Roe J. Falls in the elderly. Age. 2019;10.", "p0"]
    {
        assert_eq!(chosen(name).unwrap().0, [0], "{name}");
    }
    for name in ["Falls in the elderly: a second trial", "Roe J. Falls in the elderly. 2019. doi:10.9/other", "Letter"]
    {
        assert_eq!(chosen(name), None, "{name}");
    }
    let (found, told) =
        chosen("Poe. Frames at home. 2020 (doi:10.1000/supplement).\n10.1000/supplement\nGait").unwrap();
    assert_eq!(found, [2]);
    assert_eq!(
        told,
        [
            "Now counted as read: 1 document: 1 relevant, 0 not.",
            "The topic is now read a document at a time.",
            "Not found among these documents: “Gait”.",
            "Several records fit, so none was chosen: “10.1000/supplement”.",
        ]
    );
}

#[test]
fn a_column_of_decisions_is_read_in_any_spelling_or_refused_whole() {
    let mut desk = decided(&["YES", " no", "1", "0", "Include", "EXCLUDE", "", "Maybe"]);
    let told = desk.apply(column()).taught;
    assert_eq!(told[1], "Left unread, 1 document with no decision: “Maybe”.");
    assert_eq!(read_and_found(&mut desk), [6, 3]);
    assert_eq!(desk.apply(column()).events, []);

    let mut desk = decided(&["1", "2"]);
    assert!(refusal(&mut desk, column()).starts_with("The column “Screened” has “2” for “n1”."));
    let other = Command::AddExamples(Examples::Decisions("state".to_owned()));
    assert_eq!(refusal(&mut desk, other), "The documents have no column “state”. They have: “Screened”.");
    assert_eq!(read_and_found(&mut desk), [0, 0]);
}

#[test]
fn examples_never_replace_a_verdict_and_are_undone_together() {
    let mut desk = decided(&["no", "no", "yes"]);
    desk.at(0).judge(true);
    desk.apply(column());
    assert_eq!(desk.decisions(), ["included", "excluded", "included"]);
    desk.apply(Command::Undo);
    assert_eq!(read_and_found(&mut desk), [1, 1]);
    desk.apply(Command::Redo);
    assert_eq!(read_and_found(&mut desk), [3, 2]);
    desk.at(1).judge(true);
    desk.apply(column());
    assert_eq!(read_and_found(&mut desk), [3, 3]);
}

#[test]
fn a_long_run_of_known_noes_is_no_evidence_and_the_report_tells_of_it() {
    let mut desk = decided(&[vec!["yes"; 20], vec!["no"; 370], vec![""; 10]].concat());
    desk.apply(column());
    let advice = desk.advice();
    assert_eq!((advice.promise, advice.at_most_missed, advice.hint), (Promise::KeepReading, None, false));
    let prose = desk.report().sections().into_iter().flat_map(|section| section.paragraphs).collect::<String>();
    assert!(prose.contains("0 texts, and 390 documents decided before the review"), "{prose}");
}

#[test]
fn examples_merge_and_are_no_part_of_agreement() {
    let mut ann = decided(&["yes", "no", "no", ""]);
    let mut bo = ann.handed_to("Bo");
    bo.apply(Command::AddExamples(Examples::Contrast("rest".to_owned())));
    for desk in [&mut ann, &mut bo] {
        desk.apply(column());
        desk.at(3).judge(true);
    }
    ann.merge(&bo);
    assert_eq!(ann.workspace.topic_at(&ann.seat).unwrap().examples.len(), 1);
    let report = ann.report();
    assert_eq!((report.known_verdicts, report.agreement[0].documents), (3, 1));
}
