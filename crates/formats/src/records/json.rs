//! JSON as values, each with its line, and errors that say what is wrong in plain words.

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use crate::input::counting::RawRange;
use crate::input::error::{ReadError, quoted};
use crate::input::file::{File, Text};
use crate::input::lines::{FilledLines, LineIndex};
use crate::input::spans;
use crate::records::broken_array;

pub type Object = Map<String, Value>;

/// A record, and the line on which it starts.
pub struct Item {
    pub line: usize,
    pub value: Value,
}

pub enum Items {
    /// JSON Lines, which stream.
    Lines(Box<dyn Iterator<Item = Result<Item, ReadError>> + Send>),
    /// An array, or objects that run over several lines.
    Whole(Vec<Result<Item, ReadError>>),
}

pub fn starts_a_record(head: &str) -> bool {
    let inside = head.trim_start_matches(|c: char| matches!(c, '[' | '{') || c.is_whitespace());
    head.starts_with(['[', '{']) && inside.starts_with('"')
}

pub fn has_key(head: &str, key: &str) -> bool {
    head.contains(&format!("\"{key}\":")) || head.contains(&format!("\"{key}\" :"))
}

pub fn is_pipeline_output(head: &str) -> bool {
    has_key(head, "score") && (has_key(head, "entity_group") || has_key(head, "entity"))
}

/// Parses `json`, which starts on `first_line` of `file`.
pub fn parse<'a, T: Deserialize<'a>>(json: &'a str, file: &File, first_line: usize) -> Result<T, ReadError> {
    serde_json::from_str(json).map_err(|error| explain(&error, json, file, first_line, 0))
}

/// `indent` is how many bytes precede `json` on its first line.
fn explain(error: &serde_json::Error, json: &str, file: &File, first_line: usize, indent: usize) -> ReadError {
    let line = error.line().saturating_sub(1);
    let rest = json.lines().nth(line).and_then(|text| text.get(error.column().saturating_sub(1)..)).unwrap_or("");
    let message = error.to_string();
    let message = message.rsplit_once(" at line ").map_or(message.as_str(), |(message, _)| message);
    let place = file.line(first_line + line);
    if error.is_eof() {
        place.error("the JSON is cut off here")
    } else if error.is_data() {
        place.error(message)
    } else if rest.starts_with("NaN") || rest.starts_with("Infinity") {
        place.error("a value is NaN or infinite, not a number")
    } else if message.contains("recursion") {
        place.error("the JSON nests deeper than the limit of 128")
    } else {
        let column = error.column() + if line == 0 { indent } else { 0 };
        place.error(format!("not valid JSON: {message} at column {column}"))
    }
}

pub fn items(text: Text) -> Result<Items, ReadError> {
    let file = text.file.clone();
    if !has_a_record_per_line(&text.head) {
        return whole_items(&text.into_string()?, &file).map(Items::Whole);
    }
    let items = FilledLines::of(text).map(move |line| {
        let line = line?;
        Ok(Item { line: line.number, value: parse(&line.content, &file, line.number)? })
    });
    Ok(Items::Lines(Box::new(items)))
}

fn has_a_record_per_line(head: &str) -> bool {
    let first = head.trim_start().split(['\n', '\r']).next().unwrap_or("").trim_end();
    let ends_early = serde_json::from_str::<&RawValue>(first).is_err_and(|error| error.is_eof());
    // A long line may end early only because the head does.
    let goes_on_below = ends_early && first.ends_with(['{', '[', ',']) && first.len() < 1000;
    first.starts_with('{') && !goes_on_below
}

/// A record that is not JSON keeps its place as an error.
fn whole_items(json: &str, file: &File) -> Result<Vec<Result<Item, ReadError>>, ReadError> {
    let lines = LineIndex::new(json);
    let item = |record: &str| {
        let line = lines.of(record);
        let parsed = serde_json::from_str(record).map(|value| Item { line, value });
        parsed.map_err(|error| explain(&error, record, file, line, lines.indent_of(record)))
    };
    let items: Vec<_> = match records(json) {
        Ok(records) => records.into_iter().map(item).collect(),
        Err(error) if is_list(json.trim_start()) => {
            let elements = broken_array::elements(json.trim_start());
            let mut items: Vec<_> = elements.whole.into_iter().map(item).collect();
            // No record shows a fault that lies between two of them, or in one that has no end.
            if items.iter().all(Result::is_ok) {
                items.push(Err(explain(&error, json, file, 1, 0)));
            }
            let lost = elements.rest.map(|rest| file.line(lines.of(rest)));
            items.extend(lost.map(|place| Err(place.error("nothing from here to the end of the file can be read"))));
            items
        }
        Err(error) => return Err(explain(&error, json, file, 1, 0)),
    };
    if items.is_empty() {
        return Err(file.whole().error("the file is empty: it holds no records"));
    }
    Ok(items)
}

/// An array that starts with a string is one spaCy pair, not a list of records.
fn is_list(json: &str) -> bool {
    json.strip_prefix('[').is_some_and(|rest| !rest.trim_start().starts_with('"'))
}

fn records(json: &str) -> Result<Vec<&str>, serde_json::Error> {
    let mut records = Vec::new();
    for top in serde_json::Deserializer::from_str(json).into_iter::<&RawValue>() {
        let top = top?.get();
        if is_list(top) {
            records.extend(serde_json::from_str::<Vec<&RawValue>>(top)?.into_iter().map(RawValue::get));
        } else {
            records.push(top);
        }
    }
    Ok(records)
}

/// Removes the first of `keys` that holds a value, in any letter case.
pub fn take(object: &mut Object, keys: &[&str]) -> Option<Value> {
    let filled_key = |wanted: &&str| {
        let any_case = || object.iter().find(|(key, _)| key.trim().eq_ignore_ascii_case(wanted));
        let (key, value) = object.get_key_value(*wanted).or_else(any_case)?;
        (!value.is_null()).then(|| key.clone())
    };
    let key = keys.iter().find_map(filled_key)?;
    object.remove(&key)
}

/// Removes a list of such items that is under one of `keys`. Other values stay.
pub fn take_list(object: &mut Object, keys: &[&str], is_item: impl Fn(&Value) -> bool) -> Option<Vec<Value>> {
    let suits = |value: &Value| value.as_array().is_some_and(|items| items.first().is_none_or(&is_item));
    let is_wanted = |key: &str| keys.iter().any(|wanted| key.trim().eq_ignore_ascii_case(wanted));
    let (key, _) = object.iter().find(|(key, value)| is_wanted(key) && suits(value))?;
    list(object.remove(&key.clone())?, "").ok()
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
fn offset(value: Option<&Value>) -> Result<u32, String> {
    let value = value.ok_or("a span has no start or no end")?;
    let text = scalar(value).unwrap_or_else(|| value.to_string());
    spans::offset(text.strip_suffix(".0").unwrap_or(&text))
}

pub fn range(start: Option<&Value>, end: Option<&Value>) -> Result<RawRange, String> {
    Ok(RawRange { start: offset(start)?, end: offset(end)? })
}

/// An object's `start` and `end`.
pub fn range_of(object: &Value) -> Result<RawRange, String> {
    range(object.get("start"), object.get("end"))
}

pub fn list(value: Value, what: &str) -> Result<Vec<Value>, String> {
    match value {
        Value::Array(items) => Ok(items),
        other => Err(format!("expected a list of {what}, found {}", quoted(&other.to_string()))),
    }
}

/// None if the value is no list.
pub fn elements(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
