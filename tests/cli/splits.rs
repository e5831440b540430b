//! Copies of a text, and a patient's notes, stay on one side of a split.

use std::collections::BTreeSet;

use crate::corpus::{Note, jsonl, notes};
use crate::support::*;

/// How many different pairs of a fold and a value of `key` there are.
fn pairs(dir: &Dir, key: &str) -> usize {
    let pair =
        |document: &serde_json::Value| format!("{} {}", document["meta"]["fold"], document.pointer(key).unwrap());
    items(&dir.read_json("scores.json")["documents"]).iter().map(pair).collect::<BTreeSet<_>>().len()
}

#[test]
fn a_patient_is_in_one_fold_unasked() {
    let dir = Dir::with_notes();
    let said = dir.run("cv train.jsonl --hidden 4 --epochs 1 -o scores.json").stderr;
    assert_holds(&said, "documents with the same \"patient\". Groups: 8.");
    assert_eq!(pairs(&dir, "/meta/patient"), 8);
    dir.run("cv train.jsonl --hidden 4 --epochs 1 --folds 3 --group-by= -o scores.json");
    assert!(pairs(&dir, "/meta/patient") > 8);
}

#[test]
fn copies_are_in_one_fold_and_on_one_side_of_dev() {
    let dir = Dir::new();
    let copy = |note: Note, number| Note { id: format!("{}-{number}", note.id), patient: String::new(), ..note };
    let copies: Vec<Note> =
        (0..5).flat_map(|number| notes("train", 12).into_iter().map(move |note| copy(note, number))).collect();
    dir.write("copies.jsonl", jsonl(&copies));
    assert_holds(&dir.run("cv copies.jsonl --hidden 4 --epochs 1 --folds 3 -o scores.json").stderr, "copies");
    assert_eq!(pairs(&dir, "/text"), 12);
    assert_eq!(dir.json("train copies.jsonl --hidden 4 --epochs 1 -o model")["dev_documents"], 10);
}

#[test]
fn a_given_dev_loses_the_documents_that_training_has() {
    let dir = Dir::with_notes();
    let mut dev = notes("dev", 10);
    dev.push(Note { id: "copy".to_owned(), ..notes("train", 2).remove(1) });
    for note in &mut dev[1..] {
        note.patient = "Another".to_owned();
    }
    dir.write("dev.jsonl", jsonl(&dev));
    assert_eq!(dir.json("train train.jsonl --dev dev.jsonl --hidden 4 --epochs 1 -o model")["dev_documents"], 9);
}
