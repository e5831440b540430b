//! Word's `.docx`, as it reads with all changes accepted. Notes, headers and footers come after the body.

mod chunks;
mod fields;
mod forms;
mod links;
mod numbering;
mod styles;
#[cfg(test)]
mod tests;
mod values;
mod writer;

use std::collections::HashMap;

use roxmltree::{Document, Node};

use super::archive::Archive;
use super::blocks::{Blocks, add_margins, worded_once};
use super::package::{attribute, name, parse, part};
use crate::extracted::Prose;
use crate::refusal::Refusal;
use links::{Link, links_of};
use numbering::Numbering;
use styles::Styles;
use writer::{Context, Writer};

const KIND: &str = "Word document";
/// How deep one Word file may lie within others.
const MAX_NESTING: usize = 2;

pub fn read(bytes: Vec<u8>) -> Result<Prose, Refusal> {
    read_nested(bytes, 0)
}

fn read_nested(bytes: Vec<u8>, nesting: usize) -> Result<Prose, Refusal> {
    let mut package = Archive::open_office(bytes, KIND)?;
    let main = links_of(&mut package, "")?.into_iter().find(|link| link.kind == "officeDocument");
    let main = main.map_or_else(|| "word/document.xml".to_owned(), |link| link.path);
    let body = part(&mut package, &main)?.ok_or(Refusal::Invalid(KIND))?;
    let body = parse(&body)?;
    if name(body.root_element()) != "document" {
        return Err(Refusal::Invalid(KIND));
    }
    let links = links_of(&mut package, &main)?;
    let styles = parts(&mut package, &links, &["styles"])?.pop();
    let styles = styles.as_deref().map(parse).transpose()?;
    let styles = styles.as_ref().map(Document::root_element).map(Styles::of).unwrap_or_default();
    let lists = parts(&mut package, &links, &["numbering"])?.pop();
    let lists = lists.as_deref().map(parse).transpose()?;
    let numbering = lists.as_ref().map(|lists| Numbering::of(lists.root_element(), &styles)).unwrap_or_default();
    let chunks = chunks::texts(&mut package, &links, |bytes| match nesting {
        MAX_NESTING => Err(Refusal::NestedTooDeep),
        _ => read_nested(bytes, nesting + 1),
    });
    let mut context = Context { styles, numbering, chunks, notes: Vec::new(), doubts: Vec::new() };

    let mut blocks = Writer::blocks_of(body.root_element(), &mut context);
    let mut bare = vec![blocks.bare.take()];
    for notes in parts(&mut package, &links, &["footnotes", "endnotes"])? {
        for mut note in referred_notes(parse(&notes)?.root_element(), &mut context) {
            bare.push(note.bare.take().trim().to_owned());
            blocks.paragraphs(note.finish().trim_start());
        }
    }
    let mut margins = Vec::new();
    let mut bare_margins = Vec::new();
    for margin in parts(&mut package, &links, &["header", "footer"])? {
        let mut margin = Writer::blocks_of(parse(&margin)?.root_element(), &mut context);
        bare_margins.push(margin.bare.take().trim_end().to_owned());
        margins.push(margin.finish());
    }
    add_margins(&mut blocks, &margins);
    bare.extend(worded_once(&bare_margins).cloned());
    bare.retain(|part| !part.is_empty());
    Ok(Prose { text: blocks.finish(), doubts: context.doubts, ..Prose::default() }.with_bare(&bare.join("\n\n")))
}

/// The parts that links of these kinds lead to, each once.
fn parts(package: &mut Archive, links: &[Link], kinds: &[&str]) -> Result<Vec<String>, Refusal> {
    let mut wanted: Vec<&Link> = links.iter().filter(|link| kinds.contains(&link.kind.as_str())).collect();
    wanted.dedup_by_key(|link| &link.path);
    wanted.into_iter().filter_map(|link| part(package, &link.path).transpose()).collect()
}

/// A note whose reference was deleted is left out, as are the rules that Word keeps among the notes.
fn referred_notes(root: Node, context: &mut Context) -> Vec<Blocks> {
    let keyed = root.children().filter_map(|note| Some(((name(note), attribute(note, "id")?.to_owned()), note)));
    let mut notes: HashMap<(&str, String), Node> = keyed.collect();
    let referred: Vec<Node> =
        context.notes.iter().filter_map(|note| notes.remove(&(note.kind, note.id.clone()))).collect();
    referred.into_iter().map(|note| Writer::blocks_of(note, context)).collect()
}
