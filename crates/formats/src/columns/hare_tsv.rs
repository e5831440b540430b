//! The original HARE's predictions: a row per token, with its document, line, text, gold and score.

use std::fmt::Write;

use crate::columns::tagged::Joiner;
use crate::input::error::{ReadError, quoted};
use crate::input::file::{File, Text};
use crate::input::lines::{FilledLines, Line, first_lines};
use crate::input::notices::Notices;
use crate::{ReadOptions, Record, Stream};
use hare_core::analysis::track::Track;
use hare_core::corpus::Document;
use hare_core::corpus::coverage::{Coverage, Extent};
use hare_core::corpus::gold::{Gold, Span};
use hare_core::corpus::offsets::{CharRange, TextIndex};
use hare_core::corpus::tokens::{Breaks, lines};
use hare_core::scores::packed::{Column, Tokens};
use hare_core::scores::score::Score;
use hare_core::scores::set::{RELEVANT, SetInfo};
use hare_core::scores::{Annotation, ScoredDocument};

/// The first row is among this many filled lines.
const LINES_SEARCHED: usize = 6;

/// How a line splits into fields. The original quotes nothing, and a spreadsheet does.
#[derive(Clone, Copy, Default)]
enum Dialect {
    #[default]
    Plain,
    Quoted(u8),
}

struct Row {
    /// In the file.
    number: usize,
    document: String,
    /// In the document.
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
                builder.has_headers(false).delimiter(delimiter).buffer_capacity(256);
                let record = builder.from_reader(line.as_bytes()).records().flatten().next().unwrap_or_default();
                record.iter().map(str::to_owned).collect()
            }
        };
        while fields.last().is_some_and(|field| field.trim().is_empty()) {
            fields.pop();
        }
        fields
    }

    /// Whether a line is laid out as a row, even if its score is bad.
    fn fits(self, line: &str) -> bool {
        let is_number = |field: &str| field.trim().replace(',', ".").parse::<f64>().is_ok();
        let [_, line, _, gold, score] = &self.fields(line)[..] else { return false };
        is_number(line) && gold_flag(gold).is_ok() && is_number(score)
    }

    /// `None` for a row of empty fields.
    fn row(self, given: &Line) -> Result<Option<Row>, String> {
        let [document, line, token, gold, score] = match <[String; 5]>::try_from(self.fields(&given.content)) {
            Ok(fields) => fields,
            Err(fields) if fields.is_empty() => return Ok(None),
            Err(fields) => {
                return Err(format!("expected 5 fields (document, line, token, gold, score), found {}", fields.len()));
            }
        };
        if token.is_empty() {
            return Err("the token is empty".to_owned());
        }
        Ok(Some(Row {
            number: given.number,
            document: document.trim().to_owned(),
            line: line.trim().to_owned(),
            token: if token.trim().is_empty() { token } else { token.trim().to_owned() },
            score: score.parse().map_err(|cause| format!("bad score: {cause}"))?,
            gold: gold_flag(&gold)?,
        }))
    }
}

fn gold_flag(field: &str) -> Result<Option<bool>, String> {
    match field.trim().to_ascii_lowercase().as_str() {
        "1" | "1.0" | "true" => Ok(Some(true)),
        "0" | "0.0" | "false" => Ok(Some(false)),
        "" | "-1" => Ok(None),
        _ => Err(format!("gold must be 0 or 1, found {}", quoted(field))),
    }
}

#[derive(Clone, Copy, Default)]
struct Layout {
    dialect: Dialect,
    /// How many filled lines come before the first that fits.
    lines_above: usize,
}

impl Layout {
    fn of(head: &str) -> Option<Self> {
        first_lines(head).take(LINES_SEARCHED).enumerate().find_map(|(lines_above, line)| {
            let dialect = Dialect::ALL.into_iter().find(|dialect| dialect.fits(line))?;
            Some(Self { dialect, lines_above })
        })
    }

    /// `position` is the line's among the filled ones.
    fn row(self, line: &Line, position: usize, file: &File, notices: &Notices) -> Result<Option<Row>, ReadError> {
        let place = file.line(line.number);
        // A first row with a fault is still a row, and is refused as one.
        let is_row =
            || self.dialect.fields(&line.content).get(1).is_some_and(|field| field.trim().parse::<u32>().is_ok());
        if position < self.lines_above && !is_row() {
            notices.add("lines above the first row, taken for a title or header", place);
            return Ok(None);
        }
        self.dialect.row(line).map_err(|cause| place.error(cause))
    }
}

pub fn is_recognised(head: &str) -> bool {
    let names_text =
        |line: &str| line.split(|c: char| !c.is_alphanumeric()).any(|name| name.eq_ignore_ascii_case("text"));
    Layout::of(head).is_some_and(|layout| !first_lines(head).take(layout.lines_above).any(names_text))
}

pub fn read(text: Text, reading: &ReadOptions) -> Result<Stream, ReadError> {
    let file = text.file.clone();
    let notices = reading.notices.clone();
    let layout = Layout::of(&text.head).unwrap_or_default();
    let provenance = [("imported from".to_owned(), file.name.clone())].into();
    let set = SetInfo { provenance, ..SetInfo::binary(file.title()) };
    let row = move |(position, line): (usize, Result<Line, ReadError>)| layout.row(&line?, position, &file, &notices);
    let mut rows = FilledLines::of(text).enumerate().map(row).filter_map(Result::transpose).peekable();
    let records = std::iter::from_fn(move || {
        let record = rows.next()?.and_then(|first| {
            let mut own = vec![first];
            while let Some(row) = rows.next_if(|next| !next.as_ref().is_ok_and(|next| next.document != own[0].document))
            {
                own.push(row?);
            }
            Ok(record(&own))
        });
        Some(record)
    });
    Ok(Stream { sets: vec![set], shards: None, records: Box::new(records) })
}

/// From the rows of one document, which are not none.
fn record(rows: &[Row]) -> Record {
    let mut joiner = Joiner::default();
    let mut gold = Gold::default();
    let mut reviewed = Vec::new();
    for line in rows.chunk_by(|a, b| a.line == b.line) {
        for run in line.chunk_by(|a, b| a.gold == b.gold) {
            let placed: Vec<CharRange> = run.iter().map(|row| joiner.push(&row.token)).collect();
            let range = CharRange::new(placed[0].start, placed[placed.len() - 1].end);
            let Some(is_relevant) = run[0].gold else { continue };
            reviewed.push(range);
            if is_relevant {
                gold.spans.push(Span::new(range, RELEVANT));
            }
        }
        joiner.end_line();
    }
    if rows.iter().any(|row| row.gold.is_none()) {
        gold.coverage = Coverage::for_all_labels(Extent::of(Some(reviewed)));
    }
    let scores: Vec<Score> = rows.iter().map(|row| row.score).collect();
    let tokens = Tokens::in_text(&joiner.text, &joiner.tokens, Breaks::Line);
    let annotations = vec![Some(Annotation::new(tokens, vec![Column::new(&scores).into()]))];
    let gold = (!gold.is_void()).then_some(gold);
    let document = Document { gold, ..joiner.into_document(rows[0].document.clone()) };
    Record { line: Some(rows[0].number), scored: ScoredDocument { annotations, ..document.into() } }
}

/// A document's rows. Gold is -1 where it is not known.
pub fn rows(document: &Document, tokens: &[CharRange], track: &Track, notices: &Notices) -> String {
    let one_field = |text: &str| text.replace(['\t', '\n', '\r'], " ");
    let id = one_field(&document.id);
    if tokens.is_empty() {
        notices.add("documents with no tokens, which have no rows", &document.id);
    } else if id != document.id {
        notices.add("ids whose tabs or line ends became spaces", quoted(&document.id));
    }
    let text = TextIndex::new(&document.text);
    let mut rows = String::new();
    for (number, line) in lines(track.breaks.ones(), tokens.len()).enumerate() {
        for token in line {
            let word = one_field(text.slice(tokens[token]));
            let gold = track.gold.as_ref().and_then(|gold| gold.get(token)).map_or(-1, i32::from);
            let score = track.score(token).value();
            let _ = writeln!(rows, "{id}\t{number}\t{word}\t{gold}\t{score:.4}");
        }
    }
    rows
}
