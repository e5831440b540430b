//! Chooses the settings that a set recommends, from its scores on dev.

use strum::VariantArray;

use super::curves::{Distribution, RANK_STEPS, RankSweep};
use super::evaluation::Evaluation;
use super::settings::Choices;
use super::track::{Track, tracks};
use crate::corpus::Document;
use crate::scores::Annotation;
use crate::scores::score::Score;
use crate::scores::set::{Mode, Scorer, SetInfo, Smoothing};

pub const BLANKS_TRIED: [usize; 5] = [0, 1, 2, 3, 5];
/// Dev is small, so a less plain setting must win by this much F-beta.
const F_MARGIN: f64 = 0.004;
/// A label gets a threshold of its own if dev has this many of its segments.
const LEAST_SEGMENTS: usize = 20;

/// The threshold at the top of the F-beta curve once that is averaged over its neighbours, and the
/// average there. A narrow peak on dev is luck.
fn steady_best<'a>(tracks: impl Iterator<Item = &'a Track>, blanks: usize, beta: f64) -> (Score, f64) {
    let mut distribution = Distribution::default();
    tracks.for_each(|track| distribution.add(track, blanks, false));
    let sweep = distribution.sweep();
    let at = |step: usize| sweep[usize::from(RankSweep::threshold(step).units())].f(beta).unwrap_or(0.0);
    let around = |step: usize| {
        let reach = (step / 2).min((RANK_STEPS - step) / 2).min(8);
        (RankSweep::threshold(step), (step - reach..=step + reach).map(at).sum::<f64>() / (2 * reach + 1) as f64)
    };
    (2..RANK_STEPS - 1).map(around).max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((Score::HALF, 0.0))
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
    Scorer::VARIANTS.iter().copied().chain([usual]).max_by(|&a, &b| figure(a).total_cmp(&figure(b))).unwrap_or(usual)
}

/// Fills in the recommendations of `set`, and returns the F-beta that they give.
pub fn recommend(set: &mut SetInfo, scored: &[(&Document, &Annotation)], beta: f64) -> f64 {
    let prepare = |set: &SetInfo, smoothing| -> Vec<Vec<Track>> {
        let preparation = Choices { smoothing: Some(smoothing), ..Choices::default() }.settings(set).preparation;
        scored.iter().map(|(document, annotation)| tracks(document, annotation, set, &preparation)).collect()
    };
    let mut best = f64::MIN;
    for &smoothing in Smoothing::VARIANTS {
        let documents = prepare(set, smoothing);
        for blanks in BLANKS_TRIED {
            let (threshold, figure) = steady_best(documents.iter().flatten(), blanks, beta);
            if figure > best + F_MARGIN {
                (set.recommended.threshold, set.recommended.blanks, set.recommended.smoothing, best) =
                    (threshold, blanks, smoothing, figure);
            }
        }
    }
    let documents = prepare(set, set.recommended.smoothing);
    for label in (0..set.labels.len()).filter(|_| set.mode != Mode::Binary) {
        let own = || documents.iter().map(|tracks| &tracks[label]);
        if own().map(|track| track.gold_segments().len()).sum::<usize>() >= LEAST_SEGMENTS {
            set.labels[label].threshold = Some(steady_best(own(), set.recommended.blanks, beta).0);
        }
    }
    let evaluation = Evaluation::of(&documents, Choices::default().settings(set));
    set.recommended.scorer = best_scorer(&evaluation);
    evaluation.confusion().f(beta).unwrap_or(0.0)
}

/// One description for the sets of several folds: mean transitions, and the middle of each setting.
pub fn consensus(folds: &[SetInfo]) -> SetInfo {
    fn median<T: Ord>(values: impl Iterator<Item = T>) -> Option<T> {
        let mut values: Vec<T> = values.collect();
        values.sort();
        let middle = values.len() / 2;
        values.into_iter().nth(middle)
    }
    let mut set = folds[0].clone();
    for (index, label) in set.labels.iter_mut().enumerate() {
        let matrices = || folds.iter().filter_map(|fold| fold.labels[index].transitions);
        label.transitions =
            [0, 1].map(|from| [0, 1].map(|to| matrices().map(|matrix| matrix.0[from][to]).sum())).try_into().ok();
        label.threshold = median(folds.iter().map(|fold| fold.labels[index].threshold)).flatten();
    }
    // A threshold belongs with its smoothing and blanks, so those are taken together.
    let kind = |fold: &SetInfo| (fold.recommended.smoothing, fold.recommended.blanks);
    let commonest =
        folds.iter().rev().max_by_key(|a| folds.iter().filter(|b| kind(a) == kind(b)).count()).unwrap_or(&folds[0]);
    let alike = folds.iter().filter(|fold| kind(fold) == kind(commonest));
    let votes = |scorer: &Scorer| folds.iter().filter(|fold| fold.recommended.scorer == *scorer).count();
    set.recommended = commonest.recommended;
    set.recommended.threshold = median(alike.map(|fold| fold.recommended.threshold)).unwrap_or(Score::HALF);
    set.recommended.scorer = Scorer::VARIANTS.iter().copied().max_by_key(votes).unwrap_or(Scorer::Segments);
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
