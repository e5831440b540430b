//! Pairs of words that are worth a search.

use rustc_hash::{FxHashMap, FxHashSet};

use super::model::Model;
use super::ordering::best_first;
use super::vocabulary::{Term, WordId};
use hare_core::search::words::is_unspaced;

/// Two words are a phrase if the rarer has the other beside it in one of so many units.
const UNITS_TO_A_PHRASE: usize = 4;

impl Model {
    /// Phrases of the accepted units that would find something unread, weightiest first and in quotes.
    pub(super) fn suggested_phrases(&self, asked: &FxHashSet<WordId>, count: usize) -> Vec<String> {
        let pile = &self.pile;
        let pairs_where = |verdict: Option<bool>| {
            let units = (0..self.verdicts.len()).filter(move |&unit| self.verdicts[unit] == verdict);
            units.flat_map(|unit| pile.words_of(unit).windows(2).map(|pair| [pair[0], pair[1]]))
        };
        let telling = self.telling_of(true);
        let is_new = |pair: &[WordId; 2]| {
            pair.iter().any(|word| telling.contains(word)) && !pair.iter().all(|word| asked.contains(word))
        };
        let mut accepted: FxHashMap<[WordId; 2], Term> =
            pairs_where(Some(true)).filter(is_new).filter_map(|pair| Some((pair, self.phrase_term(pair)?))).collect();
        // A table spares most of the pile's pairs their hashing.
        let mut is_first = vec![false; pile.vocabulary.words().len()];
        accepted.keys().for_each(|pair| is_first[pair[0] as usize] = true);
        let unread = pairs_where(None).filter(|pair| is_first[pair[0] as usize]);
        let found: Vec<_> = unread.filter_map(|pair| accepted.remove_entry(&pair)).collect();

        let mut terms = FxHashSet::default();
        let sorted = best_first(0..found.len(), |at| self.weight(found[at].1), usize::MAX);
        let distinct = sorted.into_iter().map(|at| found[at]).filter(|&(_, term)| terms.insert(term));
        let spelling = |word: WordId| &pile.vocabulary.word(word).spelling;
        distinct
            .take(count)
            .map(|([first, second], _)| format!("\"{} {}\"", spelling(first), spelling(second)))
            .collect()
    }

    /// `None` unless the two are a phrase that counts for the topic.
    fn phrase_term(&self, pair: [WordId; 2]) -> Option<Term> {
        let pile = &self.pile;
        let term = pile.vocabulary.pair(pair[0], pair[1])?;
        let is_content = |word: WordId| {
            let word = pile.vocabulary.word(word);
            !word.is_function && word.is_readable() && !word.spelling.starts_with(is_unspaced)
        };
        let is_bound = UNITS_TO_A_PHRASE * pile.rows.holders(term) >= pile.holders(pair[0]).min(pile.holders(pair[1]));
        let counts = self.weight(term) > 0.0 && !pile.rows.is_confined(term);
        (pair.into_iter().all(is_content) && is_bound && counts).then_some(term)
    }
}
