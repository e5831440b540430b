//! Triage: `rank` filtered, rolled up and joint, and `simulate`.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::corpus::{below, by_word, rng, scores_file};
use crate::support::*;

fn with_documents(documents: &[Value]) -> Dir {
    let dir = Dir::new();
    dir.write("s.json", scores_file(json!([{"name": "m"}]), documents));
    dir
}

/// A document whose relevant words are those in capitals.
fn document(id: &str, text: &str, meta: Value) -> Value {
    let scores: Vec<f64> = text.split(' ').map(|word| if word == word.to_uppercase() { 0.9 } else { 0.1 }).collect();
    json!({"id": id, "text": text, "meta": meta, "sets": {"m": by_word(text, &scores)}})
}

fn with_patients() -> Dir {
    with_documents(&[
        document("a", "WALKS and RUNS and HOPS", json!({"patient": "P1", "kind": "intake", "year": 2020})),
        document("b", "SITS then STANDS", json!({"patient": "P2", "kind": "intake", "year": 2021})),
        document("c", "LIMPS FAR then RESTS", json!({"patient": "P2", "kind": "discharge", "year": 2021})),
        document("d", "sleeps well at night too", json!({"patient": "P1", "kind": "discharge", "year": 2021})),
        document("e", "CLIMBS stairs or not", json!({"kind": "intake"})),
    ])
}

#[test]
fn where_keeps_the_documents_that_match_every_filter() {
    let dir = with_patients();
    let ids = |options: &str| column(&dir.json(&format!("rank s.json {options}")), "id");
    assert_eq!(ids(""), ["a", "c", "b", "e", "d"]);
    assert_eq!(ids("--where kind=intake"), ["a", "b", "e"]);
    assert_eq!(ids("--where kind=intake --where year=2021"), ["b"]);
    assert_eq!(ids("--where patient=P"), [""; 0]);
    assert_rows(&dir.json("rank s.json --where kind=discharge --top 1"), json!([{"rank": 1, "id": "c"}]));
    dir.run("rank s.json --where kind=discharge -o kept.json");
    assert_eq!(column(&dir.read_json("kept.json")["documents"], "id"), ["c", "d"]);
    dir.refuses("rank s.json --where ward=3", &["\"ward\""]);
    dir.refuses("rank s.json --where intake", &["KEY=VALUE"]);
}

#[test]
fn group_by_scores_a_patients_documents_as_one() {
    let dir = with_patients();
    let check =
        |options: &str, rows| assert_rows(&dir.json(&format!("rank s.json --group-by patient {options}")), rows);
    let by_segments = json!([
        {"rank": 1, "group": "P2", "score": 4, "documents": 2, "top_document": "c"},
        {"rank": 2, "group": "P1", "score": 3, "documents": 2, "top_document": "a"},
        {"rank": 3, "group": "", "score": 1, "documents": 1, "top_document": "e"},
    ]);
    check("", by_segments);
    check("--model-scorer density", json!([{"score": 5.0 / 7.0}, {"score": 0.3}, {"score": 0.25}]));
    check("--where kind=intake --top 1", json!([{"group": "P1", "score": 3, "documents": 1}]));
    dir.run("rank s.json --group-by patient --top 1 -o top.json");
    assert_eq!(column(&dir.read_json("top.json")["documents"], "id"), ["c", "b"]);
    dir.refuses("rank s.json --group-by ward", &["\"ward\""]);
    dir.refuses("rank s.json --group-by patient --joint", &["--joint"]);
}

#[test]
fn where_and_group_by_agree_on_letter_case() {
    let dir = with_documents(&[
        document("a", "WALKS", json!({"patient": "p1"})),
        document("b", "SITS", json!({"patient": "P1"})),
    ]);
    assert_eq!(column(&dir.json("rank s.json --where patient=P1"), "id"), ["a", "b"]);
    assert_rows(&dir.json("rank s.json --group-by patient"), json!([{"group": "P1", "documents": 2}]));
}

#[cfg(unix)]
#[test]
fn a_named_pipe_is_never_read_twice() {
    let dir = with_patients();
    assert!(std::process::Command::new("mkfifo").arg(dir.path("pipe")).status().unwrap().success());
    // Nothing writes to the pipe, so even opening it would never end.
    for inputs in ["pipe", "s.json --gold pipe", "s.json --transitions pipe"] {
        dir.refuses(&format!("rank {inputs} -o top.json"), &["twice", "pipe must be a file"]);
    }
}

#[test]
fn joint_ranking_demotes_a_copy_but_not_a_term_in_a_new_sentence() {
    let copied = "she WALKS to the shop and later CLIMBS the stairs";
    let dir = with_documents(&[
        document("a", copied, json!({})),
        document("b", copied, json!({})),
        document("c", "he never WALKS on ice", json!({})),
    ]);
    assert_eq!(column(&dir.json("rank s.json"), "id"), ["a", "b", "c"]);
    let rows = [(1, "a", 1), (2, "c", 1), (3, "b", 0)];
    let rows = rows.map(|(rank, id, novelty)| json!({"rank": rank, "id": id, "novelty": novelty}));
    assert_rows(&dir.json("rank s.json --joint"), json!(rows));
}

#[test]
fn joint_ranking_never_has_both_of_two_near_copies_in_its_top_20() {
    let (mut rng, mut documents) = (rng("copies"), Vec::new());
    for at in 0..100 {
        let mut word = |place: usize| {
            let is_relevant = place % 12 < 4 && place / 12 <= at % 10;
            format!("{}{}", if is_relevant { "W" } else { "w" }, below(&mut rng, 2000))
        };
        let mut words: Vec<String> = (0..120).map(&mut word).collect();
        documents.push(document(&format!("note-{at}"), &words.join(" "), json!({"original": at})));
        // The fifth that ranks highest is copied, with a new header and a tenth of its words edited.
        if at % 10 >= 8 {
            (0..12).for_each(|tenth| words[10 * tenth + below(&mut rng, 10)] += "0");
            let text = format!("seen again today {}", words.join(" "));
            documents.push(document(&format!("copy-{at}"), &text, json!({"original": at})));
        }
    }
    let dir = with_documents(&documents);
    let originals = |options: &str| {
        let top = dir.json(&format!("rank s.json --top 20 {options}"));
        column(&top, "original").iter().map(Value::to_string).collect::<BTreeSet<_>>().len()
    };
    assert_eq!((originals(""), originals("--joint")), (10, 20));
}

#[test]
fn simulate_reads_down_each_labels_ranking() {
    // Both labels rank the notes in order. Gait's 20 come first, and the last of Pain's 10 comes last of all.
    let note = |at: u8| {
        let labels = [("Gait", at < 20), ("Pain", !(9..99).contains(&at))];
        let spans: Value = labels.iter().filter(|label| label.1).map(|label| json!([0, 4, label.0])).collect();
        let scores = json!({"scores": [f64::from(100 - at) / 100.0]});
        let annotation = json!({"starts": [0], "ends": [4], "labels": {"Gait": scores, "Pain": scores}});
        json!({"id": at, "text": format!("{at:04}"), "gold": {"spans": spans}, "sets": {"m": annotation}})
    };
    let dir = Dir::new();
    let labels = ["Gait", "Pain", "Sleep"].map(|name| json!({"name": name}));
    let sets = json!([{"name": "m", "mode": "multilabel", "labels": labels}]);
    dir.write("s.json", scores_file(sets, &(0..100).rev().map(note).collect::<Vec<_>>()));
    // Recall under 95% takes two Gait notes among the unread, and 18 · 17 / (80 · 79) is the first chance
    // below 0.05. It takes one Pain note, and there the first is 4 / 91.
    let expected = json!([
        {
            "label": "Gait", "documents": 100, "relevant": 20, "read_to_target": 0.19,
            "read_at_random": 19.0 * 1.01 / 21.0, "read_at_stop": 0.82, "recall_at_stop": 1,
        },
        {"label": "Pain", "relevant": 10, "read_to_target": 1, "read_at_stop": 0.96, "recall_at_stop": 0.9},
    ]);
    assert_rows(&dir.json("simulate s.json --model-scorer sum"), expected);
    dir.refuses("simulate s.json --labels Sleep", &["no document is relevant"]);
    with_patients().refuses("simulate s.json", &["--gold"]);
}
