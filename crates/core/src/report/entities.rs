//! Entity figures, for `hare eval`, `hare compare` and the page alike.

use serde::Serialize;

use super::comparisons::Compared;
use super::table::{Cell, Table};
use crate::analysis::entities::{Basis, EntityCounts, Tally};
use crate::analysis::prepared::ScoresHandle;
use crate::analysis::spans::SpanFigures;

const COLUMNS: [&str; 5] = ["Predicted", "Gold", "Precision", "Recall", "F1"];
/// Stands for the side that has no span with those ends.
const NO_SPAN: &str = "(none)";
/// With more types than this, a square of them is mostly zeros and too wide to read.
const MOST_IN_SQUARE: usize = 10;

/// Its serialized keys are those of `entities` in `hare eval --json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct EntityReport {
    pub basis: Basis,
    #[serde(flatten)]
    pub figures: SpanFigures,
    pub predicted: usize,
    pub gold: usize,
    pub right: usize,
    pub ignoring_types: SpanFigures,
    pub labels: Table,
    pub confusion: Table,
}

impl EntityReport {
    pub fn new(counts: &EntityCounts) -> Self {
        let total = counts.total();
        Self {
            basis: counts.basis,
            figures: total.figures(),
            predicted: total.predicted,
            gold: total.gold,
            right: total.right,
            ignoring_types: counts.ignoring_types().figures(),
            labels: labels(counts),
            confusion: confusion_list(counts, None),
        }
    }
}

pub fn explanation(basis: Basis) -> &'static str {
    match basis {
        Basis::Listed => "as the system listed them, whatever the threshold",
        Basis::Decoded => "the spans that the model finds likeliest, whatever the threshold",
        Basis::Segments => "taken to be the segments at these settings",
    }
}

fn row(name: &str, tally: Tally) -> Vec<Cell> {
    let SpanFigures { precision, recall, f1 } = tally.figures();
    vec![name.into(), tally.predicted.into(), tally.gold.into(), precision.into(), recall.into(), f1.into()]
}

fn labels(counts: &EntityCounts) -> Table {
    let rows = counts.by_label().into_iter().map(|(name, tally)| row(name, tally));
    Table::new(["Label"].into_iter().chain(COLUMNS)).with_rows(rows)
}

pub fn labels_and_totals(counts: &EntityCounts) -> Table {
    let mut table = labels(counts);
    if table.rows.len() != 1 {
        table.rows.push(row("All (micro)", counts.total()));
        table.rows.push(row("All, ignoring types", counts.ignoring_types()));
    }
    table
}

fn confusion_list(counts: &EntityCounts, no_span: Option<&str>) -> Table {
    let name = |name: &Option<String>| Cell::from(name.as_deref().or(no_span));
    let rows =
        counts.confusion.iter().map(|((gold, predicted), &count)| vec![name(gold), name(predicted), count.into()]);
    Table::new(["Gold", "Predicted", "Count"]).with_rows(rows)
}

/// A row for each gold type and a column for each predicted one, or with many types a row for each pair.
pub fn confusion(counts: &EntityCounts) -> Table {
    let mut types: Vec<Option<String>> = counts.by_label().into_keys().map(|name| Some(name.to_owned())).collect();
    if types.len() > MOST_IN_SQUARE {
        return confusion_list(counts, Some(NO_SPAN));
    }
    types.push(None);
    let names: Vec<&str> = types.iter().map(|name| name.as_deref().unwrap_or(NO_SPAN)).collect();
    let mut table = Table::new(["Gold, predicted as"].iter().chain(&names));
    for (gold, &name) in types.iter().zip(&names) {
        let count = |predicted: &Option<String>| {
            let count = counts.confusion.get(&(gold.clone(), predicted.clone())).copied().unwrap_or(0);
            Cell::from((gold.is_some() || predicted.is_some()).then_some(count))
        };
        table.rows.push([name.into()].into_iter().chain(types.iter().map(count)).collect());
    }
    table
}

pub fn by_set<S: ScoresHandle>(sets: &[Compared<S>]) -> Table {
    let header = ["Set", "Entities", "Gold entities", "Entity precision", "Entity recall", "Entity F1", "Entity basis"];
    let of_set = |one: &Compared<S>| {
        let mut cells = row(one.set.name(), one.spans.entities.total());
        cells.push(one.spans.entities.basis.to_string().into());
        cells
    };
    Table::new(header).with_rows(sets.iter().map(of_set))
}

/// One table for each set, under one another.
pub fn stacked<S: ScoresHandle>(sets: &[Compared<S>], make: impl Fn(&EntityReport) -> &Table) -> Table {
    let of_set = |one: &Compared<S>| {
        let mut table = make(&EntityReport::new(&one.spans.entities)).clone();
        table.insert_column(0, "Set", vec![one.set.name().into(); table.rows.len()]);
        table
    };
    Table::stacked(sets.iter().map(of_set))
}
