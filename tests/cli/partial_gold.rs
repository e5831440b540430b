//! Gold outside the reviewed ranges and covered labels must change nothing.

use serde_json::json;

use crate::corpus::{Note, jsonl, notes};
use crate::support::*;

/// Each note reviewed up to the end of its second line. Beyond that, gold is right, missing or wrong.
fn variants(name: &str, count: usize) -> [Vec<Note>; 3] {
    let variant = |kind: usize| {
        let change = |mut note: Note| {
            let reviewed = note.text.match_indices('\n').nth(1).unwrap().0;
            note.spans.retain(|span| kind == 0 || span.1 <= reviewed);
            note.spans.extend((kind == 2).then_some((reviewed + 1, note.text.len() - 1, "Rest")));
            note.spans.push((0, reviewed, "_Reviewed"));
            note
        };
        notes(name, count).into_iter().map(change).collect()
    };
    [0, 1, 2].map(variant)
}

fn check_weights_agree(variants: &[Vec<Note>], options: &str) {
    let dir = Dir::with_notes();
    dir.fixture("vectors/glove.txt");
    for (at, notes) in variants.iter().enumerate() {
        dir.write("partial.jsonl", jsonl(notes));
        dir.run(&format!("train partial.jsonl {options} -o {at}/model"));
        for file in ["weights.safetensors", "model.json"] {
            dir.assert_same(&format!("0/model/{file}"), &format!("{at}/model/{file}"));
        }
    }
    dir.run("predict 0/model test.jsonl -o scores.json");
    assert_at_least(&dir.json("eval scores.json"), "roc_auc", 0.95);
}

#[test]
fn unreviewed_text_does_not_train_fast() {
    check_weights_agree(&variants("train", 60), &format!("--dev test.jsonl {SMALL}"));
}

#[test]
fn unreviewed_text_does_not_train_paper() {
    let options = format!("--dev test.jsonl --vectors glove.txt --context 0 {SMALL_PAPER}");
    check_weights_agree(&variants("train", 60), &options);
}

#[test]
fn unreviewed_text_does_not_choose_the_dev_documents() {
    let dir = Dir::new();
    dir.fixture("vectors/glove.txt");
    // The split depends on the seed, and only some seeds put such a note where it matters.
    for seed in 1..=4 {
        for (at, notes) in variants("train", 60).iter().enumerate() {
            dir.write("partial.jsonl", jsonl(notes));
            dir.run(&format!("train partial.jsonl --vectors glove.txt --hidden 4 --epochs 1 --seed {seed} -o {at}"));
            dir.assert_same("0/weights.safetensors", &format!("{at}/weights.safetensors"));
        }
    }
}

#[test]
fn an_uncovered_label_is_no_training_target() {
    let variant = |keep: bool| {
        let mut notes = notes("train", 60);
        for note in notes.iter_mut().step_by(2) {
            note.spans.retain(|span| keep || span.2 == "Rest");
            note.spans.push((0, note.text.len(), "_Reviewed-Rest"));
        }
        notes
    };
    check_weights_agree(&[true, false].map(variant), &format!("--dev test.jsonl --mode multilabel {SMALL}"));
}

#[test]
fn unreviewed_text_counts_in_no_metric() {
    let dir = Dir::with_model();
    let variants = variants("test", 12);
    let report = |notes: &Vec<Note>| {
        dir.write("partial.jsonl", jsonl(notes));
        dir.run("predict model partial.jsonl -o scores.json");
        [dir.json("eval scores.json --lexicalization=2"), dir.json("rank scores.json")]
    };
    let [right, missing, wrong] = variants.each_ref().map(report);
    assert_eq!(right, missing);
    assert_eq!(right, wrong);
    // Less each note's marker.
    let reviewed: usize = variants[1].iter().map(|note| note.segments().len() - 1).sum();
    assert_figures(&right[0], &json!({"f1": 1, "spearman": 1, "gold_segments": reviewed, "segments": 21}));
}

/// The notes as a review for `label` exports them: its spans alone, and a marker over each whole text.
fn reviewed_for(label: &str, marker: &'static str, mut notes: Vec<Note>) -> String {
    for note in &mut notes {
        note.spans.retain(|span| span.2 == label);
        note.spans.push((0, note.text.len(), marker));
    }
    jsonl(&notes)
}

#[test]
fn reviews_of_two_topics_train_and_score_together() {
    let dir = Dir::new();
    for (name, count) in [("train", 60), ("test", 12)] {
        dir.write(
            &format!("{name}-mobility.jsonl"),
            reviewed_for("Mobility", "_Reviewed-Mobility", notes(name, count)),
        );
        dir.write(&format!("{name}-rest.jsonl"), reviewed_for("Rest", "_Reviewed-Rest", notes(name, count)));
    }
    dir.run("convert train-rest.jsonl --to brat -o train-rest");
    dir.run(&format!("train train-mobility.jsonl train-rest --mode multilabel {SMALL} -o model"));
    dir.run("predict model test-mobility.jsonl -o scores.json");
    let unjudged = dir.command("eval scores.json --labels Rest").output().unwrap();
    assert_refused("eval", &unjudged, &["no gold"]);
    assert_holds(&String::from_utf8_lossy(&unjudged.stderr), "They were not reviewed for \"Rest\"");
    for label in ["Mobility", "Rest"] {
        let report =
            dir.json(&format!("eval scores.json --labels {label} --gold test-mobility.jsonl --gold test-rest.jsonl"));
        assert_at_least(&report, "f1", 0.9);
    }
}

/// A review of every other note. The rest were only set aside, or called relevant with no span, and have no gold.
fn export_of(label: &str, parity: usize) -> String {
    let line = |(at, mut note): (usize, Note)| {
        note.spans.retain(|span| span.2 == label);
        let mut record = json!({"id": note.id, "text": note.text, "meta": {"marked_relevant": !note.spans.is_empty()}});
        if at % 2 == parity {
            record["label"] = json!(note.spans);
            record["label"].as_array_mut().unwrap().push(json!([0, note.text.len(), format!("_Reviewed-{label}")]));
        }
        format!("{record}\n")
    };
    notes("train", 60).into_iter().enumerate().map(line).collect()
}

#[test]
fn two_topics_exports_train_together_with_the_default_options() {
    let dir = Dir::new();
    for (label, parity) in [("Mobility", 0), ("Rest", 1)] {
        dir.write(&format!("lines/{label}.jsonl"), export_of(label, parity));
        dir.run(&format!("convert lines/{label}.jsonl --to label-studio -o tasks/{label}.json"));
        dir.run(&format!("convert lines/{label}.jsonl --to brat -o brat/{label}"));
    }
    for exports in ["lines/Mobility.jsonl lines/Rest.jsonl", "lines", "tasks", "brat/Mobility brat/Rest", "brat"] {
        assert_holds(&dir.run(&format!("train {exports} {SMALL} -o model")).stderr, "reviewed apart");
        assert_eq!(column(&dir.read_json("model/model.json")["set"]["labels"], "name"), ["Mobility", "Rest"]);
    }
}

#[test]
fn conll_does_not_make_negatives_of_unlabelled_documents() {
    let dir = Dir::new();
    dir.write("export.jsonl", export_of("Rest", 0));
    dir.run("convert export.jsonl --to conll -o tags.conll");
    assert_eq!(dir.json("stats tags.conll")["documents"], 30);
}
