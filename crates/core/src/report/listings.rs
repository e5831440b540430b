//! The tables that the page downloads and the commands print.

use std::collections::BTreeSet;

use crate::analysis::evaluation::{Evaluation, Ranked, order_by_id};
use crate::analysis::lexicon::Word;
use crate::analysis::metrics::Figures;
use crate::analysis::novelty::Placed;
use crate::analysis::outcome::Tally;
use crate::analysis::roll_up::Group;
use crate::corpus::Document;
use crate::corpus::offsets::{CharRange, TextIndex};
use crate::report::table::Cell;
use crate::report::table::Table;
use crate::scores::score::Score;
use crate::scores::set::{Scorer, SetInfo};
use strum::VariantArray;

fn score(tally: Tally, scorer: Scorer) -> Cell {
    match scorer {
        Scorer::Segments => tally.segments.into(),
        _ => tally.score(scorer).into(),
    }
}

/// `id` names a row's document.
pub fn rolled_up(groups: &[Group], scorer: Scorer, id: impl Fn(usize) -> String) -> Table {
    let row = |(group, rank): (&Group, usize)| {
        let Group { value, rows, tally } = group;
        vec![
            rank.into(),
            value.as_str().into(),
            score(*tally, scorer),
            rows.len().into(),
            tally.segments.into(),
            id(rows[0]).into(),
        ]
    };
    Table::new(["rank", "group", "score", "documents", "segments", "top_document"])
        .with_rows(groups.iter().zip(1..).map(row))
}

/// `documents` go with the evaluation's outcomes. Their metadata follows the figures.
pub fn ranking(evaluation: &Evaluation, order: &[Ranked], documents: &[&Document]) -> Table {
    let (settings, has_gold) = (&evaluation.settings, evaluation.has_gold());
    let columns: BTreeSet<&str> =
        documents.iter().flat_map(|document| document.meta.keys().map(String::as_str)).collect();
    let gold_names = ["gold_rank", "gold_score", "gold_relevant_tokens"].into_iter().filter(|_| has_gold);
    let names = ["rank", "id", "score", "segments", "relevant_tokens", "tokens"].into_iter().chain(gold_names);
    Table::new(names.chain(columns.iter().copied())).with_rows(order.iter().map(|ranked| {
        let (outcome, document) = (evaluation.outcomes[ranked.row], documents[ranked.row]);
        let (model, gold) = (outcome.model, outcome.judged.map(|judged| judged.gold));
        let mut row = vec![ranked.model_rank.into(), document.id.as_str().into(), score(model, settings.model_scorer)];
        row.extend([model.segments, model.relevant, model.tokens].map(Cell::from));
        if has_gold {
            row.extend([
                ranked.gold_rank.into(),
                gold.map(|gold| score(gold, settings.gold_scorer)).into(),
                gold.map(|gold| gold.relevant).into(),
            ]);
        }
        row.extend(columns.iter().map(|name| document.column(name).as_deref().unwrap_or("").into()));
        row
    }))
}

/// The ranking in a joint order, with each document's novelty.
pub fn placed(evaluation: &Evaluation, order: &[Placed], documents: &[&Document]) -> Table {
    let mut gold_ranks = vec![None; documents.len()];
    let usual = evaluation.ranking(&order_by_id(documents.iter().map(|document| document.id.as_str())));
    usual.iter().for_each(|ranked| gold_ranks[ranked.row] = ranked.gold_rank);
    let ranked = |(placed, model_rank): (&Placed, usize)| Ranked {
        row: placed.row,
        model_rank,
        gold_rank: gold_ranks[placed.row],
    };
    let mut table = ranking(evaluation, &order.iter().zip(1..).map(ranked).collect::<Vec<_>>(), documents);
    table.header.insert(3, "novelty".to_owned());
    table.rows.iter_mut().zip(order).for_each(|(row, placed)| row.insert(3, placed.novelty.into()));
    table
}

pub const SEGMENT_COLUMNS: [&str; 6] = ["id", "label", "start", "end", "score", "text"];

/// Each span is its place, its label, and its score if a model gave it.
pub fn segment_rows<'a>(
    document: &Document,
    spans: impl Iterator<Item = (CharRange, &'a str, Option<Score>)>,
) -> Vec<Vec<Cell>> {
    let text = TextIndex::new(&document.text);
    let row = |(range, label, score): (CharRange, &str, Option<Score>)| {
        let [start, end] = [range.start, range.end].map(|offset| Cell::from(offset as usize));
        vec![
            document.id.as_str().into(),
            label.into(),
            start,
            end,
            score.map(Score::value).into(),
            text.slice(range).into(),
        ]
    };
    spans.map(row).collect()
}

/// Each label's figures, then their micro and macro averages.
pub fn labels(evaluation: &Evaluation, set: &SetInfo) -> Table {
    let row = |name: &str, figures: Figures, segments: [Option<usize>; 2]| {
        [name.into()]
            .into_iter()
            .chain(figures.values()[1..].iter().map(|&value| value.into()))
            .chain(segments.map(Cell::from))
            .collect()
    };
    let labels = evaluation.settings.preparation.labels.iter().zip(&evaluation.labels).map(|(&label, totals)| {
        row(&set.labels[label].name, totals.confusion.figures(), [totals.segments, totals.gold_segments].map(Some))
    });
    let micro = row(
        "Micro average",
        evaluation.confusion().figures(),
        [evaluation.segments(), evaluation.gold_segments()].map(Some),
    );
    let averages = [micro, row("Macro average", evaluation.macro_figures(), [None; 2])];
    Table::new([&["Label"], &Figures::NAMES[1..], &["Segments", "Gold segments"]].concat())
        .with_rows(labels.chain(averages))
}

/// The paper's Figure 10: ρ for each model scorer against each gold scorer.
pub fn scorer_matrix(evaluation: &Evaluation) -> Table {
    let gold_scorers = [Scorer::Segments, Scorer::Sum, Scorer::Density];
    let row = |&model: &Scorer| {
        [model.to_string().into()]
            .into_iter()
            .chain(gold_scorers.map(|gold| evaluation.spearman_by(model, gold).into()))
            .collect()
    };
    let header = ["Model scorer".to_owned()].into_iter().chain(gold_scorers.map(|scorer| format!("Gold {scorer}")));
    Table::new(header).with_rows(Scorer::VARIANTS.iter().map(row))
}

pub fn words(words: &[Word]) -> Table {
    let row = |word: &Word| {
        vec![word.word.as_str().into(), word.mean_score.into(), word.frequency.into(), word.gold_share.into()]
    };
    Table::new(["word", "mean_score", "frequency", "gold_share"]).with_rows(words.iter().map(row))
}
