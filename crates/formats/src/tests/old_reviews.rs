//! What the first release's page stored of a review of five files, each of which now reads differently.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::*;
use crate::input::source::{gather, plan};
use hare_core::corpus::rereading::keep_marked_texts;
use hare_core::ids::Digest;
use hare_core::scores::collection::Collection;
use hare_documents::input::need::Need;
use hare_documents::preparing::{Order, fulfil, with_stored};

const PILE: [&str; 5] = ["letter.docx", "report.pdf", "scopus.csv", "search.ris", "wards.xlsx"];
const MARKED: [&str; 5] = [
    "He missed his evening dose.",
    "No dose of advice prevented falls.",
    "Her area is 1.7 m2, which sets the weekly dose.",
    "The count was 4 x 109 cells, so the dose was halved.",
    "<p>A low dose helped (p &lt; 0.05).</p>",
];

fn fixture(path: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/v2/marked-files").join(path))
        .unwrap()
}

fn pile() -> Vec<File> {
    PILE.map(|name| File::in_memory(name, fixture(&format!("pile/{name}")))).into()
}

fn project() -> Vec<File> {
    vec![File::in_memory("project.hare", fixture("project.hare"))]
}

/// As the page adds one folder after another.
fn open(openings: Vec<Vec<File>>) -> Vec<Document> {
    let reading = ReadOptions::default();
    let mut collection = Collection::default().renaming_namesakes();
    for files in openings {
        let folder = (files.len() > 1).then_some("pile");
        gather(plan(files, folder, &reading).unwrap(), &reading, &mut collection).for_each(Result::unwrap);
    }
    collection.finish().documents.into_iter().map(|scored| scored.document).collect()
}

/// The words under each mark that finds its text.
fn marked_words(mut documents: Vec<Document>) -> Vec<String> {
    let marks: serde_json::Value = serde_json::from_slice(&fixture("marks.json")).unwrap();
    let judgings = marks["events"].as_array().unwrap().iter().filter_map(|event| event["act"].get("judge"));
    let judgings: Vec<(Digest, _)> = judgings
        .map(|judging| (judging["text"].as_str().unwrap().parse().unwrap(), &judging["extent"]["passage"]))
        .collect();
    keep_marked_texts(&mut documents, &judgings.iter().map(|&(text, _)| text).collect::<HashSet<_>>());
    let words = |(text, passage): (Digest, &serde_json::Value)| {
        let document = documents.iter().find(|document| Digest::of(&document.text) == text)?;
        let [start, end] = [0, 1].map(|side| passage[side].as_u64().unwrap() as u32);
        Some(TextIndex::new(&document.text).slice(CharRange::new(start, end)).to_owned())
    };
    judgings.into_iter().filter_map(words).collect()
}

#[test]
fn a_project_keeps_its_texts_and_adding_its_files_again_adds_only_the_sheet_that_it_lacked() {
    assert_eq!(marked_words(open(vec![project()])), MARKED);
    for openings in [vec![project(), pile()], vec![pile(), project()]] {
        let documents = open(openings);
        let ids: Vec<&str> = documents.iter().map(|document| document.id.as_str()).collect();
        assert_eq!(ids, ["letter.docx", "report.pdf", "scopus-1", "scopus-2", "search-1", "search-2", "e1", "w1"]);
        assert_eq!(marked_words(documents), MARKED);
    }
}

#[test]
fn the_texts_that_a_browser_stored_stand_in_for_their_files() {
    let stored: HashMap<Digest, String> = serde_json::from_slice(&fixture("browser-texts.json")).unwrap();
    let mut files = pile();
    for file in &mut files {
        let Some(need) = Need::of(file, &ReadOptions::default().for_documents()) else { continue };
        let bytes = fixture(&format!("pile/{}", file.name));
        let text = serde_json::from_str(&stored[&need.key_for(&bytes)]).unwrap();
        let order = Order { need: need.clone(), name: file.name.clone(), path: file.path.clone() };
        file.take_prepared(need, with_stored(fulfil(&order, &bytes, &mut Default::default()), text));
    }
    let documents = open(vec![files]);
    assert_eq!(documents.last().unwrap().text, "She slept well.");
    assert_eq!(marked_words(documents), MARKED);
}

#[test]
fn marks_alone_find_their_words() {
    let documents = open(vec![pile()]);
    let texts: Vec<&str> = documents.iter().map(|document| document.text.as_str()).skip(2).collect();
    assert_eq!(texts[..2], ["Canes on wet floors\n\nNo dose of advice prevented falls.", "Sleep after surgery"]);
    assert_eq!(texts[2], "Sprays on Alnus stands\n\nA low dose helped (p < 0.05).");
    assert_eq!(marked_words(documents), MARKED);
}
