//! From a workbook's sheets to documents. A sheet that gives none is named.

use std::collections::HashSet;

use super::rows::{self, Preview};
use super::start::ROWS_SAMPLED;
use crate::extracted::{Merge, Row, Sheet, Workbook};
use crate::input::error::{ReadError, listed, quoted};
use crate::input::file::File;
use crate::input::remedy::Remedy;
use crate::{Options, Record, Stream};

/// The metadata that names a document's sheet, where several were read.
const SOURCE_SHEET: &str = "source_sheet";

pub fn preview(sheet: &Sheet, reading: &Options) -> Result<Preview, ReadError> {
    let mut first_rows = sheet.rows[..sheet.rows.len().min(ROWS_SAMPLED)].to_vec();
    let reading = unmerge(&mut first_rows, &sheet.merges, reading);
    rows::preview(first_rows.into_iter().map(Ok), &reading)
}

/// Gives each row the merged cells that are shown beside it, and drops the lower rows of a merged header.
///
/// A merged id names a group of rows and no one of them, so the options that are returned then number the rows.
fn unmerge(rows: &mut Vec<Row>, merges: &[Merge], reading: &Options) -> Options {
    let mut reading = reading.clone();
    let Ok(start) = rows::preview(rows.iter().cloned().map(Ok), &reading) else { return reading };
    let mut header_end = start.header_line;
    for merge in merges {
        let covered = merge.covered(rows);
        let Some([first, others @ ..]) = rows.get_mut(covered) else { continue };
        if first.line == start.header_line && start.text_columns.contains(&merge.column) {
            header_end = header_end.max(merge.rows.end);
        } else if first.line > start.header_line {
            for row in others {
                row.cells[merge.column].clone_from(&first.cells[merge.column]);
                if start.id_column == Some(merge.column) {
                    reading.id_column = Some(String::new());
                }
            }
        }
    }
    rows.retain(|row| row.line <= start.header_line || row.line > header_end);
    reading
}

/// The sheet whose columns stand for the workbook's: the first that has a column of text, or else the first.
pub fn leading(workbook: &Workbook, reading: &Options) -> usize {
    let has_text = |sheet| preview(sheet, reading).is_ok_and(|start| !start.text_columns.is_empty());
    workbook.sheets.iter().position(has_text).unwrap_or_default()
}

pub fn read_one(sheet: Sheet, file: &File, reading: &Options) -> Result<Stream, ReadError> {
    if reading.sheet.is_none() {
        let others: Vec<&String> = sheet.names.iter().filter(|name| **name != sheet.name).collect();
        report_unread(&others, &sheet.names, file, reading);
    }
    documents(sheet, file, reading)
}

fn documents(mut sheet: Sheet, file: &File, reading: &Options) -> Result<Stream, ReadError> {
    let reading = unmerge(&mut sheet.rows, &sheet.merges, reading);
    rows::documents(sheet.rows.into_iter().map(Ok), file, &reading)
}

fn records(sheet: Sheet, file: &File, reading: &Options) -> Result<Vec<Record>, ReadError> {
    documents(sheet, file, reading)?.records.collect()
}

/// A fault in the leading sheet is the file's. Another sheet is often no table of documents at all.
pub fn read_all(workbook: Workbook, file: &File, reading: &Options) -> Result<Stream, ReadError> {
    let leading = leading(&workbook, reading);
    let names: Vec<String> = workbook.sheets.iter().map(|sheet| sheet.name.clone()).collect();
    let mut read: Vec<(&String, Vec<Record>)> = Vec::new();
    let mut unread = Vec::new();
    let mut ids = HashSet::new();
    for (index, (sheet, name)) in workbook.sheets.into_iter().zip(&names).enumerate() {
        if index == leading {
            let records = records(sheet, file, reading)?;
            ids.extend(records.iter().map(|record| record.scored.document.id.clone()));
            read.push((name, records));
            continue;
        }
        match records(sheet, &named_after(file, name), reading) {
            Ok(mut records) if !records.is_empty() => {
                make_distinct(&mut records, name, &mut ids);
                read.push((name, records));
            }
            _ => unread.push(name),
        }
    }
    report_unread(&unread, &names, file, reading);
    if !workbook.hidden.is_empty() {
        reading.account.remark(file, format!("hidden sheets, not read: {}", listed(&workbook.hidden)));
        reading.notices.add("workbooks with hidden sheets, which were not read", &file.path);
    }
    if read.len() > 1 {
        for (name, records) in &mut read {
            for record in records {
                record.scored.document.meta.insert(SOURCE_SHEET.to_owned(), name.as_str().into());
            }
        }
    }
    Ok(Stream::of_list(read.into_iter().flat_map(|(_, records)| records).collect()))
}

/// So that a later sheet's rows are numbered apart, and its notices name it.
fn named_after(file: &File, sheet: &str) -> File {
    let mut named = File::in_memory(&format!("{}-{sheet}.xlsx", file.title()), []);
    named.path = format!("{}, sheet {}", file.path, quoted(sheet));
    named
}

/// Two sheets may well both count their rows from 1.
fn make_distinct(records: &mut [Record], sheet: &str, ids: &mut HashSet<String>) {
    for record in records {
        let id = &mut record.scored.document.id;
        if ids.contains(id) {
            *id = format!("{sheet}/{id}");
        }
        while !ids.insert(id.clone()) {
            *id = format!("{id}-{}", record.line.unwrap_or_default());
        }
    }
}

fn report_unread(unread: &[&String], all: &[String], file: &File, reading: &Options) {
    if unread.is_empty() {
        return;
    }
    let unread = listed(unread);
    let remedy = Remedy::NameSheet { candidates: all.to_vec() };
    reading.notices.add_with("workbooks with sheets that were not read", remedy, format!("{}: {unread}", file.path));
    reading.account.remark(file, format!("sheets not read: {unread}"));
}
