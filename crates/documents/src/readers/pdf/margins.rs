//! Running heads and page numbers, which would otherwise cut into each sentence that crosses a page.
//!
//! A row goes only if all of it repeats on the pages before. One that differs at all, as by a date, stays whole but
//! for its page number.

use std::collections::HashMap;

use super::fragments::{Fragment, in_rows};
use super::page::Page;
use super::page_numbers::{self, Numbered};
use super::place::Placed;

/// The share of the page's height, at its top and at its bottom, in which they are looked for.
const MARGIN: f64 = 0.2;
/// Within this share, a second block of them can follow the first, as a head follows a court's stamp.
const OUTER_MARGIN: f64 = 0.11;
const MOST_ROWS: usize = 4;
/// A page with fewer rows has no body to tell a margin from.
const LEAST_ROWS: usize = 4;
/// In ems, from the baseline of a running line to the body's.
const LEAST_DISTANCE: f64 = 1.6;
/// How many pages before and after are looked at. Left and right pages can have different heads.
const NEIGHBOURS: usize = 4;

/// The rows that stay of a page's margins, each from the left. They are no part of its sentences.
#[derive(Default)]
pub struct Margins {
    pub head: Vec<Vec<Fragment>>,
    pub foot: Vec<Vec<Fragment>>,
}

/// What can stay the same from page to page.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Pattern {
    /// A row's fragments, without the page number.
    Row(Vec<String>),
    /// How far a page number is ahead of the page's position.
    Lead(i64),
    /// A fragment's text without its digits, as of a date or a Bates number.
    Shape(String),
}

struct Row {
    /// Positions among the page's fragments.
    parts: Vec<usize>,
    is_head: bool,
    /// It is further from the body than the body's rows are from each other.
    is_set_apart: bool,
}

/// The pages, rising, that have a pattern in their head or in their foot.
#[derive(Default)]
struct Sightings {
    pages: HashMap<(Pattern, bool), Vec<usize>>,
    page_count: usize,
}

impl Sightings {
    fn note(&mut self, pattern: Pattern, row: &Row, page: usize) {
        let pages = self.pages.entry((pattern, row.is_head)).or_default();
        if pages.last() != Some(&page) {
            pages.push(page);
        }
    }

    fn of(&self, pattern: Pattern, row: &Row) -> &[usize] {
        self.pages.get(&(pattern, row.is_head)).map_or(&[], Vec::as_slice)
    }

    /// Whether the `pages` with some pattern make it a running one on `page`.
    fn recur(&self, pages: &[usize], page: usize) -> bool {
        let near = &pages[pages.partition_point(|&other| other + NEIGHBOURS < page)..];
        let count = near.iter().take_while(|&&other| other <= page + NEIGHBOURS).count();
        count >= if self.page_count <= 5 { 2 } else { 3 }
    }
}

/// Takes the running rows out of each page. Each wording is given back where it first stands, so that none is lost.
pub fn take(pages: &mut [Page]) -> Vec<Margins> {
    let rows: Vec<Vec<Row>> = pages.iter().map(candidates).collect();
    let each_row = || rows.iter().enumerate().flat_map(|(page, rows)| rows.iter().map(move |row| (page, row)));
    let mut seen = Sightings { page_count: pages.len(), ..Sightings::default() };
    for (page, row) in each_row() {
        for text in row.parts.iter().map(|&at| &pages[page].fragments[at].text) {
            for number in page_numbers::find(text) {
                seen.note(lead(&number, page), row, page);
            }
            seen.note(shape(text), row, page);
        }
    }
    for (page, row) in each_row() {
        let wording = wording(&pages[page], page, row, &seen);
        seen.note(Pattern::Row(wording), row, page);
    }
    pages.iter_mut().zip(&rows).enumerate().map(|(index, (page, rows))| take_from(page, index, rows, &seen)).collect()
}

fn lead(number: &Numbered, page: usize) -> Pattern {
    Pattern::Lead(i64::from(number.value) - page as i64)
}

fn shape(text: &str) -> Pattern {
    Pattern::Shape(text.replace(|character: char| character.is_ascii_digit(), ""))
}

/// Each fragment's text without the page's number, which leaves nothing of some.
fn wording(page: &Page, index: usize, row: &Row, seen: &Sightings) -> Vec<String> {
    let is_page_number = |number: &Numbered| {
        let pages = seen.of(lead(number, index), row);
        // Among evenly spaced rows, a bare number could be a value that happens to rise by one.
        let is_likely =
            row.is_set_apart || number.is_labelled || (row.parts.len() == 1 && number.value as usize == index + 1);
        seen.recur(pages, index) && (is_likely || (pages.len() > 2 && row.parts.len() == 1))
    };
    let without_number = |text: &str| match page_numbers::find(text).into_iter().find(is_page_number) {
        Some(number) => number.rest,
        None => text.to_owned(),
    };
    row.parts.iter().map(|&at| without_number(&page.fragments[at].text)).collect()
}

fn take_from(page: &mut Page, index: usize, rows: &[Row], seen: &Sightings) -> Margins {
    let mut margins = Margins::default();
    let mut is_kept = vec![true; page.fragments.len()];
    for row in rows {
        let wording = wording(page, index, row, seen);
        let pages = seen.of(Pattern::Row(wording.clone()), row);
        let is_on_most_pages = pages.len() * 3 > seen.page_count * 2 && (pages.len() > 2 || row.parts.len() == 1);
        let has_words = wording.iter().any(|text| text.contains(char::is_alphabetic));
        let is_running = has_words && seen.recur(pages, index) && (row.is_set_apart || is_on_most_pages);
        let was_on = |back: usize| index.checked_sub(back).is_some_and(|earlier| pages.binary_search(&earlier).is_ok());
        let is_repeat = is_running && (was_on(1) || (was_on(2) && pages.len() > 2));
        let keeps_shape = |&at: &usize| seen.recur(seen.of(shape(&page.fragments[at].text), row), index);
        let is_marginal = is_running || (row.is_set_apart && row.parts.iter().any(keeps_shape));
        let mut left = Vec::new();
        for (&at, wording) in row.parts.iter().zip(&wording) {
            is_kept[at] = !is_marginal && !wording.is_empty();
            if is_marginal && !is_repeat && !wording.is_empty() {
                left.push(page.fragments[at].clone());
            }
        }
        match (left.is_empty(), row.is_head) {
            (true, _) => {}
            (false, true) => margins.head.push(left),
            (false, false) => margins.foot.insert(0, left),
        }
    }
    page.keep(&is_kept);
    margins
}

/// The rows in the top and bottom margins, each from its edge inwards.
fn candidates(page: &Page) -> Vec<Row> {
    let mut rows = in_rows(&page.fragments, |fragment| fragment.place.is_upright());
    let has_body = rows.len() >= LEAST_ROWS;
    let mut found = Vec::new();
    for (edge, is_head) in [(0.0, true), (page.height, false)] {
        let places = |row: &Vec<usize>| row.iter().map(|&at| page.fragments[at].place).collect();
        let outer: Vec<Vec<Placed>> = rows.iter().take(MOST_ROWS + 2).map(places).collect();
        let gaps: Vec<f64> = outer.windows(2).map(|pair| (pair[1][0].baseline - pair[0][0].baseline).abs()).collect();
        let mut start = 0;
        for (last, row) in outer.iter().enumerate().take(MOST_ROWS) {
            let depth = if start == 0 { MARGIN } else { OUTER_MARGIN };
            let is_filled_in = rows[last].iter().any(|&at| page.fragments[at].is_entry);
            if is_filled_in || (row[0].baseline - edge).abs() > depth * page.height {
                break;
            }
            let gap = gaps.get(last).copied().unwrap_or(f64::INFINITY);
            if gap <= LEAST_DISTANCE * row[0].size {
                continue;
            }
            let is_wider = gap > 4.0 * row[0].size || gaps.get(last + 1).is_some_and(|next| gap > 1.25 * next);
            if outer.get(last + 1).is_some_and(|inner| are_of_one_table(row, inner, is_wider)) {
                break;
            }
            let is_set_apart = is_wider && (has_body || !is_head);
            if has_body || rows[last].len() == 1 && !page_numbers::find(&page.fragments[rows[last][0]].text).is_empty()
            {
                found.extend(rows[start..=last].iter().map(|parts| Row {
                    parts: parts.clone(),
                    is_head,
                    is_set_apart,
                }));
            }
            start = last + 1;
        }
        rows.reverse();
    }
    found
}

/// Whether a row at the edge is the first or last of a table to which the `inner` one belongs.
fn are_of_one_table(row: &[Placed], inner: &[Placed], is_further_apart: bool) -> bool {
    if row.len() < 2 || inner.len() < 2 || row[0].drop_to(&inner[0]).abs() > 3.5 {
        return false;
    }
    let lines_up = |cell: &&Placed| row.iter().take(64).any(|other| other.gap_to(cell) < 0.0);
    !is_further_apart || (inner.iter().filter(lines_up).count() > 1 && !inner.iter().all(Placed::is_wide))
}
