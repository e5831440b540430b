//! Entity figures, from a file of predicted spans and from a model's own tags.

use serde_json::json;

use crate::support::{Dir, assert_figures, assert_holds, column};

fn with_tags() -> Dir {
    let dir = Dir::new();
    dir.write("gold.conll", "Ann B-PER\nBob B-PER\nsaw O\nRome B-LOC\n\nIn O\nNew B-LOC\nYork I-LOC\n");
    dir.write("system.conll", "Ann B-PER\nBob B-PER\nsaw O\nRome B-PER\n\nIn O\nNew O\nYork B-LOC\n");
    dir
}

#[test]
fn predicted_spans_in_any_format_are_judged_by_ends_and_type() {
    let dir = with_tags();
    dir.run("convert system.conll --to brat -o brat");
    dir.run("convert system.conll --to label-studio -o tasks.json");
    dir.run("convert system.conll --gold gold.conll --to scores -o scores.json");
    for predicted in ["system.conll", "brat", "tasks.json", "scores.json"] {
        let entities = &dir.json(&format!("eval {predicted} --gold gold.conll"))["entities"];
        assert_figures(entities, &json!({"precision": 0.5, "recall": 0.5, "f1": 0.5, "basis": "listed"}));
        assert_eq!(entities["ignoring_types"]["f1"], 0.75);
        assert_eq!(column(&entities["labels"], "recall"), [0.0, 1.0]);
        assert!(
            entities["confusion"].as_array().unwrap().contains(&json!({"gold": "LOC", "predicted": "PER", "count": 1}))
        );
    }
    assert_holds(&dir.run("eval system.conll --gold gold.conll").stderr, "matched by their text");
    dir.refuses("eval system.conll", &["--gold"]);
}

#[test]
fn compare_sets_files_of_spans_side_by_side() {
    let report =
        with_tags().json("compare system.conll gold.conll --gold gold.conll --set system --set gold --entities");
    assert_eq!(column(&report["sets"], "entity_f1"), [0.5, 1.0]);
    assert_eq!(column(&report["entity_labels"], "label"), ["LOC", "PER", "LOC", "PER"]);
}

#[test]
fn two_systems_are_compared_with_each_other_and_a_label_finds_its_set() {
    let dir = with_tags();
    let report = dir.json("compare system.conll gold.conll --gold gold.conll");
    assert_eq!((&report["a"], &report["b"]), (&json!("system"), &json!("gold")));
    assert_eq!(dir.json("eval system.conll --gold gold.conll --labels PER")["entities"]["recall"], 1.0);
}

#[test]
fn one_file_may_hold_gold_and_predictions() {
    let dir = Dir::new();
    dir.write("both.conll", "Ann B-PER O\nsaw O O\nBob B-PER O\n");
    dir.refuses("eval both.conll --gold both.conll", &["several columns"]);
    let chosen = "eval both.conll --gold both.conll --tag-columns";
    assert_eq!(dir.json(&format!("{chosen} 3 --gold-tag-columns 2"))["entities"]["recall"], 0.0);
    dir.refuses(&format!("{chosen} 2"), &["--gold-tag-columns"]);
}

#[test]
fn a_span_may_begin_with_i_only_where_most_do() {
    let dir = with_tags();
    dir.write("iob1.conll", "Ann I-PER\nBob B-PER\nsaw O\nRome I-LOC\n\nIn O\nNew I-LOC\nYork I-LOC\n");
    assert_eq!(dir.json("eval iob1.conll --gold gold.conll")["entities"]["f1"], 1.0);
    dir.write("stray.conll", dir.read("gold.conll").replace("Rome B-", "Rome I-"));
    let report = dir.json("eval stray.conll --gold gold.conll");
    assert_eq!((&report["recall"], &report["entities"]["recall"]), (&json!(1.0), &json!(0.75)));
}

#[test]
fn a_multiclass_model_keeps_touching_entities_apart() {
    let dir = Dir::new();
    let note = |number: usize| {
        let lead = ["so ", "and then ", ""][number % 3];
        let at = lead.len();
        let spans = json!([[at, at + 7, "Sign"], [at + 8, at + 17, "Sign"], [at + 23, at + 27, "Drug"]]);
        format!(
            "{}\n",
            json!({"id": number, "text": format!("{lead}dry eye wet cough took pill {number}"), "label": spans})
        )
    };
    dir.write("notes.jsonl", (0..90).map(note).collect::<String>());
    dir.run("train notes.jsonl --mode multiclass --hidden 16 --epochs 12 --patience 12 --min-gain 0 --learning-rate 0.02 -o model");
    dir.run("predict model notes.jsonl -o scores.json");
    let report = dir.json("eval scores.json");
    assert_figures(&report["entities"], &json!({"f1": 1.0, "predicted": 270, "basis": "decoded"}));
    assert_eq!(report["gold_segments"], 180);
    dir.run("convert scores.json --to jsonl -o found.jsonl");
    assert_eq!(dir.read_jsonl("found.jsonl")[0]["label"], dir.read_jsonl("notes.jsonl")[0]["label"]);
}
