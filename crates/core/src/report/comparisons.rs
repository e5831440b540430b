//! The tables that compare sets, for `hare compare` and the page alike.

use super::table::{Cell, Table};
use crate::analysis::bootstrap::Difference;
use crate::analysis::buckets::{self, Bucket, Length, length_name};
use crate::analysis::curves::Distribution;
use crate::analysis::evaluated::EvaluatedSet;
use crate::analysis::mistakes::Mistake;
use crate::analysis::pair::{Contrast, Disputed, Pair};
use crate::analysis::prepared::ScoresHandle;
use crate::analysis::retrieval::Retrieval;
use crate::analysis::snippet::Excerpt;
use crate::analysis::spans::{LENGTH_BUCKETS, SpanCounts, SpanMatches};
use crate::analysis::tuning::{Found, Goal};
use crate::corpus::offsets::TextIndex;

pub const USUAL_K: usize = 10;
/// Characters on each side of a mistake.
pub const MISTAKE_CONTEXT: u32 = 30;

/// One set in a comparison.
pub struct Compared<'a, S> {
    pub set: &'a EvaluatedSet<S>,
    pub spans: &'a SpanCounts,
}

const SPAN_COLUMNS: [&str; 6] =
    ["Exact precision", "Exact recall", "Exact F1", "Overlap precision", "Overlap recall", "Overlap F1"];

fn span_cells(matches: &SpanMatches) -> [Cell; 6] {
    let exact = matches.exact();
    let overlap = matches.overlap();
    [exact.precision, exact.recall, exact.f1, overlap.precision, overlap.recall, overlap.f1].map(Cell::from)
}

/// Says so if the sets' figures are not over the same number of documents.
pub fn unevenness<'a, S: ScoresHandle + 'a>(sets: impl IntoIterator<Item = &'a EvaluatedSet<S>>) -> Option<String> {
    let judged = |set: &EvaluatedSet<S>| set.evaluation.outcomes.iter().filter(|one| one.judged.is_some()).count();
    let mut counts = sets.into_iter().map(|set| (set.name(), judged(set)));
    let (first, count) = counts.next()?;
    let (other, other_count) = counts.find(|&(_, other)| other != count)?;
    Some(format!(
        "{first:?} is judged on {count} documents and {other:?} on {other_count}, so their rows do not compare."
    ))
}

pub fn settings<S: ScoresHandle>(sets: &[Compared<S>]) -> Table {
    let mut table = Table::new(["Set", "Documents", "Threshold", "Blanks", "Smoothing", "Scorer"]);
    for Compared { set, .. } in sets {
        let settings = set.settings();
        table.rows.push(vec![
            set.name().into(),
            set.ranking.len().into(),
            settings.common_threshold().map(f64::from).into(),
            settings.blanks.into(),
            settings.preparation.smoothing.to_string().into(),
            settings.model_scorer.to_string().into(),
        ]);
    }
    table
}

/// Token figures, then span figures.
pub fn tagging<S: ScoresHandle>(sets: &[Compared<S>]) -> Table {
    let mut table = Table::new(["Set", "Precision", "Recall", "F1", "F2"].into_iter().chain(SPAN_COLUMNS));
    for Compared { set, spans } in sets {
        let tokens = set.evaluation.confusion().figures();
        let mut row = vec![set.name().into()];
        row.extend([tokens.precision, tokens.recall, tokens.f1, tokens.f2].map(Cell::from));
        row.extend(span_cells(&spans.total()));
        table.rows.push(row);
    }
    table
}

pub fn ranking<S: ScoresHandle>(sets: &[Compared<S>], k: usize) -> Table {
    let mut table = Table::new(["Set", "Spearman", "nDCG", "Average precision", &format!("Recall at {k}")]);
    for Compared { set, .. } in sets {
        let retrieval = Retrieval::of(&set.evaluation);
        table.rows.push(vec![
            set.name().into(),
            set.evaluation.spearman().into(),
            retrieval.ndcg().into(),
            retrieval.average_precision().into(),
            retrieval.recall_at(k).into(),
        ]);
    }
    table
}

fn verdict(contrast: &Contrast, difference: Difference) -> String {
    match difference.low.zip(difference.high) {
        _ if !contrast.is_fair() => "not comparable".to_owned(),
        None => "no interval".to_owned(),
        Some((low, _)) if low > 0.0 => format!("{} is better", contrast.second),
        Some((_, high)) if high < 0.0 => format!("{} is better", contrast.first),
        Some(_) => "no clear difference".to_owned(),
    }
}

pub fn differences(contrast: &Contrast) -> Table {
    let row = |name: &str, difference: Difference| {
        let Difference { delta, low, high } = difference;
        vec![name.into(), delta.into(), low.into(), high.into(), verdict(contrast, difference).into()]
    };
    let delta_name = format!("{} less {}", contrast.second, contrast.first);
    let rows = [row("F2", contrast.differences.f2), row("Spearman", contrast.differences.spearman)];
    Table::new(["Figure", &delta_name, "Low", "High", "At 95%"]).with_rows(rows)
}

/// Why [`differences`] has no verdict, if it has none.
pub fn why_undecided(contrast: &Contrast) -> Option<String> {
    if !contrast.has_same_gold {
        return Some("The two sets are judged against different gold labels, so neither is called better.".to_owned());
    }
    if let Some(harder) = &contrast.harder_side {
        return Some(format!(
            "{harder:?} must also tell labels apart and the other set need not, so neither is called better. \
            Make it again with one label, or the other with the same labels."
        ));
    }
    let unit = contrast.resampling.group_by.as_deref().unwrap_or("document");
    (contrast.groups < 2).then(|| format!("There is only one {unit} to resample, so there is no interval."))
}

/// `columns` names the counts of the first set and of the second.
pub fn disagreement<S: ScoresHandle>(pair: &Pair<S>, documents: &[Disputed], columns: [&str; 2]) -> Table {
    let row = |disputed: &Disputed| {
        let id = pair.first.prepared.document(disputed.row.first).id.as_str();
        vec![id.into(), disputed.first_only.into(), disputed.second_only.into()]
    };
    Table::new(["Id"].into_iter().chain(columns)).with_rows(documents.iter().map(row))
}

pub fn reliability(name: &str, distribution: &Distribution) -> Table {
    let mut table = Table::new(["Set", "Mean score", "Gold share", "Tokens"]);
    for bin in distribution.reliability() {
        table.rows.push(vec![name.into(), bin.mean_score.into(), bin.gold_share.into(), bin.tokens.into()]);
    }
    table
}

/// `by` is a [`Length`] or a metadata column.
pub fn buckets<S: ScoresHandle>(compared: &[Compared<S>], by: &str) -> Table {
    let sets: Vec<&EvaluatedSet<S>> = compared.iter().map(|one| one.set).collect();
    match by.parse() {
        Ok(Length::SpanLength) => span_buckets(compared),
        Ok(Length::DocumentLength) => document_buckets(&sets, &buckets::by_document_length(&sets)),
        Err(_) => document_buckets(&sets, &buckets::by_column(&sets, by)),
    }
}

fn span_buckets<S: ScoresHandle>(sets: &[Compared<S>]) -> Table {
    let mut table = Table::new(["Bucket", "Set", "Segments", "Gold segments"].into_iter().chain(SPAN_COLUMNS));
    for bucket in 0..=LENGTH_BUCKETS.len() {
        if sets.iter().all(|one| one.spans.by_length[bucket] == SpanMatches::default()) {
            continue;
        }
        for Compared { set, spans } in sets {
            let matches = &spans.by_length[bucket];
            let name = length_name(&LENGTH_BUCKETS, bucket);
            let mut row = vec![name.into(), set.name().into(), matches.predicted.all.into(), matches.gold.all.into()];
            row.extend(span_cells(matches));
            table.rows.push(row);
        }
    }
    table
}

fn document_buckets<S: ScoresHandle>(sets: &[&EvaluatedSet<S>], buckets: &[Bucket]) -> Table {
    let mut table = Table::new(["Bucket", "Set", "Documents", "Gold tokens", "Precision", "Recall", "F2", "Spearman"]);
    for bucket in buckets {
        for (set, figures) in sets.iter().zip(&bucket.by_set) {
            let counts = figures.confusion;
            let mut row =
                vec![bucket.name.as_str().into(), set.name().into(), figures.documents.into(), counts.gold.into()];
            row.extend([counts.precision(), counts.recall(), counts.f(2.0), figures.spearman].map(Cell::from));
            table.rows.push(row);
        }
    }
    table
}

pub fn mistakes<'a, S: ScoresHandle>(set: &EvaluatedSet<S>, mistakes: impl IntoIterator<Item = &'a Mistake>) -> Table {
    let row = |mistake: &Mistake| {
        let text = TextIndex::new(set.prepared.text(mistake.row));
        let excerpt = Excerpt::new(&text, mistake.range, MISTAKE_CONTEXT);
        vec![
            set.name().into(),
            set.prepared.document(mistake.row).id.as_str().into(),
            set.prepared.info().span_label(mistake.label).into(),
            mistake.fault.to_string().into(),
            (mistake.range.start as usize).into(),
            (mistake.range.end as usize).into(),
            mistake.confidence.into(),
            mistake.word(&text).into(),
            format!("{}[{}]{}", excerpt.before, excerpt.text, excerpt.after).into(),
        ]
    };
    Table::new(["Set", "Id", "Label", "Kind", "Start", "End", "Confidence", "Word", "Context"])
        .with_rows(mistakes.into_iter().map(row))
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
