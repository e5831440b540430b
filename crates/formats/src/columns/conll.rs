//! CoNLL: a token per line, with its tag in a later column.

use std::fmt::Write;

use crate::ReadOptions;
use crate::Stream;
use crate::columns::tagged::{self, Joiner, Tag, not_a_tag};
use crate::input::detect::first_lines;
use crate::input::error::{ReadError, quoted};
use crate::input::file::Text;
use crate::input::notices::Notices;
use crate::input::spans::{RawGold, Unit, exported};
use hare_core::corpus::Document;
use hare_core::corpus::offsets::{CharRange, TextIndex};
use hare_core::corpus::sorting::sort_by_key;
use hare_core::corpus::tokens::{Breaks, overlapping};

const DOCUMENT_START: &str = "-DOCSTART-";

fn columns(line: &str) -> Vec<&str> {
    match line.trim().contains('\t') {
        true => line.split('\t').map(|column| column.trim_matches(' ')).filter(|column| !column.is_empty()).collect(),
        false => line.split([' ', '\t']).filter(|column| !column.is_empty()).collect(),
    }
}

fn has_tag(line: &str) -> bool {
    columns(line).iter().skip(1).any(|column| Tag::parse(column).is_some())
}

/// `#` is also a token, so a comment is a line that starts with it and is no row.
fn is_comment(line: &str) -> bool {
    line.starts_with('#') && (!has_tag(line) || line.contains(" = "))
}

pub fn is_recognised(head: &str) -> bool {
    let rows: Vec<&str> = first_lines(head).filter(|line| !is_comment(line)).collect();
    let width = rows.last().map_or(0, |_| columns(rows[rows.len() / 2]).len());
    let tagged = rows.iter().filter(|row| has_tag(row) && columns(row).len() == width).count();
    // Nearly all, so that a bad tag is reported by line. Prose, even with a lone "I", is uneven.
    // A list of assist levels, "Eating I", has no O and no label.
    let is_telling = |column: &str| column == "O" || (column.contains('-') && Tag::parse(column).is_some());
    let tells = rows.iter().any(|row| columns(row).into_iter().skip(1).any(is_telling));
    head.starts_with(DOCUMENT_START) || (tells && tagged * 4 >= rows.len() * 3 && (rows.len() > 1 || width == 2))
}

struct Row<'a> {
    line: usize,
    columns: Vec<&'a str>,
}

pub fn read(text: Text, reading: &ReadOptions) -> Result<Stream, ReadError> {
    let file = text.file.clone();
    let content = text.into_string()?.replace("\r\n", "\n");
    // Sentences, each with whether a document starts there.
    let mut sentences: Vec<(Option<usize>, Vec<Row>)> = vec![(None, Vec::new())];
    for (content, line) in content.split(['\n', '\r']).zip(1..).filter(|(content, _)| !is_comment(content)) {
        let columns = columns(content);
        match (columns.first(), sentences.last_mut()) {
            (Some(&DOCUMENT_START), _) => sentences.push((Some(line), Vec::new())),
            (Some(_), Some((_, rows))) => rows.push(Row { line, columns }),
            (None, Some((_, rows))) if !rows.is_empty() => sentences.push((None, Vec::new())),
            _ => {}
        }
    }
    sentences.retain(|(start, rows)| start.is_some() || !rows.is_empty());
    let rows = || sentences.iter().flat_map(|(_, rows)| rows);
    let counts_tokens = |rows: &[Row]| {
        let numbers: Option<Vec<usize>> =
            rows.iter().map(|row| row.columns[0].parse().ok().filter(|_| row.columns.len() > 2)).collect();
        numbers.is_some_and(|numbers| {
            numbers.iter().enumerate().all(|(at, &number)| numbers[0] <= 1 && number == numbers[0] + at)
        })
    };
    let word = usize::from(sentences.iter().all(|(_, rows)| counts_tokens(rows)));
    let from_end = tag_column(&rows().take(2000).collect::<Vec<_>>(), word);
    if from_end > 0 {
        reading.notices.add("files whose tags were taken from a column before the last", &file.path);
    }
    let by_sentence = sentences.iter().all(|(start, _)| start.is_none());

    let mut documents: Vec<(usize, Joiner, RawGold)> = Vec::new();
    for (start, rows) in &sentences {
        if start.is_some() || by_sentence || documents.is_empty() {
            documents.push((start.unwrap_or_else(|| rows[0].line), Joiner::default(), RawGold::default()));
        }
        let Some((_, joiner, raw)) = documents.last_mut() else { continue };
        let mut tokens = Vec::new();
        for (at, Row { line, columns }) in rows.iter().enumerate() {
            let tag = columns[word + 1..].iter().nth_back(from_end);
            let tag = tag.ok_or_else(|| format!("expected a token and a tag, found {}", quoted(&columns.join(" "))));
            let tag = tag.and_then(|tag| Tag::parse(tag).ok_or_else(|| not_a_tag(tag)));
            tokens.push((
                joiner.push(columns[word], at == 0),
                tag.map_err(|cause| file.line(*line).error(cause))?,
                *line,
            ));
        }
        raw.spans.extend(tagged::spans(tokens));
    }
    if documents.is_empty() {
        return Err(file.whole().error("the file is empty: it holds no tokens"));
    }
    let documents = documents.into_iter().zip(1..).map(|((line, joiner, raw), position)| {
        let gold = raw.check(&joiner.text, &[Unit::CodePoints], &file.path, &reading.notices)?;
        Ok((line, Document { gold: Some(gold), ..joiner.into_document(format!("{}-{position}", file.title())) }))
    });
    Ok(Stream::of_list(documents.collect::<Result<_, ReadError>>()?))
}

/// The last column that holds tags in most rows, counted from the end.
fn tag_column(rows: &[&Row], word: usize) -> usize {
    let is_tag = |row: &Row, from_end: usize| {
        row.columns[word + 1..].iter().nth_back(from_end).is_some_and(|tag| Tag::parse(tag).is_some())
    };
    (0..16).find(|&from_end| rows.iter().filter(|row| is_tag(row, from_end)).count() * 2 > rows.len()).unwrap_or(0)
}

/// A document in IOB2. Tokens are split where a span ends inside one, so that no span moves.
pub fn document(document: &Document, notices: &Notices) -> String {
    let text = TextIndex::new(&document.text);
    let spans = exported(document).unwrap_or_else(|| {
        notices.add("unlabelled documents, tagged O throughout", &document.id);
        Vec::new()
    });
    let mut fragments: Vec<(CharRange, &str)> = Vec::new();
    for span in &spans {
        if span.fragments.len() > 1 {
            notices.add("discontinuous spans written as one span per fragment", &document.id);
        }
        fragments.extend(span.fragments.iter().map(|&range| (range, span.label.as_str())));
    }
    sort_by_key(&mut fragments, |(range, _)| (range.start, std::cmp::Reverse(range.end)));
    fragments.dedup_by(|(next, label), (kept, _)| {
        if next.overlaps(*kept) {
            notices.add(
                "overlapping spans left out, since CoNLL has one tag per token",
                format_args!("{} {next} {label}", document.id),
            );
        }
        next.overlaps(*kept)
    });
    if document.gold.as_ref().is_some_and(|gold| !gold.relations.is_empty()) {
        notices.add("documents whose relations were left out", &document.id);
    }
    let cuts: Vec<u32> = fragments.iter().flat_map(|(range, _)| [range.start, range.end]).collect();
    let mut tokens = Vec::new();
    for mut token in document.tokens() {
        let end = token.end;
        for &cut in cuts[cuts.partition_point(|&cut| cut <= token.start)..].iter().take_while(|&&cut| cut < end) {
            tokens.push(CharRange::new(std::mem::replace(&mut token.start, cut), cut));
        }
        tokens.push(token);
    }
    tokens.retain(|&token| !text.slice(token).trim().is_empty());
    let mut tags: Vec<Option<(char, &str)>> = vec![None; tokens.len()];
    for (range, label) in fragments {
        let inside = overlapping(&tokens, range);
        if inside.is_empty() {
            notices.add("spans of white space alone, left out", format_args!("{} {range}", document.id));
        }
        inside.clone().for_each(|token| tags[token] = Some((if token == inside.start { 'B' } else { 'I' }, label)));
    }
    let (breaks, mut rows) = (Breaks::Line.positions(&text, &tokens), format!("{DOCUMENT_START}\tO\n\n"));
    for (at, (&token, tag)) in tokens.iter().zip(tags).enumerate() {
        // A span that runs over a line end keeps its sentence going.
        if breaks.binary_search(&at).is_ok() && !matches!(tag, Some(('I', _))) {
            rows.push('\n');
        }
        let tag = tag
            .map_or("O".to_owned(), |(prefix, label)| format!("{prefix}-{}", label.replace(['\t', '\n', '\r'], " ")));
        let _ = writeln!(rows, "{}\t{tag}", text.slice(token).replace(['\t', '\n', '\r'], " "));
    }
    rows + "\n"
}
