//! Finds a page's words in a document's text. Read alone, a page keeps the running heads and line numbers that its
//! document has lost, and may break a word or order a table otherwise.

use std::collections::{HashMap, VecDeque};

use crate::extracted::Prose;
use crate::word_boxes::WordBox;
use hare_core::corpus::offsets::CharRange;

/// The most pairs of words that are compared. Past it, equal words are matched in their order alone.
const MOST_PAIRS: usize = 16_000_000;

struct Word {
    /// Its letters and digits, which stay when a hyphen goes. Else all its signs.
    key: String,
    range: CharRange,
}

fn words(text: &str) -> Vec<Word> {
    let mut words = Vec::new();
    let mut start = 0;
    for stretch in text.split(|character: char| character.is_ascii_whitespace()) {
        let end = start + stretch.chars().count() as u32;
        let letters: String = stretch.chars().filter(|character| character.is_alphanumeric()).collect();
        let key = if letters.is_empty() { stretch.to_owned() } else { letters };
        words.extend((start < end).then_some(Word { key, range: CharRange::new(start, end) }));
        start = end + 1;
    }
    words
}

/// For each of `wanted`, its place in the longest sequence that it shares with `found`.
fn common_sequence(wanted: &[Word], found: &[Word]) -> Vec<Option<usize>> {
    let mut matches = vec![None; wanted.len()];
    let width = found.len() + 1;
    if wanted.len().saturating_mul(width) > MOST_PAIRS {
        return matches;
    }
    // The length of that sequence from each pair on.
    let mut lengths = vec![0_u16; (wanted.len() + 1) * width];
    for (row, word) in wanted.iter().enumerate().rev() {
        for (column, other) in found.iter().enumerate().rev() {
            let at = row * width + column;
            let skipping = lengths[at + 1].max(lengths[at + width]);
            lengths[at] = if word.key == other.key { lengths[at + width + 1] + 1 } else { skipping };
        }
    }
    let (mut row, mut column) = (0, 0);
    while row < wanted.len() && column < found.len() {
        let at = row * width + column;
        // Of two equal words the later is the better, as the first may be in a running head.
        if lengths[at + 1] == lengths[at] {
            column += 1;
        } else if wanted[row].key == found[column].key {
            matches[row] = Some(column);
            (row, column) = (row + 1, column + 1);
        } else {
            row += 1;
        }
    }
    matches
}

/// Gives each word that has no match the next equal one that is free.
fn match_the_rest(matches: &mut [Option<usize>], wanted: &[Word], found: &[Word]) {
    let mut is_free = vec![true; found.len()];
    matches.iter().flatten().for_each(|&at| is_free[at] = false);
    let mut free: HashMap<&str, VecDeque<usize>> = HashMap::new();
    for (at, word) in found.iter().enumerate().filter(|(at, _)| is_free[*at]) {
        free.entry(&word.key).or_default().push_back(at);
    }
    for (own, word) in matches.iter_mut().zip(wanted).filter(|(own, _)| own.is_none()) {
        *own = free.get_mut(word.key.as_str()).and_then(VecDeque::pop_front);
    }
}

fn letter_offsets(text: &str) -> Vec<u32> {
    (0..).zip(text.chars()).filter(|(_, character)| character.is_alphanumeric()).map(|(at, _)| at).collect()
}

/// In the order of `text`. A word that is not on the `page` has no box.
pub fn boxes_in(text: &str, page: &Prose) -> Vec<WordBox> {
    let (wanted, found) = (words(text), words(&page.text));
    let mut matches = common_sequence(&wanted, &found);
    match_the_rest(&mut matches, &wanted, &found);
    let (letters, found_letters) = (letter_offsets(text), letter_offsets(&page.text));
    let mut boxes = Vec::new();
    for (word, at) in wanted.iter().zip(matches) {
        let Some(printed) = at.map(|at| found[at].range) else { continue };
        let later = &page.word_places[page.word_places.partition_point(|place| place.range.start < printed.start)..];
        // A word that was broken is parted after as many letters, since the text may have lost its hyphen.
        let moved = |offset: u32| {
            let letters_before = found_letters.partition_point(|&letter| letter < offset)
                - found_letters.partition_point(|&letter| letter < printed.start);
            let first = letters.partition_point(|&letter| letter < word.range.start);
            match offset {
                _ if offset == printed.start => word.range.start,
                _ if offset == printed.end => word.range.end,
                _ => letters.get(first + letters_before).map_or(word.range.end, |&next| next.min(word.range.end)),
            }
        };
        for place in later.iter().take_while(|place| place.range.end <= printed.end) {
            let range = CharRange::new(moved(place.range.start), moved(place.range.end));
            boxes.push(WordBox { range, bounds: place.bounds });
        }
    }
    boxes
}
