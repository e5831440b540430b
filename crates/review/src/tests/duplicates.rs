//! Which records fold, which are only offered, and whom a verdict reaches. The records are model-written.

use proptest::prelude::*;

use super::desk::{Desk, column, record};
use super::*;
use crate::duplicates::PairState::{self, Folded, Offered};
use crate::duplicates::differences::side_by_side;
use crate::event::Event;
use crate::project::OpenedFile;
use crate::report::results::tables::TableName;
use crate::workspace::Command;

const TITLE: &str = "Risk of a fall in Ménière's disease: a cohort";
const SUMMARY: &str = "Most of those who were followed for two years had a fall, and a third had several.";

fn paper(id: &str, changes: &[(&str, &str)]) -> Document {
    let usual =
        [("title", TITLE), ("authors", "Arlen, P.\nBostow, K."), ("year", "2010"), ("volume", "12"), ("SP", "40-8")];
    let mut paper = record(id, "", &[&usual[..], &[("T2", "Journal of Field Notes")], changes].concat());
    let summary = paper.meta.remove("abstract").map_or(SUMMARY.to_owned(), |own| own.as_str().unwrap().to_owned());
    paper.text = format!("{}\n\n{summary}", paper.column("title").unwrap_or_default());
    paper
}

fn states(documents: Vec<Document>) -> Vec<PairState> {
    let mut project = Project::default();
    project.add_documents(documents);
    project.duplicates().pairs.iter().map(|pair| pair.state).collect()
}

#[test]
fn one_paper_folds_however_a_database_spells_it() {
    let spellings: [&[(&str, &str)]; 6] = [
        &[("title", "RISK OF A FALL IN MENIERES DISEASE - A COHORT.")],
        &[("authors", "Arlen P, Bostow K"), ("T2", "J Field Notes"), ("SP", "40")],
        &[("authors", "Peter Arlen and Kim Bostow"), ("year", "2011/01/05")],
        &[("abstract", "")],
        &[("volume", ""), ("SP", ""), ("T2", "")],
        &[("doi", "https://doi.org/10.5555/A.1")],
    ];
    for changes in spellings {
        assert_eq!(states(vec![paper("a", &[("doi", "10.5555/a.1")]), paper("b", changes)]), [Folded], "{changes:?}");
    }
}

#[test]
fn any_contradiction_keeps_a_likely_pair_to_an_offer() {
    let contradictions: [&[(&str, &str)]; 8] = [
        &[("doi", "10.5555/b.2")],
        &[("year", "2013")],
        &[("authors", "Corvey, M.")],
        &[("volume", "13")],
        &[("SP", "97")],
        &[("title", "Risk of a fall in Ménière's disease: a cohort, part 2")],
        &[("abstract", "Roots slowed the loss of soil on every slope that was measured in that wet spring.")],
        &[("T2", "Meeting Abstracts"), ("SP", "")],
    ];
    for changes in contradictions {
        assert_eq!(states(vec![paper("a", &[("doi", "10.5555/a.1")]), paper("b", changes)]), [Offered], "{changes:?}");
    }
}

#[test]
fn what_many_records_share_is_no_evidence() {
    let many = |record: &dyn Fn(usize) -> Document| states((0..40).map(record).collect());
    let own_title = |at: usize| format!("Finding{at} with{at} its{at} own{at} title{at}");
    let with = |at: usize, text: &str, shared: (&str, &str)| {
        record(
            &at.to_string(),
            &format!("{}\n\n{text}", own_title(at)),
            &[("title", &own_title(at)), ("year", "2019"), shared],
        )
    };
    assert_eq!(many(&|at| with(at, "", ("doi", "10.5555/supplement"))), []);
    assert_eq!(
        many(&|at| with(at, "No abstract is available for this item, which is a letter to the editor.", ("", ""))),
        []
    );
    let note = |at: usize| {
        record(&at.to_string(), SUMMARY, &[("Title", "Physical therapy phone note"), ("MRN", &at.to_string())])
    };
    assert_eq!(many(&note), []);
}

#[test]
fn a_record_with_few_fields_does_not_link_two_that_differ() {
    let states =
        states(vec![paper("a", &[("doi", "10.5555/a.1")]), paper("b", &[]), paper("c", &[("doi", "10.5555/b.2")])]);
    assert_eq!(states, [Folded, Offered]);
}

#[test]
fn differences_are_marked_word_by_word() {
    let fields = side_by_side([&paper("a", &[]), &paper("b", &[("title", &TITLE.replace("cohort", "TRIAL"))])]);
    let pieces = fields.iter().flat_map(|field| field.sides.iter().flatten()).filter(|piece| piece.differs);
    assert_eq!(pieces.map(|piece| piece.text.as_str()).collect::<Vec<_>>(), ["cohort", "TRIAL"]);
}

fn twins() -> Vec<Document> {
    ["A1", "B2"]
        .iter()
        .zip(["1", "2"])
        .map(|(patient, id)| record(id, "No fall today.", &[("patient", patient)]))
        .collect()
}

#[test]
fn records_with_one_text_take_their_own_verdicts_and_keep_them_when_rows_are_renumbered() {
    let mut desk = Desk::new(twins(), Unit::Document, "");
    assert_eq!(desk.at(1).judge(true).decisions(), ["not screened", "included"]);
    assert_eq!(desk.at(0).judge(false).decisions(), ["excluded", "included"]);

    let mut sorted = twins();
    sorted.reverse();
    (sorted[0].id, sorted[1].id) = ("1".to_owned(), "2".to_owned());
    let mut reopened = Desk::new(sorted, Unit::Document, "");
    reopened.merge(&desk);
    assert_eq!(reopened.decisions(), ["included", "excluded"]);

    let mut alone = Desk::new(twins()[..1].to_vec(), Unit::Document, "");
    alone.merge(desk.at(1).judge(None));
    assert_eq!(alone.decisions(), ["excluded"]);
}

#[test]
fn a_record_that_two_files_held_is_identified_in_each_and_screened_once() {
    let from = |id: &str, text: &str, files: &[&str]| {
        let mut record = record(id, text, &[("source_file", "export.ris")]);
        record.set_listed_files(files.iter().map(|&file| file.to_owned()).collect());
        record
    };
    let (first, second) = ("export.ris", "export.ris #2");
    let records =
        vec![from("1", "A fall.", &[first]), from("2", "A trip.", &[first, second]), from("3", "A slip.", &[second])];
    let mut desk = Desk::new(records, Unit::Document, "");
    let file =
        |path: &str| OpenedFile { path: path.to_owned(), is_read: true, documents: Some(2), ..Default::default() };
    desk.workspace.set_files(vec![file(first), file(second)]);
    let prisma = desk.at(1).judge(true).report().prisma.unwrap();
    let counts: Vec<usize> = prisma.steps().into_iter().map(|(_, count)| count).collect();
    // Identified, from each file, duplicates, repeats among them, not screened, and screened.
    assert_eq!(counts[..7], [4, 2, 2, 1, 1, 2, 1]);
    assert_eq!(column(&desk.table(TableName::Records), "source_file"), [first, "export.ris; export.ris #2", second]);
}

#[test]
fn a_person_joins_and_parts_any_pair_and_their_own_verdicts_stay() {
    let other = record("c", "A fall from a horse.", &[]);
    let mut desk = Desk::new(vec![paper("a", &[]), paper("b", &[]), other], Unit::Document, "");
    desk.at(1).apply(Command::ToggleCode { code: "animals".to_owned(), with_copies: false });
    assert_eq!(desk.judge(false).decisions(), ["excluded", "excluded", "not screened"]);
    assert_eq!(column(&desk.table(TableName::Records), "codes"), ["animals", "animals", ""]);
    assert_eq!((desk.advice().read, desk.advice().total), (1, 2));

    desk.at(2).judge(true).apply(Command::Pair { documents: [1, 2], is_joined: true });
    assert_eq!(column(&desk.table(TableName::Duplicates), "state"), ["folded"; 2]);
    assert_eq!(desk.decisions()[1..], ["excluded", "included"]);
    let prisma = desk.report().prisma.unwrap();
    assert_eq!(prisma.duplicates_removed + prisma.screened + prisma.not_screened, 3);
    assert_eq!(desk.at(0).judge(false).decisions(), ["excluded"; 3]);

    desk.apply(Command::Undo);
    desk.apply(Command::Pair { documents: [1, 0], is_joined: false });
    assert_eq!(desk.decisions(), ["not screened", "excluded", "included"]);
}

#[test]
fn two_reviewers_on_two_copies_of_a_record_have_one_conflict() {
    let mut first = Desk::new(vec![paper("a", &[]), paper("b", &[])], Unit::Document, "A");
    let mut second = first.handed_to("B");
    first.at(0).judge(true).merge(second.at(1).judge(false));
    let report = first.report();
    assert_eq!((report.conflicts, report.found, report.agreement[0].units.only_first), (1, 0, 1));
}

#[test]
fn a_stored_verdict_stays_on_its_record_and_those_that_it_reached_by_a_doubtful_fold_are_counted() {
    let abstract_of =
        |at: usize| record(&at.to_string(), &format!("Talk {at} on a fall."), &[("doi", "10.5555/supplement")]);
    let documents = [(0..5).map(abstract_of).collect(), twins(), vec![paper("a", &[]), paper("b", &[])]].concat();
    let mut desk = Desk::new(documents.clone(), Unit::Document, "");
    let topic = desk.seat.topic.unwrap();
    let stored = |at: usize| {
        let (extent, reached, decision) = (Extent::Document, Reached::Browsing, Decision::Relevant(false));
        let act =
            Act::Judge(Judging { text: Digest::of(&documents[at].text), record: None, extent, reached, decision });
        Event { id: Id(at as u64 + 1), at: 5, clock: None, reviewer: String::new(), topic, part_of: None, act }
    };
    desk.workspace.restore([1, 5, 7].map(stored).into());
    let decided: Vec<usize> = (0..9).filter(|&at| desk.decisions()[at] == "excluded").collect();
    assert_eq!((decided, desk.workspace.overview(&desk.seat).unfolded), (vec![1, 5, 7, 8], 5));
    desk.at(0).judge(true);
    assert_eq!(desk.workspace.overview(&desk.seat).unfolded, 4);
}

fn any_paper() -> impl Strategy<Value = Vec<(&'static str, &'static str)>> {
    let changes = vec![
        ("year", "2011"),
        ("year", "2015"),
        ("doi", "10.5555/a.1"),
        ("doi", "10.5555/b.2"),
        ("authors", "Corvey, M."),
        ("SP", "97"),
        ("volume", ""),
        ("abstract", ""),
        ("title", "Risk of a fall in Ménière's disease"),
    ];
    prop::collection::vec(prop::sample::select(changes), 0..3)
}

proptest! {
    #![proptest_config(hare_core::corpus::strategies::seeded())]

    #[test]
    fn a_verdict_never_reaches_a_record_that_is_only_offered(
        papers in prop::collection::vec(any_paper(), 2..9),
        rulings in prop::collection::vec((0..9_usize, 0..9_usize, any::<bool>()), 0..3),
        judged in 0..9_usize,
    ) {
        let count = papers.len();
        let documents = papers.iter().enumerate().map(|(at, changes)| paper(&at.to_string(), changes)).collect();
        let mut desk = Desk::new(documents, Unit::Document, "");
        for (first, second, is_joined) in rulings.into_iter().filter(|(a, b, _)| a % count != b % count) {
            desk.apply(Command::Pair { documents: [first % count, second % count], is_joined });
            let originals = &desk.workspace.project().duplicates().originals;
            prop_assert_eq!(originals[first % count] == originals[second % count], is_joined);
        }
        let judged = judged % count;
        let decisions = desk.at(judged).judge(false).decisions();
        let duplicates = desk.workspace.project().duplicates();
        for (document, decision) in decisions.iter().enumerate() {
            let is_folded = duplicates.originals[document] == duplicates.originals[judged];
            prop_assert_eq!(decision == "excluded", is_folded);
        }
        for pair in duplicates.with_state(Offered) {
            prop_assert!([pair.document, pair.original].iter().any(|&own| decisions[own] == "not screened"));
        }
    }
}
