//! The tables that a review ends in. The page and `hare results` both give these.

mod documents;
mod passages;
mod records;
mod sieve;

use std::collections::BTreeSet;
use std::time::{Duration, UNIX_EPOCH};

use super::table::{Cell, Table};
use crate::corpus::Document;
use crate::review::catalog::Catalog;
use crate::review::duplicates::Duplicate;
use crate::review::tally::Tally;
pub use passages::Find;
pub use sieve::Sieve;

/// The last second of the year 9999.
const LAST_TIME_MS: u64 = 253_402_300_799_000;

/// One topic's tally, with the catalog that numbers its units.
#[derive(Clone, Copy)]
pub struct TopicResults<'a> {
    pub tally: &'a Tally,
    pub catalog: &'a Catalog,
}

pub struct Results<'a> {
    /// Their own `text` may be empty: read it in `texts`.
    pub documents: Vec<&'a Document>,
    pub texts: Vec<&'a str>,
    pub duplicates: &'a [Duplicate],
    pub topics: Vec<TopicResults<'a>>,
}

/// In UTC, as ISO 8601.
pub fn time(milliseconds: u64) -> String {
    humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_millis(milliseconds.min(LAST_TIME_MS))).to_string()
}

/// A column's name, made to differ from those before it.
fn unused(name: &str, header: &[String]) -> String {
    let mut name = name.to_owned();
    while header.iter().any(|taken| taken.eq_ignore_ascii_case(&name)) {
        name.insert_str(0, "meta.");
    }
    name
}

impl Results<'_> {
    fn columns(&self) -> Vec<&str> {
        let names: BTreeSet<&str> = self.documents.iter().flat_map(|document| document.column_names()).collect();
        names.into_iter().collect()
    }

    /// Adds each row's document's metadata. `shown_already` is a column that the table has under another name.
    fn add_metadata(&self, table: &mut Table, documents: impl Iterator<Item = usize>, shown_already: &[&str]) {
        let mut columns = self.columns();
        columns.retain(|name| !shown_already.contains(name));
        for name in &columns {
            table.header.push(unused(name, &table.header));
        }
        for (row, document) in table.rows.iter_mut().zip(documents) {
            let value = |name: &&str| Cell::from(self.documents[document].column(name).as_deref().unwrap_or(""));
            row.extend(columns.iter().map(value));
        }
    }

    pub fn duplicates_table(&self) -> Table {
        let title = |index: usize| {
            let first_line = || self.texts[index].lines().next().unwrap_or("").chars().take(200).collect::<String>();
            self.documents[index].column("title").map_or_else(first_line, String::from)
        };
        let row = |duplicate: &Duplicate| {
            let [id, original] =
                [duplicate.document, duplicate.original].map(|index| self.documents[index].id.as_str());
            vec![id.into(), original.into(), duplicate.same.to_string().into(), title(duplicate.document).into()]
        };
        Table::new(["document", "duplicate of", "same", "title"]).with_rows(self.duplicates.iter().map(row))
    }

    /// Every table that has something to say, by its sheet's name.
    pub fn workbook(&self, group_by: Option<&str>) -> Vec<(&'static str, Table)> {
        let mut sheets =
            vec![("Passages", self.passages_table(&self.found())), ("Documents", self.documents_table(None))];
        sheets.extend(group_by.map(|column| ("Groups", self.documents_table(Some(column)))));
        let screening = self.is_screening().then(|| ("Records", self.records_table()));
        let others = [("Set aside", self.passages_table(&self.set_aside())), ("Duplicates", self.duplicates_table())];
        sheets.extend(screening.into_iter().chain(others).filter(|(_, table)| !table.rows.is_empty()));
        sheets
    }
}
