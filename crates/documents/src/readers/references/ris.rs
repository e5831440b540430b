//! RIS: a line such as `TI  - Title` for each field, from `TY` to `ER`.

use super::{Fields, is_ris_tag};
use crate::input::error::ReadError;
use crate::input::file::{File, Text};
use crate::input::lines::{FilledLines, Line, first_lines};
use crate::{Options, Record, Stream};

/// In these, a line with no tag carries on the text. In the others, EndNote puts a further value there.
const WRAPPED: [&str; 6] = ["TI", "T1", "AB", "N2", "T2", "ST"];
/// A word processor makes the first into the others.
const DASHES: [char; 3] = ['-', '–', '—'];
/// Databases put their name or a record's number before the first tag.
const MAX_PREAMBLE_LINES: usize = 10;

struct Field<'a> {
    tag: String,
    value: &'a str,
}

/// The standard puts two spaces before the dash. With any other spacing, a line counts as a field only if its
/// record's `TY` is spaced so too, or an abstract's `CI - 95%` would be taken for one.
fn field<'a>(line: &'a str, spacing: Option<&str>) -> Option<Field<'a>> {
    let (head, value) = line.trim_start_matches(['\u{feff}', ' ', '\t']).split_once(DASHES)?;
    let (tag, own_spacing) = head.split_at_checked(2)?;
    let tag = tag.to_ascii_uppercase();
    let is_standard = own_spacing.chars().count() == 2 && own_spacing.trim().is_empty();
    let is_spaced = !own_spacing.is_empty() && own_spacing.trim().is_empty();
    let is_field = is_standard || (is_spaced && spacing.is_none_or(|spacing| spacing == own_spacing));
    (is_ris_tag(&tag) && is_field).then(|| Field { tag, value: value.trim() })
}

fn spacing_of(line: &str) -> String {
    let head = line.split(DASHES).next().unwrap_or_default();
    head[head.trim_end().len()..].to_owned()
}

pub fn is_recognised(head: &str) -> bool {
    let starts = |line: &&str| field(line, None).is_some_and(|field| field.tag == "TY");
    let mut lines = first_lines(head);
    let has_start = lines.by_ref().take(MAX_PREAMBLE_LINES).any(|line| starts(&line));
    has_start && lines.next().is_some_and(|line| field(line, None).is_some())
}

struct OpenRecord {
    line: usize,
    spacing: String,
    fields: Fields,
    last_tag: String,
}

struct Parser {
    file: File,
    reading: Options,
    open: Option<OpenRecord>,
    count: usize,
}

impl Parser {
    /// Gives the record that this line ends.
    fn line(&mut self, number: usize, line: &str) -> Result<Option<Record>, ReadError> {
        let field = field(line, self.open.as_ref().map(|record| record.spacing.as_str()));
        match (field, &mut self.open) {
            (Some(Field { tag, value }), _) if tag == "TY" => {
                let unclosed = self.close_unended();
                let mut fields = Fields::default();
                fields.add(&tag, "", value);
                self.open = Some(OpenRecord { line: number, spacing: spacing_of(line), fields, last_tag: tag });
                return Ok(unclosed);
            }
            (Some(field), _) if field.tag == "ER" => return Ok(self.close()),
            (Some(Field { tag, value }), Some(record)) => {
                record.fields.add(&tag, "\n", value);
                record.last_tag = tag;
            }
            (Some(field), None) if spacing_of(line) == "  " => {
                let cause = format!("the field {} is outside a record, which starts with TY", field.tag);
                return Err(self.file.line(number).error(cause));
            }
            (None, Some(record)) => {
                let separator = if WRAPPED.contains(&record.last_tag.as_str()) { " " } else { "\n" };
                record.fields.add(&record.last_tag, separator, line.trim());
            }
            (_, None) => {}
        }
        Ok(None)
    }

    fn close(&mut self) -> Option<Record> {
        let OpenRecord { line, fields, .. } = self.open.take()?;
        self.count += 1;
        let document = fields.into_document(format!("{}-{}", self.file.title(), self.count));
        if document.text.is_empty() {
            self.reading.notices.add("records with neither title nor abstract", self.file.line(line));
        }
        Some(Record::at(line, document))
    }

    fn close_unended(&mut self) -> Option<Record> {
        let line = self.open.as_ref()?.line;
        self.reading.notices.add("records with no closing ER, which may be cut off", self.file.line(line));
        self.close()
    }
}

pub fn read(text: Text, reading: &Options) -> Result<Stream, ReadError> {
    let mut parser = Parser { file: text.file.clone(), reading: reading.clone(), open: None, count: 0 };
    let mut records = Vec::new();
    for line in FilledLines::of(text) {
        let Line { number, content: line } = line?;
        records.extend(parser.line(number, &line)?);
    }
    records.extend(parser.close_unended());
    if records.is_empty() {
        return Err(parser
            .file
            .line(1)
            .error("there is no RIS record, which starts with a line such as \"TY  - JOUR\""));
    }
    Ok(Stream::of_list(records))
}
