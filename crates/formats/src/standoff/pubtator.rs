//! PubTator: `ID|t|title`, `ID|a|abstract`, then a tab-separated line per mention or relation.

use crate::ReadOptions;
use crate::Stream;
use crate::input::detect::first_lines;
use crate::input::error::{ReadError, quoted};
use crate::input::file::Text;
use crate::input::spans::{RawGold, RawSpan, Unit, offset};
use hare_core::corpus::Document;

/// The id, the kind of passage and its text.
fn passage(line: &str) -> Option<(&str, &str, &str)> {
    let (id, rest) = line.split_once('|')?;
    let (kind, text) = rest.split_once('|')?;
    (!id.is_empty() && !id.contains(char::is_whitespace) && matches!(kind, "t" | "a")).then_some((id, kind, text))
}

pub fn is_recognised(head: &str) -> bool {
    first_lines(head).next().and_then(passage).is_some()
}

pub fn read(text: Text, reading: &ReadOptions) -> Result<Stream, ReadError> {
    let (file, reading) = (text.file.clone(), reading.clone());
    let mut lines = text.lines().filled().peekable();
    let documents = std::iter::from_fn(move || {
        let document = lines.next()?.and_then(|(first, title)| {
            let mut rest = Vec::new();
            let is_title = |line: &str| passage(line).is_some_and(|(_, kind, _)| kind == "t");
            while let Some(line) = lines.next_if(|line| !line.as_ref().is_ok_and(|(_, line)| is_title(line))) {
                rest.push(line?);
            }
            let expected = || file.line(first).error(format!("expected ID|t|title, found {}", quoted(&title)));
            let (id, _, text) = passage(&title).ok_or_else(expected)?;
            let (mut document, mut raw) = (Document::new(id, text), RawGold::default());
            for (line, content) in &rest {
                let fail = |cause| file.line(*line).error(cause);
                let fields: Vec<&str> = content.split('\t').collect();
                let owner = passage(content).map_or(fields[0], |(id, ..)| id);
                match (passage(content), &fields[..]) {
                    (None, [_] | [_, _] | [_, _, _]) => {
                        return Err(fail(format!(
                            "expected id, start, end, text and type between tabs, found {}",
                            quoted(content)
                        )));
                    }
                    _ if owner.trim() != id => {
                        return Err(fail(format!(
                            "this line is for {}, within document {}",
                            quoted(owner),
                            quoted(id)
                        )));
                    }
                    // Offsets count one character between the title and the abstract.
                    (Some((_, _, text)), _) => document.text.extend([" ", text]),
                    (None, [_, kind, ..]) if kind.trim().parse::<f64>().is_err() => {
                        reading.notices.add("relations between concepts, not spans, left out", file.line(*line));
                    }
                    (None, &[_, start, end, quote, label, ..]) => {
                        let offsets = vec![(offset(start).map_err(fail)?, offset(end).map_err(fail)?)];
                        raw.spans.push(RawSpan {
                            id: None,
                            label: label.to_owned(),
                            offsets,
                            quote: Some(quote.to_owned()),
                            line: *line,
                        });
                    }
                    _ => return Err(fail("the mention has no type".to_owned())),
                }
            }
            document.gold =
                Some(raw.check(&document.text, &[Unit::CodePoints, Unit::Utf16], &file.path, &reading.notices)?);
            Ok((Some(first), document))
        });
        Some(document)
    });
    Ok(Stream::of_documents(documents))
}
