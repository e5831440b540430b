mod answers;
mod desk;
mod duplicates;
mod examples;
mod laws;
mod marking;
mod meaning;
mod planning;
mod promise;
mod queries;
mod reading;
mod scans;
mod stages;
mod team;
mod topics;
mod unplaced;
mod walks;

use std::sync::Arc;

use hare_core::corpus::Document;
use hare_core::corpus::offsets::{CharRange, TextIndex, char_count};
use hare_core::ids::{Digest, Id};
use hare_core::passages::Unit;

use crate::aim::{Aim, RecallTarget};
use crate::catalog::Catalog;
use crate::event::{Act, Decision, Extent, Judging, Reached};
use crate::log::{Author, Log};
use crate::marks::Marks;
use crate::plan::TopicPlan;
use crate::project::Project;
use crate::topic::Topic;
use crate::verdicts::Verdicts;

const TOPIC: Id = Id(1);

fn numbered(texts: &[impl AsRef<str>]) -> Vec<Document> {
    texts.iter().enumerate().map(|(index, text)| Document::new(format!("n{index}"), text.as_ref())).collect()
}

fn project_of(texts: &[impl AsRef<str>]) -> Project {
    let mut project = Project::default();
    project.add_documents(numbered(texts));
    project
}

/// One reader with some texts open, who writes straight to the log.
#[derive(Clone)]
struct Reader {
    log: Log,
    texts: Vec<String>,
    /// With no events.
    unread: Arc<Project>,
    catalog: Catalog,
    author: Author,
}

impl std::fmt::Debug for Reader {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.catalog.unit().fmt(f)
    }
}

impl Reader {
    fn new(unit: Unit, texts: &[&str]) -> Self {
        Self {
            log: Log::default(),
            texts: texts.iter().map(|text| text.to_string()).collect(),
            unread: project_of(texts).into(),
            catalog: Catalog::of(&project_of(texts), unit),
            author: Author { reviewer: String::new(), now: 1000, seed: 1 },
        }
    }

    /// The same log so far, in another tab.
    fn in_another_tab(&self, seed: u64) -> Self {
        Self { author: Author { seed: seed << 32, ..self.author.clone() }, ..self.clone() }
    }

    fn record(&mut self, topic: Id, acts: Vec<Act>) {
        self.log.record(&self.author, topic, acts);
    }

    fn decide(&mut self, unit: usize, decision: Decision) -> &mut Self {
        self.record(TOPIC, vec![self.catalog.judging(&self.unread, unit, Reached::Browsing, decision)]);
        self
    }

    fn undo(&mut self, topic: Id) -> bool {
        let action = self.log.to_undo(topic, "", |own| self.is_open(own)).map(|event| event.id);
        self.record(topic, action.map(Act::Undo).into_iter().collect());
        action.is_some()
    }

    fn redo(&mut self, topic: Id) -> bool {
        let action = self.log.to_redo(topic, "", |own| self.is_open(own)).map(|event| event.id);
        self.record(topic, action.map(Act::Redo).into_iter().collect());
        action.is_some()
    }

    fn marks_in(&self, topic: Id, document: usize) -> Marks {
        Marks::of(self.project().own_decisions(topic, document), &self.texts[document])
    }

    fn marks(&self) -> Marks {
        self.marks_in(TOPIC, 0)
    }

    fn relevant(&self) -> Option<bool> {
        self.marks().verdict(Extent::Document).map(|verdict| verdict.relevant)
    }

    /// Where `words` are in the first text.
    fn range(&self, words: &str) -> CharRange {
        let start = char_count(&self.texts[0][..self.texts[0].find(words).unwrap()]);
        CharRange::new(start, start + char_count(words))
    }

    fn mark(&mut self, decision: fn(CharRange) -> Decision, words: &str) -> &mut Self {
        self.decide(0, decision(self.range(words)))
    }

    fn spans(&self) -> Vec<&str> {
        self.marks().spans().into_iter().map(|range| TextIndex::new(&self.texts[0]).slice(range)).collect()
    }

    fn is_open(&self, judging: &Judging) -> bool {
        self.unread.records().of(judging).is_some()
    }

    fn project(&self) -> Project {
        let mut project = project_of(&self.texts);
        project.change_log(|log| *log = self.log.clone());
        project
    }

    fn verdicts(&self) -> Verdicts {
        Verdicts::of(&self.project(), &self.catalog, TOPIC, &self.author.reviewer)
    }
}
