//! Strips a scores file down to its figures.

use std::collections::BTreeMap;

use super::packed::Tokens;
use super::set::{RELEVANT, by_label_name};
use super::{ScoredDocument, Scores};
use crate::corpus::Document;
use crate::corpus::offsets::CharRange;

/// Numbers the sets and labels, whose names may be a query, a topic or a file's name. Gives each new name with the old.
pub fn number_names(scores: &mut Scores) -> Vec<(String, String)> {
    let mut key: Vec<(String, String)> = Vec::new();
    for (set, number) in scores.sets.iter_mut().zip(1..) {
        // The two sets of one system are known by their names.
        let twin = key.iter().find(|(_, old)| by_label_name(old) == set.name);
        let name = twin.map_or_else(|| format!("set {number}"), |(new, _)| by_label_name(new));
        key.push((name.clone(), std::mem::replace(&mut set.name, name)));
    }
    let mut numbered: BTreeMap<String, String> = BTreeMap::new();
    for_each_label(scores, &mut |label| _ = numbered.insert(label.clone(), String::new()));
    numbered.remove(RELEVANT);
    // Labels list by name, so the numbers follow the names' order.
    let width = numbered.len().to_string().len();
    for (name, number) in numbered.values_mut().zip(1..) {
        *name = format!("label {number:0width$}");
    }
    for_each_label(scores, &mut |label| {
        if let Some(name) = numbered.get(label) {
            label.clone_from(name);
        }
    });
    key.extend(numbered.into_iter().map(|(old, new)| (new, old)));
    key
}

fn for_each_label(scores: &mut Scores, visit: &mut dyn FnMut(&mut String)) {
    for label in scores.sets.iter_mut().flat_map(|set| &mut set.labels) {
        visit(&mut label.name);
        label.gold_labels.iter_mut().flatten().for_each(&mut *visit);
    }
    for scored in &mut scores.documents {
        for entity in scored.annotations.iter_mut().flatten().flat_map(|set| &mut set.entities) {
            visit(&mut entity.label);
        }
        let Some(gold) = &mut scored.document.gold else { continue };
        gold.spans.iter_mut().for_each(|span| visit(&mut span.label));
        gold.relations.iter_mut().for_each(|relation| visit(&mut relation.label));
        gold.coverage.rename_labels(visit);
    }
}

/// Leaves out text, ids, metadata, provenance and rationales. Every metric stays as it was.
pub fn strip(scores: &mut Scores) {
    for set in &mut scores.sets {
        set.provenance.clear();
    }
    // Ties list by id, so the numbers follow the ids' order.
    scores.documents.sort_by(|a, b| a.document.id.cmp(&b.document.id));
    let width = scores.documents.len().to_string().len();
    for (index, scored) in scores.documents.iter_mut().enumerate() {
        let gold = scored.document.gold.take();
        scored.document = Document { gold, ..Document::new(format!("{:0width$}", index + 1), "") };
        scored.text_withheld = true;
        renumber_offsets(scored);
    }
}

/// Word lengths can give a text away, so each offset becomes its rank among the document's offsets.
fn renumber_offsets(scored: &mut ScoredDocument) {
    let mut unpacked: Vec<_> = scored.annotations.iter().flatten().map(|set| set.tokens.unpack()).collect();
    let mut ranges: Vec<&mut CharRange> = unpacked.iter_mut().flat_map(|(ranges, _)| ranges).collect();
    let entities = scored.annotations.iter_mut().flatten().flat_map(|set| &mut set.entities);
    ranges.extend(entities.map(|entity| &mut entity.range));
    if let Some(gold) = &mut scored.document.gold {
        ranges.extend(gold.spans.iter_mut().flat_map(|span| &mut span.fragments));
        ranges.extend(gold.coverage.ranges_mut());
    }
    let mut offsets: Vec<u32> = ranges.iter().flat_map(|range| [range.start, range.end]).collect();
    offsets.sort_unstable();
    offsets.dedup();
    let rank = |offset: u32| offsets.partition_point(|&other| other < offset) as u32;
    for range in ranges {
        *range = CharRange::new(rank(range.start), rank(range.end));
    }
    for (annotation, (ranges, breaks)) in scored.annotations.iter_mut().flatten().zip(unpacked) {
        annotation.tokens = Tokens::new(&ranges, &breaks);
        for label in &mut annotation.labels {
            label.rationales.clear();
        }
    }
}
