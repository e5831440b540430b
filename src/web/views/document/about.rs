//! What stands beside a document: its legend, its figures and its metadata.

use leptos::prelude::*;

use super::reading::Reading;
use crate::web::link::{Scope, View};
use crate::web::parts::fields::{anchor, check};
use crate::web::parts::figures::{Named, figures, token_figures};
use crate::web::parts::messages::no_gold;
use crate::web::state::{EvaluatedSet, OpenDocument};
use hare_core::report::wording::grouped;

/// The paper's Figure 5.
fn statistics(current: &EvaluatedSet, row: usize) -> Named {
    let outcome = current.evaluation.outcomes[row];
    let [segments, tokens] = if current.prepared.scores.shows_gold() {
        ["Gold segments", "Gold tokens"]
    } else {
        ["Predicted segments", "Predicted tokens"]
    };
    let mut named = vec![(segments, grouped(outcome.model.segments)), (tokens, grouped(outcome.model.relevant))];
    if let Some(judged) = outcome.judged {
        named.push(("Gold segments", grouped(judged.gold.segments)));
        named.push(("Gold tokens", grouped(judged.gold.relevant)));
        named.extend(token_figures(judged.confusion.figures()));
    }
    named.push(("Tokens", grouped(outcome.model.tokens)));
    named
}

/// The class and name of each highlight. With several labels, those that this document has. `None` for a heat map.
fn samples(reading: Reading) -> Option<Vec<(String, String)>> {
    let Some(appearance) = reading.appearance.get() else { return Some(Vec::new()) };
    let mut samples = Vec::new();
    for layer in &appearance.layers {
        if appearance.layers.len() == 1 || layer.tokens.count() > 0 {
            let name = if layer.class.is_empty() { "Predicted" } else { &layer.name };
            samples.push((layer.class.clone(), name.to_owned()));
        }
    }
    appearance.heat.is_none().then_some(samples)
}

fn legend(reading: Reading, has_gold: Memo<bool>) -> AnyView {
    let samples = Memo::new(move |_| samples(reading));
    let sample = |(class, name)| view! { <mark class=class>{name}</mark> };
    let key = move || match samples.get() {
        Some(samples) => samples.into_iter().map(sample).collect_view().into_any(),
        None => view! { <span class="ramp">"0"<i></i>"1"</span> }.into_any(),
    };
    let is_partial = move || reading.appearance.get().is_some_and(|appearance| appearance.reviewed.is_some());
    let has_scores = Memo::new(move |_| !reading.shows_gold());
    let set_heat = move |on| reading.app.go(|link| link.heat = on);
    let heat_map = move || check("Heat map".to_owned(), reading.heat.into(), Callback::new(set_heat));
    view! {
        <div class="row legend">
            {key}
            {move || has_gold.get().then(|| view! { <u>"Gold"</u> })}
            {move || is_partial().then(|| view! { <span class="unreviewed">"Not reviewed"</span> })}
            {move || has_scores.get().then(heat_map)}
        </div>
    }
    .into_any()
}

fn metadata(open: OpenDocument, has_scores: bool) -> AnyView {
    let document = open.document();
    let fact = |name: &str| {
        view! {
            <div>
                <dt>{name.to_owned()}</dt>
                <dd dir="auto">{document.column(name).map(String::from)}</dd>
            </div>
        }
    };
    let id = document.id.clone();
    let analyse = anchor("Analyse this document".to_owned(), move |link| {
        link.view = Some(View::Analysis);
        link.scope = Scope::Document;
        link.doc = Some(id.clone());
    });
    view! {
        <dl class="facts">{document.column_names().map(fact).collect::<Vec<_>>()}</dl>
        {has_scores.then(|| view! { <p>{analyse}</p> })}
    }
    .into_any()
}

pub fn about(reading: Reading) -> AnyView {
    let has_gold = Memo::new(move |_| reading.appearance.get().is_some_and(|appearance| !appearance.gold.is_empty()));
    let statistics = move || reading.row().map(|(current, row)| statistics(&current, row)).unwrap_or_default();
    view! {
        <aside aria-label="About this document">
            {legend(reading, has_gold)}
            {figures("Document statistics", statistics)}
            {move || (!has_gold.get()).then(|| no_gold("Metrics"))}
            {move || reading.document.get().map(|document| metadata(document, !reading.shows_gold()))}
        </aside>
    }
    .into_any()
}
