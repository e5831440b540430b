//! Reads the tasks of Label Studio's full and minimal JSON exports.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use crate::ReadOptions;
use crate::input::counting::{Offsets, RawRange};
use crate::input::error::ReadError;
use crate::input::file::File;
use crate::input::locate::{Convention, RawSpan, Target, locate};
use crate::input::notices::Notices;
use crate::input::remedy::Remedy;
use crate::input::spans::{RawGold, RawRelation, Unread};
use crate::records::entry::{Entry, Origin, Pending, Prediction};
use crate::records::json::{Item, Object, elements, range_of, scalar, take};
use crate::records::keys::{keep_metadata, take_id};
use crate::records::predictions;
use hare_core::analysis::predicted::Predicted;
use hare_core::corpus::Document;
use hare_core::scores::score::Score;

/// A copy of `data.id`, which the minimal export overwrites with the task's number.
pub const LASTING_ID: &str = "hare_id";
/// Some versions count UTF-16 units.
const CONVENTION: Convention = Convention::Usually(Offsets::CodePoints);
/// A region on HTML or on paragraphs starts in a node, and counts from there.
const START_IN_NODE: &str = "startOffset";
const BOOKKEEPING: [&str; 5] = ["annotator", "annotation_id", "created_at", "updated_at", "lead_time"];

pub fn is_task(record: &Object) -> bool {
    let is_full = record.get("data").is_some_and(Value::is_object) && !record.contains_key("text");
    is_full || record.contains_key("annotation_id") || record.values().any(is_region_list)
}

fn is_region_list(value: &Value) -> bool {
    let is_class = |(key, value): (&String, &Value)| value.is_array() && (key.ends_with("labels") || key == "taxonomy");
    let Some(region) = value.get(0).and_then(Value::as_object) else { return false };
    region.contains_key("start") && (region.contains_key(START_IN_NODE) || region.iter().any(is_class))
}

/// A minimal export repeats a task once per annotation. Keeps the latest of each.
pub fn without_repeats(
    items: Vec<Result<Item, ReadError>>,
    file: &File,
    notices: &Notices,
) -> Vec<Result<Item, ReadError>> {
    let task_of = |item: &Item| item.value.get("annotation_id").and(scalar(&item.value["id"]));
    // By task: the time of its latest annotation, and that one's index.
    let mut latest: HashMap<String, (Option<String>, usize)> = HashMap::new();
    for (index, item) in items.iter().enumerate() {
        let Ok(item) = item else { continue };
        let Some(task) = task_of(item) else { continue };
        let known = latest.entry(task).or_default();
        *known = std::mem::take(known).max((scalar(&item.value["updated_at"]), index));
    }
    let mut kept = Vec::new();
    for (index, item) in items.into_iter().enumerate() {
        match item {
            Ok(item) if task_of(&item).is_some_and(|task| latest[&task].1 != index) => {
                notices.add("earlier annotations of a task, where the latest was taken", file.line(item.line));
            }
            other => kept.push(other),
        }
    }
    kept
}

pub fn entry(mut record: Object, origin: Origin, reading: &ReadOptions) -> Result<Entry, ReadError> {
    // A minimal export is the data alone, with the regions beside the text.
    let full_data = record.get_mut("data").and_then(Value::as_object_mut).map(std::mem::take);
    let is_full = full_data.is_some();
    let mut data = full_data.unwrap_or_else(|| std::mem::take(&mut record));
    let task = Value::Object(record);
    let id = take_task_id(&mut data, origin, reading)?.or_else(|| scalar(&task["id"]));
    let text = take_text(&mut data, &task, origin, reading)?;
    let mut entry = Entry::new(Document::new(id.unwrap_or_else(|| origin.fallback_id()), text), origin);
    let raw = if is_full { full_gold(&task, origin, &reading.notices)? } else { take_minimal_gold(&mut data, origin)? };
    entry.pending = raw.map(|raw| Pending { raw, convention: CONVENTION });
    for given in elements(&task["predictions"]) {
        if given.is_object() {
            entry.predictions.push(prediction(given, &entry.document.text, origin, reading)?);
        } else {
            let what = "predictions exported as bare ids, left out; export through the API with predictions in full";
            reading.notices.add(what, task_place(origin));
        }
    }
    keep_metadata(data, &mut entry.document, origin, reading);
    Ok(entry)
}

/// An export is often one line.
fn task_place(origin: Origin) -> String {
    format!("{}, task {}", origin.file.path, origin.position)
}

fn take_task_id(data: &mut Object, origin: Origin, reading: &ReadOptions) -> Result<Option<String>, ReadError> {
    if reading.id_column.is_none()
        && let Some(lasting) = data.remove(LASTING_ID)
    {
        data.insert("id".to_owned(), lasting);
    }
    take_id(data, origin, reading)
}

/// The text is under the key that the labelling interface reads, which an export only hints at.
fn take_text(data: &mut Object, task: &Value, origin: Origin, reading: &ReadOptions) -> Result<String, ReadError> {
    let could_be_text = |(key, value): &(&String, &Value)| value.is_string() && !BOOKKEEPING.contains(&key.as_str());
    let candidates: Vec<String> = data.iter().filter(could_be_text).map(|(key, _)| key.clone()).collect();
    let mut keys: Vec<&str> = Vec::new();
    if reading.text_columns.len() > 1 {
        return Err(origin.error("a task's spans lie in one text, so only one of its keys can be read"));
    } else if let Some(chosen) = reading.text_columns.first() {
        keys.push(chosen);
    } else {
        keys.extend(task["annotations"][0]["result"][0]["to_name"].as_str());
        keys.push("text");
        if let [only] = &candidates[..] {
            keys.push(only);
        }
    }
    match take(data, &keys) {
        Some(Value::String(text)) if is_address(&text) => {
            Err(origin.error(format!("the task holds the address {text:?} in place of its text")))
        }
        Some(Value::String(text)) => Ok(text),
        _ if candidates.is_empty() => Err(origin.error("the task has no text")),
        _ => Err(origin.error("the task has no \"text\"").with(Remedy::NameTextKey { candidates })),
    }
}

fn is_address(text: &str) -> bool {
    let starts_as_one = text.starts_with("/data/") || text.contains("://");
    starts_as_one && text.ends_with(".txt") && !text.contains(char::is_whitespace)
}

/// From the ground truth, else the latest annotation that was not cancelled.
fn full_gold(task: &Value, origin: Origin, notices: &Notices) -> Result<Option<RawGold>, ReadError> {
    let all = elements(task.get("annotations").unwrap_or(&task["completions"]));
    let kept: Vec<&Value> = all.iter().filter(|annotation| annotation["was_cancelled"] != true).collect();
    let time = |annotation: &Value| scalar(&annotation["updated_at"]).or_else(|| scalar(&annotation["created_at"]));
    let is_truth = |annotation: &Value| annotation["ground_truth"] == true;
    let Some(chosen) = kept.iter().copied().max_by_key(|annotation| (is_truth(annotation), time(annotation))) else {
        if !all.is_empty() {
            notices.add("tasks with only cancelled annotations, kept as unlabelled", task_place(origin));
        }
        return Ok(None);
    };
    if !chosen.is_object() {
        notices.add("annotations exported as bare ids, whose tasks were kept as unlabelled", task_place(origin));
        return Ok(None);
    }
    if kept.len() > 1 && is_truth(chosen) {
        notices.add("tasks with several annotations, where the ground truth was taken", task_place(origin));
    } else if kept.len() > 1 {
        notices.add("tasks with several annotations, where the latest was taken", task_place(origin));
    }
    Ok(Some(Results::read(&chosen["result"], origin, notices)?.raw))
}

/// A minimal export has no key for its regions where an annotation found none.
fn take_minimal_gold(data: &mut Object, origin: Origin) -> Result<Option<RawGold>, ReadError> {
    let was_annotated = data.get("annotation_id").is_some_and(|id| !id.is_null() && id != "");
    let values: Vec<&Value> = data.values().filter(|value| is_region_list(value)).flat_map(elements).collect();
    let labelled = labelled_ranges(values.iter().copied());
    let mut raw = RawGold::default();
    for value in values.iter().filter(|value| is_on_text(value)) {
        raw.spans.extend(region(value, None, &labelled, origin)?);
    }
    note_unread(&mut raw, values.iter().copied());
    let has_gold = was_annotated || !values.is_empty();
    data.retain(|key, value| !is_region_list(value) && !BOOKKEEPING.contains(&key.as_str()));
    Ok(has_gold.then_some(raw))
}

fn is_on_text(value: &Value) -> bool {
    value["start"].is_number() && value.get(START_IN_NODE).is_none()
}

/// Notes the results that gave no span, unless they only say more of one.
fn note_unread<'a>(raw: &mut RawGold, values: impl Iterator<Item = &'a Value>) {
    let read: HashSet<RawRange> = raw.spans.iter().map(|span| span.ranges[0]).collect();
    for value in values {
        if value.get("start").is_none() {
            raw.leave_unread(Unread::Remarks);
        } else if !is_on_text(value) || !range_of(value).is_ok_and(|range| read.contains(&range)) {
            raw.leave_unread(Unread::Regions);
        }
    }
}

fn labelled_ranges<'a>(values: impl Iterator<Item = &'a Value>) -> HashSet<RawRange> {
    values.filter(|value| !elements(&value["labels"]).is_empty()).filter_map(|value| range_of(value).ok()).collect()
}

/// One span for each of a region's labels, or for the last step of each of its paths in a taxonomy. On a range that
/// is `labelled` already, a taxonomy only describes the label further.
fn region(
    value: &Value,
    id: Option<String>,
    labelled: &HashSet<RawRange>,
    origin: Origin,
) -> Result<Vec<RawSpan>, ReadError> {
    let range = range_of(value).map_err(|cause| origin.error(cause))?;
    let mut labels: Vec<&Value> = elements(&value["labels"]).iter().collect();
    if !labelled.contains(&range) {
        labels.extend(elements(&value["taxonomy"]).iter().filter_map(|path| elements(path).last()));
    }
    let span =
        |label| RawSpan { id: id.clone(), quote: scalar(&value["text"]), ..RawSpan::new(range, label, origin.line) };
    Ok(labels.into_iter().filter_map(scalar).map(span).collect())
}

/// An annotation's or a prediction's list of results.
#[derive(Default)]
struct Results<'a> {
    raw: RawGold,
    /// By span. Null where it has none.
    scores: Vec<&'a Value>,
}

impl<'a> Results<'a> {
    fn read(list: &'a Value, origin: Origin, notices: &Notices) -> Result<Self, ReadError> {
        let list = elements(list);
        check_one_text(list, origin)?;
        let labelled = labelled_ranges(list.iter().map(|result| &result["value"]));
        let mut results = Self::default();
        for result in list {
            if result["type"] == "relation" {
                results.raw.relations.push(relation(result, origin.line));
                continue;
            }
            let value = &result["value"];
            let mut spans = Vec::new();
            if is_on_text(value) {
                spans = region(value, scalar(&result["id"]), &labelled, origin)?;
            }
            if spans.is_empty() {
                notices.add("results that are not labelled spans, left out", task_place(origin));
            }
            results.raw.spans.extend(spans);
            results.scores.resize(results.raw.spans.len(), result.get("score").unwrap_or(&value["score"]));
        }
        note_unread(&mut results.raw, list.iter().map(|result| &result["value"]));
        Ok(results)
    }
}

fn check_one_text(results: &[Value], origin: Origin) -> Result<(), ReadError> {
    let mut fields =
        results.iter().filter(|result| result["value"]["start"].is_number()).map(|result| &result["to_name"]);
    let Some(first) = fields.next() else { return Ok(()) };
    match fields.find(|&other| other != first) {
        Some(other) => {
            Err(origin.error(format!("the task has spans on two texts, {first} and {other}; a document has one")))
        }
        None => Ok(()),
    }
}

fn relation(result: &Value, line: usize) -> RawRelation {
    let mut from = scalar(&result["from_id"]).unwrap_or_default();
    let mut to = scalar(&result["to_id"]).unwrap_or_default();
    if result["direction"] == "left" {
        std::mem::swap(&mut from, &mut to);
    }
    RawRelation { from, to, label: scalar(&result["labels"][0]).unwrap_or_else(|| "related".to_owned()), line }
}

fn prediction(given: &Value, text: &str, origin: Origin, reading: &ReadOptions) -> Result<Prediction, ReadError> {
    let Results { raw, scores } = Results::read(&given["result"], origin, &reading.notices)?;
    let ranges = locate(&raw.spans, Target::new(text, CONVENTION, &origin.file.path), reading)?;
    let mut spans = Vec::new();
    for ((span, ranges), own_score) in raw.spans.into_iter().zip(ranges).zip(scores) {
        let score = match [own_score, &given["score"]].into_iter().find(|score| !score.is_null()) {
            Some(score) => predictions::score(score).map_err(|cause| origin.error(cause))?,
            None => Score::ONE,
        };
        spans.push(Predicted { range: ranges[0], label: span.label, score });
    }
    let model = scalar(&given["model_version"]).filter(|name| !name.is_empty());
    Ok(Prediction { model: model.unwrap_or_else(|| "predictions".to_owned()), spans, continuations: Vec::new() })
}
