//! No command replaces its input or another kind of file, and a bad output is told before the work.

use std::fs;

use crate::corpus::{jsonl, notes};
use crate::support::*;

/// Holds version 1's `scores.json`, `notes.jsonl`, `marks.json`, the model `paper`, and more.
fn with_files() -> Dir {
    let dir = Dir::with_version_1();
    dir.write("train.jsonl", jsonl(&notes("train", 10)));
    dir
}

#[test]
fn no_command_replaces_its_input() {
    let dir = with_files();
    dir.write("matrix.txt", "0.9 0.1\n0.1 0.9\n");
    for line in [
        "predict paper notes.jsonl -o ./notes.jsonl",
        "predict paper notes.jsonl -o absent/../notes.jsonl",
        "predict paper scores.json -o scores.json",
        "predict paper notes.jsonl -o paper/model.json",
        "predict paper notes.jsonl -o paper/weights.safetensors",
        "predict paper notes.jsonl --vectors vectors.txt -o vectors.txt",
        "find notes.jsonl --query walks -o notes.jsonl",
        "find notes.jsonl --marks marks.json -o marks.json",
        "cv train.jsonl -o train.jsonl",
        "cv train.jsonl --vectors vectors.txt -o vectors.txt",
        "export scores.json -o scores.json",
        "merge scores.json paper-scores.json -o scores.json",
        "rank scores.json --top 1 -o scores.json",
        "rank scores.json --transitions matrix.txt -o matrix.txt",
        "convert notes.jsonl --to jsonl -o notes.jsonl",
        "convert scores.json --gold notes.jsonl --to jsonl -o notes.jsonl",
        "simulate train.jsonl --query walks --order train.jsonl",
        "encode notes.jsonl -o notes.jsonl",
        "stats notes.jsonl --account notes.jsonl",
        "eval scores.json --gold notes.jsonl --account notes.jsonl",
        "compare scores.json --account scores.json",
        "view scores.json --no-open --port 0 --account scores.json",
        "train train.jsonl -o model --account train.jsonl",
        "tune train.jsonl --account train.jsonl",
    ] {
        dir.refuses(line, &["one of this command's inputs"]);
    }
}

#[test]
fn the_files_of_a_folder_and_a_texts_annotations_are_inputs() {
    let dir = with_files();
    dir.write("brat/a.txt", "She walks.");
    dir.write("brat/a.ann", "T1\tGait 4 9\twalks\n");
    dir.write("parts/a.jsonl", dir.bytes("notes.jsonl"));
    dir.write("shards/1.json", dir.bytes("scores.json"));
    dir.run("kd predict kd-baseline kd-develop --confidences -o submission");
    let submitted = dir.files("submission").pop().unwrap();
    for line in [
        "predict paper brat -o brat/a.txt",
        "convert brat/a.txt --to jsonl -o brat/a.ann",
        "convert parts --to jsonl -o parts/a.jsonl",
        "rank shards --top 1 -o shards/1.json",
        "kd score kd-develop submission --export submission/confidences.json",
        &format!("kd score kd-develop submission --scores submission/{submitted}"),
    ] {
        dir.refuses(line, &["one of this command's inputs"]);
    }
}

#[cfg(unix)]
#[test]
fn an_input_is_known_through_links_and_redirection() {
    use std::os::unix::fs::symlink;

    let dir = with_files();
    fs::create_dir(dir.path("linked")).unwrap();
    symlink("scores.json", dir.path("soft.json")).unwrap();
    symlink("../scores.json", dir.path("linked/s.json")).unwrap();
    symlink(".", dir.path("here")).unwrap();
    fs::hard_link(dir.path("scores.json"), dir.path("hard.json")).unwrap();
    for paths in [
        "scores.json -o soft.json",
        "soft.json -o scores.json",
        "scores.json -o hard.json",
        "scores.json -o here/scores.json",
        "linked -o scores.json",
    ] {
        dir.refuses(&format!("convert --to scores {paths}"), &["one of this command's inputs"]);
    }
    let line = "predict paper - -o scores.json";
    let output = dir.command(line).stdin(fs::File::open(dir.path("scores.json")).unwrap()).output().unwrap();
    assert_refused(line, &output, &["one of this command's inputs"]);
}

#[test]
fn an_output_does_not_replace_another_kind_of_file() {
    let dir = with_files();
    dir.write("odd.jsonl", r#"{"texto": "Ela anda", "label": [[4, 8, "Gait"]]}"#);
    dir.write("tags.conll", "She O\nwalks B-Gait\n");
    dir.write("brat/a.txt", "She walks.");
    dir.write("brat/a.ann", "T1\tGait 4 9\twalks\n");
    dir.write("mine.csv", "id,narrative\na,She walks\n");
    dir.write("home.html", "<!doctype html><h1>My clinic</h1>");
    dir.write("tuning/results.csv", dir.bytes("mine.csv"));
    for (line, held) in [
        ("predict paper notes.jsonl -o train.jsonl", "a corpus"),
        ("predict paper notes.jsonl -o odd.jsonl", "other JSON"),
        ("find notes.jsonl --query walks -o tags.conll", "a corpus"),
        ("merge scores.json -o brat/a.ann", "a corpus"),
        ("demo -o train.jsonl", "a corpus"),
        ("cv train.jsonl -o marks.json", "review marks"),
        ("rank scores.json -o paper/model.json", "a model"),
        ("convert notes.jsonl --to jsonl -o paper/weights.safetensors", "a model"),
        ("convert notes.jsonl --to jsonl -o scores.json", "scores"),
        ("rank scores.json -o mine.csv", "not known to be"),
        ("stats notes.jsonl --account mine.csv", "not known to be"),
        ("tune train.jsonl", "not known to be"),
        ("export scores.json -o home.html", "not HARE's viewer"),
        ("simulate train.jsonl --query walks --order scores.json", "scores"),
        ("kd score kd-develop kd-develop --export train.jsonl", "a corpus"),
    ] {
        dir.refuses(line, &[held, "--overwrite"]);
    }
}

#[test]
fn a_folder_does_not_replace_an_input_or_anothers_files() {
    let dir = with_files();
    dir.write("given/scenario1-ABC/input_salud.txt", "El asma afecta.");
    dir.write("theirs/model.json", r#"{"modelTopology": {}}"#);
    dir.refuses("kd predict kd-baseline given -o given", &["would replace the input given"]);
    dir.refuses("kd predict kd-baseline kd-develop -o given", &["input_salud.txt"]);
    dir.refuses("train train.jsonl --encoder paper -o paper", &["would replace the input paper"]);
    dir.refuses("train train.jsonl -o theirs", &["theirs", "--overwrite"]);
}

#[test]
fn a_rerun_replaces_its_own_output() {
    let dir = with_files();
    dir.write("texts/a.txt", "She walks.");
    dir.write("pile/a.md", "She walks.");
    dir.write("noted.jsonl", r#"{"text": "She walks.", "note": "Seen today"}"#);
    dir.write("empty.json", "");
    for line in [
        "predict paper texts -o texts/scores.json",
        "predict paper notes.jsonl -o paper/scores.json.gz",
        "predict paper notes.jsonl -o empty.json",
        "find pile --query walks -o pile/scores.json",
        "find noted.jsonl --query walks -o noted.json --account files.csv",
        "rank noted.json -o ranking.csv",
        "rank scores.json -o ranking.tsv.gz",
        "convert scores.json --to segments -o segments.csv",
        "convert scores.json --to label-studio -o tasks.json",
        "convert scores.json --to conll -o tags.txt",
        "convert paper-scores.json --to hare-tsv -o predictions.tsv",
        "simulate train.jsonl --query walks --order order.txt",
        "kd predict kd-baseline kd-develop --confidences -o kd-develop/submitted",
        "kd score kd-develop kd-develop/submitted --export kd.json --scores phrases.json",
        "demo -o demo.json",
    ] {
        dir.run(line);
        let first = dir.contents();
        dir.run(line);
        assert!(dir.contents() == first, "hare {line} gave other files the second time");
    }
    assert_holds(&dir.unzipped("ranking.tsv.gz"), "rank\tid\t");
}

#[test]
fn a_bad_path_is_refused_before_anything_is_read() {
    let dir = with_files();
    for command in ["predict absent", "find --query walks", "cv", "rank", "merge", "convert --to jsonl", "export"] {
        let check = |output: &str, words| dir.refuses(&format!("{command} absent.jsonl -o {output}"), words);
        check("new/", &["new/", "is a folder"]);
        check("paper", &["paper", "is a folder"]);
        check("notes.jsonl/out", &["notes.jsonl is not a folder"]);
        check("r.xlsx", &["r.xlsx", "no .xlsx files", ".csv"]);
        assert!(!dir.path("new").exists());
    }
    for command in ["train", "tune", "kd train", "kd predict absent", "convert --to brat"] {
        dir.refuses(&format!("{command} absent.jsonl -o notes.jsonl/out"), &["notes.jsonl is not a folder"]);
    }
}

#[test]
fn two_outputs_do_not_share_a_path() {
    let dir = with_files();
    dir.refuses("rank scores.json -o r.csv --account ./r.csv", &["another output"]);
    dir.refuses("kd score kd-develop kd-develop --export k.json --scores k.json", &["another output"]);
}

#[test]
fn a_name_that_misleads_gets_a_warning() {
    let dir = with_files();
    assert_holds(&dir.run("rank scores.json -o top.txt").stderr, "top.txt will hold JSON");
    assert_holds(&dir.run("convert scores.json --to segments -o s.json").stderr, "should end in .csv");
}

#[cfg(unix)]
#[test]
fn dev_stdout_is_written_as_the_shell_opened_it() {
    let dir = with_files();
    let lines = dir.run("convert notes.jsonl --to jsonl -o /dev/stdout").stdout;
    dir.write("all.jsonl", &lines);
    let appending = fs::File::options().append(true).open(dir.path("all.jsonl")).unwrap();
    assert!(dir.command("convert notes.jsonl --to jsonl -o /dev/stdout").stdout(appending).status().unwrap().success());
    assert_eq!(dir.read("all.jsonl"), lines.repeat(2));
}

#[cfg(unix)]
#[test]
fn an_output_keeps_the_mode_of_the_one_it_replaces() {
    use std::os::unix::fs::PermissionsExt;

    let dir = with_files();
    let mode = |name| dir.path(name).metadata().unwrap().permissions().mode() & 0o777;
    dir.run("merge scores.json -o out.json");
    assert_eq!(mode("out.json"), mode("train.jsonl"));
    fs::set_permissions(dir.path("out.json"), PermissionsExt::from_mode(0o600)).unwrap();
    dir.run("merge scores.json -o out.json");
    assert_eq!(mode("out.json"), 0o600);
}
