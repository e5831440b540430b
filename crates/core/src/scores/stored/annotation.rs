//! One set's tokens and scores for a document, in the stored form or the easy one.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::error::{Fault, check_inside};
use crate::corpus::offsets::CharRange;
use crate::corpus::tokens;
use crate::scores::packed::{Column, Tokens};
use crate::scores::score::Score;
use crate::scores::set::SetInfo;
use crate::scores::{Annotation, LabelScores, Predicted, Rationale, TokenTransitions};

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StoredAnnotation<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    tokens: Option<Cow<'a, str>>,
    #[serde(skip_serializing)]
    starts: Option<Vec<u32>>,
    #[serde(skip_serializing)]
    ends: Option<Vec<u32>>,
    /// Short for `labels` in a set with one label.
    #[serde(skip_serializing)]
    scores: Option<StoredColumn<'a>>,
    labels: BTreeMap<Cow<'a, str>, StoredLabel<'a>>,
    /// Start, end, label and score.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    entities: Vec<(u32, u32, Cow<'a, str>, Score)>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredLabel<'a> {
    scores: StoredColumn<'a>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    begins: Option<StoredColumn<'a>>,
    /// After an irrelevant token, then after a relevant one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    transitions: Option<[StoredColumn<'a>; 2]>,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    rationales: Cow<'a, [Rationale]>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "scores must be an array of numbers, {floor, tokens, scores} or a packed string")]
enum StoredColumn<'a> {
    Packed(Cow<'a, str>),
    Plain(Vec<f64>),
    Sparse { floor: f64, tokens: Vec<usize>, scores: Vec<f64> },
}

impl<'a> StoredAnnotation<'a> {
    pub fn new(annotation: &'a Annotation, set: &'a SetInfo) -> Self {
        let names = set.labels.iter().map(|label| Cow::from(&label.name));
        let labels = names.zip(annotation.labels.iter().map(StoredLabel::new)).collect();
        let stored =
            |entity: &'a Predicted| (entity.range.start, entity.range.end, Cow::from(&entity.label), entity.score);
        let entities = annotation.entities.iter().map(stored).collect();
        Self { tokens: Some(annotation.tokens.as_str().into()), labels, entities, ..Self::default() }
    }

    /// `length` is the text's, or the most that an offset may be if the text is withheld.
    pub fn check(mut self, set: &SetInfo, text: Option<&str>, length: u32) -> Result<Annotation, Fault> {
        let tokens = self.take_tokens(set, text, length)?;
        let entities = self.take_entities(set, length)?;
        match (self.scores, &set.labels[..]) {
            (Some(scores), [only]) if self.labels.is_empty() => {
                let label = StoredLabel { scores, begins: None, transitions: None, rationales: Cow::default() };
                self.labels.insert(only.name.clone().into(), label);
            }
            (None, _) if !self.labels.is_empty() || tokens.is_empty() => {}
            _ => return Err(Fault::NoScores),
        }
        let mut labels = Vec::new();
        for label in &set.labels {
            labels.push(match self.labels.remove(label.name.as_str()) {
                Some(stored) => stored.check(tokens.len(), length)?,
                None => Column::constant(Score::ZERO, tokens.len()).into(),
            });
        }
        match self.labels.into_keys().next() {
            Some(unknown) => Err(Fault::UnknownLabel(unknown.into_owned())),
            None => Ok(Annotation { tokens, labels, entities }),
        }
    }

    fn take_entities(&mut self, set: &SetInfo, length: u32) -> Result<Vec<Predicted>, Fault> {
        if set.entities.is_none() && !self.entities.is_empty() {
            return Err(Fault::UnannouncedEntities);
        }
        let mut entities = Vec::new();
        for (start, end, label, score) in std::mem::take(&mut self.entities) {
            let range = CharRange::new(start, end);
            check_inside([range], length)?;
            entities.push(Predicted { range, label: label.into_owned(), score });
        }
        Ok(entities)
    }

    fn take_tokens(&mut self, set: &SetInfo, text: Option<&str>, length: u32) -> Result<Tokens, Fault> {
        match (self.tokens.take(), self.starts.take(), self.ends.take()) {
            (Some(packed), None, None) => Tokens::parse(packed.into_owned(), length).map_err(Fault::Packed),
            (None, Some(starts), Some(ends)) if starts.len() == ends.len() => {
                let ranges: Vec<CharRange> = starts.into_iter().zip(ends).map(CharRange::from).collect();
                tokens::check(ranges.iter().copied(), length).map_err(Fault::Tokens)?;
                Ok(Tokens::in_text(text.ok_or(Fault::OffsetsWithoutText)?, &ranges, set.breaks))
            }
            _ => Err(Fault::NoTokens),
        }
    }
}

impl<'a> StoredLabel<'a> {
    fn new(label: &'a LabelScores) -> Self {
        let packed = |column: &'a Column| StoredColumn::Packed(column.as_str().into());
        let both = |given: &'a TokenTransitions| [packed(&given.after_irrelevant), packed(&given.after_relevant)];
        Self {
            scores: packed(&label.scores),
            begins: label.begins.as_ref().map(packed),
            transitions: label.transitions.as_ref().map(both),
            rationales: (&label.rationales).into(),
        }
    }

    fn check(self, count: usize, length: u32) -> Result<LabelScores, Fault> {
        let transitions = match self.transitions {
            Some([after_irrelevant, after_relevant]) => Some(TokenTransitions {
                after_irrelevant: after_irrelevant.check(count)?,
                after_relevant: after_relevant.check(count)?,
            }),
            None => None,
        };
        for rationale in self.rationales.iter() {
            check_inside(rationale.words.iter().map(|&(word, _)| word).chain([rationale.segment]), length)?;
        }
        Ok(LabelScores {
            scores: self.scores.check(count)?,
            begins: self.begins.map(|begins| begins.check(count)).transpose()?,
            transitions,
            rationales: self.rationales.into_owned(),
        })
    }
}

impl StoredColumn<'_> {
    /// `count` is that of the tokens.
    fn check(self, count: usize) -> Result<Column, Fault> {
        let score = |value: f64| Score::try_from(value).map_err(Fault::Score);
        match self {
            Self::Packed(packed) => Column::parse(packed.into_owned(), count).map_err(Fault::Packed),
            Self::Plain(values) if values.len() != count => Err(Fault::Uneven { scores: values.len(), tokens: count }),
            Self::Plain(values) => Ok(Column::new(&values.into_iter().map(score).collect::<Result<Vec<_>, _>>()?)),
            Self::Sparse { tokens, scores, .. } if tokens.len() != scores.len() => {
                Err(Fault::Uneven { scores: scores.len(), tokens: tokens.len() })
            }
            Self::Sparse { floor, tokens, scores } => {
                let mut all = vec![score(floor)?; count];
                for (token, value) in tokens.into_iter().zip(scores) {
                    let slot = all.get_mut(token).ok_or(Fault::NoSuchToken { token, count })?;
                    *slot = score(value)?;
                }
                Ok(Column::new(&all))
            }
        }
    }
}
