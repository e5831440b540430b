//! Reviews of one text for different labels become one document, through every format that holds partial gold.

use super::*;
use crate::input::source::{gather, plan};
use crate::records::jsonl::{self, Layout};
use crate::records::label_studio;
use crate::standoff::brat;
use hare_core::corpus::gold::{Gold, Span};
use hare_core::scores::collection::Collection;
use hare_core::scores::stored::{CLOSING_LINE, document_line, header_line};

fn review(label: &str, span: (u32, u32), reviewed: Option<(u32, u32)>) -> Document {
    let spans = vec![Span::new(span.into(), label)];
    let gold = Gold::reviewed_for(&[label.to_owned()], spans, reviewed.map(|range| vec![range.into()]));
    Document { gold: Some(gold), ..Document::new("n", "Walks far. Hip hurts.") }
}

fn gait() -> Document {
    review("Gait", (0, 5), Some((0, 10)))
}

fn pain() -> Document {
    review("Pain", (15, 20), None)
}

const BOTH: &str = "n: Walks=Gait, hurts=Pain, Walks far.=_Reviewed-Gait, Walks far. Hip hurts.=_Reviewed-Pain";

fn lines(documents: &[Document]) -> String {
    documents.iter().map(|document| jsonl::line(document, Layout::Hare, &Notices::default())).collect()
}

fn stored(document: &Document) -> String {
    header_line(&[]) + &document_line(&document.clone().into(), &[], true) + CLOSING_LINE
}

/// The document as the files of each format.
fn exports(document: &Document) -> [Vec<File>; 4] {
    let notices = Notices::default();
    let file = |name: &str, content: String| File::in_memory(name, content.into_bytes());
    let standoff = brat::Writer::default().files(document, &notices);
    [
        vec![file("a.jsonl", lines(std::slice::from_ref(document)))],
        vec![file("a.json", format!("[{}]", label_studio::task(document, None, &notices)))],
        standoff.into_iter().map(|(name, content)| file(&name, content)).collect(),
        vec![file("s.json", stored(document))],
    ]
}

fn gathered(batches: &[&Vec<File>], reading: &ReadOptions) -> Vec<String> {
    let sources = batches.iter().flat_map(|&files| plan(files.clone(), None, reading).unwrap()).collect();
    let mut collection = Collection::default();
    gather(sources, reading, &mut collection).collect::<Result<(), _>>().unwrap();
    collection.finish().documents.iter().map(|scored| summary(&scored.document)).collect()
}

#[test]
fn records_of_one_file_join_in_the_place_of_the_first() {
    let file = lines(&[Document::new("a", "x"), gait(), Document::new("b", "y"), pain()]);
    assert_eq!(check(&[("a.jsonl", &file)], &["a unlabelled", BOTH, "b unlabelled"]), "");
}

#[test]
fn files_of_any_formats_join_and_the_result_is_kept() {
    let reading = ReadOptions::default();
    for first in &exports(&gait()) {
        for second in &exports(&pain()) {
            assert_eq!(gathered(&[first, second], &reading), [BOTH]);
        }
    }
    for files in &exports(&first_document("a.jsonl", &lines(&[gait(), pain()]))) {
        assert_eq!(gathered(&[files], &reading), [BOTH]);
    }
    assert_eq!(reading.notices.take(), [""; 0]);
}

#[test]
fn a_record_knows_each_file_that_held_it_however_often_that_is_added() {
    let search = |path: &str, ids: &[&str]| {
        let records: Vec<_> = ids.iter().map(|&id| Document::new(id, format!("Trial {id}."))).collect();
        let mut file = File::in_memory("s.jsonl", lines(&records).into_bytes());
        (file.path, file.checksum) = (path.to_owned(), Some(hare_core::ids::Id::derived_from(path)));
        vec![file]
    };
    let (first, second) = (search("s.jsonl", &["1", "2"]), search("s.jsonl #2", &["2", "3"]));
    let reading = ReadOptions { names_files: true, ..ReadOptions::default() };
    let mut collection = Collection::default();
    for files in [&first, &second, &first, &second] {
        let sources = plan(files.clone(), None, &reading).unwrap();
        gather(sources, &reading, &mut collection).collect::<Result<(), _>>().unwrap();
    }
    let files: Vec<_> = collection.documents().map(Document::listed_files).collect();
    assert_eq!(files, [vec!["s.jsonl"], vec!["s.jsonl", "s.jsonl #2"], vec!["s.jsonl #2"]]);
}

#[test]
fn the_scores_file_has_ranges_by_label_only_where_they_differ() {
    assert_holds(&stored(&gait()), r#""gold":{"spans":[[0,5,"Gait"]],"reviewed":[[0,10]],"covered":["Gait"]}"#);
    let both = first_document("a.jsonl", &lines(&[gait(), pain()]));
    assert_holds(&stored(&both), r#""reviewed":[],"reviewed_for":{"Gait":[[0,10]],"Pain":null}"#);
    assert_eq!(first_document("s.json", &stored(&both).replace(r#""reviewed":[],"#, "")), both);
}

#[test]
fn what_cannot_join_is_refused_or_reported() {
    let other_gait = review("Gait", (6, 9), None);
    refused(
        &[("a.jsonl", lines(&[gait(), other_gait.clone()]))],
        "line 2: duplicate id: two documents are named \"n\", and their gold",
    );
    let other_text = Document { text: "Walks far. Leg hurts.".into(), ..pain() };
    refused(&[("a.jsonl", lines(&[gait(), other_text]))], "line 2: duplicate id");
    let reading = ReadOptions::default();
    assert_eq!(gathered(&[&exports(&gait())[0], &exports(&other_gait)[0]], &reading), [summary(&other_gait)]);
    assert_holds(&reading.notices.take().join("\n"), "replaced by a later file's: 1");
}
