//! Holds the pile between requests.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::Lesson;
use hare_core::corpus::offsets::CharRange;
use hare_core::learner::{Evidence, Model, Pile, PileBuilder, PileTooLarge};
use hare_core::passages::Unit;
use hare_core::review::teaching::{Outlook, Question, in_unit};
use hare_core::scores::packed::{Column, Tokens};
use hare_core::scores::{Annotation, LabelScores};
use hare_core::search::query::Query;

/// A search lists no more than this.
const MOST_MATCHES: usize = 500;

#[derive(Debug, thiserror::Error)]
pub enum LearningError {
    #[error("the documents are not indexed")]
    NoPile,
    #[error(transparent)]
    TooLarge(#[from] PileTooLarge),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Found {
    pub count: usize,
    /// Best first.
    pub best: Vec<Match>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Match {
    pub unit: usize,
    /// Where the query's words are in its document.
    pub words: Vec<CharRange>,
}

/// A document's tokens and their scores, as a scores file packs them.
#[derive(Debug, Serialize, Deserialize)]
pub struct PackedScores {
    tokens: String,
    scores: String,
    begins: Option<String>,
}

impl PackedScores {
    pub fn unpack(self) -> Option<Annotation> {
        let tokens = Tokens::parse(self.tokens, u32::MAX).ok()?;
        let scores = Column::parse(self.scores, tokens.len()).ok()?;
        let begins = self.begins.and_then(|begins| Column::parse(begins, tokens.len()).ok());
        Some(Annotation::new(tokens, vec![LabelScores { begins, ..scores.into() }]))
    }
}

#[derive(Default)]
pub struct Learning {
    builder: Option<PileBuilder>,
    pile: Option<Pile>,
    texts: Vec<String>,
    evidence: Evidence,
}

impl Learning {
    pub fn begin(unit: Unit) -> Self {
        Self { builder: Some(PileBuilder::new(unit)), ..Self::default() }
    }

    pub fn add(&mut self, texts: Vec<String>) -> Result<(), LearningError> {
        let builder = self.builder.as_mut().ok_or(LearningError::NoPile)?;
        for text in texts {
            builder.add(&text)?;
            self.texts.push(text);
        }
        Ok(())
    }

    pub fn finish(&mut self) -> Result<(), LearningError> {
        self.pile = Some(self.builder.take().ok_or(LearningError::NoPile)?.finish());
        Ok(())
    }

    fn pile(&self) -> Result<&Pile, LearningError> {
        self.pile.as_ref().ok_or(LearningError::NoPile)
    }

    pub fn learn(&mut self, lesson: Lesson, question: &Question) -> Result<Outlook, LearningError> {
        lesson.apply(&mut self.evidence);
        Ok(question.answer(self.pile()?, &self.texts, &self.evidence))
    }

    pub fn search(&self, query: &str, documents: Option<&[usize]>) -> Result<Found, LearningError> {
        let pile = self.pile()?;
        let query = Query::parse(query);
        let mut units = pile.search(&query);
        if let Some(documents) = documents {
            units.retain(|&unit| documents.binary_search(&pile.units()[unit].document).is_ok());
        }
        let words = |unit: usize| in_unit(pile, &self.texts, unit, |text| pile.matches_in(&query, text));
        let best = units.iter().take(MOST_MATCHES).map(|&unit| Match { unit, words: words(unit) }).collect();
        Ok(Found { count: units.len(), best })
    }

    pub fn score(&mut self, lesson: Lesson, documents: Range<usize>) -> Result<Vec<PackedScores>, LearningError> {
        lesson.apply(&mut self.evidence);
        let model = Model::learn(self.pile()?, &self.evidence);
        let packed = |document: usize| {
            let Annotation { tokens, labels, .. } = model.annotation(document, &self.texts[document]);
            PackedScores {
                tokens: tokens.as_str().to_owned(),
                scores: labels[0].scores.as_str().to_owned(),
                begins: labels[0].begins.as_ref().map(|begins| begins.as_str().to_owned()),
            }
        };
        Ok(documents.map(packed).collect())
    }
}
