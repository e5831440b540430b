//! An option that is accepted acts, or says that it does not.

use serde_json::json;

use crate::corpus::{by_word, jsonl, notes, scores_file};
use crate::support::*;

#[test]
fn convert_keeps_the_gold_of_the_chosen_labels() {
    let dir = Dir::new();
    dir.write("brat/a.txt", "She walks, runs and aches.");
    let spans = "T1\tPain 20 25\taches\nT2\tGait 4 9\twalks\nT3\tGait 11 15\truns\n";
    dir.write("brat/a.ann", format!("{spans}R1\tlimits Arg1:T1 Arg2:T2\nR2\tthen Arg1:T2 Arg2:T3\n"));
    dir.write("gait/a.txt", dir.bytes("brat/a.txt"));
    dir.write("gait/a.ann", "T2\tGait 4 9\twalks\nT3\tGait 11 15\truns\nR2\tthen Arg1:T2 Arg2:T3\n");
    let converted = |input: &str| dir.run(&format!("convert {input} --to doccano -o -")).stdout;
    assert_eq!(converted("brat --labels Gait"), converted("gait"));
    dir.refuses("convert brat --labels Nope --to jsonl -o out.jsonl", &["\"Nope\"", "\"Gait\", \"Pain\""]);
}

#[test]
fn converted_scores_keep_the_set_labels_and_settings() {
    let dir = Dir::with_version_1();
    for options in [
        "--set plain --threshold 0.65",
        "--set model --labels Pain",
        "--set model --threshold 0.55 --blanks 0 --smoothing none --model-scorer sum",
        "--set model --threshold Mobility=0.9",
    ] {
        dir.run(&format!("convert scores.json --to scores {options} -o out.json"));
        assert_eq!(items(&dir.read_json("out.json")["sets"]).len(), 1);
        assert_eq!(dir.json("eval out.json"), dir.json(&format!("eval scores.json {options}")), "{options}");
    }
    dir.refuses("convert scores.json --to scores --set nope -o out.json", &["\"nope\"", "\"plain\""]);
    dir.refuses("convert scores.json --to scores --labels Nope -o out.json", &["\"Nope\""]);
}

#[test]
fn ranked_scores_keep_the_settings_that_ranked_them() {
    let dir = Dir::with_version_1();
    let options = "--threshold 0.15 --blanks 0 --smoothing none --model-scorer segments";
    let printed = dir.run(&format!("rank scores.json {options} -o top.json"));
    assert_eq!(printed.stderr.matches("Using set").count(), 1);
    assert_eq!(dir.json("rank top.json"), dir.json(&format!("rank scores.json {options}")));
    assert_ne!(dir.json("rank top.json"), dir.json("rank scores.json"));
}

#[test]
fn metadata_named_like_a_figure_gets_a_column_of_its_own() {
    let dir = Dir::new();
    let meta = json!({"rank": "major", "Score": 7, "meta_rank": "taken", "novelty": "new"});
    let document = json!({"id": "a", "text": "walks", "meta": meta, "sets": {"m": by_word("walks", &[0.9])}});
    dir.write("s.json", scores_file(json!([{"name": "m"}]), &[document]));
    dir.run("rank s.json --joint -o r.csv");
    let figures = "\u{feff}rank,id,score,novelty,segments,relevant_tokens,tokens";
    let expected =
        format!("{figures},meta_Score,meta_rank,meta_novelty,meta_meta_rank\n1,a,1,1,1,1,1,7,taken,new,major\n");
    assert_eq!(dir.read("r.csv"), expected);
    assert_rows(&dir.json("rank s.json"), json!([{"score": 1, "meta_score": "7", "novelty": "new"}]));
}

/// Runs `line` with `options`, and expects a warning for each of them and for no other.
#[track_caller]
fn check_no_effect(dir: &Dir, line: &str, options: &str) {
    let stderr = dir.run(&format!("{line} {options}")).stderr;
    let warnings = stderr.lines().filter_map(|line| line.strip_prefix("warning: ")?.split_once(" has no effect "));
    let mut warned: Vec<&str> = warnings.map(|(flag, _)| flag).collect();
    let mut flags: Vec<&str> = options.split(' ').filter(|word| word.starts_with("--")).collect();
    warned.sort_unstable();
    flags.sort_unstable();
    assert_eq!(warned, flags, "hare {line} {options}");
}

#[test]
fn a_setting_with_nothing_to_act_on_says_so() {
    let dir = Dir::with_version_1();
    dir.write("matrix.txt", "0.9 0.1\n0.1 0.9\n");
    for (line, options) in [
        ("convert notes.jsonl --to jsonl -o -", "--threshold 0.3 --blanks 1 --model-scorer sum --breaks none"),
        ("convert scores.json --spans gold --to jsonl -o -", "--set plain --transitions matrix.txt"),
        ("convert scores.json --threshold 0.3 --to jsonl -o -", "--collapse-gold"),
        ("convert scores.json --to ris -o -", "--spans predicted --labels Pain --threshold 0.3"),
        ("convert scores.json --labels Pain --to hare-tsv -o -", "--threshold 0.3 --spans gold"),
        ("convert scores.json --threshold 0.3 --to scores -o -", "--gold-scorer sum --min-score 0.5"),
        ("rank scores.json --gold-scorer sum", "--min-score 0.5 --breaks none"),
        ("rank scores.json --min-score 0.5 --model-scorer sum --smoothing none", "--transitions matrix.txt"),
        ("rank scores.json --transitions matrix.txt -o top.json", "--gold-scorer sum --labels Pain"),
        ("eval scores.json --set plain --min-score 0.5", "--transitions matrix.txt"),
        ("simulate scores.json --model-scorer sum", "--threshold 0.3 --gold-scorer sum"),
        ("compare scores.json --set plain", "--shared --resamples 50 --seed 9 --group-by patient"),
        ("demo -o demo.json", "--port 0 --no-open"),
    ] {
        check_no_effect(&dir, line, options);
    }
}

#[test]
fn a_reading_option_that_no_file_uses_says_so() {
    let dir = Dir::with_version_1();
    dir.write("a.txt", "She walks.");
    dir.write("a.csv", "key,title,words\na,Gait,She walks\n");
    for (line, options) in [
        ("stats a.txt --from text --encoding latin1", "--text-column words --id-column key --offsets utf-16"),
        ("stats a.csv --text-column words --id-column key --with-title", "--sheet 2 --empty-as-unlabelled"),
        ("stats notes.jsonl --offsets code-points --tag-names O,B-X", "--with-title --tag-columns 2"),
        ("eval scores.json --from scores", "--encoding latin1 --tag-names O,B-X"),
    ] {
        check_no_effect(&dir, line, options);
    }
}

#[test]
fn a_training_option_that_the_model_lacks_says_so() {
    let dir = Dir::with_version_1();
    dir.write("train.jsonl", jsonl(&notes("train", 10)));
    let small = "train.jsonl --hidden 4 --epochs 1";
    let paper = format!("{small} --vectors vectors.txt --context 2");
    for (line, options) in [
        (&*format!("train {small} --dev train.jsonl -o model"), "--context 2 --layers 2 --dev-fraction 0.5"),
        (&format!("cv {paper} --folds 2 --dev-fraction 0.4 -o cv.json"), "--precision int8 --cache-limit 1"),
        (&format!("tune {paper} --grid dropout=0"), "--provenance a=b"),
        ("predict model notes.jsonl", "--precision int8"),
        ("kd train kd-develop --baseline -o baseline", "--epochs 2 --seeds 2 --encoder bert"),
        ("kd predict baseline kd-develop -o submission", "--encoder bert"),
    ] {
        check_no_effect(&dir, line, options);
    }
    assert_holds(&dir.run(&format!("tune {paper} --grid layers=1")).stderr, "--layers has no effect");
}
