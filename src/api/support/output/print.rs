//! Text, tables and JSON on standard output.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::Result;
use comfy_table::CellAlignment;

use hare_core::analysis::metrics::printed;
use hare_core::report::table::{Cell, Table};

pub fn print(text: impl Display) -> Result<()> {
    Ok(writeln!(io::stdout(), "{text}")?)
}

pub fn print_table(table: &Table) -> Result<()> {
    // Users' text must not reach the terminal as escape codes.
    let visible = |text: &str| text.replace(char::is_control, " ");
    let cell = |cell: &Cell| match cell {
        Cell::Text(text) => visible(text),
        Cell::Count(count) => count.to_string(),
        Cell::Figure(figure) => printed(*figure),
    };
    let mut drawn = comfy_table::Table::new();
    drawn.load_preset(comfy_table::presets::NOTHING).set_header(table.header.iter().map(|name| visible(name)));
    drawn.add_rows(table.rows.iter().map(|row| row.iter().map(cell).collect::<Vec<_>>()));
    for (index, column) in drawn.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        if !matches!(table.rows.first().and_then(|row| row.get(index)), Some(Cell::Text(_))) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    print(drawn.trim_fmt())
}

pub fn print_or_json(table: &Table, json: bool) -> Result<()> {
    if json { print(serde_json::json!(table)) } else { print_table(table) }
}
