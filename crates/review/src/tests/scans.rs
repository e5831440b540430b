use super::desk::{Desk, column, notes};
use crate::advice::Promise;
use crate::project::OpenedFile;
use crate::report::results::tables::TableName;
use hare_core::corpus::origin::RecognisedPage;
use hare_core::passages::Unit;

#[test]
fn nothing_is_promised_while_pages_are_to_come() {
    let mut desk = Desk::new(notes(0..3), Unit::Document, "");
    let path = "scan.pdf".to_owned();
    let scan = OpenedFile { path, pages_to_come: 4, ..OpenedFile::default() };
    desk.workspace.set_files(vec![scan]);
    desk.read(3);
    let advice = desk.advice();
    assert_eq!((advice.read, advice.pages_to_come), (3, 4));
    assert_eq!((advice.promise, advice.at_most_missed), (Promise::PagesToCome, None));
}

#[test]
fn a_passage_of_a_scan_is_labelled_so_and_cites_its_page_as_a_viewer_does() {
    let mut documents = notes(0..1);
    documents[0].set_page_starts(vec![0]);
    documents[0].set_page_labels(vec!["iv".to_owned()]);
    documents[0].set_recognised_pages(vec![RecognisedPage { page: 1, is_poor: false, boxes: String::new() }]);
    let mut desk = Desk::new(documents, Unit::Passage, "");
    desk.at(0).judge(true);
    let table = desk.table(TableName::Passages);
    assert_eq!([column(&table, "page"), column(&table, "text source")], [["iv"], ["recognised text"]]);
    assert_eq!(desk.report().recognised_documents, 1);
}
