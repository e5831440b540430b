//! Scores any number of documents, a group at a time, in bounded memory.

use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

use crate::explain::Explainer;
use crate::input::Input;
use crate::model::Model;
use crate::tagger::{GROUP_TOKENS, Tagger};
use crate::{Error, Progress, Result};
use hare_core::corpus::Document;
use hare_core::scores::score::Score;
use hare_core::scores::set::SetInfo;
use hare_core::scores::{Annotation, ScoredDocument};

/// Documents are read until they hold about a group's worth of tokens.
const GROUP_BYTES: usize = 5 * GROUP_TOKENS;
/// Counted for each document, so that a run of empty ones ends its group too.
const DOCUMENT_BYTES: usize = 16;

/// What is stored to explain each segment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Rationales {
    #[default]
    None,
    /// The words whose removal lowers its score most.
    Words,
    /// Those, and the nearest spans of the training text.
    WordsAndExamples,
}

#[derive(Clone, Debug, Default)]
pub struct ScoringOptions {
    /// Scores below this are stored as 0. `None` is the tagger's usual floor.
    pub floor: Option<Score>,
    pub rationales: Rationales,
}

pub struct BatchScorer<'a> {
    model: &'a Model,
    floor: Score,
    rationales: Rationales,
    explainer: Option<Explainer<'a>>,
    has_scored: AtomicBool,
    has_entity: AtomicBool,
}

impl<'a> BatchScorer<'a> {
    pub fn new(model: &'a Model, options: &ScoringOptions) -> Result<Self> {
        let ScoringOptions { floor, rationales } = *options;
        let mut explainer = None;
        if rationales != Rationales::None {
            let tagger = model.tagger().ok_or(Error::CannotExplain)?;
            let with_examples = rationales == Rationales::WordsAndExamples;
            if with_examples && tagger.examples.is_empty() {
                return Err(Error::NoExamples);
            }
            explainer = Some(Explainer::new(tagger, with_examples));
        }
        let floor = floor.unwrap_or(model.usual_floor());
        Ok(Self { model, floor, rationales, explainer, has_scored: false.into(), has_entity: false.into() })
    }

    /// Whether the model is a list of terms, and none is in any document that it has been given.
    pub fn has_matched_no_term(&self) -> bool {
        let [has_scored, has_entity] = [&self.has_scored, &self.has_entity].map(|flag| flag.load(Ordering::Relaxed));
        matches!(self.model, Model::Terms(..)) && has_scored && !has_entity
    }

    /// How the scores describe themselves.
    pub fn set(&self) -> SetInfo {
        let mut set = self.model.set().clone();
        if self.floor > Score::ZERO {
            set.provenance.insert("stored as 0".to_owned(), format!("scores below {}", self.floor));
        }
        let rationales = match self.rationales {
            Rationales::None => return set,
            Rationales::Words => "words",
            Rationales::WordsAndExamples => "words, and examples from the training text",
        };
        set.provenance.insert("rationales".to_owned(), rationales.to_owned());
        set
    }

    /// A document's scores do not depend on the group that it comes in.
    pub fn score(&self, group: Vec<Document>, progress: &dyn Progress) -> Result<Vec<ScoredDocument>> {
        progress.carry_on()?;
        let annotations = match self.model {
            Model::Tagger(tagger) => self.tag(tagger, &group, progress)?,
            Model::Terms(list, set) => group.par_iter().map(|document| list.annotation(document, set)).collect(),
            #[cfg(not(target_arch = "wasm32"))]
            Model::Checkpoint(classifier) => classifier.annotate(&group, self.floor, progress)?,
        };
        self.has_scored.store(true, Ordering::Relaxed);
        self.has_entity.fetch_or(annotations.iter().any(|own| !own.entities.is_empty()), Ordering::Relaxed);
        let mut scored = Vec::new();
        for (document, annotation) in group.into_iter().zip(annotations) {
            scored.push(ScoredDocument { annotations: vec![Some(annotation)], ..document.into() });
        }
        Ok(scored)
    }

    fn tag(&self, tagger: &Tagger, group: &[Document], progress: &dyn Progress) -> Result<Vec<Annotation>> {
        let inputs: Vec<Input> = group.par_iter().map(|document| tagger.input(document)).collect();
        let mut annotations = tagger.annotate(&inputs.iter().collect::<Vec<_>>(), self.floor, progress)?;
        if let Some(explainer) = &self.explainer {
            for ((document, input), annotation) in group.iter().zip(&inputs).zip(&mut annotations) {
                progress.carry_on()?;
                explainer.explain(document, input, annotation)?;
            }
        }
        Ok(annotations)
    }
}

/// The next documents to score together. Empty at the end.
pub fn next_group<E>(documents: &mut impl Iterator<Item = Result<Document, E>>) -> Result<Vec<Document>, E> {
    let mut group = Vec::new();
    let mut bytes = 0;
    while bytes < GROUP_BYTES
        && let Some(document) = documents.next().transpose()?
    {
        bytes += document.text.len() + DOCUMENT_BYTES;
        group.push(document);
    }
    Ok(group)
}
