//! brat standoff: `NAME.ann` beside `NAME.txt`.

use std::collections::{BTreeSet, HashSet};
use std::fmt::Write;

use crate::input::error::{ReadError, quoted};
use crate::input::file::Text;
use crate::input::lines::FilledLines;
use crate::input::locate::RawSpan;
use crate::input::notices::Notices;
use crate::input::spans::{RawGold, RawRelation, Unread, exported, raw_range, relations_of};
use hare_core::corpus::Document;
use hare_core::corpus::offsets::{CharRange, TextIndex, char_count};
use hare_core::corpus::tokens::is_line_end;

/// File systems allow 255 bytes, and a suffix follows.
const LONGEST_NAME: usize = 200;

pub fn parse(text: Text, notices: &Notices) -> Result<RawGold, ReadError> {
    let file = text.file.clone();
    let mut raw = RawGold::default();
    for line in FilledLines::of(text) {
        let line = line?;
        let place = file.line(line.number);
        let (id, body) = line.content.trim_start().split_once(['\t', ' ']).unwrap_or((&line.content, ""));
        let (kind, number) = id.split_at_checked(1).unwrap_or_default();
        if !matches!(kind, "*" | "#") && !number.contains(|c: char| c.is_ascii_digit()) {
            return Err(place.error(format!("{} is not an annotation id such as T1", quoted(id))));
        }
        match kind {
            "T" => raw.spans.push(text_bound(id, body, line.number).map_err(|cause| place.error(cause))?),
            "R" => raw.relations.push(relation(body, line.number).map_err(|cause| place.error(cause))?),
            "E" | "A" | "M" | "N" | "#" | "*" => {
                notices.add("brat events, attributes and notes left out", place);
                raw.leave_unread(Unread::Remarks);
            }
            _ => return Err(place.error(format!("{} is no kind of brat annotation", quoted(id)))),
        }
    }
    Ok(raw)
}

/// `Label 0 6;23 28<tab>quoted text`. Some tools allow spaces in the label.
fn text_bound(id: &str, body: &str, line: usize) -> Result<RawSpan, String> {
    let malformed = || format!("expected a label, offsets, a tab and the text, found {}", quoted(body));
    let mut fields = body.trim_start().splitn(2, '\t');
    let head = fields.next().unwrap_or_default().trim();
    let quote = fields.next().map(str::to_owned);
    let with_first_fragment = head.split(';').next().unwrap_or_default().trim_end();
    let label = with_first_fragment.rsplitn(3, ' ').nth(2).ok_or_else(malformed)?;
    let mut ranges = Vec::new();
    for fragment in head[label.len()..].split(';') {
        let (start, end) = fragment.trim().split_once(' ').ok_or_else(malformed)?;
        ranges.push(raw_range(start, end)?);
    }
    Ok(RawSpan { id: Some(id.to_owned()), label: label_of(label), ranges, quote, line })
}

fn relation(body: &str, line: usize) -> Result<RawRelation, String> {
    let fields: Vec<&str> = body.split('\t').next().unwrap_or("").split_whitespace().collect();
    if let [label @ .., first, second] = &fields[..]
        && let Some((first_role, mut from)) = first.split_once(':')
        && let Some((_, mut to)) = second.split_once(':')
        && !label.is_empty()
    {
        if first_role == "Arg2" {
            std::mem::swap(&mut from, &mut to);
        }
        return Ok(RawRelation { from: from.to_owned(), to: to.to_owned(), label: label_of(&label.join(" ")), line });
    }
    Err(format!("expected a relation such as \"Causes Arg1:T1 Arg2:T2\", found {}", quoted(body)))
}

/// brat's types hold ASCII letters, digits, `-` and `_` alone. Any other script is spelled by code point, as in
/// `_u00C9_`, so that labels stay apart and read back as they were.
fn type_name(label: &str) -> String {
    let mut name = String::new();
    for c in label.chars() {
        match c {
            'a'..='z' | 'A'..='Z' | '0'..='9' | '-' => name.push(c),
            c if c.is_ascii() || c.is_whitespace() => name.push('_'),
            c => _ = write!(name, "_u{:04X}_", u32::from(c)),
        }
    }
    name
}

/// Undoes the spelling of [`type_name`].
fn label_of(type_name: &str) -> String {
    let spelled = |text: &str| {
        let (digits, _) = text.strip_prefix("_u")?.split_once('_')?;
        let c = char::from_u32(u32::from_str_radix(digits, 16).ok()?)?;
        (!c.is_ascii() && (4..=6).contains(&digits.len())).then_some((c, "_u_".len() + digits.len()))
    };
    let mut label = String::new();
    let mut rest = type_name;
    while let Some(next) = rest.chars().next() {
        let (c, length) = spelled(rest).unwrap_or((next, next.len_utf8()));
        label.push(c);
        rest = &rest[length..];
    }
    label
}

/// Gives the files of a brat folder, a document at a time, as pairs of a path within the folder and its content.
#[derive(Default)]
pub struct Writer {
    entities: BTreeSet<String>,
    relations: BTreeSet<String>,
    /// Lower-cased, since some file systems ignore case.
    names: HashSet<String>,
}

impl Writer {
    pub fn files(&mut self, document: &Document, notices: &Notices) -> Vec<(String, String)> {
        let name = self.file_name(&document.id, notices);
        let mut files = vec![(format!("{name}.txt"), document.text.clone())];
        if let Some(annotations) = self.annotations(document, notices) {
            files.push((format!("{name}.ann"), annotations));
        }
        files
    }

    /// The types of all the documents so far, and how to show those that had to be spelled in ASCII.
    pub fn configuration_files(&self) -> Vec<(String, String)> {
        let entities: String = self.entities.iter().map(|name| format!("{name}\n")).collect();
        let relations: String =
            self.relations.iter().map(|name| format!("{name}\tArg1:<ENTITY>, Arg2:<ENTITY>\n")).collect();
        let overlap = "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>\n";
        let types = format!("[entities]\n{entities}\n[relations]\n{relations}{overlap}\n[events]\n\n[attributes]\n");
        let mut files = vec![("annotation.conf".to_owned(), types)];
        let spelled = self.entities.union(&self.relations).filter(|&name| label_of(name) != *name);
        let labels: String = spelled.map(|name| format!("{name} | {}\n", label_of(name))).collect();
        if !labels.is_empty() {
            files.push(("visual.conf".to_owned(), format!("[labels]\n{labels}\n[drawing]\n")));
        }
        files
    }

    /// An id may hold anything, and a file must stay inside its folder.
    fn file_name(&mut self, id: &str, notices: &Notices) -> String {
        let base = id.split('/').map(safe_name).collect::<Vec<_>>().join("/");
        let mut name = base.clone();
        let mut number = self.names.len();
        while !self.names.insert(name.to_lowercase()) {
            number += 1;
            name = format!("{base}-{number}");
        }
        if name != id {
            notices.add("ids changed to make file names", format_args!("{} as {}", quoted(id), quoted(&name)));
        }
        name
    }

    fn annotations(&mut self, document: &Document, notices: &Notices) -> Option<String> {
        let text = TextIndex::new(&document.text);
        let mut content = String::new();
        let mut is_written = Vec::new();
        for (span, number) in exported(document)?.iter().zip(1..) {
            let fragments: Vec<CharRange> =
                span.fragments.iter().flat_map(|&range| within_lines(&text, range)).collect();
            is_written.push(!fragments.is_empty());
            if fragments.is_empty() {
                notices.add("spans that hold only line ends, left out", &document.id);
                continue;
            }
            if fragments != span.fragments {
                notices.add("spans cut into fragments at line ends, as brat requires", &document.id);
            }
            let offsets: Vec<String> = fragments.iter().map(|range| format!("{} {}", range.start, range.end)).collect();
            let quote: Vec<&str> = fragments.iter().map(|&range| text.slice(range)).collect();
            let label = reported_type_name(&span.label, notices);
            let _ = writeln!(content, "T{number}\t{label} {}\t{}", offsets.join(";"), quote.join(" "));
            self.entities.insert(label);
        }
        let links = relations_of(document).iter().filter(|link| is_written[link.from] && is_written[link.to]);
        for (link, number) in links.zip(1..) {
            let label = reported_type_name(&link.label, notices);
            let _ = writeln!(content, "R{number}\t{label} Arg1:T{} Arg2:T{}", link.from + 1, link.to + 1);
            self.relations.insert(label);
        }
        Some(content)
    }
}

fn reported_type_name(label: &str, notices: &Notices) -> String {
    let name = type_name(label);
    if label_of(&name) != label {
        notices.add("labels with characters that brat forbids, written with _", quoted(label));
    }
    name
}

fn safe_name(part: &str) -> String {
    let is_forbidden = |c: char| c.is_control() || "\\:*?\"<>|".contains(c);
    let safe = part[..part.floor_char_boundary(LONGEST_NAME)].replace(is_forbidden, "_");
    if safe.is_empty() || safe.starts_with('.') { format!("_{safe}") } else { safe }
}

fn within_lines(text: &TextIndex, range: CharRange) -> Vec<CharRange> {
    let mut pieces = Vec::new();
    let mut start = range.start;
    for line in text.slice(range).split(is_line_end) {
        let end = start + char_count(line);
        if end > start {
            pieces.push(CharRange::new(start, end));
        }
        start = end + 1;
    }
    pieces
}
