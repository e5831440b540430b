//! `cv` and `tune`.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::corpus::{jsonl, notes};
use crate::support::*;

#[test]
fn cv_gives_a_set_per_kind_of_features_and_keeps_patients_together() {
    let dir = Dir::with_notes();
    dir.fixture("vectors/glove.txt");
    dir.fixture("encoders/bert");
    let features = "--features static,bert --vectors glove.txt --encoder bert --context 0";
    let table = dir.json(&format!("cv train.jsonl --folds 4 --group-by patient {features} {SMALL_PAPER} -o cv.json"));
    assert_eq!(column(&table, "set"), ["static", "static", "bert", "bert"]);
    assert_eq!(column(&table, "smoothing"), ["none", "viterbi", "none", "viterbi"]);
    for row in items(&table) {
        // Viterbi loses some of the one-word spans.
        assert_at_least(row, "f2", if row["smoothing"] == "none" { 0.8 } else { 0.6 });
        let set = row["set"].as_str().unwrap();
        let smoothing = row["smoothing"].as_str().unwrap();
        let report = dir.json(&format!("eval cv.json --set {set} --smoothing {smoothing}"));
        assert_figures(&report, &json!({"documents": 40, "spearman": row["spearman"]}));
    }

    let scores = dir.read_json("cv.json");
    let mut patients = BTreeMap::<_, BTreeSet<_>>::new();
    for meta in column(&scores["documents"], "meta") {
        patients.entry(meta["fold"].as_u64().unwrap()).or_default().insert(meta["patient"].to_string());
    }
    // Eight patients in all, so none is in two folds.
    assert_eq!(patients.iter().map(|(&fold, own)| (fold, own.len())).collect::<Vec<_>>(), [1, 2, 3, 4].map(|n| (n, 2)));
    dir.refuses("cv train.jsonl --folds 9 --group-by patient -o more.json", &["9 folds", "there are 8"]);
    dir.refuses("cv train.jsonl --group-by ward -o more.json", &["\"ward\""]);
}

#[test]
fn cv_scores_a_document_without_having_seen_its_gold() {
    let dir = Dir::new();
    let mut notes = notes("train", 40);
    let mut cv = |label_everything: bool| {
        let last = &mut notes[39];
        last.spans.extend(label_everything.then_some((0, last.text.len() - 1, "Rest")));
        dir.write("notes.jsonl", jsonl(&notes));
        assert_at_least(&dir.json(&format!("cv notes.jsonl --folds 2 --group-by= {SMALL} -o cv.json"))[0], "f2", 0.7);
        dir.read_json("cv.json")["documents"].take()
    };
    let before = cv(false);
    let after = cv(true);
    let in_its_fold = |document: &Value| document["meta"]["fold"] == before[39]["meta"]["fold"];
    for (before, after) in items(&before).iter().zip(items(&after)) {
        assert_eq!(before["sets"] == after["sets"], in_its_fold(before), "{}", before["id"]);
    }
}

#[test]
fn tune_writes_a_table_and_plots_and_resumes() {
    let dir = Dir::with_notes();
    dir.fixture("vectors/glove.txt");
    let options = format!("train.jsonl --dev test.jsonl --vectors glove.txt --context 0 {SMALL_PAPER}");
    let tune = format!("tune {options} --grid learning-rate=0.0000001,0.02 -o sweeps");
    let table = dir.json(&tune);
    assert_eq!(column(&table, "value"), ["static", "0.0000001", "0.02"]);
    assert_eq!(column(&table, "best"), ["yes", "", "yes"]);
    assert!(number(&table[1]["dev_f2"]) < 0.7);
    assert_eq!(table[2]["dev_f2"], dir.json(&format!("train {options} -o model"))["dev_f"]);
    assert_eq!(dir.files("sweeps"), ["features.svg", "learning-rate.svg", "results.csv", "trials.json"]);
    assert_eq!(dir.read("sweeps/results.csv").lines().count(), 4);
    for part in ["<svg", "0.02", "Dev F2"].iter() {
        assert_holds(&dir.read("sweeps/learning-rate.svg"), part);
    }

    // A figure that no training gave shows which trials are taken from disk.
    let mut trials = dir.read_json("sweeps/trials.json");
    for figure in trials.as_object_mut().unwrap().values_mut() {
        *figure = json!(0.125);
    }
    dir.write("sweeps/trials.json", trials.to_string());
    let resumed = dir.json(&format!("{tune} --grid class-weight=3 --overwrite"));
    assert_eq!(column(&resumed, "dev_f2")[..3], [0.125; 3]);
    assert_at_least(&resumed[3], "dev_f2", 0.9);

    dir.write("train.jsonl", jsonl(&notes("other", 40)));
    assert!(!column(&dir.json(&tune), "dev_f2").contains(&json!(0.125)), "other documents need new trials");
    dir.refuses(&format!("tune {options} --grid dropout=0.2,7 -o sweeps"), &["dropout", "0.99"]);
}

#[test]
fn tune_averages_a_sequence_model_over_folds() {
    let dir = Dir::with_notes();
    let table = dir.json(&format!("tune train.jsonl --folds 2 --grid hidden=8,12 {SMALL} -o sweeps"));
    assert_eq!(column(&table, "value"), ["fast", "8", "12"]);
    for row in items(&table).iter() {
        assert_at_least(row, "dev_f2", 0.9);
    }
    // The base settings are also the first value's.
    assert_eq!(dir.read_json("sweeps/trials.json").as_object().unwrap().len(), 4);
}
