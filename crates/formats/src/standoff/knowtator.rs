//! Knowtator XML: `NAME.txt.knowtator.xml` beside `NAME.txt`.

use std::collections::HashMap;

use roxmltree::Node;

use crate::input::error::{ReadError, quoted};
use crate::input::file::{LineIndex, Text};
use crate::input::notices::Notices;
use crate::input::spans::{RawGold, RawRelation, RawSpan, offset};
use hare_core::corpus::sorting::sort_by_key;

/// The XML parser recurses, so depth is checked before it runs. Real files have three levels.
const MAX_DEPTH: usize = 64;

fn children<'a, 'i>(node: Node<'a, 'i>, name: &'static str) -> impl Iterator<Item = Node<'a, 'i>> {
    node.children().filter(move |child| child.has_tag_name(name))
}

fn child_id<'a>(node: Node<'a, '_>, name: &'static str) -> Option<&'a str> {
    children(node, name).next()?.attribute("id")
}

/// Where nesting first passes the limit. Only a tag with no quotes left open counts as closing itself.
fn too_deep(xml: &str) -> Option<usize> {
    let mut depth = 0usize;
    let mut tags = xml.match_indices('<').map(|(at, _)| (at, xml[at + 1..].split(['<', '>']).next().unwrap_or("")));
    let mut skip_to = 0;
    let deep = tags.find(|&(at, tag)| {
        let skipped =
            [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>")].into_iter().find(|(open, _)| tag.starts_with(open));
        match skipped {
            _ if at < skip_to => {}
            Some((open, close)) => {
                skip_to = xml[at + 1 + open.len()..].find(close).map_or(xml.len(), |end| at + 1 + open.len() + end)
            }
            None if tag.starts_with('/') => depth = depth.saturating_sub(1),
            None if tag.ends_with('/') && quotes_closed(tag) => {}
            None => depth += 1,
        }
        depth > MAX_DEPTH
    });
    deep.map(|(at, _)| at)
}

fn quotes_closed(tag: &str) -> bool {
    let next = |open, c| match open {
        None => matches!(c, '"' | '\'').then_some(c),
        Some(quote) => (quote != c).then_some(quote),
    };
    tag.chars().fold(None, next).is_none()
}

pub fn parse(text: Text, notices: &Notices) -> Result<RawGold, ReadError> {
    let file = text.file.clone();
    let xml = text.into_string()?;
    let lines = LineIndex::new(&xml);
    if let Some(at) = too_deep(&xml) {
        return Err(file.line(lines.at(at)).error(format!("the XML nests deeper than the limit of {MAX_DEPTH}")));
    }
    let tree = roxmltree::Document::parse(&xml).map_err(|error| match error {
        roxmltree::Error::UnexpectedEndOfStream | roxmltree::Error::UnclosedRootNode => {
            file.line(lines.at(xml.len())).error("the XML is cut off")
        }
        error => file.line(error.pos().row as usize).error(format!("not valid XML: {error}")),
    })?;
    let (root, mut raw) = (tree.root_element(), RawGold::default());
    if !root.has_tag_name("annotations") {
        return Err(file
            .line(1)
            .error(format!("expected Knowtator's <annotations>, found {}", quoted(root.tag_name().name()))));
    }
    let by_id =
        |name| children(root, name).filter_map(|node| Some((node.attribute("id")?, node))).collect::<HashMap<_, _>>();
    let (classes, mut slots) = (by_id("classMention"), by_id("complexSlotMention"));
    for annotation in children(root, "annotation") {
        let line = lines.at(annotation.range().start);
        let fail = |cause: String| file.line(line).error(cause);
        let id = child_id(annotation, "mention").ok_or_else(|| fail("the annotation has no <mention>".to_owned()))?;
        let class = classes.get(id).and_then(|&class| Some((class, child_id(class, "mentionClass")?)));
        let (class, label) =
            class.ok_or_else(|| fail(format!("no <classMention> gives the class of {}", quoted(id))))?;
        let ends = |span: Node| {
            Ok((offset(span.attribute("start").unwrap_or(""))?, offset(span.attribute("end").unwrap_or(""))?))
        };
        let mut offsets = children(annotation, "span").map(ends).collect::<Result<Vec<_>, String>>().map_err(fail)?;
        sort_by_key(&mut offsets, |&offset| offset);
        let quote =
            children(annotation, "spannedText").next().and_then(|node| node.text()).filter(|_| !offsets.is_empty());
        raw.spans.push(RawSpan {
            id: Some(id.to_owned()),
            label: label.to_owned(),
            offsets,
            quote: quote.map(str::to_owned),
            line,
        });
        for slot in children(class, "hasSlotMention") {
            let Some(slot) = slot.attribute("id").and_then(|id| slots.remove(id)) else {
                notices.add("Knowtator slots that are not links, left out", file.line(line));
                continue;
            };
            let label = child_id(slot, "mentionSlot").unwrap_or("related");
            let targets = children(slot, "complexSlotMentionValue").filter_map(|value| value.attribute("value"));
            raw.relations.extend(targets.map(|to| RawRelation {
                from: id.to_owned(),
                to: to.to_owned(),
                label: label.to_owned(),
                line,
            }));
        }
    }
    Ok(raw)
}
