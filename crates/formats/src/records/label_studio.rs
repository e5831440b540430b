//! Writes Label Studio's tasks, with annotations or predictions. Its offsets are code points.

use serde_json::{Value, json};

use crate::input::notices::Notices;
use crate::input::spans::{SPLIT_INTO_FRAGMENTS, exported, relations_of};
use crate::records::tasks::LASTING_ID;
use hare_core::analysis::predicted::Predicted;
use hare_core::corpus::Document;
use hare_core::corpus::offsets::{CharRange, TextIndex};

/// One task, for a project whose tags are `<Labels name="label" toName="text">` and `<Text name="text">`.
/// With a model's name and `predictions` it carries those, and otherwise the document's gold.
pub fn task(document: &Document, predictions: Option<(&str, &[Predicted])>, notices: &Notices) -> Value {
    let mut data = json!(document.meta);
    data["id"] = json!(document.id);
    data[LASTING_ID] = json!(document.id);
    data["text"] = json!(document.text);
    let mut task = json!({"data": data});
    let text = TextIndex::new(&document.text);
    if let Some((model, spans)) = predictions {
        task["predictions"] = json!([prediction(model, spans, &text)]);
    } else if let Some(annotation) = annotation(document, &text, notices) {
        task["annotations"] = json!([annotation]);
    }
    task
}

fn region(id: &str, range: CharRange, label: &str, text: &TextIndex) -> Value {
    let value = json!({"start": range.start, "end": range.end, "text": text.slice(range), "labels": [label]});
    json!({"id": id, "from_name": "label", "to_name": "text", "type": "labels", "value": value})
}

fn prediction(model: &str, spans: &[Predicted], text: &TextIndex) -> Value {
    let mut results = Vec::new();
    for (number, span) in spans.iter().enumerate() {
        let mut result = region(&format!("p{number}"), span.range, &span.label, text);
        result["score"] = json!(span.score);
        results.push(result);
    }
    let best = spans.iter().map(|span| span.score).max().unwrap_or_default();
    json!({"model_version": model, "score": best, "result": results})
}

fn annotation(document: &Document, text: &TextIndex, notices: &Notices) -> Option<Value> {
    let id = |span: usize, fragment: usize| format!("s{span}-{fragment}");
    let mut results = Vec::new();
    for (number, span) in exported(document)?.iter().enumerate() {
        if span.fragments.len() > 1 {
            notices.add(SPLIT_INTO_FRAGMENTS, &document.id);
        }
        for (fragment, &range) in span.fragments.iter().enumerate() {
            results.push(region(&id(number, fragment), range, &span.label, text));
        }
    }
    for link in relations_of(document) {
        results.push(json!({
            "type": "relation",
            "from_id": id(link.from, 0),
            "to_id": id(link.to, 0),
            "direction": "right",
            "labels": [link.label],
        }));
    }
    Some(json!({"result": results}))
}
