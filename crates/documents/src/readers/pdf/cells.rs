//! Makes one fragment of each table cell that wraps. Distances in constants are in ems.
//!
//! Most programs draw a table cell by cell, so the order of drawing tells a cell's next line from the next row.

use std::ops::Range;

use super::fragments::Fragment;
use super::place::{CELL_HEIGHT, FRAGMENT_GAP, NEXT_LINE, Placed};
use super::sentences::{is_item_label, starts_mid_sentence};
use super::words::WRAP;

const TALLEST_CELL: f64 = 2.0 * CELL_HEIGHT;

/// Cells from the left, each as the positions of its lines in the order of drawing.
type Row = Vec<Range<usize>>;

/// `fragments` are in the order of drawing. A row's cells come out on one baseline.
pub fn join_wrapped(fragments: Vec<Fragment>) -> Vec<Fragment> {
    // The lines of such a cell would be turned round together.
    if fragments.iter().any(|fragment| fragment.text.has_right_to_left()) {
        return fragments;
    }
    let drawing = Drawing(&fragments);
    let rows = drawing.rows();
    let is_in_table = |at: usize| {
        let mut neighbours =
            [at.wrapping_sub(2), at.wrapping_sub(1), at + 1, at + 2].into_iter().filter_map(|other| rows.get(other));
        drawing.could_be_row(&rows[at]) && neighbours.any(|other| drawing.line_up(&rows[at], other))
    };
    let tops: Vec<Option<f64>> = (0..rows.len()).map(|at| is_in_table(at).then(|| drawing.top(&rows[at]))).collect();
    let mut joined = Vec::with_capacity(fragments.len());
    let mut rest = fragments.into_iter();
    for (row, top) in rows.iter().zip(tops) {
        for cell in row {
            let lines = rest.by_ref().take(cell.len());
            match top {
                Some(top) => joined.extend(one_cell(lines, top)),
                None => joined.extend(lines),
            }
        }
    }
    joined
}

fn one_cell(mut lines: impl Iterator<Item = Fragment>, top: f64) -> Option<Fragment> {
    let mut cell = lines.next()?;
    for line in lines {
        cell.text.part(if line.place.is_level_with(&cell.place) { ' ' } else { WRAP });
        cell.text.append(&line.text);
        cell.place.left = cell.place.left.min(line.place.left);
        cell.place.right = cell.place.right.max(line.place.right);
        cell.place.baseline = line.place.baseline;
    }
    cell.depth = cell.place.baseline - top;
    cell.place.baseline = top;
    Some(cell)
}

struct Drawing<'a>(&'a [Fragment]);

impl Drawing<'_> {
    fn place(&self, at: usize) -> &Placed {
        &self.0[at].place
    }

    /// Its left and right are those of the whole cell, and its baseline is the last line's.
    fn extent(&self, cell: &Range<usize>) -> Placed {
        let widen = |all: Placed, line: &Fragment| Placed {
            left: all.left.min(line.place.left),
            right: all.right.max(line.place.right),
            ..line.place
        };
        self.0[cell.clone()].iter().fold(*self.place(cell.start), widen)
    }

    fn top(&self, row: &[Range<usize>]) -> f64 {
        row.iter().map(|cell| self.place(cell.start).baseline).fold(f64::INFINITY, f64::min)
    }

    fn bottom(&self, row: &[Range<usize>]) -> f64 {
        row.iter().map(|cell| self.place(cell.end - 1).baseline).fold(f64::NEG_INFINITY, f64::max)
    }

    /// Whether the line `at` lies below the end of every one of `cells`.
    fn hangs_below(&self, at: usize, cells: &[Range<usize>]) -> bool {
        cells.iter().rev().take(32).all(|cell| self.place(cell.end - 1).drop_to(self.place(at)) > 0.5)
    }

    /// Whether the line `at` reads as the rest of the one before it.
    fn goes_on(&self, at: usize) -> bool {
        let (last, next) = (&*self.0[at - 1].text, &*self.0[at].text);
        let is_open = last.len() > 1 && last.ends_with([',', '-', '/', '&']);
        last != next && (is_open || next.starts_with('(') || (next.len() > 1 && starts_mid_sentence(next)))
    }

    /// Every fragment is in one of them.
    fn rows(&self) -> Vec<Row> {
        let mut rows = Vec::new();
        let mut row: Row = Vec::new();
        let mut wall = f64::NEG_INFINITY;
        for at in 0..self.0.len() {
            let next = self.place(at);
            if let Some(cell) = row.last_mut() {
                let last = self.place(at - 1);
                let gap = last.gap_to(next) / last.size;
                let is_same_line = last.is_level_with(next) && gap < FRAGMENT_GAP;
                let is_next_line = (0.5..NEXT_LINE).contains(&last.drop_to(next)) && gap < 0.0 && next.left > wall;
                if is_same_line || is_next_line {
                    cell.end += 1;
                    continue;
                }
                if next.left > last.right && self.admits(&row, next) {
                    self.start_cell(&mut row, &mut rows, next);
                } else {
                    self.close(std::mem::take(&mut row), &mut rows);
                }
            }
            wall = row.last().map_or(f64::NEG_INFINITY, |cell| self.extent(cell).right);
            row.push(at..at + 1);
        }
        self.close(row, &mut rows);
        rows
    }

    /// Whether `next` is high enough, and not too high, to start a further cell of `row`.
    fn admits(&self, row: &Row, next: &Placed) -> bool {
        let climbs = row.iter().rev().take(32).map(|cell| next.drop_to(self.place(cell.end - 1)));
        (-0.5..TALLEST_CELL).contains(&climbs.fold(f64::NEG_INFINITY, f64::max))
    }

    /// The row's last cell may have taken in lines that come before the row of `next`. They are given back.
    fn start_cell(&self, row: &mut Row, rows: &mut Vec<Row>, next: &Placed) {
        let Some((cell, earlier)) = row.split_last() else { return };
        let last = cell.end - 1;
        let below = next.drop_to(self.place(last));
        if !earlier.is_empty() && (below > 0.5 || !self.hangs_below(last, earlier)) {
            return;
        }
        let belongs = |&at: &usize| {
            let above = self.place(at).drop_to(next);
            let is_centred_on_next = above < below + 0.5;
            self.place(at).right < next.left && above < TALLEST_CELL && (is_centred_on_next || self.goes_on(at + 1))
        };
        let first = (cell.start..last).rev().take_while(belongs).last().unwrap_or(last);
        if first > cell.start {
            let mut before = earlier.to_vec();
            before.push(cell.start..first);
            self.close(before, rows);
            row.clear();
            row.push(first..last + 1);
        }
    }

    /// The last cell may have taken in later rows that have nothing in the cells before it.
    fn close(&self, mut row: Row, rows: &mut Vec<Row>) {
        let mut rest = None;
        if let Some((cell, earlier)) = row.split_last_mut().filter(|(_, earlier)| !earlier.is_empty()) {
            let is_wrapped = |at: usize| {
                let is_no_further_apart = at < cell.start + 2 || self.leading(at) < self.leading(cell.start + 1) + 0.1;
                is_no_further_apart && (self.goes_on(at) || self.place(at - 1).is_wide() && self.leading(at) < 1.3)
            };
            let is_apart = |&at: &usize| self.leading(at) > 0.5 && self.hangs_below(at, earlier) && !is_wrapped(at);
            if let Some(at) = (cell.start + 1..cell.end).find(is_apart) {
                rest = Some(at..std::mem::replace(&mut cell.end, at));
            }
        }
        rows.push(row);
        rows.extend(rest.map(|lines| vec![lines]));
    }

    fn leading(&self, at: usize) -> f64 {
        self.place(at - 1).drop_to(self.place(at))
    }

    /// Not a list's item, and not whole columns of a table that is drawn column by column.
    fn could_be_row(&self, row: &Row) -> bool {
        let is_item = row.len() == 2 && is_item_label(&self.0[row[0].start].text);
        let tall = row.iter().filter(|cell| cell.len() >= 3);
        let is_list = |cell: &Range<usize>| !(cell.start + 1..cell.end).any(|at| self.goes_on(at));
        row.len() >= 2 && !is_item && !(tall.clone().count() >= 2 && tall.clone().any(is_list))
    }

    /// Whether the cells of `other` lie over or under those of `row`, or are marks, and none lies across two.
    fn line_up(&self, row: &Row, other: &Row) -> bool {
        if !self.could_be_row(other) {
            return false;
        }
        let extents: Vec<Placed> = row.iter().map(|cell| self.extent(cell)).collect();
        let columns_met = |cell: &Range<usize>| {
            let Placed { left, right, .. } = self.extent(cell);
            extents.partition_point(|extent| extent.right < left)..extents.partition_point(|extent| extent.left < right)
        };
        let mut met: Vec<Range<usize>> = other.iter().map(columns_met).filter(|met| !met.is_empty()).collect();
        met.dedup();
        let room = (self.top(row) - self.bottom(other)).max(self.top(other) - self.bottom(row));
        let is_near = (0.5..TALLEST_CELL).contains(&(room / extents[0].size));
        let is_mark = |cell: &Range<usize>| self.extent(cell).width() < 3.0 * extents[0].size;
        let are_marked = met.len() == 1 && row[1..].iter().chain(&other[1..]).all(is_mark);
        is_near && (met.len() >= 2 || are_marked) && met.iter().all(|met| met.len() == 1)
    }
}
