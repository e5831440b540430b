//! The one kind of error that reading gives: a place, a cause, and sometimes a remedy.

use std::{fmt, io};

use serde::{Deserialize, Serialize};

use crate::input::remedy::Remedy;

const LONGEST_QUOTE: usize = 80;

/// A file, and a line in it where one is known.
#[derive(Clone, Copy, Debug)]
pub struct Place<'a> {
    pub file: &'a str,
    pub line: Option<usize>,
}

impl Place<'_> {
    pub fn error(self, cause: impl fmt::Display) -> ReadError {
        ReadError { file: self.file.to_owned(), line: self.line, cause: cause.to_string(), remedy: None }
    }
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}, line {line}", self.file),
            None => f.write_str(self.file),
        }
    }
}

/// Input that could not be read. Its message names the file, the line and the cause.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{}: {cause}", Place { file, line: *line })]
pub struct ReadError {
    file: String,
    line: Option<usize>,
    cause: String,
    remedy: Option<Remedy>,
}

impl ReadError {
    /// The file's path, as the user knows it.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// Counted from 1. `None` where the fault is the whole file's.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// The message without its place.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    // Remedies are for HARE's own front ends, and no part of the stable API.
    #[doc(hidden)]
    pub fn remedy(&self) -> Option<&Remedy> {
        self.remedy.as_ref()
    }

    #[doc(hidden)]
    pub fn with(self, remedy: Remedy) -> Self {
        Self { remedy: Some(remedy), ..self }
    }
}

pub fn io_cause(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => "the file is cut off".to_owned(),
        _ => error.to_string(),
    }
}

/// User text for a message: quoted, and short enough to read.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(LONGEST_QUOTE) {
        Some((cut, _)) => format!("{:?}…", &text[..cut]),
        None => format!("{text:?}"),
    }
}

/// Several names for a message, each quoted.
pub fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const MOST_NAMES: usize = 12;
    let mut names = names.into_iter();
    let mut shown: Vec<String> = names.by_ref().take(MOST_NAMES).map(|name| quoted(name.as_ref())).collect();
    if names.next().is_some() {
        shown.push("…".to_owned());
    }
    shown.join(", ")
}
