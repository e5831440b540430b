//! Scored spans as token scores, and a set's segments as scored spans.

use super::settings::Settings;
use super::track::tracks;
use crate::corpus::Document;
use crate::corpus::offsets::CharRange;
use crate::corpus::sorting::sort_by_key;
use crate::corpus::tokens::{extent, overlapping};
use crate::scores::Annotation;
use crate::scores::packed::{Column, Tokens};
use crate::scores::score::Score;
use crate::scores::set::{Label, Mode, SetInfo};

#[derive(Clone, Debug, PartialEq)]
pub struct Predicted {
    pub range: CharRange,
    pub label: String,
    pub score: Score,
}

/// A token takes the highest score among the spans that it overlaps.
pub fn annotation(document: &Document, spans: &[Predicted], set: &SetInfo) -> Annotation {
    let tokens = document.tokens();
    let column = |label: &Label| {
        let mut scores = vec![Score::ZERO; tokens.len()];
        for span in spans.iter().filter(|span| set.mode == Mode::Binary || span.label == label.name) {
            for score in &mut scores[overlapping(&tokens, span.range)] {
                *score = span.score.max(*score);
            }
        }
        Column::new(&scores).into()
    };
    Annotation {
        tokens: Tokens::in_text(&document.text, &tokens, set.breaks),
        labels: set.labels.iter().map(column).collect(),
    }
}

/// A set's segments in reading order, each with its mean score.
pub fn segments(document: &Document, annotation: &Annotation, set: &SetInfo, settings: &Settings) -> Vec<Predicted> {
    let tokens = annotation.tokens.ranges();
    let mut predicted = Vec::new();
    let tracks = tracks(document, annotation, set, &settings.preparation);
    for ((track, &label), &threshold) in tracks.iter().zip(&settings.preparation.labels).zip(&settings.thresholds) {
        predicted.extend(track.segments(threshold, settings.blanks).into_iter().map(|run| Predicted {
            range: extent(&tokens, &run),
            label: set.span_label(label).to_owned(),
            score: Score::nearest(track.mean_score(run)),
        }));
    }
    sort_by_key(&mut predicted, |span| span.range);
    predicted
}
