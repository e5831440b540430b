//! The files that a PDF holds: a portfolio's documents, and those attached to it or to its pages.

use std::collections::HashSet;

use hayro_font::hayro_syntax::Pdf;
use hayro_font::hayro_syntax::object::{Dict, Stream};

use super::objects::{dictionaries, has_name, text_under};
use crate::extracted::Member;
use crate::limits::{MAX_ENTRIES, MAX_PART_BYTES, MAX_UNPACKED_BYTES};
use crate::refusal::Refusal;

/// The keys of a file's name and of its content, the best first.
const NAME_KEYS: [&str; 5] = ["UF", "F", "Unix", "DOS", "Mac"];

pub fn read<'a>(pdf: &'a Pdf, catalog: &Dict<'a>) -> Result<Vec<Member>, Refusal> {
    let mut files = listed(pdf, catalog)?;
    files.extend(dictionaries(catalog, "AF", pdf.xref()));
    for page in pdf.pages().iter() {
        let annotations = dictionaries(page.raw(), "Annots", pdf.xref());
        let clipped_on = annotations.iter().filter(|annotation| has_name(annotation, "Subtype", "FileAttachment"));
        files.extend(clipped_on.filter_map(|annotation| annotation.get::<Dict>("FS")));
    }
    let mut members = Vec::new();
    let mut taken = HashSet::new();
    let mut total = 0;
    for file in &files {
        // One without content only points to a file elsewhere.
        let Some(contents) = file.get::<Dict>("EF") else { continue };
        let stream = NAME_KEYS.iter().find_map(|key| contents.get::<Stream>(key));
        if stream.as_ref().is_some_and(|stream| !taken.insert(stream.obj_id())) {
            continue;
        }
        let bytes = stream.and_then(|stream| Some(stream.decoded_data().ok()?.into_owned()));
        let size = bytes.as_ref().map_or(0, Vec::len) as u64;
        total += size;
        if size > MAX_PART_BYTES || total > MAX_UNPACKED_BYTES {
            return Err(Refusal::UnpacksTooLarge);
        }
        members.push(Member { name: name(file), bytes: bytes.ok_or_else(|| "the attachment is damaged".to_owned()) });
    }
    Ok(members)
}

/// Those of the document's own list, which is a tree.
fn listed<'a>(pdf: &'a Pdf, catalog: &Dict<'a>) -> Result<Vec<Dict<'a>>, Refusal> {
    let root = catalog.get::<Dict>("Names").and_then(|names| names.get::<Dict>("EmbeddedFiles"));
    let mut waiting = Vec::from_iter(root);
    let mut visited = HashSet::new();
    let mut files = Vec::new();
    while let Some(node) = waiting.pop() {
        if !visited.insert(node.data().as_ptr()) {
            continue;
        }
        files.extend(dictionaries(&node, "Names", pdf.xref()));
        waiting.extend(dictionaries(&node, "Kids", pdf.xref()).into_iter().rev());
        if files.len() + waiting.len() > MAX_ENTRIES {
            return Err(Refusal::TooManyEntries);
        }
    }
    Ok(files)
}

/// Without the folders that it had on its author's machine.
fn name(file: &Dict) -> String {
    let path = NAME_KEYS.iter().filter_map(|key| text_under(file, key)).find(|path| !path.is_empty());
    let name = path.as_deref().and_then(|path| path.rsplit(['/', '\\']).next());
    name.filter(|name| !name.trim_matches(['.', ' ']).is_empty()).unwrap_or("attachment").to_owned()
}
