//! Word's `.docx`, as it reads with all changes accepted. Notes, headers and footers come after the body.

use std::collections::{HashMap, HashSet};

use roxmltree::Node;

use super::archive::Archive;
use super::blocks::{Blocks, Gap};
use crate::extracted::{Doubt, Prose};
use crate::input::file::File;
use crate::input::lines::LineIndex;
use crate::input::xml;
use crate::refusal::Refusal;

const KIND: &str = "Word document";

/// A link from one part of the package to another.
struct Relationship {
    /// The end of its type, such as `footnotes`.
    kind: String,
    path: String,
}

/// A footnote or an endnote that the text refers to.
#[derive(Clone, PartialEq, Eq, Hash)]
struct NoteId {
    /// The name of its element.
    kind: &'static str,
    id: String,
}

#[derive(Default)]
struct Writer {
    blocks: Blocks,
    notes: Vec<NoteId>,
    has_embedded_part: bool,
}

pub fn read(bytes: Vec<u8>) -> Result<Prose, Refusal> {
    let mut package = Archive::open_office(bytes, KIND)?;
    let main = relationships(&mut package, "")?.into_iter().find(|link| link.kind == "officeDocument");
    let main = main.map_or_else(|| "word/document.xml".to_owned(), |link| link.path);
    let body = part(&mut package, &main)?.ok_or(Refusal::Invalid(KIND))?;
    let body = parse(&body)?;
    if body.root_element().tag_name().name() != "document" {
        return Err(Refusal::Invalid(KIND));
    }
    let mut writer = Writer::default();
    writer.children(body.root_element(), &mut Vec::new());
    let links = relationships(&mut package, &main)?;
    for link in links.iter().filter(|link| matches!(link.kind.as_str(), "footnotes" | "endnotes")) {
        if let Some(notes) = part(&mut package, &link.path)? {
            writer.referred_notes(parse(&notes)?.root_element());
        }
    }
    let mut seen = HashSet::new();
    for link in links.iter().filter(|link| matches!(link.kind.as_str(), "header" | "footer")) {
        let Some(margin) = part(&mut package, &link.path)? else { continue };
        let mut own = Writer::default();
        own.children(parse(&margin)?.root_element(), &mut Vec::new());
        let text = own.blocks.finish();
        if text.contains(char::is_alphabetic) && seen.insert(text.clone()) {
            writer.blocks.gap(Gap::Paragraph);
            writer.blocks.exact(&text);
        }
    }
    let doubts = if writer.has_embedded_part { vec![Doubt::EmbeddedPart] } else { Vec::new() };
    Ok(Prose { text: writer.blocks.finish(), doubts, ..Prose::default() })
}

fn part(package: &mut Archive, path: &str) -> Result<Option<String>, Refusal> {
    package.part(path)?.map(|bytes| String::from_utf8(bytes).map_err(|_| Refusal::Invalid(KIND))).transpose()
}

fn parse(part: &str) -> Result<roxmltree::Document<'_>, Refusal> {
    let parsed = xml::parse(part, &LineIndex::new(part), &File::in_memory("", []));
    parsed.map_err(|error| Refusal::Damaged(error.cause().to_owned()))
}

/// Those of the part at `path`, in order of their own paths. The package's own have an empty `path`.
fn relationships(package: &mut Archive, path: &str) -> Result<Vec<Relationship>, Refusal> {
    let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    let Some(list) = part(package, &format!("{folder}_rels/{name}.rels"))? else { return Ok(Vec::new()) };
    let relationship = |node: Node| {
        let target = node.attribute("Target")?;
        let path = target.strip_prefix('/').map_or_else(|| format!("{folder}{target}"), str::to_owned);
        Some(Relationship { kind: node.attribute("Type")?.rsplit('/').next()?.to_owned(), path })
    };
    let mut links: Vec<_> = parse(&list)?.root_element().children().filter_map(relationship).collect();
    links.sort_by(|a, b| a.path.cmp(&b.path));
    links.dedup_by(|a, b| a.path == b.path);
    Ok(links)
}

// Names are matched without their namespace, which differs between the strict and the transitional standard.
fn child<'a, 'i>(node: Node<'a, 'i>, path: &[&str]) -> Option<Node<'a, 'i>> {
    path.iter().try_fold(node, |node, name| node.children().find(|child| child.tag_name().name() == *name))
}

fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.attributes().find(|attribute| attribute.name() == name).map(|attribute| attribute.value())
}

fn is_hidden(run: Node) -> bool {
    child(run, &["rPr", "vanish"]).is_some_and(|flag| !matches!(attribute(flag, "val"), Some("0" | "false" | "off")))
}

/// Of the Symbol font's characters, those that carry meaning in running text.
fn symbol(node: Node) -> Option<char> {
    let code = u32::from_str_radix(attribute(node, "char")?, 16).ok()?;
    if attribute(node, "font") != Some("Symbol") {
        return char::from_u32(code).filter(|character| !('\u{e000}'..='\u{f8ff}').contains(character));
    }
    let codes = "abgdekmpstcDW<>=+-\u{a3}\u{b3}\u{b0}\u{b1}\u{b4}\u{ae}\u{ad}\u{af}\u{b7}\u{b9}\u{bb}".chars();
    let meanings = "αβγδεκμπστχΔΩ<>=+−≤≥°±×→↑↓•≠≈".chars();
    let known = codes.zip(meanings).find(|&(known, _)| u32::from(known) == code & 0xff);
    Some(known.map_or(char::REPLACEMENT_CHARACTER, |(_, meaning)| meaning))
}

impl Writer {
    /// Text boxes are put in `boxes`, to follow the paragraph that anchors them.
    fn children<'a, 'i>(&mut self, node: Node<'a, 'i>, boxes: &mut Vec<Node<'a, 'i>>) {
        for child in node.children().filter(Node::is_element) {
            self.element(child, boxes);
        }
    }

    fn element<'a, 'i>(&mut self, node: Node<'a, 'i>, boxes: &mut Vec<Node<'a, 'i>>) {
        match node.tag_name().name() {
            "del" | "moveFrom" | "pPr" | "rPr" | "rt" => {}
            "r" if is_hidden(node) => {}
            "tr" if child(node, &["trPr", "del"]).is_some() => {}
            "tc" if child(node, &["tcPr", "cellDel"]).is_some() => {}
            "t" => self.blocks.exact(node.text().unwrap_or_default()),
            "tab" | "ptab" => self.blocks.gap(Gap::Tab),
            "br" | "cr" => self.blocks.gap(Gap::Line),
            "noBreakHyphen" => self.blocks.exact("-"),
            "sym" => self.blocks.exact(&symbol(node).map(String::from).unwrap_or_default()),
            "footnoteReference" => self.refer("footnote", node),
            "endnoteReference" => self.refer("endnote", node),
            "txbxContent" => boxes.push(node),
            "altChunk" => self.has_embedded_part = true,
            "p" => self.paragraph(node),
            "tr" => {
                self.blocks.row();
                self.children(node, boxes);
                self.blocks.row();
            }
            "tc" => {
                self.blocks.cell();
                self.children(node, boxes);
            }
            "AlternateContent" => self.first_alternative(node, boxes),
            _ => self.children(node, boxes),
        }
    }

    fn paragraph(&mut self, node: Node) {
        let mut boxes = Vec::new();
        self.children(node, &mut boxes);
        // With its mark deleted, a paragraph runs into the next.
        let is_merged = ["del", "moveFrom"].iter().any(|change| child(node, &["pPr", "rPr", change]).is_some());
        if !is_merged || !boxes.is_empty() {
            self.blocks.gap(Gap::Paragraph);
        }
        for text_box in boxes {
            self.children(text_box, &mut Vec::new());
        }
    }

    /// Word writes a text box or an emoji twice, the second time for older programs.
    fn first_alternative<'a, 'i>(&mut self, node: Node<'a, 'i>, boxes: &mut Vec<Node<'a, 'i>>) {
        let written = self.blocks.len() + boxes.len();
        for alternative in node.children().filter(Node::is_element) {
            self.children(alternative, boxes);
            if self.blocks.len() + boxes.len() > written {
                break;
            }
        }
    }

    fn refer(&mut self, kind: &'static str, reference: Node) {
        self.notes.extend(attribute(reference, "id").map(|id| NoteId { kind, id: id.to_owned() }));
    }

    /// A note whose reference was deleted is left out, as are the rules that Word keeps among the notes.
    fn referred_notes(&mut self, root: Node) {
        let keyed = root.children().filter_map(|note| Some(((note.tag_name().name(), attribute(note, "id")?), note)));
        let mut notes: HashMap<(&str, &str), Node> = keyed.collect();
        let referred = self.notes.clone();
        for NoteId { kind, id } in &referred {
            if let Some(note) = notes.remove(&(kind, id)) {
                let mut own = Self::default();
                own.children(note, &mut Vec::new());
                self.blocks.gap(Gap::Paragraph);
                self.blocks.exact(own.blocks.finish().trim_start());
            }
        }
    }
}
