//! What Prodigy's answers mean. Its records are tasks, and a task may ask about much less than the whole text.

use std::collections::HashMap;

use serde_json::Value;

use crate::input::error::ReadError;
use crate::input::file::File;
use crate::input::locate::RawSpan;
use crate::input::notices::Notices;
use crate::input::spans::RawGold;
use crate::records::entry::{Entry, Origin};
use crate::records::json::{Object, elements, scalar};
use hare_core::corpus::gold::Marker;

pub const INPUT_HASH: &str = "_input_hash";
/// Interfaces that show spans, and ask for a yes or no.
const BINARY_VIEWS: [&str; 3] = ["ner", "spans", "pos"];
/// Interfaces that ask about the text as a whole. Any spans are only highlights, such as a pattern's matches.
const WHOLE_TEXT_VIEWS: [&str; 7] = ["classification", "choice", "text", "html", "text_input", "compare", "diff"];

#[derive(Clone, Copy, PartialEq)]
enum Answer {
    Accept,
    Reject,
    Ignore,
}

#[derive(Clone, Copy, PartialEq)]
enum TaskKind {
    /// Are these all of the text's spans?
    AllSpans,
    /// Is this suggested span right?
    OwnSpan,
    /// Which class is the text of?
    Class,
}

pub struct Task {
    question: TaskKind,
    answer: Answer,
}

impl TaskKind {
    fn of(record: &Object) -> Self {
        let spans = record.get("spans").map(elements);
        let names_class = record.get("label").is_some_and(Value::is_string) || record.contains_key("options");
        // The recipes that suggest spans note why.
        let is_suggestion = |span: &Value| ["priority", "pattern", "rank"].iter().any(|key| span.get(key).is_some());
        match record.get("_view_id").and_then(Value::as_str) {
            Some(view) if BINARY_VIEWS.contains(&view) => Self::OwnSpan,
            Some(view) if WHOLE_TEXT_VIEWS.contains(&view) => Self::Class,
            // Only an interface that edits spans needs the tokens.
            _ if record.contains_key("tokens") => Self::AllSpans,
            None | Some("blocks" | "review") if names_class && spans.is_none() => Self::Class,
            None if spans.is_some_and(|spans| spans.iter().any(is_suggestion)) => {
                if names_class {
                    Self::Class
                } else {
                    Self::OwnSpan
                }
            }
            _ => Self::AllSpans,
        }
    }
}

impl Task {
    /// `None` if the record has no answer. The answer on a class stays, since it is metadata beside the class.
    pub fn take(record: &mut Object) -> Option<Self> {
        let answer = match record.get("answer")?.as_str()?.to_lowercase().as_str() {
            "accept" => Answer::Accept,
            "reject" => Answer::Reject,
            "ignore" => Answer::Ignore,
            _ => return None,
        };
        let question = TaskKind::of(record);
        if question != TaskKind::Class {
            record.remove("answer");
        }
        Some(Self { question, answer })
    }

    /// The gold that the answer vouches for, given the task's spans.
    pub fn judged(self, raw: Option<RawGold>, origin: Origin, notices: &Notices) -> Option<RawGold> {
        let mut raw = raw.unwrap_or_default();
        // Of several spans, a no does not say which is wrong.
        let is_clear = if self.answer == Answer::Reject { raw.spans.len() == 1 } else { !raw.spans.is_empty() };
        match (self.question, self.answer) {
            (TaskKind::Class, _) => {
                notices.add("answers on a text's class, kept as metadata of unlabelled text", origin.place());
                None
            }
            (TaskKind::AllSpans, Answer::Accept) => Some(raw),
            (TaskKind::OwnSpan, Answer::Accept | Answer::Reject) if is_clear => {
                notices.add("answers on suggested spans, taken as gold for those spans alone", origin.place());
                let markers: Vec<RawSpan> = raw.spans.iter().map(marker).collect();
                if self.answer == Answer::Reject {
                    raw = RawGold::default();
                }
                raw.spans.extend(markers);
                Some(raw)
            }
            (TaskKind::OwnSpan, Answer::Accept) => {
                notices.add("answers with no suggested span, kept as unlabelled text", origin.place());
                None
            }
            _ => {
                notices.add("rejected or ignored answers kept as unlabelled text", origin.place());
                None
            }
        }
    }
}

/// Says that a span's range was reviewed for its label.
fn marker(span: &RawSpan) -> RawSpan {
    let label = match span.label.trim() {
        "" => String::new(),
        label => Marker::Label(label).label(),
    };
    RawSpan { id: None, label, ..span.clone() }
}

/// What a record shares with the other passes over its text. Records with different ids stay apart.
pub fn input(record: &Object, id: Option<&str>) -> Option<String> {
    Some(format!("{} {}", scalar(record.get(INPUT_HASH)?)?, id.unwrap_or("")))
}

/// Makes one document of the passes over a text. Apart, each would call the others' spans not relevant.
pub fn join_passes(
    entries: impl Iterator<Item = Result<Entry, ReadError>>,
    file: &File,
    notices: &Notices,
) -> Vec<Result<Entry, ReadError>> {
    let mut joined: Vec<Result<Entry, ReadError>> = Vec::new();
    let mut first_passes: HashMap<(String, String), usize> = HashMap::new();
    for entry in entries {
        let Ok(Entry { input: Some(input), document, line, .. }) = &entry else {
            joined.push(entry);
            continue;
        };
        let first = *first_passes.entry((input.clone(), document.text.clone())).or_insert(joined.len());
        let Some(Ok(Entry { document: kept, .. })) = joined.get_mut(first) else {
            joined.push(entry);
            continue;
        };
        notices.add("later passes over a text, whose spans were pooled with the first", file.line(*line));
        kept.gold = match (kept.gold.take(), &document.gold) {
            (Some(earlier), Some(later)) => Some(earlier.pooled(later)),
            (earlier, later) => earlier.or_else(|| later.clone()),
        };
        for (key, value) in &document.meta {
            kept.meta.entry(key.clone()).or_insert_with(|| value.clone());
        }
    }
    joined
}
