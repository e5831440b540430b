//! What there is to know about the token under the cursor.

use leptos::prelude::*;

use crate::web::state::Current;
use hare_core::corpus::offsets::{CharRange, TextIndex};
use hare_core::corpus::sorting::sort_by_key;
use hare_core::scores::Rationale;
use hare_core::scores::set::Smoothing;

const LABELS_SHOWN: usize = 3;

/// The rationales of the segments that hold `range`.
pub fn rationales(current: &Current, row: usize, range: CharRange) -> Vec<Rationale> {
    let (annotation, labels) = (current.prepared.annotation(row), &current.prepared.preparation.labels);
    let all = labels.iter().flat_map(|&label| &annotation.labels[label].rationales);
    all.filter(|rationale| rationale.segment.overlaps(range)).cloned().collect()
}

pub fn inspect(current: &Current, row: usize, token: usize, range: CharRange) -> AnyView {
    let (prepared, document) = (&current.prepared, current.prepared.document(row));
    let (text, tracks, names) = (TextIndex::new(prepared.text(row)), &prepared.tracks[row], prepared.label_names());
    let mut order: Vec<usize> = (0..tracks.len()).collect();
    sort_by_key(&mut order, |&at| std::cmp::Reverse(tracks[at].score(token)));
    let score = |at: usize| {
        let raw = prepared.annotation(row).labels[prepared.preparation.labels[at]].scores.unpack()[token].value();
        let smoothed = (prepared.preparation.smoothing != Smoothing::None)
            .then(|| format!(", smoothed {:.4}", tracks[at].score(token).value()));
        let name = (tracks.len() > 1).then(|| format!("{}: ", names[at]));
        view! {
            <span>
                <bdi>{name}</bdi>
                {format!("raw {raw:.4}")}
                {smoothed}
            </span>
        }
    };
    let gold = tracks.iter().any(|track| track.gold.is_some()).then(|| {
        let spans = document.gold.iter().flat_map(|gold| gold.fragments()).filter(|(span, _)| span.overlaps(range));
        match spans.map(|(_, label)| label).collect::<Vec<_>>().join(", ") {
            _ if tracks.iter().all(|track| track.gold.as_ref().and_then(|gold| gold.get(token)).is_none()) => {
                "not reviewed".to_owned()
            }
            labels if labels.is_empty() => "not gold".to_owned(),
            labels => format!("gold: {labels}"),
        }
    });
    let why = |Rationale { words, examples, .. }| {
        let words: Vec<String> =
            words.iter().map(|&(word, fall)| format!("“{}” −{fall:.3}", text.slice(word))).collect();
        let words = if words.is_empty() {
            "No single word lowers this segment's score.".to_owned()
        } else {
            format!("The score falls without {}", words.join(", "))
        };
        let examples = (!examples.is_empty())
            .then(|| view! { <p dir="auto">"Nearest in the training text: “"{examples.join("”, “")}"”"</p> });
        view! {
            <p class="why" dir="auto">
                {words}
            </p>
            {examples}
        }
    };
    view! {
        <p class="token">
            <strong dir="auto">{text.slice(range).to_owned()}</strong>
            {order.into_iter().take(LABELS_SHOWN).map(score).collect_view()}
            <span>{gold}</span>
        </p>
        {rationales(current, row, range).into_iter().map(why).collect_view()}
    }
    .into_any()
}
