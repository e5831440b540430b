//! Hands each JSON record to the reader of its shape, and then does what needs the whole file.

use serde_json::Value;

use crate::input::counting::Offsets;
use crate::input::error::ReadError;
use crate::input::file::{File, Text};
use crate::input::locate::{Convention, vote};
use crate::input::remedy::Remedy;
use crate::records::entry::{Entry, Origin};
use crate::records::json::{self, Item, Items, has_key};
use crate::records::{predictions, prodigy, record, tasks};
use crate::{Format, ReadOptions, Record, Stream};

struct Reader {
    file: File,
    format: Format,
    from_model: bool,
    reading: ReadOptions,
}

pub fn read(text: Text, format: Format, reading: &ReadOptions) -> Result<Stream, ReadError> {
    let from_model = format == Format::HuggingFace || json::is_pipeline_output(&text.head);
    let reader = Reader { file: text.file.clone(), format, from_model, reading: reading.clone() };
    let streams = !from_model && !needs_whole_file(&text.head);
    Ok(match json::items(text)? {
        Items::Lines(items) if streams => {
            Stream::unscored(items.zip(1..).map(move |(item, position)| reader.streamed(item?, position)))
        }
        Items::Lines(items) => reader.gathered(items),
        Items::Whole(items) => {
            reader.gathered(tasks::without_repeats(items, &reader.file, &reading.notices).into_iter())
        }
    })
}

/// A model's labels, the passes over a text and the unit of unquoted offsets are known only from every record.
fn needs_whole_file(head: &str) -> bool {
    let has_predictions = has_key(head, "predictions") && has_key(head, "data");
    let has_passes = has_key(head, prodigy::INPUT_HASH) && has_key(head, "answer");
    has_predictions || has_passes || record::DOCCANO_KEYS.iter().any(|key| has_key(head, key))
}

impl Reader {
    fn entry(&self, item: Item, position: usize) -> Result<Entry, ReadError> {
        let origin = Origin { file: &self.file, line: item.line, position };
        match item.value {
            Value::Object(task) if self.format == Format::LabelStudio || tasks::is_task(&task) => {
                tasks::entry(task, origin, &self.reading)
            }
            other => record::entry(other, self.from_model, origin, &self.reading),
        }
    }

    fn streamed(&self, item: Item, position: usize) -> Result<Record, ReadError> {
        let entry = self.entry(item, position)?.checked(&self.file, &self.reading)?;
        if !entry.predictions.is_empty() {
            let error = self.file.line(entry.line).error(predictions::HOLDS_OUTPUT);
            return Err(error.with(Remedy::ReadAs(Format::HuggingFace)));
        }
        Ok(Record::at(entry.line, entry.document))
    }

    /// A bad record keeps its place as an error, so that the others can still be read.
    fn gathered(&self, items: impl Iterator<Item = Result<Item, ReadError>>) -> Stream {
        let mut entries: Vec<_> = items.zip(1..).map(|(item, position)| self.entry(item?, position)).collect();
        for usual in [Offsets::Utf16, Offsets::CodePoints] {
            agree_on_offsets(&mut entries, usual);
        }
        let checked = entries.into_iter().map(|entry| entry?.checked(&self.file, &self.reading));
        let joined = prodigy::join_passes(checked, &self.file, &self.reading.notices);
        predictions::into_sets(joined, &self.file, &self.reading)
    }
}

/// The records of a tool that usually counts `usual` now usually count what most of them seem to.
fn agree_on_offsets(entries: &mut [Result<Entry, ReadError>], usual: Offsets) {
    let mut of_tool = Vec::new();
    for entry in entries.iter_mut().flatten() {
        if let Some(pending) = &mut entry.pending
            && pending.convention == Convention::Usually(usual)
        {
            of_tool.push((entry.document.text.as_str(), pending));
        }
    }
    let agreed = vote(of_tool.iter().map(|(text, pending)| (*text, &pending.raw.spans[..])), usual);
    for (_, pending) in of_tool {
        pending.convention = Convention::Usually(agreed);
    }
}
