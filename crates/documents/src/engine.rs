//! What recognises the text in a picture. The caller supplies it: a program natively, and wasm in the page.

use std::fmt::Debug;

/// The resolution at which an engine is shown a page of the usual size.
pub const DOTS_PER_INCH: u32 = 300;

/// A byte for each pixel, from black to white, in rows from the top.
#[derive(Clone, Debug, PartialEq)]
pub struct GreyPicture {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<u8>,
}

pub trait Engine: Debug + Send + Sync {
    /// The picture's words and their boxes, as Tesseract writes them in hOCR.
    fn hocr(&self, picture: &GreyPicture) -> Result<String, String>;

    /// Hears that so many pages of the file at `path` come next.
    fn begin(&self, _path: &str, _pages: usize) {}
}
