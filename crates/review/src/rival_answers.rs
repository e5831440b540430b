//! Reviewers' different answers for one row. They are one conflict, whichever passages they come from.

use std::collections::{BTreeMap, BTreeSet};

use hare_core::corpus::metadata::value_key;

use crate::team::{Status, TeamVerdict};

/// The units of the row that anyone gave as an answer, if the answers differ. `outcomes` are all of the row's.
pub fn rival_units(outcomes: &[&TeamVerdict]) -> Option<Vec<usize>> {
    let mut values: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
    for opinion in outcomes.iter().flat_map(|outcome| &outcome.opinions).filter(|own| own.status == Status::Relevant) {
        values.entry(&opinion.reviewer).or_default().extend(opinion.value.as_deref().map(value_key));
    }
    let distinct: BTreeSet<_> = values.values().filter(|own| !own.is_empty()).collect();
    // A find with no value agrees with any, unless its reviewer turned down the passage of that value.
    let gives_no_value = |reviewer: &str| values.get(reviewer).is_some_and(BTreeSet::is_empty);
    let has_refused_value = |outcome: &&TeamVerdict| {
        outcome.opinions.iter().any(|own| own.value.is_some())
            && outcome.opinions.iter().any(|own| own.status == Status::NotRelevant && gives_no_value(&own.reviewer))
    };
    let differ = distinct.len() > 1 || outcomes.iter().any(has_refused_value);
    let finds = outcomes.iter().filter(|outcome| outcome.opinions.iter().any(|own| own.status == Status::Relevant));
    differ.then(|| finds.map(|outcome| outcome.unit).collect())
}
