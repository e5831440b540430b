//! What `calamine` leaves out of an OpenDocument spreadsheet: merged cells, and numbers as they are shown.

use std::collections::HashMap;
use std::ops::Range;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use crate::extracted::Merge;

/// A cell, which the file may repeat over rows and columns.
struct Shown {
    rows: Range<usize>,
    columns: Range<usize>,
    text: String,
}

#[derive(Default)]
pub struct Looks {
    pub merges: Vec<Merge>,
    /// In the order of the sheet.
    shown: Vec<Shown>,
}

impl Looks {
    /// Only for a percentage, and for a number that is padded with zeros.
    pub fn shown(&self, row: usize, column: usize) -> Option<&str> {
        let is_before = |cell: &Shown| cell.rows.end <= row || (cell.rows.start <= row && cell.columns.end <= column);
        let cell = self.shown.get(self.shown.partition_point(is_before))?;
        (cell.rows.contains(&row) && cell.columns.contains(&column)).then_some(&cell.text)
    }
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let written = tag.try_get_attribute(name).ok()??.value;
    Some(quick_xml::escape::unescape(&written).ok()?.into_owned())
}

/// As many places after `before` as an attribute counts.
fn following(before: &Range<usize>, tag: &BytesStart, count: &str) -> Range<usize> {
    let count = attribute(tag, count).and_then(|count| count.parse().ok()).unwrap_or(1);
    before.end..before.end.saturating_add(count)
}

fn would_mislead_bare(shown: &str) -> bool {
    let from_first_digit = shown.trim_start_matches(|character: char| !character.is_ascii_digit());
    shown.ends_with('%')
        || (matches!(from_first_digit.as_bytes(), [b'0', b'0'..=b'9', ..]) && !shown.contains(['.', ',']))
}

/// By the names of the sheets. A fault ends it, and `calamine` reports that.
pub fn looks(content: &[u8]) -> HashMap<String, Looks> {
    let mut all: Vec<(String, Looks)> = Vec::new();
    let mut reader = Reader::from_reader(content);
    let mut rows = 0..0;
    let mut columns = 0..0;
    let mut number: Option<String> = None;
    while let Some(event) = reader.read_event().ok().filter(|event| *event != Event::Eof) {
        match (event, all.last_mut()) {
            (Event::Start(tag), _) if tag.name().as_ref() == "table:table" => {
                all.push((attribute(&tag, "table:name").unwrap_or_default(), Looks::default()));
                rows = 0..0;
            }
            (Event::Start(tag) | Event::Empty(tag), Some((_, looks))) => match tag.name().as_ref() {
                "table:table-row" => {
                    rows = following(&rows, &tag, "table:number-rows-repeated");
                    columns = 0..0;
                }
                "table:table-cell" | "table:covered-table-cell" => {
                    columns = following(&columns, &tag, "table:number-columns-repeated");
                    let spanned = following(&(0..rows.start), &tag, "table:number-rows-spanned");
                    if spanned.len() > 1 {
                        looks.merges.push(Merge { rows: spanned, column: columns.start });
                    }
                    let kind = attribute(&tag, "office:value-type");
                    number = matches!(kind.as_deref(), Some("float" | "percentage")).then(String::new);
                }
                // A comment's text comes before the cell's own.
                "text:p" => number.iter_mut().for_each(String::clear),
                _ => {}
            },
            (Event::Text(text), _) => number.iter_mut().for_each(|shown| shown.push_str(text.trim())),
            (Event::End(tag), Some((_, looks))) if tag.name().as_ref() == "table:table-cell" => {
                if let Some(text) = number.take().filter(|shown| would_mislead_bare(shown)) {
                    looks.shown.push(Shown { rows: rows.clone(), columns: columns.clone(), text });
                }
            }
            _ => {}
        }
    }
    all.into_iter().collect()
}
