//! Cuts a long paragraph into even pieces, at the best places that it offers.

use unicode_segmentation::GraphemeCursor;

use crate::corpus::offsets::ByteRange;
use crate::corpus::tokens::is_line_end;

/// About 200 English words. Bytes suit other scripts too: a Chinese character says more than a letter, and takes three.
pub const LONGEST_BYTES: usize = 1200;
/// A cut leaves at least this on each side.
const SHORTEST_BYTES: usize = LONGEST_BYTES / 6;

/// From the worst place for a cut to the best.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    Character,
    Word,
    Clause,
    Sentence,
}

fn is_closing(c: char) -> bool {
    matches!(c, '"' | '\'' | '”' | '’' | '»' | ')' | ']' | '」' | '』' | '）')
}

pub fn ends_sentence(text: &str) -> bool {
    text.trim_end_matches(is_closing).ends_with(['.', '!', '?', '。', '！', '？', '؟', '।', '։', '።'])
}

/// Such as `Dr.`, `J.`, `e.g.` or the `2.` that numbers an item.
fn is_abbreviation(word: &str) -> bool {
    let Some(letters) = word.strip_suffix('.') else { return false };
    let is_title =
        letters.len() <= 3 && letters.starts_with(char::is_uppercase) && letters.ends_with(char::is_lowercase);
    let has_inner_stop = letters.len() <= 5 && letters.contains('.');
    letters.len() <= 1 || is_title || has_inner_stop || matches!(letters, "vs" | "al" | "approx")
}

fn gap_between(before: &str, after: &str) -> Gap {
    if !after.starts_with(char::is_whitespace) {
        let ends_unspaced_sentence = before.ends_with(['。', '！', '？']) && !after.starts_with(is_closing);
        return if ends_unspaced_sentence {
            Gap::Sentence
        } else if before.ends_with(['，', '；', '、']) {
            Gap::Clause
        } else {
            Gap::Character
        };
    }
    let last_word = before.rsplit(char::is_whitespace).next().unwrap_or_default();
    if ends_sentence(before) && !is_abbreviation(last_word) && !after.trim_start().starts_with(char::is_lowercase) {
        Gap::Sentence
    } else if before.ends_with([';', ':', '.']) || after.starts_with(is_line_end) {
        Gap::Clause
    } else {
        Gap::Word
    }
}

/// Where the first piece of a long text ends: at the best kind of gap, and of those the nearest to an even share.
fn first_cut(text: &str) -> usize {
    let even_share = text.len() / text.len().div_ceil(LONGEST_BYTES);
    let latest = LONGEST_BYTES.min(text.len() - SHORTEST_BYTES);
    let window = &text[..text.ceil_char_boundary(latest + SHORTEST_BYTES)];
    let places = (SHORTEST_BYTES..=latest).filter(|&at| text.is_char_boundary(at));
    let merit = |&at: &usize| (gap_between(&window[..at], &window[at..]), std::cmp::Reverse(at.abs_diff(even_share)));
    let best = places.max_by_key(merit).unwrap_or(latest);
    // An accent stays with its letter.
    let mut cursor = GraphemeCursor::new(best, window.len(), true);
    if cursor.is_boundary(window, 0) == Ok(false) {
        return cursor.prev_boundary(window, 0).ok().flatten().filter(|&at| at > 0).unwrap_or(best);
    }
    best
}

/// Appends the pieces of `paragraph`, which has no white space at its ends.
pub fn cut(text: &str, paragraph: ByteRange, pieces: &mut Vec<ByteRange>) {
    let mut rest = &text[paragraph.clone()];
    while rest.len() > LONGEST_BYTES {
        let start = paragraph.end - rest.len();
        let (piece, after) = rest.split_at(first_cut(rest));
        pieces.push(start..start + piece.trim_end().len());
        rest = after.trim_start();
    }
    pieces.push(paragraph.end - rest.len()..paragraph.end);
}
