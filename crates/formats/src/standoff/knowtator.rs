//! Knowtator XML: `NAME.txt.knowtator.xml` beside `NAME.txt`.

use std::collections::HashMap;

use roxmltree::Node;

use crate::input::error::{ReadError, quoted};
use crate::input::file::Text;
use crate::input::lines::LineIndex;
use crate::input::locate::RawSpan;
use crate::input::notices::Notices;
use crate::input::spans::{RawGold, RawRelation, raw_range};
use crate::input::xml::{self, children};
use hare_core::corpus::sorting::sort_by_key;

fn child_id<'a>(node: Node<'a, '_>, name: &'static str) -> Option<&'a str> {
    children(node, name).next()?.attribute("id")
}

fn children_by_id<'a, 'i>(node: Node<'a, 'i>, name: &'static str) -> HashMap<&'a str, Node<'a, 'i>> {
    children(node, name).filter_map(|child| Some((child.attribute("id")?, child))).collect()
}

pub fn parse(text: Text, notices: &Notices) -> Result<RawGold, ReadError> {
    let file = text.file.clone();
    let content = text.into_string()?;
    let lines = LineIndex::new(&content);
    let tree = xml::parse(&content, &lines, &file)?;
    let root = tree.root_element();
    if !root.has_tag_name("annotations") {
        let found = quoted(root.tag_name().name());
        return Err(file.line(1).error(format!("expected Knowtator's <annotations>, found {found}")));
    }
    let classes = children_by_id(root, "classMention");
    let mut links = children_by_id(root, "complexSlotMention");
    let mut raw = RawGold::default();
    for annotation in children(root, "annotation") {
        let line = lines.at(annotation.range().start);
        let place = file.line(line);
        let id = child_id(annotation, "mention").ok_or_else(|| place.error("the annotation has no <mention>"))?;
        let no_class = || place.error(format!("no <classMention> gives the class of {}", quoted(id)));
        let class = *classes.get(id).ok_or_else(no_class)?;
        let label = child_id(class, "mentionClass").ok_or_else(no_class)?;
        raw.spans.push(span(annotation, id, label, line).map_err(|cause| place.error(cause))?);
        for slot in children(class, "hasSlotMention") {
            match slot.attribute("id").and_then(|slot| links.remove(slot)) {
                Some(link) => raw.relations.extend(relations(link, id, line)),
                None => notices.add("Knowtator slots that are not links, left out", place),
            }
        }
    }
    Ok(raw)
}

fn span(annotation: Node, id: &str, label: &str, line: usize) -> Result<RawSpan, String> {
    let mut ranges = Vec::new();
    for fragment in children(annotation, "span") {
        ranges.push(raw_range(fragment.attribute("start").unwrap_or(""), fragment.attribute("end").unwrap_or(""))?);
    }
    sort_by_key(&mut ranges, |&range| range);
    let spanned = children(annotation, "spannedText").next().and_then(|node| node.text());
    let quote = if ranges.is_empty() { None } else { spanned.map(str::to_owned) };
    Ok(RawSpan { id: Some(id.to_owned()), label: label.to_owned(), ranges, quote, line })
}

fn relations(link: Node, from: &str, line: usize) -> Vec<RawRelation> {
    let label = child_id(link, "mentionSlot").unwrap_or("related");
    let targets = children(link, "complexSlotMentionValue").filter_map(|target| target.attribute("value"));
    targets.map(|to| RawRelation { from: from.to_owned(), to: to.to_owned(), label: label.to_owned(), line }).collect()
}
