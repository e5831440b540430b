//! Decides whether a hyphen at a line's end belongs to the word, by how the document spells it elsewhere.

use std::collections::HashSet;

use super::lines::Line;

pub const SOFT_HYPHEN: char = '\u{ad}';
pub const HYPHENS: [char; 3] = ['-', '\u{2010}', SOFT_HYPHEN];
/// These keep their hyphen before almost any word.
const PREFIXES: [&str; 2] = ["self", "well"];
/// A document this long that hyphenates is sure to break a word that it also spells out.
const TELLING_LINES: usize = 200;

pub struct Spellings {
    /// The words that the document spells out within a line, in lower case.
    words: HashSet<String>,
    /// False where lines break only at hyphens that were typed, as is usual from a word processor.
    hyphenates: bool,
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '-'
}

fn last_word(text: &str) -> &str {
    text.rsplit(|character| !is_in_word(character)).next().unwrap_or_default()
}

fn first_word(text: &str) -> &str {
    text.split(|character| !is_in_word(character)).next().unwrap_or_default()
}

impl Spellings {
    pub fn of(lines: &[&Line]) -> Self {
        let mut words = HashSet::new();
        let mut is_continued = false;
        for line in lines {
            let whole = line.text.split(|character| !is_in_word(character)).skip(usize::from(is_continued));
            words.extend(whole.filter(|word| word.len() > 2 && !word.ends_with('-')));
            is_continued = line.text.ends_with(HYPHENS);
        }
        let mut spellings = Self { words: words.into_iter().map(str::to_lowercase).collect(), hyphenates: true };
        let breaks = lines.windows(2).filter_map(|pair| {
            spellings.is_hyphenated(last_word(pair[0].text.strip_suffix(HYPHENS)?), first_word(&pair[1].text))
        });
        let (typed, added): (Vec<bool>, Vec<bool>) = breaks.partition(|&is_hyphenated| is_hyphenated);
        let is_telling = typed.len() >= 2 || lines.len() >= TELLING_LINES;
        spellings.hyphenates = !is_telling || added.len() * 4 > typed.len();
        spellings
    }

    fn has(&self, word: &str) -> bool {
        self.words.contains(&word.to_lowercase())
    }

    /// `None` if the document has the word nowhere else.
    fn is_hyphenated(&self, head: &str, tail: &str) -> Option<bool> {
        if head.is_empty() || tail.is_empty() {
            None
        } else if self.has(&format!("{head}-{tail}")) {
            Some(true)
        } else {
            self.has(&format!("{head}{tail}")).then_some(false)
        }
    }

    /// `before` is the line up to its hyphen, and `after` the next line.
    pub fn keep_hyphen(&self, before: &str, after: &str) -> bool {
        let head = last_word(before);
        let tail = first_word(after);
        if let Some(known) = self.is_hyphenated(head, tail) {
            return known;
        } else if !self.hyphenates {
            return true;
        }
        let is_lower_case = head.ends_with(char::is_lowercase) && tail.starts_with(char::is_lowercase);
        let could_be_syllables =
            is_lower_case && head.chars().count() > 1 && !head.contains('-') && !tail.contains('-');
        let are_both_words = head.len() >= 4 && tail.len() >= 4 && self.has(head) && self.has(tail);
        !could_be_syllables || are_both_words || PREFIXES.contains(&head.to_lowercase().as_str())
    }
}
