//! An annotation that cannot be used never becomes "not relevant", and one whose quote was trimmed is used.

use serde_json::{Value, json};

use super::check;

const TEXT: &str = "She walks far";

fn walks() -> Value {
    json!({"start": 4, "end": 9, "text": "walks", "labels": ["Gait"]})
}

fn on_html() -> Value {
    json!({"start": "/p[1]/text()[1]", "end": "/p[1]/text()[1]", "startOffset": 4, "endOffset": 9, "hypertextlabels": ["Gait"]})
}

#[track_caller]
fn check_task(values: &[Value], expected: &str) {
    let results: Vec<Value> = values.iter().map(|value| json!({"value": value})).collect();
    let task = json!([{"id": "a", "data": {"text": TEXT}, "annotations": [{"result": results}]}]);
    check(&[("tasks.json", &task.to_string())], &[expected]);
}

#[test]
fn a_label_studio_task_says_only_what_its_usable_regions_do() {
    let class = json!({"choices": ["Relevant"]});
    let without_label = json!({"start": 10, "end": 13, "text": "far", "labels": []});
    check_task(&[on_html()], "a unlabelled");
    check_task(std::slice::from_ref(&class), "a unlabelled");
    check_task(&[walks(), on_html()], "a: walks=Gait, walks=_Reviewed-Gait");
    check_task(&[walks(), without_label], "a: walks=Gait, walks=_Reviewed-Gait");
    check_task(&[walks(), class, json!({"start": 4, "end": 9, "choices": ["Past"]})], "a: walks=Gait");
    check_task(&[], "a: ");

    let minimal = json!([{"id": "a", "text": TEXT, "annotation_id": 1, "ner": [on_html()]}]);
    check(&[("tasks.json", &minimal.to_string())], &["a unlabelled"]);
}

#[test]
fn a_record_whose_spans_were_not_read_is_unlabelled() {
    for (rest, expected) in [
        (r#""label": [], "mentions": [[4, 9, "Gait"]]"#, "a unlabelled"),
        (r#""label": [[4, 4, "Gait"]]"#, "a unlabelled"),
        (r#""spans": [{"start": 4, "end": 9, "label": "Gait", "answer": "ignore"}]"#, "a unlabelled"),
        (r#""spans": [{"start": 4, "end": 9, "label": "Gait", "answer": "reject"}]"#, "a: "),
        (r#""label": [], "prediction": [[4, 9, "Gait"]]"#, "a: "),
    ] {
        check(&[("a.jsonl", &format!(r#"{{"id": "a", "text": "{TEXT}", {rest}}}"#))], &[expected]);
    }
}

#[test]
fn standoff_with_no_usable_span_is_unlabelled() {
    let of_whole_text = r#"<annotations><annotation><mention id="m"/></annotation>
        <classMention id="m"><mentionClass id="Gait"/></classMention></annotations>"#;
    check(&[("a.txt", TEXT), ("a.txt.knowtator.xml", of_whole_text)], &["a unlabelled"]);
    check(&[("a.txt", TEXT), ("a.ann", "A1\tRelevant T1\n")], &["a unlabelled"]);
    check(&[("a.pubtator", "1|t|She walks\n1|a|far\n1\tCID\tD1\tD2\n")], &["1 unlabelled"]);
}

#[test]
fn a_quote_may_differ_from_its_text_by_white_space_at_its_ends() {
    for (start, end, quote) in [(3, 9, "walks"), (3, 10, "walks"), (4, 9, " walks\n"), (4, 10, "\u{a0}walks")] {
        let expected = format!("a: {}=Gait", &TEXT[start..end]);
        check_task(&[json!({"start": start, "end": end, "text": quote, "labels": ["Gait"]})], &expected);
    }
    check(&[("a.txt", TEXT), ("a.ann", "T1\tGait 3 10\twalks\n")], &["a:  walks =Gait"]);
    super::refused(&[("a.txt", TEXT), ("a.ann", "T1\tGait 3 8\twalks\n")], "should read");
}
