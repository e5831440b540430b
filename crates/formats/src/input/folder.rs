//! Reads the files of a folder in turn, as one stream of documents.

use std::collections::{HashSet, VecDeque};

use crate::input::account::Outcome;
use crate::input::detect;
use crate::input::dispatch::{Opened, checked, open_file, open_text, read_whole, skip_failed};
use crate::input::embedded;
use crate::input::error::{Place, ReadError};
use crate::input::file::File;
use crate::input::remedy::Remedy;
use crate::standoff::pairs::Annotations;
use crate::stored::project::is_project;
use crate::{Format, ReadOptions, Record, Stream};
use hare_core::corpus::Document;

/// A text file, with its standoff annotations if it has any.
pub struct TextFile {
    pub id: String,
    pub text: File,
    pub annotations: Option<Annotations>,
}

pub enum Member {
    Text(Box<TextFile>),
    Other(Box<File>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Policy {
    /// A file that cannot be read is an error.
    Strict,
    /// It is skipped.
    Lenient,
    /// It is skipped, and since files of many kinds are mixed, each document keeps its file's name.
    Pile,
}

impl Policy {
    pub fn for_corpus(is_lenient: bool) -> Self {
        if is_lenient { Self::Lenient } else { Self::Strict }
    }
}

pub struct Folder {
    pub path: String,
    members: Vec<Member>,
    policy: Policy,
}

impl Member {
    pub fn file(&self) -> &File {
        match self {
            Self::Text(text) => &text.text,
            Self::Other(file) => file,
        }
    }

    fn read(self, policy: Policy, reading: &ReadOptions) -> Result<Vec<Record>, ReadError> {
        let file = self.file().clone();
        let Opened { stream, embedded } = match self {
            Self::Text(text) => text.open(reading)?.into(),
            Self::Other(file) => open_file(&file, reading)?,
        };
        let mut records: Vec<Record> = match stream {
            None => embedded::read_alone(&file, embedded, reading).collect::<Result<_, _>>()?,
            Some(stream) => {
                let stream = if policy == Policy::Strict { stream } else { checked(&file.path, stream, reading) };
                let own = read_whole(&file, stream, reading)?;
                own.into_iter().chain(embedded::read(&file, embedded, reading)).collect()
            }
        };
        for document in records.iter_mut().map(|record| &mut record.scored.document) {
            if policy == Policy::Pile || (reading.names_files && document.gold.is_none() && !is_project(&file)) {
                file.sign(document, reading.listed_folder.as_deref());
            }
        }
        Ok(records)
    }
}

impl TextFile {
    fn open(self, reading: &ReadOptions) -> Result<Stream, ReadError> {
        let annotations_path = self.annotations.as_ref().map(|annotations| annotations.file.path.clone());
        let opened = self.read(reading);
        match (&opened, annotations_path) {
            (Ok(_), Some(path)) => reading.account.record(&path, Outcome::Annotations),
            (Err(error), Some(path)) => reading.account.record_failure(&path, error),
            (_, None) => {}
        }
        opened
    }

    fn read(self, reading: &ReadOptions) -> Result<Stream, ReadError> {
        let text = self.text.read_in(reading.encoding.as_deref())?;
        if self.annotations.is_none() && reading.format.is_none() && detect::references(&text.head).is_some() {
            return open_text(text, reading);
        }
        reading.account.note_format(Format::Text);
        let had_bom = text.had_bom;
        let mut document = Document::new(self.id, text.into_string()?);
        if let Some(annotations) = self.annotations {
            document.gold = annotations.gold(&document.text, had_bom, reading)?;
        }
        Ok(Stream::of_list(vec![Record::whole(document)]))
    }
}

impl Folder {
    pub fn new(path: String, members: Vec<Member>, policy: Policy) -> Self {
        Self { path, members, policy }
    }

    pub fn open(self, reading: &ReadOptions) -> Stream {
        let Self { path, members, policy } = self;
        let own = reading.clone();
        if policy == Policy::Strict {
            let records = members.into_iter().flat_map(move |member| match member.read(policy, &own) {
                Ok(records) => records.into_iter().map(Ok).collect(),
                Err(error) => vec![Err(error)],
            });
            return checked(&path, Stream::unscored(records), reading);
        }
        let text_id = |member: &Member| match member {
            Member::Text(text) => Some(text.id.clone()),
            Member::Other(_) => None,
        };
        Stream::unscored(Lenient {
            ids: members.iter().filter_map(text_id).collect(),
            members: members.into_iter(),
            path,
            policy,
            reading: own,
            ready: VecDeque::new(),
            has_documents: false,
            first_error: None,
        })
    }
}

struct Lenient {
    path: String,
    members: std::vec::IntoIter<Member>,
    policy: Policy,
    reading: ReadOptions,
    /// Those given so far, and those of all text files, which never give way.
    ids: HashSet<String>,
    ready: VecDeque<Record>,
    has_documents: bool,
    first_error: Option<ReadError>,
}

impl Lenient {
    fn read(&mut self, member: Member) {
        let file = member.file().clone();
        if let Member::Text(text) = &member {
            self.ids.remove(&text.id);
        }
        match member.read(self.policy, &self.reading) {
            Ok(records) => {
                for mut record in records {
                    self.admit(&mut record.scored.document, &file);
                    self.ready.push_back(record);
                }
            }
            Err(error) => {
                skip_failed(&file.path, &error, &self.reading);
                self.first_error.get_or_insert(error);
            }
        }
    }

    /// Two tables may well both count their rows from 1.
    fn admit(&mut self, document: &mut Document, file: &File) {
        self.has_documents = true;
        if self.ids.contains(&document.id) {
            let what = "documents with another file's id, now preceded by their own file's name";
            self.reading.notices.add(what, &file.path);
        }
        while !self.ids.insert(document.id.clone()) {
            document.id = format!("{}/{}", file.listed_name(), document.id);
        }
    }

    /// Where nothing at all could be read, the first cause is an error after all.
    fn failure(&mut self) -> Option<ReadError> {
        let first = self.first_error.take()?;
        if self.has_documents {
            return None;
        }
        let error = Place { file: &self.path, line: None }.error(format!("no file could be read; {first}"));
        Some(error.with(first.remedy().cloned().unwrap_or(Remedy::SeeAccount)))
    }
}

impl Iterator for Lenient {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() {
            let Some(member) = self.members.next() else { return self.failure().map(Err) };
            self.read(member);
        }
        self.ready.pop_front().map(Ok)
    }
}
