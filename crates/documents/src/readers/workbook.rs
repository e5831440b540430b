//! Excel and OpenDocument spreadsheets, through `calamine`.

use std::io::Cursor;
use std::sync::Arc;

use calamine::{Data, ExcelDateTime, Ods, Reader, SheetType, SheetVisible, Sheets, Xls, Xlsx};

use super::archive::{Archive, COMPOUND_FILE, is_encrypted_office};
use crate::Options;
use crate::extracted::{Row, Sheet};
use crate::limits::{MAX_CELLS, MAX_UNPACKED_BYTES};
use crate::readers::tables::rows;
use crate::refusal::Refusal;

const KIND: &str = "spreadsheet";
/// Enough to find a header under its title, and a few rows beneath it.
const ROWS_TO_CHOOSE_BY: usize = 50;

type Workbook = Sheets<Cursor<Arc<[u8]>>>;

fn refusal(error: impl Into<calamine::Error>) -> Refusal {
    match error.into() {
        calamine::Error::Xls(calamine::XlsError::Password) | calamine::Error::Ods(calamine::OdsError::Password) => {
            Refusal::Locked
        }
        other => Refusal::Damaged(other.to_string()),
    }
}

fn open(bytes: Arc<[u8]>) -> Result<Workbook, Refusal> {
    let cursor = Cursor::new(bytes.clone());
    if bytes.starts_with(COMPOUND_FILE) && !is_encrypted_office(&bytes) {
        return Xls::new(cursor).map(Sheets::Xls).map_err(refusal);
    }
    let mut package = Archive::open_office(bytes, KIND)?;
    package.verify()?;
    match package.part("mimetype")? {
        Some(_) => Ods::new(cursor).map(Sheets::Ods).map_err(refusal),
        None => Xlsx::new(cursor).map(Sheets::Xlsx).map_err(refusal),
    }
}

/// Reads the sheet that was named, or else the first visible one with a column of text.
pub fn read(bytes: Vec<u8>, reading: &Options) -> Result<Sheet, Refusal> {
    let mut workbook = open(bytes.into())?;
    let mut names = Vec::new();
    let mut with_text = None;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    for sheet in sheets.iter().filter(|sheet| sheet.visible == SheetVisible::Visible) {
        let first = rows_of(&mut workbook, &sheet.name, ROWS_TO_CHOOSE_BY)?;
        if first.is_empty() {
            continue;
        }
        let preview = rows::preview(first.into_iter().map(Ok), reading);
        if with_text.is_none() && preview.is_ok_and(|preview| preview.text_column.is_some()) {
            with_text = Some(sheet.name.clone());
        }
        names.push(sheet.name.clone());
    }
    let name = match &reading.sheet {
        Some(wanted) => {
            let all: Vec<&str> = sheets.iter().map(|sheet| sheet.name.as_str()).collect();
            let missing = || Refusal::NoSuchSheet { wanted: wanted.clone(), names: names.clone() };
            find(&all, wanted).ok_or_else(missing)?.to_owned()
        }
        None => with_text.or_else(|| names.first().cloned()).ok_or(Refusal::NoText)?,
    };
    Ok(Sheet { rows: rows_of(&mut workbook, &name, usize::MAX)?, name, names })
}

/// By name in any letter case, or else by position from 1.
fn find<'a>(names: &[&'a str], wanted: &str) -> Option<&'a str> {
    let named = names.iter().find(|name| name.trim().to_lowercase() == wanted.trim().to_lowercase());
    named.or_else(|| names.get(wanted.parse::<usize>().ok()?.checked_sub(1)?)).copied()
}

/// The rows that hold something, as a sheet's cells arrive in order.
#[derive(Default)]
struct Grid {
    rows: Vec<Row>,
    width: usize,
    bytes: u64,
}

impl Grid {
    /// `row` and `column` count from 0.
    fn add(&mut self, row: usize, column: usize, value: Data) -> Result<(), Refusal> {
        let text = text_of(value);
        if text.is_empty() {
            return Ok(());
        }
        if self.rows.last().is_none_or(|last| last.line != row + 1) {
            self.rows.push(Row { line: row + 1, cells: Vec::new() });
        }
        self.width = self.width.max(column + 1);
        self.bytes += text.len() as u64;
        if self.rows.len().saturating_mul(self.width) > MAX_CELLS {
            return Err(Refusal::TooManyCells);
        } else if self.bytes > MAX_UNPACKED_BYTES {
            return Err(Refusal::UnpacksTooLarge);
        }
        if let Some(Row { cells, .. }) = self.rows.last_mut() {
            cells.resize(self.width, String::new());
            cells[column] = text;
        }
        Ok(())
    }

    fn finish(mut self) -> Vec<Row> {
        for row in &mut self.rows {
            row.cells.resize(self.width, String::new());
        }
        self.rows
    }
}

/// Stops once past `enough` rows.
fn rows_of(workbook: &mut Workbook, name: &str, enough: usize) -> Result<Vec<Row>, Refusal> {
    let mut grid = Grid::default();
    if let Sheets::Xlsx(workbook) = workbook {
        // Cell by cell, since a range is as large as its furthest stray cell makes it.
        let mut cells = workbook.worksheet_cells_reader(name).map_err(refusal)?;
        while grid.rows.len() <= enough
            && let Some(cell) = cells.next_cell().map_err(refusal)?
        {
            let (row, column) = cell.get_position();
            grid.add(row as usize, column as usize, cell.get_value().clone().into())?;
        }
    } else {
        let range = workbook.worksheet_range(name).map_err(refusal)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            if grid.rows.len() > enough {
                break;
            }
            grid.add(top as usize + row, left as usize + column, value.clone())?;
        }
    }
    Ok(grid.finish())
}

fn text_of(value: Data) -> String {
    match value {
        Data::String(text) => text,
        Data::Bool(truth) => truth.to_string().to_uppercase(),
        Data::DateTime(moment) => moment_text(&moment),
        other => other.to_string(),
    }
}

/// In ISO 8601, since the cell holds only a count of days.
fn moment_text(moment: &ExcelDateTime) -> String {
    let days = moment.as_f64();
    if moment.is_duration() || days < 1.0 {
        let seconds = (days.abs() * 86_400.0).round() as u64;
        let sign = if days < 0.0 { "-" } else { "" };
        return format!("{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    if days.fract() == 0.0 { date } else { format!("{date} {hour:02}:{minute:02}:{second:02}") }
}
