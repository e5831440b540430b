//! WebAnno TSV 3, as INCEpTION exports it: one document per file, with offsets in UTF-16 units.

use std::collections::HashMap;

use crate::columns::webanno_syntax::{Entry, Kind, Layer, split, unescape};
use crate::input::counting::{Offsets, RawRange};
use crate::input::error::{ReadError, quoted};
use crate::input::file::{File, MAX_LINE_BYTES, Text};
use crate::input::lines::FilledLines;
use crate::input::locate::{Convention, RawSpan, Target, locate};
use crate::input::spans::{RawGold, RawRelation, raw_range};
use crate::{ReadOptions, Record, Stream};
use hare_core::corpus::offsets::char_count;
use hare_core::corpus::{Document, tokens};

/// The file holds no text between sentences, only its length. More than this is a damaged offset.
const MAX_GAP: u32 = 100_000;

/// The row of a token, or of a part of one.
struct Row<'a> {
    line: usize,
    /// Such as `1-2`, or `1-2.1` for a part.
    address: &'a str,
    range: RawRange,
    word: &'a str,
    columns: Vec<&'a str>,
}

impl<'a> Row<'a> {
    fn parse(content: &'a str, line: usize) -> Result<Self, String> {
        let fields: Vec<&str> = content.split('\t').collect();
        let malformed =
            || format!("expected a token's number, offsets and text between tabs, found {}", quoted(content));
        let [address, offsets, word, ref columns @ ..] = fields[..] else { return Err(malformed()) };
        let (start, end) = offsets.split_once('-').ok_or_else(malformed)?;
        Ok(Self { line, address, range: raw_range(start, end)?, word, columns: columns.to_vec() })
    }

    fn entries(&self, column: usize) -> Result<Vec<&'a str>, String> {
        let cell = self.columns.get(column).ok_or("the row has fewer columns than the header declares")?;
        Ok(split(cell, '|'))
    }

    /// Most versions write the token as it is, and some escape it. Its length tells which.
    fn token(&self) -> RawSpan {
        let length = self.range.end.saturating_sub(self.range.start) as usize;
        let is_plain = self.word.encode_utf16().count() == length;
        let quote = if is_plain { self.word.to_owned() } else { unescape(self.word) };
        RawSpan { quote: Some(quote), ..RawSpan::new(self.range, "", self.line) }
    }
}

/// The gold layers' spans and relations so far.
#[derive(Default)]
struct Annotations {
    raw: RawGold,
    /// The indices of the spans that may go on in a later row, by id.
    numbered: HashMap<String, usize>,
}

/// A span is known by its number, or else by its token, and only within its layer.
fn span_id(layer: &str, name: &str) -> String {
    format!("{layer} {name}")
}

impl Annotations {
    fn add(&mut self, layer: &Layer, row: &Row) -> Result<(), String> {
        let lasts = row.entries(layer.last_column)?.into_iter().chain(std::iter::repeat(""));
        for (entry, last) in row.entries(layer.label_column.unwrap_or(layer.last_column))?.into_iter().zip(lasts) {
            let Entry { value, number } = Entry::parse(entry);
            if value == "_" || value.is_empty() {
                continue;
            }
            match layer.kind {
                Kind::Span => self.add_span(layer, value, number, row),
                // The links of a chain share its number, and differ in their last column.
                Kind::Chain => self.add_span(layer, value, Some(last), row),
                Kind::Relation => self.add_relation(layer, value, Entry::parse(last), row),
            }
        }
        Ok(())
    }

    fn add_span(&mut self, layer: &Layer, value: &str, number: Option<&str>, row: &Row) {
        let id = span_id(&layer.full_name, number.unwrap_or(row.address));
        if let Some(&known) = self.numbered.get(&id) {
            let range = &mut self.raw.spans[known].ranges[0];
            range.start = range.start.min(row.range.start);
            range.end = range.end.max(row.range.end);
            return;
        }
        if number.is_some() {
            self.numbered.insert(id.clone(), self.raw.spans.len());
        }
        self.raw.spans.push(RawSpan { id: Some(id), ..RawSpan::new(row.range, layer.label(value), row.line) });
    }

    /// A relation stands in its target's row. `source` is the other token, and the two spans' numbers or 0.
    fn add_relation(&mut self, layer: &Layer, value: &str, source: Entry, row: &Row) {
        let (from, to) = source.number.and_then(|numbers| numbers.split_once('_')).unwrap_or(("0", "0"));
        let base = layer.base.as_deref().unwrap_or_default();
        let end = |address: &str, number: &str| span_id(base, if number == "0" { address } else { number });
        self.raw.relations.push(RawRelation {
            from: end(source.value, from),
            to: end(row.address, to),
            label: layer.label(value),
            line: row.line,
        });
    }
}

#[derive(Default)]
struct Parser {
    layers: Vec<Layer>,
    text: String,
    /// The text's length in UTF-16 units.
    reached: u32,
    /// A sentence is placed once its first token gives its offset.
    sentence: Option<String>,
    tokens: Vec<RawSpan>,
    annotations: Annotations,
}

impl Parser {
    fn line(&mut self, content: &str, line: usize) -> Result<(), String> {
        let Some((key, value)) = content.strip_prefix('#').and_then(|header| header.split_once('=')) else {
            return self.row(&Row::parse(content, line)?);
        };
        match key {
            "FORMAT" if !value.starts_with("WebAnno TSV 3") => {
                return Err(format!("only WebAnno TSV 3 is read, and this is {}", quoted(value)));
            }
            "T_SP" => self.declare(Kind::Span, value),
            "T_CH" => self.declare(Kind::Chain, value),
            "T_RL" => self.declare(Kind::Relation, value),
            "Text" => match &mut self.sentence {
                Some(sentence) => sentence.extend(["\n", &unescape(value)]),
                None => self.sentence = Some(unescape(value)),
            },
            _ => {}
        }
        Ok(())
    }

    fn declare(&mut self, kind: Kind, declaration: &str) {
        let first_column = self.layers.last().map_or(0, |layer| layer.last_column + 1);
        self.layers.push(Layer::parse(kind, declaration, first_column));
    }

    fn place_sentence(&mut self, sentence: &str, start: u32) -> Result<(), String> {
        let reached = self.reached;
        if start < reached || start - reached > MAX_GAP || self.text.len() >= MAX_LINE_BYTES {
            return Err(format!("the sentence starts at {start}, but the text before it ends at {reached}"));
        }
        self.text.extend((reached..start).map(|at| if at == reached && reached > 0 { '\n' } else { ' ' }));
        self.text.push_str(sentence);
        self.reached = start + sentence.encode_utf16().count() as u32;
        Ok(())
    }

    fn row(&mut self, row: &Row) -> Result<(), String> {
        if let Some(sentence) = self.sentence.take() {
            self.place_sentence(&sentence, row.range.start)?;
        }
        if !row.address.contains('.') {
            self.tokens.push(row.token());
        }
        for layer in self.layers.iter().filter(|layer| !layer.is_grammar()) {
            self.annotations.add(layer, row)?;
        }
        Ok(())
    }

    fn finish(self, file: &File, reading: &ReadOptions) -> Result<Document, ReadError> {
        if self.sentence.is_some() {
            return Err(file.whole().error("the file is cut off: its last sentence has no tokens"));
        }
        let target = Target::new(&self.text, Convention::Exactly(Offsets::Utf16), &file.path);
        let mut given = locate(&self.tokens, target, reading)?.concat();
        given.retain(|token| !token.is_empty());
        tokens::check(given.iter().copied(), char_count(&self.text)).map_err(|cause| file.whole().error(cause))?;
        for layer in self.layers.iter().filter(|layer| layer.is_grammar()) {
            reading.notices.add("layers of grammar, left out", format_args!("{}, {}", file.path, layer.name()));
        }
        let has_only_grammar = !self.layers.is_empty() && self.layers.iter().all(Layer::is_grammar);
        let gold = if has_only_grammar { None } else { Some(self.annotations.raw.check(target, reading)?) };
        Ok(Document { given_tokens: Some(given), gold, ..Document::new(file.title(), self.text) })
    }
}

pub fn read(text: Text, reading: &ReadOptions) -> Result<Stream, ReadError> {
    let file = text.file.clone();
    let mut parser = Parser::default();
    for line in FilledLines::of(text) {
        let line = line?;
        parser.line(&line.content, line.number).map_err(|cause| file.line(line.number).error(cause))?;
    }
    Ok(Stream::of_list(vec![Record::at(1, parser.finish(&file, reading)?)]))
}
