//! JSON Lines and JSON arrays as records, each with its line, handed to the reader of their shape.

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use crate::Format;
use crate::ReadOptions;
use crate::Stream;
use crate::input::error::{ReadError, quoted};
use crate::input::file::{File, LineIndex, Text};
use crate::input::notices::Notices;
use crate::records::jsonl;
use crate::records::label_studio;
use crate::records::predictions;
use hare_core::analysis::predicted::Predicted;
use hare_core::corpus::Document;

pub type Object = Map<String, Value>;
type Values = Box<dyn Iterator<Item = Result<(usize, Value), ReadError>>>;

/// A document, and what outside models made of it, by the models' names.
pub struct Entry {
    pub document: Document,
    pub predictions: Vec<(String, Vec<Predicted>)>,
}

/// Where a record stands in its file.
#[derive(Clone, Copy)]
pub struct Origin<'a> {
    pub file: &'a File,
    pub line: usize,
    /// Among the file's records, from 1.
    pub position: usize,
}

impl Origin<'_> {
    pub fn error(&self, cause: impl std::fmt::Display) -> ReadError {
        // A whole array can be one line.
        if self.position > self.line {
            self.file.line(self.line).error(format!("record {}: {cause}", self.position))
        } else {
            self.file.line(self.line).error(cause)
        }
    }

    pub fn fallback_id(&self) -> String {
        format!("{}-{}", self.file.title(), self.position)
    }
}

pub fn starts_a_record(head: &str) -> bool {
    let inside = head.trim_start_matches(|c: char| matches!(c, '[' | '{') || c.is_whitespace());
    head.starts_with(['[', '{']) && inside.starts_with('"')
}

fn has_key(head: &str, key: &str) -> bool {
    head.contains(&format!("\"{key}\":")) || head.contains(&format!("\"{key}\" :"))
}

pub fn is_pipeline_output(head: &str) -> bool {
    has_key(head, "score") && (has_key(head, "entity_group") || has_key(head, "entity"))
}

/// Parses `json`, which starts on `first_line` of `file`.
pub fn parse<'a, T: Deserialize<'a>>(json: &'a str, file: &File, first_line: usize) -> Result<T, ReadError> {
    serde_json::from_str(json).map_err(|error| explain(&error, json, file, first_line))
}

fn explain(error: &serde_json::Error, json: &str, file: &File, first_line: usize) -> ReadError {
    let line = error.line().saturating_sub(1);
    let rest = json.lines().nth(line).and_then(|text| text.get(error.column().saturating_sub(1)..)).unwrap_or("");
    let message = error.to_string();
    let message = message.rsplit_once(" at line ").map_or(message.as_str(), |(message, _)| message);
    file.line(first_line + line).error(match () {
        () if error.is_eof() => "the JSON is cut off here".to_owned(),
        () if error.is_data() => message.to_owned(),
        () if rest.starts_with("NaN") || rest.starts_with("Infinity") => {
            "a value is NaN or infinite, not a number".to_owned()
        }
        () if message.contains("recursion") => "the JSON nests deeper than the limit of 128".to_owned(),
        () => format!("not valid JSON: {message} at column {}", error.column()),
    })
}

fn values(text: Text, notices: &Notices) -> Result<Values, ReadError> {
    let file = text.file.clone();
    let first = text.head.trim_start().split(['\n', '\r']).next().unwrap_or("").trim_end();
    let ends_early = serde_json::from_str::<&RawValue>(first).is_err_and(|error| error.is_eof());
    let spans_lines = ends_early && first.ends_with(['{', '[', ',']) && first.len() < 1000;
    if first.starts_with('{') && !spans_lines {
        let lines = text.lines().filled();
        return Ok(Box::new(
            lines.map(move |line| line.and_then(|(number, line)| Ok((number, parse(&line, &file, number)?)))),
        ));
    }
    let json = text.into_string()?;
    let (index, mut values) = (LineIndex::new(&json), Vec::new());
    for top in serde_json::Deserializer::from_str(&json).into_iter::<&RawValue>() {
        let top = top.map_err(|error| explain(&error, &json, &file, 1))?.get();
        // An array that starts with a string is one spaCy pair, not a list of records.
        let is_list = top.strip_prefix('[').is_some_and(|rest| !rest.trim_start().starts_with('"'));
        let items: Vec<&RawValue> =
            if is_list { parse(top, &file, index.of(top))? } else { vec![parse(top, &file, 1)?] };
        for item in items {
            let line = index.of(item.get());
            values.push((line, parse(item.get(), &file, line)?));
        }
    }
    if values.is_empty() {
        return Err(file.whole().error("the file is empty: it holds no records"));
    }
    Ok(Box::new(label_studio::without_repeats(values, &file.path, notices).into_iter().map(Ok)))
}

pub fn read(text: Text, format: Format, reading: &ReadOptions) -> Result<Stream, ReadError> {
    let (file, own_reading) = (text.file.clone(), reading.clone());
    let has_key = |key: &str| has_key(&text.head, key);
    let from_model = format == Format::HuggingFace || is_pipeline_output(&text.head);
    // A model's labels are known only once every record is read, so such files do not stream.
    let gathers = from_model || !text.head.trim_start().starts_with('{') || (has_key("predictions") && has_key("data"));
    let own_file = file.clone();
    let entries = values(text, &reading.notices)?.zip(1..).map(move |(value, position)| {
        let (line, value) = value?;
        let origin = Origin { file: &own_file, line, position };
        let entry = match value {
            Value::Object(task) if format == Format::LabelStudio || label_studio::is_task(&task) => {
                label_studio::entry(task, origin, &own_reading)?
            }
            record => jsonl::entry(record, from_model, origin, &own_reading)?,
        };
        if !gathers && !entry.predictions.is_empty() {
            return Err(origin.error("the record holds a model's output; read the file with --from hugging-face"));
        }
        Ok((line, entry))
    });
    if gathers {
        Ok(predictions::into_sets(entries.collect::<Result<_, ReadError>>()?, &file, reading))
    } else {
        Ok(Stream::of_documents(entries.map(|entry| entry.map(|(line, entry)| (Some(line), entry.document)))))
    }
}

/// Removes the first of `keys` that holds a value, in any letter case.
pub fn take(object: &mut Object, keys: &[&str]) -> Option<Value> {
    let holds = |wanted: &&str| {
        let any_case = || object.iter().find(|(key, _)| key.trim().eq_ignore_ascii_case(wanted));
        object
            .get_key_value(*wanted)
            .or_else(any_case)
            .filter(|(_, value)| !value.is_null())
            .map(|(key, _)| key.clone())
    };
    let key = keys.iter().find_map(holds)?;
    object.remove(&key)
}

/// A string or a number, as text.
pub fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

/// Takes `3`, and also `3.0` and `"3"`, which data frames and spreadsheets write.
pub fn offset(value: Option<&Value>) -> Result<u32, String> {
    let value = value.ok_or("a span has no start or no end")?;
    let text = scalar(value).unwrap_or_else(|| value.to_string());
    crate::input::spans::offset(text.strip_suffix(".0").unwrap_or(&text))
}

pub fn list(value: Value, what: &str) -> Result<Vec<Value>, String> {
    match value {
        Value::Array(items) => Ok(items),
        other => Err(format!("expected a list of {what}, found {}", quoted(&other.to_string()))),
    }
}
