//! Exports of reference managers. A record's title and abstract are its text, and its other fields are metadata.

pub mod nbib;
pub mod ris;

use std::collections::BTreeMap;

use crate::readers::tables::rows::titled;
use hare_core::corpus::Document;

/// The RIS tags that metadata knows by a name. Any other field goes by its tag.
const NAMES: [(&str, &str); 9] = [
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

/// A record's fields by RIS tag. A field that repeats has a line for each value.
#[derive(Default)]
struct Fields(BTreeMap<String, String>);

impl Fields {
    fn add(&mut self, tag: &str, separator: &str, value: &str) {
        if value.is_empty() {
            return;
        }
        let known = self.0.entry(tag.to_owned()).or_default();
        if !known.is_empty() {
            known.push_str(separator);
        }
        known.push_str(value);
    }

    fn into_document(self, id: String) -> Document {
        let mut fields = self.0;
        for (alias, usual) in ALIASES {
            if !fields.contains_key(usual)
                && let Some(value) = fields.remove(alias)
            {
                fields.insert(usual.to_owned(), value);
            }
        }
        let summary = fields.remove("AB").unwrap_or_default();
        // A chapter's or a book's title may be the only one.
        let title = ["TI", "CT", "BT"].iter().find_map(|tag| fields.get(*tag)).map_or("", String::as_str);
        let mut document = Document::new(id, titled(title, &summary));
        for (tag, value) in fields {
            let name = NAMES.iter().find(|(known, _)| *known == tag).map_or(tag, |(_, name)| (*name).to_owned());
            document.meta.insert(name, value.into());
        }
        document
    }
}

fn is_ris_tag(tag: &str) -> bool {
    matches!(tag.as_bytes(), [b'A'..=b'Z', b'A'..=b'Z' | b'0'..=b'9'])
}

/// Any document as a RIS record. Metadata that RIS has no tag for becomes notes, as `name: value`.
pub fn to_ris(document: &Document) -> String {
    let title = ["title", "CT", "BT"].iter().find_map(|name| document.column(name)).unwrap_or_default();
    let after_title = document.text.strip_prefix(&*title).filter(|rest| rest.is_empty() || rest.starts_with('\n'));
    let kind = document.column("type").filter(|kind| kind.len() <= 7 && kind.bytes().all(|b| b.is_ascii_uppercase()));
    let mut record = format!("TY  - {}\r\n", kind.as_deref().unwrap_or("GEN"));
    let mut write = |tag: &str, prefix: &str, value: &str| {
        for line in value.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()) {
            record.push_str(&format!("{tag}  - {prefix}{line}\r\n"));
        }
    };
    for name in document.column_names().filter(|name| kind.is_none() || !name.eq_ignore_ascii_case("type")) {
        let value = document.column(name).unwrap_or_default();
        let named = NAMES.iter().find(|(_, known)| known.eq_ignore_ascii_case(name)).map(|(tag, _)| *tag);
        match named.unwrap_or(name) {
            tag if is_ris_tag(tag) && !matches!(tag, "TY" | "ER" | "AB") => write(tag, "", &value),
            _ => write("N1", &format!("{}: ", name.replace(['\n', '\r'], " ")), &value),
        }
    }
    // Most programs keep only one of several abstracts.
    let summary: Vec<&str> = after_title.unwrap_or(&document.text).lines().filter(|line| !line.is_empty()).collect();
    write("AB", "", &summary.join(" "));
    record + "ER  - \r\n\r\n"
}
