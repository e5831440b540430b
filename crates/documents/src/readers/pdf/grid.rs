//! The columns that a table's cells line up in. Distances in constants are in ems.

use super::fragments::{Fragment, in_rows};
use super::place::{FRAGMENT_GAP, Placed};

/// No table is wider, and the time for a row grows with it.
const MOST_COLUMNS: usize = 256;
const FIRST_ROW: u128 = 1;

/// Fragments that lie close together on a row.
pub struct Cell {
    /// Their positions in the order of drawing. There is at least one.
    pub parts: Vec<usize>,
    pub place: Placed,
}

/// From the top, each from the left.
pub fn rows_of_cells(fragments: &[Fragment]) -> Vec<Vec<Cell>> {
    let cells = |row: Vec<usize>| {
        let mut cells: Vec<Cell> = Vec::new();
        for at in row {
            let place = fragments[at].place;
            match cells.last_mut() {
                Some(cell) if place.left - cell.place.right < FRAGMENT_GAP * 0.9 * place.size.min(cell.place.size) => {
                    cell.parts.push(at);
                    cell.place.right = cell.place.right.max(place.right);
                }
                _ => cells.push(Cell { parts: vec![at], place }),
            }
        }
        cells
    };
    in_rows(fragments, |_| true).into_iter().map(cells).collect()
}

#[derive(Clone, Copy)]
struct Column {
    left: f64,
    right: f64,
    /// A bit for each row that has a cell in it. Rows far apart share one.
    rows: u128,
}

/// Its columns are in order from the left, and none reaches over another.
#[derive(Clone, Default)]
pub struct Grid {
    columns: Vec<Column>,
    height: usize,
}

impl Grid {
    pub fn width(&self) -> usize {
        self.columns.len()
    }

    /// The first column that does not end before `place` starts.
    pub fn column_of(&self, place: &Placed) -> usize {
        self.columns.partition_point(|column| column.right < place.left)
    }

    /// How many of the row's cells lie in no column. `None` if one lies across two, or two lie in one.
    pub fn strays(&self, row: &[Cell]) -> Option<usize> {
        let mut strays = 0;
        let mut taken = None;
        for cell in row {
            let first = self.column_of(&cell.place);
            match self.columns[first..].iter().take(2).filter(|column| column.left <= cell.place.right).count() {
                0 => strays += 1,
                1 if taken.replace(first) != Some(first) => {}
                _ => return None,
            }
        }
        (self.width() + strays <= MOST_COLUMNS).then_some(strays)
    }

    /// Whether each of the row's cells starts, ends or is centred where one of the columns is, or is a mark within one.
    pub fn suits(&self, row: &[Cell]) -> bool {
        let is_aligned = |Cell { place, .. }: &Cell| {
            let column = self.columns[self.column_of(place)];
            let (left, right) = (place.left - column.left, place.right - column.right);
            let is_mark = place.width() < 1.5 * place.size && left > -1.0 && right < 1.0;
            is_mark || [left, right, left + right].iter().any(|offset| offset.abs() < 1.0)
        };
        self.strays(row) == Some(0) && row.iter().all(is_aligned)
    }

    /// Where each column ends.
    pub fn margins(&self) -> Vec<f64> {
        self.columns.iter().map(|column| column.right).collect()
    }

    /// The row must fit, as `strays` tells.
    pub fn add(&mut self, row: &[Cell]) {
        let rows = if self.height == 0 { FIRST_ROW } else { 2 << (self.height % 127) };
        self.height += 1;
        for Cell { place, .. } in row {
            let at = self.column_of(place);
            match self.columns.get_mut(at).filter(|column| column.left <= place.right) {
                Some(column) => {
                    column.left = column.left.min(place.left);
                    column.right = column.right.max(place.right);
                    column.rows |= rows;
                }
                None => self.columns.insert(at, Column { left: place.left, right: place.right, rows }),
            }
        }
    }

    /// Whether nothing lies under one of the first row's cells.
    pub fn has_lone_head(&self) -> bool {
        self.columns.iter().any(|column| column.rows == FIRST_ROW)
    }

    /// A head can be set to the left while its marks are centred, or its numbers set to the right. Its column joins
    /// the nearer of its neighbours that has no head, and never a cell in the same row.
    pub fn join_under(&mut self, head: &Placed) {
        let at = self.column_of(head);
        let Some(&own) = self.columns.get(at) else { return };
        let reach = if own.rows == FIRST_ROW { f64::INFINITY } else { 3.0 * head.size };
        let gap_to = |at: usize| {
            let other = self.columns.get(at).filter(|other| at > 0 && other.rows & own.rows == 0)?;
            Some((own.left - other.right).max(other.left - own.right)).filter(|&gap| gap < reach)
        };
        let first = match (gap_to(at.wrapping_sub(1)), gap_to(at + 1)) {
            (Some(before), after) if after.is_none_or(|after| before < after) => at - 1,
            (_, Some(_)) => at,
            _ => return,
        };
        let second = self.columns.remove(first + 1);
        self.columns[first].right = second.right;
        self.columns[first].rows |= second.rows;
    }
}
