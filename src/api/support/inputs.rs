//! Opens the paths that a command is given.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use super::output::is_standard_stream;
use super::progress;
pub use super::reading::ReadArgs;
use hare_core::corpus::Document;
use hare_core::scores::Scores;
use hare_core::scores::collection::Collection;
use hare_core::scores::shards::ShardTally;
use hare_formats::ReadOptions;
use hare_formats::input::error::ReadError;
use hare_formats::input::file::File;
use hare_formats::input::join::{self, Located};
use hare_formats::input::source::{self, Source};
use hare_formats::standoff::pairs;

pub fn file(path: &Path, name: String) -> File {
    let own = path.to_owned();
    let mut file = File::new(path.display().to_string(), name, move || Ok(Box::new(fs::File::open(&own)?)));
    file.is_stream = !path.is_file();
    file
}

pub fn named_file(path: &Path) -> File {
    file(path, path.file_name().unwrap_or_default().to_string_lossy().into_owned())
}

/// The same, if it is there. A reader's error would not say to a program that the file is missing.
pub fn existing_file(path: &Path) -> Result<File> {
    path.metadata().with_context(|| format!("cannot open {}", path.display()))?;
    Ok(named_file(path))
}

/// Every file under a folder, named by its path within it.
pub fn files_under(folder: &Path) -> Result<Vec<File>> {
    let visible =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(visible) {
        let entry = entry?;
        if entry.file_type().is_file() {
            let parts: Vec<_> = entry.path().strip_prefix(folder)?.iter().map(|part| part.to_string_lossy()).collect();
            files.push(file(entry.path(), parts.join("/")));
        }
    }
    Ok(files)
}

/// A file, with its text if it holds standoff annotations, or its annotations if it is such a text.
pub fn with_companions(path: &Path) -> Vec<File> {
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let is_present = |other: &String| path.with_file_name(other).is_file();
    let text = pairs::texts_of(&name).into_iter().find(is_present);
    let annotations = pairs::annotations_of(&name).into_iter().filter(is_present);
    let companions = text.into_iter().chain(annotations).map(|other| file(&path.with_file_name(&other), other));
    companions.chain([file(path, name)]).collect()
}

/// Whether a folder is the `csv` half of the original HARE's layout.
fn holds_annotations_alone(folder: &Path, files: &[File]) -> bool {
    let mut texts = files.iter().flat_map(|file| pairs::texts_of(&format!("csv/{}", file.name)));
    folder.ends_with("csv") && texts.any(|text| text.starts_with("txt/") && folder.with_file_name(text).is_file())
}

fn standard_input() -> Source {
    let mut file = File::new("standard input".to_owned(), "stdin".to_owned(), || Ok(Box::new(io::stdin())));
    file.is_stream = true;
    Source::File(file)
}

fn folder_sources(path: &Path, reading: &ReadOptions) -> Result<Vec<Source>> {
    let folder = path.display().to_string();
    let files = files_under(path)?;
    ensure!(
        !holds_annotations_alone(path, &files),
        "{folder} holds annotations of the texts in the txt folder beside it; give the folder that holds both"
    );
    Ok(source::plan(files, Some(&folder), reading)?)
}

pub fn sources(paths: &[PathBuf], reading: &ReadOptions) -> Result<Vec<Source>> {
    let mut sources = Vec::new();
    let mut paired = HashSet::new();
    for path in paths {
        if let Some(held) = reading.held.iter().find(|file| Path::new(&file.path) == path) {
            sources.push(Source::File(held.clone()));
        } else if is_standard_stream(path) {
            sources.push(standard_input());
        } else if path.metadata().with_context(|| format!("cannot open {}", path.display()))?.is_dir() {
            sources.extend(folder_sources(path, reading)?);
        } else {
            let mut files = with_companions(path);
            if files.len() == 1 && paths.len() > 1 {
                sources.extend(source::plan_among_others(files.remove(0), reading)?);
                continue;
            } else if files.len() > 1 {
                // `notes/*` names both a text and its annotations.
                if files.iter().any(|file| paired.contains(&file.path)) {
                    continue;
                }
                paired.extend(files.iter().map(|file| file.path.clone()));
            }
            sources.extend(source::plan(files, None, reading)?);
        }
    }
    Ok(sources)
}

type Records<'a> = Box<dyn Iterator<Item = Result<Located, ReadError>> + Send + 'a>;

fn records_of(source: Source, reading: &ReadOptions) -> Records<'static> {
    let path: Arc<str> = source.path().into();
    match source.open(reading) {
        Ok(stream) => Box::new(stream.records.map(move |record| Ok(Located { path: path.clone(), record: record? }))),
        Err(error) => Box::new(std::iter::once(Err(error))),
    }
}

/// Documents as they are read, with no id twice. An error ends only the source that it cannot get past.
pub fn documents(sources: Vec<Source>, reading: &ReadOptions) -> impl Iterator<Item = Result<Document>> + '_ {
    documents_where(sources, reading, |_| true)
}

fn documents_where<'a>(
    sources: Vec<Source>,
    reading: &'a ReadOptions,
    is_wanted: impl Fn(&Document) -> bool + Send + 'a,
) -> impl Iterator<Item = Result<Document>> + 'a {
    let are_several = sources.len() > 1;
    let all = sources.into_iter().flat_map(|source| records_of(source, reading));
    let mut records: Records = Box::new(
        all.filter(move |located| located.as_ref().ok().is_none_or(|own| is_wanted(&own.record.scored.document))),
    );
    if are_several {
        records = Box::new(join::distinct(records, &reading.notices));
    }
    records.map(|located| {
        let located = located?;
        ensure!(!located.record.scored.text_withheld, located.place().error("the file was exported without its text"));
        Ok(located.record.scored.document)
    })
}

pub fn corpus(paths: &[PathBuf], reading: &ReadOptions) -> Result<Vec<Document>> {
    let documents = documents(sources(paths, reading)?, reading).collect::<Result<_>>()?;
    progress::report(&reading.notices);
    Ok(documents)
}

/// The documents that have gold. One that has none in one topic's export may have some in another's.
pub fn labelled(paths: &[PathBuf], reading: &ReadOptions) -> Result<Vec<Document>> {
    let has_gold = |document: &Document| {
        if document.gold.is_none() {
            reading.notices.add("unlabelled documents left out", &document.id);
        }
        document.gold.is_some()
    };
    let labelled: Vec<_> = documents_where(sources(paths, reading)?, reading, has_gold).collect::<Result<_>>()?;
    progress::report(&reading.notices);
    ensure!(!labelled.is_empty(), "{} has no labelled documents", paths[0].display());
    Ok(labelled)
}

/// The scores, and which shards were among them.
pub fn scores(paths: &[PathBuf], reading: &ReadOptions, mut collection: Collection) -> Result<(Scores, ShardTally)> {
    for step in source::gather(sources(paths, reading)?, reading, &mut collection) {
        step?;
    }
    progress::report(&reading.notices);
    let shards = std::mem::take(&mut collection.shards);
    warn_of_missing(&shards);
    Ok((collection.finish(), shards))
}

pub fn warn_of_missing(shards: &ShardTally) {
    shards.incomplete().for_each(progress::warn);
}
