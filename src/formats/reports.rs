//! The tables that the page downloads and the commands print.

use std::collections::BTreeSet;

use super::table::{Cell, Table};
use crate::analysis::evaluation::{Evaluation, Ranked};
use crate::analysis::lexicon::Word;
use crate::analysis::metrics::Figures;
use crate::corpus::Document;
use crate::corpus::offsets::{CharRange, TextIndex};
use crate::scores::score::Score;
use crate::scores::set::{Scorer, SetInfo};
use strum::VariantArray;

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
        let score = |tally: crate::analysis::outcome::Tally, scorer| match scorer {
            Scorer::Segments => Cell::from(tally.segments),
            _ => tally.score(scorer).into(),
        };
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
