//! WebAnno TSV 3, as INCEpTION exports it: one document per file, with offsets in UTF-16 units.

use std::collections::HashMap;

use crate::ReadOptions;
use crate::Stream;
use crate::input::error::{ReadError, quoted};
use crate::input::file::{MAX_LINE_BYTES, Text};
use crate::input::spans::{RawGold, RawRelation, RawSpan, Unit, locate_all, offset};
use hare_core::corpus::Document;
use hare_core::corpus::offsets::char_count;
use hare_core::corpus::tokens;

/// The file holds no text between sentences, only its length. More than this is a damaged offset.
const MAX_GAP: u32 = 100_000;
/// The features that name a span's class in the built-in layers, and in most custom ones.
const LABEL_FEATURES: [&str; 4] = ["value", "label", "posvalue", "dependencytype"];

#[derive(PartialEq)]
enum Kind {
    Span,
    Chain,
    Relation,
}

struct Layer {
    kind: Kind,
    name: String,
    /// Among the columns that follow the token's text.
    label_column: usize,
    end_column: usize,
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
    raw: RawGold,
    /// The spans that carry a number, by layer and number.
    numbered: HashMap<(usize, String), usize>,
}

fn unescape(text: &str) -> String {
    let (mut plain, mut chars) = (String::new(), text.chars());
    while let Some(c) = chars.next() {
        plain.push(match (c == '\\').then(|| chars.next()).flatten() {
            Some('t') => '\t',
            Some('n') => '\n',
            Some('r') => '\r',
            Some('f') => '\u{c}',
            escaped => escaped.unwrap_or(c),
        });
    }
    plain
}

/// Splits at each `separator` that is not escaped.
fn split(text: &str, separator: char) -> Vec<&str> {
    let mut escaped = false;
    let is_separator = |c| {
        let found = c == separator && !escaped;
        escaped = c == '\\' && !escaped;
        found
    };
    text.split(is_separator).collect()
}

/// An entry's value and its number in brackets, if it has one.
fn numbered(entry: &str) -> (&str, Option<&str>) {
    match split(entry, '[')[..] {
        [value, number] => (value, number.strip_suffix(']')),
        _ => (entry, None),
    }
}

impl Parser {
    fn layer(&mut self, kind: Kind, declaration: &str) {
        let mut parts = declaration.trim().split('|').filter(|part| !part.is_empty());
        let name = parts.next().and_then(|name| name.rsplit('.').next()).unwrap_or("Span").to_owned();
        let features: Vec<String> = parts.map(str::to_lowercase).collect();
        let first = self.layers.last().map_or(0, |layer| layer.end_column);
        // A slot takes two columns: its role, then its target's type.
        let is_plain =
            |&at: &usize| !features[at].starts_with("role_") && (at == 0 || !features[at - 1].starts_with("role_"));
        let known = features.iter().position(|feature| LABEL_FEATURES.contains(&feature.as_str()));
        let label = known.or_else(|| (0..features.len()).find(is_plain)).unwrap_or(0);
        self.layers.push(Layer { kind, name, label_column: first + label, end_column: first + features.len().max(1) });
    }

    fn place_sentence(&mut self, sentence: String, start: u32) -> Result<(), String> {
        let gap = start.checked_sub(self.reached).filter(|&gap| gap <= MAX_GAP && self.text.len() < MAX_LINE_BYTES);
        let gap = gap.ok_or_else(|| {
            format!("the sentence starts at {start}, but the text before it ends at {}", self.reached)
        })?;
        self.text.extend((0..gap).map(|at| if at == 0 && self.reached > 0 { '\n' } else { ' ' }));
        self.text.push_str(&sentence);
        self.reached = start + sentence.encode_utf16().count() as u32;
        Ok(())
    }

    fn row(&mut self, row: &str, line: usize) -> Result<(), String> {
        let fields: Vec<&str> = row.split('\t').collect();
        let malformed = || format!("expected a token's number, offsets and text between tabs, found {}", quoted(row));
        let [address, offsets, word, ref columns @ ..] = fields[..] else { return Err(malformed()) };
        let (start, end) = offsets.split_once('-').ok_or_else(malformed)?;
        let (start, end) = (offset(start)?, offset(end)?);
        if let Some(sentence) = self.sentence.take() {
            self.place_sentence(sentence, start)?;
        }
        let is_token = !address.contains('.');
        if is_token {
            self.tokens.push(RawSpan {
                offsets: vec![(start, end)],
                quote: Some(unescape(word)),
                line,
                ..RawSpan::default()
            });
        }
        for (index, layer) in self.layers.iter().enumerate() {
            let column = |at: usize| {
                columns
                    .get(at)
                    .map(|column| split(column, '|'))
                    .ok_or("the row has fewer columns than the header declares")
            };
            let label = |value: &str| if value == "*" { layer.name.clone() } else { unescape(value) };
            for (entry, last) in column(layer.label_column)?
                .into_iter()
                .zip(column(layer.end_column - 1)?.into_iter().chain(std::iter::repeat("")))
            {
                let (value, number) = numbered(entry);
                if value == "_" || value.is_empty() {
                    continue;
                } else if layer.kind == Kind::Relation {
                    let (source, numbers) = numbered(last);
                    let (from, to) = numbers.and_then(|numbers| numbers.split_once('_')).unwrap_or(("0", "0"));
                    let name = |address: &str, number: &str| {
                        if number == "0" { address.to_owned() } else { number.to_owned() }
                    };
                    self.raw.relations.push(RawRelation {
                        from: name(source, from),
                        to: name(address, to),
                        label: label(value),
                        line,
                    });
                    continue;
                }
                // The links of a chain share its number, and differ in their last column.
                let key =
                    if layer.kind == Kind::Chain { Some(last) } else { number }.map(|key| (index, key.to_owned()));
                match key.as_ref().and_then(|key| self.numbered.get(key)) {
                    Some(&known) => {
                        let range = &mut self.raw.spans[known].offsets[0];
                        *range = (range.0.min(start), range.1.max(end));
                    }
                    None => {
                        self.numbered.extend(key.map(|key| (key, self.raw.spans.len())));
                        let id = (layer.kind == Kind::Span).then(|| number.unwrap_or(address).to_owned());
                        self.raw.spans.push(RawSpan {
                            id,
                            label: label(value),
                            offsets: vec![(start, end)],
                            quote: None,
                            line,
                        });
                    }
                }
            }
        }
        Ok(())
    }
}

pub fn read(text: Text, reading: &ReadOptions) -> Result<Stream, ReadError> {
    let (file, mut parser) = (text.file.clone(), Parser::default());
    for line in text.lines().filled() {
        let (line, content) = line?;
        match content.split_once('=').filter(|_| content.starts_with('#')) {
            Some(("#FORMAT", version)) if !version.starts_with("WebAnno TSV 3") => {
                return Err(file
                    .line(line)
                    .error(format!("only WebAnno TSV 3 is read, and this is {}", quoted(version))));
            }
            Some(("#T_SP", layer)) => parser.layer(Kind::Span, layer),
            Some(("#T_CH", layer)) => parser.layer(Kind::Chain, layer),
            Some(("#T_RL", layer)) => parser.layer(Kind::Relation, layer),
            Some(("#Text", part)) => match &mut parser.sentence {
                Some(sentence) => sentence.extend(["\n", &unescape(part)]),
                None => parser.sentence = Some(unescape(part)),
            },
            Some(_) => {}
            None => parser.row(&content, line).map_err(|cause| file.line(line).error(cause))?,
        }
    }
    if parser.sentence.is_some() {
        return Err(file.whole().error("the file is cut off: its last sentence has no tokens"));
    }
    let Parser { text, tokens, raw, .. } = parser;
    let mut tokens = locate_all(&tokens, &text, &[Unit::Utf16], &file.path)?.concat();
    tokens.retain(|token| !token.is_empty());
    tokens::check(tokens.iter().copied(), char_count(&text)).map_err(|cause| file.whole().error(cause))?;
    let gold = raw.check(&text, &[Unit::Utf16], &file.path, &reading.notices)?;
    Ok(Stream::of_list(vec![(
        1,
        Document { given_tokens: Some(tokens), gold: Some(gold), ..Document::new(file.title(), text) },
    )]))
}
