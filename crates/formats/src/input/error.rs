//! The one kind of error that reading gives: a place and a cause.

use std::fmt;

/// A file, and a line in it where one is known.
#[derive(Clone, Copy, Debug)]
pub struct Place<'a> {
    pub file: &'a str,
    pub line: Option<usize>,
}

impl Place<'_> {
    pub fn error(self, cause: impl fmt::Display) -> ReadError {
        ReadError { place: self.to_string(), cause: cause.to_string() }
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
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {cause}")]
pub struct ReadError {
    place: String,
    cause: String,
}

/// User text for a message: quoted, and short enough to read.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(80) {
        Some((cut, _)) => format!("{:?}…", &text[..cut]),
        None => format!("{text:?}"),
    }
}
