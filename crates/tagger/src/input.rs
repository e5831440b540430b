//! A document as a tagger reads it: words, sentences, and the passages that bound its context.

use std::ops::Range;

use hare_core::corpus::Document;
use hare_core::corpus::offsets::{ByteRange, CharRange, TextIndex};
use hare_core::corpus::tokens::{Breaks, is_line_end, lines};

pub struct Input<'a> {
    pub text: &'a str,
    pub tokens: Vec<CharRange>,
    pub bytes: Vec<ByteRange>,
    /// The tokens that follow a break.
    pub breaks: Vec<usize>,
    /// Runs of tokens that are read together. None crosses a break, and each is whole sentences.
    pub passages: Vec<Range<usize>>,
    pub sentences: Vec<Sentence>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sentence {
    pub tokens: Range<usize>,
    pub place: SentencePosition,
}

/// How many of a document's sentences come before one of them, and after it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SentencePosition {
    pub before: usize,
    pub after: usize,
}

/// Consecutive ranges of the given lengths, from zero.
pub fn end_to_end(lengths: impl IntoIterator<Item = usize>) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    let mut start = 0;
    for length in lengths {
        ranges.push(start..start + length);
        start += length;
    }
    ranges
}

/// Splits `items` into runs that each weigh at most `budget`, or are a single item.
pub fn batches<T>(items: &[T], budget: usize, weight_of: impl Fn(&T) -> usize) -> Vec<&[T]> {
    let mut batches = Vec::new();
    let mut start = 0;
    let mut filled = 0;
    for (at, item) in items.iter().enumerate() {
        let weight = weight_of(item);
        if at > start && filled + weight > budget {
            batches.push(&items[start..at]);
            start = at;
            filled = 0;
        }
        filled += weight;
    }
    if start < items.len() {
        batches.push(&items[start..]);
    }
    batches
}

impl<'a> Input<'a> {
    /// A line with more than `longest` tokens is cut between sentences, into passages of about equal length.
    pub fn new(document: &'a Document, breaks: Breaks, longest: Option<usize>) -> Self {
        let text = TextIndex::new(&document.text);
        let tokens = document.tokens();
        let bytes = tokens.iter().map(|&token| text.bytes_from_chars(token)).collect();
        let breaks = breaks.positions(&text, &tokens);
        let mut input =
            Self { text: &document.text, tokens, bytes, breaks, passages: Vec::new(), sentences: Vec::new() };
        let longest = longest.unwrap_or(usize::MAX);
        let mut sentences = Vec::new();
        for line in lines(input.breaks.clone(), input.len()) {
            let first = sentences.len();
            input.add_sentences(&line, longest / 2, &mut sentences);
            let even = line.len().div_ceil(line.len().div_ceil(longest));
            let parts = batches(&sentences[first..], (even + longest / 8).min(longest), Range::len);
            input.passages.extend(parts.iter().map(|part| part[0].start..part[part.len() - 1].end));
        }
        let count = sentences.len();
        for (before, tokens) in sentences.into_iter().enumerate() {
            input.sentences.push(Sentence { tokens, place: SentencePosition { before, after: count - 1 - before } });
        }
        input
    }

    fn add_sentences(&self, line: &Range<usize>, longest: usize, sentences: &mut Vec<Range<usize>>) {
        let mut start = line.start;
        for next in line.start + 1..=line.end {
            if next == line.end || next - start >= longest || self.starts_sentence(next) {
                sentences.push(start..next);
                start = next;
            }
        }
    }

    /// In tokens.
    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    pub fn is_empty(&self) -> bool {
        self.tokens.is_empty()
    }

    pub fn words(&self) -> impl Iterator<Item = &'a str> {
        (0..self.len()).map(|token| self.word(token))
    }

    pub fn word(&self, token: usize) -> &'a str {
        &self.text[self.bytes[token].clone()]
    }

    /// The white space before a token.
    pub fn gap(&self, token: usize) -> &'a str {
        &self.text[token.checked_sub(1).map_or(0, |before| self.bytes[before].end)..self.bytes[token].start]
    }

    fn starts_sentence(&self, token: usize) -> bool {
        let gap = self.gap(token);
        let opens_lower = self.word(token).starts_with(char::is_lowercase);
        match self.word(token - 1) {
            "。" | "！" | "？" | "।" => true,
            "." | "!" | "?" | "؟" => gap.contains(is_line_end) || (!gap.is_empty() && !opens_lower),
            _ => false,
        }
    }

    /// Indices into the sentences.
    pub fn sentence_of_each_token(&self) -> impl Iterator<Item = usize> {
        self.sentences.iter().enumerate().flat_map(|(at, sentence)| std::iter::repeat_n(at, sentence.tokens.len()))
    }

    /// The sentences of a passage.
    pub fn sentences_in(&self, passage: &Range<usize>) -> &[Sentence] {
        let at = |token: usize| self.sentences.partition_point(|sentence| sentence.tokens.start < token);
        &self.sentences[at(passage.start)..at(passage.end)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_lines_are_cut_between_sentences() {
        let document = Document::new("", "Walks 2.5 m. Sits e.g. here now. Stands up. Rests well.\nDone");
        let input = Input::new(&document, Breaks::Line, Some(20));
        assert_eq!(
            input.sentences.iter().map(|sentence| input.word(sentence.tokens.start)).collect::<Vec<_>>(),
            ["Walks", "Sits", "Stands", "Rests", "Done"]
        );
        assert_eq!(input.passages, [0..20, 20..21]);
        assert_eq!(Input::new(&document, Breaks::Line, Some(18)).passages, [0..6, 6..17, 17..20, 20..21]);
    }
}
