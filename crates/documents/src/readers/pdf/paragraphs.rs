//! Joins lines into paragraphs, also across columns and pages. Distances are in ems.

use std::collections::BTreeMap;

use super::hyphens::{HYPHENS, SOFT_HYPHEN, Spellings};
use super::lines::{Line, Role};
use super::sentences::{BULLETS, ends_sentence};
use super::words::WRAP;
use super::writer::Writer;
use crate::extracted::Prose;

#[derive(Clone, Copy, PartialEq)]
enum Join {
    /// The line only ran out of room.
    Wrapped,
    Line,
    Paragraph,
}

pub fn join(lines: &[Line], pages: usize) -> Prose {
    let spacing = usual_spacing(lines);
    let lines = with_sentences_whole(lines, spacing);
    let spellings = Spellings::of(&lines);
    let mut writer = Writer::default();
    for (index, line) in lines.iter().enumerate() {
        writer.turn_to(line.page);
        let mut boxes = line.text.boxes().iter();
        let mut parts = line.text.split(WRAP).peekable();
        while let Some(part) = parts.next() {
            let (text, separator) = match (parts.peek(), lines.get(index + 1)) {
                (Some(rest), _) => ending(part, rest, Join::Wrapped, &spellings),
                (None, Some(next)) => ending(part, &next.text, between(line, next, spacing), &spellings),
                (None, None) => (part, ""),
            };
            writer.words(text, line.page, &mut boxes);
            writer.push(separator);
        }
    }
    writer.finish(pages)
}

/// A running head or foot that would cut a paragraph in two waits for its end.
fn with_sentences_whole(lines: &[Line], spacing: f64) -> Vec<&Line> {
    let mut ordered: Vec<&Line> = Vec::with_capacity(lines.len());
    let mut waiting = Vec::new();
    for line in lines {
        if line.role == Role::Marginal {
            waiting.push(line);
            continue;
        }
        let goes_on = |last: &&Line| between(last, line, spacing) == Join::Wrapped;
        if !waiting.is_empty() && !ordered.last().is_some_and(goes_on) {
            ordered.append(&mut waiting);
        }
        ordered.push(line);
    }
    ordered.append(&mut waiting);
    ordered
}

/// The commonest distance between the baselines of lines that look wrapped.
fn usual_spacing(lines: &[Line]) -> f64 {
    let mut counts: BTreeMap<u32, usize> = BTreeMap::new();
    for pair in lines.windows(2).filter(|pair| pair.iter().all(|line| line.role == Role::Body)) {
        let distance = drop_between(&pair[0], &pair[1]);
        if (0.8..3.0).contains(&distance) && !ends_sentence(&pair[0].text) && is_filled_for(&pair[0], &pair[1]) {
            *counts.entry((distance * 20.0).round() as u32).or_default() += 1;
        }
    }
    let commonest = counts.into_iter().rev().max_by_key(|&(_, count)| count);
    commonest.map_or(1.2, |(twentieths, _)| f64::from(twentieths) / 20.0)
}

fn drop_between(last: &Line, next: &Line) -> f64 {
    (next.place.baseline - last.place.baseline - last.depth) / last.place.size
}

/// Scripts that are written without spaces.
fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{e00}'..='\u{eff}' | '\u{3000}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ff00}'..='\u{ffef}')
}

/// Whether the first word of `next` would not have fitted on `last`.
fn is_filled_for(last: &Line, next: &Line) -> bool {
    let first_word = next.text.chars().take_while(|&character| character != ' ' && !is_unspaced(character)).count();
    let word_width = next.place.width() * first_word as f64 / next.text.chars().count() as f64;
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
    let is_full = is_filled_for(last, next) && last.place.width() > 8.0 * size;
    let has_cells = |line: &Line| line.text.contains('\t');
    let drop = drop_between(last, next);
    if is_item || last.role == Role::Marginal || next.role == Role::Marginal {
        Join::Paragraph
    } else if next.role == Role::TableRow || (last.role == Role::TableRow && !runs_on) {
        let is_close = last.role == next.role && last.depth == 0.0 && (0.0..1.2 * spacing + 0.05).contains(&drop);
        if is_close { Join::Line } else { Join::Paragraph }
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

/// A line's `text` as it is to be kept, and what comes between it and `next`.
fn ending<'a>(text: &'a str, next: &str, join: Join, spellings: &Spellings) -> (&'a str, &'static str) {
    let broken_word = text.strip_suffix(HYPHENS).filter(|before| before.ends_with(char::is_alphanumeric));
    let is_unspaced = text.ends_with(is_unspaced) && next.starts_with(is_unspaced);
    match (join, broken_word) {
        (Join::Paragraph, _) => (text, "\n\n"),
        (Join::Line, _) => (text, "\n"),
        (Join::Wrapped, Some(before)) if text.ends_with(SOFT_HYPHEN) => (before, ""),
        // As in "pre- and postoperative".
        (Join::Wrapped, Some(_)) if next.starts_with("and ") || next.starts_with("or ") => (text, " "),
        (Join::Wrapped, Some(before)) => (if spellings.keep_hyphen(before, next) { text } else { before }, ""),
        (Join::Wrapped, None) if is_unspaced => (text, ""),
        (Join::Wrapped, None) => (text, " "),
    }
}
