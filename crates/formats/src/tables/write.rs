//! Any table as CSV or TSV.

use hare_core::report::table::{Cell, Table};

/// Starts with a byte-order mark, without which Excel misreads UTF-8.
pub fn delimited(table: &Table, delimiter: u8) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new().delimiter(delimiter).flexible(true).from_writer(Vec::from("\u{feff}"));
    let cell = |cell: &Cell| match cell {
        Cell::Text(text) => inert(text),
        Cell::Count(count) => count.to_string(),
        Cell::Figure(figure) => figure.map(|value| ((value * 1e6).round() / 1e6).to_string()).unwrap_or_default(),
    };
    let header = table.header.iter().map(|name| inert(name)).collect();
    for row in std::iter::once(header).chain(table.rows.iter().map(|row| row.iter().map(cell).collect::<Vec<_>>())) {
        writer.write_record(row).expect("writing to memory cannot fail");
    }
    writer.into_inner().unwrap_or_default()
}

/// A spreadsheet runs a cell that starts like a formula. An apostrophe keeps it text.
fn inert(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    format!("{}{text}", if is_formula { "'" } else { "" })
}
