//! The sets that the evaluator's views read: those that were opened, and one that was learned in the page.

use std::ops::Deref;

use super::{OpenDocument, Opened};
use crate::web::job::Shared;
use hare_core::corpus::Document;
use hare_core::scores::set::SetInfo;
use hare_core::scores::{Annotation, ScoredDocument, Scores};

pub struct LearnedSet {
    /// The documents that it scores. It counts for no others.
    pub opened: Shared<Opened>,
    pub info: SetInfo,
    /// One for each of those documents.
    pub annotations: Vec<Option<Annotation>>,
}

/// There is at least one set. Documents have the same indices as in `opened`.
pub struct OpenScores {
    pub opened: Shared<Opened>,
    /// Every set, once there is a learned one. The text stays in `opened`.
    with_learned: Option<Scores>,
}

fn with_learned(opened: &Scores, learned: &LearnedSet) -> Scores {
    let mut name = learned.info.name.clone();
    let mut number = 1;
    while opened.set_named(&name).is_some() {
        number += 1;
        name = format!("{}-{number}", learned.info.name);
    }
    let mut sets = opened.sets.clone();
    sets.push(SetInfo { name, ..learned.info.clone() });

    let mut documents = Vec::with_capacity(opened.documents.len());
    for (index, scored) in opened.documents.iter().enumerate() {
        let Document { id, meta, gold, .. } = &scored.document;
        let document = Document { meta: meta.clone(), gold: gold.clone(), ..Document::new(id, "") };
        let mut annotations = scored.annotations.clone();
        annotations.resize(opened.sets.len(), None);
        annotations.push(learned.annotations.get(index).cloned().flatten());
        documents.push(ScoredDocument { document, annotations, text_withheld: true });
    }
    Scores { sets, documents }
}

impl Deref for OpenScores {
    type Target = Scores;

    fn deref(&self) -> &Scores {
        self.with_learned.as_ref().or(self.opened.gold_set.as_ref()).unwrap_or(&self.opened)
    }
}

impl OpenScores {
    /// `None` where there would be no set.
    pub fn new(opened: Shared<Opened>, learned: Option<Shared<LearnedSet>>) -> Option<Self> {
        let learned = learned.filter(|learned| learned.opened == opened);
        if opened.sets.is_empty() && opened.gold_set.is_none() && learned.is_none() {
            return None;
        }
        let with_learned = learned.map(|learned| with_learned(&opened, &learned));
        Some(Self { opened, with_learned })
    }

    /// Whether the one set only stands in for gold. Its documents then have none to judge it by.
    pub fn shows_gold(&self) -> bool {
        self.with_learned.is_none() && self.opened.gold_set.is_some()
    }

    pub fn open_document(&self, index: usize) -> OpenDocument {
        self.opened.open_document(index)
    }

    pub fn lacks_text(&self) -> bool {
        self.opened.lacks_text()
    }

    pub async fn fetch_text_of(&self, indices: impl Iterator<Item = usize>) -> Option<()> {
        self.opened.fetch_text_of(indices).await
    }
}
