//! A list of terms as a model. It matches whole words in any letter case, and the longest term wins.

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use crate::analysis::predicted::annotation;
use crate::corpus::Document;
use crate::corpus::offsets::TextIndex;
use crate::corpus::tokens::{Breaks, extent, lines, tokenize};
use crate::ids::Digest;
use crate::scores::score::Score;
use crate::scores::set::{Label, Listing, Mode, RELEVANT, SetInfo};
use crate::scores::{Annotation, Predicted};

/// Anything longer is prose. The limit also bounds the work at each word of a text.
const MOST_TOKENS: usize = 60;
/// Each label takes a column of scores in every document.
const MOST_LABELS: usize = 250;
/// A search costs a pass over the pile for each of them.
pub const MOST_QUERIES: usize = 200;
const ROOT: u32 = 0;
/// A term may run over the end of a hard-wrapped line.
const BREAKS: Breaks = Breaks::Paragraph;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TermError {
    #[error("this is over {MOST_TOKENS} words long, so it is no term; a list has one term to a line")]
    TooLong,
    #[error("there are over {MOST_LABELS} labels; a label is a kind of term, such as Drug, and not a code for each")]
    TooManyLabels,
    #[error("the list has {0} terms, and a search starts from at most {MOST_QUERIES}; use it as a model instead")]
    TooManyQueries(usize),
    #[error("the list has no word to search for")]
    NoWords,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Added {
    Kept,
    /// The term is there already under another label, which it keeps.
    OtherLabel,
}

/// A tree of words, so that the work at each word of a text does not grow with the list.
#[derive(Clone, Debug, Default)]
pub struct TermList {
    /// As written, each with its label.
    terms: Vec<(String, usize)>,
    labels: Vec<String>,
    words: FxHashMap<String, u32>,
    /// From a node and a word to the next node.
    branches: FxHashMap<(u32, u32), u32>,
    /// The label of the term that ends at a node.
    ends: FxHashMap<u32, usize>,
}

/// What a word's spellings in any letter case share. Accents still count.
fn key(word: &str) -> String {
    if word.is_ascii() {
        return word.to_ascii_lowercase();
    }
    // Going through capitals makes ß and ss, or ς and σ, the same.
    let lower: String = word.to_uppercase().chars().flat_map(char::to_lowercase).nfkc().collect();
    lower.replace("i\u{307}", "i").replace('’', "'").replace('‐', "-")
}

impl TermList {
    pub fn add(&mut self, term: &str, label: Option<&str>) -> Result<Added, TermError> {
        let tokens = tokenize(term);
        if tokens.len() > MOST_TOKENS {
            return Err(TermError::TooLong);
        }
        let text = TextIndex::new(term);
        let mut node = ROOT;
        for token in tokens {
            let new_word = self.words.len() as u32;
            let word = *self.words.entry(key(text.slice(token))).or_insert(new_word);
            let new_node = self.branches.len() as u32 + 1;
            node = *self.branches.entry((node, word)).or_insert(new_node);
        }
        let label = label.unwrap_or(RELEVANT);
        match self.ends.get(&node) {
            Some(&known) if self.labels[known] != label => return Ok(Added::OtherLabel),
            None if node != ROOT => {
                let label = self.label_index(label)?;
                self.ends.insert(node, label);
                self.terms.push((term.to_owned(), label));
            }
            _ => {}
        }
        Ok(Added::Kept)
    }

    fn label_index(&mut self, label: &str) -> Result<usize, TermError> {
        if let Some(known) = self.labels.iter().position(|known| known == label) {
            return Ok(known);
        }
        if self.labels.len() == MOST_LABELS {
            return Err(TermError::TooManyLabels);
        }
        self.labels.push(label.to_owned());
        Ok(self.labels.len() - 1)
    }

    pub fn is_empty(&self) -> bool {
        self.terms.is_empty()
    }

    /// Each term with its label.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &str)> {
        self.terms.iter().map(|(term, label)| (term.as_str(), self.labels[*label].as_str()))
    }

    /// Each term as a quoted phrase, for a search or the learner.
    pub fn queries(&self) -> Result<Vec<String>, TermError> {
        if self.terms.len() > MOST_QUERIES {
            return Err(TermError::TooManyQueries(self.terms.len()));
        }
        let quoted = |term: &str| format!("\"{}\"", term.replace(['"', '“', '”'], " "));
        let terms = self.entries().map(|(term, _)| term).filter(|term| term.contains(char::is_alphanumeric));
        Some(terms.map(quoted).collect::<Vec<_>>()).filter(|queries| !queries.is_empty()).ok_or(TermError::NoWords)
    }

    /// How its scores describe themselves. Without labels, it answers to any gold.
    pub fn set(&self, name: &str) -> SetInfo {
        let listing = Listing::of(self.labels.iter().map(String::as_str));
        let labels = match listing {
            Listing::Typed => self.labels.iter().map(Label::named).collect(),
            Listing::Untyped => vec![Label { gold_labels: Some(Vec::new()), any_gold: true, ..Label::named(RELEVANT) }],
        };
        let digest = Digest::of(format!("{:?}", self.entries().collect::<Vec<_>>())).short();
        let facts = [("made from", format!("a list of {} terms", self.terms.len())), ("list", digest.to_string())];
        let provenance = facts.map(|(key, value)| (key.to_owned(), value)).into();
        let entities = Some(listing);
        SetInfo { mode: Mode::Multiclass, labels, breaks: BREAKS, provenance, entities, ..SetInfo::binary(name) }
    }

    /// `set` is this list's.
    pub fn annotation(&self, document: &Document, set: &SetInfo) -> Annotation {
        annotation(document, &self.matches(&document.text), set)
    }

    fn matches(&self, text: &str) -> Vec<Predicted> {
        let tokens = tokenize(text);
        let text = TextIndex::new(text);
        let words: Vec<Option<u32>> =
            tokens.iter().map(|&token| self.words.get(&key(text.slice(token))).copied()).collect();
        let mut found = Vec::new();
        for paragraph in lines(BREAKS.positions(&text, &tokens), tokens.len()) {
            let mut start = paragraph.start;
            while start < paragraph.end {
                let Some((length, label)) = self.longest_at(&words[start..paragraph.end]) else {
                    start += 1;
                    continue;
                };
                let range = extent(&tokens, &(start..start + length));
                found.push(Predicted { range, label: self.labels[label].clone(), score: Score::ONE });
                start += length;
            }
        }
        found
    }

    /// The length and the label of the longest term that `words` start with.
    fn longest_at(&self, words: &[Option<u32>]) -> Option<(usize, usize)> {
        let mut node = ROOT;
        let mut longest = None;
        for (word, length) in words.iter().zip(1..) {
            let Some(&next) = word.and_then(|word| self.branches.get(&(node, word))) else { break };
            node = next;
            longest = self.ends.get(&node).map(|&label| (length, label)).or(longest);
        }
        longest
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(terms: &[&str], text: &str, expected: &[&str]) {
        let mut list = TermList::default();
        for term in terms {
            list.add(term, None).unwrap();
        }
        let index = TextIndex::new(text);
        assert_eq!(list.matches(text).iter().map(|found| index.slice(found.range)).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn whole_words_match_in_any_case_and_the_longest_term_wins() {
        check(&["fall", "pain"], "Falls, a FALL, painful pain", &["FALL", "pain"]);
        check(&["heart", "heart failure", "failure to thrive"], "heart failure to thrive", &["heart failure"]);
        check(&["heart", "heart failure syndrome"], "heart failure", &["heart"]);
        check(&["heart failure"], "heart\r\n failure; heart\n\nfailure", &["heart\r\n failure"]);
        check(
            &["straße", "οδός", "café", "Crohn's"],
            "STRASSE ΟΔΌΣ cafe\u{301} cafe Crohn’s",
            &["STRASSE", "ΟΔΌΣ", "cafe\u{301}", "Crohn’s"],
        );
        check(&["肺炎", "C++"], "患者有肺炎。C++ or C", &["肺炎", "C++"]);
    }

    #[test]
    fn a_term_keeps_its_first_label() {
        let mut list = TermList::default();
        assert_eq!(list.add("cold", Some("Illness")), Ok(Added::Kept));
        assert_eq!(list.add("Cold", Some("Illness")), Ok(Added::Kept));
        assert_eq!(list.add("COLD", Some("Weather")), Ok(Added::OtherLabel));
        assert_eq!(list.queries().unwrap(), ["\"cold\""]);
        assert_eq!(list.add(&"word ".repeat(61), None), Err(TermError::TooLong));
    }
}
