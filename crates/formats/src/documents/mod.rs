//! The files that a pile is made of: PDF, Word, spreadsheets, exports of reference managers, and zips of them.
//!
//! The heavy readers need the `documents` feature. A program without it, as the page is, has them run elsewhere
//! and attaches what they gave to each `File`.

#[cfg(feature = "documents")]
mod archive;
pub mod bioc;
#[cfg(feature = "documents")]
mod blocks;
pub mod extracted;
#[cfg(all(feature = "documents", not(target_arch = "wasm32")))]
mod guard;
#[cfg(feature = "documents")]
pub mod heavy;
#[cfg(feature = "documents")]
mod html;
#[cfg(all(feature = "documents", not(target_arch = "wasm32")))]
mod parquet;
#[cfg(feature = "documents")]
pub(crate) mod pdf;
pub mod preparing;
pub mod references;
#[cfg(feature = "documents")]
mod word;
#[cfg(feature = "documents")]
mod workbook;
pub mod xmi;

use std::time::Duration;

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::input::file::File;
use crate::tables::rows::Row;
use crate::{Format, ReadOptions};

/// For a file that a heavy reader takes whole, and for one entry of a zip or one stream of a PDF, unpacked.
pub const MAX_PART_BYTES: u64 = 512 << 20;
/// For all that one file holds.
pub const MAX_UNPACKED_BYTES: u64 = 1 << 30;
pub const MAX_ENTRIES: usize = 100_000;
pub const MAX_PAGES: usize = 10_000;
pub const MAX_CELLS: usize = 20_000_000;

/// How long a heavy reader may take before it counts as stuck: half a minute, and two seconds for each megabyte.
pub fn time_limit(bytes: usize) -> Duration {
    Duration::from_secs(30 + 2 * (bytes as u64 >> 20))
}

/// A kind of file that needs a heavy reader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    Pdf,
    Word,
    Markdown,
    Html,
    Workbook,
    Parquet,
    Zip,
}

const SUFFIXES: [(&str, Kind); 15] = [
    (".pdf", Kind::Pdf),
    (".docx", Kind::Word),
    (".docm", Kind::Word),
    (".md", Kind::Markdown),
    (".markdown", Kind::Markdown),
    (".html", Kind::Html),
    (".htm", Kind::Html),
    (".xhtml", Kind::Html),
    (".xlsx", Kind::Workbook),
    (".xlsm", Kind::Workbook),
    (".xls", Kind::Workbook),
    (".ods", Kind::Workbook),
    (".parquet", Kind::Parquet),
    (".pq", Kind::Parquet),
    (".zip", Kind::Zip),
];

impl Kind {
    pub fn of_name(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        let name = name.strip_suffix(".gz").unwrap_or(&name);
        SUFFIXES.iter().find(|(suffix, _)| name.ends_with(suffix)).map(|&(_, kind)| kind)
    }

    /// By the file's name, unless a format was named. A zip is a folder, whatever the format of its files.
    pub fn of(file: &File, reading: &ReadOptions) -> Option<Self> {
        match (Self::of_name(&file.name), reading.format) {
            (Some(Self::Zip), Some(Format::Docx)) => Some(Self::Word),
            (Some(Self::Zip), _) => Some(Self::Zip),
            (named, None) => named,
            (_, Some(format)) => Self::of_format(format),
        }
    }

    /// A zip has none of its own.
    pub fn format(self) -> Option<Format> {
        Format::VARIANTS.iter().copied().find(|&format| Self::of_format(format) == Some(self))
    }

    pub fn of_format(format: Format) -> Option<Self> {
        match format {
            Format::Pdf => Some(Self::Pdf),
            Format::Docx => Some(Self::Word),
            Format::Markdown => Some(Self::Markdown),
            Format::Html => Some(Self::Html),
            Format::Excel => Some(Self::Workbook),
            Format::Parquet => Some(Self::Parquet),
            _ => None,
        }
    }
}

/// What a heavy reader makes of a file. The page stores it: add to these shapes, and never change one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Extracted {
    Prose(Prose),
    Sheet(Sheet),
    JsonLines(String),
}

/// One document's text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Prose {
    pub text: String,
    pub title: Option<String>,
    /// In code points. Empty for a file that has no pages.
    pub page_starts: Vec<u32>,
    pub doubts: Vec<Doubt>,
}

/// Why a text may not be all that its file shows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Doubt {
    /// Their numbers, from 1.
    ScannedPages(Vec<usize>),
    UnnamedGlyphs,
    CutOff,
    EmbeddedPart,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sheet {
    pub name: String,
    /// Those of all the workbook's sheets that are visible and not empty.
    pub names: Vec<String>,
    pub rows: Vec<Row>,
}

/// A file in a zip, or why it could not be unpacked.
#[derive(Debug)]
pub struct Member {
    pub name: String,
    pub bytes: Result<Vec<u8>, String>,
}

/// The folder that a zip stands for when it lies among other files, with its closing slash.
pub fn folder_of_zip(name: &str) -> String {
    format!("{}/", File::in_memory(name, []).title())
}

/// Why a heavy reader gave nothing.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    #[error("this is not a valid {0}; it may be damaged, cut off, or another kind of file")]
    Invalid(&'static str),
    #[error("the file is damaged ({0})")]
    Damaged(String),
    #[error("the file is locked and needs a password; save a copy without one")]
    Locked,
    #[error("the PDF holds no text, as with a scan; it needs OCR first")]
    NeedsOcr,
    #[error("the PDF's fonts do not say which letters they draw; it needs OCR first")]
    UnnamedGlyphs,
    #[error("the file holds no text")]
    NoText,
    #[error("there is no sheet named {wanted:?}")]
    NoSuchSheet { wanted: String, names: Vec<String> },
    #[error("Parquet is read on the command line only; convert it there, or save it as CSV")]
    NativeOnly,
    #[error("the file is over the limit of 512 MiB; split it")]
    TooLarge,
    #[error("the file unpacks to over the limit: 1 GiB in all, 512 MiB for a part, or 200 times a zip's own size")]
    UnpacksTooLarge,
    #[error("the zip has over the limit of {MAX_ENTRIES} entries")]
    TooManyEntries,
    #[error("zips are nested deeper than the limit of three")]
    NestedTooDeep,
    #[error("the PDF has {0} pages, over the limit of {MAX_PAGES}; split it")]
    TooManyPages(usize),
    #[error("the table has over the limit of {MAX_CELLS} cells; save it as CSV, which has none")]
    TooManyCells,
    #[error("the reader failed on this file, which may be damaged")]
    Crashed,
    #[error("the reader was stopped after {} seconds, the limit for a file of this size", .0.as_secs())]
    TimedOut(Duration),
}
