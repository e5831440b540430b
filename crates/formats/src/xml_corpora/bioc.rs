//! BioC XML: a collection of documents, each of passages or sentences that lie at stated offsets.

use roxmltree::Node;

use crate::input::counting::{Offsets, RawRange};
use crate::input::error::{ReadError, quoted};
use crate::input::file::{File, Text};
use crate::input::lines::LineIndex;
use crate::input::locate::{Convention, RawSpan, Target, locate};
use crate::input::spans::{RawGold, RawRelation, offset};
use crate::input::xml::{self, children};
use crate::{ReadOptions, Record, Stream};
use hare_core::corpus::Document;
use hare_core::corpus::offsets::char_count;

/// The gap between two passages is kept up to this length, so that offsets stay those of the file.
const MAX_GAP: u32 = 1000;

pub fn is_recognised(head: &str) -> bool {
    xml::root_name(head) == Some("collection") && ["<source", "<passage"].iter().any(|tag| head.contains(tag))
}

fn child_text<'a>(node: Node<'a, '_>, name: &'static str) -> Option<&'a str> {
    children(node, name).next().map(|child| child.text().unwrap_or_default())
}

fn infon<'a>(node: Node<'a, '_>, key: &str) -> Option<&'a str> {
    children(node, "infon").find(|infon| infon.attribute("key") == Some(key))?.text()
}

/// A passage or a sentence.
struct Part<'a> {
    text: &'a str,
    /// Its offset by the file's count.
    stated: u32,
    /// Its offset in the document's text.
    placed: u32,
}

impl Part<'_> {
    fn in_code_points(&self, stated: u32) -> Option<u32> {
        self.placed.checked_add(stated.checked_sub(self.stated)?)
    }

    fn in_bytes(&self, stated: u32) -> Option<u32> {
        Some(self.placed + char_count(self.text.get(..stated.checked_sub(self.stated)? as usize)?))
    }

    fn in_utf16(&self, stated: u32) -> Option<u32> {
        let units = self.text.encode_utf16().take(stated.checked_sub(self.stated)? as usize);
        Some(self.placed + char::decode_utf16(units).count() as u32)
    }
}

struct Reader<'a> {
    file: &'a File,
    lines: LineIndex<'a>,
    reading: &'a ReadOptions,
}

impl Reader<'_> {
    fn line(&self, node: Node) -> usize {
        self.lines.at(node.range().start)
    }

    fn target<'a>(&'a self, text: &'a str) -> Target<'a> {
        Target::new(text, Convention::Exactly(Offsets::CodePoints), &self.file.path)
    }

    fn number(&self, node: Node, text: Option<&str>) -> Result<u32, ReadError> {
        offset(text.unwrap_or_default()).map_err(|cause| self.file.line(self.line(node)).error(cause))
    }

    /// Appends each part's text to `text`, with line ends between them.
    fn parts<'a>(&self, document: Node<'a, '_>, text: &mut String) -> Result<Vec<Part<'a>>, ReadError> {
        let mut parts = Vec::new();
        let mut length = 0;
        for node in document.descendants().filter(|node| node.has_tag_name("passage") || node.has_tag_name("sentence"))
        {
            let Some(own) = child_text(node, "text").filter(|own| !own.is_empty()) else { continue };
            let stated = self.number(node, child_text(node, "offset"))?;
            // A passage may give its text both whole and by sentence.
            if node.has_tag_name("sentence") && node.parent().and_then(|passage| child_text(passage, "text")) > Some("")
            {
                continue;
            }
            let gap = stated.saturating_sub(length).clamp(u32::from(length > 0), MAX_GAP);
            text.extend((0..gap).map(|_| '\n'));
            text.push_str(own);
            parts.push(Part { text: own, stated, placed: length + gap });
            length += gap + char_count(own);
        }
        Ok(parts)
    }

    fn span(&self, node: Node) -> Result<RawSpan, ReadError> {
        let mut ranges = Vec::new();
        for location in children(node, "location") {
            let start = self.number(location, location.attribute("offset"))?;
            let length = self.number(location, location.attribute("length"))?;
            ranges.push(RawRange { start, end: start.saturating_add(length) });
        }
        let line = self.line(node);
        let label = infon(node, "type").or_else(|| infon(node, "label"));
        let label = label.ok_or_else(|| self.file.line(line).error("the annotation has no infon named \"type\""))?;
        let quote = child_text(node, "text").filter(|quote| !quote.is_empty()).map(str::to_owned);
        Ok(RawSpan { id: node.attribute("id").map(str::to_owned), label: label.to_owned(), ranges, quote, line })
    }

    /// Tools count in code points, bytes or UTF-16 units. The first count that every quote bears out is taken.
    fn place(&self, spans: &[RawSpan], parts: &[Part], text: &str) -> Result<Vec<RawSpan>, ReadError> {
        let counted = |count: fn(&Part, u32) -> Option<u32>| {
            let mut spans = spans.to_vec();
            for span in &mut spans {
                for RawRange { start, end } in &mut span.ranges {
                    let part = parts[..parts.partition_point(|part| part.stated <= *start)].last();
                    let placed = part.and_then(|part| count(part, *start).zip(count(part, *end)));
                    let outside = || format!("the span {start}-{end} lies outside the passages");
                    (*start, *end) = placed.ok_or_else(|| self.file.line(span.line).error(outside()))?;
                }
            }
            locate(&spans, self.target(text), self.reading).map(|_| spans)
        };
        counted(|part, at| part.in_code_points(at)).or_else(|error| {
            let other = counted(|part, at| part.in_bytes(at)).or_else(|_| counted(|part, at| part.in_utf16(at)));
            other.map_err(|_| error)
        })
    }

    fn relation(&self, node: Node) -> Option<RawRelation> {
        let line = self.line(node);
        let ends: Vec<&str> = children(node, "node").filter_map(|end| end.attribute("refid")).collect();
        let [from, to] = ends[..] else {
            self.reading.notices.add("relations that do not join two spans, left out", self.file.line(line));
            return None;
        };
        let label = ["type", "relation", "relation type"].iter().find_map(|key| infon(node, key)).unwrap_or("related");
        Some(RawRelation { from: from.to_owned(), to: to.to_owned(), label: label.to_owned(), line })
    }

    fn document(&self, node: Node, position: usize, is_annotated: bool) -> Result<Document, ReadError> {
        let id = child_text(node, "id").map(str::trim).filter(|id| !id.is_empty() && *id != "unknown");
        let mut document =
            Document::new(id.map_or_else(|| format!("{}-{position}", self.file.title()), Into::into), "");
        let parts = self.parts(node, &mut document.text)?;
        for infon in children(node, "infon") {
            document
                .meta
                .extend(infon.attribute("key").zip(infon.text()).map(|(key, value)| (key.into(), value.into())));
        }
        if is_annotated {
            let named = |name| node.descendants().filter(move |node| node.has_tag_name(name));
            let spans = named("annotation").map(|node| self.span(node)).collect::<Result<Vec<_>, _>>()?;
            let spans = self.place(&spans, &parts, &document.text)?;
            let relations = named("relation").filter_map(|node| self.relation(node)).collect();
            let gold = RawGold { relations, ..RawGold::of(spans) };
            document.gold = Some(gold.check(self.target(&document.text), self.reading)?);
        }
        Ok(document)
    }
}

/// BioC files name their DTD, which the parser refuses. One that defines entities itself is still refused.
fn remove_doctype(source: &mut String) {
    let prolog = &source[..source.find("<collection").unwrap_or(0)];
    let Some(start) = prolog.find("<!DOCTYPE") else { return };
    if let Some((doctype, _)) = prolog[start..].split_once('>').filter(|(doctype, _)| !doctype.contains('[')) {
        let line_ends: String = doctype.matches('\n').collect();
        source.replace_range(start..=start + doctype.len(), &line_ends);
    }
}

/// A collection with no annotation at all, such as PubMed Central's, is unlabelled.
pub fn read(text: Text, reading: &ReadOptions) -> Result<Stream, ReadError> {
    let file = text.file.clone();
    let mut source = text.into_string()?;
    remove_doctype(&mut source);
    let lines = LineIndex::new(&source);
    let tree = xml::parse(&source, &lines, &file)?;
    let root = tree.root_element();
    if !root.has_tag_name("collection") {
        let found = quoted(root.tag_name().name());
        return Err(file.line(1).error(format!("expected BioC's <collection>, found {found}")));
    }
    let is_annotated = root.descendants().any(|node| node.has_tag_name("annotation"));
    let reader = Reader { file: &file, lines, reading };
    let mut documents = Vec::new();
    for (position, node) in (1..).zip(children(root, "document")) {
        documents.push(Record::at(reader.line(node), reader.document(node, position, is_annotated)?));
    }
    Ok(Stream::of_list(documents))
}
