//! The XML parts of a Word or OpenDocument file.
//!
//! Names are matched without their namespace, which differs between the versions of each standard.

use roxmltree::{Document, Node};

use super::archive::Archive;
use crate::input::file::File;
use crate::input::lines::LineIndex;
use crate::input::xml;
use crate::refusal::Refusal;

/// XML is UTF-8, or UTF-16 with a byte-order mark.
pub fn part(package: &mut Archive, path: &str) -> Result<Option<String>, Refusal> {
    let Some(bytes) = package.part(path)? else { return Ok(None) };
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(Some(text.into_owned())),
        (.., true) => Err(Refusal::Damaged(format!("{path} is not text"))),
    }
}

pub fn parse(part: &str) -> Result<Document<'_>, Refusal> {
    let parsed = xml::parse(part, &LineIndex::new(part), &File::in_memory("", []));
    parsed.map_err(|error| Refusal::Damaged(error.cause().to_owned()))
}

pub fn name<'a>(node: Node<'a, '_>) -> &'a str {
    node.tag_name().name()
}

pub fn children<'a, 'i>(node: Node<'a, 'i>, wanted: &str) -> impl Iterator<Item = Node<'a, 'i>> {
    node.children().filter(move |&child| name(child) == wanted)
}

pub fn child<'a, 'i>(node: Node<'a, 'i>, path: &[&str]) -> Option<Node<'a, 'i>> {
    path.iter().try_fold(node, |node, wanted| children(node, wanted).next())
}

pub fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.attributes().find(|attribute| attribute.name() == name).map(|attribute| attribute.value())
}

#[cfg(test)]
pub mod tests {
    use std::io::{Cursor, Write};

    pub fn zipped(parts: &[(String, Vec<u8>)]) -> Vec<u8> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, content) in parts {
            zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(content).unwrap();
        }
        zip.finish().unwrap().into_inner()
    }
}
