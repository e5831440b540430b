//! One topic's outcome on every open document.

use super::catalog::Catalog;
use super::log::Log;
use super::team::{Outcome, Status, TeamMarks};
use super::topic::Topic;

#[derive(Clone, Debug)]
pub struct Tally {
    pub topic: Topic,
    /// By document.
    pub marks: Vec<Option<TeamMarks>>,
}

impl Tally {
    pub fn new(topic: Topic) -> Self {
        Self { topic, marks: Vec::new() }
    }

    /// Adds the next document. `catalog` is in the topic's unit.
    pub fn add(&mut self, log: &Log, catalog: &Catalog, text: &str) {
        self.marks.push(TeamMarks::of(log, self.topic.id, catalog, self.marks.len(), text));
    }

    pub fn of<'a>(log: &Log, topic: Topic, catalog: &Catalog, texts: impl IntoIterator<Item = &'a str>) -> Self {
        let mut tally = Self::new(topic);
        for text in texts {
            tally.add(log, catalog, text);
        }
        tally
    }

    pub fn outcomes_of(&self, document: usize) -> &[Outcome] {
        self.marks[document].as_ref().map_or(&[], |marks| &marks.outcomes)
    }

    /// In the order of the units.
    pub fn outcomes(&self) -> impl Iterator<Item = &Outcome> {
        self.marks.iter().flatten().flat_map(|marks| &marks.outcomes)
    }

    /// The same, with a document and its duplicates counted once.
    pub fn distinct_outcomes(&self) -> impl Iterator<Item = &Outcome> {
        self.outcomes().filter(|outcome| !outcome.is_folded)
    }

    pub fn count(&self, status: Status) -> usize {
        self.distinct_outcomes().filter(|outcome| outcome.status == status).count()
    }

    /// Those with an opinion on these documents, by name.
    pub fn reviewers(&self) -> Vec<&str> {
        let names = self.outcomes().flat_map(|outcome| &outcome.opinions).map(|opinion| opinion.reviewer.as_str());
        names.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }
}
