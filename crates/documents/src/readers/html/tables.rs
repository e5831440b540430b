//! A page's tables as cells, for the "spreadsheet" that a web system exports.

use std::ops::Range;

use super::spans::{Spans, rows_spanned};
use super::style::Styles;
use super::tree::Node;
use super::{page, parsing, sheets};
use crate::refusal::Refusal;

/// Rows and columns count from 0.
#[derive(Debug, PartialEq)]
pub struct Cell {
    pub rows: Range<usize>,
    /// The first of those that it spans.
    pub column: usize,
    pub text: String,
}

/// The cells of each table that shows, row by row.
pub fn tables(html: &str) -> Result<Vec<Vec<Cell>>, Refusal> {
    let tree = parsing::parse(html)?;
    let sheets = sheets::on_screen(&tree);
    let styles = Styles::of(&sheets);
    let mut tables = Vec::new();
    let mut waiting = vec![tree.root()];
    while let Some(node) = waiting.pop() {
        if node.name() == "table" && !is_frame(node) {
            tables.push(cells_of(node, &styles));
        } else {
            waiting.extend(shown(node, &styles).rev());
        }
    }
    Ok(tables)
}

fn shown<'a>(parent: Node<'a>, styles: &Styles<'a>) -> impl DoubleEndedIterator<Item = Node<'a>> {
    parent.elements().filter(|&child| !styles.of_element(child).is_removed())
}

fn cell_count(table: Node) -> usize {
    table.elements().flat_map(Node::elements).flat_map(Node::elements).count()
}

/// A table that holds a larger one only lays the page out.
fn is_frame(table: Node) -> bool {
    let own = cell_count(table);
    table.descendants().skip(1).any(|inner| inner.name() == "table" && cell_count(inner) >= own)
}

fn cells_of<'a>(table: Node<'a>, styles: &Styles<'a>) -> Vec<Cell> {
    let mut cells = Vec::new();
    let mut first_row = 0;
    for group in shown(table, styles) {
        let mut spans = Spans::default();
        let rows: Vec<Node> = shown(group, styles).filter(|row| row.name() == "tr").collect();
        let end = first_row + rows.len();
        for (index, row) in (first_row..).zip(rows) {
            spans.start_row();
            for cell in shown(row, styles).filter(|cell| matches!(cell.name(), "td" | "th")) {
                let rows = index..index.saturating_add(rows_spanned(cell)).min(end);
                cells.push(Cell { rows, column: spans.place(cell), text: page::blocks_of(cell, styles).finish() });
            }
        }
        first_row = end;
    }
    cells
}
