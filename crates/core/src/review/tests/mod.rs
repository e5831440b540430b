mod laws;
mod marking;
mod promise;
mod team;
mod topics;

use super::catalog::Catalog;
use super::event::{Act, Decision, Extent, Reached};
use super::ids::Id;
use super::log::{Author, Log};
use super::marks::Marks;
use super::progress::Progress;
use crate::corpus::offsets::{CharRange, TextIndex, char_count};
use crate::passages::Unit;

const TOPIC: Id = Id(1);

/// One reader with some texts open.
#[derive(Clone, Debug)]
struct Reader {
    log: Log,
    texts: Vec<String>,
    catalog: Catalog,
    author: Author,
}

impl Reader {
    fn new(unit: Unit, texts: &[&str]) -> Self {
        Self {
            log: Log::default(),
            texts: texts.iter().map(|text| text.to_string()).collect(),
            catalog: Catalog::of(unit, texts.iter().copied()),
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
        self.record(TOPIC, vec![self.catalog.judging(unit, Reached::Browsing, decision)]);
        self
    }

    fn undo(&mut self, topic: Id) -> bool {
        let action = self.log.to_undo(topic, "", |text| self.catalog.holds(text)).map(|event| event.id);
        self.record(topic, action.map(Act::Undo).into_iter().collect());
        action.is_some()
    }

    fn redo(&mut self, topic: Id) -> bool {
        let action = self.log.to_redo(topic, "", |text| self.catalog.holds(text)).map(|event| event.id);
        self.record(topic, action.map(Act::Redo).into_iter().collect());
        action.is_some()
    }

    fn marks_in(&self, topic: Id, document: usize) -> Marks {
        Marks::of(self.log.decisions_on(topic, self.catalog.digest(document)), &self.texts[document])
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

    fn follow(&self, progress: &mut Progress) {
        progress.follow(&self.log, &self.catalog, |document| &self.texts[document]);
    }

    fn progress(&self) -> Progress {
        let mut progress = Progress::new(TOPIC, Some(&self.author.reviewer), &self.catalog);
        self.follow(&mut progress);
        progress
    }
}
