//! BibTeX and BibLaTeX, as databases export them: keys may repeat or hold spaces, and fields' names may too.

use std::collections::HashMap;

use super::fields::{Fields, by_position, paired, year_in};
use super::latex;
use crate::input::error::{ReadError, quoted};
use crate::input::file::Text;
use crate::input::lines::{LineIndex, first_lines};
use crate::{Options, Stream};

const AS_RIS: [(&str, &str); 21] = [
    ("title", "TI"),
    ("abstract", "AB"),
    ("author", "AU"),
    ("editor", "A2"),
    ("year", "PY"),
    ("date", "DA"),
    ("doi", "DO"),
    ("journal", "JF"),
    ("journaltitle", "JF"),
    ("booktitle", "T2"),
    ("volume", "VL"),
    ("number", "IS"),
    ("pages", "SP"),
    ("keywords", "KW"),
    ("author_keywords", "KW"),
    ("url", "UR"),
    ("language", "LA"),
    ("issn", "SN"),
    ("isbn", "SN"),
    ("publisher", "PB"),
    ("note", "N1"),
];
const KINDS: [(&str, &str); 14] = [
    ("article", "JOUR"),
    ("book", "BOOK"),
    ("inbook", "CHAP"),
    ("incollection", "CHAP"),
    ("inproceedings", "CPAPER"),
    ("conference", "CPAPER"),
    ("proceedings", "CONF"),
    ("phdthesis", "THES"),
    ("mastersthesis", "THES"),
    ("thesis", "THES"),
    ("techreport", "RPRT"),
    ("report", "RPRT"),
    ("online", "ELEC"),
    ("misc", "GEN"),
];
/// `@string` abbreviations can be built of each other, and so double on every line.
const MAX_GROWTH: usize = 20;

/// The type of the entry that `text` starts with, what follows its opening bracket, and the closing one.
fn entry_start(text: &str) -> Option<(String, &str, char)> {
    let after = text.strip_prefix('@')?.trim_start_matches([' ', '\t']);
    let (kind, rest) = after.split_at(after.find(|character: char| !character.is_ascii_alphabetic())?);
    let rest = rest.trim_start();
    let closing = if rest.starts_with('{') { '}' } else { ')' };
    let body = rest.strip_prefix(['{', '(']).filter(|_| !kind.is_empty())?;
    Some((kind.to_ascii_lowercase(), body, closing))
}

/// Notes that quote an entry are no export, so only a database's own heading may come first.
pub fn is_recognised(head: &str) -> bool {
    let is_heading = |line: &str| line.starts_with('%') || line == "Scopus" || line.starts_with("EXPORT DATE");
    let first = first_lines(head).map(str::trim).find(|line| !is_heading(line));
    let is_known = |kind: &str| paired(&KINDS, kind).is_some() || matches!(kind, "string" | "preamble" | "comment");
    first.and_then(entry_start).is_some_and(|(kind, ..)| is_known(&kind))
}

struct Parser<'a> {
    rest: &'a str,
    abbreviations: HashMap<String, String>,
    /// How many more bytes the abbreviations may stand for.
    allowance: usize,
}

impl<'a> Parser<'a> {
    /// Between entries, anything is a comment.
    fn next_entry(&mut self) -> Option<(String, char)> {
        loop {
            self.rest = &self.rest[self.rest.find(['@', '%'])?..];
            if let Some((kind, body, closing)) = entry_start(self.rest) {
                self.rest = body;
                return Some((kind, closing));
            }
            self.rest =
                if self.rest.starts_with('%') { self.rest.split_once(['\n', '\r'])?.1 } else { &self.rest[1..] };
        }
    }

    fn skip_blanks(&mut self) {
        self.rest = self.rest.trim_start();
        while self.rest.starts_with('%') {
            self.rest = self.rest.split_once(['\n', '\r']).map_or("", |(_, rest)| rest.trim_start());
        }
    }

    fn eat(&mut self, sign: char) -> bool {
        self.skip_blanks();
        self.rest.strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    fn up_to(&mut self, ends: &[char]) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(ends).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken.trim()
    }

    /// Up to a `closing` sign outside all braces.
    fn enclosed(&mut self, closing: char) -> Result<&'a str, String> {
        let mut depth = 0usize;
        let mut characters = self.rest.char_indices();
        while let Some((at, character)) = characters.next() {
            match character {
                // A path may end in a backslash, which then escapes nothing.
                '\\' if !ends_field(&self.rest[at + 1..]) || depth > 0 => _ = characters.next(),
                _ if character == closing && depth == 0 => {
                    let inside = &self.rest[..at];
                    self.rest = &self.rest[at + 1..];
                    return Ok(inside);
                }
                '{' => depth += 1,
                '}' => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
        Err(format!("the closing {closing} is missing, so the file may be cut off"))
    }

    /// Pieces that `#` joins: in braces, in quotes, or a bare number or abbreviation.
    fn value(&mut self, closing: char) -> Result<String, String> {
        let mut value = String::new();
        loop {
            if self.eat('{') {
                value.push_str(self.enclosed('}')?);
            } else if self.eat('"') {
                value.push_str(self.enclosed('"')?);
            } else {
                let word = self.up_to(&[',', '#', '\n', closing]);
                let meaning = self.abbreviations.get(&word.to_lowercase()).map_or(word, String::as_str);
                let left = self.allowance.checked_sub(meaning.len());
                self.allowance = left.ok_or(format!("abbreviations make the file over {MAX_GROWTH} times as long"))?;
                value.push_str(meaning);
            }
            if !self.eat('#') {
                return Ok(value);
            }
        }
    }

    fn fields(&mut self, closing: char) -> Result<Vec<(String, String)>, String> {
        let mut fields = Vec::new();
        loop {
            while self.eat(',') {}
            if self.eat(closing) {
                return Ok(fields);
            }
            let name = self.up_to(&['=', '{', '}', '@', ',']);
            if self.rest.is_empty() {
                return Err(format!("the closing {closing} is missing, so the file may be cut off"));
            } else if !self.eat('=') {
                let found = self.rest.lines().next().unwrap_or_default();
                return Err(format!("expected a field and \"=\", found {}", quoted(&format!("{name}{found}"))));
            }
            fields.push((name.to_lowercase(), self.value(closing)?));
        }
    }

    /// `None` for an entry that is no reference.
    fn entry(&mut self, kind: &str, closing: char, line: usize) -> Result<Option<Fields>, String> {
        match kind {
            "comment" | "preamble" => _ = self.enclosed(closing)?,
            "string" => {
                let defined = self.fields(closing)?;
                self.abbreviations.extend(defined);
            }
            _ => {
                let key = self.key(closing);
                return Ok(Some(as_ris(line, kind, key, &self.fields(closing)?)));
            }
        }
        Ok(None)
    }

    /// Some exports have none.
    fn key(&mut self, closing: char) -> &'a str {
        let before = self.rest;
        let key = self.up_to(&[',', closing]);
        if key.contains('=') && key.contains(['{', '"']) {
            self.rest = before;
            return "";
        }
        key
    }
}

fn ends_field(text: &str) -> bool {
    text.starts_with("},\n") || text.starts_with("},\r")
}

/// `and` parts names, but not within braces, as in `{Food and Drug Administration}`.
fn names(list: &str) -> Vec<String> {
    let mut names = vec![String::new()];
    let mut depth = 0;
    for word in list.split_whitespace() {
        depth += word.matches('{').count();
        depth = depth.saturating_sub(word.matches('}').count());
        match names.last_mut() {
            Some(name) if depth > 0 || !word.eq_ignore_ascii_case("and") => name.extend([word, " "]),
            _ => names.push(String::new()),
        }
    }
    names
}

fn as_ris(line: usize, kind: &str, key: &str, entry: &[(String, String)]) -> Fields {
    let value_of = |wanted: &str| entry.iter().find(|(name, _)| name == wanted).map(|(_, value)| value.as_str());
    let mut fields = Fields::at(line);
    fields.add("TY", paired(&KINDS, kind).unwrap_or("GEN"));
    fields.add("ID", key);
    let subtitle = value_of("subtitle").filter(|subtitle| !subtitle.is_empty());
    for (name, value) in entry {
        match (paired(&AS_RIS, name), subtitle) {
            (Some("TI"), Some(subtitle)) => fields.add("TI", &latex::plain(&format!("{value}: {subtitle}"))),
            (Some(tag @ ("AU" | "A2")), _) => names(value).iter().for_each(|name| fields.add(tag, &latex::plain(name))),
            (Some(tag @ ("DO" | "UR")), _) => fields.add(tag, &value.replace(['\\', '{', '}'], "")),
            (Some("SP"), _) => fields.add("SP", &latex::plain(&value.replace("--", "-"))),
            (Some("KW"), _) => {
                let separator = if value.contains(';') { ';' } else { ',' };
                latex::plain(value).split(separator).for_each(|keyword| fields.add("KW", keyword));
            }
            (Some(tag), _) => fields.add(tag, &latex::plain(value)),
            (None, _) => fields.add(&format!("BibTeX {name}"), &latex::plain(value)),
        }
    }
    if !fields.has("PY") {
        fields.add("PY", year_in(value_of("date").unwrap_or_default()));
    }
    fields
}

pub fn read(text: Text, reading: &Options) -> Result<Stream, ReadError> {
    let file = text.file.clone();
    let source = text.into_string()?;
    let lines = LineIndex::new(&source);
    let allowance = source.len().saturating_mul(MAX_GROWTH);
    let mut parser = Parser { rest: &source, abbreviations: HashMap::new(), allowance };
    let mut records = Vec::new();
    while let Some((kind, closing)) = parser.next_entry() {
        let line = lines.of(parser.rest);
        let entry = parser.entry(&kind, closing, line);
        records.extend(entry.map_err(|cause| file.line(line).error(format!("in this entry, {cause}")))?);
    }
    by_position(records, &file, reading, "there is no BibTeX entry, which starts as in \"@article{\"")
}
