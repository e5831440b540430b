//! A named source of bytes, read as text within stated limits. The caller supplies the I/O.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::sync::Arc;

use crate::extracted::Extracted;
use crate::input::bytes::Bytes;
use crate::input::choices::Choices;
use crate::input::encoding::{self, FULL_OF_NULS, is_full_of_nuls};
use crate::input::error::{Place, ReadError, io_cause};
use crate::input::gzip::{self, Inflater};
use crate::input::need::Need;
use crate::input::nesting::Nesting;
use crate::input::remedy::Remedy;
use hare_core::ids::{Digest, Id};

const MIB: usize = 1 << 20;
/// For one line, and for one document's text.
pub const MAX_LINE_BYTES: usize = 256 * MIB;
/// For formats that are read whole. Those that stream have no limit.
const MAX_FILE_BYTES: usize = 1024 * MIB;
/// What recognition gets to see.
const HEAD_BYTES: usize = MIB / 4;

type Opener = dyn Fn() -> io::Result<Bytes> + Send + Sync;

/// What was made of a file before it came to be opened.
#[derive(Clone)]
pub enum Prepared {
    Read(Contents),
    /// Its text in UTF-8, where it has another encoding.
    Decoded(Arc<[u8]>),
    Failed(ReadError),
}

/// What a heavy reader found in a file, with the files within it ready to be read.
#[derive(Clone)]
pub struct Contents {
    pub extracted: Option<Arc<Extracted>>,
    pub embedded: Vec<File>,
}

#[derive(Clone)]
pub struct File {
    /// As the user knows it, for messages.
    pub path: String,
    /// Within the folder that was opened, with `/` between parts. Documents are named after it.
    pub name: String,
    /// What a heavy reader has already made of it elsewhere.
    pub prepared: Option<Prepared>,
    pub prepared_for: Option<Need>,
    /// Names the bytes that were prepared, and how.
    pub source_key: Option<Digest>,
    /// Tells it from other files of its path, where there can be any.
    pub checksum: Option<Id>,
    pub choices: Choices,
    /// Whether it can be read only once, as a pipe can.
    pub is_stream: bool,
    pub(crate) nesting: Nesting,
    open: Arc<Opener>,
    decode: Decoder,
}

type Decoder = fn(Bytes, &str) -> Result<Bytes, encoding::EncodingError>;

impl std::fmt::Debug for File {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("File").field(&self.path).finish()
    }
}

impl File {
    pub fn new(path: String, name: String, open: impl Fn() -> io::Result<Bytes> + Send + Sync + 'static) -> Self {
        Self::decoded_by(encoding::as_utf8, path, name, Arc::new(open))
    }

    /// As [`Self::in_memory`], for wasm that is to do without the tables of other encodings.
    pub fn of_utf8(name: &str, bytes: &[u8]) -> Self {
        let bytes: Arc<[u8]> = bytes.into();
        let open = move || Ok(Box::new(Cursor::new(bytes.clone())) as Bytes);
        Self::decoded_by(encoding::only_utf8, name.to_owned(), name.to_owned(), Arc::new(open))
    }

    fn decoded_by(decode: Decoder, path: String, name: String, open: Arc<Opener>) -> Self {
        Self {
            path,
            name,
            prepared: None,
            prepared_for: None,
            source_key: None,
            checksum: None,
            choices: Choices::default(),
            is_stream: false,
            nesting: Nesting::default(),
            open,
            decode,
        }
    }

    pub fn unprepared(&self) -> Self {
        Self { prepared: None, prepared_for: None, source_key: None, ..self.clone() }
    }

    /// The same file, where it is already known that it cannot be read.
    pub fn failing_with(self, error: ReadError) -> Self {
        Self { prepared: Some(Prepared::Failed(error)), ..self }
    }

    /// What a heavy reader has made of it elsewhere.
    pub fn extracted(&self) -> Option<&Arc<Extracted>> {
        match &self.prepared {
            Some(Prepared::Read(contents)) => contents.extracted.as_ref(),
            _ => None,
        }
    }

    pub fn in_memory(name: &str, bytes: impl Into<Arc<[u8]>>) -> Self {
        let bytes = bytes.into();
        Self::new(name.to_owned(), name.to_owned(), move || Ok(Box::new(Cursor::new(bytes.clone()))))
    }

    /// Under this one's name and path.
    pub fn with_content(&self, bytes: impl Into<Arc<[u8]>>) -> Self {
        Self { path: self.path.clone(), ..Self::in_memory(&self.name, bytes) }
    }

    /// The name without `suffix`, in any letter case and with or without `.gz`.
    pub fn stem(&self, suffix: &str) -> Option<&str> {
        strip_suffix(strip_suffix(&self.name, ".gz").unwrap_or(&self.name), suffix)
    }

    pub fn has_suffix(&self, suffixes: &[&str]) -> bool {
        suffixes.iter().any(|suffix| self.stem(suffix).is_some())
    }

    /// The name without its extension.
    pub fn title(&self) -> &str {
        let name = self.stem("").unwrap_or(&self.name);
        match name.rsplit_once('.') {
            Some((title, extension)) if !extension.contains('/') => title,
            _ => name,
        }
    }

    /// A mail program's files have none, or end in a number or a list of flags.
    pub fn has_extension(&self) -> bool {
        let extension = self.stem("").unwrap_or(&self.name)[self.title().len()..].trim_start_matches('.');
        extension.contains(char::is_alphabetic) && extension.chars().all(char::is_alphanumeric)
    }

    /// The folder that a zip stands for when it lies among other files, with its closing slash.
    pub fn as_folder(&self) -> String {
        format!("{}/", self.title())
    }

    /// Whether any of the folders in its name is `folder`.
    pub fn is_under(&self, folder: &str) -> bool {
        self.name.split('/').rev().skip(1).any(|part| part.eq_ignore_ascii_case(folder))
    }

    pub fn whole(&self) -> Place<'_> {
        Place { file: &self.path, line: None }
    }

    pub fn line(&self, line: usize) -> Place<'_> {
        Place { file: &self.path, line: Some(line) }
    }

    /// The content, unzipped if it is gzipped.
    pub fn bytes(&self) -> Result<Bytes, ReadError> {
        match &self.prepared {
            Some(Prepared::Decoded(text)) => return Ok(Box::new(Cursor::new(text.clone()))),
            Some(Prepared::Failed(error)) => return Err(error.clone()),
            _ => {}
        }
        let opened = (self.open)().map_err(|error| self.failure(&error))?;
        let (start, bytes) = self.peek(opened, gzip::MAGIC.len())?;
        Ok(if start == gzip::MAGIC { Box::new(Inflater::new(bytes)) } else { bytes })
    }

    /// Its first bytes, if they can be read without being used up.
    pub fn start(&self) -> Option<Vec<u8>> {
        const START_BYTES: usize = 1 << 14;
        if self.is_stream {
            return None;
        }
        Some(self.peek(self.unprepared().bytes().ok()?, START_BYTES).ok()?.0)
    }

    /// As UTF-8, or as the UTF-16 that a byte-order mark declares.
    pub fn read(&self) -> Result<Text, ReadError> {
        self.read_in(None)
    }

    /// In the encoding that `label` names, unless a byte-order mark declares another.
    pub fn read_in(&self, label: Option<&str>) -> Result<Text, ReadError> {
        let (start, mut bytes) = self.peek(self.bytes()?, 3)?;
        let declared = encoding::declared(&start);
        let label = match (declared, label) {
            _ if matches!(self.prepared, Some(Prepared::Decoded(_))) => encoding::UTF8,
            (Some((label, length)), _) => {
                bytes.read_exact(&mut [0; 3][..length]).map_err(|error| self.failure(&error))?;
                label
            }
            (None, Some(label)) if !self.is_always_utf8() => label,
            (None, _) => encoding::UTF8,
        };
        let decoded = (self.decode)(bytes, label).map_err(|cause| self.whole().error(cause))?;
        let (head, bytes) = self.peek(decoded, HEAD_BYTES)?;
        if is_full_of_nuls(&head) {
            return Err(self.whole().error(FULL_OF_NULS).with(Remedy::NameEncoding));
        }
        Ok(Text {
            file: self.clone(),
            head: String::from_utf8_lossy(&head).into_owned(),
            had_bom: declared.is_some_and(|(label, _)| label == encoding::UTF8),
            bytes: Box::new(BufReader::with_capacity(1 << 16, bytes)),
        })
    }

    /// So a scores file can be opened beside a table in a legacy encoding.
    pub(crate) fn is_always_utf8(&self) -> bool {
        self.has_suffix(&[".json", ".hare"])
    }

    pub fn not_utf8(&self, line: usize) -> ReadError {
        let error = self.line(line).error("this is not UTF-8 text; save the file as UTF-8");
        if self.is_always_utf8() { error } else { error.with(Remedy::NameEncoding) }
    }

    /// An error of input or output, as this file's.
    pub fn failure(&self, error: &io::Error) -> ReadError {
        self.whole().error(io_cause(error))
    }

    /// The first `count` bytes, and a reader that still starts with them.
    fn peek(&self, mut bytes: Bytes, count: usize) -> Result<(Vec<u8>, Bytes), ReadError> {
        let mut start = Vec::new();
        bytes.by_ref().take(count as u64).read_to_end(&mut start).map_err(|error| self.failure(&error))?;
        Ok((start.clone(), Box::new(Cursor::new(start).chain(bytes))))
    }
}

fn strip_suffix<'a>(name: &'a str, suffix: &str) -> Option<&'a str> {
    let (stem, end) = name.split_at_checked(name.len().checked_sub(suffix.len())?)?;
    end.eq_ignore_ascii_case(suffix).then_some(stem)
}

/// A file's text, not yet read.
pub struct Text {
    pub file: File,
    /// How the text starts.
    pub head: String,
    /// Some tools count a byte-order mark in their offsets.
    pub had_bom: bool,
    pub bytes: Box<dyn BufRead + Send>,
}

impl Text {
    pub fn into_string(self) -> Result<String, ReadError> {
        let Self { file, bytes: unread, .. } = self;
        let mut bytes = Vec::new();
        unread.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(|error| file.failure(&error))?;
        if bytes.len() > MAX_FILE_BYTES {
            return Err(file.whole().error("the file is over the limit of 1 GiB for this format; split it"));
        }
        String::from_utf8(bytes).map_err(|error| {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            file.not_utf8(memchr::memchr_iter(b'\n', valid).count() + 1)
        })
    }

    /// Whether the head is all that there is.
    pub fn head_is_whole(&self) -> bool {
        self.head.len() < HEAD_BYTES
    }
}
