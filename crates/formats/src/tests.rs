use std::io::Write;

use proptest::prelude::*;

use crate::columns::{conll, hare_tsv};
use crate::input::file::File;
use crate::input::source::read_all;
use crate::input::spans::Unit;
use crate::records::jsonl::Layout;
use crate::records::{jsonl, label_studio};
use crate::standoff::brat;
use crate::*;
use hare_core::analysis::predicted;
use hare_core::analysis::settings::Choices;
use hare_core::analysis::track::tracks;
use hare_core::corpus::gold::LabelFilter;
use hare_core::corpus::offsets::{CharRange, TextIndex};
use hare_core::corpus::strategies::{document, seeded};
use hare_core::scores::packed::{Column, Tokens};
use hare_core::scores::score::Score;
use hare_core::scores::stored::{CLOSING_LINE, document_line, header_line};
use hare_core::scores::{Annotation, Scores};

fn read<N: AsRef<str>, C: AsRef<[u8]>>(files: &[(N, C)], reading: &ReadOptions) -> Result<Scores, ReadError> {
    let folder = (files.len() > 1).then_some("folder");
    read_all(
        files.iter().map(|(name, content)| File::in_memory(name.as_ref(), content.as_ref())).collect(),
        folder,
        reading,
    )
}

fn read_one(name: &str, content: &str) -> Scores {
    read(&[(name, content)], &ReadOptions::default()).unwrap()
}

/// `id: text=Label, ...`, or `id unlabelled`.
fn summary(document: &Document) -> String {
    let text = TextIndex::new(&document.text);
    let Some(gold) = &document.gold else { return format!("{} unlabelled", document.id) };
    let spans = gold.fragments().map(|(range, label)| format!("{}={label}", text.slice(range)));
    let links = gold.relations.iter().map(|link| format!("{}>{}={}", link.from, link.to, link.label));
    format!("{}: {}", document.id, spans.chain(links).collect::<Vec<_>>().join(", "))
}

#[track_caller]
fn check(files: &[(&str, &str)], expected: &[&str]) -> String {
    let reading = ReadOptions::default();
    let found: Vec<String> =
        read(files, &reading).unwrap().documents.iter().map(|scored| summary(&scored.document)).collect();
    assert_eq!(found, expected);
    reading.notices.take().join("\n")
}

#[track_caller]
fn refused<C: AsRef<[u8]>>(files: &[(&str, C)], expected: &str) {
    let message = read(files, &ReadOptions::default()).unwrap_err().to_string();
    assert!(message.contains(expected), "{message}");
}

#[test]
fn json_lines_of_each_tool() {
    let lines = [
        r#"{"id":7,"text":"🙂 walks","label":[[2,7,"Gait"]]}"#,
        r#"{"Text":"sits","LABELS":[["0",4.0,"Pose"]]}"#,
        r#"{"text":"a b","entities":[{"id":5,"start_offset":0,"end_offset":1,"label":"X"},{"id":6,"start_offset":2,"end_offset":3,"label":"Y"}],"relations":[{"from_id":6,"to_id":5,"type":"of"}]}"#,
        r#"{"text":"runs","spans":[{"start":0,"end":4,"label":"Gait"}],"answer":"reject"}"#,
        r#"{"text":"rests","answer":"accept"}"#,
        r#"{"tokens":["Left","knee","hurts"],"ner_tags":["B-Body","I-Body","O"]}"#,
        r#"{"text":"plain","label":"a document's class"}"#,
    ];
    let expected = [
        "7: walks=Gait",
        "a-2: sits=Pose",
        "a-3: a=X, b=Y, 1>0=of",
        "a-4 unlabelled",
        "a-5: ",
        "a-6: Left knee=Body",
        "a-7 unlabelled",
    ];
    for line_end in ["\n", "\r\n\r\n", "\r"] {
        assert!(check(&[("a.jsonl", &lines.join(line_end))], &expected).contains("rejected"));
    }
    check(&[("a.json", &format!("[\n{}\n]", lines.join(",\n")))], &expected);
    check(&[("a.json", r#"[["he walks", {"entities": [[3, 8, "Gait"]]}]]"#)], &["a-1: walks=Gait"]);
}

#[test]
fn doccano_may_call_the_text_data() {
    let lines = r#"{"id":1,"data":"She walks","label":[[4,9,"Gait"]]}
{"id":2,"data":"2020-01-31","text":"He sits","label":[[3,7,"Rest"]]}"#;
    check(&[("a.jsonl", lines)], &["1: walks=Gait", "2: sits=Rest"]);
}

#[test]
fn bad_json_names_its_line_and_cause() {
    let first = "{\"id\":\"a\",\"text\":\"ok\"}\n";
    for (second, cause) in [
        (r#"{"id":"a","text":""}"#, "duplicate id"),
        (r#"{"text":"ab","label":[[1,3,"X"]]}"#, "the span 1-3 ends past"),
        (r#"{"text":"ab","label":[[-1,1,"X"]]}"#, "the offset \"-1\""),
        (r#"{"text":"ab","spans":[{"start":0,"end":1,"label":"X","text":"b"}]}"#, "the span should read \"b\""),
        (r#"{"tokens":["a"],"ner_tags":[1]}"#, "the tag 1 is a number with no name"),
        (r#"{"text":"ab"#, "the JSON is cut off"),
        (r#"{"text":NaN}"#, "a value is NaN"),
        (&format!("{{\"text\":{}", "[".repeat(200)), "the JSON nests deeper"),
    ] {
        refused(&[("a.jsonl", format!("{first}{second}"))], &format!("a.jsonl, line 2: {cause}"));
    }
    refused(&[("a.jsonl", " \n")], "the file is empty");
    refused(&[("a.jsonl", b"{\"text\":\"caf\xe9\"}")], "line 1: this is not UTF-8");
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn gzip_and_utf16_read_as_the_plain_file() {
    let line = r#"{"id":"é","text":"🙂 walks"}"#;
    let utf16: Vec<u8> = format!("\u{feff}{line}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [gzip(line.as_bytes()), utf16] {
        assert_eq!(read(&[("a.jsonl.gz", bytes)], &ReadOptions::default()).unwrap(), read_one("a.jsonl", line));
    }
    refused(&[("a.jsonl.gz", &gzip(line.as_bytes())[..20])], "cut off");
    refused(&[("a.json.gz", gzip(&vec![b'['; 1 << 20]).repeat(80))], "over 200 times its size");
}

#[test]
fn standoff_folders() {
    let ann = "T1\tGait 2 7;12 16\twalks runs\r\nT2\tWho 0 1\t🙂\nR1\tby Arg1:T1 Arg2:T2\nA1\tSure T1\nT3\tX 3 3\t\n";
    let notices = check(
        &[
            ("b.txt", "x"),
            ("sub/a.TXT", "🙂 walks and runs"),
            ("sub/a.ann", ann),
            (".hidden.txt", ""),
            ("notes.pdf", ""),
        ],
        &["b unlabelled", "sub/a: walks=Gait, runs=Gait, 🙂=Who, 0>1=by"],
    );
    assert!(
        notices.contains("empty spans left out: 1 (sub/a.ann, line 5)") && notices.contains("notes.pdf"),
        "{notices}"
    );
    for offsets in ["3 8", "4 9"] {
        check(&[("a.txt", "\u{feff}he walks"), ("a.ann", &format!("T1\tGait {offsets}\twalks"))], &["a: walks=Gait"]);
    }
    refused(
        &[("a.txt", "she walks"), ("a.ann", "\nT1\tGait 3 8\twalks")],
        "a.ann, line 2: the span should read \"walks\"",
    );
    refused(&[("b.txt", ""), ("a.ann", "")], "a.ann: its text, \"a.txt\", is missing");
    check(&[("txt/a.txt", "up a|b"), ("csv/a.csv", "Gait|3|6|a|b|Objective|Patient|0")], &["a: a|b=Gait"]);

    let xml = r#"<annotations><annotation><mention id="m"/><span start="3" end="5"/><span start="8" end="10"/>
        <spannedText>up ... on</spannedText></annotation><classMention id="m"><mentionClass id="Gait"/></classMention></annotations>"#;
    check(&[("a.txt", "🙂 up & on"), ("a.txt.knowtator.xml", xml)], &["a: up=Gait, on=Gait"]);
    refused(&[("a.txt", ""), ("a.knowtator.xml", &"<a b='/>'><!--</a>-->".repeat(9000))], "nests deeper");
}

#[test]
fn conll_schemes_agree() {
    for tags in
        [["I-A", "I-A", "B-A", "O"], ["B-A", "I-A", "B-A", "O"], ["B-A", "E-A", "S-A", "O"], ["B-A", "L-A", "U-A", "O"]]
    {
        for layout in ["{word}\t{tag}", "{word} NN {tag}", "{number}\t{word}\t{tag}\t_"] {
            let row = |(at, word): (usize, &str)| {
                layout.replace("{number}", &(at + 1).to_string()).replace("{word}", word).replace("{tag}", tags[at])
            };
            let sentence = ["#", "\"", "hip", "."].into_iter().enumerate().map(row).collect::<Vec<_>>().join("\r\n");
            let both = format!("# text = x\n{sentence}\n\n\n{sentence}");
            check(&[("a.tsv", &both)], &["a-1: # \"=A, hip=A", "a-2: # \"=A, hip=A"]);
            check(&[("a.txt", &format!("-DOCSTART- O\n\n{both}"))], &["a-1: # \"=A, hip=A, # \"=A, hip=A"]);
        }
    }
    refused(&[("a.conll", "a\tO\nb\tX-Y\nc\tO")], "line 2: \"X-Y\" is not a tag");
    check(&[("a.txt", "Today I walked")], &["a unlabelled"]);
}

#[test]
fn webanno_and_pubtator() {
    let tsv = "#FORMAT=WebAnno TSV 3.3\n#T_SP=x.Entity|identifier|value\n#T_RL=x.Link|label|BT_x.Entity\n\n\n#Text=🙂 a\\_b\n\
        1-1\t0-2\t🙂\t*\t*\t_\t_\t\n1-2\t3-6\ta\\_b\t*[1]\tA\\|B[1]\tof\t1-1[0_1]\t\n\n#Text=cd\n2-1\t7-9\tcd\t_\t_\t_\t_\t\n2-1.1\t7-8\tc\t*[1]|*[2]\tA\\|B[1]|C[2]\t_\t_\t\n";
    check(&[("a.tsv", tsv)], &["a: 🙂=Entity, a_b\nc=A|B, c=C, 0>1=of"]);
    let notices = check(
        &[("a.txt", "1|t|Gout.\n1|a|It hurts\n1\t9\t14\thurts\tPain\tD1\n1\tCID\tD1\tD2\n\n2|t|None\n")],
        &["1: hurts=Pain", "2: "],
    );
    assert!(notices.contains("relations between concepts"));
    refused(&[("a.txt", "1|t|Gout.\n1\t0\t3\tGout\tPain")], "line 2: the span should read");
}

#[test]
fn label_studio_takes_the_ground_truth_else_the_latest() {
    let annotation = |label: &str, extra: &str| {
        format!(
            r#"{{{extra},"result":[{{"type":"choices","value":{{"choices":["x"]}}}},{{"value":{{"start":3,"end":5,"labels":["{label}"]}}}}]}}"#
        )
    };
    let (old, new) = (annotation("Old", r#""updated_at":"2020""#), annotation("New", r#""updated_at":"2021""#));
    let (cancelled, truth) =
        (annotation("No", r#""updated_at":"2022","was_cancelled":true"#), annotation("True", r#""ground_truth":true"#));
    let task =
        |annotations: &[&str]| format!(r#"{{"data":{{"body":"🙂 up"}},"annotations":[{}]}}"#, annotations.join(","));
    let tasks = format!("[{},{},{}]", task(&[&new, &old, &cancelled]), task(&[&truth, &new]), task(&[&cancelled]));
    let notices = check(&[("a.json", &tasks)], &["a-1: up=New", "a-2: up=True", "a-3 unlabelled"]);
    assert!(notices.contains("the latest was taken: 1") && notices.contains("not labelled spans, left out: 2"));
    let minimal = r#"[{"id":1,"text":"🙂 up","tag":[{"start":2,"end":4,"text":"up","labels":["A"]}]},{"id":2,"text":"x","annotation_id":9}]"#;
    check(&[("a.json", minimal)], &["1: up=A", "2: "]);
}

#[test]
fn pipeline_output_becomes_sets() {
    let rows = r###"{"text":"none","entities":[]}
{"text":"Zoë Bergen","entities":[{"entity":"B-PER","score":0.9,"word":"zoe","start":0,"end":3},{"entity":"I-LOC","score":"0.25","word":"##gen","start":7,"end":10}]}"###;
    let scores = read_one("ner.jsonl", rows);
    assert_eq!(scores.sets.iter().map(|set| set.name.as_str()).collect::<Vec<_>>(), ["ner", "ner by label"]);
    assert_eq!(
        scores.documents[1].annotation(0).unwrap().labels[0].scores.unpack(),
        [9000, 2500].map(Score::from_units)
    );
    assert_eq!(scores.documents[0].document.gold, None);
    refused(&[("a.jsonl", rows.replace("0.9", "1.5"))], "line 2: bad score: 1.5 is outside 0 to 1");
    refused(&[("a.jsonl", rows.replace("\"start\":7", "\"start\":6"))], "should read \"##gen\"");
}

#[test]
fn tables_as_people_save_them() {
    let clean = read_one("a.csv", "id,text,ward\n1,\"a, \"\"b\"\"\nc\",East\n");
    assert_eq!(
        (clean.documents[0].document.text.as_str(), clean.documents[0].document.column("Ward").as_deref()),
        ("a, \"b\"\nc", Some("East"))
    );
    for saved in [
        "Notes for May;;\r\n;;\r\nID; Text ;ward\r\n;;\r\n1;\"a, \"\"b\"\"\nc\";East",
        "\u{feff}ward\tNote ID\tTEXT\t\nEast\t1\t\"a, \"\"b\"\"\nc\"\t\n",
    ] {
        assert_eq!(read_one("a.csv", saved), clean);
    }
    refused(&[("a.csv", "id,story\n1,x")], "no column is named \"text\"");
    refused(&[("a.csv", "id,text\n1,a, b")], "line 2: the row has 3 fields");
    refused(&[("a.csv", "id,text\n1,\"a\n2,b\n")], "line 2: a quote opens");
    let table =
        hare_core::report::table::Table::new(["id"]).with_rows([vec!["=1+1".into(), " @x".into(), (-0.5).into()]]);
    assert_eq!(
        String::from_utf8(crate::tables::write::delimited(&table, b',')).unwrap(),
        "\u{feff}id\n'=1+1,' @x,-0.5\n"
    );
}

#[test]
fn predictions_tsv_as_people_save_it() {
    let clean = read_one("p.tsv", "a\t0\t\"\t1\t0.3\na\t1\t,\t0\t1\n");
    assert_eq!(summary(&clean.documents[0].document), "a: \"=relevant");
    assert_eq!(
        read_one("p.tsv", "Run 4\r\ndoc;line;token;gold;score\r\na;0;\"\"\"\";1;0,3\r\n;;;;\r\na;1;,;0;1\r\n"),
        clean
    );
    refused(&[("p.tsv", "a\t0\tx\t1\tNaN\n")], "line 1: bad score: a score is NaN");
    refused(&[("p.tsv", "a\t0\tx\t1\t0\nb\t0\tx\t1\t0\na\t0\tx\t1\t0")], "line 3: duplicate id");
    for saved in ["0.9 0.1\n0.25 0.75", "\u{feff}0,9;0,1\r\n\r\n0,25;0,75\r\n", "9,1\n1,3\n"] {
        let matrix = hare_tsv::transitions(&File::in_memory("t.txt", saved.as_bytes()), &Notices::default());
        assert_eq!(matrix.unwrap().0, [[0.9, 0.1], [0.25, 0.75]]);
    }
}

#[test]
fn lookalikes_are_not_misread() {
    let unquoted = read_one("a.tsv", "id\ttext\na\t\"I fell\" she said\nb\t\"Cannot\nc\t4\" step\n");
    let texts: Vec<&str> = unquoted.documents.iter().map(|scored| scored.document.text.as_str()).collect();
    assert_eq!(texts, ["\"I fell\" she said", "\"Cannot", "4\" step"]);
    check(&[("a.txt", "Eating I\nBathing S\n")], &["a unlabelled"]);
    check(
        &[(
            "a.jsonl",
            r#"{"Note ID":"n","text":"ab","ents":[{"start":0,"end":1,"label":"X"},{"start":1,"end":2,"label":"X","answer":"reject"}]}"#,
        )],
        &["n: a=X"],
    );
    check(&[("a.jsonl", r#"{"tokens":["a"],"ner_tags":[-1]}"#)], &["a-1 unlabelled"]);
    let twice = r#"[{"id":1,"text":"x","annotation_id":2,"updated_at":"2"},{"id":1,"text":"x","annotation_id":1,"updated_at":"1","label":[{"start":0,"end":1,"labels":["A"]}]}]"#;
    check(&[("a.json", twice)], &["1: "]);
    check(&[("corpus/a.txt", "x"), ("saved/a.txt.knowtator.xml", "<annotations/>")], &["corpus/a: "]);
    refused(
        &[("a.jsonl", r#"{"text":"x","entities":[{"entity":"LABEL_0","score":1,"start":0,"end":1}]}"#)],
        "id2label",
    );
    let by_column = hare_tsv::transitions(&File::in_memory("t.txt", *b"0.75 0.5\n0.25 0.5"), &Notices::default());
    assert_eq!(by_column.unwrap().0, [[0.75, 0.25], [0.5, 0.5]]);
}

#[test]
fn scores_files_say_what_is_wrong() {
    let easy = |scores: &str| {
        format!(
            r#"{{"format":"hare-scores","version":1,"sets":[{{"name":"m"}}],"documents":[{{"id":1,"text":"a b","sets":{{"m":{{"starts":[0,2],"ends":[1,3],"scores":{scores}}}}}}}]}}"#
        )
    };
    assert_eq!(
        read_one("s.json", &easy("[0.1,0.8]")),
        read_one("s.json", &easy(r#"{"floor":0.1,"tokens":[1],"scores":[0.8]}"#))
    );
    refused(&[("s.json", easy("[0.1]"))], "there are 1 scores for 2 tokens");
    refused(&[("s.json", easy("[0.1,2]"))], "the score 2 is outside 0 to 1");
    refused(&[("s.json", easy("[0.1,NaN]"))], "NaN");
    refused(&[("s.json", r#"{"format":"hare-scores","version":2,"sets":7}"#)], "newer than the version 1");
    refused(&[("s.json", header_line(&[SetInfo::binary("m")]))], "cut off: its closing line is missing");
}

fn scored() -> impl Strategy<Value = Scores> {
    (document(), prop::collection::vec(0..=10_000u16, 1..9)).prop_map(|(document, units)| {
        let tokens = Tokens::in_text(&document.text, &document.tokens(), Breaks::Line);
        let scores: Vec<Score> = units.into_iter().cycle().take(tokens.len()).map(Score::from_units).collect();
        let annotations = vec![Some(Annotation { tokens, labels: vec![Column::new(&scores).into()] })];
        Scores {
            sets: vec![SetInfo::binary("set")],
            documents: vec![ScoredDocument { annotations, ..document.into() }],
        }
    })
}

/// Each span's label and visible characters, for formats that may move white space.
fn visible_spans(document: &Document) -> Vec<(String, String)> {
    let text = TextIndex::new(&document.text);
    let spans = document.gold.iter().flat_map(|gold| &gold.spans).map(|span| {
        (
            span.label.clone(),
            span.fragments.iter().flat_map(|&range| text.slice(range).split_whitespace()).collect::<String>(),
        )
    });
    spans.filter(|(_, text)| !text.is_empty()).collect()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn scores_round_trip_even_when_reformatted(scores in scored()) {
        let written = header_line(&scores.sets) + &document_line(&scores.documents[0], &scores.sets, true) + CLOSING_LINE;
        let sorted_and_indented = format!("{:#}", serde_json::from_str::<serde_json::Value>(&written).unwrap());
        prop_assert_eq!(&read_one("s.json", &written), &scores);
        prop_assert_eq!(&read_one("s.json", &sorted_and_indented), &scores);
    }

    #[test]
    fn json_formats_round_trip(mut document in document(), partial: bool) {
        if partial && !document.text.is_empty() {
            let gold = document.gold.as_mut().unwrap();
            (gold.reviewed, gold.covered) = (Some(vec![CharRange::new(0, 1)]), Some(vec!["Gait".into()]));
        }
        document.meta.insert("ward".into(), "East".into());
        let notices = Notices::default();
        let lines = [Layout::Doccano, Layout::Prodigy, Layout::Spacy].map(|layout| jsonl::line(&document, layout, &notices));
        let tasks = [Unit::Utf16, Unit::CodePoints].map(|unit| format!("[{}]", label_studio::task(&document, None, unit, &notices)));
        for written in lines.iter().chain(&tasks[..1]) {
            prop_assert_eq!(&read_one("a.json", written).documents[0].document, &document);
        }
        prop_assert_eq!(visible_spans(&read_one("a.json", &tasks[1]).documents[0].document), visible_spans(&document));
    }

    #[test]
    fn label_studio_predictions_round_trip(scores in scored()) {
        let (scored, set) = (&scores.documents[0], &scores.sets[0]);
        let segments = |scored: &ScoredDocument| {
            predicted::segments(&scored.document, scored.annotation(0).unwrap(), set, &Choices::default().settings(set))
        };
        let task = label_studio::task(&scored.document, Some(("set", &segments(scored))), Unit::Utf16, &Notices::default());
        prop_assert_eq!(segments(&read_one("a.json", &format!("[{task}]")).documents[0]), segments(scored));
    }

    #[test]
    fn brat_round_trips(document in document()) {
        let files = brat::Writer::default().files(&document, &Notices::default());
        let again = &read(&files, &ReadOptions::default()).unwrap().documents[0].document;
        prop_assert_eq!((&again.id, &again.text, visible_spans(again)), (&document.id, &document.text, visible_spans(&document)));
    }

    #[test]
    fn conll_keeps_each_span_or_counts_it(document in document()) {
        let notices = Notices::default();
        let again = read_one("a.conll", &conll::document(&document, &notices)).documents.remove(0).document;
        prop_assert_eq!(again.text.split_whitespace().collect::<String>(), document.text.split_whitespace().collect::<String>());
        let count = |notice: &String| notice.split_once(": ").unwrap().1.split(' ').next().unwrap().parse::<usize>().unwrap();
        let left_out: usize = notices.take().iter().map(count).sum();
        prop_assert!(visible_spans(&again).iter().all(|span| visible_spans(&document).contains(span)));
        prop_assert_eq!(visible_spans(&again).len() + left_out, document.gold.unwrap().spans.len());
    }

    #[test]
    fn predictions_tsv_round_trips(scores in scored()) {
        let columns = |scored: &ScoredDocument| {
            let (annotation, text) = (scored.annotation(0).unwrap(), TextIndex::new(&scored.document.text));
            let (tokens, breaks) = annotation.tokens.unpack();
            let words: Vec<String> = tokens.iter().map(|&token| text.slice(token).trim().to_owned()).collect();
            (words, breaks, annotation.labels.clone(), scored.document.gold.as_ref().unwrap().on_tokens(&tokens, &LabelFilter::anything()))
        };
        let (scored, set) = (&scores.documents[0], &scores.sets[0]);
        let annotation = scored.annotation(0).unwrap();
        prop_assume!(!annotation.tokens.is_empty());
        let tracks = tracks(&scored.document, annotation, set, &Choices::default().settings(set).preparation);
        let rows = hare_tsv::rows(&scored.document, &annotation.tokens.ranges(), &tracks[0], &Notices::default());
        prop_assert_eq!(columns(&read_one("a.tsv", &rows).documents[0]), columns(scored));
    }
}

#[test]
fn brat_file_names_stay_inside_their_folder() {
    let (mut writer, notices) = (brat::Writer::default(), Notices::default());
    let names =
        ["../up", "/root", "C:\\x", "a", "A"].map(|id| writer.files(&Document::new(id, ""), &notices).remove(0).0);
    assert_eq!(names, ["_../up.txt", "_/root.txt", "C__x.txt", "a.txt", "A-5.txt"]);
}
