//! Sorts the files that a user opened into sources of documents, and opens them.

use std::sync::Arc;

use crate::columns::{conll, hare_tsv, webanno};
use crate::input::detect;
use crate::input::error::{Place, ReadError};
use crate::input::file::{FULL_OF_NULS, File, MAX_LINE_BYTES, Text, is_full_of_nuls};
use crate::input::join::{self, Located};
use crate::input::remedy::Remedy;
use crate::records::{self, json};
use crate::standoff::pairs::{self, Annotations};
use crate::standoff::pubtator;
use crate::stored::scores_file;
use crate::tables::delimited;
use crate::{Format, ReadOptions, Record, Stream};
use hare_core::corpus::Document;
use hare_core::corpus::sorting::sort_by;
use hare_core::scores::Scores;
use hare_core::scores::collection::{Added, Collection};

const COLLECTIONS: [&str; 10] =
    [".jsonl", ".ndjson", ".json", ".tsv", ".csv", ".conll", ".iob", ".iob2", ".bio", ".pubtator"];

pub enum Source {
    /// A file that holds its documents.
    File(File),
    /// Text files, each one document, with their standoff annotations if they have any.
    Texts { folder: String, texts: Vec<TextFile> },
}

pub struct TextFile {
    id: String,
    text: File,
    annotations: Option<Annotations>,
}

#[derive(Default)]
struct Sorted {
    texts: Vec<TextFile>,
    collections: Vec<File>,
    skipped: Vec<File>,
}

/// `folder` is the path of the folder that holds `files`, if they were not named one by one.
pub fn plan(mut files: Vec<File>, folder: Option<&str>, reading: &ReadOptions) -> Result<Vec<Source>, ReadError> {
    if folder.is_some() {
        files.retain(|file| !file.name.split('/').any(|part| part.starts_with('.') || part == "__MACOSX"));
        sort_by(&mut files, |a, b| a.name.cmp(&b.name));
    }
    let Sorted { texts, mut collections, mut skipped } = sort(files, folder.is_some(), reading)?;
    if folder.is_some() && !texts.is_empty() {
        skipped.append(&mut collections);
    }
    for file in skipped.iter().filter(|file| !file.has_suffix(&[".conf"])) {
        reading.notices.add("files in the folder that were not read", &file.path);
    }
    let mut sources: Vec<Source> = collections.into_iter().map(Source::File).collect();
    if let Some(first) = texts.first() {
        sources.push(Source::Texts { folder: folder.unwrap_or(&first.text.path).to_owned(), texts });
    }
    match folder {
        Some(file) if sources.is_empty() => Err(Place { file, line: None }.error("the folder holds no documents")),
        _ => Ok(sources),
    }
}

fn sort(files: Vec<File>, in_folder: bool, reading: &ReadOptions) -> Result<Sorted, ReadError> {
    let (mut pairs, others) = pairs::find(files, reading)?;
    let mut sorted = Sorted::default();
    // Text files in a folder are of one kind, so the first speaks for them all.
    let mut texts_are_plain = None;
    for file in others {
        let Some(stem) = file.stem(".txt") else {
            let may_hold_documents = !in_folder || file.has_suffix(&COLLECTIONS);
            let list = if may_hold_documents { &mut sorted.collections } else { &mut sorted.skipped };
            list.push(file);
            continue;
        };
        let id = pairs.id_of(stem).to_owned();
        let annotations = pairs.take(stem);
        if !in_folder {
            texts_are_plain = None;
        }
        if annotations.is_some() || *texts_are_plain.get_or_insert_with(|| detect::is_plain_text(&file, reading)) {
            sorted.texts.push(TextFile { id, text: file, annotations });
        } else {
            sorted.collections.push(file);
        }
    }
    Ok(sorted)
}

impl Source {
    pub fn path(&self) -> &str {
        match self {
            Self::File(file) => &file.path,
            Self::Texts { folder, .. } => folder,
        }
    }

    /// Whether this is a model's output, and not a corpus that may also carry predictions.
    pub fn holds_scores(&self, reading: &ReadOptions) -> bool {
        let Self::File(file) = self else { return false };
        let Ok(text) = file.read_in(reading.encoding.as_deref()) else { return false };
        match reading.format.or_else(|| detect::format(&text, reading)) {
            Some(Format::Jsonl) => json::is_pipeline_output(&text.head),
            format => matches!(format, Some(Format::Scores | Format::HuggingFace | Format::HareTsv)),
        }
    }

    /// The stream gives no id twice.
    pub fn open(self, reading: &ReadOptions) -> Result<Stream, ReadError> {
        let path: Arc<str> = self.path().into();
        let Stream { sets, records } = match self {
            Self::File(file) => open_file(file.read_in(reading.encoding.as_deref())?, reading)?,
            Self::Texts { texts, .. } => {
                let reading = reading.clone();
                Stream::unscored(texts.into_iter().map(move |text| text.read(&reading).map(Record::whole)))
            }
        };
        let own = reading.clone();
        let checked = records.map(move |record| check(Located { path: path.clone(), record: record? }, &own));
        let records = join::distinct(checked, &reading.notices).map(|located| Ok(located?.record));
        Ok(Stream { sets, records: Box::new(records) })
    }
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

fn open_file(text: Text, reading: &ReadOptions) -> Result<Stream, ReadError> {
    let file = text.file.clone();
    if text.head_is_whole() && text.head.trim().is_empty() && reading.format != Some(Format::Text) {
        return Err(file.whole().error("the file is empty"));
    }
    let Some(format) = reading.format.or_else(|| detect::format(&text, reading)) else {
        return Err(file.line(1).error("the format is not recognised").with(Remedy::NameFormat));
    };
    match format {
        Format::Scores => scores_file::read(text),
        Format::Jsonl | Format::LabelStudio | Format::HuggingFace => records::read::read(text, format, reading),
        Format::HareTsv => hare_tsv::read(text, reading),
        Format::Conll => conll::read(text, reading),
        Format::Webanno => webanno::read(text, reading),
        Format::Pubtator => pubtator::read(text, reading),
        Format::Csv => delimited::read(text, reading),
        Format::Text => Ok(Stream::of_list(vec![Record::at(1, Document::new(file.title(), text.into_string()?))])),
        Format::Brat | Format::Knowtator | Format::HareStandoff => {
            Err(file.whole().error(format!("{format} is read from a folder of text and annotation files")))
        }
    }
}

impl TextFile {
    fn read(self, reading: &ReadOptions) -> Result<Document, ReadError> {
        let text = self.text.read_in(reading.encoding.as_deref())?;
        let had_bom = text.had_bom;
        let mut document = Document::new(self.id, text.into_string()?);
        if let Some(annotations) = self.annotations {
            document.gold = annotations.gold(&document.text, had_bom, reading)?;
        }
        Ok(document)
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
        Some(Ok(()))
    })
}

fn collect(record: Record, path: &str, collection: &mut Collection, reading: &ReadOptions) -> Result<(), ReadError> {
    let place = Place { file: path, line: record.line };
    if collection.add(record.scored).map_err(|cause| place.error(cause))? == Added::ReplacingGold {
        reading.notices.add("documents whose gold was replaced by a later file's", place);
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
