//! The grid on screen: filtered, sorted, and with HARE's suggestions beside what people decided.

use std::sync::Arc;

use hare_core::corpus::metadata::natural_order;
use hare_core::corpus::sorting::sort_by;
use hare_core::search::matching::TextSearch;
use serde::{Deserialize, Serialize};

use super::seat::Spot;
use crate::answers::AnswerRow;
use crate::learner::{Model, Pile, TrainingSet};
use crate::report::results::answers::{AnswerState, RowAnswer};
use crate::report::results::{Results, TopicResults};
use crate::training::team_judgements;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GridQuery {
    /// Keeps the rows that have a cell in this state.
    pub state: Option<AnswerState>,
    /// Keeps those with these words in their name, a value or a quote.
    pub words: String,
    /// The index of the topic whose states and values order the rows.
    pub sorted_by: Option<usize>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Grid {
    /// What a row is, such as "document".
    pub heading: String,
    /// How many rows pass the filter.
    pub count: usize,
    pub rows: Vec<GridRow>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GridRow {
    pub name: String,
    pub cells: Vec<GridCell>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GridCell {
    pub answer: RowAnswer,
    /// Where to check the answer, or to go on reading.
    pub spot: Option<Spot>,
    pub suggestion: Option<Suggestion>,
}

/// The likeliest unread passage of an unanswered row, which nobody has checked. No table has it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Suggestion {
    pub spot: Spot,
    pub quote: String,
    pub place: String,
}

impl GridQuery {
    fn keeps(&self, row: &AnswerRow, answers: &[RowAnswer]) -> bool {
        let Ok(search) = TextSearch::new(&self.words) else { return false };
        let texts = answers.iter().flat_map(|own| [&own.value, &own.quote]).chain([&row.name]);
        self.state.is_none_or(|state| answers.iter().any(|own| own.state == state))
            && search.is_none_or(|search| search.is_in(&texts.map(String::as_str).collect::<Vec<_>>()))
    }
}

fn spot_of(own: &TopicResults, unit: usize) -> Spot {
    let entry = own.catalog.entries()[unit];
    Spot { document: entry.document, offset: entry.range.start }
}

/// By document, the rank and the number of its likeliest unread passage. Empty unless the topic is read for answers.
fn likeliest(results: &Results, own: &TopicResults, pile: Option<&Arc<Pile>>) -> Vec<Option<(usize, usize)>> {
    let Some(pile) = pile.filter(|_| own.tally.topic.seeks_answers()) else { return Vec::new() };
    let judgements = team_judgements(results.project, &own.catalog, &own.tally);
    let model = Model::learn(
        pile,
        &TrainingSet { queries: own.tally.topic.queries.clone(), judgements, ..TrainingSet::default() },
    );
    let mut best = vec![None; results.documents.len()];
    for (rank, unit) in model.order().into_iter().enumerate() {
        let document = own.catalog.entries()[unit].document;
        if best[document].is_none() && own.tally.outcomes_of(document).iter().all(|outcome| outcome.unit != unit) {
            best[document] = Some((rank, unit));
        }
    }
    best
}

/// `pile` is the index of passages, without which nothing is suggested.
pub fn grid(
    results: &Results,
    pile: Option<&Arc<Pile>>,
    query: &GridQuery,
    rows_by: Option<&str>,
    most: usize,
) -> Grid {
    let column = results.answers_by(rows_by);
    let mut rows = results.answers(column);
    rows.retain(|(row, answers)| query.keeps(row, answers));
    if let Some(topic) = query.sorted_by.filter(|&topic| topic < results.topics.len()) {
        sort_by(&mut rows, |(_, a), (_, b)| {
            a[topic].state.cmp(&b[topic].state).then_with(|| natural_order(&a[topic].value, &b[topic].value))
        });
    }
    let best: Vec<_> = results.topics.iter().map(|own| likeliest(results, own, pile)).collect();
    let cell = |row: &AnswerRow, topic: usize, answer: RowAnswer| {
        let own = &results.topics[topic];
        let is_open = matches!(answer.state, AnswerState::NotRead | AnswerState::PartlyRead);
        let next = row.documents.iter().filter_map(|&document| *best[topic].get(document)?).min().filter(|_| is_open);
        let suggestion = next.map(|(_, unit)| {
            let (quote, place) = results.quotation(own, unit, column.is_some());
            Suggestion { spot: spot_of(own, unit), quote, place }
        });
        let first = || row.documents.iter().flat_map(|&document| own.catalog.units_of(document)).next();
        let unit = next.map(|(_, unit)| unit).or(answer.unit).or_else(first);
        GridCell { spot: unit.map(|unit| spot_of(own, unit)), answer, suggestion }
    };
    let shown = |(row, answers): (AnswerRow, Vec<RowAnswer>)| {
        let cells = answers.into_iter().enumerate().map(|(topic, answer)| cell(&row, topic, answer)).collect();
        GridRow { name: row.name, cells }
    };
    let heading = column.unwrap_or("document").to_owned();
    Grid { heading, count: rows.len(), rows: rows.into_iter().take(most).map(shown).collect() }
}
