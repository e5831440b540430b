//! Documents from CSV and TSV.

use std::io::Read;

use csv::{ReaderBuilder, StringRecord};

use crate::ReadOptions;
use crate::Stream;
use crate::input::error::{ReadError, quoted};
use crate::input::file::{File, MAX_LINE_BYTES, NOT_UTF8, Text, io_cause};
use hare_core::corpus::Document;

/// Column names in order of preference, lower-cased and without spaces or punctuation.
const TEXT_NAMES: [&str; 8] = ["text", "notetext", "reporttext", "documenttext", "content", "body", "abstract", "note"];
pub const ID_NAMES: [&str; 7] = ["id", "documentid", "docid", "noteid", "reportid", "pmid", "filename"];
/// Appended as a last row. The parser accepts a quote that never closes, and this shows that it did.
const END_MARK: &str = "\u{1}end\u{1}";

pub fn plain(name: &str) -> String {
    name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
}

fn column(header: &StringRecord, chosen: Option<&str>, usual: &[&str]) -> Option<usize> {
    let find = |wanted: &str| header.iter().position(|name| plain(name) == plain(wanted));
    match chosen {
        Some(chosen) => header.iter().position(|name| name == chosen).or_else(|| find(chosen)),
        None => usual.iter().find_map(|wanted| find(wanted)),
    }
}

fn reader<R: Read>(bytes: R, delimiter: u8, head: &str) -> csv::Reader<R> {
    let quoting = delimiter != b'\t' || !quotes_are_text(head);
    ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).quoting(quoting).from_reader(bytes)
}

/// Databases write TSV with no quoting at all, where a text may well start with a quote. A quoted field
/// ends at a tab or a line end, so any other ending shows that quotes are just text.
fn quotes_are_text(head: &str) -> bool {
    let opened = head.match_indices('"').filter(|&(at, _)| at == 0 || head[..at].ends_with(['\t', '\n', '\r']));
    let mut reached = 0;
    opened.map(|(at, _)| at + 1).any(|start| {
        if start <= reached {
            return false;
        }
        reached = start;
        while let Some(quote) = head[reached..].find('"') {
            reached += quote + 1;
            if !head[reached..].starts_with('"') {
                return head[reached..].starts_with(|next| !matches!(next, '\t' | '\n' | '\r'));
            }
            reached += 1;
        }
        false
    })
}

/// The delimiter, and how many rows of title come before the header that names a text column.
fn find_header(head: &str, file: &File, reading: &ReadOptions) -> Option<(u8, usize)> {
    // The last wins a tie, as with a single column.
    let delimiters = if file.stem(".tsv").is_some() { b"|;,\t" } else { b"|;\t," };
    let found = delimiters.iter().flat_map(|&delimiter| {
        let rows = reader(head.as_bytes(), delimiter, head).into_records().take(20).flatten().enumerate();
        let headers = rows.filter(|(_, row)| column(row, reading.text_column.as_deref(), &TEXT_NAMES).is_some());
        headers.take(1).map(move |(skipped, row)| (row.len(), delimiter, skipped))
    });
    found.max_by_key(|&(width, ..)| width).map(|(_, delimiter, skipped)| (delimiter, skipped))
}

pub fn is_recognised(text: &Text, reading: &ReadOptions) -> bool {
    find_header(&text.head, &text.file, reading).is_some()
}

pub fn read(text: Text, reading: &ReadOptions) -> Result<Stream, ReadError> {
    let (file, reading) = (text.file, reading.clone());
    let Some((delimiter, skipped)) = find_header(&text.head, &file, &reading) else {
        let (wanted, first) =
            (reading.text_column.as_deref().unwrap_or("text"), text.head.trim_start().lines().next().unwrap_or(""));
        return Err(file
            .line(1)
            .error(format!("no column is named {wanted:?} in {}; name it with --text-column", quoted(first))));
    };
    let bytes = text.bytes.chain(std::io::Cursor::new(format!("\n{END_MARK}")));
    let own_file = file.clone();
    let mut rows = reader(bytes, delimiter, &text.head).into_records().skip(skipped).map(move |row| {
        let line = |position: Option<&csv::Position>| position.map_or(1, |position| position.line() as usize);
        row.map(|row| (line(row.position()), row)).map_err(|error| match error.kind() {
            csv::ErrorKind::Io(error) => own_file.whole().error(io_cause(error)),
            _ => own_file.line(line(error.position())).error(NOT_UTF8),
        })
    });
    let (header_line, header) = rows.next().transpose()?.unwrap_or_default();
    let missing = |name: &str| file.line(header_line).error(format!("no column is named {name:?}"));
    let text_column = column(&header, reading.text_column.as_deref(), &TEXT_NAMES).ok_or_else(|| missing("text"))?;
    let id_column = column(&header, reading.id_column.as_deref(), &ID_NAMES);
    if let Some(name) = reading.id_column.as_ref().filter(|_| id_column.is_none()) {
        return Err(missing(name));
    }
    let names: Vec<&str> = header.iter().map(str::trim).filter(|name| !name.is_empty()).collect();
    if let Some(twice) = names.iter().enumerate().take(1000).find(|&(at, name)| names[..at].contains(name)) {
        return Err(file.line(header_line).error(format!("two columns are named {}", quoted(twice.1))));
    }
    let rows = rows.filter(|row| {
        !row.as_ref().is_ok_and(|(_, row)| row.iter().all(|cell| cell.trim().is_empty()) || &row[0] == END_MARK)
    });
    let documents = rows.zip(1..).map(move |(row, position)| {
        let (line, row) = row?;
        let fail = |cause: String| Err(file.line(line).error(cause));
        if row.as_slice().ends_with(END_MARK) {
            return fail("a quote opens in this row and never closes; the file may be cut off".to_owned());
        } else if row.as_slice().len() > MAX_LINE_BYTES {
            return fail("the row is over the limit of 256 MiB".to_owned());
        } else if row.len() <= text_column || row.iter().skip(header.len()).any(|cell| !cell.trim().is_empty()) {
            return fail(format!(
                "the row has {} fields and the header {}; is a text's quoting missing?",
                row.len(),
                header.len()
            ));
        }
        if row.iter().any(|cell| cell.starts_with("[{") && cell.contains("\"start\"")) {
            reading.notices.add("rows whose spans were kept as metadata; for gold, export JSON", file.line(line));
        }
        let id = id_column.and_then(|at| row.get(at)).map(str::trim).filter(|id| !id.is_empty());
        let mut document =
            Document::new(id.map_or_else(|| format!("{}-{position}", file.title()), str::to_owned), &row[text_column]);
        let others = header
            .iter()
            .zip(&row)
            .enumerate()
            .filter(|&(at, (name, _))| at != text_column && Some(at) != id_column && !name.trim().is_empty());
        document.meta.extend(others.map(|(_, (name, cell))| (name.trim().to_owned(), cell.trim().into())));
        Ok((Some(line), document))
    });
    Ok(Stream::of_documents(documents))
}
