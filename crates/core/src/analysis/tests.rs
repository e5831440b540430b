use proptest::prelude::*;

use super::curves::Distribution;
use super::evaluation::{Evaluation, order_by_id};
use super::metrics::Confusion;
use super::outcome::DocumentFigures;
use super::rank_sweep::{RankSweep, threshold_at};
use super::settings::{Choices, Settings};
use super::track::Track;
use crate::corpus::bits::Bits;
use crate::corpus::gold::TokenGold;
use crate::corpus::strategies::seeded;
use crate::pacing::{Uninterrupted, at_once};
use crate::scores::score::Score;
use crate::scores::set::SetInfo;

fn bits(flags: impl Iterator<Item = bool>) -> Bits {
    let flags: Vec<bool> = flags.collect();
    Bits::from_ranges(flags.len(), (0..flags.len()).filter(|&i| flags[i]).map(|i| i..i + 1))
}

/// Each token is a score in tenths, whether a break precedes it, and its gold if reviewed.
fn track(tokens: &[(u8, bool, Option<bool>)]) -> Track {
    let scores: Vec<f64> = tokens.iter().map(|token| f64::from(token.0) / 10.0).collect();
    let gold = TokenGold {
        relevant: bits(tokens.iter().map(|token| token.2 == Some(true))),
        reviewed: Some(bits(tokens.iter().map(|token| token.2.is_some()))),
    };
    Track::new(&scores, &scores, bits(tokens.iter().map(|token| token.1)), Some(gold), None)
}

fn tokens() -> impl Strategy<Value = Vec<(u8, bool, Option<bool>)>> {
    prop::collection::vec((0..=10u8, prop::bool::weighted(0.08), prop::option::weighted(0.9, any::<bool>())), 0..200)
}

fn settings(threshold: Score, blanks: usize) -> Settings {
    Choices { threshold: Some(threshold), blanks: Some(blanks), ..Choices::default() }.settings(&SetInfo::binary("set"))
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn segments_match_a_token_by_token_reading(tokens in tokens(), tenths in 0..=10u8, blanks in 0..80usize) {
        let mut expected: Vec<std::ops::Range<usize>> = Vec::new();
        for at in (0..tokens.len()).filter(|&at| tokens[at].0 >= tenths) {
            match expected.last_mut() {
                Some(last) if at - last.end <= blanks && !tokens[last.end..=at].iter().any(|t| t.1) => last.end = at + 1,
                _ => expected.push(at..at + 1),
            }
        }
        let track = track(&tokens);
        let threshold = Score::from_units(u16::from(tenths) * 1000);
        prop_assert_eq!(&track.segments(threshold, blanks), &expected);
        let tally = DocumentFigures::of(&track, threshold, blanks, false).model;
        prop_assert_eq!((tally.segments, tally.relevant), (expected.len(), expected.iter().map(|run| run.len()).sum()));
    }

    #[test]
    fn one_pass_sweeps_agree_with_each_threshold(
        documents in prop::collection::vec(tokens(), 1..6), blanks in 0..6usize, collapse_gold: bool,
    ) {
        let documents: Vec<Vec<Track>> = documents.iter().map(|tokens| vec![track(tokens)]).collect();
        let at = |threshold| Settings { collapse_gold, ..settings(threshold, blanks) };
        let sweep = at_once(Distribution::of(&documents, blanks, collapse_gold, &mut Uninterrupted)).sweep();
        let ranks = at_once(RankSweep::of(&documents, &at(Score::HALF), &mut Uninterrupted));
        for (step, rho) in ranks.spearman().enumerate().step_by(5) {
            let threshold = threshold_at(step);
            let evaluation = Evaluation::of(&documents, at(threshold));
            prop_assert_eq!(sweep.at(threshold), evaluation.confusion());
            prop_assert_eq!(rho, evaluation.spearman());
            prop_assert_eq!(ranks.at(step).map(|one| one.confusion).sum::<Confusion>(), evaluation.confusion());
        }
    }

    #[test]
    fn unreviewed_scores_change_no_metric(tokens in tokens(), other in 0..=10u8) {
        let changed: Vec<_> = tokens.iter().map(|&(score, b, gold)| (if gold.is_some() { score } else { other }, b, gold)).collect();
        let judged = |tokens| DocumentFigures::of(&track(tokens), Score::HALF, 0, false).judged;
        prop_assert_eq!(judged(&tokens), judged(&changed));
    }
}

#[test]
fn segments_outrank_tokens_and_ties_list_by_id() {
    let document = |scores: &[u8]| vec![track(&scores.iter().map(|&s| (s, false, Some(false))).collect::<Vec<_>>())];
    let documents = [document(&[9, 0]), document(&[9, 9, 9]), document(&[9, 0, 9]), document(&[0, 9])];
    let evaluation = Evaluation::of(&documents, settings(Score::HALF, 0));
    let ranking = evaluation.ranking(&order_by_id(["z", "b", "c", "a"].into_iter()));
    assert_eq!(ranking.iter().map(|ranked| ranked.row).collect::<Vec<_>>(), [2, 1, 3, 0]);
    assert_eq!((evaluation.confusion().recall(), evaluation.spearman()), (None, None));
}
