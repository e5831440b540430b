//! A record's id and metadata, whichever tool wrote it.

use serde_json::Value;

use crate::ReadOptions;
use crate::columns::tagged::Tag;
use crate::input::error::{ReadError, quoted};
use crate::input::remedy::Remedy;
use crate::records::entry::Origin;
use crate::records::json::{Object, scalar, take};
use hare_core::corpus::Document;
use hare_documents::readers::tables::header::{ID_NAMES, plain};

pub const START_KEYS: [&str; 4] = ["start", "start_offset", "start_char", "begin"];
pub const END_KEYS: [&str; 3] = ["end", "end_offset", "end_char"];
/// These hold offsets and no gold.
const SEGMENTATION_KEYS: [&str; 3] = ["tokens", "sents", "sentences"];

pub fn take_id(record: &mut Object, origin: Origin, reading: &ReadOptions) -> Result<Option<String>, ReadError> {
    let usual = || ID_NAMES.iter().find_map(|name| record.keys().find(|key| plain(key) == *name)).cloned();
    let Some(key) = reading.id_column.clone().or_else(usual) else { return Ok(None) };
    let Some(id) = take(record, &[&key]) else {
        if reading.id_column.is_none() {
            return Ok(None);
        }
        let candidates = record.keys().cloned().collect();
        return Err(origin.error(format!("the record has no {key:?}")).with(Remedy::NameIdColumn { candidates }));
    };
    let id = scalar(&id).ok_or_else(|| origin.error("the id must be a string or a number"))?;
    Ok((!id.is_empty()).then_some(id))
}

/// Whatever else a record holds. Keys that start with `_` are a tool's own bookkeeping.
pub fn keep_metadata(mut record: Object, document: &mut Document, origin: Origin, reading: &ReadOptions) {
    match take(&mut record, &["meta", "metadata"]) {
        Some(Value::Object(meta)) => document.meta.extend(meta),
        Some(other) => _ = record.insert("meta".to_owned(), other),
        None => {}
    }
    for (key, value) in record {
        if looks_like_spans(&key, &value) {
            let place = format_args!("{}, {}", origin.place(), quoted(&key));
            reading.notices.add("keys that look like spans and were not read as gold, which is under \"label\"", place);
        }
        if !key.starts_with('_') && !value.is_null() {
            document.meta.insert(key, value);
        }
    }
}

fn looks_like_spans(key: &str, value: &Value) -> bool {
    !SEGMENTATION_KEYS.contains(&key) && holds_spans(value)
}

/// Whether what is left of a record may be a person's spans, under a key that is not read.
pub fn has_unread_spans(record: &Object) -> bool {
    let is_another_thing = |key: &str| ["predict", "suggest", "meta"].iter().any(|start| key.starts_with(start));
    record.iter().any(|(key, value)| !is_another_thing(key) && looks_like_spans(key, value))
}

/// An object with two offsets, or a list of two offsets and a label in either order.
pub fn is_span(value: &Value) -> bool {
    let has_offset = |keys: &[&str]| keys.iter().any(|&key| value[key].is_u64());
    match value {
        Value::Object(_) => has_offset(&START_KEYS) && has_offset(&END_KEYS),
        Value::Array(parts) => match &parts[..] {
            [start, end, Value::String(_), ..] | [Value::String(_), start, end, ..] => start.is_u64() && end.is_u64(),
            _ => false,
        },
        _ => false,
    }
}

/// Whether a list of spans or of tags lies anywhere in a value.
fn holds_spans(value: &Value) -> bool {
    let is_labelled_tag =
        |item: &Value| item.as_str().is_some_and(|tag| tag.starts_with("B-") && Tag::parse(tag).is_some());
    match value {
        Value::Array(items) if items.iter().any(is_labelled_tag) => items.iter().any(|item| item == "O"),
        Value::Array(items) => items.first().is_some_and(|first| is_span(first) || holds_spans(first)),
        Value::Object(fields) => fields.values().any(holds_spans),
        // A data frame writes a column of lists as their text.
        Value::String(text) if text.starts_with("[[") || text.starts_with("[{") => {
            serde_json::from_str::<Vec<Value>>(text).is_ok_and(|items| items.first().is_some_and(is_span))
        }
        _ => false,
    }
}
