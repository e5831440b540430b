//! `.xlsx`, `.xls` and `.ods`, through `calamine`.

use std::collections::HashMap;
use std::io::Cursor;
use std::sync::Arc;

use calamine::{Data, Dimensions, Ods, Range, Reader, SheetType, SheetVisible, Xls, Xlsx};

use super::cells::text_of;
use super::grid::{Grid, Used};
use super::{ods, xls};
use crate::extracted::{Merge, Sheet};
use crate::readers::archive::{Archive, is_encrypted_office};
use crate::readers::signatures::COMPOUND_FILE;
use crate::refusal::Refusal;

const KIND: &str = "spreadsheet";

type Bytes = Cursor<Arc<[u8]>>;

/// `calamine` gives the formats of cells only in `.xlsx`, so the others come with what is read of them here.
enum Opened {
    Xlsx(Box<Xlsx<Bytes>>),
    Xls(Box<Xls<Bytes>>, xls::Formats),
    Ods(Box<Ods<Bytes>>, HashMap<String, ods::Looks>),
}

pub struct Book {
    opened: Opened,
    used: Used,
}

pub struct Listed {
    pub name: String,
    pub is_visible: bool,
}

fn refusal(error: impl Into<calamine::Error>) -> Refusal {
    match error.into() {
        calamine::Error::Xls(calamine::XlsError::Password) | calamine::Error::Ods(calamine::OdsError::Password) => {
            Refusal::Locked
        }
        other => Refusal::Damaged(other.to_string()),
    }
}

fn merges(regions: Vec<Dimensions>) -> Vec<Merge> {
    let merge = |Dimensions { start, end }| Merge {
        rows: start.0 as usize..(end.0 as usize).saturating_add(1),
        column: start.1 as usize,
    };
    regions.into_iter().map(merge).collect()
}

impl Book {
    pub fn open(bytes: Arc<[u8]>) -> Result<Self, Refusal> {
        let cursor = Cursor::new(bytes.clone());
        let opened = if bytes.starts_with(COMPOUND_FILE) && !is_encrypted_office(&bytes) {
            Opened::Xls(Box::new(Xls::new(cursor).map_err(refusal)?), xls::Formats::read(&bytes).unwrap_or_default())
        } else {
            let mut package = Archive::open_office(bytes, KIND)?;
            package.verify()?;
            if package.part("mimetype")?.is_some() {
                let looks = ods::looks(&package.part("content.xml")?.unwrap_or_default());
                Opened::Ods(Box::new(Ods::new(cursor).map_err(refusal)?), looks)
            } else {
                Opened::Xlsx(Box::new(Xlsx::new(cursor).map_err(refusal)?))
            }
        };
        Ok(Self { opened, used: Used::default() })
    }

    /// The sheets that hold cells, and no chart or macro.
    pub fn listed(&self) -> Vec<Listed> {
        let sheets = match &self.opened {
            Opened::Xlsx(book) => book.sheets_metadata(),
            Opened::Xls(book, _) => book.sheets_metadata(),
            Opened::Ods(book, _) => book.sheets_metadata(),
        };
        let of_cells = sheets.iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
        of_cells
            .map(|sheet| Listed { name: sheet.name.clone(), is_visible: sheet.visible == SheetVisible::Visible })
            .collect()
    }

    /// Stops once it has `enough` rows.
    pub fn sheet(&mut self, name: &str, enough: usize) -> Result<Sheet, Refusal> {
        let used = &mut self.used;
        let mut grid = Grid::default();
        match &mut self.opened {
            Opened::Xlsx(book) => read_xlsx(book, name, enough, &mut grid, used)?,
            Opened::Xls(book, formats) => {
                let index = book.sheets_metadata().iter().position(|sheet| sheet.name == name).unwrap_or_default();
                let range = book.worksheet_range(name).map_err(refusal)?;
                for (row, column, value) in cells(&range).take(enough) {
                    grid.add(row, column, text_of(value, formats.of(index, row, column)), used)?;
                }
                grid.merges = merges(book.merge_cells_by_sheet_name(name).map_err(refusal)?);
            }
            Opened::Ods(book, looks) => {
                let looks = looks.remove(name).unwrap_or_default();
                let range = book.worksheet_range(name).map_err(refusal)?;
                for (row, column, value) in cells(&range).take(enough) {
                    let text = looks.shown(row, column).map_or_else(|| text_of(value, None), str::to_owned);
                    grid.add(row, column, text, used)?;
                }
                grid.merges = looks.merges;
            }
        }
        grid.finish(name, used)
    }
}

/// Each filled cell, by its row and column in the sheet.
fn cells(range: &Range<Data>) -> impl Iterator<Item = (usize, usize, Data)> {
    let (top, left) = range.start().unwrap_or_default();
    range.used_cells().map(move |(row, column, value)| (top as usize + row, left as usize + column, value.clone()))
}

/// Cell by cell, since a range is as large as its furthest stray cell makes it.
fn read_xlsx(
    book: &mut Xlsx<Bytes>,
    name: &str,
    enough: usize,
    grid: &mut Grid,
    used: &mut Used,
) -> Result<(), Refusal> {
    let mut cells = book.worksheet_cells_reader(name).map_err(refusal)?;
    while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(refusal)? {
        let (row, column) = cell.get_position();
        let format = cells.styles().get(style).and_then(|style| style.number_format.as_ref());
        let text = text_of(cell.get_value().clone().into(), format.map(|format| format.format_code.as_str()));
        grid.add(row as usize, column as usize, text, used)?;
        if grid.height() >= enough {
            return Ok(());
        }
    }
    drop(cells);
    grid.merges = merges(book.merge_cells_by_sheet_name(name).map_err(refusal)?);
    Ok(())
}
