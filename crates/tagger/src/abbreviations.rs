//! Short forms that a text defines, as in "adenomatous polyposis coli (APC)".
//!
//! A network reads one passage, where "APC" may be a disease or a gene. The definition says which, for the whole text.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use crate::calibration::logistic;
use crate::input::Input;

const LETTERS: RangeInclusive<usize> = 2..=10;
/// A long form has about a word for each letter, and a few between them.
const SPARE_WORDS: usize = 5;
/// Neither of two scores is so sure that the other counts for nothing.
const DOUBT: f64 = 1e-3;

/// Each use of a short form, with the last token of its long form.
#[derive(Debug, Default, PartialEq)]
pub struct Abbreviations(Vec<(usize, usize)>);

impl Abbreviations {
    /// The first definition of a short form holds.
    pub fn of(input: &Input) -> Self {
        let mut long_form_ends = HashMap::new();
        for token in (2..input.len().saturating_sub(1)).filter(|&token| is_defined_at(input, token)) {
            long_form_ends.entry(input.word(token)).or_insert(token - 2);
        }
        let uses = input.words().enumerate();
        Self(uses.filter_map(|(token, word)| Some((token, *long_form_ends.get(word)?))).collect())
    }

    /// Moves each short form's score halfway to its long form's, in log-odds.
    pub fn follow<T>(&self, scores: &mut [(f64, T)]) {
        let log_odds = |score: f64| {
            let score = score.clamp(DOUBT, 1.0 - DOUBT);
            (score / (1.0 - score)).ln()
        };
        let halfway = |&(short, long): &(usize, usize)| log_odds(scores[short].0).midpoint(log_odds(scores[long].0));
        let moved: Vec<f64> = self.0.iter().map(halfway).collect();
        for (&(short, _), log_odds) in self.0.iter().zip(moved) {
            scores[short].0 = logistic(log_odds);
        }
    }
}

fn is_defined_at(input: &Input, token: usize) -> bool {
    if input.word(token - 1) != "(" || input.word(token + 1) != ")" {
        return false;
    }
    let short_form = input.word(token);
    let letters = short_form.chars().count();
    let initial = |word: &str| word.chars().take(1).flat_map(char::to_lowercase).next();
    let mut before = (0..token - 1).rev().take(letters + SPARE_WORDS);
    LETTERS.contains(&letters)
        && short_form.contains(char::is_uppercase)
        && before.any(|earlier| initial(input.word(earlier)) == initial(short_form))
}

#[cfg(test)]
mod tests {
    use super::*;
    use hare_core::corpus::Document;
    use hare_core::corpus::tokens::Breaks;

    fn found_in(text: &str) -> Abbreviations {
        Abbreviations::of(&Input::new(&Document::new("", text), Breaks::Line, None))
    }

    #[test]
    fn a_short_form_follows_its_first_definition_everywhere() {
        let found = found_in("MD: myotonic dystrophy (MD) or a medical doctor (MD)");
        assert_eq!(found.0, [(0, 3), (5, 3), (12, 3)]);
        let mut scores = [(0.5, ()); 14];
        scores[3].0 = 0.9;
        found.follow(&mut scores);
        assert!((scores[0].0 - 0.75).abs() < 1e-9);
        assert_eq!((scores[1].0, scores[3].0), (0.5, 0.9));
    }

    #[test]
    fn other_brackets_define_nothing() {
        for text in ["fever (mild)", "in 40 cases (42)", "seen by staff (MD)", "(MD)", "vitamin (V)", "mild (MD"] {
            assert_eq!(found_in(text), Abbreviations::default(), "{text}");
        }
    }
}
