//! Bad input gets one error with its file and line, a non-zero exit and no output.

use crate::corpus::{jsonl, notes};
use crate::support::*;

#[test]
fn a_bad_corpus_is_refused_by_file_and_line() {
    let dir = Dir::with_model();
    let good = jsonl(&notes("good", 2));
    dir.write("syntax.jsonl", format!("{good}{{\"text\": \"cut off\n{}", jsonl(&notes("more", 1))));
    dir.write("span.jsonl", format!("{good}{{\"text\": \"short\", \"label\": [[2, 99, \"Rest\"]]}}\n"));
    dir.write("twice.jsonl", format!("{good}{}\n", r#"{"id": "good-000", "text": "Another note."}"#));
    dir.write("latin.jsonl", [good.as_bytes(), b"{\"text\": \"caf\xe9\"}\n"].concat());
    dir.write("brat/note.txt", "She walks far.");
    dir.write("brat/note.ann", "T1\tMobility 4 9\twalks\nT2\tMobility 9 12\tfar\n");
    dir.write("ragged.csv", "id,text\na,She walks\nb,He rests,today\n");
    dir.write("empty.jsonl", "");
    dir.write("dated.jsonl", r#"{"data": "2020-01-31", "texto": "Ela anda"}"#);
    dir.write("halves/txt/note.txt", "She walks far.");
    dir.write("halves/csv/note.csv", "Mobility|4|9|walks\n");
    for (input, words) in [
        ("syntax.jsonl", &["syntax.jsonl, line 3"][..]),
        ("span.jsonl", &["span.jsonl, line 3", "99"]),
        ("twice.jsonl", &["twice.jsonl, line 3", "good-000"]),
        ("latin.jsonl", &["latin.jsonl, line 3", "UTF-8"]),
        ("brat", &["note.ann, line 2", "far"]),
        ("ragged.csv", &["ragged.csv, line 3"]),
        ("empty.jsonl", &["empty.jsonl", "is empty"]),
        ("dated.jsonl", &["dated.jsonl, line 1", "--text-column"]),
        ("halves/txt halves/csv", &["halves/csv", "the folder that holds both"]),
        ("absent.jsonl", &["absent.jsonl"]),
    ] {
        for command in ["train", "cv", "predict model", "convert --to jsonl", "convert --to brat"] {
            dir.refuses(&format!("{command} {input} -o out"), words);
            assert!(!dir.path("out").exists(), "{command} {input} left a folder");
        }
    }
    assert_eq!(dir.command("predict model empty.jsonl -o -").output().unwrap().stdout, b"");
}

#[test]
fn bad_scores_are_refused_by_file_and_line() {
    let dir = Dir::new();
    dir.fixture("v1/scores.json");
    let whole = dir.read("scores.json");
    dir.write("cut.json", whole.strip_suffix("]}\n").unwrap());
    dir.write("newer.json", whole.replacen("\"version\":1", "\"version\":3", 1));
    dir.write("range.tsv", "a\t0\tShe\t0\t0.1\na\t0\twalks\t1\t1.5\n");
    dir.write("nan.tsv", "a\t0\tShe\t0\t0.1\na\t0\twalks\t1\tNaN\n");
    for (input, words) in [
        ("cut.json", &["cut.json", "cut off"][..]),
        ("newer.json", &["newer.json", "version 3", "upgrade"]),
        ("range.tsv", &["range.tsv, line 2", "1.5"]),
        ("nan.tsv", &["nan.tsv, line 2", "NaN"]),
    ] {
        for command in ["eval", "rank -o out.csv", "merge -o out.json", "convert --to scores -o out.json"] {
            dir.refuses(&format!("{command} {input}"), words);
        }
    }
    dir.refuses("convert cut.json --to hare-tsv --labels Pain -o out.tsv", &["cut.json", "cut off"]);
    dir.refuses("convert scores.json --to hare-tsv -o out.tsv", &["--labels"]);
    dir.refuses("eval scores.json --set other", &["\"other\"", "\"model\""]);
    dir.refuses("eval scores.json --threshold 2", &["--threshold"]);
}

#[test]
fn a_bad_model_is_refused() {
    let dir = Dir::with_model();
    let predict = "predict model test.jsonl -o scores.json";
    dir.refuses("predict absent test.jsonl -o scores.json", &["absent", "not a model"]);
    dir.write("model/weights.safetensors", &dir.bytes("model/weights.safetensors")[..5000]);
    dir.refuses(predict, &["weights.safetensors"]);
    dir.write("model/model.json", dir.read("model/model.json").replacen("\"version\": 1", "\"version\": 3", 1));
    dir.refuses(predict, &["model.json", "version 3", "upgrade"]);
}

#[test]
fn weights_that_are_not_the_models_own_are_refused() {
    let dir = Dir::with_model();
    dir.run(&format!("train train.jsonl {SMALL} --seed 2 -o other"));
    let mut damaged = dir.bytes("model/weights.safetensors");
    *damaged.last_mut().unwrap() ^= 1;
    for weights in [damaged, dir.bytes("other/weights.safetensors")] {
        dir.write("model/weights.safetensors", weights);
        dir.refuses("predict model test.jsonl -o scores.json", &["weights.safetensors", "damaged", "another run"]);
    }
}

#[test]
fn training_refuses_what_it_cannot_do() {
    let dir = Dir::with_notes();
    dir.refuses("train train.jsonl --labels Pain -o model", &["\"Pain\"", "\"Mobility\""]);
    dir.refuses("train train.jsonl --finetune 1 -o model", &["--finetune", "best"]);
    dir.write("one.jsonl", jsonl(&notes("train", 5)[4..]));
    dir.refuses("train one.jsonl -o model", &["two labelled documents"]);
    dir.write("mine/thesis.txt", "Years of work");
    dir.refuses("train train.jsonl -o mine", &["thesis.txt"]);
}

#[test]
fn training_refuses_a_corpus_in_which_everything_is_relevant() {
    let dir = Dir::new();
    let accepted = |id: usize| {
        let label = serde_json::json!([[4, 9, "Gait"], [4, 9, "_Reviewed-Gait"]]);
        format!("{}\n", serde_json::json!({"id": id, "text": format!("She walks on day {id}."), "label": label}))
    };
    dir.write("accepted.jsonl", (0..8).map(accepted).collect::<String>());
    for command in ["train", "cv --folds 2", "tune", "tune --folds 2"] {
        dir.refuses(&format!("{command} accepted.jsonl -o out"), &["nothing", "is marked not relevant", "Mark some"]);
    }
}

#[test]
fn only_a_command_that_takes_dev_advises_it() {
    let dir = Dir::new();
    dir.write("two.jsonl", jsonl(&notes("two", 3)[1..]));
    dir.write("one.jsonl", jsonl(&notes("two", 3)[2..]));
    dir.refuses("train one.jsonl -o out", &["two labelled documents", "--dev"]);
    for command in ["cv", "tune"] {
        let output = dir.command(&format!("{command} two.jsonl --folds 2 -o out")).output().unwrap();
        assert_refused(command, &output, &["two labelled documents"]);
        assert!(!String::from_utf8_lossy(&output.stderr).contains("--dev"));
    }
}
