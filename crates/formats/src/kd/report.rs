//! The tables of an eHealth-KD evaluation.

use std::collections::{BTreeMap, HashMap};

use strum::VariantArray;

use crate::kd::bundle::Judged;
use hare_core::corpus::offsets::{CharRange, TextIndex};
use hare_core::corpus::sorting::sort_by_key;
use hare_core::kd::Annotations;
use hare_core::kd::Scenario;
use hare_core::kd::matching::{Counts, Item, MatchKind};
use hare_core::report::table::Cell;
use hare_core::report::table::Table;

const FIGURES: [&str; 8] = ["Precision", "Recall", "F1", "Correct", "Partial", "Missing", "Incorrect", "Spurious"];

fn figures(counts: &Counts, subtasks: &str) -> impl Iterator<Item = Cell> {
    let marks = counts.marks(subtasks);
    let verdicts: Vec<Cell> = MatchKind::VARIANTS.iter().map(|&verdict| counts.get(subtasks, verdict).into()).collect();
    [marks.precision, marks.recall, marks.f1].map(Cell::from).into_iter().chain(verdicts)
}

pub fn scenarios(counts: &[Counts; 3]) -> Table {
    let row = |(scenario, counts): (&Scenario, &Counts)| {
        [format!("{scenario} ({})", scenario.subtasks()).into()]
            .into_iter()
            .chain(figures(counts, scenario.subtasks()))
            .collect()
    };
    Table::new([&["Scenario"], &FIGURES[..]].concat()).with_rows(Scenario::ALL.iter().zip(counts).map(row))
}

/// One side of a topic, with what it takes to look things up by id.
pub struct Side<'a> {
    pub annotations: &'a Annotations,
    ranges: HashMap<u64, CharRange>,
    classes: HashMap<u64, &'a str>,
}

impl<'a> Side<'a> {
    pub fn new(annotations: &'a Annotations) -> Self {
        Self {
            annotations,
            ranges: annotations.phrases.iter().map(|phrase| (phrase.id, phrase.range)).collect(),
            classes: annotations.class_by_id(),
        }
    }

    /// A phrase's class, or a relation's label.
    pub fn label(&self, subtask: char, index: usize) -> &'a str {
        match subtask {
            'C' => &self.annotations.relations[index].label,
            _ => self.classes.get(&self.annotations.phrases[index].id).copied().unwrap_or(""),
        }
    }

    /// A phrase's place twice, or a relation's two ends. `None` if a relation names an unknown id.
    pub fn ends(&self, subtask: char, index: usize) -> Option<[CharRange; 2]> {
        match subtask {
            'C' => Some([
                *self.ranges.get(&self.annotations.relations[index].from)?,
                *self.ranges.get(&self.annotations.relations[index].to)?,
            ]),
            _ => Some([self.annotations.phrases[index].range; 2]),
        }
    }

    fn describe(&self, subtask: char, index: usize, text: Option<&TextIndex>) -> String {
        let words =
            |range: CharRange| text.map_or(range.to_string(), |text| format!("{} ({range})", text.slice(range)));
        match (subtask, self.ends(subtask, index), self.label(subtask, index)) {
            (_, None, label) => format!("{label} between unknown ids"),
            ('A', Some([range, _]), _) => words(range),
            ('B', Some([range, _]), class) => format!("{}: {class}", words(range)),
            (_, Some([from, to]), label) => format!("{} {label} {}", words(from), words(to)),
        }
    }
}

fn scored_items<'a>(judged: &'a Judged, scenario: Scenario) -> impl Iterator<Item = &'a Item> {
    judged.items.iter().filter(move |item| scenario.subtasks().contains(item.subtask))
}

/// Figures for each class and each relation. A wrong class is missing from one and spurious in another.
pub fn by_label(topics: &[Judged], scenario: Scenario) -> Table {
    let mut groups: BTreeMap<(bool, &str), Vec<Item>> = BTreeMap::new();
    for judged in topics {
        let (gold, submitted) = (Side::new(&judged.topic.gold), Side::new(&judged.submitted));
        for item in scored_items(judged, scenario) {
            let [expected, found] = [(&gold, item.gold), (&submitted, item.submitted)]
                .map(|(side, index)| index.map(|index| side.label(item.subtask, index)));
            let mut note = |label: Option<_>, verdict| {
                label.map(|label| {
                    groups.entry((item.subtask == 'C', label)).or_default().push(Item { verdict, ..*item })
                })
            };
            match (item.subtask, item.verdict) {
                ('A', MatchKind::Correct | MatchKind::Partial) => None,
                (_, MatchKind::Incorrect) => note(expected, MatchKind::Missing).and(note(found, MatchKind::Spurious)),
                (_, verdict) => note(expected.or(found), verdict),
            };
        }
    }
    let row = |((is_relation, label), items): ((bool, &str), Vec<Item>)| {
        [if is_relation { "relation" } else { "class" }.into(), label.into()]
            .into_iter()
            .chain(figures(&Counts::of(&items), "ABC"))
            .collect()
    };
    Table::new([&["Kind", "Label"], &FIGURES[..]].concat()).with_rows(groups.into_iter().map(row))
}

/// Every item that the scenario counts, with its text where the input is known.
pub fn details(topics: &[Judged], scenario: Scenario) -> Table {
    let mut table = Table::new(["Topic", "Subtask", "Verdict", "Gold", "Submitted"]);
    for judged in topics {
        let (sides, text) = (
            [Side::new(&judged.topic.gold), Side::new(&judged.submitted)],
            judged.topic.text.as_deref().map(TextIndex::new),
        );
        let mut items: Vec<&Item> = scored_items(judged, scenario).collect();
        sort_by_key(&mut items, |item| (item.subtask, item.verdict));
        table.rows.extend(items.into_iter().map(|item| {
            let describe = |side: &Side, index: Option<usize>| {
                index.map(|index| side.describe(item.subtask, index, text.as_ref())).unwrap_or_default()
            };
            let cells = [
                judged.topic.name.clone(),
                item.subtask.to_string(),
                item.verdict.to_string(),
                describe(&sides[0], item.gold),
                describe(&sides[1], item.submitted),
            ];
            cells.map(Cell::from).into()
        }));
    }
    table
}
