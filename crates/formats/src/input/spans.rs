//! Turns the spans and relations that a file gives into gold, and gold into spans to write. Every reader comes here.

use std::collections::{BTreeMap, HashMap};

use crate::ReadOptions;
use crate::input::counting::RawRange;
use crate::input::error::{Place, ReadError, quoted};
use crate::input::locate::{RawSpan, Target, locate};
use hare_core::corpus::Document;
use hare_core::corpus::coverage::{Coverage, Extent};
use hare_core::corpus::gold::{Gold, Marker, Relation, Span};
use hare_core::corpus::offsets::{CharRange, char_count};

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
    pub unread: Unread,
}

/// The gravest kind of annotation that a reader met and could not use. None of them may come to mean "not relevant".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unread {
    #[default]
    Nothing,
    /// Such as a class of the whole text. With no span beside it, nothing shows that spans were looked for.
    Remarks,
    /// They could lie anywhere, so only the spans that were read are known.
    Regions,
}

pub fn offset(text: &str) -> Result<u32, String> {
    text.trim().parse().map_err(|_| format!("the offset {} is not a whole number from 0 up", quoted(text)))
}

pub fn raw_range(start: &str, end: &str) -> Result<RawRange, String> {
    Ok(RawRange { start: offset(start)?, end: offset(end)? })
}

/// The ranges of a document's review markers.
#[derive(Default)]
struct Markers {
    for_all: Option<Vec<CharRange>>,
    by_label: BTreeMap<String, Vec<CharRange>>,
}

impl Markers {
    fn add(&mut self, marker: Marker, ranges: Vec<CharRange>) {
        match marker {
            Marker::AllLabels => self.for_all.get_or_insert_default().extend(ranges),
            Marker::Label(label) => self.by_label.entry(label.to_owned()).or_default().extend(ranges),
        }
    }

    fn coverage(self, text: &str) -> Coverage {
        if self.for_all.is_none() && self.by_label.is_empty() {
            return Coverage::default();
        }
        let whole_text = Extent::Parts(vec![CharRange::new(0, char_count(text))]);
        let mut coverage = Coverage::for_all_labels(Extent::of(Some(self.for_all.unwrap_or_default())));
        for (label, ranges) in self.by_label {
            let extent = Extent::of(Some(ranges));
            coverage.add(&label, if extent == whole_text { &Extent::Whole } else { &extent });
        }
        coverage
    }
}

impl RawGold {
    pub fn of(spans: Vec<RawSpan>) -> Self {
        Self { spans, ..Self::default() }
    }

    pub fn leave_unread(&mut self, kind: Unread) {
        self.unread = self.unread.max(kind);
    }

    /// `None` where it says nothing of any part of the text.
    pub fn into_gold(self, target: Target, reading: &ReadOptions) -> Result<Option<Gold>, ReadError> {
        Ok(Some(self.check(target, reading)?).filter(|gold| !gold.is_void()))
    }

    pub fn check(self, target: Target, reading: &ReadOptions) -> Result<Gold, ReadError> {
        let place = |line| Place { file: target.file, line: Some(line) };
        let located = locate(&self.spans, target, reading)?;
        let mut gold = Gold::default();
        let mut markers = Markers::default();
        let mut indices = HashMap::new();
        let mut unread = self.unread;
        for (span, mut fragments) in self.spans.into_iter().zip(located) {
            let label = span.label.trim();
            if fragments.is_empty() || fragments.iter().any(|range| range.is_empty()) {
                reading.notices.add("empty spans left out", place(span.line));
                fragments.retain(|range| !range.is_empty());
                unread = unread.max(Unread::Remarks);
            }
            if label.is_empty() {
                return Err(place(span.line).error("the span has no label"));
            } else if let Some(marker) = Marker::parse(label) {
                markers.add(marker, fragments);
            } else if !fragments.is_empty() {
                indices.extend(span.id.map(|id| (id, gold.spans.len())));
                gold.spans.push(Span { fragments, label: label.to_owned() });
            }
        }
        gold.coverage = markers.coverage(target.text);
        if unread == Unread::Regions || (unread == Unread::Remarks && gold.spans.is_empty() && gold.coverage.is_whole())
        {
            let what =
                "documents with annotations that could not be used, where only their other spans count as reviewed";
            reading.notices.add(what, target.file);
            gold.coverage = coverage_of(&gold.spans);
        }
        for RawRelation { from, to, label, line } in self.relations {
            match (indices.get(&from), indices.get(&to)) {
                (Some(&from), Some(&to)) => gold.relations.push(Relation { from, to, label }),
                _ => reading.notices.add("relations left out because an end is not a span", place(line)),
            }
        }
        Ok(gold)
    }
}

/// Each span's own text, for its own label.
fn coverage_of(spans: &[Span]) -> Coverage {
    let mut ranges: BTreeMap<&str, Vec<CharRange>> = BTreeMap::new();
    for span in spans {
        ranges.entry(&span.label).or_default().extend(&span.fragments);
    }
    let mut coverage = Coverage::for_all_labels(Extent::NOTHING);
    for (label, ranges) in ranges {
        coverage.add(label, &Extent::of(Some(ranges)));
    }
    coverage
}

/// A document's gold as other tools can hold it: its spans, then markers for what was reviewed.
pub fn exported(document: &Document) -> Option<Vec<Span>> {
    let gold = document.gold.as_ref().filter(|gold| !gold.is_void())?;
    Some([gold.spans.clone(), gold.review_markers(char_count(&document.text))].concat())
}

pub fn relations_of(document: &Document) -> &[Relation] {
    document.gold.as_ref().map_or(&[], |gold| &gold.relations)
}

pub const SPLIT_INTO_FRAGMENTS: &str = "discontinuous spans written as one span per fragment";
