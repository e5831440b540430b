//! A review as partial gold, to train and judge models with.

use super::event::Extent;
use super::marks::Marks;
use super::ranges::{tidied, without};
use super::topic::Topic;
use crate::corpus::Document;
use crate::corpus::gold::{Gold, Span};
use crate::corpus::offsets::{CharRange, TextIndex, char_count};

/// Says which labels were looked for, so that it is never taken for gold on any other.
/// `None` if no text was judged: calling a document relevant does not say where.
pub fn gold(marks: &Marks, topic: &Topic, length: u32) -> Option<Gold> {
    let labels = topic.labels();
    let spans = marks.spans().into_iter().map(|range| Span::new(range, &labels[0])).collect();
    let gold = Gold::reviewed_for(&labels, spans, marks.reviewed(length));
    (!gold.is_void()).then_some(gold)
}

/// The marked documents of one topic.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Corrections {
    pub documents: Vec<Document>,
    pub has_relevant_text: bool,
    /// Without any, a model would learn to mark every word.
    pub has_irrelevant_text: bool,
    /// How many documents are relevant with nothing to say where, and so give no span.
    pub relevant_somewhere: usize,
}

impl Corrections {
    /// Adds `document` with its marks as its gold, and its verdict in its metadata.
    pub fn add(&mut self, mut document: Document, marks: &Marks, topic: &Topic) {
        let length = char_count(&document.text);
        let spans = marks.spans();
        let reviewed = marks.reviewed(length).unwrap_or_else(|| vec![CharRange::new(0, length)]);
        self.has_relevant_text |= !spans.is_empty();
        self.has_irrelevant_text |= !tidied(without(&reviewed, &spans), &TextIndex::new(&document.text)).is_empty();
        self.relevant_somewhere += usize::from(marks.is_relevant_somewhere(Extent::Document));

        document.gold = gold(marks, topic, length);
        if let Some(verdict) = marks.verdict(Extent::Document) {
            document.meta.insert("marked_relevant".to_owned(), verdict.relevant.into());
        }
        self.documents.push(document);
    }
}
