//! The parts that Word shows within the body: files that a report generator put there whole, and diagrams.

use std::collections::HashMap;

use mail_parser::{MessageParser, PartType};

use super::links::Link;
use crate::extracted::Prose;
use crate::readers::archive::Archive;
use crate::readers::blocks::Blocks;
use crate::readers::package::{name, parse};
use crate::readers::{html, rtf};
use crate::refusal::Refusal;

/// By the id of their link. One that cannot be read is absent.
pub fn texts(
    package: &mut Archive,
    links: &[Link],
    read_word: impl Fn(Vec<u8>) -> Result<Prose, Refusal>,
) -> HashMap<String, Prose> {
    let is_chunk = |link: &&Link| link.kind.eq_ignore_ascii_case("aFChunk") || link.kind == "diagramData";
    let mut chunks: Vec<&Link> = links.iter().filter(is_chunk).collect();
    chunks.dedup_by_key(|link| &link.path);
    let read = |link: &Link| {
        let bytes = package.part(&link.path).ok()??;
        let prose = match link.path.rsplit('.').next()?.to_ascii_lowercase().as_str() {
            _ if link.kind == "diagramData" => diagram(&bytes)?,
            _ if bytes.starts_with(b"PK") => read_word(bytes).ok()?,
            _ if bytes.trim_ascii_start().starts_with(b"{\\rtf") => rtf::read(&bytes).ok()?,
            "txt" => plain(&html::decoded(&bytes).ok()?),
            "htm" | "html" | "xhtml" => html::read_html(&html::decoded(&bytes).ok()?).ok()?,
            _ => unnamed(&bytes)?,
        };
        Some((link.id.clone(), prose))
    };
    chunks.into_iter().filter_map(read).collect()
}

fn plain(text: &str) -> Prose {
    let mut blocks = Blocks::default();
    text.lines().for_each(|line| blocks.paragraphs(line));
    Prose { text: blocks.finish(), ..Prose::default() }
}

/// Generators often call a chunk `.dat`, so its start must tell a page from a web archive or plain text.
fn unnamed(bytes: &[u8]) -> Option<Prose> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(1024)]).to_ascii_lowercase();
    if head.lines().any(|line| line.starts_with("mime-version:") || line.starts_with("content-type: multipart")) {
        return web_archive(bytes.trim_ascii_start());
    }
    let text = html::decoded(bytes).ok()?;
    if !text.trim_start().starts_with('<') {
        return (!text.contains('\0')).then(|| plain(&text));
    }
    // Word's own flat XML is no page.
    html::read_html(&text).ok().filter(|_| !head.contains("<pkg:package") && !head.contains("<w:worddocument"))
}

fn web_archive(bytes: &[u8]) -> Option<Prose> {
    let message = MessageParser::default().parse(bytes)?;
    let page =
        message.parts.iter().find_map(|part| if let PartType::Html(page) = &part.body { Some(page) } else { None });
    html::read_html(page?).ok()
}

fn diagram(bytes: &[u8]) -> Option<Prose> {
    let data = parse(str::from_utf8(bytes).ok()?).ok()?;
    let mut blocks = Blocks::default();
    for paragraph in data.descendants().filter(|&node| name(node) == "p") {
        let pieces = paragraph.descendants().map(|node| match name(node) {
            "t" => node.text().unwrap_or_default(),
            "br" => "\n",
            _ => "",
        });
        blocks.paragraphs(&pieces.collect::<String>());
    }
    Some(Prose { text: blocks.finish(), ..Prose::default() })
}
