//! The tables of an eHealth-KD evaluation.

use std::collections::BTreeMap;

use strum::VariantArray;

use super::Scenario;
use super::bundle::Judged;
use super::matching::{Counts, Item, MatchKind, final_score};
use super::side::Side;
use crate::corpus::offsets::TextIndex;
use crate::corpus::sorting::{sort_by, sort_by_key};
use crate::report::table::{Cell, Table};

const FIGURES: [&str; 8] = ["Precision", "Recall", "F1", "Correct", "Partial", "Missing", "Incorrect", "Spurious"];

/// `names`, and then the cells under [`FIGURES`].
fn row(names: &[&str], counts: &Counts, subtasks: &str) -> Vec<Cell> {
    let marks = counts.marks(subtasks);
    let mut row: Vec<Cell> = names.iter().map(|&name| name.into()).collect();
    row.extend([marks.precision, marks.recall, marks.f1].map(Cell::from));
    row.extend(MatchKind::VARIANTS.iter().map(|&verdict| Cell::from(counts.get(subtasks, verdict))));
    row
}

pub fn scenarios(counts: &[Counts; 3]) -> Table {
    let mut table = Table::new([&["Scenario"], &FIGURES[..]].concat());
    for (scenario, counts) in Scenario::ALL.iter().zip(counts) {
        let subtasks = scenario.subtasks();
        table.rows.push(row(&[&format!("{scenario} ({subtasks})")], counts, subtasks));
    }
    table
}

/// Each submission's final score and its figures in each scenario, the best first.
pub fn submissions(mut all: Vec<(String, [Counts; 3])>) -> Table {
    sort_by(&mut all, |(_, a), (_, b)| final_score(b).total_cmp(&final_score(a)));
    let mut table = Table::new(["Submission", "Final score"]);
    for scenario in Scenario::ALL {
        table.header.extend(["precision", "recall", "F1"].map(|figure| format!("{} {figure}", scenario.subtasks())));
    }
    for (name, counts) in all {
        let mut row = vec![name.into(), final_score(&counts).into()];
        for (scenario, counts) in Scenario::ALL.iter().zip(&counts) {
            let marks = counts.marks(scenario.subtasks());
            row.extend([marks.precision, marks.recall, marks.f1].map(Cell::from));
        }
        table.rows.push(row);
    }
    table
}

fn scored_items<'a>(judged: &'a Judged, scenario: Scenario) -> impl Iterator<Item = &'a Item> {
    judged.items.iter().filter(move |item| scenario.subtasks().contains(item.subtask))
}

/// Figures for each class and each relation. A wrong class is missing from one and spurious in another.
pub fn by_label(topics: &[Judged], scenario: Scenario) -> Table {
    let mut groups: BTreeMap<(&str, &str), Vec<Item>> = BTreeMap::new();
    for judged in topics {
        let gold = Side::new(&judged.topic.gold);
        let submitted = Side::new(&judged.submitted);
        for item in scored_items(judged, scenario) {
            let kind = if item.subtask == 'C' { "relation" } else { "class" };
            let expected = item.gold.map(|index| gold.label(item.subtask, index));
            let found = item.submitted.map(|index| submitted.label(item.subtask, index));
            let mut count = |label, verdict| {
                if let Some(label) = label {
                    groups.entry((kind, label)).or_default().push(Item { verdict, ..*item });
                }
            };
            match (item.subtask, item.verdict) {
                // The verdict on its class follows.
                ('A', MatchKind::Correct | MatchKind::Partial) => {}
                (_, MatchKind::Incorrect) => {
                    count(expected, MatchKind::Missing);
                    count(found, MatchKind::Spurious);
                }
                (_, verdict) => count(expected.or(found), verdict),
            }
        }
    }
    let rows = groups.into_iter().map(|((kind, label), items)| row(&[kind, label], &Counts::of(&items), "ABC"));
    Table::new([&["Kind", "Label"], &FIGURES[..]].concat()).with_rows(rows)
}

/// Every item that the scenario counts, with its text where the input is known.
pub fn details(topics: &[Judged], scenario: Scenario) -> Table {
    let mut table = Table::new(["Topic", "Subtask", "Verdict", "Gold", "Submitted"]);
    for judged in topics {
        let gold = Side::new(&judged.topic.gold);
        let submitted = Side::new(&judged.submitted);
        let text = judged.topic.text.as_deref().map(TextIndex::new);
        let mut items: Vec<&Item> = scored_items(judged, scenario).collect();
        sort_by_key(&mut items, |item| (item.subtask, item.verdict));
        for item in items {
            let describe = |side: &Side, index: Option<usize>| {
                index.map(|index| side.describe(item.subtask, index, text.as_ref())).unwrap_or_default()
            };
            let cells = [
                judged.topic.name.clone(),
                item.subtask.to_string(),
                item.verdict.to_string(),
                describe(&gold, item.gold),
                describe(&submitted, item.submitted),
            ];
            table.rows.push(cells.map(Cell::from).into());
        }
    }
    table
}
