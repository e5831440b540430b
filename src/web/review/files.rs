//! Marks from a file and to one, and corrections out as training data.

use leptos::prelude::*;

use super::Review;
use crate::web::browser::{counted, save};
use hare_core::corpus::Document;
use hare_core::review::event::Event;
use hare_core::review::export::Corrections;
use hare_core::review::merge::{Conflict, merge};
use hare_core::review::migration::{OldMarks, into_topic, migrate};
use hare_core::review::topic::Topic;
use hare_formats::input::error::ReadError;
use hare_formats::input::file::File;
use hare_formats::input::notices::Notices;
use hare_formats::stored::corrections::{self, Target};
use hare_formats::stored::marks::{self, Stored};

#[derive(Clone, Default)]
pub struct MergeReport {
    pub sentences: Vec<String>,
    pub conflicts: Vec<Conflict>,
}

impl Review {
    pub fn save_marks(self) {
        save("marks.json", self.stored.for_saving().as_bytes());
    }

    /// Each file's events join those that are here. Nothing is replaced.
    pub fn load_marks(self, files: &[File]) -> Result<(), ReadError> {
        let mut report = MergeReport::default();
        let loaded = files.iter().try_for_each(|file| self.merge_file(file, &mut report));
        self.merged.set((!report.sentences.is_empty()).then_some(report));
        loaded
    }

    fn merge_file(self, file: &File, report: &mut MergeReport) -> Result<(), ReadError> {
        let events = match marks::read(file)? {
            Stored::Events(events) => events,
            Stored::Version1(marks) => self.migrated(marks),
        };
        let merged = merge(&mut self.stored.log.write(), events).map_err(|cause| file.whole().error(cause))?;
        self.stored.keep(&merged.added);

        let added = self.by_topic(&merged.added);
        let added = if added.is_empty() { "no decision".to_owned() } else { added.join(", and ") };
        report.sentences.push(format!("{} added {added}. Nothing was replaced.", file.name));
        if merged.known_decisions > 0 {
            report.sentences.push(format!("Here already: {}.", counted(merged.known_decisions, "decision")));
        }
        report.conflicts.extend(merged.conflicts);
        Ok(())
    }

    /// Puts aside those whose topic must be asked for.
    fn migrated(self, marks: Vec<OldMarks>) -> Vec<Event> {
        let migrated = migrate(&self.stored.log.read_untracked(), marks);
        let mut waiting = self.stored.ambiguous.write();
        for old in migrated.ambiguous {
            if !waiting.contains(&old) {
                waiting.push(old);
            }
        }
        migrated.events
    }

    /// How many of `events` are decisions in each topic, in words.
    fn by_topic(self, events: &[Event]) -> Vec<String> {
        let describe = |topic: Topic| {
            let count = events.iter().filter(|event| event.topic == topic.id && event.judging().is_some()).count();
            let state = if topic.deleted_by.is_some() { " (deleted: restore it under Topics)" } else { "" };
            (count > 0).then(|| format!("{} on “{}”{state}", counted(count, "decision"), topic.name))
        };
        Topic::all(&self.stored.log.read_untracked()).into_iter().filter_map(describe).collect()
    }

    /// Answers the question of which topic some version 1 marks are of.
    pub fn adopt_old_marks(self, marks: &[OldMarks], topic: &Topic) {
        let events = into_topic(&self.stored.log.read_untracked(), marks, topic);
        self.stored.add(events);
    }

    /// Every marked document that is open, whatever the filter.
    fn corrections(self, topic: &Topic) -> Corrections {
        let mut corrections = Corrections::default();
        let Some(documents) = self.subject.documents.get() else { return corrections };
        for (index, scored) in documents.opened.documents.iter().enumerate() {
            if let Some(marks) = self.subject.marks(index).filter(|marks| !marks.is_empty()) {
                let document = Document { text: documents.opened.text(index).to_owned(), ..scored.document.clone() };
                corrections.add(document, &marks, topic);
            }
        }
        corrections
    }

    pub fn export(self, target: Target) {
        let Some(topic) = self.subject.topic.get_untracked() else { return };
        let corrections = untrack(|| self.corrections(&topic));
        if corrections.documents.is_empty() {
            return self.app.notices.set(vec!["There is nothing to export yet. Mark some text first.".to_owned()]);
        }
        let notices = Notices::default();
        let (name, bytes) = corrections::write(&corrections.documents, &topic.name, target, &notices);
        save(&name, &bytes);
        let holds = format!("{name} holds the full text of {}.", counted(corrections.documents.len(), "document"));
        self.app.notices.set([vec![holds], warnings(&corrections, &topic), notices.take()].concat());
    }
}

fn warnings(corrections: &Corrections, topic: &Topic) -> Vec<String> {
    let mut warnings = Vec::new();
    if !corrections.has_irrelevant_text {
        let remedy = "Judge some text not relevant, or tick “Nothing else here is relevant”, and export again.";
        warnings.push(format!("Nothing is marked not relevant, so no model can be trained on this alone. {remedy}"));
    }
    if !corrections.has_relevant_text {
        warnings.push("No text is marked relevant, so no model can be trained on this alone.".to_owned());
    }
    if corrections.relevant_somewhere > 0 {
        let count = counted(corrections.relevant_somewhere, "relevant document");
        warnings.push(format!("With no text accepted, and so with no span: {count}."));
    }
    if let labels @ [first, _, ..] = &topic.labels()[..] {
        warnings.push(format!(
            "Every span is labelled {first}, so use it with the labels together: {}.",
            labels.join(", ")
        ));
    }
    warnings
}
