//! What all reviewers together have said of the open documents, in every topic.

use leptos::prelude::*;

use super::{Catalogued, Review};
use crate::web::job::{Pace, Shared, job};
use hare_core::passages::Unit;
use hare_core::report::results::{Results, TopicResults};
use hare_core::review::ids::Id;
use hare_core::review::tally::Tally;
use hare_core::review::topic::Topic;

pub struct Gathered {
    /// By whole documents.
    pub documents: Shared<Catalogued>,
    pub topics: Vec<(Tally, Shared<Catalogued>)>,
}

impl Gathered {
    pub fn results(&self) -> Results<'_> {
        let Catalogued { opened, duplicates, .. } = &*self.documents;
        Results {
            documents: opened.documents.iter().map(|scored| &scored.document).collect(),
            texts: (0..opened.documents.len()).map(|index| opened.text(index)).collect(),
            duplicates,
            topics: self.topics.iter().map(|(tally, own)| TopicResults { tally, catalog: &own.catalog }).collect(),
        }
    }

    /// The index of this topic, or else of the first.
    pub fn topic_index(&self, topic: Option<Id>) -> Option<usize> {
        let own = self.topics.iter().position(|(tally, _)| Some(tally.topic.id) == topic);
        own.or((!self.topics.is_empty()).then_some(0))
    }
}

#[derive(Clone, PartialEq)]
struct Wanted {
    documents: Shared<Catalogued>,
    topics: Vec<(Topic, Shared<Catalogued>)>,
    events: usize,
}

impl Review {
    fn catalogued_by(self, unit: Unit, is_needed: Signal<bool>) -> Memo<Option<Shared<Catalogued>>> {
        let opened = self.app.opened;
        let at_hand = Memo::new(move |_| self.subject.documents.get().filter(|own| own.catalog.unit() == unit));
        let wanted = move || {
            if is_needed.get() && at_hand.read().is_none() {
                Some((opened.get()?, unit, self.stored.log.read().kept_apart()))
            } else {
                None
            }
        };
        let made = job(wanted, Catalogued::new);
        Memo::new(move |_| at_hand.get().or(made.get()).filter(|own| opened.read().as_ref() == Some(&own.opened)))
    }

    /// It follows the log for as long as the caller is shown.
    pub fn gathered(self) -> Memo<Option<Shared<Gathered>>> {
        let log = self.stored.log;
        let by_document = self.catalogued_by(Unit::Document, self.stored.is_loaded.into());
        let topics = Memo::new(move |_| Some(Topic::all_marked(&log.read(), &by_document.get()?.catalog)));
        let has_passages = Memo::new(move |_| topics.read().iter().flatten().any(|topic| topic.unit == Unit::Passage));
        let by_passage = self.catalogued_by(Unit::Passage, has_passages.into());
        let wanted = move || {
            let with_catalog = |topic: Topic| {
                let catalogued = if topic.unit == Unit::Passage { by_passage.get()? } else { by_document.get()? };
                Some((topic, catalogued))
            };
            let topics = topics.get()?.into_iter().map(with_catalog).collect::<Option<_>>()?;
            Some(Wanted { documents: by_document.get()?, topics, events: log.read().events().len() })
        };
        let made = job(wanted, move |wanted, pace| self.gather(wanted, pace));
        Memo::new(move |_| made.get().filter(|made| self.app.opened.read().as_ref() == Some(&made.documents.opened)))
    }

    async fn gather(self, wanted: Wanted, mut pace: Pace) -> Option<Gathered> {
        let mut topics = Vec::new();
        for (topic, catalogued) in wanted.topics {
            topics.push((self.tally(topic, &catalogued, &mut pace).await?, catalogued));
        }
        Some(Gathered { documents: wanted.documents, topics })
    }

    pub(super) async fn tally(self, topic: Topic, documents: &Catalogued, pace: &mut Pace) -> Option<Tally> {
        let Catalogued { opened, catalog, .. } = documents;
        let mut tally = Tally::new(topic);
        let add = |index| tally.add(&self.stored.log.read_untracked(), catalog, opened.text(index));
        pace.each(0..opened.documents.len(), add).await?;
        Some(tally)
    }
}
