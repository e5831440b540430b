//! Sorts the files that a user opened into sources of documents.
//!
//! A folder is a corpus or a mixed pile. A corpus is its text files, or else its collections, and a fault in it
//! is an error if it has annotations. A pile has PDFs and the like among its files: each file that can be read is, and the rest are skipped.

use crate::input::account::Outcome;
use crate::input::detect;
use crate::input::dispatch::skip_failed;
use crate::input::error::{Place, ReadError};
use crate::input::file::File;
use crate::input::folder::{Folder, Member, Policy, TextFile};
use crate::input::planned::Source;
use crate::input::remedy::Remedy;
use crate::standoff::pairs::{self, Pairs};
use crate::stored::project;
use crate::{Format, ReadOptions};
use hare_core::corpus::sorting::sort_by;
use hare_documents::containers;
use hare_documents::format::Kind;
use hare_documents::registry::Reader;
use hare_documents::unread;

/// A corpus has these beside it without being a pile.
const ABOUT_A_CORPUS: [&str; 6] = ["readme", "license", "licence", "changelog", "contributing", "citation"];

#[derive(Default)]
struct Sorted {
    texts: Vec<TextFile>,
    collections: Vec<File>,
}

/// `folder` is the path of the folder that holds `files`, if they were not named one by one.
pub fn plan(files: Vec<File>, folder: Option<&str>, reading: &ReadOptions) -> Result<Vec<Source>, ReadError> {
    match folder {
        Some(folder) => plan_folder(files, folder, reading),
        None => plan_loose(files, reading),
    }
}

/// For a file that was named beside others, which go on without it unless it could hold annotations.
pub fn plan_among_others(file: File, reading: &ReadOptions) -> Result<Vec<Source>, ReadError> {
    if detect::could_hold_annotations(&file, reading) {
        return plan_loose(vec![file], reading);
    }
    let is_zip = Kind::of(&file, reading.format) == Some(Kind::Zip);
    match plan_loose(vec![file.clone()], reading) {
        // Like a folder, a zip may hold a corpus.
        Ok(sources) if is_zip => Ok(sources),
        Ok(sources) => Ok(sources.into_iter().map(Source::skippable).collect()),
        Err(error) => Ok(vec![Source::File(file.failing_with(error)).skippable()]),
    }
}

pub fn is_hidden(file: &File) -> bool {
    file.name.split('/').any(|part| part.starts_with('.') || part == "__MACOSX")
}

fn base_name(file: &File) -> &str {
    file.name.rsplit('/').next().unwrap_or_default()
}

fn is_of_a_pile(file: &File) -> bool {
    Reader::of_file(file).is_some()
}

/// Where nothing reads them, pictures are no reason to take a corpus for a pile.
fn is_idle_picture(file: &File, reading: &ReadOptions) -> bool {
    reading.engine.is_none() && file.extracted().is_none() && Kind::of_name(&file.name) == Some(Kind::Picture)
}

/// Guidelines and papers lie beside annotated texts too, so it takes more of them than there are annotations.
fn is_pile(files: &[File], reading: &ReadOptions) -> bool {
    let suits = |format| format != Format::Csv && Reader::of_format(format).is_some();
    if !reading.format.is_none_or(suits) {
        return false;
    }
    let is_about = |file: &File| ABOUT_A_CORPUS.iter().any(|name| base_name(file).to_lowercase().starts_with(name));
    let is_document = |file: &&File| is_of_a_pile(file) && !is_about(file) && !is_idle_picture(file, reading);
    let documents = files.iter().filter(is_document).count();
    let annotations = || files.iter().filter(|file| !pairs::texts_of(&file.name).is_empty()).count();
    (documents > 0 && documents > annotations()) || files.iter().all(is_of_a_pile)
}

fn skip(file: &File, reason: &str, reading: &ReadOptions) {
    reading.account.record(&file.path, Outcome::Skipped { reason: reason.to_owned(), remedy: None });
    if !file.has_suffix(&[".conf"]) {
        reading.notices.add_with("files in the folder that were not read", Remedy::SeeAccount, &file.path);
    }
}

fn unpacked(zip: &File, reading: &ReadOptions) -> Result<Vec<File>, ReadError> {
    let files = containers::contents(zip, Kind::Zip, &reading.for_documents())?.embedded;
    reading.account.record(&zip.path, Outcome::Unpacked);
    Ok(files)
}

/// A zip that is opened by itself is a folder, so its documents' ids do not hold its name.
fn plan_loose(files: Vec<File>, reading: &ReadOptions) -> Result<Vec<Source>, ReadError> {
    let is_lenient = reading.skips_bad_files && files.len() > 1;
    let (zips, files): (Vec<File>, Vec<File>) =
        files.into_iter().partition(|file| Kind::of(file, reading.format) == Some(Kind::Zip));
    let is_pile = is_lenient && files.len() > 1 && is_pile(&files, reading);
    let Sorted { texts, collections } = sort(files, false, is_lenient, reading)?;
    // Nor may a project be skipped.
    let holds_scores =
        |file: &File| is_lenient && (project::is_project(file) || Source::File(file.clone()).holds_scores(reading));
    // Gold that is opened with scores is of no use in part.
    let is_lenient = is_lenient && (is_pile || !collections.iter().any(holds_scores));
    let (apart, piled): (Vec<File>, Vec<File>) =
        collections.into_iter().partition(|file| !is_pile || holds_scores(file));
    let mut sources = separate(apart, is_lenient);
    if let Some(first) = piled.first().or(texts.first().map(|text| &text.text)) {
        let policy = if is_pile { Policy::Pile } else { Policy::for_corpus(is_lenient) };
        sources.push(Source::Folder(Folder::new(first.path.clone(), members(texts, piled), policy)));
    }
    for zip in zips {
        match unpacked(&zip, reading).and_then(|files| plan_folder(files, &zip.path, reading)) {
            Ok(planned) => sources.extend(planned),
            Err(error) if is_lenient => skip_failed(&zip.path, &error, reading),
            Err(error) => return Err(error),
        }
    }
    Ok(sources)
}

fn plan_folder(mut files: Vec<File>, folder: &str, reading: &ReadOptions) -> Result<Vec<Source>, ReadError> {
    files.retain(|file| !is_hidden(file));
    let is_pile = is_pile(&files, reading);
    let has_files = !files.is_empty();
    if is_pile {
        files = files.into_iter().flat_map(|file| unzipped(file, reading)).filter(|file| !is_hidden(file)).collect();
    }
    sort_by(&mut files, |a, b| a.name.cmp(&b.name));
    let is_lenient = is_pile || reading.skips_bad_files;
    let Sorted { texts, mut collections } = sort(files, true, is_lenient, reading)?;
    collections.retain(|file| {
        let reason = reason_to_skip(file, is_pile, !texts.is_empty(), reading);
        if let Some(reason) = reason {
            skip(file, reason, reading);
        }
        reason.is_none()
    });
    let is_lenient = is_lenient
        || (texts.iter().all(|text| text.annotations.is_none())
            && !collections.iter().any(|file| detect::could_hold_annotations(file, reading)));
    if texts.is_empty() && collections.is_empty() {
        let error = Place { file: folder, line: None }.error("the folder holds no documents");
        return Err(if has_files { error.with(Remedy::SeeAccount) } else { error });
    } else if texts.is_empty() && !is_pile {
        let is_lenient = is_lenient && collections.len() > 1;
        return Ok(separate(collections, is_lenient));
    }
    let policy = if is_pile { Policy::Pile } else { Policy::for_corpus(is_lenient) };
    Ok(vec![Source::Folder(Folder::new(folder.to_owned(), members(texts, collections), policy))])
}

fn separate(files: Vec<File>, is_lenient: bool) -> Vec<Source> {
    files.into_iter().map(Source::File).map(|source| if is_lenient { source.skippable() } else { source }).collect()
}

fn members(texts: Vec<TextFile>, collections: Vec<File>) -> Vec<Member> {
    let is_mixed = !collections.is_empty();
    let mut members: Vec<Member> = texts.into_iter().map(Box::new).map(Member::Text).collect();
    members.extend(collections.into_iter().map(Box::new).map(Member::Other));
    if is_mixed {
        sort_by(&mut members, |a, b| a.file().name.cmp(&b.file().name));
    }
    members
}

/// A zip among other files stands for a folder of its name.
fn unzipped(file: File, reading: &ReadOptions) -> Vec<File> {
    if Kind::of_name(&file.name) != Some(Kind::Zip) {
        return vec![file];
    }
    let mut files = unpacked(&file, reading).unwrap_or_else(|error| {
        skip_failed(&file.path, &error, reading);
        Vec::new()
    });
    let folder = file.as_folder();
    for inner in &mut files {
        inner.name.insert_str(0, &folder);
    }
    files
}

fn reason_to_skip(file: &File, is_pile: bool, has_texts: bool, reading: &ReadOptions) -> Option<&'static str> {
    let is_known = is_of_a_pile(file) || file.has_suffix(&detect::COLLECTIONS) || file.has_suffix(&[".txt"]);
    if base_name(file).starts_with("~$") && is_of_a_pile(file) {
        Some("Office keeps this file while a document is open")
    } else if file.has_suffix(&[project::SUFFIX]) {
        Some("this is a project; open it by itself")
    } else if !is_known && !detect::is_xml_of_documents(file, reading) {
        Some(unread::advice(file).unwrap_or("this kind of file is not read"))
    } else if !is_pile && is_idle_picture(file, reading) {
        Some("this is a picture; any text in it needs OCR first")
    } else if !is_pile && (has_texts || is_of_a_pile(file)) {
        Some("it lies beside a corpus, and is no part of it; open it by itself")
    } else {
        None
    }
}

/// Where `is_lenient`, annotations that have no text are skipped one by one.
fn paired(mut files: Vec<File>, is_lenient: bool, reading: &ReadOptions) -> Result<(Pairs, Vec<File>), ReadError> {
    if !is_lenient {
        return pairs::find(files, reading);
    }
    loop {
        let error = match pairs::find(files.clone(), reading) {
            Ok(found) => return Ok(found),
            Err(error) => error,
        };
        match files.iter().position(|file| file.path == error.file()) {
            // With a choice to make, skipping one would make it for the user.
            Some(at) if error.remedy().is_none() => skip_failed(&files.remove(at).path, &error, reading),
            _ => return Err(error),
        }
    }
}

fn sort(files: Vec<File>, in_folder: bool, is_lenient: bool, reading: &ReadOptions) -> Result<Sorted, ReadError> {
    for file in &files {
        reading.account.record(&file.path, Outcome::Unread);
    }
    let (mut pairs, others) = paired(files, is_lenient, reading)?;
    let mut sorted = Sorted::default();
    // Text files in a folder are of one kind, so the first speaks for them all.
    let mut texts_are_plain = None;
    for file in others {
        let Some(stem) = file.stem(".txt") else {
            sorted.collections.push(file);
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
