//! Label Studio's JSON: full and minimal exports in, tasks with annotations or predictions out.

use serde_json::{Value, json};

use crate::ReadOptions;
use crate::input::error::{Place, ReadError};
use crate::input::notices::Notices;
use crate::input::spans::{RawGold, RawRelation, RawSpan, Unit, exported, locate_all};
use crate::records::json::{Entry, Object, Origin, offset, scalar, take};
use crate::records::jsonl::{keep_metadata, take_id};
use crate::records::predictions;
use hare_core::analysis::predicted::Predicted;
use hare_core::corpus::Document;
use hare_core::corpus::offsets::{CharRange, TextIndex};
use hare_core::scores::score::Score;

/// Versions of Label Studio differ, and a span's quoted text settles it.
const UNITS: [Unit; 2] = [Unit::Utf16, Unit::CodePoints];
const BOOKKEEPING: [&str; 5] = ["annotator", "annotation_id", "created_at", "updated_at", "lead_time"];

pub fn is_task(record: &Object) -> bool {
    let is_full = record.get("data").is_some_and(Value::is_object) && !record.contains_key("text");
    is_full || record.contains_key("annotation_id") || record.values().any(is_region_list)
}

/// A minimal export repeats a task once per annotation. Keeps the latest of each.
pub fn without_repeats(values: Vec<(usize, Value)>, file: &str, notices: &Notices) -> Vec<(usize, Value)> {
    let task = |value: &Value| value.get("annotation_id").and(scalar(&value["id"]));
    let mut latest = std::collections::HashMap::new();
    for (at, (_, value)) in values.iter().enumerate() {
        let stamp = (scalar(&value["updated_at"]), at);
        task(value).into_iter().for_each(|id| {
            _ = latest
                .entry(id)
                .and_modify(|known: &mut (_, _)| *known = known.clone().max(stamp.clone()))
                .or_insert(stamp.clone())
        });
    }
    let is_latest = |(at, (line, value)): &(usize, (usize, Value))| {
        let stays = task(value).is_none_or(|id| latest[&id].1 == *at);
        if !stays {
            notices.add("earlier annotations of a task, where the latest was taken", Place { file, line: Some(*line) });
        }
        stays
    };
    values.into_iter().enumerate().filter(is_latest).map(|(_, value)| value).collect()
}

fn is_region_list(value: &Value) -> bool {
    value.get(0).is_some_and(|region| region.get("start").is_some() && region["labels"].is_array())
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn entry(mut task: Object, origin: Origin, reading: &ReadOptions) -> Result<Entry, ReadError> {
    let fail = |cause: String| origin.error(cause);
    let is_full = task.get("data").is_some_and(Value::is_object);
    let mut data = match task.remove_entry("data") {
        Some((_, Value::Object(data))) => data,
        other => std::mem::take(&mut task).into_iter().chain(other).collect(),
    };
    let task = Value::Object(task);
    let id = take_id(&mut data, reading).map_err(fail)?.or_else(|| scalar(&task["id"]));
    let mut document =
        Document::new(id.unwrap_or_else(|| origin.fallback_id()), take_text(&mut data, &task, reading).map_err(fail)?);
    let raw = if is_full {
        chosen_annotation(&task, origin, &reading.notices)
            .map(|chosen| results(&chosen["result"], origin, &reading.notices))
    } else {
        minimal(&mut data, origin.line)
    };
    let check = |(raw, _): (RawGold, _)| {
        if raw.spans.iter().any(|span| span.quote.is_none()) && document.text.contains(|c: char| c.len_utf16() == 2) {
            reading
                .notices
                .add("tasks with emoji and no quoted text, whose offsets were taken as UTF-16", &document.id);
        }
        raw.check(&document.text, &UNITS, &origin.file.path, &reading.notices)
    };
    document.gold = raw.transpose().map_err(fail)?.map(check).transpose()?;
    let mut predictions = Vec::new();
    for prediction in items(&task["predictions"]).iter().filter(|prediction| prediction.is_object()) {
        let (raw, scores) = results(&prediction["result"], origin, &reading.notices).map_err(fail)?;
        let ranges = locate_all(&raw.spans, &document.text, &UNITS, &origin.file.path)?;
        let mut spans = Vec::new();
        for ((span, ranges), score) in raw.spans.into_iter().zip(ranges).zip(scores) {
            let given = [score, &prediction["score"]].into_iter().find(|score| !score.is_null());
            let score = given.map_or(Ok(Score::ONE), predictions::score).map_err(fail)?;
            spans.push(Predicted { range: ranges[0], label: span.label, score });
        }
        let model = scalar(&prediction["model_version"]).filter(|name| !name.is_empty());
        predictions.push((model.unwrap_or_else(|| "predictions".to_owned()), spans));
    }
    keep_metadata(data, &mut document);
    Ok(Entry { document, predictions })
}

/// The text is under the key that the labelling interface reads, which an export only hints at.
fn take_text(data: &mut Object, task: &Value, reading: &ReadOptions) -> Result<String, String> {
    let hinted = task["annotations"][0]["result"][0]["to_name"].as_str();
    let strings: Vec<String> = data
        .iter()
        .filter(|(k, v)| v.is_string() && !BOOKKEEPING.contains(&k.as_str()))
        .map(|(k, _)| k.clone())
        .collect();
    let keys: Vec<&str> = match &reading.text_column {
        Some(key) => vec![key],
        None => hinted
            .into_iter()
            .chain(["text"])
            .chain(strings.iter().map(String::as_str).filter(|_| strings.len() == 1))
            .collect(),
    };
    match take(data, &keys) {
        Some(Value::String(text)) if is_address(&text) => {
            Err(format!("the task holds the address {text:?} in place of its text"))
        }
        Some(Value::String(text)) => Ok(text),
        _ if strings.is_empty() => Err("the task has no text".to_owned()),
        _ => Err(format!("the task has no \"text\"; name one of {strings:?} with --text-column")),
    }
}

fn is_address(text: &str) -> bool {
    (text.starts_with("/data/") || text.contains("://"))
        && text.ends_with(".txt")
        && !text.contains(char::is_whitespace)
}

/// The ground truth, else the latest annotation that was not cancelled.
fn chosen_annotation<'a>(task: &'a Value, origin: Origin, notices: &Notices) -> Option<&'a Value> {
    let all = items(task.get("annotations").unwrap_or(&task["completions"]));
    let kept: Vec<&Value> = all.iter().filter(|annotation| annotation["was_cancelled"] != true).collect();
    let time = |annotation: &Value| scalar(&annotation["updated_at"]).or_else(|| scalar(&annotation["created_at"]));
    let chosen = kept.iter().copied().max_by_key(|annotation| (annotation["ground_truth"] == true, time(annotation)));
    let place = format_args!("{}, task {}", origin.file.path, origin.position);
    match chosen {
        None if !all.is_empty() => notices.add("tasks with only cancelled annotations, kept as unlabelled", place),
        Some(chosen) if kept.len() > 1 && chosen["ground_truth"] == true => {
            notices.add("tasks with several annotations, where the ground truth was taken", place);
        }
        Some(_) if kept.len() > 1 => notices.add("tasks with several annotations, where the latest was taken", place),
        _ => {}
    }
    chosen
}

/// One span for each of a region's labels.
fn region(value: &Value, id: Option<String>, line: usize) -> Result<Vec<RawSpan>, String> {
    let offsets = vec![(offset(value.get("start"))?, offset(value.get("end"))?)];
    let span = |label| RawSpan { id: id.clone(), label, offsets: offsets.clone(), quote: scalar(&value["text"]), line };
    Ok(items(&value["labels"]).iter().filter_map(scalar).map(span).collect())
}

/// The spans and relations of a result list, and each span's score.
fn results<'a>(list: &'a Value, origin: Origin, notices: &Notices) -> Result<(RawGold, Vec<&'a Value>), String> {
    let (mut raw, mut scores, line) = (RawGold::default(), Vec::new(), origin.line);
    let mut fields =
        items(list).iter().filter(|result| result["value"]["start"].is_number()).map(|result| &result["to_name"]);
    if let Some((first, other)) = fields.next().and_then(|first| Some((first, fields.find(|other| *other != first)?))) {
        return Err(format!("the task has spans on two texts, {first} and {other}; a document has one"));
    }
    for result in items(list) {
        let value = &result["value"];
        if result["type"] == "relation" {
            let mut ends = [&result["from_id"], &result["to_id"]].map(|id| scalar(id).unwrap_or_default());
            if result["direction"] == "left" {
                ends.reverse();
            }
            let ([from, to], label) = (ends, scalar(&result["labels"][0]).unwrap_or_else(|| "related".to_owned()));
            raw.relations.push(RawRelation { from, to, label, line });
        } else if value["start"].is_number() && !items(&value["labels"]).is_empty() {
            raw.spans.extend(region(value, scalar(&result["id"]), line)?);
            scores.resize(raw.spans.len(), result.get("score").unwrap_or(&value["score"]));
        } else {
            notices.add(
                "results that are not labelled spans, left out",
                format_args!("{}, task {}", origin.file.path, origin.position),
            );
        }
    }
    Ok((raw, scores))
}

/// A minimal export has no key for its regions where an annotation found none.
fn minimal(data: &mut Object, line: usize) -> Option<Result<(RawGold, Vec<&'static Value>), String>> {
    let was_annotated = data.get("annotation_id").is_some_and(|id| !id.is_null() && id != "");
    let regions: Vec<Value> = data.values().filter(|value| is_region_list(value)).flat_map(items).cloned().collect();
    data.retain(|key, value| !is_region_list(value) && !BOOKKEEPING.contains(&key.as_str()));
    (was_annotated || !regions.is_empty()).then(|| {
        let spans = regions.iter().map(|value| region(value, None, line)).collect::<Result<Vec<_>, _>>()?.concat();
        Ok((RawGold { spans, relations: Vec::new() }, Vec::new()))
    })
}

/// One task, for a project whose tags are `<Labels name="label" toName="text">` and `<Text name="text">`.
/// With `predictions` it carries those, and otherwise the document's gold.
pub fn task(document: &Document, predictions: Option<(&str, &[Predicted])>, unit: Unit, notices: &Notices) -> Value {
    let index = TextIndex::new(&document.text);
    let region = |id: String, range: CharRange, label: &str| {
        let units = index.utf16_from_chars(range);
        let (start, end) = if unit == Unit::Utf16 { (units.start, units.end) } else { range.into() };
        let value = json!({"start": start, "end": end, "text": index.slice(range), "labels": [label]});
        json!({"id": id, "from_name": "label", "to_name": "text", "type": "labels", "value": value})
    };
    let mut task = json!({"data": document.meta});
    (task["data"]["id"], task["data"]["text"]) = (json!(document.id), json!(document.text));
    if let Some((model, spans)) = predictions {
        let scored = |(number, span): (usize, &Predicted)| {
            let mut result = region(format!("p{number}"), span.range, &span.label);
            result["score"] = json!(span.score);
            result
        };
        let (result, best): (Vec<Value>, _) =
            (spans.iter().enumerate().map(scored).collect(), spans.iter().map(|span| span.score).max());
        task["predictions"] = json!([{"model_version": model, "score": best.unwrap_or_default(), "result": result}]);
    } else if let Some(spans) = exported(document) {
        let mut result = Vec::new();
        for (number, span) in spans.iter().enumerate() {
            if span.fragments.len() > 1 {
                notices.add("discontinuous spans written as one span per fragment", &document.id);
            }
            let fragments = span.fragments.iter().enumerate();
            result.extend(fragments.map(|(part, &range)| region(format!("s{number}-{part}"), range, &span.label)));
        }
        result.extend(document.gold.iter().flat_map(|gold| &gold.relations).map(|link| {
            let [from, to] = [link.from, link.to].map(|number| format!("s{number}-0"));
            json!({"type": "relation", "from_id": from, "to_id": to, "direction": "right", "labels": [link.label]})
        }));
        task["annotations"] = json!([{"result": result}]);
    }
    task
}
