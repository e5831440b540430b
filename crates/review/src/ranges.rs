//! Lists of ranges that are sorted and apart.

use hare_core::corpus::offsets::{CharRange, TextIndex, char_count, union};
use hare_core::corpus::tokens::{is_line_end, overlapping};

/// What is left of `ranges` outside `holes`.
pub fn without(ranges: &[CharRange], holes: &[CharRange]) -> Vec<CharRange> {
    let mut left = Vec::new();
    for range in ranges {
        let mut start = range.start;
        for hole in &holes[overlapping(holes, *range)] {
            left.push(CharRange::new(start, hole.start));
            start = hole.end;
        }
        left.push(CharRange::new(start, range.end));
    }
    left.retain(|range| !range.is_empty());
    left
}

/// The parts of `ranges` that lie in `bounds`.
pub fn within(ranges: &[CharRange], bounds: CharRange) -> Vec<CharRange> {
    let clipped = |range: &CharRange| CharRange::new(range.start.max(bounds.start), range.end.min(bounds.end));
    ranges[overlapping(ranges, bounds)].iter().map(clipped).collect()
}

pub fn any_overlaps(ranges: &[CharRange], other: CharRange) -> bool {
    !overlapping(ranges, other).is_empty()
}

/// `range` without white space at its ends. `None` if it holds nothing else.
pub fn trimmed(range: CharRange, text: &TextIndex) -> Option<CharRange> {
    let inside = text.slice(range);
    let words = inside.trim();
    if words.is_empty() {
        return None;
    }
    let start = range.start + char_count(&inside[..inside.len() - inside.trim_start().len()]);
    Some(CharRange::new(start, start + char_count(words)))
}

/// Ranges as they are shown and exported: trimmed, and joined where only spaces part them.
pub fn tidied(ranges: Vec<CharRange>, text: &TextIndex) -> Vec<CharRange> {
    let mut tidy: Vec<CharRange> = Vec::new();
    for range in union(ranges).into_iter().filter_map(|range| trimmed(range, text)) {
        let only_spaces = |gap: CharRange| text.slice(gap).chars().all(|c| c.is_whitespace() && !is_line_end(c));
        match tidy.last_mut() {
            Some(last) if only_spaces(CharRange::new(last.end, range.start)) => last.end = range.end,
            _ => tidy.push(range),
        }
    }
    tidy
}
