//! JSON Lines and arrays, as each tool writes them.

use serde_json::Value;

use super::*;
use crate::input::source::Source;
use hare_core::scores::score::Score;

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
        (r#"{"id":"a","text":"other"}"#, "duplicate id"),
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

#[track_caller]
fn check_records(records: &[Value], expected: &[&str]) -> String {
    let lines: Vec<String> = records.iter().map(Value::to_string).collect();
    check(&[("a.jsonl", &lines.join("\n"))], expected)
}

#[test]
fn lookalikes_are_not_misread() {
    let spans = json!([{"start": 0, "end": 1, "label": "X"}, {"start": 1, "end": 2, "label": "X", "answer": "reject"}]);
    check_records(&[json!({"Note ID": "n", "text": "ab", "ents": spans})], &["n: a=X"]);
    check_records(&[json!({"tokens": ["a"], "ner_tags": [-1]})], &["a-1 unlabelled"]);
    let blank = json!({"tokens": ["a", " ", "b"], "ner_tags": ["B-X", "B-X", "I-X"]});
    check_records(&[blank], &["a-1: a=X, b=X"]);
    let unnamed = json!({"text": "x", "entities": [{"entity": "LABEL_0", "score": 1, "start": 0, "end": 1}]});
    refused(&[("a.jsonl", unnamed.to_string())], "id2label");
}

#[test]
fn a_bad_record_of_an_array_costs_only_itself() {
    let file = File::in_memory("a.json", *br#"[{"text":"a"},{"text":"b","label":[[0,9,"X"]]},{"text":"c"}]"#);
    let records = Source::File(file).open(&ReadOptions::default()).unwrap().records;
    assert_eq!(records.map(|record| record.is_ok()).collect::<Vec<_>>(), [true, false, true]);
}

#[test]
fn doccano_exports_unread_documents_with_no_spans() {
    let read = json!({"id": 1, "text": "walks", "label": [[0, 5, "Gait"]], "Comments": []});
    let unread = json!({"id": 2, "text": "sits", "label": [], "Comments": []});
    let older = json!({"id": 3, "text": "rests", "label": []});
    let export = format!("{read}\n{unread}\n{older}");
    let notices = check(&[("a.jsonl", &export)], &["1: walks=Gait", "2: ", "3: "]);
    assert_holds(&notices, "exports unread ones so too: 2 (a.jsonl, line 2; a.jsonl, line 3)");
    let reading = ReadOptions { empty_is_unlabelled: true, ..ReadOptions::default() };
    assert_eq!(check_with(&reading, &[("a.jsonl", &export)], &["1: walks=Gait", "2 unlabelled", "3 unlabelled"]), "");
    assert_eq!(check_records(&[json!({"id": "own", "text": "sits", "label": []})], &["own: "]), "");
}

fn prodigy_task(view: &str, answer: &str, spans: &[(u32, u32, &str)]) -> Value {
    let spans: Vec<Value> =
        spans.iter().map(|(start, end, label)| json!({"start": start, "end": end, "label": label})).collect();
    json!({"text": "Knee hurts on stairs", "_input_hash": 5, "_view_id": view, "answer": answer, "spans": spans})
}

#[test]
fn prodigy_binary_answers_judge_only_their_span() {
    let yes = prodigy_task("ner", "accept", &[(0, 4, "Body")]);
    let no = prodigy_task("ner", "reject", &[(14, 20, "Body")]);
    let skipped = prodigy_task("ner", "ignore", &[(5, 10, "Pain")]);
    check_records(std::slice::from_ref(&yes), &["a-1: Knee=Body, Knee=_Reviewed-Body"]);
    check_records(&[yes, skipped, no], &["a-1: Knee=Body, Knee=_Reviewed-Body, stairs=_Reviewed-Body"]);
    check_records(&[prodigy_task("ner", "reject", &[(0, 4, "Body"), (5, 10, "Pain")])], &["a-1 unlabelled"]);
}

#[test]
fn prodigy_classes_are_no_spans() {
    let mut matched = prodigy_task("classification", "accept", &[(0, 4, "Body")]);
    matched["label"] = json!("ORTHO");
    let plain = json!({"text": "Fine", "label": "WELL", "answer": "accept"});
    let choice = json!({"text": "Ill", "options": [{"id": "A"}], "accept": ["A"], "answer": "accept"});
    let notices =
        check_records(&[matched, plain.clone(), choice], &["a-1 unlabelled", "a-2 unlabelled", "a-3 unlabelled"]);
    assert_holds(&notices, "answers on a text's class, kept as metadata of unlabelled text: 3");
    assert_eq!(json!(first_document("a.jsonl", &plain.to_string()).meta), json!({"label": "WELL", "answer": "accept"}));
}

#[test]
fn prodigy_passes_over_a_text_are_one_document() {
    let body = prodigy_task("ner_manual", "accept", &[(0, 4, "Body")]);
    let both = prodigy_task("spans_manual", "accept", &[(5, 10, "Pain"), (0, 4, "Body")]);
    let other = json!({"text": "Other", "_input_hash": 5, "answer": "accept"});
    check_records(&[body, other, both], &["a-1: Knee=Body, hurts=Pain", "a-2: "]);
}

#[test]
fn span_groups_and_argilla_annotations_are_gold() {
    let knee = json!({"start": 0, "end": 4, "label": "Body"});
    let spacy = json!({
        "text": "Knee hurts",
        "ents": [knee],
        "sents": [{"start": 0, "end": 10}],
        "spans": {"sc": [knee, {"start": 0, "end": 10, "label": "Pain"}], "verbs": [{"start": 5, "end": 10, "label": ""}]},
    });
    assert_eq!(check_records(&[spacy], &["a-1: Knee=Body, Knee hurts=Pain, hurts=verbs"]), "");
    let argilla =
        |annotation: Value| json!({"text": "Knee hurts", "tokens": ["Knee", "hurts"], "annotation": annotation});
    let records = [json!([knee]), json!([["Body", 0, 4]]), json!(null), json!("a class")].map(argilla);
    check_records(&records, &["a-1: Knee=Body", "a-2: Knee=Body", "a-3 unlabelled", "a-4 unlabelled"]);
}

#[test]
fn unread_keys_that_look_like_spans_are_reported() {
    for value in [
        json!([[0, 4, "Body"]]),
        json!([{"begin": 0, "end": 4, "kind": "Body"}]),
        json!([{"label": ["Body"], "points": [{"start": 0, "end": 3}]}]),
        json!({"ner": [{"start": 0, "end": 4}]}),
        json!("[[0, 4, \"Body\"]]"),
        json!(["B-Body", "O"]),
    ] {
        let notices = check_records(&[json!({"text": "Knee hurts", "mentions": value})], &["a-1 unlabelled"]);
        assert_holds(&notices, "look like spans");
        assert_holds(&notices, "line 1, \"mentions\"");
    }
    let harmless = json!({"text": "x", "stay": {"start": 3, "end": 9}, "dose": [1, 2, "mg"], "cells": ["B-cell"]});
    assert_eq!(check_records(&[harmless], &["a-1 unlabelled"]), "");
}

#[test]
fn labels_in_two_letter_cases_are_reported() {
    let record = |label: &str| json!({"text": "gout", "label": [[0, 4, label]]});
    let notices = check_records(
        &["Disease", "disease", "disease"].map(record),
        &["a-1: gout=Disease", "a-2: gout=disease", "a-3: gout=disease"],
    );
    assert_holds(&notices, "letter case, kept as two: 1 (\"Disease\" and \"disease\" in a.jsonl, line 2)");
    check_records(&[record("_reviewed")], &["a-1: gout=_Reviewed"]);
}

#[test]
fn label_studio_taxonomies_name_spans_or_describe_them() {
    let values = json!([
        {"start": 0, "end": 4, "text": "Knee", "taxonomy": [["Body", "Joint"], ["Leg"]]},
        {"start": 5, "end": 10, "text": "hurts", "labels": ["Pain"]},
        {"start": 5, "end": 10, "text": "hurts", "taxonomy": [["Mild"]]},
    ]);
    let results: Vec<Value> = values.as_array().unwrap().iter().map(|value| json!({"value": value})).collect();
    let full =
        json!([{"id": 1, "data": {"text": "Knee hurts"}, "annotations": [{"result": results}], "predictions": [7]}]);
    let expected = ["1: Knee=Joint, Knee=Leg, hurts=Pain"];
    assert_holds(&check(&[("a.json", &full.to_string())], &expected), "predictions exported as bare ids");
    check(&[("a.json", &json!([{"id": 1, "text": "Knee hurts", "kinds": values}]).to_string())], &expected);
}

#[test]
fn a_minimal_export_keeps_our_id_and_its_latest_annotation() {
    let span = json!([{"start": 0, "end": 1, "labels": ["A"]}]);
    let export = json!([
        {"id": 1, "hare_id": "note", "text": "x", "annotation_id": 2, "updated_at": "2"},
        {"id": 1, "hare_id": "note", "text": "x", "annotation_id": 1, "updated_at": "1", "label": span},
    ]);
    check(&[("a.json", &export.to_string())], &["note: "]);
}
