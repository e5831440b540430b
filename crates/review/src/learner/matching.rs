//! What a query finds in a pile.

use super::pile::Pile;
use super::rows::Vector;
use super::svm::Features;
use super::vocabulary::{Term, WordId};
use hare_core::corpus::offsets::{ByteRange, CharRange, chars_from_bytes};
use hare_core::search::expression::Expression;
use hare_core::search::query::{Phrase, Query};
use hare_core::search::wildcards::has_wildcard;
use hare_core::search::words::words;

/// Two words with wildcards may stand for more pairs than this, which then tell nothing.
const MOST_PAIRS: usize = 10_000;

/// A word of a query, as the pile's words that it stands for, in order.
type Forms = Vec<WordId>;

fn forms(pile: &Pile, word: &str, is_quoted: bool) -> Forms {
    let mut forms = match (has_wildcard(word), is_quoted) {
        (true, _) => pile.vocabulary.fitting(word),
        (false, true) => Vec::from_iter(pile.vocabulary.find(word)),
        (false, false) => pile.vocabulary.forms_of(word),
    };
    forms.sort_unstable();
    forms
}

fn is_among(forms: &Forms, word: &WordId) -> bool {
    forms.binary_search(word).is_ok()
}

/// A query in a pile's terms.
pub(super) struct Matcher<'a> {
    pile: &'a Pile,
    query: &'a Query,
    words: Vec<Forms>,
    phrases: Vec<Vec<Forms>>,
    exclusions: Vec<Vec<Forms>>,
    expression: Option<Expression<Forms>>,
}

/// Where `phrase` starts among `words`.
fn occurrences<'a>(phrase: &'a [Forms], words: &'a [WordId]) -> impl Iterator<Item = usize> + 'a {
    let is_phrase = |window: &[WordId]| phrase.iter().zip(window).all(|(forms, word)| is_among(forms, word));
    words.windows(phrase.len()).enumerate().filter_map(move |(at, window)| is_phrase(window).then_some(at))
}

impl<'a> Matcher<'a> {
    /// A bare word finds its other forms too. Phrases and exclusions are taken to the letter.
    pub fn new(pile: &'a Pile, query: &'a Query) -> Self {
        let exact = |phrase: &Phrase| phrase.iter().map(|word| forms(pile, word, true)).collect();
        Self {
            pile,
            query,
            words: query.words.iter().map(|word| forms(pile, word, false)).collect(),
            phrases: query.phrases.iter().map(exact).collect(),
            exclusions: query.exclusions.iter().map(exact).collect(),
            expression: query
                .expression
                .as_ref()
                .map(|own| own.map(&|word| forms(pile, &word.spelling, word.is_quoted))),
        }
    }

    fn holds(&self, unit: usize, phrase: &[Forms]) -> bool {
        occurrences(phrase, self.pile.words_of(unit)).next().is_some()
    }

    pub fn has_operators(&self) -> bool {
        !self.phrases.is_empty() || !self.exclusions.is_empty() || self.expression.is_some()
    }

    /// Whether the unit has every phrase, or meets the expression. False where the query has neither.
    pub fn has_phrases(&self, unit: usize) -> bool {
        if let Some(expression) = &self.expression {
            return expression.holds(self.pile.words_of(unit), &is_among);
        }
        !self.phrases.is_empty() && self.phrases.iter().all(|phrase| self.holds(unit, phrase))
    }

    pub fn excludes(&self, unit: usize) -> bool {
        self.exclusions.iter().any(|phrase| self.holds(unit, phrase))
    }

    /// Those with every phrase, or else with any word, and with no exclusion.
    fn matching_units(&self) -> impl Iterator<Item = usize> {
        let mut is_telling = vec![false; self.pile.vocabulary.words().len()];
        for word in self.telling_words() {
            is_telling[word as usize] = true;
        }
        let is_found = move |unit: usize| {
            if self.phrases.is_empty() && self.expression.is_none() {
                self.pile.words_of(unit).iter().any(|&word| is_telling[word as usize])
            } else {
                self.has_phrases(unit)
            }
        };
        (0..self.pile.units().len()).filter(move |&unit| is_found(unit) && !self.excludes(unit))
    }

    /// The forms of the bare words, sorted. The common words are left out, unless there is nothing else.
    pub fn telling_words(&self) -> Vec<WordId> {
        let is_telling = |forms: &&Forms| !forms.iter().any(|&word| self.pile.is_common(word));
        let mut telling: Vec<WordId> = self.words.iter().filter(is_telling).flatten().copied().collect();
        if telling.is_empty() && self.phrases.is_empty() {
            telling = self.words.concat();
        }
        telling.sort_unstable();
        telling.dedup();
        telling
    }

    /// The forms of each bare word that the pile has, and that is no function word.
    pub fn content_words(&self) -> impl Iterator<Item = &[WordId]> {
        let is_function =
            |spelling: &str| self.pile.vocabulary.find(spelling).is_some_and(|word| self.pile.is_function(word));
        let words = self.query.words.iter().zip(&self.words);
        words.filter(move |(spelling, forms)| !forms.is_empty() && !is_function(spelling)).map(|(_, forms)| &forms[..])
    }

    /// Every word that is looked for, in any form.
    pub fn all_words(&self) -> impl Iterator<Item = WordId> {
        self.words.iter().chain(self.phrases.iter().flatten()).flatten().copied()
    }

    /// The indices of the words of a text that the query finds.
    pub fn found_among(&self, ids: &[Option<WordId>]) -> Vec<usize> {
        let telling = self.telling_words();
        let ids: Vec<WordId> = ids.iter().map(|id| id.unwrap_or(WordId::MAX)).collect();
        if let Some(expression) = &self.expression {
            return expression.places(&ids, &is_among).into_iter().flatten().collect();
        }
        let mut found: Vec<usize> = (0..ids.len()).filter(|&at| telling.binary_search(&ids[at]).is_ok()).collect();
        for phrase in &self.phrases {
            found.extend(occurrences(phrase, &ids).flat_map(|start| start..start + phrase.len()));
        }
        found
    }

    /// The query as if it were a unit. Its length is 1, if each word's forms are counted as one.
    pub fn vector(&self) -> Vector {
        let mut terms = QueryTerms { pile: self.pile, vector: Vec::new(), square: 0.0 };
        terms.add_run(&self.query.words, &self.words);
        for (spellings, phrase) in self.query.phrases.iter().zip(&self.phrases) {
            terms.add_run(spellings, phrase);
        }
        let length = terms.square.max(1.0).sqrt();
        terms.vector.into_iter().map(|(term, value)| (term, value / length)).collect()
    }
}

struct QueryTerms<'a> {
    pile: &'a Pile,
    vector: Vector,
    square: f32,
}

impl QueryTerms<'_> {
    fn add_run(&mut self, spellings: &[String], run: &[Forms]) {
        let vocabulary = &self.pile.vocabulary;
        for (spelling, forms) in spellings.iter().zip(run) {
            self.add_alternatives(forms.iter().map(|&form| vocabulary.word(form).term).collect());
            // A stem alone, as `trans` of `transfer`, would find what has nothing to do with the word.
            if !forms.is_empty() {
                self.add_alternatives(Vec::from_iter(vocabulary.stem_of(spelling)));
            }
        }
        for pair in run.windows(2).filter(|pair| pair[0].len().saturating_mul(pair[1].len()) <= MOST_PAIRS) {
            let with_second =
                |&first: &WordId| pair[1].iter().filter_map(move |&second| vocabulary.pair(first, second));
            self.add_alternatives(pair[0].iter().flat_map(with_second).collect());
        }
    }

    /// Each of these terms is made worth as much as the commonest, so that an odd spelling does not win by its rarity.
    fn add_alternatives(&mut self, mut terms: Vec<Term>) {
        terms.sort_unstable();
        terms.dedup();
        let rows = &self.pile.rows;
        let Some(least) = terms.iter().map(|&term| rows.rarity(term)).min_by(f32::total_cmp) else { return };
        if terms.iter().all(|term| self.vector.iter().any(|(known, _)| known == term)) {
            return;
        }
        self.square += least * least;
        self.vector.extend(terms.into_iter().map(|term| (term, least * least / rows.rarity(term))));
    }
}

/// The places of some of a text's words, given by their indices in any order.
pub(super) fn ranges_of_words(text: &str, mut indices: Vec<usize>) -> Vec<CharRange> {
    indices.sort_unstable();
    indices.dedup();
    let spans = words(text);
    let mut chosen: Vec<ByteRange> = Vec::new();
    for run in indices.chunk_by(|&a, &b| b == a + 1 && matches!(&text[spans[a].end..spans[b].start], "" | " " | "-")) {
        chosen.push(spans[run[0]].start..spans[run[run.len() - 1]].end);
    }
    chars_from_bytes(text, &chosen)
}

impl Pile {
    pub fn has_match(&self, query: &Query) -> bool {
        Matcher::new(self, query).matching_units().next().is_some()
    }

    /// The units that match, best first.
    pub fn search(&self, query: &Query) -> Vec<usize> {
        let matcher = Matcher::new(self, query);
        let matches: Vec<usize> = matcher.matching_units().collect();
        let mut weights = vec![0.0; self.rows.term_count()];
        matcher.vector().add_to(&mut weights, 1.0);
        let scores = self.rows.products(&self.rows.occurrence_weights(weights));
        self.best_first(|unit| matches.binary_search(&unit).is_ok(), &scores, usize::MAX)
    }

    /// The query's words and phrases within any text, in order.
    pub fn matches_in(&self, query: &Query, text: &str) -> Vec<CharRange> {
        ranges_of_words(text, Matcher::new(self, query).found_among(&self.known_words(text)))
    }

    /// The words that a query looks for and no unit has, which may be misspelt.
    pub fn missing_words(&self, query: &Query) -> Vec<String> {
        let bare = query.words.iter().filter(|word| forms(self, word, false).is_empty());
        let quoted = query.phrases.iter().flatten().filter(|word| forms(self, word, true).is_empty());
        let mut missing: Vec<String> = Vec::new();
        for word in bare.chain(quoted) {
            if !missing.contains(word) {
                missing.push(word.clone());
            }
        }
        missing
    }
}
