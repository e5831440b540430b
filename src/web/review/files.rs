//! Marks and projects from a file and to one, and corrections out as training data.

use std::collections::BTreeSet;

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::{Catalogued, Review};
use crate::web::browser::save;
use crate::web::job::{Runs, Shared};
use crate::web::state::Opened;
use hare_core::corpus::Document;
use hare_core::passages::Unit;
use hare_core::report::methods::OpenedFile;
use hare_core::report::wording::counted;
use hare_core::review::event::Event;
use hare_core::review::export::Corrections;
use hare_core::review::merge::{Conflict, merge};
use hare_core::review::migration::{OldMarks, into_topic, migrate};
use hare_core::review::team::name_of;
use hare_core::review::topic::Topic;
use hare_formats::input::error::ReadError;
use hare_formats::input::file::File;
use hare_formats::input::notices::Notices;
use hare_formats::stored::corrections::{self, Target};
use hare_formats::stored::marks::{self, Stored};
use hare_formats::stored::project;

#[derive(Clone, Default)]
pub struct MergeReport {
    pub sentences: Vec<String>,
    pub conflicts: Vec<Conflict>,
}

impl Review {
    pub fn save_marks(self) {
        let events = self.stored.log.read_untracked().events().to_vec();
        self.stored.note_saved(&events);
        save(&self.file_name("marks", ".json"), marks::write(&events).as_bytes());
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
        self.merge_events(file, events, report)
    }

    /// The events of projects that are being opened. Only what is new is told.
    pub fn merge_projects(self, projects: Vec<(File, Vec<Event>)>) -> Result<(), ReadError> {
        let mut report = MergeReport::default();
        for (file, events) in projects {
            if self.stored.log.with_untracked(|log| events.iter().any(|event| log.get(event.id) != Some(event))) {
                self.merge_events(&file, events, &mut report)?;
            }
        }
        if !report.sentences.is_empty() {
            self.merged.set(Some(report));
        }
        Ok(())
    }

    fn merge_events(self, file: &File, events: Vec<Event>, report: &mut MergeReport) -> Result<(), ReadError> {
        let merged = merge(&mut self.stored.log.write(), events).map_err(|cause| file.whole().error(cause))?;
        self.stored.keep(&merged.added);

        let added = self.by_topic(&merged.added);
        let added = if added.is_empty() { "no decision".to_owned() } else { added.join(", and ") };
        report.sentences.push(format!("{} added {added}. Nothing was replaced.", file.name));
        if merged.known_decisions > 0 {
            report.sentences.push(format!("Here already: {}.", counted(merged.known_decisions, "decision")));
        }
        report.sentences.extend(self.whose(&merged.added));
        report.conflicts.extend(merged.conflicts);
        Ok(())
    }

    /// Whether the decisions among `events` will be seen as the reader's own.
    fn whose(self, events: &[Event]) -> Option<String> {
        let log = self.stored.log.read_untracked();
        let own = untrack(|| self.stored.local.reviewer());
        let decisions = events.iter().filter(|event| event.judging().is_some());
        let mut names: BTreeSet<&str> = decisions.map(|event| log.reviewer_of(event)).collect();
        if names.remove(own.as_str()) && names.is_empty() {
            let unnamed = "They have no reviewer's name, so they count as yours. If not, say so under Reviewer.";
            return own.is_empty().then(|| unnamed.to_owned());
        }
        let others = names.into_iter().map(name_of).collect::<Vec<_>>().join(" and ");
        (!others.is_empty())
            .then(|| format!("Those by {others} are hidden while you read. Results compares them with yours."))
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

    /// Every marked document that is open, whatever the filter, as all reviewers together have it.
    pub fn export(self, target: Target) {
        let Some((topic, documents)) = self.subject.topic.get_untracked().zip(self.subject.documents.get_untracked())
        else {
            return;
        };
        spawn_local(async move {
            let Some(tally) = self.tally(topic, &documents, &mut Runs::default().next(None)).await else { return };
            let corrections = Corrections::of(&tally, |index| with_text(&documents.opened, index));
            if corrections.documents.is_empty() {
                return self.app.notices.set(vec!["There is nothing to export yet. Mark some text first.".to_owned()]);
            }
            let notices = Notices::default();
            let (name, bytes) = corrections::write(&corrections.documents, &tally.topic.name, target, &notices);
            save(&name, &bytes);
            let holds = format!("{name} holds the full text of {}.", counted(corrections.documents.len(), "document"));
            self.app.notices.set([vec![holds], corrections.warnings(&tally.topic), notices.take()].concat());
        });
    }

    /// `files` is the account of what the documents were read from.
    pub fn save_project(self, files: Vec<OpenedFile>) {
        let Some(opened) = self.app.opened.get_untracked() else { return };
        spawn_local(async move {
            self.app.notices.set(vec!["Saving the project…".to_owned()]);
            self.app.notices.set(self.write_project(opened, files).await.unwrap_or_default());
        });
    }

    /// Gives what the reader should know of the file.
    async fn write_project(self, opened: Shared<Opened>, files: Vec<OpenedFile>) -> Option<Vec<String>> {
        let catalogued =
            Catalogued::new((opened.clone(), Unit::Document, Default::default()), Runs::default().next(None)).await?;
        let count = opened.documents.len();
        let mut lines = String::new();
        let add = |index| lines.push_str(&project::line(with_text(&opened, index)));
        Runs::default().next(None).each(0..count, add).await?;

        let events = Topic::events_for(&self.stored.log.read_untracked(), &catalogued.catalog);
        self.stored.note_saved(&events);
        lines.insert_str(0, &project::start(project::Review { files, events }, count));
        let name = self.file_name("project", project::SUFFIX);
        save(&name, lines.as_bytes());

        let documents = counted(count, "document");
        let mut notices = vec![format!("{name} holds the full text of {documents}, with their topics and marks.")];
        if !opened.sets.is_empty() {
            notices.push("It holds no model's scores. To see them again, add their file under Start.".to_owned());
        }
        Some(notices)
    }

    /// With the reviewer's name in it, so that two reviewers' files are told apart.
    fn file_name(self, stem: &str, suffix: &str) -> String {
        match untrack(|| self.stored.local.reviewer()) {
            name if name.is_empty() => format!("{stem}{suffix}"),
            name => format!("{stem}-{}{suffix}", corrections::slug(&name)),
        }
    }
}

fn with_text(opened: &Shared<Opened>, index: usize) -> Document {
    Document { text: opened.text(index).to_owned(), ..opened.documents[index].document.clone() }
}
