//! PubMed's own format, also called MEDLINE: `PMID- 123`, then a line for each field, with long ones wrapped.

use std::collections::HashSet;

use super::Fields;
use crate::input::error::{ReadError, quoted};
use crate::input::file::Text;
use crate::input::lines::{FilledLines, Line, first_lines};
use crate::{Options, Record, Stream};

/// PubMed's tags and RIS's for the same thing. The two give some tags different meanings.
const AS_RIS: [(&str, &str); 17] = [
    ("PMID", "AN"),
    ("TI", "TI"),
    ("BTI", "BT"),
    ("AB", "AB"),
    ("OAB", "N2"),
    ("FAU", "AU"),
    ("AD", "AD"),
    ("DP", "DA"),
    ("JT", "JF"),
    ("TA", "J2"),
    ("VI", "VL"),
    ("IP", "IS"),
    ("PG", "SP"),
    ("IS", "SN"),
    ("LA", "LA"),
    ("MH", "KW"),
    ("OT", "KW"),
];

struct Field {
    tag: String,
    value: String,
}

/// A tag is padded to four characters before its dash.
fn field(line: &str) -> Option<Field> {
    let (tag, rest) = line.trim_start_matches('\u{feff}').split_at_checked(4)?;
    let tag = tag.trim_end();
    let is_tag = tag.len() >= 2 && tag.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit());
    let value = rest.strip_prefix('-')?;
    is_tag.then(|| Field { tag: tag.to_owned(), value: value.trim().to_owned() })
}

pub fn is_recognised(head: &str) -> bool {
    let mut fields = first_lines(head).map(field);
    fields.next().flatten().is_some_and(|first| first.tag == "PMID") && fields.next().flatten().is_some()
}

fn as_ris(record: &[Field]) -> Fields {
    let mut fields = Fields::default();
    let is_book = record.iter().any(|field| field.tag == "BTI");
    let has_full_names = record.iter().any(|field| field.tag == "FAU");
    fields.add("TY", "", if is_book { "CHAP" } else { "JOUR" });
    for Field { tag, value } in record {
        match AS_RIS.iter().find(|(own, _)| own == tag) {
            Some((_, ris)) => fields.add(ris, "\n", value),
            None if tag == "AU" && !has_full_names => fields.add("AU", "\n", value),
            None => fields.add(&format!("PubMed {tag}"), "\n", value),
        }
    }
    let date = record.iter().find(|field| field.tag == "DP");
    fields.add("PY", "", date.and_then(|date| date.value.get(..4)).unwrap_or_default());
    let mut identifiers = record.iter().filter(|field| matches!(field.tag.as_str(), "AID" | "LID"));
    fields.add("DO", "", identifiers.find_map(|field| field.value.strip_suffix(" [doi]")).unwrap_or_default());
    fields
}

pub fn read(text: Text, reading: &Options) -> Result<Stream, ReadError> {
    let file = text.file.clone();
    let mut records: Vec<(usize, Vec<Field>)> = Vec::new();
    for line in FilledLines::of(text) {
        let Line { number, content: line } = line?;
        match (field(&line), records.last_mut()) {
            (Some(field), _) if field.tag == "PMID" => records.push((number, vec![field])),
            (Some(field), Some((_, record))) => record.push(field),
            (None, Some((_, record))) if line.starts_with([' ', '\t']) => {
                let last = record.len() - 1;
                record[last].value.extend([" ", line.trim()]);
            }
            (_, record) => {
                let expected = if record.is_some() { "a field or an indented line" } else { "\"PMID- \" and a number" };
                return Err(file.line(number).error(format!("expected {expected}, found {}", quoted(&line))));
            }
        }
    }
    let mut ids = HashSet::new();
    let documents = (1..).zip(records).map(|(position, (line, record))| {
        let mut id = record[0].value.trim().to_owned();
        if id.is_empty() || !ids.insert(id.clone()) {
            reading.notices.add("records named by position, as their PMID is missing or repeated", file.line(line));
            id = format!("{}-{position}", file.title());
        }
        Record::at(line, as_ris(&record).into_document(id))
    });
    Ok(Stream::of_list(documents.collect()))
}
