//! The column of each cell of a table, in which cells may span columns and rows.

use super::tree::Node;

/// The standard's limit on a cell's columns. Past this column, no cell spans rows.
const MAX_COLUMNS: usize = 1000;

#[derive(Default)]
pub struct Spans {
    /// For each column, the last row that a cell so far reaches.
    taken_until: Vec<usize>,
    row: usize,
    next_column: usize,
}

/// Zero stands for all that follow.
pub fn rows_spanned(cell: Node) -> usize {
    Some(cell.number("rowspan").unwrap_or(1)).filter(|&rows| rows > 0).unwrap_or(usize::MAX)
}

impl Spans {
    /// No cell reaches from a table's head into its body.
    pub fn start_group(&mut self) {
        self.taken_until.clear();
    }

    pub fn start_row(&mut self) {
        self.row += 1;
        self.next_column = 0;
    }

    /// Whether a cell placed so far covers this column of the current row.
    fn is_taken(&self, column: usize) -> bool {
        self.taken_until.get(column).is_some_and(|&until| until >= self.row)
    }

    /// Gives the column of the row's next cell.
    pub fn place(&mut self, cell: Node) -> usize {
        while self.is_taken(self.next_column) {
            self.next_column += 1;
        }
        let column = self.next_column;
        self.next_column += cell.number("colspan").unwrap_or(1).clamp(1, MAX_COLUMNS);
        let last_row = self.row.saturating_add(rows_spanned(cell) - 1);
        if last_row > self.row && self.next_column <= MAX_COLUMNS {
            self.taken_until.resize(self.taken_until.len().max(self.next_column), 0);
            self.taken_until[column..self.next_column].fill(last_row);
        }
        column
    }
}
