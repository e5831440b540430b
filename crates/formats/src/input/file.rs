//! A named source of bytes, read as text within stated limits. The caller supplies the I/O.

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::rc::Rc;

use flate2::read::MultiGzDecoder;

use crate::input::error::{Place, ReadError};

const MIB: usize = 1 << 20;
/// For one line, and for one document's text.
pub const MAX_LINE_BYTES: usize = 256 * MIB;
/// For formats that are read whole. Those that stream have no limit.
const MAX_FILE_BYTES: usize = 1024 * MIB;
/// Past its first 64 MiB, a gzipped file may grow at most this many times. Text grows about five.
const MAX_INFLATION: usize = 200;
/// What recognition gets to see.
const HEAD_BYTES: usize = MIB / 4;

type Opener = dyn Fn() -> io::Result<Box<dyn Read>>;

#[derive(Clone)]
pub struct File {
    /// As the user knows it, for messages.
    pub path: String,
    /// Within the folder that was opened, with `/` between parts. Documents are named after it.
    pub name: String,
    open: Rc<Opener>,
}

impl File {
    pub fn new(path: String, name: String, open: impl Fn() -> io::Result<Box<dyn Read>> + 'static) -> Self {
        Self { path, name, open: Rc::new(open) }
    }

    pub fn in_memory(name: &str, bytes: impl Into<Rc<[u8]>>) -> Self {
        let bytes = bytes.into();
        Self::new(name.to_owned(), name.to_owned(), move || Ok(Box::new(Cursor::new(bytes.clone()))))
    }

    /// The name without `suffix`, in any letter case and with or without `.gz`.
    pub fn stem(&self, suffix: &str) -> Option<&str> {
        strip_suffix(strip_suffix(&self.name, ".gz").unwrap_or(&self.name), suffix)
    }

    /// The name without its extension.
    pub fn title(&self) -> &str {
        let name = self.stem("").unwrap_or(&self.name);
        name.rsplit_once('.').filter(|(_, extension)| !extension.contains('/')).map_or(name, |(title, _)| title)
    }

    pub fn whole(&self) -> Place<'_> {
        Place { file: &self.path, line: None }
    }

    pub fn line(&self, line: usize) -> Place<'_> {
        Place { file: &self.path, line: Some(line) }
    }

    pub fn read(&self) -> Result<Text, ReadError> {
        let open = || {
            let (mut magic, bytes) = peek((self.open)()?, 3)?;
            let bytes: Box<dyn Read> = if magic.starts_with(&[0x1f, 0x8b]) {
                let inflated;
                (magic, inflated) = peek(Inflater::new(bytes), 3)?;
                Box::new(inflated)
            } else {
                Box::new(bytes)
            };
            let had_bom = magic == "\u{feff}".as_bytes();
            #[cfg(not(target_arch = "wasm32"))]
            let decoded =
                encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
            // That decoder's tables would add a quarter to the page, so the page takes UTF-8 alone.
            #[cfg(target_arch = "wasm32")]
            let decoded = {
                let mut bytes = bytes;
                bytes.read_exact(&mut magic[..if had_bom { 3 } else { 0 }]).map(|()| bytes)?
            };
            let (head, bytes) = peek(decoded, HEAD_BYTES)?;
            Ok(Text {
                file: self.clone(),
                head: String::from_utf8_lossy(&head).into_owned(),
                had_bom,
                bytes: Box::new(BufReader::with_capacity(1 << 16, bytes)),
            })
        };
        open().map_err(|error| self.whole().error(io_cause(&error)))
    }
}

fn strip_suffix<'a>(name: &'a str, suffix: &str) -> Option<&'a str> {
    let (stem, end) = name.split_at_checked(name.len().checked_sub(suffix.len())?)?;
    end.eq_ignore_ascii_case(suffix).then_some(stem)
}

/// The first `count` bytes, and a reader that still starts with them.
fn peek<R: Read>(mut reader: R, count: usize) -> io::Result<(Vec<u8>, impl Read + use<R>)> {
    let mut head = Vec::new();
    reader.by_ref().take(count as u64).read_to_end(&mut head)?;
    Ok((head.clone(), Cursor::new(head).chain(reader)))
}

pub fn io_cause(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => "the file is cut off".to_owned(),
        _ => error.to_string(),
    }
}

pub const NOT_UTF8: &str = "this is not UTF-8 text; save the file as UTF-8";

/// A file's text, not yet read.
pub struct Text {
    pub file: File,
    /// How the text starts.
    pub head: String,
    /// Some tools count a byte-order mark in their offsets.
    pub had_bom: bool,
    pub bytes: Box<dyn BufRead>,
}

impl Text {
    pub fn into_string(self) -> Result<String, ReadError> {
        let (file, mut bytes) = (self.file, Vec::new());
        let read = self.bytes.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes);
        if read.map_err(|error| file.whole().error(io_cause(&error)))? > MAX_FILE_BYTES {
            return Err(file.whole().error("the file is over the limit of 1 GiB for this format; split it"));
        }
        String::from_utf8(bytes).map_err(|error| {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            file.line(memchr::memchr_iter(b'\n', valid).count() + 1).error(NOT_UTF8)
        })
    }

    pub fn lines(self) -> Lines {
        Lines { text: self, number: 0, after_cr: false, failed: false }
    }
}

/// Numbered lines, ended by LF, CRLF or CR.
pub struct Lines {
    text: Text,
    number: usize,
    after_cr: bool,
    failed: bool,
}

impl Lines {
    pub fn filled(self) -> impl Iterator<Item = Result<(usize, String), ReadError>> {
        self.filter(|line| !line.as_ref().is_ok_and(|(_, line)| line.trim().is_empty()))
    }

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
            } else if end.is_some() {
                return Ok(Some(line));
            }
        }
    }
}

impl Iterator for Lines {
    type Item = Result<(usize, String), ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.failed {
            return None;
        }
        self.number += 1;
        let line = self.read_line().transpose()?;
        self.failed = line.is_err();
        let line = line.map_err(|error| io_cause(&error));
        let line = line.and_then(|bytes| String::from_utf8(bytes).map_err(|_| NOT_UTF8.to_owned()));
        Some(line.map(|line| (self.number, line)).map_err(|cause| self.text.file.line(self.number).error(cause)))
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
        self.at(part.as_ptr().addr().saturating_sub(self.text.as_ptr().addr()))
    }
}

struct Counted<R> {
    reader: R,
    count: Rc<Cell<u64>>,
}

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader.read(buffer).inspect(|&count| self.count.set(self.count.get() + count as u64))
    }
}

struct Inflater<R> {
    inflated: Counted<MultiGzDecoder<Counted<R>>>,
    compressed: Rc<Cell<u64>>,
}

impl<R: Read> Inflater<R> {
    fn new(reader: R) -> Self {
        let compressed = Rc::<Cell<u64>>::default();
        let reader = MultiGzDecoder::new(Counted { reader, count: compressed.clone() });
        Self { inflated: Counted { reader, count: Rc::default() }, compressed }
    }
}

impl<R: Read> Read for Inflater<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.inflated.count.get() > (self.compressed.get() * MAX_INFLATION as u64).max(64 * MIB as u64) {
            return Err(io::Error::other(
                "the file unzips to over 200 times its size, which is the limit; unzip it first",
            ));
        }
        self.inflated.read(buffer)
    }
}
