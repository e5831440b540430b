//! What a model has learnt, in the pile's own words.

use rustc_hash::{FxHashMap, FxHashSet};

use super::matching::{Matcher, ranges_of_words};
use super::model::Model;
use super::ordering::best_first;
use super::vocabulary::{Term, WordId};
use hare_core::corpus::offsets::CharRange;
use hare_core::search::words::is_unspaced;

/// A word is weighty in a text if it is worth this share of the weightiest there,
const SHARE_OF_TEXT: f32 = 0.4;
/// and this share of the weightiest anywhere.
const SHARE_OF_PILE: f32 = 0.15;

/// A word tells of a verdict if the units with that verdict have it this many times as often as the pile does.
/// Words such as "he" and "on" get weight too, above all before the first "no", but they tell a reader nothing.
const LEAST_EXCESS: usize = 3;
const FINDS_TO_RIVAL_QUERIES: usize = 5;
const SUGGESTIONS_TO_A_PHRASE: usize = 3;

/// A word, or two characters of a script with no spaces.
struct WeightedWord {
    spelling: String,
    /// Forms of one word have the same, and only the best of them is listed.
    family: Term,
    first_word: WordId,
    holders: usize,
    weight: f32,
}

/// What may stand out in a text.
pub(super) struct Emphasis {
    words: FxHashSet<WordId>,
    heaviest: f32,
}

impl Model {
    /// The words that raise a unit most, weightiest first.
    pub fn words_for(&self, count: usize) -> Vec<String> {
        weightiest(self.candidates(true), 1.0, count)
    }

    /// The words that lower a unit most, weightiest first.
    pub fn words_against(&self, count: usize) -> Vec<String> {
        weightiest(self.candidates(false), -1.0, count)
    }

    /// Words and then phrases of the accepted units that no query has, and that would find something unread.
    pub fn suggestions(&self, count: usize) -> Vec<String> {
        let vocabulary = &self.pile.vocabulary;
        let mut asked = self.asked();
        for query in &self.queries {
            asked.extend(query.exclusions.iter().flatten().filter_map(|word| vocabulary.find(word)));
        }
        let mut is_accepted = vec![false; vocabulary.words().len()];
        let mut is_unread = is_accepted.clone();
        for (unit, verdict) in self.verdicts.iter().enumerate() {
            let flags = match verdict {
                Some(true) => &mut is_accepted,
                Some(false) => continue,
                None => &mut is_unread,
            };
            for &word in self.pile.words_of(unit) {
                flags[word as usize] = true;
            }
        }
        let mut candidates = self.candidates(true);
        candidates.retain(|candidate| {
            let word = candidate.first_word;
            candidate.holders > 1 && is_accepted[word as usize] && is_unread[word as usize] && !asked.contains(&word)
        });
        let phrases = self.suggested_phrases(&asked, count / SUGGESTIONS_TO_A_PHRASE);
        [weightiest(candidates, 1.0, count - phrases.len()), phrases].concat()
    }

    /// The words of any text that count most for it, with those of the queries, in order.
    pub fn highlights(&self, text: &str) -> Vec<CharRange> {
        let mut ids = self.pile.known_words(text);
        let mut chosen: Vec<usize> = Vec::new();
        for query in &self.queries {
            chosen.extend(Matcher::new(&self.pile, query).found_among(&ids));
        }
        chosen.retain(|&at| !ids[at].is_some_and(|word| self.pile.is_function(word)));
        // The queries' words weigh so much that no learnt word would stand out beside them.
        for &at in &chosen {
            ids[at] = None;
        }
        chosen.extend(self.weighty_among(&ids, &self.emphasis()));
        ranges_of_words(text, chosen)
    }

    /// The indices of the weighty ones among a text's words.
    pub(super) fn weighty_among(&self, ids: &[Option<WordId>], emphasis: &Emphasis) -> Vec<usize> {
        let telling = |id: &Option<WordId>| id.filter(|word| emphasis.words.contains(word));
        let mut occurrence_weights: Vec<f32> =
            ids.iter().map(|id| telling(id).map_or(0.0, |word| self.word_weight(word))).collect();
        for at in 1..ids.len() {
            let Some((first, second)) = telling(&ids[at - 1]).zip(telling(&ids[at])) else { continue };
            let pair_weight =
                self.pile.vocabulary.pair(first, second).map_or(0.0, |pair| self.occurrence_weights[pair as usize]);
            occurrence_weights[at - 1] += pair_weight / 2.0;
            occurrence_weights[at] += pair_weight / 2.0;
        }
        let least = (SHARE_OF_TEXT * occurrence_weights.iter().copied().fold(0.0, f32::max))
            .max(SHARE_OF_PILE * emphasis.heaviest);
        (0..ids.len()).filter(|&at| occurrence_weights[at] > least).collect()
    }

    fn asked(&self) -> FxHashSet<WordId> {
        let mut asked = FxHashSet::default();
        for query in &self.queries {
            asked.extend(Matcher::new(&self.pile, query).all_words());
        }
        asked
    }

    /// The words that tell of one verdict. The queries' tell of a yes.
    pub(super) fn telling_of(&self, relevant: bool) -> FxHashSet<WordId> {
        let units: Vec<usize> =
            (0..self.verdicts.len()).filter(|&unit| self.verdicts[unit] == Some(relevant)).collect();
        let mut holders: FxHashMap<WordId, u64> = FxHashMap::default();
        for &unit in &units {
            for word in self.pile.words_of(unit).iter().collect::<FxHashSet<_>>() {
                *holders.entry(*word).or_default() += 1;
            }
        }
        let is_in_excess = |&(word, count): &(WordId, u64)| {
            count * self.verdicts.len() as u64 >= (LEAST_EXCESS * units.len()) as u64 * self.pile.holders(word) as u64
        };
        let is_of_topic = |&word: &WordId| !self.pile.rows.is_confined(self.pile.vocabulary.word(word).term);
        let asked = if relevant { self.asked() } else { FxHashSet::default() };
        let words = holders.into_iter().filter(is_in_excess).map(|(word, _)| word).filter(is_of_topic).chain(asked);
        words.filter(|&word| !self.pile.is_common(word) && !self.pile.is_function(word)).collect()
    }

    pub(super) fn emphasis(&self) -> Emphasis {
        let words = self.telling_of(true);
        // At first no learnt word comes near the queries'. Later, one that is far below them is a find's incidental.
        let finds = self.verdicts.iter().filter(|&&verdict| verdict == Some(true)).count();
        let passed_over = if finds < FINDS_TO_RIVAL_QUERIES { self.asked() } else { FxHashSet::default() };
        let heaviest = words.difference(&passed_over).map(|&word| self.word_weight(word)).fold(0.0, f32::max);
        Emphasis { words, heaviest }
    }

    pub(super) fn word_weight(&self, word: WordId) -> f32 {
        let word = self.pile.vocabulary.word(word);
        self.occurrence_weights[word.term as usize] + self.occurrence_weights[word.stem as usize]
    }

    /// A term's weight in the model. Unlike that of one occurrence, it does not favour the rare.
    pub(super) fn weight(&self, term: Term) -> f32 {
        self.occurrence_weights[term as usize] / self.pile.rows.rarity(term)
    }

    fn candidates(&self, relevant: bool) -> Vec<WeightedWord> {
        let telling = self.telling_of(relevant);
        let mut candidates = Vec::new();
        for (id, word) in (0..).zip(self.pile.vocabulary.words()) {
            if self.weight(word.term) != 0.0 && word.is_readable() && telling.contains(&id) {
                candidates.push(WeightedWord {
                    spelling: word.spelling.to_string(),
                    family: word.stem,
                    first_word: id,
                    holders: self.pile.holders(id),
                    weight: self.weight(word.term),
                });
            }
        }
        candidates.extend(self.unspaced_pairs());
        candidates
    }

    /// One character of Chinese or Thai is seldom a word, so the judged units' pairs are listed.
    fn unspaced_pairs(&self) -> Vec<WeightedWord> {
        let vocabulary = &self.pile.vocabulary;
        let spelling = |word: WordId| &*vocabulary.word(word).spelling;
        let judged = (0..self.verdicts.len()).filter(|&unit| self.verdicts[unit].is_some());
        let mut seen = FxHashSet::default();
        let mut candidates = Vec::new();
        for pair in judged.flat_map(|unit| self.pile.words_of(unit).windows(2)) {
            if pair.iter().all(|&word| spelling(word).starts_with(is_unspaced))
                && let Some(term) = vocabulary.pair(pair[0], pair[1])
                && seen.insert(term)
            {
                candidates.push(WeightedWord {
                    spelling: [spelling(pair[0]), spelling(pair[1])].concat(),
                    family: term,
                    first_word: pair[0],
                    holders: self.pile.rows.holders(term),
                    weight: self.weight(term),
                });
            }
        }
        candidates
    }
}

/// Of the candidates whose weight has this `sign`.
fn weightiest(candidates: Vec<WeightedWord>, sign: f32, count: usize) -> Vec<String> {
    let weights: Vec<f32> = candidates.iter().map(|candidate| sign * candidate.weight).collect();
    let signed = (0..candidates.len()).filter(|&at| weights[at] > 0.0);
    let mut families = FxHashSet::default();
    let sorted = best_first(signed, |at| weights[at], usize::MAX).into_iter().map(|at| &candidates[at]);
    let distinct = sorted.filter(|candidate| families.insert(candidate.family));
    distinct.take(count).map(|candidate| candidate.spelling.clone()).collect()
}
