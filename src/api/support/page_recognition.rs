//! Tesseract as wasm, with English, for a page that is to read scans. `scripts/build` puts its files in `dist/ocr`.

use std::io::Read;

use anyhow::{Result, ensure};
use flate2::read::GzDecoder;

use super::lazy_part::LazyPart;
use super::reading::ReadArgs;

macro_rules! built {
    ($name:literal) => {
        include_bytes!(concat!(env!("OUT_DIR"), "/ocr/", $name))
    };
}

/// `build.rs` leaves these empty where it does not find them.
const LIBRARY: &[u8] = built!("lib.js");
const WASM: &[u8] = built!("tesseract-core.wasm");
const ENGLISH: &[u8] = built!("eng.traineddata.gz");
const LICENCE: &[u8] = built!("LICENSE.md");
const NOT_BUILT: &str = "this hare was built without Tesseract for the page, as `cargo install` builds it. \
    Use a released hare or hare.html, or build it with scripts/build, which needs npm";
const NOTICE: &str = include_str!("../../../assets/recognition-notice.txt");

/// The library is a module, and a worker that starts from a blob in a file can run only a script.
fn script() -> Result<String> {
    let library =
        str::from_utf8(LIBRARY)?.replace("import.meta.url", "\"file:///\"").replace("\nexport {", "\nreturn {");
    let own = include_str!("../../../assets/recognition.js");
    Ok(format!("const {{ createOCREngine }} = (() => {{\n{library}\n}})();\n{own}"))
}

/// None without `--ocr`.
pub fn parts(options: &ReadArgs) -> Result<Vec<LazyPart>> {
    if !options.ocr {
        return Ok(Vec::new());
    }
    ensure!(!WASM.is_empty(), NOT_BUILT);
    let mut english = Vec::new();
    GzDecoder::new(ENGLISH).read_to_end(&mut english)?;
    let notice = format!("tesseract-wasm\n\n{}\n{NOTICE}", str::from_utf8(LICENCE)?);
    Ok(vec![
        LazyPart::new("hare-ocr.js", script()?.into_bytes()).with_notice(notice),
        LazyPart::new("hare-ocr.wasm", WASM),
        LazyPart::new("hare-ocr-eng.traineddata", english),
    ])
}
