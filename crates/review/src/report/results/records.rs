//! For screening: every record as it came, with the decision on it.

use super::{Results, TopicResults, unused};
use crate::duplicates::PairState;
use crate::team::Status;
use hare_core::corpus::Document;
use hare_core::passages::Unit;
use hare_core::report::table::Table;

fn decision(status: Option<Status>) -> &'static str {
    match status {
        Some(Status::Relevant) => "included",
        Some(Status::NotRelevant) => "excluded",
        Some(Status::Unsure) => "unsure",
        Some(Status::Conflict) => "conflict",
        Some(Status::Unread) | None => "not screened",
    }
}

impl Results<'_> {
    fn screened(&self) -> Vec<&TopicResults> {
        self.topics.iter().filter(|own| own.catalog.unit() == Unit::Document).collect()
    }

    /// Whether any topic is read by whole documents.
    pub fn is_screening(&self) -> bool {
        !self.screened().is_empty()
    }

    /// The names and, for each document, the values of what the review adds to a record.
    fn decisions(&self) -> (Vec<String>, Vec<Vec<String>>) {
        let screened = self.screened();
        let mut names = Vec::new();
        let mut rows = vec![Vec::new(); self.documents.len()];
        for own in &screened {
            let topic = if screened.len() > 1 { format!("{}: ", own.tally.topic.name) } else { String::new() };
            names.extend(["decision", "codes", "note", "reviewer"].map(|name| format!("{topic}{name}")));
            for (document, row) in rows.iter_mut().enumerate() {
                let outcome = own.tally.outcomes_of(document).first();
                let decided =
                    if own.holds(document) { decision(outcome.map(|own| own.status)) } else { "not in this stage" };
                row.push(decided.to_owned());
                let said = outcome.map(|own| [own.codes().join("; "), own.notes(), own.reviewers().join("; ")]);
                row.extend(said.unwrap_or_default());
            }
        }
        let mut originals = vec![String::new(); rows.len()];
        for duplicate in self.project.duplicates().with_state(PairState::Folded) {
            originals[duplicate.document].clone_from(&self.documents[duplicate.original].id);
        }
        names.push("duplicate of".to_owned());
        for (row, original) in rows.iter_mut().zip(originals) {
            row.push(original);
        }
        (names, rows)
    }

    pub fn records_table(&self) -> Table {
        let (names, decisions) = self.decisions();
        let mut table = Table::new(["id".to_owned()].into_iter().chain(names).chain(["text".to_owned()]));
        for (index, decided) in decisions.into_iter().enumerate() {
            let id = self.documents[index].id.clone();
            table.rows.push(
                [id].into_iter().chain(decided).chain([self.documents[index].text.clone()]).map(Into::into).collect(),
            );
        }
        self.add_metadata(&mut table, 0..self.documents.len(), &[]);
        table
    }

    /// With the decisions among their metadata.
    pub fn records(&self) -> Vec<Document> {
        let (names, decisions) = self.decisions();
        let record = |(index, decided): (usize, Vec<String>)| {
            let mut record = self.documents[index].clone();
            let taken: Vec<String> = record.meta.keys().cloned().collect();
            record.meta.insert(unused("HARE id", &taken), record.id.as_str().into());
            for (name, value) in names.iter().zip(decided).filter(|(_, value)| !value.is_empty()) {
                record.meta.insert(unused(&format!("HARE {name}"), &taken), value.into());
            }
            record
        };
        decisions.into_iter().enumerate().map(record).collect()
    }
}
