//! PubMed's own format, also called MEDLINE: `PMID- 123`, then a line for each field, with long ones wrapped.
//! ERIC writes it too, and starts its records with `OWN - ERIC`.

use std::collections::HashSet;

use super::fields::{Fields, paired, year_in};
use crate::input::error::{ReadError, quoted};
use crate::input::file::Text;
use crate::input::lines::{FilledLines, Line, first_lines};
use crate::{Options, Stream};

/// PubMed's tags and RIS's for the same thing. The two give some tags different meanings.
const AS_RIS: [(&str, &str); 19] = [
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
    ("ISSN", "SN"),
    ("ISBN", "SN"),
    ("LA", "LA"),
    ("MH", "KW"),
    ("OT", "KW"),
];

struct Field {
    tag: String,
    value: String,
}

/// Never empty.
struct Citation {
    line: usize,
    fields: Vec<Field>,
}

/// A tag is padded to four characters before its dash, and in ERIC's files sometimes to five.
fn field(line: &str) -> Option<Field> {
    let (padded, value) = line.trim_start_matches('\u{feff}').split_once('-')?;
    let tag = padded.trim_end();
    let is_tag =
        (2..=4).contains(&tag.len()) && tag.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit());
    (is_tag && matches!(padded.len(), 4 | 5)).then(|| Field { tag: tag.to_owned(), value: value.trim().to_owned() })
}

pub fn is_recognised(head: &str) -> bool {
    let mut fields = first_lines(head).map(field);
    let first = fields.next().flatten();
    first.is_some_and(|first| matches!(first.tag.as_str(), "PMID" | "OWN")) && fields.next().flatten().is_some()
}

fn doi_in(identifier: &str) -> Option<&str> {
    identifier.strip_suffix(" [doi]").or_else(|| Some(identifier.split_once("doi.org/")?.1))
}

impl Citation {
    fn value(&self, tag: &str) -> Option<&str> {
        self.fields.iter().find(|field| field.tag == tag).map(|field| field.value.as_str())
    }

    fn is_from_pubmed(&self) -> bool {
        self.fields[0].tag == "PMID"
    }

    /// PubMed's records have an `OWN` too, before their title.
    fn is_ended_by(&self, tag: &str) -> bool {
        tag == "PMID" || (tag == "OWN" && self.value("OWN").or_else(|| self.value("TI")).is_some())
    }

    fn as_ris(&self) -> Fields {
        let mut fields = Fields::at(self.line);
        let has_full_names = self.value("FAU").is_some();
        fields.add("TY", if self.value("BTI").is_some() { "CHAP" } else { "JOUR" });
        for Field { tag, value } in &self.fields {
            match paired(&AS_RIS, tag) {
                Some(ris) => fields.add(ris, value),
                None if tag == "AU" && !has_full_names => fields.add("AU", value),
                None if tag == "OID" && !self.is_from_pubmed() => fields.add("AN", value),
                None => fields.add(&format!("PubMed {tag}"), value),
            }
        }
        fields.add("PY", year_in(self.value("DP").unwrap_or_default()));
        let mut identifiers = self.fields.iter().filter(|field| matches!(field.tag.as_str(), "AID" | "LID"));
        fields.add("DO", identifiers.find_map(|field| doi_in(&field.value)).unwrap_or_default());
        fields
    }
}

pub fn read(text: Text, reading: &Options) -> Result<Stream, ReadError> {
    let file = text.file.clone();
    let mut citations: Vec<Citation> = Vec::new();
    for line in FilledLines::of(text) {
        let Line { number, content: line } = line?;
        match (field(&line), citations.last_mut()) {
            (Some(field), Some(open)) if !open.is_ended_by(&field.tag) => open.fields.push(field),
            (Some(field), _) if matches!(field.tag.as_str(), "PMID" | "OWN") => {
                citations.push(Citation { line: number, fields: vec![field] });
            }
            // ERIC does not indent an abstract's later paragraphs.
            (None, Some(open)) if line.starts_with([' ', '\t']) || !open.is_from_pubmed() => {
                let last = open.fields.len() - 1;
                open.fields[last].value.extend([" ", line.trim()]);
            }
            (_, open) => {
                let expected = if open.is_some() { "a field or an indented line" } else { "\"PMID- \" and a number" };
                return Err(file.line(number).error(format!("expected {expected}, found {}", quoted(&line))));
            }
        }
    }
    let mut ids = HashSet::new();
    let records = (1..).zip(citations).map(|(position, citation)| {
        let mut id = citation.value("PMID").or_else(|| citation.value("OID")).unwrap_or_default().trim().to_owned();
        if id.is_empty() || !ids.insert(id.clone()) {
            let place = file.line(citation.line);
            reading.notices.add("records named by position, as their PMID is missing or repeated", place);
            id = format!("{}-{position}", file.title());
        }
        citation.as_ris().into_record(id, &file, reading)
    });
    Ok(Stream::of_list(records.collect()))
}
