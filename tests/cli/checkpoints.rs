//! Other tools' token classifiers as models, and their tokenizers as `transformers` builds them.

use serde_json::{Value, json};

use crate::support::{Dir, SMALL, assert_holds, items, number};

fn with_checkpoint(kind: &str) -> Dir {
    let dir = Dir::with_notes();
    dir.fixture(&format!("checkpoints/{kind}"));
    dir
}

fn edit_json(dir: &Dir, name: &str, edit: impl FnOnce(&mut Value)) {
    let mut value = dir.read_json(name);
    edit(&mut value);
    dir.write(name, value.to_string());
}

#[test]
fn each_family_finds_the_entities_of_the_pipeline() {
    for kind in ["bert", "distilbert", "roberta", "xlm-roberta"] {
        let dir = with_checkpoint(kind);
        dir.run(&format!("predict {kind} {kind}/expected.jsonl -o scores.json"));
        dir.run("convert scores.json --spans predicted --to jsonl -o found.jsonl");
        let scores = dir.read_json("scores.json");
        let expected = dir.read_jsonl(&format!("{kind}/expected.jsonl"));
        assert!(expected.iter().map(|record| items(&record["_entities"]).len()).sum::<usize>() > 5);
        for ((expected, found), scored) in
            expected.iter().zip(dir.read_jsonl("found.jsonl")).zip(items(&scores["documents"]))
        {
            let text: Vec<char> = expected["text"].as_str().unwrap().chars().collect();
            let entities = items(&expected["_entities"]);
            // SentencePiece counts the space before a word as part of it.
            let start =
                |entity: &Value| number(&entity[0]) as usize + usize::from(text[number(&entity[0]) as usize] == ' ');
            let spans: Vec<Value> =
                entities.iter().map(|entity| json!([start(entity), entity[1], entity[2]])).collect();
            assert_eq!(found["label"], json!(spans), "{kind}");
            for (own, entity) in scored["sets"][kind]["entities"].as_array().into_iter().flatten().zip(entities) {
                assert!((number(&own[3]) - number(&entity[3])).abs() < 1e-3, "{kind}: {own} against {entity}");
            }
        }
    }
}

#[test]
fn a_long_document_is_scored_to_its_end() {
    let dir = with_checkpoint("bert");
    let text = "the patient walked to the café, then rests. ".repeat(1000);
    dir.write(
        "long.jsonl",
        format!("{}\n{}\n", json!({"id": "long", "text": text}), json!({"id": "empty", "text": ""})),
    );
    dir.run("predict bert long.jsonl -o scores.json");
    assert_eq!(dir.json("rank scores.json")[0]["id"], "long");
    dir.run("convert scores.json --to hare-tsv --labels PER -o tokens.tsv");
    assert_eq!(dir.read("tokens.tsv").lines().count(), 10_000);
    let entities = &dir.read_json("scores.json")["documents"][0]["sets"]["bert"]["entities"];
    assert!(number(&items(entities).last().unwrap()[1]) as usize > text.chars().count() - 100);
}

#[test]
fn another_kind_of_checkpoint_is_refused_with_what_to_do() {
    let dir = with_checkpoint("distilbert");
    dir.fixture("encoders/bert");
    dir.refuses("predict bert test.jsonl -o scores.json", &["BertForMaskedLM", "train a tagger"]);
    dir.refuses("predict distilbert test.jsonl --explain -o scores.json", &["explain"]);
    dir.refuses("export --model distilbert -o finder.html", &["cannot run in a page", "distilled"]);
    dir.refuses("predict distilbert test.jsonl -o distilbert/config.json", &["input"]);
    edit_json(&dir, "distilbert/config.json", |config| config["model_type"] = "deberta-v2".into());
    dir.refuses("predict distilbert test.jsonl -o scores.json", &["deberta-v2", "pipeline"]);
    edit_json(&dir, "distilbert/config.json", |config| config["id2label"] = json!({"0": "LABEL_0", "1": "LABEL_1"}));
    dir.refuses("predict distilbert test.jsonl -o scores.json", &["id2label"]);
}

fn pieces(dir: &Dir, encoder: &str, text: &str) -> Value {
    dir.write("text.txt", text);
    dir.json(&format!("encode text.txt --encoder {encoder}"))["pieces"].clone()
}

#[test]
fn a_vocabulary_obeys_its_configuration_or_is_refused() {
    let dir = Dir::new();
    dir.fixture("encoders/bert-legacy");
    assert_eq!(pieces(&dir, "bert-legacy", "語語語"), 5);
    dir.write("bert-legacy/tokenizer_config.json", r#"{"tokenize_chinese_chars": false}"#);
    assert_eq!(pieces(&dir, "bert-legacy", "語語語"), 3);
    dir.write("bert-legacy/tokenizer_config.json", r#"{"tokenizer_class": "BertJapaneseTokenizer"}"#);
    dir.refuses("encode text.txt --encoder bert-legacy", &["BertJapaneseTokenizer"]);
}

#[test]
fn a_stored_model_keeps_the_tokens_that_it_was_trained_on() {
    let dir = Dir::with_notes();
    dir.fixture("encoders/bert");
    dir.run(&format!("train train.jsonl --encoder bert --seeds 1 {SMALL} -o model"));
    dir.write("capitals.txt", "The Patient WALKED");
    dir.run("predict model capitals.txt -o before.json");

    dir.write("bert/tokenizer_config.json", r#"{"do_lower_case": true}"#);
    let refusal = dir.command("predict model capitals.txt").output().unwrap();
    assert_holds(&String::from_utf8_lossy(&refusal.stderr), "different weights");
    // An earlier release wrote no such key, and never read that file.
    edit_json(&dir, "model/model.json", |model| {
        drop(model["recipe"]["features"].as_object_mut().unwrap().remove("tokenizing"))
    });
    dir.run("predict model capitals.txt -o after.json");
    dir.assert_same("before.json", "after.json");
}
