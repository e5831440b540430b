//! What the readers of single records are told, and what they give.

use std::fmt::Display;

use crate::ReadOptions;
use crate::input::error::{Place, ReadError};
use crate::input::file::File;
use crate::input::locate::{Convention, Target};
use crate::input::spans::RawGold;
use hare_core::analysis::predicted::Predicted;
use hare_core::corpus::Document;

/// Where a record stands in its file.
#[derive(Clone, Copy)]
pub struct Origin<'a> {
    pub file: &'a File,
    pub line: usize,
    /// Among the file's records, from 1.
    pub position: usize,
}

impl Origin<'_> {
    pub fn place(&self) -> Place<'_> {
        self.file.line(self.line)
    }

    pub fn error(&self, cause: impl Display) -> ReadError {
        // A whole array can be one line.
        if self.position > self.line {
            self.place().error(format!("record {}: {cause}", self.position))
        } else {
            self.place().error(cause)
        }
    }

    pub fn fallback_id(&self) -> String {
        format!("{}-{}", self.file.title(), self.position)
    }
}

/// What one outside model made of a document.
pub struct Prediction {
    pub model: String,
    pub spans: Vec<Predicted>,
    /// By span: whether it is a further piece of the entity before it. Empty where none is.
    pub continuations: Vec<bool>,
}

/// Gold whose offsets are not yet checked, since the file's other records may show how they count.
pub struct Pending {
    pub raw: RawGold,
    pub convention: Convention,
}

pub struct Entry {
    pub line: usize,
    pub document: Document,
    pub pending: Option<Pending>,
    pub predictions: Vec<Prediction>,
    /// What Prodigy's passes over one text have in common.
    pub input: Option<String>,
}

impl Entry {
    pub fn new(document: Document, origin: Origin) -> Self {
        Self { line: origin.line, document, pending: None, predictions: Vec::new(), input: None }
    }

    /// With its pending gold checked, and made the document's.
    pub fn checked(mut self, file: &File, reading: &ReadOptions) -> Result<Self, ReadError> {
        if let Some(Pending { raw, convention }) = self.pending.take() {
            let target = Target::new(&self.document.text, convention, &file.path);
            self.document.gold = raw.into_gold(target, reading)?;
        }
        Ok(self)
    }
}
