//! The distilled preset, and the sentence path that long documents get.

use serde_json::json;

use crate::corpus::{below, jsonl, notes, rng};
use crate::support::{Dir, SMALL, assert_at_least, assert_holds};

const DISTIL: &str = "train train.jsonl --dev dev.jsonl --preset distilled --encoder bert --group-by=";

fn with_unlabelled() -> Dir {
    let dir = Dir::with_notes();
    dir.fixture("encoders/bert");
    dir.write("train.jsonl", jsonl(&notes("train", 12)));
    dir.write("dev.jsonl", jsonl(&notes("dev", 4)));
    dir.write("labelled.jsonl", jsonl(&notes("pile", 30)));
    let bare = |note: &crate::corpus::Note| format!("{}\n", json!({"id": note.id, "text": note.text}));
    dir.write("pile.jsonl", notes("pile", 30).iter().map(bare).collect::<String>());
    dir
}

#[test]
fn a_student_needs_no_encoder_and_never_sees_dev_or_the_labels_of_its_text() {
    let dir = with_unlabelled();
    dir.run(&format!("{DISTIL} {SMALL} --unlabelled pile.jsonl -o first"));
    let again =
        dir.run(&format!("{DISTIL} {SMALL} --unlabelled labelled.jsonl --unlabelled dev.jsonl -o second")).stderr;
    dir.assert_same("first/weights.safetensors", "second/weights.safetensors");
    assert_holds(&again, "of a group in dev: 4");
    // So a run that was killed loses none of this either.
    assert_holds(&again, "network 4 of 4 is kept");
    assert_holds(&again, "scored in an earlier run: 30");

    std::fs::remove_dir_all(dir.path("bert")).unwrap();
    dir.run("predict first test.jsonl -o scores.json");
    assert_at_least(&dir.json("eval scores.json"), "f2", 0.95);
    dir.run("export --model first -o finder.html");
}

#[test]
fn distilling_needs_unlabelled_text_and_nothing_else_takes_it() {
    let dir = with_unlabelled();
    dir.refuses(&format!("{DISTIL} -o model"), &["--unlabelled"]);
    dir.refuses(&format!("{DISTIL} --unlabelled dev.jsonl -o model"), &["no unlabelled document"]);
    dir.refuses("train train.jsonl --preset fast --unlabelled pile.jsonl -o model", &["--preset distilled"]);
    dir.refuses("cv train.jsonl --preset distilled -o scores.json", &["hare train"]);
}

/// Long documents, each with one sentence of Law and a Date within another.
pub fn contracts(name: &str, count: usize) -> String {
    const WORDS: [&str; 8] = ["party", "shall", "the", "notice", "any", "of", "term", "goods"];
    let mut rng = rng(name);
    let mut lines = String::new();
    for number in 0..count {
        let mut text = "Made on Monday by us.\n".to_owned();
        let mut spans = vec![json!([8, 14, "Date"])];
        let law = below(&mut rng, 120);
        for sentence in 0..120 {
            let start = text.len();
            let words: Vec<&str> = (0..8).map(|_| WORDS[below(&mut rng, WORDS.len())]).collect();
            text += &format!("The {}{}.", words.join(" "), if sentence == law { " governed by law" } else { "" });
            spans.extend((sentence == law).then(|| json!([start, text.len(), "Law"])));
            text += "\n";
        }
        lines += &format!("{}\n", json!({"id": format!("{name}{number}"), "text": text, "label": spans}));
    }
    lines
}

#[test]
fn long_documents_get_a_sentence_path_beside_the_network() {
    let dir = Dir::new();
    dir.write("train.jsonl", contracts("train", 24));
    dir.write("test.jsonl", contracts("test", 5));
    dir.run("train train.jsonl --mode multilabel --hidden 8 --epochs 4 --learning-rate 0.02 -o model");
    assert_eq!(dir.read_json("model/model.json")["version"], 2);
    dir.run("predict model test.jsonl --explain -o scores.json");
    let report = dir.json("eval scores.json");
    assert_at_least(&report["macro"], "f2", 0.95);
    // Each of a sentence's words is found, though only its last ones tell.
    assert_eq!(report["labels"][1]["recall"], 1.0);
}
