//! The tables about one set that the page downloads and the commands print.

use std::collections::BTreeSet;

use strum::VariantArray;

use super::table::{Cell, Table, key};
use crate::analysis::arrangement::{Arrangement, Group};
use crate::analysis::evaluation::{Evaluation, Ranked, order_by_id};
use crate::analysis::lexicon::Word;
use crate::analysis::metrics::Figures;
use crate::analysis::outcome::Tally;
use crate::corpus::Document;
use crate::corpus::offsets::{CharRange, TextIndex};
use crate::scores::score::Score;
use crate::scores::set::{Scorer, SetInfo};

fn score(tally: Tally, scorer: Scorer) -> Cell {
    match scorer {
        Scorer::Segments => tally.segments.into(),
        _ => tally.score(scorer).into(),
    }
}

/// The groups of a roll-up, or else the documents. `documents` go with the evaluation's outcomes.
pub fn arranged(evaluation: &Evaluation, arrangement: &Arrangement, documents: &[&Document]) -> Table {
    if arrangement.order.group_by.is_some() {
        return rolled_up(&arrangement.groups, evaluation.settings.model_scorer, documents);
    }
    let gold_ranks = evaluation.gold_ranks(&order_by_id(documents.iter().map(|document| document.id.as_str())));
    let mut order = Vec::new();
    for (place, placed) in arrangement.documents.iter().enumerate() {
        order.push(Ranked { row: placed.row, model_rank: place + 1, gold_rank: gold_ranks[placed.row] });
    }
    let mut table = ranking(evaluation, &order, documents);
    if arrangement.order.joint {
        const AFTER_SCORE: usize = 3;
        make_way_for("novelty", &mut table.header);
        table.insert_column(AFTER_SCORE, "novelty", arrangement.documents.iter().map(|placed| placed.novelty.into()));
    }
    table
}

/// Renames the metadata columns that are named like `figure`.
fn make_way_for(figure: &str, names: &mut [String]) {
    while let Some(clash) = names.iter().position(|name| key(name) == figure) {
        let mut free = names[clash].clone();
        while names.iter().any(|name| key(name) == key(&free)) {
            free.insert_str(0, "meta_");
        }
        names[clash] = free;
    }
}

fn rolled_up(groups: &[Group], scorer: Scorer, documents: &[&Document]) -> Table {
    let mut table = Table::new(["rank", "group", "score", "documents", "segments", "top_document"]);
    for (place, group) in groups.iter().enumerate() {
        table.rows.push(vec![
            (place + 1).into(),
            group.value.as_str().into(),
            score(group.tally, scorer),
            group.rows.len().into(),
            group.tally.segments.into(),
            documents[group.rows[0]].id.as_str().into(),
        ]);
    }
    table
}

/// `documents` go with the evaluation's outcomes. Their metadata follows the figures.
pub fn ranking(evaluation: &Evaluation, order: &[Ranked], documents: &[&Document]) -> Table {
    let settings = &evaluation.settings;
    let has_gold = evaluation.has_gold();
    let columns: BTreeSet<&str> = documents.iter().flat_map(|document| document.column_names()).collect();
    let mut table = Table::new(["rank", "id", "score", "segments", "relevant_tokens", "tokens"]);
    if has_gold {
        table.header.extend(["gold_rank", "gold_score", "gold_relevant_tokens"].map(str::to_owned));
    }
    let mut names: Vec<String> = columns.iter().map(|&name| name.to_owned()).collect();
    for figure in &table.header {
        make_way_for(figure, &mut names);
    }
    table.header.extend(names);
    for ranked in order {
        let document = documents[ranked.row];
        let outcome = evaluation.outcomes[ranked.row];
        let model = outcome.model;
        let mut row = vec![ranked.model_rank.into(), document.id.as_str().into(), score(model, settings.model_scorer)];
        row.extend([model.segments, model.relevant, model.tokens].map(Cell::from));
        if has_gold {
            let gold = outcome.judged.map(|judged| judged.gold);
            row.push(ranked.gold_rank.into());
            row.push(gold.map(|gold| score(gold, settings.gold_scorer)).into());
            row.push(gold.map(|gold| gold.relevant).into());
        }
        row.extend(columns.iter().map(|name| document.column(name).as_deref().unwrap_or("").into()));
        table.rows.push(row);
    }
    table
}

pub const SEGMENT_COLUMNS: [&str; 6] = ["id", "label", "start", "end", "score", "text"];

/// Each span is its place, its label, and its score if a model gave it.
pub fn segment_rows<'a>(
    document: &Document,
    spans: impl Iterator<Item = (CharRange, &'a str, Option<Score>)>,
) -> Vec<Vec<Cell>> {
    let text = TextIndex::new(&document.text);
    let mut rows = Vec::new();
    for (range, label, score) in spans {
        rows.push(vec![
            document.id.as_str().into(),
            label.into(),
            (range.start as usize).into(),
            (range.end as usize).into(),
            score.map(Score::value).into(),
            text.slice(range).into(),
        ]);
    }
    rows
}

fn label_row(name: &str, figures: Figures, segments: Option<usize>, gold_segments: Option<usize>) -> Vec<Cell> {
    let mut row = vec![name.into()];
    row.extend([figures.precision, figures.recall, figures.f1, figures.f2].map(Cell::from));
    row.extend([segments, gold_segments].map(Cell::from));
    row
}

pub fn labels(evaluation: &Evaluation, set: &SetInfo) -> Table {
    let mut table = Table::new(["Label", "Precision", "Recall", "F1", "F2", "Segments", "Gold segments"]);
    for (&label, totals) in evaluation.settings.preparation.labels.iter().zip(&evaluation.labels) {
        let figures = totals.confusion.figures();
        table.rows.push(label_row(&set.labels[label].name, figures, Some(totals.segments), Some(totals.gold_segments)));
    }
    table
}

/// Each label's figures, then their micro and macro averages.
pub fn labels_and_averages(evaluation: &Evaluation, set: &SetInfo) -> Table {
    let mut table = labels(evaluation, set);
    let pooled = evaluation.confusion().figures();
    table.rows.push(label_row("Micro average", pooled, Some(evaluation.segments()), Some(evaluation.gold_segments())));
    table.rows.push(label_row("Macro average", evaluation.macro_figures(), None, None));
    table
}

/// The paper's Figure 10: ρ for each model scorer against each gold scorer.
pub fn scorer_matrix(evaluation: &Evaluation) -> Table {
    const GOLD_SCORERS: [Scorer; 3] = [Scorer::Segments, Scorer::Sum, Scorer::Density];
    let mut table = Table::new(["Model scorer"]);
    table.header.extend(GOLD_SCORERS.map(|scorer| format!("Gold {scorer}")));
    for &model in Scorer::VARIANTS {
        let mut row = vec![model.to_string().into()];
        row.extend(GOLD_SCORERS.map(|gold| Cell::from(evaluation.spearman_by(model, gold))));
        table.rows.push(row);
    }
    table
}

pub fn words(words: &[Word]) -> Table {
    let row = |word: &Word| {
        vec![
            word.word.as_str().into(),
            word.mean_score.into(),
            word.frequency.into(),
            word.gold_share.into(),
            word.score_less_gold.into(),
        ]
    };
    Table::new(["word", "mean_score", "frequency", "gold_share", "score_less_gold"]).with_rows(words.iter().map(row))
}
