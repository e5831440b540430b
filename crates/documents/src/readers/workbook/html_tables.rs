//! The tables of a web page, as Excel opens them.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::grid::{Grid, Used};
use crate::extracted::{Merge, Sheet};
use crate::readers::html::read_html;
use crate::refusal::Refusal;

/// As the HTML standard bounds them.
const MOST_COLUMNS_SPANNED: usize = 1000;
const MOST_ROWS_SPANNED: usize = 65534;

struct OpenCell {
    column: usize,
    /// Where its content starts in the page.
    start: usize,
}

#[derive(Default)]
struct Table {
    grid: Grid,
    rows_begun: usize,
    next_column: usize,
    /// For each column, the first row that no cell from above covers.
    free_from: Vec<usize>,
    cell: Option<OpenCell>,
    /// How many tables are open within the current cell, as part of its text.
    inner_tables: usize,
}

fn spanned(tag: &StartTag<usize>, name: &str, most: usize) -> usize {
    let written = tag.attributes.get(name.as_bytes()).map(|value| String::from_utf8_lossy(value).trim().parse());
    written.and_then(Result::ok).unwrap_or(1).clamp(1, most)
}

impl Table {
    fn row(&self) -> usize {
        self.rows_begun.saturating_sub(1)
    }

    fn open_cell(&mut self, tag: &StartTag<usize>, used: &mut Used) -> Result<(), Refusal> {
        let row = self.row();
        let covered = self.free_from.iter().skip(self.next_column).take_while(|&&free| free > row).count();
        let column = self.next_column + covered;
        let rows = row..row + spanned(tag, "rowspan", MOST_ROWS_SPANNED);
        self.next_column = column + spanned(tag, "colspan", MOST_COLUMNS_SPANNED);
        if rows.len() > 1 {
            used.add(self.next_column, 0)?;
            self.free_from.resize(self.free_from.len().max(self.next_column), 0);
            self.free_from[column..self.next_column].fill(rows.end);
            self.grid.merges.push(Merge { rows, column });
        }
        self.cell = Some(OpenCell { column, start: tag.span.end });
        Ok(())
    }

    /// `before` is the page up to the cell's end.
    fn close_cell(&mut self, before: &str, used: &mut Used) -> Result<(), Refusal> {
        let Some(OpenCell { column, start }) = self.cell.take() else { return Ok(()) };
        let text = read_html(before.get(start..).unwrap_or_default()).text;
        self.grid.add(self.row(), column, text.trim().to_owned(), used)
    }

    /// Below a header of several columns, a table within a cell is that cell's text. Elsewhere it is only framed.
    fn holds_data(&self) -> bool {
        self.cell.is_some() && self.grid.height() > 0 && self.next_column > 1
    }
}

#[derive(Default)]
struct Page {
    /// The innermost is last.
    open: Vec<Table>,
    sheets: Vec<Sheet>,
    used: Used,
}

impl Page {
    fn start(&mut self, tag: &StartTag<usize>, before: &str) -> Result<(), Refusal> {
        match (&tag.name[..], self.open.last_mut()) {
            (b"table", Some(outer)) if outer.holds_data() => outer.inner_tables += 1,
            (b"table", outer) => {
                outer.map(|outer| outer.close_cell(before, &mut self.used)).transpose()?;
                self.open.push(Table::default());
            }
            (b"tr", Some(table)) if table.inner_tables == 0 => {
                table.close_cell(before, &mut self.used)?;
                table.rows_begun += 1;
                table.next_column = 0;
            }
            (b"td" | b"th", Some(table)) if table.inner_tables == 0 => {
                table.close_cell(before, &mut self.used)?;
                table.open_cell(tag, &mut self.used)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn end(&mut self, name: &[u8], before: &str) -> Result<(), Refusal> {
        let Some(table) = self.open.last_mut() else { return Ok(()) };
        match name {
            b"table" if table.inner_tables > 0 => table.inner_tables -= 1,
            b"table" => self.close_table(before)?,
            b"td" | b"th" | b"tr" if table.inner_tables == 0 => table.close_cell(before, &mut self.used)?,
            _ => {}
        }
        Ok(())
    }

    fn close_table(&mut self, before: &str) -> Result<(), Refusal> {
        let Some(mut table) = self.open.pop() else { return Ok(()) };
        table.close_cell(before, &mut self.used)?;
        if table.grid.height() > 0 {
            self.sheets.push(table.grid.finish(&format!("Table {}", self.sheets.len() + 1), &mut self.used)?);
        }
        Ok(())
    }
}

pub fn read(html: &str) -> Result<Vec<Sheet>, Refusal> {
    let mut emitter = DefaultEmitter::<usize>::new_with_span();
    emitter.naively_switch_states(true);
    let mut page = Page::default();
    let before = |end: usize| html.get(..end).unwrap_or_default();
    for token in Tokenizer::new_with_emitter(html, emitter).flatten() {
        match token {
            Token::StartTag(tag) => page.start(&tag, before(tag.span.start))?,
            Token::EndTag(tag) => page.end(&tag.name, before(tag.span.start))?,
            _ => {}
        }
    }
    while !page.open.is_empty() {
        page.close_table(html)?;
    }
    Ok(page.sheets)
}
