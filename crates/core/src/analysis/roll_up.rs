//! A ranking of groups of documents, such as patients.

use std::collections::BTreeMap;

use super::evaluation::Evaluation;
use super::outcome::Tally;
use super::ranks::descending;

pub struct Group {
    /// Empty for the documents that have none.
    pub value: String,
    /// In the order they were given.
    pub rows: Vec<usize>,
    /// Its documents, scored as one.
    pub tally: Tally,
}

/// From the most relevant group down. Ties list by value.
pub fn roll_up(evaluation: &Evaluation, rows: impl Iterator<Item = (usize, String)>) -> Vec<Group> {
    let mut members: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    rows.for_each(|(row, value)| members.entry(value).or_default().push(row));
    let group = |(value, rows): (String, Vec<usize>)| {
        let tallies = rows.iter().map(|&row| evaluation.outcomes[row].model);
        let tally =
            tallies.fold(Tally::default(), |sum, next| Tally { tokens: sum.tokens + next.tokens, ..sum + next });
        Some(Group { value, rows, tally })
    };
    let mut groups: Vec<Option<Group>> = members.into_iter().map(group).collect();
    let keys: Vec<f64> =
        groups.iter().flatten().map(|group| group.tally.key(evaluation.settings.model_scorer)).collect();
    descending(&keys).into_iter().filter_map(|at| groups[at].take()).collect()
}
