//! Files that version 1 wrote must keep opening, with the same results. Never make these fixtures anew.

use std::io::Read;

use flate2::read::GzDecoder;
use serde_json::json;

use crate::support::*;

#[test]
fn the_stored_form_holds_what_the_easy_form_spells_out() {
    let dir = Dir::with_version_1();
    let [stored, easy] = ["scores.json", "easy.json"].map(|name| dir.run(&format!("convert {name} --to scores -o -")));
    assert_eq!(stored.stdout, easy.stdout);

    let found: serde_json::Value = serde_json::from_str(&stored.stdout).unwrap();
    let spelled = dir.read_json("easy.json");
    for key in ["text", "meta", "gold"] {
        assert_eq!(column(&found["documents"], key), column(&spelled["documents"], key));
    }
    assert_figures(&found["sets"][0], &spelled["sets"][0]);
    let rationales = "/documents/0/sets/model/labels/Mobility/rationales";
    assert_eq!(found.pointer(rationales).unwrap(), spelled.pointer(rationales).unwrap());
}

#[test]
fn scores_give_their_figures_with_or_without_text() {
    let dir = Dir::with_version_1();
    for name in ["scores.json", "no-text.json"] {
        let check = |options: &str, expected| assert_figures(&dir.json(&format!("eval {name} {options}")), &expected);
        check("", json!({"set": "model", "blanks": 1, "smoothing": "contextual", "model_scorer": "expected"}));
        // "Knee" misses Pain's own threshold, and in the partial note only "Climbs stairs." counts, for Mobility.
        check("--smoothing none", json!({"precision": 1, "recall": 4.0 / 6.0, "gold_segments": 3}));
        check("--labels Pain", json!({"precision": 1, "recall": 0.5, "threshold": 0.7}));
        check("--set plain --scored-only", json!({"precision": 0.75, "recall": 0.75, "segments": 5}));
    }
    let expected = dir.json("rank scores.json --labels Mobility --where visit=2");
    assert_rows(&expected, json!([{"id": "whole", "score": 1.05, "patient": "P1"}]));
    // By its own transitions, "Walks" is 0.9 · 0.95 against 0.1 · 0.05.
    let smoothed = dir.run("convert scores.json --to hare-tsv --labels Mobility --smoothing contextual -o -").stdout;
    assert_eq!(token_scores(&smoothed)[1], 0.9941);
    let tsv = dir.run("convert scores.json --to hare-tsv --labels Mobility -o -").stdout;
    assert_holds(&tsv, "whole\t0\t🙂\t0\t0.0001\nwhole\t0\tWalks\t1\t0.9500\nwhole\t0\tfar\t1\t0.8125\n");
    assert_holds(&tsv, "whole\t0\t.\t0\t0.0500\nwhole\t1\tKnee");
}

/// Scores may differ in their last digits between processors.
fn check_predicts(dir: &Dir, model: &str) {
    dir.run(&format!("predict {model} notes.jsonl -o found.json"));
    let recorded = format!("{model}-scores.json");
    assert_eq!(dir.read_json("found.json")["sets"], dir.read_json(&recorded)["sets"]);
    for smoothing in ["none", "contextual"] {
        let [found, expected] = ["found.json", &recorded].map(|name| {
            token_scores(&dir.run(&format!("convert {name} --to hare-tsv --smoothing {smoothing} -o -")).stdout)
        });
        assert_eq!(found.len(), expected.len());
        assert!(found.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 1e-3), "{found:?} should be {expected:?}");
    }
    assert_figures(&dir.json("eval found.json"), &json!({"recall": 1, "segments": 4}));
}

#[test]
fn a_fast_model_gives_its_recorded_scores() {
    let dir = Dir::with_version_1();
    let mut weights = Vec::new();
    // Its tables are six megabytes, nearly all zeros.
    GzDecoder::new(&dir.bytes("fast/weights.safetensors.gz")[..]).read_to_end(&mut weights).unwrap();
    dir.write("fast/weights.safetensors", weights);
    check_predicts(&dir, "fast");
}

#[test]
fn a_paper_model_gives_its_recorded_scores() {
    check_predicts(&Dir::with_version_1(), "paper");
}

#[test]
fn a_kd_baseline_gives_its_recorded_export() {
    let dir = Dir::with_version_1();
    dir.run("kd predict kd-baseline kd-develop -o submission");
    let report = dir.json("kd score kd-develop submission --export found.json");
    assert_figures(&report["scenario1"], &json!({"correct_A": 2, "missing_A": 1, "correct_C": 1, "missing_C": 1}));
    let mut recorded = dir.read_json("kd-export.json");
    // Version 1 did not name the submission.
    recorded["submission"] = json!("submission");
    assert_eq!(dir.read_json("found.json"), recorded);
}
