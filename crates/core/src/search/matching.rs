//! The search of texts that have no index: a Boolean query, or else a phrase as it was typed, in any letter case.

use super::expression::{Expression, Word};
use super::malformed::Malformed;
use super::query::Query;
use super::wildcards::{fits, has_wildcard};
use super::words::{self, words};
use super::{grammar, symbols};
use crate::corpus::Document;
use crate::corpus::offsets::{ByteRange, CharRange, chars_from_bytes};

/// With no index to give a word's forms, these endings do.
const ENDINGS: [&str; 5] = ["s", "es", "d", "ed", "ing"];

/// What to look for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TextSearch {
    Literal(Literal),
    /// Its words are folded.
    Boolean(Expression),
}

impl TextSearch {
    /// `None` if nothing but space was typed.
    pub fn new(typed: &str) -> Result<Option<Self>, Malformed> {
        let starred = || Query::parse(typed).has_wildcard().then(|| symbols::cut(typed));
        let Some(symbols) = symbols::of_boolean(typed).or_else(starred) else {
            return Ok(Literal::new(typed).map(Self::Literal));
        };
        let folded = |word: &Word| Word { spelling: key_of(&word.spelling), is_quoted: word.is_quoted };
        Ok(Some(Self::Boolean(grammar::parse(typed, symbols)?.map(&folded))))
    }

    /// Whether the texts match, taken together.
    pub fn is_in(&self, texts: &[&str]) -> bool {
        match self {
            Self::Literal(literal) => texts.iter().any(|text| fold(text).contains(&literal.folded)),
            Self::Boolean(expression) => {
                // An empty word keeps a phrase from running from one text into the next.
                let parted = texts.iter().flat_map(|text| keys(text, &words(text)).into_iter().chain([String::new()]));
                expression.holds(&parted.collect::<Vec<_>>(), &|word, key| stands_for(word, key))
            }
        }
    }

    /// Looks in the id, the metadata's values and `text`, which a page may hold apart from its document.
    pub fn is_in_document(&self, document: &Document, text: &str) -> bool {
        let values: Vec<_> = document.column_names().filter_map(|name| document.column(name)).collect();
        let texts = [document.id.as_str()].into_iter().chain(values.iter().map(|value| &**value)).chain([text]);
        self.is_in(&texts.collect::<Vec<_>>())
    }

    /// Each place where it stands in `text`, in order.
    pub fn ranges_in(&self, text: &str) -> Vec<CharRange> {
        let expression = match self {
            Self::Literal(literal) => return literal.ranges_in(text),
            Self::Boolean(expression) => expression,
        };
        let spans = words(text);
        let mut ranges: Vec<ByteRange> = Vec::new();
        for place in expression.places(&keys(text, &spans), &|word, key| stands_for(word, key)) {
            let range = spans[place.start].start..spans[place.end - 1].end;
            match ranges.last_mut() {
                Some(last) if range.start < last.end => last.end = last.end.max(range.end),
                _ => ranges.push(range),
            }
        }
        chars_from_bytes(text, &ranges)
    }
}

fn key_of(word: &str) -> String {
    let mut key = String::new();
    words::fold(word, &mut key);
    key
}

fn keys(text: &str, spans: &[ByteRange]) -> Vec<String> {
    spans.iter().map(|span| key_of(&text[span.clone()])).collect()
}

fn stands_for(word: &Word, key: &str) -> bool {
    let is_inflected =
        |long: &str, root: &str| root.len() > 2 && long.strip_prefix(root).is_some_and(|end| ENDINGS.contains(&end));
    let spelling = word.spelling.as_str();
    if has_wildcard(spelling) {
        return fits(spelling, key);
    }
    spelling == key || (!word.is_quoted && (is_inflected(key, spelling) || is_inflected(spelling, key)))
}

/// A phrase as it was typed, which is also found inside words. It is never empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Literal {
    folded: String,
}

/// Lower case, with Greek's two small sigmas as one, so that a letter folds alike wherever it stands in a word.
/// Every line end and tab is a space.
fn fold(text: &str) -> String {
    let lowered = text.to_lowercase().replace("\r\n", "\n").replace(['\r', '\n', '\t'], " ");
    if lowered.contains('ς') { lowered.replace('ς', "σ") } else { lowered }
}

/// The bytes that each character takes once folded. Both sigmas take two, and the CR of a CRLF none.
fn folded_lengths(text: &str) -> impl Iterator<Item = usize> {
    text.char_indices().map(|(at, character)| {
        if text[at..].starts_with("\r\n") { 0 } else { character.to_lowercase().map(char::len_utf8).sum() }
    })
}

impl Literal {
    fn new(typed: &str) -> Option<Self> {
        let folded = fold(typed.trim());
        (!folded.is_empty()).then_some(Self { folded })
    }

    fn ranges_in(&self, text: &str) -> Vec<CharRange> {
        // Folding can change a character's length, so the two texts are walked side by side.
        let mut lengths = folded_lengths(text).peekable();
        let mut chars_passed = 0;
        let mut bytes_passed = 0;
        let mut ranges = Vec::new();
        for (first_byte, found) in fold(text).match_indices(&self.folded) {
            while let Some(length) = lengths.next_if(|length| bytes_passed + length <= first_byte) {
                bytes_passed += length;
                chars_passed += 1;
            }
            let start = chars_passed;
            while let Some(length) = lengths.next_if(|_| bytes_passed < first_byte + found.len()) {
                bytes_passed += length;
                chars_passed += 1;
            }
            ranges.push(CharRange::new(start, chars_passed));
        }
        ranges
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::corpus::offsets::TextIndex;

    fn check(typed: &str, text: &str, expected: &[&str]) {
        let phrase = TextSearch::new(typed).unwrap().unwrap();
        let index = TextIndex::new(text);
        let found: Vec<&str> = phrase.ranges_in(text).into_iter().map(|range| index.slice(range)).collect();
        assert_eq!(found, expected);
        assert_eq!(phrase.is_in_document(&Document::new("1", ""), text), !expected.is_empty());
    }

    #[test]
    fn a_phrase_is_found_in_any_letter_case_and_inside_words() {
        check(" Walks W", "She WALKS with a cane, and sidewalks wobble.", &["WALKS w", "walks w"]);
        check("an", "banana", &["an", "an"]);
        check("walks far", "walks, far", &[]);
    }

    #[test]
    fn ranges_count_the_characters_of_the_text_as_it_is_written() {
        // These three fold to more bytes, fewer bytes, and as many.
        check("cane", "İİ \u{212a}\u{212a} 🙂 Cane", &["Cane"]);
        check("i", "İz", &["İ"]);
        check("步行", "患者𠮷可以步行", &["步行"]);
    }

    #[test]
    fn a_sigma_matches_wherever_it_stands() {
        check("ΠΟΝΟΣ", "πονοσ πονος ΠΟΝΟΣΤΑ", &["πονοσ", "πονος", "ΠΟΝΟΣ"]);
    }

    #[test]
    fn ids_and_metadata_values_match_but_column_names_do_not() {
        let mut document = Document::new("Note-17", "");
        document.meta.insert("clinic".to_owned(), "Northfield".into());
        document.meta.insert("year".to_owned(), 2019.into());
        let matches = |typed: &str| TextSearch::new(typed).unwrap().unwrap().is_in_document(&document, "");
        assert!(matches("note-1") && matches("northf") && matches("2019"));
        assert!(!matches("clinic"));
    }

    #[test]
    fn space_alone_is_no_phrase() {
        assert_eq!(TextSearch::new(" \n"), Ok(None));
    }

    #[test]
    fn a_phrase_is_found_across_a_line_end() {
        check("lost balance", "a\r\nLost\r\nbalance, lost\nbalance", &["Lost\r\nbalance", "lost\nbalance"]);
    }
}
