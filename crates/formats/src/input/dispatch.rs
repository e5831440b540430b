//! Hands one file to the reader of its format.

use std::sync::Arc;

use crate::columns::{conll, hare_tsv, webanno};
use crate::input::account::Outcome;
use crate::input::detect;
use crate::input::encoding::{FULL_OF_NULS, is_full_of_nuls};
use crate::input::error::ReadError;
use crate::input::file::{File, MAX_LINE_BYTES, Text};
use crate::input::join::{self, Located};
use crate::input::remedy::Remedy;
use crate::records;
use crate::standoff::pubtator;
use crate::stored::{project, scores_file};
use crate::xml_corpora::{bioc, xmi};
use crate::{Format, ReadOptions, Record, Stream};
use hare_core::corpus::Document;
use hare_documents::format::Kind;
use hare_documents::opening::{self, Own};
use hare_documents::registry::{Method, Reader};
use hare_documents::unread;

pub struct Opened {
    /// `None` for a file that only holds others.
    pub stream: Option<Stream>,
    /// The files within it, which are yet to be read.
    pub embedded: Vec<File>,
}

impl From<Stream> for Opened {
    fn from(stream: Stream) -> Self {
        Self { stream: Some(stream), embedded: Vec::new() }
    }
}

pub fn skip_failed(path: &str, error: &ReadError, reading: &ReadOptions) {
    reading.account.record_failure(path, error);
    reading.notices.add_with("files skipped because they could not be read", Remedy::SeeAccount, error);
}

/// All of a file's documents or none, so that it is either read or skipped.
pub fn read_whole(file: &File, stream: Stream, reading: &ReadOptions) -> Result<Vec<Record>, ReadError> {
    if !stream.sets.is_empty() {
        return Err(file.whole().error("it holds scores; open it by itself"));
    }
    let records: Vec<Record> = stream.records.collect::<Result<_, _>>()?;
    reading.account.record(&file.path, Outcome::Read { documents: records.len() });
    Ok(records)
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

pub(super) fn open_file(file: &File, reading: &ReadOptions) -> Result<Opened, ReadError> {
    let reading = &reading.for_file(file);
    match (Kind::of(file, reading.format), unread::advice(file)) {
        (Some(kind), _) => open_heavy(file, kind, reading),
        (None, Some(advice)) if reading.format.is_none() => Err(file.whole().error(advice)),
        (None, _) => Ok(open_text(file.read_in(reading.encoding.as_deref())?, reading)?.into()),
    }
}

fn open_heavy(file: &File, kind: Kind, reading: &ReadOptions) -> Result<Opened, ReadError> {
    if let Some(format) = kind.format() {
        reading.account.note_format(format);
    }
    let (own, embedded) = opening::open(file, kind, &reading.for_documents())?;
    let stream = match own {
        Own::Nothing => {
            reading.account.record(&file.path, Outcome::Unpacked);
            None
        }
        Own::Documents(stream) => Some(stream),
        Own::JsonLines(lines) => Some(records::read::read(lines.read()?, Format::Jsonl, reading)?),
    };
    Ok(Opened { stream, embedded })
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
        Format::Text => Ok(Stream::of_list(vec![Record::at(1, Document::new(file.title(), text.into_string()?))])),
        Format::Xmi => xmi::read(text, reading),
        Format::Bioc => bioc::read(text, reading),
        Format::Brat | Format::Knowtator | Format::HareStandoff => {
            Err(file.whole().error(format!("{format} is read from a folder of text and annotation files")))
        }
        _ => match Reader::of_format(format).map(|reader| reader.method) {
            Some(Method::Light(read)) => read(text, &reading.for_documents()),
            _ => Err(file.whole().error(format!("this is {format}, though not named so")).with(Remedy::NameFormat)),
        },
    }
}
