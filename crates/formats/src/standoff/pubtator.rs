//! PubTator: `ID|t|title`, `ID|a|abstract`, then a tab-separated line per mention or relation.

use crate::input::counting::Offsets;
use crate::input::error::{ReadError, quoted};
use crate::input::file::{File, Text};
use crate::input::lines::{FilledLines, Line, first_lines};
use crate::input::locate::{Convention, RawSpan, Target};
use crate::input::spans::{RawGold, Unread, raw_range};
use crate::{ReadOptions, Record, Stream};
use hare_core::corpus::Document;

struct Passage<'a> {
    id: &'a str,
    is_title: bool,
    text: &'a str,
}

impl<'a> Passage<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (id, rest) = line.split_once('|')?;
        let (kind, text) = rest.split_once('|')?;
        let has_id = !id.is_empty() && !id.contains(char::is_whitespace);
        (has_id && matches!(kind, "t" | "a")).then_some(Self { id, is_title: kind == "t", text })
    }
}

pub fn is_recognised(head: &str) -> bool {
    first_lines(head).next().and_then(Passage::parse).is_some()
}

pub fn read(text: Text, reading: &ReadOptions) -> Result<Stream, ReadError> {
    let file = text.file.clone();
    let reading = reading.clone();
    let is_title = |line: &Line| Passage::parse(&line.content).is_some_and(|passage| passage.is_title);
    let mut lines = FilledLines::of(text).peekable();
    let records = std::iter::from_fn(move || {
        let record = lines.next()?.and_then(|first| {
            let mut rest = Vec::new();
            while let Some(line) = lines.next_if(|line| !line.as_ref().is_ok_and(is_title)) {
                rest.push(line?);
            }
            record(&first, &rest, &file, &reading)
        });
        Some(record)
    });
    Ok(Stream::unscored(records))
}

fn record(first: &Line, rest: &[Line], file: &File, reading: &ReadOptions) -> Result<Record, ReadError> {
    let Some(title) = Passage::parse(&first.content) else {
        return Err(file.line(first.number).error(format!("expected ID|t|title, found {}", quoted(&first.content))));
    };
    let mut document = Document::new(title.id, title.text);
    let mut raw = RawGold::default();
    for line in rest {
        let place = file.line(line.number);
        if let Some(passage) = Passage::parse(&line.content) {
            check_owner(passage.id, title.id).map_err(|cause| place.error(cause))?;
            // Offsets count one character between the title and the abstract.
            document.text.extend([" ", passage.text]);
        } else if let Some(span) = mention(line, title.id).map_err(|cause| place.error(cause))? {
            raw.spans.push(span);
        } else {
            reading.notices.add("relations between concepts, not spans, left out", place);
            raw.leave_unread(Unread::Remarks);
        }
    }
    let target = Target::new(&document.text, Convention::Declared(Offsets::CodePoints), &file.path);
    document.gold = raw.into_gold(target, reading)?;
    Ok(Record::at(first.number, document))
}

fn check_owner(owner: &str, id: &str) -> Result<(), String> {
    if owner.trim() == id {
        return Ok(());
    }
    Err(format!("this line is for {}, within document {}", quoted(owner), quoted(id)))
}

/// `None` for a relation, which has its type where a mention has its start.
fn mention(line: &Line, id: &str) -> Result<Option<RawSpan>, String> {
    let fields: Vec<&str> = line.content.split('\t').collect();
    let [owner, start, end, quote, ref rest @ ..] = fields[..] else {
        return Err(format!("expected id, start, end, text and type between tabs, found {}", quoted(&line.content)));
    };
    check_owner(owner, id)?;
    if start.trim().parse::<f64>().is_err() {
        return Ok(None);
    }
    let label = rest.first().ok_or("the mention has no type")?;
    Ok(Some(RawSpan { quote: Some(quote.to_owned()), ..RawSpan::new(raw_range(start, end)?, *label, line.number) }))
}
