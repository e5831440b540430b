//! What a file holds, as far as its start shows, for deciding whether an output may replace it.

use std::path::Path;

use crate::cli::inputs;
use hare_documents::format::Kind;
use hare_formats::input::file::{File, Text};
use hare_formats::input::source::Source;
use hare_formats::input::{detect, lines};
use hare_formats::records::json;
use hare_formats::stored::{marks, project, scores_file};
use hare_formats::tables::excel;
use hare_formats::{Format, ReadOptions};
use hare_model::storage::{self, DESCRIPTION, WEIGHTS};

#[derive(Clone, Copy, PartialEq, strum::Display)]
pub enum Held {
    #[strum(to_string = "scores")]
    Scores,
    #[strum(to_string = "a model")]
    Model,
    #[strum(to_string = "review marks")]
    Marks,
    #[strum(to_string = "a project")]
    Project,
    #[strum(to_string = "a workbook")]
    OwnWorkbook,
    #[strum(to_string = "a workbook that was saved by another program")]
    OtherWorkbook,
    #[strum(to_string = "a corpus")]
    Corpus,
    #[strum(to_string = "a table")]
    OwnTable,
    #[strum(to_string = "a table that HARE did not write")]
    OtherTable,
    #[strum(to_string = "the viewer")]
    Viewer,
    #[strum(to_string = "a page that is not HARE's viewer")]
    OtherPage,
    /// Perhaps a corpus that only options would make readable.
    #[strum(to_string = "other JSON")]
    OtherJson,
}

impl Held {
    /// `None` for a file that is absent, empty, plain text, or of no known kind.
    pub fn by(path: &Path) -> Option<Self> {
        if !path.is_file() {
            return None;
        }
        if path.ends_with(WEIGHTS) && path.with_file_name(DESCRIPTION).is_file() {
            return Some(Self::Model);
        }
        let files = inputs::with_companions(path);
        let [file] = &files[..] else { return Some(Self::Corpus) };
        if file.has_suffix(&[".xlsx"]) {
            let bytes = std::fs::read(path).ok().filter(|bytes| !bytes.is_empty())?;
            return Some(if excel::is_own(&bytes) { Self::OwnWorkbook } else { Self::OtherWorkbook });
        }
        let text = file.read().ok()?;
        let head = text.head.trim_start();
        if json::starts_a_record(head) {
            return Some(of_json(file, head));
        }
        if is_own_table(&text) {
            return Some(Self::OwnTable);
        }
        if head.starts_with('<') && Kind::of_name(&file.name) == Some(Kind::Html) {
            return Some(if head.contains("\"hare-wasm\"") { Self::Viewer } else { Self::OtherPage });
        }
        match detect::format(&text, &ReadOptions::default())? {
            Format::Text | Format::Jsonl | Format::Html => None,
            Format::Csv => (has_columns(head) && !head.starts_with('<')).then_some(Self::OtherTable),
            _ => Some(Self::Corpus),
        }
    }
}

fn of_json(file: &File, head: &str) -> Held {
    if scores_file::is_recognised(head) {
        return Held::Scores;
    } else if storage::is_description(head) {
        return Held::Model;
    } else if project::is_recognised(head) {
        return Held::Project;
    } else if marks::is_marks(file) {
        return Held::Marks;
    }
    let stream = Source::File(file.clone()).open(&ReadOptions::default());
    let first = stream.ok().and_then(|mut stream| stream.records.next());
    if let Some(Ok(_)) = first { Held::Corpus } else { Held::OtherJson }
}

/// Ours have a byte-order mark and bare line feeds. A spreadsheet that writes the mark ends its lines in CRLF.
fn is_own_table(text: &Text) -> bool {
    let header = text.head.split('\n').next().unwrap_or_default();
    text.had_bom && header.contains([',', '\t']) && !header.ends_with('\r')
}

fn has_columns(head: &str) -> bool {
    lines::first_lines(head).filter(|line| line.contains([',', '\t', ';', '|'])).count() > 1
}
