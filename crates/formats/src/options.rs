//! How all the files of one opening are to be read.

use std::sync::Arc;

use crate::input::counting::Offsets;
use crate::input::spellings::Spellings;
use crate::input::subjects::Subjects;
use hare_core::corpus::tokens::Breaks;
use hare_documents::Options;
use hare_documents::engine::Engine;
use hare_documents::format::Format;
use hare_documents::input::account::Account;
use hare_documents::input::file::File;
use hare_documents::input::notices::Notices;

/// What a reader may need to be told, and where it reports what it could not keep.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// Overrides recognition.
    pub format: Option<Format>,
    /// The label of a legacy encoding, such as `windows-1252`.
    pub encoding: Option<String>,
    pub id_column: Option<String>,
    /// Where there are several, as in a survey, each answer follows its column's name.
    pub text_columns: Vec<String>,
    /// Whether a table's titles go before its texts. By default, only those of references do.
    pub with_title: Option<bool>,
    /// A workbook's sheet, by name or by position from 1. By default, all are read.
    pub sheet: Option<String>,
    /// It reads scans. Without one they are refused.
    pub engine: Option<Arc<dyn Engine>>,
    /// The names of numbered `ner_tags`.
    pub tag_names: Vec<String>,
    /// The columns of a CoNLL file whose tags are gold, from 1.
    pub tag_columns: Vec<usize>,
    /// What offsets count, in the formats whose tools differ.
    pub offsets: Option<Offsets>,
    /// Whether an empty annotation file or list of spans is a text that nobody read.
    pub empty_is_unlabelled: bool,
    /// For sets made of another system's output. `None` chooses from its text.
    pub breaks: Option<Breaks>,
    /// Whether a bad file among several is skipped even in a corpus. In a mixed folder it always is.
    pub skips_bad_files: bool,
    /// Whether unlabelled documents say which file they are from, even where it was opened alone.
    pub names_files: bool,
    /// The folder to name before each file, where a pile comes from several places.
    pub listed_folder: Option<String>,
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

impl ReadOptions {
    /// With what the user has said of `file` alone.
    pub fn for_file(&self, file: &File) -> Self {
        let choices = file.choices.clone();
        let shared = self.clone();
        Self {
            encoding: choices.encoding.or(shared.encoding),
            sheet: choices.sheet.or(shared.sheet),
            id_column: choices.id_column.or(shared.id_column),
            text_columns: if choices.text_columns.is_empty() { shared.text_columns } else { choices.text_columns },
            with_title: choices.with_title.or(shared.with_title),
            ..shared
        }
    }

    /// Those that bear on people's files, which have no annotations.
    pub fn for_documents(&self) -> Options {
        let Self { format, encoding, id_column, text_columns, with_title, sheet, engine, account, notices, .. } =
            self.clone();
        Options { format, encoding, id_column, text_columns, with_title, sheet, engine, account, notices }
    }
}
