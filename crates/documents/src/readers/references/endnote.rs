//! EndNote's tagged export, also called Refer: a line such as `%T Title` for each field.

use super::fields::{Fields, by_position, paired};
use crate::input::error::{ReadError, quoted};
use crate::input::file::Text;
use crate::input::lines::{FilledLines, Line, first_lines};
use crate::{Options, Stream};

const AS_RIS: [(&str, &str); 26] = [
    ("%T", "TI"),
    ("%X", "AB"),
    ("%A", "AU"),
    ("%E", "A2"),
    ("%D", "PY"),
    ("%8", "DA"),
    ("%R", "DO"),
    ("%J", "JF"),
    ("%B", "T2"),
    ("%S", "T3"),
    ("%!", "ST"),
    ("%Q", "TT"),
    ("%V", "VL"),
    ("%N", "IS"),
    ("%P", "SP"),
    ("%K", "KW"),
    ("%U", "UR"),
    ("%G", "LA"),
    ("%@", "SN"),
    ("%I", "PB"),
    ("%C", "CY"),
    ("%+", "AD"),
    ("%M", "AN"),
    ("%Z", "N1"),
    ("%F", "LB"),
    ("%~", "DB"),
];
const KINDS: [(&str, &str); 13] = [
    ("Journal Article", "JOUR"),
    ("Electronic Article", "EJOUR"),
    ("Magazine Article", "MGZN"),
    ("Newspaper Article", "NEWS"),
    ("Book", "BOOK"),
    ("Edited Book", "EDBOOK"),
    ("Book Section", "CHAP"),
    ("Conference Paper", "CPAPER"),
    ("Conference Proceedings", "CONF"),
    ("Thesis", "THES"),
    ("Report", "RPRT"),
    ("Web Page", "ELEC"),
    ("Patent", "PAT"),
];

/// The RIS type for EndNote's name of one.
pub(super) fn ris_kind(name: &str) -> &'static str {
    paired(&KINDS, name).unwrap_or("GEN")
}

fn field(line: &str) -> Option<(&str, &str)> {
    let (tag, value) = line.trim_start_matches('\u{feff}').split_at_checked(2)?;
    let is_tag = matches!(tag.as_bytes(), [b'%', sign] if sign.is_ascii_graphic() && !sign.is_ascii_lowercase());
    (is_tag && (value.is_empty() || value.starts_with(char::is_whitespace))).then(|| (tag, value.trim()))
}

pub fn is_recognised(head: &str) -> bool {
    let has = |wanted: &str| first_lines(head).filter_map(field).any(|(tag, _)| tag == wanted);
    first_lines(head).take(2).all(|line| field(line).is_some()) && (has("%0") || (has("%T") && has("%A")))
}

pub fn read(text: Text, reading: &Options) -> Result<Stream, ReadError> {
    let file = text.file.clone();
    let mut records: Vec<Fields> = Vec::new();
    let mut starts_by_type = false;
    let mut last_tag = String::new();
    let mut last_line = 0;
    for line in FilledLines::of(text) {
        let Line { number, content } = line?;
        let follows_a_blank = number > std::mem::replace(&mut last_line, number) + 1;
        let field = field(&content);
        if let Some((tag, _)) = field {
            starts_by_type |= records.is_empty() && tag == "%0";
            // An abstract may hold a blank line, so one parts records only where no type does.
            let is_start = if starts_by_type { tag == "%0" } else { follows_a_blank };
            if is_start || records.is_empty() {
                records.push(Fields::at(number));
            }
            last_tag = paired(&AS_RIS, tag).map_or_else(|| format!("EndNote {tag}"), str::to_owned);
        }
        let Some(record) = records.last_mut() else {
            return Err(file.line(number).error(format!("expected \"%0\" and a type, found {}", quoted(&content))));
        };
        match field {
            Some(("%0", kind)) => record.add("TY", ris_kind(kind)),
            Some((_, value)) => record.add(&last_tag, value),
            None if matches!(last_tag.as_str(), "TI" | "AB" | "JF" | "T2") => record.extend(&last_tag, &content),
            None => record.add(&last_tag, &content),
        }
    }
    by_position(records, &file, reading, "there is no EndNote record, which starts with \"%0\" and a type")
}
