//! The rows of CSV and TSV files.

use std::io::{self, Read};

use csv::{ByteRecord, ReaderBuilder};

use crate::extracted::Row;
use crate::input::error::ReadError;
use crate::input::file::{File, MAX_LINE_BYTES, Text};
use crate::input::notices::Notices;
use crate::readers::tables::header::{self, Candidate};
use crate::readers::tables::quoting::{self, Fault};
use crate::readers::tables::rows::{self, Preview};
use crate::{Options, Stream};

pub fn read(text: Text, reading: &Options) -> Result<Stream, ReadError> {
    let file = text.file.clone();
    rows::documents(Rows::new(text, reading, reading.notices.clone()), &file, reading)
}

/// Adds nothing to the notices, since the table is yet to be read.
pub fn preview(file: &File, reading: &Options) -> Result<Preview, ReadError> {
    let text = file.read_in(reading.encoding.as_deref())?;
    rows::preview(Rows::new(text, reading, Notices::default()), reading)
}

/// Every row, in the dialect that gives the most telling header.
#[cfg(feature = "heavy")]
pub(crate) fn all_rows(text: Text, reading: &Options) -> Result<Vec<Row>, ReadError> {
    Rows::new(text, reading, reading.notices.clone()).collect()
}

/// Every row, for a file that is no table of documents.
pub fn rows(text: Text, delimiter: u8, notices: &Notices) -> impl Iterator<Item = Result<Row, ReadError>> + use<> {
    let dialect = Dialect::new(delimiter, &text.head);
    Rows::in_dialect(text, dialect, notices.clone())
}

pub fn is_recognised(text: &Text, reading: &Options) -> bool {
    Layout::of(text, reading.text_columns.first()).is_some_and(|layout| layout.header.names_text)
}

/// For a `.txt` file, which is more often a note, and may well hold tabs and the word "Note".
pub fn is_plainly_a_table(text: &Text) -> bool {
    // Prose is turned away cheaply, since a folder may hold a great many such files.
    let start = &text.head[..text.head.floor_char_boundary(4096)];
    let mut lines = start.lines().filter(|line| !line.trim().is_empty()).take(header::ROWS_SEARCHED);
    let is_known = |cell: &str| {
        let is_named = |names: &[&str]| names.contains(&header::plain(cell).as_str());
        cell.len() < 30 && (is_named(&header::TEXT_NAMES) || is_named(&header::ID_NAMES) || is_named(&["ab"]))
    };
    if !lines.any(|line| line.contains(['\t', ',', ';']) && line.split(['\t', ',', ';']).any(is_known)) {
        return false;
    }
    Layout::of(text, None).is_some_and(|layout| layout.is_plainly_a_table(text.head_is_whole()))
}

#[derive(Clone, Copy)]
struct Dialect {
    delimiter: u8,
    has_quoting: bool,
}

impl Dialect {
    /// Databases write TSV with no quoting at all, where a text may well start with a quotation mark.
    fn new(delimiter: u8, head: &str) -> Self {
        let has_loose_marks = || quoting::faults(head.as_bytes(), delimiter).any(|fault| fault != Fault::Unclosed);
        Self { delimiter, has_quoting: delimiter != b'\t' || !has_loose_marks() }
    }

    fn parser<R: Read>(self, bytes: R) -> csv::Reader<R> {
        let mut builder = ReaderBuilder::new();
        builder.has_headers(false).flexible(true).buffer_capacity(1 << 16);
        builder.delimiter(self.delimiter).quoting(self.has_quoting).from_reader(bytes)
    }
}

/// How a file's first rows read in one dialect.
struct Layout {
    dialect: Dialect,
    rows: Vec<Row>,
    header: Candidate,
}

impl Layout {
    /// In the dialect that gives the most telling header.
    fn of(text: &Text, text_column: Option<&String>) -> Option<Self> {
        let text_column = text_column.map(String::as_str);
        // The last wins a tie, as with a single column.
        let delimiters = if text.file.has_suffix(&[".tsv"]) { b"|;,\t" } else { b"|;\t," };
        let layouts = delimiters.iter().filter_map(|&delimiter| Self::with(delimiter, &text.head, text_column));
        layouts.max_by_key(|Self { header, .. }| {
            (header.known_columns, header.holds_only_names, header.names_text, header.width)
        })
    }

    fn with(delimiter: u8, head: &str, text_column: Option<&str>) -> Option<Self> {
        let dialect = Dialect::new(delimiter, head);
        let records = dialect.parser(head.as_bytes()).into_records().flatten();
        let rows = records.map(|record| Row { line: 0, cells: record.iter().map(str::to_owned).collect() });
        let rows: Vec<Row> = rows.filter(|row| !row.is_blank()).take(header::ROWS_SEARCHED).collect();
        let header = header::find(rows.iter().map(|row| &row.cells[..]), text_column)?;
        Some(Self { dialect, rows, header })
    }

    /// A header of names with at most a short title above it, over rows that are all as wide.
    fn is_plainly_a_table(&self, head_is_whole: bool) -> bool {
        const MOST_TITLE_ROWS: usize = 3;
        let Self { dialect, rows, header } = self;
        let width = rows[header.index].cells.len();
        let mut below = &rows[header.index + 1..];
        if !head_is_whole && below.len() > 1 {
            below = &below[..below.len() - 1];
        }
        let is_even = !below.is_empty() && below.iter().all(|row| row.cells.len() == width);
        // Two columns are also how a note lists its particulars, as in "Note<tab>Follow-up".
        let is_telling = header.width > 2 || !header::usual(&rows[header.index].cells, &["text", "id"]).is_empty();
        let is_tabbed = dialect.delimiter == b'\t' && header.known_columns > 0 && is_telling;
        let is_named = header.names_text && header.known_columns > 1;
        is_even
            && header.holds_only_names
            && header.width > 1
            && header.index <= MOST_TITLE_ROWS
            && (is_tabbed || is_named)
    }
}

/// Keeps what the parser has read, so that a row can be seen as it is written.
struct Recording<R> {
    reader: R,
    kept: Vec<u8>,
    /// Where the next row starts in `kept`.
    row_start: usize,
}

impl<R: Read> Read for Recording<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.kept.drain(..std::mem::take(&mut self.row_start));
        if self.kept.len() > MAX_LINE_BYTES {
            return Err(io::Error::other("a row is over the limit of 256 MiB"));
        }
        let count = self.reader.read(buffer)?;
        self.kept.extend_from_slice(&buffer[..count]);
        Ok(count)
    }
}

/// Counts lines that end in LF, CRLF or CR. The parser's own count is of LF alone, and stops before a row's last.
struct LineCount {
    line: usize,
    after_cr: bool,
}

impl LineCount {
    fn pass(&mut self, bytes: &[u8]) {
        for at in memchr::memchr2_iter(b'\n', b'\r', bytes) {
            let after_cr = if at == 0 { self.after_cr } else { bytes[at - 1] == b'\r' };
            self.line += usize::from(bytes[at] == b'\r' || !after_cr);
        }
        if let Some(&last) = bytes.last() {
            self.after_cr = last == b'\r';
        }
    }
}

struct Rows {
    parser: csv::Reader<Recording<Box<dyn io::BufRead + Send>>>,
    record: ByteRecord,
    dialect: Dialect,
    lines: LineCount,
    file: File,
    notices: Notices,
}

impl Rows {
    fn new(text: Text, reading: &Options, notices: Notices) -> Self {
        let layout = Layout::of(&text, reading.text_columns.first());
        Self::in_dialect(text, layout.map_or(Dialect::new(b',', ""), |layout| layout.dialect), notices)
    }

    fn in_dialect(text: Text, dialect: Dialect, notices: Notices) -> Self {
        Self {
            parser: dialect.parser(Recording { reader: text.bytes, kept: Vec::new(), row_start: 0 }),
            record: ByteRecord::new(),
            dialect,
            lines: LineCount { line: 1, after_cr: false },
            file: text.file,
            notices,
        }
    }

    /// The row that the parser has just made of `length` bytes.
    fn row(&mut self, length: usize) -> Result<Row, ReadError> {
        let recording = self.parser.get_mut();
        let start = recording.row_start;
        recording.row_start += length;
        let passed = &self.parser.get_ref().kept[start..start + length];
        let (line_ends, written) = passed.split_at(passed.iter().take_while(|byte| b"\r\n".contains(byte)).count());
        self.lines.pass(line_ends);
        let line = self.lines.line;
        self.lines.pass(written);
        if self.dialect.has_quoting {
            self.check_quoting(written, line)?;
        }
        let mut cells = Vec::with_capacity(self.record.len());
        for cell in &self.record {
            cells.push(str::from_utf8(cell).map_err(|_| self.file.not_utf8(line))?.to_owned());
        }
        Ok(Row { line, cells })
    }

    fn check_quoting(&self, written: &[u8], line: usize) -> Result<(), ReadError> {
        let place = self.file.line(line);
        let delimiter = self.dialect.delimiter;
        let spans_lines = self.lines.line > line + 1;
        match quoting::faults(written, delimiter).max() {
            Some(Fault::Unclosed) => {
                return Err(place.error("a quote opens in this row and never closes; the file may be cut off"));
            }
            Some(Fault::MergedRows) => {
                return Err(place.error(
                    "a quote opens in this row and closes within a later line's text, which would merge the rows; \
                     a text with quotation marks must be quoted whole, with each of its marks doubled",
                ));
            }
            Some(Fault::TextAfterQuote) => {
                self.notices.add("rows with text after a closing quote, read without the two marks", place);
            }
            None if spans_lines && quoting::looks_like_several_rows(written, delimiter, self.record.len()) => {
                self.notices.add("rows whose quoted text looks like further rows; is a quote stray?", place);
            }
            None => {}
        }
        Ok(())
    }
}

impl Iterator for Rows {
    type Item = Result<Row, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let start = self.parser.position().byte();
        match self.parser.read_byte_record(&mut self.record) {
            Ok(true) => Some(self.row((self.parser.position().byte() - start) as usize)),
            Ok(false) => None,
            // The parser gives nothing more after such an error.
            Err(error) => Some(Err(match error.kind() {
                csv::ErrorKind::Io(error) => self.file.failure(error),
                _ => self.file.line(self.lines.line).error(error),
            })),
        }
    }
}
