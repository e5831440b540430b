//! Excel and OpenDocument spreadsheets, and what web systems pass off as such.

mod binary;
mod cells;
mod grid;
mod html_tables;
mod ods;
mod xls;

use crate::extracted::{Extracted, Row, Sheet, Workbook};
use crate::refusal::Refusal;

/// Reads the sheet that is `wanted`, which may be hidden, or else all that are visible.
pub fn read(bytes: Vec<u8>, wanted: Option<&str>) -> Result<Extracted, Refusal> {
    let mut book = binary::Book::open(bytes.into())?;
    let listed = book.listed();
    let names: Vec<&str> = listed.iter().map(|sheet| sheet.name.as_str()).collect();
    let chosen = wanted.and_then(|wanted| find(&names, wanted));
    let mut workbook = Workbook::default();
    let mut alone = None;
    for binary::Listed { name, is_visible } in &listed {
        if chosen == Some(name) {
            let sheet = book.sheet(name, usize::MAX)?;
            workbook.sheets.push(Sheet { name: name.clone(), ..Sheet::default() });
            alone = Some(sheet);
            continue;
        }
        let sheet = book.sheet(name, if *is_visible && wanted.is_none() { usize::MAX } else { 1 })?;
        match (sheet.rows.is_empty(), is_visible) {
            (true, _) => {}
            (false, true) => workbook.sheets.push(sheet),
            (false, false) => workbook.hidden.push(sheet.name),
        }
    }
    extracted(workbook, wanted, alone)
}

/// Each table of a page is a sheet.
pub fn read_html(html: &str, wanted: Option<&str>) -> Result<Extracted, Refusal> {
    let sheets = html_tables::read(html)?;
    let names: Vec<&str> = sheets.iter().map(|sheet| sheet.name.as_str()).collect();
    let chosen = wanted.and_then(|wanted| find(&names, wanted));
    let alone = sheets.iter().find(|sheet| chosen == Some(&sheet.name)).cloned();
    extracted(Workbook { sheets, hidden: Vec::new() }, wanted, alone)
}

pub fn of_rows(rows: Vec<Row>) -> Extracted {
    Extracted::Sheet(Sheet { rows, ..Sheet::default() })
}

fn extracted(workbook: Workbook, wanted: Option<&str>, alone: Option<Sheet>) -> Result<Extracted, Refusal> {
    let names = workbook.sheets.iter().map(|sheet| sheet.name.clone()).collect();
    match (wanted, alone) {
        (_, Some(sheet)) => Ok(Extracted::Sheet(Sheet { names, ..sheet })),
        (Some(wanted), None) => Err(Refusal::NoSuchSheet { wanted: wanted.to_owned(), names }),
        (None, None) if workbook.sheets.is_empty() => Err(Refusal::NoText),
        (None, None) => Ok(Extracted::Workbook(workbook)),
    }
}

/// By name in any letter case, or else by position from 1.
fn find<'a>(names: &[&'a str], wanted: &str) -> Option<&'a str> {
    let named = names.iter().find(|name| name.trim().to_lowercase() == wanted.trim().to_lowercase());
    named.or_else(|| names.get(wanted.parse::<usize>().ok()?.checked_sub(1)?)).copied()
}
