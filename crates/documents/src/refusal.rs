//! Why a heavy reader gave nothing.

use std::time::Duration;

use crate::limits::{MAX_CELLS, MAX_DEPTH, MAX_ENTRIES, MAX_PAGES};

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    #[error("this is not a valid {0}; it may be damaged, cut off, or another kind of file")]
    Invalid(&'static str),
    #[error("the file is damaged ({0})")]
    Damaged(String),
    #[error("the file is locked and needs a password; save a copy without one")]
    Locked,
    #[error("the PDF holds no text, as with a scan; it needs OCR first")]
    NeedsOcr,
    #[error("this is a picture; any text in it needs OCR first")]
    Picture,
    #[error("this is a picture that cannot be read; it may be damaged, cut off, or no PNG, JPEG or TIFF")]
    InvalidPicture,
    #[error("no text was recognised in it; it may be blank, handwritten or too faint")]
    NothingRecognised,
    #[error("its text could not be recognised: {0}")]
    Unrecognised(String),
    #[error("Tesseract failed: {0}")]
    EngineFailed(String),
    #[error("the picture has over the limit of 100 million pixels; save it at a lower resolution")]
    TooManyPixels,
    #[error("this kind of TIFF is not read; save it as PNG or PDF")]
    UnusualTiff,
    #[error("the file has no such page")]
    NoSuchPage,
    #[error("the PDF's fonts do not say which letters they draw; it needs OCR first")]
    UnnamedGlyphs,
    #[error("the PDF is an XFA form, whose pages only Adobe's viewer can draw; print it from there to a new PDF")]
    XfaForm,
    #[error("the file holds no text")]
    NoText,
    #[error("the text is neither UTF-8 nor in an encoding that it declares")]
    UnknownEncoding,
    #[error("there is no sheet named {wanted:?}")]
    NoSuchSheet { wanted: String, names: Vec<String> },
    #[error("Parquet is read on the command line only; convert it there, or save it as CSV")]
    NativeOnly,
    #[error("the file is over the limit of 512 MiB; split it")]
    TooLarge,
    #[error("the file unpacks to over the limit: 1 GiB in all, 512 MiB for a part, or 200 times a zip's own size")]
    UnpacksTooLarge,
    #[error("the file holds over the limit of {MAX_ENTRIES} entries")]
    TooManyEntries,
    #[error("zips are nested deeper than the limit of three")]
    NestedTooDeep,
    #[error("files lie within files deeper than the limit of {MAX_DEPTH}")]
    EmbeddedTooDeep,
    #[error("the file has {0} pages, over the limit of {MAX_PAGES}; split it")]
    TooManyPages(usize),
    #[error("the table has over the limit of {MAX_CELLS} cells; save it as CSV, which has none")]
    TooManyCells,
    #[error("the reader failed on this file, which may be damaged")]
    Crashed,
    #[error("the reader was stopped after {} seconds, the limit for a file of this size", .0.as_secs())]
    TimedOut(Duration),
}
