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
    let (dir, test) = (Dir::new(), awkward("test", 12));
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

/// A note's spans as Label Studio's values, in UTF-16 units.
fn regions(note: &Note) -> Vec<Value> {
    let units = |offset| note.slice(0, offset).encode_utf16().count();
    let value = |&(start, end, label): &Span| {
        let text = note.slice(start, end);
        json!({"start": units(start), "end": units(end), "text": text, "labels": [label]})
    };
    note.spans.iter().map(value).collect()
}

#[test]
fn a_label_studio_export_comes_back_as_predictions() {
    let (dir, test) = (Dir::new(), awkward("test", 12));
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
