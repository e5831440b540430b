//! Sorts the files that a user opened into sources of documents, and opens them.

use std::collections::{BTreeMap, HashSet};

use crate::Format;
use crate::ReadOptions;
use crate::Stream;
use crate::columns::conll;
use crate::columns::hare_tsv;
use crate::columns::webanno;
use crate::input::detect;
use crate::input::error::{Place, ReadError};
use crate::input::file::{File, MAX_LINE_BYTES, Text};
use crate::input::spans::Unit;
use crate::records::json;
use crate::standoff::brat;
use crate::standoff::hare_standoff;
use crate::standoff::knowtator;
use crate::standoff::pubtator;
use crate::stored::scores_file;
use crate::tables;
use hare_core::corpus::Document;
use hare_core::corpus::sorting::sort_by;
use hare_core::scores::Scores;
use hare_core::scores::collection::{Collection, duplicate_id};

const STANDOFF: [(&str, Format); 3] =
    [(".knowtator.xml", Format::Knowtator), (".ann", Format::Brat), (".csv", Format::HareStandoff)];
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
    annotations: Option<(File, Format)>,
}

/// Where the text of a standoff file named `name` is, relative to the same folder.
pub fn text_of(name: &str) -> Option<String> {
    let file = File::in_memory(name, []);
    let (stem, format) = STANDOFF.iter().find_map(|&(suffix, format)| Some((file.stem(suffix)?, format)))?;
    let text = format!("/{}.txt", stem.strip_suffix(".txt").unwrap_or(stem));
    let moved = |from: &str, to: &str| text.rsplit_once(from).map(|(above, below)| format!("{above}{to}{below}"));
    let text = match format {
        Format::HareStandoff => moved("/csv/", "/txt/")?,
        // eHOST keeps texts in `corpus` and annotations in `saved`.
        Format::Knowtator => moved("/saved/", "/corpus/").unwrap_or(text),
        _ => text,
    };
    Some(text[1..].to_owned())
}

/// `folder` is the path of the folder that holds `files`, if they were not named one by one.
pub fn plan(mut files: Vec<File>, folder: Option<&str>, reading: &ReadOptions) -> Result<Vec<Source>, ReadError> {
    if folder.is_some() {
        files.retain(|file| !file.name.split('/').any(|part| part.starts_with('.') || part == "__MACOSX"));
        sort_by(&mut files, |a, b| a.name.cmp(&b.name));
    }
    let text_stem = |file: &File| file.stem(".txt").map(str::to_owned);
    let stems: HashSet<String> = files.iter().filter_map(text_stem).collect();
    let (mut annotations, mut others) = (BTreeMap::new(), Vec::new());
    for file in files {
        let kind = STANDOFF.iter().find(|(suffix, _)| file.stem(suffix).is_some()).map(|&(_, format)| format);
        let kind = kind.filter(|&kind| reading.format.is_none_or(|wanted| wanted == kind));
        match kind.zip(text_of(&file.name)) {
            Some((format, text)) if stems.contains(text.trim_end_matches(".txt")) => {
                if let Some((twin, _)) = annotations.insert(text[..text.len() - 4].to_owned(), (file, format)) {
                    return Err(twin.whole().error("its text has annotations in two formats; choose one with --from"));
                }
            }
            Some((Format::Brat | Format::Knowtator, text)) => {
                return Err(file.whole().error(format!("its text, {text:?}, is missing")));
            }
            _ => others.push(file),
        }
    }
    let in_hare_layout = annotations.values().any(|(_, format)| *format == Format::HareStandoff);
    let (mut texts, mut sources, mut skipped) = (Vec::new(), Vec::new(), Vec::new());
    // Text files in a folder are of one kind, so the first speaks for them all.
    let mut holds_collections = None;
    for file in others {
        let (id, annotations) = match text_stem(&file) {
            Some(stem) => (stem.clone(), annotations.remove(&stem)),
            None if folder.is_none() || COLLECTIONS.iter().any(|suffix| file.stem(suffix).is_some()) => {
                sources.push(file);
                continue;
            }
            None => {
                skipped.push(file);
                continue;
            }
        };
        if annotations.is_none() && (folder.is_none() || holds_collections.is_none()) {
            holds_collections = Some(!detect::is_plain_text(&file, reading));
        }
        if annotations.is_none() && holds_collections == Some(true) {
            sources.push(file);
        } else {
            let id = if in_hare_layout { id.strip_prefix("txt/").unwrap_or(&id).to_owned() } else { id };
            texts.push(TextFile { id, text: file, annotations });
        }
    }
    if folder.is_some() && !texts.is_empty() {
        skipped.append(&mut sources);
    }
    for file in skipped.iter().filter(|file| file.stem(".conf").is_none()) {
        reading.notices.add("files in the folder that were not read", &file.path);
    }
    let mut sources: Vec<Source> = sources.into_iter().map(Source::File).collect();
    if let Some(first) = texts.first() {
        sources.push(Source::Texts { folder: folder.unwrap_or(&first.text.path).to_owned(), texts });
    }
    match folder {
        Some(folder) if sources.is_empty() => {
            Err(Place { file: folder, line: None }.error("the folder holds no documents"))
        }
        _ => Ok(sources),
    }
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
        file.read().is_ok_and(|text| match reading.format.or_else(|| detect::format(&text, reading)) {
            Some(Format::Jsonl) => json::is_pipeline_output(&text.head),
            format => matches!(format, Some(Format::Scores | Format::HuggingFace | Format::HareTsv)),
        })
    }

    /// The stream refuses an id that it has given before.
    pub fn open(self, reading: &ReadOptions) -> Result<Stream, ReadError> {
        let path = self.path().to_owned();
        let Stream { sets, records } = match self {
            Self::File(file) => open_file(file.read()?, reading)?,
            Self::Texts { texts, .. } => {
                let reading = reading.clone();
                Stream::of_documents(texts.into_iter().map(move |text| Ok((None, text.read(&reading)?))))
            }
        };
        let mut ids = HashSet::new();
        let records = records.map(move |record| {
            let (line, scored) = record?;
            let place = Place { file: &path, line };
            if scored.document.text.len() > MAX_LINE_BYTES {
                return Err(place.error(format!("document {:?} is over the limit of 256 MiB", scored.document.id)));
            } else if !ids.insert(scored.document.id.clone()) {
                return Err(place.error(duplicate_id(&scored.document.id)));
            }
            Ok((line, scored))
        });
        Ok(Stream { sets, records: Box::new(records) })
    }
}

fn open_file(text: Text, reading: &ReadOptions) -> Result<Stream, ReadError> {
    let file = text.file.clone();
    if text.head.len() < 1000 && text.head.trim().is_empty() && reading.format != Some(Format::Text) {
        return Err(file.whole().error("the file is empty"));
    }
    let format = reading.format.or_else(|| detect::format(&text, reading));
    match format.ok_or_else(|| file.line(1).error("the format is not recognised; name it with --from"))? {
        Format::Scores => scores_file::read(text),
        format @ (Format::Jsonl | Format::LabelStudio | Format::HuggingFace) => json::read(text, format, reading),
        Format::HareTsv => hare_tsv::read(text, reading),
        Format::Conll => conll::read(text, reading),
        Format::Webanno => webanno::read(text, reading),
        Format::Pubtator => pubtator::read(text, reading),
        Format::Csv => tables::read::read(text, reading),
        Format::Text => Ok(Stream::of_list(vec![(1, Document::new(file.title(), text.into_string()?))])),
        format @ (Format::Brat | Format::Knowtator | Format::HareStandoff) => {
            Err(file.whole().error(format!("{format} is read from a folder of text and annotation files")))
        }
    }
}

impl TextFile {
    fn read(self, reading: &ReadOptions) -> Result<Document, ReadError> {
        let text = self.text.read()?;
        let had_bom = text.had_bom;
        let mut document = Document::new(self.id, text.into_string()?);
        if let Some((file, format)) = self.annotations {
            let (raw, unit) = match format {
                Format::Knowtator => (knowtator::parse(file.read()?, &reading.notices)?, Unit::Utf16),
                Format::HareStandoff => (hare_standoff::parse(file.read()?)?, Unit::CodePoints),
                _ => (brat::parse(file.read()?, &reading.notices)?, Unit::CodePoints),
            };
            let units = Unit::for_text_file(unit, had_bom);
            document.gold = Some(raw.check(&document.text, &units, &file.path, &reading.notices)?);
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
    let (mut sources, mut current) = (sources.into_iter(), None::<(String, Stream)>);
    std::iter::from_fn(move || {
        if let Some((path, stream)) = &mut current
            && let Some(record) = stream.records.next()
        {
            return Some(record.and_then(|(line, scored)| {
                collection.add(scored).map_err(|cause| Place { file: path, line }.error(cause))
            }));
        }
        let source = sources.next()?;
        let path = source.path().to_owned();
        Some(source.open(reading).map(|stream| {
            collection.begin(&stream.sets);
            current = Some((path, stream));
        }))
    })
}

/// Everything in `files`, as one set of scores.
pub fn read_all(files: Vec<File>, folder: Option<&str>, reading: &ReadOptions) -> Result<Scores, ReadError> {
    let mut collection = Collection::default();
    gather(plan(files, folder, reading)?, reading, &mut collection).collect::<Result<(), _>>()?;
    Ok(collection.finish())
}
