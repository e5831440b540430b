//! Lexicalization: how far a word alone decides its score.

use std::collections::HashMap;

use serde::Serialize;

use super::metrics::ratio;
use super::ranks::spearman;
use super::track::Track;
use crate::corpus::offsets::{CharRange, TextIndex};
use crate::corpus::sorting::sort_by;
use crate::scores::score::Score;

pub const DEFAULT_MIN_FREQUENCY: usize = 5;

#[derive(Clone, Debug, Default)]
pub struct Lexicon(HashMap<Box<str>, Counts>);

#[derive(Clone, Copy, Debug, Default)]
struct Counts {
    occurrences: usize,
    units: u64,
    judged: usize,
    judged_units: u64,
    gold: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Word {
    pub word: String,
    pub mean_score: f64,
    pub frequency: usize,
    /// The share of its reviewed occurrences that are gold.
    pub gold_share: Option<f64>,
}

fn mean_score(units: u64, occurrences: usize) -> f64 {
    units as f64 / occurrences as f64 / f64::from(Score::UNITS)
}

impl Lexicon {
    /// With several labels, a token takes its highest score, and is gold if it is for any of them.
    pub fn add(&mut self, text: &str, tokens: &[CharRange], tracks: &[Track], blanks: usize) {
        let text = TextIndex::new(text);
        let scores: Vec<Vec<Score>> = tracks.iter().map(|track| track.collapsed_scores(blanks)).collect();
        for (token, &range) in tokens.iter().enumerate() {
            let word = text.slice(range);
            let counts = match self.0.get_mut(word) {
                Some(counts) => counts,
                None if word.is_empty() => continue,
                None => self.0.entry(word.into()).or_default(),
            };
            let units = u64::from(scores.iter().map(|scores| scores[token].units()).max().unwrap_or(0));
            counts.occurrences += 1;
            counts.units += units;
            if let Some(gold) = tracks.iter().filter_map(|track| track.gold.as_ref()?.get(token)).max() {
                counts.judged += 1;
                counts.judged_units += units;
                counts.gold += usize::from(gold);
            }
        }
    }

    /// From the highest mean score down.
    pub fn words(&self, min_frequency: usize) -> Vec<Word> {
        let frequent = self.0.iter().filter(|(_, counts)| counts.occurrences >= min_frequency);
        let mut words: Vec<Word> = frequent
            .map(|(word, counts)| Word {
                word: word.to_string(),
                mean_score: mean_score(counts.units, counts.occurrences),
                frequency: counts.occurrences,
                gold_share: ratio(counts.gold, counts.judged),
            })
            .collect();
        sort_by(&mut words, |a, b| b.mean_score.total_cmp(&a.mean_score).then_with(|| a.word.cmp(&b.word)));
        words
    }

    /// Between a word's mean score and its gold share, over reviewed occurrences.
    pub fn spearman(&self, min_frequency: usize) -> Option<f64> {
        let frequent = self.0.values().filter(|counts| counts.judged >= min_frequency);
        spearman(frequent.filter_map(|c| Some((mean_score(c.judged_units, c.judged), ratio(c.gold, c.judged)?))))
    }
}
