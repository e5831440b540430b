//! Cuts a page into regions that are each read from top to bottom. Distances in constants are in ems.
//!
//! Most programs draw one column and then the next, and that order is followed. Otherwise positions decide.
//! A gutter is an empty strip to the left of where many lines start. The longest stretch of rows that it parts into
//! two columns of prose is read a column at a time, between what lies above and below. Each part is cut again.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::fragments::Fragment;
use super::place::{CELL_HEIGHT, PROSE_WIDTH, Placed, rows};
use super::sentences::starts_mid_sentence;

const GUTTERS_TRIED: usize = 8;
const MAX_DEPTH: usize = 12;

#[derive(Clone, Copy)]
struct Piece<'a> {
    /// Its position in the order of drawing.
    drawn: usize,
    fragment: &'a Fragment,
}

impl Piece<'_> {
    fn place(&self) -> &Placed {
        &self.fragment.place
    }

    fn is_prose(&self) -> bool {
        self.place().is_wide()
    }
}

/// Pieces `start..end`, which no line joins across `gutter`.
struct Cut {
    start: usize,
    end: usize,
    gutter: f64,
}

fn rise(from: &Piece, to: &Piece) -> f64 {
    to.place().drop_to(from.place())
}

/// Whether the drawing goes back up the page, and each time that it does, on to a further column.
fn is_drawn_by_column(pieces: &[Piece], right_to_left: bool) -> bool {
    let prose: Vec<&Piece> = pieces.iter().filter(|piece| piece.is_prose()).collect();
    let mut climbs = prose.windows(2).filter(|pair| rise(pair[0], pair[1]) > 0.9).peekable();
    let moves_on = |pair: &[&Piece]| {
        let (last, next) = (pair[0].place(), pair[1].place());
        let step = if right_to_left { last.right - next.right } else { next.left - last.left };
        step > PROSE_WIDTH * last.size
    };
    climbs.peek().is_some() && climbs.all(moves_on)
}

/// `fragments` are in the order of drawing, and so are those of each region.
pub fn regions(fragments: Vec<Fragment>, right_to_left: bool) -> Vec<Vec<Fragment>> {
    let pieces = fragments.iter().enumerate().map(|(drawn, fragment)| Piece { drawn, fragment }).collect();
    let parts = cut(pieces, right_to_left);
    let mut region_of = vec![0; fragments.len()];
    for (region, part) in parts.iter().enumerate() {
        part.iter().for_each(|piece| region_of[piece.drawn] = region);
    }
    let mut regions = vec![Vec::new(); parts.len()];
    for (fragment, region) in fragments.into_iter().zip(region_of) {
        regions[region].push(fragment);
    }
    regions
}

fn cut(mut pieces: Vec<Piece<'_>>, right_to_left: bool) -> Vec<Vec<Piece<'_>>> {
    if is_drawn_by_column(&pieces, right_to_left) {
        return pieces.chunk_by(|last, next| rise(last, next) < CELL_HEIGHT).map(<[_]>::to_vec).collect();
    }
    pieces.sort_by(|a, b| a.place().baseline.total_cmp(&b.place().baseline));
    let mut regions = Vec::new();
    divide(pieces, right_to_left, 0, &mut regions);
    regions
}

fn divide<'a>(pieces: Vec<Piece<'a>>, right_to_left: bool, depth: usize, regions: &mut Vec<Vec<Piece<'a>>>) {
    if pieces.is_empty() {
        return;
    }
    let cut = if depth < MAX_DEPTH { best_cut(&pieces) } else { None };
    let Some(Cut { start, end, gutter }) = cut else { return regions.push(pieces) };
    let (first, second) = pieces[start..end].iter().partition(|piece| (piece.place().left < gutter) != right_to_left);
    for part in [pieces[..start].to_vec(), first, second, pieces[end..].to_vec()] {
        divide(part, right_to_left, depth + 1, regions);
    }
}

fn best_cut(pieces: &[Piece]) -> Option<Cut> {
    let cuts = gutters(pieces).into_iter().flat_map(|gutter| stretches(pieces, gutter));
    let of_columns = cuts.filter(|cut| are_columns(&pieces[cut.start..cut.end], cut.gutter));
    of_columns.min_by_key(|cut| Reverse(cut.end - cut.start))
}

/// Just left of where lines of prose most often start.
fn gutters(pieces: &[Piece]) -> Vec<f64> {
    let margin = pieces.iter().map(|piece| piece.place().left).fold(f64::INFINITY, f64::min);
    let mut starts: BTreeMap<i64, usize> = BTreeMap::new();
    for piece in pieces.iter().filter(|piece| piece.is_prose()) {
        let Placed { left, size, .. } = *piece.place();
        if left - margin > PROSE_WIDTH * size {
            *starts.entry((left - 0.4 * size).round() as i64).or_default() += 1;
        }
    }
    let mut starts: Vec<_> = starts.into_iter().collect();
    starts.sort_by_key(|&(_, lines)| Reverse(lines));
    starts.into_iter().take(GUTTERS_TRIED).map(|(gutter, _)| gutter as f64).collect()
}

/// The stretches of rows between those that cross `gutter`.
fn stretches(pieces: &[Piece], gutter: f64) -> Vec<Cut> {
    let mut cuts = Vec::new();
    let mut start = 0;
    let mut end = 0;
    for row in rows(pieces, |piece| *piece.place()) {
        if row.iter().any(|piece| piece.place().left < gutter && piece.place().right > gutter) {
            cuts.push(Cut { start, end, gutter });
            start = end + row.len();
        }
        end += row.len();
    }
    cuts.push(Cut { start, end, gutter });
    cuts.retain(|cut| cut.end - cut.start >= 3);
    cuts
}

/// What one side of a gutter holds.
#[derive(Default)]
struct Side {
    pieces: usize,
    prose_lines: usize,
    /// Lines of prose that start in mid-sentence, as far as letter case tells.
    running_lines: usize,
}

impl Side {
    fn of<'a>(pieces: impl Iterator<Item = &'a Piece<'a>>) -> Self {
        let mut side = Self::default();
        for piece in pieces {
            let runs_on = starts_mid_sentence(&piece.fragment.text);
            side.pieces += 1;
            side.prose_lines += usize::from(piece.is_prose());
            side.running_lines += usize::from(piece.is_prose() && runs_on);
        }
        side
    }

    fn is_plainly_prose(&self) -> bool {
        let runs_on = self.running_lines >= 2 && self.running_lines * 3 >= self.prose_lines;
        let is_long = self.prose_lines >= 8 && self.prose_lines * 5 >= self.pieces * 4;
        self.prose_lines * 2 >= self.pieces && (runs_on || is_long)
    }
}

/// Tells columns from a table or a form. The order of drawing is good evidence, but some programs draw columns
/// straight across, and then the text must speak for itself.
fn are_columns(pieces: &[Piece], gutter: f64) -> bool {
    let is_left = |piece: &Piece| piece.place().left < gutter;
    let left = Side::of(pieces.iter().filter(|piece| is_left(piece)));
    let right = Side::of(pieces.iter().filter(|piece| !is_left(piece)));
    if left.prose_lines == 0 || right.prose_lines == 0 {
        return false;
    }
    let mut drawn = pieces.to_vec();
    drawn.sort_by_key(|piece| piece.drawn);
    let visits: Vec<&[Piece]> = drawn.chunk_by(|a, b| is_left(a) == is_left(b)).collect();
    let side_by_side = visits.windows(2).filter(|pair| pair[0][0].place().is_level_with(pair[1][0].place())).count();
    let is_drawn_across = visits.len() > 3 && visits.len() * 4 >= left.pieces.min(right.pieces) * 3;
    let is_drawn_by_cell = side_by_side >= 2 && side_by_side * 3 >= visits.len();
    if is_drawn_across {
        left.is_plainly_prose() && right.is_plainly_prose()
    } else {
        !is_drawn_by_cell && left.prose_lines + right.prose_lines >= 3
    }
}
