//! A file that claims to have none of the user's words has none. Every planted word starts with `zq`.

use base64::Engine;
use serde_json::json;

use crate::support::*;

fn with_planted_words() -> Dir {
    let dir = Dir::new();
    let note = |day: usize| {
        let spans = json!([[0, 6, "zqlabel"], [7, 13, "zqother"], [0, 13, "_Reviewed"], [14, 20, "_Reviewed-zqtopic"]]);
        let relations = json!([{"from_id": 0, "to_id": 1, "type": "zqrelation"}]);
        let text = format!("zqname zqward zqmore {day}");
        let spans = if day.is_multiple_of(3) { json!([]) } else { spans };
        format!(
            "{}\n",
            json!({"id": format!("zqid{day}"), "text": text, "zqkey": "zqvalue", "label": spans, "relations": relations})
        )
    };
    dir.write("zqfolder/zqfile.jsonl", (0..30).map(note).collect::<String>());
    dir.write("zqterms.csv", "term,label\nzqname,zqkind\nzqward,zqplace\n");
    dir
}

#[track_caller]
fn assert_clean(content: &str) {
    // Packed numbers are letters too, so the words are looked for whole.
    let words = "name ward label other topic relation id key value folder file terms kind place model fact code reader";
    for word in words.split(' ') {
        assert!(!content.to_lowercase().contains(&format!("zq{word}")), "zq{word} is in {content}");
    }
}

fn data_of(page: &str) -> String {
    let (_, address) = page.split_once("\"hare-data\" content=\"data:application/gzip;base64,").unwrap();
    let zipped = base64::engine::general_purpose::STANDARD.decode(address.split('"').next().unwrap()).unwrap();
    std::io::read_to_string(flate2::read::GzDecoder::new(&zipped[..])).unwrap()
}

#[test]
#[cfg_attr(no_page, ignore = "needs the page")]
fn an_export_without_text_has_the_same_figures_and_no_word() {
    let dir = with_planted_words();
    dir.run(&format!(
        "train zqfolder {SMALL} --mode multilabel --keep-examples --provenance zqfact=zqvalue -o zqmodel"
    ));
    dir.run(&format!("train zqfolder {SMALL} -o binary/zqmodel"));
    for command in [
        "find zqfolder --query zqname",
        "find zqfolder --terms zqterms.csv",
        "predict zqterms.csv zqfolder",
        "predict zqmodel zqfolder --explain --examples",
        "predict binary/zqmodel zqfolder --name zqname",
        "convert zqfolder/zqfile.jsonl --gold zqfolder --to scores",
    ] {
        dir.run(&format!("{command} -o zqfile.json"));
        assert_holds(&dir.run("export zqfile.json --no-text -o figures.html").stderr, "set 1 is \"zq");
        dir.run("export zqfile.json --no-text --site site");
        assert_clean(&data_of(&dir.read("figures.html")));
        assert_clean(&dir.unzipped("site/scores.json.gz"));
        assert_clean(&(dir.read("site/index.html") + &dir.files("site").concat()));

        let [whole, bare] = ["zqfile.json", "site/scores.json.gz"].map(|scores| dir.json(&format!("eval {scores}")));
        for figure in ["/f2", "/spearman", "/roc_auc", "/macro/f2", "/entities/f1"] {
            assert_eq!(whole.pointer(figure).unwrap(), bare.pointer(figure).unwrap(), "{figure} after {command}");
        }
    }
    assert_holds(&dir.unzipped("site/scores.json.gz"), "set 1 by label");
    dir.run("export zqfile.json --no-text --keep-names --site site");
    assert_holds(&dir.unzipped("site/scores.json.gz"), "zqlabel");
}

#[test]
fn a_report_without_text_has_no_word() {
    use sha2::{Digest, Sha256};

    let dir = with_planted_words();
    dir.write("zqfolder/zqother.bin", [0, 1, 2]);
    let mut acts = vec![("", json!({"name": "zqtopic"})), ("", json!({"add-query": "zqname"}))];
    acts.push(("", json!({"read-by": "document"})));
    for (reviewer, days) in [("zqreader", 0..4), ("zqname", 2..7)] {
        for day in days {
            let text = format!("{:.32x}", Sha256::digest(format!("zqname zqward zqmore {day}")));
            for decision in [
                json!({"relevant": day % 2 == 0}),
                json!({"code": {"code": "zqcode", "applies": true}}),
                json!({"note": "zqvalue"}),
            ] {
                let judged = json!({"text": text, "extent": "document", "reached": "search", "decision": decision});
                acts.push((reviewer, json!({"judge": judged})));
            }
        }
    }
    let event = |((reviewer, act), at): (_, u64)| json!({"id": format!("{at:x}"), "topic": "a", "at": at, "reviewer": reviewer, "act": act});
    let events: Vec<_> = acts.into_iter().zip(1..).map(event).collect();
    dir.write("marks.json", json!({"format": "hare-marks", "version": 2, "events": events}).to_string());

    let report = "report zqfolder --marks marks.json";
    for word in ["zqtopic", "zqcode", "zqreader"] {
        assert_holds(&dir.run(report).stdout, word);
    }
    assert_clean(&dir.run(&format!("{report} --no-text")).stdout);
    assert_clean(&dir.run(&format!("{report} --no-text --json -o report.html")).stdout);
    assert_clean(&dir.read("report.html"));
}
