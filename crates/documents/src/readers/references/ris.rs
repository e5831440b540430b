//! RIS: a line such as `TI  - Title` for each field, from `TY` to `ER`.

use super::fields::{Fields, by_position, is_ris_tag};
use crate::input::error::ReadError;
use crate::input::file::Text;
use crate::input::lines::{FilledLines, Line, first_lines};
use crate::{Options, Stream};

/// In these, a line with no tag carries on the text. In the others, EndNote puts a further value there.
const WRAPPED: [&str; 6] = ["TI", "T1", "AB", "N2", "T2", "ST"];
/// Fields that include one of these are a record, with or without a `TY`.
const SUBSTANCE: [&str; 6] = ["TI", "T1", "AB", "N2", "AU", "A1"];
/// A word processor makes the first into the others.
const DASHES: [char; 3] = ['-', '–', '—'];
const STANDARD_SPACING: &str = "  ";
/// Databases put their name or a record's number before the first tag.
const MAX_PREAMBLE_LINES: usize = 10;

struct Field {
    tag: String,
    value: String,
}

/// The standard puts two spaces before the dash. With any other spacing, a line counts as a field only if its
/// record's `TY` is spaced so too, or an abstract's `CI - 95%` would be taken for one.
fn field(line: &str, spacing: Option<&str>) -> Option<Field> {
    let (head, value) = line.trim_start_matches(['\u{feff}', ' ', '\t']).split_once(DASHES)?;
    let (tag, own_spacing) = head.split_at_checked(2)?;
    let tag = tag.to_ascii_uppercase();
    let is_standard = own_spacing.chars().count() == 2 && own_spacing.trim().is_empty();
    let is_spaced = !own_spacing.is_empty() && own_spacing.trim().is_empty();
    let is_field = is_standard || (is_spaced && spacing.is_none_or(|spacing| spacing == own_spacing));
    (is_ris_tag(&tag) && is_field).then(|| Field { tag, value: value.trim().to_owned() })
}

fn spacing_of(line: &str) -> String {
    let head = line.split(DASHES).next().unwrap_or_default();
    head[head.trim_end().len()..].to_owned()
}

pub fn is_recognised(head: &str) -> bool {
    let is_standard_field = |line: &&str| field(line, Some(STANDARD_SPACING)).is_some();
    let starts_with_fields = first_lines(head).take(MAX_PREAMBLE_LINES).filter(is_standard_field).count() >= 2;
    let reach = if starts_with_fields { usize::MAX } else { MAX_PREAMBLE_LINES };
    let mut lines = first_lines(head);
    let has_type = lines.by_ref().take(reach).any(|line| field(line, None).is_some_and(|field| field.tag == "TY"));
    has_type && lines.next().is_some_and(|line| field(line, None).is_some())
}

struct OpenRecord {
    spacing: String,
    fields: Fields,
    last_tag: String,
}

/// The fields between an `ER` and the next `TY`. Ovid adds to a record there, and R's packages start the next.
#[derive(Default)]
struct Loose {
    fields: Vec<Field>,
    first_line: usize,
    last_line: usize,
}

impl Loose {
    fn has_substance(&self) -> bool {
        self.fields.iter().any(|field| SUBSTANCE.contains(&field.tag.as_str()))
    }

    fn add_to(self, record: &mut Fields) {
        for Field { tag, value } in self.fields {
            record.add(&tag, &value);
        }
    }
}

#[derive(Default)]
struct Parser {
    records: Vec<Fields>,
    open: Option<OpenRecord>,
    loose: Loose,
    last_end_line: usize,
    /// Whether the file's first record had fields before its `TY`.
    puts_type_late: bool,
    /// The lines at which records start that have no `ER`.
    unended: Vec<usize>,
}

impl Parser {
    fn line(&mut self, number: usize, line: &str) {
        let field = field(line, self.open.as_ref().map(|record| record.spacing.as_str()));
        match (field, &mut self.open) {
            (Some(field), _) if field.tag == "TY" => self.start(number, spacing_of(line), field),
            (Some(field), _) if field.tag == "ER" => {
                self.last_end_line = number;
                self.close();
            }
            (Some(Field { tag, value }), Some(record)) => {
                record.fields.add(&tag, &value);
                record.last_tag = tag;
            }
            (None, Some(record)) if WRAPPED.contains(&record.last_tag.as_str()) => {
                record.fields.extend(&record.last_tag, line);
            }
            (None, Some(record)) => record.fields.add(&record.last_tag, line),
            (_, None) => self.outside(number, line),
        }
    }

    fn outside(&mut self, number: usize, line: &str) {
        let loose = &mut self.loose;
        let is_in_text = loose.fields.last().is_some_and(|last| WRAPPED.contains(&last.tag.as_str()));
        match (field(line, is_in_text.then_some(STANDARD_SPACING)), loose.fields.last_mut()) {
            (None, Some(last)) if is_in_text => last.value.extend([" ", line.trim()]),
            (None, _) => return,
            (Some(field), Some(_)) => loose.fields.push(field),
            (Some(field), None) => *loose = Loose { fields: vec![field], first_line: number, last_line: number },
        }
        loose.last_line = number;
    }

    fn start(&mut self, number: usize, spacing: String, kind: Field) {
        if self.open.is_some() {
            self.close_unended();
        }
        let loose = std::mem::take(&mut self.loose);
        self.puts_type_late |= self.records.is_empty() && !loose.fields.is_empty();
        let follows_an_end = loose.first_line == self.last_end_line + 1;
        let leads_here = loose.last_line + 1 == number && (self.puts_type_late || !follows_an_end);
        let is_own = leads_here || loose.has_substance();
        let mut fields = Fields::at(if is_own && !loose.fields.is_empty() { loose.first_line } else { number });
        loose.add_to(self.records.last_mut().filter(|_| !is_own).unwrap_or(&mut fields));
        fields.add(&kind.tag, &kind.value);
        self.open = Some(OpenRecord { spacing, fields, last_tag: kind.tag });
    }

    fn close(&mut self) {
        self.records.extend(self.open.take().map(|record| record.fields));
        let loose = std::mem::take(&mut self.loose);
        if loose.has_substance() {
            self.records.push(Fields::at(loose.first_line));
        }
        if let Some(last) = self.records.last_mut() {
            loose.add_to(last);
        }
    }

    fn close_unended(&mut self) {
        let count = self.records.len();
        self.close();
        self.unended.extend(self.records[count..].iter().map(|record| record.line));
    }
}

pub fn read(text: Text, reading: &Options) -> Result<Stream, ReadError> {
    let file = text.file.clone();
    let mut parser = Parser::default();
    for line in FilledLines::of(text) {
        let Line { number, content } = line?;
        parser.line(number, &content);
    }
    parser.close_unended();
    for line in parser.unended {
        reading.notices.add("records with no closing ER, which may be cut off", file.line(line));
    }
    by_position(
        parser.records,
        &file,
        reading,
        "there is no RIS record, which starts with a line such as \"TY  - JOUR\"",
    )
}
