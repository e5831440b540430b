//! Recognises a format from a file's name and how it starts.

use crate::columns::{conll, hare_tsv};
use crate::input::file::{File, Text};
use crate::records::json;
use crate::standoff::pubtator;
use crate::stored::scores_file;
use crate::tables::delimited;
use crate::{Format, ReadOptions};

pub fn format(text: &Text, reading: &ReadOptions) -> Option<Format> {
    let file = &text.file;
    let head = text.head.trim_start();
    let is_txt = file.has_suffix(&[".txt"]);
    if file.has_suffix(&[".json", ".jsonl", ".ndjson"]) || (json::starts_a_record(head) && !is_txt) {
        return Some(if scores_file::is_recognised(head) { Format::Scores } else { Format::Jsonl });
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
    if is_txt && reading.text_column.is_none() && !delimited::is_plainly_a_table(text) {
        return Some(Format::Text);
    }
    let is_table = file.has_suffix(&[".csv", ".tsv", ".txt"]) || delimited::is_recognised(text, reading);
    is_table.then_some(Format::Csv)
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
