//! A list of terms as a model, as queries, and in a page.

use serde_json::json;

use crate::support::{Dir, assert_holds};

#[test]
fn a_list_is_a_model_with_typed_entities() {
    let dir = Dir::with_notes();
    dir.write("terms.csv", "Term;Label\r\nWALKING;Mobility\r\nwalked 50 ft;Mobility\r\nrests;Rest\r\nrest;Rest\r\n");
    dir.run("predict terms.csv test.jsonl -o scores.json");
    let report = dir.json("eval scores.json");
    assert_eq!(
        (&report["set"], &report["f2"], &report["entities"]["precision"]),
        (&json!("terms"), &json!(1.0), &json!(1.0))
    );
    // The list has no Distance.
    assert!(report["entities"]["recall"].as_f64().unwrap() < 1.0);
    assert_eq!(dir.json("eval scores.json --labels Rest")["entities"]["f1"], 1.0);
}

#[test]
fn a_list_without_labels_answers_to_any_gold_and_keeps_neighbours_apart() {
    let dir = Dir::new();
    dir.write("terms.txt", "fever\ncough\n");
    dir.write(
        "notes.jsonl",
        json!({"id": "a", "text": "Fever cough", "label": [[0, 5, "A"], [6, 11, "B"]]}).to_string(),
    );
    dir.run("predict terms.txt notes.jsonl -o scores.json");
    assert_eq!(dir.json("eval scores.json")["entities"]["f1"], 1.0);
    dir.run("convert scores.json --to jsonl -o found.jsonl");
    assert_eq!(dir.read_jsonl("found.jsonl")[0]["label"], json!([[0, 5, "relevant"], [6, 11, "relevant"]]));
    dir.refuses("predict terms.txt notes.jsonl -o terms.txt", &["input"]);
    dir.refuses("predict notes.jsonl terms.txt", &["not a model"]);
}

#[test]
fn a_list_gives_find_its_queries() {
    let dir = Dir::with_notes();
    dir.write("list.txt", "rests\nwalked 50 ft\n");
    dir.run("find test.jsonl --terms list.txt -o listed.json");
    let typed = dir
        .command("find test.jsonl --name list -o typed.json --query \"rests\" --query")
        .arg("\"walked 50 ft\"")
        .output();
    assert!(typed.unwrap().status.success());
    dir.assert_same("listed.json", "typed.json");
    dir.write("long.txt", (0..201).map(|number| format!("term{number}\n")).collect::<String>());
    dir.refuses("find test.jsonl --terms long.txt", &["long.txt", "201 terms"]);
}

#[test]
fn a_site_loses_its_model_when_exported_without_one() {
    let dir = Dir::new();
    dir.write("a&b.txt", "fever\n");
    dir.run("export --model a&b.txt --site site");
    assert_holds(&dir.read("site/index.html"), "content=\"a&amp;b\"");
    assert!(dir.path("site/hare-model.gz").exists());
    dir.run("export --site site");
    assert!(!dir.path("site/hare-model.gz").exists());
}

#[test]
fn a_list_that_matches_nothing_says_so() {
    let dir = Dir::with_notes();
    dir.write("none.txt", "zebra\n");
    dir.write("some.txt", "zebra\nwalking\n");
    assert_holds(&dir.run("predict none.txt test.jsonl").stderr, "warning: no term of the list is in the documents");
    assert!(!dir.run("predict some.txt test.jsonl").stderr.contains("no term"));
}
