//! Figures from the original HARE's code and the eHealth-KD organisers' scorer.

use serde_json::json;

use crate::support::*;

fn with_reference(name: &str) -> Dir {
    let dir = Dir::new();
    dir.copy(&shared(name), ".");
    dir
}

#[test]
#[ignore = "needs ../shared"]
fn smoothed_scores_match() {
    let dir = with_reference("expected/hare");
    dir.run("convert predictions.tsv --to hare-tsv --smoothing viterbi --transitions transitions.txt -o smoothed.tsv");
    let [found, expected] = ["smoothed.tsv", "viterbi-scores.txt"].map(|name| token_scores(&dir.read(name)));
    assert_eq!((found.len(), expected.len()), (24_495, 24_495));
    // The reference is itself rounded, to six decimals.
    for (line, (found, expected)) in (1..).zip(found.iter().zip(expected)) {
        assert!((found - expected).abs() <= 1e-4 + 5e-7, "line {line}: {found} should be {expected}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn all_thirty_settings_match() {
    let dir = with_reference("expected/hare");
    let settings = dir.read_jsonl("eval.jsonl");
    assert_eq!(settings.len(), 30);
    for expected in settings {
        let flag = |key: &str| format!("--{}={}", key.replace('_', "-"), expected[key]).replace('"', "");
        let flags = ["smoothing", "threshold", "blanks", "model_scorer"].map(flag).join(" ");
        assert_figures(&dir.json(&format!("eval predictions.tsv --transitions transitions.txt {flags}")), &expected);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_analysis_matches() {
    let dir = with_reference("expected/hare");
    let (found, mut expected) = (dir.json("eval predictions.tsv --lexicalization"), dir.read_json("analysis.json"));
    let figures = expected.as_object_mut().unwrap();
    let [accuracy, mut lexicalization] = ["accuracy_at_half", "lexicalization"].map(|key| figures.remove(key).unwrap());
    let top = lexicalization.as_object_mut().unwrap().remove("top").unwrap();
    expected["accuracy"] = accuracy;
    assert_figures(&found, &expected);
    assert_figures(&found["lexicalization"], &lexicalization);
    for (at, word) in items(&top).iter().enumerate() {
        let expected = json!({"word": word[0], "mean_score": word[1], "frequency": word[2]});
        assert_figures(&found["lexicalization"]["words"][at], &expected);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn kd_scores_match_the_organisers() {
    let dir = with_reference("expected/ehealth-kd");
    let develop = shared("corpora/ehealth-kd/develop");
    dir.copy(&develop, "develop");
    for submission in ["light", "heavy"] {
        let found = dir.json(&format!("kd score develop/gold {submission}"));
        assert_figures(&found, &dir.read_json(&format!("{submission}/counts.json")));
        for line in dir.read(&format!("{submission}/scores.txt")).lines() {
            let (key, figure) = line.split_once(':').unwrap();
            assert_figures(&found, &json!({key: figure.parse::<f64>().unwrap()}));
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_trial_submission_is_the_trial_gold() {
    let dir = with_reference("corpora/ehealth-kd/trial");
    assert_eq!(dir.json("kd score . submit")["macro"], 1.0);
}

#[test]
#[ignore = "needs ../shared"]
fn kd_predict_writes_the_layout_of_the_trial_submission() {
    let dir = with_reference("corpora/ehealth-kd/trial");
    dir.fixture("v1/kd-baseline");
    dir.run("kd predict kd-baseline . -o ours");
    assert_eq!(dir.files("ours"), dir.files("submit"));
}
