//! Which line ends close a paragraph.
//!
//! An empty line nearly always does. A single line end does where the author meant it, as in a note with a line to each
//! finding, and does not where the text was wrapped to a width.

use std::ops::RangeInclusive;

use crate::corpus::offsets::ByteRange;
use crate::corpus::tokens::is_line_end;
use crate::search::words::is_unspaced;

use super::sentences::ends_sentence;

/// The columns at which text is ever wrapped.
const WRAP_WIDTHS: RangeInclusive<usize> = 35..=135;
/// Lines between empty ones that are no longer than this in all are read at a glance, so they stay together.
const SHORT_BLOCK_BYTES: usize = 160;
/// Less than this is too little to judge, and takes the next line too.
const FRAGMENT_BYTES: usize = 60;
const HEADING_COLUMNS: usize = 70;

/// A line that is not blank, without the white space around it.
struct Line<'a> {
    text: &'a str,
    start: usize,
    after_blank: bool,
}

impl Line<'_> {
    fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// A title, a label that ends in a colon, or a page's number.
    fn is_heading(&self) -> bool {
        if columns(self.text) > HEADING_COLUMNS {
            return false;
        }
        if self.text.starts_with('#') || self.text.ends_with([':', '：']) {
            return true;
        }
        let is_capitalised = |word: &str| word.len() <= 3 || !word.starts_with(char::is_lowercase);
        let is_field = self.text.contains([':', '：', '=']);
        let is_uncased = self.text.contains(|c: char| c.is_alphabetic() && !c.is_lowercase() && !c.is_uppercase());
        let has_title_case = !self.text.starts_with(char::is_lowercase) && self.text.split(' ').all(is_capitalised);
        has_title_case && !is_field && !is_uncased && !ends_sentence(self.text)
    }

    /// Starts with a bullet, or with a short label such as `2.`, `(b)` or `Gait:`.
    fn is_item(&self) -> bool {
        let first = self.text.split_whitespace().next().unwrap_or_default();
        let is_numbered =
            first.ends_with(['.', ')']) && (first.len() <= 2 || first.starts_with('(') && first.len() <= 5);
        let is_field = first.ends_with(':') && first.starts_with(char::is_uppercase);
        is_numbered || is_field || matches!(first, "-" | "*" | "•" | "–")
    }

    /// Whether this line takes up a sentence that `before` left unfinished.
    fn continues(&self, before: &Line) -> bool {
        let is_unfinished = before.text.ends_with(|c: char| c.is_alphabetic() || c == ',' || c == '-');
        is_unfinished
            && self.text.starts_with(char::is_lowercase)
            && !self.is_item()
            && WRAP_WIDTHS.contains(&columns(before.text))
    }
}

fn columns(text: &str) -> usize {
    text.chars().map(|c| if is_unspaced(c) { 2 } else { 1 }).sum()
}

fn lines(text: &str) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    let mut start = 0;
    let mut after_blank = false;
    for whole in text.split_inclusive(is_line_end) {
        let line = whole.trim();
        if !line.is_empty() {
            lines.push(Line { text: line, start: start + whole.len() - whole.trim_start().len(), after_blank });
            after_blank = whole.ends_with('\u{2029}');
        } else if whole != "\n" || !text[..start].ends_with('\r') {
            after_blank = true;
        }
        start += whole.len();
    }
    lines
}

/// What the lines between two empty ones have in common.
struct Block {
    is_short: bool,
    /// The width that they were wrapped to, if they were.
    wrap_width: Option<usize>,
}

impl Block {
    fn of(lines: &[Line]) -> Self {
        let bytes: usize = lines.iter().map(|line| line.text.len()).sum();
        let width = lines.iter().map(|line| columns(line.text)).max().unwrap_or(0);
        let full: Vec<&[Line]> = lines.windows(2).filter(|pair| is_full(&pair[0], &pair[1], width)).collect();
        // Wrapping seldom falls at a sentence's end, and an author's own line ends mostly do.
        let mid_sentence = full.iter().filter(|pair| !ends_sentence(pair[0].text)).count();
        let is_wrapped = WRAP_WIDTHS.contains(&width) && 2 * mid_sentence > full.len();
        Self { is_short: bytes <= SHORT_BLOCK_BYTES, wrap_width: is_wrapped.then_some(width) }
    }

    /// Whether `line` belongs with the `bytes` of paragraph that end in `before`.
    fn joins(&self, before: &Line, line: &Line, bytes: usize) -> bool {
        if line.continues(before) {
            return true;
        }
        if line.after_blank {
            return false;
        }
        let is_wrapped = self.wrap_width.is_some_and(|width| is_full(before, line, width)) && !line.is_item();
        let starts_section = line.is_heading() && !is_wrapped;
        self.is_short || is_wrapped || (bytes < FRAGMENT_BYTES && !starts_section)
    }
}

/// Whether the next line's first word would hardly have fitted. Type of varying width leaves some slack.
fn is_full(line: &Line, next: &Line, width: usize) -> bool {
    let next_word = next.text.split(|c: char| c == ' ' || is_unspaced(c)).next().unwrap_or_default();
    20 * (columns(line.text) + 1 + columns(next_word)) > 17 * width
}

pub fn paragraphs(text: &str) -> Vec<ByteRange> {
    let lines = lines(text);
    let mut paragraphs: Vec<ByteRange> = Vec::new();
    let mut before: Option<&Line> = None;
    let mut is_only_headings = false;
    for block_lines in lines.chunk_by(|_, next| !next.after_blank) {
        let block = Block::of(block_lines);
        for line in block_lines {
            let bytes = paragraphs.last().map_or(0, |paragraph| paragraph.len());
            let is_headed = is_only_headings && bytes <= SHORT_BLOCK_BYTES;
            let joins = is_headed || before.is_some_and(|before| block.joins(before, line, bytes));
            match paragraphs.last_mut() {
                Some(paragraph) if joins => paragraph.end = line.end(),
                _ => paragraphs.push(line.start..line.end()),
            }
            is_only_headings = (is_only_headings || !joins) && line.is_heading();
            before = Some(line);
        }
    }
    paragraphs
}
