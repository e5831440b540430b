//! One JSON record per document, as doccano, Prodigy, spaCy and Hugging Face write them.

use serde_json::{Value, json};

use crate::ReadOptions;
use crate::columns::tagged;
use crate::input::error::{ReadError, quoted};
use crate::input::notices::Notices;
use crate::input::spans::{RawGold, RawRelation, RawSpan, Unit, exported};
use crate::records::json::{Entry, Object, Origin, list, offset, scalar, take};
use crate::records::predictions;
use crate::tables::read::ID_NAMES;
use crate::tables::read::plain;
use hare_core::corpus::gold::Gold;
use hare_core::corpus::offsets::{CharRange, TextIndex};
use hare_core::corpus::{Document, tokens};

const SPAN_KEYS: [&str; 6] = ["label", "labels", "entities", "spans", "ents", "annotations"];
const MODEL_KEYS: [&str; 5] = ["entities", "predictions", "output", "ner", "spans"];

pub fn entry(record: Value, from_model: bool, origin: Origin, reading: &ReadOptions) -> Result<Entry, ReadError> {
    let fail = |cause: String| origin.error(cause);
    let mut record = object(record).map_err(fail)?;
    let id = take_id(&mut record, reading).map_err(fail)?.unwrap_or_else(|| origin.fallback_id());
    // Some versions of doccano export the text as "data", beside a "label" list.
    let in_data = record.get("data").is_some_and(Value::is_string) && record.get("label").is_some_and(Value::is_array);
    let usual: &[&str] = if in_data { &["text", "data"] } else { &["text"] };
    let text = match take(&mut record, reading.text_column.as_deref().as_ref().map_or(usual, std::slice::from_ref)) {
        Some(Value::String(text)) => Some(text),
        Some(other) => return Err(fail(format!("\"text\" must be a string, found {}", quoted(&other.to_string())))),
        None => None,
    };
    let words = take(&mut record, &["tokens"]).and_then(|words| list(words, "tokens").ok());
    let (mut document, mut raw) = match (text, words) {
        (text, Some(words)) if words.iter().all(Value::is_string) && (text.is_none() || !words.is_empty()) => {
            let tags = take(&mut record, &["ner_tags", "tags"]).or_else(|| take_tag_list(&mut record));
            tagged::row(id, text, &words, tags, origin.line, reading).map_err(fail)?
        }
        (Some(text), words) => {
            let given_tokens = words.map(|words| placed_tokens(&words, &text)).transpose().map_err(fail)?;
            (Document { given_tokens: given_tokens.flatten(), ..Document::new(id, text) }, None)
        }
        (None, _) => return Err(fail(missing_text(&record))),
    };
    let mut predictions = Vec::new();
    if from_model && let Some(entities) = take_list(&mut record, &MODEL_KEYS, predictions::is_scored) {
        predictions
            .push((origin.file.title().to_owned(), predictions::hugging_face(entities, &document.text).map_err(fail)?));
    }
    while let Some(spans) = take_list(&mut record, &SPAN_KEYS, |item| !item.is_string() && !item.is_number()) {
        if spans.first().is_some_and(predictions::is_entity) {
            return Err(fail("the record holds a model's output; read the file with --from hugging-face".to_owned()));
        }
        let (raw, place) = (raw.get_or_insert_with(RawGold::default), origin.file.line(origin.line));
        if spans.first().is_some_and(predictions::is_scored) {
            reading.notices.add("records with scored spans read as gold; for scores, pass --from hugging-face", place);
        }
        for span in spans {
            if span["answer"] == "reject" || span["answer"] == "ignore" {
                reading.notices.add("rejected spans left out", place);
                continue;
            }
            raw.spans.push(raw_span(span, raw.spans.len(), origin.line).map_err(fail)?);
        }
    }
    if let Some((links, raw)) = take_list(&mut record, &["relations"], Value::is_object).zip(raw.as_mut()) {
        raw.relations = links.iter().map(|link| raw_relation(link, &raw.spans, origin.line)).collect();
    }
    let answer = take_answer(&mut record);
    let units = [Unit::CodePoints, Unit::Utf16];
    document.gold = match (raw, answer.as_deref()) {
        (_, Some("reject" | "ignore")) => {
            reading.notices.add("rejected or ignored answers kept as unlabelled text", origin.file.line(origin.line));
            None
        }
        (None, Some("accept")) => Some(Gold::default()),
        (raw, _) => {
            raw.map(|raw| raw.check(&document.text, &units, &origin.file.path, &reading.notices)).transpose()?
        }
    };
    keep_metadata(record, &mut document);
    Ok(Entry { document, predictions })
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

const WRAP_OUTPUT: &str = "A pipeline's output needs its text beside it: {\"text\": ..., \"entities\": [...]}";

fn missing_text(record: &Object) -> String {
    match record.keys().map(|key| quoted(key)).take(12).collect::<Vec<_>>().join(", ") {
        _ if record.contains_key("word") => format!("the record has no \"text\". {WRAP_OUTPUT}"),
        _ if record.get("text").is_some_and(Value::is_null) => "the record's \"text\" is null".to_owned(),
        keys => {
            format!("the record has no \"text\"; if it is under another key ({keys}), name that with --text-column")
        }
    }
}

pub fn take_id(record: &mut Object, reading: &ReadOptions) -> Result<Option<String>, String> {
    let usual = || ID_NAMES.iter().find_map(|name| record.keys().find(|key| plain(key) == *name)).cloned();
    let key = reading.id_column.clone().or_else(usual).unwrap_or_default();
    match (take(record, &[&key]), &reading.id_column) {
        (Some(id), _) => {
            Ok(Some(scalar(&id).ok_or("the id must be a string or a number")?).filter(|id| !id.is_empty()))
        }
        (None, Some(key)) => Err(format!("the record has no {key:?}")),
        (None, None) => Ok(None),
    }
}

fn take_answer(record: &mut Object) -> Option<String> {
    let answer = record.get("answer")?.as_str()?.to_lowercase();
    ["accept", "reject", "ignore"].contains(&answer.as_str()).then(|| record.remove("answer"))?;
    Some(answer)
}

/// Removes the first of `keys` that holds a list of such items. Other values stay, as metadata.
fn take_list(record: &mut Object, keys: &[&str], is_item: impl Fn(&Value) -> bool) -> Option<Vec<Value>> {
    let suits = |value: &Value| value.as_array().is_some_and(|items| items.first().is_none_or(&is_item));
    let is_wanted = |key: &str| keys.iter().any(|wanted| key.trim().eq_ignore_ascii_case(wanted));
    let key = record.iter().find(|(key, value)| is_wanted(key) && suits(value))?.0.clone();
    list(record.remove(&key)?, "").ok()
}

fn take_tag_list(record: &mut Object) -> Option<Value> {
    take_list(record, &["labels", "label"], |tag| scalar(tag).is_some())
        .filter(|tags| !tags.is_empty())
        .map(Value::Array)
}

/// Prodigy's and spaCy's tokens, which carry offsets. Those made of white space are not tokens here.
fn placed_tokens(words: &[Value], text: &str) -> Result<Option<Vec<CharRange>>, String> {
    let index = TextIndex::new(text);
    let range = |word: &Value| Ok(CharRange::new(offset(word.get("start"))?, offset(word.get("end"))?));
    let Ok(mut ranges) = words.iter().map(range).collect::<Result<Vec<_>, String>>() else { return Ok(None) };
    ranges.retain(|&range| range.end > index.len() || !index.slice(range).trim().is_empty());
    tokens::check(ranges.iter().copied(), index.len())?;
    Ok(Some(ranges).filter(|ranges| !ranges.is_empty()))
}

fn raw_span(span: Value, position: usize, line: usize) -> Result<RawSpan, String> {
    let (start, end, label, quote, id) = match span {
        Value::Array(parts) if parts.len() >= 3 => {
            (offset(parts.first())?, offset(parts.get(1))?, scalar(&parts[2]), None, None)
        }
        Value::Object(mut fields) => {
            let mut field = |keys: &[&str]| take(&mut fields, keys);
            let start = offset(field(&["start", "start_offset", "start_char", "begin"]).as_ref())?;
            let end = offset(field(&["end", "end_offset", "end_char"]).as_ref())?;
            let mut text = |keys: &[&str]| field(keys).as_ref().and_then(scalar);
            (start, end, text(&["label", "entity_group", "tag", "type"]), text(&["text"]), text(&["id"]))
        }
        other => {
            return Err(format!(
                "a span must be [start, end, label] or an object, found {}",
                quoted(&other.to_string())
            ));
        }
    };
    let id = id.or_else(|| Some(position.to_string()));
    Ok(RawSpan { id, label: label.unwrap_or_default(), offsets: vec![(start, end)], quote, line })
}

/// doccano names a relation's ends by id, and Prodigy by offsets.
fn raw_relation(link: &Value, spans: &[RawSpan], line: usize) -> RawRelation {
    let end = |by_id: &str, by_offsets: &str| {
        let placed = || {
            let end = link.get(by_offsets)?;
            let offsets = [(offset(end.get("start")).ok()?, offset(end.get("end")).ok()?)];
            spans.iter().find(|span| span.offsets == offsets)?.id.clone()
        };
        link.get(by_id).and_then(scalar).or_else(placed).unwrap_or_default()
    };
    let label = link.get("type").or(link.get("label")).and_then(scalar).unwrap_or_default();
    RawRelation { from: end("from_id", "head_span"), to: end("to_id", "child_span"), label, line }
}

/// Whatever else a record holds. Keys that start with `_` are a tool's own bookkeeping.
pub fn keep_metadata(mut record: Object, document: &mut Document) {
    match take(&mut record, &["meta", "metadata"]) {
        Some(Value::Object(meta)) => document.meta.extend(meta),
        other => record.extend(other.map(|value| ("meta".to_owned(), value))),
    }
    let is_data = |(key, value): &(String, Value)| !key.starts_with('_') && !value.is_null();
    document.meta.extend(record.into_iter().filter(is_data));
}

/// The shapes of record that we write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// `label` triples, as doccano imports them.
    Doccano,
    Prodigy,
    /// `entities` triples, as spaCy's converters take them.
    Spacy,
}

pub fn line(document: &Document, layout: Layout, notices: &Notices) -> String {
    let index = TextIndex::new(&document.text);
    let mut fields = vec![("id", json!(document.id)), ("text", json!(document.text))];
    if let Some(spans) = exported(document) {
        let (mut entries, mut first_entries) = (Vec::new(), Vec::new());
        for span in &spans {
            first_entries.push(entries.len());
            if span.fragments.len() > 1 {
                notices.add("discontinuous spans written as one span per fragment", &document.id);
            }
            entries.extend(span.fragments.iter().map(|&range| match layout {
                Layout::Prodigy => {
                    json!({"start": range.start, "end": range.end, "label": span.label, "text": index.slice(range)})
                }
                _ => json!([range.start, range.end, span.label]),
            }));
        }
        let links = document.gold.iter().flat_map(|gold| &gold.relations).map(|link| {
            let (from, to) = (first_entries[link.from], first_entries[link.to]);
            match layout {
                Layout::Prodigy => json!({"head_span": entries[from], "child_span": entries[to], "label": link.label}),
                _ => json!({"from_id": from, "to_id": to, "type": link.label}),
            }
        });
        let links: Vec<Value> = links.collect();
        let key = match layout {
            Layout::Doccano => "label",
            Layout::Prodigy => "spans",
            Layout::Spacy => "entities",
        };
        fields.push((key, entries.into()));
        fields.extend((!links.is_empty()).then(|| ("relations", links.into())));
    }
    if let Some(ranges) = document.given_tokens.as_ref().filter(|&given| *given != tokens::tokenize(&document.text)) {
        let token = |(&range, id): (&CharRange, usize)| json!({"text": index.slice(range), "start": range.start, "end": range.end, "id": id});
        fields.push(("tokens", ranges.iter().zip(0..).map(token).collect()));
    }
    fields.extend((!document.meta.is_empty()).then(|| ("meta", json!(document.meta))));
    let fields: Vec<String> = fields.iter().map(|(key, value)| format!("\"{key}\":{value}")).collect();
    format!("{{{}}}\n", fields.join(","))
}
