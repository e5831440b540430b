//! What became of each file that was opened.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::format::Format;
use crate::input::error::ReadError;
use crate::input::file::File;
use crate::input::remedy::Remedy;
use hare_core::ids::Id;
use hare_core::report::table::Table;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Outcome {
    /// Reading stopped before its turn, or had no use for it.
    #[default]
    Unread,
    Read {
        documents: usize,
    },
    /// It holds the gold of a text, and was read with that.
    Annotations,
    /// It only holds other files, which have their own entries.
    Unpacked,
    Skipped {
        reason: String,
        remedy: Option<Remedy>,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    pub path: String,
    pub outcome: Outcome,
    /// What may be missing from a file that was read.
    pub remarks: Vec<String>,
    pub checksum: Option<Id>,
}

impl Entry {
    pub fn is_read(&self) -> bool {
        !matches!(self.outcome, Outcome::Unread | Outcome::Skipped { .. })
    }

    /// Whether something that the file shows may be missing from its documents.
    pub fn is_read_in_part(&self) -> bool {
        self.is_read() && !self.remarks.is_empty()
    }

    pub fn outcome_word(&self) -> &'static str {
        if self.is_read() { "read" } else { "skipped" }
    }

    pub fn documents(&self) -> Option<usize> {
        match self.outcome {
            Outcome::Read { documents } => Some(documents),
            _ => None,
        }
    }

    pub fn remedy(&self) -> Option<&Remedy> {
        match &self.outcome {
            Outcome::Skipped { remedy, .. } => remedy.as_ref(),
            _ => None,
        }
    }

    /// Why it was skipped, or what there is to know about how it was read.
    pub fn note(&self) -> String {
        match &self.outcome {
            Outcome::Unread => "it was not reached, or not needed".to_owned(),
            Outcome::Read { .. } => self.remarks.join("; "),
            Outcome::Annotations => "the annotations of a text".to_owned(),
            Outcome::Unpacked => {
                [&["its files are listed one by one".to_owned()], &self.remarks[..]].concat().join("; ")
            }
            Outcome::Skipped { reason, .. } => reason.clone(),
        }
    }
}

/// Clones share one list, so a lazy reader can keep reporting. A file that is read again keeps one entry.
#[derive(Clone, Debug, Default)]
pub struct Account {
    entries: Arc<Mutex<BTreeMap<String, Entry>>>,
    formats: Arc<Mutex<Vec<Format>>>,
}

impl Account {
    fn list(&self) -> MutexGuard<'_, BTreeMap<String, Entry>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn note_format(&self, format: Format) {
        let mut formats = self.formats.lock().unwrap_or_else(PoisonError::into_inner);
        if !formats.contains(&format) {
            formats.push(format);
        }
    }

    /// Those that files were read as.
    pub fn formats(&self) -> Vec<Format> {
        self.formats.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn change(&self, path: &str, change: impl FnOnce(&mut Entry)) {
        let mut list = self.list();
        change(list.entry(path.to_owned()).or_insert_with(|| Entry { path: path.to_owned(), ..Entry::default() }));
    }

    pub fn record(&self, path: &str, outcome: Outcome) {
        self.change(path, |entry| entry.outcome = outcome);
    }

    /// The reason names the error's place only where that says more than `path`.
    pub fn record_failure(&self, path: &str, error: &ReadError) {
        let reason = match error.line() {
            _ if error.file() != path => error.to_string(),
            Some(line) => format!("line {line}: {}", error.cause()),
            None => error.cause().to_owned(),
        };
        self.record(path, Outcome::Skipped { reason, remedy: error.remedy().cloned() });
    }

    pub fn remark(&self, file: &File, remark: String) {
        self.change(&file.path, |entry| {
            if !entry.remarks.contains(&remark) {
                entry.remarks.push(remark);
            }
        });
    }

    /// Whether no file has been read, and none is yet to be.
    pub fn has_only_skipped(&self) -> bool {
        self.list().values().rev().all(|entry| matches!(entry.outcome, Outcome::Skipped { .. } | Outcome::Unpacked))
    }

    /// In order of their paths.
    pub fn entries(&self) -> Vec<Entry> {
        self.list().values().cloned().collect()
    }

    pub fn table(&self) -> Table {
        table(self.entries())
    }
}

pub fn table(entries: Vec<Entry>) -> Table {
    let row = |entry: Entry| {
        vec![entry.path.as_str().into(), entry.outcome_word().into(), entry.documents().into(), entry.note().into()]
    };
    Table::new(["file", "outcome", "documents", "note"]).with_rows(entries.into_iter().map(row))
}
