//! Opens the paths that a command is given.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, bail, ensure};
use walkdir::WalkDir;

use super::output::is_standard_stream;
use super::{keyword, progress};
use hare_core::corpus::Document;
use hare_core::scores::Scores;
use hare_core::scores::collection::{Collection, duplicate_id};
use hare_formats::Format;
use hare_formats::ReadOptions;
use hare_formats::input::error::Place;
use hare_formats::input::file::File;
use hare_formats::input::source::{self, Source};

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Reading")]
pub struct ReadArgs {
    /// The format of the input, where it is not recognised
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = keyword::<Format>())]
    from: Option<Format>,
    /// The column or key that holds each document's id
    #[arg(long, value_name = "NAME")]
    id_column: Option<String>,
    /// The column or key that holds each document's text
    #[arg(long, value_name = "NAME")]
    text_column: Option<String>,
    /// The names of numbered ner_tags, in order, such as O,B-PER,I-PER
    #[arg(long, value_name = "TAGS", value_delimiter = ',')]
    tag_names: Vec<String>,
}

pub fn file(path: &Path, name: String) -> File {
    let own = path.to_owned();
    File::new(path.display().to_string(), name, move || Ok(Box::new(fs::File::open(&own)?)))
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
fn with_companions(path: &Path) -> Vec<File> {
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let annotations = name
        .strip_suffix(".txt")
        .map(|stem| [".ann", ".txt.knowtator.xml", ".knowtator.xml"].map(|suffix| format!("{stem}{suffix}")));
    let companions = source::text_of(&name).into_iter().chain(annotations.into_iter().flatten());
    let present = companions
        .filter(|other| path.with_file_name(other).is_file())
        .map(|other| file(&path.with_file_name(&other), other));
    present.chain([file(path, name.clone())]).collect()
}

/// Whether a folder is the `csv` half of the original HARE's layout.
fn holds_annotations_alone(folder: &Path, files: &[File]) -> bool {
    let mut texts = files.iter().filter_map(|file| source::text_of(&format!("csv/{}", file.name)));
    folder.ends_with("csv") && texts.any(|text| text.starts_with("txt/") && folder.with_file_name(text).is_file())
}

impl ReadArgs {
    pub fn reading(&self) -> ReadOptions {
        let Self { from, id_column, text_column, tag_names } = self.clone();
        ReadOptions { format: from, id_column, text_column, tag_names, ..ReadOptions::default() }
    }
}

pub fn sources(paths: &[PathBuf], reading: &ReadOptions) -> Result<Vec<Source>> {
    let (mut sources, mut named) = (Vec::new(), HashSet::new());
    for path in paths {
        if is_standard_stream(path) {
            sources.push(Source::File(File::new("standard input".to_owned(), "stdin".to_owned(), || {
                Ok(Box::new(io::stdin()))
            })));
        } else if path.metadata().with_context(|| format!("cannot open {}", path.display()))?.is_dir() {
            let (folder, files) = (path.display().to_string(), files_under(path)?);
            ensure!(
                !holds_annotations_alone(path, &files),
                "{folder} holds annotations of the texts in the txt folder beside it; give the folder that holds both"
            );
            sources.extend(source::plan(files, Some(&folder), reading)?);
        } else {
            // `notes/*` names both a text and its annotations.
            let files = with_companions(path);
            if files.len() == 1 || files.iter().fold(true, |fresh, file| named.insert(file.path.clone()) & fresh) {
                sources.extend(source::plan(files, None, reading)?);
            }
        }
    }
    Ok(sources)
}

/// Documents as they are read, with no id twice. An error ends only the source that it cannot get past.
pub fn documents(sources: Vec<Source>, reading: &ReadOptions) -> impl Iterator<Item = Result<Document>> + '_ {
    let (mut ids, several) = (HashSet::new(), sources.len() > 1);
    let records = sources.into_iter().flat_map(|source| {
        let path = source.path().to_owned();
        let records =
            source.open(reading).map_or_else(|error| Box::new([Err(error)].into_iter()) as _, |stream| stream.records);
        records.map(move |record| Ok::<_, anyhow::Error>((path.clone(), record?)))
    });
    records.map(move |record| {
        let (path, (line, scored)) = record?;
        let place = Place { file: &path, line };
        ensure!(!scored.text_withheld, place.error("the file was exported without its text"));
        if several && !ids.insert(scored.document.id.clone()) {
            bail!(place.error(duplicate_id(&scored.document.id)));
        }
        Ok(scored.document)
    })
}

pub fn corpus(paths: &[PathBuf], reading: &ReadOptions) -> Result<Vec<Document>> {
    let documents = documents(sources(paths, reading)?, reading).collect::<Result<_>>()?;
    progress::report(&reading.notices);
    Ok(documents)
}

/// The documents that have gold.
pub fn labelled(paths: &[PathBuf], reading: &ReadOptions) -> Result<Vec<Document>> {
    let (labelled, unlabelled): (Vec<_>, Vec<_>) =
        corpus(paths, reading)?.into_iter().partition(|document| document.gold.is_some());
    ensure!(!labelled.is_empty(), "{} has no labelled documents", paths[0].display());
    unlabelled.iter().for_each(|document| reading.notices.add("unlabelled documents left out", &document.id));
    progress::report(&reading.notices);
    Ok(labelled)
}

pub fn scores(paths: &[PathBuf], reading: &ReadOptions, mut collection: Collection) -> Result<Scores> {
    source::gather(sources(paths, reading)?, reading, &mut collection).collect::<Result<(), _>>()?;
    progress::report(&reading.notices);
    Ok(collection.finish())
}
