//! Reads the scores file: line by line in our own layout, and whole if another tool reformatted it.

use std::ops::Range;

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::input::error::ReadError;
use crate::input::file::{File, Text};
use crate::input::lines::{FilledLines, LineIndex};
use crate::input::remedy::Remedy;
use crate::records::json::parse;
use crate::{Record, Stream};
use hare_core::scores::set::SetInfo;
use hare_core::scores::shards::Shards;
use hare_core::scores::stored::{CLOSING_LINE, FORMAT, Stamp, StoredDocument, VERSION, check_sets};

#[derive(Deserialize)]
struct Outline<'a> {
    sets: Vec<SetInfo>,
    shards: Option<Shards>,
    #[serde(borrow)]
    documents: Vec<&'a RawValue>,
}

pub fn is_recognised(head: &str) -> bool {
    let Some(inside) = head.strip_prefix('{').map(str::trim_start) else { return false };
    // A tool that sorts keys puts `documents` first, and the format's name out of sight.
    let starts_with_own_key = inside.starts_with("\"documents\"") || inside.starts_with("\"sets\"");
    starts_with_own_key || inside.split_inclusive('"').take(16).any(|part| part.strip_suffix('"') == Some(FORMAT))
}

pub fn read(text: Text) -> Result<Stream, ReadError> {
    let mut lines = text.head.split(['\n', '\r']).filter(|line| !line.is_empty());
    let has_header_line =
        lines.next().is_some_and(|line| line.starts_with("{\"format\"") && line.ends_with("\"documents\":["));
    // The documents of a hand-made file may sit on their lines in another way.
    let has_leading_commas = lines.next().is_none_or(|line| !line.ends_with([',', '{']) && !line.starts_with(' '));
    if has_header_line && has_leading_commas { read_lines(text) } else { read_whole(text) }
}

fn outline<'a>(json: &'a str, file: &File) -> Result<Outline<'a>, ReadError> {
    parse::<Stamp>(json, file, 1)?.check(FORMAT, VERSION).map_err(|cause| file.line(1).error(cause))?;
    let outline: Outline = parse(json, file, 1)?;
    check_sets(&outline.sets).map_err(|cause| file.line(1).error(cause))?;
    if outline.shards.as_ref().is_some_and(|shards| !shards.are_in_range()) {
        return Err(file.line(1).error("the shards' numbers must lie between 1 and their count"));
    }
    Ok(outline)
}

fn record(json: &str, line: usize, sets: &[SetInfo], file: &File) -> Result<Record, ReadError> {
    let stored: StoredDocument = parse(json, file, line)?;
    let scored = stored.check(sets).map_err(|cause| file.line(line).error(cause))?;
    Ok(Record { line: Some(line), scored })
}

/// Where a document stands in a file that was read whole.
struct Part {
    line: usize,
    bytes: Range<usize>,
}

fn read_whole(text: Text) -> Result<Stream, ReadError> {
    let file = text.file.clone();
    let json = text.into_string()?;
    let Outline { sets, shards, documents } = outline(&json, &file)?;
    let lines = LineIndex::new(&json);
    let part = |document: &RawValue| {
        let start = lines.start_of(document.get());
        Part { line: lines.at(start), bytes: start..start + document.get().len() }
    };
    let parts: Vec<Part> = documents.into_iter().map(part).collect();
    let header = sets.clone();
    let records = parts.into_iter().map(move |part| record(&json[part.bytes], part.line, &header, &file));
    Ok(Stream { sets, shards, records: Box::new(records) })
}

fn read_lines(text: Text) -> Result<Stream, ReadError> {
    let file = text.file.clone();
    let mut lines = FilledLines::of(text);
    let header = lines.next().ok_or_else(|| file.whole().error("the file is empty"))??;
    let closed = header.content + CLOSING_LINE;
    let Outline { sets, shards, .. } = outline(&closed, &file)?;
    let records = DocumentLines { lines, file, sets: sets.clone(), last_line: header.number, has_ended: false };
    Ok(Stream { sets, shards, records: Box::new(records) })
}

/// The lines after the header, up to the closing one.
struct DocumentLines {
    lines: FilledLines,
    file: File,
    sets: Vec<SetInfo>,
    last_line: usize,
    has_ended: bool,
}

impl DocumentLines {
    fn next_record(&mut self) -> Result<Option<Record>, ReadError> {
        let Some(line) = self.lines.next().transpose()? else {
            self.has_ended = true;
            return Err(self.file.line(self.last_line).error("the file is cut off: its closing line is missing"));
        };
        self.last_line = line.number;
        let content = line.content.trim();
        if content != CLOSING_LINE {
            return record(content.trim_matches(','), line.number, &self.sets, &self.file).map(Some);
        }
        self.has_ended = true;
        let Some(more) = self.lines.next().transpose()? else { return Ok(None) };
        Err(self.file.line(more.number).error("there is more after the closing line").with(Remedy::MergeScoresFiles))
    }
}

impl Iterator for DocumentLines {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_ended { None } else { self.next_record().transpose() }
    }
}
