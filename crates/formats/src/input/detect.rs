//! Recognises a format from a file's name and how it starts.

use crate::columns::{conll, hare_tsv};
use crate::input::file::{File, Text};
use crate::records::json;
use crate::standoff::pubtator;
use crate::stored::{project, scores_file};
use crate::xml_corpora::{bioc, xmi};
use crate::{Format, ReadOptions};
use hare_documents::format::Kind;
use hare_documents::readers::tables::delimited;
use hare_documents::registry::Reader;

pub const COLLECTIONS: [&str; 11] =
    [".jsonl", ".ndjson", ".json", ".tsv", ".csv", ".conll", ".iob", ".iob2", ".bio", ".pubtator", ".xmi"];

pub fn format(text: &Text, reading: &ReadOptions) -> Option<Format> {
    let file = &text.file;
    let head = text.head.trim_start();
    if file.has_suffix(&[project::SUFFIX]) || project::is_recognised(head) {
        return Some(Format::Project);
    }
    let is_txt = file.has_suffix(&[".txt"]);
    if file.has_suffix(&[".json", ".jsonl", ".ndjson"]) || (json::starts_a_record(head) && !is_txt) {
        return Some(if scores_file::is_recognised(head) { Format::Scores } else { Format::Jsonl });
    }
    // Web of Science's table is read as any other once its columns are named.
    let header = head.lines().next().unwrap_or_default();
    let is_named_column = |name: &str| reading.text_columns.iter().any(|column| column.eq_ignore_ascii_case(name));
    let references = references(head).filter(|_| !header.split('\t').any(is_named_column));
    if let Some(format) = references.or_else(|| named_format(file)) {
        return Some(format);
    }
    if !is_txt && let Some(format) = xml_format(head) {
        return Some(format);
    }
    if !is_txt && let Some(reader) = Reader::of_head(head) {
        return reader.format;
    }
    if head.starts_with("#FORMAT=WebAnno") {
        return Some(Format::Webanno);
    }
    if pubtator::is_recognised(head) {
        return Some(Format::Pubtator);
    }
    if hare_tsv::is_recognised(head) {
        return Some(Format::HareTsv);
    }
    let is_named_conll = file.has_suffix(&[".conll", ".iob", ".iob2", ".bio"]);
    if is_named_conll || (!file.has_suffix(&[".csv"]) && conll::is_recognised(head)) {
        return Some(Format::Conll);
    }
    if is_txt && reading.text_columns.is_empty() && !delimited::is_plainly_a_table(text) {
        return Some(Format::Text);
    }
    let is_table =
        file.has_suffix(&[".csv", ".tsv", ".txt"]) || delimited::is_recognised(text, &reading.for_documents());
    is_table.then_some(Format::Csv)
}

fn named_format(file: &File) -> Option<Format> {
    if file.has_suffix(&[".xmi"]) { Some(Format::Xmi) } else { light_format(Reader::of_name(&file.name)?) }
}

fn light_format(reader: &Reader) -> Option<Format> {
    reader.format.filter(|_| reader.kind().is_none())
}

/// Reference managers also export these as `.txt`.
pub fn references(head: &str) -> Option<Format> {
    light_format(Reader::of_head(head)?)
}

fn xml_format(head: &str) -> Option<Format> {
    if xmi::is_recognised(head) { Some(Format::Xmi) } else { bioc::is_recognised(head).then_some(Format::Bioc) }
}

pub fn is_xml_of_documents(file: &File, reading: &ReadOptions) -> bool {
    let text = || file.read_in(reading.encoding.as_deref());
    file.has_suffix(&[".xml", ".bioc"])
        && text().is_ok_and(|text| xml_format(&text.head).or(references(&text.head)).is_some())
}

/// Whether a file may be an annotation tool's or HARE's own, so that what is left without it may mislead.
pub fn could_hold_annotations(file: &File, reading: &ReadOptions) -> bool {
    if let Some(kind) = Kind::of(file, reading.format) {
        return kind == Kind::Parquet;
    } else if file.is_stream {
        return true;
    }
    let is_annotated = |format| format != Format::Text && Reader::of_format(format).is_none();
    match file.read_in(reading.encoding.as_deref()) {
        Ok(text) => reading.format.or_else(|| format(&text, reading)).is_some_and(is_annotated),
        Err(_) => file.has_suffix(&COLLECTIONS) && !file.has_suffix(&[".csv"]),
    }
}

/// Whether a `.txt` file is one document, and not a collection such as PubTator or CoNLL.
pub fn is_plain_text(file: &File, reading: &ReadOptions) -> bool {
    if let Some(format) = reading.format {
        return matches!(format, Format::Text | Format::Brat | Format::Knowtator | Format::HareStandoff);
    }
    match file.read_in(reading.encoding.as_deref()) {
        Ok(text) => format(&text, reading) == Some(Format::Text),
        // It says so when its turn comes.
        Err(_) => true,
    }
}

/// A `.tsv` file may also be a tagger's output or an annotation tool's.
pub fn is_table(file: &File, reading: &ReadOptions) -> bool {
    let holds_rows = || {
        let text = file.read_in(reading.encoding.as_deref());
        text.is_ok_and(|text| matches!(reading.format.or_else(|| format(&text, reading)), None | Some(Format::Csv)))
    };
    Kind::of_name(&file.name) == Some(Kind::Workbook)
        || file.has_suffix(&[".csv"])
        || (file.has_suffix(&[".tsv"]) && holds_rows())
}
