//! What a heavy reader gives.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use hare_core::corpus::origin::RecognisedPage;
use hare_core::ids::Digest;

/// All that a heavy reader found in a file.
#[derive(Debug, Default)]
pub struct Found {
    /// `None` for a file that only holds others, as a zip, a mailbox or a portfolio does.
    pub extracted: Option<Extracted>,
    /// Each is read as a file of its own, with its own row in the account.
    pub embedded: Vec<Member>,
}

impl From<Extracted> for Found {
    fn from(extracted: Extracted) -> Self {
        Self { extracted: Some(extracted), embedded: Vec::new() }
    }
}

impl From<Prose> for Found {
    fn from(prose: Prose) -> Self {
        Extracted::Prose(prose).into()
    }
}

impl From<Vec<Member>> for Found {
    fn from(embedded: Vec<Member>) -> Self {
        Self { extracted: None, embedded }
    }
}

/// A file within another, or why it could not be taken out.
#[derive(Debug, PartialEq)]
pub struct Member {
    pub name: String,
    pub bytes: Result<Vec<u8>, String>,
}

/// A file's own content. The page stores it: add to these shapes, and never change one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Extracted {
    Prose(Prose),
    Sheet(Sheet),
    JsonLines(String),
    Workbook(Workbook),
}

/// One document's text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Prose {
    pub text: String,
    pub title: Option<String>,
    /// In code points. Empty for a file that has no pages.
    pub page_starts: Vec<u32>,
    pub doubts: Vec<Doubt>,
    /// Metadata by name, such as a message's sender.
    #[serde(default)]
    pub fields: Vec<(String, String)>,
    /// The file's own characters with nothing added, where that is another text. Earlier marks may be on it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bare: Option<String>,
    /// That of the file, where it has pages to show.
    #[serde(default)]
    pub fingerprint: Option<Digest>,
    /// Empty where a viewer only counts the pages.
    #[serde(default)]
    pub page_labels: Vec<String>,
    #[serde(default)]
    pub recognised_pages: Vec<RecognisedPage>,
    /// In the order of the text. Empty for a file that has no pages. It is several times the size of the text, and
    /// of use only with the file at hand, so it is not stored.
    #[serde(skip)]
    pub word_places: Vec<WordPlace>,
}

impl Prose {
    pub fn with_bare(self, bare: &str) -> Self {
        Self { bare: Some(bare.trim_end()).filter(|&bare| bare != self.text).map(str::to_owned), ..self }
    }
}

/// Where a word is printed. One that is broken over two lines has a place for each part.
#[derive(Clone, Debug, PartialEq)]
pub struct WordPlace {
    /// From 1.
    pub page: u32,
    /// Left, top, right and bottom, in points from the top left corner of the page as a viewer crops and turns it.
    pub bounds: [f32; 4],
    /// Of the text, in code points.
    pub range: Range<u32>,
}

/// Why a text may not be all that its file shows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Doubt {
    /// Their numbers, from 1.
    ScannedPages(Vec<usize>),
    UnnamedGlyphs,
    CutOff,
    EmbeddedPart,
    /// What the file shows and the text lacks, in a few words, such as "a chart".
    LeftOut(String),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sheet {
    pub name: String,
    /// Where it was taken from a workbook by itself, those of all the sheets that are visible and not empty.
    pub names: Vec<String>,
    pub rows: Vec<Row>,
    #[serde(default)]
    pub merges: Vec<Merge>,
}

/// A cell that is shown over several rows. Only the first of them holds its text.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Merge {
    /// Both count from 0, whereas a row's line counts from 1.
    pub rows: Range<usize>,
    pub column: usize,
}

impl Merge {
    /// Those of a sheet's filled `rows` that it covers. Empty unless the first of them holds a text.
    pub fn covered(&self, rows: &[Row]) -> Range<usize> {
        let first = rows.partition_point(|row| row.line <= self.rows.start);
        let has_text = |row: &Row| row.line == self.rows.start + 1 && !row.cell(self.column).is_empty();
        if rows.get(first).is_some_and(has_text) {
            first..rows.partition_point(|row| row.line <= self.rows.end)
        } else {
            0..0
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Workbook {
    /// Those that are visible and not empty.
    pub sheets: Vec<Sheet>,
    /// The names of the hidden ones.
    pub hidden: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Row {
    /// The line on which it starts, or its number in a sheet.
    pub line: usize,
    pub cells: Vec<String>,
}

impl Row {
    pub fn is_blank(&self) -> bool {
        self.cells.iter().all(|cell| cell.trim().is_empty())
    }

    /// Trimmed, and empty where the row is too short.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }
}
