//! Opens sources of documents, and gathers them.

use std::sync::Arc;

use crate::columns::{conll, hare_tsv, webanno};
use crate::documents::references::{nbib, ris};
use crate::documents::{Kind, bioc, extracted, xmi};
use crate::input::account::Outcome;
use crate::input::detect;
use crate::input::error::{Place, ReadError};
use crate::input::file::{FULL_OF_NULS, File, MAX_LINE_BYTES, Text, is_full_of_nuls};
use crate::input::folder::{Folder, skip_failed};
use crate::input::join::{self, Located};
use crate::input::predicted_spans;
use crate::input::remedy::Remedy;
use crate::records::{self, json};
use crate::standoff::pubtator;
use crate::stored::{project, scores_file};
use crate::tables::delimited;
use crate::{Format, ReadOptions, Record, Stream};
use hare_core::corpus::Document;
use hare_core::scores::Scores;
use hare_core::scores::collection::{Added, Collection};

pub use crate::input::plan::plan;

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
        if Kind::of(file, reading).is_some() {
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
    let stream = open_file(file, reading).inspect_err(|error| account.record_failure(&path, error))?;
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
    Ok(Stream { sets, shards, records: Box::new(counted) })
}

fn open_whole(file: &File, reading: &ReadOptions) -> Result<Stream, ReadError> {
    let Stream { sets, shards, records } = open_counted(file, reading)?;
    Ok(Stream { sets, shards, ..Stream::of_list(records.collect::<Result<_, _>>()?) })
}

/// Holds a stream to what is asked of every format.
pub(super) fn checked(path: &str, stream: Stream, reading: &ReadOptions) -> Stream {
    let path: Arc<str> = path.into();
    let own = reading.clone();
    let checked = stream.records.map(move |record| check(Located { path: path.clone(), record: record? }, &own));
    let records = join::distinct(checked, &reading.notices).map(|located| Ok(located?.record));
    Stream { sets: stream.sets, shards: stream.shards, records: Box::new(records) }
}

fn check(located: Located, reading: &ReadOptions) -> Result<Located, ReadError> {
    let Document { id, text, gold, .. } = &located.record.scored.document;
    if text.len() > MAX_LINE_BYTES {
        return Err(located.place().error(format!("document {id:?} is over the limit of 256 MiB")));
    }
    // Scores that were once made of such text still open.
    if located.record.scored.annotations.is_empty() && is_full_of_nuls(text.as_bytes()) {
        return Err(located.place().error(format!("document {id:?}: {FULL_OF_NULS}")));
    }
    if let Some(gold) = gold {
        reading.spellings.check(gold, located.place(), &reading.notices);
    }
    Ok(located)
}

pub(super) fn open_file(file: &File, reading: &ReadOptions) -> Result<Stream, ReadError> {
    let reading = &file.choices.over(reading);
    match Kind::of(file, reading) {
        Some(kind) => {
            if let Some(format) = kind.format() {
                reading.account.note_format(format);
            }
            extracted::read(file, kind, reading)
        }
        None if reading.format.is_none() && detect::is_unreadable(file) => {
            Err(file.whole().error(detect::why_unreadable(file)))
        }
        None => open_text(file.read_in(reading.encoding.as_deref())?, reading),
    }
}

pub(super) fn open_text(text: Text, reading: &ReadOptions) -> Result<Stream, ReadError> {
    let file = text.file.clone();
    if text.head_is_whole() && text.head.trim().is_empty() && reading.format != Some(Format::Text) {
        return Err(file.whole().error("the file is empty"));
    }
    let Some(format) = reading.format.or_else(|| detect::format(&text, reading)) else {
        return Err(file.line(1).error("the format is not recognised").with(Remedy::NameFormat));
    };
    reading.account.note_format(format);
    match format {
        Format::Scores => scores_file::read(text),
        Format::Project => project::read(text),
        Format::Jsonl | Format::LabelStudio | Format::HuggingFace => records::read::read(text, format, reading),
        Format::HareTsv => hare_tsv::read(text, reading),
        Format::Conll => conll::read(text, reading),
        Format::Webanno => webanno::read(text, reading),
        Format::Pubtator => pubtator::read(text, reading),
        Format::Csv => delimited::read(text, reading),
        Format::Text => Ok(Stream::of_list(vec![Record::at(1, Document::new(file.title(), text.into_string()?))])),
        Format::Ris => ris::read(text, reading),
        Format::Nbib => nbib::read(text, reading),
        Format::Xmi => xmi::read(text, reading),
        Format::Bioc => bioc::read(text, reading),
        Format::Pdf | Format::Docx | Format::Markdown | Format::Html | Format::Excel | Format::Parquet => {
            Err(file.whole().error(format!("this is {format}, though not named so")).with(Remedy::NameFormat))
        }
        Format::Brat | Format::Knowtator | Format::HareStandoff => {
            Err(file.whole().error(format!("{format} is read from a folder of text and annotation files")))
        }
    }
}

/// Reads sources whole into one collection. It gives way after each document, so a page can draw.
pub fn gather<'a>(
    sources: Vec<Source>,
    reading: &'a ReadOptions,
    collection: &'a mut Collection,
) -> impl Iterator<Item = Result<(), ReadError>> + 'a {
    let mut sources = sources.into_iter();
    let mut path = String::new();
    let mut stream = Stream::of_list(Vec::new());
    std::iter::from_fn(move || {
        if let Some(record) = stream.records.next() {
            return Some(record.and_then(|record| collect(record, &path, collection, reading)));
        }
        let source = sources.next()?;
        path = source.path().to_owned();
        stream = match source.open(reading) {
            Ok(opened) => opened,
            Err(error) => return Some(Err(error)),
        };
        collection.begin(&stream.sets);
        collection.shards.add(&stream.sets, stream.shards.as_ref());
        Some(Ok(()))
    })
}

fn collect(record: Record, path: &str, collection: &mut Collection, reading: &ReadOptions) -> Result<(), ReadError> {
    let place = Place { file: path, line: record.line };
    match collection.add(record.scored).map_err(|cause| place.error(cause))? {
        Added::LosingNothing => {}
        Added::ReplacingGold => reading.notices.add("documents whose gold was replaced by a later file's", place),
        Added::Renamed => reading.notices.add("documents given a number, since another text has their id", place),
    }
    Ok(())
}

/// Everything in `files`, as one set of scores.
pub fn read_all(files: Vec<File>, folder: Option<&str>, reading: &ReadOptions) -> Result<Scores, ReadError> {
    let mut collection = Collection::default();
    for step in gather(plan(files, folder, reading)?, reading, &mut collection) {
        step?;
    }
    Ok(collection.finish())
}
