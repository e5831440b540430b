//! Mixed folders, their account, and references.

use crate::support::*;

const RIS: &str = "TY  - JOUR\r\nTI  - Gait\r\nAB  - It helps.\r\nER  - \r\n\r\n";

#[test]
fn a_mixed_folder_is_read_past_a_bad_file_and_accounted_for() {
    let dir = Dir::new();
    dir.write("pile/a.md", "# Falls\n\nShe *fell*.");
    dir.write("pile/b.ris", RIS);
    dir.write("pile/c.pdf", "%PDF-1.4");
    dir.write("pile/d.png", "x");
    let printed = dir.run("convert pile --to jsonl -o out.jsonl --account files.csv");
    assert_holds(&printed.stderr, "files skipped because they could not be read: 2");
    let documents = dir.read_jsonl("out.jsonl");
    assert_eq!(documents.len(), 2);
    assert_eq!(documents[0]["text"], "Falls\n\nShe fell.");
    assert_eq!(documents[1]["meta"]["source_file"], "b.ris");
    let account = dir.read("files.csv");
    assert_eq!(account.lines().count(), 5);
    for row in [
        "a.md,read,1,",
        "b.ris,read,1,",
        "c.pdf,skipped,,\"this is not a valid PDF",
        "d.png,skipped,,\"this is a picture",
    ] {
        assert_holds(&account, row);
    }
}

#[test]
fn a_bad_file_that_is_named_is_an_error_and_is_still_accounted_for() {
    let dir = Dir::new();
    dir.write("c.pdf", "%PDF-1.4");
    dir.refuses("convert c.pdf --to jsonl -o out.jsonl", &["c.pdf", "not a valid PDF"]);
    assert!(!dir.command("stats c.pdf --account files.csv").output().unwrap().status.success());
    assert_holds(&dir.read("files.csv"), "c.pdf,skipped");
}

#[test]
fn a_bad_file_among_several_that_are_named_stops_none_of_the_others() {
    let dir = Dir::new();
    dir.write("a.md", "She fell.");
    for bad in ["b.pdf", "c.zip", "d.doc", "e.csv", "f.jsonl"] {
        dir.write(bad, "{");
    }
    let printed = dir.run("convert b.pdf c.zip a.md d.doc e.csv --to jsonl -o out.jsonl");
    assert_holds(&printed.stderr, "files skipped because they could not be read: 4");
    assert_eq!(dir.read_jsonl("out.jsonl").len(), 1);
    dir.refuses("convert b.pdf d.doc --to jsonl -o none.jsonl", &["d.doc", "save it as .docx"]);
    dir.refuses("convert a.md f.jsonl --to jsonl -o none.jsonl", &["f.jsonl"]);
}

#[test]
fn a_table_gives_several_columns_of_text_or_its_abstracts_alone() {
    let dir = Dir::new();
    dir.write("a.csv", "Title,Abstract,Notes\nGait,It helps.,Small.\n");
    for (options, text) in [
        ("", "Gait\n\nIt helps."),
        ("--without-title", "It helps."),
        ("--text-column Notes --text-column Abstract", "Notes\nSmall.\n\nAbstract\nIt helps."),
    ] {
        dir.run(&format!("convert a.csv --to jsonl -o out.jsonl {options}"));
        assert_eq!(dir.read_jsonl("out.jsonl")[0]["text"], text);
    }
}

#[test]
fn references_pass_through_json_lines_back_to_ris() {
    let dir = Dir::new();
    dir.write("in.txt", RIS);
    dir.run("convert in.txt --to jsonl -o records.jsonl");
    assert_eq!(dir.run("convert records.jsonl --to ris -o -").stdout, RIS);
}
