//! `eval`, `rank` and `stats` on files small enough to work out by hand.

use serde_json::json;

use crate::support::*;

/// The original HARE's predictions: document, line, token, gold and score.
const PREDICTIONS: &str = "\
a\t0\tShe\t0\t0.1
a\t0\twalks\t1\t0.9
a\t0\tvery\t1\t0.3
a\t0\tfar\t1\t0.8
a\t1\tStairs\t0\t0.6
b\t0\tHe\t0\t0.2
b\t0\tlimps\t1\t0.7
c\t0\tNothing\t0\t0.4
";

fn with_predictions() -> Dir {
    let dir = Dir::new();
    dir.write("p.tsv", PREDICTIONS);
    dir
}

#[test]
fn threshold_and_blanks_make_the_segments() {
    let dir = with_predictions();
    let check = |options: &str, expected| assert_figures(&dir.json(&format!("eval p.tsv {options}")), &expected);
    check("", json!({"precision": 0.75, "recall": 0.75, "accuracy": 0.75, "segments": 4, "gold_segments": 2}));
    // Neither closes the line break before "Stairs".
    check("--blanks 1", json!({"precision": 0.8, "recall": 1, "f2": 20.0 / 21.0, "segments": 3}));
    check("--threshold 0.3", json!({"precision": 4.0 / 6.0, "recall": 1, "segments": 4}));
    check("--threshold 1", json!({"precision": null, "recall": 0, "segments": 0, "spearman": null}));
    assert_holds(&dir.run("eval p.tsv --blanks 1").stdout, "0.952");
}

#[test]
fn each_scorer_gives_its_own_ranking() {
    let dir = with_predictions();
    for (scorer, scores) in [("segments", [3.0, 1.0, 0.0]), ("sum", [2.7, 0.9, 0.4]), ("density", [0.6, 0.5, 0.0])] {
        let ranking = dir.json(&format!("rank p.tsv --model-scorer {scorer}"));
        for ((row, id), score) in items(&ranking).iter().zip(["a", "b", "c"]).zip(scores) {
            assert_figures(row, &json!({"id": id, "score": score}));
        }
    }
    assert_eq!(column(&dir.json("rank p.tsv --model-scorer density --threshold 0.4"), "id"), ["c", "a", "b"]);
    dir.run("rank p.tsv --top 2 -o ranking.csv");
    assert_eq!(dir.read("ranking.csv").lines().skip(1).collect::<Vec<_>>(), ["1,a,3,3,3,5,1,1,3", "2,b,1,1,1,2,2,1,1"]);
}

#[test]
fn smoothing_without_a_matrix_says_so() {
    let dir = with_predictions();
    let smoothed = |name: &str| {
        let printed = dir.run(&format!("convert p.tsv --to hare-tsv --smoothing {name} -o -"));
        assert_holds(&printed.stderr, "warning: ");
        token_scores(&printed.stdout)[5..7].to_vec()
    };
    // The four paths through document b, each as prior, emission, transition and emission.
    let [off_off, off_on, on_off, on_on]: [f64; 4] =
        [0.9 * 0.8 * 0.9 * 0.3, 0.9 * 0.8 * 0.1 * 0.7, 0.1 * 0.2 * 0.1 * 0.3, 0.1 * 0.2 * 0.9 * 0.7];
    // Rounded down, a score passes the same thresholds as before.
    let rounded = |scores: [f64; 2]| scores.map(|score| (score * 1e4).floor() / 1e4);
    let all = off_off + off_on + on_off + on_on;
    assert_eq!(smoothed("posterior"), rounded([(on_off + on_on) / all, (off_on + on_on) / all]));
    assert_eq!(smoothed("viterbi"), rounded([0.02 / 0.74, off_on / (off_off + off_on)]));
    assert_eq!(smoothed("contextual"), smoothed("viterbi"));
}

#[test]
fn stats_counts_documents_tokens_and_gold() {
    let dir = Dir::new();
    let records = [
        json!({"text": "He walks far.\nIt hurts.", "label": [[3, 12, "Mobility"], [9, 22, "Pain"]]}),
        json!({"text": "Slept well", "label": []}),
        json!({"text": "Not labelled yet"}),
    ];
    dir.write("notes.jsonl", records.map(|record| format!("{record}\n")).concat());
    let report = dir.json("stats notes.jsonl");
    assert_figures(&report, &json!({"documents": 3, "labelled_documents": 2, "tokens": 12, "tokens_per_document": 4}));
    assert_eq!(column(&report["gold"], "label"), ["Any label", "Mobility", "Pain"]);
    assert_eq!(column(&report["gold"], "tokens"), [5, 2, 4]);
    assert_eq!(column(&report["gold"], "segments"), [2, 1, 2]);
    assert_eq!(column(&dir.json("stats notes.jsonl --breaks none")["gold"], "segments"), [1, 1, 1]);
}
