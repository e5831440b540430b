//! Web of Science's exports: tagged, with a record from each `PT` to its `ER`, or a table with those tags as columns.

use super::fields::{Fields, by_position, paired, year_in};
use crate::input::error::{ReadError, quoted};
use crate::input::file::{File, Text};
use crate::input::lines::{FilledLines, Line, first_lines};
use crate::{Options, Stream};

const AS_RIS: [(&str, &str); 20] = [
    ("TI", "TI"),
    ("AB", "AB"),
    ("AF", "AU"),
    ("PY", "PY"),
    ("PD", "DA"),
    ("DI", "DO"),
    ("SO", "JF"),
    ("JI", "J2"),
    ("VL", "VL"),
    ("IS", "IS"),
    ("BP", "SP"),
    ("EP", "EP"),
    ("DE", "KW"),
    ("ID", "KW"),
    ("LA", "LA"),
    ("SN", "SN"),
    ("BN", "SN"),
    ("PU", "PB"),
    ("C1", "AD"),
    ("UT", "AN"),
];
const KINDS: [(&str, &str); 5] = [("J", "JOUR"), ("B", "BOOK"), ("S", "SER"), ("C", "CONF"), ("P", "PAT")];
/// In these, each line is a further value. In the others, it carries on the text.
const LISTS: [&str; 9] = ["AU", "AF", "BA", "BF", "BE", "CA", "GP", "C1", "CR"];
const NO_RECORD: &str = "there is no Web of Science record, which starts with a line such as \"PT J\"";

fn is_tag(tag: &str) -> bool {
    tag.len() == 2 && tag.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
}

/// Exports that were joined into one file have a byte-order mark each.
fn unmarked(line: &str) -> &str {
    line.trim_start_matches('\u{feff}')
}

fn field(line: &str) -> Option<(&str, &str)> {
    let (tag, value) = unmarked(line).split_at_checked(2)?;
    (is_tag(tag) && (value.is_empty() || value.starts_with([' ', '\u{a0}']))).then(|| (tag, value.trim()))
}

fn is_header(line: &str) -> bool {
    let tags = || unmarked(line).trim_end().split('\t');
    tags().next() == Some("PT") && tags().any(|tag| tag == "TI") && tags().all(|tag| tag.len() <= 4)
}

pub fn is_recognised(head: &str) -> bool {
    let mut lines = first_lines(head);
    let Some(first) = lines.next() else { return false };
    match (field(first), lines.next().and_then(field)) {
        (Some(("FN", _)), Some(("VR" | "PT", _))) => true,
        (Some(("PT", kind)), Some(_)) => kind.len() == 1 && first_lines(head).any(|line| line.starts_with("TI ")),
        _ => is_header(first),
    }
}

fn as_ris(line: usize, record: &[(String, String)]) -> Fields {
    let mut fields = Fields::at(line);
    let has_full_names = record.iter().any(|(tag, value)| tag == "AF" && !value.is_empty());
    for (tag, value) in record {
        match paired(&AS_RIS, tag).or((tag == "AU" && !has_full_names).then_some("AU")) {
            Some(ris @ ("AU" | "KW")) => value.split(';').for_each(|one| fields.add(ris, one)),
            Some(ris) => fields.add(ris, value),
            None if tag == "PT" => fields.add("TY", paired(&KINDS, value).unwrap_or("GEN")),
            None => fields.add(&format!("WoS {tag}"), value),
        }
    }
    // An article that is out ahead of its issue has only the date of its early access.
    if let Some((_, date)) = record.iter().find(|(tag, _)| tag == "EA" && !fields.has("PY")) {
        fields.add("PY", year_in(date));
    }
    fields
}

pub fn read(text: Text, reading: &Options) -> Result<Stream, ReadError> {
    let file = text.file.clone();
    let is_table = first_lines(&text.head).next().is_some_and(is_header);
    let lines = FilledLines::of(text);
    let records = if is_table { rows(lines, &file)? } else { tagged(lines, &file, reading)? };
    by_position(records, &file, reading, NO_RECORD)
}

/// Nothing is quoted in these tables, so a title may start with a quotation mark.
fn rows(lines: FilledLines, file: &File) -> Result<Vec<Fields>, ReadError> {
    let mut tags: Vec<String> = Vec::new();
    let mut records = Vec::new();
    for line in lines {
        let Line { number, content } = line?;
        let cells: Vec<String> = unmarked(&content).trim_end().split('\t').map(str::to_owned).collect();
        if is_header(&content) {
            tags = cells;
        } else if cells.len() > tags.len() || cells[0].len() > 2 {
            let cause = format!("expected a row of the header's {} columns, found {}", tags.len(), quoted(&content));
            return Err(file.line(number).error(cause));
        } else {
            records.push(as_ris(number, &tags.iter().cloned().zip(cells).collect::<Vec<_>>()));
        }
    }
    Ok(records)
}

fn tagged(lines: FilledLines, file: &File, reading: &Options) -> Result<Vec<Fields>, ReadError> {
    let mut records = Vec::new();
    let mut open: Vec<(String, String)> = Vec::new();
    let mut start = 0;
    let mut close = |open: &mut Vec<(String, String)>, start: usize, has_end: bool| {
        if open.is_empty() {
            return;
        } else if !has_end {
            reading.notices.add("records with no closing ER, which may be cut off", file.line(start));
        }
        records.push(as_ris(start, &std::mem::take(open)));
    };
    for line in lines {
        let Line { number, content } = line?;
        // The last line of an export has no end, so the next export may start on it.
        let line = content.strip_prefix("EF").filter(|rest| unmarked(rest).starts_with("FN ")).unwrap_or(&content);
        match (field(line), open.last_mut()) {
            (Some(("FN" | "VR" | "EF", _)), None) => {}
            (Some(("ER", "")), _) => close(&mut open, start, true),
            (Some((tag, value)), _) => {
                if tag == "PT" && open.iter().any(|(tag, _)| tag == "PT") {
                    close(&mut open, start, false);
                }
                if open.is_empty() {
                    start = number;
                }
                open.push((tag.to_owned(), value.to_owned()));
            }
            (None, Some((tag, value))) => {
                value.extend([if LISTS.contains(&tag.as_str()) { "\n" } else { " " }, line.trim()]);
            }
            (None, None) => return Err(file.line(number).error(format!("expected \"PT\", found {}", quoted(line)))),
        }
    }
    close(&mut open, start, false);
    Ok(records)
}
