//! Why a Boolean query cannot be read, and where.

/// So many characters are quoted on each side of the place.
const CONTEXT_CHARS: usize = 24;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{problem}, at character {}: {excerpt}", self.at + 1)]
pub struct Malformed {
    pub problem: Problem,
    /// In code points, from 0.
    pub at: usize,
    /// The query around the place, which an arrow marks.
    excerpt: String,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Problem {
    #[error("{0} needs a word before it, or quotes if it is a word itself")]
    NothingBefore(String),
    #[error("{0} needs a word after it, or quotes if it is a word itself")]
    NothingAfter(String),
    #[error("A bracket is never closed")]
    OpenBracket,
    #[error("A bracket closes that was never opened")]
    StrayBracket,
    #[error("The brackets hold no word")]
    EmptyBrackets,
    #[error("A quotation mark is never closed")]
    OpenQuote,
    #[error("The distance must be a number of words, as in NEAR/5")]
    NoDistance,
    #[error("{0} joins words, phrases and choices with OR, and nothing that has AND or NOT")]
    NoPlace(String),
    #[error("All of the text is searched, so a field tag must be left out")]
    FieldTag,
    #[error("A * must stand beside letters, as in fall*")]
    LoneStar,
    #[error("The query is nested too deeply")]
    TooDeep,
}

impl Malformed {
    pub(super) fn new(problem: Problem, text: &str, byte: usize) -> Self {
        let (before, after) = text.split_at(byte);
        let at = before.chars().count();
        let head = before.chars().skip(at.saturating_sub(CONTEXT_CHARS));
        let mut tail = after.chars();
        let mut excerpt = String::from(if at > CONTEXT_CHARS { "…" } else { "" });
        let quoted = head.chain(['▸']).chain(tail.by_ref().take(CONTEXT_CHARS));
        excerpt.extend(quoted.map(|c| if c.is_control() { ' ' } else { c }));
        excerpt.extend(tail.next().map(|_| '…'));
        Self { problem, at, excerpt }
    }
}
