//! A row for each pair of records that is folded or offered.

use hare_core::report::table::Table;

use super::Results;
use crate::duplicates::{Duplicate, PairState};

const LONGEST_TITLE: usize = 200;

impl Results<'_> {
    pub fn duplicates_table(&self) -> Table {
        let row = |duplicate: &Duplicate| {
            let [document, original] = [duplicate.document, duplicate.original].map(|index| &self.documents[index]);
            let first_line = || document.text.lines().next().unwrap_or("").chars().take(LONGEST_TITLE).collect();
            let title = document.column("title").map_or_else(first_line, String::from);
            let joined = duplicate.is_joined.then_some("joined by a reviewer");
            let same: Vec<&str> = duplicate.same.iter().copied().chain(joined).collect();
            [document.id.clone(), original.id.clone(), same.join(", "), title, duplicate.state.to_string()]
        };
        let pairs = self.project.duplicates().pairs.iter().filter(|pair| pair.state != PairState::Parted);
        let rows = pairs.map(|pair| row(pair).map(Into::into).into());
        Table::new(["document", "duplicate of", "same", "title", "state"]).with_rows(rows)
    }
}
