//! `predict` at scale: pipes, kills, shards, unreadable documents and full disks.

use std::io::Write;
use std::process::Stdio;

use serde_json::json;

use crate::corpus::{Note, below, jsonl, notes, rng};
use crate::support::*;

#[test]
fn standard_input_gives_the_same_scores_on_standard_output() {
    let dir = Dir::with_model();
    dir.run("predict model test.jsonl -o scores.json");
    let piped = dir.pipe("test.jsonl", "predict model - -o -");
    assert_eq!((piped.stdout, piped.stderr), (dir.read("scores.json"), String::new()));
    assert_eq!(dir.pipe("scores.json", "rank - --top 3").stdout, dir.run("rank scores.json --top 3").stdout);

    dir.run("predict model test.jsonl -o scores.json.gz");
    assert_eq!(dir.unzipped("scores.json.gz"), dir.read("scores.json"));
    assert!(!dir.path("scores.json.gz.partial").exists());
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let dir = Dir::with_model();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = dir.command("predict model test.jsonl -o -").stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), String::from_utf8(output.stderr).unwrap()), (Some(0), String::new()));
}

/// `predict` saves its work every few hundred kilobytes. Spaces fill those, and cost nothing to score.
fn bulky_notes() -> Vec<Note> {
    notes("bulk", 400).into_iter().map(|note| Note { text: note.text + &" ".repeat(10_000), ..note }).collect()
}

/// The whole document lines in a partial file.
fn finished(partial: &[u8]) -> usize {
    partial.iter().filter(|&&byte| byte == b'\n').count().saturating_sub(1)
}

#[test]
fn a_run_killed_three_times_gives_one_runs_scores() {
    let dir = Dir::with_model();
    let corpus = jsonl(&bulky_notes());
    let mut rng = rng("kills");
    dir.write("bulk.jsonl", &corpus);
    dir.run("predict model bulk.jsonl -o whole.json");
    dir.run("predict model test.jsonl -o scores.json");
    let earlier = dir.read("scores.json");

    let predict = "predict model - -o scores.json";
    let mut saved = 0;
    for _ in 0..3 {
        let mut child = dir.command(predict).stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let size = || dir.path("scores.json.partial").metadata().map_or(0, |found| found.len());
        // The pipe stays open, so the run cannot end first, and it holds little, so the run cannot lag far.
        let mut input = child.stdin.take().unwrap();
        let enough = size() + 50_000 + below(&mut rng, 600_000) as u64;
        for line in corpus.split_inclusive('\n').take_while(|_| size() < enough) {
            input.write_all(line.as_bytes()).unwrap();
        }
        child.kill().unwrap();
        assert!(!child.wait().unwrap().success());
        let now = finished(&dir.bytes("scores.json.partial"));
        assert!(saved < now && now < 400, "{now} documents are finished, after {saved}");
        assert_eq!(dir.read("scores.json"), earlier);
        saved = now;
    }
    assert_holds(&dir.pipe("bulk.jsonl", predict).stderr, &format!("Resuming after {saved} finished"));
    dir.assert_same("whole.json", "scores.json");
    assert!(!dir.path("scores.json.partial").exists());
}

#[test]
fn a_partial_file_cut_at_any_byte_resumes() {
    let dir = Dir::with_model();
    let mut rng = rng("cuts");
    dir.run("predict model test.jsonl -o whole.json");
    let whole = dir.bytes("whole.json");
    let header = whole.iter().position(|&byte| byte == b'\n').unwrap() + 1;
    let end = whole.len();
    let edges = [0, header / 2, header - 1, header, end - 4, end - 3, end - 1, end];
    for cut in edges.into_iter().chain((0..6).map(|_| below(&mut rng, end))) {
        dir.write("scores.json.partial", &whole[..cut]);
        let stderr = dir.run("predict model test.jsonl -o scores.json").stderr;
        let kept = finished(&whole[..cut]).min(12);
        assert_eq!(stderr.contains(&format!("Resuming after {kept} finished")), kept > 0, "cut at {cut}: {stderr}");
        assert!(dir.bytes("scores.json") == whole, "cut at {cut}");
    }
}

#[test]
fn a_partial_file_of_another_model_or_text_is_not_reused() {
    let dir = Dir::with_model();
    dir.run("predict model test.jsonl -o whole.json");
    dir.run(&format!("train train.jsonl {SMALL} --seed 2 -o other/model"));
    let mut edited = notes("test", 12);
    edited[5] = edited[5].after("Edited. ");
    dir.write("edited.jsonl", jsonl(&edited));
    for earlier in ["other/model test.jsonl", "model edited.jsonl", "model test.jsonl --floor 0.5"] {
        dir.write("scores.json.partial", dir.run(&format!("predict {earlier} -o -")).stdout);
        dir.run("predict model test.jsonl -o scores.json");
        dir.assert_same("whole.json", "scores.json");
    }
}

#[test]
fn shards_merge_and_rank_as_one_run() {
    let dir = Dir::with_model();
    dir.write("many.jsonl", jsonl(&notes("many", 100)));
    dir.run("predict model many.jsonl -o whole.json");
    for (shard, documents) in [(1, 34), (2, 33), (3, 33)] {
        dir.run(&format!("predict model many.jsonl --shard {shard}/3 -o {shard}.json"));
        assert_eq!(items(&dir.read_json(&format!("{shard}.json"))["documents"]).len(), documents);
    }
    assert_eq!(dir.run("merge 3.json 1.json 2.json -o merged.json").stderr, "");
    dir.assert_same("whole.json", "merged.json");
    assert_eq!(dir.json("eval 1.json 2.json 3.json"), dir.json("eval whole.json"));

    let top = dir.json("rank 3.json 1.json 2.json --top 7");
    assert_eq!(items(&top), &items(&dir.json("rank whole.json"))[..7]);
    assert_eq!(column(&top, "segments"), [4; 7]);
    dir.run("rank 1.json 2.json 3.json --top 7 -o top.json");
    assert_eq!(column(&dir.read_json("top.json")["documents"], "id"), column(&top, "id"));
    assert_eq!(column(&dir.json("rank top.json"), "score"), column(&top, "score"));

    dir.refuses("merge 1.json 1.json -o twice.json", &["1.json, line 2", "many-000"]);
    dir.refuses("predict model many.jsonl --shard 0/3 -o 0.json", &["from 1 to 3"]);
}

#[test]
fn a_missing_shard_is_named() {
    let dir = Dir::with_version_1();
    dir.write("test.jsonl", jsonl(&notes("test", 12)));
    for shard in [1, 2] {
        dir.run(&format!("predict paper test.jsonl --shard {shard}/3 -o {shard}.json"));
    }
    dir.write("3.json", dir.run("predict paper test.jsonl --shard 3/3").stdout);
    dir.run("predict paper test.jsonl --name other -o other.json");
    for line in [
        "merge 1.json 3.json -o part.json",
        "merge 1.json 3.json other.json -o sets.json",
        "convert 1.json 3.json --to scores -o converted.json",
        "rank 1.json 3.json -o top.json",
        "eval 3.json 1.json",
        "eval part.json",
        "eval converted.json",
        "compare part.json",
    ] {
        assert_eq!(dir.run(line).stderr.matches("is missing shard 2 of 3").count(), 1, "hare {line}");
    }
    for line in ["eval part.json 2.json", "eval sets.json --set other", "merge part.json 2.json -o all.json"] {
        assert_eq!(dir.run(line).stderr, "", "hare {line}");
    }
    assert_eq!(dir.read_json("part.json")["shards"], json!({"numbers": [1, 3], "of": 3}));
    assert_eq!(dir.read_json("all.json").get("shards"), None);
    dir.write("4.json", dir.read("1.json").replacen("[1]", "[4]", 1));
    dir.refuses("eval 4.json", &["4.json, line 1", "shards"]);
}

#[test]
fn merge_puts_two_models_sets_side_by_side() {
    let dir = Dir::with_model();
    dir.run("predict model test.jsonl --name one -o one.json");
    dir.run("predict model test.jsonl --name two --floor 0.5 -o two.json");
    dir.run("merge one.json two.json -o both.json");
    assert_eq!(column(&dir.read_json("both.json")["sets"], "name"), ["one", "two"]);
    assert_eq!(dir.json("eval both.json --set two"), dir.json("eval two.json"));
}

#[test]
fn keep_going_lists_what_it_skips_and_scores_the_rest() {
    let dir = Dir::with_model();
    let notes = notes("test", 12);
    dir.run("predict model test.jsonl -o whole.json");
    let bad = ["{\"text\": \n", "{\"text\": \"a\", \"label\": [[0, 9, \"Rest\"]]}\n"];
    dir.write("mixed.jsonl", [&jsonl(&notes[..3]), bad[0], &jsonl(&notes[3..8]), bad[1], &jsonl(&notes[8..])].concat());
    let predict = "predict model mixed.jsonl --keep-going -o scores.json";
    assert_holds(&dir.run(predict).stderr, "unreadable documents: 2");
    dir.assert_same("whole.json", "scores.json");
    let errors = dir.read("scores.json.errors");
    let places: Vec<&str> = errors.lines().map(|line| line.split_once(": ").unwrap().0).collect();
    assert_eq!(places, ["mixed.jsonl, line 4", "mixed.jsonl, line 10"]);

    for rerun in ["predict model test.jsonl -o scores.json", "predict model test.jsonl --keep-going -o scores.json"] {
        dir.run(predict);
        dir.run(rerun);
        assert!(!dir.path("scores.json.errors").exists(), "mended documents should not stay listed");
    }
}

#[test]
fn keep_going_loses_only_the_bad_record_of_an_array() {
    let dir = Dir::with_version_1();
    let ids = || column(&dir.read_json("out.json")["documents"], "id");
    let predict = "predict paper array.json --keep-going -o out.json";
    for bad in [
        r#"{"text": 7, "label": [[0, 9, "Rest"]]}"#,
        r#"{"text": "a", "weight": NaN}"#,
        r#"{"text": "half an emoji \ud83d"}"#,
        r#"{"text": "she is 5" tall"}"#,
        "null",
    ] {
        dir.write(
            "array.json",
            format!("[{{\"id\": \"a\", \"text\": \"A\"}},\n{bad},\n{{\"id\": \"b\", \"text\": \"B\"}}]"),
        );
        assert_holds(&dir.run(predict).stderr, "unreadable documents: 1");
        assert_eq!(ids(), ["a", "b"], "{bad}");
        assert_holds(&dir.read("out.json.errors"), "array.json, line 2");
        dir.refuses("predict paper array.json -o out.json", &["array.json, line 2"]);
    }
    dir.write("array.json", r#"[{"id": "a", "text": "A"}, {"id": "b", "te"#);
    assert_holds(&dir.run(predict).stderr, "cut off");
    assert_eq!(ids(), ["a"]);
}

#[test]
fn keep_going_fails_where_nothing_can_be_read() {
    let dir = Dir::with_version_1();
    dir.write("notes.csv", "id,text\na,She walks\n");
    for input in ["notes.jsonl", "notes.csv"] {
        for output in ["paper-scores.json", "-"] {
            let line = format!("predict paper {input} --text-column nope --keep-going -o {output}");
            dir.refuses(&line, &["no document could be read", "nope"]);
        }
    }
}

#[test]
fn empty_and_unspaced_documents_are_scored() {
    let dir = Dir::with_model();
    let records = ["", " \n ", "患者行走", "המטופל הולך"].map(|text| format!("{}\n", json!({"text": text})));
    dir.write("odd.jsonl", records.concat());
    dir.run("predict model odd.jsonl --explain -o scores.json");
    let mut rows = items(&dir.json("rank scores.json")).to_vec();
    rows.sort_by_key(|row| row["id"].to_string());
    assert_eq!(column(&rows.into(), "tokens"), [0, 0, 4, 2]);
}

#[cfg(unix)]
#[test]
fn a_write_that_runs_out_of_room_leaves_the_earlier_output_whole() {
    let dir = Dir::with_model();
    dir.run("predict model test.jsonl -o scores.json");
    dir.run("predict model train.jsonl -o whole.json");
    dir.run("convert test.jsonl --to jsonl -o corpus.jsonl");
    let before = dir.contents();
    for line in [
        "predict model train.jsonl -o scores.json",
        "merge whole.json -o scores.json",
        "convert train.jsonl --to jsonl -o corpus.jsonl",
        &format!("train test.jsonl {SMALL} -o model"),
    ] {
        // With the signal ignored, a write past the limit fails as it does on a full disk.
        let mut limited = dir.program("sh");
        limited.args(["-c", "trap '' XFSZ; ulimit -f 4; exec \"$@\"", "sh", HARE]).args(line.split_whitespace());
        assert_refused(line, &limited.output().unwrap(), &["cannot write", line.rsplit(' ').next().unwrap()]);
        assert!(dir.contents() == before, "hare {line} changed a file, or left one behind");
    }
    dir.run("predict model train.jsonl -o scores.json");
    dir.assert_same("whole.json", "scores.json");
}
