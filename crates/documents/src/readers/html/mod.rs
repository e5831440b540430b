//! HTML and Markdown, as the text that a reader sees.

mod controls;
mod mathml;
mod page;
mod parsing;
mod sheets;
mod spans;
mod style;
mod tables;
#[cfg(test)]
mod tests;
mod tree;

use encoding_rs::{Encoding, UTF_8};
use pulldown_cmark::{Event, Options, Parser};

use super::blocks::Blocks;
use crate::extracted::Prose;
use crate::refusal::Refusal;
use style::Styles;
pub use tables::{Cell, tables};

/// The standard asks for the declaration within 1,024 bytes, but browsers look further.
const HEAD_BYTES: usize = 1 << 15;

pub fn read_html(html: &str) -> Result<Prose, Refusal> {
    let tree = parsing::parse(html)?;
    let sheets = sheets::on_screen(&tree);
    let mut blocks = page::blocks_of(tree.root(), &Styles::of(&sheets));
    let bare = blocks.bare.take();
    let mut title = Blocks::default();
    if let Some(element) = tree.root().descendants().find(|node| node.name() == "title" && node.is_html()) {
        title.words(&element.all_text());
    }
    let title = Some(title.finish()).filter(|title| !title.is_empty());
    Ok(Prose { text: blocks.finish(), title, ..Prose::default() }.with_bare(&bare))
}

pub fn read_markdown(markdown: &str) -> Result<Prose, Refusal> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    // A note's number would run into the word before it.
    let events = Parser::new_ext(markdown, options).filter(|event| !matches!(event, Event::FootnoteReference(_)));
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    read_html(&html)
}

/// The encoding that a page names in a `<meta>` or its XML declaration. `None` for one that was saved again as UTF-8
/// and still names its old encoding.
pub fn declared_encoding(bytes: &[u8]) -> Option<&'static str> {
    if !bytes.is_ascii() && str::from_utf8(bytes).is_ok() {
        return None;
    }
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(HEAD_BYTES)]).to_ascii_lowercase();
    let tree = parsing::parse(&head).ok()?;
    let in_meta = tree.root().descendants().filter(|node| node.name() == "meta").find_map(|meta| {
        let in_content = || meta.attribute("http-equiv").and(encoding_after("charset", meta.attribute("content")?));
        meta.attribute("charset")
            .and_then(|label| Encoding::for_label_no_replacement(label.as_bytes()))
            .or_else(in_content)
    });
    let in_xml = || encoding_after("encoding", head.strip_prefix("<?xml")?.split_once('>')?.0);
    // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    Some(in_meta.or_else(in_xml)?.output_encoding().name())
}

fn encoding_after(key: &str, text: &str) -> Option<&'static Encoding> {
    let value = text.split_once(key)?.1.trim_start_matches([' ', '=', '"', '\'']);
    Encoding::for_label_no_replacement(value.split([' ', ';', '"', '\'']).next()?.as_bytes())
}

/// The text of a page within another file, for which nobody can be asked to name an encoding.
pub fn decoded(bytes: &[u8]) -> Result<String, Refusal> {
    let declared = declared_encoding(bytes).and_then(|label| Encoding::for_label(label.as_bytes()));
    match declared.unwrap_or(UTF_8).decode(bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (_, encoding, true) => Err(Refusal::Damaged(format!("its HTML is not {} text", encoding.name()))),
    }
}
