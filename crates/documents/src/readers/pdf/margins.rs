//! Running heads and page numbers, which would otherwise cut into each sentence that crosses a page.

use std::collections::{HashMap, HashSet};

use super::columns;
use super::fragments::{Direction, Placed};
use super::interpreter::Page;
use super::lines::logical;

/// The share of the page's height, at its top and at its bottom, in which they are looked for.
const MARGIN: f64 = 0.2;
/// A page with fewer rows has no body to tell a margin from.
const LEAST_ROWS: usize = 4;
/// In ems, from the baseline of a running line to the body's.
const LEAST_DISTANCE: f64 = 1.6;

/// A line, and what stays the same from page to page if it is a running one.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Pattern {
    wording: String,
    /// How far its number, which `wording` leaves out, is ahead of the page's.
    lead: Option<i64>,
}

/// Gives each line that was removed once, unless it only numbers the pages, so that no wording is lost.
/// The head of the first page stays, since it may be the title.
pub fn take_running_lines(pages: &mut [Page]) -> Vec<String> {
    let candidates: Vec<_> = pages.iter().enumerate().map(|(index, page)| candidates(page, index)).collect();
    let mut pages_with: HashMap<&Pattern, usize> = HashMap::new();
    for page in &candidates {
        for pattern in page.iter().flat_map(|(_, patterns)| patterns).collect::<HashSet<_>>() {
            *pages_with.entry(pattern).or_default() += 1;
        }
    }
    let needed = if pages.len() <= 5 { 2 } else { 3 };
    let mut seen = HashSet::new();
    let mut taken = Vec::new();
    for (page_index, (page, candidates)) in pages.iter_mut().zip(&candidates).enumerate() {
        let mut rows = Vec::new();
        for (index, patterns) in candidates {
            let Some(running) = patterns.iter().find(|pattern| pages_with[pattern] >= needed) else { continue };
            let fragment = &mut page.fragments[*index];
            let is_news = seen.insert(running) && has_words(&running.wording);
            if is_news && page_index == 0 && fragment.place.baseline < page.height / 2.0 {
                continue;
            }
            rows.push(fragment.place);
            let text = std::mem::take(&mut fragment.text);
            if is_news {
                taken.push(logical(text, false));
            }
        }
        // Rules and page ranges on the same row go with it.
        page.fragments.retain(|fragment| {
            let is_on_a_row = rows.iter().any(|row| row.is_level_with(&fragment.place));
            !is_on_a_row || fragment.text.contains(char::is_alphabetic)
        });
    }
    taken
}

fn has_words(wording: &str) -> bool {
    let mut words = wording.split(|character: char| !character.is_alphabetic());
    words.any(|word| !["", "page", "of", "p"].contains(&word.to_lowercase().as_str()))
}

/// The fragments that stand apart in the top and bottom margins, by index.
fn candidates(page: &Page, page_index: usize) -> Vec<(usize, Vec<Pattern>)> {
    let places = page.fragments.iter().map(|fragment| fragment.place).enumerate();
    let mut upright: Vec<(usize, Placed)> = places.filter(|(_, place)| place.direction == Direction::UPRIGHT).collect();
    upright.sort_by(|a, b| a.1.baseline.total_cmp(&b.1.baseline));
    let mut rows: Vec<_> = columns::rows(&upright, |(_, place)| place).collect();
    let mut found = Vec::new();
    if rows.len() < LEAST_ROWS {
        return found;
    }
    for edge in [0.0, page.height] {
        let places: Vec<Placed> = rows.iter().take(4).map(|row| row[0].1).collect();
        let ends_margin = |pair: &[Placed]| {
            let is_apart = (pair[1].baseline - pair[0].baseline).abs() > LEAST_DISTANCE * pair[0].size;
            is_apart && (pair[0].baseline - edge).abs() < MARGIN * page.height
        };
        let count = places.windows(2).position(ends_margin).map_or(0, |last| last + 1);
        for &(index, _) in rows[..count].iter().copied().flatten() {
            found.push((index, patterns(&page.fragments[index].text, page_index)));
        }
        rows.reverse();
    }
    found
}

/// The text as it is, and with its first or one of its last two numbers taken for the page's.
fn patterns(text: &str, page_index: usize) -> Vec<Pattern> {
    let parts: Vec<&[u8]> = text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).collect();
    let numbers: Vec<usize> = (0..parts.len()).filter(|&at| parts[at][0].is_ascii_digit()).collect();
    let mut patterns = Vec::new();
    for &at in numbers.iter().take(1).chain(numbers.iter().skip(1).rev().take(2)) {
        if let Ok(number) = String::from_utf8_lossy(parts[at]).parse::<u32>() {
            let others = [&parts[..at], &parts[at + 1..]].concat().concat();
            let lead = Some(i64::from(number) - page_index as i64);
            patterns.push(Pattern { wording: String::from_utf8_lossy(&others).into_owned(), lead });
        }
    }
    if text.contains(char::is_alphabetic) {
        patterns.push(Pattern { wording: text.to_owned(), lead: None });
    }
    patterns
}
