//! CoNLL: a token per line, with its tag in a later column.

use crate::columns::conll_layout::{LABEL_STUDIO_FILLER, Layout, Row, Token, columns, has_label};
pub use crate::columns::conll_writer::document;
use crate::columns::tagged::{Joiner, SpanBuilder, Tag, not_a_tag};
use crate::input::counting::Offsets;
use crate::input::error::ReadError;
use crate::input::file::{File, Text};
use crate::input::lines::first_lines;
use crate::input::locate::{Convention, RawSpan, Target};
use crate::input::spans::RawGold;
use crate::{ReadOptions, Record, Stream};
use hare_core::corpus::Document;

const DOCUMENT_START: &str = "-DOCSTART-";

fn has_tag(line: &str) -> bool {
    columns(line).iter().skip(1).any(|column| Tag::parse(column).is_some())
}

/// `#` is also a token, so a comment is a line that starts with it and is no row.
fn is_comment(line: &str) -> bool {
    line.starts_with('#') && (!has_tag(line) || line.contains(" = "))
}

pub fn is_recognised(head: &str) -> bool {
    if head.starts_with(DOCUMENT_START) {
        return true;
    }
    let rows: Vec<Vec<&str>> = first_lines(head).filter(|line| !is_comment(line)).map(columns).collect();
    let Some(width) = rows.get(rows.len() / 2).map(Vec::len) else { return false };
    let is_tagged =
        |row: &&Vec<&str>| row.len() == width && row.iter().skip(1).any(|column| Tag::parse(column).is_some());
    // Nearly all, so that a bad tag is reported by line. Prose, even with a lone "I", is uneven.
    let are_tagged = rows.iter().filter(is_tagged).count() * 4 >= rows.len() * 3;
    // A list of assist levels, "Eating I", has no O and no label.
    let is_telling = rows.iter().any(|row| row.iter().skip(1).any(|column| *column == "O" || has_label(column)));
    are_tagged && is_telling && (rows.len() > 1 || width == 2)
}

#[derive(Default)]
struct Sentence<'a> {
    /// The line of the `-DOCSTART-` before it.
    document_start: Option<usize>,
    rows: Vec<Row<'a>>,
}

fn sentences(content: &str) -> Vec<Sentence<'_>> {
    let mut sentences = Vec::new();
    let mut current = Sentence::default();
    for (content, line) in content.split(['\n', '\r']).zip(1..).filter(|(content, _)| !is_comment(content)) {
        let columns = columns(content);
        match columns.first() {
            Some(&DOCUMENT_START) => {
                sentences.push(std::mem::take(&mut current));
                current.document_start = Some(line);
            }
            Some(_) => current.rows.push(Row { line, content, columns }),
            None if current.rows.is_empty() => {}
            None => sentences.push(std::mem::take(&mut current)),
        }
    }
    sentences.push(current);
    sentences.retain(|sentence| sentence.document_start.is_some() || !sentence.rows.is_empty());
    sentences
}

/// Label Studio writes one `-DOCSTART-` for the whole file, and a blank line after each task.
fn is_label_studio_export(sentences: &[Sentence]) -> bool {
    let has_later_start = sentences.iter().skip(1).any(|sentence| sentence.document_start.is_some());
    let mut rows = sentences.iter().flat_map(|sentence| &sentence.rows);
    !has_later_start && rows.all(|row| row.content.contains(LABEL_STUDIO_FILLER))
}

pub fn read(text: Text, reading: &ReadOptions) -> Result<Stream, ReadError> {
    let file = text.file.clone();
    let content = text.into_string()?.replace("\r\n", "\n");
    let sentences = sentences(&content);
    if sentences.is_empty() {
        return Err(file.whole().error("the file is empty: it holds no tokens"));
    }
    let rows: Vec<&[Row]> = sentences.iter().map(|sentence| &sentence.rows[..]).collect();
    let reader = Reader { layout: Layout::of(&rows, &file, reading)?, file: &file, reading };
    let has_starts = sentences.iter().any(|sentence| sentence.document_start.is_some());
    let groups_sentences = has_starts && !is_label_studio_export(&sentences);
    let documents = sentences.chunk_by(|_, next| groups_sentences && next.document_start.is_none());
    let records = documents.zip(1..).map(|(sentences, position)| reader.record(sentences, position));
    Ok(Stream::of_list(records.collect::<Result<_, _>>()?))
}

struct Reader<'a> {
    layout: Layout,
    file: &'a File,
    reading: &'a ReadOptions,
}

impl Reader<'_> {
    fn record(&self, sentences: &[Sentence], position: usize) -> Result<Record, ReadError> {
        let mut joiner = Joiner::default();
        let mut spans = Vec::new();
        for sentence in sentences {
            spans.extend(self.add_sentence(&sentence.rows, &mut joiner)?);
            joiner.end_line();
        }
        let target = Target::new(&joiner.text, Convention::Exactly(Offsets::CodePoints), &self.file.path);
        let gold = Some(RawGold::of(spans).check(target, self.reading)?);
        let document = Document { gold, ..joiner.into_document(format!("{}-{position}", self.file.title())) };
        let line = sentences[0].document_start.unwrap_or_else(|| sentences[0].rows[0].line);
        Ok(Record::at(line, document))
    }

    fn add_sentence(&self, rows: &[Row], joiner: &mut Joiner) -> Result<Vec<RawSpan>, ReadError> {
        let notices = &self.reading.notices;
        let mut builders: Vec<SpanBuilder> =
            self.layout.tag_columns.iter().map(|_| SpanBuilder::new(self.reading)).collect();
        for row in rows {
            let place = self.file.line(row.line);
            let range = match self.layout.token(row).map_err(|cause| place.error(cause))? {
                Token::Word(word) => Some(joiner.push(&word)),
                Token::WordsWithSpaces(words) => {
                    notices.add("rows wider than the rest, whose token was taken to hold a space", place);
                    Some(joiner.push(&words))
                }
                Token::Blank => {
                    notices.add("rows with a blank token, left out", place);
                    None
                }
            };
            for (builder, &from_end) in builders.iter_mut().zip(&self.layout.tag_columns) {
                let given = row.column_from_end(from_end).unwrap_or_default();
                let tag = Tag::parse(given).ok_or_else(|| place.error(not_a_tag(given)))?;
                match range {
                    Some(range) => builder.push(range, tag, row.line),
                    None => builder.skip(tag),
                }
            }
        }
        Ok(builders.into_iter().flat_map(SpanBuilder::finish).collect())
    }
}
