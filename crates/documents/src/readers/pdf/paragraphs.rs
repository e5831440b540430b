//! Joins lines into paragraphs, also across columns and pages. Distances are in ems.

use std::collections::BTreeMap;

use super::hyphens::{HYPHENS, SOFT_HYPHEN, Spellings};
use super::lines::{Line, ends_sentence};
use crate::extracted::Prose;
use hare_core::corpus::offsets::char_count;

const BULLETS: [char; 8] = ['•', '◦', '▪', '■', '●', '‣', '○', '∙'];

#[derive(Clone, Copy, PartialEq)]
enum Join {
    /// The line only ran out of room.
    Wrapped,
    Line,
    Paragraph,
}

pub fn join(pages: &[Vec<Line>]) -> Prose {
    let spellings = Spellings::of(&pages.iter().flatten().collect::<Vec<_>>());
    let spacing = usual_spacing(pages);
    let mut prose = Prose::default();
    let mut length = 0;
    let mut last: Option<&Line> = None;
    for lines in pages {
        for (index, line) in lines.iter().enumerate() {
            if let Some(last) = last {
                let (text, separator) = ending(last, line, between(last, line, spacing), &spellings);
                length += append(&mut prose.text, text) + append(&mut prose.text, separator);
            }
            if index == 0 {
                prose.page_starts.push(length);
            }
            last = Some(line);
        }
        if lines.is_empty() {
            prose.page_starts.push(u32::MAX);
        }
    }
    length += append(&mut prose.text, last.map_or("", |last| &last.text));
    // An empty page starts where the next one does.
    for start in prose.page_starts.iter_mut().rev() {
        length = length.min(*start);
        *start = length;
    }
    prose
}

/// Gives how many characters were added.
fn append(text: &mut String, part: &str) -> u32 {
    let start = text.len();
    text.extend(part.split(SOFT_HYPHEN));
    char_count(&text[start..])
}

/// The commonest distance between the baselines of lines that look wrapped.
fn usual_spacing(pages: &[Vec<Line>]) -> f64 {
    let mut counts: BTreeMap<u32, usize> = BTreeMap::new();
    for pair in pages.iter().flat_map(|lines| lines.windows(2)) {
        let distance = drop_between(&pair[0], &pair[1]);
        if (0.8..3.0).contains(&distance) && !ends_sentence(&pair[0].text) && had_no_room(&pair[0], &pair[1]) {
            *counts.entry((distance * 20.0).round() as u32).or_default() += 1;
        }
    }
    let commonest = counts.into_iter().rev().max_by_key(|&(_, count)| count);
    commonest.map_or(1.2, |(twentieths, _)| f64::from(twentieths) / 20.0)
}

fn drop_between(last: &Line, next: &Line) -> f64 {
    (next.place.baseline - last.place.baseline) / last.place.size
}

/// Scripts that are written without spaces.
fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{e00}'..='\u{eff}' | '\u{3000}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ff00}'..='\u{ffef}')
}

/// Whether the first word of `next` would not have fitted on `last`.
fn had_no_room(last: &Line, next: &Line) -> bool {
    let first_word = next.text.chars().take_while(|&character| character != ' ' && !is_unspaced(character)).count();
    let word_width = next.place.width() * first_word as f64 / f64::from(char_count(&next.text));
    last.margin - last.place.right < word_width + 2.0 * last.place.size
}

/// A bullet, or a short number or letter such as `2.`, `(a)` or `[12]`.
fn starts_item(text: &str) -> bool {
    let Some((first, _)) = text.split_once([' ', '\t']) else { return false };
    let mark = first.trim_start_matches(['(', '[']).strip_suffix(['.', ')', ']']).unwrap_or_default();
    let is_number = (1..=3).contains(&mark.len()) && mark.bytes().all(|byte| byte.is_ascii_digit());
    is_number || (mark.len() == 1 && first.ends_with(')'))
}

fn between(last: &Line, next: &Line, spacing: f64) -> Join {
    let size = last.place.size;
    let is_same_type = (next.place.size - size).abs() < 0.08 * size && next.place.direction == last.place.direction;
    let has_ended = ends_sentence(&last.text);
    let is_item = next.text.starts_with(BULLETS) || (has_ended && starts_item(&next.text));
    let runs_on = !has_ended && next.text.starts_with(char::is_lowercase);
    let is_full = had_no_room(last, next) && last.place.width() > 8.0 * size;
    let has_cells = |line: &Line| line.text.contains('\t');
    let drop = drop_between(last, next);
    if is_item {
        Join::Paragraph
    } else if runs_on && last.text.ends_with(HYPHENS) && (is_same_type || !next.starts_region) {
        Join::Wrapped
    } else if next.starts_region || drop < 0.0 {
        // A region that starts well below the last, as a column does under a title, does not continue it.
        let is_next_column = next.starts_region && drop < 1.2 * spacing + 0.05;
        let goes_on = runs_on || (is_full && !has_ended && is_next_column && !has_cells(last));
        if is_same_type && goes_on { Join::Wrapped } else { Join::Paragraph }
    } else if drop > 1.2 * spacing + 0.05 || !is_same_type {
        // Lines are also spread by a tall formula, and recognised scans give each line its own size.
        if runs_on && is_full && drop < 2.6 { Join::Wrapped } else { Join::Paragraph }
    } else if has_ended && (!is_full || next.place.left - last.place.left > 0.8 * size) {
        Join::Paragraph
    } else if (is_full || runs_on) && !(has_cells(last) && has_cells(next)) {
        Join::Wrapped
    } else {
        Join::Line
    }
}

/// The text of `last` as it is to be kept, and what comes between it and `next`.
fn ending<'a>(last: &'a Line, next: &Line, join: Join, spellings: &Spellings) -> (&'a str, &'static str) {
    let text = last.text.as_str();
    let broken_word = text.strip_suffix(HYPHENS).filter(|before| before.ends_with(char::is_alphanumeric));
    let is_unspaced = text.ends_with(is_unspaced) && next.text.starts_with(is_unspaced);
    match (join, broken_word) {
        (Join::Paragraph, _) => (text, "\n\n"),
        (Join::Line, _) => (text, "\n"),
        (Join::Wrapped, Some(before)) if text.ends_with(SOFT_HYPHEN) => (before, ""),
        // As in "pre- and postoperative".
        (Join::Wrapped, Some(_)) if next.text.starts_with("and ") || next.text.starts_with("or ") => (text, " "),
        (Join::Wrapped, Some(before)) => (if spellings.keep_hyphen(before, &next.text) { text } else { before }, ""),
        (Join::Wrapped, None) if is_unspaced => (text, ""),
        (Join::Wrapped, None) => (text, " "),
    }
}
