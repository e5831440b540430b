//! Reads the files within a file: a message's attachments, a mailbox's messages, a portfolio's documents.

use crate::input::dispatch::{Opened, checked, open_file, read_whole, skip_failed};
use crate::input::error::ReadError;
use crate::input::file::File;
use crate::stored::project;
use crate::{ReadOptions, Record};

/// Each file is followed by those within it. One that cannot be read is skipped, and the account says why.
pub struct Embedded {
    /// The next is last.
    waiting: Vec<File>,
    ready: std::vec::IntoIter<Record>,
    reading: ReadOptions,
    first_error: Option<ReadError>,
}

pub fn read(container: &File, files: Vec<File>, reading: &ReadOptions) -> Embedded {
    // What was said of the container's format does not hold for what is in it.
    let reading = ReadOptions { format: None, ..reading.clone() };
    let mut embedded = Embedded { waiting: Vec::new(), ready: Vec::new().into_iter(), reading, first_error: None };
    embedded.add(container, files);
    embedded
}

/// For a container with no text of its own, which has not been read unless something in it was.
pub fn read_alone(
    container: &File,
    files: Vec<File>,
    reading: &ReadOptions,
) -> impl Iterator<Item = Result<Record, ReadError>> + use<> {
    let mut rest = read(container, files, reading);
    let first = rest.next().ok_or_else(|| {
        let cause = rest.first_error.take().map(|error| format!("; {error}")).unwrap_or_default();
        let error = container.whole().error(format!("no file in it could be read{cause}"));
        reading.account.record_failure(&container.path, &error);
        error
    });
    std::iter::once(first).chain(rest.map(Ok))
}

impl Embedded {
    fn add(&mut self, container: &File, files: Vec<File>) {
        let folder = format!("{}/", container.name);
        for mut file in files.into_iter().rev() {
            file.name.insert_str(0, &folder);
            self.waiting.push(file);
        }
    }

    fn records_of(&mut self, file: &File) -> Result<Vec<Record>, ReadError> {
        if project::is_project(file) {
            return Err(file.whole().error("this is a project; save it, and open it by itself"));
        }
        let Opened { stream, embedded } = open_file(file, &self.reading)?;
        self.add(file, embedded);
        let Some(stream) = stream else { return Ok(Vec::new()) };
        let mut records = read_whole(file, checked(&file.path, stream, &self.reading), &self.reading)?;
        for record in &mut records {
            record.line = None;
            let document = &mut record.scored.document;
            file.sign(document, self.reading.listed_folder.as_deref());
            // Two attachments may well have one title, or both count their rows from 1.
            if document.id == file.title() {
                document.id.clone_from(&file.name);
            } else if document.id != file.name {
                let own = document.id.strip_prefix(file.title()).and_then(|rest| rest.strip_prefix('-'));
                document.id = format!("{}/{}", file.name, own.unwrap_or(&document.id));
            }
        }
        Ok(records)
    }
}

impl Iterator for Embedded {
    type Item = Record;

    fn next(&mut self) -> Option<Record> {
        while self.ready.as_slice().is_empty() {
            let file = self.waiting.pop()?;
            match self.records_of(&file) {
                Ok(records) => self.ready = records.into_iter(),
                Err(error) => {
                    skip_failed(&file.path, &error, &self.reading);
                    self.first_error.get_or_insert(error);
                }
            }
        }
        self.ready.next()
    }
}
