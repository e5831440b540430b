//! Review marks: what a reader decided, the file that holds that, and the partial gold that it amounts to.
//!
//! Marks hold offsets and a digest of their document's text, and never the text itself.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::input::error::ReadError;
use crate::input::file::File;
use crate::records::json::parse;
use hare_core::corpus::Document;
use hare_core::corpus::coverage::{Coverage, Extent};
use hare_core::corpus::gold::{Gold, Span};
use hare_core::corpus::offsets::{CharRange, char_count, union};
use hare_core::scores::stored::Stamp;

const FORMAT: &str = "hare-marks";
const VERSION: u32 = 1;

/// Names a document by its text, so that marks outlast a change of id, file or model.
pub fn digest(text: &str) -> String {
    Sha256::digest(text)[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// One document's marks for one label.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Marks {
    /// The [`digest`] of the text.
    pub content: String,
    pub label: String,
    /// The verdict on the whole document.
    pub relevant: Option<bool>,
    /// When that was first given, in milliseconds since 1970. The stopping rule needs the order of reading.
    pub read_at: f64,
    pub accepted: Vec<CharRange>,
    pub rejected: Vec<CharRange>,
    /// Whether the reader found nothing relevant beyond what is accepted.
    pub complete: bool,
}

fn cut_out(ranges: &mut Vec<CharRange>, hole: CharRange) {
    let parts = |range: &CharRange| [(range.start, range.end.min(hole.start)), (range.start.max(hole.end), range.end)];
    *ranges = ranges.iter().flat_map(parts).map(CharRange::from).filter(|part| !part.is_empty()).collect();
}

impl Marks {
    pub fn is_empty(&self) -> bool {
        self.relevant.is_none() && !self.complete && self.accepted.is_empty() && self.rejected.is_empty()
    }

    pub fn judge(&mut self, relevant: bool, now: f64) {
        if self.relevant.replace(relevant).is_none() {
            self.read_at = now;
        }
        if !relevant {
            self.accepted.clone().into_iter().for_each(|range| self.reject(range));
        }
    }

    /// A document with an accepted segment is relevant.
    pub fn accept(&mut self, range: CharRange, now: f64) {
        cut_out(&mut self.rejected, range);
        self.accepted = union([&self.accepted[..], &[range]].concat());
        self.judge(true, now);
    }

    pub fn reject(&mut self, range: CharRange) {
        cut_out(&mut self.accepted, range);
        self.rejected = union([&self.rejected[..], &[range]].concat());
    }

    /// Having read it all is a verdict too.
    pub fn set_complete(&mut self, complete: bool, now: f64) {
        self.complete = complete;
        if complete && self.relevant.is_none() {
            self.judge(!self.accepted.is_empty(), now);
        }
    }

    /// `document` with these marks as its gold, and the verdict in its metadata.
    pub fn applied_to(&self, mut document: Document, one_of_several: bool) -> Document {
        document.gold = self.gold(char_count(&document.text), one_of_several);
        document.meta.extend(self.relevant.map(|relevant| ("marked_relevant".to_owned(), relevant.into())));
        document
    }

    /// Calls off whatever was said about `range`.
    pub fn clear(&mut self, range: CharRange) {
        cut_out(&mut self.accepted, range);
        cut_out(&mut self.rejected, range);
    }

    /// Gold for a text of `length`, or `None` if no text was judged. Calling a document relevant does not say
    /// where, so that alone gives none. `one_of_several` keeps the gold from speaking of other labels.
    pub fn gold(&self, length: u32, one_of_several: bool) -> Option<Gold> {
        let inside = |ranges: &[CharRange]| {
            union(ranges.iter().map(|range| CharRange::new(range.start, range.end.min(length))).collect())
        };
        let is_whole = self.complete || self.relevant == Some(false);
        let spans = inside(&self.accepted).into_iter().map(|range| Span::new(range, &self.label)).collect();
        let reviewed = (!is_whole).then(|| inside(&[&self.accepted[..], &self.rejected].concat()));
        let gold = if one_of_several {
            Gold::reviewed_for(std::slice::from_ref(&self.label), spans, reviewed)
        } else {
            Gold { spans, relations: Vec::new(), coverage: Coverage::for_all_labels(Extent::of(reviewed)) }
        };
        (!gold.is_void()).then_some(gold)
    }
}

#[derive(Serialize, Deserialize)]
struct Stored {
    format: String,
    version: u32,
    marks: Vec<Marks>,
}

pub fn write(marks: Vec<Marks>) -> String {
    serde_json::to_string(&Stored { format: FORMAT.to_owned(), version: VERSION, marks }).expect("keys are strings")
}

pub fn read(file: &File) -> Result<Vec<Marks>, ReadError> {
    let json = file.read()?.into_string()?;
    parse::<Stamp>(&json, file, 1)?.check(FORMAT, VERSION).map_err(|cause| file.line(1).error(cause))?;
    Ok(parse::<Stored>(&json, file, 1)?.marks)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ranges(pairs: &[(u32, u32)]) -> Vec<CharRange> {
        pairs.iter().map(|&pair| pair.into()).collect()
    }

    #[test]
    fn version_1_opens_whole() {
        let stored = include_str!("../../../../tests/fixtures/v1/marks.json");
        let marks = read(&File::in_memory("marks.json", stored.as_bytes())).unwrap();
        assert_eq!(marks[0].content, digest("Walks far. Sits. Rests."));
        let gold = marks[0].gold(23, false).unwrap();
        assert_eq!(gold.spans, [Span::new(CharRange::new(0, 9), "Mobility")]);
        assert_eq!(*gold.coverage.for_all(), Extent::Parts(ranges(&[(0, 9), (11, 15)])));
        assert_eq!(read(&File::in_memory("again", write(marks.clone()).as_bytes())).unwrap(), marks);
        let newer = File::in_memory("marks.json", stored.replace("\"version\": 1", "\"version\": 2").as_bytes());
        assert!(read(&newer).unwrap_err().to_string().contains("upgrade HARE"));
    }

    #[test]
    fn only_judged_text_becomes_gold() {
        let mut marks = Marks::default();
        marks.judge(true, 5.0);
        assert_eq!(marks.gold(30, false), None);
        marks.accept(CharRange::new(0, 20), 6.0);
        marks.reject(CharRange::new(5, 10));
        assert_eq!((&marks.accepted, marks.read_at), (&ranges(&[(0, 5), (10, 20)]), 5.0));
        assert_eq!(*marks.gold(30, false).unwrap().coverage.for_all(), Extent::Parts(ranges(&[(0, 20)])));
        marks.judge(false, 7.0);
        assert_eq!(marks.gold(30, false), Some(Gold::default()));
    }
}
