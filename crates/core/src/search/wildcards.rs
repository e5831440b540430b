//! Words in which `*` stands for any letters, and `?` for one letter or none.

use super::words::{is_unspaced, words};

pub fn has_wildcard(word: &str) -> bool {
    word.contains(['*', '?'])
}

/// Whether a folded word is one that a folded pattern stands for.
pub fn fits(pattern: &str, word: &str) -> bool {
    let (start, rest) = pattern.split_at(pattern.find(['*', '?']).unwrap_or(pattern.len()));
    let Some(word) = word.strip_prefix(start) else { return false };
    if rest == "*" {
        return true;
    }
    let letters: Vec<char> = word.chars().collect();
    // Whether the pattern so far can stand for so many letters.
    let mut reaches = vec![false; letters.len() + 1];
    reaches[0] = true;
    for sign in rest.chars() {
        if sign == '*' {
            let first = reaches.iter().position(|&reached| reached).unwrap_or(reaches.len());
            reaches[first..].fill(true);
            continue;
        }
        for (at, &letter) in letters.iter().enumerate().rev() {
            reaches[at + 1] = if sign == '?' { reaches[at + 1] || reaches[at] } else { reaches[at] && letter == sign };
        }
        reaches[0] &= sign == '?';
    }
    reaches[letters.len()]
}

/// The words of `text` in lower case, each with the stars that touch it. Beside a number, a star is no wildcard.
pub(super) fn starred_words(text: &str) -> Vec<String> {
    patterns(text, false)
}

/// The same for a Boolean query, where `?` and `#` within a word are wildcards, and so are `!` and `$` at its end.
pub(super) fn truncated_words(text: &str) -> Vec<String> {
    patterns(text, true)
}

fn patterns(text: &str, takes_every_sign: bool) -> Vec<String> {
    let has_letter = |word: &str| word.contains(|c: char| c.is_alphabetic() && !is_unspaced(c));
    let mut patterns: Vec<String> = Vec::new();
    let mut end = 0;
    for range in words(text) {
        let (gap, after) = (&text[end..range.start], &text[range.end..]);
        let word = text[range.clone()].to_lowercase();
        end = range.end;
        let is_inner_sign = |c: char| c == '*' || (takes_every_sign && matches!(c, '?' | '#'));
        let is_inner = !gap.is_empty() && gap.chars().all(is_inner_sign) && has_letter(&word);
        let mut pattern = match patterns.pop_if(|last| is_inner && has_letter(last)) {
            Some(start) => format!("{}{}{word}", start.trim_end_matches('*'), gap.replace('#', "?")),
            None if gap.ends_with('*') && has_letter(&word) => format!("*{word}"),
            None => word,
        };
        let is_truncated = after.starts_with('*') || (takes_every_sign && after.starts_with(['!', '$']));
        if is_truncated && has_letter(&pattern) {
            pattern.push('*');
        }
        patterns.push(pattern);
    }
    patterns
}
