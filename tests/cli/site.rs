//! A site publishes what was last exported to it, and leaves other people's files alone.

use crate::corpus::{jsonl, notes};
use crate::support::*;

#[test]
#[cfg_attr(no_page, ignore = "needs the page")]
fn an_earlier_exports_text_does_not_stay_published() {
    let dir = Dir::with_version_1();
    let bulky: Vec<_> = notes("bulk", 25).iter().map(|note| note.after(&" ".repeat(100_000))).collect();
    dir.write("bulk.jsonl", jsonl(&bulky));
    dir.run("predict paper bulk.jsonl -o bulk.json");
    dir.run("export --site empty");
    dir.write("empty/CNAME", "notes.example");
    dir.write("site/CNAME", "notes.example");
    dir.run("export bulk.json --site site");
    assert!(dir.files("site").iter().any(|name| name.starts_with("hare-text-")));
    assert_holds(&dir.unzipped("site/scores.json.gz"), "bulk-000");
    dir.run("export --site site");
    assert_eq!(dir.files("site"), dir.files("empty"));
}

#[test]
#[cfg_attr(no_page, ignore = "needs the page")]
fn a_part_that_only_an_earlier_export_had_does_not_stay_published() {
    let dir = Dir::with_version_1();
    dir.run("export --site site");
    dir.write("site/index.html", dir.read("site/index.html").replace("hare-notices.txt", "hare-notices.txt extra.bin"));
    dir.write("site/extra.bin", "weights");
    dir.run("export --site site --overwrite");
    assert!(!dir.path("site/extra.bin").exists());
    assert_holds(&dir.read("site/hare-notices.txt"), "\nleptos ");
}

#[test]
#[cfg_attr(no_page, ignore = "needs the page")]
fn files_that_no_export_wrote_are_left_alone() {
    let dir = Dir::with_version_1();
    for name in ["index.html", "style.css", "scores.json.gz"] {
        dir.write(&format!("with-{name}/{name}"), "<!-- Mine -->");
        dir.refuses(&format!("export scores.json --site with-{name}"), &[name, "--overwrite"]);
    }
    assert_holds(&dir.run("export --site with-scores.json.gz").stderr, "would be published");
    assert_eq!(dir.read("with-scores.json.gz/scores.json.gz"), "<!-- Mine -->");
}

#[test]
#[cfg_attr(no_page, ignore = "needs the page")]
fn an_export_replaces_an_earlier_one_but_not_its_own_input() {
    let dir = Dir::with_version_1();
    for scores in ["scores.json", "paper-scores.json"] {
        dir.run(&format!("export {scores} --site site"));
        dir.run(&format!("export {scores} -o report.html"));
    }
    assert_eq!(dir.json("eval site/scores.json.gz"), dir.json("eval paper-scores.json"));
    dir.refuses("export site/scores.json.gz --no-text --site site", &["one of this command's inputs"]);
    assert_holds(&dir.run("export --gold notes.jsonl -o report.html").stderr, "--gold has no effect");
}
