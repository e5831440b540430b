//! What there is to know about the token under the cursor.

use std::cmp::Reverse;

use leptos::prelude::*;

use crate::web::job::Shared;
use crate::web::state::EvaluatedSet;
use hare_core::corpus::offsets::{CharRange, TextIndex};
use hare_core::corpus::sorting::sort_by_key;
use hare_core::scores::Rationale;
use hare_core::scores::set::Smoothing;

const LABELS_SHOWN: usize = 3;

/// One token of one row.
pub struct Inspected {
    pub current: Shared<EvaluatedSet>,
    pub row: usize,
    pub token: usize,
    pub range: CharRange,
}

impl Inspected {
    /// Those of the segments that hold the token.
    pub fn rationales(&self) -> Vec<&Rationale> {
        let prepared = &self.current.prepared;
        let annotation = prepared.annotation(self.row);
        let all = prepared.preparation.labels.iter().flat_map(|&label| &annotation.labels[label].rationales);
        all.filter(|rationale| rationale.segment.overlaps(self.range)).collect()
    }

    /// For the labels that score it highest.
    fn scores(&self) -> Vec<AnyView> {
        let prepared = &self.current.prepared;
        let tracks = &prepared.tracks[self.row];
        let names = prepared.label_names();
        let mut order: Vec<usize> = (0..tracks.len()).collect();
        sort_by_key(&mut order, |&track| Reverse(tracks[track].score(self.token)));
        let describe = |track: usize| {
            let label = prepared.preparation.labels[track];
            let raw = prepared.annotation(self.row).labels[label].scores.unpack()[self.token];
            let mut scores = format!("raw {:.4}", raw.value());
            if prepared.preparation.smoothing != Smoothing::None {
                scores += &format!(", smoothed {:.4}", tracks[track].score(self.token).value());
            }
            let name = (tracks.len() > 1).then(|| format!("{}: ", names[track]));
            view! {
                <span>
                    <bdi>{name}</bdi>
                    {scores}
                </span>
            }
            .into_any()
        };
        order.into_iter().take(LABELS_SHOWN).map(describe).collect()
    }

    /// `None` where the document has no gold.
    fn gold(&self) -> Option<String> {
        let prepared = &self.current.prepared;
        let by_label: Vec<_> = prepared.tracks[self.row].iter().filter_map(|track| track.gold.as_ref()).collect();
        if by_label.is_empty() {
            return None;
        }
        if by_label.iter().all(|gold| gold.get(self.token).is_none()) {
            return Some("not reviewed".to_owned());
        }
        let spans = prepared.document(self.row).gold.as_ref()?.fragments();
        let labels: Vec<&str> = spans.filter(|(span, _)| span.overlaps(self.range)).map(|(_, label)| label).collect();
        Some(if labels.is_empty() { "not gold".to_owned() } else { format!("gold: {}", labels.join(", ")) })
    }

    pub fn show(&self) -> AnyView {
        let text = TextIndex::new(self.current.prepared.text(self.row));
        let reasons: Vec<_> = self.rationales().into_iter().map(|rationale| reason(rationale, &text)).collect();
        view! {
            <p class="token">
                <strong dir="auto">{text.slice(self.range).to_owned()}</strong>
                {self.scores()}
                <span>{self.gold()}</span>
            </p>
            {reasons}
        }
        .into_any()
    }
}

fn reason(rationale: &Rationale, text: &TextIndex) -> AnyView {
    let word = |&(word, fall): &(CharRange, f32)| format!("“{}” −{fall:.3}", text.slice(word));
    let words: Vec<String> = rationale.words.iter().map(word).collect();
    let why = if words.is_empty() {
        "No single word lowers this segment's score.".to_owned()
    } else {
        format!("The score falls without {}", words.join(", "))
    };
    let examples = &rationale.examples;
    let nearest = (!examples.is_empty())
        .then(|| view! { <p dir="auto">"Nearest in the training text: “"{examples.join("”, “")}"”"</p> });
    view! {
        <p class="why" dir="auto">
            {why}
        </p>
        {nearest}
    }
    .into_any()
}
