//! A model as an annotation set, so that every view and export works on it.
//!
//! Each unit gets a chance that falls with its rank: 1 if it was accepted, 0 if rejected, and over a half if it scores
//! like the accepted. These keep the learner's order, and are not calibrated. A unit's tokens take its chance, so its
//! segments are whole units, and its first token begins one with that chance, so the `expected` scorer adds them up.

use super::explanation::Emphasis;
use super::matching::ranges_of_words;
use super::model::Model;
use super::ordering::ranks;
use hare_core::corpus::bits::Bits;
use hare_core::corpus::offsets::TextIndex;
use hare_core::corpus::tokens::{Breaks, overlapping, tokenize};
use hare_core::passages::Unit;
use hare_core::scores::packed::{Column, Tokens};
use hare_core::scores::score::Score;
use hare_core::scores::set::{Scorer, SetInfo};
use hare_core::scores::{Annotation, LabelScores};

/// An unread unit is likely if it is this far from the median score to a typical accepted one's, or at first the best.
const LIKELY_SHARE: f32 = 0.5;

pub fn set_info(name: impl Into<String>, unit: Unit, queries: &[String]) -> SetInfo {
    let mut set = SetInfo::binary(name);
    set.breaks = match unit {
        Unit::Passage => Breaks::Paragraph,
        Unit::Document => Breaks::None,
    };
    set.recommended.scorer = Scorer::Expected;
    set.provenance.insert("learner".to_owned(), format!("from queries and verdicts, by {unit}"));
    if !queries.is_empty() {
        set.provenance.insert("queries".to_owned(), queries.join("; "));
    }
    set
}

/// Gives a model's scores a document at a time.
pub struct Annotator {
    model: Model,
    chances: Vec<Score>,
    emphasis: Emphasis,
}

impl Annotator {
    pub fn new(model: Model) -> Self {
        let mut unread_scores = model.scores().to_vec();
        for (score, verdict) in unread_scores.iter_mut().zip(&model.verdicts) {
            if verdict.is_some() {
                *score = f32::NEG_INFINITY;
            }
        }
        let usual = lower_median(model.scores());
        let least_likely = usual + LIKELY_SHARE * (typical_find_score(&model) - usual).max(0.0);
        let likely = unread_scores.iter().filter(|&&score| score > least_likely).count();
        // The head start keeps the tail's chances apart. Those of passages are added up, so they must fall faster.
        let head_start = unread_scores.len() as f64 / 100.0;
        let chance = |(rank, verdict): (u32, &Option<bool>)| {
            let lateness = (head_start + f64::from(rank)) / (head_start + likely as f64 + 0.5);
            let odds_against = if model.pile.unit() == Unit::Passage { lateness * lateness } else { lateness };
            match verdict {
                Some(true) => Score::ONE,
                Some(false) => Score::ZERO,
                None => Score::at_most(1.0 / (1.0 + odds_against)),
            }
        };
        let chances = ranks(&unread_scores).into_iter().zip(&model.verdicts).map(chance).collect();
        Self { chances, emphasis: model.emphasis(), model }
    }

    pub fn model(&self) -> &Model {
        &self.model
    }
}

fn lower_median(scores: &[f32]) -> f32 {
    let Some(last) = scores.len().checked_sub(1) else { return 0.0 };
    *scores.to_vec().select_nth_unstable_by(last / 2, f32::total_cmp).1
}

fn typical_find_score(model: &Model) -> f32 {
    let units = 0..model.verdicts.len();
    let finds: Vec<f32> =
        units.filter(|&unit| model.verdicts[unit] == Some(true)).map(|unit| model.scores()[unit]).collect();
    if finds.is_empty() {
        return model.scores().iter().copied().fold(0.0, f32::max);
    }
    finds.iter().sum::<f32>() / finds.len() as f32
}

/// A weighty word stands out from its unit, and stays on the same side of the threshold.
fn raised(chance: Score) -> Score {
    let ceiling = if chance < Score::HALF { Score::HALF } else { Score::ONE };
    Score::from_units(chance.units().midpoint(ceiling.units()))
}

impl Annotator {
    /// Token scores for the pile's document with this index, whose text is `text`. They go with [`set_info`].
    pub fn annotation(&self, document: usize, text: &str) -> Annotation {
        let model = &self.model;
        let index = TextIndex::new(text);
        let tokens = tokenize(text);
        let mut scores = vec![Score::ZERO; tokens.len()];
        let mut begins = scores.clone();
        let mut breaks = Bits::zeros(tokens.len());
        for unit in model.pile.units_of(document) {
            let range = model.pile.units()[unit].range;
            let own = overlapping(&tokens, range);
            if own.is_empty() {
                continue;
            }
            let chance = self.chances[unit];
            scores[own.clone()].fill(chance);
            begins[own.start] = chance;
            if own.start > 0 {
                breaks.fill(own.start..own.start + 1);
            }
            if model.verdicts[unit].is_none() {
                let ids: Vec<_> = model.pile.words_of(unit).iter().copied().map(Some).collect();
                for mut word in ranges_of_words(index.slice(range), model.weighty_among(&ids, &self.emphasis)) {
                    word.start += range.start;
                    word.end += range.start;
                    scores[overlapping(&tokens, word)].fill(raised(chance));
                }
            }
        }
        let label = LabelScores { begins: Some(Column::new(&begins)), ..Column::new(&scores).into() };
        Annotation::new(Tokens::new(&tokens, &breaks), vec![label])
    }
}
