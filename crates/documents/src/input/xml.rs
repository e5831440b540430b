//! Parses XML within a limit of depth, with errors by line.

use roxmltree::Node;

use crate::input::error::ReadError;
use crate::input::file::File;
use crate::input::lines::LineIndex;

/// The parser recurses, so depth is checked before it runs. Real files have a few levels.
const MAX_DEPTH: usize = 64;
/// How the parts that hold no elements open and close, after their `<`.
const OPAQUE: [(&str, &str); 3] = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>")];

pub fn parse<'a>(xml: &'a str, lines: &LineIndex, file: &File) -> Result<roxmltree::Document<'a>, ReadError> {
    if let Some(byte) = too_deep(xml) {
        return Err(file.line(lines.at(byte)).error(format!("the XML nests deeper than the limit of {MAX_DEPTH}")));
    }
    roxmltree::Document::parse(xml).map_err(|error| match error {
        roxmltree::Error::UnexpectedEndOfStream | roxmltree::Error::UnclosedRootNode => {
            file.line(lines.at(xml.len())).error("the XML is cut off")
        }
        error => file.line(error.pos().row as usize).error(format!("not valid XML: {error}")),
    })
}

/// The byte at which nesting first passes the limit.
fn too_deep(xml: &str) -> Option<usize> {
    let mut depth = 0usize;
    let mut rest = xml;
    while let Some((_, after)) = rest.split_once('<') {
        rest = after;
        if let Some((opening, closing)) = OPAQUE.iter().find(|(opening, _)| after.starts_with(opening)) {
            (_, rest) = after[opening.len()..].split_once(closing)?;
            continue;
        }
        let tag = after.split(['<', '>']).next().unwrap_or_default();
        if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !closes_itself(tag) {
            depth += 1;
        }
        if depth > MAX_DEPTH {
            return Some(xml.len() - after.len());
        }
    }
    None
}

/// `/>` may also stand within an attribute's quotes.
fn closes_itself(tag: &str) -> bool {
    let mut open_quote = None;
    for c in tag.chars() {
        match open_quote {
            None if c == '"' || c == '\'' => open_quote = Some(c),
            Some(quote) if quote == c => open_quote = None,
            _ => {}
        }
    }
    tag.ends_with('/') && open_quote.is_none()
}

/// The name of the first element, with its prefix, if `head` starts as XML does.
pub fn root_name(head: &str) -> Option<&str> {
    let mut rest = head.trim_start().strip_prefix('<')?;
    while rest.starts_with(['?', '!']) {
        let closing = if rest.starts_with("!--") { "-->" } else { ">" };
        rest = rest.split_once(closing)?.1.trim_start().strip_prefix('<')?;
    }
    rest.split(|c: char| c.is_whitespace() || c == '>' || c == '/').next()
}

pub fn children<'a, 'i>(node: Node<'a, 'i>, name: &'static str) -> impl Iterator<Item = Node<'a, 'i>> {
    node.children().filter(move |child| child.has_tag_name(name))
}
