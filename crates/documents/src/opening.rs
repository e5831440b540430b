//! From what a heavy reader finds in one file to its documents.

use std::sync::Arc;

use crate::containers;
use crate::extracted::{Doubt, Extracted, Prose};
use crate::format::Kind;
use crate::input::error::ReadError;
use crate::input::file::{Contents, File};
use crate::input::remedy::Remedy;
use crate::readers::tables::rows::Preview;
use crate::readers::tables::{delimited, sheets};
use crate::readers::undoings;
use crate::{Options, Record, Stream};
use hare_core::corpus::Document;

/// What a file holds apart from the files within it.
pub enum Own {
    Nothing,
    Documents(Stream),
    /// Labelled records, which are read as an annotation tool's are.
    JsonLines(Box<File>),
}

/// Also gives the files within, which are yet to be read.
pub fn open(file: &File, kind: Kind, reading: &Options) -> Result<(Own, Vec<File>), ReadError> {
    let Contents { extracted, embedded } = containers::contents(file, kind, reading)?;
    let own = match extracted.map(Arc::unwrap_or_clone) {
        None => Own::Nothing,
        Some(Extracted::Prose(prose)) => {
            Own::Documents(Stream::of_list(vec![Record::whole(document(file, prose, reading))]))
        }
        Some(Extracted::Sheet(sheet)) => Own::Documents(sheets::read_one(sheet, file, reading)?),
        Some(Extracted::Workbook(workbook)) => Own::Documents(sheets::read_all(workbook, file, reading)?),
        Some(Extracted::JsonLines(lines)) => Own::JsonLines(Box::new(file.with_content(lines.into_bytes()))),
    };
    Ok((own, embedded))
}

/// How a table starts.
#[derive(Clone, Debug, PartialEq)]
pub struct TablePreview {
    /// `None` unless one sheet is read by itself.
    pub sheet: Option<String>,
    pub sheets: Vec<String>,
    pub start: Preview,
}

pub fn preview(file: &File, reading: &Options) -> Result<TablePreview, ReadError> {
    Ok(match file.extracted().map(Arc::as_ref) {
        Some(Extracted::Sheet(sheet)) => {
            let start = sheets::preview(sheet, reading)?;
            TablePreview { sheet: Some(sheet.name.clone()), sheets: sheet.names.clone(), start }
        }
        Some(Extracted::Workbook(workbook)) => {
            let leading = workbook.sheets.get(sheets::leading(workbook, reading));
            let start = leading.map(|sheet| sheets::preview(sheet, reading)).transpose()?.unwrap_or_default();
            TablePreview {
                sheet: None,
                sheets: workbook.sheets.iter().map(|sheet| sheet.name.clone()).collect(),
                start,
            }
        }
        _ => TablePreview { sheet: None, sheets: Vec::new(), start: delimited::preview(file, reading)? },
    })
}

/// The id keeps the file's extension, since a report often lies beside its own PDF.
fn document(file: &File, prose: Prose, reading: &Options) -> Document {
    for doubt in prose.doubts {
        report(doubt, file, reading);
    }
    let poor = prose.recognised_pages.iter().filter(|own| own.is_poor);
    let poor: Vec<String> = poor.map(|own| own.page.to_string()).collect();
    if !poor.is_empty() {
        reading.notices.add_with("scans with pages that were read poorly", Remedy::SeeAccount, &file.path);
        reading.account.remark(file, format!("pages that were read poorly, or gave no text: {}", poor.join(", ")));
    }
    let mut document = Document::new(file.stem("").unwrap_or(&file.name), prose.text);
    document.set_file(&file.name);
    prose.bare.iter().for_each(|bare| document.add_earlier_text(bare));
    if !prose.page_starts.is_empty() {
        undoings::OF_PDF.into_iter().for_each(|undoing| document.add_undoing(undoing));
    }
    document.set_page_starts(prose.page_starts);
    document.set_page_labels(prose.page_labels);
    document.set_recognised_pages(prose.recognised_pages);
    if let Some(fingerprint) = prose.fingerprint {
        document.set_fingerprint(fingerprint);
    }
    document.meta.extend(prose.title.map(|title| ("title".to_owned(), title.into())));
    document.meta.extend(prose.fields.into_iter().map(|(name, value)| (name, value.into())));
    document
}

fn report(doubt: Doubt, file: &File, reading: &Options) {
    let needs_ocr = matches!(doubt, Doubt::ScannedPages(_));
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
        Doubt::LeftOut(what) => ("files of which a part was not read", format!("not read: {what}")),
    };
    match needs_ocr {
        true => reading.notices.add_with(what, Remedy::RecogniseScans, &file.path),
        false => reading.notices.add(what, &file.path),
    }
    reading.account.remark(file, remark);
}
