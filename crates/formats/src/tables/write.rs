//! Any table as CSV or TSV.

use hare_core::report::table::{Cell, Table};

/// Starts with a byte-order mark, without which Excel misreads UTF-8.
pub fn delimited(table: &Table, delimiter: u8) -> Vec<u8> {
    const INFALLIBLE: &str = "writing to memory cannot fail";
    let mut writer = csv::WriterBuilder::new().delimiter(delimiter).flexible(true).from_writer(Vec::from("\u{feff}"));
    writer.write_record(table.header.iter().map(|name| inert(name))).expect(INFALLIBLE);
    for row in &table.rows {
        writer.write_record(row.iter().map(written)).expect(INFALLIBLE);
    }
    writer.into_inner().unwrap_or_default()
}

fn written(cell: &Cell) -> String {
    match cell {
        Cell::Text(text) => inert(text),
        Cell::Count(count) => count.to_string(),
        Cell::Figure(figure) => figure.map(|value| ((value * 1e6).round() / 1e6).to_string()).unwrap_or_default(),
    }
}

/// A spreadsheet runs a cell that starts like a formula. An apostrophe keeps it text.
fn inert(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    if is_formula { format!("'{text}") } else { text.to_owned() }
}
