//! A record's fields under the tags of RIS, whatever format they came in.

use std::collections::BTreeMap;

use super::markup::{plain_abstract, plain_title};
use crate::input::error::ReadError;
use crate::input::file::File;
use crate::readers::joining::titled;
use crate::{Options, Record, Stream};
use hare_core::corpus::Document;

/// The RIS tags that metadata knows by a name. Any other field goes by its tag.
pub const NAMES: [(&str, &str); 9] = [
    ("TY", "type"),
    ("TI", "title"),
    ("AU", "authors"),
    ("PY", "year"),
    ("DO", "doi"),
    ("KW", "keywords"),
    ("UR", "url"),
    ("LA", "language"),
    ("VL", "volume"),
];
/// Tags that some programs write in place of the usual one.
const ALIASES: [(&str, &str); 4] = [("T1", "TI"), ("A1", "AU"), ("N2", "AB"), ("Y1", "PY")];
/// A translation's, a chapter's or a book's title may be the only one.
const TITLES: [&str; 6] = ["TI", "T1", "TT", "PubMed TT", "CT", "BT"];

pub fn is_ris_tag(tag: &str) -> bool {
    matches!(tag.as_bytes(), [b'A'..=b'Z', b'A'..=b'Z' | b'0'..=b'9'])
}

/// The first four digits that stand by themselves.
pub fn year_in(date: &str) -> &str {
    date.split(|character: char| !character.is_ascii_digit()).find(|digits| digits.len() == 4).unwrap_or_default()
}

/// The value that a table of pairs gives for a key.
pub fn paired(pairs: &[(&str, &'static str)], key: &str) -> Option<&'static str> {
    pairs.iter().find(|(known, _)| *known == key).map(|&(_, value)| value)
}

/// A field that repeats has a line for each value.
pub struct Fields {
    /// Where the record starts in its file.
    pub line: usize,
    by_tag: BTreeMap<String, String>,
}

impl Fields {
    pub fn at(line: usize) -> Self {
        Self { line, by_tag: BTreeMap::new() }
    }

    pub fn has(&self, tag: &str) -> bool {
        self.by_tag.contains_key(tag)
    }

    pub fn add(&mut self, tag: &str, value: &str) {
        self.join(tag, "\n", value);
    }

    /// Carries on a value that was wrapped.
    pub fn extend(&mut self, tag: &str, more: &str) {
        self.join(tag, " ", more);
    }

    fn join(&mut self, tag: &str, separator: &str, value: &str) {
        let value = value.trim();
        if value.is_empty() {
            return;
        }
        let known = self.by_tag.entry(tag.to_owned()).or_default();
        if !known.is_empty() {
            known.push_str(separator);
        }
        known.push_str(value);
    }

    pub fn into_record(self, id: String, file: &File, reading: &Options) -> Record {
        let mut fields = self.by_tag;
        for (alias, usual) in ALIASES {
            if !fields.contains_key(usual)
                && let Some(value) = fields.remove(alias)
            {
                fields.insert(usual.to_owned(), value);
            }
        }
        let written_summary = fields.remove("AB").unwrap_or_default();
        let mut summary = plain_abstract(&written_summary);
        if summary.is_empty() {
            summary = plain_abstract(&fields.remove("N2").unwrap_or_default());
        }
        let mut titles = TITLES.iter().filter_map(|tag| fields.get(*tag)).map(|title| plain_title(title));
        let title = titles.find(|title| !title.is_empty()).unwrap_or_default();
        let mut document = Document::new(id, titled(&title, &summary));
        let written_title = ["TI", "CT", "BT"].iter().find_map(|tag| fields.get(*tag)).map_or("", String::as_str);
        document.add_earlier_text(&titled(written_title, &written_summary));
        fields.insert("TI".to_owned(), title);
        for (tag, value) in fields.into_iter().filter(|(_, value)| !value.is_empty()) {
            document.meta.insert(paired(&NAMES, &tag).map_or(tag, str::to_owned), value.into());
        }
        if document.text.is_empty() {
            reading.notices.add("records with neither title nor abstract", file.line(self.line));
        }
        Record::at(self.line, document)
    }
}

/// Names each record by its file and position. `lack` is the error for a file with none.
pub fn by_position(records: Vec<Fields>, file: &File, reading: &Options, lack: &str) -> Result<Stream, ReadError> {
    if records.is_empty() {
        return Err(file.line(1).error(lack));
    }
    let named =
        |(position, fields): (usize, Fields)| fields.into_record(format!("{}-{position}", file.title()), file, reading);
    Ok(Stream::of_list((1..).zip(records).map(named).collect()))
}
