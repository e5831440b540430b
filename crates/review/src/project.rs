//! Documents and the log of their review, with each decision filed under its document.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::OnceLock;

use hare_core::corpus::Document;
use hare_core::corpus::sorting::sort_by_key;
use serde::{Deserialize, Serialize};

use crate::duplicates::{Candidates, Duplicates, Ruling};
use crate::event::{Act, Decision, Event, Extent, Judging, Reached};
use crate::log::{EVERY_TOPIC, Log};
use crate::records::Records;
use hare_core::ids::{Digest, Id};

/// What became of one file that was opened.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OpenedFile {
    pub path: String,
    pub is_read: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub documents: Option<usize>,
    /// Why it was skipped, or what its text may lack.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub note: String,
    /// Its scanned pages that are being recognised. Its document joins the others once they are.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub pages_to_come: usize,
    /// Tells it from other files of its path. With none, it gives way to any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub checksum: Option<Id>,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

#[derive(Default)]
pub struct Project {
    pub files: Vec<OpenedFile>,
    documents: Vec<Document>,
    records: Records,
    log: Log,
    /// By topic and document: where its own decisions are in the log, in order of time.
    filed: HashMap<(Id, usize), Vec<usize>>,
    candidates: OnceLock<Candidates>,
    duplicates: OnceLock<Duplicates>,
    generation: usize,
}

impl Project {
    pub fn documents(&self) -> &[Document] {
        &self.documents
    }

    pub fn pages_to_come(&self) -> usize {
        self.files.iter().map(|file| file.pages_to_come).sum()
    }

    pub fn into_documents(self) -> Vec<Document> {
        self.documents
    }

    pub fn text(&self, document: usize) -> &str {
        &self.documents[document].text
    }

    pub fn records(&self) -> &Records {
        &self.records
    }

    pub fn log(&self) -> &Log {
        &self.log
    }

    /// Changes whenever documents, duplicates or topics are regrouped, so that all must be derived anew.
    pub fn generation(&self) -> usize {
        self.generation
    }

    pub fn add_documents(&mut self, documents: impl IntoIterator<Item = Document>) {
        for document in documents {
            self.records.add(&document);
            self.documents.push(document);
        }
        self.candidates.take();
        self.file_anew();
    }

    pub fn change_log<T>(&mut self, change: impl FnOnce(&mut Log) -> T) -> T {
        let known = self.log.events().len();
        let regroupings = self.log.regroupings();
        let result = change(&mut self.log);
        let is_ruling = |event: &Event| matches!(event.act, Act::Pair { .. } | Act::KeepApart { .. });
        if self.log.regroupings() != regroupings || self.log.events()[known..].iter().any(is_ruling) {
            self.file_anew();
        } else {
            self.file_from(known);
        }
        result
    }

    fn file_anew(&mut self) {
        self.generation += 1;
        self.duplicates.take();
        self.filed.clear();
        self.file_from(0);
    }

    fn file_from(&mut self, known: usize) {
        let events = self.log.events();
        for (index, event) in events.iter().enumerate().skip(known) {
            let Some(document) = event.judging().and_then(|judging| self.records.of(judging)) else { continue };
            let own = self.filed.entry((self.log.standing_for(event.topic), document)).or_default();
            own.insert(own.partition_point(|&other| events[other].moment() < event.moment()), index);
        }
    }

    pub fn duplicates(&self) -> &Duplicates {
        self.duplicates.get_or_init(|| {
            let candidates = self.candidates.get_or_init(|| Candidates::of(&self.documents, self.records.digests()));
            Duplicates::of(candidates, &self.rulings(candidates))
        })
    }

    /// The texts that version 2 was told to keep apart, each with the place of that among the rulings.
    pub fn texts_kept_apart(&self) -> BTreeMap<Digest, usize> {
        let mut apart = BTreeMap::new();
        for (place, event) in self.log.rulings().enumerate() {
            match event.act {
                Act::KeepApart { text, is_apart: true } => _ = apart.insert(text, place),
                Act::KeepApart { text, is_apart: false } => _ = apart.remove(&text),
                _ => {}
            }
        }
        apart
    }

    fn rulings(&self, candidates: &Candidates) -> Vec<Ruling> {
        let apart = self.texts_kept_apart();
        let mut rulings = Vec::new();
        for pair in &candidates.pairs {
            let [first, second] = pair.documents.map(|document| self.records.digests()[document]);
            let place = apart.get(&first).max(apart.get(&second)).filter(|_| first != second);
            rulings.extend(place.map(|&place| (place, Ruling { documents: pair.documents, is_joined: false })));
        }
        for (place, event) in self.log.rulings().enumerate() {
            if let Act::Pair { records, is_joined } = event.act
                && let [Some(first), Some(second)] = records.map(|(text, key)| self.records.find(text, Some(key)))
            {
                rulings.push((place, Ruling { documents: [first, second], is_joined }));
            }
        }
        sort_by_key(&mut rulings, |(place, _)| *place);
        rulings.into_iter().map(|(_, ruling)| ruling).collect()
    }

    /// The decisions that were made on this very document and still stand, oldest first.
    pub fn own_decisions(&self, topic: Id, document: usize) -> impl Iterator<Item = &Event> {
        let filed = self.filed.get(&(self.log.standing_for(topic), document)).into_iter().flatten();
        filed.map(|&index| &self.log.events()[index]).filter(|event| !self.log.is_undone(event.action()))
    }

    /// The reviewers who have themselves said yes, no or unsure to the whole of this very document.
    pub fn who_judged(&self, topic: Id, document: usize) -> HashSet<&str> {
        let is_whole = |event: &&Event| event.judging().is_some_and(|own| own.is_verdict() && own.is_of_whole_record());
        self.own_decisions(topic, document).filter(is_whole).map(|event| self.log.reviewer_of(event)).collect()
    }

    /// The documents that a decision bears on.
    pub fn reached_by(&self, judging: &Judging) -> Vec<usize> {
        let Some(document) = self.records.of(judging) else { return Vec::new() };
        if follows_to_twins(judging) {
            self.records.twins(document).to_vec()
        } else if judging.is_of_whole_record() {
            self.duplicates().folded_with(document).chain([document]).collect()
        } else {
            vec![document]
        }
    }

    /// The topic's decisions that bear on a document, oldest first. Those made on a folded duplicate count as a copy's,
    /// but never overrule the verdict that a reviewer gave on this one.
    pub fn decisions_on(&self, topic: Id, document: usize) -> Vec<Cow<'_, Event>> {
        let mut borrowed: Vec<&Event> = Vec::new();
        let first_twin = self.records.twins(document)[0];
        if first_twin != document {
            let follows = |event: &&Event| event.judging().is_some_and(follows_to_twins);
            borrowed.extend(self.own_decisions(topic, first_twin).filter(follows));
        }
        let mut judges = None;
        for event in self.duplicates().folded_with(document).flat_map(|other| self.own_decisions(topic, other)) {
            let judges = judges.get_or_insert_with(|| self.who_judged(topic, document));
            let overrules = |own: &Judging| own.is_verdict() && judges.contains(self.log.reviewer_of(event));
            if event.judging().is_some_and(|own| own.is_of_whole_record() && !overrules(own)) {
                borrowed.push(event);
            }
        }
        let mut events: Vec<Cow<Event>> = self.own_decisions(topic, document).map(Cow::Borrowed).collect();
        if !borrowed.is_empty() {
            events.extend(borrowed.into_iter().map(as_copy).map(Cow::Owned));
            sort_by_key(&mut events, |event| event.moment());
        }
        events
    }

    /// Of `events`, those of topics that are here already or are about these documents. A file of version 2 holds every
    /// topic that its browser had.
    pub fn of_own_topics(&self, mut events: Vec<Event>) -> Vec<Event> {
        let is_about = |event: &&Event| match &event.act {
            Act::Judge(judging) => !self.records.with_text(judging.text).is_empty(),
            Act::KeepApart { text, .. } => !self.records.with_text(*text).is_empty(),
            act => *act == Act::TakeUp(self.records.id()),
        };
        let mut own: HashSet<Id> = events.iter().filter(is_about).map(|event| event.topic).collect();
        let marked: HashSet<Id> =
            events.iter().filter(|event| event.judging().is_some()).map(|event| event.topic).collect();
        if marked.len() == 1 && self.has_reread_files() && events.iter().filter_map(Event::judging).any(is_earlier) {
            own.extend(marked);
        }
        own.extend(self.log.events().iter().map(|event| event.topic).chain([EVERY_TOPIC]));
        for event in &events {
            if let Act::JoinTopic(other) = event.act
                && (own.contains(&event.topic) || own.contains(&other))
            {
                own.extend([event.topic, other]);
            }
        }
        events.retain(|event| own.contains(&event.topic));
        events
    }

    /// Whether an earlier release's marks that find no text may be on these documents, as that release read them.
    fn has_reread_files(&self) -> bool {
        let extensions = self.documents.iter().filter_map(|document| Some(document.file()?.rsplit_once('.')?.1));
        extensions.map(str::to_ascii_lowercase).any(|extension| REREAD.contains(&extension.as_str()))
    }

    /// What a file of this project holds: its log, less the decisions on documents that are not in it. Those that may
    /// be on an earlier reading of its files stay, but for notes, which may be about another pile.
    pub fn events_to_save(&self) -> Vec<Event> {
        let keeps_earlier = self.has_reread_files();
        let is_kept = |own: &Judging| {
            let may_be_here = keeps_earlier && is_earlier(own) && !matches!(own.decision, Decision::Note(_));
            may_be_here || !self.records.with_text(own.text).is_empty()
        };
        self.log.events().iter().filter(|event| event.judging().is_none_or(is_kept)).cloned().collect()
    }
}

/// The files whose text differs from release to release.
const REREAD: [&str; 8] = ["pdf", "docx", "docm", "html", "htm", "xhtml", "md", "markdown"];

/// Whether it is of version 1 or 2.
fn is_earlier(judging: &Judging) -> bool {
    judging.record.is_none()
}

/// Versions 1 and 2 made one event for a passage that stood in several identical documents.
fn follows_to_twins(judging: &Judging) -> bool {
    judging.record.is_none() && judging.extent != Extent::Document
}

fn as_copy(event: &Event) -> Event {
    let mut copy = event.clone();
    if let Act::Judge(judging) = &mut copy.act {
        judging.reached = Reached::Copy;
    }
    copy
}
