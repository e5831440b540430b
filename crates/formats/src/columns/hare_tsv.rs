//! The original HARE's predictions (document, line, token, gold, score) and its transitions file.

use std::fmt::Write;

use crate::ReadOptions;
use crate::Record;
use crate::Stream;
use crate::columns::tagged::Joiner;
use crate::input::detect::first_lines;
use crate::input::error::{ReadError, quoted};
use crate::input::file::{File, Text};
use crate::input::notices::Notices;
use hare_core::analysis::track::Track;
use hare_core::corpus::Document;
use hare_core::corpus::gold::{Gold, Span};
use hare_core::corpus::offsets::{CharRange, TextIndex};
use hare_core::corpus::tokens::{Breaks, lines};
use hare_core::scores::packed::{Column, Tokens};
use hare_core::scores::score::Score;
use hare_core::scores::set::{RELEVANT, SetInfo, Transitions};
use hare_core::scores::{Annotation, ScoredDocument};

/// How a line splits into fields. The original quotes nothing, and a spreadsheet does.
#[derive(Clone, Copy)]
enum Dialect {
    Plain,
    Quoted(u8),
}

struct Row {
    document: String,
    line: String,
    token: String,
    gold: Option<bool>,
    score: Score,
}

impl Dialect {
    const ALL: [Self; 5] =
        [Self::Plain, Self::Quoted(b'\t'), Self::Quoted(b','), Self::Quoted(b';'), Self::Quoted(b'|')];

    fn fields(self, line: &str) -> Vec<String> {
        let mut fields: Vec<String> = match self {
            Self::Plain => line.split('\t').map(str::to_owned).collect(),
            Self::Quoted(delimiter) => {
                let mut builder = csv::ReaderBuilder::new();
                let mut reader =
                    builder.has_headers(false).delimiter(delimiter).buffer_capacity(256).from_reader(line.as_bytes());
                reader.records().flatten().next().iter().flatten().map(str::to_owned).collect()
            }
        };
        while fields.last().is_some_and(|field| field.trim().is_empty()) {
            fields.pop();
        }
        fields
    }

    /// Whether a line is laid out as a row, even if its score is bad.
    fn shapes(self, line: &str) -> bool {
        let is_number = |field: &str| field.trim().replace(',', ".").parse::<f64>().is_ok();
        matches!(&self.fields(line)[..], [_, line, _, gold, score] if is_number(line) && flag(gold).is_ok() && is_number(score))
    }

    /// The dialect, and how many filled lines of title or header come before the rows.
    fn of(head: &str) -> Option<(Self, usize)> {
        let fits = |(skipped, line)| Some((Self::ALL.into_iter().find(|dialect| dialect.shapes(line))?, skipped));
        first_lines(head).take(6).enumerate().find_map(fits)
    }

    fn row(self, line: &str) -> Result<Option<Row>, String> {
        match <[String; 5]>::try_from(self.fields(line)) {
            Ok([_, _, token, ..]) if token.is_empty() => Err("the token is empty".to_owned()),
            Ok([document, line, token, gold, score]) => {
                let score = score.parse().map_err(|cause| format!("bad score: {cause}"))?;
                let token = if token.trim().is_empty() { token } else { token.trim().to_owned() };
                Ok(Some(Row {
                    document: document.trim().to_owned(),
                    line: line.trim().to_owned(),
                    token,
                    gold: flag(&gold)?,
                    score,
                }))
            }
            Err(fields) if fields.is_empty() => Ok(None),
            Err(fields) => {
                Err(format!("expected 5 fields (document, line, token, gold, score), found {}", fields.len()))
            }
        }
    }
}

fn flag(field: &str) -> Result<Option<bool>, String> {
    match field.trim().to_ascii_lowercase().as_str() {
        "1" | "1.0" | "true" => Ok(Some(true)),
        "0" | "0.0" | "false" => Ok(Some(false)),
        "" | "-1" => Ok(None),
        _ => Err(format!("gold must be 0 or 1, found {}", quoted(field))),
    }
}

pub fn is_recognised(head: &str) -> bool {
    let names_text =
        |line: &str| line.split(|c: char| !c.is_alphanumeric()).any(|name| name.eq_ignore_ascii_case("text"));
    Dialect::of(head).is_some_and(|(_, skipped)| !first_lines(head).take(skipped).any(names_text))
}

pub fn read(text: Text, reading: &ReadOptions) -> Result<Stream, ReadError> {
    let (file, notices) = (text.file.clone(), reading.notices.clone());
    let (dialect, skipped) = Dialect::of(&text.head).unwrap_or((Dialect::Plain, 0));
    let provenance = [("imported from".to_owned(), file.name.clone())].into();
    let set = SetInfo { provenance, ..SetInfo::binary(file.title()) };
    let rows = text.lines().filled().enumerate().filter_map(move |(position, line)| {
        let row = line.and_then(|(number, line)| {
            let is_data =
                |line: &str| dialect.fields(line).get(1).is_some_and(|field| field.trim().parse::<u32>().is_ok());
            if position < skipped && !is_data(&line) {
                notices.add("lines above the first row, taken for a title or header", file.line(number));
                return Ok(None);
            }
            Ok(dialect.row(&line).map_err(|cause| file.line(number).error(cause))?.map(|row| (number, row)))
        });
        row.transpose()
    });
    let mut rows = rows.peekable();
    let records = std::iter::from_fn(move || {
        let document = rows.next()?.and_then(|(number, first)| {
            let (id, mut all) = (first.document.clone(), vec![first]);
            while let Some(row) = rows.next_if(|row| row.as_ref().map_or(true, |(_, row)| row.document == id)) {
                all.push(row?.1);
            }
            Ok(record(number, id, &all))
        });
        Some(document)
    });
    Ok(Stream { sets: vec![set], records: Box::new(records) })
}

fn record(line: usize, id: String, rows: &[Row]) -> Record {
    let (mut joiner, mut gold, mut reviewed) = (Joiner::default(), Gold::default(), Vec::new());
    for line in rows.chunk_by(|a, b| a.line == b.line) {
        let first = joiner.tokens.len();
        for run in line.chunk_by(|a, b| a.gold == b.gold) {
            let placed: Vec<CharRange> =
                run.iter().map(|row| joiner.push(&row.token, joiner.tokens.len() == first)).collect();
            let range = CharRange::new(placed[0].start, placed[placed.len() - 1].end);
            gold.spans.extend((run[0].gold == Some(true)).then(|| Span::new(range, RELEVANT)));
            reviewed.extend(run[0].gold.map(|_| range));
        }
    }
    gold.reviewed = rows.iter().any(|row| row.gold.is_none()).then_some(reviewed);
    let scores: Vec<Score> = rows.iter().map(|row| row.score).collect();
    let tokens = Tokens::in_text(&joiner.text, &joiner.tokens, Breaks::Line);
    let annotations = vec![Some(Annotation { tokens, labels: vec![Column::new(&scores).into()] })];
    let document = Document { gold: Some(gold).filter(|gold| !gold.is_void()), ..joiner.into_document(id) };
    (Some(line), ScoredDocument { annotations, ..document.into() })
}

/// A document's rows. Gold is -1 where it is not known.
pub fn rows(document: &Document, tokens: &[CharRange], track: &Track, notices: &Notices) -> String {
    let (text, mut rows) = (TextIndex::new(&document.text), String::new());
    let one_field = |text: &str| text.replace(['\t', '\n', '\r'], " ");
    let id = one_field(&document.id);
    if tokens.is_empty() {
        notices.add("documents with no tokens, which have no rows", &document.id);
    } else if id != document.id {
        notices.add("ids whose tabs or line ends became spaces", quoted(&document.id));
    }
    for (number, line) in lines(track.breaks.ones(), tokens.len()).enumerate() {
        for token in line {
            let gold = track.gold.as_ref().and_then(|gold| gold.get(token)).map_or(-1, i32::from);
            let _ = writeln!(
                rows,
                "{id}\t{number}\t{}\t{gold}\t{:.4}",
                one_field(text.slice(tokens[token])),
                track.score(token).value()
            );
        }
    }
    rows
}

/// Two rows of two numbers: probabilities or counts, from the row's state to the column's.
pub fn transitions(file: &File, notices: &Notices) -> Result<Transitions, ReadError> {
    let mut rows: Vec<[f64; 2]> = Vec::new();
    for line in file.read()?.lines().filled() {
        let (number, line) = line?;
        let spaced = line.replace([';', '|', '"', '[', ']'], " ").replace(", ", " ");
        let fields: Vec<&str> = spaced.split_whitespace().collect();
        let fields =
            if let [only] = fields[..] { only.split(',').filter(|field| !field.is_empty()).collect() } else { fields };
        let numbers = fields.iter().map(|field| field.trim_end_matches(',').replace(',', ".").parse::<f64>());
        match numbers.collect::<Result<Vec<_>, _>>().as_deref() {
            Ok([]) => {}
            Ok(&[a, b]) if rows.len() < 2 => rows.push([a, b]),
            Err(_) if line.starts_with('#') => {}
            _ => {
                return Err(file
                    .line(number)
                    .error(format!("expected two rows of two numbers, found {}", quoted(&line))));
            }
        }
    }
    let mut rows: [[f64; 2]; 2] =
        rows.try_into().map_err(|_| file.whole().error("expected two rows of two numbers"))?;
    let sums_to_one = |rows: [[f64; 2]; 2]| rows.iter().all(|[a, b]| (a + b - 1.0).abs() < 1e-3);
    let turned = [0, 1].map(|column| rows.map(|row| row[column]));
    // Segments are entered as often as they are left, so counts normalised by column are the transpose.
    if !sums_to_one(rows) && sums_to_one(turned) {
        notices.add("transition matrices normalised by column, and so transposed", &file.path);
        rows = turned;
    } else if !sums_to_one(rows) {
        notices.add("transition matrices whose rows were scaled to sum to 1", &file.path);
    }
    rows.try_into().map_err(|cause: String| file.whole().error(cause))
}
