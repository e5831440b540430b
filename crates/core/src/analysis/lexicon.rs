//! Lexicalization: how far a word alone decides its score.

use std::cmp::Reverse;
use std::collections::HashMap;

use serde::Serialize;
use strum::{Display, EnumString, VariantArray};

use super::metrics::ratio;
use super::ranks::spearman;
use super::track::Track;
use crate::corpus::offsets::{CharRange, TextIndex};
use crate::corpus::sorting::{sort_by, sort_by_key};
use crate::scores::score::Score;

pub const DEFAULT_MIN_FREQUENCY: usize = 5;

/// One token, as its word's figures count it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Occurrence {
    pub range: CharRange,
    /// The highest among the labels, once blanks have raised it.
    pub score: Score,
    /// Whether it is gold for any label. `None` if it was not reviewed.
    pub is_gold: Option<bool>,
}

/// Each of a document's tokens.
pub fn occurrences(tokens: &[CharRange], tracks: &[Track], blanks: usize) -> impl Iterator<Item = Occurrence> {
    let by_label: Vec<Vec<Score>> = tracks.iter().map(|track| track.collapsed_scores(blanks)).collect();
    tokens.iter().enumerate().map(move |(token, &range)| Occurrence {
        range,
        score: by_label.iter().map(|scores| scores[token]).max().unwrap_or(Score::ZERO),
        is_gold: tracks.iter().filter_map(|track| track.gold.as_ref()?.get(token)).max(),
    })
}

#[derive(Clone, Copy, Debug, Default)]
struct Counts {
    occurrences: usize,
    units: u64,
    judged: usize,
    judged_units: u64,
    gold: usize,
}

impl Counts {
    fn add(&mut self, occurrence: Occurrence) {
        let units = u64::from(occurrence.score.units());
        self.occurrences += 1;
        self.units += units;
        if let Some(is_gold) = occurrence.is_gold {
            self.judged += 1;
            self.judged_units += units;
            self.gold += usize::from(is_gold);
        }
    }

    fn gold_share(&self) -> Option<f64> {
        ratio(self.gold, self.judged)
    }

    fn judged_mean(&self) -> f64 {
        mean_score(self.judged_units, self.judged)
    }
}

fn mean_score(units: u64, occurrences: usize) -> f64 {
    units as f64 / occurrences as f64 / f64::from(Score::UNITS)
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Word {
    pub word: String,
    pub mean_score: f64,
    pub frequency: usize,
    /// The share of its reviewed occurrences that are gold.
    pub gold_share: Option<f64>,
    /// Over its reviewed occurrences, the mean score less the gold share. It is high where the word misleads the model.
    pub score_less_gold: Option<f64>,
}

#[derive(Clone, Debug, Default)]
pub struct Lexicon(HashMap<Box<str>, Counts>);

impl Lexicon {
    pub fn add(&mut self, text: &str, tokens: &[CharRange], tracks: &[Track], blanks: usize) {
        let text = TextIndex::new(text);
        for occurrence in occurrences(tokens, tracks, blanks) {
            let word = text.slice(occurrence.range);
            // Looked up first, so that only a new word is copied.
            match self.0.get_mut(word) {
                Some(counts) => counts.add(occurrence),
                None if word.is_empty() => {}
                None => self.0.entry(word.into()).or_default().add(occurrence),
            }
        }
    }

    /// From the highest mean score down.
    pub fn words(&self, min_frequency: usize) -> Vec<Word> {
        let mut words = Vec::new();
        for (word, counts) in self.0.iter().filter(|(_, counts)| counts.occurrences >= min_frequency) {
            words.push(Word {
                word: word.to_string(),
                mean_score: mean_score(counts.units, counts.occurrences),
                frequency: counts.occurrences,
                gold_share: counts.gold_share(),
                score_less_gold: counts.gold_share().map(|share| counts.judged_mean() - share),
            });
        }
        sort_by(&mut words, |a, b| b.mean_score.total_cmp(&a.mean_score).then_with(|| a.word.cmp(&b.word)));
        words
    }

    /// Between a word's mean score and its gold share, over reviewed occurrences.
    pub fn spearman(&self, min_frequency: usize) -> Option<f64> {
        let frequent = self.0.values().filter(|counts| counts.judged >= min_frequency);
        spearman(frequent.filter_map(|counts| Some((counts.judged_mean(), counts.gold_share()?))))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum WordOrder {
    Word,
    #[default]
    Score,
    Frequency,
    Gold,
    ScoreLessGold,
}

impl WordOrder {
    /// Words go from A to Z, and figures from the highest down. Words that lack the figure come last either way.
    pub fn sort(self, words: &mut Vec<Word>, reversed: bool) {
        let figure = |word: &Word| match self {
            Self::Gold => word.gold_share,
            Self::ScoreLessGold => word.score_less_gold,
            _ => Some(word.mean_score),
        };
        match self {
            Self::Word => sort_by(words, |a, b| a.word.cmp(&b.word)),
            Self::Frequency => sort_by_key(words, |word| Reverse(word.frequency)),
            _ => sort_by(words, |a, b| figure(b).unwrap_or(f64::MIN).total_cmp(&figure(a).unwrap_or(f64::MIN))),
        }
        if reversed {
            let with_figure = words.partition_point(|word| figure(word).is_some());
            words[..with_figure].reverse();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::fixtures::{evaluated, notes};
    use crate::analysis::settings::Choices;
    use crate::corpus::gold::{Gold, Span};

    #[test]
    fn with_blanks_a_words_mean_is_that_of_its_occurrences() {
        let text = "WALKS with CANE or so with";
        let scores = notes(&[("P1", text)]);
        let set = evaluated(&scores, &Choices::default());
        let tokens = set.prepared.annotation(0).tokens.ranges();
        let mut lexicon = Lexicon::default();
        lexicon.add(text, &tokens, &set.prepared.tracks[0], 1);
        let all: Vec<Occurrence> = occurrences(&tokens, &set.prepared.tracks[0], 1).collect();
        assert_eq!([all[1].score, all[5].score], [Score::ONE, Score::ZERO]);
        assert_eq!(lexicon.words(2)[0].mean_score, 0.5);
    }

    #[test]
    fn words_that_mislead_come_first_and_unreviewed_ones_last() {
        let mut scores = notes(&[("P1", "WALKS limps SLEEPS"), ("P1", "HOPS")]);
        let spans = vec![Span::new(CharRange::new(0, 11), "Gait")];
        scores.documents[0].document.gold = Some(Gold { spans, ..Gold::default() });
        let prepared = evaluated(&scores, &Choices::default()).prepared;
        let mut lexicon = Lexicon::default();
        for row in prepared.rows() {
            lexicon.add(prepared.text(row), &prepared.annotation(row).tokens.ranges(), &prepared.tracks[row], 0);
        }
        let sorted = |reversed| {
            let mut words = lexicon.words(1);
            WordOrder::ScoreLessGold.sort(&mut words, reversed);
            words.into_iter().map(|word| word.word).collect::<Vec<_>>()
        };
        assert_eq!(sorted(false), ["SLEEPS", "WALKS", "limps", "HOPS"]);
        assert_eq!(sorted(true), ["limps", "WALKS", "SLEEPS", "HOPS"]);
    }
}
