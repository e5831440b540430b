//! A page's fragments as lines in reading order. Distances in constants are in ems.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::columns::{self, CELL_HEIGHT, Piece};
use super::fragments::{Direction, Fragment, Placed, WORD_GAP, is_right_to_left};

/// A wider gap parts the cells of a table.
const CELL_GAP: f64 = 2.0;
/// Text drawn further down than this is placed by its position, and not by the order of drawing.
const NEXT_LINE: f64 = 1.7;
/// Lines this far before and after a line show where its margin is.
const NEIGHBOURS: usize = 5;

pub struct Line {
    pub text: String,
    /// Mirrored on a page that reads from the right, so that `left` is always where a line starts.
    pub place: Placed,
    /// Where it would have been wrapped.
    pub margin: f64,
    pub starts_region: bool,
}

fn reads_from_right(characters: impl Iterator<Item = char>) -> bool {
    let letters = characters.filter(|character| character.is_alphabetic());
    letters.map(|letter| if is_right_to_left(letter) { 1 } else { -1 }).sum::<i64>() > 0
}

/// Text that runs another way than most, such as a stamp in the margin, comes last.
pub fn in_reading_order(fragments: &[Fragment]) -> Vec<Line> {
    let mut by_direction: BTreeMap<Direction, Vec<Piece>> = BTreeMap::new();
    for (drawn, fragment) in fragments.iter().enumerate() {
        by_direction.entry(fragment.place.direction).or_default().push(Piece { drawn, fragment });
    }
    let mut groups: Vec<Vec<Piece>> = by_direction.into_values().collect();
    groups.sort_by_cached_key(|group| Reverse(group.iter().map(|piece| piece.fragment.text.len()).sum::<usize>()));
    let right_to_left = reads_from_right(fragments.iter().flat_map(|fragment| fragment.text.chars()));
    let regions = groups.into_iter().flat_map(|group| columns::regions(group, right_to_left));
    regions.flat_map(|region| region_lines(region, right_to_left)).collect()
}

/// Whether `next` was drawn where a reader would look after `last`.
fn follows(last: &Piece, next: &Piece) -> bool {
    let (last, next) = (last.place(), next.place());
    let drop = (next.baseline - last.baseline) / last.size.max(next.size);
    let is_next_cell = (-CELL_HEIGHT..0.0).contains(&drop) && next.left >= last.right;
    last.is_level_with(next) || is_next_cell || (0.0..NEXT_LINE).contains(&drop)
}

/// The order of drawing holds within a run of text, which keeps a cell's lines together. Runs go from top to bottom.
fn region_lines(mut pieces: Vec<Piece>, right_to_left: bool) -> Vec<Line> {
    pieces.sort_by_key(|piece| piece.drawn);
    let mut runs: Vec<&[Piece]> = pieces.chunk_by(follows).collect();
    runs.sort_by(|a, b| a[0].place().baseline.total_cmp(&b[0].place().baseline));
    let mut ordered = Vec::with_capacity(pieces.len());
    for row in columns::rows(&runs, |run| run[0].place()) {
        let mut row = row.to_vec();
        row.sort_by(|a, b| a[0].place().left.total_cmp(&b[0].place().left));
        ordered.extend(row.concat());
    }
    let mut lines: Vec<Line> = columns::rows(&ordered, Piece::place).map(|row| line(row, right_to_left)).collect();
    let furthest = lines.iter().map(|line| line.place.right).fold(f64::NEG_INFINITY, f64::max);
    for index in 0..lines.len() {
        let near = &lines[index.saturating_sub(NEIGHBOURS)..lines.len().min(index + NEIGHBOURS + 1)];
        lines[index].margin = shared_margin(&lines[index], near).unwrap_or(furthest);
        lines[index].starts_region = index == 0;
    }
    lines
}

pub fn ends_sentence(text: &str) -> bool {
    text.trim_end_matches(['"', '”', '’', ')', '»']).ends_with(['.', '!', '?', ':', '。', '！', '？', '؟'])
}

/// The furthest place at which two of the lines `near` break off in mid-sentence, as in a quotation or a column.
fn shared_margin(line: &Line, near: &[Line]) -> Option<f64> {
    let size = line.place.size;
    let is_wrapped = |other: &&Line| other.place.width() > 12.0 * size && !ends_sentence(&other.text);
    let mut ends: Vec<f64> = near.iter().filter(is_wrapped).map(|other| other.place.right).collect();
    ends.sort_by(|a, b| b.total_cmp(a));
    ends.windows(2).find(|pair| pair[0] - pair[1] < 2.0 * size).map(|pair| pair[0])
}

fn line(row: &[Piece], right_to_left: bool) -> Line {
    let mut row = row.to_vec();
    row.sort_by(|a, b| a.place().left.total_cmp(&b.place().left));
    let longest = row.iter().max_by_key(|piece| piece.fragment.text.len()).unwrap_or(&row[0]);
    let mut place = Placed { left: row[0].place().left, right: row[0].place().left, ..*longest.place() };
    let mut text = String::new();
    for piece in &row {
        let gap = (piece.place().left - place.right) / place.size;
        if gap > CELL_GAP {
            text.push('\t');
        } else if !text.is_empty() && !(-1.0..=WORD_GAP).contains(&gap) {
            text.push(' ');
        }
        text.push_str(&piece.fragment.text);
        place.right = place.right.max(piece.place().right);
    }
    let text = logical(text, right_to_left);
    if right_to_left {
        place = Placed { left: -place.right, right: -place.left, ..place };
    }
    Line { text, place, margin: place.right, starts_region: false }
}

/// Turns a line from the order in which it is seen to the order in which it is read.
pub fn logical(seen: String, page_reads_from_right: bool) -> String {
    if !seen.contains(is_right_to_left) {
        return seen;
    }
    let from_right = page_reads_from_right || reads_from_right(seen.chars());
    let mut characters: Vec<char> = seen.chars().collect();
    if from_right {
        characters.reverse();
    }
    let runs_against = |character: char| character.is_alphanumeric() && is_right_to_left(character) != from_right;
    let runs_along = |character: &char| character.is_alphanumeric() && !runs_against(*character);
    for stretch in characters.split_mut(runs_along) {
        let first = stretch.iter().position(|&character| runs_against(character));
        let last = stretch.iter().rposition(|&character| runs_against(character));
        if let (Some(first), Some(last)) = (first, last) {
            stretch[first..=last].reverse();
        }
    }
    characters.into_iter().collect()
}
