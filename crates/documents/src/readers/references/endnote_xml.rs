//! EndNote's XML, which Mendeley and Zotero also write: a `<record>` for each reference.

use roxmltree::Node;

use super::endnote::ris_kind;
use super::fields::{Fields, by_position, paired};
use crate::input::error::ReadError;
use crate::input::file::Text;
use crate::input::lines::LineIndex;
use crate::input::xml;
use crate::readers::symbols::as_drawn;
use crate::{Options, Stream};

const AS_RIS: [(&str, &str); 29] = [
    ("title", "TI"),
    ("abstract", "AB"),
    ("authors", "AU"),
    ("secondary-authors", "A2"),
    ("year", "PY"),
    ("pub-dates", "DA"),
    ("electronic-resource-num", "DO"),
    ("secondary-title", "T2"),
    ("tertiary-title", "T3"),
    ("alt-title", "J2"),
    ("short-title", "ST"),
    ("translated-title", "TT"),
    ("volume", "VL"),
    ("number", "IS"),
    ("pages", "SP"),
    ("keywords", "KW"),
    ("related-urls", "UR"),
    ("web-urls", "UR"),
    ("language", "LA"),
    ("isbn", "SN"),
    ("publisher", "PB"),
    ("pub-location", "CY"),
    ("auth-address", "AD"),
    ("accession-num", "AN"),
    ("notes", "N1"),
    ("label", "LB"),
    ("caption", "CA"),
    ("remote-database-name", "DB"),
    ("rec-number", "ID"),
];
/// These only hold other fields.
const GROUPS: [&str; 5] = ["contributors", "titles", "dates", "urls", "periodical"];
/// These describe the library, not the reference.
const OF_THE_LIBRARY: [&str; 3] = ["database", "source-app", "foreign-keys"];

pub fn is_recognised(head: &str) -> bool {
    let has_own_element = ["<ref-type", "<titles>", "<contributors>"].iter().any(|element| head.contains(element));
    matches!(xml::root_name(head), Some("xml" | "records")) && head.contains("<record") && has_own_element
}

/// A raised or lowered part gets the tags that other databases write, and loses them with theirs.
fn text_of(field: Node, is_prose: bool) -> String {
    let mut text = String::new();
    for piece in field.descendants().filter(Node::is_text) {
        let style = |name| piece.parent().and_then(|style| style.attribute(name)).unwrap_or_default();
        let drawn = as_drawn(style("font"), piece.text().unwrap_or_default());
        match style("face") {
            face if is_prose && face.contains("superscript") => text.extend(["<sup>", &drawn, "</sup>"]),
            face if is_prose && face.contains("subscript") => text.extend(["<sub>", &drawn, "</sub>"]),
            _ => text.push_str(&drawn),
        }
    }
    text
}

fn add_children(parent: Node, fields: &mut Fields) {
    for field in parent.children().filter(Node::is_element) {
        match field.tag_name().name() {
            name if OF_THE_LIBRARY.contains(&name) => {}
            name if GROUPS.contains(&name) => add_children(field, fields),
            "ref-type" => fields.add("TY", ris_kind(field.attribute("name").unwrap_or_default())),
            "full-title" => add_values(field, "JF", fields),
            name => match paired(&AS_RIS, name) {
                Some(tag) => add_values(field, tag, fields),
                None => add_values(field, &format!("EndNote {name}"), fields),
            },
        }
    }
}

/// A field is a list, as of authors, or else one text.
fn add_values(field: Node, tag: &str, fields: &mut Fields) {
    let is_prose = matches!(tag, "TI" | "AB");
    let items = field.children().filter(|item| !is_prose && item.is_element() && !item.has_tag_name("style"));
    let mut values: Vec<String> = items.map(|item| text_of(item, false)).collect();
    if values.is_empty() {
        values.push(text_of(field, is_prose));
    }
    for line in values.iter().flat_map(|value| value.split(['\r', '\n'])) {
        if is_prose { fields.extend(tag, line) } else { fields.add(tag, line) }
    }
}

pub fn read(text: Text, reading: &Options) -> Result<Stream, ReadError> {
    let file = text.file.clone();
    // EndNote passes on control characters from pasted abstracts, which XML forbids.
    let source = text.into_string()?.replace(|character| character < ' ' && !"\t\n\r".contains(character), " ");
    let lines = LineIndex::new(&source);
    let library = xml::parse(&source, &lines, &file)?;
    let lists = library.descendants().filter(|node| node.has_tag_name("records"));
    let records = lists.flat_map(|list| xml::children(list, "record")).map(|record| {
        let mut fields = Fields::at(lines.at(record.range().start));
        add_children(record, &mut fields);
        fields
    });
    by_position(records.collect(), &file, reading, "there is no EndNote <record> within <records>")
}
