//! A topic from a few words: `find`, and `simulate --query`.

use serde_json::{Value, json};

use crate::support::*;

/// Each text, and its label if it has one.
const ABSTRACTS: [(&str, Option<&str>); 10] = [
    ("Blood pressure is stable.", None),
    ("Knee pain at night.", Some("Pain")),
    ("Appetite is good.", None),
    ("She tripped on a rug.", Some("Falls")),
    ("Denies falls, and reports a good appetite.", None),
    ("Two falls; tripped twice.", Some("Falls")),
    ("The dose was lowered.", None),
    ("Sleeps well.", None),
    ("Pulse is regular.", None),
    ("Skin is intact.", None),
];

fn write_records(dir: &Dir, name: &str, records: impl IntoIterator<Item = Value>) {
    dir.write(name, records.into_iter().map(|record| format!("{record}\n")).collect::<String>());
}

fn abstracts() -> impl Iterator<Item = Value> {
    ABSTRACTS.iter().enumerate().map(|(id, (text, label))| {
        let spans: Vec<Value> = label.iter().map(|label| json!([0, text.len(), label])).collect();
        json!({"id": id.to_string(), "text": text, "label": spans})
    })
}

fn with_abstracts() -> Dir {
    let dir = Dir::new();
    write_records(&dir, "pile.jsonl", abstracts());
    dir
}

fn with_two_notes() -> Dir {
    let dir = Dir::new();
    let notes = [
        json!({"id": "blank", "text": " ", "label": []}),
        json!({"id": "a", "text": "Eats well.\n\nSleeps well.", "label": []}),
        json!({"id": "b", "text": "Née Roy.\n\nTwo falls at home.\n\nNo pain.", "label": [[14, 19, "Falls"]]}),
    ];
    write_records(&dir, "notes.jsonl", notes);
    dir
}

#[test]
fn find_writes_a_set_that_ranks_the_matches_first() {
    let dir = with_abstracts();
    let printed = dir.run("find pile.jsonl --query FALLING -o s.json");
    assert_holds(&printed.stderr, "2 of 10 documents");
    assert_holds(&printed.stderr, "5: Two falls; tripped twice.");
    assert_eq!(column(&dir.json("rank s.json --top 2"), "id"), ["5", "4"]);
    assert_eq!(dir.run("find pile.jsonl --query FALLING").stdout, dir.read("s.json"));

    let printed = dir.run("find pile.jsonl --query rug --query zebra --name mine -o s.json");
    assert_holds(&printed.stderr, "warning: no document matches \"zebra\"");
    assert_eq!(column(&dir.json("rank s.json --set mine --top 1"), "id"), ["3"]);
}

#[test]
fn find_counts_what_a_boolean_query_matches() {
    let dir = with_abstracts();
    let output = dir.command("find pile.jsonl -o s.json --query").arg("trip* OR falls NOT denies").output().unwrap();
    assert_holds(
        &String::from_utf8_lossy(&output.stderr),
        "2 of 10 documents.\n  Read as: trip* OR (falls AND NOT denies)",
    );
    assert_eq!(column(&dir.json("rank s.json --top 2"), "id"), ["5", "3"]);
}

#[test]
fn find_learns_from_known_examples() {
    let dir = Dir::new();
    let rows = "a,Falls on stairs,Yes\nb,Sleep in hospital,no\nc,Sleep at home,\nd,Stairs at home,\ne,Diet,\n";
    dir.write("pile.csv", format!("id,text,screened\n{rows}"));
    dir.write("known.txt", "\u{feff}sleep in hospital.\r\nGait speed\r\n");
    let best = |options: &str| {
        let told = dir.run(&format!("find pile.csv {options} -o s.json")).stderr;
        (told, column(&dir.json("rank s.json --top 2"), "id"))
    };
    let (told, ids) = best("--decisions screened");
    assert_holds(&told, "2 documents: 1 relevant, 1 not");
    assert_eq!(ids, ["a", "d"]);
    let (told, ids) = best("--papers known.txt");
    assert_holds(&told, "Not found among these documents: “Gait speed”");
    assert_eq!(ids, ["b", "c"]);
    assert_eq!(best("--like diet").1[0], "e");
    assert_eq!(best("--query home --unlike sleep").1[0], "d");
    assert_eq!(best("--query home --unlike stairs").1[0], "c");
    dir.refuses("find pile.csv --decisions state", &["no column “state”", "“screened”"]);
    dir.refuses("find pile.csv --papers known.txt -o known.txt", &["input"]);
}

#[test]
fn find_marks_passages_in_longer_documents() {
    let dir = with_two_notes();
    let segments = |options: &str| {
        dir.run(&format!("find notes.jsonl --query falls {options} -o s.json"));
        dir.run("convert s.json --spans predicted --to jsonl -o spans.jsonl");
        dir.read_jsonl("spans.jsonl")[2]["label"].clone()
    };
    assert_eq!(segments(""), json!([[10, 28, "relevant"]]));
    assert_eq!(segments("--unit document"), json!([[0, 38, "relevant"]]));
}

#[test]
fn find_says_what_to_do_when_it_cannot_start() {
    let dir = with_abstracts();
    let refuses = |query: &str, words: &[&str]| {
        let output = dir.command("find pile.jsonl -o s.json --query").arg(query).output().unwrap();
        assert_refused(query, &output, words);
        assert!(!dir.path("s.json").exists());
    };
    refuses(" ", &["empty", "a few words"]);
    refuses("-denies", &["leave out", "add a word"]);
    refuses("zebra okapi", &["no document matches", "\"zebra\" or \"okapi\"", "spelling"]);
    refuses("\"rug tripped\"", &["drop the quotes"]);
    refuses("rug -tripped", &["exclusions"]);
    refuses("rug AND (falls OR", &["OR needs a word after it", "character 16", "(falls ▸OR"]);
    refuses("rug AND falls", &["none meets rug AND falls"]);
    refuses("NOT rug", &["leave out"]);
    write_records(&dir, "blank.jsonl", [json!({"id": "a", "text": " "})]);
    dir.refuses("find blank.jsonl --query falls -o s.json", &["no text"]);
}

#[test]
fn simulate_learns_its_way_from_the_query() {
    let dir = with_abstracts();
    let figures = dir.json("simulate pile.jsonl --query twice --labels Falls --order order.txt");
    let expected = json!([{
        "label": "Falls", "documents": 10, "relevant": 2, "read_at_random": 22.0 / 30.0,
        "read_at_stop": 1.0, "recall_at_stop": 1.0, "read_at_hint": 1.0, "recall_at_hint": 1.0,
    }]);
    assert_rows(&figures, expected);
    assert!(number(&figures[0]["read_to_target"]) <= 0.3, "{figures}");
    let order = dir.read("order.txt");
    let mut ids: Vec<&str> = order.lines().collect();
    assert_eq!(ids[0], "5");
    ids.sort_unstable();
    assert_eq!(ids.concat(), "0123456789");
    assert_rows(&dir.json("simulate pile.jsonl --query zebra"), json!([{"label": "relevant", "relevant": 3}]));
}

#[test]
fn simulate_judges_passages_and_lists_their_documents() {
    let dir = with_two_notes();
    let figures = dir.json("simulate notes.jsonl --query falls --order order.txt");
    assert_rows(&figures, json!([{"label": "Falls", "documents": 5, "relevant": 1, "read_to_target": 0.2}]));
    assert_eq!(dir.read("order.txt"), "b\na\nblank\n");
}

#[test]
fn simulate_needs_gold_for_all_that_it_reads() {
    let dir = with_abstracts();
    write_records(&dir, "bare.jsonl", abstracts().map(|record| json!({"id": record["id"], "text": record["text"]})));
    dir.refuses("simulate bare.jsonl --query falls", &["--gold", "hare find"]);
    assert_rows(&dir.json("simulate bare.jsonl --query falls --gold pile.jsonl"), json!([{"relevant": 3}]));

    write_records(&dir, "some.jsonl", abstracts().take(6));
    let printed = dir.run("simulate bare.jsonl --query falls --gold some.jsonl");
    assert_holds(&printed.stderr, "left out");

    dir.refuses("simulate pile.jsonl --query falls --labels Gait", &["\"Gait\"", "\"Falls\", \"Pain\""]);
    dir.refuses("simulate pile.jsonl --query=", &["empty"]);
    dir.refuses("simulate pile.jsonl --query falls --threshold 0.3", &["--threshold"]);
    dir.refuses("simulate pile.jsonl --order order.txt", &["required"]);
}
