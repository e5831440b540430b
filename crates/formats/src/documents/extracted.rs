//! From what the heavy readers give to documents.

use std::sync::Arc;

use super::{Doubt, Extracted, Kind, Member, Prose};
use crate::input::detect;
use crate::input::error::ReadError;
use crate::input::file::File;
use crate::input::remedy::Remedy;
use crate::records;
use crate::tables::delimited;
use crate::tables::rows::{self, Preview};
use crate::{Format, ReadOptions, Record, Stream};
use hare_core::corpus::Document;

/// What was made of a file before it came to be opened.
#[derive(Clone)]
pub enum Prepared {
    Extracted(Arc<Extracted>),
    /// Its text in UTF-8, where it has another encoding.
    Decoded(Arc<[u8]>),
    /// A zip's files.
    Unpacked(Vec<File>),
    Failed(ReadError),
}

#[cfg(not(feature = "documents"))]
const NO_READER: &str = "this kind of file cannot be read here";

/// A file of a zip. One that could not be unpacked says why when it is read.
pub fn file_in(zip: &File, member: Member) -> File {
    let mut file = match member.bytes {
        Ok(bytes) => File::in_memory(&member.name, bytes),
        Err(cause) => File::new(String::new(), member.name, move || Err(std::io::Error::other(cause.clone()))),
    };
    file.path = format!("{}/{}", zip.path, file.name);
    file
}

pub fn files_in(zip: &File) -> Result<Vec<File>, ReadError> {
    match &zip.prepared {
        Some(Prepared::Unpacked(files)) => Ok(files.clone()),
        Some(Prepared::Failed(error)) => Err(error.clone()),
        #[cfg(feature = "documents")]
        _ => Ok(super::heavy::unpack(zip)?.into_iter().map(|member| file_in(zip, member)).collect()),
        #[cfg(not(feature = "documents"))]
        _ => Err(zip.whole().error(NO_READER)),
    }
}

fn extracted(file: &File, kind: Kind, reading: &ReadOptions) -> Result<Extracted, ReadError> {
    match &file.prepared {
        Some(Prepared::Extracted(extracted)) => Ok(Extracted::clone(extracted)),
        Some(Prepared::Failed(error)) => Err(error.clone()),
        #[cfg(feature = "documents")]
        _ => super::heavy::extract(file, kind, reading),
        #[cfg(not(feature = "documents"))]
        _ => {
            _ = (kind, reading);
            Err(file.whole().error(NO_READER))
        }
    }
}

pub fn read(file: &File, kind: Kind, reading: &ReadOptions) -> Result<Stream, ReadError> {
    match extracted(file, kind, reading)? {
        Extracted::Prose(prose) => Ok(Stream::of_list(vec![Record::whole(document(file, prose, reading))])),
        Extracted::Sheet(sheet) => {
            if sheet.names.len() > 1 && reading.sheet.is_none() {
                let remedy = Remedy::NameSheet { candidates: sheet.names };
                let place = format!("{}, sheet {:?}", file.path, sheet.name);
                reading.notices.add_with("workbooks of which only one sheet was read", remedy, place);
            }
            rows::documents(sheet.rows.into_iter().map(Ok), file, reading)
        }
        Extracted::JsonLines(lines) => {
            let mut as_lines = File::in_memory(&file.name, lines.into_bytes());
            as_lines.path.clone_from(&file.path);
            records::read::read(as_lines.read()?, Format::Jsonl, reading)
        }
    }
}

/// How a table starts, as it would be read with the file's own choices.
#[derive(Clone, Debug, PartialEq)]
pub struct TablePreview {
    /// `None` for a file that has no sheets.
    pub sheet: Option<String>,
    pub sheets: Vec<String>,
    pub start: Preview,
}

/// A `.tsv` file may also be a tagger's output or an annotation tool's.
pub fn is_table(file: &File, reading: &ReadOptions) -> bool {
    let holds_rows = || {
        let text = file.read_in(reading.encoding.as_deref());
        text.is_ok_and(|text| {
            matches!(reading.format.or_else(|| detect::format(&text, reading)), None | Some(Format::Csv))
        })
    };
    Kind::of_name(&file.name) == Some(Kind::Workbook)
        || file.has_suffix(&[".csv"])
        || (file.has_suffix(&[".tsv"]) && holds_rows())
}

pub fn preview(file: &File, reading: &ReadOptions) -> Result<TablePreview, ReadError> {
    let reading = &file.choices.over(reading);
    if let Some(Prepared::Extracted(extracted)) = &file.prepared
        && let Extracted::Sheet(sheet) = &**extracted
    {
        let start = rows::preview(sheet.rows.iter().cloned().map(Ok), reading)?;
        return Ok(TablePreview { sheet: Some(sheet.name.clone()), sheets: sheet.names.clone(), start });
    }
    Ok(TablePreview { sheet: None, sheets: Vec::new(), start: delimited::preview(file, reading)? })
}

/// The id keeps the file's extension, since a report often lies beside its own PDF.
fn document(file: &File, prose: Prose, reading: &ReadOptions) -> Document {
    for doubt in prose.doubts {
        report(doubt, file, reading);
    }
    let mut document = Document::new(file.stem("").unwrap_or(&file.name), prose.text);
    document.set_file(&file.name);
    document.set_page_starts(prose.page_starts);
    document.meta.extend(prose.title.map(|title| ("title".to_owned(), title.into())));
    document
}

fn report(doubt: Doubt, file: &File, reading: &ReadOptions) {
    let (what, remark) = match doubt {
        Doubt::ScannedPages(pages) => {
            let pages: Vec<String> = pages.iter().map(usize::to_string).collect();
            ("PDFs with pages that are pictures and need OCR", format!("pages that need OCR: {}", pages.join(", ")))
        }
        Doubt::UnnamedGlyphs => {
            ("PDFs with letters that their fonts do not name, read as \u{fffd}", "some letters are unknown".to_owned())
        }
        Doubt::CutOff => ("PDFs that are cut off, read as far as they go", "the file is cut off".to_owned()),
        Doubt::EmbeddedPart => {
            ("Word files with an embedded file, which was not read", "an embedded file was not read".to_owned())
        }
    };
    reading.notices.add(what, &file.path);
    reading.account.remark(file, remark);
}
