//! Gathers a sheet's cells into rows, within the limits.

use crate::extracted::{Merge, Row, Sheet};
use crate::limits::{MAX_CELLS, MAX_UNPACKED_BYTES};
use crate::refusal::Refusal;

/// What a workbook's sheets have taken of the limits so far.
#[derive(Default)]
pub struct Used {
    cells: usize,
    bytes: u64,
}

impl Used {
    pub fn add(&mut self, cells: usize, bytes: usize) -> Result<(), Refusal> {
        self.cells = self.cells.saturating_add(cells);
        self.bytes += bytes as u64;
        if self.cells > MAX_CELLS {
            return Err(Refusal::TooManyCells);
        }
        if self.bytes > MAX_UNPACKED_BYTES { Err(Refusal::UnpacksTooLarge) } else { Ok(()) }
    }
}

/// The rows that hold something, as a sheet's cells arrive in order.
#[derive(Default)]
pub struct Grid {
    rows: Vec<Row>,
    width: usize,
    pub merges: Vec<Merge>,
}

impl Grid {
    pub fn height(&self) -> usize {
        self.rows.len()
    }

    /// `row` and `column` count from 0.
    pub fn add(&mut self, row: usize, column: usize, text: String, used: &mut Used) -> Result<(), Refusal> {
        if text.is_empty() {
            return Ok(());
        }
        let area = self.rows.len() * self.width;
        if self.rows.last().is_none_or(|last| last.line != row + 1) {
            self.rows.push(Row { line: row + 1, cells: Vec::new() });
        }
        self.width = self.width.max(column + 1);
        used.add(self.rows.len().saturating_mul(self.width) - area, text.len())?;
        if let Some(Row { cells, .. }) = self.rows.last_mut() {
            cells.resize(self.width, String::new());
            cells[column] = text;
        }
        Ok(())
    }

    /// A merged cell counts towards the limits for each row that is to get its text.
    pub fn finish(self, name: &str, used: &mut Used) -> Result<Sheet, Refusal> {
        let Self { mut rows, width, merges } = self;
        for row in &mut rows {
            row.cells.resize(width, String::new());
        }
        for merge in &merges {
            if let [first, others @ ..] = rows.get(merge.covered(&rows)).unwrap_or_default() {
                used.add(others.len(), others.len().saturating_mul(first.cell(merge.column).len()))?;
            }
        }
        Ok(Sheet { name: name.to_owned(), names: Vec::new(), rows, merges })
    }
}
