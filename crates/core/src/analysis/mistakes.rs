//! A set's errors, one by one.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;

use strum::{Display, EnumString, VariantArray};

use super::evaluated::EvaluatedSet;
use super::highlights::Highlights;
use super::prepared::ScoresHandle;
use super::spans::{JudgedTrack, is_run_of, judged_tracks};
use crate::corpus::offsets::{CharRange, TextIndex};
use crate::corpus::sorting::{sort_by, sort_by_key};
use crate::corpus::tokens::extent;
use crate::pacing::Pacing;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Fault {
    /// A gold segment that no segment overlaps.
    Missed,
    /// A segment that overlaps no gold.
    Spurious,
    /// A segment that overlaps gold, and starts or ends elsewhere.
    Boundary,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mistake {
    pub row: usize,
    /// Index into the set's labels.
    pub label: usize,
    pub fault: Fault,
    pub range: CharRange,
    /// The token that the model was most wrong about.
    pub worst: CharRange,
    /// How far the scores of the wrong tokens are from gold, on average.
    pub confidence: f64,
}

impl Mistake {
    /// What mistakes are grouped by.
    pub fn word(&self, text: &TextIndex) -> String {
        text.slice(self.worst).to_lowercase()
    }
}

/// The most confident first. No text is read.
pub async fn mistakes<S: ScoresHandle>(set: &EvaluatedSet<S>, pace: &mut impl Pacing) -> Option<Vec<Mistake>> {
    let mut all = Vec::new();
    for row in set.prepared.rows() {
        all.extend(in_document(row, set.highlights(row)));
        pace.yield_if_due().await?;
    }
    Some(most_confident_first(all))
}

pub(super) fn most_confident_first(mut all: Vec<Mistake>) -> Vec<Mistake> {
    sort_by(&mut all, |a, b| b.confidence.total_cmp(&a.confidence));
    all
}

/// The mistakes of each word together, and the words with the most first. Otherwise their order stays.
pub async fn by_word<S: ScoresHandle>(
    set: &EvaluatedSet<S>,
    mistakes: Vec<Mistake>,
    pace: &mut impl Pacing,
) -> Option<Vec<Vec<Mistake>>> {
    let mut texts: HashMap<usize, TextIndex> = HashMap::new();
    let mut places: HashMap<String, usize> = HashMap::new();
    let mut groups: Vec<Vec<Mistake>> = Vec::new();
    for mistake in mistakes {
        let text = texts.entry(mistake.row).or_insert_with(|| TextIndex::new(set.prepared.text(mistake.row)));
        let place = *places.entry(mistake.word(text)).or_insert(groups.len());
        if place == groups.len() {
            groups.push(Vec::new());
        }
        groups[place].push(mistake);
        pace.yield_if_due().await?;
    }
    sort_by_key(&mut groups, |group| Reverse(group.len()));
    Some(groups)
}

/// A wrong segment, in tokens.
struct WrongRun {
    fault: Fault,
    run: Range<usize>,
    /// With the gold segments that it touches.
    around: Range<usize>,
}

fn wrong_runs(judged: &JudgedTrack) -> Vec<WrongRun> {
    let breaks = &judged.track.breaks;
    let gold_runs: Vec<Range<usize>> = judged.gold.runs(breaks).collect();
    let mut wrong = Vec::new();
    for run in &gold_runs {
        if judged.predicted.count_in(run.clone()) == 0 {
            wrong.push(WrongRun { fault: Fault::Missed, run: run.clone(), around: run.clone() });
        }
    }
    for run in judged.predicted.runs(breaks).filter(|run| !is_run_of(&judged.gold, breaks, run)) {
        let later = &gold_runs[gold_runs.partition_point(|gold| gold.end <= run.start)..];
        let touched = &later[..later.partition_point(|gold| gold.start < run.end)];
        if let Some((first, last)) = touched.first().zip(touched.last()) {
            let around = first.start.min(run.start)..last.end.max(run.end);
            wrong.push(WrongRun { fault: Fault::Boundary, run, around });
        } else {
            wrong.push(WrongRun { fault: Fault::Spurious, around: run.clone(), run });
        }
    }
    wrong
}

/// By label.
pub(super) fn in_document(row: usize, highlights: Highlights) -> Vec<Mistake> {
    let tokens = highlights.annotation.tokens.ranges();
    let mut found = Vec::new();
    for judged in judged_tracks(highlights) {
        let label = highlights.settings.preparation.labels[judged.index];
        let error = |token: usize| (judged.track.score(token).value() - f64::from(judged.gold.get(token))).abs();
        for WrongRun { fault, run, around } in wrong_runs(&judged) {
            let wrong: Vec<usize> =
                around.filter(|&token| judged.predicted.get(token) != judged.gold.get(token)).collect();
            // Reversed, so that the first of equals is taken.
            let Some(&worst) = wrong.iter().rev().max_by(|&&a, &&b| error(a).total_cmp(&error(b))) else { continue };
            let confidence = wrong.iter().map(|&token| error(token)).sum::<f64>() / wrong.len() as f64;
            found.push(Mistake { row, label, fault, range: extent(&tokens, &run), worst: tokens[worst], confidence });
        }
    }
    found
}
