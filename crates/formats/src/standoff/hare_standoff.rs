//! The original HARE's corpus layout: `csv/NAME.csv` holds `label|start|end|text|...` for `txt/NAME.txt`.

use crate::input::error::{ReadError, quoted};
use crate::input::file::Text;
use crate::input::spans::{RawGold, RawSpan, offset};

/// The fields that follow the text in the original's files: section, subject and negation.
const TRAILING_FIELDS: usize = 3;

pub fn parse(text: Text) -> Result<RawGold, ReadError> {
    let (file, mut raw) = (text.file.clone(), RawGold::default());
    for line in text.lines().filled() {
        let (line, content) = line?;
        let fail = |cause| file.line(line).error(cause);
        let fields: Vec<&str> = content.split('|').collect();
        match fields[..] {
            _ if fields.iter().all(|field| field.trim().is_empty()) => {}
            [_, start, ..] if raw.spans.is_empty() && start.trim().eq_ignore_ascii_case("start") => {}
            [label, start, end, ref rest @ ..] => {
                // The text itself may hold the separator.
                let quoted_fields = rest.len().saturating_sub(TRAILING_FIELDS).max(1);
                let quote = rest.get(..quoted_fields).map(|parts| parts.join("|"));
                let offsets = vec![(offset(start).map_err(fail)?, offset(end).map_err(fail)?)];
                let length = offsets[0].1.saturating_sub(offsets[0].0) as usize;
                let quote = rest
                    .first()
                    .filter(|first| first.chars().count() == length)
                    .map(|&first| first.to_owned())
                    .or(quote);
                raw.spans.push(RawSpan { id: None, label: label.to_owned(), offsets, quote, line });
            }
            _ => return Err(fail(format!("expected label|start|end|text, found {}", quoted(&content)))),
        }
    }
    Ok(raw)
}
