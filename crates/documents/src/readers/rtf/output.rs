//! The text of an RTF file's body or of one part, with its tables.

use super::grids::MAX_EDGES;
use crate::readers::blocks::Blocks;

#[derive(Default)]
pub struct Output {
    pub blocks: Blocks,
    /// The index of the current cell in its row. `None` between rows.
    cell: Option<usize>,
    /// The right edges of the current row's cells.
    edges: Vec<i32>,
    /// Those of the table's columns.
    pub grid: Vec<i32>,
}

impl Output {
    /// Takes a word about tables, and ignores any other.
    pub fn table_word(&mut self, word: &str, number: i32) {
        match word {
            "trowd" => {
                self.edges.clear();
                self.open_row();
            }
            "intbl" => self.open_row(),
            "cellx" if self.edges.len() < MAX_EDGES => self.edges.push(number),
            "cell" | "nestcell" => {
                self.open_row();
                let ended = self.cell.unwrap_or(0);
                self.cell = Some(ended + 1);
                self.blocks.cell(self.column_after(ended));
            }
            "row" | "nestrow" => {
                self.cell = None;
                self.blocks.row();
            }
            _ => {}
        }
    }

    fn open_row(&mut self) {
        if self.cell.is_none() {
            self.cell = Some(0);
            self.blocks.row();
            self.blocks.cell(0);
        }
    }

    fn fits_grid(&self) -> bool {
        self.edges.iter().all(|edge| self.grid.binary_search(edge).is_ok())
    }

    fn column_after(&self, cell: usize) -> usize {
        let edge = self.edges.get(cell).filter(|_| self.fits_grid());
        edge.and_then(|edge| self.grid.binary_search(edge).ok()).unwrap_or(cell) + 1
    }
}
