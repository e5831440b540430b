//! OpenDocument text, as it reads with all changes accepted. Notes, headers and footers come after the body.

mod forms;
mod lists;
mod styles;
#[cfg(test)]
mod tests;
mod writer;

use std::collections::HashSet;

use roxmltree::{Document, Node};

use super::archive::Archive;
use super::blocks::add_margins;
use super::html::read_html;
use super::package::{attribute, child, name, parse, part};
use crate::extracted::{Doubt, Prose};
use crate::input::xml;
use crate::refusal::Refusal;
use styles::Styles;
use writer::Writer;

const KIND: &str = "OpenDocument text";

pub fn read(bytes: Vec<u8>) -> Result<Prose, Refusal> {
    let mut package = Archive::open_office(bytes, KIND)?;
    if part(&mut package, "META-INF/manifest.xml")?.is_some_and(|manifest| manifest.contains(":encryption-data")) {
        return Err(Refusal::Locked);
    }
    let content = part(&mut package, "content.xml")?.ok_or(Refusal::Invalid(KIND))?;
    let content = parse(&content)?;
    let body = child(content.root_element(), &["body", "text"]).ok_or(Refusal::Invalid(KIND))?;
    let shared = part(&mut package, "styles.xml")?;
    let shared = shared.as_deref().map(parse).transpose()?;
    let shared = shared.as_ref().map(Document::root_element);

    // Each part has automatic styles of its own, whose names may clash.
    let styles = Styles::of(shared.into_iter().chain([content.root_element()]));
    let mut stored = forms::answers(body);
    stored.extend(formulas(&mut package, body));
    let mut writer = Writer::new(&styles, stored);
    let mut blocks = writer.blocks_of(body);
    for note in std::mem::take(&mut writer.notes) {
        blocks.paragraphs(&writer.blocks_of(note).finish());
    }
    let margin_styles = Styles::of(shared.into_iter());
    let mut margin_writer = Writer::new(&margin_styles, Default::default());
    let pages = shared.and_then(|root| child(root, &["master-styles"])).into_iter().flat_map(|pages| pages.children());
    let is_margin = |&node: &Node| name(node).starts_with("header") || name(node).starts_with("footer");
    let margins =
        pages.flat_map(|page| page.children()).filter(is_margin).filter(|&margin| writer::is_displayed(margin));
    add_margins(&mut blocks, &margins.map(|margin| margin_writer.blocks_of(margin).finish()).collect::<Vec<_>>());
    let doubts = writer.has_object.then(|| Doubt::LeftOut("a chart or another embedded object".into()));
    Ok(Prose { text: blocks.finish(), doubts: doubts.into_iter().collect(), ..Prose::default() })
}

/// Each is an embedded file of MathML, and is given with its address.
fn formulas<'a>(package: &mut Archive, body: Node<'a, '_>) -> Vec<(&'a str, String)> {
    let objects = body.descendants().filter(|&node| name(node) == "object");
    let addresses: HashSet<&str> = objects.filter_map(|object| attribute(object, "href")).collect();
    let formula = |address: &'a str| {
        let folder = address.strip_prefix("./").unwrap_or(address);
        let content = part(package, &format!("{folder}/content.xml")).ok()??;
        xml::root_name(&content).filter(|&root| root == "math")?;
        Some((address, read_html(&content).ok()?.text))
    };
    addresses.into_iter().filter_map(formula).collect()
}
