//! Reads the scores file: line by line in our own layout, and whole if another tool reformatted it.

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::Record;
use crate::Stream;
use crate::input::error::ReadError;
use crate::input::file::{File, LineIndex, Text};
use crate::records::json::parse;
use hare_core::scores::set::SetInfo;
use hare_core::scores::stored::{CLOSING_LINE, FORMAT, Stamp, StoredDocument, VERSION, check_sets};

#[derive(Deserialize)]
struct Outline<'a> {
    sets: Vec<SetInfo>,
    #[serde(borrow)]
    documents: Vec<&'a RawValue>,
}

/// A tool that sorts keys puts `documents` first, and the format's name out of sight.
pub fn is_recognised(head: &str) -> bool {
    let first_key = head.strip_prefix('{').map(str::trim_start);
    first_key.is_some_and(|rest| ["\"documents\"", "\"sets\""].iter().any(|key| rest.starts_with(key)))
        || (first_key.is_some()
            && head.split_inclusive('"').take(16).any(|part| part.strip_suffix('"') == Some(FORMAT)))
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
    Ok(outline)
}

fn record(json: &str, line: usize, sets: &[SetInfo], file: &File) -> Result<Record, ReadError> {
    let stored: StoredDocument = parse(json, file, line)?;
    Ok((Some(line), stored.check(sets).map_err(|cause| file.line(line).error(cause))?))
}

fn read_whole(text: Text) -> Result<Stream, ReadError> {
    let file = text.file.clone();
    let json = text.into_string()?;
    let Outline { sets, documents } = outline(&json, &file)?;
    let index = LineIndex::new(&json);
    let locate = |raw: &&RawValue| {
        let start = raw.get().as_ptr().addr() - json.as_ptr().addr();
        (index.at(start), start..start + raw.get().len())
    };
    let (parts, header): (Vec<_>, _) = (documents.iter().map(locate).collect(), sets.clone());
    let records = parts.into_iter().map(move |(line, part)| record(&json[part], line, &header, &file));
    Ok(Stream { sets, records: Box::new(records) })
}

fn read_lines(text: Text) -> Result<Stream, ReadError> {
    let file = text.file.clone();
    let mut lines = text.lines().filled();
    let (mut last, header) = lines.next().transpose()?.unwrap_or_default();
    let sets = outline(&(header + CLOSING_LINE), &file)?.sets;
    let (header, mut ended) = (sets.clone(), false);
    let records = std::iter::from_fn(move || {
        if ended {
            return None;
        }
        match lines.next() {
            Some(Ok((_, line))) if line.trim() == CLOSING_LINE => {
                ended = true;
                let more = lines.next()?;
                Some(more.and_then(|(number, _)| {
                    Err(file
                        .line(number)
                        .error("there is more after the closing line; join scores files with `hare merge`"))
                }))
            }
            Some(Ok((number, line))) => {
                last = number;
                Some(record(line.trim().trim_matches(','), number, &header, &file))
            }
            Some(Err(error)) => Some(Err(error)),
            None => {
                ended = true;
                Some(Err(file.line(last).error("the file is cut off: its closing line is missing")))
            }
        }
    });
    Ok(Stream { sets, records: Box::new(records) })
}
