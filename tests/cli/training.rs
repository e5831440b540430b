//! Each preset, kind of features and mode, from `train` through `predict` to `eval` and `rank`.

use serde_json::{Value, json};

use crate::corpus::{Note, jsonl, notes, unlabelled};
use crate::support::*;

/// Trains twice, checks that the rule is learned and that the runs agree, and returns the model's description.
#[track_caller]
fn check_learns(dir: &Dir, options: &str) -> Value {
    // The folder's name is the set's, so both are called `model`.
    for run in ["first", "second"] {
        dir.run(&format!("train train.jsonl {options} --seed 7 -o {run}/model"));
        dir.run(&format!("predict {run}/model test.jsonl -o {run}/scores.json"));
    }
    for file in ["model/model.json", "model/weights.safetensors", "scores.json"] {
        dir.assert_same(&format!("first/{file}"), &format!("second/{file}"));
    }
    let report = dir.json("eval first/scores.json");
    assert_figures(&report, &json!({"set": "model", "documents": 12, "gold_segments": 21}));
    assert_at_least(&report, "f1", 0.9);
    assert_at_least(&report, "spearman", 0.85);
    let ranking = column(&dir.json("rank first/scores.json"), "gold_score");
    assert_eq!((ranking.len(), number(&ranking[11])), (12, 0.0));
    assert!(number(&ranking[0]) >= 3.0, "{ranking:?}");
    dir.read_json("first/model/model.json")
}

#[test]
fn paper_learns_its_own_vectors() {
    let dir = Dir::with_notes();
    let model = check_learns(&dir, &format!("--preset paper --context 0 {SMALL_PAPER}"));
    assert_figures(&model["recipe"]["features"], &json!({"kind": "static", "source": null}));
    let settings = json!({"threshold": 0.5, "blanks": 0, "smoothing": "none", "model_scorer": "segments"});
    assert_figures(&dir.json("eval first/scores.json"), &settings);
}

#[test]
fn paper_learns_from_a_vector_file() {
    let dir = Dir::with_notes();
    dir.fixture("vectors/glove.txt");
    let model = check_learns(&dir, &format!("--vectors glove.txt --context 0 {SMALL_PAPER}"));
    assert_figures(&model["set"]["provenance"], &json!({"preset": "paper", "features": "static (glove.txt)"}));
}

#[test]
fn paper_learns_from_bert() {
    let dir = Dir::with_notes();
    dir.fixture("encoders/bert");
    // A random network's features are noisy, and at a high rate what is learnt from them turns on their rounding.
    let options = "--hidden 64 --epochs 60 --patience 60 --batch-size 32 --learning-rate 0.005 --negative-ratio 5";
    let model = check_learns(
        &dir,
        &format!("--features bert --encoder bert --group-by= --dropout 0 --class-weight 1 {options}"),
    );
    assert_figures(&model["set"]["provenance"], &json!({"preset": "paper", "features": "bert (bert)"}));
}

#[test]
fn paper_learns_from_elmo() {
    let dir = Dir::with_notes();
    dir.fixture("elmo");
    // Four random dimensions barely tell the words apart, so this takes longer to learn.
    let options = "--hidden 64,64 --epochs 300 --patience 300 --batch-size 64 --learning-rate 0.005 --negative-ratio 5";
    let model = check_learns(&dir, &format!("--features elmo --encoder elmo --dropout 0 --class-weight 1 {options}"));
    assert_figures(&model["set"]["provenance"], &json!({"preset": "paper", "features": "elmo (elmo)"}));
}

#[test]
fn fast_is_the_default_and_learns() {
    let model = check_learns(&Dir::with_notes(), SMALL);
    assert_figures(&model["recipe"], &json!({"preset": "fast", "features": null, "hidden": [8], "seed": 7}));
}

#[test]
fn an_encoder_alone_implies_best() {
    let dir = Dir::with_notes();
    dir.fixture("encoders/bert");
    assert_eq!(check_learns(&dir, &format!("--encoder bert {SMALL}"))["recipe"]["preset"], "best");
}

/// The names of the tensors in a model's weights.
fn tensors(dir: &Dir, model: &str) -> Vec<String> {
    let bytes = dir.bytes(&format!("{model}/weights.safetensors"));
    let length = u64::from_le_bytes(bytes[..8].try_into().unwrap()) as usize;
    serde_json::from_slice::<Value>(&bytes[8..8 + length]).unwrap().as_object().unwrap().keys().cloned().collect()
}

#[test]
fn best_finetunes_and_averages_seeds() {
    let dir = Dir::with_notes();
    dir.fixture("encoders/distilbert");
    check_learns(&dir, &format!("--preset best --encoder distilbert --finetune 1 --seeds 2 {SMALL}"));
    dir.run(&format!("train train.jsonl --encoder distilbert --finetune 0 --seeds 1 {SMALL} -o frozen"));
    let of_member = |model, prefix| tensors(&dir, model).iter().filter(|name| name.starts_with(prefix)).count();
    assert_eq!(of_member("first/model", "0."), of_member("first/model", "1."));
    assert!(of_member("first/model", "0.") > of_member("frozen", "0."), "the top layer's weights are not stored");
}

#[test]
fn another_seed_gives_other_weights() {
    let dir = Dir::with_model();
    dir.run(&format!("train train.jsonl {SMALL} --seed 2 -o other"));
    assert!(dir.bytes("model/weights.safetensors") != dir.bytes("other/weights.safetensors"));
}

#[test]
fn a_static_window_sees_its_line_and_stops_at_the_break() {
    let dir = Dir::with_notes();
    dir.fixture("vectors/glove.txt");
    dir.run(&format!("train train.jsonl --vectors glove.txt {SMALL_PAPER} -o model"));
    let scores = |text: &str| {
        dir.write("note.txt", text);
        dir.run("predict model note.txt -o scores.json");
        token_scores(&dir.run("convert scores.json --to hare-tsv -o -").stdout)[..2].to_vec()
    };
    assert_eq!(scores("the patient\nwalked 50 ft"), scores("the patient"));
    assert_ne!(scores("the patient walked 50 ft"), scores("the patient"));
}

#[test]
fn no_token_is_dropped_past_the_encoders_window() {
    let dir = Dir::with_notes();
    dir.fixture("encoders/bert");
    dir.run(&format!("train train.jsonl --features bert --encoder bert {SMALL_PAPER} -o model"));
    // The encoder has 64 positions.
    dir.write("long.txt", "the patient rests . ".repeat(250));
    dir.run("predict model long.txt -o scores.json");
    let scores = token_scores(&dir.run("convert scores.json --to hare-tsv -o -").stdout);
    assert_eq!(scores.len(), 1000);
    assert!(scores[900..].iter().any(|&score| score > 0.5) && scores[900..].iter().any(|&score| score < 0.5));
}

#[test]
fn a_model_finds_its_moved_weights_and_refuses_others_by_name() {
    for (option, own, other) in [
        ("--encoder", "encoders/bert", "encoders/distilbert"),
        ("--vectors", "vectors/glove.txt", "vectors/fasttext.vec"),
    ] {
        let dir = Dir::with_notes();
        for path in [own, other] {
            dir.fixture(path);
        }
        let [own, other] = [own, other].map(|path| path.split_once('/').unwrap().1);
        dir.run(&format!("train train.jsonl --preset paper {option} {own} --hidden 8 --epochs 1 -o model"));
        dir.run("predict model test.jsonl -o before.json");
        let predict = "predict model test.jsonl -o after.json";
        dir.refuses(&format!("{predict} {option} {other}"), &[&format!("{own}\""), other, "different weights"]);

        std::fs::create_dir(dir.path("moved")).unwrap();
        std::fs::rename(dir.path(own), dir.path(&format!("moved/{own}"))).unwrap();
        dir.refuses(predict, &[own, "has moved", option]);
        dir.run(&format!("{predict} {option} moved/{own}"));
        dir.assert_same("before.json", "after.json");
    }
}

#[test]
fn an_encoder_is_found_by_name_in_the_hubs_cache() {
    let dir = Dir::with_notes();
    let train = "train train.jsonl --features bert --encoder some/encoder --hidden 8 --epochs 1 -o model";
    dir.refuses(train, &["some/encoder", "HF_HUB_OFFLINE"]);
    dir.fixture("encoders/bert");
    dir.copy(&dir.path("bert"), "hub/hub/models--some--encoder/snapshots/abc123");
    dir.write("hub/hub/models--some--encoder/refs/main", "abc123");
    dir.run(train);
    assert_eq!(dir.read_json("model/model.json")["recipe"]["features"]["source"], "some/encoder");
}

/// Each test document's predicted spans, sorted.
fn predicted_spans(dir: &Dir, options: &str) -> Vec<Vec<(usize, usize, String)>> {
    dir.run(&format!("convert scores.json --to jsonl {options} -o predicted.jsonl"));
    let spans = |record: &Value| {
        let mut spans: Vec<_> = serde_json::from_value(record["label"].clone()).unwrap();
        spans.sort();
        spans
    };
    dir.read_jsonl("predicted.jsonl").iter().map(spans).collect()
}

fn gold_spans(labels: &[&str]) -> Vec<Vec<(usize, usize, String)>> {
    let spans = |note: Note| {
        let kept = note.spans.into_iter().filter(|span| labels.contains(&span.2));
        kept.map(|(start, end, label)| (start, end, label.to_owned())).collect()
    };
    notes("test", 12).into_iter().map(spans).collect()
}

fn check_modes(options: &str) {
    let dir = Dir::with_notes();
    dir.fixture("vectors/glove.txt");
    let score = |mode: &str| {
        dir.run(&format!("train train.jsonl --dev-fraction 0.25 {options} {mode} -o model"));
        dir.run("predict model test.jsonl --floor 0 -o scores.json");
        dir.json("eval scores.json")
    };

    let report = score("--mode multilabel");
    assert_eq!(column(&report["labels"], "label"), ["Distance", "Mobility", "Rest"]);
    assert_eq!(predicted_spans(&dir, ""), gold_spans(&["Distance", "Mobility", "Rest"]));
    assert_eq!(predicted_spans(&dir, "--labels Rest"), gold_spans(&["Rest"]));
    assert_figures(&report["macro"], &json!({"precision": 1, "recall": 1}));
    let most_rests = gold_spans(&["Rest"]).iter().map(Vec::len).max().unwrap();
    assert_eq!(dir.json("rank scores.json --labels Rest --top 1")[0]["segments"], most_rests);

    score("--mode multiclass --labels Mobility,Rest");
    assert_eq!(predicted_spans(&dir, ""), gold_spans(&["Mobility", "Rest"]));
    let [mobility, rest] = ["Mobility", "Rest"].map(|label| {
        token_scores(&dir.run(&format!("convert scores.json --to hare-tsv --labels {label} -o -")).stdout)
    });
    assert!(mobility.iter().zip(rest).all(|(a, b)| a + b <= 1.0002), "classes should compete for a token");

    assert_figures(&score("--labels Rest"), &json!({"f1": 1, "segments": gold_spans(&["Rest"]).concat().len()}));
}

#[test]
fn fast_learns_in_every_mode() {
    check_modes("--hidden 16 --epochs 10 --batch-size 64 --learning-rate 0.02");
}

#[test]
fn paper_learns_in_every_mode() {
    check_modes(&format!("--vectors glove.txt --context 0 {SMALL_PAPER}"));
}

#[test]
fn training_reports_the_figure_that_eval_finds_on_dev() {
    let dir = Dir::with_notes();
    // Labels that the rule does not explain keep the figure off 1.
    let mut dev = notes("dev", 10);
    dev[4].spans.clear();
    dev[0].spans.push((0, 1, "Rest"));
    dir.write("dev.jsonl", jsonl(&dev));
    let report = dir.json(&format!("train train.jsonl --dev dev.jsonl --beta 1 {SMALL} -o model"));
    assert_figures(&report, &json!({"training_documents": 40, "dev_documents": 10, "beta": 1}));
    dir.run("predict model dev.jsonl -o scores.json");
    let found = dir.json("eval scores.json");
    let chosen = &report["recommended"];
    assert!((0.5..1.0).contains(&number(&found["f1"])));
    assert_figures(
        &found,
        &json!({"f1": report["dev_f"], "threshold": chosen["threshold"], "blanks": chosen["blanks"]}),
    );
    assert_figures(&found, &json!({"smoothing": chosen["smoothing"], "model_scorer": chosen["scorer"]}));
}

#[test]
fn gold_attaches_by_id_to_scores_of_unlabelled_text() {
    let dir = Dir::with_model();
    dir.write("plain.jsonl", unlabelled(&notes("test", 12)));
    dir.run("predict model plain.jsonl -o plain.json");
    dir.run("predict model test.jsonl -o labelled.json");
    dir.refuses("eval plain.json", &["plain.json", "--gold"]);
    assert_eq!(dir.json("eval plain.json --gold test.jsonl"), dir.json("eval labelled.json"));
    dir.write("edited.jsonl", jsonl(&[notes("test", 12)[3].after("Edited. ")]));
    dir.refuses("eval plain.json --gold edited.jsonl", &["edited.jsonl", "test-003"]);
}

#[test]
fn explain_names_the_words_behind_each_segment() {
    let dir = Dir::with_model();
    dir.refuses("predict model test.jsonl --explain --examples -o scores.json", &["--keep-examples"]);
    assert!(!dir.read("model/model.json").contains("walked"));
    let trained = dir.run(&format!("train train.jsonl {SMALL} --keep-examples -o model"));
    assert_holds(&trained.stderr, "training text");
    assert_holds(&dir.run("predict model test.jsonl --explain --examples -o scores.json").stderr, "training text");

    for (note, scored) in notes("test", 12).iter().zip(items(&dir.read_json("scores.json")["documents"])) {
        let label = scored["sets"]["model"]["labels"].as_object().unwrap().values().next().unwrap();
        let rationales = label.get("rationales").map_or(&[][..], items);
        assert_eq!(rationales.len(), note.segments().len());
        for (rationale, (start, end)) in rationales.iter().zip(note.segments()) {
            assert_eq!(rationale["segment"], json!([start, end]));
            assert_eq!(rationale["examples"][0], note.slice(start, end));
            // One word of a longer phrase may go unmissed, but a lone word is the whole reason.
            if !note.slice(start, end).contains(' ') {
                assert_eq!(rationale["words"][0][0], json!([start, end]));
                assert!(number(&rationale["words"][0][1]) > 0.5);
            }
        }
    }
    dir.run("predict model test.jsonl -o plain.json");
    assert_eq!(dir.json("eval scores.json"), dir.json("eval plain.json"));
}

#[test]
fn contextual_smoothing_uses_the_models_own_transitions() {
    let dir = Dir::with_model();
    dir.run("predict model test.jsonl -o scores.json");
    let smoothed = |name: &str| {
        let options = format!("--smoothing {name} --threshold 0.5 --blanks 0");
        assert_at_least(&dir.json(&format!("eval scores.json {options}")), "f1", 0.9);
        let printed = dir.run(&format!("convert scores.json --to hare-tsv --smoothing {name} -o -"));
        assert_eq!(printed.stderr, "", "{name} should need no fallback");
        token_scores(&printed.stdout)
    };
    let [viterbi, contextual, posterior] = ["viterbi", "contextual", "posterior"].map(smoothed);
    assert!(viterbi != contextual && viterbi != posterior);
}
