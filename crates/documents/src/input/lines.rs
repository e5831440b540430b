//! A text's lines and their numbers.

use std::io::{self, BufRead};

use crate::input::error::{ReadError, io_cause};
use crate::input::file::{MAX_LINE_BYTES, Text};

/// The first lines of a file's head that hold something.
pub fn first_lines(head: &str) -> impl Iterator<Item = &str> + Clone {
    head.split(['\n', '\r']).filter(|line| !line.trim().is_empty()).take(200)
}

pub struct Line {
    /// From 1.
    pub number: usize,
    pub content: String,
}

/// The lines that hold something, whether they end in LF, CRLF or CR.
pub struct FilledLines {
    text: Text,
    number: usize,
    after_cr: bool,
    failed: bool,
}

impl FilledLines {
    pub fn of(text: Text) -> Self {
        Self { text, number: 0, after_cr: false, failed: false }
    }

    /// `None` at the end of the text.
    fn read_line(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        loop {
            let buffer = self.text.bytes.fill_buf()?;
            if buffer.is_empty() {
                return Ok((!line.is_empty()).then_some(line));
            }
            if std::mem::take(&mut self.after_cr) && buffer[0] == b'\n' {
                self.text.bytes.consume(1);
                continue;
            }
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            line.extend_from_slice(&buffer[..end.unwrap_or(buffer.len())]);
            self.after_cr = end.is_some_and(|end| buffer[end] == b'\r');
            let used = end.map_or(buffer.len(), |end| end + 1);
            self.text.bytes.consume(used);
            if line.len() > MAX_LINE_BYTES {
                return Err(io::Error::other("the line is over the limit of 256 MiB"));
            }
            if end.is_some() {
                return Ok(Some(line));
            }
        }
    }
}

impl Iterator for FilledLines {
    type Item = Result<Line, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.failed {
            self.number += 1;
            let bytes = match self.read_line() {
                Ok(bytes) => bytes?,
                Err(error) => {
                    self.failed = true;
                    return Some(Err(self.text.file.line(self.number).error(io_cause(&error))));
                }
            };
            match String::from_utf8(bytes) {
                Ok(content) if content.trim().is_empty() => {}
                Ok(content) => return Some(Ok(Line { number: self.number, content })),
                Err(_) => return Some(Err(self.text.file.not_utf8(self.number))),
            }
        }
        None
    }
}

/// Finds the line of any part of a text that was read whole.
pub struct LineIndex<'a> {
    text: &'a str,
    ends: Vec<usize>,
}

impl<'a> LineIndex<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, ends: memchr::memchr_iter(b'\n', text.as_bytes()).collect() }
    }

    pub fn at(&self, byte: usize) -> usize {
        self.ends.partition_point(|&end| end < byte) + 1
    }

    /// `part` must be a slice of the text.
    pub fn of(&self, part: &str) -> usize {
        self.at(self.start_of(part))
    }

    /// How many bytes precede `part`, a slice of the text, on its line.
    pub fn indent_of(&self, part: &str) -> usize {
        let line_start = self.of(part).checked_sub(2).map_or(0, |above| self.ends[above] + 1);
        self.start_of(part) - line_start
    }

    /// The byte at which `part`, a slice of the text, starts.
    pub fn start_of(&self, part: &str) -> usize {
        part.as_ptr().addr().saturating_sub(self.text.as_ptr().addr())
    }
}
