//! The tables that a review ends in. The page and `hare results` both give these.

pub mod answers;
mod clauses;
mod documents;
mod duplicates;
pub mod passages;
pub(crate) mod quotation;
mod records;
mod reviewers;
pub mod sieve;
pub mod tables;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

use hare_core::corpus::Document;
use hare_core::report::table::{Cell, Table};

use crate::answers::NoneSeen;
use crate::catalog::Catalog;
use crate::project::Project;
use crate::tally::Tally;
use crate::team::{Status, TeamVerdict};

/// The last second of the year 9999.
const LAST_TIME_MS: u64 = 253_402_300_799_000;

/// One topic's tally, with the catalog that numbers its units.
pub struct TopicResults {
    pub tally: Tally,
    pub catalog: Arc<Catalog>,
    /// Whether colleagues' verdicts are left out, since the reader has not finished.
    pub hides_colleagues: bool,
    /// The stage whose finds are the topic's pile.
    pub earlier: Option<Box<TopicResults>>,
    /// What was said of documents that the earlier stage no longer passes on. It is in no count.
    pub left_behind: Vec<TeamVerdict>,
}

impl TopicResults {
    pub fn new(mut tally: Tally, catalog: Arc<Catalog>, hides_colleagues: bool, earlier: Option<Self>) -> Self {
        let mut left_behind = Vec::new();
        for (document, marks) in tally.marks.iter_mut().enumerate() {
            let outside = marks.take_if(|_| earlier.as_ref().is_some_and(|earlier| !earlier.passes_on(document)));
            left_behind.extend(outside.into_iter().flat_map(|marks| marks.outcomes));
        }
        Self { tally, catalog, hides_colleagues, earlier: earlier.map(Box::new), left_behind }
    }

    /// Whether the document is in the topic's pile.
    pub fn holds(&self, document: usize) -> bool {
        self.earlier.as_ref().is_none_or(|earlier| earlier.passes_on(document))
    }

    /// Whether it is in the pile of a next stage. A duplicate is left to its original.
    pub fn passes_on(&self, document: usize) -> bool {
        self.tally.outcomes_of(document).iter().any(|own| own.status == Status::Relevant && !own.is_folded)
    }

    /// A hidden colleague has no opinion in the tally, and so is left out.
    fn none_seen<'a>(&self, project: &'a Project) -> NoneSeen<'a> {
        let opinions = |document| self.tally.outcomes_of(document).iter().flat_map(|outcome| &outcome.opinions);
        let counts = |reviewer: &str, document| opinions(document).any(|opinion| opinion.reviewer == reviewer);
        NoneSeen::of(project, self.tally.topic.id, counts)
    }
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
