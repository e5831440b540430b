//! The grid on screen: filtered, sorted, and with HARE's suggestions beside what people decided.

use std::sync::Arc;

use hare_core::corpus::metadata::natural_order;
use hare_core::corpus::sorting::sort_by;
use hare_core::ids::Id;
use hare_core::passages::Unit;
use hare_core::search::matching::TextSearch;
use serde::{Deserialize, Serialize};

use super::seat::{Seat, Spot};
use super::state::Workspace;
use super::suggesting::{Suggester, Suggestion};
use crate::answers::AnswerRow;
use crate::catalog::Catalog;
use crate::report::results::answers::{AnswerState, RowAnswer};

/// A little more than two screens.
const WINDOW_ROWS: usize = 40;
/// A cell has room for about this many characters before the words that matter.
const LEAD_IN: usize = 40;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GridQuery {
    /// Keeps the rows that have a cell in this state.
    pub state: Option<AnswerState>,
    /// Keeps those with these words in their name, a value or a quote.
    pub words: String,
    /// The column that orders the rows, where 0 is their names. `None` is the pile's order.
    pub sorted_by: Option<usize>,
    pub is_descending: bool,
    /// The metadata whose values are the rows, if not that which the topics were read by.
    pub rows_by: Option<String>,
}

/// The rows near one place of the grid, which may be as long as the pile.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Grid {
    /// What a row is, such as "document".
    pub heading: String,
    pub columns: Vec<GridColumn>,
    /// How many rows pass the filter.
    pub count: usize,
    pub start: usize,
    pub rows: Vec<GridRow>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GridColumn {
    pub topic: Id,
    pub name: String,
    /// How many rows have their answer, of those that are owed one.
    pub answered: [usize; 2],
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
    /// The answer's quote or the suggestion's, from a little before the words that matter.
    pub excerpt: String,
    /// Whether one whole document is included or excluded in it.
    pub is_screened: bool,
}

/// All of a grid, so that scrolling, sorting and filtering work nothing out again.
#[derive(Default)]
pub(super) struct WholeGrid {
    made_for: Option<(usize, usize, String, Option<String>)>,
    rows_by: Option<String>,
    columns: Vec<(GridColumn, Arc<Catalog>)>,
    rows: Vec<(AnswerRow, Vec<RowAnswer>)>,
    suggesters: Vec<Suggester>,
}

fn excerpt(quote: &str, words_at: usize) -> String {
    let before = quote[..words_at].char_indices().rev().skip(LEAD_IN).find(|(_, c)| c.is_whitespace());
    before.map_or_else(|| quote.to_owned(), |(at, _)| format!("…{}", quote[at..].trim_start()))
}

impl GridQuery {
    fn order(&self, rows: &[(AnswerRow, Vec<RowAnswer>)]) -> Vec<usize> {
        let Ok(search) = TextSearch::new(&self.words) else { return Vec::new() };
        let is_kept = |&index: &usize| {
            let (row, answers) = &rows[index];
            let texts = answers.iter().flat_map(|own| [&own.value, &own.quote]).chain([&row.name]);
            self.state.is_none_or(|state| answers.iter().any(|own| own.state == state))
                && search.as_ref().is_none_or(|search| search.is_in(&texts.map(String::as_str).collect::<Vec<_>>()))
        };
        let mut order: Vec<usize> = (0..rows.len()).filter(is_kept).collect();
        let Some(column) = self.sorted_by else { return order };
        let key = |index: usize| {
            let (row, answers) = &rows[index];
            let answer = column.checked_sub(1).and_then(|topic| answers.get(topic));
            answer.map_or((None, &row.name), |own| (Some(own.state), &own.value))
        };
        sort_by(&mut order, |&a, &b| {
            let [a, b] = if self.is_descending { [b, a] } else { [a, b] }.map(key);
            a.0.cmp(&b.0).then_with(|| natural_order(a.1, b.1))
        });
        order
    }
}

impl Workspace {
    fn make_grid(&mut self, seat: &Seat, rows_by: Option<&str>) {
        let events = self.project.log().events().len();
        let made_for = Some((self.project.generation(), events, seat.reviewer.clone(), rows_by.map(str::to_owned)));
        let pile = self.pile(Unit::Passage);
        let mut grid = std::mem::take(&mut self.grid);
        if grid.made_for != made_for {
            let (results, _) = self.results_at(seat);
            grid.made_for = made_for;
            grid.rows_by = results.answers_by(rows_by).map(str::to_owned);
            grid.rows = results.answers(grid.rows_by.as_deref());
            let mut earlier = std::mem::take(&mut grid.suggesters);
            grid.columns.clear();
            for (index, own) in results.topics.iter().enumerate() {
                let owed = grid.rows.iter().map(|(_, answers)| answers[index].state).filter(|own| own.is_owed());
                let answered = [owed.clone().filter(|own| own.is_settled()).count(), owed.count()];
                let column = GridColumn { topic: own.tally.topic.id, name: own.tally.topic.name.clone(), answered };
                grid.columns.push((column, own.catalog.clone()));
                grid.suggesters.push(Suggester::of(&self.project, own, &mut earlier));
            }
        }
        for suggester in &mut grid.suggesters {
            suggester.learn(pile.as_ref());
        }
        self.grid = grid;
    }

    fn grid_cell(&self, row: &AnswerRow, topic: usize, answer: &RowAnswer) -> GridCell {
        let catalog = &self.grid.columns[topic].1;
        let is_open = matches!(answer.state, AnswerState::NotRead | AnswerState::PartlyRead);
        let suggest = || self.grid.suggesters[topic].suggest(&self.project, row, self.grid.rows_by.is_some());
        let (next, suggestion) = is_open.then(suggest).flatten().unzip();
        let suggestion = suggestion.flatten();
        let first = || row.documents.iter().flat_map(|&document| catalog.units_of(document)).next();
        let unit = next.or(answer.unit).or_else(first).filter(|_| answer.state.is_owed());
        let excerpt = match &suggestion {
            Some(own) => excerpt(&own.quote, own.words_at),
            None => excerpt(&answer.quote, answer.quote.find(&answer.value).unwrap_or(0)),
        };
        let is_screened = catalog.unit() == Unit::Document && row.documents.len() == 1;
        GridCell {
            spot: unit.map(|unit| Spot::of(catalog, unit)),
            answer: answer.clone(),
            suggestion,
            excerpt,
            is_screened,
        }
    }

    /// The rows around `middle`. Nothing is suggested until the text is indexed by passage.
    pub fn grid(&mut self, seat: &Seat, query: &GridQuery, middle: usize) -> Grid {
        self.make_grid(seat, query.rows_by.as_deref());
        let order = query.order(&self.grid.rows);
        let start = middle.min(order.len()).saturating_sub(WINDOW_ROWS / 2);
        let shown = |&index: &usize| {
            let (row, answers) = &self.grid.rows[index];
            let cells = answers.iter().enumerate().map(|(topic, answer)| self.grid_cell(row, topic, answer));
            GridRow { name: row.name.clone(), cells: cells.collect() }
        };
        Grid {
            heading: self.grid.rows_by.clone().unwrap_or_else(|| "document".to_owned()),
            columns: self.grid.columns.iter().map(|(column, _)| column.clone()).collect(),
            count: order.len(),
            start,
            rows: order[start..].iter().take(WINDOW_ROWS).map(shown).collect(),
        }
    }
}
