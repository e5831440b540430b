//! The project file: documents with their text, what became of each file that they came from, and the review's log.
//!
//! It is JSON Lines. The header counts the events and the documents that follow it, so a cut-off file is known.
//! Lines of vectors and of [`originals`] may come last.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{events, originals, vector_lines};
use crate::input::account::{Entry, Outcome};
use crate::input::error::ReadError;
use crate::input::file::{File, Text};
use crate::input::lines::{FilledLines, Line};
use crate::input::namesakes::FilePaths;
use crate::records::json::parse;
use crate::{Record, Stream};
use hare_core::corpus::Document;
use hare_core::scores::ScoredDocument;
use hare_core::scores::stored::{Stamp, StoredDocument, document_line};
use hare_review::event::Event;
use hare_review::project::OpenedFile;

const FORMAT: &str = "hare-project";
const VERSION: u32 = 2;
pub const SUFFIX: &str = ".hare";
const CUT_OFF: &str = "the project is cut off; copy or save it again";

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u32,
    events: usize,
    documents: usize,
    files: Vec<OpenedFile>,
}

/// All of a project but its documents.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Review {
    pub files: Vec<OpenedFile>,
    pub events: Vec<Event>,
}

pub fn is_recognised(head: &str) -> bool {
    head.starts_with('{') && head.split('"').take(8).any(|part| part == FORMAT)
}

pub fn is_project(file: &File) -> bool {
    file.has_suffix(&[SUFFIX])
        || (file.has_suffix(&[".json", ".jsonl"]) && file.read().is_ok_and(|text| is_recognised(&text.head)))
}

/// The account of what was opened, in which each project gives way to the files that it was made from.
pub fn all_files(account: Vec<Entry>, projects: Vec<(String, Vec<OpenedFile>)>) -> Vec<OpenedFile> {
    let (paths, stored): (Vec<String>, Vec<Vec<OpenedFile>>) = projects.into_iter().unzip();
    let opened = account.into_iter().filter(|entry| !paths.contains(&entry.path)).map(|entry| {
        let has_remark = !matches!(entry.outcome, Outcome::Annotations | Outcome::Unpacked);
        OpenedFile {
            is_read: entry.is_read(),
            documents: entry.documents(),
            note: if has_remark { entry.note() } else { String::new() },
            path: entry.path,
            pages_to_come: 0,
            checksum: entry.checksum,
        }
    });
    let mut by_path: BTreeMap<String, OpenedFile> = BTreeMap::new();
    // Nothing is being recognised for a project that was saved.
    let stored = stored.into_iter().flatten().map(|file| OpenedFile { pages_to_come: 0, ..file });
    let mut file_paths = FilePaths::default();
    for mut file in stored.chain(opened) {
        file.path = file_paths.give(&file.path, file.checksum);
        // Once a file was read its documents are here, however it fares when it is opened again.
        if file.is_read || by_path.get(&file.path).is_none_or(|earlier| !earlier.is_read) {
            by_path.insert(file.path.clone(), file);
        }
    }
    by_path.into_values().collect()
}

/// What comes before the `documents`, each of which is a [`line`].
pub fn start(Review { files, events }: Review, documents: usize) -> String {
    let header = Header { format: FORMAT.to_owned(), version: VERSION, events: events.len(), documents, files };
    let header = serde_json::to_string(&header).expect("the header has string keys only");
    [header].into_iter().chain(events::lines(&events)).map(|line| line + "\n").collect()
}

pub fn line(document: Document) -> String {
    document_line(&ScoredDocument::from(document), &[], true)
}

struct Lines {
    file: File,
    lines: FilledLines,
    /// How many more there must be.
    left: usize,
}

impl Lines {
    fn after_header(text: Text) -> Result<(Header, Self), ReadError> {
        let file = text.file.clone();
        if !is_recognised(&text.head) {
            return Err(file.whole().error("this is not a HARE project"));
        }
        let mut lines = Self { file, lines: FilledLines::of(text), left: 1 };
        let first = lines.next()?;
        let stamp: Stamp = lines.parsed(&first)?;
        stamp.check(FORMAT, VERSION).map_err(|cause| lines.file.line(1).error(cause))?;
        let header: Header = lines.parsed(&first)?;
        lines.left = header.events.saturating_add(header.documents);
        Ok((header, lines))
    }

    fn next(&mut self) -> Result<Line, ReadError> {
        self.left = self.left.saturating_sub(1);
        self.lines.next().unwrap_or_else(|| Err(self.file.whole().error(CUT_OFF)))
    }

    fn parsed<'a, T: Deserialize<'a>>(&self, line: &'a Line) -> Result<T, ReadError> {
        parse(&line.content, &self.file, line.number)
    }

    fn document(&mut self) -> Result<Record, ReadError> {
        let line = self.next()?;
        let place = self.file.line(line.number);
        let scored = self.parsed::<StoredDocument>(&line)?.check(&[]).map_err(|cause| place.error(cause))?;
        let is_extra = |line: Line| vector_lines::is_recognised(&line.content) || originals::is_piece(&line.content);
        if self.left == 0 && !self.lines.all(|line| line.is_ok_and(is_extra)) {
            return Err(place.error("there is more after the project's last document"));
        }
        Ok(Record { line: Some(line.number), scored })
    }
}

pub fn read(text: Text) -> Result<Stream, ReadError> {
    let (header, mut lines) = Lines::after_header(text)?;
    for _ in 0..header.events {
        lines.next()?;
    }
    let mut has_failed = false;
    let records = (0..header.documents).map_while(move |_| {
        let record = (!has_failed).then(|| lines.document())?;
        has_failed = record.is_err();
        Some(record.map(|mut record| {
            if header.version == 1 {
                record.scored.document.set_read_by_earlier_release();
            }
            record
        }))
    });
    Ok(Stream::unscored(records))
}

/// The files that it was made from, and its events as they are written. Its documents are not read.
pub fn read_start(file: &File) -> Result<(Vec<OpenedFile>, Vec<String>), ReadError> {
    let (header, mut lines) = Lines::after_header(file.read()?)?;
    let events = (0..header.events).map(|_| Ok(lines.next()?.content)).collect::<Result<_, ReadError>>()?;
    Ok((header.files, events))
}

/// As far as it can be read.
pub fn each_line(file: &File) -> impl Iterator<Item = String> {
    file.read().into_iter().flat_map(FilledLines::of).map_while(|line| Some(line.ok()?.content))
}

/// It refuses a project that is cut off, though the cut is in its documents.
pub fn read_review(file: &File) -> Result<Review, ReadError> {
    let (header, mut lines) = Lines::after_header(file.read()?)?;
    let mut events = Vec::new();
    for _ in 0..header.events {
        let line = lines.next()?;
        events.push(lines.parsed(&line)?);
    }
    while lines.left > 1 {
        lines.next()?;
    }
    if lines.left == 1 {
        lines.document()?;
    }
    Ok(Review { files: header.files, events })
}

#[cfg(test)]
mod tests {
    use hare_review::log::Log;
    use hare_review::topic::Topic;

    use super::*;
    use crate::ReadOptions;
    use crate::input::source::read_all;

    const VERSION_1: &str = include_str!("../../../../tests/fixtures/v2/project.hare");

    fn open(content: &str) -> Result<(Vec<Document>, Review), ReadError> {
        let file = File::in_memory("p.hare", content.as_bytes());
        let documents = read_all(vec![file.clone()], None, &ReadOptions::default());
        let review = read_review(&file);
        assert_eq!(documents.is_ok(), review.is_ok());
        Ok((documents?.documents.into_iter().map(|scored| scored.document).collect(), review?))
    }

    #[test]
    fn version_1_opens_whole() {
        let (documents, review) = open(VERSION_1).unwrap();
        let log: Log = review.events.iter().cloned().collect();
        let topic = Topic::named(&log, "Falls").unwrap();
        assert_eq!(log.reviewers(topic.id), ["Reviewer A", "Reviewer B"]);
        assert_eq!(topic.codes, ["present", "negated"]);
        let written = start(review, documents.len()) + &documents.into_iter().map(line).collect::<String>();
        assert_eq!(written, VERSION_1.replacen("\"version\":1", "\"version\":2", 1));
    }

    /// Each file is its path, its checksum and how many documents it gave.
    fn account_of(files: &[(&str, u64, Option<usize>)]) -> Vec<Entry> {
        let entry = |&(path, checksum, documents): &(&str, u64, Option<usize>)| Entry {
            path: path.to_owned(),
            outcome: documents.map_or(Outcome::Unread, |documents| Outcome::Read { documents }),
            checksum: Some(hare_core::ids::Id(checksum)),
            ..Entry::default()
        };
        files.iter().map(entry).collect()
    }

    #[test]
    fn a_file_with_a_stored_files_path_is_listed_beside_it_unless_it_is_that() {
        let stored = [("a.ris", 1, Some(5)), ("b.pdf", 2, Some(1)), ("c.pdf", 3, None), ("d.csv", 7, None)];
        let added = [
            ("a.ris", 1, Some(5)),
            ("a.ris", 4, Some(7)),
            ("b.pdf", 5, None),
            ("c.pdf", 6, Some(1)),
            ("d.csv", 7, Some(9)),
        ];
        let all = all_files(account_of(&added), vec![("p.hare".to_owned(), all_files(account_of(&stored), vec![]))]);
        let rows: Vec<_> = all.iter().map(|file| (file.path.as_str(), file.documents)).collect();
        let expected = [
            ("a.ris", Some(5)),
            ("a.ris #2", Some(7)),
            ("b.pdf", Some(1)),
            ("b.pdf #2", None),
            ("c.pdf", None),
            ("c.pdf #2", Some(1)),
            ("d.csv", Some(9)),
        ];
        assert_eq!(rows, expected);
        assert_eq!(
            all_files(vec![], vec![("p.hare".to_owned(), all.clone()), ("q.hare".to_owned(), all.clone())]),
            all
        );
    }

    #[test]
    fn vectors_may_follow_the_documents_and_nothing_else_may() {
        let mut vectors = hare_review::meaning::TextVectors::new("model", 2);
        vectors.insert("She fell.", &[0.6, 0.8]);
        let line = vector_lines::write(&vectors);
        assert_eq!(vector_lines::read(line.trim_end()), Some(vectors));
        for end in 0..=line.len() {
            assert_eq!(open(&format!("{VERSION_1}{line}{}", &line[..end])).unwrap(), open(VERSION_1).unwrap());
        }
        assert!(open(&format!("{VERSION_1}{line}{VERSION_1}")).unwrap_err().to_string().contains("more after"));
    }

    #[test]
    fn a_project_that_is_cut_anywhere_or_newer_is_refused() {
        let whole = VERSION_1.trim_end();
        for (end, _) in whole.char_indices().skip(30).step_by(7) {
            assert!(open(&whole[..end]).unwrap_err().to_string().contains("cut off"), "at {end}");
        }
        assert!(
            open(&whole.replacen("\"version\":1", "\"version\":3", 1)).unwrap_err().to_string().contains("upgrade")
        );
    }
}
