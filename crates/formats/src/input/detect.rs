//! Recognises a format from how a file starts.

use crate::Format;
use crate::ReadOptions;
use crate::columns::conll;
use crate::columns::hare_tsv;
use crate::input::file::{File, Text};
use crate::records::json;
use crate::standoff::pubtator;
use crate::stored::scores_file;

/// The complete lines of a file's head that hold something.
pub fn first_lines(head: &str) -> impl Iterator<Item = &str> + Clone {
    head.split(['\n', '\r']).filter(|line| !line.trim().is_empty()).take(200)
}

pub fn format(text: &Text, reading: &ReadOptions) -> Option<Format> {
    let named = |suffixes: &[&str]| suffixes.iter().any(|suffix| text.file.stem(suffix).is_some());
    let head = text.head.trim_start();
    let is_json = named(&[".json", ".jsonl", ".ndjson"]) || (json::starts_a_record(head) && !named(&[".txt"]));
    Some(match () {
        () if is_json && scores_file::is_recognised(head) => Format::Scores,
        () if is_json => Format::Jsonl,
        () if head.starts_with("#FORMAT=WebAnno") => Format::Webanno,
        () if pubtator::is_recognised(head) => Format::Pubtator,
        () if hare_tsv::is_recognised(head) => Format::HareTsv,
        () if named(&[".conll", ".iob", ".iob2", ".bio"]) => Format::Conll,
        () if !named(&[".csv"]) && conll::is_recognised(head) => Format::Conll,
        () if named(&[".txt"]) && reading.text_column.is_none() => Format::Text,
        () if named(&[".csv", ".tsv", ".txt"]) || crate::tables::read::is_recognised(text, reading) => Format::Csv,
        () => return None,
    })
}

/// Whether a `.txt` file is one document, and not a collection such as PubTator or CoNLL.
pub fn is_plain_text(file: &File, reading: &ReadOptions) -> bool {
    match reading.format {
        Some(format) => matches!(format, Format::Text | Format::Brat | Format::Knowtator | Format::HareStandoff),
        // A file that cannot be read says so when its turn comes.
        None => file.read().ok().is_none_or(|text| format(&text, reading) == Some(Format::Text)),
    }
}
