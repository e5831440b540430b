//! Keeps the units that hold a query's words in view. One mention weighs little in a long text, so beside what the
//! first verdicts teach it would sink.

use super::matching::Matcher;
use super::pile::Pile;
use super::training_set::Judgement;
use super::vocabulary::WordId;

/// What holding the words adds at first, in standard deviations.
const BONUS: f32 = 3.0;
/// The bonus follows the share of holders that were relevant, as if so many had been before the first verdict.
const ASSUMED_FINDS: f32 = 3.0;
/// By this many verdicts the learner knows better, and the bonus is halved.
const VERDICTS_TO_HALVE: f32 = 30.0;
/// A longer query is a pasted passage, which no other holds.
const MOST_WORDS: usize = 16;
const MOST_QUERIES: usize = 8;

/// By unit, how much of the query it holds, where the unit with most has 1. Rare words count for more.
fn coverage(pile: &Pile, matcher: &Matcher) -> Option<Vec<f32>> {
    let words: Vec<&[WordId]> = matcher.content_words().collect();
    if words.is_empty() || words.len() > MOST_WORDS {
        return None;
    }
    let mut bits = vec![0u16; pile.vocabulary.words().len()];
    for (place, forms) in words.iter().enumerate() {
        forms.iter().for_each(|&form| bits[form as usize] |= 1 << place);
    }
    let held_by = |unit: usize| pile.words_of(unit).iter().fold(0, |held, &word| held | bits[word as usize]);
    let held: Vec<u16> = (0..pile.units().len()).map(held_by).collect();
    let mut shares = vec![0.0; held.len()];
    for bit in (0..words.len()).map(|place| 1 << place) {
        let rarity = libm::logf(held.len() as f32 / held.iter().filter(|&own| own & bit != 0).count().max(1) as f32);
        shares.iter_mut().zip(&held).for_each(|(share, own)| *share += if own & bit == 0 { 0.0 } else { rarity });
    }
    let most = shares.iter().copied().fold(f32::EPSILON, f32::max);
    Some(shares.into_iter().map(|share| (share / most) * (share / most)).collect())
}

/// A list of terms is left as it is, since each would take a pass over the pile.
pub fn lift_holders(pile: &Pile, matchers: &[Matcher], judgements: &[&Judgement], scores: &mut [f32]) {
    if matchers.len() > MOST_QUERIES {
        return;
    }
    let mut bonuses = vec![0.0f32; scores.len()];
    for shares in matchers.iter().filter_map(|matcher| coverage(pile, matcher)) {
        let judged = judgements.iter().map(|judgement| (shares[judgement.unit], judgement.relevant));
        let read: f32 = judged.clone().map(|(share, _)| share).sum();
        let found: f32 = judged.filter(|(_, relevant)| *relevant).map(|(share, _)| share).sum();
        let precision = (found + ASSUMED_FINDS) / (read + ASSUMED_FINDS);
        bonuses.iter_mut().zip(shares).for_each(|(bonus, share)| *bonus = bonus.max(precision * share));
    }
    let weight = BONUS / (1.0 + judgements.len() as f32 / VERDICTS_TO_HALVE);
    scores.iter_mut().zip(bonuses).for_each(|(score, bonus)| *score += weight * bonus);
}
