//! Cuts a query into terms, brackets and operators, and tells a Boolean query from prose that has the same words.

use super::expression::Distance;
use super::malformed::Problem;
use super::wildcards::{has_wildcard, starred_words, truncated_words};
use super::words::is_unspaced;

/// `NEAR` with no number, as in Web of Science.
const NEAR_WORDS: usize = 15;
/// These stand in for `/s` and `/p`, the same sentence and the same paragraph.
const SENTENCE_WORDS: usize = 25;
const PARAGRAPH_WORDS: usize = 75;
/// So many words with no operator between them are prose,
const PROSE_RUN: usize = 6;
/// and so many are if a sentence ends.
const SENTENCE_RUN: usize = 3;
const FIELD_TAGS: [&str; 6] = ["ti", "ab", "tw", "mp", "kw", "kf"];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    Bare,
    Quoted,
    Open,
    Close,
    And,
    Or,
    Not,
    Near(Distance),
    /// The dash of an exclusion.
    Minus,
    Faulty(Problem),
}

#[derive(Clone, Debug)]
pub(super) struct Symbol<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// In bytes.
    pub at: usize,
}

pub(super) fn is_quote(c: char) -> bool {
    matches!(c, '"' | '“' | '”' | '„' | '«' | '»' | '「' | '」' | '＂')
}

fn is_opening(c: char) -> bool {
    matches!(c, '(' | '[' | '{' | '（')
}

fn is_closing(c: char) -> bool {
    matches!(c, ')' | ']' | '}' | '）')
}

/// A quote after a letter or digit, as in `6"`, opens nothing, unless the script has no spaces to put before it.
pub(super) fn opens_quotation(before: char, c: char) -> bool {
    is_quote(c) && (is_unspaced(before) || !before.is_alphanumeric())
}

/// The symbols of a Boolean query. `None` for any other text.
pub(super) fn of_boolean(text: &str) -> Option<Vec<Symbol<'_>>> {
    let mut symbols = cut(text);
    let is_declared = symbols.iter().any(|symbol| is_operator(&symbol.kind) || symbol.kind == NO_DISTANCE);
    let has_capitals = symbols.iter().any(|symbol| matches!(symbol.kind, Kind::And | Kind::Or | Kind::Not));
    let is_truncated = symbols.iter().any(|symbol| starred_words(symbol.text).iter().any(|word| has_wildcard(word)))
        || symbols.iter().rev().skip(1).any(|symbol| symbol.kind == Kind::Bare && symbol.text.ends_with(['!', '$']));
    if symbols.len() < 2 || !(is_declared || is_truncated) || is_prose(text, &symbols, is_truncated) {
        return None;
    }
    for at in 0..symbols.len() {
        if let Some(kind) = quiet_operator(&symbols, at, has_capitals) {
            symbols[at].kind = kind;
        }
    }
    (is_declared || symbols.iter().any(|symbol| is_operator(&symbol.kind))).then_some(symbols)
}

const NO_DISTANCE: Kind = Kind::Faulty(Problem::NoDistance);

fn is_operator(kind: &Kind) -> bool {
    matches!(kind, Kind::And | Kind::Or | Kind::Not | Kind::Near(_))
}

pub(super) fn cut(text: &str) -> Vec<Symbol<'_>> {
    let mut symbols: Vec<Symbol> = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let at = text.len() - rest.len();
        let after = &rest[first.len_utf8()..];
        let last = symbols.last();
        let touches_term = last.is_some_and(|last| {
            last.at + last.text.len() == at && matches!(last.kind, Kind::Bare | Kind::Quoted | Kind::Close)
        });
        let (kind, left) = match first {
            _ if is_quote(first) => match after.split_once(is_quote) {
                Some((_, left)) => (Kind::Quoted, left),
                None => (Kind::Faulty(Problem::OpenQuote), ""),
            },
            '[' if touches_term => (Kind::Faulty(Problem::FieldTag), after),
            _ if is_opening(first) => (Kind::Open, after),
            _ if is_closing(first) => (Kind::Close, after),
            '-' | '−' | '–' if after.starts_with(|c: char| c.is_alphabetic() || is_quote(c) || c == '(') => {
                (Kind::Minus, after)
            }
            _ => {
                let (word, left) = rest.split_at(word_length(rest));
                (kind_of(word, last), left)
            }
        };
        symbols.push(Symbol { kind, text: &rest[..rest.len() - left.len()], at });
        rest = left.trim_start();
    }
    symbols
}

/// A bracket ends a word, unless it is part of one as in `401(k)`.
fn word_length(text: &str) -> usize {
    let mut before = 'a';
    let mut inner_end = 0;
    for (at, c) in text.char_indices() {
        if c == '(' && before != '*' && !is_operator(&kind_of(&text[..at], None)) {
            let inside = text[at + 1..].trim_start_matches(char::is_alphanumeric);
            inner_end = if inside.starts_with(')') { text.len() - inside.len() + 1 } else { 0 };
        }
        let follows_operator = is_quote(c) && is_operator(&kind_of(&text[..at], None));
        let ends = c.is_whitespace() || is_opening(c) || is_closing(c) || opens_quotation(before, c);
        if at > 0 && at >= inner_end && (ends || follows_operator) {
            return at;
        }
        before = c;
    }
    text.len()
}

fn is_number(symbol: Option<&Symbol>) -> bool {
    symbol.is_some_and(|symbol| symbol.kind == Kind::Bare && symbol.text.chars().all(|c| c.is_ascii_digit()))
}

/// What a word is wherever it stands, but that `/5` after a number is a fraction's end.
fn kind_of(word: &str, before: Option<&Symbol>) -> Kind {
    const LONGEST_OPERATOR: usize = 16;
    match word {
        "AND" => return Kind::And,
        "OR" => return Kind::Or,
        "NOT" => return Kind::Not,
        "NEAR" => return near(NEAR_WORDS, false),
        "ADJ" => return near(0, true),
        _ if word.len() > LONGEST_OPERATOR => return Kind::Bare,
        _ => {}
    }
    let lower = word.to_lowercase();
    let (name, number) = lower.split_once('/').or_else(|| split_number(&lower)).unwrap_or((&lower, ""));
    let has_slash = lower.contains('/');
    let is_named = matches!(name, "near" | "adj") || (has_slash && matches!(name, "w" | "n" | "pre"));
    let is_nameless = has_slash && name.is_empty() && !is_number(before);
    match (number.parse(), number) {
        (Ok(most_between), _) if is_named || is_nameless => near(most_between, name == "pre"),
        (_, "s") if name == "w" || is_nameless => near(SENTENCE_WORDS, false),
        (_, "p") if name == "w" || is_nameless => near(PARAGRAPH_WORDS, false),
        _ if word.starts_with("NEAR/") => NO_DISTANCE,
        _ => Kind::Bare,
    }
}

fn near(most_between: usize, is_ordered: bool) -> Kind {
    Kind::Near(Distance { most_between, is_ordered })
}

fn split_number(word: &str) -> Option<(&str, &str)> {
    Some(word.split_at(word.find(|c: char| c.is_ascii_digit())?))
}

/// What a word means only in a query that is plainly Boolean.
fn quiet_operator(symbols: &[Symbol], at: usize, has_capitals: bool) -> Option<Kind> {
    let word = Some(&symbols[at]).filter(|symbol| symbol.kind == Kind::Bare)?.text;
    let (before, after) = (symbols[..at].last(), symbols.get(at + 1));
    let is_before = |kinds: &[Kind]| before.is_some_and(|own| kinds.contains(&own.kind));
    let is_after = |kinds: &[Kind]| after.is_some_and(|own| kinds.contains(&own.kind));
    let is_set_off = is_before(&[Kind::Close, Kind::Quoted])
        || is_after(&[Kind::Open, Kind::Quoted])
        || before.into_iter().chain(after).any(|own| own.text.ends_with('*'));
    let lower = word.to_lowercase();
    let mut suffixes = lower.split(['.', ':', ',']).skip(1);
    match lower.as_str() {
        "and" | "&" | "&&" => Some(Kind::And),
        "or" | "and/or" | "|" | "||" => Some(Kind::Or),
        "but" if after.is_some_and(|next| next.text.eq_ignore_ascii_case("not")) => Some(Kind::And),
        // Beside operators in capitals, it is more likely the word of "shall not compete".
        "not" if !has_capitals || is_before(&[Kind::And, Kind::Close]) || is_after(&[Kind::Open]) => Some(Kind::Not),
        "%" if !is_number(before) => Some(Kind::Not),
        "adj" => Some(near(0, true)),
        "*" => Some(Kind::Faulty(Problem::LoneStar)),
        _ if lower.ends_with('=') || suffixes.any(|own| FIELD_TAGS.contains(&own)) => {
            Some(Kind::Faulty(Problem::FieldTag))
        }
        // N5 and W5 as in EBSCO. Elsewhere they are a stage or a mask.
        _ => {
            let is_between = is_before(&[Kind::Bare, Kind::Quoted, Kind::Close])
                && is_after(&[Kind::Bare, Kind::Quoted, Kind::Open]);
            let most_between = lower.strip_prefix(['n', 'w'])?.parse().ok().filter(|&count| count < 50)?;
            (is_between && is_set_off).then(|| near(most_between, lower.starts_with('w')))
        }
    }
}

/// A pasted clause may say OR in capitals, or be in capitals throughout. But its words run on, and a query's do not.
fn is_prose(text: &str, symbols: &[Symbol], is_truncated: bool) -> bool {
    let is_joint = |symbol: &Symbol| {
        is_operator(&symbol.kind) || ["and", "or", "&"].iter().any(|word| symbol.text.eq_ignore_ascii_case(word))
    };
    let is_word = |symbol: &&Symbol| symbol.kind == Kind::Bare && !truncated_words(symbol.text).is_empty();
    let run = symbols.split(is_joint).map(|run| run.iter().filter(is_word).count()).max().unwrap_or(0);
    let has_distance = symbols.iter().any(|own| matches!(own.kind, Kind::Near(_)) && own.text != "NEAR");
    if !text.contains(char::is_lowercase) && !is_truncated && !has_distance {
        return run > 1;
    }
    let operators = symbols.iter().filter(|symbol| is_operator(&symbol.kind)).count();
    let terms = symbols.iter().filter(|symbol| matches!(symbol.kind, Kind::Bare | Kind::Quoted)).count();
    let is_dense = operators > 1 && 4 * operators >= terms;
    let ends_sentence = text.trim_end().trim_end_matches(is_quote).ends_with(['.', '?', ';', '。']);
    !is_dense && (run >= PROSE_RUN || (run >= SENTENCE_RUN && ends_sentence))
}
