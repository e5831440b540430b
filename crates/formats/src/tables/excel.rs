//! Tables as an Excel workbook, in which text is always text.

use std::io::{self, Cursor, Read};

use rust_xlsxwriter::utility::row_col_to_cell;
use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, FormatAlign, Workbook, Worksheet, XlsxError};
use zip::ZipArchive;

use crate::input::notices::Notices;
use hare_core::report::table::{Cell, Table};

/// In UTF-16 units.
const LONGEST_CELL: usize = 32_767;
const CUT_MARK: &str = " [cut at Excel's limit; the CSV has it all]";
const MOST_ROWS: usize = 1_048_576;
const MOST_COLUMNS: usize = 16_384;
const LONGEST_PROPERTIES: u64 = 10_000;

/// Some versions of Excel show a longer cell of the text format as `###`.
const LONGEST_IN_TEXT_FORMAT: usize = 255;

/// `None` if it fits.
fn cut(text: &str) -> Option<String> {
    if text.len() <= LONGEST_CELL || text.encode_utf16().count() <= LONGEST_CELL {
        return None;
    }
    let mut units = CUT_MARK.len();
    let fits = |c: &char| {
        units += c.len_utf16();
        units <= LONGEST_CELL
    };
    Some(text.chars().take_while(fits).chain(CUT_MARK.chars()).collect())
}

fn width(table: &Table, column: usize) -> usize {
    let length = |row: &Vec<Cell>| if let Some(Cell::Text(text)) = row.get(column) { text.len() } else { 0 };
    let longest = table.rows.iter().take(200).map(length).chain([table.header[column].len()]).max();
    (longest.unwrap_or(0) + 3).clamp(9, 70)
}

fn fill(sheet: &mut Worksheet, table: &Table, notices: &Notices) -> Result<(), XlsxError> {
    let at_top = Format::new().set_align(FormatAlign::Top);
    // In the text format, text stays text when it is edited.
    let heading = Format::new().set_bold().set_num_format("@");
    let short_text = at_top.clone().set_text_wrap().set_num_format("@");
    let long_text = at_top.clone().set_text_wrap().set_quote_prefix();
    if table.rows.len() >= MOST_ROWS || table.header.len() > MOST_COLUMNS {
        notices.add("sheets cut at Excel's limit of rows or columns, which CSV lacks", sheet.name());
    }
    for (column, name) in (0..MOST_COLUMNS as u16).zip(&table.header) {
        sheet.write_string_with_format(0, column, cut(name).as_ref().unwrap_or(name), &heading)?;
        sheet.set_column_width(column, width(table, column.into()) as f64)?;
    }
    for (row, cells) in (1..MOST_ROWS as u32).zip(&table.rows) {
        for (column, cell) in (0..MOST_COLUMNS as u16).zip(cells) {
            match cell {
                Cell::Count(count) => sheet.write_number_with_format(row, column, *count as f64, &at_top)?,
                Cell::Figure(Some(figure)) if figure.is_finite() => {
                    sheet.write_number_with_format(row, column, *figure, &at_top)?
                }
                Cell::Text(text) if !text.is_empty() => {
                    // A line ends in a line feed alone in a cell. Some readers show any other end as `_x000D_`.
                    let text = text.replace("\r\n", "\n").replace('\r', "\n");
                    let cut = cut(&text).inspect(|_| {
                        let place = format!("{} {}", sheet.name(), row_col_to_cell(row, column));
                        notices.add("cells cut at Excel's limit of 32,767 characters, which CSV lacks", place);
                    });
                    let format = if text.len() > LONGEST_IN_TEXT_FORMAT { &long_text } else { &short_text };
                    sheet.write_string_with_format(row, column, cut.unwrap_or(text), format)?
                }
                _ => continue,
            };
        }
    }
    let last_row = table.rows.len().min(MOST_ROWS - 1) as u32;
    let last_column = table.header.len().clamp(1, MOST_COLUMNS) as u16 - 1;
    sheet.set_freeze_panes(1, 1)?.autofilter(0, 0, last_row, last_column)?;
    Ok(())
}

/// Each name must suit a sheet: at most 31 characters, and none of `[]:*?/\`.
pub fn workbook(sheets: &[(&str, Table)], notices: &Notices) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    // With no time of its own, the same review gives the same file.
    let undated = ExcelDateTime::from_ymd(1980, 1, 1)?;
    workbook.set_properties(&DocProperties::new().set_author("HARE").set_creation_datetime(&undated));
    for (name, table) in sheets {
        fill(workbook.add_worksheet().set_name(*name)?, table, notices)?;
    }
    workbook.save_to_buffer()
}

/// Whether a workbook is still as [`workbook`] wrote it. A spreadsheet that saves it notes when it did.
pub fn is_own(bytes: &[u8]) -> bool {
    let properties = || {
        let mut archive = ZipArchive::new(Cursor::new(bytes)).ok()?;
        io::read_to_string(archive.by_name("docProps/core.xml").ok()?.take(LONGEST_PROPERTIES)).ok()
    };
    let as_written = [">HARE</cp:lastModifiedBy>", ">1980-01-01T00:00:00Z</dcterms:modified>"];
    properties().is_some_and(|xml| as_written.iter().all(|part| xml.contains(part)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_workbook_that_nothing_else_has_saved_is_its_own() {
        assert!(is_own(&workbook(&[("Passages", Table::new(["text"]))], &Notices::default()).unwrap()));
        let mut saved_since = Workbook::new();
        saved_since.set_properties(&DocProperties::new().set_author("HARE")).add_worksheet();
        assert!(!is_own(&saved_since.save_to_buffer().unwrap()));
        assert!(!is_own(b"text"));
    }

    #[test]
    fn a_cell_past_the_limit_is_cut_with_a_mark_and_a_notice() {
        assert_eq!(cut(&"é".repeat(LONGEST_CELL)), None);
        let long = "🙂".repeat(LONGEST_CELL / 2 + 1);
        let short = cut(&long).unwrap();
        assert!(short.ends_with(CUT_MARK) && short.encode_utf16().count() <= LONGEST_CELL);

        let notices = Notices::default();
        workbook(&[("Passages", Table::new(["text"]).with_rows([vec![long.into()]]))], &notices).unwrap();
        assert!(notices.take()[0].ends_with("1 (Passages A2)"));
    }
}
