//! The columns of an RTF file's tables. A merged cell is only wider than the others, so all the rows must be known first.

use super::tokens::{Token, Tokens};

/// Word's own limit on a row's cells is 63.
pub const MAX_EDGES: usize = 256;

struct Table {
    /// How many bytes of the file follow its first word.
    bytes_after_start: usize,
    /// The right edges of the cells in the row that has the most.
    edges: Vec<i32>,
}

#[derive(Default)]
pub struct Grids(Vec<Table>);

impl Grids {
    pub fn of(bytes: &[u8]) -> Self {
        let mut tables: Vec<Table> = Vec::new();
        let mut edges = Vec::new();
        let mut is_in_table = false;
        let mut is_in_row = false;
        let mut tokens = Tokens(bytes);
        while let Some(token) = tokens.next() {
            match token {
                Token::Word("trowd", _) => {
                    if !is_in_table {
                        tables.push(Table { bytes_after_start: tokens.0.len(), edges: Vec::new() });
                    }
                    edges.clear();
                    is_in_table = true;
                    is_in_row = true;
                }
                Token::Word("cellx", Some(edge)) if edges.len() < MAX_EDGES => edges.push(edge),
                Token::Word("intbl", _) => is_in_row = true,
                Token::Word("row", _) => {
                    is_in_row = false;
                    if let Some(table) = tables.last_mut().filter(|table| table.edges.len() < edges.len()) {
                        table.edges.clone_from(&edges);
                    }
                }
                Token::Word("par", _) => is_in_table &= is_in_row,
                _ => {}
            }
        }
        Self(tables)
    }

    /// The edges of the table at the place that so many bytes follow.
    pub fn at(&self, bytes_after: usize) -> &[i32] {
        let begun = self.0.partition_point(|table| table.bytes_after_start >= bytes_after);
        self.0[..begun].last().map_or(&[], |table| &table.edges)
    }
}
