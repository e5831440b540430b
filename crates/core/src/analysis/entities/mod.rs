//! Entities: spans with exact ends and a type, which stay apart where they touch.

mod counts;
mod decoding;
#[cfg(test)]
mod tests;

use serde::Serialize;

use super::highlights::Highlights;
use super::predicted::segments_of;
use crate::corpus::sorting::sort_by_key;
use crate::corpus::tokens::extent;
use crate::scores::set::{Mode, SetInfo};
use crate::scores::{Annotation, Predicted};
pub use counts::{EntityCounts, Tally};

/// Where a set's entities come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Basis {
    /// The system gave them.
    Listed,
    /// They are the likeliest reading of where a sequence model says that spans begin and go on.
    Decoded,
    /// There are only token scores, so they are the segments at the chosen settings.
    #[default]
    Segments,
}

impl Basis {
    pub fn of(set: &SetInfo, annotation: &Annotation) -> Self {
        if set.entities.is_some() {
            Self::Listed
        } else if annotation.labels.iter().all(|label| label.begins.is_some() && label.transitions.is_some()) {
            Self::Decoded
        } else {
            Self::Segments
        }
    }
}

/// Those of the chosen labels, in reading order.
pub fn entities(highlights: Highlights, set: &SetInfo) -> Vec<Predicted> {
    let Highlights { annotation, settings, .. } = highlights;
    let chosen = &settings.preparation.labels;
    let mut entities = Vec::new();
    match Basis::of(set, annotation) {
        Basis::Listed => {
            let is_chosen = |entity: &&Predicted| {
                chosen.len() == set.labels.len() || chosen.iter().any(|&label| set.labels[label].name == entity.label)
            };
            entities.extend(annotation.entities.iter().filter(is_chosen).cloned());
        }
        Basis::Decoded => {
            let (tokens, breaks) = annotation.tokens.unpack();
            let rivals: Vec<Vec<usize>> = match set.mode {
                Mode::Multiclass => vec![(0..set.labels.len()).collect()],
                _ => chosen.iter().map(|&label| vec![label]).collect(),
            };
            for found in rivals.iter().flat_map(|labels| decoding::decode(annotation, labels, &breaks)) {
                if chosen.contains(&found.label) {
                    let label = set.span_label(found.label).to_owned();
                    entities.push(Predicted { range: extent(&tokens, &found.tokens), label, score: found.score });
                }
            }
        }
        Basis::Segments => return segments_of(highlights, set),
    }
    sort_by_key(&mut entities, |entity| entity.range);
    entities
}
