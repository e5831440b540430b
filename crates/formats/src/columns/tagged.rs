//! Tokens with one tag each, in IOB1, IOB2, IOBES or BILOU: shared by CoNLL and `ner_tags` rows.

use serde_json::Value;

use crate::ReadOptions;
use crate::input::error::quoted;
use crate::input::spans::{RawGold, RawSpan};
use crate::records::json::list;
use hare_core::corpus::Document;
use hare_core::corpus::offsets::{CharRange, char_count};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tag<'a> {
    /// `None` outside any span.
    pub label: Option<&'a str>,
    opens: bool,
    closes: bool,
}

impl<'a> Tag<'a> {
    pub fn parse(tag: &'a str) -> Option<Self> {
        let (prefix, label) = match tag.split_once('-') {
            Some((prefix, label)) if !label.trim().is_empty() => (prefix, label),
            None if matches!(tag, "B" | "I" | "E" | "S" | "L" | "U" | "O" | "o") => (tag, "Span"),
            _ => return None,
        };
        let (opens, closes) = match prefix.to_ascii_uppercase().as_str() {
            "O" if prefix == tag => return Some(Self { label: None, opens: false, closes: false }),
            "B" => (true, false),
            "I" => (false, false),
            "E" | "L" => (false, true),
            "S" | "U" => (true, true),
            _ => return None,
        };
        Some(Self { label: Some(label), opens, closes })
    }
}

pub fn not_a_tag(tag: &str) -> String {
    format!("{} is not a tag; expected O, or B-, I-, E-, S-, L- or U- before a label", quoted(tag))
}

/// Builds a text from tokens, with spaces between them and a line per sentence.
#[derive(Default)]
pub struct Joiner {
    pub text: String,
    pub tokens: Vec<CharRange>,
}

impl Joiner {
    pub fn push(&mut self, word: &str, new_line: bool) -> CharRange {
        if !self.tokens.is_empty() {
            self.text.push(if new_line { '\n' } else { ' ' });
        }
        let start = self.tokens.last().map_or(0, |last| last.end + 1);
        let range = CharRange::new(start, start + char_count(word));
        self.text.push_str(word);
        self.tokens.push(range);
        range
    }

    pub fn into_document(self, id: String) -> Document {
        Document { given_tokens: Some(self.tokens), ..Document::new(id, self.text) }
    }
}

/// The spans of one sentence, from each token's place, tag and line.
pub fn spans<'a>(tokens: impl IntoIterator<Item = (CharRange, Tag<'a>, usize)>) -> Vec<RawSpan> {
    let (mut spans, mut open): (Vec<RawSpan>, _) = (Vec::new(), None);
    for (range, tag, line) in tokens {
        match (tag.label, spans.last_mut()) {
            (Some(label), Some(span)) if open == Some(label) && !tag.opens => span.offsets[0].1 = range.end,
            (Some(label), _) => {
                spans.push(RawSpan { label: label.to_owned(), offsets: vec![range.into()], line, ..RawSpan::default() })
            }
            (None, _) => {}
        }
        open = tag.label.filter(|_| !tag.closes);
    }
    spans
}

/// A `tokens` + `ner_tags` row. Where the row has its text too, the tokens are found in it.
pub fn row(
    id: String,
    text: Option<String>,
    words: &[Value],
    tags: Option<Value>,
    line: usize,
    reading: &ReadOptions,
) -> Result<(Document, Option<RawGold>), String> {
    let words: Vec<&str> = words.iter().filter_map(Value::as_str).map(str::trim).collect();
    let filled = || words.iter().copied().filter(|word| !word.is_empty());
    let document = match text {
        Some(text) => Document { given_tokens: Some(find_in(&text, filled())?), ..Document::new(id, text) },
        None => {
            let mut joiner = Joiner::default();
            for word in filled() {
                joiner.push(word, false);
            }
            joiner.into_document(id)
        }
    };
    let Some(tags) = tags else { return Ok((document, None)) };
    let tags = list(tags, "tags")?;
    if !tags.is_empty() && tags.iter().all(|tag| *tag == -1) {
        return Ok((document, None));
    } else if tags.len() != words.len() {
        return Err(format!("there are {} tags for {} tokens", tags.len(), words.len()));
    }
    let tags = tags.iter().zip(&words).filter(|(_, word)| !word.is_empty()).map(|(tag, _)| {
        let named = || reading.tag_names.get(usize::try_from(tag.as_u64()?).ok()?).map(String::as_str);
        let name = tag.as_str().or_else(named).ok_or_else(|| {
            format!("the tag {tag} is a number with no name; list the names in order, as in --tag-names O,B-PER,I-PER")
        })?;
        Tag::parse(name).ok_or_else(|| not_a_tag(name))
    });
    let tags = tags.collect::<Result<Vec<_>, _>>()?;
    let spans = spans(document.tokens().into_iter().zip(tags).map(|(range, tag)| (range, tag, line)));
    Ok((document, Some(RawGold { spans, relations: Vec::new() })))
}

fn find_in<'a>(text: &str, words: impl Iterator<Item = &'a str>) -> Result<Vec<CharRange>, String> {
    let (mut rest, mut reached) = (text, 0);
    let find = |word: &str| {
        let (skipped, after) =
            rest.split_once(word).ok_or_else(|| format!("the token {} is not in the text", quoted(word)))?;
        let start = reached + char_count(skipped);
        (rest, reached) = (after, start + char_count(word));
        Ok(CharRange::new(start, reached))
    };
    words.map(find).collect()
}
