//! Chooses the settings that a set recommends, from its scores on dev.

use strum::VariantArray;

use super::curves::{Distribution, Peak};
use super::evaluation::Evaluation;
use super::rank_sweep::{STEPS, threshold_at};
use super::settings::Choices;
use super::track::{Track, tracks};
use crate::corpus::Document;
use crate::scores::Annotation;
use crate::scores::score::Score;
use crate::scores::set::{Mode, Recommended, Scorer, SetInfo, Smoothing, Transitions};

pub const BLANKS_TRIED: [usize; 5] = [0, 1, 2, 3, 5];
/// Dev is small, so a less plain setting must win by this much F-beta.
const F_MARGIN: f64 = 0.004;
/// A label gets a threshold of its own if dev has this many of its segments.
const LEAST_SEGMENTS: usize = 20;
/// The F-beta curve is averaged over up to this many steps on each side.
const WIDEST_REACH: usize = 8;

/// The top of the F-beta curve once that is averaged over its neighbours. A narrow peak on dev is luck.
fn steady_best<'a>(tracks: impl Iterator<Item = &'a Track>, blanks: usize, beta: f64) -> Peak {
    let mut distribution = Distribution::default();
    for track in tracks {
        distribution.add(track, blanks, false);
    }
    let sweep = distribution.sweep();
    let figure_at = |step: usize| sweep.at(threshold_at(step)).f(beta).unwrap_or(0.0);
    let averaged = |step: usize| {
        let reach = (step / 2).min((STEPS - step) / 2).min(WIDEST_REACH);
        let sum: f64 = (step - reach..=step + reach).map(figure_at).sum();
        Peak { threshold: threshold_at(step), figure: sum / (2 * reach + 1) as f64 }
    };
    (2..STEPS - 1).map(averaged).max_by(|a, b| a.figure.total_cmp(&b.figure)).expect("there are steps to try")
}

/// Gold orders documents by segments and then by tokens, which `expected` and `sum` estimate. Where documents
/// often have as many segments as each other, tokens decide.
fn usual_scorer(gold_segments: &[usize]) -> Scorer {
    let mut counts: Vec<usize> = gold_segments.iter().copied().filter(|&count| count > 0).collect();
    counts.sort_unstable();
    let pairs = |documents: usize| documents * documents.saturating_sub(1) / 2;
    let tied: usize = counts.chunk_by(|a, b| a == b).map(|same| pairs(same.len())).sum();
    if 3 * tied > pairs(counts.len()) { Scorer::Sum } else { Scorer::Expected }
}

/// Another scorer must beat the usual one by the standard error of ρ.
fn best_scorer(evaluation: &Evaluation) -> Scorer {
    let segments: Vec<usize> =
        evaluation.outcomes.iter().filter_map(|outcome| Some(outcome.judged?.gold.segments)).collect();
    let usual = usual_scorer(&segments);
    let figure = |scorer: Scorer| match evaluation.spearman_by(scorer, Scorer::Segments) {
        Some(rho) if scorer == usual => rho + (1.0 - rho * rho) / (segments.len() as f64).sqrt(),
        Some(rho) => rho,
        None => f64::MIN,
    };
    // The last of equals wins.
    let candidates = Scorer::VARIANTS.iter().copied().chain([usual]);
    candidates.max_by(|&a, &b| figure(a).total_cmp(&figure(b))).unwrap_or(usual)
}

fn smoothed(set: &SetInfo, scored: &[(&Document, &Annotation)], smoothing: Smoothing) -> Vec<Vec<Track>> {
    let preparation = Choices { smoothing: Some(smoothing), ..Choices::default() }.settings(set).preparation;
    scored.iter().map(|(document, annotation)| tracks(document, annotation, set, &preparation)).collect()
}

/// Fills in the recommendations of `set`, and returns the F-beta that they give.
pub fn recommend(set: &mut SetInfo, scored: &[(&Document, &Annotation)], beta: f64) -> f64 {
    let mut best = f64::MIN;
    for &smoothing in Smoothing::VARIANTS {
        let documents = smoothed(set, scored, smoothing);
        for blanks in BLANKS_TRIED {
            let Peak { threshold, figure } = steady_best(documents.iter().flatten(), blanks, beta);
            if figure > best + F_MARGIN {
                best = figure;
                set.recommended = Recommended { threshold, blanks, smoothing, ..set.recommended };
            }
        }
    }
    let documents = smoothed(set, scored, set.recommended.smoothing);
    choose_label_thresholds(set, &documents, beta);
    choose_scorer(set, &documents, beta)
}

/// The same for scores that need no smoothing. `known` has the thresholds that more than dev went into, by label.
pub fn recommend_unsmoothed(
    set: &mut SetInfo,
    scored: &[(&Document, &Annotation)],
    beta: f64,
    known: &[Option<Score>],
) -> f64 {
    let documents = smoothed(set, scored, Smoothing::None);
    set.recommended.threshold = steady_best(documents.iter().flatten(), 0, beta).threshold;
    choose_label_thresholds(set, &documents, beta);
    match (set.mode, known) {
        (Mode::Binary, &[Some(threshold)]) => set.recommended.threshold = threshold,
        _ => set.labels.iter_mut().zip(known).for_each(|(label, known)| label.threshold = known.or(label.threshold)),
    }
    choose_scorer(set, &documents, beta)
}

fn choose_label_thresholds(set: &mut SetInfo, documents: &[Vec<Track>], beta: f64) {
    if set.mode == Mode::Binary {
        return;
    }
    for (index, label) in set.labels.iter_mut().enumerate() {
        let own = documents.iter().map(|tracks| &tracks[index]);
        let gold_segments: usize = own.clone().map(|track| track.gold_segments().len()).sum();
        if gold_segments >= LEAST_SEGMENTS {
            label.threshold = Some(steady_best(own, set.recommended.blanks, beta).threshold);
        }
    }
}

/// Returns the F-beta at the settings, which are then complete.
fn choose_scorer(set: &mut SetInfo, documents: &[Vec<Track>], beta: f64) -> f64 {
    let evaluation = Evaluation::of(documents, Choices::default().settings(set));
    set.recommended.scorer = best_scorer(&evaluation);
    evaluation.confusion().f(beta).unwrap_or(0.0)
}

fn median<T: Ord>(values: impl Iterator<Item = T>) -> Option<T> {
    let mut values: Vec<T> = values.collect();
    values.sort();
    let middle = values.len() / 2;
    values.into_iter().nth(middle)
}

fn mean_transitions(matrices: impl Iterator<Item = Transitions>) -> Option<Transitions> {
    let mut sums = [[0.0; 2]; 2];
    for Transitions(matrix) in matrices {
        for (sum, probability) in sums.as_flattened_mut().iter_mut().zip(matrix.as_flattened()) {
            *sum += probability;
        }
    }
    sums.try_into().ok()
}

/// One description for the sets of several folds: mean transitions, and the middle of each setting.
pub fn consensus(folds: &[SetInfo]) -> SetInfo {
    let mut set = folds[0].clone();
    for (index, label) in set.labels.iter_mut().enumerate() {
        label.transitions = mean_transitions(folds.iter().filter_map(|fold| fold.labels[index].transitions));
        label.threshold = median(folds.iter().map(|fold| fold.labels[index].threshold)).flatten();
    }
    // A threshold belongs with its smoothing and blanks, so those are taken together.
    let all: Vec<Recommended> = folds.iter().map(|fold| fold.recommended).collect();
    let like = |one: Recommended| {
        all.iter().filter(move |other| other.smoothing == one.smoothing && other.blanks == one.blanks)
    };
    let commonest = all.iter().copied().rev().max_by_key(|&one| like(one).count()).unwrap_or(all[0]);
    let votes = |scorer: &Scorer| all.iter().filter(|one| one.scorer == *scorer).count();
    set.recommended = Recommended {
        threshold: median(like(commonest).map(|one| one.threshold)).unwrap_or(Score::HALF),
        scorer: Scorer::VARIANTS.iter().copied().max_by_key(votes).unwrap_or(Scorer::Segments),
        ..commonest
    };
    set
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokens_decide_where_segment_counts_often_tie() {
        assert_eq!(usual_scorer(&[1, 1, 2, 1, 2, 1]), Scorer::Sum);
        assert_eq!(usual_scorer(&[3, 9, 4, 9, 12, 1]), Scorer::Expected);
        assert_eq!(usual_scorer(&[0, 0, 0, 0, 2, 5]), Scorer::Expected);
    }
}
