//! Gold documents that the predictions lack are misses, unless the file says that it is a shard or a selection.

use serde_json::json;

use crate::corpus::{jsonl, notes};
use crate::support::*;

/// `gold.jsonl` has 20 notes with a span each, and `five.jsonl` the first 5.
fn with_gold() -> Dir {
    let dir = Dir::new();
    let line =
        |day| format!("{}\n", json!({"id": day, "text": format!("Day {day:02} walks"), "label": [[7, 12, "Gait"]]}));
    dir.write("gold.jsonl", (0..20).map(line).collect::<String>());
    dir.write("five.jsonl", (0..5).map(line).collect::<String>());
    dir.write("terms.txt", "walks\tGait\n");
    dir
}

#[track_caller]
fn check_recall(dir: &Dir, arguments: &str, recall: f64) {
    let report = dir.json(&format!("eval {arguments}"));
    assert_figures(&report, &json!({"recall": recall, "precision": 1}));
    assert_figures(&report["entities"], &json!({"recall": recall}));
}

#[test]
fn a_system_that_answers_5_of_20_finds_a_quarter() {
    let dir = with_gold();
    dir.run("predict terms.txt five.jsonl -o five.json");
    dir.run("convert five.jsonl --gold gold.jsonl --to scores --set five -o stored.json");
    dir.run("predict terms.txt gold.jsonl --name all -o all.json");
    dir.run("merge five.json all.json -o merged.json");
    for arguments in ["five.jsonl --gold gold.jsonl", "five.json --gold gold.jsonl", "stored.json", "merged.json"] {
        check_recall(&dir, arguments, 0.25);
    }
    assert_holds(&dir.run("eval stored.json").stderr, "no scores: 15 (such as \"10\"), whose spans count as missed");
    for arguments in ["five.json all.json", "five.json all.json --gold gold.jsonl"] {
        let compared = dir.json(&format!("compare {arguments}"));
        assert_eq!(column(&compared["sets"], "recall"), [0.25, 1.0]);
        assert_eq!(compared["paired_documents"], 20);
    }
    assert_eq!(items(&dir.json("rank five.json --gold gold.jsonl")).len(), 5);
}

#[test]
fn a_shard_or_a_selection_answers_for_its_own_documents() {
    let dir = with_gold();
    dir.run("predict terms.txt gold.jsonl -o all.json");
    dir.run("rank all.json --top 5 -o top.json");
    dir.run("merge top.json -o merged.json");
    dir.run("predict terms.txt gold.jsonl --shard 1/4 -o shard.json");
    for scores in ["top.json", "merged.json", "shard.json", "five.jsonl --scored-only"] {
        check_recall(&dir, &format!("{scores} --gold gold.jsonl"), 1.0);
        let compared = dir.json(&format!("compare {scores} --gold gold.jsonl"));
        assert_eq!(column(&compared["sets"], "recall"), [1.0]);
    }
    for shard in [1, 2] {
        dir.run(&format!("predict terms.txt five.jsonl --shard {shard}/2 -o {shard}.json"));
    }
    check_recall(&dir, "1.json 2.json --gold gold.jsonl", 0.25);
}

#[test]
fn a_set_does_not_answer_for_another_sets_corpus() {
    let dir = with_gold();
    dir.write("other.jsonl", jsonl(&notes("other", 10)));
    dir.run("predict terms.txt gold.jsonl -o all.json");
    dir.run("predict terms.txt other.jsonl --name other -o other.json");
    dir.run("merge all.json other.json -o merged.json");
    check_recall(&dir, "merged.json", 1.0);
}

#[test]
fn a_miss_leaves_a_taggers_entities_decoded() {
    let dir = Dir::with_model();
    dir.write("some.jsonl", jsonl(&notes("test", 6)));
    dir.run("predict model some.jsonl -o scores.json");
    assert_eq!(dir.json("eval scores.json --gold test.jsonl")["entities"]["basis"], "decoded");
}

#[test]
#[cfg_attr(no_page, ignore = "needs the page")]
fn an_export_keeps_its_misses() {
    let dir = with_gold();
    dir.run("export five.jsonl --gold gold.jsonl --no-text --site site");
    check_recall(&dir, "site/scores.json.gz", 0.25);
}

#[test]
fn a_simulated_review_must_read_the_documents_that_have_no_scores() {
    let dir = with_gold();
    dir.run("predict terms.txt five.jsonl -o five.json");
    assert_eq!(column(&dir.json("simulate five.json --gold gold.jsonl"), "relevant"), [20]);
    assert_eq!(column(&dir.json("simulate five.json --gold gold.jsonl --scored-only"), "relevant"), [5]);
}
