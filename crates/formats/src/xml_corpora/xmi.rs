//! UIMA's XMI, as INCEpTION and WebAnno export it: one document, with offsets in UTF-16 units.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use roxmltree::Node;

use crate::input::counting::{Offsets, RawRange};
use crate::input::error::ReadError;
use crate::input::file::Text;
use crate::input::lines::LineIndex;
use crate::input::locate::{Convention, RawSpan, Target};
use crate::input::remedy::Remedy;
use crate::input::spans::{RawGold, RawRelation, Unread, offset};
use crate::input::xml;
use crate::{ReadOptions, Record, Stream};
use hare_core::corpus::Document;

const XMI: &str = "http://www.omg.org/XMI";
/// Parts of the namespaces of the layers that every export has, and that nobody annotated.
const STRUCTURE: [&str; 4] = ["/uima/", "/api/metadata/", "/api/segmentation/", "/org/dkpro/core/api/"];
const GRAMMAR: [&str; 3] = ["/api/lexmorph/", "/api/syntax/", "/api/transform/"];
/// Attributes that place an annotation, and say nothing about its class.
const PLACEMENT: [&str; 5] = ["sofa", "begin", "end", "Governor", "Dependent"];

pub fn is_recognised(head: &str) -> bool {
    xml::root_name(head).is_some_and(|name| name.rsplit(':').next() == Some("XMI"))
}

fn id<'a>(node: Node<'a, '_>) -> Option<&'a str> {
    node.attribute((XMI, "id"))
}

fn is_in(node: Node, namespaces: &[&str]) -> bool {
    node.tag_name().namespace().is_some_and(|own| namespaces.iter().any(|part| own.contains(part)))
}

/// The feature that names the class in each layer: `label`, a built-in layer's `value`, or a layer's only feature.
/// A layer with several features and no `label` is itself the class.
fn label_features<'a>(annotations: &[Node<'a, '_>]) -> HashMap<&'a str, &'a str> {
    let mut features: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for node in annotations {
        let own = node.attributes().filter(|feature| feature.namespace().is_none());
        // Numbers are references to other annotations, or measures.
        let named = own.filter(|feature| feature.value().contains(char::is_alphabetic));
        let names = named.filter(|feature| !matches!(feature.value(), "true" | "false")).map(|feature| feature.name());
        features.entry(node.tag_name().name()).or_default().extend(names.filter(|name| !PLACEMENT.contains(name)));
    }
    let is_identifier =
        |name: &str| name.ends_with("ID") || name.ends_with("Id") || matches!(name, "id" | "identifier");
    let chosen = features.into_iter().filter_map(|(layer, mut names)| {
        names.retain(|name| !is_identifier(name) && !matches!(*name, "comment" | "note"));
        let label = names.iter().find(|name| name.eq_ignore_ascii_case("label"));
        let only = if names.len() == 1 { names.first() } else { None };
        Some((layer, *label.or(only)?))
    });
    chosen.collect()
}

struct Cas<'a, 'i> {
    lines: LineIndex<'i>,
    label_features: HashMap<&'a str, &'a str>,
    /// A slot is an element of its own, with a role and a target.
    slots: HashMap<&'a str, Node<'a, 'i>>,
}

impl Cas<'_, '_> {
    fn label(&self, node: Node) -> String {
        let layer = node.tag_name().name();
        let value = self.label_features.get(layer).and_then(|&feature| node.attribute(feature));
        value.filter(|value| !value.trim().is_empty()).unwrap_or(layer).to_owned()
    }

    fn add(&self, node: Node, gold: &mut RawGold) -> Result<(), String> {
        let line = self.lines.at(node.range().start);
        if let (Some(from), Some(to)) = (node.attribute("Governor"), node.attribute("Dependent")) {
            gold.relations.push(RawRelation { from: from.into(), to: to.into(), label: self.label(node), line });
            return Ok(());
        }
        // UIMA leaves out an offset of 0.
        let start = offset(node.attribute("begin").unwrap_or("0"))?;
        let end = offset(node.attribute("end").unwrap_or("0"))?;
        let own = id(node).unwrap_or_default();
        // A span of no length at the start holds facts about the whole document.
        if (start, end) != (0, 0) {
            let label = self.label(node);
            gold.spans.push(RawSpan {
                id: Some(own.into()),
                label,
                ranges: vec![RawRange { start, end }],
                quote: None,
                line,
            });
        } else {
            gold.leave_unread(Unread::Remarks);
        }
        for feature in node.attributes().filter(|feature| !PLACEMENT.contains(&feature.name())) {
            for slot in feature.value().split(' ').filter_map(|reference| self.slots.get(reference)) {
                // A slot's type is named after its layer, so a number that only happens to equal its id is passed over.
                if slot.tag_name().name().starts_with(node.tag_name().name()) {
                    let label = slot.attribute("role").filter(|role| !role.is_empty()).unwrap_or(feature.name());
                    let to = slot.attribute("target").unwrap_or_default();
                    gold.relations.push(RawRelation { from: own.into(), to: to.into(), label: label.into(), line });
                }
            }
        }
        Ok(())
    }
}

pub fn read(text: Text, reading: &ReadOptions) -> Result<Stream, ReadError> {
    let file = text.file.clone();
    let source = text.into_string()?;
    let lines = LineIndex::new(&source);
    let tree = xml::parse(&source, &lines, &file)?;
    let elements: Vec<Node> = tree.root_element().children().filter(Node::is_element).collect();
    let sofas: Vec<Node> = elements.iter().copied().filter(|node| node.has_attribute("sofaString")).collect();
    let initial = sofas.iter().find(|sofa| sofa.attribute("sofaID") == Some("_InitialView"));
    let sofa = *initial.or(sofas.first()).ok_or_else(|| file.whole().error("the XMI holds no text (no sofaString)"))?;
    if sofas.len() > 1 {
        reading.notices.add("XMI files with further views, which were not read", &file.path);
    }
    let is_on_text = |node: &Node| node.attribute("sofa") == id(sofa) && node.has_attribute("end");
    let mut annotations: Vec<Node> = elements.iter().copied().filter(is_on_text).collect();
    // What was deleted can stay in the file, outside its view's index.
    let view = elements.iter().find(|node| node.has_tag_name("View") && node.attribute("sofa") == id(sofa));
    if let Some(members) = view.and_then(|view| view.attribute("members")) {
        let members: HashSet<&str> = members.split_whitespace().collect();
        annotations.retain(|&node| id(node).is_some_and(|id| members.contains(id)));
    }
    if annotations.iter().any(|&node| is_in(node, &GRAMMAR)) {
        reading.notices.add("XMI files whose grammar layers were left out of the gold", &file.path);
    }
    annotations.retain(|&node| !is_in(node, &STRUCTURE) && !is_in(node, &GRAMMAR));
    let slots = elements.iter().filter(|node| node.has_attribute("target")).filter_map(|&node| Some((id(node)?, node)));
    let cas = Cas { lines, label_features: label_features(&annotations), slots: slots.collect() };
    let mut gold = RawGold::default();
    if sofas.len() > 1 {
        gold.leave_unread(Unread::Remarks);
    }
    for node in annotations {
        cas.add(node, &mut gold).map_err(|cause| file.line(cas.lines.at(node.range().start)).error(cause))?;
    }
    let mut document = Document::new(file.title(), sofa.attribute("sofaString").unwrap_or_default());
    if gold.spans.is_empty() && reading.empty_is_unlabelled {
        return Ok(Stream::of_list(vec![Record::whole(document)]));
    } else if gold.spans.is_empty() && gold.unread == Unread::Nothing {
        let what = "XMI files with no spans, taken as having nothing relevant";
        reading.notices.add_with(what, Remedy::TakeEmptyAsUnlabelled, &file.path);
    }
    let target = Target::new(&document.text, Convention::Exactly(Offsets::Utf16), &file.path);
    document.gold = gold.into_gold(target, reading)?;
    Ok(Stream::of_list(vec![Record::whole(document)]))
}
