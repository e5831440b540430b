//! A scores file in the making, which a killed run leaves behind and the next one takes up.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::output::{destination, has_extension, receipt, resolved, write_file};
use super::progress;
use hare_core::corpus::Document;
use hare_core::scores::ScoredDocument;
use hare_core::scores::set::SetInfo;
use hare_core::scores::shards::Shards;
use hare_core::scores::stored::{CLOSING_LINE, HEADER_START, StoredDocument, document_line, header_line_of_shards};

pub struct Journal<'a> {
    output: PathBuf,
    path: PathBuf,
    file: File,
    sets: &'a [SetInfo],
    header: String,
    documents: usize,
    /// Whether to leave the file behind if this run fails.
    worth_keeping: bool,
}

pub fn path_for(output: &Path) -> io::Result<PathBuf> {
    Ok(resolved(output)?.with_added_extension("partial"))
}

/// Whether a file starts as a journal does, though it may be cut off at any byte.
pub fn looks_own(path: &Path) -> bool {
    let mut start = Vec::new();
    let read = File::open(path).and_then(|file| file.take(HEADER_START.len() as u64).read_to_end(&mut start));
    read.is_ok() && HEADER_START.as_bytes().starts_with(&start)
}

impl<'a> Journal<'a> {
    pub fn open(output: &Path, sets: &'a [SetInfo], shards: Option<&Shards>) -> Result<Self> {
        let output = destination(output)?.path;
        let path = path_for(&output)?;
        let file = File::options().read(true).write(true).create(true).truncate(false).open(&path);
        let file = file.with_context(|| format!("cannot write {}", output.display()))?;
        // Some network file systems have no locks, which is no reason to stop.
        if let Err(fs::TryLockError::WouldBlock) = file.try_lock() {
            bail!("another run is writing {}", output.display());
        }
        if let Ok(earlier) = output.metadata() {
            file.set_permissions(earlier.permissions())?;
        }
        let header = header_line_of_shards(sets, shards);
        Ok(Self { worth_keeping: file.metadata()?.len() > 0, output, path, file, sets, header, documents: 0 })
    }

    /// Passes over the documents that an earlier run of the same model finished, as long as they are
    /// the same ones, and returns the first that it did not.
    pub fn skip_finished(
        &mut self,
        documents: &mut impl Iterator<Item = Result<Document>>,
    ) -> Result<Option<Document>> {
        let mut reader = BufReader::new(&self.file);
        let mut line = Vec::new();
        reader.read_until(b'\n', &mut line)?;
        let is_same_model = line == self.header.as_bytes();
        let mut kept_bytes = self.header.len() as u64;
        let unfinished = loop {
            let Some(document) = documents.next().transpose()? else { break None };
            line.clear();
            reader.read_until(b'\n', &mut line)?;
            if !is_same_model || !self.is_line_of(&line, &document) {
                break Some(document);
            }
            kept_bytes += line.len() as u64;
            self.documents += 1;
        };
        self.worth_keeping = self.documents > 0;
        if self.worth_keeping {
            progress::say(format_args!("Resuming after {} finished documents.", self.documents));
        }
        self.restart(kept_bytes).with_context(|| self.failure())?;
        Ok(unfinished)
    }

    /// Whether `line` is whole, and holds `document`.
    fn is_line_of(&self, line: &[u8], document: &Document) -> bool {
        let json = line.strip_prefix(b",").unwrap_or(line);
        let Ok(stored) = serde_json::from_slice::<StoredDocument>(json) else { return false };
        let expected = Document { given_tokens: None, ..document.clone() };
        line.ends_with(b"\n") && stored.check(self.sets).is_ok_and(|scored| scored.document == expected)
    }

    /// Cuts the file after what is kept, of which the header is the start.
    fn restart(&mut self, kept_bytes: u64) -> io::Result<()> {
        self.file.rewind()?;
        self.file.set_len(if self.documents > 0 { kept_bytes } else { 0 })?;
        self.file.write_all(self.header.as_bytes())?;
        self.file.seek(SeekFrom::End(0))?;
        Ok(())
    }

    fn failure(&self) -> String {
        format!("cannot write {}", self.output.display())
    }

    /// Appends each group as it is scored, then puts the file in its place.
    pub fn finish(mut self, groups: impl Iterator<Item = Result<Vec<ScoredDocument>>>) -> Result<()> {
        for group in groups {
            let mut lines = String::new();
            for scored in group? {
                lines += &document_line(&scored, self.sets, self.documents == 0);
                self.documents += 1;
            }
            self.file.write_all(lines.as_bytes()).with_context(|| self.failure())?;
            self.worth_keeping = true;
        }
        writeln!(self.file, "{CLOSING_LINE}").and_then(|()| self.file.sync_all()).with_context(|| self.failure())?;
        if has_extension(&self.output, "gz") {
            self.file.rewind()?;
            write_file(&self.output, |out| Ok(io::copy(&mut &self.file, out).map(drop)?))?;
        } else {
            fs::rename(&self.path, &self.output).with_context(|| self.failure())?;
            receipt::issue(&self.output);
        }
        self.worth_keeping = false;
        Ok(())
    }
}

impl Drop for Journal<'_> {
    fn drop(&mut self) {
        if self.worth_keeping {
            progress::say(format_args!(
                "Finished documents are kept in {}, and the same command resumes.",
                self.path.display()
            ));
        } else {
            let _ = fs::remove_file(&self.path);
        }
    }
}
