//! The options that say how files are read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::output::{Consent, Content, Guard};
use super::tesseract::Tesseract;
use super::{account, keyword, progress};
use hare_documents::engine::Engine;
use hare_documents::format::Kind;
use hare_documents::registry::Reader;
use hare_formats::input::account::Account;
use hare_formats::input::counting::Offsets;
use hare_formats::input::encoding::{self, EncodingError};
use hare_formats::input::file::File;
use hare_formats::{Format, ReadOptions};

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Reading")]
pub struct ReadArgs {
    /// The format of the input, where it is not recognised
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = keyword::<Format>())]
    pub from: Option<Format>,
    /// The encoding of text that is not UTF-8, such as windows-1252, shift_jis or utf-16le
    #[arg(long, value_name = "NAME", value_parser = encoding_label)]
    pub encoding: Option<String>,
    /// The column or key that holds each document's id
    #[arg(long, value_name = "NAME")]
    pub id_column: Option<String>,
    /// The column or key that holds each document's text. Repeat it for several, such as a survey's questions
    #[arg(long, value_name = "NAME")]
    pub text_column: Vec<String>,
    /// Put the title of each row of a table before its text [default: in a table of references]
    #[arg(long)]
    pub with_title: bool,
    /// Leave the titles of a table of references out of its texts
    #[arg(long, conflicts_with = "with_title")]
    pub without_title: bool,
    /// The sheet of a workbook, by name or position [default: all that have a text column]
    #[arg(long, value_name = "NAME")]
    pub sheet: Option<String>,
    /// Read scanned pages and pictures, with the installed Tesseract. `view` and `export` also put it in the page
    #[arg(long)]
    pub ocr: bool,
    /// The languages of the scans, by Tesseract's codes, such as deu,fra [default: eng]
    #[arg(long, value_name = "CODES", value_delimiter = ',', requires = "ocr")]
    pub ocr_language: Vec<String>,
    /// The names of numbered ner_tags, in order, such as O,B-PER,I-PER
    #[arg(long, value_name = "TAGS", value_delimiter = ',')]
    pub tag_names: Vec<String>,
    /// The columns of a CoNLL file whose tags are gold, counted from 1, where several hold tags
    #[arg(long, value_name = "N,M", value_delimiter = ',')]
    pub tag_columns: Vec<usize>,
    /// What the input's offsets count [default: what its tool and its spans show]
    #[arg(long, value_name = "UNIT", ignore_case = true, value_parser = keyword::<Offsets>())]
    pub offsets: Option<Offsets>,
    /// Take an empty annotation file or list of spans as unread, and not as having nothing relevant
    #[arg(long)]
    pub empty_as_unlabelled: bool,
    /// Save a CSV that lists each input file as read, or as skipped with the reason
    #[arg(long, value_name = "FILE")]
    pub account: Option<PathBuf>,
    #[command(flatten)]
    pub consent: Consent,
    /// Present within another program, which may run any number of commands.
    #[arg(skip)]
    pub embedding: Option<Embedding>,
}

#[derive(Clone, Default)]
pub struct Embedding {
    /// Inputs that are in memory.
    pub held: Vec<File>,
    pub account: Account,
}

impl Embedding {
    /// `held` has the name and the bytes of each input in memory.
    pub fn holding(held: Vec<(String, Arc<[u8]>)>) -> Self {
        let held = held.into_iter().map(|(name, bytes)| File::in_memory(&name, bytes)).collect();
        Self { held, ..Self::default() }
    }
}

pub fn encoding_label(label: &str) -> Result<String, EncodingError> {
    encoding::check(label)?;
    Ok(label.to_owned())
}

/// Whether a format has columns or keys to choose among.
fn has_fields(format: Format) -> bool {
    use Format::{Csv, Excel, HuggingFace, Jsonl, LabelStudio, Parquet};
    matches!(format, Csv | Excel | HuggingFace | Jsonl | LabelStudio | Parquet)
}

/// Whether a format gives its spans by offsets that another tool counted.
fn has_offsets(format: Format) -> bool {
    let is_unlabelled = format != Format::Parquet && Reader::of_format(format).is_some();
    !is_unlabelled && !matches!(format, Format::Conll | Format::HareTsv | Format::Scores | Format::Text)
}

fn has_own_encoding(format: Format) -> bool {
    matches!(
        format,
        Format::Scores
            | Format::Pdf
            | Format::Picture
            | Format::Docx
            | Format::Rtf
            | Format::Odt
            | Format::Excel
            | Format::Parquet
    )
}

fn may_hold_scans(path: &Path) -> bool {
    path.is_dir() || Kind::of_name(&path.to_string_lossy()).is_some()
}

impl ReadArgs {
    /// A guard for the outputs of a command that reads `inputs`. It has checked `--account`.
    pub fn guard(&self, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Guard> {
        let inputs: Vec<_> = inputs.into_iter().collect();
        if self.ocr && inputs.iter().any(|path| may_hold_scans(path.as_ref())) {
            Tesseract::new(&self.ocr_language).check().map_err(anyhow::Error::msg)?;
        }
        let guard = Guard::new(inputs, self.consent).file(self.account.as_ref(), Content::Table)?;
        account::kept_for(self);
        Ok(guard)
    }

    /// Does one job within another program, and then settles the account of what it read. Call a guard first.
    pub fn accounted<T>(&self, job: impl FnOnce() -> Result<T>) -> Result<T> {
        let result = job()?;
        account::close_for(self)?;
        Ok(result)
    }

    /// `formats` are those of all that the command read.
    pub fn warn_of_unused(&self, formats: &[Format]) {
        let none = |suits: fn(Format) -> bool| !formats.iter().copied().any(suits);
        let no_rows = none(|format| matches!(format, Format::Csv | Format::Excel));
        let flags = [
            ("--from", self.from.is_some() && formats.is_empty()),
            ("--encoding", self.encoding.is_some() && none(|format| !has_own_encoding(format))),
            ("--id-column", self.id_column.is_some() && none(has_fields)),
            ("--text-column", !self.text_column.is_empty() && none(has_fields)),
            ("--with-title", self.with_title && no_rows),
            ("--without-title", self.without_title && no_rows),
            ("--sheet", self.sheet.is_some() && !formats.contains(&Format::Excel)),
            ("--tag-names", !self.tag_names.is_empty() && none(|format| has_fields(format) && has_offsets(format))),
            ("--tag-columns", !self.tag_columns.is_empty() && !formats.contains(&Format::Conll)),
            ("--offsets", self.offsets.is_some() && none(has_offsets)),
            ("--empty-as-unlabelled", self.empty_as_unlabelled && none(has_offsets)),
        ];
        progress::no_effect(flags, "on files of the kind that was read");
    }

    pub fn reading(&self) -> ReadOptions {
        ReadOptions {
            format: self.from,
            encoding: self.encoding.clone(),
            id_column: self.id_column.clone(),
            text_columns: self.text_column.clone(),
            with_title: (self.with_title || self.without_title).then_some(self.with_title),
            tag_names: self.tag_names.clone(),
            tag_columns: self.tag_columns.clone(),
            offsets: self.offsets,
            empty_is_unlabelled: self.empty_as_unlabelled,
            sheet: self.sheet.clone(),
            engine: self.ocr.then(|| Arc::new(Tesseract::new(&self.ocr_language)) as Arc<dyn Engine>),
            held: self.embedding.as_ref().map(|embedding| embedding.held.clone()).unwrap_or_default(),
            account: account::kept_for(self),
            ..ReadOptions::default()
        }
    }
}
