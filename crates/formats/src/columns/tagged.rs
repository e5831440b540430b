//! Tokens with one tag each, in IOB1, IOB2, IOBES or BILOU: shared by CoNLL and `ner_tags` rows.

use crate::ReadOptions;
use crate::input::error::quoted;
use crate::input::locate::RawSpan;
use hare_core::corpus::Document;
use hare_core::corpus::offsets::{CharRange, char_count};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tag<'a> {
    /// `None` outside any span.
    pub label: Option<&'a str>,
    pub opens: bool,
    pub closes: bool,
}

impl<'a> Tag<'a> {
    pub fn parse(tag: &'a str) -> Option<Self> {
        let (prefix, label) = match tag.split_once('-') {
            None if matches!(tag, "O" | "o") => return Some(Self { label: None, opens: false, closes: false }),
            None if matches!(tag, "B" | "I" | "E" | "S" | "L" | "U") => (tag, "Span"),
            Some((prefix, label)) if !label.trim().is_empty() => (prefix, label),
            _ => return None,
        };
        let &[letter] = prefix.as_bytes() else { return None };
        let letter = letter.to_ascii_uppercase();
        let tag = Self { label: Some(label), opens: b"BSU".contains(&letter), closes: b"ELSU".contains(&letter) };
        (b"BIELSU".contains(&letter) && !joins_tags(label)).then_some(tag)
    }
}

/// Whether further tags follow in what would be a label, as in `B-Drug,B-Brand`.
fn joins_tags(label: &str) -> bool {
    let is_tag =
        |part: &str| part == "O" || matches!(part.as_bytes(), [letter, b'-', _, ..] if b"BIELSU".contains(letter));
    label.split([',', '|', ';', '+']).skip(1).map(str::trim).any(is_tag)
}

pub fn not_a_tag(tag: &str) -> String {
    if joins_tags(tag) {
        format!("{} joins several tags; a token has one, or one in each of several columns", quoted(tag))
    } else {
        format!("{} is not a tag; expected O, or B-, I-, E-, S-, L- or U- before a label", quoted(tag))
    }
}

/// Builds a text from tokens, with spaces between them and a line per sentence.
#[derive(Default)]
pub struct Joiner {
    pub text: String,
    pub tokens: Vec<CharRange>,
    line_has_ended: bool,
}

impl Joiner {
    pub fn push(&mut self, word: &str) -> CharRange {
        let separator = if std::mem::take(&mut self.line_has_ended) { '\n' } else { ' ' };
        if !self.tokens.is_empty() {
            self.text.push(separator);
        }
        let start = self.tokens.last().map_or(0, |last| last.end + 1);
        let range = CharRange::new(start, start + char_count(word));
        self.text.push_str(word);
        self.tokens.push(range);
        range
    }

    pub fn end_line(&mut self) {
        self.line_has_ended = true;
    }

    pub fn into_document(self, id: String) -> Document {
        Document { given_tokens: Some(self.tokens), ..Document::new(id, self.text) }
    }
}

/// Goes before the label of a predicted span whose first tag opens none. Only the whole file shows whether its
/// scheme allows that.
pub(crate) const UNOPENED: char = '\0';

/// Makes the spans of one sentence from its tokens' tags.
pub struct SpanBuilder<'a> {
    spans: Vec<RawSpan>,
    /// The label of the last span, while it may go on.
    open: Option<&'a str>,
    marks_unopened: bool,
}

impl<'a> SpanBuilder<'a> {
    pub fn new(reading: &ReadOptions) -> Self {
        Self { spans: Vec::new(), open: None, marks_unopened: reading.tags_are_predicted }
    }

    pub fn push(&mut self, range: CharRange, tag: Tag<'a>, line: usize) {
        let goes_on = self.goes_on(tag);
        match (tag.label, self.spans.last_mut()) {
            (Some(_), Some(span)) if goes_on => span.ranges[0].end = range.end,
            (Some(label), _) if self.marks_unopened && !tag.opens => {
                self.spans.push(RawSpan::new(range.into(), format!("{UNOPENED}{label}"), line));
            }
            (Some(label), _) => self.spans.push(RawSpan::new(range.into(), label, line)),
            (None, _) => {}
        }
        self.open = if tag.closes { None } else { tag.label };
    }

    /// For a blank token, which has no place in the text, but whose tag may still end a span.
    pub fn skip(&mut self, tag: Tag) {
        if !self.goes_on(tag) || tag.closes {
            self.open = None;
        }
    }

    fn goes_on(&self, tag: Tag) -> bool {
        self.open == tag.label && !tag.opens
    }

    pub fn finish(self) -> Vec<RawSpan> {
        self.spans
    }
}
