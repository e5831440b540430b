//! HTML and Markdown, as the text that a reader sees.

use html5gum::{StartTag, Token, Tokenizer};
use pulldown_cmark::{Event, Options, Parser};

use super::blocks::{Blocks, Gap};
use crate::extracted::Prose;

const UNSEEN: [&str; 9] = ["script", "style", "template", "noscript", "iframe", "svg", "select", "rt", "annotation"];
const BLOCKS: [&str; 35] = [
    "address",
    "article",
    "aside",
    "blockquote",
    "caption",
    "center",
    "dd",
    "details",
    "dialog",
    "div",
    "dl",
    "dt",
    "fieldset",
    "figcaption",
    "figure",
    "footer",
    "form",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "header",
    "hr",
    "legend",
    "li",
    "main",
    "nav",
    "ol",
    "p",
    "pre",
    "section",
    "summary",
    "ul",
];
/// These always have an end tag, so it is known where a hidden one stops.
const HIDEABLE: [&str; 9] = ["div", "span", "section", "aside", "nav", "ul", "table", "form", "a"];

/// An element whose content is not shown, and how many of its name are open.
struct Unseen {
    name: String,
    depth: usize,
}

#[derive(Default)]
struct Page {
    blocks: Blocks,
    title: Blocks,
    is_in_title: bool,
    preformatted_depth: usize,
    unseen: Option<Unseen>,
}

fn is_unseen(name: &str, tag: &StartTag<()>) -> bool {
    let style = tag.attributes.get(&b"style"[..]).map(|style| String::from_utf8_lossy(style).replace(' ', ""));
    let is_hidden =
        tag.attributes.contains_key(&b"hidden"[..]) || style.is_some_and(|style| style.contains("display:none"));
    !tag.self_closing && (UNSEEN.contains(&name) || (is_hidden && HIDEABLE.contains(&name)))
}

impl Page {
    fn start(&mut self, tag: &StartTag<()>) {
        let name = String::from_utf8_lossy(&tag.name);
        if let Some(unseen) = &mut self.unseen {
            unseen.depth += usize::from(unseen.name == name && !tag.self_closing);
            return;
        } else if is_unseen(&name, tag) {
            self.unseen = Some(Unseen { name: name.into_owned(), depth: 1 });
            return;
        }
        match &*name {
            "title" => self.is_in_title = !tag.self_closing,
            "br" => self.blocks.gap(Gap::Line),
            "td" | "th" => self.blocks.cell(),
            "pre" => self.preformatted_depth += 1,
            _ => {}
        }
        self.border(&name);
    }

    fn end(&mut self, name: &str) {
        if let Some(unseen) = &mut self.unseen {
            unseen.depth -= usize::from(unseen.name == name);
            self.unseen.take_if(|unseen| unseen.depth == 0);
            return;
        }
        match name {
            "title" => self.is_in_title = false,
            "pre" => self.preformatted_depth = self.preformatted_depth.saturating_sub(1),
            _ => {}
        }
        self.border(name);
    }

    fn border(&mut self, name: &str) {
        if matches!(name, "tr" | "table") {
            self.blocks.row();
        } else if BLOCKS.contains(&name) {
            self.blocks.gap(Gap::Paragraph);
        }
    }

    fn text(&mut self, text: &str) {
        if self.unseen.is_some() {
            return;
        }
        if self.is_in_title {
            self.title.words(text);
        } else if self.preformatted_depth > 0 {
            self.preformatted(text);
        } else {
            self.blocks.words(text);
        }
    }

    fn preformatted(&mut self, text: &str) {
        for (index, line) in text.split('\n').enumerate() {
            if index > 0 {
                self.blocks.gap(Gap::Line);
            }
            self.blocks.exact(line);
        }
    }
}

pub fn read_html(html: &str) -> Prose {
    let mut tokenizer = Tokenizer::new(html);
    let mut page = Page::default();
    while let Some(Ok(token)) = tokenizer.next() {
        match token {
            Token::StartTag(tag) => {
                // XHTML may close a script or a title in its start tag.
                if !tag.self_closing
                    && let Some(state) = html5gum::naive_next_state(&tag.name)
                {
                    tokenizer.set_state(state);
                }
                page.start(&tag);
            }
            Token::EndTag(tag) => page.end(&String::from_utf8_lossy(&tag.name)),
            Token::String(text) => page.text(&String::from_utf8_lossy(&text)),
            _ => {}
        }
    }
    let title = Some(page.title.finish()).filter(|title| !title.is_empty());
    Prose { text: page.blocks.finish(), title, ..Prose::default() }
}

pub fn read_markdown(markdown: &str) -> Prose {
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
