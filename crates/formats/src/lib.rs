//! Other tools' files and our own: bytes in, values out, one file per format.

pub mod columns;
pub mod documents;
pub mod input;
pub mod kd;
pub mod records;
pub mod standoff;
pub mod stored;
pub mod tables;
pub mod terms;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use hare_core::corpus::Document;
use hare_core::corpus::tokens::Breaks;
use hare_core::scores::ScoredDocument;
use hare_core::scores::set::SetInfo;
use hare_core::scores::shards::Shards;
use input::account::Account;
use input::counting::Offsets;
use input::error::ReadError;
use input::file::File;
use input::notices::Notices;
use input::predicted_spans::Subjects;
use input::spellings::Spellings;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantArray, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Format {
    Scores,
    Jsonl,
    Text,
    Brat,
    Knowtator,
    HareStandoff,
    HareTsv,
    Conll,
    Webanno,
    Pubtator,
    LabelStudio,
    HuggingFace,
    Csv,
    Pdf,
    Docx,
    Markdown,
    Html,
    Excel,
    Parquet,
    Ris,
    Nbib,
    Xmi,
    Bioc,
    Project,
}

/// What a reader may need to be told, and where it reports what it could not keep.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// Overrides recognition.
    pub format: Option<Format>,
    /// The label of a legacy encoding, such as `windows-1252`.
    pub encoding: Option<String>,
    pub id_column: Option<String>,
    pub text_column: Option<String>,
    /// Whether a table's titles go before its texts.
    pub with_title: bool,
    /// A workbook's sheet, by name or by position from 1.
    pub sheet: Option<String>,
    /// The names of numbered `ner_tags`.
    pub tag_names: Vec<String>,
    /// The columns of a CoNLL file whose tags are gold, from 1.
    pub tag_columns: Vec<usize>,
    /// What offsets count, in the formats whose tools differ.
    pub offsets: Option<Offsets>,
    /// Whether an empty annotation file or list of spans is a text that nobody read.
    pub empty_is_unlabelled: bool,
    /// For sets made of another system's output.
    pub breaks: Breaks,
    /// Whether a bad file among several is skipped even in a corpus. In a mixed folder it always is.
    pub skips_bad_files: bool,
    /// Present where the spans of a corpus are predictions about these documents, and no gold.
    pub predicted_about: Option<Arc<Subjects>>,
    /// Set while such a corpus is read.
    pub tags_are_predicted: bool,
    /// Files that the caller holds in memory. A path names one of these before it names anything on disk.
    pub held: Vec<File>,
    pub account: Account,
    pub notices: Notices,
    pub spellings: Spellings,
}

/// A document as a reader gives it.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    /// Where it starts in its file, if that holds more than its text.
    pub line: Option<usize>,
    pub scored: ScoredDocument,
}

impl Record {
    /// A document that has a file to itself.
    pub fn whole(document: Document) -> Self {
        Self { line: None, scored: document.into() }
    }

    pub fn at(line: usize, document: Document) -> Self {
        Self { line: Some(line), scored: document.into() }
    }
}

/// One source's sets, and its documents as they are read.
pub struct Stream {
    pub sets: Vec<SetInfo>,
    /// `None` unless it is a part of a divided run.
    pub shards: Option<Shards>,
    pub records: Box<dyn Iterator<Item = Result<Record, ReadError>> + Send>,
}

impl Stream {
    /// Documents that no set has scored.
    pub fn unscored(records: impl Iterator<Item = Result<Record, ReadError>> + Send + 'static) -> Self {
        Self { sets: Vec::new(), shards: None, records: Box::new(records) }
    }

    pub fn of_list(records: Vec<Record>) -> Self {
        Self::unscored(records.into_iter().map(Ok))
    }
}
