//! A rerun replaces what HARE wrote and nobody changed. Anything else takes `--overwrite`.

use crate::corpus::{jsonl, notes, unlabelled};
use crate::support::*;

/// Each command, and the file that it writes.
const WRITERS: [(&str, &str); 17] = [
    ("convert notes.jsonl --to jsonl -o", "gold.jsonl"),
    ("convert notes.jsonl --to doccano -o", "doccano.jsonl.gz"),
    ("convert notes.jsonl --to label-studio -o", "tasks.json"),
    ("convert notes.jsonl --to ris -o", "export.ris"),
    ("convert notes.jsonl --to conll -o", "tags.txt"),
    ("convert notes.jsonl --to segments -o", "spans.csv"),
    ("convert paper-scores.json --to hare-tsv -o", "predictions.tsv"),
    ("rank scores.json -o", "ranking.csv"),
    ("stats notes.jsonl --account", "files.csv"),
    ("merge scores.json -o", "merged.json"),
    ("predict paper notes.jsonl -o", "predicted.json"),
    ("find notes.jsonl --query walks -o", "found.json"),
    ("simulate train.jsonl --query walking --order", "order.txt"),
    ("results project.hare -o", "results.xlsx"),
    ("demo -o", "demo.json"),
    ("kd score kd-develop kd-develop --export", "kd.json"),
    ("kd score kd-develop kd-develop --scores", "phrases.json"),
];

fn with_files() -> Dir {
    let dir = Dir::with_version_1();
    dir.write("train.jsonl", jsonl(&notes("train", 10)));
    dir.fixture("v2/project.hare");
    dir
}

#[test]
fn a_file_that_hare_did_not_write_or_that_was_edited_takes_consent() {
    let dir = with_files();
    for (command, output) in WRITERS {
        let line = format!("{command} {output}");
        dir.write(output, "Ask the ward about bed 4");
        dir.refuses(&line, &[output, "--overwrite"]);
        dir.run(&format!("{line} --overwrite"));
        dir.run(&line);
        dir.write(output, [dir.bytes(output), b"\n".to_vec()].concat());
        dir.refuses(&line, &[output, "has changed since", "--overwrite"]);
    }
}

#[test]
fn anothers_file_in_the_outputs_own_format_takes_consent() {
    let dir = with_files();
    dir.write("export.ris", "TY  - JOUR\nTI  - Falls\nAB  - She walks.\nER  - \n");
    dir.write("table.csv", "\u{feff}id,text\na,She walks\n");
    dir.refuses("convert table.csv --to jsonl -o train.jsonl", &["--overwrite"]);
    dir.refuses("convert table.csv --to ris -o export.ris", &["--overwrite"]);
    dir.refuses("rank scores.json -o table.csv", &["--overwrite"]);
    dir.refuses("predict paper notes.jsonl -o easy.json", &["--overwrite"]);
    for side in ["out.json.partial", "out.json.errors"] {
        dir.write(side, "Ask the ward");
        dir.refuses("predict paper notes.jsonl --keep-going -o out.json", &[side, "--overwrite"]);
        std::fs::remove_file(dir.path(side)).unwrap();
    }
    dir.refuses("convert notes.jsonl --to jsonl -o notes.jsonl --overwrite", &["one of this command's inputs"]);
}

#[test]
fn the_scores_and_models_of_an_earlier_release_are_known_without_a_record() {
    let dir = with_files();
    dir.run("predict paper notes.jsonl -o scores.json");
    dir.run(&format!("train train.jsonl {SMALL} -o paper"));
    assert_eq!(dir.read_json("paper/model.json")["recipe"]["preset"], "fast");
}

#[test]
fn gold_that_hare_wrote_gives_way_only_to_gold() {
    let dir = with_files();
    dir.write("bare.jsonl", unlabelled(&notes("train", 10)));
    for output in ["jsonl -o gold.jsonl", "conll -o gold.conll", "brat -o gold"] {
        dir.run(&format!("convert scores.json --to {output}"));
        dir.run(&format!("convert notes.jsonl --to {output}"));
        dir.run(&format!("convert train.jsonl --to {output}"));
        for input in ["bare.jsonl", "scores.json"] {
            dir.refuses(&format!("convert {input} --to {output}"), &["holds gold", "--overwrite"]);
        }
        dir.run(&format!("convert bare.jsonl --to {output} --overwrite"));
    }
}

#[test]
fn a_folder_is_replaced_until_someone_changes_it() {
    let dir = with_files();
    for (command, file) in [
        ("convert train.jsonl --to brat -o brat", "brat/train-001.ann"),
        ("convert train.jsonl --to text -o texts", "texts/mine.txt"),
        (&format!("train train.jsonl {SMALL} -o model"), "model/model.json"),
        ("kd predict kd-baseline kd-develop -o sent", "sent/scenario1-ABC/output_A_salud.txt"),
    ] {
        dir.run(command);
        dir.run(command);
        dir.write(file, "");
        dir.refuses(command, &["has changed since", "--overwrite"]);
        dir.run(&format!("{command} --overwrite"));
    }
    dir.write("brat/thesis.docx", "Mine");
    dir.refuses("convert train.jsonl --to brat -o brat --overwrite", &["thesis.docx", "new or empty folder"]);
}

#[test]
#[cfg_attr(no_page, ignore = "needs the page")]
fn a_sites_edited_file_takes_consent() {
    let dir = with_files();
    dir.run("export scores.json --site site");
    dir.write("site/style.css", "body { color: teal }");
    dir.refuses("export scores.json --site site", &["style.css", "has changed since"]);
    dir.run("export scores.json --site site --overwrite");
}
