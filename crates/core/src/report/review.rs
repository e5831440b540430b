//! A review's queue as a table.

use std::collections::BTreeSet;

use super::table::{Cell, Table};
use crate::passages::Unit;
use crate::review::catalog::Catalog;
use crate::review::progress::Progress;
use crate::scores::Scores;

/// Each unit with its verdict and its document's metadata. Gold is hidden from a reader, so it is left out.
pub fn queue_table(units: &[usize], catalog: &Catalog, progress: &Progress, scores: &Scores) -> Table {
    let columns: BTreeSet<&str> = scores.documents.iter().flat_map(|scored| scored.document.column_names()).collect();
    let has_offsets = catalog.unit() == Unit::Passage;
    let own: &[&str] =
        if has_offsets { &["rank", "id", "start", "end", "verdict"] } else { &["rank", "id", "verdict"] };
    let heading = |name: &&str| if own.contains(name) { format!("meta.{name}") } else { name.to_string() };
    let mut table = Table::new(own.iter().map(|name| name.to_string()).chain(columns.iter().map(heading)));
    for (position, &unit) in units.iter().enumerate() {
        let entry = catalog.entries()[unit];
        let document = &scores.documents[entry.document].document;
        let mut row: Vec<Cell> = vec![(position + 1).into(), document.id.as_str().into()];
        if has_offsets {
            row.extend([entry.range.start, entry.range.end].map(|offset| Cell::from(offset as usize)));
        }
        row.push(match progress.verdict(unit) {
            Some(verdict) if verdict.relevant => "relevant".into(),
            Some(_) => "not relevant".into(),
            None if progress.is_unsure(unit) => "unsure".into(),
            None => "not read".into(),
        });
        row.extend(columns.iter().map(|name| document.column(name).as_deref().unwrap_or("").into()));
        table.rows.push(row);
    }
    table
}
