//! Scored spans as token scores, and a set's segments as scored spans.

use std::collections::BTreeSet;

use super::highlights::Highlights;
use super::settings::Settings;
use super::track::tracks;
use crate::corpus::Document;
use crate::corpus::sorting::sort_by_key;
use crate::corpus::tokens::{extent, overlapping};
use crate::scores::Annotation;
pub use crate::scores::Predicted;
use crate::scores::packed::{Column, Tokens};
use crate::scores::score::Score;
use crate::scores::set::{Label, Listing, Mode, SetInfo, by_label_name};

/// The sets for another system's spans: a binary one, and one by label if they have several.
pub fn sets_for(binary: SetInfo, labels: &BTreeSet<&str>) -> Vec<SetInfo> {
    let binary = SetInfo { entities: Some(Listing::of(labels.iter().copied())), ..binary };
    if labels.len() < 2 {
        return vec![binary];
    }
    let name = by_label_name(&binary.name);
    let labels = labels.iter().copied().map(Label::named).collect();
    let by_label = SetInfo { name, mode: Mode::Multilabel, labels, ..binary.clone() };
    vec![binary, by_label]
}

/// Whether two sets are the two that one system's spans give.
pub fn are_of_one_system(a: &SetInfo, b: &SetInfo) -> bool {
    by_label_name(&a.name) == b.name || by_label_name(&b.name) == a.name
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
    let listed = spans.iter().filter(|span| set.entities.is_some() && !span.range.is_empty());
    Annotation {
        tokens: Tokens::in_text(&document.text, &tokens, set.breaks),
        labels: set.labels.iter().map(column).collect(),
        entities: listed.cloned().collect(),
    }
}

/// A set's segments in reading order, each with its mean score.
pub fn segments(document: &Document, annotation: &Annotation, set: &SetInfo, settings: &Settings) -> Vec<Predicted> {
    let tracks = tracks(document, annotation, set, &settings.preparation);
    segments_of(Highlights { annotation, tracks: &tracks, settings }, set)
}

pub(super) fn segments_of(highlights: Highlights, set: &SetInfo) -> Vec<Predicted> {
    let settings = highlights.settings;
    let tokens = highlights.annotation.tokens.ranges();
    let mut predicted = Vec::new();
    for ((track, threshold), &label) in highlights.labels().zip(&settings.preparation.labels) {
        predicted.extend(track.segments(threshold, settings.blanks).into_iter().map(|run| Predicted {
            range: extent(&tokens, &run),
            label: set.span_label(label).to_owned(),
            score: Score::nearest(track.mean_score(run)),
        }));
    }
    sort_by_key(&mut predicted, |span| span.range);
    predicted
}
