//! A source of documents that is yet to be opened.

use crate::input::account::Outcome;
use crate::input::dispatch::{Opened, checked, open_file, skip_failed};
use crate::input::error::ReadError;
use crate::input::file::File;
use crate::input::folder::Folder;
use crate::input::{detect, embedded, predicted_spans};
use crate::records::json;
use crate::{Format, ReadOptions, Stream};
use hare_documents::format::Kind;

pub enum Source {
    /// A file that holds its documents.
    File(File),
    /// The same, among others that go on without it if it cannot be read.
    Skippable(File),
    Folder(Folder),
}

impl Source {
    pub fn path(&self) -> &str {
        match self {
            Self::File(file) | Self::Skippable(file) => &file.path,
            Self::Folder(folder) => &folder.path,
        }
    }

    /// Whether this is a model's output, and not a corpus that may also carry predictions.
    pub fn holds_scores(&self, reading: &ReadOptions) -> bool {
        let (Self::File(file) | Self::Skippable(file)) = self else { return false };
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
            Self::Skippable(file) => Ok(open_whole(&file, reading).unwrap_or_else(|error| {
                skip_failed(&file.path, &error, reading);
                Stream::of_list(Vec::new())
            })),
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
    let mut documents = 0;
    let counted = std::iter::from_fn(move || {
        let record = records.next();
        match &record {
            Some(Ok(_)) => documents += 1,
            Some(Err(error)) => account.record_failure(&path, error),
            None => account.record(&path, Outcome::Read { documents }),
        }
        record
    });
    let within = embedded::read(file, embedded, reading).map(Ok);
    Ok(Stream { sets, shards, records: Box::new(counted.chain(within)) })
}

fn open_whole(file: &File, reading: &ReadOptions) -> Result<Stream, ReadError> {
    let Stream { sets, shards, records } = open_counted(file, reading)?;
    Ok(Stream { sets, shards, ..Stream::of_list(records.collect::<Result<_, _>>()?) })
}
