//! Strips a scores file down to its figures.

use super::packed::Tokens;
use super::{ScoredDocument, Scores};
use crate::corpus::Document;
use crate::corpus::offsets::CharRange;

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
