//! What the commands make of a review's marks.

use hare_core::ids::Digest;
use serde_json::{Value, json};

use crate::support::*;

/// Model-written. The second shares its words with the third, and none with the query.
const NOTES: [&str; 5] = [
    "She had a fall.",
    "He tripped on a rug.",
    "She tripped on a rug twice.",
    "He sleeps well.",
    "Her pulse is regular.",
];

fn verdict(note: usize, decision: Value) -> Value {
    let text = Digest::of(NOTES[note]).to_string();
    json!({"judge": {"text": text, "extent": "document", "reached": "browsing", "decision": decision}})
}

/// Each event's id is its place in the list, from 1.
fn with_marks(decisions: &[(&str, Value)]) -> Dir {
    let dir = Dir::new();
    let rows: String = NOTES.iter().enumerate().map(|(id, text)| format!("n{id},{text}\n")).collect();
    dir.write("notes.csv", format!("id,text\n{rows}"));
    let topic =
        [json!({"name": "fall"}), json!({"add-query": "fall"}), json!({"read-by": "document"})].map(|act| ("", act));
    let event = |((reviewer, act), id): (&(&str, Value), u64)| json!({"id": format!("{id:x}"), "at": id, "reviewer": reviewer, "topic": "1", "act": act});
    let events: Vec<Value> = decisions.iter().chain(&topic).zip(1..).map(event).collect();
    dir.write("marks.json", json!({"format": "hare-marks", "version": 3, "events": events}).to_string());
    dir
}

fn in_conflict() -> Vec<(&'static str, Value)> {
    let said = |reviewer, note, relevant: bool| (reviewer, verdict(note, json!({"relevant": relevant})));
    vec![said("A", 1, true), said("B", 1, false), said("A", 0, true), said("A", 3, false)]
}

#[test]
fn find_learns_from_a_conflict_as_it_was_settled_and_not_from_the_later_verdict() {
    let first_three = |favoured: &str| {
        let dir = with_marks(&[in_conflict(), vec![("A", verdict(1, json!({"settle": favoured})))]].concat());
        dir.run("find notes.csv --marks marks.json -o found.json");
        column(&dir.json("rank found.json --top 3"), "id")
    };
    assert!(["n0", "n1", "n2"].iter().all(|id| first_three("1").contains(&json!(id))));
    assert!(!first_three("2").contains(&json!("n1")));
}

#[test]
fn the_tables_give_each_reviewers_own_verdicts_and_name_a_lone_file() {
    let dir = with_marks(&in_conflict());
    let table = |name: &str| dir.run(&format!("results notes.csv --marks marks.json --table {name}")).stdout;
    let verdicts = table("verdicts");
    let about_n1: Vec<&str> = verdicts.lines().filter(|row| row.contains("n1,")).collect();
    assert_eq!((verdicts.lines().count(), about_n1.len()), (5, 2), "{verdicts}");
    assert!(!about_n1[0].contains("not relevant") && about_n1[1].contains("not relevant"), "{verdicts}");
    assert_holds(&table("passages"), "n0,notes.csv,");
}

#[test]
fn a_trace_lists_each_unit_once_in_the_order_shown() {
    let dir = Dir::new();
    let text = "Née Roy.\n\nTwo falls at home.";
    dir.write("gold.jsonl", json!({"id": "a", "text": text, "label": [[14, 19, "Falls"]]}).to_string());
    dir.run("simulate gold.jsonl --query falls --unit passage --trace trace.jsonl");
    let units = [json!({"id": "a", "start": 10, "end": 28}), json!({"id": "a", "start": 0, "end": 8})];
    assert_eq!(dir.read_jsonl("trace.jsonl"), units);
}

#[test]
fn reading_for_answers_shows_at_most_so_many_passages_of_each_document() {
    let dir = Dir::new();
    let answered = json!({"id": "a", "text": "Eats well.\n\nTwo falls at home.", "label": [[16, 21, "Falls"]]});
    let without = json!({"id": "b", "text": "Sleeps well.\n\nNo pain.\n\nPulse is even.", "label": []});
    dir.write("gold.jsonl", format!("{answered}\n{without}\n"));
    let figures = dir.json("simulate gold.jsonl --query falls --per-document 2 --trace trace.jsonl");
    assert_rows(&figures, json!([{"documents": 2, "relevant": 1, "found": 1, "passages_read": 3}]));
    assert_eq!(column(&dir.read_jsonl("trace.jsonl").into(), "id"), ["a", "b", "b"]);
}
