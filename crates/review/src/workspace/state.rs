//! What a workspace holds: a project, and what is derived from it as it is needed.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, OnceLock};

use hare_core::corpus::Document;
use hare_core::passages::Unit;

use super::command::Clock;
use super::grid::WholeGrid;
use super::seat::Seat;
use super::sitting::{Sitting, Surroundings};
use super::stages::KnownStage;
use crate::catalog::Catalog;
use crate::event::{Act, Event};
use crate::genre::suited_unit;
use crate::guide::Guide;
use crate::learner::{Languages, MAX_PILE_BYTES, Pile, PileBuilder, PileTooLarge};
use crate::log::Author;
use crate::meaning::TextVectors;
use crate::migration::{OldMarks, marked_texts};
use crate::project::{OpenedFile, Project};
use crate::topic::Topic;
use hare_core::ids::{Digest, Id};

#[derive(Default)]
pub struct Workspace {
    pub(super) project: Project,
    /// Version 1 marks that wait to be told their topic.
    pub(super) old_marks: Vec<OldMarks>,
    pub(super) earlier_originals: OnceLock<Vec<usize>>,
    guide: Option<Arc<Guide>>,
    pub(super) vectors: Arc<TextVectors>,
    /// Each with the project's generation.
    catalogs: Mutex<Vec<(usize, Arc<Catalog>)>>,
    /// Of one unit at a time, since an index is several times the size of its text.
    index: Option<(Unit, Index)>,
    reader: Option<Sitting>,
    pub(super) stage: Option<KnownStage>,
    pub(super) grid: WholeGrid,
}

enum Index {
    /// With how many documents it has taken in.
    Growing(Box<PileBuilder>, usize),
    Ready(Arc<Pile>),
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum NoSuchTopic {
    #[error("none of the marks is on these documents; marks follow a document's exact text")]
    NoneMarked,
    #[error("no topic named {name:?} has marks on these documents; those that do are {marked:?}")]
    Unknown { name: String, marked: Vec<String> },
    #[error("the marks on these documents are of several topics, {0:?}")]
    Several(Vec<String>),
}

impl Workspace {
    pub fn new(documents: Vec<Document>) -> Self {
        let mut workspace = Self::default();
        workspace.add_documents(documents);
        workspace
    }

    pub fn add_documents(&mut self, documents: Vec<Document>) {
        self.project.add_documents(documents);
        self.earlier_originals.take();
        self.index = None;
    }

    pub fn set_files(&mut self, files: Vec<OpenedFile>) {
        self.project.files = files;
        self.grid = WholeGrid::default();
    }

    pub fn set_guide(&mut self, guide: Option<Guide>) {
        self.guide = guide.map(Arc::new);
    }

    /// Takes in vectors that were just made, or were stored. The order follows them, and no seat moves.
    pub fn add_vectors(&mut self, vectors: TextVectors) {
        Arc::make_mut(&mut self.vectors).extend(vectors);
        if let Some((_, Index::Ready(pile))) = &mut self.index {
            *pile = Arc::new(pile.with_vectors(&self.vectors));
        }
    }

    /// Takes in events that are this project's already, as from its storage or another tab.
    pub fn restore(&mut self, events: Vec<Event>) {
        self.project.change_log(|log| _ = log.extend(events));
    }

    pub fn project(&self) -> &Project {
        &self.project
    }

    /// The texts that have marks, whether or not they are open.
    pub fn marked_texts(&self) -> HashSet<Digest> {
        marked_texts(self.project.log().events()).chain(self.old_marks.iter().map(|old| old.content)).collect()
    }

    pub fn into_documents(self) -> Vec<Document> {
        self.project.into_documents()
    }

    pub fn catalog(&self, unit: Unit) -> Arc<Catalog> {
        let mut catalogs = self.catalogs.lock().expect("making a catalog does not panic");
        catalogs.retain(|(generation, _)| *generation == self.project.generation());
        if let Some((_, catalog)) = catalogs.iter().find(|(_, catalog)| catalog.unit() == unit) {
            return catalog.clone();
        }
        let catalog = Arc::new(Catalog::of(&self.project, unit));
        catalogs.push((self.project.generation(), catalog.clone()));
        catalog
    }

    pub fn suited_unit(&self) -> Unit {
        suited_unit(self.project.documents())
    }

    pub(super) fn is_too_large(&self) -> bool {
        self.project.documents().iter().map(|document| document.text.len()).sum::<usize>() > MAX_PILE_BYTES
    }

    /// Indexes about `bytes` more of the text, for the learner and the search. Gives the share that is done.
    pub fn index_more(&mut self, unit: Unit, bytes: usize) -> Result<f64, PileTooLarge> {
        let (mut builder, mut done) = match self.index.take().filter(|(own, _)| *own == unit) {
            Some((_, Index::Growing(builder, done))) => (builder, done),
            None if self.is_too_large() => return Err(PileTooLarge),
            None => {
                let texts: Vec<&str> = self.project.documents().iter().map(|own| own.text.as_str()).collect();
                (Box::new(PileBuilder::new(unit, Languages::of(&texts))), 0)
            }
            ready => {
                self.index = ready;
                return Ok(1.0);
            }
        };
        let documents = self.project.documents();
        let mut taken = 0;
        while done < documents.len() && taken < bytes {
            builder.add(&documents[done].text)?;
            taken += documents[done].text.len();
            done += 1;
        }
        let is_whole = done == documents.len();
        let index = if is_whole {
            Index::Ready(Arc::new(builder.finish().with_vectors(&self.vectors)))
        } else {
            Index::Growing(builder, done)
        };
        self.index = Some((unit, index));
        Ok(if is_whole { 1.0 } else { done as f64 / documents.len() as f64 })
    }

    /// Indexes all of the text at once.
    pub fn index(&mut self, unit: Unit) -> Result<Arc<Pile>, PileTooLarge> {
        self.index_more(unit, usize::MAX)?;
        self.pile(unit).ok_or(PileTooLarge)
    }

    pub(super) fn pile(&self, unit: Unit) -> Option<Arc<Pile>> {
        match &self.index {
            Some((own, Index::Ready(pile))) if *own == unit => Some(pile.clone()),
            _ => None,
        }
    }

    /// The topic that the guide finds. It enters the log with its first action.
    pub(super) fn topic_of_guide(&self) -> Option<Topic> {
        self.guide.as_ref().map(|guide| Topic::of_set(self.project.log(), &guide.set, guide.label))
    }

    /// The seat's own topic, or else that of the guide.
    pub fn topic_at(&self, seat: &Seat) -> Option<Topic> {
        let log = self.project.log();
        let own = seat.topic.and_then(|id| Topic::of(log, id)).filter(|topic| topic.deleted_by.is_none());
        Some(own.or_else(|| self.topic_of_guide())?.as_read_by(log, &seat.reviewer))
    }

    /// The guide, if it finds the topic.
    pub(super) fn guide_for(&self, topic: &Topic) -> Option<Arc<Guide>> {
        self.guide.clone().filter(|_| self.topic_of_guide().is_some_and(|own| topic.is_found_by(&own)))
    }

    /// The living topics that have marks on these documents.
    pub fn marked_topics(&self) -> Vec<Topic> {
        Topic::all_marked(self.project.log(), self.project.records())
    }

    /// The marked topic with this name, or else the only one.
    pub fn marked_topic(&self, name: Option<&str>) -> Result<Topic, NoSuchTopic> {
        let marked = self.marked_topics();
        let names = |topics: &[Topic]| topics.iter().map(|topic| topic.name.clone()).collect();
        let is_meant = |topic: &&Topic| name.is_none_or(|name| topic.name.to_lowercase() == name.trim().to_lowercase());
        let meant: Vec<Topic> = marked.iter().filter(is_meant).cloned().collect();
        match (&meant[..], name) {
            ([only], _) => Ok(only.clone()),
            ([], Some(name)) if !marked.is_empty() => {
                Err(NoSuchTopic::Unknown { name: name.to_owned(), marked: names(&marked) })
            }
            ([], _) => Err(NoSuchTopic::NoneMarked),
            _ => Err(NoSuchTopic::Several(names(&meant))),
        }
    }

    pub(super) fn surroundings(&mut self, topic: &Topic) -> Surroundings {
        Surroundings {
            catalog: self.catalog(topic.unit),
            pile: self.pile(topic.unit),
            guide: self.guide_for(topic),
            stage: self.stage_of(topic),
        }
    }

    /// The seat's reader, brought up to date. `None` without a topic.
    pub(super) fn reader(&mut self, seat: &Seat) -> Option<(&mut Sitting, &Project)> {
        let topic = self.topic_at(seat)?;
        let surroundings = self.surroundings(&topic);
        let reader = Sitting::after(self.reader.take(), &self.project, topic, surroundings, seat);
        Some((self.reader.insert(reader), &self.project))
    }

    pub(super) fn record(&mut self, reviewer: &str, clock: Clock, topic: Id, acts: Vec<Act>) {
        let author = Author { reviewer: reviewer.to_owned(), now: clock.now, seed: clock.seed };
        self.project.change_log(|log| _ = log.record(&author, topic, acts));
    }

    /// Adds an action to a topic, which first enters the log if it is not there.
    pub(super) fn record_in(&mut self, reviewer: &str, clock: Clock, topic: &Topic, acts: Vec<Act>) {
        if self.project.log().descriptions(topic.id).all(|event| !matches!(event.act, Act::Name(_))) {
            self.record(reviewer, clock, topic.id, topic.description());
        }
        self.record(reviewer, clock, topic.id, acts);
    }
}
