//! Works out which columns of a CoNLL file hold the token and its tags.

use std::collections::{BTreeMap, BTreeSet};

use crate::ReadOptions;
use crate::columns::tagged::Tag;
use crate::input::error::{ReadError, quoted};
use crate::input::file::File;
use crate::input::remedy::{Remedy, TagColumn};

/// What stands between the token and the tag in Label Studio's export, whose labels may hold spaces.
pub const LABEL_STUDIO_FILLER: &str = " -X- _ ";
/// Tags are looked for in this many of the last columns.
const COLUMNS_SEARCHED: usize = 16;
/// The labels of CoNLL-2000, which CoNLL-2003 has beside its entities.
const CHUNKS: [&str; 11] = ["NP", "VP", "PP", "ADJP", "ADVP", "SBAR", "PRT", "CONJP", "INTJ", "LST", "UCP"];

pub fn columns(line: &str) -> Vec<&str> {
    let mut columns: Vec<&str> = if line.trim().contains('\t') {
        line.split('\t').map(|column| column.trim_matches(' ')).collect()
    } else if let Some((token, tag)) = line.split_once(LABEL_STUDIO_FILLER) {
        vec![token.trim(), "-X-", "_", tag.trim()]
    } else {
        line.split([' ', '\t']).collect()
    };
    columns.retain(|column| !column.is_empty());
    columns
}

pub struct Row<'a> {
    pub line: usize,
    pub content: &'a str,
    pub columns: Vec<&'a str>,
}

impl<'a> Row<'a> {
    /// Columns are counted from the end, since a token may be blank or hold a space.
    pub fn column_from_end(&self, from_end: usize) -> Option<&'a str> {
        self.columns.iter().nth_back(from_end).copied()
    }

    fn is_tabbed(&self) -> bool {
        self.content.contains('\t')
    }
}

pub enum Token {
    Word(String),
    /// A space-separated row that is wider than the rest.
    WordsWithSpaces(String),
    Blank,
}

pub struct Layout {
    /// The number of columns that most rows have.
    width: usize,
    /// 1 where the tokens are numbered, and else 0.
    token_column: usize,
    /// Counted from the end.
    pub tag_columns: Vec<usize>,
}

impl Layout {
    pub fn of(sentences: &[&[Row]], file: &File, reading: &ReadOptions) -> Result<Self, ReadError> {
        let rows: Vec<&Row> = sentences.iter().copied().flatten().collect();
        let width = usual_width(&rows);
        let token_column = usize::from(width > 2 && sentences.iter().all(|rows| are_numbered(rows)));
        let mut layout = Self { width, token_column, tag_columns: Vec::new() };
        layout.tag_columns = if reading.tag_columns.is_empty() {
            vec![layout.only_tag_column(&rows, file, reading)?]
        } else {
            layout.chosen_tag_columns(&rows, file, reading)?
        };
        Ok(layout)
    }

    /// Each column that holds tags in most rows, from the last.
    fn candidates(&self, rows: &[&Row]) -> Vec<Candidate> {
        let after_token = self.width.saturating_sub(self.token_column + 1).min(COLUMNS_SEARCHED);
        (0..after_token).filter_map(|from_end| Candidate::of(rows, from_end)).collect()
    }

    fn choice(&self, candidates: &[Candidate]) -> Remedy {
        let described =
            |column: &Candidate| TagColumn { number: self.width - column.from_end, labels: column.labels.clone() };
        Remedy::ChooseTagColumns { candidates: candidates.iter().rev().map(described).collect() }
    }

    fn only_tag_column(&self, rows: &[&Row], file: &File, reading: &ReadOptions) -> Result<usize, ReadError> {
        let mut candidates = self.candidates(rows);
        if !candidates.iter().all(Candidate::holds_chunks) {
            candidates.retain(|column| !column.holds_chunks());
        }
        // A system may well predict nothing, beside a column of gold.
        if !reading.tags_are_predicted && candidates.iter().any(|column| !column.labels.is_empty()) {
            candidates.retain(|column| !column.labels.is_empty());
        }
        // With no tags at all, the first row is refused for what its last column holds.
        let Some(last) = candidates.first() else { return Ok(0) };
        let agrees = |other: &Candidate| {
            rows.iter().all(|row| row.column_from_end(other.from_end) == row.column_from_end(last.from_end))
        };
        if !candidates.iter().all(agrees) {
            return Err(file.whole().error("several columns hold tags").with(self.choice(&candidates)));
        }
        if last.from_end > 0 {
            reading.notices.add("files whose tags were taken from a column before the last", &file.path);
        }
        Ok(last.from_end)
    }

    fn chosen_tag_columns(&self, rows: &[&Row], file: &File, reading: &ReadOptions) -> Result<Vec<usize>, ReadError> {
        let candidates = self.candidates(rows);
        let mut chosen = Vec::new();
        for &number in &reading.tag_columns {
            let from_end = self.width.checked_sub(number);
            let Some(column) = candidates.iter().find(|column| Some(column.from_end) == from_end) else {
                return Err(file
                    .whole()
                    .error(format!("column {number} holds no tags"))
                    .with(self.choice(&candidates)));
            };
            if !chosen.contains(&column.from_end) {
                chosen.push(column.from_end);
            }
        }
        Ok(chosen)
    }

    pub fn token(&self, row: &Row) -> Result<Token, String> {
        let found = row.columns.len();
        let separator = if row.is_tabbed() { '\t' } else { ' ' };
        let is_blank = |column: &str| column.trim().is_empty();
        if found + 1 == self.width && row.content.split(separator).nth(self.token_column).is_some_and(is_blank) {
            return Ok(Token::Blank);
        }
        let leftmost_tag = self.tag_columns.iter().max().unwrap_or(&0);
        if found < self.token_column + leftmost_tag + 2 {
            return Err(format!("expected a token and a tag, found {}", quoted(&row.columns.join(" "))));
        }
        let extra = found.saturating_sub(self.width);
        let words = &row.columns[self.token_column..=self.token_column + extra];
        if words[1..].iter().any(|word| has_label(word)) {
            let width = self.width;
            return Err(format!("the row has {found} columns and most have {width}, so which is its tag is in doubt"));
        }
        Ok(match words {
            [word] if is_blank(word) => Token::Blank,
            [word, ..] if extra == 0 || row.is_tabbed() => Token::Word((*word).to_owned()),
            words => Token::WordsWithSpaces(words.join(" ")),
        })
    }
}

/// A bare letter is more often a word, or a part of speech.
pub fn has_label(column: &str) -> bool {
    column.contains('-') && Tag::parse(column).is_some()
}

/// The narrower wins a tie, since a token with a space widens its row.
fn usual_width(rows: &[&Row]) -> usize {
    let mut counts: BTreeMap<usize, usize> = BTreeMap::new();
    for row in rows.iter().filter(|row| row.columns.len() > 1) {
        *counts.entry(row.columns.len()).or_default() += 1;
    }
    counts.into_iter().rev().max_by_key(|&(_, count)| count).map_or(2, |(width, _)| width)
}

/// Whether a sentence's first column counts its tokens, from 0 or 1.
fn are_numbered(rows: &[Row]) -> bool {
    let number = |row: &Row| row.columns[0].parse::<usize>().ok();
    [0, 1].into_iter().any(|first| rows.iter().zip(first..).all(|(row, expected)| number(row) == Some(expected)))
}

struct Candidate {
    from_end: usize,
    labels: Vec<String>,
}

impl Candidate {
    fn of(rows: &[&Row], from_end: usize) -> Option<Self> {
        let mut labels = BTreeSet::new();
        let mut count = 0;
        for tag in rows.iter().filter_map(|row| Tag::parse(row.column_from_end(from_end)?)) {
            labels.extend(tag.label);
            count += 1;
        }
        (2 * count > rows.len()).then(|| Self { from_end, labels: labels.into_iter().map(str::to_owned).collect() })
    }

    fn holds_chunks(&self) -> bool {
        !self.labels.is_empty() && self.labels.iter().all(|label| CHUNKS.contains(&label.as_str()))
    }
}
