//! The original HARE's corpus layout: `csv/NAME.csv` holds `label|start|end|text|...` for `txt/NAME.txt`.

use crate::input::counting::RawRange;
use crate::input::error::{ReadError, quoted};
use crate::input::file::Text;
use crate::input::lines::FilledLines;
use crate::input::locate::RawSpan;
use crate::input::spans::{RawGold, raw_range};

/// The fields that follow the text in the original's files: section, subject and negation.
const TRAILING_FIELDS: usize = 3;

pub fn parse(text: Text) -> Result<RawGold, ReadError> {
    let file = text.file.clone();
    let mut spans = Vec::new();
    for line in FilledLines::of(text) {
        let line = line?;
        let place = file.line(line.number);
        let fields: Vec<&str> = line.content.split('|').collect();
        match fields[..] {
            _ if fields.iter().all(|field| field.trim().is_empty()) => {}
            [_, start, ..] if spans.is_empty() && start.trim().eq_ignore_ascii_case("start") => {}
            [label, start, end, ref rest @ ..] => {
                let range = raw_range(start, end).map_err(|cause| place.error(cause))?;
                spans.push(RawSpan { quote: quote(rest, range), ..RawSpan::new(range, label, line.number) });
            }
            _ => return Err(place.error(format!("expected label|start|end|text, found {}", quoted(&line.content)))),
        }
    }
    Ok(RawGold::of(spans))
}

/// From the fields after the offsets. The text itself may hold the separator.
fn quote(fields: &[&str], range: RawRange) -> Option<String> {
    let is_whole = fields.first()?.chars().count() == range.end.saturating_sub(range.start) as usize;
    let count = if is_whole { 1 } else { fields.len().saturating_sub(TRAILING_FIELDS).max(1) };
    Some(fields[..count].join("|"))
}
