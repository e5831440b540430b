//! brat standoff: `NAME.ann` beside `NAME.txt`.

use std::collections::{BTreeSet, HashSet};
use std::fmt::Write;

use crate::input::error::{ReadError, quoted};
use crate::input::file::Text;
use crate::input::notices::Notices;
use crate::input::spans::{RawGold, RawRelation, RawSpan, exported, offset};
use hare_core::corpus::Document;
use hare_core::corpus::offsets::{CharRange, TextIndex, char_count};
use hare_core::corpus::tokens::is_line_end;

pub fn parse(text: Text, notices: &Notices) -> Result<RawGold, ReadError> {
    let (file, mut raw) = (text.file.clone(), RawGold::default());
    for line in text.lines().filled() {
        let (line, content) = line?;
        let (id, body) = content.trim_start().split_once(['\t', ' ']).unwrap_or((&content, ""));
        let fail = |cause| file.line(line).error(cause);
        let (kind, number) = id.split_at_checked(1).unwrap_or_default();
        match kind {
            _ if kind != "*" && kind != "#" && !number.contains(|c: char| c.is_ascii_digit()) => {
                return Err(fail(format!("{} is not an annotation id such as T1", quoted(id))));
            }
            "T" => raw.spans.push(text_bound(id, body, line).map_err(fail)?),
            "R" => raw.relations.push(relation(body, line).map_err(fail)?),
            "E" | "A" | "M" | "N" | "#" | "*" => {
                notices.add("brat events, attributes and notes left out", file.line(line))
            }
            _ => return Err(fail(format!("{} is no kind of brat annotation", quoted(id)))),
        }
    }
    Ok(raw)
}

/// `Label 0 6;23 28<tab>quoted text`. Some tools allow spaces in the label.
fn text_bound(id: &str, body: &str, line: usize) -> Result<RawSpan, String> {
    let (head, quote) =
        body.trim_start().split_once('\t').map_or((body, None), |(head, quote)| (head, Some(quote.to_owned())));
    let malformed = || format!("expected a label, offsets, a tab and the text, found {}", quoted(body));
    let mut fragments = head.trim().split(';');
    let first = fragments.next().unwrap_or("").trim_end();
    let label = first.rsplitn(3, ' ').nth(2).ok_or_else(malformed)?;
    let pair = |pair: &str| {
        let (start, end) = pair.trim().split_once(' ').ok_or_else(malformed)?;
        Ok((offset(start)?, offset(end)?))
    };
    let offsets = [&first[label.len()..]].into_iter().chain(fragments).map(pair).collect::<Result<_, String>>()?;
    Ok(RawSpan { id: Some(id.to_owned()), label: label.to_owned(), offsets, quote, line })
}

fn relation(body: &str, line: usize) -> Result<RawRelation, String> {
    let fields: Vec<&str> = body.split('\t').next().unwrap_or("").split_whitespace().collect();
    if let [label @ .., first, second] = &fields[..]
        && let Some((first, second)) = first.split_once(':').zip(second.split_once(':'))
        && !label.is_empty()
    {
        let (from, to) = if first.0 == "Arg2" { (second.1, first.1) } else { (first.1, second.1) };
        return Ok(RawRelation { from: from.to_owned(), to: to.to_owned(), label: label.join(" "), line });
    }
    Err(format!("expected a relation such as \"Causes Arg1:T1 Arg2:T2\", found {}", quoted(body)))
}

/// Gives the files of a brat folder, a document at a time.
#[derive(Default)]
pub struct Writer {
    entities: BTreeSet<String>,
    relations: BTreeSet<String>,
    /// Lower-cased, since some file systems ignore case.
    names: HashSet<String>,
}

impl Writer {
    /// Pairs of a path within the folder and its content.
    pub fn files(&mut self, document: &Document, notices: &Notices) -> Vec<(String, String)> {
        let name = self.file_name(&document.id, notices);
        let annotations = self.annotations(document, notices).map(|content| (format!("{name}.ann"), content));
        [(format!("{name}.txt"), document.text.clone())].into_iter().chain(annotations).collect()
    }

    pub fn configuration(&self) -> (String, String) {
        let entities: String = self.entities.iter().map(|name| format!("{name}\n")).collect();
        let relations: String =
            self.relations.iter().map(|name| format!("{name}\tArg1:<ENTITY>, Arg2:<ENTITY>\n")).collect();
        let overlap = "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>\n";
        let content = format!("[entities]\n{entities}\n[relations]\n{relations}{overlap}\n[events]\n\n[attributes]\n");
        ("annotation.conf".to_owned(), content)
    }

    /// An id may hold anything, and a file must stay inside its folder.
    fn file_name(&mut self, id: &str, notices: &Notices) -> String {
        let safe_part = |part: &str| {
            let safe = part[..part.floor_char_boundary(200)]
                .replace(|c: char| c.is_control() || "\\:*?\"<>|".contains(c), "_");
            if safe.is_empty() || safe.starts_with('.') { format!("_{safe}") } else { safe }
        };
        let base = id.split('/').map(safe_part).collect::<Vec<_>>().join("/");
        let (mut name, mut number) = (base.clone(), self.names.len());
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
        let (index, mut content, mut kept) = (TextIndex::new(&document.text), String::new(), Vec::new());
        let type_name = |label: &str| {
            let name = label.replace(|c: char| !c.is_alphanumeric() && c != '-' && c != '_', "_");
            if name != label {
                notices.add("labels with characters that brat forbids, written with _", quoted(label));
            }
            name
        };
        for (span, number) in exported(document)?.iter().zip(1..) {
            let fragments: Vec<CharRange> =
                span.fragments.iter().flat_map(|&range| within_lines(&index, range)).collect();
            kept.push(!fragments.is_empty());
            if fragments.is_empty() {
                notices.add("spans that hold only line ends, left out", &document.id);
                continue;
            } else if fragments != span.fragments {
                notices.add("spans cut into fragments at line ends, as brat requires", &document.id);
            }
            let offsets: Vec<String> = fragments.iter().map(|range| format!("{} {}", range.start, range.end)).collect();
            let quote: Vec<&str> = fragments.iter().map(|&range| index.slice(range)).collect();
            let label = type_name(&span.label);
            let _ = writeln!(content, "T{number}\t{label} {}\t{}", offsets.join(";"), quote.join(" "));
            self.entities.insert(label);
        }
        let links =
            document.gold.iter().flat_map(|gold| &gold.relations).filter(|link| kept[link.from] && kept[link.to]);
        for (link, number) in links.zip(1..) {
            let label = type_name(&link.label);
            let _ = writeln!(content, "R{number}\t{label} Arg1:T{} Arg2:T{}", link.from + 1, link.to + 1);
            self.relations.insert(label);
        }
        Some(content)
    }
}

fn within_lines(text: &TextIndex, range: CharRange) -> Vec<CharRange> {
    let parts = text.slice(range).split(is_line_end).scan(range.start, |start, part| {
        let piece = CharRange::new(*start, *start + char_count(part));
        *start = piece.end + 1;
        Some(piece)
    });
    parts.filter(|piece| !piece.is_empty()).collect()
}
