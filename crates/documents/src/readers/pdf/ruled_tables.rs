//! Reads a table by its borders, which tell its cells for certain. Distances in constants are in ems.

use std::collections::BTreeMap;

use hayro_font::kurbo::{Point, Rect};

use super::fragments::{Fragment, in_rows};
use super::place::Placed;
use super::rules::{Lattice, Rule, lattices};
use super::sentences::starts_mid_sentence;
use super::table_rows::{self, Row};
use super::words::WRAP;

/// A taller box of running text is a frame round a column, whose paragraphs are to be kept.
const MOST_LINES: usize = 24;
const MOST_LATTICES: usize = 32;

/// The lines of each cell between two level rules.
type Band = Vec<Vec<Fragment>>;

/// `fragments` are in the order of drawing. A table's rows come where the first of its cells was drawn.
pub fn join_rows(mut fragments: Vec<Fragment>, strokes: &[Rect]) -> Vec<Fragment> {
    let mut lattices = lattices(strokes);
    // A table in a frame is read before the frame.
    lattices.sort_by(|a, b| a.bounds().area().total_cmp(&b.bounds().area()));
    for lattice in lattices.iter().take(MOST_LATTICES) {
        let bounds = lattice.bounds();
        let is_inside = |fragment: &Fragment| fragment.place.is_upright() && bounds.contains(middle(&fragment.place));
        let Some(first) = fragments.iter().position(is_inside) else { continue };
        if let Some(rows) = lattice.rows(fragments.iter().filter(|fragment| is_inside(fragment))) {
            fragments.retain(|fragment| !is_inside(fragment));
            fragments.splice(first..first, rows);
        }
    }
    fragments
}

fn middle(place: &Placed) -> Point {
    Point::new((place.left + place.right) / 2.0, place.baseline - 0.3 * place.size)
}

/// Which of the spaces between `edges` holds `along`. Those that no rule parts at `across` count as the first of them.
fn space_at(edges: &[f64], rules: &[Rule], along: f64, across: f64) -> usize {
    let before = &rules[..rules.partition_point(|rule| rule.at < along)];
    let border = before.iter().rev().find(|rule| rule.reaches(across));
    border.map_or(0, |border| edges.partition_point(|&edge| edge < border.at)).min(edges.len() - 2)
}

impl Lattice {
    fn bounds(&self) -> Rect {
        Rect::new(self.xs[0], self.ys[0], self.xs[self.xs.len() - 1], self.ys[self.ys.len() - 1])
    }

    /// `None` if it is no table, but a chart or a page's frame.
    fn rows<'a>(&self, inside: impl Iterator<Item = &'a Fragment>) -> Option<Vec<Fragment>> {
        let columns = self.xs.len() - 1;
        let mut cells: BTreeMap<(usize, usize), Vec<Fragment>> = BTreeMap::new();
        for fragment in inside {
            if fragment.is_row {
                return None;
            }
            let y = middle(&fragment.place).y;
            for (column, part) in fragment.split_by(|word| space_at(&self.xs, &self.upright, word.center().x, y)) {
                let band = space_at(&self.ys, &self.level, y, middle(&part.place).x);
                cells.entry((band, column)).or_default().push(part);
            }
        }
        let filled = cells.len();
        let mut bands: BTreeMap<usize, Band> = BTreeMap::new();
        for ((band, column), parts) in cells {
            bands.entry(band).or_insert_with(|| vec![Vec::new(); columns])[column] = lines(&parts);
        }
        let full_bands = bands.values().filter(|band| band.iter().filter(|cell| !cell.is_empty()).count() > 1);
        let is_frame = |cell: &Vec<Fragment>| cell.len() > MOST_LINES && cell.iter().any(|line| line.place.is_wide());
        let is_table = bands.len() > 1 && full_bands.count() > 0 && filled * 8 >= bands.len() * columns;
        if !is_table || bands.values().flatten().any(is_frame) {
            return None;
        }
        let has_few_rules = self.ys.len() <= 4;
        let rows = bands.into_values().flat_map(|band| self.rows_of(band, has_few_rules));
        Some(rows.map(Row::into_fragment).collect())
    }

    /// Some tables rule off only their head, or groups of rows.
    fn rows_of(&self, band: Band, has_few_rules: bool) -> Vec<Row> {
        let is_list = |cell: &&Vec<Fragment>| {
            let is_wrapped = |line: &Fragment| line.text.len() > 3 && starts_mid_sentence(&line.text);
            let are_values = cell.iter().all(|line| line.text.len() < 4 || line.text.starts_with(char::is_numeric));
            cell.len() > if are_values { 1 } else { 2 } && !cell[1..].iter().any(is_wrapped)
        };
        let tall = band.iter().filter(|cell| cell.len() > 1).count();
        let lists = band.iter().filter(is_list).count();
        let reads_from_right = band.iter().flatten().any(|line| line.text.has_right_to_left());
        if !(lists > 1 || (lists == 1 && (has_few_rules || (tall > 1 && is_level(&band)))) || reads_from_right) {
            return self.row(band.into_iter().map(one_cell).collect()).into_iter().collect();
        }
        let columns: Vec<usize> = band.iter().enumerate().flat_map(|(at, cell)| vec![at; cell.len()]).collect();
        let lines = band.concat();
        let printed = in_rows(&lines, |_| true).into_iter().filter_map(|row| {
            let mut parts = vec![Vec::new(); band.len()];
            row.into_iter().for_each(|at| parts[columns[at]].push(&lines[at]));
            self.row(table_rows::cells(&parts))
        });
        table_rows::with_wraps_joined(printed, &self.xs[1..])
    }

    fn row(&self, cells: Vec<Option<Fragment>>) -> Option<Row> {
        let top = cells.iter().flatten().map(|cell| cell.place).min_by(|a, b| a.baseline.total_cmp(&b.baseline))?;
        Some(Row { cells, place: Placed { left: self.bounds().x0, right: self.bounds().x1, ..top } })
    }
}

/// Whether the band's cells of several lines all have as many.
fn is_level(band: &Band) -> bool {
    let most = band.iter().map(Vec::len).max();
    band.iter().all(|cell| cell.len() < 2 || Some(cell.len()) == most)
}

fn lines(parts: &[Fragment]) -> Vec<Fragment> {
    let line = |row: Vec<usize>| Fragment::of_line(&row.iter().map(|&at| &parts[at]).collect::<Vec<_>>(), ' ');
    in_rows(parts, |_| true).into_iter().map(line).collect()
}

fn one_cell(lines: Vec<Fragment>) -> Option<Fragment> {
    lines.into_iter().reduce(|mut cell, line| {
        cell.text.part(WRAP);
        cell.text.append(&line.text);
        cell.depth = line.place.baseline - cell.place.baseline;
        cell
    })
}
