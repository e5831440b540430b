//! Turns the offsets that a file gives into gold, checking them against its text. Every reader comes here.

use std::collections::{BTreeSet, HashMap};

use crate::input::error::{Place, ReadError, quoted};
use crate::input::notices::Notices;
use hare_core::corpus::Document;
use hare_core::corpus::gold::{Gold, REVIEWED, Relation, Span};
use hare_core::corpus::offsets::{CharRange, TextIndex, Utf16Range, char_count, union};

/// A way of counting offsets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    CodePoints,
    Utf16,
    /// Code points, with the text's byte-order mark as the first.
    CodePointsAfterBom,
    Utf16AfterBom,
}

impl Unit {
    /// The readings to try for a text file beside its annotations. `first` is the format's own unit.
    pub fn for_text_file(first: Self, had_bom: bool) -> Vec<Self> {
        let [second, after_bom] = match first {
            Self::Utf16 => [Self::CodePoints, Self::Utf16AfterBom],
            _ => [Self::Utf16, Self::CodePointsAfterBom],
        };
        had_bom.then_some(after_bom).into_iter().chain([first, second]).collect()
    }

    fn chars(self, text: &TextIndex, (start, end): (u32, u32)) -> Option<CharRange> {
        let unmarked = (start.saturating_sub(1), end.saturating_sub(1));
        match self {
            Self::CodePoints => Some(CharRange::new(start, end)),
            Self::Utf16 => text.chars_from_utf16(Utf16Range { start, end }),
            Self::CodePointsAfterBom => Self::CodePoints.chars(text, unmarked),
            Self::Utf16AfterBom => Self::Utf16.chars(text, unmarked),
        }
    }
}

/// A span as its file gives it.
#[derive(Clone, Debug, Default)]
pub struct RawSpan {
    /// What relations call it.
    pub id: Option<String>,
    pub label: String,
    pub offsets: Vec<(u32, u32)>,
    /// The span's text, where the format repeats it.
    pub quote: Option<String>,
    pub line: usize,
}

#[derive(Clone, Debug)]
pub struct RawRelation {
    pub from: String,
    pub to: String,
    pub label: String,
    pub line: usize,
}

#[derive(Clone, Debug, Default)]
pub struct RawGold {
    pub spans: Vec<RawSpan>,
    pub relations: Vec<RawRelation>,
}

pub fn offset(text: &str) -> Result<u32, String> {
    text.trim().parse().map_err(|_| format!("the offset {} is not a whole number from 0 up", quoted(text)))
}

/// Tools rewrite the line ends and tabs of a quote, and join its fragments, each in its own way.
fn quote_matches(quote: &str, fragments: &[&str]) -> bool {
    let spaced = |text: &str| {
        let mut spaced: Vec<char> = text.chars().map(|c| if c.is_whitespace() { ' ' } else { c }).collect();
        spaced.dedup_by(|a, b| (*a, *b) == (' ', ' '));
        spaced
    };
    [" ", " ... ", ""].iter().any(|joiner| {
        let found = spaced(&fragments.join(joiner));
        // An editor may strip the space that ends a line.
        let agrees = |quote: &str| spaced(quote) == found || spaced(&format!("{quote} ")) == found;
        agrees(quote) || agrees(&quote.replace("\\n", "\n"))
    })
}

impl RawSpan {
    fn locate(&self, text: &TextIndex, unit: Unit) -> Result<Vec<CharRange>, String> {
        let locate = |&(start, end): &(u32, u32)| match unit.chars(text, (start, end)) {
            _ if end < start => Err(format!("the span {start}-{end} ends before it starts")),
            None => Err(format!("the span {start}-{end} cuts a character in two")),
            Some(range) if range.end > text.len() => {
                let quote = self.quote.as_deref().map(|quote| format!(" ({})", quoted(quote))).unwrap_or_default();
                Err(format!("the span {start}-{end}{quote} ends past the text's {} characters", text.len()))
            }
            Some(range) => Ok(range),
        };
        let ranges = self.offsets.iter().map(locate).collect::<Result<Vec<_>, _>>()?;
        let found: Vec<&str> = ranges.iter().map(|&range| text.slice(range)).collect();
        match &self.quote {
            Some(quote) if !quote_matches(quote, &found) => Err(format!(
                "the span should read {}, but its offsets give {}; was the text changed after it was labelled?",
                quoted(quote),
                quoted(&found.join(" "))
            )),
            _ => Ok(ranges),
        }
    }
}

/// Each span's ranges, in the first of `units` that suits them all. Where none does, the error is that
/// of the unit that got furthest. Units after the first are tried only if quotes can confirm them.
pub fn locate_all(spans: &[RawSpan], text: &str, units: &[Unit], file: &str) -> Result<Vec<Vec<CharRange>>, ReadError> {
    let (has_crlf, text) = (text.contains("\r\n"), TextIndex::new(text));
    let tried = if spans.iter().any(|span| span.quote.is_some()) { units.len() } else { 1 };
    let mut furthest: Option<(usize, String)> = None;
    for &unit in units.iter().take(tried) {
        let located =
            spans.iter().enumerate().map(|(index, span)| span.locate(&text, unit).map_err(|cause| (index, cause)));
        match located.collect() {
            Ok(ranges) => return Ok(ranges),
            Err(failure) if furthest.as_ref().is_none_or(|known| failure.0 > known.0) => furthest = Some(failure),
            Err(_) => {}
        }
    }
    let (index, cause) = furthest.unwrap_or_default();
    let hint = if has_crlf { " Its lines end in CRLF, which counts as two characters." } else { "" };
    Err(Place { file, line: spans.get(index).map(|span| span.line) }.error(format!("{cause}{hint}")))
}

impl RawGold {
    pub fn check(self, text: &str, units: &[Unit], file: &str, notices: &Notices) -> Result<Gold, ReadError> {
        let place = |line| Place { file, line: Some(line) };
        let located = locate_all(&self.spans, text, units, file)?;
        let (mut gold, mut indices) = (Gold::default(), HashMap::new());
        let (mut reviewed, mut covered, mut covers_all) = (Vec::new(), BTreeSet::new(), false);
        for (span, mut fragments) in self.spans.into_iter().zip(located) {
            let label = span.label.trim();
            let given = fragments.len();
            fragments.retain(|range| !range.is_empty());
            if fragments.len() < given.max(1) {
                notices.add("empty spans left out", place(span.line));
            }
            if label.is_empty() {
                return Err(place(span.line).error("the span has no label"));
            } else if label == REVIEWED {
                covers_all = true;
                reviewed.extend(fragments);
            } else if let Some(label) = label.strip_prefix(REVIEWED).and_then(|rest| rest.strip_prefix('-')) {
                covered.insert(label.to_owned());
                reviewed.extend(fragments);
            } else if !fragments.is_empty() {
                indices.extend(span.id.map(|id| (id, gold.spans.len())));
                gold.spans.push(Span { fragments, label: label.to_owned() });
            }
        }
        gold.reviewed = (covers_all || !covered.is_empty()).then(|| union(reviewed));
        gold.covered = (!covers_all && !covered.is_empty()).then(|| covered.into_iter().collect());
        for RawRelation { from, to, label, line } in self.relations {
            match (indices.get(&from), indices.get(&to)) {
                (Some(&from), Some(&to)) => gold.relations.push(Relation { from, to, label }),
                _ => notices.add("relations left out because an end is not a span", place(line)),
            }
        }
        Ok(gold)
    }
}

/// A document's gold as other tools can hold it: its spans, then markers for what was reviewed.
pub fn exported(document: &Document) -> Option<Vec<Span>> {
    let gold = document.gold.as_ref().filter(|gold| !gold.is_void())?;
    Some([gold.spans.clone(), gold.review_markers(char_count(&document.text))].concat())
}
