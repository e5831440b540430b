//! Annotation tools' files through `train` and `predict`, and back out as pre-annotations.

use serde_json::{Value, json};

use crate::corpus::{Note, Span, notes};
use crate::support::*;

/// An emoji and a CRLF come first, so that any mistake in units moves every span.
fn awkward(name: &str, count: usize) -> Vec<Note> {
    notes(name, count).iter().map(|note| note.after("🙂 café\r\n")).collect()
}

fn train_and_predict(dir: &Dir, labelled: &str, unlabelled: &str) {
    dir.run(&format!("train {labelled} --mode multiclass --labels Mobility,Rest --dev-fraction 0.25 {SMALL} -o model"));
    dir.run(&format!("predict model {unlabelled} -o scores.json"));
}

fn outer(note: &Note) -> Note {
    Note { spans: note.spans.iter().copied().filter(|span| span.2 != "Distance").collect(), ..note.clone() }
}

/// A note's lines in brat, less their ids.
fn standoff(note: &Note) -> Vec<String> {
    note.spans.iter().map(|&(start, end, label)| format!("{label} {start} {end}\t{}", note.slice(start, end))).collect()
}

#[test]
fn a_brat_folder_comes_back_as_one() {
    let dir = Dir::new();
    let test = awkward("test", 12);
    for note in awkward("train", 60) {
        let lines = (1..).zip(standoff(&note)).map(|(id, line)| format!("T{id}\t{line}\n"));
        dir.write(&format!("labelled/{}/{}.ann", note.patient, note.id), lines.collect::<String>());
        dir.write(&format!("labelled/{}/{}.txt", note.patient, note.id), &note.text);
    }
    test.iter().for_each(|note| dir.write(&format!("new/ward/{}.txt", note.id), &note.text));
    train_and_predict(&dir, "labelled", "new");

    dir.run("convert scores.json --to brat -o out");
    assert_holds(&dir.read("out/annotation.conf"), "[entities]\nMobility\nRest\n");
    for note in &test {
        assert_eq!(dir.read(&format!("out/ward/{}.txt", note.id)), note.text);
        let written = dir.read(&format!("out/ward/{}.ann", note.id));
        let mut found: Vec<&str> = written.lines().map(|line| line.split_once('\t').unwrap().1).collect();
        let mut expected = standoff(&outer(note));
        found.sort();
        expected.sort();
        assert_eq!(found, expected);
    }
    assert_figures(&dir.json("eval scores.json --gold out"), &json!({"f1": 1, "gold_segments": 21}));
}

/// A note's spans as Label Studio's values.
fn regions(note: &Note) -> Vec<Value> {
    let value = |&(start, end, label): &Span| {
        let text = note.slice(start, end);
        json!({"start": start, "end": end, "text": text, "labels": [label]})
    };
    note.spans.iter().map(value).collect()
}

#[test]
fn a_label_studio_export_comes_back_as_predictions() {
    let dir = Dir::new();
    let test = awkward("test", 12);
    let task = |(id, note): (usize, &Note)| json!({"id": id, "data": {"text": note.text, "patient": note.patient}});
    let labelled = |(id, note)| {
        let result = |value| json!({"from_name": "label", "to_name": "text", "type": "labels", "value": value});
        let mut task = task((id, note));
        task["annotations"] = json!([{"id": id, "result": regions(note).into_iter().map(result).collect::<Value>()}]);
        task
    };
    let train = awkward("train", 60);
    dir.write("export.json", (1..).zip(&train).map(labelled).collect::<Value>().to_string());
    dir.write("new.json", (101..).zip(&test).map(task).collect::<Value>().to_string());
    train_and_predict(&dir, "export.json", "new.json");

    dir.run("convert scores.json --to label-studio -o tasks.json");
    let tasks = dir.read_json("tasks.json");
    assert_eq!(items(&tasks).len(), 12);
    for (task, note) in items(&tasks).iter().zip(&test) {
        assert_figures(&task["data"], &json!({"text": note.text, "patient": note.patient}));
        let prediction = &task["predictions"][0];
        assert_eq!(prediction["model_version"], "model");
        let mut found = column(&prediction["result"], "value");
        found.sort_by_key(|value| value["start"].as_u64());
        assert_eq!(found, regions(&outer(note)));
        assert!(column(&prediction["result"], "score").iter().all(|score| (0.1..=1.0).contains(&number(score))));
    }
    dir.write("gold.json", (101..).zip(&test).map(labelled).collect::<Value>().to_string());
    assert_figures(&dir.json("eval tasks.json --gold gold.json --threshold 0.1"), &json!({"f1": 1, "documents": 12}));
}

#[test]
fn doccano_gets_utf16_units_and_one_layout_for_a_file() {
    let dir = Dir::new();
    dir.write("plain/a.txt", "🙂\r\nhip hurts");
    dir.write("plain/a.ann", "T1\tBody 3 6\thip\n");
    dir.write("linked/b.txt", "🙂 hip hurts");
    dir.write("linked/b.ann", "T1\tBody 2 5\thip\nT2\tPain 6 11\thurts\nR1\tin Arg1:T2 Arg2:T1\n");
    dir.run("convert plain --to doccano -o plain.jsonl");
    assert_eq!(dir.read_json("plain.jsonl")["label"], json!([[4, 7, "Body"]]));

    dir.run("convert plain linked --to doccano -o both.jsonl");
    let records = dir.read_jsonl("both.jsonl");
    assert_eq!(records[0]["entities"], json!([{"id": 0, "start_offset": 4, "end_offset": 7, "label": "Body"}]));
    assert_eq!(records[1]["relations"], json!([{"from_id": 1, "to_id": 0, "type": "in"}]));
    dir.run("convert both.jsonl --to jsonl -o again.jsonl");
    dir.run("convert plain linked --to jsonl -o direct.jsonl");
    dir.assert_same("again.jsonl", "direct.jsonl");
}

#[test]
fn each_refusal_names_the_option_that_then_reads_the_file() {
    let dir = Dir::new();
    dir.write("latin.csv", b"id,text\n1,caf\xe9\n");
    dir.write("story.csv", "id,story\n1,café\n");
    dir.write("nested.conll", "café B-Drink B-Place\n");
    dir.write("units.jsonl", r#"{"text": "🙂 café", "label": [[3, 7, "Drink"]]}"#);
    dir.write("numbered.jsonl", r#"{"tokens": ["café"], "ner_tags": [1]}"#);
    dir.write("note.dat", "café");
    for (input, option, value) in [
        ("latin.csv", "--encoding", "windows-1252"),
        ("story.csv", "--text-column", "story"),
        ("nested.conll", "--tag-columns", "2,3"),
        ("units.jsonl", "--offsets", "utf-16"),
        ("numbered.jsonl", "--tag-names", "O,B-Drink"),
        ("note.dat", "--from", "text"),
    ] {
        let command = format!("convert {input} --to jsonl -o out.jsonl --overwrite");
        dir.refuses(&command, &[input, option]);
        dir.run(&format!("{command} {option} {value}"));
        assert_holds(&dir.read("out.jsonl"), "café");
    }
    dir.refuses("convert latin.csv --to jsonl -o out.jsonl --encoding klingon", &["--encoding", "windows-1252"]);
}
