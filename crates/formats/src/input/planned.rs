//! A source of documents that is yet to be opened.

use crate::input::account::Outcome;
use crate::input::dispatch::{Opened, checked, open_file, skip_failed};
use crate::input::error::ReadError;
use crate::input::file::File;
use crate::input::folder::Folder;
use crate::input::{detect, embedded, predicted_spans};
use crate::records::json;
use crate::stored::project::is_project;
use crate::{Format, ReadOptions, Record, Stream};
use hare_documents::format::Kind;

#[allow(clippy::large_enum_variant, reason = "most sources are files")]
pub enum Source {
    /// A file that holds its documents.
    File(File),
    Folder(Folder),
    /// One among others, which go on without it if it cannot be read.
    Skippable(Box<Self>),
}

impl Source {
    pub fn skippable(self) -> Self {
        Self::Skippable(Box::new(self))
    }

    pub fn path(&self) -> &str {
        match self {
            Self::File(file) => &file.path,
            Self::Skippable(source) => source.path(),
            Self::Folder(folder) => &folder.path,
        }
    }

    /// Whether this is a model's output, and not a corpus that may also carry predictions.
    pub fn holds_scores(&self, reading: &ReadOptions) -> bool {
        let file = match self {
            Self::File(file) => file,
            Self::Folder(_) => return false,
            Self::Skippable(source) => return source.holds_scores(reading),
        };
        if Kind::of(file, reading.format).is_some() {
            return false;
        }
        let Ok(text) = file.read_in(reading.encoding.as_deref()) else { return false };
        match reading.format.or_else(|| detect::format(&text, reading)) {
            Some(Format::Jsonl) => json::is_pipeline_output(&text.head),
            format => matches!(format, Some(Format::Scores | Format::HuggingFace | Format::HareTsv)),
        }
    }

    /// The stream gives no id twice.
    pub fn open(self, reading: &ReadOptions) -> Result<Stream, ReadError> {
        let Some(subjects) = &reading.predicted_about else { return self.open_as_written(reading) };
        let path = self.path().to_owned();
        let as_written = ReadOptions { predicted_about: None, tags_are_predicted: true, ..reading.clone() };
        let stream = self.open_as_written(&as_written)?;
        Ok(predicted_spans::into_sets(stream, &path, subjects, reading))
    }

    fn open_as_written(self, reading: &ReadOptions) -> Result<Stream, ReadError> {
        match self {
            Self::File(file) => open_counted(&file, reading),
            Self::Skippable(source) => open_or_skip(*source, reading),
            Self::Folder(folder) => Ok(folder.open(reading)),
        }
    }
}

/// Enters the file in the account once its stream ends.
fn open_counted(file: &File, reading: &ReadOptions) -> Result<Stream, ReadError> {
    let account = reading.account.clone();
    let path = file.path.clone();
    let opened = open_file(file, reading).inspect_err(|error| account.record_failure(&path, error))?;
    let Opened { stream, embedded } = opened;
    let Some(stream) = stream else { return Ok(Stream::unscored(embedded::read_alone(file, embedded, reading))) };
    let Stream { sets, shards, mut records } = checked(&path, stream, reading);
    let source = (reading.names_files && sets.is_empty() && !is_project(file)).then(|| file.unprepared());
    let folder = reading.listed_folder.clone();
    let mut documents = 0;
    let counted = std::iter::from_fn(move || {
        let mut record = records.next();
        match &mut record {
            Some(Ok(Record { scored, .. })) => {
                documents += 1;
                if let Some(source) = source.as_ref().filter(|_| scored.document.gold.is_none()) {
                    source.sign(&mut scored.document, folder.as_deref());
                }
            }
            Some(Err(error)) => account.record_failure(&path, error),
            None => account.record(&path, Outcome::Read { documents }),
        }
        record
    });
    let within = embedded::read(file, embedded, reading).map(Ok);
    Ok(Stream { sets, shards, records: Box::new(counted.chain(within)) })
}

/// Where nothing at all could be read, the last cause is an error after all.
fn open_or_skip(source: Source, reading: &ReadOptions) -> Result<Stream, ReadError> {
    let path = source.path().to_owned();
    let whole = source.open_as_written(reading).and_then(|Stream { sets, shards, records }| {
        Ok(Stream { sets, shards, ..Stream::of_list(records.collect::<Result<_, _>>()?) })
    });
    whole.or_else(|error| {
        skip_failed(&path, &error, reading);
        if reading.account.has_only_skipped() { Err(error) } else { Ok(Stream::of_list(Vec::new())) }
    })
}
