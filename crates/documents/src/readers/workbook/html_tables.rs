//! The tables of a web page, as Excel opens them.

use super::grid::{Grid, Used};
use crate::extracted::{Merge, Sheet};
use crate::readers::html::{Cell, tables};
use crate::refusal::Refusal;

pub fn read(html: &str) -> Result<Vec<Sheet>, Refusal> {
    let mut sheets = Vec::new();
    let mut used = Used::default();
    for table in tables(html)? {
        let mut grid = Grid::default();
        for Cell { rows, column, text } in table {
            grid.add(rows.start, column, text.trim().to_owned(), &mut used)?;
            if rows.len() > 1 {
                grid.merges.push(Merge { rows, column });
            }
        }
        if grid.height() > 0 {
            sheets.push(grid.finish(&format!("Table {}", sheets.len() + 1), &mut used)?);
        }
    }
    Ok(sheets)
}
