//! Reads one JSON record, as HARE, doccano, Prodigy, spaCy, Argilla and Hugging Face write them.

use serde_json::Value;

use crate::ReadOptions;
use crate::input::counting::Offsets;
use crate::input::error::{ReadError, quoted};
use crate::input::locate::Convention;
use crate::input::remedy::Remedy;
use crate::input::spans::{RawGold, Unread};
use crate::records::entry::{Entry, Origin, Pending};
use crate::records::json::{Object, elements, take, take_list};
use crate::records::keys::{has_unread_spans, keep_metadata, take_id};
use crate::records::prodigy::{self, Task};
use crate::records::{predictions, record_spans, token_lists};
use hare_core::corpus::Document;

/// doccano's comments, which every recent export has, even if there are none.
pub const COMMENTS: &str = "Comments";
/// Keys that doccano writes and others do not.
pub const DOCCANO_KEYS: [&str; 3] = [COMMENTS, "annotation_approver", "start_offset"];
const MODEL_KEYS: [&str; 5] = ["entities", "predictions", "output", "ner", "spans"];
const WRAP_OUTPUT: &str = "A pipeline's output needs its text beside it: {\"text\": ..., \"entities\": [...]}";

/// Who wrote a record, as far as its keys tell.
#[derive(Clone, Copy, PartialEq)]
enum Tool {
    Doccano,
    /// A numbered record with a `label` list, as older versions of doccano write, and so may anyone.
    PerhapsDoccano,
    Prodigy,
    Unknown,
}

impl Tool {
    fn of(record: &Object) -> Self {
        let first_span = |key: &str| record.get(key).and_then(|spans| spans.get(0));
        let has_own_offsets = ["entities", "annotations"]
            .into_iter()
            .filter_map(first_span)
            .any(|span| span.get("start_offset").is_some());
        let has_own_key =
            record.get(COMMENTS).is_some_and(Value::is_array) || record.contains_key("annotation_approver");
        if has_own_key || has_own_offsets || has_text_in_data(record) {
            Self::Doccano
        } else if record.contains_key(prodigy::INPUT_HASH) {
            Self::Prodigy
        } else if record.get("id").is_some_and(Value::is_number) && record.contains_key("label") {
            Self::PerhapsDoccano
        } else {
            Self::Unknown
        }
    }

    fn convention(self) -> Convention {
        match self {
            Self::Doccano => Convention::Usually(Offsets::Utf16),
            Self::Prodigy => Convention::Usually(Offsets::CodePoints),
            Self::PerhapsDoccano | Self::Unknown => Convention::Declared(Offsets::CodePoints),
        }
    }
}

/// Some versions of doccano export the text as "data", beside a "label" list.
fn has_text_in_data(record: &Object) -> bool {
    let has_labels = record.get("label").is_some_and(Value::is_array);
    has_labels && record.get("data").is_some_and(Value::is_string) && !record.contains_key("text")
}

pub fn entry(value: Value, from_model: bool, origin: Origin, reading: &ReadOptions) -> Result<Entry, ReadError> {
    let mut record = object(value).map_err(|cause| origin.error(cause))?;
    let tool = Tool::of(&record);
    let task = Task::take(&mut record);
    let given_id = take_id(&mut record, origin, reading)?;
    let input = prodigy::input(&record, given_id.as_deref());
    let id = given_id.unwrap_or_else(|| origin.fallback_id());
    let (document, tagged) = take_document(&mut record, id, origin, reading)?;
    let mut entry = Entry { input, ..Entry::new(document, origin) };
    if from_model && let Some(entities) = take_list(&mut record, &MODEL_KEYS, predictions::is_scored) {
        let prediction = predictions::hugging_face(origin.file.title(), entities, &entry.document.text);
        entry.predictions.push(prediction.map_err(|cause| origin.error(cause))?);
    }
    let is_tagged = tagged.is_some();
    let raw = record_spans::take(&mut record, tagged, task.is_some(), origin, reading)?;
    let mut raw = match task {
        Some(task) => task.judged(raw, origin, &reading.notices),
        None if is_tagged => raw,
        None => unless_unread(raw, &record, tool, origin, reading),
    };
    if let Some(raw) = raw.as_mut().filter(|_| has_unread_spans(&record)) {
        raw.leave_unread(Unread::Remarks);
    }
    let convention = if is_tagged { Convention::Exactly(Offsets::CodePoints) } else { tool.convention() };
    entry.pending = raw.map(|raw| Pending { raw, convention });
    if record.get(COMMENTS).is_some_and(|comments| comments.is_array() && elements(comments).is_empty()) {
        record.remove(COMMENTS);
    }
    keep_metadata(record, &mut entry.document, origin, reading);
    Ok(entry)
}

/// A record that nobody labelled may still have an empty list of spans.
fn unless_unread(
    raw: Option<RawGold>,
    record: &Object,
    tool: Tool,
    origin: Origin,
    reading: &ReadOptions,
) -> Option<RawGold> {
    let raw = raw?;
    if record.contains_key("annotation_agent") && record.get("status").is_some_and(|status| status == "Discarded") {
        reading.notices.add("records that were discarded in Argilla, kept as unlabelled text", origin.place());
        return None;
    }
    if !raw.spans.is_empty() {
        return Some(raw);
    }
    if reading.empty_is_unlabelled {
        return None;
    }
    if matches!(tool, Tool::Doccano | Tool::PerhapsDoccano) {
        let what = "records with no spans, taken as having nothing relevant, though doccano exports unread ones so too";
        reading.notices.add_with(what, Remedy::TakeEmptyAsUnlabelled, origin.place());
    }
    Some(raw)
}

fn object(record: Value) -> Result<Object, String> {
    match record {
        Value::Object(object) => Ok(object),
        Value::Array(pair) => match <[Value; 2]>::try_from(pair) {
            Ok([text @ Value::String(_), Value::Object(mut rest)]) => {
                rest.insert("text".to_owned(), text);
                Ok(rest)
            }
            _ => Err(format!("expected an object with \"text\". {WRAP_OUTPUT}")),
        },
        other => Err(format!("expected an object with \"text\", found {}", quoted(&other.to_string()))),
    }
}

/// The text with its tokens, and the gold of their tags if they have any.
fn take_document(
    record: &mut Object,
    id: String,
    origin: Origin,
    reading: &ReadOptions,
) -> Result<(Document, Option<RawGold>), ReadError> {
    let text = take_text(record, origin, reading)?;
    let words = take_list(record, &["tokens"], |_| true);
    match (text, words) {
        (text, Some(words)) if words.iter().all(Value::is_string) && (text.is_none() || !words.is_empty()) => {
            token_lists::tagged_document(id, text, &words, token_lists::take_tags(record), origin, reading)
        }
        (Some(text), words) => {
            let placed = token_lists::placed(&words.unwrap_or_default(), &text);
            let given_tokens = placed.map_err(|cause| origin.error(cause))?;
            Ok((Document { given_tokens, ..Document::new(id, text) }, None))
        }
        (None, _) => Err(missing_text(record, origin, reading)),
    }
}

fn take_text(record: &mut Object, origin: Origin, reading: &ReadOptions) -> Result<Option<String>, ReadError> {
    let keys: &[&str] = match &reading.text_columns[..] {
        [] if has_text_in_data(record) => &["text", "data"],
        [] => &["text"],
        [key] => &[key],
        several => return take_answers(record, several, origin),
    };
    match take(record, keys) {
        Some(Value::String(text)) => Ok(Some(text)),
        Some(other) => Err(origin.error(format!("\"text\" must be a string, found {}", quoted(&other.to_string())))),
        None => Ok(None),
    }
}

/// A key that a record lacks is a question that was not answered. `None` if it lacks them all.
fn take_answers(record: &mut Object, keys: &[String], origin: Origin) -> Result<Option<String>, ReadError> {
    if !keys.iter().any(|key| record.contains_key(key)) {
        return Ok(None);
    }
    let mut given = Vec::new();
    for key in keys {
        match take(record, &[key]) {
            Some(Value::String(answer)) => given.push((key.as_str(), answer)),
            Some(other) => {
                return Err(origin.error(format!("{key:?} must be a string, found {}", quoted(&other.to_string()))));
            }
            None => {}
        }
    }
    Ok(Some(hare_documents::readers::joining::answers(given.iter().map(|(key, answer)| (*key, answer.as_str())))))
}

fn missing_text(record: &Object, origin: Origin, reading: &ReadOptions) -> ReadError {
    let key = reading.text_columns.first().map_or("text", String::as_str);
    if record.contains_key("word") {
        origin.error(format!("the record has no {key:?}. {WRAP_OUTPUT}"))
    } else if record.get(key).is_some_and(Value::is_null) {
        origin.error(format!("the record's {key:?} is null"))
    } else {
        let candidates = record.keys().cloned().collect();
        origin.error(format!("the record has no {key:?}")).with(Remedy::NameTextKey { candidates })
    }
}
