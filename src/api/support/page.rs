//! The built page inside the binary, as a site or as one file.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};

use super::inputs::files_under;
use super::lazy_part::{LazyPart, compressed};
use super::notices;
use super::output::write_documents;
use hare_core::scores::Scores;
use hare_core::scores::text_parts::TextParts;
use hare_formats::kd::bundle::{self, exported};
use hare_model::model::Model;
use hare_model::portable;

macro_rules! built {
    ($name:literal) => {
        ($name, include_bytes!(concat!(env!("OUT_DIR"), "/page/", $name)) as &[u8])
    };
}

/// `build.rs` leaves the built ones empty where it cannot build the page.
const BUILT: [(&str, &[u8]); 9] = [
    ("index.html", include_bytes!("../../../index.html")),
    ("style.css", include_bytes!("../../../style/style.css")),
    ("boot.js", include_bytes!("../../../assets/boot.js")),
    built!("hare.js"),
    built!("hare_bg.wasm"),
    built!("hare-worker.js"),
    built!("hare-worker_bg.wasm"),
    built!("hare-review-worker.js"),
    built!("hare-review-worker_bg.wasm"),
];
/// What the page runs beyond its first screen.
const CODE: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/code.rs"));
const FIRST_SCREEN: [&str; 4] = ["style.css", "hare.js", "boot.js", "hare_bg.wasm"];
const REVIEW_WORKER: [&str; 2] = ["hare-review-worker.js", "hare-review-worker_bg.wasm"];
/// The heavy readers, and what runs a model.
const WORKER: [&str; 2] = ["hare-worker.js", "hare-worker_bg.wasm"];
pub const DEMO: &[u8] = include_bytes!("../../../assets/demo.json.gz");
const DEMO_NAME: &str = "demo.json.gz";
pub const INDEX_NAME: &str = "index.html";
pub const DATA_NAME: &str = "scores.json.gz";
pub const MODEL_NAME: &str = "hare-model.gz";
const NO_PAGE: &str = "this hare was built without its page, because Rust's wasm target was missing. \
    Run `rustup target add wasm32-unknown-unknown`, then install hare again";

/// What a page comes with.
#[derive(Clone, Default)]
pub struct Load {
    /// Gzipped. The page opens it as it loads.
    pub data: Option<Vec<u8>>,
    pub finder: Option<Finder>,
    /// Those that were asked for, beyond what every page has.
    pub parts: Vec<LazyPart>,
}

impl Load {
    pub fn of_data(data: Vec<u8>) -> Self {
        Self { data: Some(data), ..Self::default() }
    }

    /// Scores to read, and nothing more.
    fn is_report(&self) -> bool {
        self.data.is_some() && self.finder.is_none() && self.parts.is_empty()
    }

    /// What a page needs to open any file too. A site has them all, since it sends each only when it is used.
    fn all_parts(&self) -> Result<Vec<LazyPart>> {
        let mut parts = parts_of_report()?;
        for name in WORKER {
            parts.push(built_part(name)?);
        }
        parts.extend(self.finder.as_ref().map(|finder| LazyPart::new(MODEL_NAME, finder.gzipped.clone())));
        parts.extend(self.parts.iter().cloned());
        Ok(parts)
    }
}

/// What a page needs to read and review its scores.
fn parts_of_report() -> Result<Vec<LazyPart>> {
    let code = CODE.iter().map(|&(name, bytes)| Ok(LazyPart::new(name, bytes)));
    code.chain(REVIEW_WORKER.into_iter().map(built_part)).collect()
}

/// A model that scores whatever is opened in the page.
#[derive(Clone)]
pub struct Finder {
    name: String,
    finds: String,
    gzipped: Vec<u8>,
}

impl Finder {
    pub fn new(model: &Model, with_examples: bool) -> Result<Self> {
        let gzipped = compressed(&portable::pack(model, with_examples)?)?;
        Ok(Self { name: model.set().name.clone(), finds: model.set().topics(), gzipped })
    }
}

fn with_model_name(html: &str, finder: Option<&Finder>) -> Result<String> {
    let Some(Finder { name, finds, .. }) = finder else { return Ok(html.to_owned()) };
    let html = with_address(html, "hare-model-name", &html_escape::encode_double_quoted_attribute(name))?;
    with_address(&html, "hare-model-finds", &html_escape::encode_double_quoted_attribute(finds))
}

fn asset(name: &str) -> Result<&'static [u8]> {
    let found = BUILT.iter().find(|(own, _)| *own == name).map_or(&[][..], |(_, bytes)| bytes);
    ensure!(!found.is_empty(), NO_PAGE);
    Ok(found)
}

fn built_part(name: &'static str) -> Result<LazyPart> {
    Ok(LazyPart::new(name, asset(name)?))
}

fn text(name: &str) -> Result<&'static str> {
    Ok(str::from_utf8(asset(name)?)?)
}

pub fn check() -> Result<()> {
    asset("hare_bg.wasm").map(drop)
}

/// Of all that this binary holds, which is no part of a page if it was built without one.
pub fn own_notices() -> String {
    notices::text(&Load::default().all_parts().unwrap_or_default())
}

pub fn gzipped(scores: &Scores) -> Result<Vec<u8>> {
    let mut zipped = GzEncoder::new(Vec::new(), Compression::new(3));
    write_documents(&mut zipped, &scores.sets, scores.documents.iter().map(Ok))?;
    Ok(zipped.finish()?)
}

/// The page's data, if `paths` is one file that `hare kd score --export` wrote.
pub fn submission(paths: &[PathBuf]) -> Result<Option<Vec<u8>>> {
    let [path] = paths else { return Ok(None) };
    let files = if path.is_file() { files_under(path)? } else { Vec::new() };
    let Some(file) = files.first().filter(|file| bundle::is_export(file)) else { return Ok(None) };
    compressed(&exported(&bundle::from_export(file)?)).map(Some)
}

/// Replaces the tag of `index.html` that holds `marker`, and its closing tag if it is a script.
fn replace_tag(html: &str, marker: &str, with: &str) -> Result<String> {
    let at = html.find(marker).ok_or_else(|| anyhow::anyhow!("the page has no {marker}"))?;
    let start = html[..at].rfind('<').unwrap_or(at);
    let end = at + html[at..].find('>').map_or(0, |end| end + 1);
    Ok([&html[..start], with, html[end..].trim_start_matches("</script>")].concat())
}

fn with_address(html: &str, name: &str, address: &str) -> Result<String> {
    replace_tag(html, &format!("\"{name}\""), &address_tag(name, address))
}

fn address_tag(name: &str, address: &str) -> String {
    format!("<meta name=\"{name}\" content=\"{address}\">")
}

/// Whether a site's `index` opens the data file beside it.
pub fn opens_data(index: &str) -> bool {
    index.contains(&address_tag("hare-data", DATA_NAME))
}

/// The lazy parts that a site's `index` lists.
pub fn listed_parts(index: &str) -> Vec<&str> {
    let names = index.split_once("<meta name=\"hare-parts\" content=\"").and_then(|(_, rest)| rest.split_once('"'));
    names.map(|(names, _)| names.split(' ').collect()).unwrap_or_default()
}

/// `index.html`, saying what it comes with.
fn index(load: &Load, parts: &[LazyPart]) -> Result<String> {
    let names: Vec<&str> = parts.iter().map(|part| part.name).collect();
    let html = with_address(text("index.html")?, "hare-parts", &names.join(" "))?;
    with_model_name(&html, load.finder.as_ref())
}

/// Each file's name and content, with `index.html` last.
pub fn site(load: Load, text_parts: Option<&TextParts>) -> Result<Vec<(&'static str, Vec<u8>)>> {
    let parts = notices::added_to(load.all_parts()?);
    let index = with_address(&index(&load, &parts)?, "hare-data", if load.data.is_some() { DATA_NAME } else { "" })?;
    let index = with_address(&index, "hare-text", &text_parts.map(TextParts::to_string).unwrap_or_default())?;
    // A finder speaks only of its own topic.
    let has_demo = load.finder.is_none();
    let index = with_address(&index, "hare-demo", if has_demo { DEMO_NAME } else { "" })?;
    let mut files = Vec::from_iter(has_demo.then(|| (DEMO_NAME, DEMO.to_vec())));
    for name in FIRST_SCREEN {
        files.push((name, asset(name)?.to_vec()));
    }
    files.extend(parts.into_iter().map(|part| (part.name, part.bytes.into_owned())));
    files.extend(load.data.map(|data| (DATA_NAME, data)));
    files.push((INDEX_NAME, index.into_bytes()));
    Ok(files)
}

/// Users' documents go in as base64 only, so nothing in them can be markup. The policy allows no request at all.
pub fn single_file(load: &Load) -> Result<String> {
    let parts = notices::added_to(if load.is_report() { parts_of_report()? } else { load.all_parts()? });
    let address = |gzipped: &[u8]| format!("data:application/gzip;base64,{}", STANDARD.encode(gzipped));
    // The glue asks for its own address, which an inline script does not need and a notebook's frame cannot give.
    let glue = text("hare.js")?.replace("document.currentScript !== null", "false");
    // A browser hashes inline text after turning CRLF into LF.
    let script = [&glue, text("boot.js")?].join("\n").replace('\r', "");
    let style = text("style.css")?.replace('\r', "");
    let hash = |text: &str| format!("'sha256-{}'", STANDARD.encode(Sha256::digest(text)));
    let policy = format!(
        "default-src 'none'; script-src {} 'wasm-unsafe-eval'; worker-src blob:; style-src {}; connect-src data:; img-src data:; base-uri 'none'; form-action 'none'",
        hash(&script),
        hash(&style)
    );
    let policy = format!("<meta http-equiv=\"Content-Security-Policy\" content=\"{policy}\">");
    let mut html = replace_tag(&index(load, &parts)?, "\"Content-Security-Policy\"", &policy)?;
    html = replace_tag(&html, "\"hare.js\"", "")?;
    html = replace_tag(&html, "\"preload\"", "")?;
    html = replace_tag(&html, "\"style.css\"", &format!("<style>{style}</style>"))?;
    let is_empty = load.data.is_none() && load.finder.is_none();
    html = with_address(&html, "hare-demo", &if is_empty { address(DEMO) } else { String::new() })?;
    html = with_address(&html, "hare-data", &load.data.as_deref().map(address).unwrap_or_default())?;
    // The lazy parts come after the script, so that the first screen does not wait for them.
    let mut tail = built_part("hare_bg.wasm")?.inlined()? + &format!("<script>{script}</script>");
    for part in &parts {
        tail += &part.inlined()?;
    }
    replace_tag(&html, "\"boot.js\"", &tail)
}
