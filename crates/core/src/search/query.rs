//! What a reader types to look for: words, "quoted phrases" and -exclusions, a Boolean query, or a pasted passage.

use super::expression::Expression;
use super::grammar;
use super::malformed::Malformed;
use super::symbols::{self, is_quote, opens_quotation};
use super::wildcards::{has_wildcard, starred_words};
use super::words::words;

/// Past this many words, text in sentences is a pasted passage.
const SENTENCE_WORDS: usize = 12;
/// Past this many words, any text is.
const PASSAGE_WORDS: usize = 60;

/// Words in a row, in lower case and perhaps with wildcards. Never empty.
pub type Phrase = Vec<String>;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Query {
    /// A match needs one of these, unless there are phrases. They are in lower case, and in the order typed.
    pub words: Vec<String>,
    /// A match holds all of these.
    pub phrases: Vec<Phrase>,
    /// A match holds none of these.
    pub exclusions: Vec<Phrase>,
    /// Where there is one, it alone decides what matches, and `words` are those that it looks for.
    pub expression: Option<Expression>,
}

impl Query {
    /// For what a reader has just typed.
    pub fn checked(text: &str) -> Result<Self, Malformed> {
        let Some(symbols) = symbols::of_boolean(text) else { return Ok(Self::plain(text)) };
        let expression = grammar::parse(text, symbols)?;
        let words = expression.words(true).into_iter().map(|word| word.spelling.clone()).collect();
        Ok(Self { words, expression: Some(expression), ..Self::default() })
    }

    /// Any text is a query. One that is malformed stands for its words.
    pub fn parse(text: &str) -> Self {
        Self::checked(text).unwrap_or_else(|_| Self::plain(text))
    }

    /// Whether the text has an operator or a wildcard, which were once a word and punctuation.
    pub fn has_syntax(text: &str) -> bool {
        symbols::of_boolean(text).is_some() || Self::plain(text).has_wildcard()
    }

    /// The text that means today what this one meant before there were operators and wildcards.
    pub fn without_syntax(text: &str) -> String {
        if !Self::has_syntax(text) {
            return text.to_owned();
        }
        let earlier = Self::plain(&text.replace('*', "·"));
        // A hyphen keeps a word such as adj5 from being an operator.
        let word =
            |word: &String| if Self::has_syntax(&format!("a {word} b")) { format!("{word}-") } else { word.clone() };
        let phrases = earlier.phrases.iter().map(|phrase| format!("\"{}\"", phrase.join(" ")));
        let exclusions = earlier.exclusions.iter().map(|phrase| format!("-\"{}\"", phrase.join(" ")));
        earlier.words.iter().map(word).chain(phrases).chain(exclusions).collect::<Vec<_>>().join(" ")
    }

    pub(super) fn has_wildcard(&self) -> bool {
        self.phrases.iter().chain(&self.exclusions).flatten().chain(&self.words).any(|word| has_wildcard(word))
    }

    /// In a pasted passage, quotes, dashes and stars are the author's and mean nothing.
    fn plain(text: &str) -> Self {
        let mut query = Self::default();
        let mut rest = text.trim();
        while !rest.is_empty() {
            rest = query.take_term(rest).trim_start();
        }
        let is_passage =
            query.words.len() > PASSAGE_WORDS || (query.words.len() > SENTENCE_WORDS && has_sentence_end(text));
        if is_passage { Self { words: lower_words(text), ..Self::default() } } else { query }
    }

    /// Whether there is nothing to look for. Exclusions alone are nothing.
    pub fn is_empty(&self) -> bool {
        self.words.is_empty() && self.phrases.is_empty()
    }

    /// Adds the word, phrase or exclusion that `text` starts with, and returns what follows it.
    fn take_term<'a>(&mut self, text: &'a str) -> &'a str {
        let excluded = after_minus(text);
        let text = excluded.unwrap_or(text);
        let quotation = split_quotation(text);
        let (term, rest) = quotation.unwrap_or_else(|| split_word(text));
        let term = starred_words(term);
        if term.is_empty() {
            return rest;
        }
        if excluded.is_some() {
            self.exclusions.push(term);
        } else if quotation.is_some() {
            self.phrases.push(term);
        } else {
            self.words.extend(term);
        }
        rest
    }
}

fn lower_words(text: &str) -> Vec<String> {
    words(text).into_iter().map(|word| text[word].to_lowercase()).collect()
}

fn has_sentence_end(text: &str) -> bool {
    let ends_sentence = |word: &str| word.trim_end_matches(is_quote).ends_with(['.', '?', '!', ';']);
    text.contains(['。', '？', '！']) || text.split_whitespace().any(ends_sentence)
}

/// A dash before a space is a bullet, and before a digit it is a number's sign.
fn after_minus(text: &str) -> Option<&str> {
    let rest = text.strip_prefix(['-', '−', '–'])?;
    rest.starts_with(|c: char| c.is_alphabetic() || is_quote(c)).then_some(rest)
}

/// What is quoted, and what follows. A quote that is still open runs to the end, as it does while being typed.
fn split_quotation(text: &str) -> Option<(&str, &str)> {
    let inside = text.strip_prefix(is_quote)?;
    Some(inside.split_once(is_quote).unwrap_or((inside, "")))
}

fn split_word(text: &str) -> (&str, &str) {
    let mut before = 'a';
    for (at, c) in text.char_indices() {
        if c.is_whitespace() || opens_quotation(before, c) {
            return text.split_at(at);
        }
        before = c;
    }
    (text, "")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `expected` is the words, the phrases and the exclusions, with bars between.
    #[track_caller]
    fn check(text: &str, expected: &str) {
        let query = Query::parse(text);
        let listed = |phrases: &[Phrase]| phrases.iter().map(|phrase| phrase.join(" ")).collect::<Vec<_>>().join(",");
        let found = [query.words.join(" "), listed(&query.phrases), listed(&query.exclusions)];
        assert_eq!(found.join("|"), expected);
    }

    #[test]
    fn reads_words_phrases_and_exclusions() {
        check(r#"Falls "Rolling WALKER" -denies -"no falls""#, "falls|rolling walker|denies,no falls");
        check("“gait speed” –“not tested” «à pied» „zu Fuß“", "|gait speed,à pied,zu fuß|not tested");
        check(r#""a b","c d" ("e")"#, "|a b,c d,e|");
        check("病人「跌倒」 -否认", "病 人|跌 倒|否 认");
    }

    #[test]
    fn other_dashes_and_quotes_are_punctuation() {
        check("non-compete - term -5 --x", "non compete term 5 x||");
        check("-non-compete term", "term||non compete");
        check(r#"6" step "still typing"#, "6 step|still typing|");
    }

    #[test]
    fn a_pasted_passage_is_only_words() {
        let passage = "The \"Term\" runs for one year -unless it is renewed by either party in writing.";
        check(passage, "the term runs for one year unless it is renewed by either party in writing||");
        check("a b c d e f g h i j k l m -n", "a b c d e f g h i j k l m||n");
    }

    #[test]
    fn a_query_with_nothing_to_find_is_empty() {
        for text in ["", " \n", "\"\"", "-", "?!", "-pain", "-\"no pain\""] {
            assert!(Query::parse(text).is_empty(), "{text:?}");
        }
        assert!(!Query::parse("\"x\"").is_empty());
    }
}
