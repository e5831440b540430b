//! Finds tables by how their cells line up, and makes one fragment of each row, in which an empty cell keeps its tab.
//! Distances in constants are in ems.

use super::fragments::Fragment;
use super::grid::{Cell, Grid, rows_of_cells};
use super::place::{CELL_GAP, NEXT_LINE, Placed};
use super::sentences::{ends_sentence, had_no_room, is_item_label, runs_on, starts_mid_sentence};
use super::table_rows;

/// From the last baseline of a row to the first of the next.
const WIDEST_ROW_GAP: f64 = 4.0;
/// In rows, as of a subheading or a running head.
const LONGEST_INTERRUPTION: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    /// A whole page, on which rows can run across columns that have nothing to do with each other.
    Page,
    Region,
}

/// Remembers the last table, since one that goes on overleaf may leave a whole column empty there.
#[derive(Default)]
pub struct Tables {
    last: Grid,
    /// It is on the present page.
    is_fresh: bool,
}

struct Table<'a> {
    fragments: &'a [Fragment],
    rows: &'a [Vec<Cell>],
    grid: Grid,
}

impl Tables {
    pub fn turn_page(&mut self) {
        if !std::mem::take(&mut self.is_fresh) {
            self.last = Grid::default();
        }
    }

    /// `fragments` are in the order of drawing. A table's rows come where the first of its cells was drawn.
    pub fn join_rows(&mut self, fragments: Vec<Fragment>, scope: Scope) -> Vec<Fragment> {
        let rows = rows_of_cells(&fragments);
        let mut replacements: Vec<Option<Vec<Fragment>>> = vec![None; fragments.len()];
        let mut start = 0;
        // The last table can go on for a few rows after its end, or after the top of the page.
        let mut reach = LONGEST_INTERRUPTION;
        while start < rows.len() {
            let mut table = Table::starting(&fragments, &rows[start..]);
            let goes_on = start <= reach && !table.rows.is_empty() && table.rows.iter().all(|row| self.last.suits(row));
            if goes_on {
                table.grid = self.last.clone();
            }
            if (goes_on || table.rows.len() > 1) && table.is_true(scope) {
                table.parts().for_each(|at| replacements[at] = Some(Vec::new()));
                let first_drawn = table.parts().min().unwrap_or_default();
                replacements[first_drawn] = Some(table_rows::join(&fragments, table.rows, &table.grid));
                reach = start + table.rows.len() + LONGEST_INTERRUPTION;
                (self.last, self.is_fresh) = (table.grid, true);
            }
            start += table.rows.len().max(1);
        }
        let mut joined = Vec::with_capacity(fragments.len());
        for (fragment, replacement) in fragments.into_iter().zip(replacements) {
            match replacement {
                Some(rows) => joined.extend(rows),
                None => joined.push(fragment),
            }
        }
        joined
    }
}

impl<'a> Table<'a> {
    /// As many of `rows` as line up with the first. Fewer than two of them make no table.
    fn starting(fragments: &'a [Fragment], rows: &'a [Vec<Cell>]) -> Self {
        let mut table = Self { fragments, rows: &[], grid: Grid::default() };
        if rows[0].len() < 2 {
            return table;
        }
        let mut grid = Grid::default();
        let mut widest_gap = 0.0;
        let mut end = 0;
        for (at, row) in rows.iter().enumerate() {
            let gap = if at == 0 { 0.0 } else { table.gap_between(&rows[at - 1], row) };
            let is_near = gap < WIDEST_ROW_GAP && (at < 3 || gap < 2.2 * widest_gap);
            let most_strays = if at < 2 { usize::MAX } else { usize::from(row.len() > 1 || at == end) };
            let fits = grid.strays(row).is_some_and(|strays| strays <= most_strays);
            let is_in_paragraph =
                row.len() == 1 && row[0].place.is_wide() && grid.width() == 2 && grid.column_of(&row[0].place) == 1;
            let is_joined = row.iter().any(|cell| fragments[cell.parts[0]].is_row);
            if !is_near || !fits || is_in_paragraph || is_joined {
                break;
            }
            grid.add(row);
            widest_gap = gap.max(widest_gap);
            // A row of one cell belongs if a fuller one follows, if it has empty cells before it, or if it ends a cell.
            let is_indented = grid.column_of(&row[0].place) > 0 && !row[0].place.is_wide();
            let ends_cell = gap < NEXT_LINE && starts_mid_sentence(table.text(&row[0]));
            if row.len() > 1 || (end > 1 && at == end && (is_indented || ends_cell)) {
                end = at + 1;
            }
        }
        table.rows = &rows[..end];
        table.rows.iter().for_each(|row| table.grid.add(row));
        // A line above the table, such as a name and a date, would add columns.
        if end > 2 && rows[0].len() < rows[1].len() && table.grid.has_lone_head() {
            table.rows = &rows[..1];
        }
        for head in &rows[0] {
            if table.text(head).chars().filter(|character| character.is_alphabetic()).count() > 1 {
                table.grid.join_under(&head.place);
            }
        }
        table
    }

    fn text(&self, cell: &Cell) -> &'a str {
        &self.fragments[cell.parts[0]].text
    }

    fn parts(&self) -> impl Iterator<Item = usize> + Clone + use<'a> {
        self.rows.iter().flatten().flat_map(|cell| &cell.parts).copied()
    }

    fn depth(&self, row: &[Cell]) -> f64 {
        row.iter().map(|cell| self.fragments[cell.parts[0]].depth).fold(0.0, f64::max)
    }

    fn gap_between(&self, row: &[Cell], next: &[Cell]) -> f64 {
        Placed { baseline: row[0].place.baseline + self.depth(row), ..row[0].place }.drop_to(&next[0].place)
    }

    /// Tells a table from columns of prose, a list, or spaces that happen to line up.
    fn is_true(&self, scope: Scope) -> bool {
        let full_rows: Vec<&Vec<Cell>> = self.rows.iter().filter(|row| row.len() > 1).collect();
        let is_wide_gap = |pair: &[Cell]| pair[0].place.gap_to(&pair[1].place) > CELL_GAP * pair[0].place.size;
        let has_wide_gap = full_rows.iter().any(|row| row.windows(2).any(is_wide_gap));
        let is_list = full_rows.iter().all(|row| row.len() == 2 && is_item_label(self.text(&row[0])))
            && full_rows.iter().any(|row| row[1].place.is_wide() || !is_wide_gap(row));
        let drawn_over = self.parts().max().unwrap_or_default() - self.parts().min().unwrap_or_default() + 1;
        let is_drawn_in_one_go = drawn_over == self.parts().count();
        let is_spaced = has_wide_gap || (full_rows.len() > 2 && self.grid.width() > 2);
        if is_list || !is_spaced || (scope == Scope::Page && !is_drawn_in_one_go) {
            return false;
        }
        let mut columns: Vec<Vec<&Cell>> = vec![Vec::new(); self.grid.width()];
        for cell in self.rows.iter().flatten() {
            columns[self.grid.column_of(&cell.place)].push(cell);
        }
        let prose: Vec<usize> = columns.iter().filter(|column| self.is_prose(column)).map(Vec::len).collect();
        let is_drawn_next = |pair: &&[&Vec<Cell>]| {
            let drawn = |row: &Vec<Cell>| row.iter().map(|cell| cell.parts[0]).collect::<Vec<_>>();
            drawn(pair[0]).iter().max() < drawn(pair[1]).iter().min()
        };
        if full_rows.windows(2).filter(is_drawn_next).count() * 2 + 1 >= full_rows.len() {
            return prose.iter().sum::<usize>() * 3 < self.rows.iter().flatten().count() * 2;
        }
        // Drawn column by column, it could be an index, or text with notes in its margin.
        let is_wide =
            |column: &&Vec<&Cell>| column.iter().filter(|cell| cell.place.is_wide()).count() * 4 > column.len();
        let is_complete = self.rows.len() > 2 && self.rows.iter().all(|row| row.len() == self.grid.width());
        prose.is_empty() && (is_complete || columns.iter().filter(is_wide).count() < 2)
    }

    /// Its lines fill their column, and sentences run from one to the next.
    fn is_prose(&self, column: &[&Cell]) -> bool {
        let margin = column.iter().map(|cell| cell.place.right).fold(f64::NEG_INFINITY, f64::max);
        let is_wrapped = |pair: &&[&Cell]| {
            let (last, next) = (pair[0], pair[1]);
            let is_full = had_no_room(&last.place, margin, self.text(next));
            let is_one_line = self.fragments[last.parts[0]].depth < last.place.size;
            is_full && is_one_line && last.place.is_wide() && runs_on(self.text(last), self.text(next))
        };
        let wrapped = column.windows(2).filter(is_wrapped).count();
        let has_stop = |cell: &&Cell| self.text(cell).split(' ').any(ends_sentence) || !self.text(cell).is_ascii();
        wrapped > 0 && wrapped * 4 >= column.len() && (column.len() < 6 || column.iter().any(has_stop))
    }
}
