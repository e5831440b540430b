//! What a file holds, as far as its start shows, for deciding whether an output may replace it.

use std::path::Path;

use crate::api::support::inputs;
use hare_core::scores::stored::HEADER_START;
use hare_documents::format::Kind;
use hare_formats::input::detect;
use hare_formats::input::file::File;
use hare_formats::input::source::Source;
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
    Workbook,
    #[strum(to_string = "a corpus")]
    Corpus,
    #[strum(to_string = "a table")]
    Table,
    #[strum(to_string = "the viewer")]
    Viewer,
    #[strum(to_string = "a page that is not HARE's viewer")]
    OtherPage,
    /// Perhaps a corpus that only options would make readable.
    #[strum(to_string = "other JSON")]
    OtherJson,
}

impl Held {
    /// `None` for a file that is absent, empty, plain text, or of no kind that HARE writes.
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
            return Some(Self::Workbook);
        }
        let text = file.read().ok()?;
        let head = text.head.trim_start();
        if json::starts_a_record(head) {
            return Some(of_json(file, head));
        }
        if text.had_bom && has_separator(head.lines().next().unwrap_or_default()) {
            return Some(Self::Table);
        }
        if head.starts_with('<') && Kind::of_name(&file.name) == Some(Kind::Html) {
            return Some(if head.contains("\"hare-wasm\"") { Self::Viewer } else { Self::OtherPage });
        }
        match detect::format(&text, &ReadOptions::default())? {
            Format::Text | Format::Jsonl | Format::Html | Format::Csv => None,
            _ => Some(Self::Corpus),
        }
    }

    /// Whether a file that holds this is laid out as only HARE would. Most kinds cannot tell.
    pub fn looks_own(self, path: &Path) -> bool {
        match self {
            Self::Viewer => true,
            Self::Workbook => std::fs::read(path).is_ok_and(|bytes| excel::is_own(&bytes)),
            Self::Scores => inputs::named_file(path).read().is_ok_and(|text| is_stored_form(&text.head)),
            _ => false,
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

/// The easy form, which other programs write, gives its tokens as `starts`.
fn is_stored_form(head: &str) -> bool {
    let header = head.lines().next().unwrap_or_default();
    header.starts_with(HEADER_START) && header.ends_with('[') && !head.contains("\"starts\":")
}

fn has_separator(line: &str) -> bool {
    line.contains([',', '\t'])
}
