//! The tables that compare sets, for `hare compare` and the page alike.

use std::collections::BTreeMap;

use strum::{Display, EnumString, VariantArray};

use crate::analysis::bootstrap::Difference;
use crate::analysis::curves::Distribution;
use crate::analysis::evaluation::Evaluation;
use crate::analysis::metrics::Confusion;
use crate::analysis::ranks::spearman;
use crate::analysis::retrieval::Retrieval;
use crate::analysis::snippet::Excerpt;
use crate::analysis::spans::{self, LENGTH_BUCKETS, Mistake, SpanCounts};
use crate::analysis::tuning::{Found, Goal};
use crate::corpus::Document;
use crate::corpus::offsets::TextIndex;
use crate::report::table::Cell;
use crate::report::table::Table;

pub const USUAL_K: usize = 10;
pub const RELIABILITY_BINS: usize = 10;
const DOCUMENT_BUCKETS: [usize; 7] = [50, 100, 200, 500, 1000, 5000, 20_000];

/// One set, judged.
#[derive(Clone)]
pub struct Assessed<'a> {
    pub name: &'a str,
    pub evaluation: &'a Evaluation,
    pub spans: &'a SpanCounts,
    /// One for each of the evaluation's outcomes.
    pub documents: Vec<&'a Document>,
}

fn by_set(sets: &[Assessed], names: &[&str], cells: &dyn Fn(&Assessed) -> Vec<Cell>) -> Table {
    Table::new([&["Set"], names].concat())
        .with_rows(sets.iter().map(|set| [vec![set.name.into()], cells(set)].concat()))
}

const SPAN_NAMES: [&str; 6] =
    ["Exact precision", "Exact recall", "Exact F1", "Overlap precision", "Overlap recall", "Overlap F1"];

fn span_cells(figures: [spans::SpanFigures; 2]) -> Vec<Cell> {
    figures.iter().flat_map(|figures| [figures.precision, figures.recall, figures.f1]).map(Cell::from).collect()
}

pub fn settings(sets: &[Assessed]) -> Table {
    by_set(sets, &["Documents", "Threshold", "Blanks", "Smoothing", "Scorer"], &|set| {
        let settings = &set.evaluation.settings;
        vec![
            set.documents.len().into(),
            settings.common_threshold().map(f64::from).into(),
            settings.blanks.into(),
            settings.preparation.smoothing.to_string().into(),
            settings.model_scorer.to_string().into(),
        ]
    })
}

/// Token figures, then span figures.
pub fn tagging(sets: &[Assessed]) -> Table {
    by_set(sets, &[&["Precision", "Recall", "F1", "F2"], &SPAN_NAMES[..]].concat(), &|set| {
        let tokens = set.evaluation.confusion().figures().values().map(Cell::from);
        [&tokens[1..], &span_cells(set.spans.figures())].concat()
    })
}

pub fn ranking(sets: &[Assessed], k: usize) -> Table {
    by_set(sets, &["Spearman", "nDCG", "Average precision", &format!("Recall at {k}")], &|set| {
        let found = Retrieval::of(set.evaluation);
        [set.evaluation.spearman(), found.ndcg(), found.average_precision(), found.recall_at(k)].map(Cell::from).into()
    })
}

pub fn differences([f2, spearman]: [Difference; 2]) -> Table {
    let row = |(name, Difference { delta, low, high }): (&str, _)| {
        let verdict = match low.zip(high) {
            Some((low, _)) if low > 0.0 => "the second is better",
            Some((_, high)) if high < 0.0 => "the first is better",
            _ => "no clear difference",
        };
        vec![name.into(), delta.into(), low.into(), high.into(), verdict.into()]
    };
    Table::new(["Figure", "Second less first", "Low", "High", "At 95%"])
        .with_rows([("F2", f2), ("Spearman", spearman)].map(row))
}

pub fn reliability(name: &str, distribution: &Distribution) -> Table {
    let row = |(score, gold, tokens): (f64, f64, usize)| vec![name.into(), score.into(), gold.into(), tokens.into()];
    Table::new(["Set", "Mean score", "Gold share", "Tokens"])
        .with_rows(distribution.reliability(RELIABILITY_BINS).into_iter().map(row))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Length {
    SpanLength,
    DocumentLength,
}

fn bucket_name(bounds: &[usize], bucket: usize) -> String {
    match (bucket.checked_sub(1).map_or(1, |before| bounds[before] + 1), bounds.get(bucket)) {
        (1, Some(1)) => "1 token".to_owned(),
        (least, Some(&most)) if least == most => format!("{least} tokens"),
        (least, Some(most)) => format!("{least}–{most} tokens"),
        (least, None) => format!("{least} tokens or more"),
    }
}

fn by_span_length(sets: &[Assessed]) -> Table {
    let mut table = Table::new([&["Bucket", "Set", "Segments", "Gold segments"], &SPAN_NAMES[..]].concat());
    for bucket in (0..=LENGTH_BUCKETS.len())
        .filter(|&bucket| sets.iter().any(|set| set.spans.0[bucket] != [Default::default(); 2]))
    {
        table.rows.extend(sets.iter().map(|set| {
            let matches = set.spans.0[bucket];
            let counts = vec![
                bucket_name(&LENGTH_BUCKETS, bucket).into(),
                set.name.into(),
                matches[0].all.into(),
                matches[1].all.into(),
            ];
            [counts, span_cells(spans::figures(matches))].concat()
        }));
    }
    table
}

/// `by` is a [`Length`] or a metadata column.
pub fn buckets(sets: &[Assessed], by: &str) -> Table {
    let length = by.parse::<Length>().ok();
    if length == Some(Length::SpanLength) {
        return by_span_length(sets);
    }
    let mut buckets: BTreeMap<String, Vec<Vec<usize>>> = BTreeMap::new();
    for (index, set) in sets.iter().enumerate() {
        for (row, outcome) in set.evaluation.outcomes.iter().enumerate().filter(|(_, outcome)| outcome.judged.is_some())
        {
            let key = match length {
                Some(_) => DOCUMENT_BUCKETS.partition_point(|&most| most < outcome.model.tokens).to_string(),
                None => set.documents[row].column(by).unwrap_or("(none)".into()).into_owned(),
            };
            buckets.entry(key).or_insert_with(|| vec![Vec::new(); sets.len()])[index].push(row);
        }
    }
    let mut table = Table::new(["Bucket", "Set", "Documents", "Gold tokens", "Precision", "Recall", "F2", "Spearman"]);
    for (key, rows) in buckets {
        let name = length.and(key.parse().ok()).map_or(key, |bucket| bucket_name(&DOCUMENT_BUCKETS, bucket));
        table.rows.extend(sets.iter().zip(rows).map(|(set, rows)| {
            let (judged, settings) =
                (rows.iter().filter_map(|&row| set.evaluation.outcomes[row].judged), &set.evaluation.settings);
            let counts: Confusion = judged.clone().map(|judged| judged.confusion).sum();
            let rho = spearman(
                judged.map(|judged| (judged.model.key(settings.model_scorer), judged.gold.key(settings.gold_scorer))),
            );
            let figures = [counts.precision(), counts.recall(), counts.f(2.0), rho].map(Cell::from);
            [&[name.as_str().into(), set.name.into(), rows.len().into(), counts.gold.into()], &figures[..]].concat()
        }));
    }
    table
}

/// What mistakes are grouped by.
pub fn word_of(mistake: &Mistake, text: &TextIndex) -> String {
    text.slice(mistake.worst).to_lowercase()
}

pub const MISTAKE_COLUMNS: [&str; 7] = ["Id", "Kind", "Start", "End", "Confidence", "Word", "Context"];

pub fn mistake_row(mistake: &Mistake, id: &str, text: &TextIndex) -> Vec<Cell> {
    let Excerpt { before, text: marked, after } = Excerpt::new(text, mistake.range, 30);
    vec![
        id.into(),
        mistake.fault.to_string().into(),
        (mistake.range.start as usize).into(),
        (mistake.range.end as usize).into(),
        mistake.confidence.into(),
        word_of(mistake, text).into(),
        format!("{before}[{marked}]{after}").into(),
    ]
}

pub fn best_settings(name: &str, goal: Goal, found: Found) -> Table {
    let row = vec![
        name.into(),
        goal.to_string().into(),
        found.threshold.value().into(),
        found.blanks.into(),
        found.smoothing.to_string().into(),
        found.in_sample.into(),
        found.cross_validated.into(),
    ];
    Table::new(["Set", "Figure", "Threshold", "Blanks", "Smoothing", "In sample", "Cross validated"]).with_rows([row])
}
