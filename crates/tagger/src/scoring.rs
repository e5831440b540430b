//! Scores any number of documents, a group at a time, in bounded memory.

use rayon::prelude::*;

use crate::explain::Explainer;
use crate::input::Input;
use crate::tagger::{GROUP_TOKENS, Tagger};
use crate::{Error, Result};
use hare_core::corpus::Document;
use hare_core::scores::ScoredDocument;
use hare_core::scores::score::Score;
use hare_core::scores::set::SetInfo;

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
    tagger: &'a Tagger,
    floor: Score,
    rationales: Rationales,
    explainer: Explainer<'a>,
}

impl<'a> BatchScorer<'a> {
    pub fn new(tagger: &'a Tagger, options: &ScoringOptions) -> Result<Self> {
        let with_examples = options.rationales == Rationales::WordsAndExamples;
        if with_examples && tagger.examples.is_empty() {
            return Err(Error::NoExamples);
        }
        Ok(Self {
            tagger,
            floor: options.floor.unwrap_or(tagger.usual_floor()),
            rationales: options.rationales,
            explainer: Explainer::new(tagger, with_examples),
        })
    }

    /// How the scores describe themselves.
    pub fn set(&self) -> SetInfo {
        let mut set = self.tagger.set.clone();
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
    pub fn score(&self, group: Vec<Document>) -> Result<Vec<ScoredDocument>> {
        let inputs: Vec<Input> = group.par_iter().map(|document| self.tagger.input(document)).collect();
        let mut annotations = self.tagger.annotate(&inputs.iter().collect::<Vec<_>>(), self.floor)?;
        if self.rationales != Rationales::None {
            for ((document, input), annotation) in group.iter().zip(&inputs).zip(&mut annotations) {
                self.explainer.explain(document, input, annotation)?;
            }
        }
        let mut scored = Vec::new();
        for (document, annotation) in group.into_iter().zip(annotations) {
            scored.push(ScoredDocument { annotations: vec![Some(annotation)], ..document.into() });
        }
        Ok(scored)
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
