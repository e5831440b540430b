//! The tables that a review ends in. The page and `hare results` both give these.

pub mod answers;
mod documents;
mod duplicates;
pub mod passages;
mod records;
mod reviewers;
pub mod sieve;
pub mod tables;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

use hare_core::corpus::Document;
use hare_core::report::table::{Cell, Table};

use crate::catalog::Catalog;
use crate::project::Project;
use crate::tally::Tally;

/// The last second of the year 9999.
const LAST_TIME_MS: u64 = 253_402_300_799_000;

/// One topic's tally, with the catalog that numbers its units.
pub struct TopicResults {
    pub tally: Tally,
    pub catalog: Arc<Catalog>,
    /// Whether colleagues' verdicts are left out, since the reader has not finished.
    pub hides_colleagues: bool,
}

pub struct Results<'a> {
    pub project: &'a Project,
    pub documents: &'a [Document],
    pub topics: Vec<TopicResults>,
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
}
