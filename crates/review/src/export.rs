//! A review as partial gold, to train and judge models with.

use crate::ranges::tidied;
use crate::tally::Tally;
use crate::team::{Findings, Status};
use crate::topic::Topic;
use hare_core::corpus::Document;
use hare_core::corpus::gold::{Gold, Span};
use hare_core::corpus::offsets::{TextIndex, char_count};

/// Says which labels were looked for, so that it is never taken for gold on any other.
/// `None` if no text was judged: calling a document relevant does not say where.
pub fn gold(findings: &Findings, topic: &Topic) -> Option<Gold> {
    let labels = topic.labels();
    let spans = findings.spans.iter().map(|&range| Span::new(range, &labels[0])).collect();
    let gold = Gold::reviewed_for(&labels, spans, findings.reviewed.clone());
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
    /// How many units are left out because reviewers disagree on them.
    pub conflicts: usize,
}

impl Corrections {
    /// `document` gives one with its text.
    pub fn of(tally: &Tally, document: impl Fn(usize) -> Document) -> Self {
        let mut corrections = Self { conflicts: tally.count(Status::Conflict), ..Self::default() };
        for (index, marks) in tally.marks.iter().enumerate() {
            if let Some(marks) = marks {
                corrections.add(document(index), &marks.findings, &tally.topic);
            }
        }
        corrections
    }

    /// Adds `document` with its marks as its gold, and its verdict in its metadata.
    pub fn add(&mut self, mut document: Document, findings: &Findings, topic: &Topic) {
        let irrelevant = findings.irrelevant(char_count(&document.text));
        self.has_relevant_text |= !findings.spans.is_empty();
        self.has_irrelevant_text |= !tidied(irrelevant, &TextIndex::new(&document.text)).is_empty();
        self.relevant_somewhere += usize::from(findings.relevant == Some(true) && findings.spans.is_empty());

        document.gold = gold(findings, topic);
        if let Some(relevant) = findings.relevant {
            document.meta.insert("marked_relevant".to_owned(), relevant.into());
        }
        self.documents.push(document);
    }

    /// What whoever trains on these should know.
    pub fn warnings(&self, topic: &Topic) -> Vec<String> {
        let mut warnings = Vec::new();
        if !self.has_irrelevant_text {
            let remedy = "Judge some text not relevant, or tick “Nothing else here is relevant”, and export again.";
            warnings
                .push(format!("Nothing is marked not relevant, so no model can be trained on this alone. {remedy}"));
        }
        if !self.has_relevant_text {
            warnings.push("No text is marked relevant, so no model can be trained on this alone.".to_owned());
        }
        if self.relevant_somewhere > 0 {
            warnings.push(format!(
                "Relevant documents with no text accepted, and so with no span: {}.",
                self.relevant_somewhere
            ));
        }
        if self.conflicts > 0 {
            warnings.push(format!("Conflicts that are not settled, and so are left out: {}.", self.conflicts));
        }
        if let labels @ [first, _, ..] = &topic.labels()[..] {
            warnings.push(format!(
                "Every span is labelled {first}, so use it with the labels together: {}.",
                labels.join(", ")
            ));
        }
        warnings
    }
}
