//! Chooses on dev how much of each label's score is the sentence path's.

use rayon::prelude::*;

use super::Survey;
use crate::Result;
use crate::calibration::Histogram;
use crate::example::{Example, inputs};
use crate::input::batches;
use crate::tagger::{GROUP_TOKENS, Tagger};
use hare_core::scores::score::Score;

const SHARES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];
/// Indices into those: for labels that fill sentences, and for the others.
const USUAL_FOR_SENTENCES: usize = 3;
const USUAL_FOR_WORDS: usize = 1;
/// Dev is small, so another share must win by this much F-beta.
const F_MARGIN: f64 = 0.015;

/// For each label and share, how the blend scores dev.
fn histograms(tagger: &Tagger, dev: &[Example]) -> Result<Vec<[Histogram; SHARES.len()]>> {
    let mut by_label: Vec<[Histogram; SHARES.len()]> = vec![Default::default(); tagger.set.labels.len()];
    let (Some(path), Some(calibration)) = (&tagger.sentence_path, tagger.calibration) else { return Ok(by_label) };
    for group in batches(dev, GROUP_TOKENS, |example| example.input.len()) {
        for (example, probabilities) in group.iter().zip(tagger.probabilities(&tagger.members, &inputs(group))?) {
            let by_sentence = path.log_odds(&example.input);
            by_label.par_iter_mut().zip(&example.gold).enumerate().for_each(|(label, (histograms, gold))| {
                let beliefs =
                    tagger.outputs().beliefs(&probabilities, label).zip(example.input.sentence_of_each_token());
                for (token, (belief, sentence)) in beliefs.enumerate() {
                    let Some(relevant) = gold.as_ref().and_then(|gold| gold.get(token)) else { continue };
                    let network = calibration.log_odds(belief.relevant.into());
                    let own = f64::from(by_sentence.row(sentence)[label]);
                    for (histogram, share) in histograms.iter_mut().zip(SHARES) {
                        histogram.add_counts(network + share * (own - network), relevant.into(), (!relevant).into());
                    }
                }
            });
        }
    }
    Ok(by_label)
}

/// One share for the labels that fill sentences, and one for the others. Returns the thresholds of those that the
/// path then leads.
pub(crate) fn blend(tagger: &mut Tagger, survey: &Survey, dev: &[Example]) -> Result<Vec<Option<Score>>> {
    let histograms = histograms(tagger, dev)?;
    let beta = tagger.recipe.beta;
    let best_share = |fills: bool| {
        let usual = if fills { USUAL_FOR_SENTENCES } else { USUAL_FOR_WORDS };
        let group = || histograms.iter().zip(&survey.fills_sentences).filter(move |&(_, &own)| own == fills);
        let figure = |share: usize| {
            let sum: f64 = group().map(|(histograms, _)| histograms[share].best_f(beta)).sum();
            sum / group().count().max(1) as f64 + if share == usual { F_MARGIN } else { 0.0 }
        };
        SHARES[(0..SHARES.len()).max_by(|&a, &b| figure(a).total_cmp(&figure(b))).unwrap_or(usual)] as f32
    };
    let Some(path) = &mut tagger.sentence_path else { return Ok(Vec::new()) };
    let shares = [best_share(false), best_share(true)];
    path.shares = survey.fills_sentences.iter().map(|&fills| shares[usize::from(fills)]).collect();
    Ok(survey.thresholds.iter().enumerate().map(|(label, &threshold)| path.leads(label).then_some(threshold)).collect())
}
