//! The way in to the heavy readers, which is the same natively and in the page's worker.

use std::io::Read;

use super::{Extracted, Kind, MAX_PART_BYTES, Member, Prose, Refusal, archive, html, pdf, word, workbook};
use crate::ReadOptions;
use crate::input::error::ReadError;
use crate::input::file::File;
use crate::input::remedy::Remedy;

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
    let result = super::guard::guarded(super::time_limit(size), read);
    #[cfg(target_arch = "wasm32")]
    let result = {
        _ = size;
        read()
    };
    result.map_err(|refusal| {
        let error = file.whole().error(&refusal);
        match refusal {
            Refusal::NoSuchSheet { names, .. } => error.with(Remedy::NameSheet { candidates: names }),
            _ => error,
        }
    })
}

fn prose(prose: Prose) -> Result<Extracted, Refusal> {
    if prose.text.trim().is_empty() { Err(Refusal::NoText) } else { Ok(Extracted::Prose(prose)) }
}

/// A zip is not extracted but unpacked.
pub fn extract(file: &File, kind: Kind, reading: &ReadOptions) -> Result<Extracted, ReadError> {
    if matches!(kind, Kind::Markdown | Kind::Html) {
        let text = file.read_in(reading.encoding.as_deref())?.into_string()?;
        let read = if kind == Kind::Html { html::read_html } else { html::read_markdown };
        return run(file, text.len(), move || prose(read(&text)));
    }
    let bytes = bytes_of(file)?;
    let reading = reading.clone();
    run(file, bytes.len(), move || match kind {
        Kind::Pdf => prose(pdf::read(bytes)?),
        Kind::Word => prose(word::read(bytes)?),
        Kind::Workbook => workbook::read(bytes, &reading).map(Extracted::Sheet),
        #[cfg(not(target_arch = "wasm32"))]
        Kind::Parquet => super::parquet::read(bytes),
        _ => Err(Refusal::NativeOnly),
    })
}

pub fn unpack(zip: &File) -> Result<Vec<Member>, ReadError> {
    let bytes = bytes_of(zip)?;
    run(zip, bytes.len(), move || archive::read(bytes))
}
