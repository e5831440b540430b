//! Writes each row of a table as one fragment, with a tab between its columns.

use super::fragments::Fragment;
use super::grid::{Cell, Grid};
use super::place::{NEXT_LINE, Placed};
use super::sentences::{had_no_room, starts_mid_sentence};
use super::words::WRAP;

pub struct Row {
    /// What each column holds.
    pub cells: Vec<Option<Fragment>>,
    pub place: Placed,
}

/// `lines` are the table's rows as they are printed, where a cell that wraps may take several.
pub fn join(fragments: &[Fragment], lines: &[Vec<Cell>], grid: &Grid) -> Vec<Fragment> {
    let left = lines.iter().flatten().map(|cell| cell.place.left).fold(f64::INFINITY, f64::min);
    let right = lines.iter().flatten().map(|cell| cell.place.right).fold(f64::NEG_INFINITY, f64::max);
    let printed = lines.iter().map(|line| {
        let mut parts: Vec<Vec<&Fragment>> = vec![Vec::new(); grid.width()];
        for cell in line {
            parts[grid.column_of(&cell.place)].extend(cell.parts.iter().map(|&at| &fragments[at]));
        }
        Row { cells: cells(&parts), place: Placed { left, right, ..line[0].place } }
    });
    with_wraps_joined(printed, &grid.margins()).into_iter().map(Row::into_fragment).collect()
}

/// From the fragments that each column has on one line.
pub fn cells(parts: &[Vec<&Fragment>]) -> Vec<Option<Fragment>> {
    parts.iter().map(|parts| (!parts.is_empty()).then(|| Fragment::of_line(parts, ' '))).collect()
}

/// `margins` are where the columns end.
pub fn with_wraps_joined(printed: impl Iterator<Item = Row>, margins: &[f64]) -> Vec<Row> {
    let mut rows: Vec<Row> = Vec::new();
    for next in printed {
        match rows.last_mut() {
            Some(row) if row.wraps_into(&next, margins) => row.extend(next),
            _ => rows.push(next),
        }
    }
    rows
}

impl Row {
    fn filled(&self) -> usize {
        self.cells.iter().flatten().count()
    }

    /// Whether `next` holds only the next lines of some of this row's cells.
    fn wraps_into(&self, next: &Self, margins: &[f64]) -> bool {
        let goes_on = |(column, (cell, next)): (usize, (&Option<Fragment>, &Option<Fragment>))| {
            let (Some(cell), Some(next)) = (cell, next) else { return next.is_none() };
            let is_full = cell.place.is_wide() && had_no_room(&cell.place, margins[column], &next.text);
            // Where cells start in lower case anyway, it tells nothing.
            let is_mid_sentence = starts_mid_sentence(&next.text) && !starts_mid_sentence(&cell.text);
            let is_next_line = cell.place.drop_to(&next.place) < NEXT_LINE;
            is_full && is_mid_sentence && is_next_line && !cell.text.has_right_to_left()
        };
        next.filled() < self.filled() && self.cells.iter().zip(&next.cells).enumerate().all(goes_on)
    }

    /// A cell's place becomes that of its last line.
    fn extend(&mut self, next: Self) {
        for (cell, next) in self.cells.iter_mut().zip(next.cells) {
            if let (Some(cell), Some(next)) = (cell, next) {
                cell.text.part(WRAP);
                cell.text.append(&next.text);
                cell.place = next.place;
            }
        }
    }

    pub fn into_fragment(self) -> Fragment {
        let mut row = Fragment { is_row: true, ..Fragment::new(Default::default(), self.place) };
        for (column, cell) in self.cells.iter().enumerate() {
            if column > 0 {
                row.text.part('\t');
            }
            if let Some(cell) = cell {
                row.text.append(&cell.text);
                let depth = cell.place.baseline + cell.depth - self.place.baseline;
                row.depth = if depth > 0.5 * self.place.size { row.depth.max(depth) } else { row.depth };
            }
        }
        row
    }
}
