//! The way in to the heavy readers, which is the same natively and in the page's worker.

use std::io::Read;
#[cfg(not(target_arch = "wasm32"))]
use std::sync::Arc;

use crate::Options;
#[cfg(not(target_arch = "wasm32"))]
use crate::engine::Engine;
use crate::extracted::{Extracted, Found};
use crate::format::Kind;
use crate::input::error::ReadError;
use crate::input::file::{File, Text};
use crate::input::remedy::Remedy;
use crate::limits::MAX_PART_BYTES;
use crate::readers::signatures::is_binary_workbook;
use crate::readers::tables::delimited;
use crate::readers::{archive, html, mail, odt, pdf, picture, rtf, word, workbook};
use crate::refusal::Refusal;
use crate::transcript::Scans;

fn bytes_of(file: &File) -> Result<Vec<u8>, ReadError> {
    let mut bytes = Vec::new();
    let read = file.bytes()?.take(MAX_PART_BYTES + 1).read_to_end(&mut bytes);
    match read.map_err(|error| file.failure(&error))? as u64 {
        0 => Err(file.whole().error("the file is empty")),
        1..=MAX_PART_BYTES => Ok(bytes),
        _ => Err(file.whole().error(Refusal::TooLarge)),
    }
}

/// Natively a reader is watched here. In a browser, whoever started the worker watches it.
fn run<T: Send + 'static>(
    file: &File,
    size: usize,
    read: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
) -> Result<T, ReadError> {
    #[cfg(not(target_arch = "wasm32"))]
    let result = crate::guard::guarded(crate::limits::time_limit(size), read);
    #[cfg(target_arch = "wasm32")]
    let result = {
        _ = size;
        read()
    };
    result.map_err(|refusal| error_of(file, refusal))
}

fn error_of(file: &File, refusal: Refusal) -> ReadError {
    let error = file.whole().error(&refusal);
    match refusal {
        Refusal::NoSuchSheet { names, .. } => error.with(Remedy::NameSheet { candidates: names }),
        Refusal::UnknownEncoding => error.with(Remedy::NameEncoding),
        Refusal::NeedsOcr | Refusal::UnnamedGlyphs | Refusal::Picture => error.with(Remedy::RecogniseScans),
        _ => error,
    }
}

/// A blank text is no document, though the files within may be.
fn filled(mut found: Found) -> Result<Found, Refusal> {
    found.extracted.take_if(|own| matches!(own, Extracted::Prose(prose) if prose.text.trim().is_empty()));
    if found.extracted.is_none() && found.embedded.is_empty() { Err(Refusal::NoText) } else { Ok(found) }
}

fn read_bytes(kind: Kind, bytes: Vec<u8>, reading: &Options) -> Result<Found, Refusal> {
    match kind {
        Kind::Word => filled(word::read(bytes)?.into()),
        Kind::Rtf => filled(rtf::read(&bytes)?.into()),
        Kind::Odt => filled(odt::read(bytes)?.into()),
        Kind::Workbook => Ok(workbook::read(bytes, reading.sheet.as_deref())?.into()),
        Kind::Mail => filled(mail::read(&bytes, reading.encoding.as_deref())?),
        Kind::Mailbox => Ok(mail::mailbox::read(&bytes)?.into()),
        Kind::Zip => Ok(archive::read(bytes)?.into()),
        #[cfg(not(target_arch = "wasm32"))]
        Kind::Parquet => Ok(crate::readers::parquet::read(bytes)?.into()),
        _ => Err(Refusal::NativeOnly),
    }
}

/// For a PDF or a picture.
fn read_pages(file: &File, kind: Kind, bytes: Vec<u8>, scans: &mut Scans) -> Result<Found, ReadError> {
    let mut given = std::mem::take(scans);
    let found;
    (found, *scans) = run(file, bytes.len(), move || {
        let found = match kind {
            Kind::Picture => picture::read(&bytes, &mut given).map(Found::from),
            _ => pdf::read(bytes, &mut given),
        };
        Ok((found.and_then(filled), given))
    })?;
    found.map_err(|refusal| error_of(file, refusal))
}

#[cfg(not(target_arch = "wasm32"))]
fn read_and_recognise(file: &File, kind: Kind, bytes: Vec<u8>, engine: &Arc<dyn Engine>) -> Result<Found, ReadError> {
    let mut scans = Scans::default();
    let typed = read_pages(file, kind, bytes.clone(), &mut scans);
    if scans.unrecognised.is_empty() {
        return typed;
    }
    engine.begin(&file.path, scans.unrecognised.len());
    let recognised = crate::recognising::recognise(bytes.clone(), &scans.unrecognised, engine);
    read_pages(file, kind, bytes, &mut recognised.map_err(|refusal| error_of(file, refusal))?)
}

/// `scans` are for a caller that has pages recognised elsewhere, and so gives no engine.
pub fn extract(file: &File, kind: Kind, reading: &Options, scans: &mut Scans) -> Result<Found, ReadError> {
    let bytes = bytes_of(file)?;
    let size = bytes.len();
    match kind {
        Kind::Pdf | Kind::Picture => match &reading.engine {
            #[cfg(not(target_arch = "wasm32"))]
            Some(engine) => read_and_recognise(file, kind, bytes, engine),
            _ => read_pages(file, kind, bytes, scans),
        },
        Kind::Markdown | Kind::Html => {
            let text = as_text(file, bytes, kind == Kind::Html, reading)?.into_string()?;
            let read = if kind == Kind::Html { html::read_html } else { html::read_markdown };
            run(file, size, move || filled(read(&text)?.into()))
        }
        Kind::Workbook if !is_binary_workbook(&bytes) => {
            text_named_as_workbook(as_text(file, bytes, true, reading)?, size, reading)
        }
        _ => {
            let reading = reading.clone();
            run(file, size, move || read_bytes(kind, bytes, &reading))
        }
    }
}

/// `file` is not opened again, since it may be a pipe.
fn as_text(file: &File, bytes: Vec<u8>, may_be_html: bool, reading: &Options) -> Result<Text, ReadError> {
    let declared = may_be_html.then(|| html::declared_encoding(&bytes)).flatten();
    file.with_content(bytes).read_in(reading.encoding.as_deref().or(declared))
}

/// A web system's "Excel export" is often a page with a table, or text with tabs. Excel opens both.
fn text_named_as_workbook(text: Text, size: usize, reading: &Options) -> Result<Found, ReadError> {
    let file = &text.file.clone();
    if text.head.trim_start().starts_with('<') {
        if text.head.contains("<Workbook") {
            return Err(file.whole().error("this is Excel's old XML format, which is not read; save it as .xlsx"));
        }
        let html = text.into_string()?;
        let sheet = reading.sheet.clone();
        return run(file, size, move || Ok(workbook::read_html(&html, sheet.as_deref())?.into()));
    } else if !text.head.contains(['\t', ',', ';']) {
        return Err(file.whole().error(Refusal::Invalid("spreadsheet")));
    }
    Ok(workbook::of_rows(delimited::all_rows(text, reading)?).into())
}
