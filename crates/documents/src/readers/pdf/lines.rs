//! A page's fragments as lines in reading order. Distances in constants are in ems.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::fragments::Fragment;
use super::margins::Margins;
use super::page::Page;
use super::place::{CELL_HEIGHT, Direction, NEXT_LINE, Placed, rows};
use super::sentences::ends_sentence;
use super::tables::{Scope, Tables};
use super::words::{Words, reads_from_right};
use super::{cells, columns, ruled_tables};

/// Lines this far before and after a line show where its margin is.
const NEIGHBOURS: usize = 5;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Body,
    TableRow,
    /// A running head or foot.
    Marginal,
}

pub struct Line {
    pub text: Words,
    /// Mirrored on a page that reads from the right, so that `left` is always where a line starts.
    pub place: Placed,
    /// From its first baseline to its last, in points.
    pub depth: f64,
    /// Where it would have been wrapped.
    pub margin: f64,
    pub starts_region: bool,
    pub role: Role,
    /// From 0.
    pub page: usize,
}

/// What all the lines of a page share.
#[derive(Clone, Copy)]
struct Setting {
    page: usize,
    right_to_left: bool,
}

/// Text that runs another way than most, such as a stamp in the margin, comes after the body.
pub fn in_reading_order(index: usize, page: Page, margins: &Margins, tables: &mut Tables) -> Vec<Line> {
    let fragments = ruled_tables::join_rows(page.fragments, &page.strokes);
    let right_to_left = fragments.iter().any(|fragment| fragment.text.has_right_to_left())
        && reads_from_right(fragments.iter().flat_map(|fragment| fragment.text.chars()));
    let setting = Setting { page: index, right_to_left };
    let mut by_direction: BTreeMap<Direction, Vec<Fragment>> = BTreeMap::new();
    for fragment in fragments {
        by_direction.entry(fragment.place.direction).or_default().push(fragment);
    }
    let mut groups: Vec<Vec<Fragment>> = by_direction.into_values().collect();
    groups.sort_by_cached_key(|group| Reverse(group.iter().map(|fragment| fragment.text.len()).sum::<usize>()));
    let marginal = |row: &Vec<Fragment>| Line { role: Role::Marginal, ..line(row.iter().collect(), setting) };
    let mut lines: Vec<Line> = margins.head.iter().map(marginal).collect();
    tables.turn_page();
    for group in groups {
        let group = tables.join_rows(cells::join_wrapped(group), Scope::Page);
        for region in columns::regions(group, right_to_left) {
            lines.extend(region_lines(&tables.join_rows(region, Scope::Region), setting));
        }
    }
    lines.extend(margins.foot.iter().map(marginal));
    lines
}

/// Whether `next` was drawn where a reader would look after `last`.
fn follows(last: &Fragment, next: &Fragment) -> bool {
    let (last, next) = (&last.place, &next.place);
    let drop = last.drop_to(next);
    let is_next_cell = (-CELL_HEIGHT..0.0).contains(&drop) && next.left >= last.right;
    last.is_level_with(next) || is_next_cell || (0.0..NEXT_LINE).contains(&drop)
}

/// The order of drawing holds within a run of text, which keeps a cell's lines together. Runs go from top to bottom.
fn region_lines(fragments: &[Fragment], setting: Setting) -> Vec<Line> {
    let mut runs: Vec<&[Fragment]> = fragments.chunk_by(follows).collect();
    runs.sort_by(|a, b| a[0].place.baseline.total_cmp(&b[0].place.baseline));
    let mut ordered: Vec<&Fragment> = Vec::with_capacity(fragments.len());
    for row in rows(&runs, |run| run[0].place) {
        let mut row = row.to_vec();
        row.sort_by(|a, b| a[0].place.left.total_cmp(&b[0].place.left));
        ordered.extend(row.into_iter().flatten());
    }
    let mut lines: Vec<Line> = rows(&ordered, |part| part.place).map(|row| line(row.to_vec(), setting)).collect();
    let furthest = lines.iter().map(|line| line.place.right).fold(f64::NEG_INFINITY, f64::max);
    for index in 0..lines.len() {
        let near = &lines[index.saturating_sub(NEIGHBOURS)..lines.len().min(index + NEIGHBOURS + 1)];
        lines[index].margin = shared_margin(&lines[index], near).unwrap_or(furthest);
        lines[index].starts_region = index == 0;
    }
    lines
}

/// The furthest place at which two of the lines `near` break off in mid-sentence, as in a quotation or a column.
fn shared_margin(line: &Line, near: &[Line]) -> Option<f64> {
    let size = line.place.size;
    let is_wrapped =
        |other: &&Line| other.role == Role::Body && other.place.width() > 12.0 * size && !ends_sentence(&other.text);
    let mut ends: Vec<f64> = near.iter().filter(is_wrapped).map(|other| other.place.right).collect();
    ends.sort_by(|a, b| b.total_cmp(a));
    ends.windows(2).find(|pair| pair[0] - pair[1] < 2.0 * size).map(|pair| pair[0])
}

fn line(mut row: Vec<&Fragment>, Setting { page, right_to_left }: Setting) -> Line {
    row.sort_by(|a, b| a.place.left.total_cmp(&b.place.left));
    let Fragment { text, mut place, depth, is_row, .. } = Fragment::of_line(&row, '\t');
    let mut text = text.logical(right_to_left);
    text.trim_end();
    if right_to_left {
        place = Placed { left: -place.right, right: -place.left, ..place };
    }
    let role = if is_row { Role::TableRow } else { Role::Body };
    Line { text, place, depth, margin: place.right, starts_region: false, role, page }
}
