//! Where a document came from: its file, its pages, and which of them were scans. All are metadata, so any format
//! keeps them.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Document;
use super::offsets::CharRange;
use crate::ids::Digest;

pub const FILE: &str = "source_file";
const LISTED_FILES: &str = "source_listing";
const PAGE_STARTS: &str = "page_starts";
const PAGE_LABELS: &str = "page_labels";
const RECOGNISED_PAGES: &str = "recognised_pages";
const FINGERPRINT: &str = "source_fingerprint";

/// A page whose text was recognised from its picture.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecognisedPage {
    /// From 1.
    pub page: u32,
    pub is_poor: bool,
    /// Where its words are printed, as `hare_documents` packs that.
    pub boxes: String,
}

/// How some text was got, from the surest way to the least sure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum TextSource {
    #[default]
    Typed,
    Recognised,
    PoorlyRecognised,
}

impl TextSource {
    /// What a reader is told of it, if anything.
    pub fn label(self) -> Option<&'static str> {
        match self {
            Self::Typed => None,
            Self::Recognised => Some("recognised text"),
            Self::PoorlyRecognised => Some("poorly recognised text"),
        }
    }
}

/// Tells a file with pages from any other. It is not the digest of the bytes, from which keys are derived.
pub fn fingerprint_of(bytes: &[u8]) -> Digest {
    Digest::of(format!("fingerprint {}", Digest::of(bytes)))
}

impl Document {
    /// The file's name within the folder that was opened.
    pub fn file(&self) -> Option<&str> {
        self.meta.get(FILE)?.as_str()
    }

    /// A file that is already known stays, as in a corpus that was converted from PDFs.
    pub fn set_file(&mut self, name: &str) {
        self.meta.entry(FILE.to_owned()).or_insert_with(|| name.into());
    }

    /// Each file that held it, under the name that tells it from others, as in `export.ris #2`.
    pub fn listed_files(&self) -> Vec<&str> {
        match self.list(LISTED_FILES) {
            [] => Vec::from_iter(self.file()),
            listed => listed.iter().filter_map(Value::as_str).collect(),
        }
    }

    pub fn set_listed_files(&mut self, names: Vec<String>) {
        self.meta.remove(LISTED_FILES);
        if self.listed_files() != names {
            self.meta.insert(LISTED_FILES.to_owned(), names.into());
        }
    }

    /// `starts` has an offset in code points for each page, in order. An empty page starts where the next does.
    pub fn set_page_starts(&mut self, starts: Vec<u32>) {
        if !starts.is_empty() {
            self.meta.insert(PAGE_STARTS.to_owned(), starts.into());
        }
    }

    /// What a viewer calls each page. Empty where it only counts them.
    pub fn set_page_labels(&mut self, labels: Vec<String>) {
        if !labels.is_empty() {
            self.meta.insert(PAGE_LABELS.to_owned(), labels.into());
        }
    }

    /// `pages` are in order.
    pub fn set_recognised_pages(&mut self, pages: Vec<RecognisedPage>) {
        let stored = |own: RecognisedPage| json!({ "page": own.page, "is_poor": own.is_poor, "boxes": own.boxes });
        if !pages.is_empty() {
            self.meta.insert(RECOGNISED_PAGES.to_owned(), pages.into_iter().map(stored).collect());
        }
    }

    pub fn set_fingerprint(&mut self, fingerprint: Digest) {
        self.meta.insert(FINGERPRINT.to_owned(), fingerprint.to_string().into());
    }

    /// That of its file, if this has pages to show.
    pub fn fingerprint(&self) -> Option<Digest> {
        self.meta.get(FINGERPRINT)?.as_str()?.parse().ok()
    }

    fn list(&self, name: &str) -> &[Value] {
        self.meta.get(name).and_then(Value::as_array).map_or(&[], Vec::as_slice)
    }

    pub fn page_starts(&self) -> impl Iterator<Item = u32> {
        self.list(PAGE_STARTS).iter().map(|start| start.as_u64().unwrap_or(0) as u32)
    }

    /// The page, from 1, on which the character at `offset` lies. It is the page's position in the file, whatever
    /// number is printed on it.
    pub fn page_at(&self, offset: u32) -> Option<u32> {
        let has_begun = |start: &Value| start.as_u64().is_some_and(|start| start <= u64::from(offset));
        let begun = self.list(PAGE_STARTS).partition_point(has_begun);
        (begun > 0).then_some(begun as u32)
    }

    fn pages_under(&self, range: CharRange) -> Option<RangeInclusive<u32>> {
        let last = range.end.saturating_sub(1).max(range.start);
        Some(self.page_at(range.start)?..=self.page_at(last)?)
    }

    /// What a PDF viewer calls the page at this position, such as `iv` or `12`.
    pub fn page_label(&self, page: u32) -> String {
        let label = self.list(PAGE_LABELS).get((page as usize).wrapping_sub(1)).and_then(Value::as_str);
        label.map_or_else(|| page.to_string(), str::to_owned)
    }

    fn recognised_among(&self, pages: RangeInclusive<u32>) -> &[Value] {
        let all = self.list(RECOGNISED_PAGES);
        let number = |own: &Value| own["page"].as_u64().unwrap_or(0) as u32;
        let later = &all[all.partition_point(|own| number(own) < *pages.start())..];
        &later[..later.partition_point(|own| number(own) <= *pages.end())]
    }

    /// `None` for a typed page.
    pub fn recognised_boxes(&self, page: u32) -> Option<&str> {
        self.recognised_among(page..=page).first()?["boxes"].as_str()
    }

    /// The least sure among some pages.
    pub fn source_of_pages(&self, pages: RangeInclusive<u32>) -> TextSource {
        match self.recognised_among(pages) {
            [] => TextSource::Typed,
            own if own.iter().any(|own| own["is_poor"].as_bool() == Some(true)) => TextSource::PoorlyRecognised,
            _ => TextSource::Recognised,
        }
    }

    pub fn source_of(&self, range: CharRange) -> TextSource {
        self.pages_under(range).map(|pages| self.source_of_pages(pages)).unwrap_or_default()
    }

    /// Where some text is and how it was got, such as `page iv` or `page 3, recognised text`.
    pub fn citation(&self, range: CharRange) -> Option<String> {
        let page = self.page_label(self.page_at(range.start)?);
        let source = self.source_of(range).label().map(|label| format!(", {label}"));
        Some(format!("page {page}{}", source.unwrap_or_default()))
    }

    /// The names of the metadata that is meant to be read by a person.
    pub fn column_names(&self) -> impl Iterator<Item = &str> {
        let is_internal = |name: &str, value: &Value| match name {
            LISTED_FILES | PAGE_STARTS | PAGE_LABELS | RECOGNISED_PAGES => value.is_array(),
            _ => name == FINGERPRINT,
        };
        self.meta.iter().filter(move |(name, value)| !is_internal(name, value)).map(|(name, _)| name.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_offset_gives_its_page_and_empty_pages_are_counted() {
        let mut document = Document::new("a.pdf", "one two three");
        assert_eq!(document.page_at(0), None);
        document.set_file("a.pdf");
        document.set_page_starts(vec![0, 4, 4, 8]);
        assert_eq!([0, 3, 4, 7, 8, 12].map(|offset| document.page_at(offset).unwrap()), [1, 1, 3, 3, 4, 4]);
        assert_eq!(document.column_names().collect::<Vec<_>>(), ["source_file"]);
    }

    #[test]
    fn a_citation_has_the_viewers_label_and_the_least_sure_source() {
        let mut document = Document::new("a.pdf", "one two three");
        document.set_page_starts(vec![0, 4, 8]);
        document.set_page_labels(["ii", "1", "2"].map(String::from).into());
        let scan = |page, is_poor| RecognisedPage { page, is_poor, boxes: String::new() };
        document.set_recognised_pages(vec![scan(2, false), scan(3, true)]);
        let cite = |start, end| document.citation(CharRange::new(start, end)).unwrap();
        assert_eq!(cite(0, 4), "page ii");
        assert_eq!(cite(0, 7), "page ii, recognised text");
        assert_eq!(cite(4, 13), "page 1, poorly recognised text");
        assert_eq!(document.column_names().count(), 0);
    }
}
