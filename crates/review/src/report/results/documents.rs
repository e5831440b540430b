//! A row for each document or group, and columns for each topic.

use std::collections::BTreeSet;

use super::{Results, TopicResults, unused};
use crate::answers::AnswerRow;
use crate::team::{Status, TeamVerdict};
use hare_core::corpus::metadata::{by_value, natural_order};
use hare_core::corpus::sorting::sort_by;
use hare_core::report::table::{Cell, Table};

/// "None found" is said only of what was read to the end.
fn summary(outcomes: &[&TeamVerdict], units: usize, is_none_seen: bool) -> &'static str {
    let count = |status| outcomes.iter().filter(|outcome| outcome.status == status).count();
    if count(Status::Relevant) > 0 {
        "found"
    } else if count(Status::Conflict) > 0 {
        "conflict"
    } else if count(Status::Unsure) > 0 {
        "unsure"
    } else if units == 0 {
        "no text"
    } else if count(Status::NotRelevant) == units {
        "none found"
    } else if is_none_seen {
        "none seen"
    } else if count(Status::NotRelevant) > 0 {
        "partly read, none found"
    } else {
        "not read"
    }
}

fn cells(
    own: &TopicResults,
    documents: &[usize],
    finds: &[usize],
    is_none_seen: impl Fn(&AnswerRow) -> bool,
) -> [Cell; 4] {
    let row = AnswerRow {
        name: String::new(),
        documents: documents.iter().copied().filter(|&document| own.holds(document)).collect(),
    };
    let documents = &row.documents;
    if documents.is_empty() {
        return ["not asked", "", "", ""].map(Cell::from);
    }
    let outcomes: Vec<&TeamVerdict> = documents.iter().flat_map(|&document| own.tally.outcomes_of(document)).collect();
    let units: usize = documents.iter().map(|&document| own.catalog.units_of(document).len()).sum();
    let read = outcomes.iter().filter(|outcome| outcome.status.is_decided()).count();
    let has_find = outcomes.iter().any(|outcome| outcome.status == Status::Relevant);
    let telling = outcomes.iter().filter(|outcome| !has_find || outcome.status == Status::Relevant);
    let codes: BTreeSet<&str> = telling.flat_map(|outcome| outcome.codes()).collect();
    let found: usize = documents.iter().map(|&document| finds[document]).sum();
    [
        summary(&outcomes, units, is_none_seen(&row)).into(),
        (read > 0).then_some(found).into(),
        codes.into_iter().collect::<Vec<_>>().join("; ").into(),
        format!("{read} of {units}").into(),
    ]
}

impl Results<'_> {
    fn groups(&self, column: Option<&str>) -> Vec<(String, Vec<usize>)> {
        let Some(column) = column else {
            return self.documents.iter().enumerate().map(|(index, own)| (own.id.clone(), vec![index])).collect();
        };
        let mut groups = by_value(&Vec::from_iter(self.documents), column);
        sort_by(&mut groups, |a, b| natural_order(&a.value, &b.value));
        let name = |value: String| if value.is_empty() { "(none)".to_owned() } else { value };
        groups.into_iter().map(|group| (name(group.value), group.members)).collect()
    }

    pub fn documents_table(&self, group_by: Option<&str>) -> Table {
        let mut table = Table::new(group_by.map_or(vec!["document"], |column| vec![column, "documents"]));
        for own in &self.topics {
            for suffix in ["", ": passages", ": codes", ": read"] {
                table.header.push(unused(&format!("{}{suffix}", own.tally.topic.name), &table.header));
            }
        }
        let mut finds = vec![vec![0; self.documents.len()]; self.topics.len()];
        for find in self.found() {
            finds[find.topic][find.document] += 1;
        }
        let none_seen: Vec<_> = self.topics.iter().map(|own| own.none_seen(self.project)).collect();
        for (name, members) in self.groups(group_by) {
            let mut row = vec![Cell::from(name)];
            row.extend(group_by.map(|_| Cell::from(members.len())));
            for ((own, finds), none_seen) in self.topics.iter().zip(&finds).zip(&none_seen) {
                row.extend(cells(own, &members, finds, |row| none_seen.covers(row, group_by)));
            }
            table.rows.push(row);
        }
        if group_by.is_none() {
            self.add_metadata(&mut table, 0..self.documents.len(), &[]);
        }
        table
    }
}
